"""One run of a function over a check's cases."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.cases import Case
from nlpcourse.selfcheck.compare import difference, other_container, show
from nlpcourse.selfcheck.mistakes import Mistake, diagnose
from nlpcourse.selfcheck.timer import Stopped

WRONG_RESULT = "It returned a wrong result."
CHANGED_ARGUMENTS = "The result is right, but it changed its arguments. Leave them as they were."


@dataclass(frozen=True)
class Attempt:
    function: guard.Function
    name: str
    cases: Sequence[Case]
    cpu_seconds: float
    tolerance: float
    banned: Collection[str]
    right_version: guard.Function | None
    helpers: guard.Helpers = field(default_factory=dict)
    containers: list[str] = field(default_factory=list)  # where a right result had another one

    def helped_by(self, helpers: guard.Helpers) -> "Attempt":
        return replace(self, helpers=helpers)

    def call(self, arguments: Sequence[Any]) -> Any:
        return guard.call(self.function, arguments, self.cpu_seconds, self.helpers, self.banned)

    def first_failure(self) -> "Failure | None":
        """The smallest case goes first."""
        written = [(plain.dumps(example.arguments), example) for example in self.cases]
        for passed, (before, example) in enumerate(sorted(written, key=lambda each: len(each[0]))):
            arguments = plain.loads(before)
            try:
                got = plain.copy(self.call(arguments))
                has_changed = plain.dumps(arguments) != before
            except (Exception, SystemExit, Stopped) as error:
                problem, kind = guard.describe(error), guard.describe(error, with_data=False)
                has_hung = isinstance(error, Stopped)
                return Failure(self, example, passed, problem, kind, has_hung)
            if complaint := self._complaint(example, got):
                return Failure(self, example, passed, complaint, WRONG_RESULT)
            if has_changed:
                return Failure(self, example, passed, CHANGED_ARGUMENTS, CHANGED_ARGUMENTS)
        return None

    def _complaint(self, example: Case, got: Any) -> str | None:
        if example.judge:
            if complaint := example.judge(got):
                return f"  returned: {show(got)}\n{complaint}"
            if self.right_version and example is self.cases[0]:
                self._note_container(self.right_version(*plain.copy(example.arguments)), got)
            return None
        if found := difference(example.gives, got, self.tolerance):
            lines = [f"  expected: {show(example.gives)}", f"  returned: {show(got)}"]
            if got is None:
                lines.append("Is a return missing, or inside a loop or an if?")
            elif len(lines[0]) > 70:
                lines.append(f"First difference: {found}.")
            return "\n".join(lines)
        self._note_container(example.gives, got)
        return None

    def _note_container(self, right: Any, got: Any) -> None:
        if not self.containers and (container := other_container(right, got)):
            self.containers.append(container)


@dataclass(frozen=True)
class Failure:
    attempt: Attempt
    example: Case
    passed: int  # how many cases came before it
    problem: str
    kind: str  # the problem, without any value of the case
    has_hung: bool = False

    @property
    def message(self) -> str:
        arguments = ", ".join(map(show, self.example.arguments))
        return f"✗ {self.attempt.name}({arguments})\n{self.problem}"

    @property
    def without_data(self) -> str:
        return f"✗ {self.attempt.name} fails a hidden case of this kind.\n{self.kind}"

    def known_mistake(self) -> Mistake | None:
        try:
            return None if self.has_hung else diagnose(self.attempt.name, self.attempt.call)
        except (SystemExit, Stopped):
            return None
