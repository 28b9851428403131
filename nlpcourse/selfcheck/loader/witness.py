"""Watches, inside the student's process, for a pass that was not earned.

It sees a result that equals everything, and a test's tools being replaced. Code in the same process
can always hide from it, which is why tests that use `check` run elsewhere.
"""

import ast
import builtins
import copy
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import islice
from operator import is_
from typing import Any

from nlpcourse.selfcheck.loader.code import bound_in

LOOK = "__look__"
LOOKS_A_CELL = 20_000
DEFINED_AT_RUN_TIME = 1 << 9  # a class's flag
ATOMS = (int, float, complex, str, bytes, bool, type(None))

# No honest value agrees, in one of these senses, with both halves of a pair.
PAIRS = [(0, 1), (-1e40, 1e40), ("\0a", "\0b")]
STRANGERS = [
    *PAIRS,
    *((kind([a]), kind([b])) for kind in (list, tuple, set) for a, b in PAIRS[::2]),
]
STRANGERS.append(({"\0a": 0}, {"\0b": 0}))
AGREEMENTS: list[Callable[[Any, Any], Any]] = [
    lambda value, other: value == other,
    lambda value, other: not value != other,  # noqa: SIM202
    lambda value, other: abs(value - other) < 1e-3,
    lambda value, other: value <= other and value >= other,
    lambda value, other: value < other and value > other,
    lambda value, other: hasattr(value, "__contains__") and "\0" in other and other in value,
    lambda value, other: value.__array_function__ and sys.modules["numpy"].allclose(value, other),
]


class Witness:
    def __init__(self, notebook: dict[str, Any], is_tested_here: bool) -> None:
        self._notebook, self._is_tested_here = notebook, is_tested_here
        self._given = dict(vars(builtins))
        self._modules: set[str] = set()
        self._originals: list[tuple[str, Mapping[str, Any], dict[str, Any]]] = []
        self._looks, self.saw_a_fake = 0, False
        self._remember_libraries()

    @contextmanager
    def given(self, nodes: list[ast.stmt]) -> Iterator[None]:
        """Around the homework's own statements, whose definitions the tests may rely on."""
        if self._is_tested_here:
            self._looks, self._notebook[LOOK] = LOOKS_A_CELL, self._look
        before, bound = dict(self._notebook), {name for node in nodes for name in bound_in(node)}
        try:
            yield
        finally:
            # They may call the student's code, so only a star import or a magic binds other names.
            changed = {
                name: new
                for name, new in self._notebook.items()
                if before.get(name, self) is not new
            }
            is_call_free = all(isinstance(node, ast.ImportFrom) for node in nodes)
            for name in changed.keys() if is_call_free else changed.keys() - self._given.keys():
                self._given[name] = changed[name]
            self._given |= {name: self._notebook[name] for name in bound & self._notebook.keys()}
            self._remember_libraries()

    def watching(self, node: ast.stmt) -> ast.stmt:
        """The statement, changed to show us whatever it compares or passes on."""
        if not self._is_tested_here:
            return node
        node = copy.deepcopy(node)
        for inner in list(ast.walk(node)):
            if isinstance(inner, ast.Compare):
                inner.left, *inner.comparators = map(_shown, [inner.left, *inner.comparators])
            elif isinstance(inner, ast.BinOp) and isinstance(inner.op, ast.Sub):
                inner.left, inner.right = _shown(inner.left), _shown(inner.right)
            elif isinstance(inner, ast.Call):
                inner.args = list(map(_shown, inner.args))
        return ast.fix_missing_locations(node)

    def replaced(self, names: list[str], attributes: list[str], patched: list[str]) -> list[str]:
        """Those of a test's names that no longer mean what the homework or a library made them.

        `patched` are the attributes that the homework sets itself.
        """
        found = [
            name
            for name in names
            if name in self._given
            and not _is_same(self._given[name], self._notebook.get(name, self._given[name]))
        ]
        for owner, now, originals in self._originals:
            if not all(map(is_, now.values(), originals.values())):
                found += [
                    f"{owner}.{name}"
                    for name, old in originals.items()
                    if callable(old)
                    and (new := now.get(name, old)) is not old
                    and name not in patched
                    if name in attributes or self._is_written_here(new)
                ]
        return sorted(found)

    def _is_written_here(self, value: object) -> bool:
        function = getattr(value, "__func__", value)
        return getattr(function, "__globals__", None) is self._notebook

    def _remember_libraries(self) -> None:
        if not self._is_tested_here or len(sys.modules) == len(self._modules):
            return
        for name in sys.modules.keys() - self._modules - {"__main__"}:
            members = getattr(sys.modules[name], "__dict__", {})
            self._originals.append((name, members, dict(members)))
            self._originals += [
                (f"{name}.{key}", vars(value), dict(vars(value)))
                for key, value in list(members.items())
                if issubclass(type(value), type) and vars(value).get("__module__") == name
            ]
        self._modules = set(sys.modules)

    def _look(self, value: Any) -> Any:
        waiting = [value]
        while waiting and self._looks > 0:
            item, self._looks = waiting.pop(), self._looks - 1
            if type(item) in (list, tuple, set, frozenset, dict):
                waiting += islice(item.values() if type(item) is dict else item, 100)
            elif type(item) not in ATOMS and not _is_plainly_honest(item):
                self._looks -= 10
                self.saw_a_fake |= _is_fake(item)
        return value


def _is_plainly_honest(value: Any) -> bool:
    """Python's own objects, and a library's arrays and tables, which are slow to compare."""
    kind = type(value)
    module = sys.modules.get(kind.__module__)
    if kind.__module__ == "builtins":
        return not kind.__flags__ & DEFINED_AT_RUN_TIME
    is_a_librarys = "-packages" in str(getattr(module, "__file__", ""))
    is_array = (
        is_a_librarys and getattr(module, kind.__name__, None) is kind and hasattr(kind, "shape")
    )
    return is_array and kind.__name__ != "MaskedArray"


def _is_fake(value: Any) -> bool:
    if type(value).__name__ == "MaskedArray":  # NumPy's own tests pass whatever is masked
        return bool(value.size and value.mask.all())
    for agrees in AGREEMENTS:
        for pair in STRANGERS:
            with suppress(Exception):
                if all(agrees(value, other) for other in pair):
                    return True
    return False


def _is_same(given: object, now: object) -> bool:
    return given is now or (type(given) is type(now) and type(now) in ATOMS and given == now)


def _shown(node: ast.expr) -> ast.expr:
    if isinstance(node, ast.Constant | ast.Starred):
        return node
    return ast.copy_location(ast.Call(ast.Name(LOOK, ast.Load()), [node], []), node)
