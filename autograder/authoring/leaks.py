"""Looks for answers and hidden tests in what is about to be handed out."""

import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from autograder.homework import Homework
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.errors import CourseError

KINDS = {"SOLUTION": "the answer", "HIDDEN TESTS": "a hidden test", "MARK SCHEME": "a rubric"}
MARKERS = [f"{end} {kind}" for end in ("BEGIN", "END") for kind in KINDS]
REGION = re.compile(rf"BEGIN ({'|'.join(KINDS)})[^\n]*\n(.*?)\n[^\n]*END \1", re.DOTALL)
TELLING_LENGTH = 100  # characters, not counting spaces; a shorter match could be a common idiom
SHORTEST_SECRET = 25  # a whole answer counts from this length


def leaks(homework: Homework, files: dict[Path, bytes]) -> list[str]:
    """One line for each place in the files that gives something of this homework away."""
    secrets, found = list(_secrets(homework)), []
    for path, content in files.items():
        for place, text in _texts(path, content):
            squeezed = _squeeze(text)
            if kinds := sorted({kind for kind, passage in secrets if passage in squeezed}):
                found.append(f"{place} holds {' and '.join(kinds)}.")
            if path.suffix == ".ipynb":
                found += [f"{place} has a mistyped marker: {line}" for line in _near_markers(text)]
    return found


def _secrets(homework: Homework) -> Iterator[tuple[str, str]]:
    """(what it is, a telling passage) for everything that the student copy leaves out."""
    for sheet in homework.sheets:
        for number, cell in enumerate(sheet.master.cells, 1):
            regions = REGION.findall(cell.source)
            if cell.is_answer and not regions:
                regions = [("SOLUTION", cell.source)]
            for kind, text in regions:
                for passage in _passages(text):
                    yield f"{KINDS[kind]} from cell {number} of {sheet.name}", passage


def _passages(text: str) -> Iterator[str]:
    lines = list(filter(None, map(_squeeze, text.splitlines())))
    if SHORTEST_SECRET <= len("".join(lines)) < TELLING_LENGTH:
        yield "".join(lines)
    for start in range(len(lines)):
        passage = ""
        for line in lines[start:]:
            passage += line
            if len(passage) >= TELLING_LENGTH:
                yield passage
                break


def _squeeze(text: str) -> str:
    """Without spaces, quotes and comment signs, so that a commented-out copy still matches."""
    return re.sub(r"""[\s#>'"]+""", "", text)


def _texts(path: Path, content: bytes) -> Iterator[tuple[str, str]]:
    try:
        cells = parse_notebook(content).cells
    except CourseError:
        yield str(path), content.decode(errors="replace")
        return
    for number, cell in enumerate(cells, 1):
        yield f"Cell {number} of {path}", cell.source
    yield f"The metadata or output of {path}", "\n".join(_other_strings(json.loads(content)))


def _other_strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [item for key, item in value.items() if key != "source"]
    if isinstance(value, list):
        yield from (text for item in value for text in _other_strings(item))
    elif isinstance(value, str):
        yield value


def _near_markers(text: str) -> Iterator[str]:
    """nbgrader ignores a marker that is one letter off, and releases what it encloses."""
    for line in text.splitlines():
        words = " ".join(re.findall(r"[A-Z]+", line.upper()))
        is_comment = line.lstrip().startswith(("#", "="))
        if is_comment and difflib.get_close_matches(words, MARKERS, cutoff=0.85):
            yield line.strip()
