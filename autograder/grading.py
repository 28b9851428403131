"""Grades a class: take the files in, judge what has changed, record it, and report."""

import difflib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from autograder.course import Course
from autograder.homework import Homework
from autograder.judging.judge import Judge
from autograder.judging.pool import run_all
from autograder.judging.verdicts import Examiner, conditions
from autograder.lms.collect import Collector
from autograder.lms.lateness import days_late, parse_due
from autograder.lms.roster import Roster
from autograder.results.gradebook import Gradebook
from autograder.results.pages import write_feedback
from autograder.results.records import Records, Submission
from autograder.results.standing import Standing
from autograder.results.summary import write_reports
from autograder.sandbox.policy import make_policy
from nlpcourse._io.files import write_whole
from nlpcourse._io.tables import read_rows
from nlpcourse.errors import CourseError


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    column: str | None = None
    due: str | None = None
    late_penalty: float | None = None
    extend: Sequence[tuple[str, float]] = ()
    unconfined: bool = False
    jobs: int | None = None


def grade(course: Course, name: str, source: Path | None, out: Path, options: Options) -> list[str]:
    """Returns what to tell the instructor."""
    homework = course.homework(name)
    if source and course.root.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the course itself. Name the folder of submissions.")
    secret = [course.root, out, *([source] if source else [])]
    policy = None if options.unconfined else make_policy(secret)
    judge = Judge(homework, course.term_seed(), policy)
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0):
            batch = Batch(course, judge, Records(out.resolve()), options)
            with closing(batch.gradebook):
                return batch.run(source)
    except Timeout as error:
        raise CourseError(f"Another run is writing to {out}. Wait for it to end.") from error


