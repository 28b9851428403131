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
from sqlalchemy import delete, false, func, insert, or_, select, update
from sqlalchemy.exc import DatabaseError

from autograder.course import Course
from autograder.homework import Homework
from autograder.results.gradebook_cells import GradedNotebook, enter_homework
from autograder.submission import Person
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

    def has(self, student: str) -> bool:
        return self._handed_in(student) is not None

    def entry(self, student: str) -> str:
        return getattr(self._handed_in(student), "id", "")

    def owner(self, entry: str) -> str:
        return self._db.scalar(select(api.SubmittedAssignment.student_id).filter_by(id=entry)) or ""

    def timestamp(self, student: str) -> datetime | None:
        return getattr(self._handed_in(student), "timestamp", None)

    def students_with(self, person: Person) -> list[str]:
        """Those with this person's Canvas id or email."""
        keys = {api.Student.lms_user_id: "canvas", func.lower(api.Student.email): "email"}
        same = [column == person.key(kind) for column, kind in keys.items() if person.key(kind)]
        query = select(api.Student.id).where(or_(false(), *same)).order_by(api.Student.id)
        return list(self._db.scalars(query))

    def students_called(self, name: str) -> list[str]:
        """Those who are this name and an LMS's number."""
        query = select(api.Student.id).where(api.Student.id.startswith(f"{name}_", autoescape=True))
        return [each for each in self._db.scalars(query) if each[len(name) + 1 :].isdigit()]

    def is_another(self, student: str, person: Person) -> bool:
        """Whether other homeworks know this student by an email that is not this person's."""
        row = self._db.execute(select(api.Student.__table__).filter_by(id=student)).first()
        if not (row and row.email and person.key("email")) or student in self.students_with(person):
            return False
        work = select(api.SubmittedAssignment.assignment_id).filter_by(student_id=student)
        return bool(set(self._db.scalars(work)) - {self.assignment})

    def assign(self, student: str, person: Person, before: str, timestamp: datetime | None) -> str:
        """Give the student an entry, or the one that was under `before`. Returns its id."""
        facts = {"first_name": person.first_name, "last_name": person.last_name}
        facts |= {"email": person.key("email"), "lms_user_id": person.key("canvas")}
        self._ensure(api.Student, {name: fact for name, fact in facts.items() if fact}, id=student)
        if before and before != student:
            self._ensure(api.SubmittedAssignment, {"student_id": student}, id=self.entry(before))
            if not self._db.scalar(select(api.SubmittedAssignment.id).filter_by(student_id=before)):
                self._db.execute(delete(api.Student.__table__).filter_by(id=before))
        owner = {"assignment_id": self.assignment, "student_id": student}
        return self._ensure(api.SubmittedAssignment, {"timestamp": timestamp}, **owner)

    def record(self, student: str, scores: dict[str, float | None], has_changed: bool) -> None:
        """If the notebook has changed since a person marked it, their marks ask for a new look."""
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
        handed_in = self.entry(student)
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
