"""The n-gram homework as a student meets it: with the visible checks only."""

import re
from fractions import Fraction
from itertools import product

import pytest
from classroom import REPOSITORY

from autograder.authoring.mistakes import load
from autograder.bank import read_bank, solved
from nlpcourse import ngram
from nlpcourse.selfcheck import CheckFailed

HOMEWORK = REPOSITORY.homework("ngrams")
BANK = read_bank(REPOSITORY.bank("ngrams"))


@pytest.fixture(autouse=True)
def beside_the_known_mistakes(monkeypatch):
    monkeypatch.chdir(HOMEWORK.folder)


def run(override="", also=()):
    """Run the answers, the visible checks and the cells named in `also`. Return their names."""
    names = {"__name__": "__main__"}
    for cell in solved(HOMEWORK, override).cells:
        if cell.cell_type == "code" and ("nbgrader" in cell.metadata or cell.id in also):
            exec(cell.source, names)
    return names


def diagnosis(override):
    with pytest.raises(CheckFailed) as failure:
        run(override)
    return failure.value.mistake and failure.value.mistake.title


@pytest.mark.parametrize("wrong", BANK.wrong_answers, ids=lambda wrong: wrong.mistake.title)
def test_a_student_learns_of_each_known_mistake_before_handing_in(wrong):
    assert diagnosis(wrong.source) == wrong.mistake.title


WRITTEN_APART = {
    "Leaves out EOS": """
def padded_ngrams(sentence, n):
    s = (n - 1) * [BOS] + sentence + [EOS]
    return [tuple(s[i - n : i]) for i in range(n, len(s))]
""",
    "Overwrites earlier counts": """
def count_ngrams(sentences, n):
    d = {}
    for s in sentences:
        for g in padded_ngrams(s, n):
            d[g] = padded_ngrams(s, n).count(g)
    return d
""",
    "Drops words at the threshold": """
def build_vocabulary(sentences, min_count):
    c = count_ngrams(sentences, 1)
    rare = [g for g in c if c[g] <= min_count or g == (EOS,)]
    return [g[0] for g in sorted(c) if g not in rare] + ["<unk>", "</s>"]
""",
    "Multiplies before taking the logarithm": """
def log2_probability(sentence, table, n):
    p = 1
    for g in padded_ngrams(sentence, n):
        p *= table[g] if g in table else 0
    try:
        return math.log(p, 2)
    except ValueError:
        return float("-inf")
""",
    "Mixes the bases of the logarithm": """
def perplexity(sentences, table, n):
    logs = [math.log2(table[g]) for s in sentences for g in padded_ngrams(s, n)]
    return 1 / math.e ** (sum(logs) / len(logs))
""",
    "Counts BOS in the length": """
def perplexity(sentences, table, n):
    L = T = 0
    for s in sentences:
        L += log2_probability(s, table, n)
        T += len([BOS] * (n - 1) + s + [EOS])
    return 0.5 ** (L / T)
""",
    "Counts BOS in V": """
def add_k(word, history, counts, vocabulary, k):
    row = {w: k + counts.get(history + (w,), 0) for w in [BOS] + vocabulary}
    return row[word] / sum(row.values())
""",
    "Loses the weight of an unseen history": """
def interpolate(word, history, counts, vocabulary, weights):
    def ml(h, c):
        return c.get(h + (word,), 0) / max(1, sum(c.get(h + (w,), 0) for w in vocabulary))
    top = 0 if history == (BOS, BOS) else ml(history, counts)
    two = shorten(counts)
    ps = [1 / len(vocabulary), ml((), shorten(two)), ml(history[-1:], two), top]
    return sum(a * b for a, b in zip(weights, ps))
""",
    "Adds up token counts": """
def continuation_counts(counts):
    return {g[1:]: sum(counts[h] for h in counts if h[1:] == g[1:]) for g in counts}
""",
    "Uses token counts in a lower order": """
def kneser_ney(word, history, counts, vocabulary, discount):
    steps = [((), shorten(shorten(counts))), (history[1:], shorten(counts)), (history, counts)]
    p = 1 / len(vocabulary)
    for h, c in steps:
        p = p if h == (BOS,) else discounted(word, h, c, p, discount)
    return p
""",
}


@pytest.mark.parametrize("title", WRITTEN_APART)
def test_a_mistake_is_named_however_it_is_written(title):
    assert diagnosis(WRITTEN_APART[title]) == title


@pytest.mark.parametrize(
    "source",
    [
        "def perplexity(text, table, n): return -log2_probability(text[0], table, n)",
        "def add_k(word, history, counts, vocabulary, k): return 1 / len(vocabulary)",
        "def kneser_ney(w, h, c, words, d): return discounted(w, h, c, 1 / len(words), d)",
    ],
)
def test_an_unknown_mistake_is_not_given_a_wrong_name(source):
    assert diagnosis(source) is None


@pytest.mark.parametrize(
    ("function", "method", "option", "value"),
    [
        ("add_k", "add-k", "k", Fraction(3, 10)),
        ("interpolate", "interpolation", "weights", [Fraction(i, 10) for i in (1, 2, 3, 4)]),
        ("kneser_ney", "kneser-ney", "discount", Fraction(3, 4)),
    ],
)
def test_each_smoother_is_the_librarys_after_every_history(function, method, option, value):
    names = run()
    lm = ngram.train(names["SENTENCES"], 3, method, exact=True, **{option: value})
    words = [word for word in lm.vocabulary if word != ngram.EOS]
    histories = [(ngram.BOS, ngram.BOS), *product([ngram.BOS, *words], words)]
    for history, word in product(histories, lm.vocabulary):
        ours = names[function](word, history, names["TRIGRAMS"], names["VOCABULARY"], value)
        assert ours == pytest.approx(lm.prob(word, history))


@pytest.mark.parametrize(
    ("function", "title"), [("add_k", "Ignores k"), ("kneser_ney", "Uses token counts")]
)
def test_a_smoother_can_sum_to_one_and_be_wrong(function, title):
    wrong = next(each for each in BANK.wrong_answers if each.mistake.title.startswith(title))
    smoother, names = load(HOMEWORK, wrong.source)[function], run()
    words, rest = names["VOCABULARY"], (("we", "can"), names["TRIGRAMS"], names["VOCABULARY"], 0.5)
    assert sum(smoother(word, *rest) for word in words) == pytest.approx(1)
    assert smoother("go", *rest) != pytest.approx(names[function]("go", *rest))


def test_the_experiment_bears_out_the_model_answer(capsys):
    run(also={"experiment-setup", "experiment-methods", "experiment-threshold"})
    output = capsys.readouterr().out
    [answer] = [cell.source for cell in HOMEWORK.sheets[0].master.cells if cell.is_marked_by_hand]
    figures = re.findall(r"\d+[.,]\d+|\d+%", answer)
    assert len(figures) >= 8
    assert [figure for figure in figures if figure not in output] == []
    ours, librarys = re.findall(r"^Kneser-Ney.* ([\d.]+)$", output, re.MULTILINE)
    assert ours == librarys
