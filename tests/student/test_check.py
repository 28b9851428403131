"""`nlpcourse check`, and `check` in a real kernel."""

import json
import os
import shutil

import nbformat
import psutil
import pytest
from classroom import (
    KEEPS_CAPITALS,
    REPOSITORY,
    cell,
    code,
    edit_master,
    run_check,
    save,
    small_course,
)
from nbclient import NotebookClient

from autograder.authoring.release import release
from autograder.bank import read_bank, solved
from nlpcourse.selfcheck.loader import launcher

BPE = REPOSITORY.homework("bpe")
WRONG_EXPAND = next(
    each for each in read_bank(REPOSITORY.bank("bpe")).wrong_answers if each.function == "expand"
)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"))
    save(course.masters("hw") / "data/stop.txt", b"the")
    edit_master(course, "hw", lambda master: master.metadata.update(nlpcourse={"seconds": 1}))
    release(course, course.homework("hw"))
    return course


@pytest.fixture
def mine(course, tmp_path):
    """A student's folder: mine(answer, *cells) saves their notebook there, and returns its path."""
    folder = shutil.copytree(course.student_folder("hw"), tmp_path / "hw")

    def saved(override="", first="", without=()):
        notebook = solved(course.homework("hw"), override)
        notebook.metadata = nbformat.read(folder / "hw.ipynb", 4).metadata
        notebook.cells = [code(first), *(each for each in notebook.cells if each.id not in without)]
        return save(folder / "hw.ipynb", notebook)

    return saved


def test_it_names_the_mistake_in_any_folder_and_leaves_the_file_alone(tmp_path):
    path = save(tmp_path / "moved.ipynb", solved(BPE, WRONG_EXPAND.source))
    before = path.read_bytes()
    status, said = run_check(path)
    assert status == 1
    assert "FAIL  expand-nested" in said and "Likely mistake: Decodes in forward order" in said
    assert said.count("FAIL") == 1
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


def test_a_right_function_is_not_given_a_mistake_for_its_helpers_list(tmp_path):
    listed = (
        "def choose_pair(t): return list(max(s, key=s.get)) if (s := pair_savings(t)) else None"
    )
    _, said = run_check(save(tmp_path / "bpe.ipynb", solved(BPE, listed)))
    assert "It calls choose_pair, which returns a list" in said and "Likely mistake" not in said


@pytest.mark.parametrize("can_fork", {launcher.CAN_FORK, False})
def test_it_passes_a_solution_and_names_a_cell_that_crashes(mine, can_fork, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", can_fork)
    status, said = run_check(mine(first="print(open('data/stop.txt').read())"))
    assert (status, said.splitlines()[-1]) == (0, "2 of 2 test cells passed.")
    assert "failed" not in said
    status, said = run_check(mine(first="import os\nos._exit(1)"))
    assert status == 1 and "Line 2 of cell 1 was stopped:  os._exit(1)\n      It crashed" in said


@pytest.mark.parametrize("hang", ["while True: print(1)", "import time; time.sleep(99)"])
def test_it_names_the_cell_that_hung(mine, hang):
    status, said = run_check(mine(first=f"\nx = 1\n{hang}"))
    assert status == 1 and f"Line 3 of cell 1 was stopped:  {hang}" in said
    assert "2 of 2" in said and len(said.splitlines()) < 10


def test_it_says_which_check_cells_are_missing_and_runs_them(mine, tmp_path):
    status, said = run_check(mine(KEEPS_CAPITALS, without=["count_words-case"]))
    assert status == 1 and "missing from your notebook: count_words-case" in said
    assert "1 of 2 test cells passed" in said

    notebook = solved(BPE)  # with no record of its cells, as stock nbgrader releases it
    notebook.cells = [each for each in notebook.cells if not each.id.startswith("expand-")]
    _, said = run_check(save(tmp_path / "bpe.ipynb", notebook))
    assert "notebook: expand-flat, expand-nested" in said and "26 of 26" in said


def test_an_edited_check_is_not_believed(mine):
    path = mine(KEEPS_CAPITALS)
    notebook = nbformat.read(path, 4)
    cell(notebook, "count_words-case").source = "pass"
    assert "FAIL  count_words-case" in run_check(save(path, notebook))[1]


@pytest.mark.parametrize(
    ("file", "use"),
    [
        ("helper.py", "from helper import lower"),
        ("lower.txt", "lower = eval(open('lower.txt').read())"),
        ("helper.py", "exec(open({folder!r} + '/helper.py').read())"),
    ],
)
def test_it_says_when_an_answer_needs_a_file_that_is_not_handed_in(mine, tmp_path, file, use):
    save(tmp_path / "hw/helper.py", b"lower = str.lower")
    save(tmp_path / "hw/lower.txt", b"str.lower")
    answer = "def count_words(t): return {w: lower(t).split().count(w) for w in lower(t).split()}"
    status, said = run_check(mine(answer, first=use.format(folder=str(tmp_path / "hw"))))
    assert status == 1 and "0 of 2" in said
    assert f"needs {file}, which will not be handed in" in said


def test_a_syntax_error_names_its_task_and_line(mine):
    path = mine()
    notebook = nbformat.read(path, 4)
    cell(
        notebook, "count_words"
    ).source = "\ndef count_words(text):\n    x = 1\n    for w in text\n"
    _, said = run_check(save(path, notebook))
    assert "Line 4 of the answer cell count_words has a syntax error" in said
    assert "for w in text" in said


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"{", "damaged"), (b'{"cells": [{}]}', "no test cells")],
)
def test_it_names_a_bad_file(tmp_path, content, message):
    status, said = run_check(save(tmp_path / "bad.ipynb", content))
    assert status == 1 and message in said


def test_in_a_kernel_mistakes_are_named_after_a_change_of_folder_and_the_last_cell_checks(mine):
    path = mine(KEEPS_CAPITALS, first="import os\nos.chdir('data')\nos.environ['PATH'] = ''")
    notebook = nbformat.read(path, 4)
    environment = os.environ | {"JPY_SESSION_NAME": str(path)}
    NotebookClient(notebook, allow_errors=True).execute(cwd=str(path.parent), env=environment)
    assert "Likely mistake: Keeps capitals" in json.dumps(
        cell(notebook, "count_words-case").outputs
    )
    assert "1 of 2 test cells passed" in json.dumps(cell(notebook, "hand-in").outputs)


def test_a_check_leaves_no_process_behind(mine):
    before = set(psutil.Process().children())
    assert run_check(mine())[0] == 0
    assert set(psutil.Process().children()) <= before
