"""Finds where a result departs from the expected one, and shows values briefly."""

import math
from numbers import Real
from typing import Any

from nlpcourse.selfcheck.plain import is_array

TOLERANCE = 1e-6
SHOWN_CHARACTERS = 300


def difference(expected: Any, got: Any, tolerance: float = TOLERANCE, at: str = "") -> str | None:
    """The first difference in words, or None. Lists, tuples and arrays count as one kind."""
    if type(expected) is type(got) is str and expected == got:  # by far the commonest
        return None
    here = f"result{at}"
    if is_array(expected) and is_array(got) and expected.shape != got.shape:
        return f"{here} has shape {got.shape}, and should have shape {expected.shape}"
    expected, got = (value.tolist() if is_array(value) else value for value in (expected, got))

    if isinstance(expected, list | tuple) and isinstance(got, list | tuple):
        for index, (wanted, item) in enumerate(zip(expected, got)):
            if found := difference(wanted, item, tolerance, f"{at}[{index}]"):
                return found
        if len(expected) != len(got):
            return f"{here} has length {len(got)}, and should have length {len(expected)}"
        return None
    if isinstance(expected, dict) and isinstance(got, dict):
        for key, wanted in expected.items():
            if key not in got:
                return f"{here} lacks the key {show(key)}"
            if found := difference(wanted, got[key], tolerance, f"{at}[{show(key)}]"):
                return found
        extra = [key for key in got if key not in expected]
        return f"{here} should not have the key {show(extra[0])}" if extra else None
    if expected == got or _close(expected, got, tolerance):
        return None
    return f"{here} is {show(got)}, and should be {show(expected)}"


def other_container(expected: Any, got: Any) -> str | None:
    """The first place where a list stands for a tuple, say."""
    if (wanted := _container(expected)) != (found := _container(got)):
        return f"{found} where the task has {wanted}" if found and wanted else None
    if isinstance(expected, dict) and isinstance(got, dict):
        expected, got = list(expected.values()), [got.get(key) for key in expected]
    inner = map(other_container, expected, got) if isinstance(expected, list | tuple) else ()
    return next(filter(None, inner), None)


def _container(value: object) -> str:
    if isinstance(value, list | tuple):
        return "a list" if isinstance(value, list) else "a tuple"
    return "an array" if getattr(value, "ndim", 0) else ""


def _close(expected: object, got: object, tolerance: float) -> bool:
    if not (isinstance(expected, Real) and isinstance(got, Real)):
        return False
    if isinstance(expected, int) and isinstance(got, int):
        return False
    try:
        both_nan = math.isnan(expected) and math.isnan(got)
        return both_nan or math.isclose(expected, got, rel_tol=tolerance, abs_tol=tolerance / 1000)
    except OverflowError:
        return False


def show(value: object) -> str:
    text = " ".join(line.strip() for line in repr(value).splitlines())
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + " ..."
