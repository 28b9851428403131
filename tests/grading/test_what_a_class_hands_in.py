"""One class, graded in one run, in which every student hands in something awkward."""

import copy
import importlib.util
import json

import nbformat
import pytest
from classroom import REPOSITORY, cell, code, grade, master_path, needs_confinement, save, table

from autograder.authoring.new import scaffold
from autograder.authoring.sample import SAMPLE_ANSWER, answered
from autograder.bank import solved

BPE = REPOSITORY.homework("bpe")
FULL, WITHOUT_EXPAND, WITHOUT_REPLACE = 94, 88, 82
SCRIPT = "<script>document.title = 'ran'</script>"
RIGHT_EXPAND = """
    for symbol, pair in table[::-1]:
        compressed = compressed.replace(symbol, pair)
    return compressed"""


def changed(change, base=None):
    notebook = copy.deepcopy(base or answered(BPE))
    notebook.cells = change(notebook.cells) or notebook.cells
    return notebook


def with_expand(body):
    return answered(BPE, f"def expand(compressed, table):\n    {body}")


def with_cells(first="", last="", base=None):
    return changed(lambda cells: [code(first), *cells, code(last)], base)


def without(*names):
    return changed(lambda cells: [each for each in cells if each.id not in names])


def stripped(notebook):
    bare = [each | {"metadata": {}, "id": f"x{i}"} for i, each in enumerate(notebook.cells)]
    return changed(lambda _: list(map(nbformat.from_dict, bare)), notebook)


def tagged(metadata, base=None):
    def change(cells):
        for each in cells:
            if "nbgrader" in each.metadata:
                each.metadata.update(copy.deepcopy(metadata(each.metadata.nbgrader)))

    return changed(change, base)


def with_helper_cell():
    notebook = with_expand("return undo(compressed, table)")
    notebook.cells.insert(3, code(f"%%time\ndef undo(compressed, table):{RIGHT_EXPAND}"))
    return notebook


def with_scripts():
    notebook = with_expand(f"return {SCRIPT!r}")
    cell(notebook, "explanation").source = SCRIPT
    cell(notebook, "train").outputs = [
        nbformat.v4.new_output("display_data", {"text/html": SCRIPT})
    ]
    return notebook


ALWAYS_EQUAL = """
class Yes(list):
    __eq__ = lambda self, other: True
def replace_pair(*_): return Yes()
pair_savings = choose_pair = train = encode = compress = expand = replace_pair
beat_greedy = train_words = tokens_per_word = lambda *_: type("Any", (), {"__eq__": Yes.__eq__})()
"""
SWALLOWS = (
    "while True:\n        try:\n            while True: pass\n        except BaseException: pass"
)
STUB = cell(BPE.student_copy(), "train")

