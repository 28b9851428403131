"""Starts workers. On Linux one process imports the homework's libraries, and each worker is a fork.

That process has a clean environment, and never sees a test or a submission.
"""

import gc
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import IO

import nlpcourse
from nlpcourse.data.cache import cache_dir
from nlpcourse.selfcheck.jupyter import GRADING
from nlpcourse.selfcheck.loader.reach import home_in, nltk_data

CAN_FORK = sys.platform == "linux"
START = "from nlpcourse.selfcheck.loader.launcher import serve; serve()"

Confinement = tuple[str, object]  # "module:function", and its argument as plain data


class Launcher:
    """It has one worker at a time. Its processes and its folder go when it does."""

    def __init__(self, imports: Iterable[str], confinement: Confinement | None) -> None:
        self.confinement = confinement
        self._imports = sorted({*imports, *(confinement[0].split(":")[:1] if confinement else [])})
        self._process: subprocess.Popen[bytes] | None = None

    def prepare(self) -> Path:
        """Get ready for a worker, without waiting. Returns a folder for temporary files."""
        if self._process is None or self._process.poll() is not None:
            self._folder = Path(tempfile.mkdtemp(prefix="nlpcourse-"))
            self._socket, theirs = socket.socketpair()
            with theirs:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", START, "fork" * CAN_FORK, *self._imports],
                    stdin=theirs.fileno() if CAN_FORK else subprocess.PIPE,
                    stdout=subprocess.DEVNULL if CAN_FORK else subprocess.PIPE,
                    cwd=self._folder,
                    env=_environment(self._folder),
                    start_new_session=True,
                )
            self._close = weakref.finalize(self, _close, self._process, self._socket, self._folder)
        return self._folder

    def start(self) -> tuple[int, IO[bytes], IO[bytes]]:
        """A new worker's process id, and the pipes to it and from it."""
        self.prepare()
        assert self._process
        if self._process.stdin and self._process.stdout:
            return self._process.pid, self._process.stdin, self._process.stdout
        (their_input, requests), (replies, their_output) = os.pipe(), os.pipe()
        pipes = os.fdopen(requests, "wb"), os.fdopen(replies, "rb")
        try:
            socket.send_fds(self._socket, [b"s"], [their_input, their_output])
        finally:
            os.close(their_input)
            os.close(their_output)
        return self._answer(), *pipes

    def end(self) -> int:
        """Kill the worker if it lives. Returns its exit code, which is negative for a signal."""
        assert self._process
        if self._process.stdin:
            self._close()
            return self._process.wait()
        self._socket.sendall(b"e")
        return self._answer()

    def close(self) -> None:
        if self._process:
            self._close()

    def _answer(self) -> int:
        if not (answer := self._socket.recv(20)):
            raise BrokenPipeError("the process that starts workers has gone")
        return int(answer)


@contextmanager
def without_collection() -> Iterator[None]:
    """For imports. What they make stays, so a search for garbage only slows starts and forks."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def serve() -> None:
    folder, (_, fork, *imports) = Path.cwd(), sys.argv
    pipes = [os.dup(0), os.dup(1)]
    for descriptor in (0, 1):  # whatever is printed goes nowhere, and input() finds nothing to read
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    with without_collection():
        from nlpcourse.selfcheck.loader.worker import Worker

        worker = Worker(folder)
        os.dup2(1, 2)
        for name in imports:
            with suppress(BaseException):  # the notebook will meet the same error in its place
                import_module(name)
    if not fork:
        return worker.serve(*pipes)

    grader = socket.socket(fileno=pipes[0])
    with suppress(OSError):
        while pipes := socket.recv_fds(grader, 1, 2)[1]:
            if (pid := os.fork()) == 0:
                try:
                    grader.close()
                    worker.serve(*pipes)
                finally:
                    os._exit(1)
            try:
                for pipe in pipes:
                    os.close(pipe)
                grader.sendall(b"%d" % pid)
                grader.recv(1)
            finally:
                os.kill(pid, signal.SIGKILL)
            grader.sendall(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
    shutil.rmtree(folder, ignore_errors=True)  # the grader may have been killed
    os._exit(0)


def _close(process: subprocess.Popen[bytes], connection: socket.socket, folder: Path) -> None:
    connection.close()
    process.kill()
    process.wait()
    shutil.rmtree(folder, ignore_errors=True)


def _environment(folder: Path) -> dict[str, str]:
    """Little of the user's: an instructor's variables may hold the term's seed, or passwords."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in ("SYSTEMROOT", "LD_LIBRARY_PATH") or name.startswith("OPENBLAS_")
    }
    # The current folder may hold modules of the student's own, which grading would not have.
    ours = Path(nlpcourse.__file__).parents[1]
    packages = [
        path for path in sys.path if path and (Path(path) != Path.cwd() or ours.samefile("."))
    ]
    return {
        **kept,
        **GRADING,
        **home_in(folder),
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join([*packages, str(ours)]),
        "JOBLIB_MULTIPROCESSING": "0",  # so that n_jobs=-1 runs in this one process
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "NLPCOURSE_CACHE": str(cache_dir()),
        "NLTK_DATA": str(nltk_data()),
    }
