"""copying.html: who holds the solution, and whose work is alike, for a person to judge."""

from collections import defaultdict
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from autograder.homework import Homework
from autograder.results.likeness import CODE, PROSE, SOLUTION, Pair, Works, alike
from autograder.results.pages import HOLDS, write_page
from autograder.results.passages import Passage, Reader
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.errors import CourseError

MAX_SIDE_BY_SIDE = 200
MAX_NAMED = 3


def write_copying(
    out: Path, homework: Homework, notebooks: dict[str, dict[str, Path]]
) -> dict[str, list[str]]:
    """From each student's files by notebook, to phrases about those whom the page lists."""
    works, holders = _read(homework, notebooks)
    merged: dict[tuple[str, str], Pair] = {}
    for rule in (CODE, PROSE):
        of_its_kind = {
            name: [each for each in work if each.is_code == (rule is CODE)]
            for name, work in works.items()
        }
        for pair in alike(of_its_kind, rule):
            key = pair.left, pair.right
            merged.setdefault(key, Pair(*key, [])).matches.extend(pair.matches)
    # Students' pairs go first, since a leaked solution could fill the page.
    pairs = sorted(merged.values(), key=lambda pair: (pair.right == SOLUTION, -pair.size))

    if holders or pairs:
        write_page(
            out / "copying.html",
            "copying.html",
            homework=homework,
            holders=holders,
            pairs=pairs,
            shown=MAX_SIDE_BY_SIDE,
            marked=_marked,
        )
    else:
        (out / "copying.html").unlink(missing_ok=True)
    return _phrases(list(holders), pairs)


def _read(
    homework: Homework, notebooks: dict[str, dict[str, Path]]
) -> tuple[Works, dict[str, list[str]]]:
    """(everyone's passages, the master's own lines for each student who has some)"""
    reader, works, holders = Reader(homework), Works(), dict[str, list[str]]()
    for sheet in homework.sheets:
        works.setdefault(SOLUTION, []).extend(reader.passages(sheet, sheet.solved))
        for student, files in sorted(notebooks.items()):
            if sheet.name in files:
                with suppress(CourseError):  # the class report names a file that cannot be read
                    notebook = parse_notebook(files[sheet.name].read_bytes())
                    if secrets := reader.secrets(sheet, notebook):
                        holders.setdefault(student, []).extend(secrets)
                    works.setdefault(student, []).extend(reader.passages(sheet, notebook))
    return works, holders


def _phrases(holders: list[str], pairs: list[Pair]) -> dict[str, list[str]]:
    phrases = {student: [HOLDS] for student in holders}
    others = defaultdict(list)
    for pair in pairs:
        if pair.right == SOLUTION:
            phrases.setdefault(pair.left, ["is much like the solution"])
        else:
            others[pair.left].append(pair.right)
            others[pair.right].append(pair.left)
    for student, names in others.items():
        more = f" and {len(names) - MAX_NAMED} more" * (len(names) > MAX_NAMED)
        phrases.setdefault(student, []).append(f"is much like {', '.join(names[:MAX_NAMED])}{more}")
    return phrases


def _marked(passage: Passage, other: Passage) -> list[tuple[str, bool]]:
    """The passage as it was written, in runs of text that the other has or lacks."""
    start, end = passage.span
    is_shared = bytearray(len(passage.cell) + 1)
    for piece in passage.pieces:
        if piece.form in other.forms:
            is_shared[piece.start : piece.end] = b"\1" * (piece.end - piece.start)
    runs = []
    for flag, run in groupby(is_shared[start:end]):
        length = len(list(run))
        runs.append((passage.cell[start : start + length], bool(flag)))
        start += length
    return runs
