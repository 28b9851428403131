"""Chooses the files to grade for each student, and accounts for all the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path

from nbgrader.utils import parse_utc

from autograder.homework import Homework
from autograder.lms.files import File, listing, unzipped
from autograder.lms.grouping import Ledger, Owned, doubt_about_folders, group
from autograder.lms.names import (
    Owner,
    copy_number,
    is_clutter,
    may_be_notebook,
    own_name,
)
from autograder.lms.recognise import WRONG_HOMEWORK, Recogniser
from autograder.submission import Submission, short_digest
from nlpcourse._io.notebooks import MAX_BYTES, parse_notebook
from nlpcourse.errors import CourseError

TIMESTAMP = "timestamp.txt"
MAX_NOTEBOOKS_EACH = 100
MAX_OTHER_FILES = 200
WRONG_DOWNLOAD = 5  # if the first so many students all handed in another homework, it is not them


Contents = dict[str, bytes]  # by the name under which each is stored


@dataclass(frozen=True)
class Candidate:
    """One file that may be a notebook of the homework."""

    file: File
    submission: Submission
    content: bytes
    has_work: bool

    @property
    def rank(self) -> tuple[object, ...]:
        is_named = self.file.parts[-1].removesuffix(".ipynb") in self.submission.notebooks
        return (
            not self.submission.problem,
            self.has_work,
            self.submission.order,
            is_named,
            str(self.file),
        )


@dataclass
class Collector:
    recogniser: Recogniser
    ledger: Ledger = field(default_factory=dict)

    @property
    def homework(self) -> Homework:
        return self.recogniser.homework

    def collect(self, source: Path, leave_out: Path) -> Iterator[tuple[Submission, Contents]]:
        with listing(source, leave_out) as files:
            by_student, ignored = group(files, self.recogniser, is_zip=not source.is_dir())
            self.ledger |= ignored
            if not by_student:
                raise CourseError(f"{source} holds no submissions of {self.homework.name}.")
            doubt = doubt_about_folders(by_student, self.homework)
            chosen = (self._choose(owned, doubt) for owned in by_student)
            first = list(islice(chosen, WRONG_DOWNLOAD))
            if sum(each.problem.startswith(WRONG_HOMEWORK) for each, _ in first) == WRONG_DOWNLOAD:
                raise CourseError(f"Nothing was taken from {source}. {first[0][0].problem}")
            yield from chain(first, chosen)

    def set_aside(self, name: str, reason: str) -> None:
        """For a submission that was collected, and then did not count."""
        for file, (student, outcome) in self.ledger.items():
            if student == name and not outcome:
                self.ledger[file] = (student, f"not graded: {reason}")

    def _choose(self, owned: Owned, doubt: list[str]) -> tuple[Submission, Contents]:
        """The latest file for each notebook. Failing any, the latest file and its fault."""
        student = owned[0][0].student
        stamps = {file.parts[:-1]: file for owner, file in owned if _is_stamp(owner, file)}
        best: dict[str, Candidate] = {}
        tried: list[Submission] = []
        others: Owned = []
        for owner, file, problem in self._opened(owned):
            self.ledger[str(file)] = (student, "ignored: not a notebook")
            if not (problem or may_be_notebook(file.parts[-1])):
                others += [(owner, file)] * (file not in stamps.values())
            elif len(tried) == MAX_NOTEBOOKS_EACH:
                self.ledger[str(file)] = (student, f"ignored: over {len(tried)} notebooks")
            else:
                new = self._examine(replace(owner, student=student), file, problem)
                _add_timestamp(new.submission, file, stamps)
                if new.submission.problem and file.parts[-1].endswith(".json"):  # it may be data
                    others.append((owner, file))
                    if ".ipynb" not in file.parts[-1] and len(owned) > 1:
                        continue
                tried.append(new.submission)
                name = next(iter(new.submission.notebooks), "")
                best[name] = max(best.get(name, new), new, key=attrgetter("rank"))

        for stamp in stamps.values():
            self.ledger[str(stamp)] = (student, "read for the time of handing in")
        if not best:
            owner, file = owned[0]
            problem = f"No notebook was handed in, only {file.parts[-1]}."
            return _submission(owner, file, problem), {}
        chosen = [each for name, each in sorted(best.items()) if name] or [best[""]]
        latest = max(chosen, key=attrgetter("rank"))
        whole = _joined([each.submission for each in chosen], latest.submission)
        whole.remarks += doubt
        for other in tried:
            self.ledger[other.file] = (student, "")
            if all(other is not each.submission for each in chosen):
                reason = other.problem or f"{whole.file} was graded in its place."
                self.ledger[other.file] = (student, f"not graded: {reason}")
                whole.remarks.append(other.as_remark())
        contents = {f"{e.submission.digest}.ipynb": e.content for e in chosen if e.content}
        return whole, contents | self._beside(latest.file, others, whole)

    def _beside(self, notebook: File, others: Owned, whole: Submission) -> Contents:
        """The student's own modules and data, which the notebook finds in its folder."""
        folder, contents = notebook.parts[:-1], Contents()
        given = set(self.homework.data_files)
        for owner, file in sorted(others, key=lambda each: each[0].upload):
            is_inside = file.parts[:-1][: len(folder)] == folder
            name = own_name(owner, file.parts[len(folder) :]) if is_inside else None
            if whole.problem or not name or name in given:
                continue
            taken = given | set(map(Path, whole.files))
            try:
                content = file.read()
                is_too_much = len(content) + sum(map(len, contents.values())) > MAX_BYTES
                if is_too_much or len(whole.files) == MAX_OTHER_FILES:
                    raise CourseError("The files beside the notebook are over their limit.")
                if any(name in other.parents or other in name.parents for other in taken):
                    raise CourseError("A file and a folder have the same name.")
            except CourseError as error:
                whole.remarks.append(f"{name.as_posix()} and later files were left out. {error}")
                break
            whole.files[name.as_posix()] = short_digest(content)
            contents[short_digest(content)] = content
            self.ledger[str(file)] = (whole.student, "put beside the notebook")
        return contents

    def _opened(self, owned: Owned) -> Iterator[tuple[Owner, File, str]]:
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

    def _examine(self, owner: Owner, file: File, problem: str) -> Candidate:
        submission, content = _submission(owner, file, problem), b""
        has_work = False
        try:
            content = file.read()
            submission.digest = short_digest(content)
            if not problem:
                notebook = parse_notebook(content)
                name, doubt = self.recogniser.recognise(notebook, file.parts[-1])
                has_work = not self.recogniser.is_untouched(notebook)
                submission.notebooks[name] = submission.digest
                submission.remarks += [doubt] * bool(doubt)
        except CourseError as error:
            submission.problem = problem or str(error)
        return Candidate(file, submission, content, has_work)


