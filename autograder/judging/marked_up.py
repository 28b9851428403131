"""The notebook that Formgrader shows: the homework, the student's work and the verdicts."""

import copy
import re
from collections import defaultdict
from typing import Any

from autograder.homework import Cell, flags, is_answer, is_marked_by_hand, is_test
from autograder.judging.align import Alignment

# Formgrader renders Markdown with its HTML and links live. An invisible word joiner after the
# first character breaks a tag, a link or a MathJax link command, and the text looks the same.
JOINER = "\u2060"
LIVE = re.compile(r"<(?=[^\s\d\\=])|\](?=[(:])|\\(?=href|mmlToken|require|style|unicode)")


def marked_up(submission: Alignment, messages: dict[str, str], digest: str) -> dict[str, Any]:
    homework = submission.homework
    work, added = _sort_cells(submission)
    cells = added[-1]
    for index, (given, master) in enumerate(
        zip(homework.student_copy.cells, homework.master.cells)
    ):
        cell = copy.deepcopy(given if is_answer(given) else master)
        if is_answer(cell) and work[index]:
            cell.update(_joined(work[index], cell.cell_type))
        elif is_test(cell):
            cell.outputs = [_outcome(messages.get(flags(cell)["grade_id"]))]
        elif cell.cell_type == "code" and work[index]:
            cell.outputs = work[index][-1].get("outputs", [])
        cells += [cell, *added[index]]
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    metadata = {"kernelspec": submission.notebook.metadata.kernelspec, "submission": digest}
    metadata["language_info"] = {"name": "python"}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def answers(submission: Alignment) -> dict[str, str]:
    """The text of each answer cell, or nothing where the student left it as it was."""
    work, _ = _sort_cells(submission)
    return {
        flags(cell)["grade_id"]: "\n\n".join(
            own.source for own in work[index] if own.source.strip() != cell.source.strip()
        )
        for index, cell in enumerate(submission.homework.student_copy.cells)
        if is_answer(cell)
    }


def _sort_cells(submission: Alignment) -> tuple[dict[int, list[Cell]], dict[int, list[Any]]]:
    """For each of the homework's cells: the student's versions of it, and their cells below it."""
    released = submission.homework.student_copy.cells
    work: dict[int, list[Cell]] = defaultdict(list)
    added: dict[int, list[Any]] = defaultdict(list)
    for index, cell in enumerate(released):
        if is_answer(cell) and is_marked_by_hand(cell):
            work[index] = submission.written_answer(index)
    written = {id(cell) for cells in work.values() for cell in cells}
    anchor = -1
    for cell, origin in zip(submission.notebook.cells, submission.origins):
        anchor = anchor if origin is None else origin
        if id(cell) in written:
            continue
        if origin is not None and not is_marked_by_hand(released[origin]):
            work[origin].append(cell)
        if origin is None or not (is_answer(released[origin]) or _is_same(cell, released[origin])):
            added[anchor].append({"metadata": {}} | _joined([cell], cell.cell_type))
    return work, added


def _is_same(cell: Cell, given: Cell) -> bool:
    return bool(cell.source.strip() == given.source.strip())


def _joined(cells: list[Cell], kind: str) -> dict[str, Any]:
    source = "\n\n".join(cell.source for cell in cells)
    if kind == "code":
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return {"cell_type": kind, "source": source, "outputs": outputs, "execution_count": None}
    pictures = {name: data for cell in cells for name, data in cell.get("attachments", {}).items()}

    def disarm(found: re.Match[str]) -> str:
        target = re.match(r"\(attachment:([\w.-]+)\)", source[found.end() : found.end() + 200])
        return found[0] if target and target[1] in pictures else found[0] + JOINER

    return {"cell_type": "markdown", "source": LIVE.sub(disarm, source), "attachments": pictures}


def _outcome(message: str | None) -> dict[str, Any]:
    if message:
        lines = message.splitlines()
        return {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": lines}
    return {"output_type": "stream", "name": "stdout", "text": "✓ Passed.\n"}
