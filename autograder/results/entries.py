"""Which entry of the course's one gradebook belongs to which student of a results folder."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import Any

from autograder.course import Course
from autograder.homework import PICTURES, Homework
from autograder.results.gradebook import Gradebook
from autograder.results.records import Records, Settings
from autograder.submission import Submission
from autograder.verdict import Verdict
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError


def refusal(course: Course, records: Records, cause: str) -> CourseError:
    return CourseError(
        f"{course.gradebook} {cause}, so your marks for {records.out} are not in it. Nothing was "
        "changed. Put back the right gradebook, or run this in the course folder that these "
        "results came from. To start again without the marks, name a new --out folder."
    )


@dataclass(frozen=True)
class Entries:
    course: Course
    homework: Homework
    records: Records
    settings: Settings
    gradebook: Gradebook

    def require_our_gradebook(self) -> None:
        present, graded = self.gradebook.students(), self.records.graded()
        if graded and self.settings.assignment not in ("", self.gradebook.assignment):
            raise refusal(self.course, self.records, "is another one")
        if lost := [
            each for each in graded if self.settings.entries.get(each, each) not in present
        ]:
            raise refusal(self.course, self.records, f"has no entry for {lost[0]}")

    def enter(
        self, submission: Submission, verdict: Verdict, notebooks: dict[str, Any], details: Any
    ) -> str:
        """Record the verdict, and show the notebooks to Formgrader. Returns the entry's name."""
        entry = self._entry(submission)
        has_changed = self._shown(entry).get("submission", submission.digest) != submission.digest
        self.gradebook.record(entry, _time(submission), verdict.scores, has_changed, details)
        folder = self.course.autograded(entry, self.homework.name)
        for name, notebook in notebooks.items():
            notebook["metadata"] |= {"submission": submission.digest, "results": self.settings.id}
            write_whole(folder / f"{name}.ipynb", json.dumps(notebook).encode())
        for picture, path in self.homework.data_files.items():
            if picture.suffix in PICTURES:
                write_whole(folder / picture, path.read_bytes())
        return entry

    def _entry(self, submission: Submission) -> str:
        """A namesake in another section must not share a student's marks."""
        student = submission.student
        if student not in self.settings.entries and not self._is_theirs(submission):
            names = (f"{student} ({number})" for number in count(2))
            taken = self.gradebook.students()
            self.settings.entries[student] = next(name for name in names if name not in taken)
            self.records.save_settings(self.settings)
        return self.settings.entries.get(student, student)

    def _is_theirs(self, submission: Submission) -> bool:
        shown, student = self._shown(submission.student), submission.student
        if (
            submission.lms_id
            or "submission" not in shown
            or shown.get("results") == self.settings.id
        ):
            return True
        if "results" not in shown and self.records.verdict(student):  # both are of format 1
            return True
        versions = [submission.content, *submission.replaces]
        if not any(version.startswith(shown["submission"]) for version in versions):
            return False
        times = {self.gradebook.timestamp(student), _time(submission)} - {None}
        return shown["submission"] != submission.digest or len(times) < 2

    def _shown(self, entry: str) -> dict[str, Any]:
        """The metadata of the notebook that Formgrader has for this entry."""
        folder = self.course.autograded(entry, self.homework.name)
        for name in self.homework.notebooks:
            with suppress(FileNotFoundError, ValueError, KeyError):
                return dict(json.loads((folder / f"{name}.ipynb").read_bytes())["metadata"])
        return {}


def _time(submission: Submission) -> datetime | None:
    return datetime.fromisoformat(submission.timestamp) if submission.timestamp else None
