"""Where things are in a course folder."""

import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path

from autograder.homework import AUTOTESTS, Homework, read_homework
from nlpcourse._io.files import replacing
from nlpcourse.errors import CourseError

MASTERS = "solutions"
STUDENT_COPIES = "notebooks/homework"
SEED_FILE = "term-seed.txt"
SEED_REMEDY = (
    "The hidden tests are drawn from it, so put back your copy. If you have none, write any "
    "long phrase in it, and regrade each homework on the new tests with --force."
)
NBGRADER_CONFIG = """\
# nbgrader reads this file when it is run in this folder. Add settings of your own at the end.
import autograder

load_subconfig("nbgrader_config.py", autograder.__path__[0])  # noqa: F821
"""


@dataclass(frozen=True)
class Course:
    root: Path

    def names(self) -> list[str]:
        found = {path.parent.name for path in (self.root / MASTERS).glob("*/[!.]*.ipynb")}
        return sorted(name for name in found if not name.startswith("."))

    def homework(self, name: str) -> Homework:
        if name not in self.names():
            others = ", ".join(self.names()) or "none; run this in the course folder"
            raise CourseError(f"There is no notebook in {MASTERS}/{name} (homeworks: {others}).")
        return read_homework(self.masters(name), self.root)

    def homeworks(self, name: str | None = None) -> list[Homework]:
        """The one that is named, or else all."""
        if not (name or self.names()):
            raise CourseError(f"There is no homework in {self.root / MASTERS}.")
        return [self.homework(each) for each in ([name] if name else self.names())]

    def lectures(self) -> list[Path]:
        if not (found := sorted(self.root.glob("notebooks/[0-9]*.ipynb"))):
            raise CourseError(f"There are no lectures in {self.root / 'notebooks'}.")
        return found

    def masters(self, name: str) -> Path:
        return self.root / MASTERS / name

    def student_folder(self, name: str) -> Path:
        return self.root / STUDENT_COPIES / name

    def bank(self, name: str) -> Path:
        """Not under solutions/NAME, because nbgrader releases every file there."""
        return self.root / "banks" / name

    def autograded(self, student: str, name: str) -> Path:
        return self.root / "autograded" / student / name

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def database_url(self) -> str:
        from sqlalchemy import URL

        return URL.create("sqlite", database=str(self.gradebook)).render_as_string()

    def copy_to(self, root: Path, name: str) -> "Course":
        """A course folder with this one homework, and no grades."""
        copy = Course(root)
        shutil.copytree(self.masters(name), copy.masters(name))
        if (self.root / AUTOTESTS).exists():
            shutil.copy(self.root / AUTOTESTS, root)
        if self.bank(name).is_dir():
            shutil.copytree(self.bank(name), copy.bank(name))
        copy.ensure_nbgrader_config()
        return copy

    def ensure_nbgrader_config(self) -> None:
        if not (path := self.root / "nbgrader_config.py").exists():
            path.write_text(NBGRADER_CONFIG)

    def term_seed(self) -> str:
        """The secret that varies the hidden tests. It is made for a term that has no grades yet."""
        path = self.root / SEED_FILE
        if not path.exists() and not self._has_graded():
            with replacing(path) as draft:
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_hex(16) + "\n")
        seed = path.read_text("utf-8-sig", errors="replace").strip() if path.exists() else ""
        if not seed:
            raise CourseError(f"{path} is {'empty' if path.exists() else 'missing'}. {SEED_REMEDY}")
        return seed

    def _has_graded(self) -> bool:
        """Stock nbgrader's grades do not count: they may be from before this course was used."""
        graded = self.root.glob("autograded/*/*/*.ipynb")
        return any(b'"submission": "' in path.read_bytes() for path in graded)
