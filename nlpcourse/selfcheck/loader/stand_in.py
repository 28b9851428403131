"""A student's functions and values, as a test sees them from outside the student's process."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.loader.session import Session, StudentError
from nlpcourse.selfcheck.timer import Stopped


def lookup(session: Session, name: str) -> object:
    is_function, value = _ask_about(session, name, ("get", name))
    return StandIn(session, name) if is_function else value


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
        result, afterwards = _ask_about(self._session, self.__name__, request, seconds, helpers)
        _copy_into(tuple(arguments), afterwards)
        return result

    def uses(self) -> dict[str, object]:
        with suppress(Exception, Stopped):
            return dict.fromkeys(map(str, self._session.ask(("uses", self.__name__))))
        return {}


def _ask_about(session: Session, name: str, *request: Any) -> Any:
    try:
        return session.ask(*request)
    except Stopped as stop:
        session.note_failure(name, stop)
        raise
    except StudentError as error:
        session.note_failure(name, error.raised)
        raise error.raised.rebuilt() from None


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
