"""Runs the master's test cells here, with the student's names bound to stand-ins.

The tests, the expected values and the verdict all stay in this process, so a submission can neither
read nor fool them.
"""

import ast
import io
import os
import traceback
from contextlib import chdir, closing, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Real
from types import CodeType
from typing import Any

from autograder.homework import Homework, flags, is_answer, is_test
from autograder.judging.align import Alignment
from autograder.program import Statement, needed, statements, without_magics
from autograder.sandbox.confine import Policy
from autograder.sandbox.student import Function, Student
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import CheckFailed, guard, plain
from nlpcourse.selfcheck.cases import SEED_VARIABLE

TEST_FILE = "<test>"
MAX_MESSAGE = 3_000


@dataclass(frozen=True)
class Result:
    score: float
    message: str = ""
    mistake: str = ""


@dataclass(frozen=True)
class Judge:
    homework: Homework
    seed: str
    policy: Policy | None

    def results(self, submission: Alignment) -> tuple[dict[str, Result], list[str]]:
        """A result for each test cell, and notes on code of the student's that did not run."""
        os.environ[SEED_VARIABLE] = self.seed
        results, notes = self._attempt(submission, with_later_fixes=False)
        # A student may leave a broken answer in its cell, and mend it in a cell below the tests.
        cells = enumerate(self.homework.master.cells)
        failed = [
            i for i, cell in cells if is_test(cell) and results[flags(cell)["grade_id"]].message
        ]
        if any(submission.program_at(i) != submission.program_at(i, True) for i in failed):
            mended, _ = self._attempt(submission, with_later_fixes=True)
            for task in self.homework.tasks:
                names = [part.name for part in task.parts if not part.by_hand]
                if sum(mended[name].score - results[name].score for name in names) > 0:
                    results |= {name: mended[name] for name in names}
        return results, submission.syntax_errors()[:10] + notes[:10]

    def _attempt(
        self, submission: Alignment, with_later_fixes: bool
    ) -> tuple[dict[str, Result], list[str]]:
        answers, results = self.homework.answers, {}
        problems: dict[Statement, str] = {}
        with closing(Student(self.policy, self.homework.files(), answers)) as student:
            functions = {
                n: Function(student, n) for n, each in answers.items() if each.is_definition
            }
            namespace: dict[str, Any] = {"__name__": "__main__"}
            for index, given in self._tests:
                cell = self.homework.master.cells[index]
                names = _reads(cell.source) & answers.keys()
                student.use(submission.program_at(index, with_later_fixes), names)
                namespace |= functions
                result = self._run(cell, given, names - functions.keys(), student, namespace)
                results[flags(cell)["grade_id"]] = result
                for statement, why in student.failed.items():
                    if any(f"'{name}'" in result.message for name in statement.binds):
                        problems[statement] = why
        problems |= student.skipped
        return results, [
            f"This line did not run: {_first_line(s)}\n{why}" for s, why in problems.items()
        ]

    @cached_property
    def _tests(self) -> list[tuple[int, list[Statement]]]:
        """Each test cell's index, with the statements just above it that the tests rely on."""
        cells = list(enumerate(self.homework.master.cells))
        given = [
            (index, each)
            for index, cell in cells
            if cell.cell_type == "code" and not is_test(cell)
            for each in statements(cell.source)
            if each.is_import or each.is_definition or not is_answer(cell)
        ]
        tests = [index for index, cell in cells if is_test(cell)]
        reads = {name for index in tests for name in _reads(cells[index][1].source)}
        places = needed([each for _, each in given], reads, self.homework.answers)
        # The solution's definitions only show which statements are demonstrations. They never run.
        chosen = [
            (at, each)
            for at, each in map(given.__getitem__, places)
            if each.is_import or not is_answer(cells[at][1])
        ]
        return [
            (index, [each for at, each in chosen if previous < at < index])
            for previous, index in zip([-1, *tests], tests)
        ]

    def _run(
        self,
        cell: Any,
        given: list[Statement],
        values: set[str],
        student: Student,
        namespace: dict[str, Any],
    ) -> Result:
        ignored = io.StringIO()
        unavailable: dict[str | None, BaseException] = {}
        try:
            with chdir(self.homework.folder), redirect_stdout(ignored), redirect_stderr(ignored):
                for statement in given:
                    with suppress(Exception):  # as in nbgrader, only a test cell can lose points
                        exec(statement.source, namespace)
                for name in sorted(values):
                    try:
                        namespace[name] = student.lookup(name)
                    except (Exception, guard.Stopped) as error:  # the test may not need it
                        unavailable[name] = error
                body, last_expression = _compiled(cell.source)
                exec(body, namespace)
                value = eval(last_expression, namespace)
        except CheckFailed as failure:
            mistake = failure.mistake.title if failure.mistake else ""
            return Result(0, str(failure)[:MAX_MESSAGE], mistake)
        except (Exception, SystemExit, guard.Stopped) as error:
            cause = unavailable.get(error.name, error) if isinstance(error, NameError) else error
            return Result(0, _explain(cause, student.last_call)[:MAX_MESSAGE])
        return _credit(value, float(flags(cell)["points"]))


def _credit(value: Any, points: float) -> Result:
    """As in nbgrader, a test cell that ends in a number earns that number."""
    value = value.tolist() if plain.is_array(value) else value
    if value is True or not isinstance(value, Real):
        return Result(points)
    score = float(value) if 0 <= float(value) <= points else 0.0
    return Result(score, "" if score == points else f"✗ The test gave {score:g} of {points:g}.")


def _explain(error: BaseException, last_call: str) -> str:
    """For a test that does not use `check`. Nothing of the test's source is shown."""
    after = f" Its last call was {last_call}." if last_call else ""
    if isinstance(error, guard.Stopped) or hasattr(error, "description"):
        return f"✗ {last_call or 'Your answer'}\n{guard.describe(error)}"
    if isinstance(error, AssertionError | CourseError):
        return f"✗ A test failed.{after}\n{error}".rstrip()
    return (
        f"✗ A test could not finish.{after}\n{traceback.format_exception_only(error)[-1]}".rstrip()
    )


def _first_line(statement: Statement) -> str:
    return statement.source.partition("\n")[0][:100]


@cache
def _reads(source: str) -> set[str]:
    return {name for each in statements(source) for name in each.reads}


@cache
def _compiled(source: str) -> tuple[CodeType, CodeType]:
    body = ast.parse(without_magics(source))
    last = ast.parse("None", mode="eval")
    if body.body and isinstance(final := body.body[-1], ast.Expr) and source.rstrip()[-1] != ";":
        last.body = final.value
        body.body.pop()
    # optimize=0 keeps the asserts even under python -O.
    return compile(body, TEST_FILE, "exec", optimize=0), compile(last, TEST_FILE, "eval")
