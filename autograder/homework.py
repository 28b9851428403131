"""A homework's masters, their student copies, and the tasks that their cells make up."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from nlpcourse._io.files import visible_files
from nlpcourse._io.notebooks import Cell, notebook_from, parse_notebook
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.align import given_lines
from nlpcourse.selfcheck.loader.code import Statement
from nlpcourse.selfcheck.loader.sheet import Sheet

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
AUTOTESTS = "autotests.yml"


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
    notebooks: dict[str, tuple[str, str]]  # name: the JSON of its master and of its student copy

    @cached_property
    def sheets(self) -> list[Sheet]:
        return [
            Sheet(name, *(notebook_from(json.loads(text)) for text in versions))
            for name, versions in self.notebooks.items()
        ]

    def master(self, notebook: str = "") -> Any:
        """A new nbformat copy of that notebook, or of the first."""
        return _node(self.notebooks[notebook or self.sheets[0].name][0])

    def student_copy(self, notebook: str = "") -> Any:
        return _node(self.notebooks[notebook or self.sheets[0].name][1])

    def key(self, notebook: str, cell: str) -> str:
        """A cell's name in the results. nbgrader's names are unique only within a notebook."""
        return cell if len(self.notebooks) == 1 else f"{notebook}/{cell}"

    @cached_property
    def tasks(self) -> list[Task]:
        tasks = []
        for sheet in self.sheets:
            task = Task(self.key(sheet.name, "setup"))
            tasks.append(task)
            for cell in sheet.released.cells:
                name, by_hand = self.key(sheet.name, cell.name), cell.is_marked_by_hand
                if cell.is_answer or by_hand:
                    tasks.append(task := Task(name))
                if cell.points:
                    label = ("" if by_hand else cell.heading) or cell.name
                    task.parts.append(Part(name, label, cell.points, by_hand))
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
        return {name: each for sheet in self.sheets for name, each in sheet.answers.items()}

    def files(self) -> dict[Path, Path]:
        """What lies beside the masters: each file's name in the folder, and its whole path."""
        masters = {Path(f"{name}.ipynb") for name in self.notebooks}
        return {
            path: self.folder / path for path in visible_files(self.folder) if path not in masters
        }

    @cached_property
    def data_files(self) -> dict[Path, Path]:
        """What a notebook finds beside it when it runs."""
        return {name: path for name, path in self.files().items() if name.suffix != ".ipynb"}

    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for sheet in self.sheets:
            cells = [(c.cell_type, c.source, c.flags, c.tags) for c in sheet.master.cells]
            digest.update(repr((sheet.name, sheet.master.settings, cells)).encode())
        for name, path in self.data_files.items():
            with path.open("rb") as file:
                digest.update(f"{name} {hashlib.file_digest(file, 'sha256').hexdigest()}".encode())
        return digest.hexdigest()


def read_homework(folder: Path, course: Path) -> Homework:
    """Clear the masters with nbgrader's own steps, so that both make the same student copies."""
    notebooks = {}
    for path in master_paths(folder):
        try:
            notebooks[path.stem] = _versions(path, course)
        except Exception as error:  # nbformat and nbgrader raise many kinds for a faulty notebook
            cause = error.__context__ if "failed to validate" in str(error) else error
            raise CourseError(f"{path} is not a usable master: {cause}") from error
    return Homework(folder.name, folder, notebooks)


def master_paths(folder: Path) -> list[Path]:
    """The folder's notebooks, without those that are only a spare copy of another."""
    found = {path: cells_of(path) for path in folder.glob("[!.]*.ipynb")}

    def rank(path: Path) -> tuple[object, ...]:
        is_solved = any("BEGIN SOLUTION" in cell.source for cell in found[path])
        return path.stem != folder.name, not is_solved, len(path.name), path

    kept: list[Path] = []
    for path in sorted(found, key=rank):
        if not any(_is_copy(found[path], found[other]) for other in kept):
            kept.append(path)
    return sorted(kept)


def _is_copy(cells: tuple[Cell, ...], master: tuple[Cell, ...]) -> bool:
    """Most of its nbgrader cells are the master's, or it is the student copy."""
    ours, theirs = ({(c.name, c.source) for c in each if c.name} for each in (cells, master))
    is_cleared = (
        bool(ours)
        and dict(ours).keys() == dict(theirs).keys()
        and given_lines(cells) <= given_lines(master)
    )
    return is_cleared or len(ours & theirs) > max(len(ours), len(theirs)) / 2


def cells_of(path: Path) -> tuple[Cell, ...]:
    try:
        return parse_notebook(path.read_bytes()).cells
    except CourseError:  # a draft of next week's homework must not stop this week's grading
        return ()


def upgraded(path: Path) -> Any:
    """A master in today's formats, for the kernel that is here."""
    import nbformat
    from nbgrader.nbgraderformat import MetadataValidator

    master = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    if (language := master.metadata.get("kernelspec", {}).get("language", "python")) != "python":
        raise CourseError(f"it is in {language}, and only Python can be graded")
    master.metadata.kernelspec = nbformat.from_dict(KERNEL)
    validator = MetadataValidator()
    validator.log.disabled = True
    return validator.upgrade_notebook_metadata(master)


def _versions(path: Path, course: Path) -> tuple[str, str]:
    from nbgrader import preprocessors as steps

    def apply(notebook: Any, *kinds: Any) -> str:
        for kind in kinds:
            step = kind()
            step.log.disabled = True  # it would print the whole cell, on top of our message
            notebook, _ = step.preprocess(notebook, {"metadata": {"path": "."}})
        return json.dumps(notebook)

    master = upgraded(path)
    if any(cell.cell_type == "code" and "AUTOTEST" in cell.source for cell in master.cells):
        # This step runs the solution to learn the values, so it gets a copy of the folder.
        with tempfile.TemporaryDirectory() as copy, chdir(copy), _without_stderr():
            shutil.copytree(path.parent, copy, dirs_exist_ok=True)
            if not Path(AUTOTESTS).exists():
                if not (course / AUTOTESTS).exists():
                    raise CourseError(f"its AUTOTEST lines need {AUTOTESTS} beside it")
                shutil.copy(course / AUTOTESTS, copy)
            apply(master, steps.InstantiateTests)
    whole = apply(master, steps.LockCells, steps.ClearOutput, steps.CheckCellMetadata)
    master.metadata.pop("widgets", None)  # saved widget state can show a solution's results
    clearing = (steps.ClearSolutions, steps.ClearHiddenTests, steps.ClearMarkScheme)
    return whole, apply(master, *clearing, steps.ComputeChecksums)


@contextmanager
def _without_stderr() -> Iterator[None]:
    """For a kernel that nbgrader starts, which would print its own warnings."""
    with os.fdopen(os.dup(2)) as kept, open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


def _node(text: str) -> Any:
    import nbformat

    return nbformat.from_dict(json.loads(text))
