"""The cells that a person marks, with what the marker needs beside each answer."""

import re
from dataclasses import dataclass
from itertools import takewhile

from autograder.course import Course
from autograder.homework import cells_of, master_paths
from autograder.judging.marked_up import JOINER
from nlpcourse._io.notebooks import Cell

MARK_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*\n((?s:.*?))^.*END MARK SCHEME.*", re.MULTILINE)
RUBRIC = re.compile(r"^[#*_ ]*(?:rubric|mark(?:ing)? scheme)\b[*_:. ]*", re.MULTILINE | re.I)


@dataclass(frozen=True)
class Question:
    homework: str
    notebook: str
    cell: Cell
    master: tuple[Cell, ...]

    @property
    def prompt(self) -> Cell | None:
        """A task cell asks its own question. An answer cell's is the nearest text above it."""
        if not self.cell.is_answer:
            asked = MARK_SCHEME.sub("", self.cell.source)
            return Cell(self.cell.cell_type, asked, attachments=self.cell.attachments)
        above = reversed(self.master[: self.master.index(self.cell)])
        return next((cell for cell in above if not (cell.is_code or cell.is_answer)), None)

    @property
    def rubric(self) -> str:
        if not self.cell.is_answer:
            return "\n".join(MARK_SCHEME.findall(self.cell.source))
        return "" if self.cell.is_code else "".join(RUBRIC.split(self.cell.source, maxsplit=1)[1:])

    @property
    def model_answer(self) -> Cell | None:
        if not self.cell.is_answer:
            return None
        text = self.cell.source if self.cell.is_code else RUBRIC.split(self.cell.source)[0]
        return Cell(self.cell.cell_type, text, attachments=self.cell.attachments)

    def work(self, cells: tuple[Cell, ...]) -> list[Cell]:
        """An answer cell and what the student added just below it.

        A task has no cell for its answer. It gets all that they wrote below it, up to the next
        question that is marked by hand, or else all that they wrote above it.
        """
        given = {cell.source.strip() for cell in self.master} | {""}

        def is_added(cell: Cell) -> bool:
            return not cell.name and cell.source.replace(JOINER, "").strip() not in given

        at = next((at for at, cell in enumerate(cells) if cell.name == self.cell.name), None)
        if at is None:
            return []
        if self.cell.is_answer:
            return [cells[at], *takewhile(is_added, cells[at + 1 :])]

        def written(side: tuple[Cell, ...]) -> list[Cell]:
            near = takewhile(lambda cell: not cell.is_marked_by_hand, side)
            return [cell for cell in near if cell.is_answer or is_added(cell)]

        return written(cells[at + 1 :]) or written(cells[:at][::-1])[::-1]


def questions(course: Course, homework: str) -> list[Question]:
    masters = {path.stem: cells_of(path) for path in master_paths(course.masters(homework))}
    return [
        Question(homework, notebook, cell, cells)
        for notebook, cells in masters.items()
        for cell in cells
        if cell.is_marked_by_hand
    ]
