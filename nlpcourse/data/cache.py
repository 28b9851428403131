"""The cache folder. A file appears in it whole or not at all, and one process makes it."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from nlpcourse._io.files import replacing
from nlpcourse.data.sources import Source
from nlpcourse.errors import CourseError

# Change this name when the content of a derived file changes, so that stale ones go unread.
DERIVED = "derived-2"


def cache_dir() -> Path:
    """The folder that holds the data: $NLPCOURSE_CACHE, or else the user's cache folder."""
    if chosen := os.environ.get("NLPCOURSE_CACHE"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_cache_path("nlpcourse", appauthor=False)


def has_size(path: Path, source: Source) -> bool:
    return os.path.isfile(path) and path.stat().st_size == source.size


def is_intact(path: Path, source: Source) -> bool:
    if not has_size(path, source):
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == source.sha256


@contextmanager
def writing(name: str) -> Iterator[None]:
    """Wait for any other process that is making `name`, and explain a cache that takes no files."""
    from filelock import FileLock

    locks = cache_dir() / "locks"
    try:
        locks.mkdir(parents=True, exist_ok=True)
        with FileLock(locks / f"{name}.lock"):
            yield
    except OSError as error:
        raise CourseError(
            f"Could not write to the cache folder {cache_dir()} ({error.strerror or error}). "
            "Make room there, or set NLPCOURSE_CACHE to another folder."
        ) from None


def derived(name: str, build: Callable[[Path], object]) -> Path:
    """The path of a file that is slow to compute. `build(path)` writes it the first time."""
    path = cache_dir() / DERIVED / name
    if not os.path.exists(path):
        with writing(name):
            if not path.exists():
                path.parent.mkdir(exist_ok=True)
                with replacing(path) as draft:
                    build(draft)
    return path
