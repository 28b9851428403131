"""Lists the files in a folder or a zip. Nothing is unpacked to disk, and no link is followed."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from nlpcourse._io.notebooks import MAX_BYTES
from nlpcourse.errors import CourseError

MAX_FILES = 100_000
MAX_FILES_IN_A_STUDENTS_ZIP = 1_000


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    read: Callable[[], bytes]  # raises CourseError
    packed: str = ""  # when it went into the download's zip

    def __str__(self) -> str:
        return "/".join(self.parts)


@contextmanager
def listing(source: Path, leave_out: Path) -> Iterator[list[File]]:
    if source.is_dir():
        yield _in_folder(source, leave_out.resolve())
    elif source.suffix.lower() == ".ipynb":
        yield [File((source.name,), partial(_read_file, source))]
    else:
        with _opened(source, source.name) as archive:
            yield _in_zip(archive, (), MAX_FILES)


def unzipped(file: File) -> list[File]:
    """The files in a zip that a student handed in. Zips inside that one stay shut."""
    archive = _opened(io.BytesIO(file.read()), "The file")
    return _in_zip(archive, file.parts, MAX_FILES_IN_A_STUDENTS_ZIP)


def _in_folder(folder: Path, leave_out: Path) -> list[File]:
    files = []
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        folders[:] = sorted(name for name in folders if Path(parent, name).resolve() != leave_out)
        for path in (Path(parent, name) for name in sorted(names + links)):
            parts = tuple(_clean(part) for part in path.relative_to(folder).parts)
            files.append(File(parts, partial(_read_file, path)))
        _require_few(len(files), MAX_FILES)
    return files


def _read_file(path: Path) -> bytes:
    if path.is_symlink() or not path.is_file():  # a link could point at the solution
        raise CourseError("It is a link or a special file, and was not opened.")
    try:
        _require_small(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise CourseError(f"The file cannot be read ({error.strerror}).") from error


def _opened(source: Path | io.BytesIO, name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise CourseError(f"{name} is not a readable zip ({error}).") from error


def _in_zip(archive: zipfile.ZipFile, prefix: tuple[str, ...], most: int) -> list[File]:
    _require_few(len(archive.infolist()), most)
    files = []
    for member in archive.infolist():
        path = member.filename.replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", ".", ".."))
        if parts and not path.endswith("/"):
            packed = "" if prefix else "".join(f"{number:04}" for number in member.date_time)
            files.append(File(prefix + parts, partial(_read_member, archive, member), packed))
    return files


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _require_small(member.file_size)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise CourseError("It is packed in an unusual way. Zip it again with default settings.")
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size)  # with a size, a lying header cannot flood memory
    except Exception as error:  # damaged or encrypted; zipfile and zlib raise many kinds
        raise CourseError(f"The file cannot be unpacked ({error}).") from error


def _clean(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise CourseError(f"The file is over the limit of {MAX_BYTES // 10**6} MB.")


def _require_few(count: int, most: int) -> None:
    if count > most:
        raise CourseError(f"There are over {most:,} files, which is the limit.")
