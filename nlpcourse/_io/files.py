"""Lists and writes files."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nlpcourse.errors import CourseError


def visible_files(folder: Path) -> Iterator[Path]:
    """The files below a folder, relative to it, without checkpoints, caches and dot files."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(".") or part == "__pycache__" for part in relative.parts)
        if path.is_file() and not is_hidden:
            yield relative


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write. It takes the file's place only when it is whole."""
    draft = path.parent / f".{uuid.uuid4().hex}{path.suffix}"
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise CourseError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_bytes(content)
