"""Chooses the one file to grade for each student, and accounts for all the others."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.homework import Homework
from autograder.judging.align import resemblance
from autograder.lms.files import File, listing, unzipped
from autograder.lms.names import Owner, copy_number, is_clutter, may_be_notebook, owner_of
from autograder.results.records import Submission
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.errors import CourseError

TIMESTAMP = "timestamp.txt"
MAX_NOTEBOOKS_EACH = 100
WRONG_HOMEWORK = "It is the wrong homework"
WRONG_DOWNLOAD = 5  # if the first so many students all handed in another homework, it is not them


@dataclass
class Collector:
    homework: Homework
    others: list[Homework]
    ledger: dict[str, tuple[str, str]] = field(default_factory=dict)  # file: (student, outcome)

    def collect(self, source: Path, leave_out: Path) -> Iterator[tuple[Submission, bytes]]:
        with listing(source, leave_out) as files:
            by_student = self._group(files, is_zip=not source.is_dir())
            if not by_student:
                raise CourseError(f"{source} holds no submissions of {self.homework.name}.")
            chosen = map(self._choose, by_student.values())
            first = list(islice(chosen, WRONG_DOWNLOAD))
            if sum(each.problem.startswith(WRONG_HOMEWORK) for each, _ in first) == WRONG_DOWNLOAD:
                raise CourseError(f"Nothing was taken from {source}. {first[0][0].problem}")
            yield from chain(first, chosen)

    def _group(self, files: list[File], is_zip: bool) -> dict[str, list[tuple[Owner, File]]]:
        wanted = [file for file in files if not is_clutter(file.parts)]
        skip = 1 if self._is_wrapped(wanted, is_zip) else 0
        other_names = {other.name for other in self.others}
        by_student = defaultdict(list)
        for file in files:
            parts = file.parts[skip:]
            owner = None if is_clutter(file.parts) else owner_of(parts)
            if owner is None:
                self.ledger[str(file)] = ("", "ignored: not a student's work")
            elif len(parts) > 2 and parts[1] in other_names:  # nbgrader's STUDENT/HOMEWORK/FILE
                self.ledger[str(file)] = (owner.student, f"ignored: belongs to {parts[1]}")
            else:
                by_student[owner.student.casefold()].append((owner, file))
        return by_student

    def _is_wrapped(self, files: list[File], is_zip: bool) -> bool:
        """Whether all lies in one folder that holds the class, and is not one student's own."""
        if len({file.parts[0] for file in files}) != 1 or min(len(f.parts) for f in files) < 2:
            return False
        inside = list(filter(None, (owner_of(file.parts[1:]) for file in files)))
        if any(owner.lms for owner in inside):
            return True
        outside, students = owner_of(files[0].parts), {owner.student for owner in inside}
        if (outside and outside.lms) or self.homework.name in students:
            return False
        is_nbgraders = any(file.parts[2:3] == (self.homework.name,) for file in files)
        return is_nbgraders or (len(students) > 1 and is_zip)

    def _choose(self, owned: list[tuple[Owner, File]]) -> tuple[Submission, bytes]:
        """The latest file that is this homework. Failing that, the latest file and its fault."""
        student = owned[0][0].student
        stamps = {file.parts[:-1]: file for _, file in owned if file.parts[-1] == TIMESTAMP}
        best: tuple[tuple[object, ...], Submission, bytes] | None = None
        tried: list[Submission] = []
        for owner, file, problem in self._opened(owned):
            self.ledger[str(file)] = (student, "ignored: not a notebook")
            if not (problem or may_be_notebook(file.parts[-1])):
                continue
            if len(tried) == MAX_NOTEBOOKS_EACH:
                self.ledger[str(file)] = (student, f"ignored: over {len(tried)} notebooks")
                continue
            submission, content = self._examine(replace(owner, student=student), file, problem)
            _add_timestamp(submission, file, stamps)
            tried.append(submission)
            is_named = file.parts[-1] == f"{self.homework.name}.ipynb"
            rank = (not submission.problem, submission.order, is_named, str(file))
            if best is None or rank > best[0]:
                best = rank, submission, content

        for stamp in stamps.values():
            self.ledger[str(stamp)] = (student, "read for the time of handing in")
        if best is None:
            owner, file = owned[0]
            problem = f"No notebook was handed in, only {file.parts[-1]}."
            return Submission(student, str(file), owner.lms, owner.lms_id, problem=problem), b""
        _, chosen, content = best
        for other in tried:
            if other is not chosen:
                reason = other.problem or f"{chosen.file} was graded in its place."
                self.ledger[other.file] = (student, f"not graded: {reason}")
                chosen.remarks.append(other.as_remark())
        return chosen, content

    def _opened(self, owned: list[tuple[Owner, File]]) -> Iterator[tuple[Owner, File, str]]:
        for owner, file in owned:
            if not file.parts[-1].lower().endswith(".zip"):
                yield owner, file, ""
                continue
            try:
                inside = [each for each in unzipped(file) if not is_clutter(each.parts)]
            except CourseError as error:
                yield owner, file, str(error)
            else:
                self.ledger[str(file)] = (owner.student, "opened")
                yield from ((owner, each, "") for each in inside)

    def _examine(self, owner: Owner, file: File, problem: str) -> tuple[Submission, bytes]:
        submission = Submission(owner.student, str(file), owner.lms, owner.lms_id, problem=problem)
        submission.is_marked_late, submission.upload = owner.is_late, owner.upload
        submission.copy = copy_number(file.parts[-1])
        content = b""
        try:
            content = file.read()
            submission.digest = hashlib.sha256(content).hexdigest()[:16]
            submission.problem = problem or self._mismatch(parse_notebook(content))
        except CourseError as error:
            submission.problem = problem or str(error)
        return submission, content

    def _mismatch(self, notebook: object) -> str:
        likeness = resemblance(self.homework, notebook)
        for other in self.others:
            if resemblance(other, notebook) > likeness:
                return f"{WRONG_HOMEWORK}: {other.name}, not {self.homework.name}."
        return (
            "" if likeness else f"It is the wrong notebook: none of {self.homework.name} is in it."
        )


def _add_timestamp(submission: Submission, file: File, stamps: dict[tuple[str, ...], File]) -> None:
    folders = [file.parts[:depth] for depth in range(len(file.parts) - 1, 0, -1)]
    if stamp := next((stamps[folder] for folder in folders if folder in stamps), None):
        try:
            text = stamp.read()[:100].decode("utf-8-sig").strip()
            # nbgrader would take a separate "-0500" for 500 seconds.
            submission.timestamp = parse_utc(re.sub(r" (?=[+-]\d)", "", text)).isoformat()
        except (ValueError, OverflowError):
            submission.remarks.append(f"{TIMESTAMP} is unreadable, so lateness is unknown")
