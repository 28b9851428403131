"""Tells which notebook of a homework a file is, or that it belongs to another."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.course import Course
from autograder.homework import Homework, cells_of
from nlpcourse._io.notebooks import Cell, Notebook
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.align import given_lines, likeness, lines_of
from nlpcourse.selfcheck.loader.sheet import Sheet

WRONG_HOMEWORK = "It is the wrong homework"
PLAINLY_OURS, HARDLY_OURS = 0.5, 0.2  # shares of the homework's text
DEFINED_NAME = re.compile(r"^ ?(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)


@dataclass(frozen=True)
class Recogniser:
    homework: Homework
    others: dict[str, set[str]]  # the lines that each other homework of the course gives

    @classmethod
    def in_course(cls, course: Course, homework: Homework) -> "Recogniser":
        def cells(name: str) -> Iterable[Cell]:
            return (
                cell for path in course.masters(name).glob("*.ipynb") for cell in cells_of(path)
            )

        names = set(course.names()) - {homework.name}
        return cls(homework, {name: given_lines(cells(name)) for name in sorted(names)})

    def recognise(self, notebook: Notebook, file: str) -> tuple[str, str]:
        """(the notebook's name in the homework, any doubt). Raises CourseError if it has none."""

        def fit(sheet: Sheet) -> float:
            is_named = file.casefold().endswith(f"{sheet.name}.ipynb".casefold())
            return likeness(sheet, notebook) + HARDLY_OURS * (is_named + _answers(sheet, notebook))

        sheet, name = max(self.homework.sheets, key=fit), self.homework.name
        share, lines = likeness(sheet, notebook), lines_of(notebook.cells)
        ours = lines & given_lines(sheet.master.cells)
        for other, theirs in self.others.items():
            if sum(map(len, (lines & theirs) - ours)) > sum(map(len, ours - theirs)):
                if share > PLAINLY_OURS:
                    return sheet.name, f"graded as {name}, though it is more like {other}"
                if len(lines & theirs) > 2 * len(ours) or not _answers(sheet, notebook):
                    raise CourseError(f"{WRONG_HOMEWORK}: {other}, not {name}.")
        if share > HARDLY_OURS:
            return sheet.name, ""
        if not _answers(sheet, notebook):
            raise CourseError(f"It is the wrong notebook: none of {name} is in it.")
        return sheet.name, f"graded as {name}, though it has little of that text"

    def is_untouched(self, notebook: Notebook) -> bool:
        lines = lines_of(notebook.cells)
        return any(lines <= lines_of(sheet.released.cells) for sheet in self.homework.sheets)


def _answers(sheet: Sheet, notebook: Notebook) -> float:
    """The share of the tested names that the notebook defines."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.is_code)
    defined = {function or variable for function, variable in DEFINED_NAME.findall(code)}
    wanted = sheet.answers.keys() & sheet.tested_names
    return len(wanted & defined) / (len(wanted) or 1)
