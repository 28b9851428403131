"""Runs cases against a student's function, and explains the smallest one that fails."""

import sys
import traceback
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import guard
from nlpcourse.selfcheck.attempt import Attempt, Failure
from nlpcourse.selfcheck.cases import Case
from nlpcourse.selfcheck.compare import TOLERANCE
from nlpcourse.selfcheck.guard import Function, Helpers
from nlpcourse.selfcheck.jupyter import in_hidden_test, is_being_graded
from nlpcourse.selfcheck.mistakes import Mistake


class CheckFailed(AssertionError):
    def __init__(self, message: str, mistake: Mistake | None = None, details: str = "") -> None:
        super().__init__(message)
        self.mistake = mistake
        self.details = details  # with the hidden case, for the instructor alone

    def _render_traceback_(self) -> list[str]:
        # Jupyter shows this in place of a traceback, which would quote the hidden tests.
        return str(self).splitlines()


@dataclass(frozen=True)
class Fault:
    """What a check found in a function. It holds until the function or a helper is defined anew."""

    function: Function
    uses: dict[str, object]
    has_hung: bool

    def holds_for(self, function: object) -> bool:
        if function is not self.function:
            return False
        now = guard.uses(self.function)
        return all(self.uses.get(name, self) is value for name, value in now.items())


@dataclass
class History:
    """What the checks of one notebook have been told, and have found."""

    banned: Collection[str] = guard.LIBRARIES
    right_versions: Helpers = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)
    checked: dict[str, Function] = field(default_factory=dict)
    containers: dict[str, str] = field(default_factory=dict)  # such as a list for a tuple
    rescued: dict[str, list[str]] = field(default_factory=dict)  # from a helper's other container
    suspected: dict[str, list[str]] = field(default_factory=dict)  # see `_suspects`


def history_of(notebook: dict[str, Any]) -> History:
    return notebook.setdefault("__selfcheck__", History())


def ban(*packages: str) -> None:
    """Name the packages that this homework's checked functions must not call, or none at all."""
    history_of(sys._getframe(1).f_globals).banned = frozenset(packages)


def carry_forward(**right_versions: Function) -> None:
    """Make one bug cost points once. Call this in a hidden test, with a right version of a task.

    A later function that fails with the student's own version gets another try with this one.
    """
    history_of(sys._getframe(1).f_globals).right_versions.update(right_versions)


def check(
    function: Function,
    *cases: Case,
    cpu_seconds: float = guard.CPU_SECONDS,
    tolerance: float = TOLERANCE,
) -> None:
    """Pass with one line of output, or raise CheckFailed. The limit holds for each call."""
    if not cases:
        raise CourseError("check() needs at least one case.")
    name, notebook = getattr(function, "__name__", "your function"), sys._getframe(1).f_globals
    history = history_of(notebook)
    faults = {
        other: fault
        for other, fault in history.faults.items()
        if fault.holds_for(function if other == name else notebook.get(other))
    }
    if (earlier := faults.pop(name, None)) and earlier.has_hung:
        raise CheckFailed(
            f"✗ {name} hit a limit in an earlier check, so it was not called again.\n"
            "Mend it or the helper that it calls, and run that cell once more."
        )
    if history.checked.get(name) is not function:
        history.checked[name] = function
        history.containers.pop(name, None)

    right_version = history.right_versions.get(name)
    attempt = Attempt(function, name, cases, cpu_seconds, tolerance, history.banned, right_version)
    failure = _best_failure(attempt, history, faults)
    if attempt.containers:
        history.containers[name] = attempt.containers[0]
    if not failure:
        print(f"✓ {name} passed {len(cases)} {'case' if len(cases) == 1 else 'cases'}.")
        return

    used = guard.uses(function)
    history.faults[name] = Fault(function, used, failure.has_hung)
    own = [other for other in used if other != name and other not in failure.attempt.helpers]
    advice = [
        f"It calls {other}, which returns {history.containers[other]}. That may be the cause."
        for other in own
        if other in history.containers and history.checked[other] is notebook.get(other)
    ]
    if failing := [other for other in own if other in faults]:
        advice += [f"It may depend on a function that also fails: mend {', '.join(failing)} first."]
    # A helper's fault can make a right function behave exactly like a known wrong one.
    if mistake := None if advice else failure.known_mistake():
        advice.append(str(mistake))
    if not mistake and (suspects := _suspects(failure, history, own)):
        history.suspected[name] = suspects
        advice += [f"It passes with a right {suspects[0]}. Look at yours, and at how you call it."]
    is_secret = is_being_graded() and in_hidden_test(traceback.walk_stack(sys._getframe()))
    message = failure.without_data if is_secret else failure.message
    raise CheckFailed("\n".join([message, *advice]), mistake, failure.message)


def _best_failure(attempt: Attempt, history: History, faults: dict[str, Fault]) -> Failure | None:
    """None if the function passes, with its own helpers or with right versions of faulty ones."""

    def failure_with(names: list[str]) -> Failure | None:
        return attempt.helped_by({n: history.right_versions[n] for n in names}).first_failure()

    failed = [name for name in faults if name in history.right_versions]
    # The student's own helpers go first, since the function may rely on some detail of theirs.
    first = failed if any(faults[name].has_hung for name in failed) else []
    if not (failure := failure_with(first)):
        return None
    used = guard.uses(attempt.function).keys() & history.right_versions.keys() - {attempt.name}
    odd = sorted(used & history.containers.keys() - set(failed))
    tries = [failed] if failed != first and (used & set(failed) or not failure.has_hung) else []
    failures = [failure]
    for names in tries + [failed + odd] * bool(odd):
        if not (failure := failure_with(names)):
            history.rescued |= {attempt.name: odd} if names != failed else {}
            return None
        failures.append(failure)
    # The try that got furthest, with the most help, shows the function's own fault.
    return max(failures, key=lambda each: (each.passed, len(each.attempt.helpers)))


def _suspects(failure: Failure, history: History, own: list[str]) -> list[str]:
    """Helpers that passed their checks, though the function passes with a right version.

    No marks follow from this, since the function may be calling them in a way of its own.
    """
    attempt, right = failure.attempt, history.right_versions
    return [
        name
        for name in own
        if name in right and name in history.checked and not failure.has_hung
        if not attempt.helped_by(attempt.helpers | {name: right[name]}).first_failure()
    ]
