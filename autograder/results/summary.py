"""The instructor's tables, the files for the LMS, and the few lines that the command prints."""

import csv
import hashlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from autograder.homework import Homework
from autograder.lms.handing_back import feedback_zip
from autograder.lms.moodle import MoodleWorksheet
from autograder.lms.roster import Roster
from autograder.results.intake import Ledger
from autograder.results.pages import write_class_report
from autograder.results.records import Records, Settings
from autograder.results.standing import Standing
from autograder.submission import Person
from nlpcourse._io.files import write_whole

Table = Iterable[Sequence[object]]

FORMULA = re.compile(r"\s*[=+@]|\s*-(?![\d.,]*$)|[\t\r]")
PRINTED_NOTES = 10
OLD_WORKSHEET = (
    "is newer than the worksheet, so its lateness is unknown: download the worksheet again"
)
OLD_DOWNLOAD = "has changed in Moodle since this file was taken in: download the submissions again"


@dataclass(frozen=True)
class Reports:
    homework: Homework
    records: Records
    settings: Settings
    standings: list[Standing]
    roster: Roster | None

    def write(self, ledger: Ledger | None, notes: list[str]) -> list[str]:
        """`notes` are about the whole class. Returns what to print."""
        out, absent = self.records.out, self.roster.absent() if self.roster else []
        tables: dict[str, Table] = {}
        if self.roster:
            tables["upload.csv"], advice = self._upload(self.roster)
            notes = advice + notes
        has_zip = self._pack_feedback()
        tables = {"grades.csv": list(self._grades(absent))} | tables
        if ledger is not None:
            outcomes = {each.student: each.outcome for each in self.standings}
            files = [(f, who, what or outcomes[who]) for f, (who, what) in sorted(ledger.items())]
            tables["files.csv"] = [("file", "student", "outcome"), *files]
        said = [line for name in tables for line in _write(out / name, tables[name], self.settings)]
        self.settings.people = list(self._for_the_term(absent))
        self.records.save_settings(self.settings)

        worst_first = sorted(self.standings, key=lambda each: (not each.failure, not each.flags))
        concerned = [each for each in worst_first if each.concerns]
        write_class_report(out, self.homework, self.standings, notes, concerned, absent)
        kinds = Counter(each.kind for each in self.standings) + Counter(missing=len(absent))
        said.append(", ".join(f"{number} {kind}" for kind, number in kinds.items()) + ".")
        lines = [f"{each.student}: {'; '.join(each.concerns)}" for each in concerned]
        lines += [f"{person.name}: {why}" for person, why in absent]
        said += [f"  {_printable(line)}" for line in lines[:PRINTED_NOTES]]
        if lines[PRINTED_NOTES:]:
            said.append(f"  ... and {len(lines) - PRINTED_NOTES} more in report.html")
        said.append(
            f"In {out}: {', '.join(tables)}, report.html, feedback/{', feedback.zip' * has_zip}"
        )
        if self.roster:
            said.append(
                f'upload.csv has the scores under "{self.roster.header[self.roster.column]}".'
            )
        if unmarked := sum(bool(each.marks and each.marks.to_mark) for each in self.standings):
            notes = notes + [
                f"{unmarked} await your marks, so their scores are not final. "
                "Mark them with `autograder mark`, then run this command again."
            ]
        return said + notes

    def _upload(self, roster: Roster) -> tuple[Table, list[str]]:
        settings, source = self.settings, self.settings.roster_digest
        is_reused = settings.uploaded_from == source
        for each in self.standings:
            if isinstance(roster, MoodleWorksheet):
                self._compare_ages(each, roster.stamp(each.student))
            if each.score is not None and not each.is_held:
                ours = settings.exported.setdefault(each.student, [])
                roster.fill(each.student, each.score, self.homework.points, ours)
            each.remarks += roster.problems.get(each.student, [])
        settings.uploaded_from = source
        return roster.upload(is_reused)

    def _compare_ages(self, standing: Standing, stamp: str | None) -> None:
        """A file and Moodle's time for it change together, if both downloads are of one day."""
        if stamp is None:
            return
        now = [standing.submission.content, stamp]
        content, stamp_then = self.settings.stamps.get(standing.student, now)
        if not stamp or (content != now[0] and stamp_then == stamp):
            standing.remarks.append(OLD_WORKSHEET)
            standing.is_held = bool(self.settings.late_penalty)
        elif content == now[0] and stamp_then != stamp:
            standing.remarks.append(OLD_DOWNLOAD)
        else:
            self.settings.stamps[standing.student] = now

    def _pack_feedback(self) -> bool:
        out = self.records.out
        pages = [(e.submission, out / "feedback" / f"{e.student}.html") for e in self.standings]
        content, unreached = feedback_zip(pages)
        for each in self.standings:
            each.remarks += ["is not in feedback.zip: send the page yourself"] * (
                each.student in unreached
            )
        if content:
            write_whole(out / "feedback.zip", content)
        return bool(content)

    def _grades(self, absent: list[tuple[Person, str]]) -> Iterator[Sequence[object]]:
        tasks, most = self.homework.tasks, self.homework.points
        yield ["student", "score", "max_score", "status", *(task.name for task in tasks)]
        for each in self.standings:
            scores, is_group = list(map(each.task_score, tasks)), len(each.people) > 1
            status = each.status + f"; group: {each.student}" * is_group
            for name in [person.name for person in each.people] if is_group else [each.student]:
                yield [name, each.score, most, status, *scores]
        for person, why in absent:
            yield [person.name, None, most, f"missing: {why}", *[None] * len(tasks)]

    def _for_the_term(self, absent: list[tuple[Person, str]]) -> Iterator[dict[str, object]]:
        found = [(person, each) for each in self.standings for person in each.people]
        for person, each in [*found, *((person, None) for person, _ in absent)]:
            is_alone = each and each.owner and len(each.people) == 1
            yield {
                "name": each.submission.name
                if each and person.name == each.student
                else person.name,
                "keys": [*person.keys, *([f"gradebook:{each.owner}"] if each and is_alone else [])],
                "score": each and each.score,
                "most": self.homework.points,
                "is_final": not (each and (each.failure or (each.marks and each.marks.to_mark))),
            }


def csv_bytes(rows: Table) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode(errors="replace")


def _write(path: Path, rows: Table, settings: Settings) -> list[str]:
    """A table that the instructor has edited is moved aside, since it may hold their grades."""
    content, said = csv_bytes(rows), []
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
