"""The statements of a code cell, as IPython reads it."""

import ast
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager

from nlpcourse.selfcheck.jupyter import is_hidden_line

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
SCOPES = (*DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True, eq=False)
class Statement:
    cell: str  # all of the cell, as plain Python
    index: int
    node: ast.stmt
    line: int  # in the cell as it was typed
    first_line: str

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_hidden(self) -> bool:
        return is_hidden_line(self.cell.split("\n"), self.node.lineno)

    @cached_property
    def text(self) -> str:
        """Equal for statements that differ only in layout and comments."""
        try:
            return ast.dump(self.node)
        except (RecursionError, ValueError):  # too deep or too long a number to be one of ours
            return ""

    @cached_property
    def binds(self) -> frozenset[str]:
        return frozenset(_bound(self.node))

    @cached_property
    def reads(self) -> frozenset[str]:
        """Names that it takes from the notebook, near enough: a function's own are left out."""
        nodes = list(ast.walk(self.node))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {name.id for name in names if isinstance(name.ctx, ast.Store)} - self.binds
        return frozenset({name.id for name in names if isinstance(name.ctx, ast.Load)} - own)

    @cached_property
    def mentions(self) -> frozenset[str]:
        """What it reads, and the attributes that it names."""
        nodes = ast.walk(self.node)
        return self.reads | {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def imports(self) -> Iterator[str]:
        for node in ast.walk(self.node):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@lru_cache(maxsize=1024)
def statements(source: str) -> tuple[Statement, ...]:
    """A cell that is not Python stays whole, for IPython to run as `ls`, or to refuse."""
    try:
        cell = TransformerManager().transform_cell(source)
        nodes = parsed(cell)
    except Exception:  # a SyntaxError, or code that is nested too deeply
        cell = f"get_ipython().run_whole({source!r})"
        nodes = parsed(cell)
    typed = source.split("\n")
    skipped = next((number for number, line in enumerate(typed) if line.strip()), 0)
    lines = (min(node.lineno + skipped, len(typed)) for node in nodes)
    return tuple(
        Statement(cell, index, node, line, typed[line - 1].strip()[:100])
        for index, (node, line) in enumerate(zip(nodes, lines))
    )


def parsed(cell: str) -> list[ast.stmt]:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(cell).body


def shown(value: object, cell: str) -> str:
    """The start of what Jupyter shows for the last value of a cell."""
    is_quiet = value is None or DisplayHook.semicolon_at_end_of_expression(cell)
    return "" if is_quiet else repr(value)[:50]


def bound_by(program: Iterable[Statement]) -> set[str]:
    return {name for statement in program for name in statement.binds}


def read_by(program: Iterable[Statement]) -> set[str]:
    return {name for statement in program for name in statement.reads}


def _bound(statement: ast.stmt) -> Iterator[str]:
    waiting: list[ast.AST] = [statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, DEFINITIONS):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        if not isinstance(node, SCOPES):
            waiting += ast.iter_child_nodes(node)
