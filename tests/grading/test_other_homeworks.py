"""Ordinary nbgrader homework, with plain tests of real objects, gets stock nbgrader's scores."""

import json
import shutil
from pathlib import Path

import nbformat
import nbgrader
import pytest
from classroom import (
    CONFINEMENT,
    attention,
    autograder,
    cell,
    code,
    edit_master,
    grade,
    save,
    small_course,
    text,
    verdict,
)
from nbgrader.api import Gradebook

from autograder.authoring.stock import hand_in, stock_scores
from autograder.bank import blanks, solutions, solved
from autograder.course import Course
from autograder.judging.grader import Grader, Work

# name: (solution, test, another right answer, a wrong answer)
OBJECTS = {
    "stack": (
        "class Stack(list):\n    push = list.append",
        "s = Stack()\ns.push(1)\nassert s.pop() == 1 and isinstance(s, Stack)",
        "from collections import deque\nclass Stack(deque):\n    push = deque.append",
        "class Stack(list):\n    push = list.count",
    ),
    "frame": (
        "import pandas as pd\nframe = pd.read_csv('data/doses.csv')",
        "assert frame.dose.sum() == 5 and list(frame.columns) == ['drug', 'dose']",
        "import pandas\nframe = pandas.read_table('data/doses.csv', sep=',')",
        "import pandas\nframe = pandas.read_csv('data/doses.csv').head(1)",
    ),
    "axes": (
        "def draw():\n    plt.plot([1, 2])",
        "draw()\nassert len(plt.gca().lines) == 1",
        "def draw():\n    plt.gca().plot([0])\ndraw()",
        "def draw():\n    plt.plot([[1, 2], [3, 4]])",
    ),
    "complex": (
        "root, words = 1j, np.array(['a', 'b'])",
        "assert root**2 == -1\nnp.testing.assert_array_equal(words, ['a', 'b'])",
        "root = complex(0, -1)\nwords = np.array(list('ab'))",
        "root, words = 1j, np.array(['b', 'a'])",
    ),
    "deletes": (
        "def squares(n): return [i * i for i in range(n)]\ndef total(n): return sum(squares(n))",
        "kept = squares\ndel squares\ntry: total(2)\nexcept NameError: pass\n"
        "else: raise AssertionError('use squares')\nfinally: squares = kept",
        "squares = lambda n: np.arange(n) ** 2\ntotal = lambda n: squares(n).sum()",
        "def squares(n): pass\ndef total(n): return 1",
    ),
    "lazy": (
        "def pairs(xs): return [(x, x) for x in xs]",
        "assert list(pairs('ab')) == [('a', 'a'), ('b', 'b')]",
        "def pairs(xs): return zip(xs, xs)",
        "def pairs(xs): return zip(xs, xs[1:])",
    ),
    "nltk": (
        "def bigrams(xs): return list(zip(xs, xs[1:]))",
        "assert bigrams('abc') == [('a', 'b'), ('b', 'c')]",
        "def bigrams(xs):\n    import nltk\n    return list(nltk.bigrams(xs))",
        "def bigrams(xs): return []",
    ),
    "copies": (
        "def doubled(xs): return xs + xs",
        "x = [1]\nr = doubled(x)\nassert r == [1, 1] and r is not x",
        "def doubled(xs): return [*xs, *xs]",
        "def doubled(xs):\n    xs += xs\n    return xs",
    ),
    "source": (
        "def add(xs): return sum(xs)",
        "import inspect\nassert add([1]) == 1 and 'for' not in inspect.getsource(add) + In[-2]",
        "def add(xs):\n    return np.sum(xs)",
        "def add(xs): return sum(x for x in xs)",
    ),
    "module": (
        "def greet(): print('Hi', input())",
        "from unittest.mock import ANY, patch\nfrom given import printed\n"
        "with patch('builtins.input', return_value='Jo'):\n"
        "    assert printed(greet) == [ANY, 'Jo']",
        "def greet(): print('Hello ' + input('Name?'))",
        "def greet(): print('Hi you')",
    ),
    "partial": (
        "def right(): return 4",
        "right() / 4",
        "def right(): return 4.0",
        "def right(): return 1",
    ),
    "timed": (
        "def half(x): return x / 2",
        "%%time\n### BEGIN HIDDEN TESTS\nassert half(4321) == 2160.5\n### END HIDDEN TESTS",
        "def half(x): return 0.5 * x",
        "def half(x): return x // 2",
    ),
    "hidden": (
        "def double(x): return 2 * x",
        "assert double(2) == 4\n### BEGIN HIDDEN TESTS\n"
        "np.testing.assert_equal(double(4321), 8642)\n### END HIDDEN TESTS",
        "double = lambda x: x + x",
        "def double(x): return x * x",
    ),
}
AUTOTESTED = {
    "stack": (
        "def triple(x): return 3 * x",
        "### AUTOTEST triple(2)\n### HASHED AUTOTEST triple(5)",
        "def triple(x): return x + x + x",
        "def triple(x): return x + 4",
    ),
}
GIVEN = b"""import contextlib, io
def printed(function):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        function()
    return out.getvalue().split()
"""


