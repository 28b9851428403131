"""A student's notebook while it runs, seen from outside its process."""

import shutil
import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.loader.code import Statement
from nlpcourse.selfcheck.loader.faults import MachineFault, Raised
from nlpcourse.selfcheck.loader.launcher import Launcher
from nlpcourse.selfcheck.loader.outcome import Note
from nlpcourse.selfcheck.loader.process import TOO_MUCH_MEMORY, Files, Process
from nlpcourse.selfcheck.loader.steps import Step
from nlpcourse.selfcheck.timer import Stopped, timed

# One endless loop hangs all its callers. After so many hangs of statements, or of calls, the limit
# on that kind falls to a quarter, which is still far above what right code needs.
PATIENCE = 2
LIMITS_IN_ALL = 30  # the whole notebook may take this many times a statement's limit
LEAST_FREE_BYTES = 2**20
NOT_THERE = (
    "Grading has the notebook, the homework's own files and the course's packages. "
    "It has no other file, no network and no other process."
)


class StudentError(Exception):
    def __init__(self, raised: Raised) -> None:
        self.raised = raised


class Session:
    """When the process has to be killed, a new one runs again whatever had finished."""

    def __init__(
        self, launcher: Launcher, files: Files, seconds: float, **settings: object
    ) -> None:
        self._start = partial(Process, launcher, files, settings)
        self.seconds, self.notes = seconds, list[Note]()
        self._process: Process | None = None
        self._finished: list[tuple[Any, ...]] = []
        self._cell, self._spent = 0, 0.0
        self._hangs = {"run": 0, "test": 0, "call": 0}
        self._fault: MachineFault | None = None

    def run(self, step: Step, is_given: bool, stopped: set[Statement]) -> None:
        """A statement of the student's that fails is skipped. Any other error ends its cell."""
        self._cell += 1
        for statement in step.statements:
            if statement in stopped:
                continue
            where = f"line {statement.line} of {step.label}"
            try:
                request = ("run", self._cell, statement.cell, statement.index, is_given)
                if self._ask(request, self.seconds):
                    self._note(f"{where} is a shell command", statement, "Those are not run.")
            except Stopped as stop:
                stopped.add(statement)
                self._note(f"{where} was stopped", statement, str(stop), is_a_stop=True)
            except StudentError as error:
                if not error.raised.is_a("NotImplementedError"):
                    self._note_error(error.raised, step, statement, is_given)
                if step.origin is not None or error.raised.is_a("NotImplementedError"):
                    return

    def test(self, cell: str, *, is_new_cell: bool = True) -> Any:
        self._cell += is_new_cell
        return self._ask(("test", self._cell, cell), self.seconds)

    def replaced(self, *names: Collection[str]) -> list[str]:
        """See Witness.replaced."""
        with suppress(StudentError, Stopped, TypeError):
            return [str(name)[:100] for name in self._ask(("replaced", *map(list, names)))][:5]
        return ["what cannot be told"] * (self._process is not None)

    def lookup(self, name: str) -> object:
        is_function, value = self._ask_about(name, ("get", name))
        return StandIn(self, name) if is_function else value

    def close(self) -> None:
        """Raises MachineFault if there was one, even if a test or the student's code caught it."""
        if self._process and not self._fault:
            with suppress(StudentError, Stopped, TypeError):
                paths = [str(path)[:200] for path in self._ask(("peeks",))][:3]
                self.notes[:0] = [Note(f"it tried to read {path}", "") for path in paths]
        if self._process:
            with suppress(FileNotFoundError):
                if shutil.disk_usage(self._process.scratch).free < LEAST_FREE_BYTES:
                    self._fault = MachineFault("The folder for temporary files is full.")
            self._process.close()
        if self._fault:
            raise self._fault

    def note_failure(self, name: str, cause: Stopped | Raised) -> None:
        """Tell the instructor of a failure that the grader's limits may have caused."""
        if isinstance(cause, Stopped):
            reason = str(cause).partition(". ")[0].rstrip(".")
            self.notes.append(
                Note(f"{name} was stopped because {reason[:1].lower()}{reason[1:]}", "")
            )
        elif cause.is_a("OSError", "ImportError"):
            reason = cause.without_data.splitlines()[0].removeprefix("It raised ")
            if not any(note.summary.endswith(f"there ({reason})") for note in self.notes):
                self.notes.append(Note(f"{name} needs what is not there ({reason})", NOT_THERE))

    def _ask_about(self, name: str, *request: Any) -> Any:
        try:
            return self._ask(*request)
        except Stopped as stop:
            self.note_failure(name, stop)
            raise
        except StudentError as error:
            self.note_failure(name, error.raised)
            raise error.raised.rebuilt() from None

    def _ask(
        self, request: tuple[Any, ...], seconds: float = 0, helpers: guard.Helpers | None = None
    ) -> Any:
        """A request with `seconds` runs under the worker's own timer."""
        kind = request[0]
        if seconds:
            request += (seconds if self._hangs[kind] < PATIENCE else seconds / 4,)
        try:
            self._restore()
            status, details = self._send(request, request[-1] if seconds else self.seconds, helpers)
            raised = None if status == "ok" else _read(details)
            if raised and raised.is_exhaustion:
                raise MachineFault(raised.description)
            if raised and raised.is_a("Stopped", "MemoryError"):
                if helpers:  # the timer may have cut in between a question and its answer
                    self._end_process()
                raise Stopped(raised.description if raised.is_a("Stopped") else TOO_MUCH_MEMORY)
        except Stopped as stop:
            self._hangs[kind] = self._hangs.get(kind, 0) + ("time limit" in str(stop))
            raise
        except MachineFault as fault:
            self._fault = fault
            raise
        if kind in ("run", "test"):
            self._finished.append(request)
        if raised:
            raise StudentError(raised)
        return details

    def _restore(self) -> None:
        while self._process is None:
            self._require_time_left()
            self._process = self._start()
            for request in self._finished:
                try:
                    self._send(request, request[-1])
                except Stopped as stop:
                    self._finished.remove(request)
                    self.notes.append(Note("a statement was stopped when run again", str(stop)))
                    break

    def _send(self, request: object, seconds: float, helpers: guard.Helpers | None = None) -> Any:
        self._require_time_left()
        process = self._process
        assert process
        before, ask = process.seconds_used, partial(process.ask, request, seconds, helpers)
        try:
            return timed(ask, 2 * seconds) if helpers else ask()
        except Stopped:
            self._end_process()
            raise
        finally:
            self._spent += process.seconds_used - before

    def _end_process(self) -> None:
        if process := self._process:
            self._process = None
            process.close()

    def _require_time_left(self) -> None:
        if self._spent > (most := LIMITS_IN_ALL * self.seconds):
            raise Stopped(f"The notebook had used its {most:g} s. Nothing more was run.")

    def _note_error(self, raised: Raised, step: Step, statement: Statement, is_given: bool) -> None:
        if raised.is_a("SyntaxError") and "run_whole" in statement.mentions:
            summary = f"line {raised.line} of {step.label} has a syntax error"
            python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
            text = f"{_capital(summary)} under {python}, so none of that cell ran.\n"
            self.notes.append(Note(summary, text + raised.description))
            return
        is_missing = raised.is_a("OSError", "ImportError", "EOFError")
        reason = raised.without_data if is_given else raised.description
        summary = f"line {statement.line} of {step.label} failed ({raised.kinds.partition(' ')[0]})"
        # Given code that a wrong answer breaks, or the student's own test, fails in Jupyter too.
        is_as_in_jupyter = step.origin is not None or (
            raised.is_a("AssertionError") and statement is step.statements[-1]
        )
        self._note(
            summary,
            statement,
            f"{reason}\n{NOT_THERE * is_missing}",
            is_missing or not is_as_in_jupyter,
        )

    def _note(
        self,
        summary: str,
        statement: Statement,
        why: str,
        is_flagged: bool = True,
        is_a_stop: bool = False,
    ) -> None:
        code = "" if statement.is_hidden else statement.first_line
        text = f"{_capital(summary)}:  {code}\n{why}".strip()
        self.notes.append(Note(summary * is_flagged, text, is_a_stop))


