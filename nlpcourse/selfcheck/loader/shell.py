"""IPython without a terminal or a kernel. It runs every magic, and no shell command."""

import ast
import asyncio
import inspect
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config


class Shell(InteractiveShell):
    commands: list[str]  # those that were left out, such as the one behind %pip

    @classmethod
    def settings(cls, notebook: ModuleType, folder: Path) -> dict[str, Any]:
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain"]  # so no figure is ever drawn
        return {"user_module": notebook, "ipython_dir": str(folder), "config": config}

    def init_sys_modules(self) -> None:
        self.commands = []  # and __main__ stays as it is
        self._file_of = lru_cache(1)(lambda cell: self.compile.cache(cell))

    def system(self, cmd: str) -> None:
        self.commands.append(cmd)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        self.system(cmd)
        return SList()

    def enable_gui(self, gui: object = None) -> None:
        pass

    def ask_exit(self) -> None:
        pass

    def run_whole(self, source: str) -> None:
        """Raise a cell's SyntaxError, unless it is a magic without its %."""
        cell = self.transform_cell(source)
        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")
        self.execute(ast.parse("\n" * blank_lines + cell).body, cell)

    def execute(self, nodes: list[ast.stmt], cell: str) -> Any:
        """Run some of a cell's statements, and return the value of the last, if it has one."""
        file, value = self._file_of(cell), None
        for node in nodes:
            is_value = isinstance(node, ast.Expr)
            tree = ast.Expression(node.value) if is_value else ast.Module([node], [])  # type: ignore[attr-defined]
            with self.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
                code = self.compile(tree, file, "eval" if is_value else "exec")
            value = eval(code, self.user_global_ns)
            if code.co_flags & inspect.CO_COROUTINE:
                value = asyncio.run(value)
        return value
