"""Compiles a plain Python kernel with numba, the first time that a large input needs it."""

import math
import os
from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

Kernel = TypeVar("Kernel", bound=Callable[..., object])

# Plain Python takes about this many steps of an inner loop while numba would load.
WORTH_COMPILING = 200_000


def is_large(steps: float) -> bool:
    return steps > WORTH_COMPILING


def compiled(kernel: Kernel, steps: float = math.inf) -> Kernel:
    """The kernel as machine code, or unchanged for a small job, so that toys stay instant."""
    return cast(Kernel, _compile(kernel)) if is_large(steps) else kernel


def cores() -> int:
    """How many this process may use, which on a shared server is fewer than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _compile(kernel: Callable[..., object]) -> Callable[..., object]:
    import numba

    return numba.njit(cache=True, nogil=True)(kernel)
