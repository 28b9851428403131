"""An error in the student's process, as plain data, and as an exception again outside it."""

import builtins
import errno
import traceback
from typing import Any, NamedTuple

from nlpcourse.selfcheck import CheckFailed, guard
from nlpcourse.selfcheck.jupyter import in_hidden_test

EXHAUSTED = {errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE}


class MachineFault(BaseException):
    """Nothing that the student did. Not an Exception, so that no test takes it for a failure."""


def is_exhaustion(error: BaseException | None) -> bool:
    """Whether a full or failing disk is behind this error."""
    while error and getattr(error, "errno", None) not in EXHAUSTED:
        error = error.__context__
    return error is not None


class Raised(NamedTuple):
    kinds: str  # the names of its class and that class's bases
    description: str
    without_data: str
    for_student: str  # if a test raised it
    for_instructor: str
    line: int  # of a syntax error
    is_exhaustion: bool

    @classmethod
    def of(cls, error: BaseException, test: str) -> "Raised":
        kinds = " ".join(kind.__name__ for kind in type(error).__mro__)
        description, line = guard.describe(error), 0
        if isinstance(error, SyntaxError):
            description, line = (
                f"{error.msg}:  {(error.text or '').strip()[:200]}",
                error.lineno or 0,
            )
        brief = guard.describe(error, with_data=False)
        return cls(kinds, description, brief, *explain(error, test), line, is_exhaustion(error))

    @classmethod
    def read(cls, details: Any) -> "Raised":
        """The student's code could have written this, so nothing about it is taken on trust."""
        *texts, line, exhaustion = details
        fields: list[Any] = [str(text)[:2000].encode(errors="replace").decode() for text in texts]
        return cls._make([*fields, int(line), bool(exhaustion)])

    @property
    def kind(self) -> str:
        return self.kinds.partition(" ")[0][:50]

    def is_a(self, *kinds: str) -> bool:
        return not set(kinds).isdisjoint(self.kinds.split())

    def rebuilt(self) -> Exception:
        """Of the same built-in kind, so that a test can expect a ValueError."""
        names = [name for name in self.kinds.split() if name.isidentifier()] or ["Exception"]
        kinds = [getattr(builtins, name, None) for name in names if "Group" not in name]
        bases = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Exception)]
        error_type: Any = type(names[0][:50], (bases[0] if bases else Exception,), {})
        error: Exception = error_type.__new__(error_type)
        error.args, vars(error)["descriptions"] = (
            (self.description,),
            (self.without_data, self.description),
        )
        return error


def explain(error: BaseException, test: str) -> tuple[str, str]:
    """Why a test failed: for the student, with no hidden line or value, and for the instructor."""
    if isinstance(error, CheckFailed):
        return str(error), error.details
    places, is_assert = (
        list(traceback.walk_tb(error.__traceback__)),
        isinstance(error, AssertionError),
    )
    frames = [frame for frame in traceback.StackSummary.extract(iter(places)) if frame.line]
    lines = [frame.line for frame in frames if frame.name == "<module>" and str(frame.line) in test]
    reason = str(error)[:500] if is_assert else guard.describe(error)
    whole = f"✗ {str(lines[0])[:300] if lines else 'A test failed.'}\n{reason}".strip()
    if not in_hidden_test(places):
        return whole, whole
    if not is_assert:
        reason = guard.describe(error, with_data=False)
    elif reason not in test:  # then it is not the author's fixed message, and may hold a value
        reason = ""
    return f"✗ A hidden test failed.\n{reason}".strip(), whole
