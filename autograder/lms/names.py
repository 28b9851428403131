"""Reads from the paths of a download whose each file is."""

import re
import statistics
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from autograder.submission import Submission

Parts = tuple[str, ...]

# Canvas: NAME_LATE_USER_FILE_original.ipynb. A later upload has a larger FILE. NAME may be a
# group's. Under anonymous grading there is none, and USER can be anon_ and five characters.
CANVAS_IDS = re.compile(
    r"(?<![^_])(?=(?P<late>LATE_)?(?P<id>\d{1,20}|anon_[a-z\d]{5})_"
    r"(?:(?P<file>\d{1,20})_(?P<rest>.+)|(?:text|link)\.html)$)",
    re.I,
)
# Moodle: NAME_ID_assignsubmission_file, as a folder or a name's start. The default group has no ID.
MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<rest>.*)")
NOTEBOOK = re.compile(r"(?P<stem>.*?)\.(?:ipynb\b.*|json|zip)$", re.I | re.S)
COPY_NUMBER = re.compile(r" ?\((\d{1,9})\)$|-Copy(\d{1,9})$")
UNSAFE = re.compile(r'[<>:"/\\|?*\x00-\x1f]|^\.')
MAX_NAME_BYTES = 100
ANONYMOUS = "anonymous"  # our name for one in Canvas


@dataclass(frozen=True)
class Owner:
    student: str
    lms: str = ""
    lms_id: str = ""
    is_late: bool = False
    upload: int = 0
    original: str = ""  # the file's name before the LMS put something in front
    timestamp: str = ""
    submitters: tuple[dict[str, str], ...] = ()


def owners_of(paths: Collection[Parts]) -> dict[Parts, Owner]:
    """A stray file that lies beside the students' notebooks or folders has no owner."""
    canvas = _canvas_owners({parts[0] for parts in paths})
    found = {
        parts: _moodle_owner(parts) or canvas.get(parts[0]) or _plain_owner(parts)
        for parts in paths
    }
    return {parts: owner for parts, owner in found.items() if owner}


def _moodle_owner(parts: Parts) -> Owner | None:
    for part in parts[:2]:
        if found := MOODLE.match(part):
            lms_id = found["id"] or ""
            return Owner(safe_name(found["name"], lms_id), "moodle", lms_id, original=found["rest"])
    return None


def _canvas_owners(names: set[str]) -> dict[str, Owner]:
    """Nothing, unless the names fit together: lee_2027_01_bpe.ipynb alone is no Canvas file."""
    readings = {name: _canvas_readings(name) for name in names if not MOODLE.match(name)}
    readings = {name: found for name, found in readings.items() if found}
    # A name can end in a number, and a file's can start with one. The class's own ids decide.
    plain = [found[0] for found in readings.values() if len(found) == 1 and found[0].upload]
    ids, files = ([len(each.lms_id) for each in plain], [len(str(each.upload)) for each in plain])

    def oddness(owner: Owner) -> float:
        if not plain:
            return -len(str(owner.upload))
        for_id = abs(len(owner.lms_id) - statistics.median_low(ids))
        return for_id + abs(len(str(owner.upload)) - statistics.median_low(files))

    owners = {name: min(found, key=oddness) for name, found in readings.items()}
    uploads = [(owner.upload, owner.original) for owner in owners.values() if owner.upload]
    # Members of a group share a file, but two files never share a number.
    is_consistent = len({upload for upload, _ in uploads}) == len(set(uploads))
    by_id = {owner.lms_id: owner.student for owner in owners.values()}
    is_consistent &= 2 * len(by_id) > len({owner.student for owner in owners.values()})
    return owners if is_consistent and (len(owners) > 1 or 2 * len(owners) >= len(names)) else {}


def _canvas_readings(name: str) -> list[Owner]:
    readings = []
    for ids in CANVAS_IDS.finditer(name):
        who, lms_id = name[: ids.start()].rstrip("_"), ids["id"]
        student, upload = safe_name(who or ANONYMOUS, lms_id), int(ids["file"] or 0)
        is_late = bool(ids["late"]) and (bool(who) or ids["late"].isupper())
        if ids["late"] and not is_late:  # a student whose name is Late
            continue
        readings.append(Owner(student, "canvas", lms_id, is_late, upload, ids["rest"] or ""))
        if ids["late"] or not lms_id.isdigit():
            return readings[-1:]
    return readings


def _plain_owner(parts: Parts) -> Owner | None:
    if len(parts) > 1:
        return Owner(safe_name(parts[0]))
    found = NOTEBOOK.match(parts[0])
    is_theirs = found and (".ipynb" in parts[0].lower() or parts[0].lower().endswith(".zip"))
    return Owner(safe_name(COPY_NUMBER.sub("", found["stem"]))) if found and is_theirs else None


def is_anonymous(submission: Submission) -> bool:
    return bool(submission.lms) and submission.name in (ANONYMOUS, "Participant")


def own_name(owner: Owner, parts: Parts) -> Path | None:
    """A file's path as the student had it, without what an LMS put in front. None if unusable."""
    first = owner.original if owner.original and parts[0].endswith(owner.original) else parts[0]
    if owner.lms == "canvas":
        first = re.sub(r"-\d+(?=\.py$)", "", first)  # it numbers a name that is handed in again
    names = [first, *parts[1:]]
    is_usable = all(0 < len(name.encode()) < 200 and not UNSAFE.search(name) for name in names)
    return Path(*names) if is_usable and len(names) < 10 else None


def may_be_notebook(name: str) -> bool:
    return bool(NOTEBOOK.match(name))


def copy_number(name: str) -> int:
    """2 for `hw (2).ipynb`, which a browser saves after `hw (1).ipynb`."""
    found = COPY_NUMBER.search(NOTEBOOK.sub(r"\g<stem>", name))
    return int(found[1] or found[2]) if found else 0


def is_clutter(parts: Parts) -> bool:
    return any(part.startswith(".") or part in ("__MACOSX", "__pycache__") for part in parts)


def safe_name(name: str, lms_id: str = "") -> str:
    """A name that is safe as a file name anywhere. The LMS's id keeps namesakes apart."""
    name = UNSAFE.sub("_", unicodedata.normalize("NFC", name).strip())
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore") or "_"
    return f"{name}_{lms_id[:20]}" if lms_id else name
