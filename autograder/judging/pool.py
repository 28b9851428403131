"""Runs jobs on all cores. A job that fails, or even kills its process, spoils no other."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from nlpcourse._fast.compiled import cores
from nlpcourse.selfcheck.loader.faults import MachineFault

Item = TypeVar("Item")
Result = TypeVar("Result")

START = "fork" if sys.platform == "linux" else "spawn"  # a fork need not import anything again

_job: Callable[[Any], Any]


def run_all(
    job: Callable[[Item], Result], items: Sequence[Item], processes: int | None = None
) -> Generator[Result | BaseException, None, None]:
    """job(item), or the exception that it raised, for each item in order."""
    done, alone = 0, False
    while done < len(items):
        batch = items[done : done + 1] if alone else items[done:]
        size = min(processes or cores(), len(batch))
        pool = ProcessPoolExecutor(size, multiprocessing.get_context(START), _start, (job,))
        try:
            futures = [pool.submit(_run, item) for item in batch][::-1]
            while futures:
                error = futures[-1].exception()
                if isinstance(error, BrokenProcessPool) and not alone:
                    break  # some job killed its process; run this one alone to learn whether it did
                future, done = futures.pop(), done + 1
                yield error or future.result()
            alone = bool(futures)
        finally:
            pool.shutdown(cancel_futures=True)


def _start(job: Callable[[Any], Any]) -> None:
    global _job
    _job = job
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(item: Any) -> Any:
    try:
        return _job(item)
    except MachineFault:  # such as a process that was killed, which need not happen twice
        return _job(item)
