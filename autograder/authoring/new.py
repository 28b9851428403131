"""Starts a homework from a small one that already works."""

import re
from pathlib import Path

from autograder.course import Course
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError

SCAFFOLD = Path(__file__).parent / "scaffold"


def scaffold(course: Course, name: str) -> list[Path]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", name):
        raise CourseError(f"A name takes up to 60 letters, digits, - and _, unlike {name!r}.")
    for folder in (course.masters(name), course.bank(name)):
        if folder.exists():
            raise CourseError(f"{folder} is there already, and was left as it is.")
    files = {
        course.masters(name) / f"{name}.ipynb": "master.json",
        course.bank(name) / "wrong.py": "wrong.txt",
        course.bank(name) / "right_with_counter.py": "right.txt",
    }
    for path, template in files.items():
        write_whole(path, (SCAFFOLD / template).read_bytes().replace(b"$NAME", name.encode()))
    course.ensure_nbgrader_config()
    return list(files)
