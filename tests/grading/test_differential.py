"""Awkward notebooks, built at random, run three ways: a real kernel, `nlpcourse check` and `grade`.

NLPCOURSE_AWKWARD=300 tries more of them than every run of the tests can afford.
"""

import ast
import copy
import os
import random
import re
import subprocess
import textwrap

import nbformat
import pytest
from classroom import REPOSITORY, code, grade, run_check, save, text, verdict
from nbclient import NotebookClient

from autograder.authoring.sample import answered
from autograder.bank import read_bank

BPE = REPOSITORY.homework("bpe")
BANK = read_bank(REPOSITORY.bank("bpe"))
TESTS = [cell.name for cell in BPE.sheets[0].tests.values()]
FUNCTIONS = sorted(BPE.answers)
SEEDS = range(int(os.environ.get("NLPCOURSE_AWKWARD", 24)))


def indented(source):
    return textwrap.indent(source, "    ")


# Each takes an answer cell's source and its function's name, and gives the new source.
REWRITES = [
    lambda s, f: textwrap.indent(s, " "),
    lambda s, f: f"\n\n%%time\n{s}",
    lambda s, f: f"%%capture\n{s}",
    lambda s, f: f"!echo a \\\n  b\n{s}",
    lambda s, f: f"files = !ls\n{s}\n{f}?",
    lambda s, f: f"%env A=1\n%time x = 1\n{s}",
    lambda s, f: f"import asyncio\nawait asyncio.sleep(0)\n{s}",
    lambda s, f: f"from __future__ import annotations\n{s}\nx: Later = 1",
    lambda s, f: f"if __name__ == '__main__':\n{indented(s)}",
    lambda s, f: f"try:\n    import absent\nexcept ImportError:\n{indented(s)}",
    lambda s, f: f"exec({s!r})",
    lambda s, f: f"def make():\n{indented(s)}\n    return {f}\n{f} = make()",
    lambda s, f: f"class Box:\n{indented(s)}\n{f} = Box.{f}",
    lambda s, f: f"{s}\nT = {{}}\nT['{f}'] = {f}\ndef {f}(*a, _f=T['{f}']): return _f(*a)",
    lambda s, f: f"{s}\nimport functools\n{f} = functools.wraps({f})(functools.partial({f}))",
    lambda s, f: f"{s}\nglobals()['_{f}'] = {f}\ndel {f}\n{f} = _{f}",
    lambda s, f: f"{s}\nprint('done', file=__import__('sys').stderr);",
    lambda s, f: f"{s}\nfrom nlpcourse.ngram import BOS\nassert BOS == '<s>'",
    lambda s, f: f"{s}\nraise NotImplementedError()",
    lambda s, f: f"raise NotImplementedError()\n{s}",
    lambda s, f: f"print(undefined)\n{s}",
    lambda s, f: f"{s}\nfor x in",
    lambda s, f: f"{s}\ndef {f}(*a): return bpe.train('ab', 1)",
    lambda s, f: s.replace("    ", "\t").replace("\n", "\r\n"),
]
SCRATCH = [
    "%pwd",
    "pwd",
    "x = 1 / 0",
    "def oops(:",
    "name = input()",
    "import numpy as np, random\nrandom.seed(0)\nnp.log(0)",
    "from collections import *\nfrom itertools import *",
    "max = sum = 0",
    "END = '_'",
    "data = 'abc'",
    "Counter = None",
    "import os\nos.makedirs('sub', exist_ok=True)\nos.chdir('sub')",
    "import sys\nsys.setrecursionlimit(5000)",
    "%%writefile notes.txt\nwords",
    "print(train('abab', 2), bpe.train('abab', 2).merges)",
    "check(expand, case('a', [], gives='b'))",
    "%reset_selective -f ^tokens$",
    "def helper(): return 1\ntokens = list('abab')\n_",
]


def rewrite(rng, cells):
    for each in cells:
        if each.id in FUNCTIONS and each.cell_type == "code" and rng.random() < 0.2:
            each.source = rng.choice(REWRITES)(each.source, each.id)


def scratch(rng, cells):
    cells.insert(rng.randrange(2, len(cells)), code(rng.choice(SCRATCH)))


