"""The grader's end of a worker: it sends requests, and watches the limits while it waits."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.confine import Policy
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import guard, plain

Helpers = dict[str, guard.Function]

POLL_SECONDS = 0.05
AWAKE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
MAX_MEMORY = 2**30
MAX_THREADS = 32
MAX_SCRATCH_BYTES = 64 * 2**20
MAX_SCRATCH_FILES = 1_000
MAX_REPLY_BYTES = 16 * 2**20
START_WORKER = "from autograder.sandbox.worker import Worker; Worker().serve()"
START_SECONDS = 30.0
TOO_MUCH_MEMORY = f"It used over {MAX_MEMORY // 2**30} GB of memory."


class Process:
    """A request that passes a limit kills the process and raises guard.Stopped."""

    def __init__(self, policy: Policy | None, files: dict[Path, bytes]) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="autograder-"))
        for path, content in files.items():
            write_whole(self.scratch / path, content)
        self._given = self._scratch_use()
        self._pipe_thread = ThreadPoolExecutor(1)  # Windows cannot wait on a pipe with a timeout
        self._child = psutil.Popen(
            [sys.executable, "-SP", "-c", START_WORKER],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=self.scratch,
            env=_environment(self.scratch),
            start_new_session=True,
        )
        self._cpu_used = self.seconds_used = 0.0
        try:
            self.ask(policy, START_SECONDS)
        except guard.Stopped as error:
            raise CourseError("The process for students' code did not start.") from error

    def ask(self, request: object, seconds: float, helpers: Helpers | None = None) -> Any:
        """(status, details). The limit is on CPU time and sleep, the helpers' time included."""
        allowed = self.seconds_used + seconds
        give_up = time.monotonic() + 100 * seconds  # for a system that misreports sleep
        try:
            while True:
                exchange = self._pipe_thread.submit(self._exchange, request)
                is_done = False
                while not is_done:
                    is_done = bool(wait([exchange], POLL_SECONDS).done)
                    # Waiting for a busy processor is neither CPU time nor sleep, and costs nothing.
                    if not is_done and self._child.status() not in AWAKE:
                        self.seconds_used += POLL_SECONDS
                    self._check_limits()
                    if self.seconds_used > allowed or time.monotonic() > give_up:
                        raise guard.Stopped(guard.too_slow(seconds))
                started = time.thread_time()
                status, details = _read_reply(exchange.result())
                if status != "help":
                    return status, details
                request = _help(helpers or {}, details)
                self.seconds_used += time.thread_time() - started
        except (OSError, psutil.Error):
            self.close()
            raise guard.Stopped("It made Python crash or quit.") from None
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(psutil.Error):
            for process in [*self._child.children(recursive=True), self._child]:
                process.kill()
        self._child.wait()
        self._pipe_thread.shutdown(wait=False)
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _exchange(self, request: object) -> bytes:
        self._child.stdin.write(plain.dumps(request).encode() + b"\n")
        self._child.stdin.flush()
        if not (reply := self._child.stdout.readline(MAX_REPLY_BYTES)):
            raise BrokenPipeError
        return bytes(reply)

    def _check_limits(self) -> None:
        # On Windows the python.exe of a virtual environment only launches the real one.
        family = [self._child, *(self._child.children() if sys.platform == "win32" else [])]
        cpu_used = sum(sum(process.cpu_times()[:2]) for process in family)
        if cpu_used == self._cpu_used:  # not a clock tick has passed, so the rest can wait
            return
        self.seconds_used += cpu_used - self._cpu_used
        self._cpu_used = cpu_used
        if sum(process.memory_info().rss for process in family) > MAX_MEMORY:
            raise guard.Stopped(TOO_MUCH_MEMORY)
        if self._child.num_threads() > MAX_THREADS:
            raise guard.Stopped(f"It started over {MAX_THREADS} threads.")
        files, size = (now - given for now, given in zip(self._scratch_use(), self._given))
        if files > MAX_SCRATCH_FILES or size > MAX_SCRATCH_BYTES:
            raise guard.Stopped("It wrote too much to disk.")

    def _scratch_use(self) -> tuple[int, int]:
        files, size, folders = 0, 0, [str(self.scratch)]
        while folders:
            with suppress(FileNotFoundError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat().st_size
                    folders += [entry.path] if entry.is_dir() else []
        return files, size


def _read_reply(reply: bytes) -> Any:
    if not reply.endswith(b"\n"):
        raise guard.Stopped(f"It returned over {MAX_REPLY_BYTES // 2**20} MB of data.")
    try:
        status, *details = plain.loads(reply)
    except Exception:  # the student's code can write anything at all to the pipe
        raise guard.Stopped("It gave a reply that could not be read.") from None
    if details[:1] == ["MemoryError"] and status == "error":
        raise guard.Stopped(TOO_MUCH_MEMORY)
    return status, details


def _help(helpers: Helpers, details: Any) -> list[object]:
    """[the helper's result], or [] if it cannot take these arguments."""
    try:
        name, arguments, keywords = details
        return [helpers[name](*arguments, **keywords)]
    except Exception:
        return []


def _environment(scratch: Path) -> dict[str, str]:
    """Nothing of the instructor's: their variables may hold the term's seed, or passwords."""
    kept = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    folders = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(scratch))
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    processor = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS_")}
    python = {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONHASHSEED": "0"}
    return (
        kept | folders | processor | one_thread | python | {"PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    )
