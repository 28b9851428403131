"""Names a known mistake from how a function answers a set of probes.

The file beside a homework holds the probes and each mistake's answers to them, and no code. One
input cannot tell mistakes apart, so a mistake is named only when every answer matches.
"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from nlpcourse.selfcheck import plain
from nlpcourse.selfcheck.compare import difference
from nlpcourse.selfcheck.jupyter import is_being_graded, notebook_path
from nlpcourse.workspace import course_files

FILE_NAME = "known-mistakes.json"


@dataclass(frozen=True)
class Mistake:
    title: str
    explanation: str
    section: str

    def __str__(self) -> str:
        return f"Likely mistake: {self.title}. {self.explanation} See {self.section}."


def answers_to(call: Callable[[Any], Any], probes: list[tuple[Any, ...]]) -> list[Any]:
    """What `call` returns for each probe's arguments, or the kind of error that it raises."""

    def answer(arguments: tuple[Any, ...]) -> Any:
        try:
            return plain.copy(call(plain.copy(arguments)))
        except Exception as error:
            return {"raises": type(error).__name__}

    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        return [answer(arguments) for arguments in probes]


def diagnose(name: str, call: Callable[[Any], Any]) -> Mistake | None:
    files = (_read(path.read_bytes()) for path in _files() if path.is_file())
    if known := next((mistakes[name] for mistakes in files if name in mistakes), None):
        answers = answers_to(call, known["probes"])
        for description, wrong_answers in known["mistakes"]:
            if difference(wrong_answers, answers) is None:
                return Mistake(*description)
    return None


def _files() -> Iterator[Path]:
    """A student may have moved the notebook, or changed folder. The grader has done neither."""
    yield Path(FILE_NAME)
    if not is_being_graded():
        if notebook := notebook_path():
            yield notebook.with_name(FILE_NAME)
        first_folder = getattr(sys.modules["__main__"], "_dh", ["."])[0]  # IPython keeps this
        yield Path(first_folder, FILE_NAME)
        yield from sorted(course_files().glob(f"homework/*/{FILE_NAME}"))


@lru_cache(maxsize=4)
def _read(content: bytes) -> dict[str, Any]:
    return plain.loads(content)
