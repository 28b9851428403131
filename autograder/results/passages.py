"""What a student wrote, in a normal form that names, layout, comments and order do not change."""

import ast
import re
import textwrap
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

from autograder.homework import Homework
from nlpcourse._io.notebooks import Cell, Notebook
from nlpcourse.selfcheck.loader.align import Alignment, lines_of
from nlpcourse.selfcheck.loader.code import DEFINITIONS, parsed
from nlpcourse.selfcheck.loader.sheet import Sheet

MAX_CHARACTERS = 50_000  # of one notebook's own text
MAX_PASSAGES = 200
WORDS_A_PIECE = 4
TELLING_CHARACTERS = 100  # a student could come up with less of a hidden test
IDIOM_CHARACTERS = 50
MARKER = re.compile(r"^\W*(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)\W*$")
MAGIC = re.compile(r"^[ \t]*[%!].*", re.MULTILINE)
BLOCKS = (ast.stmt, ast.ExceptHandler, ast.match_case)
IGNORED_FIELDS = {"annotation", "returns", "ctx", "type_params", "decorator_list"}


class Piece(NamedTuple):
    """A statement without its body, or a few words in a row."""

    form: str  # one character a token
    start: int  # in the cell's text
    end: int


@dataclass(frozen=True, eq=False)
class Passage:
    """A function, the rest of a code cell, or a written answer."""

    label: str
    cell: str
    pieces: tuple[Piece, ...]
    form: str
    is_code: bool
    span: tuple[int, int]  # with the given pieces, such as the line of the def

    @cached_property
    def forms(self) -> frozenset[str]:
        return frozenset(piece.form for piece in self.pieces)


@dataclass
class Reader:
    homework: Homework
    _seen: dict[tuple[str, str, bool], list[Passage]] = field(default_factory=dict)

    def passages(self, sheet: Sheet, notebook: Notebook) -> list[Passage]:
        """From the answer cells and the cells that were added, without what the homework gave."""
        found, room = [], MAX_CHARACTERS
        for cell, origin in zip(notebook.cells, Alignment(sheet, notebook).origins):
            ours = None if origin is None else sheet.released.cells[origin]
            if (ours is None or ours.is_answer) and len(cell.source) <= room:
                room -= len(cell.source)
                key = self.homework.key(sheet.name, ours.name) if ours else "an added cell"
                if (key, cell.source, cell.is_code) not in self._seen:
                    self._seen[key, cell.source, cell.is_code] = list(
                        _read(key, cell, self._known, self._given)
                    )
                found += self._seen[key, cell.source, cell.is_code]
        return found[:MAX_PASSAGES]

    def secrets(self, sheet: Sheet, notebook: Notebook) -> list[str]:
        """Lines that only the master has: nbgrader's markers, and enough of its hidden tests."""
        markers, hidden = self._secret_lines[sheet.name]
        lines = lines_of(notebook.cells)
        is_telling = sum(map(len, lines & hidden)) >= TELLING_CHARACTERS
        if not (found := lines & (markers | hidden if is_telling else markers)):
            return []
        in_order = (line.strip() for cell in notebook.cells for line in cell.source.splitlines())
        return [line for line in dict.fromkeys(in_order) if line in found]

    @cached_property
    def _secret_lines(self) -> dict[str, tuple[set[str], set[str]]]:
        lines = {}
        for sheet in self.homework.sheets:
            cut = lines_of(sheet.master.cells) - lines_of(sheet.released.cells)
            tests = cut - lines_of(cell for cell in sheet.master.cells if cell.is_answer)
            # A hidden test may hold a right version of a task, and short lines of that are idioms.
            telling = {line for line in tests if len(line) > IDIOM_CHARACTERS or "assert" in line}
            lines[sheet.name] = set(filter(MARKER.match, cut)), telling
        return lines

    @cached_property
    def _known(self) -> set[str]:
        """The functions that a student cannot rename."""
        return {n for s in self.homework.sheets for n in s.given_names | s.tested_names}

    @cached_property
    def _given(self) -> set[str]:
        cells = [cell for sheet in self.homework.sheets for cell in sheet.released.cells]
        passages = (each for cell in cells for each in _read("", cell, self._known, ()))
        return {form for each in passages for form in each.forms}


def _read(label: str, cell: Cell, known: set[str], given: Collection[str]) -> Iterator[Passage]:
    groups = _code(cell.source, known) if cell.is_code else {"": _prose(cell.source)}
    for name, pieces in groups.items():
        if own := tuple(piece for piece in pieces if piece.form not in given):
            if cell.is_code:
                form = "".join(sorted(piece.form for piece in own))
                span = min(piece.start for piece in pieces), max(piece.end for piece in pieces)
            else:
                form, span = "".join(piece.form[0] for piece in own), (0, len(cell.source))
            yield Passage(name or label, cell.source, own, form, cell.is_code, span)


def _prose(text: str) -> list[Piece]:
    words = list(re.finditer(r"\w+", text))
    form = "".join(_character(word[0].casefold()) for word in words)
    return [
        Piece(form[at : at + WORDS_A_PIECE], first.start(), last.end())
        for at, (first, last) in enumerate(zip(words, words[WORDS_A_PIECE - 1 :]))
    ]


def _code(source: str, known: set[str]) -> dict[str, list[Piece]]:
    """The pieces of each definition by its name, and under "" those of all else."""
    starts = [0, *(found.end() for found in re.finditer("\n", source + "\n"))]
    groups: dict[str, list[Piece]] = {}
    for top in _parse(source):
        pieces = groups.setdefault(top.name if isinstance(top, DEFINITIONS) else "", [])
        waiting: list[ast.AST] = [top]
        while waiting:
            node = waiting.pop()
            form, body, lines = _statement(node, known)
            waiting += body
            if form:
                first, last = (min(line, len(starts) - 1) for line in lines)
                pieces.append(Piece(form, starts[first - 1], starts[last] - 1))
    return groups


def _parse(source: str) -> list[ast.stmt]:
    """IPython's own reading is far slower, and would hide the code under a %%time."""
    for text in (source, textwrap.dedent(MAGIC.sub("", source))):
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
            return parsed(text)
    return []


def _statement(statement: ast.AST, known: set[str]) -> tuple[str, list[ast.AST], tuple[int, int]]:
    """(its normal form, the statements inside it, its first and last line without those)"""
    tokens: list[str] = []
    body: list[ast.AST] = []
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        token = type(node).__name__
        if isinstance(node, ast.Name):
            tokens.append(token)
            continue
        if isinstance(node, ast.Constant):
            tokens.append(hex(node.value) if type(node.value) is int else repr(node.value))
            continue
        if isinstance(node, ast.Call):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            token += called if called in known or isinstance(node.func, ast.Attribute) else ""
        tokens.append("Assign" if token == "AnnAssign" else token)
        for name in node._fields:
            value = None if name in IGNORED_FIELDS else getattr(node, name, None)
            for child in value if isinstance(value, list) else (value,):
                if isinstance(child, ast.AST):
                    (body if isinstance(child, BLOCKS) else waiting).append(child)
    is_docstring = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    first = getattr(statement, "lineno", 1)
    last = first if body else getattr(statement, "end_lineno", first)
    return "" if is_docstring else "".join(map(_character, tokens)), body, (first, last)


@lru_cache(maxsize=2**16)
def _character(token: str) -> str:
    """RapidFuzz is fastest on strings. Two tokens share a character once in a million times."""
    return chr(0x10000 + zlib.crc32(token.encode(errors="replace")) % 0x100000)
