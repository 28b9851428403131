"""What a check can learn about the notebook in which it runs."""

import linecache
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from types import FrameType

from nlpcourse.errors import CourseError

HIDDEN = "HIDDEN TESTS"
GRADING = {"NBGRADER_EXECUTION": "autograde"}  # as nbgrader sets it


def is_being_graded() -> bool:
    return GRADING.items() <= os.environ.items()


def is_hidden_line(lines: list[str], number: int) -> bool:
    """A cell magic such as %%time makes one line of its whole cell, markers and all."""
    above = "".join(lines[:number])
    return HIDDEN in "".join(lines[number - 1 : number]) or above.count(
        f"BEGIN {HIDDEN}"
    ) > above.count(f"END {HIDDEN}")


def in_hidden_test(places: Iterable[tuple[FrameType, int]]) -> bool:
    """Whether any line of this stack or traceback lies between nbgrader's two markers."""
    files = ((linecache.getlines(frame.f_code.co_filename), line) for frame, line in places)
    return any(is_hidden_line(lines, line) for lines, line in files)


def notebook_path() -> Path | None:
    """The notebook of this kernel, if JupyterLab or VS Code says which it is."""
    said = getattr(sys.modules["__main__"], "__vsc_ipynb_file__", None)
    path = Path(said or os.environ.get("JPY_SESSION_NAME", ""))
    return path if path.is_file() else None


def check_notebook(path: str | Path | None = None) -> None:
    """Run `nlpcourse check` on this notebook, as it was last saved."""
    if is_being_graded():
        return
    here = list(Path.cwd().glob("*.ipynb"))
    if not (path := path or notebook_path() or (here[0] if len(here) == 1 else None)):
        raise CourseError('Name your notebook, as in check_notebook("bpe.ipynb").')
    print(f"Checking {Path(path).name} as it was last saved ...", flush=True)
    done = subprocess.run(
        [sys.executable, "-P", "-m", "nlpcourse", "check", str(path)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        encoding="utf-8",
    )
    print(done.stdout, end="")
