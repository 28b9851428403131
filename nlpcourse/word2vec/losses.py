"""The loss of one (centre, context) pair, with its gradients and every value on the way.

`v` is the centre word's vector, shape (d,). `U` holds every word's context vector, shape (V, d).
Gradients are those of the loss, so a step of learning subtracts them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from nlpcourse._fast.partition import log_partition
from nlpcourse.errors import CourseError


@dataclass(frozen=True, eq=False)
class SoftmaxLoss:
    scores: np.ndarray  # (V,)  u_w · v
    probabilities: np.ndarray  # (V,)  p(w | c)
    loss: float  # −log p(o | c)
    errors: np.ndarray  # (V,)  p(w | c) − 1[w = o], the gradient at the scores
    observed: np.ndarray  # (d,)  u_o
    expected: np.ndarray  # (d,)  Σ p(w | c) u_w
    grad_v: np.ndarray  # (d,)  expected − observed
    grad_U: np.ndarray  # (V, d)


@dataclass(frozen=True, eq=False)
class NegativeSamplingLoss:
    rows: np.ndarray  # (1 + k,)  the context word, then the k noise words
    scores: np.ndarray  # (1 + k,)  u_w · v
    probabilities: np.ndarray  # (1 + k,)  σ(score), the belief that the pair is real
    terms: np.ndarray  # (1 + k,)  each row's share of the loss
    loss: float
    errors: np.ndarray  # (1 + k,)  probability − label, the gradient at the scores
    grad_v: np.ndarray  # (d,)
    grad_U: np.ndarray  # (V, d), zero outside `rows`


def log_softmax(scores: ArrayLike) -> np.ndarray:
    """log softmax along the last axis, finite even where the probability rounds to 0."""
    scores = np.asarray(scores, dtype=float)
    return scores - log_partition(scores)


def softmax(scores: ArrayLike) -> np.ndarray:
    """Scores turned into probabilities along the last axis, without overflow."""
    return np.exp(log_softmax(scores))


def log_sigmoid(x: ArrayLike) -> np.ndarray:
    """log σ(x) = −log(1 + exp(−x)), without overflow."""
    return -np.logaddexp(0, -np.asarray(x, dtype=float))


def sigmoid(x: ArrayLike) -> np.ndarray:
    """σ(x) = 1 / (1 + exp(−x)), without overflow."""
    return np.exp(log_sigmoid(x))


def softmax_loss(v: ArrayLike, U: ArrayLike, context: int) -> SoftmaxLoss:
    """−log p(o | c) under the full softmax, where o is row `context` of U."""
    v, U = _checked(v, U, [context])
    scores = U @ v
    log_probabilities = log_softmax(scores)
    probabilities = np.exp(log_probabilities)
    errors = probabilities.copy()
    errors[context] -= 1
    observed, expected = U[context].copy(), probabilities @ U
    return SoftmaxLoss(
        scores=scores,
        probabilities=probabilities,
        loss=float(0 - log_probabilities[context]),
        errors=errors,
        observed=observed,
        expected=expected,
        grad_v=expected - observed,
        grad_U=np.outer(errors, v),
    )


def negative_sampling_loss(
    v: ArrayLike, U: ArrayLike, context: int, negatives: Sequence[int] | np.ndarray
) -> NegativeSamplingLoss:
    """−log σ(u_o · v) − Σ log σ(−u_w · v), summed over the rows w in `negatives`."""
    v, U = _checked(v, U, [context, *negatives])
    rows = np.array([context, *negatives], dtype=int)
    is_real = np.arange(len(rows)) == 0
    scores = U[rows] @ v
    probabilities = sigmoid(scores)
    terms = -log_sigmoid(np.where(is_real, scores, -scores))
    errors = probabilities - is_real
    grad_U = np.zeros(U.shape)
    np.add.at(grad_U, rows, np.outer(errors, v))  # grad_U[rows] += … would lose repeated rows
    return NegativeSamplingLoss(
        rows=rows,
        scores=scores,
        probabilities=probabilities,
        terms=terms,
        loss=float(terms.sum()),
        errors=errors,
        grad_v=errors @ U[rows],
        grad_U=grad_U,
    )


def _checked(v: ArrayLike, U: ArrayLike, rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
    v, U = np.asarray(v, dtype=float), np.asarray(U, dtype=float)
    if v.ndim != 1 or U.ndim != 2 or U.shape[1] != len(v):
        raise CourseError(
            f"v must have shape (d,) and U shape (V, d), one row a word, not {v.shape} "
            f"and {U.shape}."
        )
    for row in rows:
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= row < len(U):
            raise CourseError(f"A word is given by its row of U, 0 to {len(U) - 1}, not {row!r}.")
    return v, U
