"""What to run of a submission, and in which order.

The strict reading is the notebook as Jupyter runs it from the top, with the homework's own locked
cells and tests in place of the student's copies. The lenient one is for a notebook that only
worked when its cells were run in some other order.
"""

from dataclasses import dataclass

from nlpcourse._io.notebooks import Cell
from nlpcourse.selfcheck.loader.align import Alignment
from nlpcourse.selfcheck.loader.code import Statement, bound_by, read_by, statements
from nlpcourse.selfcheck.loader.sheet import DEMONSTRATION, Sheet

LAZY_ANNOTATIONS = "from __future__ import annotations"  # as from Python 3.14 on


@dataclass(frozen=True)
class Step:
    label: str
    statements: tuple[Statement, ...]
    origin: int | None = None  # the homework's cell, or None if the student wrote this


@dataclass(frozen=True)
class Placed:
    cell: Cell
    origin: int | None
    number: int = 0  # in the submission, from 1


def steps(submission: Alignment, *, hidden: bool, lenient: bool = False) -> list[Step]:
    """With `hidden`, the homework's cells have their hidden parts."""
    sheet, placed = submission.sheet, _in_order(submission, lenient)
    # Of several copies of a test, the strict reading takes the first, and the lenient the last.
    counted = {each.origin: each for each in (placed if lenient else placed[::-1])}
    found = [Step("", statements(LAZY_ANNOTATIONS))] if lenient else []
    for each in placed:
        cell, origin = each.cell, each.origin
        ours = cell if origin is None else sheet.released.cells[origin]
        label = _label(each, ours)
        if not (ours.is_code or (cell.is_code and not ours.is_answer)):
            continue
        if origin is None or not ours.is_code:
            found.append(Step(label, statements(cell.source)))
        elif ours.is_locked:
            given = sheet.code(origin, hidden=hidden) if counted[origin] is each else ()
            found += [Step(label, given, origin)] if counted[origin] is each else []
            if not cell.has_text_of(ours):
                known = {statement.text for statement in sheet.code(origin, hidden=False)}
                added = [e for e in statements(cell.source) if e.text not in known]
                found.append(Step(label, tuple(e for e in added if not e.binds & bound_by(given))))
        elif cell.is_code or ours.is_answer:
            found.append(
                Step(label, statements(cell.source), origin if cell.has_text_of(ours) else None)
            )

    return _wanted(found, submission.sheet, lenient)


def _wanted(found: list[Step], sheet: Sheet, lenient: bool) -> list[Step]:
    """Without demonstrations that the student does not build on, and stubs that they replaced."""
    own = [statement for step in found if step.origin is None for statement in step.statements]
    written, wanted = bound_by(own), []
    needed = read_by(own) - written
    for step in reversed(found):
        if step.origin is not None:
            ours, binds = sheet.released.cells[step.origin], bound_by(step.statements)
            if DEMONSTRATION in ours.tags and not ours.is_test:
                if not binds & needed:
                    continue
                needed |= read_by(step.statements) - written
            if lenient and ours.is_answer and binds and binds <= written:
                continue
        wanted.append(step)
    return wanted[::-1]


def _in_order(submission: Alignment, lenient: bool) -> list[Placed]:
    released = submission.sheet.released.cells
    cells = zip(submission.notebook.cells, submission.origins)
    placed = [Placed(cell, origin, number) for number, (cell, origin) in enumerate(cells, 1)]
    if lenient:  # the homework's order, with added cells and copies kept below what they follow
        anchors, anchor, seen = {}, -1, set()
        for each in placed:
            if each.origin is not None and each.origin not in seen:
                seen.add(anchor := each.origin)
            anchors[each.number] = anchor
        placed.sort(key=lambda each: anchors[each.number])
    for index in submission.missing:
        if released[index].is_locked or (lenient and not released[index].is_answer):
            # Just above the homework's next cell, since an answer may be in the cells before that.
            following = (at for at, each in enumerate(placed) if (each.origin or 0) > index)
            is_first = not any(cell.is_answer for cell in released[:index])
            place = next(following, len(placed))
            while is_first and place and placed[place - 1].origin is None:
                place -= 1
            placed.insert(place, Placed(released[index], index))
    return placed


def _label(placed: Placed, ours: Cell) -> str:
    if placed.origin is None:
        return f"cell {placed.number}"
    if ours.name:
        return f"the {'answer ' * ours.is_answer}cell {ours.name}"
    return f"the homework's cell {placed.origin + 1}"
