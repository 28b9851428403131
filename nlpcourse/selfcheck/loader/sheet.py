"""One notebook of a homework: what it gives, what it asks for, and how it is tested."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from nlpcourse._io.notebooks import Cell, Notebook
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.code import Statement, bound_by, read_by, statements

DEMONSTRATION = "demonstration"  # the tag of a given cell that no test needs
STATEMENT_SECONDS = 10.0
NBGRADER_SECONDS = 30.0  # what stock nbgrader allows a cell


@dataclass(frozen=True)
class Sheet:
    """For `nlpcourse check`, which has no master, the released copy serves as both."""

    name: str
    master: Notebook
    released: Notebook  # the same cells in the same order, without answers and hidden tests

    @property
    def solved(self) -> Notebook:
        pairs = zip(self.master.cells, self.released.cells)
        return Notebook(tuple(ours if ours.is_answer else theirs for ours, theirs in pairs))

    @cached_property
    def tests(self) -> dict[int, Cell]:
        return {index: cell for index, cell in enumerate(self.master.cells) if cell.is_test}

    @cached_property
    def checked(self) -> list[int]:
        """The tests that use `check`, and so can run outside the student's process."""
        return [at for at in self.tests if any(e.mentions & self._checkers for e in self.code(at))]

    @cached_property
    def asserted(self) -> list[int]:
        """The other tests, which need the student's real objects."""
        return [index for index in self.tests if index not in self.checked]

    @cached_property
    def seconds(self) -> float:
        """The limit for one top-level statement, and for one asserted test."""
        usual = NBGRADER_SECONDS if self.asserted else STATEMENT_SECONDS
        seconds = self.released.settings.get("seconds", usual)
        if not (isinstance(seconds, int | float) and 0 < seconds <= 3600):
            raise CourseError(f"{self.name} sets seconds to {seconds!r}, not to 1 to 3,600.")
        return float(seconds)

    @cached_property
    def answers(self) -> dict[str, Statement]:
        """Each name that the answer cells define, with the statement that defines it."""
        program = self._program(answers=True)
        return {name: each for each in program if not each.is_import for name in sorted(each.binds)}

    @cached_property
    def given_names(self) -> set[str]:
        imports = [each for each in self._program(answers=True) if each.is_import]
        given = bound_by([*self._program(answers=False), *imports]) | vars(builtins).keys()
        return given - self.answers.keys()

    @cached_property
    def tested_names(self) -> set[str]:
        return read_by(each for index in self.tests for each in self.code(index))

    @cached_property
    def patched(self) -> set[str]:
        """The attributes that the homework's own code sets, as in `builtins.input = ...`."""
        nodes = (node for each in self._program(answers=False) for node in ast.walk(each.node))
        return {n.attr for n in nodes if isinstance(n, ast.Attribute) and type(n.ctx) is ast.Store}

    @cached_property
    def has_hidden_tests(self) -> bool:
        return any(each.is_hidden for each in self._program(answers=False))

    @cached_property
    def uses_selfcheck(self) -> bool:
        return any(name.startswith("nlpcourse.selfcheck") for name in self.imports())

    def code(self, index: int, *, hidden: bool = True) -> tuple[Statement, ...]:
        cell = (self.master if hidden else self.released).cells[index]
        return statements(cell.source) if cell.is_code else ()

    def gives(self, statement: Statement) -> bool:
        """Whether a given cell has this very statement."""
        names = statement.binds & self.given_names
        return bool(names) and statement.text in self._given_texts

    def is_check(self, statement: Statement) -> bool:
        return bool(statement.mentions & self._checkers) and not statement.binds

    def imports(self) -> Iterator[str]:
        for index in range(len(self.master.cells)):
            yield from (name for each in self.code(index) for name in each.imports())

    @cached_property
    def _given_texts(self) -> set[str]:
        return {each.text for each in self._program(answers=False)}

    @cached_property
    def _checkers(self) -> set[str]:
        """`check`, and the master's own functions that call it."""
        names = {"check"} if self.uses_selfcheck else set()
        for each in self._program(answers=False):
            if each.is_definition and each.mentions & names:
                names |= each.binds
        return names

    def _program(self, *, answers: bool) -> list[Statement]:
        cells = enumerate(self.master.cells)
        return [each for at, cell in cells if cell.is_answer == answers for each in self.code(at)]
