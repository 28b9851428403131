"""Keeps nbgrader's gradebook in step with a homework and its verdicts.

It writes automatic scores only. Marks, extra credit and comments that a person entered are read,
and never changed. Queries name their columns, because loading one of nbgrader's whole submission
objects sums over every grade in the course.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from nbgrader import api
from nbgrader.utils import compute_checksum, is_locked
from sqlalchemy import insert, select, update

from autograder.homework import Homework, flags, is_answer
from nlpcourse.errors import CourseError


@dataclass
class Marks:
    scores: dict[str, float | None]  # None if nobody has marked it yet
    adjusted: set[str]  # a person set these
    to_mark: list[str]
    comments: dict[str, str]
    extension: timedelta
    penalty: float


class Gradebook:
    def __init__(self, url: str, homework: Homework) -> None:
        self._book = api.Gradebook(url)
        self._db, name = self._book.db, homework.name
        try:
            self._assignment = self._book.update_or_create_assignment(name)
            kernel = json.dumps(homework.master.metadata.get("kernelspec", {}))
            notebook = self._book.update_or_create_notebook(name, name, kernelspec=kernel)
            self._assignment_id, self._notebook_id = self._assignment.id, notebook.id
            self.due: datetime | None = self._assignment.duedate
            self._update_cells(homework)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._book.close()

    def set_due(self, due: datetime) -> None:
        self.due = self._assignment.duedate = due
        self._db.commit()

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
        owner = {"assignment_id": self._assignment_id, "student_id": student}
        handed_in = self._ensure(api.SubmittedAssignment, {"timestamp": timestamp}, **owner)
        copy = self._ensure(
            api.SubmittedNotebook, {}, notebook_id=self._notebook_id, assignment_id=handed_in
        )
        self._add_missing_rows([copy])
        changes = []
        for name, grade in self._rows(api.Grade, self._graded, copy).items():
            score = scores.get(name)
            is_marked = grade.manual_score is not None
            needs_look = (grade.needs_manual_grade or has_changed) if is_marked else score is None
            if (score, needs_look) != (grade.auto_score, grade.needs_manual_grade):
                changes.append(
                    {"id": grade.id, "auto_score": score, "needs_manual_grade": needs_look}
                )
        if changes:
            self._db.execute(update(api.Grade), changes)
        self._db.commit()

    def has(self, student: str) -> bool:
        return self._copy(student) is not None

    def set_lateness(self, student: str, extension: timedelta, penalty: float) -> None:
        copy = self._copy(student)
        # nbgrader fails on an extension, even of 0, to a homework that has no due date.
        stored = extension if extension and self.due else None
        self._ensure(api.SubmittedAssignment, {"extension": stored}, id=copy.assignment_id)
        self._ensure(api.SubmittedNotebook, {"late_submission_penalty": penalty}, id=copy.id)
        self._db.commit()

    def marks(self, student: str) -> Marks:
        copy = self._copy(student)
        grades = self._rows(api.Grade, self._graded, copy.id)
        comments = self._rows(api.Comment, self._commented, copy.id)
        adjusted = {n for n, g in grades.items() if g.manual_score is not None or g.extra_credit}
        return Marks(
            scores={name: _score(grade) for name, grade in grades.items()},
            adjusted=adjusted,
            to_mark=[name for name, grade in grades.items() if grade.needs_manual_grade],
            comments={
                name: row.manual_comment for name, row in comments.items() if row.manual_comment
            },
            extension=copy.extension or timedelta(),
            penalty=copy.late_submission_penalty or 0.0,
        )

    def _copy(self, student: str) -> Any:
        notebook, assignment = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
        query = select(notebook, assignment.c.extension).join_from(notebook, assignment)
        query = query.where(notebook.c.notebook_id == self._notebook_id)
        query = query.where(assignment.c.assignment_id == self._assignment_id)
        return self._db.execute(query.where(assignment.c.student_id == student)).first()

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

    def _add_missing_rows(self, copies: list[str]) -> None:
        for kind, cells in ((api.Grade, self._graded), (api.Comment, self._commented)):
            for copy in copies:
                present = self._rows(kind, cells, copy)
                missing = [cell for cell, name in cells.items() if name not in present]
                if missing:
                    rows = [{"cell_id": cell, "notebook_id": copy} for cell in missing]
                    self._db.execute(insert(kind.__table__), rows)

    def _update_cells(self, homework: Homework) -> None:
        """Unlike nbgrader's own step, this can add and remove tests after there are submissions."""
        wanted = _cells(homework)
        stored = {
            (kind, cell.name): cell
            for kind in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)
            for cell in self._db.query(kind).filter_by(notebook_id=self._notebook_id)
        }
        for key in stored.keys() - wanted.keys():
            self._remove(stored[key])
        for (kind, name), values in wanted.items():
            cell = stored.get((kind, name)) or kind(name=name, notebook_id=self._notebook_id)
            for column, value in values.items():
                setattr(cell, column, value)
            self._db.add(cell)
        self._db.flush()

        def ids(*kinds: Any) -> dict[str, str]:
            queries = (
                self._db.query(k.id, k.name).filter_by(notebook_id=self._notebook_id) for k in kinds
            )
            return {row.id: row.name for query in queries for row in query}

        self._graded = ids(api.GradeCell, api.TaskCell)
        self._commented = ids(api.SolutionCell, api.TaskCell)
        if wanted.keys() - stored.keys():
            copies = select(api.SubmittedNotebook.id).filter_by(notebook_id=self._notebook_id)
            self._add_missing_rows(list(self._db.scalars(copies)))
        self._db.commit()

    def _remove(self, cell: Any) -> None:
        grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
        is_marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
        if is_marked or any(comment.manual_comment for comment in comments):
            raise CourseError(
                f"The cell {cell.name} is gone from the homework, but you marked or commented "
                "on it. Put it back (it may be worth 0 points), or clear them in Formgrader."
            )
        for row in [*grades, *comments, cell]:
            self._db.delete(row)


def _score(grade: Any) -> float | None:
    base = grade.auto_score if grade.manual_score is None else grade.manual_score
    return None if base is None else float(base + (grade.extra_credit or 0))


def _cells(homework: Homework) -> dict[tuple[Any, str], dict[str, Any]]:
    """The rows that stock `generate_assignment` would write."""
    rows: dict[tuple[Any, str], dict[str, Any]] = {}
    for master, released in zip(homework.master.cells, homework.student_copy.cells):
        cell, roles = released if is_answer(master) else master, flags(master)
        name = roles.get("grade_id", "")
        for role, kind in (("grade", api.GradeCell), ("task", api.TaskCell)):
            if roles.get(role):
                rows[kind, name] = {"max_score": roles["points"], "cell_type": cell.cell_type}
        if is_answer(cell):
            rows[api.SolutionCell, name] = {}
        if any(roles.get(role) for role in ("grade", "task", "solution", "locked")):
            rows[api.SourceCell, name] = {
                "cell_type": cell.cell_type,
                "locked": is_locked(cell),
                "source": cell.source,
                "checksum": compute_checksum(cell),
            }
    return rows
