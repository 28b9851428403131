import json
from pathlib import Path

import nbformat
import pytest
from classroom import REPOSITORY, diagnosis_of, grade

from autograder.authoring.mistakes import load
from autograder.authoring.stock import nbgrader, stock_scores
from autograder.bank import read_bank, solved

BPE = REPOSITORY.homework("bpe")
WRONG = {each.mistake.title: each for each in read_bank(REPOSITORY.bank("bpe")).wrong_answers}


def trained_tokens(override, text, k, new_text=None):
    names = load(BPE, override)
    return " ".join(names["encode"](new_text or text, names["train"](text, k)))


@pytest.mark.parametrize(
    ("title", "arguments", "right", "wrong"),
    [
        ("Counts overlapping pairs", ("abbb", 1), "ab b b", "a bb b"),
        ("Skips every repeat of a pair", ("abbbb", 1), "a bb bb", "ab b b b"),
        ("Replaces in the joined string", ("abaabab", 2), "aba ab ab", "aba abab"),
        ("Counts in the joined string", ("ababba", 2), "abab b a", "ab ab ba"),
        ("Breaks ties alphabetically", ("baa", 1), "ba a", "b aa"),
        ("Lets the last tie win", ("aab", 1), "aa b", "a ab"),
        ("Keeps the order of earlier rounds", ("aaab", 2), "aaa b", "aa ab"),
        ("Never counts again", ("aaa", 2), "aaa", "aa a"),
        ("Merges the first occurrence only", ("aaaa", 1), "aa aa", "aa a a"),
        ("Drops the last token", ("aaa", 1), "aa a", "aa"),
        ("Stops when no pair repeats", ("aa", 1), "aa", "a a"),
        ("Encodes by longest match", ("aaa", 2, "aaaa"), "aa aa", "aaa a"),
    ],
)
def test_the_bank_holds_the_classic_mistakes(title, arguments, right, wrong):
    assert trained_tokens("", *arguments) == right
    assert trained_tokens(WRONG[title].source, *arguments) == wrong


@pytest.mark.parametrize(
    ("title", "text", "k", "wrong"),
    [
        ("Uses a symbol that is in the text", "aaX", 1, "aaaa"),
        ("Decodes in forward order", "aaa", 2, "Xa"),
    ],
)
def test_the_bank_holds_the_classic_round_trip_mistakes(title, text, k, wrong):
    for override, expected in [("", text), (WRONG[title].source, wrong)]:
        train, compress, expand = map(load(BPE, override).get, ("train", "compress", "expand"))
        assert expand(*compress(text, train(text, k), "XYZ")) == expected


OTHER_MISTAKES = Path(__file__).with_name("bpe_mistakes.txt").read_text().split("\n#- ")[1:]


@pytest.mark.parametrize("entry", OTHER_MISTAKES, ids=lambda entry: entry.partition("\n")[0])
def test_mistakes_from_outside_the_bank_get_the_right_name_or_none(entry, monkeypatch):
    title, source = entry.split("\n", 1)
    name = source.removeprefix("def ").partition("(")[0]
    monkeypatch.chdir(REPOSITORY.student_folder("bpe"))
    mistake = diagnosis_of(load(BPE, source), name)
    assert (mistake.title if mistake else "None") == title


def test_stock_nbgrader_gives_the_same_marks_and_shows_no_hidden_test(tmp_path):
    course = REPOSITORY.copy_to(tmp_path, "bpe")
    titles = ["Drops the last token", "Lets the last tie win", "Ignores the word counts"]
    notebooks = {f"s{i}": solved(BPE, WRONG[title].source) for i, title in enumerate(titles)}
    notebooks["library"] = solved(BPE, "def train(t, k): return bpe.train(t, k).merges")
    stock = stock_scores(
        course, course.homework("bpe"), {s: {"bpe": n} for s, n in notebooks.items()}
    )
    assert (
        nbformat.read(course.student_folder("bpe") / "bpe.ipynb", 4).cells
        == BPE.student_copy().cells
    )

    nbgrader(course, "generate_feedback", "bpe", "--student=s0")
    page = (tmp_path / "feedback/s0/bpe/bpe.html").read_text(encoding="utf-8")
    assert "Drops the last token" in page and "_replacing" not in page

    ours = grade(course, "bpe", "submitted")
    for student, scores in stock.items():
        verdict = json.loads((tmp_path / "out/records" / student / "verdict.json").read_bytes())
        assert {name: score or 0 for name, score in verdict["scores"].items()} == scores
        assert float(ours[student]["score"]) == sum(scores.values()) < 94
