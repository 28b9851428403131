"""Grades a class: take the files in, judge what has changed, record it, and report."""

import difflib
import json
from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout
from tqdm import tqdm

from autograder.bank import blanks, solutions
from autograder.course import SEED_FILE, SEED_REMEDY, Course
from autograder.judging.baseline import blank_notes, solution_notes
from autograder.judging.grader import Grader, Judged, Work, verdict_of
from autograder.judging.pool import run_all
from autograder.lms.handing_back import roster_of
from autograder.lms.lateness import days_begun, delay_of, parse_due
from autograder.lms.names import is_anonymous
from autograder.results import gradebook
from autograder.results.entries import Entries, refusal
from autograder.results.intake import follow_renamed_notebooks, take_in
from autograder.results.pages import write_feedback
from autograder.results.records import Records
from autograder.results.standing import Standing
from autograder.results.summary import Reports
from autograder.sandbox.policy import make_policy
from autograder.submission import Person, Submission, short_digest
from autograder.verdict import Verdict
from nlpcourse._io.files import write_whole
from nlpcourse._io.tables import read_rows
from nlpcourse.errors import CourseError

Result = Judged | BaseException | None  # None if the stored verdict still holds


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    column: str | None = None
    due: str | None = None
    late_penalty: float | None = None
    extend: Sequence[tuple[str, float]] = ()
    force: bool = False
    unconfined: bool = False
    jobs: int | None = None


def grade(
    course: Course, name: str, source: Path | None, out: Path, options: Options
) -> tuple[list[str], bool]:
    """Returns what to tell the instructor, and whether every submission could be tried."""
    homework, records = course.homework(name), Records(out.resolve(), name)
    if source and course.root.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the course itself. Name the folder of submissions.")
    if records.graded() and not course.gradebook.exists():
        raise refusal(course, records, "is missing")
    if records.graded() and not (course.root / SEED_FILE).exists():
        raise CourseError(f"{course.root / SEED_FILE} is missing. {SEED_REMEDY}")
    secret = [course.root, out, *([source] if source else [])]
    grader = Grader(
        homework, course.term_seed(), None if options.unconfined else make_policy(secret)
    )
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", timeout=0), gradebook.opened(course, homework) as book:
            entries = Entries(course, homework, records, records.settings(), book)
            return Batch(grader, entries, options).run(source)
    except Timeout as error:
        raise CourseError(f"Another run is writing to {out}. Wait for it to end.") from error


