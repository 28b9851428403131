"""Right work in ordinary styles keeps its marks, and a bug costs marks in its own task."""

from pathlib import Path

import pytest
from classroom import REPOSITORY, attention, cell, code, grade, save, text, verdict

from autograder.authoring.sample import SAMPLE_ANSWER, answered
from autograder.bank import read_bank
from nlpcourse.word2vec import losses

BPE, NGRAMS, WORD2VEC = map(REPOSITORY.homework, ("bpe", "ngrams", "word2vec"))
FULL = {"bpe": 94, "ngrams": 94, "word2vec": 85}
EXPAND = """def expand(compressed, table):
    return reduce(lambda text, row: text.replace(*row), table[::-1], compressed)"""
IMPORTED = f"from functools import reduce\n{EXPAND}"


def answering(homework=BPE, **sources):
    notebook = answered(homework)
    for name, source in sources.items():
        cell(notebook, name).source = source.replace("SOLUTION_HERE", cell(notebook, name).source)
    return notebook


def inserting(notebook, below, *cells):
    place = notebook.cells.index(cell(notebook, below)) + 1 if below else 0
    notebook.cells[place:place] = cells
    return notebook


def as_markdown(notebook, name):
    ours = cell(notebook, name)
    ours.cell_type = "markdown"
    del ours["outputs"], ours["execution_count"]
    return notebook


def written_elsewhere(below, *cells):
    return inserting(answering(explanation="YOUR ANSWER HERE"), below, *cells)


def pasted_losses():
    notebook = WORD2VEC.student_copy()
    cell(notebook, "log_softmax").source = Path(losses.__file__).read_text(encoding="utf-8")
    return notebook


def wrong(homework, title):
    bank = read_bank(REPOSITORY.bank(homework.name))
    return next(each.source for each in bank.wrong_answers if each.mistake.title == title)


SLOW = "while Counter('ab'): pass"
COPIES = [cell(answered(BPE), name) for name in ("expand-flat", "expand-nested")]
RECURSIVE = """from sys import setrecursionlimit
setrecursionlimit(20_000)
def replace_pair(tokens, pair):
    def rest(i):
        if i >= len(tokens):
            return []
        is_pair = tuple(tokens[i : i + 2]) == pair
        return ["".join(tokens[i : i + 1 + is_pair]), *rest(i + 1 + is_pair)]
    return rest(0)"""
OPTIONS = """class Cfg:
    opts = {}
Cfg.opts["k"] = True
Cfg.check = True
SOLUTION_HERE
inner = expand
def expand(compressed, table):
    return Cfg.opts["k"] and Cfg.check and inner(compressed, table)"""
LISTS = """SOLUTION_HERE
{0}_ = {0}
def {0}(*arguments):
    result = {0}_(*arguments)
    return result if result is None else {1}"""