class Batch:
    def __init__(self, course: Course, judge: Judge, records: Records, options: Options) -> None:
        self.course, self.records, self.options = course, records, options
        self.homework = judge.homework
        self.examiner = Examiner(judge, records, conditions(judge))
        self.due = parse_due(options.due) if options.due else None
        self.settings = settings = records.settings(self.homework.name)
        settings.roster = read_rows(options.roster) if options.roster else settings.roster
        settings.column = options.column or (None if options.roster else settings.column)
        if options.late_penalty is not None:
            settings.late_penalty = options.late_penalty
        has_roster = options.roster or settings.roster
        self.roster = (
            Roster(settings.roster, self.homework.name, settings.column) if has_roster else None
        )
        self.gradebook = Gradebook(course.database_url, self.homework)

    def run(self, source: Path | None) -> list[str]:
        ledger = self._take_in(source) if source else None
        submissions = list(filter(None, map(self.records.submission, self.records.students())))
        if not submissions:
            raise CourseError(
                f"{self.records.out} holds no submissions yet. Name a folder or a zip."
            )
        for student, days in self.options.extend:
            self.settings.extensions[_find_student(student, submissions)] = days
        if self.due:
            self.gradebook.set_due(self.due)
        if self.roster:
            self.roster.match(submissions)
            if self.options.roster and not self.roster.has_matches:
                raise CourseError(f"No student matches {self.options.roster}, so it was not used.")
        self.records.save_settings(self.settings)

        judged = tqdm(
            self._judged(submissions), "Grading", len(submissions), unit=" students", disable=None
        )
        standings = [self._record(submission, failure) for submission, failure in judged]
        said = write_reports(
            self.homework, self.records, self.settings, standings, self.roster, ledger
        )
        return said + self._unknown_lateness(submissions)

    def _take_in(self, source: Path) -> dict[str, tuple[str, str]]:
        collector = Collector(self.homework, list(_other_homeworks(self.course, self.homework)))
        known = {student.casefold(): student for student in self.records.students()}
        for submission, content in collector.collect(source, leave_out=self.records.out):
            submission.student = known.get(submission.student.casefold(), submission.student)
            self._require_current_worksheet(submission)
            counts = self.records.take(submission, content)
            outcome = "" if counts else f"not graded: {submission.problem or 'a later one is here'}"
            collector.ledger[submission.file] = (submission.student, outcome)
        return collector.ledger

    def _require_current_worksheet(self, new: Submission) -> None:
        if new.lms == "moodle" and self.settings.late_penalty and not self.options.roster:
            stored = self.records.submission(new.student)
            if not (stored and stored.digest == new.digest):
                raise CourseError(
                    "Only Moodle's grading worksheet says how late this work is. "
                    "Download it again, and pass it with --roster."
                )

    def _judged(self, submissions: list[Submission]) -> Iterator[tuple[Submission, str]]:
        """Each submission once its verdict is stored, or with the reason why it has none."""
        is_due = [not (each.problem or self.examiner.is_done(each)) for each in submissions]
        waiting = [each for each, due in zip(submissions, is_due) if due]
        outcomes = run_all(self.examiner, [None, *waiting] if waiting else [], self.options.jobs)
        if fault := next(outcomes, None):  # the solution goes first
            raise fault
        for submission, due in zip(submissions, is_due):
            error = next(outcomes) if due else None
            if error is None or isinstance(error, CourseError):
                yield submission, str(error or submission.problem)
            else:
                yield submission, f"The grader failed on it ({error!r})."

    def _record(self, submission: Submission, failure: str) -> Standing:
        student, book = submission.student, self.gradebook
        verdict = None if failure else self.records.verdict(student)
        shown = self.course.autograded(student, self.homework.name)
        standing = Standing(submission, failure)
        if verdict or book.has(student):
            timestamp = (
                datetime.fromisoformat(submission.timestamp) if submission.timestamp else None
            )
            details = self.roster.details(student) if self.roster else {}
            has_changed = _digest_shown(shown) not in (None, submission.digest)
            book.record(student, timestamp, verdict.scores if verdict else {}, has_changed, details)
        if verdict:
            write_whole(shown, self.records.marked_up(student).read_bytes())
            standing.marks = marks = book.marks(student)
            standing.repairs, standing.mistakes = verdict.repairs, verdict.mistakes
            if student in self.settings.extensions:
                marks.extension = timedelta(days=self.settings.extensions[student])
            status = self.roster.status(student) if self.roster else ""
            standing.days_late = days_late(submission, book.due, status, marks.extension)
            if (rate := self.settings.late_penalty) is not None:
                marks.penalty = min(standing.days_late * rate / 100, 1) * self.homework.points
            book.set_lateness(student, marks.extension, marks.penalty)
        write_feedback(self.records.out, self.homework, standing, verdict)
        return standing

    def _unknown_lateness(self, submissions: list[Submission]) -> list[str]:
        def is_known(each: Submission) -> bool:
            by_moodle = self.roster and self.roster.status(each.student)
            return bool(
                (each.timestamp and self.gradebook.due) or each.lms == "canvas" or by_moodle
            )

        unknown = sum(not is_known(each) for each in submissions)
        if unknown and (self.settings.late_penalty or self.due):
            return [
                f"Lateness is unknown for {unknown}, so they count as on time. It needs --due with "
                "timestamp.txt, a Canvas zip, or Moodle's grading worksheet as --roster."
            ]
        return []


def _other_homeworks(course: Course, homework: Homework) -> Iterator[Homework]:
    for name in course.names():
        if name != homework.name:
            with suppress(CourseError):  # a draft of next week's homework must not stop grading
                yield course.homework(name)


def _find_student(name: str, submissions: list[Submission]) -> str:
    for each in submissions:
        if name.casefold() in (each.student.casefold(), each.lms_id):
            return each.student
    close = difflib.get_close_matches(name, [each.student for each in submissions], cutoff=0.4)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise CourseError(f"No submission is from {name}, so the extension was not given.{hint}")


def _digest_shown(path: Path) -> str | None:
    with suppress(FileNotFoundError, ValueError, KeyError):
        return str(json.loads(path.read_bytes())["metadata"]["submission"])
    return None