def _submission(owner: Owner, file: File, problem: str) -> Submission:
    return Submission(
        owner.student,
        str(file),
        owner.lms,
        owner.lms_id,
        problem,
        timestamp=owner.timestamp,
        is_marked_late=owner.is_late,
        upload=owner.upload,
        copy=copy_number(file.parts[-1]),
        downloaded=file.packed * (owner.lms == "moodle"),
        submitters=list(owner.submitters),
    )


def _joined(parts: list[Submission], latest: Submission) -> Submission:
    """One submission from the files of a homework's several notebooks."""
    notebooks = {name: digest for each in parts for name, digest in each.notebooks.items()}
    return replace(
        latest,
        digest=short_digest(repr(notebooks).encode()) if parts[1:] else latest.digest,
        notebooks=notebooks,
        is_marked_late=any(each.is_marked_late for each in parts),
        remarks=list(dict.fromkeys(remark for each in parts for remark in each.remarks)),
    )


def _is_stamp(owner: Owner, file: File) -> bool:
    """In an LMS's download, a file of this name can only be the student's own word."""
    return file.parts[-1] == TIMESTAMP and not owner.lms


def _add_timestamp(submission: Submission, file: File, stamps: dict[tuple[str, ...], File]) -> None:
    folders = [file.parts[:depth] for depth in range(len(file.parts) - 1, 0, -1)]
    if stamp := next((stamps[folder] for folder in folders if folder in stamps), None):
        try:
            text = stamp.read()[:100].decode("utf-8-sig").strip()
            # nbgrader would take a separate "-0500" for 500 seconds.
            submission.timestamp = parse_utc(re.sub(r" (?=[+-]\d)", "", text)).isoformat()
        except (ValueError, OverflowError):
            submission.remarks.append(f"{TIMESTAMP} is unreadable, so lateness is unknown")
