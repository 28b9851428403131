"""What a student sees: the visible checks, on mistakes written in other words than the bank's."""

# ruff: noqa: F821  (the wrong functions run inside the homework, and use its names)

import numpy as np
import pytest
from classroom import REPOSITORY, diagnosis_of

from autograder.authoring.mistakes import load
from autograder.bank import Bank, read_bank, solved
from nlpcourse import word2vec
from nlpcourse.selfcheck import CheckFailed

HOMEWORK = REPOSITORY.homework("word2vec")
BANK = read_bank(REPOSITORY.bank("word2vec"))
SOFTMAX, SAMPLING = "cbow_softmax_loss_and_gradients", "cbow_loss_and_gradients"

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # some overflow on purpose
others = Bank()


def told(function, words):
    """Mark a wrong version of a function, with words that its first message must hold."""
    return others.wrong(function, words, "", "")


@told("skip_gram_pairs", "mistake: The centre word is in its own window")
def slices_the_whole_window(words, radii):
    return [
        (w, x) for t, w in enumerate(words) for x in words[max(0, t - radii[t]) : t + radii[t] + 1]
    ]


@told("skip_gram_pairs", "mistake: The window wraps round")
def guards_the_right_end_only(words, radii):
    offsets = [(t, j) for t, r in enumerate(radii) for j in range(-r, r + 1) if j]
    return [(words[t], words[t + j]) for t, j in offsets if t + j < len(words)]


@told("cbow_examples", "mistake: Skips every word that equals the centre")
def filters_by_spelling(words, m):
    near = [[x for x in words[max(0, t - m) : t + m + 1] if x != w] for t, w in enumerate(words)]
    return [(context, word) for context, word in zip(near, words) if len(words) > 1]


@told("log_softmax", "mistake: Overflows")
def follows_the_formula(scores):
    return [[np.log(np.exp(s) / sum(np.exp(row))) for s in row] for row in scores]


@told("log_softmax", "mistake: Takes the log of a probability that rounded to 0")
def logs_a_stable_softmax(scores):
    return np.log([np.exp(row - max(row)) / np.exp(row - max(row)).sum() for row in scores])


@told("context_gradient", "mistake: Loses repeated context words")
def assigns_each_row(grad_mean, context, size):
    return [grad_mean * (word in context) / len(context) for word in range(size)]


@told(SOFTMAX, "mistake: The gradients have the wrong sign")
def observed_minus_expected(V, U, context, centre):
    h = np.average(V[context], 0)
    p = np.exp(U @ h) / np.exp(U @ h).sum()
    grad_U = [((w == centre) - p[w]) * h for w in range(len(U))]
    return -np.log(p[centre]), context_gradient(U[centre] - p @ U, context, len(V)), grad_U


@told("noise_distribution", "mistake: The power 3/4 is missing")
def takes_three_quarters(counts, min_count):
    kept = {w: n * 3 / 4 for w, n in counts.items() if n >= min_count}
    return {w: kept[w] / sum(kept.values()) for w in kept}


@told("draw_noise", "mistake: A border goes to the earlier word")
def counts_the_ends_below(distribution, uniforms):
    ends = np.cumsum([*distribution.values()])
    return [[*distribution][min((ends < x).sum(), len(ends) - 1)] for x in uniforms]


@told(SAMPLING, "mistake: Loses repeated negatives")
def assigns_in_a_loop(V, U, context, centre, negatives):
    h, loss, grad_h, grad_U = V[context].mean(0), 0, 0, np.zeros_like(U)
    for word, label in [(centre, 1)] + [(word, 0) for word in negatives]:
        p = 1 / (1 + np.exp(-U[word] @ h))
        loss -= np.log(p if label else 1 - p)
        grad_h, grad_U[word] = grad_h + (p - label) * U[word], (p - label) * h
    return loss, context_gradient(grad_h, context, len(V)), grad_U


@told(SAMPLING, "Look for an overflow, or for a log of 0")
def logs_one_minus_sigma(V, U, context, centre, negatives):
    h, loss, grad_h, grad_U = V[context].mean(0), 0, 0, np.zeros_like(U)
    for word, label in [(centre, 1)] + [(word, 0) for word in negatives]:
        p = 1 / (1 + np.exp(-U[word] @ h))
        loss -= np.log(p if label else 1 - p)
        grad_h += (p - label) * U[word]
        grad_U[word] += (p - label) * h
    return loss, context_gradient(grad_h, context, len(V)), grad_U


