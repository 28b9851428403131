"""What a student handed in."""

import hashlib
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Person:
    name: str
    keys: tuple[str, ...] = ()  # what stays the same all term, such as "email:…" or "canvas:102"
    first_name: str = ""
    last_name: str = ""

    def key(self, kind: str) -> str:
        found = (key.partition(":")[2] for key in self.keys if key.startswith(f"{kind}:"))
        return next(found, "")


@dataclass
class Submission:
    student: str
    file: str
    lms: str = ""
    lms_id: str = ""
    problem: str = ""  # why it cannot be graded
    digest: str = ""  # of its notebooks
    timestamp: str = ""  # in UTC
    is_marked_late: bool = False
    upload: int = 0
    copy: int = 0
    remarks: list[str] = field(default_factory=list)
    notebooks: dict[str, str] = field(default_factory=dict)  # the homework's name for it: digest
    files: dict[str, str] = field(default_factory=dict)  # beside the notebooks; path: digest
    replaces: list[str] = field(default_factory=list)  # the `content` of each earlier version
    downloaded: str = ""  # from Moodle, whose zips hold only each student's present files
    submitters: list[dict[str, str]] = field(default_factory=list)  # Gradescope's name, sid, email

    @property
    def name(self) -> str:
        """Without the LMS's number."""
        return self.student.removesuffix(f"_{self.lms_id}")

    @property
    def people(self) -> list[Person]:
        """As far as the download itself tells."""
        named = [
            Person(each["name"], keys_of(email=each["email"], id=each["sid"]))
            for each in self.submitters
        ]
        return named or [Person(self.student, keys_of(canvas=self.lms_id * (self.lms == "canvas")))]

    def is_from_the_same(self, other: "Submission") -> bool:
        """Whatever they are called. Canvas keeps a file's number when anonymity ends."""
        is_same_file = self.lms == "canvas" and 0 < self.upload == other.upload
        is_same_id = bool(self.lms_id) and self.lms_id == other.lms_id
        return self.lms == other.lms and (
            is_same_id or (is_same_file and self.digest == other.digest)
        )

    @property
    def content(self) -> str:
        """Differs for submissions that differ in any file."""
        return "-".join([self.digest, *sorted(self.files.values())])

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


def keys_of(**values: str) -> tuple[str, ...]:
    return tuple(f"{kind}:{value.casefold()}" for kind, value in values.items() if value)


def short_digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
