"""Runs a lecture once, and keeps the result in build/executed for the site and the slides."""

import hashlib
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

import nlpcourse
from autograder.authoring.release import notebook_bytes
from autograder.course import Course
from nlpcourse._io.files import visible_files, write_whole
from nlpcourse.errors import CourseError

WIDGET = "application/vnd.jupyter.widget-view+json"
CELL_SECONDS = 600


def executed(course: Course, lecture: Path) -> Any:
    """The lecture with its outputs. It runs only if it or the library has changed."""
    path = _kept(course, lecture)
    if not path.exists() or nbformat.read(path, 4).metadata.get("made_from") != _fingerprint(
        lecture
    ):
        execute(course, lecture)
    return _for_readers(nbformat.read(path, 4))


def execute(course: Course, lecture: Path, last_cell: str = "") -> Any:
    """Run the lecture, and then `last_cell`, which is not kept."""
    notebook = nbformat.read(lecture, 4)
    notebook.metadata.made_from = _fingerprint(lecture)
    notebook.cells.append(nbformat.v4.new_code_cell(last_cell))
    client = NotebookClient(notebook, timeout=CELL_SECONDS, store_widget_state=False)
    with tempfile.TemporaryDirectory() as folder:
        try:
            client.execute(cwd=folder, stderr=subprocess.DEVNULL)
        except CellExecutionError as error:
            raise CourseError(f"{lecture.name} does not run. {error}") from error
    notebook.cells.pop()
    write_whole(_kept(course, lecture), notebook_bytes(notebook))
    return notebook


def _for_readers(notebook: Any) -> Any:
    """Without progress bars, and with each widget's still picture in place of the widget."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _is_worth_showing(output)]
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
    return notebook


def _is_worth_showing(output: Any) -> bool:
    data = output.get("data", {})
    return output.get("name") != "stderr" and (WIDGET not in data or "text/html" in data)


def _kept(course: Course, lecture: Path) -> Path:
    return course.root / "build" / "executed" / lecture.name


def _fingerprint(lecture: Path) -> str:
    digest, library = hashlib.sha256(lecture.read_bytes()), Path(nlpcourse.__file__).parent
    for path in visible_files(library):
        digest.update((library / path).read_bytes())
    return digest.hexdigest()
