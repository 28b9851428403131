"""The student's process. It answers one request a line.

A request names a method of Worker and gives its arguments. The reply is ("ok", value) or
("error", what happened). In the middle of a call the reply can also be ("help", a call), which
asks the grader to run its version of an earlier task.
"""

import ast
import io
import os
import pkgutil
import shutil
import sys
import tempfile
import threading
import warnings
from contextlib import redirect_stderr
from functools import lru_cache, partial
from multiprocessing.context import BaseContext
from pathlib import Path
from types import ModuleType
from typing import Any

from nlpcourse import selfcheck
from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.loader.code import parsed, shown
from nlpcourse.selfcheck.loader.faults import Raised
from nlpcourse.selfcheck.loader.reach import home_in, watch_for_peeking
from nlpcourse.selfcheck.loader.shell import Shell
from nlpcourse.selfcheck.loader.witness import Witness
from nlpcourse.selfcheck.timer import timed

REMEMBERED_ANSWERS = 4096
REAL_CHECK = selfcheck.check


class Worker:
    def __init__(self, folder: Path) -> None:
        self._notebook = ModuleType("__main__")
        self._shell: Any = Shell.instance(**Shell.settings(self._notebook, folder))
        self._names = vars(self._notebook)
        self._test = ""  # the source of the test that is running
        selfcheck.check = self._check

    def serve(self, requests: int, replies: int) -> None:
        self._requests, self._replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        request = self._requests.readline()
        while request:
            try:
                action, *details = plain.loads(request)
                reply = plain.dumps(("ok", getattr(self, action)(*details)))
            except BaseException as error:
                reply = plain.dumps(("error", Raised.of(error, self._test)))
            self._test = ""
            request = self._exchange(reply)

    def start(self, folder: str, confinement: Any, settings: dict[str, Any]) -> None:
        os.chdir(folder)
        os.environ.update(home_in(Path(folder)) | settings["environment"])
        tempfile.tempdir = None
        sys.modules["__main__"], sys.argv = self._notebook, ["ipykernel_launcher.py"]
        sys.path.insert(0, "")
        warnings.showwarning = lambda *_, **__: None
        self._peeks = watch_for_peeking()
        if confinement:
            _ask_for_less()
            pkgutil.resolve_name(confinement[0])(confinement[1])
        self._witness = Witness(self._names, settings["is_tested_here"])

    def enter(self, cell: str, is_new: bool) -> None:
        """Go on to a cell, as IPython does: close the last one's figures, and add to In."""
        self._cell, self._nodes = cell, parsed(cell)
        if is_new:
            self._shell.events.trigger("post_execute")
            self._shell.history_manager.store_inputs(self._shell.execution_count, cell)
            self._shell.execution_count += 1
            self._shell.events.trigger("pre_execute")

    def run(self, index: int, is_given: bool, seconds: float) -> list[str]:
        """Run one statement. Returns the shell commands in it, which were left out."""
        node, self._shell.commands = self._nodes[index], []
        with self._witness.given(is_given):
            value = self._execute([self._witness.watching(node) if is_given else node], seconds)
        if node is self._nodes[-1] and value is not None:
            self._names["_"] = self._names["Out"][self._shell.execution_count - 1] = value
        return self._shell.commands

    def test(self, seconds: float) -> tuple[str, bool, bool]:
        """(the text of its last value, whether it wrote to stderr, whether a result was a fake)"""
        self._test, self._witness.saw_a_fake = self._cell, False
        with self._witness.given(True), redirect_stderr(io.StringIO()) as errors:
            value = self._execute(list(map(self._witness.watching, self._nodes)), seconds)
        return shown(value, self._cell), bool(errors.getvalue()), self._witness.saw_a_fake

    def replaced(self, *names: list[str]) -> list[str]:
        return self._witness.replaced(*names)

    def peeks(self) -> list[str]:
        return sorted(self._peeks)[:3]

    def get(self, name: str) -> tuple[bool, object]:
        """(whether it is a function, its value if it is not)"""
        value = eval(name, self._names)
        return (True, None) if callable(value) else (False, value)

    def uses(self, name: str) -> list[str]:
        return list(guard.uses(eval(name, self._names)))

    def call(
        self,
        name: str,
        arguments: Any,
        keywords: Any,
        helpers: list[str],
        banned: list[str],
        seconds: float,
    ) -> object:
        """(the result, the arguments if the call changed them)"""
        ask = lru_cache(REMEMBERED_ANSWERS)(self._exchange)

        def helper(its_name: str, *its_arguments: object, **its_keywords: object) -> object:
            answer = ask(plain.dumps(("help", (its_name, its_arguments, its_keywords))))
            return plain.loads(answer)[0]  # no answer at all is an IndexError

        before, function = plain.dumps(arguments), eval(name, self._names)
        function = partial(function, **keywords) if keywords else function
        stand_ins: guard.Helpers = {each: partial(helper, each) for each in helpers}
        result = guard.call(function, arguments, seconds, stand_ins, frozenset(banned))
        return result, arguments if plain.dumps(arguments) != before else None

    def _check(self, *arguments: Any, **keywords: Any) -> None:
        """Outside a test a check earns nothing, and could only cost time."""
        if self._test:
            REAL_CHECK(*arguments, **keywords)

    def _execute(self, nodes: list[ast.stmt], seconds: float) -> Any:
        return timed(partial(self._shell.execute, nodes, self._cell), seconds)

    def _exchange(self, reply: str) -> bytes:
        self._replies.write(reply.encode() + b"\n")
        self._replies.flush()
        return self._requests.readline()


def _ask_for_less() -> None:
    """Two everyday jobs ask for rights that they do not need, and that confinement withholds."""
    BaseContext.Lock = lambda _: threading.Lock()  # type: ignore  # a thread pool: shared memory
    shutil.copymode = shutil.copystat = lambda *_, **__: None  # a copy: to set modes and times