class Batch:
    def __init__(self, grader: Grader, entries: Entries, options: Options) -> None:
        self.grader, self.entries, self.options = grader, entries, options
        self.homework, self.records, self.book = grader.homework, entries.records, entries.gradebook
        self.settings = settings = entries.settings
        self.conditions = grader.conditions()
        entries.require_our_gradebook()
        self._require_our_seed()
        settings.roster = read_rows(options.roster) if options.roster else settings.roster
        settings.column = options.column or settings.column
        settings.due = parse_due(options.due).isoformat() if options.due else settings.due
        if options.late_penalty is not None:
            settings.late_penalty = options.late_penalty
        has_roster = options.roster or settings.roster
        self.roster = (
            roster_of(settings.roster, self.homework.name, settings.column) if has_roster else None
        )
        self.book.enter_homework()
        settings.assignment = self.book.assignment
        self.due = datetime.fromisoformat(settings.due) if settings.due else self.book.due

    def run(self, source: Path | None) -> tuple[list[str], bool]:
        follow_renamed_notebooks(self.entries)
        ledger = take_in(source, self.entries, bool(self.options.roster)) if source else None
        submissions = list(filter(None, map(self.records.submission, self.records.students())))
        if not submissions:
            raise CourseError(
                f"{self.records.out} holds no submissions yet. Name a folder or a zip."
            )
        if self.roster:
            self.roster.match(submissions)
            if self.options.roster and not self.roster.has_matches:
                reasons = [f" {who} {why[0]}." for who, why in self.roster.problems.items()]
                raise CourseError(
                    f"No student matches {self.options.roster}, so it was not used.{reasons[0]}"
                )
        for student, days in self.options.extend:
            self.settings.extensions[self._find_student(student, submissions)] = days
        self.delays = {each.student: self._delay(each) for each in submissions}
        self.names = Counter(each.name for each in submissions)
        self.records.save_settings(self.settings)

        with closing(self._judged(submissions)) as results:
            judged = tqdm(results, "Grading", len(submissions), unit=" students", disable=None)
            standings = list(map(self._standing, submissions, judged))
        notes = self.settings.notes + self._unknown_lateness()
        reports = Reports(self.homework, self.records, self.settings, standings, self.roster)
        return reports.write(ledger, notes), not any(each.is_our_fault for each in standings)

    def _require_our_seed(self) -> None:
        digest = short_digest(self.grader.seed.encode())
        has_changed = self.settings.seed not in ("", digest) and self.records.graded()
        if has_changed and not self.options.force:
            raise CourseError(
                f"{self.records.out} was graded with another {SEED_FILE}. {SEED_REMEDY}"
            )
        self.settings.seed = digest

    def _judged(self, submissions: list[Submission]) -> Generator[Result, None, None]:
        """The solution and the blank go first, so that faulty tests give nobody a grade."""
        waiting = {each.student: each for each in submissions if self._needs_judging(each)}
        works = [
            Work(dict(self.records.notebooks(each)), self.records.files(each))
            for each in waiting.values()
        ]
        is_new = works and (self.settings.tried != self.conditions or self.options.force)
        ours = [Work.of(each(self.homework)) for each in (solutions, blanks) if is_new]
        with closing(run_all(self.grader, ours + works, self.options.jobs)) as results:
            if is_new:
                notes = solution_notes(verdict_of(next(results)))
                self.settings.notes = notes + blank_notes(self.homework, verdict_of(next(results)))
                self.settings.tried = self.conditions
                self.records.save_settings(self.settings)
            for submission in submissions:
                yield next(results) if submission.student in waiting else None

    def _standing(self, submission: Submission, result: Result) -> Standing:
        verdict, standing = None, Standing(submission, submission.problem)
        standing.people = self._people(submission)
        if isinstance(result, BaseException):
            standing.is_our_fault = not isinstance(result, CourseError)
            again = " Run the command again." * standing.is_our_fault
            standing.failure = f"{str(result) or repr(result)}{again}"
        elif not submission.problem:
            verdict = self._record(standing, result)
        write_feedback(self.records.out, self.homework, standing, verdict)
        return standing

    def _people(self, submission: Submission) -> list[Person]:
        return (self.roster.people(submission.student) if self.roster else []) or submission.people

    def _find_student(self, name: str, submissions: list[Submission]) -> str:
        """By any name in grades.csv, which for a group is each member's, or by the LMS's id."""
        named = [(each.student, each.student) for each in submissions]
        named += [
            (person.name, each.student) for each in submissions for person in self._people(each)
        ]
        ids = [(each.lms_id, each.student) for each in submissions]
        found = {student for label, student in named + ids if label.casefold() == name.casefold()}
        if len(found) == 1:
            return found.pop()
        labels = list(dict.fromkeys(label for label, _ in named))
        close = sorted(found) or difflib.get_close_matches(name, labels, cutoff=0.4)
        hint = f" Did you mean {' or '.join(close)}?" if close else ""
        raise CourseError(
            f"No one submission is from {name}, so the extension was not given.{hint}"
        )

    def _key(self, submission: Submission) -> str:
        files = repr(sorted((submission.notebooks | submission.files).items()))
        return f"{short_digest(files.encode())}-{self.conditions}"

    def _needs_judging(self, submission: Submission) -> bool:
        verdict = self.records.verdict(submission.student)
        is_done = verdict and verdict.key == self._key(submission) and not self.options.force
        return not (submission.problem or is_done)

    def _record(self, standing: Standing, judged: Judged | None) -> Verdict:
        submission, student = standing.submission, standing.student
        stored = self.records.marked_up(student)
        if judged:
            verdict, notebooks = judged.verdict, judged.marked_up
            verdict.key = self._key(submission)
        else:
            verdict = self.records.verdict(student) or Verdict()
            notebooks = json.loads(stored.read_bytes())
        people = standing.people
        person = people[0] if len(people) == 1 else Person(student)
        person = replace(person, keys=person.keys + submission.people[0].keys * (len(people) == 1))
        is_named = self.names[submission.name] == 1 and not is_anonymous(submission)
        goes_by_name = submission.lms == "moodle" and is_named
        entry = verdict.entry
        owner, is_shown = self.entries.enter(
            submission, person, verdict, notebooks, goes_by_name=goes_by_name
        )
        standing.owner = owner
        if judged:
            write_whole(stored, json.dumps(notebooks).encode())
        if judged or verdict.entry != entry:  # only now, so that a verdict is in the gradebook
            self.records.save_verdict(student, verdict)

        standing.marks = marks = self.book.marks(owner)
        standing.mistakes = verdict.mistakes
        standing.is_blank = not (verdict.total or any(verdict.answers.values()))
        is_misnamed = not submission.file.endswith(".ipynb")
        standing.repairs = verdict.repairs + ["not named .ipynb"] * is_misnamed
        standing.flags = verdict.flags + marks.too_high
        if not is_shown:
            standing.flags.append("the score is for a later version, in another results folder")
        if owner.startswith(f"{student} ("):
            standing.flags.append(f"the gradebook has a namesake, so there this is {owner}")
        if student in self.settings.extensions:
            marks.extension = timedelta(days=self.settings.extensions[student])
        standing.days_late = days_begun((self.delays[student] or timedelta()) - marks.extension)
        share = standing.days_late * (self.settings.late_penalty or 0) / 100
        standing.penalty = min(share, 1) * self.homework.points
        self.book.set_penalty(owner, standing.penalty)
        return verdict

    def _delay(self, submission: Submission) -> timedelta | None:
        delay = delay_of(submission, self.due)
        try:
            return self.roster.delay(submission.student) if delay is None and self.roster else delay
        except CourseError:
            if self.settings.late_penalty:
                raise
            return None

    def _unknown_lateness(self) -> list[str]:
        unknown = list(self.delays.values()).count(None)
        if unknown and (self.settings.late_penalty or self.settings.due):
            return [
                f"Lateness is unknown for {unknown}, so they count as on time. It needs --due with "
                "timestamp.txt or a Gradescope export, a Canvas zip, or Moodle's worksheet."
            ]
        return []
