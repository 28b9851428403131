"""Reads a notebook however it was saved, keeping only what can be relied on."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from nlpcourse.errors import CourseError

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000
MAX_OUTPUTS = 20
MAX_OUTPUT_CHARACTERS = 5_000
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


@dataclass(frozen=True, eq=False)
class Cell:
    cell_type: str
    source: str
    id: str = ""
    flags: dict[str, Any] = field(default_factory=dict)  # nbgrader's metadata
    tags: tuple[str, ...] = ()
    outputs: tuple[dict[str, str], ...] = ()  # each is plain text or a picture, by its MIME type
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return str(self.flags.get("grade_id", ""))

    @property
    def points(self) -> float:
        points = self.flags.get("points") if self.is_graded else 0
        return float(points) if isinstance(points, int | float) else 0.0

    @property
    def is_code(self) -> bool:
        return self.cell_type == "code"

    @property
    def is_answer(self) -> bool:
        return bool(self.flags.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.flags.get("grade") or self.flags.get("task"))

    @property
    def is_marked_by_hand(self) -> bool:
        return self.is_graded and (self.is_answer or not self.is_code)

    @property
    def is_test(self) -> bool:
        """A graded cell that is worth no points only sets up the tests below it."""
        return self.points > 0 and not self.is_marked_by_hand

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and bool(self.is_graded or self.flags.get("locked"))

    @property
    def heading(self) -> str:
        """The comment with which a code cell starts, unless it is one of nbgrader's markers."""
        comment = re.match(r"\s*#+ *(.+)", self.source)
        return comment[1] if comment and not re.search("BEGIN |AUTOTEST", comment[1]) else ""

    @property
    def is_as_released(self) -> bool:
        """By nbgrader's checksum. It may be of an earlier release than the grader has."""
        facts = [self.source, self.cell_type, bool(self.flags.get("grade")), self.is_answer]
        facts += [self.is_locked, self.name, *([self.points] if self.flags.get("grade") else [])]
        digest = hashlib.md5(
            "".join(map(str, facts)).encode(errors="replace"), usedforsecurity=False
        )
        return digest.hexdigest() == self.flags.get("checksum")

    def has_text_of(self, other: "Cell") -> bool:
        return self.source.strip() == other.source.strip()


@dataclass(frozen=True)
class Notebook:
    cells: tuple[Cell, ...]
    python: str = ""  # the version that last ran it
    settings: dict[str, Any] = field(default_factory=dict)  # its metadata under "nlpcourse"


def parse_notebook(content: bytes) -> Notebook:
    if not content.strip():
        raise CourseError("The file is empty.")
    if len(content) > MAX_BYTES:
        raise CourseError(f"The file is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        raw = json.loads(content)  # given bytes, this copes with a BOM and with UTF-16
        if _part(raw, "worksheets", list):
            import nbformat

            raw = nbformat.reads(json.dumps(raw), as_version=4)
    except Exception as error:  # nbformat raises many kinds
        raise CourseError(f"The file is damaged or is not a notebook ({error}).") from error
    return notebook_from(raw)


def notebook_from(raw: object) -> Notebook:
    """From a notebook's JSON, whatever it holds."""
    cells, metadata = _part(raw, "cells", list), _part(raw, "metadata", dict)
    if not cells:
        raise CourseError("The file holds no notebook cells.")
    if len(cells) > MAX_CELLS:
        raise CourseError(f"The notebook is over the limit of {MAX_CELLS:,} cells.")
    python = _text(_part(metadata, "language_info", dict), "version")[:20]
    return Notebook(tuple(map(_cell, cells)), python, _part(metadata, "nlpcourse", dict))


def _cell(raw: object) -> Cell:
    metadata, kind = _part(raw, "metadata", dict), _part(raw, "cell_type", str)
    flags = _part(metadata, "nbgrader", dict)
    attached = {name: _pictures(data) for name, data in _part(raw, "attachments", dict).items()}
    return Cell(
        cell_type=kind if kind in ("code", "markdown") else "raw",
        source=_text(raw, "source"),
        id=_part(raw, "id", str),
        flags={key: value for key, value in flags.items() if isinstance(value, str | int | float)},
        tags=tuple(map(str, _part(metadata, "tags", list))),
        outputs=tuple(filter(None, map(_shown, _part(raw, "outputs", list)[:MAX_OUTPUTS]))),
        attachments={name: pictures for name, pictures in attached.items() if pictures},
    )


def _shown(output: object) -> dict[str, str]:
    data = _part(output, "data", dict)
    text = (_text(output, "text") or _text(data, "text/plain"))[:MAX_OUTPUT_CHARACTERS]
    return _pictures(data) or ({"text/plain": text} if text else {})


def _pictures(data: object) -> dict[str, str]:
    pictures = {kind: _text(data, kind) for kind in ("image/png", "image/jpeg")}
    return {kind: text for kind, text in pictures.items() if BASE64.fullmatch(text)}


def _text(raw: object, key: str) -> str:
    text = _part(raw, key, str) or "".join(map(str, _part(raw, key, list)))
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def _part(raw: object, key: str, kind: type) -> Any:
    value = raw.get(key) if isinstance(raw, dict) else None
    return value if isinstance(value, kind) else kind()
