"""Reads and writes the marks for one question in nbgrader's gradebook."""

import hashlib
import re
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from sqlalchemy import select, update

from autograder.results.marking.questions import Question
from nlpcourse.errors import CourseError

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__
NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+")


def read_mark(typed: str, most: float) -> float | None:
    """A comma is a decimal point. An empty box is no mark."""
    if not (typed := typed.strip()):
        return None
    if not NUMBER.fullmatch(typed):
        raise CourseError(f"“{typed}” is not a mark. Type a number from 0 to {most:g}.")
    if (mark := float(typed.replace(",", "."))) > most:
        raise CourseError(f"{typed} is over the maximum of {most:g}.")
    return mark


@dataclass(frozen=True)
class Answer:
    number: int
    id: str  # of the student's notebook in the gradebook
    student: str
    mark: float | None
    automatic: float | None  # 0 for a blank
    is_waiting: bool
    comment: str

    @property
    def version(self) -> str:
        return hashlib.sha256(repr((self.mark, self.comment)).encode()).hexdigest()


@dataclass(frozen=True)
class MarkSheet:
    """Queries name their columns: nbgrader's whole objects sum over every grade in the course."""

    db: Any
    question: Question

    def answers(self) -> list[Answer]:
        copies, handed_in = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
        written = select(COMMENTS.c.notebook_id, COMMENTS.c.manual_comment)
        comments = dict(self.db.execute(written.where(self._is_ours(COMMENTS))).all())
        rows = self.db.execute(
            select(GRADES, handed_in.c.student_id)
            .join(copies, copies.c.id == GRADES.c.notebook_id)
            .join(handed_in, handed_in.c.id == copies.c.assignment_id)
            .where(self._is_ours(GRADES))
            .order_by(handed_in.c.student_id)
        )
        return [
            Answer(
                number,
                row.notebook_id,
                row.student_id,
                row.manual_score,
                row.auto_score,
                row.needs_manual_grade,
                (comments.get(row.notebook_id) or "").replace("\r\n", "\n"),
            )
            for number, row in enumerate(rows, 1)
        ]

    def save(self, seen: Answer, mark: float | None, comment: str) -> bool:
        """Changes nothing, and returns False, if the gradebook no longer holds what was `seen`."""
        grade, remark = (
            update(table).where(self._is_ours(table), table.c.notebook_id == seen.id)
            for table in (GRADES, COMMENTS)
        )
        try:
            # A write that changes nothing takes the lock, so no other process can come between.
            self.db.execute(grade.values(manual_score=GRADES.c.manual_score))
            if not any((a.id, a.version) == (seen.id, seen.version) for a in self.answers()):
                return False
            is_waiting = mark is None and seen.automatic is None
            self.db.execute(grade.values(manual_score=mark, needs_manual_grade=is_waiting))
            self.db.execute(remark.values(manual_comment=comment or None))
            self.db.commit()
            return True
        finally:
            self.db.rollback()

    def _is_ours(self, table: Any) -> Any:
        cells, notebooks = api.BaseCell.__table__, api.Notebook.__table__
        homeworks, question = api.Assignment.__table__, self.question
        return table.c.cell_id.in_(
            select(cells.c.id)
            .join(notebooks, notebooks.c.id == cells.c.notebook_id)
            .join(homeworks, homeworks.c.id == notebooks.c.assignment_id)
            .where(homeworks.c.name == question.homework, notebooks.c.name == question.notebook)
            .where(cells.c.name == question.cell.name)
        )
