"""The instructor's tables, and the few lines that the command prints."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from autograder.homework import Homework
from autograder.lms.roster import Roster
from autograder.results.pages import write_class_report
from autograder.results.records import Records, Settings
from autograder.results.standing import Standing
from nlpcourse._io.files import write_whole

FORMULA = re.compile(r"\s*[=+@]|\s*-(?![\d.,]*$)|[\t\r]")
PRINTED_NOTES = 10


def write_reports(
    homework: Homework,
    records: Records,
    settings: Settings,
    standings: list[Standing],
    roster: Roster | None,
    ledger: dict[str, tuple[str, str]] | None,
    notes: list[str],
) -> list[str]:
    tables: dict[str, Iterable[Sequence[object]]] = {}
    absent = roster.absent() if roster else []
    tables["grades.csv"] = _grades(homework, standings, absent)
    if ledger is not None:
        outcomes = {each.student: each.outcome for each in standings}
        files = [(file, who, what or outcomes[who]) for file, (who, what) in sorted(ledger.items())]
        tables["files.csv"] = [("file", "student", "outcome"), *files]
    worst_first = sorted(standings, key=lambda each: (not each.failure, not each.flags))
    notes = notes + [f"{e.student}: {'; '.join(e.concerns)}" for e in worst_first if e.concerns]
    if roster:
        for each in standings:
            if each.score is not None:
                ours = settings.exported.setdefault(each.student, [])
                roster.fill(each.student, each.score, homework.points, ours)
        tables["upload.csv"] = [roster.header, *roster.rows]
        notes += roster.problems

    said = [
        line for name, rows in tables.items() for line in _write(records.out / name, rows, settings)
    ]
    records.save_settings(settings)
    write_class_report(records.out, homework, standings, notes)
    kinds = Counter(each.kind for each in standings)
    kinds["missing"] = len(absent)
    said.append(", ".join(f"{number} {kind}" for kind, number in kinds.items() if number) + ".")
    said += [f"  {_printable(note)}" for note in notes[:PRINTED_NOTES]]
    if notes[PRINTED_NOTES:]:
        said.append(f"  ... and {len(notes) - PRINTED_NOTES} more in report.html")
    said.append(f"In {records.out}: {', '.join(tables)}, report.html, feedback/")
    if roster:
        said.append(f'upload.csv has the scores under "{roster.header[roster.column]}".')
    if unmarked := sum(bool(each.marks and each.marks.to_mark) for each in standings):
        said.append(
            f"{unmarked} await your marks, so their scores are not final. "
            "Mark them with `autograder mark`, then run this command again."
        )
    return said


def _grades(homework: Homework, standings: list[Standing], absent: list[str]) -> list[list[object]]:
    tasks = homework.tasks
    rows: list[list[object]] = [
        ["student", "score", "max_score", "status", *(t.name for t in tasks)]
    ]
    for each in standings:
        rows.append(
            [each.student, each.score, homework.points, each.status, *map(each.task_score, tasks)]
        )
    missing = "missing: no submission matches this row of the roster"
    return rows + [[name, None, homework.points, missing, *[None] * len(tasks)] for name in absent]


def _write(path: Path, rows: Iterable[Sequence[object]], settings: Settings) -> list[str]:
    """A table that the instructor has edited is moved aside, since it may hold their grades."""
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    content, said = text.getvalue().encode(errors="replace"), []
    if path.exists() and _digest(path.read_bytes()) not in (
        settings.written.get(path.name),
        _digest(content),
    ):
        names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        said.append(f"You changed {path.name}, so your version is kept as {kept.name}.")
    write_whole(path, content)
    settings.written[path.name] = _digest(content)
    return said


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:g}"
    # A spreadsheet would run a name like =1+1. The apostrophe makes it text.
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in text[:300])
