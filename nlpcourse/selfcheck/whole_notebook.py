"""`nlpcourse check`: grades a homework notebook on its visible tests, as the grader would."""

import json
import re
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from nlpcourse._io.notebooks import MAX_BYTES, Notebook, notebook_from, parse_notebook
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader import reach
from nlpcourse.selfcheck.loader.align import Alignment, likeness
from nlpcourse.selfcheck.loader.faults import MachineFault
from nlpcourse.selfcheck.loader.judge import Judge
from nlpcourse.selfcheck.loader.launcher import Launcher
from nlpcourse.selfcheck.loader.sheet import Sheet
from nlpcourse.selfcheck.mistakes import FILE_NAME
from nlpcourse.workspace import course_files

WRITTEN_STUB = "YOUR ANSWER HERE"
MAX_FILES = 200
SAME_HOMEWORK = 0.6  # the likeness above which a notebook is a copy of one of the course's


def run_visible_tests(path: Path, say: Callable[[str], None]) -> bool:
    """Report on each test, and return whether all is well. No file of the student's is changed."""
    notebook, folder = parse_notebook(path.read_bytes()), path.resolve().parent
    sheet, files = _homework_of(notebook, folder)
    if not sheet.tests:
        raise CourseError(f"{path.name} has no test cells. Is it a homework?")
    submission = Alignment(sheet, notebook)
    rehearsal = ("nlpcourse.selfcheck.loader.reach:rehearse", list(map(str, reach.readable())))
    launcher, names = Launcher(sheet.imports(), rehearsal), [c.name for c in sheet.tests.values()]
    try:
        report = Judge(submission, launcher, files, trusted=names).report()
    except MachineFault as fault:
        raise CourseError(f"This computer could not finish the check. {fault}") from None
    finally:
        launcher.close()  # a student's kernel lives on, and may check many times

    failed = []
    for cell in sheet.tests.values():
        label, message = f"{cell.name}  {cell.heading}".strip(), report.outcomes[cell.name].message
        say(
            f"FAIL  {label}\n{textwrap.indent(message, ' ' * 6)}\n" if message else f"ok    {label}"
        )
        failed += [label] if message else []
    said = [note.text for note in report.notes if note.text]
    messages = said + [outcome.message for outcome in report.outcomes.values()]
    for note in [*said, *_left_behind(folder, files, messages), *_changes(submission)]:
        say(f"note  {textwrap.indent(note, ' ' * 6).lstrip()}")
    say(f"{len(sheet.tests) - len(failed)} of {len(sheet.tests)} test cells passed.")
    if len(failed) > 1:
        say(f"One bug can fail many cells, so start with the first: {failed[0]}")
    return not (failed or any(note.is_a_stop for note in report.notes))


def original_of(released: Notebook, files: list[str]) -> dict[str, Any]:
    """Metadata for a student copy, from which a check can tell what the student has changed."""
    cells = [
        {
            "cell_type": cell.cell_type,
            "id": cell.id,
            "metadata": {"nbgrader": cell.flags, "tags": list(cell.tags)},
            "source": cell.source if cell.is_code or cell.flags else "",
        }
        for cell in released.cells
    ]
    return released.settings | {"files": files, "original": json.dumps(cells, ensure_ascii=False)}


def _homework_of(notebook: Notebook, folder: Path) -> tuple[Sheet, dict[Path, Path]]:
    """The homework as it was released, and its files."""
    copies = [
        (Sheet(path.stem, released, released), path.parent)
        for path in sorted(course_files().glob("homework/*/*.ipynb"))
        for released in [parse_notebook(path.read_bytes())]
    ]
    copies = [each for each in copies if likeness(each[0], notebook) > SAME_HOMEWORK]
    sheet, original = max(
        copies,
        key=lambda each: likeness(each[0], notebook),
        default=(Sheet("homework", notebook, notebook), folder),
    )
    with suppress(KeyError, TypeError, ValueError):
        cells = notebook_from({"cells": json.loads(notebook.settings["original"])}).cells
        released = replace(notebook, cells=cells)
        sheet = Sheet("homework", released, released)
    listed = sheet.released.settings.get("files")
    names = [Path(str(name)) for name in listed] if isinstance(listed, list) else _data_in(original)
    return sheet, {
        name: place / name
        for name in [*names, Path(FILE_NAME)]
        for place in (folder, original)
        if (place / name).is_file() and not (name.is_absolute() or ".." in name.parts)
    }


def _data_in(folder: Path) -> list[Path]:
    """For a homework that does not list its files. It may lie in Downloads, so this stops early."""
    paths = [path for path in islice(folder.rglob("*"), MAX_FILES) if path.is_file()]
    small = [path for path in paths if path.suffix != ".ipynb" and path.stat().st_size < MAX_BYTES]
    return [path.relative_to(folder) for path in small]


def _left_behind(folder: Path, files: dict[Path, Path], messages: list[str]) -> Iterator[str]:
    text = "\n".join(messages)
    for path in sorted(folder.iterdir()):
        is_missed = f"named '{path.stem}'" in text or re.search(
            rf"['/\\]{re.escape(path.name)}['/]", text
        )
        if is_missed and Path(path.name) not in files:
            yield (
                f"Your notebook needs {path.name}, which will not be handed in with it. "
                "Copy what you need into a cell."
            )


def _changes(submission: Alignment) -> Iterator[str]:
    cells = submission.sheet.released.cells
    if missing := [cells[index].name for index in submission.missing if cells[index].is_graded]:
        yield (
            f"These check cells are missing from your notebook: {', '.join(missing)}. "
            "They still count, so the homework's own were run."
        )
    if repairs := [
        each for each in submission.repairs() if not (missing and "missing cells" in each)
    ]:
        yield f"The grader will work around this, and tell your instructor: {', '.join(repairs)}."
    for cell in submission.notebook.cells:
        if cell.cell_type == "markdown" and cell.source.strip() == WRITTEN_STUB:
            yield "A written answer is still blank."
