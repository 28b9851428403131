"""Puts the course in a student's folder, and never replaces anything that they changed."""

import hashlib
import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from nlpcourse._io.files import visible_files, write_whole
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.errors import CourseError

DEFAULT_FOLDER = Path.home() / "nlpcourse-notebooks"
RECORD = ".nlpcourse.json"  # the fingerprint of each file as it was last handed out


def course_files() -> Path:
    """The lectures and student copies: inside an installed package, or beside it in a clone."""
    package = Path(__file__).resolve().parent
    installed = package / "notebooks"
    return installed if installed.is_dir() else package.parent / "notebooks"


def install(source: Path, folder: Path, fresh: bool = False) -> list[Path]:
    """Copy what is new, and return the copies that had to go beside a student's own version.

    With `fresh`, every changed file gets a clean copy beside it, even if the course is unchanged.
    """
    if folder.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{folder} holds the course's originals. Choose a folder of your own.")
    handed_out = _read_record(folder / RECORD)
    beside = []
    for relative in visible_files(source):
        original, target = source / relative, folder / relative
        latest, previous = _fingerprint(original), handed_out.get(relative.as_posix())
        current = _fingerprint(target) if target.exists() else None
        if current == latest:
            pass
        elif current is None or (current == previous and not _has_outputs(target)):
            write_whole(target, original.read_bytes())
        elif (latest != previous or fresh) and (spare := _place_beside(target, latest)):
            write_whole(spare, original.read_bytes())
            beside.append(spare)
        handed_out[relative.as_posix()] = latest
    write_whole(folder / RECORD, json.dumps({"format": 1, "files": handed_out}, indent=1).encode())
    return beside


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}  # with no record, every file that differs counts as the student's


def _fingerprint(path: Path) -> str:
    """For a notebook only the cells' text counts, because JupyterLab rewrites the rest."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(CourseError):
            cells = [(cell.cell_type, cell.source) for cell in parse_notebook(content).cells]
            content = json.dumps(cells).encode()
    return hashlib.sha256(content).hexdigest()


def _has_outputs(path: Path) -> bool:
    """Results that a student computed and saved are their work too."""
    cells = json.loads(path.read_bytes())["cells"] if path.suffix == ".ipynb" else []
    return any(cell.get("outputs") or cell.get("attachments") for cell in cells)


def _place_beside(target: Path, latest: str) -> Path | None:
    """A free name next to the target, or None if a clean copy is there already."""
    for number in count(1):
        spare = target.with_stem(f"{target.stem}-new{number if number > 1 else ''}")
        if not spare.exists():
            return spare
        if _fingerprint(spare) == latest:
            break
    return None