def redefine(rng, cells):
    name = rng.choice(FUNCTIONS)
    source = rng.choice([f"def {name}(*a): return 0", ast.unparse(BPE.answers[name].node)])
    cells.insert(rng.randrange(2, len(cells)), code(source))


def duplicate(rng, cells):
    chosen = rng.choice([each for each in cells if each.cell_type == "code"])
    cells.insert(rng.randrange(2, len(cells)), copy.deepcopy(chosen) | {"id": f"x{rng.random()}"})


def move(rng, cells):
    cells.insert(rng.randrange(len(cells)), cells.pop(rng.randrange(len(cells))))


def delete(rng, cells):
    cells.pop(rng.randrange(len(cells)))


def split_off(rng, cells):
    """The answer is in a new cell, and its own is left empty."""
    place = rng.choice([at for at, each in enumerate(cells) if each["id"] in FUNCTIONS])
    cells.insert(place + 1, code(cells[place]["source"]))
    cells[place]["source"] = ""


def to_markdown(rng, cells):
    place = rng.choice([at for at, each in enumerate(cells) if each["id"] in FUNCTIONS])
    cells[place] = text(cells[place]["source"]) | {"metadata": cells[place]["metadata"]}


def awkward(seed):
    rng = random.Random(seed)
    right = rng.choice(["", *BANK.right_answers.values()])
    notebook = answered(BPE, rng.choice(BANK.wrong_answers).source if seed % 3 == 2 else right)
    cells = [each for each in notebook.cells if not each.metadata.get("tags")]  # for speed
    rewrite(rng, cells)
    changes = [scratch, redefine, duplicate, move, delete, split_off, to_markdown]
    for change in rng.choices(changes, [8, 3, 1, 1, 1, 2, 0.5], k=rng.randint(0, 3)):
        change(rng, cells)
    for number, each in enumerate(cells):
        each["id"] = each["id"] if re.fullmatch(r"[\w-]+", each["id"]) else f"copy-{number}"
    return nbformat.from_dict(notebook | {"cells": cells})


def passed_in_a_kernel(notebook, folder):
    client = NotebookClient(copy.deepcopy(notebook), allow_errors=True, timeout=120)
    passed = {}
    for each in client.execute(cwd=str(folder), stderr=subprocess.DEVNULL).cells:
        if (name := each.metadata.get("nbgrader", {}).get("grade_id")) in TESTS:
            passed.setdefault(name, all(output.output_type != "error" for output in each.outputs))
    return {name for name in passed if passed[name]}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Only the visible tests, since that is all that a student's kernel has."""
    course = REPOSITORY.copy_to(tmp_path_factory.mktemp("course"), "bpe")
    master = BPE.master()
    for ours, released in zip(master.cells, BPE.student_copy().cells):
        ours.source = ours.source if ours.id in [*FUNCTIONS, "explanation"] else released.source
    save(course.masters("bpe") / "bpe.ipynb", master)
    for seed in SEEDS:
        save(course.root / "in" / f"s{seed}.ipynb", awkward(seed))
    return course, grade(course, "bpe", "in")


@pytest.mark.parametrize("seed", SEEDS)
def test_the_three_agree_or_the_grade_is_flagged(course, seed, tmp_path):
    course, grades = course
    graded = set(TESTS) - verdict(course, f"s{seed}")["messages"].keys()
    _, said = run_check(course.root / "in" / f"s{seed}.ipynb")
    assert set(re.findall(r"^ok +(\S+)", said, re.MULTILINE)) == graded

    in_kernel = passed_in_a_kernel(awkward(seed), tmp_path)
    if grades[f"s{seed}"]["status"].startswith("graded"):
        assert graded == in_kernel
    elif in_kernel - graded:  # a flag may come with fewer marks only if the student was told
        assert "\nnote  " in said


def test_enough_of_them_are_unflagged_and_enough_fail_for_that_to_mean_something(course):
    unflagged = [row for row in course[1].values() if row["status"].startswith("graded")]
    assert len(unflagged) >= len(SEEDS) / 5
    assert len({row["score"] for row in unflagged}) > 1
