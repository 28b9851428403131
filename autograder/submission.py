"""What a student handed in."""

from dataclasses import dataclass, field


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