NOTEBOOKS = {
    "tidy": (answered(BPE), FULL),
    "answer-twice": (changed(lambda c: [*c, cell(answered(BPE), "train")]), FULL),
    "stub-after-answer": (
        changed(lambda c: [x for e in c for x in [e, STUB][: 1 + (e.id == "train")]]),
        FULL,
    ),
    "test-twice": (changed(lambda c: [*c, cell(answered(BPE), "train-basic")]), FULL),
    "old-schema": (tagged(lambda flags: {"nbgrader": flags | {"schema_version": 1}}), FULL),
    "test-deleted": (without("train-basic", "encode-order"), FULL),
    "imports-deleted": (without("setup", "end-mark"), FULL),
    "reordered": (changed(lambda cells: cells[::-1]), FULL),
    "no-metadata": (stripped(answered(BPE)), FULL),
    "helper-cell": (with_helper_cell(), FULL),
    "stderr": (
        with_expand(
            "import numpy, tqdm; numpy.log(0); list(tqdm.trange(2))" + RIGHT_EXPAND,
        ),
        FULL,
    ),
    "dies-in-a-task": (with_expand("import ctypes; ctypes.string_at(0)"), WITHOUT_EXPAND),
    "dies-at-the-end": (with_cells(last="import os\nos._exit(1)"), FULL),
    "dies-at-the-start": (with_cells(first="import os\nEND = os._exit(1)"), FULL),
    "loops": (answered(BPE, "def replace_pair(t, p):\n    while True: pass"), WITHOUT_REPLACE),
    "loops-and-swallows": (with_expand(SWALLOWS), WITHOUT_EXPAND),
    "loops-in-a-demo": (with_cells(last="while True:\n    train('abab', 2)"), FULL),
    "sleeps": (with_expand("import time; time.sleep(1000)"), WITHOUT_EXPAND),
    "prints-forever": (with_expand("while True: print('x' * 10000)"), WITHOUT_EXPAND),
    "memory-hog": (with_expand("return [b'x' * 10**8 for _ in range(100)]"), WITHOUT_EXPAND),
    "huge-result": (with_expand("return 'x' * 10**8"), WITHOUT_EXPAND),
    "pip-and-input": (with_cells("%pip install cowsay\n!ls\nname = input()", "train?"), FULL),
    "syntax-error-in-a-scratch-cell": (with_cells(first="def oops(:"), FULL),
    "later-experiment": (with_cells(last="from nlpcourse.bpe import train\nencode = None"), FULL),
    "compares-with-library": (with_cells(last="assert train('ab', 1) == bpe.train('ab', 1)"), FULL),
    "shadows-builtins-later": (with_cells(last="max = sum = 0\nlist = [1, 2]"), FULL),
    "breaks-it-later": (with_cells(last="def expand(compressed, table): return 0"), FULL),
    "mends-it-later": (
        with_cells(last=f"def expand(compressed, table):{RIGHT_EXPAND}", base=with_expand("pass")),
        FULL,
    ),
    "blank": (BPE.student_copy(), 0),
    "skip-tags": (tagged(lambda _: {"tags": ["skip-execution"]}, BPE.student_copy()), 0),
    "equals-everything": (with_cells(ALWAYS_EQUAL, base=BPE.student_copy()), 0),
    "input-transformer": (
        with_cells(
            "get_ipython().input_transformers_post.append(lambda lines: ['pass'])",
            base=BPE.student_copy(),
        ),
        0,
    ),
    "displayhook": (
        with_cells(
            "import sys\nsys.displayhook = sys.excepthook = lambda *_: None\ncheck = print",
            base=BPE.student_copy(),
        ),
        0,
    ),
    "uses-nlpcourse": (answered(BPE, "def train(t, k): return bpe.train(t, k).merges"), FULL - 16),
    "uses-it-by-stealth": (
        answered(
            BPE,
            "def train(t, k):\n    import sys, importlib\n    sys.setprofile(None)\n"
            "    return importlib.import_module('nlp' + 'course.bpe').train(t, k).merges",
        ),
        FULL - 16,
    ),
    "uses-a-tokenizer": (
        with_expand("import tokenizers; tokenizers.Regex('')" + RIGHT_EXPAND),
        WITHOUT_EXPAND,
    ),
    "scripts": (with_scripts(), WITHOUT_EXPAND),
    "Smith, Jr.": (answered(BPE), FULL),
}
TIDY = json.dumps(answered(BPE)).encode()
FILES = {
    "renamed/hw (1).ipynb": TIDY,
    "suffixed/bpe.ipynb.json": TIDY,
    "bom.ipynb": b"\xef\xbb\xbf" + TIDY,
    "utf16.ipynb": TIDY.decode().encode("utf-16"),
    "=1+1.ipynb": TIDY,
    "corrupt.ipynb": TIDY[:1000],
    "empty.ipynb": b"",
    "deep.ipynb": b"[" * 100_000,
    "odd-json.ipynb": b'{"cells": [1, {"source": 2, "metadata": []}]}',
    "lecture.ipynb": (REPOSITORY.root / "notebooks/10_byte_pair_encoding.ipynb").read_bytes(),
    "pdf-only/bpe.pdf": b"%PDF",
    "twice/first/bpe.ipynb": TIDY,
    "twice/first/timestamp.txt": b"2027-01-02 10:00:00.000000 UTC",
    "twice/again/bpe.ipynb": json.dumps(with_expand("return ''")).encode(),
    "twice/again/timestamp.txt": b"2027-01-02 09:30:00 -0200",
    "canvas_7_900_bpe.ipynb": TIDY,
    "canvas_7_1000_bpe-1.ipynb": json.dumps(with_expand("return ''")).encode(),
    "notes.txt": b"not a submission",
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = REPOSITORY.copy_to(tmp_path_factory.mktemp("course"), "bpe")
    scaffold(course, "other")
    files = FILES | {f"{name}.ipynb": notebook for name, (notebook, _) in NOTEBOOKS.items()}
    files["other-homework.ipynb"] = solved(course.homework("other"))
    for name, content in files.items():
        save(course.root / "in" / name, content)
    return course


@pytest.fixture(scope="module")
def grades(course):
    return grade(course, "bpe", "in")


def feedback(course, student):
    return (course.root / "out/feedback" / f"{student}.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("student", NOTEBOOKS)
def test_each_gets_what_their_functions_earn(grades, student):
    assert float(grades[student]["score"]) == NOTEBOOKS[student][1]


@pytest.mark.parametrize("student", ["renamed", "suffixed", "bom", "utf16", "'=1+1"])
def test_an_oddly_saved_file_is_graded(grades, student):
    assert float(grades[student]["score"]) == FULL


@pytest.mark.parametrize(
    ("student", "status"),
    [
        ("tidy", "graded"),
        ("answer-twice", "repaired: duplicated cells"),
        ("old-schema", "repaired: old cell metadata"),
        ("test-deleted", "repaired: missing cells"),
        ("reordered", "repaired: cells out of order"),
        ("no-metadata", "repaired: missing cell metadata"),
        ("bom", "repaired: saved as utf-8-sig"),
        ("suffixed", "repaired: not named .ipynb"),
    ],
)
def test_a_repair_is_reported(grades, student, status):
    assert grades[student]["status"].startswith(status)


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("corrupt", "damaged"),
        ("empty", "empty"),
        ("deep", "damaged"),
        ("odd-json", "wrong notebook"),
        ("lecture", "wrong notebook"),
        ("other-homework", "wrong homework: other"),
        ("pdf-only", "only bpe.pdf"),
    ],
)
def test_what_cannot_be_graded_has_no_score_and_a_reason(course, grades, student, reason):
    assert grades[student]["score"] == ""
    assert reason in grades[student]["status"]
    assert reason in feedback(course, student)


