"""Keeps nbgrader's gradebook in step with the verdicts.

It writes automatic scores only. Marks, extra credit, comments, due dates and extensions that a
person entered are read, and never changed. Queries name their columns, because loading one of
nbgrader's whole submission objects sums over every grade in the course.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api, dbutil
from sqlalchemy import insert, select, update
from sqlalchemy.exc import DatabaseError

from autograder.course import Course
from autograder.homework import Homework
from autograder.results.gradebook_cells import GradedNotebook, enter_homework
from nlpcourse.errors import CourseError


@dataclass
class Marks:
    scores: dict[str, float | None]  # None if nobody has marked it yet
    adjusted: set[str]  # a person set these
    to_mark: list[str]
    comments: dict[str, str]
    too_high: list[str]  # a sentence on each mark that is over its cell's points
    extension: timedelta


def _schema_version() -> str:
    from alembic.script import ScriptDirectory

    return str(ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head())


# For a new gradebook, nbgrader asks a second Python for this, which takes seconds to start.
api.get_alembic_version = _schema_version


@contextmanager
def opened(course: Course, homework: Homework) -> Iterator["Gradebook"]:
    try:
        with api.Gradebook(course.database_url) as book:
            yield Gradebook(book, homework)
    except DatabaseError as error:
        raise CourseError(f"{course.gradebook} cannot be used: {error.orig}.") from error


class Gradebook:
    """Call `enter_homework` before anything that writes."""

    def __init__(self, book: api.Gradebook, homework: Homework) -> None:
        self._book, self._db, self._homework = book, book.db, homework
        self._notebooks: list[GradedNotebook] = []
        self._find_assignment()

    def enter_homework(self) -> None:
        self._notebooks = enter_homework(self._book, self._homework)
        self._find_assignment()
        for notebook in self._notebooks:
            if notebook.has_new_cells:
                copies = select(api.SubmittedNotebook.id).filter_by(notebook_id=notebook.id)
                for copy in self._db.scalars(copies).all():
                    self._add_missing_rows(notebook, copy)
        self._db.commit()

    def students(self) -> set[str]:
        query = select(api.SubmittedAssignment.student_id).filter_by(assignment_id=self.assignment)
        return set(self._db.scalars(query))

    def timestamp(self, student: str) -> datetime | None:
        return getattr(self._handed_in(student), "timestamp", None)

    def record(
        self,
        student: str,
        timestamp: datetime | None,
        scores: dict[str, float | None],
        has_changed: bool,
        details: dict[str, str],
    ) -> None:
        """If the notebook has changed since a person marked it, their marks ask for a new look."""
        self._ensure(api.Student, details, id=student)
        owner = {"assignment_id": self.assignment, "student_id": student}
        self._ensure(api.SubmittedAssignment, {"timestamp": timestamp}, **owner)
        changes = []
        for notebook, copy in self._copies(student):
            self._add_missing_rows(notebook, copy)
            for name, grade in self._rows(api.Grade, notebook.graded, copy).items():
                score = scores.get(name)
                is_marked = grade.manual_score is not None
                look = (grade.needs_manual_grade or has_changed) if is_marked else score is None
                if (score, look) != (grade.auto_score, grade.needs_manual_grade):
                    changes.append(
                        {"id": grade.id, "auto_score": score, "needs_manual_grade": look}
                    )
        if changes:
            self._db.execute(update(api.Grade), changes)
        self._db.commit()

    def set_penalty(self, student: str, points: float) -> None:
        """Only for `nbgrader export`. The results folder's own options decide it."""
        for place, (_, copy) in enumerate(self._copies(student)):
            penalty = {"late_submission_penalty": 0.0 if place else points}
            self._ensure(api.SubmittedNotebook, penalty, id=copy)
        self._db.commit()

    def marks(self, student: str) -> Marks:
        marks = Marks({}, set(), [], {}, [], self._handed_in(student).extension or timedelta())
        for notebook, copy in self._copies(student):
            for name, grade in self._rows(api.Grade, notebook.graded, copy).items():
                score = grade.auto_score if grade.manual_score is None else grade.manual_score
                if score is not None and score > (most := notebook.points[name]):
                    marks.too_high.append(f"the mark {score:g} for {name} counts as {most:g}")
                    score = most
                extra = grade.extra_credit or 0
                marks.scores[name] = None if score is None else float(score + extra)
                marks.adjusted |= {name} if grade.manual_score is not None or extra else set()
                marks.to_mark += [name] * grade.needs_manual_grade
            for name, row in self._rows(api.Comment, notebook.commented, copy).items():
                marks.comments |= {name: row.manual_comment} if row.manual_comment else {}
        return marks

    def _find_assignment(self) -> None:
        table = api.Assignment.__table__
        row = self._db.execute(select(table).filter_by(name=self._homework.name)).first()
        self.assignment: str = row.id if row else ""
        self.due: datetime | None = row.duedate if row else None

    def _handed_in(self, student: str) -> Any:
        query = select(api.SubmittedAssignment.__table__).filter_by(student_id=student)
        return self._db.execute(query.filter_by(assignment_id=self.assignment)).first()

    def _copies(self, student: str) -> Iterator[tuple[GradedNotebook, str]]:
        handed_in = self._handed_in(student).id
        for notebook in self._notebooks:
            identity = {"notebook_id": notebook.id, "assignment_id": handed_in}
            yield notebook, self._ensure(api.SubmittedNotebook, {}, **identity)

    def _rows(self, kind: Any, cells: dict[str, str], copy: str) -> dict[str, Any]:
        query = select(kind.__table__).where(kind.cell_id.in_(cells), kind.notebook_id == copy)
        return {cells[row.cell_id]: row for row in self._db.execute(query)}

    def _ensure(self, kind: Any, values: dict[str, Any], **identity: str) -> str:
        """Insert or update one row, and return its id."""
        table = kind.__table__
        row = self._db.execute(select(table).filter_by(**identity)).first()
        if row is None:
            added = self._db.execute(insert(table), values | identity)
            return str(added.inserted_primary_key[0])
        if any(getattr(row, column) != value for column, value in values.items()):
            self._db.execute(update(table).filter_by(id=row.id).values(values))
        return str(row.id)

    def _add_missing_rows(self, notebook: GradedNotebook, copy: str) -> None:
        for kind, cells in ((api.Grade, notebook.graded), (api.Comment, notebook.commented)):
            present = self._rows(kind, cells, copy)
            if missing := [cell for cell, name in cells.items() if name not in present]:
                rows = [{"cell_id": cell, "notebook_id": copy} for cell in missing]
                self._db.execute(insert(kind.__table__), rows)
