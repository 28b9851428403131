"""The one limit on CPU time: for a check in Jupyter, a widget, `nlpcourse check` and the grader."""

import ctypes
import threading
import time
from collections.abc import Callable
from typing import Any

POLL_SECONDS = 0.05

_lock = threading.Lock()
_deadlines: dict[object, tuple[int, float]] = {}  # for each running action: its thread, and when
_watchers: list[threading.Thread] = []


class Stopped(BaseException):
    """The code hit a limit. Not an Exception, so that `except Exception` does not swallow it."""


def too_slow(cpu_seconds: float) -> str:
    return f"It passed the time limit of {cpu_seconds:g} s. Look for a loop that never ends."


def timed(action: Callable[[], Any], cpu_seconds: float) -> Any:
    """The action's result. Raises Stopped inside it once it has used this much CPU time."""
    key = object()
    try:
        try:
            with _lock:
                _deadlines[key] = threading.get_ident(), time.process_time() + cpu_seconds
                if not (_watchers and _watchers[0].is_alive()):
                    _watchers[:] = [threading.Thread(target=_watch, daemon=True)]
                    _watchers[0].start()
            return action()
        finally:
            with _lock:
                _deadlines.pop(key, None)
    except Stopped as stop:
        _deadlines.pop(key, None)  # it may have cut into the lines above
        raise Stopped(str(stop) or too_slow(cpu_seconds)) from None


def _watch() -> None:
    # A timer signal would be simpler, but Windows has none and widgets run off the main thread.
    idle = threading.Event()
    while not idle.wait(POLL_SECONDS):
        with _lock:
            if not _deadlines:
                _watchers.clear()
                return
            for thread, deadline in list(_deadlines.values()):
                if time.process_time() > deadline:
                    stop = ctypes.py_object(Stopped)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), stop)
