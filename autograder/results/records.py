"""What a results folder remembers between runs, in DIR/records.

Each student has a folder there with every file they handed in, the facts of the submission that
counts, and its verdict. Every file is written whole, so a run can be killed at any moment.
"""

import json
import uuid
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from autograder.submission import Submission, short_digest
from autograder.verdict import Verdict
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError

FORMAT = 2  # format 1 lacks some fields, and holds one notebook a student
Record = TypeVar("Record")


@dataclass
class Settings:
    """Options of earlier runs, which hold until they are given again, and what those runs did."""

    homework: str
    late_penalty: float | None = None  # per cent of the full marks, for each day begun
    extensions: dict[str, float] = field(default_factory=dict)  # student: days
    roster: list[list[str]] = field(default_factory=list)
    column: str | None = None
    exported: dict[str, list[float]] = field(default_factory=dict)  # student: scores we filled in
    written: dict[str, str] = field(default_factory=dict)  # table: its digest when we wrote it
    due: str = ""  # in UTC
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    assignment: str = ""  # the homework's id in the gradebook that holds these students' marks
    seed: str = ""  # a digest of the term's
    tried: str = ""  # the conditions under which the solution and the blank were last tried
    notes: list[str] = field(default_factory=list)  # what that showed
    uploaded_from: str = ""  # a digest of the roster from which upload.csv was last made
    stamps: dict[str, list[str]] = field(default_factory=dict)  # see Reports._compare_ages
    people: list[dict[str, Any]] = field(default_factory=list)  # their scores, for the term's table

    @property
    def roster_digest(self) -> str:
        return short_digest(repr(self.roster).encode())


@dataclass(frozen=True)
class Records:
    out: Path
    homework: str

    @property
    def folder(self) -> Path:
        return self.out / "records"

    def settings(self) -> Settings:
        settings = _load(self.out / "settings.json", Settings) or Settings(self.homework)
        if not settings.people and "upload.csv" in settings.written:  # format 1
            settings.uploaded_from = settings.roster_digest
        if settings.homework != self.homework:
            raise CourseError(f"{self.out} holds results of {settings.homework}. Choose another.")
        return settings

    def save_settings(self, settings: Settings) -> None:
        _save(self.out / "settings.json", settings)

    def take(self, new: Submission, contents: dict[str, bytes]) -> bool:
        """Keep a submission's files. It counts unless it is unreadable, or out of date."""
        earlier = self.submission(new.student)
        for name, content in contents.items():
            if not (path := self.folder / new.student / name).exists():
                write_whole(path, content)
        is_taken, counts = True, new
        if earlier and not earlier.problem:
            is_later = earlier.is_older_than(new) or "" < earlier.downloaded < new.downloaded
            is_back = new.content in earlier.replaces and not is_later
            is_taken = not (new.problem or new.is_older_than(earlier) or is_back)
            counts = _following(earlier, new) if is_taken else _remarking(earlier, new.as_remark())
        if counts != earlier:
            self.save_submission(counts)
        return is_taken

    def save_submission(self, submission: Submission) -> None:
        _save(self.folder / submission.student / "submission.json", submission)

    def rename(self, student: str, name: str, settings: Settings) -> None:
        for kept in (settings.extensions, settings.exported, settings.stamps):
            if student in kept:
                kept[name] = kept[student]  # type: ignore[assignment]
        self.save_settings(settings)
        (self.folder / student).rename(self.folder / name)
        (self.out / "feedback" / f"{student}.html").unlink(missing_ok=True)

    def students(self) -> list[str]:
        found = self.folder.glob("*/submission.json")
        return sorted((path.parent.name for path in found), key=str.casefold)

    def submission(self, student: str) -> Submission | None:
        found = _load(self.folder / student / "submission.json", Submission)
        if found:
            found.student = student  # the folder may have been renamed
        if found and not (found.problem or found.notebooks):  # format 1
            stored = (path.stem for path in (self.folder / student).glob("*.ipynb"))
            found.notebooks = {self.homework: found.digest}
            found.replaces = sorted(set(stored) - {found.digest})
        return found

    def notebooks(self, submission: Submission) -> dict[str, Path]:
        folder = self.folder / submission.student
        return {name: folder / f"{digest}.ipynb" for name, digest in submission.notebooks.items()}

    def files(self, submission: Submission) -> dict[Path, Path]:
        folder = self.folder / submission.student
        return {Path(name): folder / digest for name, digest in submission.files.items()}

    def verdict(self, student: str) -> Verdict | None:
        return _load(self.folder / student / "verdict.json", Verdict)

    def save_verdict(self, student: str, verdict: Verdict) -> None:
        _save(self.folder / student / "verdict.json", verdict)

    def graded(self) -> list[str]:
        """The students who have been entered in the gradebook."""
        judged = [
            each for each in self.students() if (self.folder / each / "verdict.json").exists()
        ]
        # A run of format 1 that was killed can have left verdicts that it had not entered yet.
        shown = [each for each in judged if (self.out / "feedback" / f"{each}.html").exists()]
        return shown or judged * (self.out / "grades.csv").exists()

    def marked_up(self, student: str) -> Path:
        return self.folder / student / "for-formgrader.json"


def settings_in(out: Path) -> Settings:
    if not (settings := _load(out / "settings.json", Settings)):
        raise CourseError(f"{out} is not a results folder.")
    return settings


def _following(earlier: Submission, new: Submission) -> Submission:
    """The new submission, with what it inherits."""
    if new.content == earlier.content:
        new = _remarking(new, *earlier.remarks)
    elif not earlier.is_older_than(new):
        new = _remarking(new, f"replaces an earlier {earlier.file}")
    if kept := sorted(earlier.notebooks.keys() - new.notebooks.keys()):
        new = _remarking(new, f"{', '.join(kept)} is from an earlier hand-in")
    replaces = sorted({*earlier.replaces, earlier.content} - {new.content})
    notebooks, downloaded = (
        earlier.notebooks | new.notebooks,
        max(earlier.downloaded, new.downloaded),
    )
    return replace(new, notebooks=notebooks, replaces=replaces, downloaded=downloaded)


def _remarking(submission: Submission, *remarks: str) -> Submission:
    return replace(submission, remarks=sorted({*submission.remarks, *remarks}))


def _save(path: Path, record: Any) -> None:
    write_whole(path, json.dumps({"format": FORMAT} | asdict(record), indent=1).encode())


def _load(path: Path, kind: type[Record]) -> Record | None:
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") > FORMAT:
            raise ValueError("a later release wrote it")
        return kind(**fields)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from error
