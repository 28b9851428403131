"""An error in the student's process, as plain data, and as an exception again outside it."""

import builtins
import errno
import traceback
from typing import Any, NamedTuple

from nlpcourse.selfcheck import CheckFailed, guard
from nlpcourse.selfcheck.jupyter import in_hidden_test

EXHAUSTED = {errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.ENFILE, errno.EROFS}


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
    in_test: str  # what to tell the student, if a test raised it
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
        return cls(kinds, description, brief, explain(error, test), line, is_exhaustion(error))

    @classmethod
    def read(cls, details: Any) -> "Raised":
        """The student's code could have written this, so nothing about it is taken on trust."""
        *texts, line, exhaustion = details
        kinds, description, brief, in_test = (
            str(text)[:2000].encode(errors="replace").decode() for text in texts
        )
        return cls(kinds, description, brief, in_test, int(line), bool(exhaustion))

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


def explain(error: BaseException, test: str) -> str:
    """Why a test failed. Of a hidden test, it shows no line and no value."""
    if isinstance(error, CheckFailed):
        return str(error)
    places = list(traceback.walk_tb(error.__traceback__))
    if in_hidden_test(places):
        is_authors = (
            isinstance(error, AssertionError) and str(error) in test
        )  # so it holds no value
        reason = str(error) if is_authors else guard.describe(error, with_data=False)
        return f"✗ A hidden test failed.\n{reason.removeprefix('It raised AssertionError')}".strip()
    lines = (
        frame for frame in traceback.StackSummary.extract(iter(places)) if frame.name == "<module>"
    )
    line = next(
        (frame.line for frame in lines if frame.line and frame.line in test), "A test failed."
    )
    reason = str(error)[:500] if isinstance(error, AssertionError) else guard.describe(error)
    return f"✗ {line[:300]}\n{reason}".strip()
