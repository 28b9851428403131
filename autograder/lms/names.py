"""Reads from a file's path whose it is, and where it comes among that student's files."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

# name_LATE_userid_fileid_original-2.ipynb, where a later upload has a larger file id
CANVAS = re.compile(
    r"(?P<name>\D*?)_?(?P<late>(?<=_)LATE_)?(?P<id>(?<=_)\d+)_"
    r"(?:(?P<order>\d+)_.|(?:text|link)\.html$)",
    re.I,
)
# Full Name_participantid_assignsubmission_file, as a folder or as the start of a file's name
MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_")
LMS_PREFIX = re.compile(r"^(?:.*_assignsubmission_file_|\D*?_\d+_\d+_)(?=.)")
NOTEBOOK = re.compile(r"(?P<stem>.*?)\.(?:ipynb\b.*|json|zip)$", re.I | re.S)
COPY_NUMBER = re.compile(r" ?\((\d{1,9})\)$|-Copy(\d{1,9})$")
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')
MAX_NAME_BYTES = 100


@dataclass(frozen=True)
class Owner:
    student: str
    lms: str = ""
    lms_id: str = ""
    is_late: bool = False
    upload: int = 0


def owner_of(parts: tuple[str, ...]) -> Owner | None:
    """None for a stray file that lies beside the students' notebooks or folders."""
    for part in parts[:2]:
        if found := MOODLE.match(part):
            return Owner(_student(found["name"], found["id"]), "moodle", found["id"])
    if found := CANVAS.match(parts[0]):
        student = _student(found["name"], found["id"])
        return Owner(student, "canvas", found["id"], bool(found["late"]), int(found["order"] or 0))
    if len(parts) > 1:
        return Owner(_student(parts[0]))
    found = NOTEBOOK.match(parts[0])
    is_theirs = found and (".ipynb" in parts[0].lower() or parts[0].lower().endswith(".zip"))
    return Owner(_student(COPY_NUMBER.sub("", found["stem"]))) if found and is_theirs else None


def own_name(parts: tuple[str, ...]) -> Path | None:
    """A file's path as the student had it, without what an LMS put in front. None if unusable."""
    first = LMS_PREFIX.sub("", parts[0])
    if first != parts[0]:
        first = re.sub(r"-\d+(?=\.py$)", "", first)  # Canvas numbers a name that is handed in again
    names = [first, *parts[1:]]
    is_usable = all(0 < len(name.encode()) < 200 and not UNSAFE.search(name) for name in names)
    return Path(*names) if is_usable and len(names) < 10 else None


def may_be_notebook(name: str) -> bool:
    return bool(NOTEBOOK.match(name))


def copy_number(name: str) -> int:
    """2 for `hw (2).ipynb`, which a browser saves after `hw (1).ipynb`."""
    found = COPY_NUMBER.search(NOTEBOOK.sub(r"\g<stem>", name))
    return int(found[1] or found[2]) if found else 0


def is_clutter(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)


def _student(name: str, lms_id: str = "") -> str:
    """A name that is safe as a file name anywhere. The LMS's id keeps namesakes apart."""
    name = UNSAFE.sub("_", unicodedata.normalize("NFC", name).strip())
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or "_"
    return f"{name}_{lms_id[:20]}" if lms_id else name
