"""Lines a submission up with the homework, whatever happened to its cells on the way."""

import difflib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from nlpcourse._io.notebooks import Cell, Notebook
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.code import bound_by, statements
from nlpcourse.selfcheck.loader.sheet import DEMONSTRATION, Sheet

MAX_CODE_CHARACTERS = 1_000_000
ALIKE = 0.6  # the share of its words that an edited cell still has in common with the original


def lines_of(cells: Iterable[Cell]) -> set[str]:
    return {line.strip() for cell in cells for line in cell.source.splitlines()} - {""}


def given_lines(cells: Iterable[Cell]) -> set[str]:
    return lines_of(cell for cell in cells if not cell.is_answer)


def likeness(sheet: Sheet, notebook: Notebook) -> float:
    """The share of the homework's own text, its prose and tests, that is in this notebook."""
    lines = given_lines(sheet.released.cells) or lines_of(sheet.released.cells)
    return sum(map(len, lines & lines_of(notebook.cells))) / (sum(map(len, lines)) or 1)


@dataclass(frozen=True)
class Alignment:
    sheet: Sheet
    notebook: Notebook

    @cached_property
    def origins(self) -> list[int | None]:
        """For each submitted cell, the index of the homework's cell that it was, if any."""
        cells, released = self.notebook.cells, list(enumerate(self.sheet.released.cells))
        if sum(len(cell.source) for cell in cells if cell.is_code) > MAX_CODE_CHARACTERS:
            raise CourseError(f"The code is over the limit of {MAX_CODE_CHARACTERS:,} characters.")
        by_name = {cell.name: index for index, cell in released if cell.name}
        by_id = {cell.id: index for index, cell in released if cell.id}
        origins = [by_name.get(cell.name, by_id.get(cell.id)) for cell in cells]

        # Cells without metadata are known by their text, or else by the answer that they define.
        texts = [cell.source.strip() for cell in cells]
        for index, ours in released:
            if index not in origins and (text := ours.source.strip()):
                same = (at for at, other in enumerate(texts) if other == text)
                if (place := next((at for at in same if origins[at] is None), None)) is not None:
                    origins[place] = index
        by_answer = {
            name: index
            for index, cell in released
            if cell.is_answer
            for name in bound_by(each for each in self.sheet.code(index) if not each.is_import)
            if name in self.sheet.tested_names and index not in origins
        }
        for place, cell in enumerate(cells):
            if origins[place] is None and cell.is_code and by_answer:
                defined = sorted(bound_by(statements(cell.source)) & by_answer.keys())
                origins[place] = by_answer[defined[0]] if defined else None
        for index, ours in released:
            if index not in origins:
                self._find_edited(ours, index, origins)
        return origins

    def _find_edited(self, ours: Cell, index: int, origins: list[int | None]) -> None:
        """Look between its neighbours for the cell that is most like it."""
        before = [at for at, origin in enumerate(origins) if origin is not None and origin < index]
        matcher, ratios = difflib.SequenceMatcher(b=ours.source.split()), {}
        for place in range(before[-1] + 1 if before else 0, len(origins)):
            if origins[place] is not None:
                break
            if (cell := self.notebook.cells[place]).cell_type == ours.cell_type:
                matcher.set_seq1(cell.source.split())
                ratios[place] = matcher.quick_ratio()
        if ratios and ratios[best := max(ratios, key=ratios.__getitem__)] >= ALIKE:
            origins[best] = index

    @cached_property
    def missing(self) -> list[int]:
        """The homework's code cells that are not in the submission, apart from demonstrations."""
        cells = enumerate(self.sheet.released.cells)
        needed = [at for at, cell in cells if cell.is_code and DEMONSTRATION not in cell.tags]
        needed = [at for at in needed if self.sheet.code(at)]
        return sorted({*needed, *self.sheet.tests} - set(self.origins))

    def repairs(self) -> list[str]:
        """What was wrong with the notebook and was worked around."""
        released = self.sheet.released.cells
        placed = [(c, at) for c, at in zip(self.notebook.cells, self.origins) if at is not None]
        flagged = [(cell, released[at]) for cell, at in placed if released[at].name]
        copies = Counter(at for _, at in placed)
        versions = {cell.flags.get("schema_version") for cell, _ in flagged if cell.flags}
        faults = {
            "duplicated cells": any(copies[at] > 1 for at in copies if released[at].name),
            "missing cells": bool(self.missing),
            "cells out of order": list(copies) != sorted(copies),
            "missing cell metadata": bool(flagged and not versions),
            "old cell metadata": bool(versions - {3}),
            "test cells that differ from ours": any(
                ours.is_locked and ours.is_code and not cell.has_text_of(ours)
                for cell, ours in flagged
            ),
            "code in a text cell": any(ours.is_code > cell.is_code for cell, ours in flagged),
            "changes to given code that the tests use": any(
                self._drops_tested_code(cell, at) for cell, at in placed
            ),
        }
        return [fault for fault, is_present in faults.items() if is_present]

    def _drops_tested_code(self, cell: Cell, origin: int) -> bool:
        ours = self.sheet.released.cells[origin]
        if ours.is_answer or ours.is_locked or not ours.is_code or cell.has_text_of(ours):
            return False
        kept = {each.text for each in statements(cell.source)} if cell.is_code else set()
        dropped = [each for each in self.sheet.code(origin) if each.text not in kept]
        return bool(bound_by(dropped) & self.sheet.tested_names)
