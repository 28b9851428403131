"""Plain data as JSON: all that a graded function may take or return.

A trip through here leaves only built-in types and numeric arrays, so a result can neither claim to
equal everything nor run code in whoever reads it.
"""

import base64
import json
import sys
from collections import deque
from collections.abc import Callable
from fractions import Fraction
from typing import Any

MAX_DEPTH = 50
ATOMS = (str, int, float, type(None))
NUMERIC_KINDS = "biuf"


class NotPlain(TypeError):
    pass


def dumps(value: object) -> str:
    return json.dumps(_tagged(value, MAX_DEPTH), separators=(",", ":"))


def loads(text: str | bytes) -> Any:
    return json.loads(text, object_hook=_untagged)


def copy(value: object) -> Any:
    return loads(dumps(value))


def is_array(value: object) -> bool:
    numpy = sys.modules.get("numpy")  # whoever made an array has imported NumPy already
    return numpy is not None and isinstance(value, numpy.ndarray | numpy.generic)


def _tagged(value: Any, depth: int) -> object:
    if isinstance(value, ATOMS):
        return value
    if depth == 0:
        raise NotPlain(f"data nested more than {MAX_DEPTH} deep")
    if isinstance(value, (list, deque, range)):
        return [item if type(item) is str else _tagged(item, depth - 1) for item in value]
    if isinstance(value, tuple):
        return {"tuple": _tagged(list(value), depth)}
    if isinstance(value, dict):
        return {"dict": [_tagged(list(item), depth) for item in value.items()]}
    if isinstance(value, set | frozenset):
        return {"set": _tagged(sorted(value, key=repr), depth)}
    if isinstance(value, bytes | bytearray):
        return {"bytes": value.hex()}
    if isinstance(value, Fraction):
        return {"fraction": [value.numerator, value.denominator]}
    if is_array(value):
        if value.ndim == 0 or value.dtype.kind not in NUMERIC_KINDS:
            return _tagged(value.tolist(), depth - 1)
        return {"array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}
    raise NotPlain(f"a {type(value).__name__} object")


def _array(parts: list[Any]) -> object:
    import numpy as np

    dtype, shape, data = parts
    if np.dtype(str(dtype)).kind not in NUMERIC_KINDS:
        raise NotPlain(f"an array of {dtype}")
    return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()


_READERS: dict[str, Callable[[Any], object]] = {
    "tuple": tuple,
    "dict": dict,
    "set": set,
    "bytes": bytes.fromhex,
    "fraction": lambda parts: Fraction(int(parts[0]), int(parts[1])),
    "array": _array,
}


def _untagged(tagged: dict[str, Any]) -> object:
    [(tag, content)] = tagged.items()
    return _READERS[tag](content)
