"""A homework's master, its student copy, and the tasks that its cells make up."""

import copy
import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.program import Statement, statements
from nlpcourse._io.files import visible_files
from nlpcourse._io.notebooks import heading
from nlpcourse.errors import CourseError

Cell = Any  # nbformat's NotebookNode


def flags(cell: Cell) -> dict[str, Any]:
    return cell["metadata"].get("nbgrader", {})


def is_answer(cell: Cell) -> bool:
    return bool(flags(cell).get("solution"))


def is_marked_by_hand(cell: Cell) -> bool:
    marks = flags(cell)
    is_written = marks.get("grade") and (is_answer(cell) or cell.cell_type != "code")
    return bool(marks.get("task") or is_written)


def is_test(cell: Cell) -> bool:
    return bool(flags(cell).get("grade")) and not is_marked_by_hand(cell)


@dataclass(frozen=True)
class Part:
    """A cell that carries points."""

    name: str
    label: str
    points: float
    by_hand: bool


@dataclass
class Task:
    """An answer cell with the test cells below it, or one cell that is marked by hand."""

    name: str
    parts: list[Part] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)


@dataclass
class Homework:
    name: str
    folder: Path
    master: Any
    student_copy: Any  # the same cells in the same order, without answers and hidden tests

    @cached_property
    def tasks(self) -> list[Task]:
        tasks = [Task("setup")]
        for cell in self.student_copy.cells:
            name = flags(cell).get("grade_id", "")
            if is_answer(cell) or is_marked_by_hand(cell):
                tasks.append(Task(name))
            if flags(cell).get("points"):
                label = (heading(cell.source) if is_test(cell) else "") or name
                points = float(flags(cell)["points"])
                tasks[-1].parts.append(Part(name, label, points, is_marked_by_hand(cell)))
        return [task for task in tasks if task.parts]

    @property
    def parts(self) -> list[Part]:
        return [part for task in self.tasks for part in task.parts]

    @property
    def points(self) -> float:
        return sum(part.points for part in self.parts)

    @property
    def automatic_points(self) -> float:
        return sum(part.points for part in self.parts if not part.by_hand)

    @cached_property
    def answers(self) -> dict[str, Statement]:
        """Each name that the answer cells define, with the statement that defines it."""
        cells = [cell for cell in self.master.cells if is_answer(cell) and cell.cell_type == "code"]
        found = [statement for cell in cells for statement in statements(cell.source)]
        return {name: each for each in found if not each.is_import for name in each.binds}

    def files(self) -> dict[Path, bytes]:
        """What goes to students beside the notebook."""
        others = [path for path in visible_files(self.folder) if path != Path(f"{self.name}.ipynb")]
        return {path: (self.folder / path).read_bytes() for path in others}

    def fingerprint(self) -> str:
        cells = [(cell.cell_type, cell.source, flags(cell)) for cell in self.master.cells]
        return hashlib.sha256(repr((cells, self.files())).encode()).hexdigest()


def read_homework(path: Path) -> Homework:
    """Read a master, and clear it with nbgrader's own steps, so that both make the same copy."""
    import nbformat
    from nbgrader import preprocessors as steps

    def apply(notebook: Any, *kinds: Any) -> Any:
        for kind in kinds:
            step = kind()
            step.log.disabled = True  # it would print the whole cell, on top of our message
            notebook, _ = step.preprocess(notebook, {})
        return notebook

    try:
        master = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        master = apply(master, steps.LockCells, steps.ClearOutput, steps.CheckCellMetadata)
        clearing = (steps.ClearSolutions, steps.ClearHiddenTests, steps.ClearMarkScheme)
        student_copy = apply(copy.deepcopy(master), *clearing, steps.ComputeChecksums)
    except Exception as error:  # nbformat and nbgrader raise many kinds for a faulty notebook
        raise CourseError(f"{path} is not a usable master: {error}") from error
    for number, cell in enumerate(master.cells, 1):
        if cell.cell_type == "code":
            try:
                statements(cell.source)
            except SyntaxError as error:
                raise CourseError(f"Cell {number} of {path} is not Python: {error}") from error
    student_copy.metadata.pop("widgets", None)  # saved widget state can show a solution's results
    return Homework(path.stem, path.parent, master, student_copy)
