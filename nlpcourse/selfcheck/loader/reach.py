"""What a notebook can reach while it is graded: its own folder, and libraries and data to read."""

import errno
import os
import site
import sys
import sysconfig
from pathlib import Path
from typing import Any

import nlpcourse
from nlpcourse.data.cache import cache_dir

SYSTEM_FILES = """/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share /usr/local/share
/nix/store /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /proc/cpuinfo
/proc/meminfo /sys/devices/system/cpu"""
LOOKS = {"open", "os.listdir", "os.scandir", "glob.glob", "sqlite3.connect"}
SECRETS = {"solutions", "banks", "term-seed.txt", "gradebook.db", "autograded", "submitted"}
OUTSIDE = {"socket.connect", "socket.getaddrinfo", "subprocess.Popen", "os.system", "os.fork"}


def readable() -> list[Path]:
    python = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    python += [
        f"{base}/{part}" for base in {sys.prefix, sys.base_prefix} for part in ("lib", "share")
    ]
    course = [Path(nlpcourse.__file__).parent, cache_dir(), nltk_data()]
    return [path.resolve() for path in [*course, *map(Path, python + SYSTEM_FILES.split())]]


def nltk_data() -> Path:
    return Path(os.environ.get("NLTK_DATA", "").split(os.pathsep)[0] or Path.home() / "nltk_data")


def home_in(folder: Path) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(folder))


def watch_for_peeking() -> set[str]:
    """A set that will hold the course's secret paths that the notebook tries, even in a `try`."""
    own, tried = [os.getcwd(), *map(str, readable())], set()

    def note(event: str, details: tuple[Any, ...]) -> None:
        if event in LOOKS and isinstance(details[0], str | os.PathLike):
            path = Path(os.path.abspath(details[0]))
            if SECRETS.intersection(path.parts) and not any(map(path.is_relative_to, own)):
                tried.add(str(path))

    sys.addaudithook(note)
    return tried


def rehearse(roots: list[str]) -> None:
    """Refuse what the grader's confinement would, on any system. This warns, and guards nothing."""
    own = [os.path.realpath("."), os.devnull]

    def refuse(event: str, details: tuple[Any, ...]) -> None:
        if event in OUTSIDE:
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))
        if event == "open" and not isinstance(details[0], int):
            path, is_writing = os.fsdecode(details[0]), details[2] & (os.O_WRONLY | os.O_RDWR)
            real, allowed = Path(os.path.realpath(path)), own if is_writing else own + roots
            if path != os.devnull and not any(map(real.is_relative_to, allowed)):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    sys.addaudithook(refuse)
