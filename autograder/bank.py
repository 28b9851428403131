"""A homework's known answers: banks/NAME/wrong.py, and one banks/NAME/right_*.py for each style."""

import ast
import inspect
import runpy
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autograder.homework import Homework
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.code import bound_by, statements
from nlpcourse.selfcheck.mistakes import Mistake


@dataclass(frozen=True)
class WrongAnswer:
    function: str
    mistake: Mistake
    source: str


@dataclass
class Bank:
    probes: dict[str, list[tuple[Any, ...]]] = field(default_factory=dict)
    wrong_answers: list[WrongAnswer] = field(default_factory=list)
    right_answers: dict[str, str] = field(default_factory=dict)

    def probe(self, function: str, calls: Iterable[Iterable[Any]]) -> None:
        """Give the arguments on which this function's mistakes can be told apart."""
        self.probes.setdefault(function, []).extend(map(tuple, calls))

    def wrong(
        self, function: str, title: str, explanation: str, section: str
    ) -> Callable[..., Any]:
        """Mark a def as a wrong version of `function`. It may use any name of the solution."""

        def record(variant: Callable[..., Any]) -> Callable[..., Any]:
            [definition] = ast.parse(inspect.getsource(variant)).body
            assert isinstance(definition, ast.FunctionDef)
            definition.name, definition.decorator_list = function, []
            mistake = Mistake(title, explanation, section)
            self.wrong_answers.append(WrongAnswer(function, mistake, ast.unparse(definition)))
            return variant

        return record


def read_bank(folder: Path) -> Bank:
    path = folder / "wrong.py"
    try:
        bank: Bank = runpy.run_path(str(path))["bank"] if path.exists() else Bank()
    except Exception as error:
        raise CourseError(f"{path} does not define a bank: {error!r}") from error
    for right in sorted(folder.glob("right_*.py")):
        bank.right_answers[right.stem] = right.read_text(encoding="utf-8-sig")
    for wrong in bank.wrong_answers:
        if wrong.function not in bank.probes:
            raise CourseError(f"{path} has a wrong {wrong.function}, but no probes for it.")
    return bank


def solved(homework: Homework, override: str = "", notebook: str = "") -> Any:
    """A student copy with the solution typed in, and `override` in place of what it defines."""
    copy, replacements = homework.student_copy(notebook), list(statements(override))
    for cell, master in zip(copy.cells, homework.master(notebook).cells):
        if not cell.metadata.get("nbgrader", {}).get("solution"):
            continue
        cell.source = master.source
        if cell.cell_type == "code":
            defines = bound_by(statements(master.source))
            # Helpers and imports go in the first answer cell.
            elsewhere = homework.answers.keys() - defines
            here = [e for e in replacements if e.binds & defines or not e.binds & elsewhere]
            cell.source += "".join(f"\n\n\n{ast.unparse(each.node)}" for each in here)
            replacements = [each for each in replacements if each not in here]
    return copy


def solutions(homework: Homework, override: str = "") -> dict[str, Any]:
    return {name: solved(homework, override, name) for name in homework.notebooks}


def blanks(homework: Homework) -> dict[str, Any]:
    return {name: homework.student_copy(name) for name in homework.notebooks}