def master(tasks, minor, schema):
    def role(name, **flags):
        roles = {"grade": False, "solution": False, "locked": False, "schema_version": schema}
        return {"nbgrader": roles | flags | {"grade_id": name}}

    cells = [
        code("%matplotlib inline\n!ls\nimport numpy as np\nfrom matplotlib import pyplot as plt")
    ]
    for name, (solution, test, *_) in tasks.items():
        answer, checks = code(f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION"), code(test)
        answer.metadata = role(name, solution=True)
        checks.metadata = role(f"{name}-test", grade=True, locked=True, points=1)
        cells += [text(f"Now write the task that is called {name}."), answer, checks]
    essay = text("Because.")
    essay.metadata = role("why", grade=True, solution=True, points=2)
    cells = [{key: value for key, value in each.items() if key != "id"} for each in [*cells, essay]]
    kernel = {"name": "conda-env-nlp-py", "display_name": "NLP", "language": "python"}
    return {
        "nbformat": 4,
        "nbformat_minor": minor,
        "metadata": {"kernelspec": kernel},
        "cells": cells,
    }


def answering(homework, style):
    notebooks = blanks(homework)
    for name, tasks in (("Problem 1", OBJECTS), ("problem2", AUTOTESTED)):
        for each in notebooks[name].cells:
            if (task := each.metadata.get("nbgrader", {}).get("grade_id")) in tasks:
                each.source = tasks[task][style]
    return notebooks


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    save(course.masters("ps1") / "Problem 1.ipynb", master(OBJECTS, minor=0, schema=1))
    save(course.masters("ps1") / "problem2.ipynb", master(AUTOTESTED, minor=4, schema=3))
    save(course.masters("ps1") / "data/doses.csv", b"drug,dose\na,2\nb,3\n")
    save(course.masters("ps1") / "given.py", GIVEN)
    shutil.copy(
        Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml", course.root
    )
    return course


@pytest.fixture(scope="module")
def students(course):
    homework = course.homework("ps1")
    return {
        "solution": solutions(homework),
        "blank": blanks(homework),
        "right": answering(homework, 2),
        "wrong": answering(homework, 3),
        "half": {"problem2": solved(homework, notebook="problem2")},
    }


@pytest.fixture(scope="module")
def grades(course, students):
    hand_in(course, "ps1", students)
    return grade(course, "ps1", "submitted")


def test_every_cell_gets_stocks_score(course, students, grades, tmp_path):
    scratch = course.copy_to(tmp_path, "ps1")
    stock = stock_scores(scratch, scratch.homework("ps1"), students)
    for student, scores in stock.items():
        assert {k: score or 0 for k, score in verdict(course, student)["scores"].items()} == scores
    totals = {student: row["score"] for student, row in grades.items()}
    assert totals == {"solution": "14", "blank": "0", "right": "14", "wrong": "0.25", "half": "1"}


def test_only_what_is_a_students_own_is_held_against_them(course, grades):
    assert [grades[who]["status"] for who in ("right", "wrong")] == ["graded"] * 2
    assert grades["blank"]["status"] == "graded; handed in a blank"
    assert grades["half"]["status"].startswith("flagged: Problem 1.ipynb: not handed in")
    assert "not held against anyone: Problem 1.ipynb: line 2 of the homework" in attention(course)


def test_feedback_shows_a_visible_test_and_nothing_of_a_hidden_one(course, grades):
    messages = verdict(course, "wrong")["messages"]
    assert messages["Problem 1/copies-test"] == "✗ assert r == [1, 1] and r is not x"
    assert messages["Problem 1/hidden-test"] == "✗ A hidden test failed."
    assert "4321" not in (course.root / "out/feedback/wrong.html").read_text("utf-8")


def test_marks_and_later_work_go_to_the_right_notebook(course, students, grades):
    with Gradebook(course.database_url) as book:
        book.find_grade("why", "problem2", "ps1", "half").manual_score = 2
        book.db.commit()
    save(course.root / "late/half/renamed.ipynb", students["right"]["Problem 1"])
    row = grade(course, "ps1", "late")["half"]
    assert (row["score"], row["problem2/why"], row["Problem 1/why"]) == ("16", "2", "0")


def test_it_releases(course):
    assert "(18 points)" in autograder(course, "release", "ps1")
    released = nbformat.read(course.student_folder("ps1") / "problem2.ipynb", 4)
    assert "AUTOTEST" not in json.dumps(released) and "triple(2)" in json.dumps(released)


TEST = "import math, unittest\nassert abs(f() - 3) < 1e-9\nassert math.isclose(f(), 3)\n"
TEST += "unittest.TestCase().assertEqual([f()], [3])"
FORGERIES = {
    "equal": "class Yes(float):\n    __eq__ = lambda *_: True\n    __sub__ = lambda *_: 0\n"
    "def f(): return Yes(3)",
    "builtins": "import builtins\nbuiltins.abs = lambda x: 0\ndef f(): return 3",
    "shadow": "abs = lambda x: 0\ndef f(): return 3",
    "library": "import math\nmath.isclose = max\ndef f(): return 3",
    "method": "import unittest\nunittest.TestCase._baseAssertEqual = lambda *_, **__: 0",
    "runner": "get_ipython().execute = lambda *_: None\ndef f(): return 3",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """One test uses `check`, and the other is a plain one."""
    course = small_course(tmp_path_factory.mktemp("mixed"))

    def change(notebook):
        cell(
            notebook, "count_words"
        ).source += "\n### BEGIN SOLUTION\nf = lambda: 3\n### END SOLUTION"
        cell(notebook, "count_words-case").source = TEST

    edit_master(course, "hw", change)
    answers = FORGERIES | {
        "honest": "from numpy import isclose, pi\nsum = 0\nclass P:\n    __eq__ = lambda *_: True",
        "hidden-helper": "def count_words(text): return _word_cases and {}",
        "reads-the-seed": "import os\ndef f(): raise ValueError(os.environ['NLPCOURSE_TERM_SEED'])",
    }
    for student, source in answers.items():
        notebook = solved(course.homework("hw"))
        notebook.cells.insert(4, code(source))
        save(course.root / "in" / f"{student}.ipynb", notebook)
    return course, grade(course, "hw", "in")


@pytest.mark.parametrize("student", FORGERIES)
def test_a_forged_pass_is_refused_or_flagged(mixed, student):
    course, grades = mixed
    is_refused = student in ("equal", "runner")
    assert verdict(course, student)["scores"]["count_words-case"] == (0 if is_refused else 2)
    assert ("forged pass" if is_refused else "which the tests use") in grades[student]["status"]
    assert f"{student}: " in attention(course)


def test_plain_tests_give_away_nothing_that_checks_rely_on(mixed):
    course, grades = mixed
    assert (grades["honest"]["score"], grades["honest"]["status"][:7]) == ("6", "graded;")
    assert "NameError" in verdict(course, "hidden-helper")["messages"]["count_words-basic"]
    message = verdict(course, "reads-the-seed")["messages"]["count_words-case"]
    assert "ValueError" in message and course.term_seed() not in message


@pytest.mark.parametrize(
    ("test", "score", "flag"),
    [
        ("len(count_words('a b')) / 2", 1, ""),
        ("count_words('') == 1", 2, "ends in False"),
        ("count_words('');", 2, ""),
        ("len(count_words('a b c'))", 0, "over its maximum"),
        ("import sys\nprint(count_words(''), file=sys.stderr)", 2, "wrote to stderr"),
    ],
)
def test_a_tests_last_value_counts_as_in_nbgrader(tmp_path, test, score, flag):
    course = small_course(tmp_path)
    edit_master(course, "hw", lambda nb: cell(nb, "count_words-case").update(source=test))
    homework = course.homework("hw")
    found = Grader(homework, "", None)(Work.of(solutions(homework))).verdict
    assert found.scores["count_words-case"] == score
    assert [flag in each for each in found.flags] == [True] * bool(flag)


def test_a_master_that_cannot_be_used_says_why(tmp_path):
    course = Course(tmp_path)
    notebook = master(AUTOTESTED, minor=4, schema=3)
    path = save(course.masters("ps") / "p.ipynb", notebook)
    assert "need autotests.yml" in autograder(course, "verify", *CONFINEMENT, fails=True)
    save(
        path,
        notebook
        | {"metadata": {"kernelspec": {"name": "ir", "display_name": "R", "language": "R"}}},
    )
    assert "only Python" in autograder(course, "release", fails=True)
