"""The notebook that Formgrader shows: the homework, the student's work and the verdicts."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Any

from autograder.homework import KERNEL
from nlpcourse._io.notebooks import Cell
from nlpcourse.selfcheck.loader.align import Alignment
from nlpcourse.selfcheck.loader.outcome import Note

# Formgrader renders Markdown with its HTML and links live. An invisible word joiner after the
# first character breaks a tag, a link or a MathJax link command, and the text looks the same.
JOINER = "\u2060"
LIVE = re.compile(r"<(?=[^\s\d\\=])|\](?=[(:])|\\(?=href|mmlToken|require|style|unicode)")
ONLY_WORDS = re.compile(r'(?:\s*#.*|\s*"""[^"]*+"""|\s*\'\'\'[^\']*+\'\'\')++\s*')


class MarkedUp:
    def __init__(self, submission: Alignment) -> None:
        self._sheet, self.notes = submission.sheet, list[Note]()
        self._released = released = submission.sheet.released.cells
        self._placed = list(zip(submission.notebook.cells, submission.origins))
        # For each of the homework's cells, the student's versions of it.
        self._work: dict[int, list[Cell]] = defaultdict(list)
        for cell, origin in self._placed:
            if origin is not None and not released[origin].is_marked_by_hand:
                self._work[origin].append(cell)
        by_hand = [at for at, c in enumerate(released) if c.is_answer and c.is_marked_by_hand]
        for index in by_hand:
            self._work[index] = self._written_near(index)
        self._written = {cell for index in by_hand for cell in self._work[index]}
        in_words = [index for index in by_hand if not released[index].is_code]
        blank = [index for index in in_words if all(cell.is_code for cell in self._work[index])]
        if blank and (elsewhere := self._written_elsewhere()):
            self._work |= {index: self._work[index] + elsewhere for index in blank}
            self._written |= set(elsewhere)
            names = ", ".join(released[index].name for index in blank)
            self.notes.append(
                Note(f"{names} is blank, so text from other cells is shown there", "")
            )

    @cached_property
    def answers(self) -> dict[str, str]:
        """The text of each answer cell, or nothing where the student left it as it was."""
        return {
            cell.name: "\n\n".join(c.source for c in self._work[at] if not c.has_text_of(cell))
            for at, cell in enumerate(self._released)
            if cell.is_answer
        }

    def notebook(self, messages: dict[str, str]) -> dict[str, Any]:
        added = self._added()
        cells = added[-1]
        for index, (given, master) in enumerate(zip(self._released, self._sheet.master.cells)):
            work, ours = self._work[index], given if given.is_answer else master
            cell = _json([ours], ours.cell_type, is_ours=True)
            if ours.is_answer and work:
                cell = _json(work, ours.cell_type)
            elif ours.is_test:
                cell["outputs"] = [_outcome(messages.get(ours.name))]
            elif ours.is_code and work:
                cell["outputs"] = _json(work[-1:], "code")["outputs"]
            cell["metadata"] = {"nbgrader": ours.flags} if ours.flags else {}
            cells += [cell, *added[index]]
        for number, cell in enumerate(cells):
            cell["id"] = f"cell-{number}"
        metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}

    def _written_near(self, index: int) -> list[Cell]:
        """What the student wrote for a cell that is marked by hand, in it or next to it."""
        ours, prompt = self._released[index], self._released[index - 1]
        nearby, anchor = [], None
        for cell, origin in self._placed:
            anchor = anchor if origin is None else origin
            is_theirs = origin in (index, None) or (origin == index - 1 and not prompt.flags)
            is_new = cell.source.strip() and not (
                cell.has_text_of(ours) or cell.has_text_of(prompt)
            )
            if is_theirs and is_new and anchor in (index - 1, index):
                nearby.append((cell, origin == index or cell.cell_type == ours.cell_type))
        return [cell for cell, fits in nearby if fits] or [cell for cell, _ in nearby]

    def _written_elsewhere(self) -> list[Cell]:
        def is_prose(cell: Cell, origin: int | None) -> bool:
            if origin is None:
                return not cell.is_code or bool(ONLY_WORDS.fullmatch(cell.source))
            ours = self._released[origin]
            is_longer = ours.source.strip() in cell.source and not cell.has_text_of(ours)
            return is_longer and not (ours.is_code or ours.is_answer)

        found = [cell for cell, origin in self._placed if is_prose(cell, origin)]
        return [cell for cell in found if cell.source.strip() and cell not in self._written]

    def _added(self) -> dict[int, list[Any]]:
        """For each of the homework's cells, what to show below it that the student wrote."""
        added, anchor = defaultdict(list), -1
        for cell, origin in self._placed:
            anchor = anchor if origin is None else origin
            ours = None if origin is None else self._released[origin]
            is_shown = cell in self._written or (
                ours and (ours.is_answer or cell.has_text_of(ours))
            )
            if not is_shown:
                added[anchor].append(_json([cell], cell.cell_type))
        return added


def _json(cells: list[Cell], kind: str, *, is_ours: bool = False) -> dict[str, Any]:
    source = "\n\n".join(cell.source for cell in cells)
    joined = {"cell_type": kind, "source": source, "metadata": {}}
    if kind == "code":
        shown = [data for cell in cells for data in cell.outputs]
        outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in shown]
        return joined | {"outputs": outputs, "execution_count": None}
    pictures = {name: data for cell in cells for name, data in cell.attachments.items()}

    def disarm(found: re.Match[str]) -> str:
        target = re.match(r"\(attachment:([\w.-]+)\)", source[found.end() : found.end() + 200])
        return found[0] if target and target[1] in pictures else found[0] + JOINER

    if not is_ours:
        joined |= {"cell_type": "markdown", "source": LIVE.sub(disarm, source)}
    return joined | {"attachments": pictures}


def _outcome(message: str | None) -> dict[str, Any]:
    if message:
        lines = message.splitlines()
        return {"output_type": "error", "ename": "CheckFailed", "evalue": "", "traceback": lines}
    return {"output_type": "stream", "name": "stdout", "text": "✓ Passed.\n"}
