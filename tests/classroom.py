"""Builds submissions and runs the `autograder` command on them."""

import csv
import json
from contextlib import chdir
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from autograder.authoring.new import scaffold
from autograder.authoring.release import release
from autograder.cli import main
from autograder.course import Course
from autograder.sandbox.policy import make_policy
from nlpcourse.cli import main as nlpcourse
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.mistakes import diagnose

REPOSITORY = Course(Path(__file__).parent.parent)
KEEPS_CAPITALS = "def count_words(t): return {w: t.split().count(w) for w in t.split()}"

try:
    CAN_CONFINE = bool(make_policy([]))
except CourseError:
    CAN_CONFINE = False
needs_confinement = pytest.mark.skipif(not CAN_CONFINE, reason="this system cannot confine")
CONFINEMENT = [] if CAN_CONFINE else ["--unconfined"]


def autograder(course, *arguments, fails=False):
    with chdir(course.root):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == int(fails), result.output
    return result.output


def grade(course, name, *arguments, out="out"):
    """Run the command, and return grades.csv by student."""
    autograder(course, "grade", name, *arguments, "--out", out, *CONFINEMENT)
    return {row["student"]: row for row in table(course.root / out / "grades.csv")}


def table(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def small_course(root, name="hw"):
    """The scaffold: count_words is worth 4 + 2 points, and a written answer 4."""
    course = Course(root)
    scaffold(course, name)
    release(course, course.homework(name))
    return course


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


def code(source):
    return nbformat.v4.new_code_cell(source)


def text(source):
    return nbformat.v4.new_markdown_cell(source)


def master_path(course, name):
    return course.masters(name) / f"{name}.ipynb"


def verdict(course, student, out="out"):
    return json.loads((course.root / out / "records" / student / "verdict.json").read_bytes())


def attention(course, out="out"):
    """The lines at the top of the class report."""
    page = BeautifulSoup((course.root / out / "report.html").read_bytes(), "html.parser")
    return "\n".join(item.get_text() for item in page.select("#attention li"))


def run_check(path):
    result = CliRunner().invoke(nlpcourse, ["check", str(path)], catch_exceptions=False)
    return result.exit_code, result.output


def diagnosis_of(names, function):
    return diagnose(function, lambda arguments: names[function](*arguments))


def edit_master(course, name, change):
    notebook = nbformat.read(master_path(course, name), 4)
    change(notebook)
    nbformat.write(notebook, master_path(course, name))
