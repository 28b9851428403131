"""What a results folder remembers between runs, in DIR/records.

Each student has a folder there with every notebook they handed in, the facts of the one that
counts, and its verdict. Every file is written whole, so a run can be killed at any moment.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError

FORMAT = 1
Record = TypeVar("Record")


@dataclass
class Settings:
    """Options of earlier runs, which hold until they are given again."""

    homework: str
    late_penalty: float | None = None  # per cent of the full marks, for each day begun
    extensions: dict[str, float] = field(default_factory=dict)  # student: days
    roster: list[list[str]] = field(default_factory=list)
    column: str | None = None
    exported: dict[str, list[float]] = field(default_factory=dict)  # student: scores we filled in
    written: dict[str, str] = field(default_factory=dict)  # table: its digest when we wrote it


@dataclass
class Submission:
    student: str
    file: str
    lms: str = ""
    lms_id: str = ""
    problem: str = ""  # why it cannot be graded
    digest: str = ""
    timestamp: str = ""  # in UTC
    is_marked_late: bool = False
    upload: int = 0
    copy: int = 0
    remarks: list[str] = field(default_factory=list)

    @property
    def order(self) -> tuple[str, int, int]:
        return self.timestamp, self.upload, self.copy

    def as_remark(self) -> str:
        """For the status of the submission that was graded in its place."""
        return f"also handed in {self.file} {self.problem}".strip()

    def is_older_than(self, other: "Submission") -> bool:
        """Only a timestamp or the LMS's numbering can prove that."""
        if self.timestamp and other.timestamp:
            return self.timestamp < other.timestamp
        return 0 < self.upload < other.upload


@dataclass
class Verdict:
    key: str  # changes with the submission, the homework, the seed and the grader
    scores: dict[str, float | None]  # None waits for a person
    messages: dict[str, str]
    mistakes: list[str]
    repairs: list[str]
    notes: list[str]
    answers: dict[str, str]  # what the student wrote for each answer cell


@dataclass(frozen=True)
class Records:
    out: Path

    @property
    def folder(self) -> Path:
        return self.out / "records"

    def settings(self, homework: str) -> Settings:
        settings = _load(self.out / "settings.json", Settings) or Settings(homework)
        if settings.homework != homework:
            raise CourseError(f"{self.out} holds results of {settings.homework}. Choose another.")
        return settings

    def save_settings(self, settings: Settings) -> None:
        _save(self.out / "settings.json", settings)

    def take(self, submission: Submission, content: bytes) -> bool:
        """Keep a submission. It counts unless it is older than a good one, or unreadable."""
        earlier = self.submission(submission.student)
        if content and not (original := self.original(submission)).exists():
            write_whole(original, content)
        counts = submission
        if (
            earlier
            and not earlier.problem
            and (submission.problem or submission.is_older_than(earlier))
        ):
            counts = replace(earlier, remarks=sorted({*earlier.remarks, submission.as_remark()}))
        if counts != earlier:
            _save(self.folder / submission.student / "submission.json", counts)
        return counts is submission

    def students(self) -> list[str]:
        found = self.folder.glob("*/submission.json")
        return sorted((path.parent.name for path in found), key=str.casefold)

    def submission(self, student: str) -> Submission | None:
        return _load(self.folder / student / "submission.json", Submission)

    def original(self, submission: Submission) -> Path:
        return self.folder / submission.student / f"{submission.digest}.ipynb"

    def verdict(self, student: str) -> Verdict | None:
        return _load(self.folder / student / "verdict.json", Verdict)

    def save_verdict(self, student: str, verdict: Verdict, marked_up: bytes) -> None:
        write_whole(self.marked_up(student), marked_up)
        _save(self.folder / student / "verdict.json", verdict)

    def marked_up(self, student: str) -> Path:
        return self.folder / student / "for-formgrader.json"


def _save(path: Path, record: Any) -> None:
    write_whole(path, json.dumps({"format": FORMAT} | asdict(record), indent=1).encode())


def _load(path: Path, kind: type[Record]) -> Record | None:
    if not path.exists():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("format") != FORMAT:
            raise ValueError("a later release wrote it")
        return kind(**fields)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from error