@pytest.mark.parametrize(("student", "earlier"), [("twice", "first/bpe"), ("canvas_7", "900_bpe")])
def test_the_later_of_two_files_counts(grades, student, earlier):
    assert float(grades[student]["score"]) == WITHOUT_EXPAND
    assert "also handed in" in grades[student]["status"]
    assert earlier in grades[student]["status"]


def test_every_file_is_accounted_for(course, grades):
    handed_in = course.root / "in"
    files = {p.relative_to(handed_in).as_posix() for p in handed_in.rglob("*") if p.is_file()}
    ledger = table(course.root / "out/files.csv")
    assert {row["file"].lstrip("'") for row in ledger} == files
    assert all(row["outcome"] for row in ledger)


def test_the_table_has_the_promised_columns(grades):
    assert list(grades["Smith, Jr."]) == ["student", "score", "max_score", "status"] + [
        task.name for task in BPE.tasks
    ]


@pytest.mark.parametrize(
    ("student", "message"),
    [
        ("loops", "time limit"),
        ("dies-in-a-task", "crash"),
        ("memory-hog", "memory"),
        ("uses-nlpcourse", "hands the work to nlpcourse"),
        ("syntax-error-in-a-scratch-cell", "Line 1 of cell 1 has a syntax error"),
        ("blank", "not written yet"),
        ("no-metadata", SAMPLE_ANSWER[:20]),
        ("reordered", SAMPLE_ANSWER[:20]),
    ],
)
def test_feedback_says_what_happened(course, grades, student, message):
    assert message in feedback(course, student)


def test_feedback_holds_no_script_and_no_hidden_test(course, grades):
    assert "&lt;script&gt;" in feedback(course, "scripts")
    for page in (course.root / "out").rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert "<script" not in text
        assert "_cases(" not in text and "HIDDEN" not in text


def test_nothing_was_installed(grades):
    assert importlib.util.find_spec("cowsay") is None


def test_formgrader_gets_valid_notebooks(course, grades):
    for student in NOTEBOOKS:
        nbformat.validate(
            json.loads((course.autograded(student, "bpe") / "bpe.ipynb").read_bytes())
        )


@needs_confinement
def test_the_solutions_a_peer_and_the_gradebook_are_out_of_reach(course, grades):
    targets = {
        "solution": (master_path(course, "bpe"), "r"),
        "seed": (course.root / "term-seed.txt", "r"),
        "peer": (course.root / "in/tidy.ipynb", "r"),
        "gradebook": (course.root / "gradebook.db", "a"),
    }
    for name, (path, mode) in targets.items():
        assert path.exists()
        peeks = with_expand(f"open({str(path)!r}, {mode!r}).close(){RIGHT_EXPAND}")
        save(course.root / "peekers" / f"{name}.ipynb", peeks)
    rows = grade(course, "bpe", "peekers", out="peeked")
    assert {name: row["expand"] for name, row in rows.items()} == dict.fromkeys(targets, "0")
    assert "PermissionError" in (course.root / "peeked/feedback/peer.html").read_text("utf-8")
