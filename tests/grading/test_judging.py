"""Which of a student's statements run, and tests that do not use `check`."""

import copy

import pytest
from classroom import cell, code, edit_master, small_course

from autograder.bank import solved
from autograder.judging.align import Alignment
from autograder.judging.judge import Judge
from autograder.judging.marked_up import answers
from autograder.judging.pool import run_all
from autograder.program import needed, statements


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("import a\nimport b\ndef f(): return a\nprint(f())", [0, 2]),
        ("t = {}\nfor i in 'ab': t[i] = 1\nu = 2\ndef f(): return t", [0, 1, 3]),
        ("t = []\nt.append(1)\nfill(t)\ndef f(): return t", [0, 1, 2, 3]),
        ("def init():\n global t\n t = 1\ninit()\ndef f(): return t", [0, 1, 2]),
        ("t = []\ndef add(): t.append(1)\nadd()\ndef f(): return t", [0, 1, 2, 3]),
        ("t = [[]]\nfor row in t: row.append(0)\ndef f(): return t", [0, 1, 2]),
        ("t = []\nalias = t\nalias.append(0)\ndef f(): return t", [0, 1, 2, 3]),
        ("import random\nrandom.seed(0)\na = random.random()\nf = random.random()", [0, 1, 2, 3]),
        ("import sys\nsys.setrecursionlimit(9999)\ndef f(): pass", [0, 1, 2]),
        ("t = 1\ndef f(): return t\nshown = [f() for _ in range(t)]", [0, 1]),
        ("import pylab\nt = 1\npylab.plot(t)\ndef f(): return t", [1, 3]),
        ("tokens = slow()\ndef f(tokens): return tokens", [1]),
        ("def f(): return f.memo\nf.memo = {}", [0, 1]),
        ("from math import *\ndef f(): return pi", [0, 1]),
        ("def f(): return dict.fromkeys('a')\nf()", [0]),
        ("%matplotlib inline\n%time t = 1\ndef f():\n    !ls\n    return t", [1, 2]),
    ],
)
def test_only_what_a_name_depends_on_is_kept(source, kept):
    assert needed(statements(source), ["f"], ["f"]) == kept


@pytest.mark.parametrize(
    "source", ["1 +" * 50_000 + "1", "(" * 1000, "\0", "return 1", "x" * 300_000]
)
def test_unreadable_code_is_a_syntax_error(source):
    with pytest.raises(SyntaxError):
        statements(source)


def judged(tmp_path, test, answer, extra=""):
    course = small_course(tmp_path)

    def change(notebook):
        cell(notebook, "count_words").source = f"### BEGIN SOLUTION\n{answer}\n### END SOLUTION"
        cell(notebook, "count_words-basic").source = test

    edit_master(course, "hw", change)
    homework = course.homework("hw")
    notebook = solved(homework)
    notebook.cells.insert(0, code(extra))
    results, notes = Judge(homework, "", None).results(Alignment(homework, notebook))
    return results["count_words-basic"], notes


@pytest.mark.parametrize(
    ("test", "answer", "score"),
    [
        ("assert f(2, by=3) == 6", "def f(x, by): return x * by", 4),
        ("assert answer == (1, {2: 3.5})", "answer = (1, {2: 3.5})", 4),
        ("assert f(math.e) == 1", "import math\nf = lambda x: math.log(x)", 4),
        ("x = [1]\nf(x)\nassert x == [1, 2]", "def f(x): x.append(2)", 4),
        ("try: f()\nexcept ValueError: pass\nelse: assert 0", "def f(): raise ValueError", 4),
        ("import numpy as np\nassert f(np.eye(2)).shape == (2, 2)", "def f(m): return m @ m", 4),
        ("for w in 'ab': assert w in d", "d = {}\nfor w in (c for c in 'ab'): d[w] = 1\ndel w", 4),
        ("assert f(1)", "def f(x: NotImported): return x", 4),
        ("f() / 2", "def f(): return 3", 1.5),
        ("import numpy as np\nnp.float64(f())", "def f(): return 0.5", 0.5),
        ("f() == 2", "def f(): return 3", 0),
        ("f()", "def f(): return -1", 0),
        ("f();", "def f(): return -1", 4),
    ],
)
def test_ordinary_nbgrader_tests_work(tmp_path, test, answer, score):
    assert judged(tmp_path, test, answer)[0].score == score


def test_a_failed_assert_shows_the_call_and_not_the_test(tmp_path):
    result, _ = judged(tmp_path, "secret = 7\nassert f('ab') == secret", "def f(x): return 1")
    assert result.message == "✗ A test failed. Its last call was f('ab')."


def test_a_line_that_fails_is_reported(tmp_path):
    result, notes = judged(
        tmp_path, "assert f()", "def f(): return t", extra="t = open('mine.txt')"
    )
    assert "NameError" in result.message
    assert "t = open('mine.txt')" in notes[0] and "FileNotFoundError" in notes[0]


def test_given_cells_run_in_their_place_on_both_sides(tmp_path):
    course = small_course(tmp_path)

    def change(notebook):
        given = (
            "import random\nrandom.seed(0)\nrandom.random()\nxs = [2, random.random()]\nxs.sort()"
        )
        notebook.cells.insert(2, code(given))
        notebook.cells.append(code("xs = None"))
        cell(notebook, "count_words").source = "### BEGIN SOLUTION\nfirst = xs[0]\n### END SOLUTION"
        cell(notebook, "count_words-basic").source = "assert first == xs[0] < 1"

    edit_master(course, "hw", change)
    homework = course.homework("hw")
    results, _ = Judge(homework, "", None).results(Alignment(homework, solved(homework)))
    assert results["count_words-basic"].score == 4


def test_a_written_answer_in_a_code_cell_is_found(tmp_path):
    homework = small_course(tmp_path).homework("hw")
    notebook = copy.deepcopy(homework.student_copy)
    notebook.cells.append(code("# It pools the counts."))
    assert answers(Alignment(homework, notebook))["explanation"] == "# It pools the counts."


def test_a_job_that_kills_its_process_spoils_no_other():
    outcomes = list(run_all(eval, ["1", "__import__('os')._exit(1)", "1 / 0", "4"], processes=2))
    assert [type(outcome).__name__ for outcome in outcomes[1:3]] == [
        "BrokenProcessPool",
        "ZeroDivisionError",
    ]
    assert (outcomes[0], outcomes[3]) == (1, 4)
