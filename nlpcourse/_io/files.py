"""Lists, opens and writes files, gzipped or not."""

import gzip
import os
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from nlpcourse.errors import CourseError

PathName = str | os.PathLike[str]
GZIP_MAGIC = b"\x1f\x8b"


def visible_files(folder: Path) -> Iterator[Path]:
    """The files below a folder, relative to it, without checkpoints, caches and dot files."""
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(".") or part == "__pycache__" for part in relative.parts)
        if path.is_file() and not is_hidden:
            yield relative


@contextmanager
def reading(path: PathName) -> Iterator[BufferedIOBase]:
    """The bytes of a file, unzipped if need be, with a plain message for what can go wrong."""
    path = Path(path).expanduser()
    try:
        with path.open("rb") as file, gzip.open(file) as unzipped:
            yield unzipped if file.peek(2).startswith(GZIP_MAGIC) else file
    except FileNotFoundError:
        raise CourseError(f"There is no file at {path.absolute()}.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise CourseError(f"{path} is cut short or damaged ({error}). Get it again.") from None
    except OSError as error:
        raise CourseError(f"Cannot read {str(path)[:200]}: {error.strerror}.") from None


@contextmanager
def writing(path: PathName) -> Iterator[BufferedIOBase]:
    """A file to fill, which appears when it is whole. A name ending in .gz compresses it."""
    path = Path(path).expanduser()
    with (
        replacing(path) as draft,
        gzip.open(draft, "wb", 1) if path.suffix.lower() == ".gz" else draft.open("wb") as file,
    ):
        yield file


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
