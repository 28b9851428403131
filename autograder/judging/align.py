"""Lines a submission up with the homework, whatever happened to its cells on the way."""

import builtins
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.homework import Cell, Homework, flags, is_answer, is_test
from autograder.program import Statement, statements
from nlpcourse.errors import CourseError

MAX_CODE_CHARACTERS = 1_000_000
DEFINED_NAME = re.compile(r"^(?:def +(\w+)|(\w+) *=)", re.MULTILINE)


def resemblance(homework: Homework, notebook: Any) -> float:
    """From 0 to 2: the share of the homework's prose, plus the share of its answers, found here."""
    sources = {cell.source.strip() for cell in notebook.cells}
    prose = [c.source.strip() for c in homework.student_copy.cells if c.cell_type == "markdown"]
    ids = {flags(cell).get("grade_id") for cell in notebook.cells}
    names = ids | _defined(notebook.cells)
    return _share([text for text in prose if len(text) > 40], sources) + _share(
        list(homework.answers), names
    )


def _share(wanted: list[str], present: set[Any]) -> float:
    return sum(item in present for item in wanted) / len(wanted) if wanted else 0.0


def _defined(cells: list[Cell]) -> set[str]:
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    return {function or variable for function, variable in DEFINED_NAME.findall(code)}


@dataclass
class Alignment:
    homework: Homework
    notebook: Any

    @cached_property
    def origins(self) -> list[int | None]:
        """For each submitted cell, the index of the homework's cell that it was, if any."""
        released = list(enumerate(self.homework.student_copy.cells))
        by_name = {flags(cell).get("grade_id"): index for index, cell in released if flags(cell)}
        by_id = {cell.get("id"): index for index, cell in released}
        by_text = {cell.source.strip(): index for index, cell in released if not is_answer(cell)}
        by_answer = {
            name: index
            for index, cell in released
            if is_answer(cell)
            for name in _defined([cell]) & self.homework.answers.keys()
        }
        by_name.pop(None, None)
        origins = []
        for cell in self.notebook.cells:
            clues = [by_name.get(flags(cell).get("grade_id")), by_id.get(cell.id)]
            clues += [by_text.get(cell.source.strip())]
            clues += [by_answer.get(name) for name in sorted(_defined([cell]))]
            origins.append(next((clue for clue in clues if clue is not None), None))
        return origins

    @cached_property
    def code(self) -> list[tuple[Statement, ...] | SyntaxError]:
        """The statements of each submitted cell, or why it cannot be read."""
        sources = [cell.source if cell.cell_type == "code" else "" for cell in self.notebook.cells]
        if sum(map(len, sources)) > MAX_CODE_CHARACTERS:
            raise CourseError(f"The code is over the limit of {MAX_CODE_CHARACTERS:,} characters.")
        code: list[tuple[Statement, ...] | SyntaxError] = []
        for source in sources:
            try:
                code.append(statements(source))
            except SyntaxError as error:
                code.append(error)
        return code

    def program_at(self, test: int, with_later_fixes: bool = False) -> list[Statement]:
        """The code as it stood when the student's notebook reached this test cell.

        So an experiment further down cannot spoil an answer. Names that are defined only further
        down still count, and an untouched stub never replaces real work.
        """
        above, below = self._around(test)
        stubs = [each for each in above + below if each.is_stub]
        above, below = ([each for each in part if not each.is_stub] for part in (above, below))
        bound = {name for each in above for name in each.binds}
        data = {name for each in above if not each.is_import for name in each.binds}
        taken = bound | (set(vars(builtins)) - self.homework.answers.keys())
        later = {name for each in below for name in each.binds} - taken

        def adds_something(each: Statement) -> bool:
            if each.is_definition:
                return bool(each.binds <= later or (with_later_fixes and each.binds <= bound))
            leaves_the_rest = each.binds <= later and not each.touches & data
            return leaves_the_rest and bool(each.binds or each.touches & later)

        return stubs + above + list(filter(adds_something, below))

    def _around(self, test: int) -> tuple[list[Statement], list[Statement]]:
        """The statements above a test and below it. Given cells that were lost come first."""
        copies = [place for place, origin in enumerate(self.origins) if origin == test]
        reached = max(copies, default=len(self.code))
        above, below = (
            [each for cell in cells if isinstance(cell, tuple) for each in cell]
            for cells in (self.code[:reached], self.code[reached:])
        )
        present = {cell.source for cell in self.notebook.cells if cell.cell_type == "code"}
        given = [c for c in self.homework.student_copy.cells[:test] if c.cell_type == "code"]
        lost = [c.source for c in given if not (is_answer(c) or c.source in present)]
        return [each for cell in lost for each in statements(cell)] + above, below

    def written_answer(self, index: int) -> list[Cell]:
        """What the student wrote for a cell that is marked by hand, in it or next to it."""
        released = self.homework.student_copy.cells
        unchanged = ("", released[index].source.strip(), released[index - 1].source.strip())
        nearby, anchor = [], None
        for cell, origin in zip(self.notebook.cells, self.origins):
            anchor = anchor if origin is None else origin
            is_prompt = origin == index - 1 and not flags(released[index - 1])
            is_theirs = origin in (index, None) or is_prompt
            if is_theirs and anchor in (index - 1, index) and cell.source.strip() not in unchanged:
                nearby.append(
                    (cell, origin == index or cell.cell_type == released[index].cell_type)
                )
        return [cell for cell, fits in nearby if fits] or [cell for cell, _ in nearby]

    def repairs(self) -> list[str]:
        """What was wrong with the notebook and was worked around."""
        released = self.homework.student_copy.cells
        pairs = [(c, at) for c, at in zip(self.notebook.cells, self.origins) if at is not None]
        graded = [(cell, released[at]) for cell, at in pairs if flags(released[at])]
        copies = Counter(at for _, at in pairs)
        order = list(copies)
        code = [index for index, cell in enumerate(released) if cell.cell_type == "code"]
        versions = {flags(cell).get("schema_version") for cell, _ in graded if flags(cell)}
        faults = {
            "duplicated cells": any(copies[at] > 1 for at in copies if flags(released[at])),
            "missing cells": any(index not in copies for index in code),
            "cells out of order": order != sorted(order),
            "missing cell metadata": not any(flags(cell) for cell in self.notebook.cells),
            "old cell metadata": bool(versions - {3}),
            "test cells that differ from ours": any(
                is_test(ours) and cell.source.strip() != ours.source.strip()
                for cell, ours in graded
            ),
        }
        return [fault for fault, is_present in faults.items() if is_present]

    def syntax_errors(self) -> list[str]:
        return [
            f"Cell {number} could not be read, so none of it was run: {str(error)[:200]}"
            for number, error in enumerate(self.code, 1)
            if isinstance(error, SyntaxError)
        ]
