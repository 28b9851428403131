"""A term's table: one row a student, with a column for each homework."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from autograder.lms.roster import squeezed
from autograder.results.records import Settings, settings_in
from nlpcourse.errors import CourseError

Line = dict[str, Any]  # one person in one results folder


def results_folders(course: Path) -> list[Path]:
    """Those in the course folder, but not in a course within it, such as the demo's."""
    found = [path.parent for depth in ("*", "*/*") for path in course.glob(f"{depth}/records")]
    return sorted(
        f for f in found if f.parent == course or not (f.parent / "gradebook.db").exists()
    )


def term_table(folders: Sequence[Path]) -> list[list[object]]:
    if not folders:
        raise CourseError("There is no results folder here. Name each one.")
    lines = [line for folder in folders for line in _lines(folder, settings_in(folder))]
    most = {line["homework"]: line["most"] for line in lines}
    rows = []
    for person in _people(lines):
        scores = {name: _score([e for e in person if e["homework"] == name]) for name in most}
        keys = {key.partition(":")[0]: key.partition(":")[2] for e in person for key in e["keys"]}
        pending = sorted({each["homework"] for each in person if not each["is_final"]})
        total = round(sum(filter(None, scores.values())), 4)
        identity = [person[-1]["name"], keys.get("id") or keys.get("canvas"), keys.get("email")]
        rows.append([*identity, *scores.values(), total, sum(most.values()), ", ".join(pending)])
    header: list[object] = ["student", "id", "email", *most, "total", "max_total", "not_final"]
    return [header, *sorted(rows, key=lambda row: str(row[0]).casefold())]


def _lines(folder: Path, settings: Settings) -> Iterator[Line]:
    if not settings.people:
        raise CourseError(f"Run `autograder grade {settings.homework} --out {folder}` first.")
    for person in settings.people:
        yield person | {"homework": settings.homework, "folder": folder}


def _people(lines: list[Line]) -> list[list[Line]]:
    """Lines that share a key are one person's. So are namesakes whom nothing tells apart."""
    groups: dict[object, list[Line]] = {}
    for line in lines:
        earlier = {id(groups[key]): groups[key] for key in line["keys"] if key in groups}
        joined = [*(each for group in earlier.values() for each in group), line]
        groups |= {key: joined for each in joined for key in each["keys"] or [id(each)]}
    by_name: dict[str, list[list[Line]]] = {}
    for group in {id(each): each for each in groups.values()}.values():
        by_name.setdefault(squeezed(group[-1]["name"]), []).append(group)
    people = []
    for namesakes in by_name.values():
        joined = [line for group in namesakes for line in group]
        keys = {key for line in joined for key in line["keys"] if not key.startswith("gradebook:")}
        kinds = Counter(key.partition(":")[0] for key in keys)
        counts = [*kinds.values(), *Counter(line["homework"] for line in joined).values()]
        people += [joined] if max(counts) == 1 else namesakes
    return people


def _score(lines: list[Line]) -> float | None:
    """A student is absent from the roster of every section but their own."""
    scores = {each["score"]: each["folder"] for each in lines if each["score"] is not None}
    if len(scores) > 1:
        places = " and ".join(map(str, scores.values()))
        raise CourseError(
            f"{lines[0]['name']} has different scores in {places}. Name the folders that count."
        )
    return next(iter(scores), None)
