"""The outer end of a worker: it sends requests, and kills a worker that passes a limit."""

import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.loader.faults import MachineFault
from nlpcourse.selfcheck.loader.launcher import Launcher
from nlpcourse.selfcheck.timer import POLL_SECONDS, Stopped, too_slow

Files = Mapping[Path, Path]  # a name in the notebook's folder: the file to copy there

GRACE_SECONDS = 0.5  # the worker's own timer goes first, and leaves the notebook's state alive
START_SECONDS = 120.0
MAX_MEMORY = 2 * 2**30
MAX_THREADS = 32
MAX_SCRATCH_BYTES = 64 * 2**20
MAX_SCRATCH_FILES = 1_000
MAX_REPLY_BYTES = 16 * 2**20
TOO_MUCH_MEMORY = f"It used over {MAX_MEMORY // 2**30} GB of memory."
# A confined worker cannot send a signal, not even to itself.
FROM_OUTSIDE = {-getattr(signal, name, 9) for name in ("SIGKILL", "SIGTERM", "SIGHUP", "SIGINT")}


@contextmanager
def blaming_the_machine() -> Iterator[None]:
    try:
        yield
    except (OSError, MemoryError, psutil.Error) as error:
        raise MachineFault(f"{type(error).__name__}: {error}") from error


def copy_files(files: Files, folder: Path) -> None:
    for name, source in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / name)


class Process:
    """A request that passes a limit ends the process and raises Stopped."""

    def __init__(self, launcher: Launcher, files: Files, settings: dict[str, object]) -> None:
        self._launcher, self._lock, self._ended = launcher, threading.Lock(), threading.Event()
        self._allowed: float | None = None  # while a request is under way
        self._stop: BaseException | None = None
        with blaming_the_machine():
            self.scratch = Path(tempfile.mkdtemp(dir=launcher.prepare()))
            copy_files(files, self.scratch)
            self._given = self._scratch_use()
            pid, self._requests, self._replies = launcher.start()
            self._child = psutil.Process(pid)
        self._cpu_used = self.seconds_used = 0.0
        threading.Thread(target=self._watch, daemon=True).start()
        try:
            status, details = self.ask(
                ("start", str(self.scratch), launcher.confinement, settings), START_SECONDS
            )
        except Stopped as stop:
            status, details = "error", stop
        if status != "ok":
            self.close()
            raise MachineFault(f"The process for the notebook did not start: {details}")

    def ask(self, request: object, seconds: float, helpers: guard.Helpers | None = None) -> Any:
        """(status, details). The limit is on CPU time and sleep."""
        line, allowed = plain.dumps(request), self.seconds_used + seconds + GRACE_SECONDS
        self._too_slow, self._give_up = too_slow(seconds), time.monotonic() + 100 * seconds
        try:
            while (reply := self._exchange(line, allowed))[0] == "help":
                line = _help(helpers or {}, reply[1])
            return reply
        except BaseException:
            self.close()
            raise

    def close(self) -> int | None:
        """The worker's exit code."""
        if self._ended.is_set():
            return None
        self._ended.set()
        self._kill()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        with blaming_the_machine():
            return self._launcher.end()

    def _exchange(self, line: str, allowed: float) -> tuple[Any, Any]:
        self._allowed, reply = allowed, b""
        with suppress(OSError):
            self._requests.write(line.encode() + b"\n")
            self._requests.flush()
            reply = self._replies.readline(MAX_REPLY_BYTES)
        self._measure(slept=0)
        self._allowed = None
        if self._stop:
            raise self._stop
        if len(reply) == MAX_REPLY_BYTES:
            raise Stopped(f"It returned over {MAX_REPLY_BYTES // 2**20} MB of data.")
        if not reply.endswith(b"\n"):
            if self._has_died() and self.close() in FROM_OUTSIDE:
                raise MachineFault("The notebook's process was killed from outside.")
            raise Stopped("It crashed Python, or quit.")
        try:
            status, details = plain.loads(reply)
        except Exception:  # the student's code can write anything at all to the pipe
            raise Stopped("It gave a reply that could not be read.") from None
        return status, details

    def _has_died(self) -> bool:
        """It may only have closed its end of the pipe."""
        with suppress(psutil.NoSuchProcess):
            for _ in range(100):
                if self._child.status() == psutil.STATUS_ZOMBIE:
                    return True
                time.sleep(POLL_SECONDS)
            return False
        return True

    def _watch(self) -> None:
        # Waiting for a busy processor is neither CPU time nor sleep, and costs nothing.
        with suppress(psutil.Error):
            while not self._ended.wait(POLL_SECONDS):
                is_asleep = self._allowed and self._child.status() == psutil.STATUS_SLEEPING
                self._measure(slept=POLL_SECONDS if is_asleep else 0)

    def _measure(self, slept: float) -> None:
        with self._lock, suppress(psutil.Error):
            # On Windows the python.exe of a virtual environment only launches the real one.
            family = [self._child, *(self._child.children() if sys.platform == "win32" else [])]
            cpu_used = sum(sum(process.cpu_times()[:2]) for process in family)
            worked, self._cpu_used = cpu_used - self._cpu_used, cpu_used
            self.seconds_used += max(worked, slept)
            allowed = self._allowed
            if allowed and self.seconds_used > allowed:
                self._stop = Stopped(self._too_slow)
            elif allowed and time.monotonic() > self._give_up:
                self._stop = MachineFault("The notebook's process got no time to run.")
            elif worked and (excess := self._excess(family)):
                self._stop = Stopped(excess)
            if self._stop:
                self._kill()

    def _excess(self, family: list[psutil.Process]) -> str:
        if sum(process.memory_info().rss for process in family) > MAX_MEMORY:
            return TOO_MUCH_MEMORY
        if self._child.num_threads() > MAX_THREADS:
            return f"It started over {MAX_THREADS} threads."
        files, size = (now - given for now, given in zip(self._scratch_use(), self._given))
        return "It wrote too much to disk." * (
            files > MAX_SCRATCH_FILES or size > MAX_SCRATCH_BYTES
        )

    def _kill(self) -> None:
        with suppress(psutil.Error):
            for process in [*self._child.children(recursive=True), self._child]:
                process.kill()

    def _scratch_use(self) -> tuple[int, int]:
        files, size, folders = 0, 0, [str(self.scratch)]
        while folders:
            with suppress(OSError), os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files, size = files + 1, size + entry.stat().st_size
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        return files, size


def _help(helpers: guard.Helpers, details: Any) -> str:
    """[the helper's result], or [] if it cannot take these arguments."""
    try:
        name, arguments, keywords = details
        return plain.dumps([helpers[name](*arguments, **keywords)])
    except Exception:
        return "[]"
