"""Gives each test of a submission its score.

Tests that use `check` and tests that do not get a run of the notebook each, so that no hidden case
of the first kind ever enters the student's process. A run that loses marks is repeated in the
lenient reading, if that could differ, and each task earns the better of the two.
"""

import hashlib
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace

from nlpcourse._io.notebooks import Cell
from nlpcourse.selfcheck.cases import SEED_VARIABLE
from nlpcourse.selfcheck.jupyter import GRADING
from nlpcourse.selfcheck.loader.align import Alignment
from nlpcourse.selfcheck.loader.code import Statement, bound_by, read_by
from nlpcourse.selfcheck.loader.examiner import Examiner, examining
from nlpcourse.selfcheck.loader.launcher import Launcher
from nlpcourse.selfcheck.loader.outcome import Note, Outcome, Report, credit
from nlpcourse.selfcheck.loader.process import Files
from nlpcourse.selfcheck.loader.session import Session, StudentError
from nlpcourse.selfcheck.loader.steps import Step, steps
from nlpcourse.selfcheck.timer import Stopped

Outcomes = dict[int, Outcome]  # by the test's place in the homework
Run = Callable[[list[Step], bool, list[Note]], Outcomes]

MUST_FAIL = "assert len([0, 0]) == 1"
FAKE = "✗ A result claims to equal values that differ from one another, so it earns nothing."
TAMPERED = "✗ A test that must fail passed, so the notebook has changed how tests run."


