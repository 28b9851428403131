"""Enters a homework's cells in the gradebook.

Unlike nbgrader's own step, this can add and remove tests after there are submissions.
"""

import json
from dataclasses import dataclass
from typing import Any

from nbgrader import api
from nbgrader.utils import compute_checksum, is_locked

from autograder.homework import KERNEL, Homework
from nlpcourse.errors import CourseError

Rows = dict[tuple[Any, str], dict[str, Any]]  # (table, the cell's name): the row's values


@dataclass(frozen=True)
class GradedNotebook:
    id: str
    graded: dict[str, str]  # a cell's id in the gradebook: its name in the results
    commented: dict[str, str]
    points: dict[str, float]
    has_new_cells: bool


def enter_homework(book: api.Gradebook, homework: Homework) -> list[GradedNotebook]:
    """The caller commits."""
    assignment = book.update_or_create_assignment(homework.name)
    gone = [each for each in assignment.notebooks if each.name not in homework.notebooks]
    for notebook in gone:
        _update(book.db, notebook, {})
        for row in [*notebook.submissions, notebook]:
            book.db.delete(row)
    entered = []
    for name in homework.notebooks:
        notebook = book.update_or_create_notebook(
            name, homework.name, kernelspec=json.dumps(KERNEL)
        )
        wanted = _rows(homework, name)
        cells, has_new_cells = _update(book.db, notebook, wanted)
        keys = {row: homework.key(name, row[1]) for row in wanted}
        graded = [row for row in wanted if "max_score" in wanted[row]]
        commented = [row for row in wanted if row[0] in (api.SolutionCell, api.TaskCell)]
        entered.append(
            GradedNotebook(
                notebook.id,
                graded={cells[row].id: keys[row] for row in graded},
                commented={cells[row].id: keys[row] for row in commented},
                points={keys[row]: wanted[row]["max_score"] for row in graded},
                has_new_cells=has_new_cells,
            )
        )
    return entered


def _update(db: Any, notebook: Any, wanted: Rows) -> tuple[dict[Any, Any], bool]:
    stored = {
        (kind, cell.name): cell
        for kind in (api.GradeCell, api.TaskCell, api.SolutionCell, api.SourceCell)
        for cell in db.query(kind).filter_by(notebook_id=notebook.id)
    }
    for key in stored.keys() - wanted.keys():
        _remove(db, stored[key], notebook.name)
    cells = {}
    for (kind, name), values in wanted.items():
        cell = stored.get((kind, name)) or kind(name=name, notebook_id=notebook.id)
        for column, value in values.items():
            setattr(cell, column, value)
        db.add(cell)
        cells[kind, name] = cell
    db.flush()
    return cells, bool(wanted.keys() - stored.keys())


def _remove(db: Any, cell: Any, notebook: str) -> None:
    grades, comments = getattr(cell, "grades", []), getattr(cell, "comments", [])
    is_marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
    if is_marked or any(comment.manual_comment for comment in comments):
        raise CourseError(
            f"The cell {cell.name} is gone from {notebook}.ipynb, but you marked or commented "
            "on it. Put it back (it may be worth 0 points), or clear them in Formgrader."
        )
    for row in [*grades, *comments, cell]:
        db.delete(row)


def _rows(homework: Homework, notebook: str) -> Rows:
    """What stock `generate_assignment` would write."""
    rows: Rows = {}
    for master, released in zip(
        homework.master(notebook).cells, homework.student_copy(notebook).cells
    ):
        roles = master.metadata.get("nbgrader", {})
        cell, name = released if roles.get("solution") else master, roles.get("grade_id", "")
        for role, kind in (("grade", api.GradeCell), ("task", api.TaskCell)):
            if roles.get(role):
                rows[kind, name] = {"max_score": roles["points"], "cell_type": cell.cell_type}
        if roles.get("solution"):
            rows[api.SolutionCell, name] = {}
        if any(roles.get(role) for role in ("grade", "task", "solution", "locked")):
            rows[api.SourceCell, name] = {
                "cell_type": cell.cell_type,
                "locked": is_locked(cell),
                "source": cell.source,
                "checksum": compute_checksum(cell),
            }
    return rows