class StandIn(guard.Remote):
    """A student's function. Arguments and results cross as plain data."""

    def __init__(self, session: Session, name: str) -> None:
        self._session, self.__name__ = session, name

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.call(arguments, self._session.seconds, {}, (), keywords)

    def call(
        self,
        arguments: Sequence[Any],
        seconds: float,
        helpers: guard.Helpers,
        banned: Collection[str],
        keywords: dict[str, Any] | None = None,
    ) -> Any:
        request = ("call", self.__name__, tuple(arguments), keywords, list(helpers), list(banned))
        result, afterwards = self._session._ask_about(self.__name__, request, seconds, helpers)
        _copy_into(tuple(arguments), afterwards)
        return result

    def uses(self) -> dict[str, object]:
        with suppress(Exception, Stopped):
            return dict.fromkeys(map(str, self._session._ask(("uses", self.__name__))))
        return {}


def _read(details: object) -> Raised:
    try:
        return Raised.read(details)
    except (TypeError, ValueError, OverflowError):
        raise Stopped("It gave a reply that could not be read.") from None


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _copy_into(argument: Any, changed: Any) -> None:
    """Let a test see what the function did to its argument, as it would in one process."""
    if isinstance(argument, list) and isinstance(changed, list):
        argument[:] = changed
    elif isinstance(argument, dict) and isinstance(changed, dict):
        argument.clear()
        dict.update(argument, changed)  # a Counter's own update would add
    elif isinstance(argument, set) and isinstance(changed, set):
        argument.clear()
        argument.update(changed)
    elif isinstance(argument, tuple) and isinstance(changed, tuple):
        for item, changed_item in zip(argument, changed):
            _copy_into(item, changed_item)
    elif plain.is_array(argument) and plain.is_array(changed) and argument.flags.writeable:
        argument[...] = changed
