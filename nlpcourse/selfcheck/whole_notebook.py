"""Runs a homework from top to bottom in a fresh kernel, as `nlpcourse check` does."""

import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from nlpcourse._io.notebooks import heading, parse_notebook
from nlpcourse.errors import CourseError

CELL_SECONDS = 120
WRITTEN_STUB = "YOUR ANSWER HERE"
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def check_notebook(path: Path, report: Callable[[str], None]) -> bool:
    """Report on each visible test, and return whether all passed. The file is not changed."""
    notebook = parse_notebook(path.read_bytes())
    tests = [cell for cell in notebook.cells if _is_test(cell)]
    if not tests:
        raise CourseError(f"{path.name} has no test cells. Is it a homework?")
    passed: list[str] = []
    failed: list[str] = []

    def report_cell(cell: Any, cell_index: int, execute_reply: dict[str, Any]) -> None:
        reply = execute_reply["content"]
        problem = _problem(reply) if reply["status"] == "error" else None
        if _is_test(cell):
            label = f"{cell.metadata.nbgrader.get('grade_id')}  {heading(cell.source)}".strip()
            report(f"FAIL  {label}\n{problem}\n" if problem else f"ok    {label}")
            (failed if problem else passed).append(label)
        elif problem and reply["ename"] != "NotImplementedError":
            report(f"note  cell {cell_index + 1} is not a test, but it failed\n{problem}\n")

    client = NotebookClient(
        notebook, timeout=CELL_SECONDS, allow_errors=True, on_cell_executed=report_cell
    )
    try:
        client.execute(cwd=str(path.resolve().parent), stderr=subprocess.DEVNULL)
    except CellTimeoutError:
        report(f"FAIL  The next cell ran for over {CELL_SECONDS} s, so the check stopped there.")
    except DeadKernelError:
        report("FAIL  The next cell crashed Python, so the check stopped there.")

    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.strip() == WRITTEN_STUB:
            report("note  A written answer is still blank.")
    report(f"{len(passed)} of {len(tests)} test cells passed.")
    if len(failed) > 1:
        report(f"One bug can fail many cells, so start with the first: {failed[0]}")
    return len(passed) == len(tests)


def _is_test(cell: Any) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    is_marked = flags.get("grade") and flags.get("points") and not flags.get("solution")
    return cell.cell_type == "code" and bool(is_marked)


def _problem(reply: dict[str, Any]) -> str:
    prefix = "" if reply["ename"] == "CheckFailed" else f"{reply['ename']}: "
    lines = COLOUR_CODE.sub("", prefix + reply["evalue"]).splitlines()
    return "\n".join(f"      {line}" for line in lines)
