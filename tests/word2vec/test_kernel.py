"""The kernel's update is a step against the gradients that the lectures derive."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nlpcourse import word2vec
from nlpcourse._fast import sgns, simd  # noqa: F401  (numba needs simd for the kernel)
from nlpcourse._fast.compiled import compiled

RATE = 0.1
WORDS = np.uint32([3, 1, 4, 1, 5, 0, 2])  # word 1 is twice in a window; the last stands alone
WHOLE = [(0, 0, 2), (1, 0, 4), (2, 0, 5), (3, 2, 5), (4, 2, 6)]
PARTS = [(5, 0, 2), (0, 3, 6), (2, 0, 2)]  # of wide windows, to one side of the middle
WINDOWS = np.int32([*WHOLE, *PARTS, (6, 6, 7)])


def skip_gram_step(V, U, middle, neighbours, noise):
    losses = [word2vec.negative_sampling_loss(V[word], U, middle, noise) for word in neighbours]
    for word, loss in zip(neighbours, losses):
        V[word] -= RATE * loss.grad_v
        U -= RATE * loss.grad_U
    return [loss.loss for loss in losses]


def cbow_step(V, U, middle, neighbours, noise):
    def loss(V, U):
        return word2vec.negative_sampling_loss(V[neighbours].mean(axis=0), U, middle, noise).loss

    before = loss(V, U)
    grad_V = word2vec.numerical_gradient(lambda x: loss(x, U), V)
    grad_U = word2vec.numerical_gradient(lambda x: loss(V, x), U)
    V -= RATE * len(neighbours) * grad_V  # the word2vec program's larger step
    U -= RATE * grad_U
    return [before]


@pytest.mark.parametrize("negative", [0, 5])
@pytest.mark.parametrize("is_compiled", [False, True])
@pytest.mark.parametrize(
    ("step", "dim"), [(skip_gram_step, 2), (skip_gram_step, 100), (cbow_step, 7)]
)
def test_the_kernel_follows_the_gradient(step, dim, is_compiled, negative):
    rng = np.random.default_rng(dim)
    V, U = rng.normal(0, dim**-0.25, (2, 6, dim))
    noise = rng.integers(6, size=(len(WINDOWS), negative), dtype=np.uint32)  # has repeats
    tables = [sgns.zero_table(rows, dim) for rows in (6, 6, 2)]
    tables[0][:, :dim], tables[1][:, :dim] = V, U

    total, examples = compiled(sgns.learn, math.inf if is_compiled else 0)(
        *tables,
        *(WORDS, WINDOWS, noise, sgns.signs_for(negative)),
        *(np.float32(RATE), step is cbow_step, 5),
    )

    losses = []
    for (middle, start, stop), negatives in zip(WINDOWS[:-1], noise):
        neighbours = [WORDS[j] for j in range(start, stop) if j != middle]
        losses += step(V, U, WORDS[middle], neighbours, negatives)
    assert (total, examples) == (pytest.approx(sum(losses), rel=2e-3), len(losses))
    assert_allclose(tables[0][:, :dim], V, atol=1e-3)  # the table of σ is good to 0.001
    assert_allclose(tables[1][:, :dim], U, atol=1e-3)
    assert not tables[0][:, dim:].any() and not tables[1][:, dim:].any()


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e30])
def test_a_wild_score_stays_inside_the_lookup_tables(value):
    tables = [sgns.zero_table(6, 2) for _ in range(3)]
    tables[0][:], tables[1][:] = value, 1
    noise = np.zeros((len(WINDOWS), 5), np.uint32)
    total, examples = compiled(sgns.learn)(
        *tables,
        WORDS,
        WINDOWS,
        noise,
        sgns.signs_for(5),
        np.float32(RATE),
        False,
        5,
    )
    assert 0 < total / examples < 6 * 8.01


@pytest.mark.parametrize("is_compiled", [False, True])
def test_windows_close_up_over_dropped_words_and_stop_at_sentence_ends(is_compiled):
    words, windows = compiled(sgns.find_windows, math.inf if is_compiled else 0)(
        np.uint32([0, 2, 1, 1, 0, 2, 1, 0]),
        np.array([0, 5, 5, 8]),
        np.float32([1, 0.5, 0]),
        np.float32([0.9, 0, 0.4, 0.6, 0, 0, 0.1, 0]),
        np.int32([1, 1, 2, 5, 1, 1, 1, 1]),
        11,
    )
    assert words.tolist() == [0, 1, 0, 1, 0]
    assert windows.tolist() == [[0, 0, 2], [1, 0, 3], [2, 0, 3], [3, 3, 5], [4, 3, 5]]


@pytest.mark.parametrize("radius", [1, 5, 6, 11, 50])
def test_the_parts_of_wide_windows_hold_each_pair_once(radius):
    rows = np.arange(30, dtype=np.uint32)
    _, windows = sgns.find_windows(
        rows, np.array([0, 30]), np.ones(30), np.zeros(30), np.full(30, radius), 11
    )
    pairs = [(i, j) for i, start, stop in windows for j in range(start, stop) if j != i]
    assert pairs == word2vec.pairs(range(30), radius)
    assert (windows[:, 2] - windows[:, 1]).max() <= 11