@dataclass(frozen=True)
class Judge:
    submission: Alignment
    launcher: Launcher
    given_files: Files
    own_files: Files = field(default_factory=dict)
    seed: str = ""
    trusted: Collection[str] = ()  # tests whose passes are not looked into
    _stopped: set[Statement] = field(default_factory=set)  # these are not tried a second time

    def report(self) -> Report:
        """Raises MachineFault when there is no verdict to give."""
        sheet, outcomes, notes = self.submission.sheet, Outcomes(), list[Note]()
        for tests, run in ((sheet.checked, self._check), (sheet.asserted, self._assert)):
            if not tests:
                continue
            strict = steps(self.submission, hidden=tests is sheet.asserted)
            found = run(strict, False, notes)
            lenient = steps(self.submission, hidden=tests is sheet.asserted, lenient=True)
            failed = {index for index, outcome in found.items() if outcome.message}
            if failed and self._could_differ(strict, lenient, failed, notes):
                found |= self._improved(found, run, lenient, notes)
            outcomes |= found
        named = {cell.name: outcomes[index] for index, cell in sheet.tests.items()}
        return Report(named, list(dict.fromkeys(notes)))

    def _check(self, program: list[Step], is_lenient: bool, notes: list[Note]) -> Outcomes:
        """In the lenient reading, the tests wait until the whole notebook has run."""
        sheet, outcomes, reached = self.submission.sheet, {}, set()
        self.launcher.prepare()
        with (
            closing(self._session(is_tested_here=False, environment={})) as student,
            examining(self.given_files, GRADING | {SEED_VARIABLE: self.seed}),
        ):
            examiner, waiting = Examiner(sheet, student), list(sheet.checked)
            for step in program:
                if step.origin in sheet.checked:
                    self._note_replaced(step, student)
                self._run(step, student)
                reached.add(step.origin)
                while waiting and waiting[0] in reached and not is_lenient:
                    test = waiting.pop(0)
                    outcomes[test] = examiner.examine(test)
            outcomes |= {test: examiner.examine(test) for test in waiting}
        notes += [*student.notes, *examiner.notes()]
        return outcomes

    def _assert(self, program: list[Step], _: bool, notes: list[Note]) -> Outcomes:
        sheet, outcomes = self.submission.sheet, {}
        # The student's code can read this seed, so it must say nothing of the term's.
        seed = hashlib.sha256(f"{self.seed}/{sheet.name}".encode()).hexdigest()
        with closing(
            self._session(is_tested_here=True, environment={SEED_VARIABLE: seed})
        ) as student:
            for step in program:
                if step.origin in sheet.asserted:
                    outcomes[step.origin] = self._test(step, sheet.tests[step.origin], student)
                else:
                    self._run(step, student)
        notes += student.notes
        return outcomes

    def _session(self, **settings: object) -> Session:
        files = {**self.own_files, **self.given_files}
        return Session(self.launcher, files, self.submission.sheet.seconds, **settings)

    def _run(self, step: Step, student: Session) -> None:
        sheet = self.submission.sheet
        is_given = step.origin is not None and not sheet.master.cells[step.origin].is_answer
        program = tuple(each for each in step.statements if not (is_given and sheet.is_check(each)))
        known = len(student.notes)
        student.run(replace(step, statements=program), is_given, self._stopped)
        if step.origin in sheet.tests:  # it ran only for the names that it defines
            del student.notes[known:]

    def _test(self, step: Step, test: Cell, student: Session) -> Outcome:
        """Run a test beside the student's code, and look for a pass that was forged."""
        if not step.statements:
            return Outcome(test.points)
        try:
            shown, has_complained, is_fake = student.test(step.statements[0].cell)
        except Stopped as stop:
            student.note_failure(test.name, stop)
            return Outcome(0, f"✗ The test did not finish.\n{stop}")
        except StudentError as error:
            student.note_failure(test.name, error.raised)
            return Outcome(0, error.raised.for_student or "✗", "", error.raised.for_instructor)
        except (TypeError, ValueError):  # a reply that the worker never gives
            shown, has_complained, is_fake = "", False, True
        if test.name in self.trusted:
            return credit(str(shown)[:50], test, student.notes)
        if is_fake or _passes(MUST_FAIL, student):
            student.notes.append(Note(f"a forged pass of {test.name} was refused", ""))
            return Outcome(0, FAKE if is_fake else TAMPERED)
        self._note_replaced(step, student)
        if has_complained:
            student.notes.append(Note(f"{test.name} passed, but wrote to stderr", ""))
        return credit(str(shown)[:50], test, student.notes)

    def _note_replaced(self, step: Step, student: Session) -> None:
        mentions = {name for statement in step.statements for name in statement.mentions}
        names = read_by(step.statements) - bound_by(step.statements)
        sheet = self.submission.sheet
        for name in student.replaced(names - sheet.answers.keys(), mentions, sheet.patched):
            text = f"Your code replaces {name}, which the tests use. Give yours another name."
            student.notes.append(Note(f"it replaces {name}, which the tests use", text))

    def _could_differ(
        self, strict: list[Step], lenient: list[Step], failed: set[int], notes: list[Note]
    ) -> bool:
        if strict != lenient[1:] or any("NameError" in note.summary for note in notes):
            return True
        for place, step in enumerate(strict):
            if step.origin in failed and step.origin in self.submission.sheet.checked:
                above = read_by([*_own(strict[:place]), *step.statements])
                if above & bound_by(_own(strict[place:])):
                    return True
        return False

    def _improved(
        self, strict: Outcomes, run: Run, program: list[Step], notes: list[Note]
    ) -> Outcomes:
        later_notes: list[Note] = []
        lenient, better = run(program, True, later_notes), Outcomes()
        cells = self.submission.sheet.master.cells
        tasks = [sum(cell.is_answer for cell in cells[:index]) for index in strict]
        for task in set(tasks):
            tests = [index for index, its_task in zip(strict, tasks) if its_task == task]
            if sum(lenient[index].score - strict[index].score for index in tests) > 0:
                better |= {index: lenient[index] for index in tests}
        if gained := [
            cells[at].name for at in sorted(better) if better[at].score > strict[at].score
        ]:
            names = ", ".join(gained[:3]) + f" and {len(gained) - 3} more" * (len(gained) > 3)
            text = (
                f"Run from the top, your notebook fails {names}. You have those marks, since they "
                "pass once all your cells have run. Put each definition above its checks, and keep "
                "one version of it."
            )
            notes += [Note(f"{names} passed only with the cells run in another order", text)]
            notes += later_notes
        return better


def _own(program: list[Step]) -> Iterator[Statement]:
    return (each for step in program if step.origin is None for each in step.statements)


def _passes(source: str, student: Session) -> bool:
    try:
        student.test(source, is_new_cell=False)
    except (StudentError, Stopped):
        return False
    return True
