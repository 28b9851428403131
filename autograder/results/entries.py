"""Which entry of the course's one gradebook belongs to which student of a results folder.

A results folder remembers each entry by its id. The student whom it belongs to can change, as when
a name is revealed, or an email shows that this is someone from an earlier homework.
"""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, count
from typing import Any

from autograder.course import Course
from autograder.homework import PICTURES, Homework
from autograder.results.gradebook import Gradebook
from autograder.results.records import Records, Settings
from autograder.submission import Person, Submission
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
        graded = self.records.graded()
        if graded and self.settings.assignment not in ("", self.gradebook.assignment):
            raise refusal(self.course, self.records, "is another one")
        for student in graded:
            if not self._present(student):
                raise refusal(self.course, self.records, f"has no entry for {student}")

    def rename(self, student: str, name: str) -> None:
        if (verdict := self.records.verdict(student)) and not verdict.entry:
            verdict.entry = self.gradebook.entry(student)
            self.records.save_verdict(student, verdict)
        self.records.rename(student, name, self.settings)

    def enter(
        self,
        submission: Submission,
        person: Person,
        verdict: Verdict,
        notebooks: dict[str, Any],
        *,
        goes_by_name: bool,
    ) -> str:
        """Record the verdict, and show the notebooks to Formgrader. Returns the gradebook's name.

        With `goes_by_name`, an earlier homework's student of the same name is this person.
        """
        book, present = self.gradebook, self._present(submission.student)
        owner = self._owner(submission, person, present, goes_by_name)
        has_changed = self._shown(present or owner).get("submission") not in (
            None,
            submission.digest,
        )
        verdict.entry = book.assign(owner, person, present, _time(submission))
        book.record(owner, verdict.scores, has_changed)

        folder = self.course.autograded(owner, self.homework.name)
        ours = {"submission": submission.digest, "of": [self.settings.id, submission.student]}
        for name, notebook in notebooks.items():
            notebook["metadata"] |= ours
            write_whole(folder / f"{name}.ipynb", json.dumps(notebook).encode())
        for picture, path in self.homework.data_files.items():
            if picture.suffix in PICTURES:
                write_whole(folder / picture, path.read_bytes())
        if present and present.casefold() != owner.casefold():
            with suppress(OSError):
                shutil.rmtree(former := self.course.autograded(present, self.homework.name))
                former.parent.rmdir()
        return owner

    def _present(self, student: str) -> str:
        """Who has this student's entry now. Format 1 went by the name."""
        if not (verdict := self.records.verdict(student)):
            return ""
        return (
            self.gradebook.owner(verdict.entry)
            if verdict.entry
            else student * self.gradebook.has(student)
        )

    def _owner(
        self, submission: Submission, person: Person, present: str, goes_by_name: bool
    ) -> str:
        book, student = self.gradebook, submission.student
        known = book.students_with(person)
        namesakes = book.students_called(submission.name) if goes_by_name else []
        likely = [name for name in namesakes if len(namesakes) == 1 or name == present]
        numbered = (f"{student} ({number})" for number in count(2))
        for name in chain(known, likely, [student], numbered):
            if book.is_another(name, person):
                continue
            if name == present or not book.has(name):
                return name
            is_sure = name in known or (name == student and bool(submission.lms_id))
            if not present and self._may_take(submission, name, is_sure):
                return name
        raise AssertionError("the numbers never run out")

    def _may_take(self, submission: Submission, name: str, is_sure: bool) -> bool:
        """Whether an entry that is new to this folder is this student's, and not a namesake's."""
        shown = self._shown(name)
        folder, student = shown.get("of", ("", ""))
        if folder == self.settings.id:
            return bool(student == submission.student)
        if is_sure or "submission" not in shown:  # or stock nbgrader made it
            return True
        if shown["submission"] == submission.digest:
            return len({self.gradebook.timestamp(name), _time(submission)} - {None}) < 2
        return any(version.startswith(shown["submission"]) for version in submission.replaces)

    def _shown(self, owner: str) -> dict[str, Any]:
        """The metadata of the notebook that Formgrader has for this student."""
        folder = self.course.autograded(owner, self.homework.name)
        for name in self.homework.notebooks:
            with suppress(FileNotFoundError, ValueError, KeyError):
                return dict(json.loads((folder / f"{name}.ipynb").read_bytes())["metadata"])
        return {}


def _time(submission: Submission) -> datetime | None:
    return datetime.fromisoformat(submission.timestamp) if submission.timestamp else None
