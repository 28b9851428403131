"""Reads a notebook however it was saved, keeping only what can be relied on."""

import json
import re
from typing import Any

from nlpcourse.errors import CourseError

MAX_BYTES = 50_000_000
MAX_CELLS = 5_000
MAX_OUTPUTS = 20
MAX_OUTPUT_CHARACTERS = 5_000
BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")


def parse_notebook(content: bytes) -> Any:
    """The file's cells, with their sources, ids, nbgrader flags, and plain text and pictures."""
    from nbformat import from_dict

    if not content.strip():
        raise CourseError("The file is empty.")
    if len(content) > MAX_BYTES:
        raise CourseError(f"The file is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        raw = json.loads(content)  # given bytes, this copes with a BOM and with UTF-16
    except (ValueError, RecursionError) as error:
        raise CourseError(f"The file is damaged or is not a notebook ({error}).") from error
    cells = _part(raw, "cells", list)
    if not cells:
        raise CourseError("The file holds no notebook cells.")
    if len(cells) > MAX_CELLS:
        raise CourseError(f"The notebook is over the limit of {MAX_CELLS:,} cells.")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return from_dict(
        {
            "nbformat": 4,
            "nbformat_minor": 5,
            "metadata": {"kernelspec": kernel},
            "cells": [_cell(cell, index) for index, cell in enumerate(cells)],
        }
    )


def heading(source: str) -> str:
    """The comment with which a code cell starts, if any."""
    comment = re.match(r"\s*#+ *(.+)", source)
    return comment[1] if comment else ""


def _cell(raw: object, index: int) -> dict[str, Any]:
    nbgrader = _part(_part(raw, "metadata", dict), "nbgrader", dict)
    flags = {key: value for key, value in nbgrader.items() if isinstance(value, str | int | float)}
    kind = _part(raw, "cell_type", str)
    cell = {
        "cell_type": kind if kind in ("code", "markdown") else "raw",
        "id": _part(raw, "id", str) or f"cell-{index}",
        "metadata": {"nbgrader": flags} if flags else {},
        "source": _text(raw, "source"),
    }
    if kind == "code":
        shown = [_shown(output) for output in _part(raw, "outputs", list)[:MAX_OUTPUTS]]
        outputs = [{"output_type": "display_data", "metadata": {}, "data": data} for data in shown]
        return cell | {"execution_count": None, "outputs": [out for out in outputs if out["data"]]}
    attached = {name: _pictures(data) for name, data in _part(raw, "attachments", dict).items()}
    if attached := {name: pictures for name, pictures in attached.items() if pictures}:
        cell["attachments"] = attached
    return cell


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
