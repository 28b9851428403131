"""Runs the tests that use `check`, in this process, with stand-ins for the student's functions.

The cases, the expected values and the verdict all stay here, so a submission can neither read nor
fool them.
"""

import ast
import io
import linecache
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from nlpcourse.selfcheck import CheckFailed, guard
from nlpcourse.selfcheck.checks import history_of
from nlpcourse.selfcheck.loader.code import Statement, read_by, shown
from nlpcourse.selfcheck.loader.faults import MachineFault, explain, is_exhaustion
from nlpcourse.selfcheck.loader.outcome import Note, Outcome, credit
from nlpcourse.selfcheck.loader.process import Files, blaming_the_machine, copy_files
from nlpcourse.selfcheck.loader.session import Session
from nlpcourse.selfcheck.loader.sheet import DEMONSTRATION, Sheet
from nlpcourse.selfcheck.loader.stand_in import StandIn, lookup
from nlpcourse.selfcheck.timer import Stopped, timed

FAILURES = (Exception, SystemExit, Stopped)


@contextmanager
def examining(files: Files, environment: dict[str, str]) -> Iterator[None]:
    """In a copy of the homework's folder, with nothing printed."""
    before, path = dict(os.environ), list(sys.path)
    with ExitStack() as stack:
        with blaming_the_machine():
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="nlpcourse-"))
            copy_files(files, Path(folder))
        for context in (
            chdir(folder),
            redirect_stdout(io.StringIO()),
            redirect_stderr(io.StringIO()),
        ):
            stack.enter_context(context)
        os.environ.update(environment | {"MPLBACKEND": "agg"})
        sys.path.insert(0, "")
        try:
            yield
        finally:
            sys.path[:] = path
            os.environ.clear()
            os.environ.update(before)


def execute(statement: Statement, notebook: dict[str, Any]) -> Any:
    """Run one of the instructor's own statements in this process."""
    return eval(_compiled(statement), notebook)


def new_notebook() -> dict[str, Any]:
    module = ModuleType("__main__")

    @cache
    def get_ipython() -> object:
        from nlpcourse.selfcheck.loader.shell import Shell

        return Shell(**Shell.settings(module, Path.cwd()))

    vars(module).update(get_ipython=get_ipython, display=print)
    return vars(module)


class Examiner:
    def __init__(self, sheet: Sheet, student: Session) -> None:
        self._sheet, self._student, self._next = sheet, student, 0
        self._notebook = new_notebook()
        functions = [name for name, statement in sheet.answers.items() if statement.is_definition]
        self._functions = {name: StandIn(student, name) for name in functions}
        self._fetched: set[str] = set()

    def examine(self, test: int) -> Outcome:
        """Run this test, and before it the homework's other cells since the last one."""
        for index in range(self._next, test):
            self._prepare(index)
        self._next, cell = test + 1, self._sheet.tests[test]
        program, value = self._sheet.code(test), None
        unavailable = self._fetch(program)
        try:
            for statement in program:
                value = self._execute(statement)
        except FAILURES as error:
            if isinstance(error, NameError) and error.name in unavailable:
                return Outcome(0, f"✗ {error.name}\n{guard.describe(unavailable[error.name])}")
            mistake = error.mistake if isinstance(error, CheckFailed) else None
            message, details = explain(error, cell.source)
            return Outcome(0, message, mistake.title if mistake else "", details)
        return credit(shown(value, cell.source), cell, self._student.notes)

    def notes(self) -> Iterator[Note]:
        """On helpers that passed their checks, and still made a later function fail."""
        history = history_of(self._notebook)
        for function, helpers in history.rescued.items():
            for helper in helpers:
                yield Note(
                    f"{function} was given a right {helper}",
                    f"Your {helper} returns {history.containers[helper]}, and that makes "
                    f"{function} fail. It keeps its marks, since it passes with a right {helper}.",
                )
        for function, helpers in history.suspected.items():
            yield Note(f"{function} lost marks that may be the fault of {helpers[0]}", "")

    def _prepare(self, index: int) -> None:
        cell, program = self._sheet.master.cells[index], self._sheet.code(index)
        if cell.is_answer:
            program = tuple(statement for statement in program if statement.is_import)
        elif DEMONSTRATION in cell.tags:
            return
        program = tuple(each for each in program if not isinstance(each.node, ast.Assert))
        self._fetch(program)
        for statement in program:
            try:
                self._execute(statement)
            except FAILURES:  # as in nbgrader, only a test can lose points
                continue

    def _execute(self, statement: Statement) -> Any:
        try:
            return timed(partial(execute, statement, self._notebook), 10 * self._student.seconds)
        except Exception as error:
            if is_exhaustion(error) or type(error) is MemoryError:
                raise MachineFault(f"{type(error).__name__}: {error}") from error
            raise

    def _fetch(self, program: tuple[Statement, ...]) -> dict[Any, BaseException]:
        """Bind the student's names that this code reads. Returns why any could not be had."""
        self._notebook.update(self._functions)
        names = read_by(program) - self._sheet.given_names - self._functions.keys()
        unavailable: dict[Any, BaseException] = {}
        # A name that is here already, and is no answer, came from a star import.
        known = self._notebook.keys() - self._fetched - self._sheet.answers.keys()
        for name in sorted(names - known):
            self._fetched.add(name)
            try:
                self._notebook[name] = value = lookup(self._student, name)
            except FAILURES as error:  # the test may not need it
                unavailable[name] = error
            else:
                self._functions |= {name: value} if isinstance(value, StandIn) else {}
        return unavailable


@lru_cache(maxsize=1024)
def _compiled(statement: Statement) -> CodeType:
    node, file = statement.node, f"<cell {hash(statement.cell)}>"
    linecache.cache[file] = (len(statement.cell), None, statement.cell.splitlines(True), file)
    if isinstance(node, ast.Expr):
        return compile(ast.Expression(node.value), file, "eval")
    return compile(ast.Module([node], []), file, "exec", optimize=0)  # even under python -O
