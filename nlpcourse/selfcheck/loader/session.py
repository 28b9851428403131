"""A student's notebook while it runs, seen from outside its process."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from typing import Any

from nlpcourse.selfcheck import guard
from nlpcourse.selfcheck.loader import notes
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
        self._finished: list[tuple[tuple[Any, ...], float]] = []  # each with its limit
        self._spent = 0.0
        self._hangs = {"run": 0, "test": 0, "call": 0}
        self._fault: MachineFault | None = None

    def run(self, step: Step, is_given: bool, stopped: set[Statement]) -> None:
        """A statement of the student's that fails is skipped. Any other error ends its cell."""
        waiting = [statement for statement in step.statements if statement not in stopped]
        for statement in waiting:
            try:
                if statement is waiting[0]:
                    self._enter(statement.cell)
                if self.ask(("run", statement.index, is_given), self.seconds):
                    self.notes.append(notes.on_shell_command(step, statement))
            except Stopped as stop:
                stopped.add(statement)
                self.notes.append(notes.on_stop(step, statement, stop))
            except StudentError as error:
                if error.raised.is_a("NotImplementedError"):
                    return
                self.notes.append(notes.on_error(step, statement, error.raised, is_given))
                if step.origin is not None:
                    return

    def test(self, cell: str, *, is_new_cell: bool = True) -> Any:
        self._enter(cell, is_new_cell)
        return self.ask(("test",), self.seconds)

    def replaced(self, *names: Collection[str]) -> list[str]:
        """See Witness.replaced."""
        with suppress(StudentError, Stopped, TypeError):
            return [str(name)[:100] for name in self.ask(("replaced", *map(list, names)))][:5]
        return ["what cannot be told"] * (self._process is not None)

    def close(self) -> None:
        """Raises MachineFault if there was one, even if a test or the student's code caught it."""
        if self._process and not self._fault:
            with suppress(StudentError, Stopped, TypeError):
                paths = [str(path)[:200] for path in self.ask(("peeks",))][:3]
                self.notes[:0] = [Note(f"it tried to read {path}", "") for path in paths]
        if self._process:
            with suppress(FileNotFoundError):
                if shutil.disk_usage(self._process.scratch).free < LEAST_FREE_BYTES:
                    self._fault = MachineFault("The folder for temporary files is full.")
            self._process.close()
        if self._fault:
            raise self._fault

    def note_failure(self, name: str, cause: Stopped | Raised) -> None:
        self.notes += filter(None, [notes.on_failure(name, cause)])

    def ask(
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
            self._finished.append((request, request[-1]))
        if raised:
            raise StudentError(raised)
        return details

    def _enter(self, cell: str, is_new_cell: bool = True) -> None:
        request = ("enter", cell, is_new_cell)
        try:
            self.ask(request)
        finally:  # whatever became of this process, the next one must be in that cell
            self._finished.append((request, self.seconds))

    def _restore(self) -> None:
        while self._process is None:
            self._require_time_left()
            self._process = self._start()
            for place, (request, seconds) in enumerate(self._finished):
                try:
                    self._send(request, seconds)
                except Stopped as stop:
                    del self._finished[place]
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


def _read(details: object) -> Raised:
    try:
        return Raised.read(details)
    except (TypeError, ValueError, OverflowError):
        raise Stopped("It gave a reply that could not be read.") from None