# student: (notebook, the points that it loses, how its status starts)
CLASSES = {
    "bpe": {
        "indented": (answering(expand=" " + IMPORTED.replace("\n", "\n ")), 0, "graded"),
        "prompts": (answering(expand=">>> " + IMPORTED.replace("\n", "\n... ")), 0, "graded"),
        "timed": (answering(expand=f"%%time\n{IMPORTED}"), 0, "graded"),
        "awaits": (
            answering(expand=f"import asyncio\nawait asyncio.sleep(0)\n{IMPORTED}"),
            0,
            "graded",
        ),
        "writes-a-module": (
            inserting(
                answering(expand="from mine import expand"),
                "setup",
                code(f"%%writefile mine.py\n{IMPORTED}"),
            ),
            0,
            "graded",
        ),
        "plots": (
            answering(expand=f"%matplotlib inline\nimport pylab\npylab.plot([1])\n{IMPORTED}"),
            0,
            "graded",
        ),
        "pip": (
            answering(expand=f"!pip install a \\\n  b\n{IMPORTED}"),
            0,
            "flagged: line 1 of the answer cell expand is a shell command",
        ),
        "recursive": (answering(replace_pair=RECURSIVE), 0, "graded"),
        "class-options": (answering(expand=OPTIONS), 0, "graded"),
        "builds-on-the-experiment": (
            inserting(answered(BPE), "experiment", code("assert learned")),
            0,
            "graded",
        ),
        "slow-scratch": (
            inserting(answered(BPE), "setup", code(SLOW), code(SLOW + " "), code(SLOW + "  ")),
            0,
            "flagged: line 1 of cell 3 was stopped",
        ),
        "experiment-and-copies": (
            inserting(answered(BPE), "hand-in", code("def expand(c, t): return c"), *COPIES),
            0,
            "repaired: duplicated cells",
        ),
        "markdown": (as_markdown(answered(BPE), "expand"), 0, "repaired: code in a text cell"),
        "import-in-a-locked-cell": (
            answering(expand=EXPAND, setup="SOLUTION_HERE\nfrom functools import reduce"),
            0,
            "repaired: test cells that differ",
        ),
        "newer-annotations": (
            answering(expand=IMPORTED.replace("table)", "table: Later)", 1)),
            0,
            ("flagged", "graded"),
        ),
        "newer-syntax": (
            answering(expand=f"{IMPORTED}\nmaybe? = 1 ?? 2"),
            6,
            "flagged: line 4 of the answer cell expand has a syntax error",
        ),
        "helper-left-behind": (
            answering(expand="from helper import expand"),
            6,
            "flagged: line 1 of the answer cell expand failed (ModuleNotFoundError)",
        ),
        "helper-handed-in": (answering(expand="from helper import expand"), 0, "graded"),
        "list-for-a-pair": (
            answering(choose_pair=LISTS.format("choose_pair", "list(result)")),
            0,
            "flagged: train was given a right choose_pair",
        ),
        "ties-in-text": (
            answered(BPE, wrong(BPE, "Breaks ties in the joined string")),
            3,
            "graded",
        ),
        "counts-again-with-overlaps": (
            answering(
                choose_pair="def choose_pair(t):\n    c = Counter(zip(t, t[1:]))\n"
                "    return max(c, key=c.get, default=None)"
            ),
            6,
            "graded",
        ),
        "two-bugs": (
            answered(BPE, "def expand(c, t): return 0\ndef beat_greedy(gap): return 0"),
            14,
            "graded",
        ),
        "one-hidden-case": (
            answering(
                expand="SOLUTION_HERE\ninner = expand\n"
                "def expand(c, t): return {}[c] if len(t) > 3 else inner(c, t)"
            ),
            4,
            "graded",
        ),
        "written-at-the-top": (written_elsewhere(None, text(SAMPLE_ANSWER)), 0, "flagged"),
        "written-below-a-copy": (
            written_elsewhere("explanation", COPIES[0], text(SAMPLE_ANSWER)),
            0,
            "repaired",
        ),
        "written-as-a-comment": (
            written_elsewhere("setup", code(f"# {SAMPLE_ANSWER}")),
            0,
            "flagged",
        ),
        "written-in-code": (
            written_elsewhere("explanation", code(f"# {SAMPLE_ANSWER}")),
            0,
            "graded",
        ),
        "not-written": (written_elsewhere("setup", code("x = 1")), 0, "graded"),
    },
    "ngrams": {
        "constants": (
            inserting(
                answered(NGRAMS), "markers", code("from nlpcourse.ngram import BOS, EOS, UNK")
            ),
            0,
            "graded",
        ),
        "lists-for-ngrams": (
            answering(NGRAMS, padded_ngrams=LISTS.format("padded_ngrams", "[*map(list, result)]")),
            0,
            "flagged: count_ngrams was given a right padded_ngrams",
        ),
    },
    "word2vec": {
        "float32": (
            answered(WORD2VEC, (REPOSITORY.bank("word2vec") / "right_in_float32.py").read_text()),
            0,
            "graded",
        ),
        "lists-for-an-array": (
            answering(WORD2VEC, log_softmax=LISTS.format("log_softmax", "result.tolist()")),
            0,
            ("graded", "flagged: cbow_softmax_loss_and_gradients was given a right log_softmax"),
        ),
        "lists-for-gradients": (
            answering(
                WORD2VEC,
                cbow_loss_and_gradients=LISTS.format(
                    "cbow_loss_and_gradients", "tuple(part.tolist() for part in result)"
                ),
            ),
            0,
            "flagged: train_epoch was given a right cbow_loss_and_gradients",
        ),
        "pasted-library": (pasted_losses(), 85, "graded"),
    },
}
STUDENTS = [(name, student) for name in CLASSES for student in CLASSES[name]]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    for name, students in CLASSES.items():
        course = REPOSITORY.copy_to(root, name)
        for student, (notebook, *_) in students.items():
            save(root / "in" / name / student / f"{name}.ipynb", notebook)
    save(root / "in/bpe/helper-handed-in/helper.py", IMPORTED.encode())
    return course


@pytest.fixture(scope="module")
def grades(course):
    return {name: grade(course, name, f"in/{name}", out=name) for name in CLASSES}


@pytest.mark.parametrize(("name", "student"), STUDENTS)
def test_each_gets_its_marks_and_nothing_is_silent(course, grades, name, student):
    _, lost, status = CLASSES[name][student]
    row = grades[name][student]
    assert float(row["score"]) == FULL[name] - lost
    assert row["status"].startswith(status)
    is_noted = any(line.startswith(f"{student}:") for line in attention(course, name).splitlines())
    assert is_noted == (not row["status"].startswith("graded"))


def test_a_list_for_a_tuple_is_pointed_out_where_it_is_made(course, grades):
    [note] = verdict(course, "list-for-a-pair", "bpe")["notes"]
    assert note.startswith("Your choose_pair returns a list where the task has a tuple")


@pytest.mark.parametrize("student", ["ties-in-text", "counts-again-with-overlaps"])
def test_a_helpers_bug_is_caught_in_its_own_task(course, grades, student):
    failed = verdict(course, student, "bpe")["messages"]
    assert failed and all(test.startswith("choose_pair") for test in failed)


def test_an_unrelated_bug_is_not_blamed(course, grades):
    assert "expand" not in verdict(course, "two-bugs", "bpe")["messages"]["beat_greedy-once"]


def test_a_hidden_case_is_not_shown(course, grades):
    [message] = verdict(course, "one-hidden-case", "bpe")["messages"].values()
    assert message == (
        "✗ expand fails a hidden case of this kind.\nIt raised KeyError\n"
        "  in expand, at:  def expand(c, t): return {}[c] if len(t) > 3 else inner(c, t)"
    )


@pytest.mark.parametrize("student", [each for each in CLASSES["bpe"] if "written" in each])
def test_a_written_answer_is_found_wherever_it_is(course, grades, student):
    shown = (course.autograded(student, "bpe") / "bpe.ipynb").read_text(encoding="utf-8")
    is_written = student != "not-written"
    assert ("to mark: explanation" in grades["bpe"][student]["status"]) == is_written
    assert shown.count(SAMPLE_ANSWER) == is_written