@told(SAMPLING, "mistake: Swaps u and v")
def looks_up_as_skip_gram_does(V, U, context, centre, negatives):
    h, real, drawn = U[context].mean(0), np.eye(len(V))[centre], np.eye(len(V))[negatives].sum(0)
    p = 1 / (1 + np.exp(-V @ h))
    errors, loss = (real + drawn) * p - real, -real @ np.log(p) - drawn @ np.log(1 - p)
    return loss, np.outer(errors, h), context_gradient(errors @ V, context, len(U))


@told(SAMPLING, "grad_U has shape (2,), and should have shape (4, 2)")
def returns_one_row(V, U, context, centre, negatives):
    scores = U @ V[context].mean(0)
    return np.logaddexp(0, [-scores[centre], *scores[negatives]]).sum(), None, U[centre]


@told("train_epoch", "mistake: Takes every gradient at the starting tables")
def takes_one_big_step(V, U, examples, negatives, rates):
    results = [cbow_loss_and_gradients(V, U, *e, n) for e, n in zip(examples, negatives)]
    losses, for_V, for_U = zip(*results)
    return V - np.tensordot(rates, for_V, 1), U - np.tensordot(rates, for_U, 1), np.mean(losses)


@told("train_epoch", "it changed its arguments")
def works_in_place(V, U, examples, negatives, rates):
    mean = 0
    for example, noise, rate in zip(examples, negatives, rates):
        loss, grad_V, grad_U = cbow_loss_and_gradients(V, U, *example, noise)
        V -= rate * grad_V
        U -= rate * grad_U
        mean += loss / len(rates)
    return V, U, mean


@pytest.fixture(autouse=True)
def in_the_students_folder(monkeypatch):
    monkeypatch.chdir(REPOSITORY.student_folder("word2vec"))


def run(notebook, also=()):
    """Run the answers, the visible checks and the named cells. Returns the names and failures."""
    names, failures = {"__name__": "__main__"}, []
    for cell in notebook.cells:
        if cell.cell_type == "code" and ("nbgrader" in cell.metadata or cell.id in also):
            try:
                exec(cell.source, names)
            except CheckFailed as failure:
                failures.append(str(failure))
    return names, failures


@pytest.mark.parametrize("wrong", others.wrong_answers, ids=lambda wrong: wrong.mistake.title)
def test_a_mistake_from_outside_the_bank_gets_the_right_message(wrong):
    _, [first, *_] = run(solved(HOMEWORK, wrong.source))
    assert first.startswith(f"✗ {wrong.function}(") and wrong.mistake.title in first
    assert ("Likely mistake" in first) == wrong.mistake.title.startswith("mistake")


def test_the_visible_checks_alone_catch_every_mistake_in_the_bank():
    missed = [w.mistake.title for w in BANK.wrong_answers if not run(solved(HOMEWORK, w.source))[1]]
    assert missed == []


@pytest.mark.parametrize("style", ["", *BANK.right_answers])
def test_no_right_function_looks_like_a_mistake(style):
    names = load(HOMEWORK, BANK.right_answers.get(style, ""))
    assert [name for name in BANK.probes if diagnosis_of(names, name)] == []


def test_with_one_context_word_the_solution_is_the_librarys_skip_gram():
    V, U = np.random.default_rng(0).normal(size=(2, 6, 3))
    for name, reference, more in [
        (SOFTMAX, word2vec.softmax_loss, []),
        (SAMPLING, word2vec.negative_sampling_loss, [[0, 2, 0]]),
    ]:
        loss, grad_V, grad_U = load(HOMEWORK)[name](V, U, [4], 2, *more)
        expected = reference(V[4], U, 2, *more)
        assert loss == pytest.approx(expected.loss)
        assert np.allclose(grad_V[4], expected.grad_v) and np.allclose(grad_U, expected.grad_U)


def test_the_experiment_bears_out_the_model_answer(capsys):
    names, _ = run(solved(HOMEWORK), also=["experiment-data", "experiment"])
    assert round(names["pair_count"] / len(names["speech_examples"]), 1) == 3.5
    _, with_noise, without = (part.splitlines() for part in capsys.readouterr().out.split("k = "))
    assert round(float(with_noise[3].split()[-1]), 1) == 2.2 and float(without[1].split()[-1]) < 0.2
    assert "months" in with_noise[4] and "must" in with_noise[5]
    assert all(float(line.split()[-1]) > 0.95 for line in without[2:])
