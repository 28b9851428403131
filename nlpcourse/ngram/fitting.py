"""Smoothers' parameters: checked when they are given, and estimated when they are not."""

from numbers import Real
from typing import Any

import numpy as np

from nlpcourse._fast.smoothing import relative_frequencies
from nlpcourse.corpus import Sentences
from nlpcourse.errors import CourseError
from nlpcourse.ngram.counts import Counts, count

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)
LARGE_CORPUS = 10_000  # tokens; past this, too few rare n-grams means a small alphabet
LEARN_ON = 20_000  # held-out tokens are plenty for a handful of weights


def require_between(
    name: str, value: Any, low: float, high: float, reaches_high: bool = True
) -> None:
    if not (_is_number(value) and low < value <= high and (reaches_high or value < high)):
        limit = f"at most {high:g}" if reaches_high else f"below {high:g}"
        raise CourseError(f"{name} must be a number above {low} and {limit}, not {value!r}.")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def modified_discounts(counts: Counts, given: Any) -> tuple[tuple[Any, ...], ...]:
    """(δ1, δ2, δ3) for each order."""
    if given is None:
        return tuple(_estimate_discounts(counts, order) for order in range(1, counts.order + 1))
    discounts = np.array(given, object)
    if discounts.shape not in ((3,), (counts.order, 3)):
        raise CourseError(
            f"discounts must be three numbers, such as {FALLBACK_DISCOUNTS}, or one such triple "
            f"for each of the {counts.order} orders, not {given!r}."
        )
    for (*_, place), discount in np.ndenumerate(discounts):
        require_between(f"The discount for a count of {place + 1}", discount, 0, place + 1)
    return tuple(map(tuple, np.broadcast_to(discounts, (counts.order, 3))))


def _estimate_discounts(counts: Counts, order: int) -> tuple[Any, ...]:
    """δc = c - (c + 1) Y n[c + 1] / n[c], where n[c] n-grams have count c (Chen and Goodman)."""
    adjusted = counts.trie.kneser_ney_counts(order, counts.trie.rows(order))
    n = {c: int(np.count_nonzero(adjusted == c)) for c in (1, 2, 3, 4)}
    if n[1] and n[2] and n[3]:
        Y = n[1] / (n[1] + 2 * n[2])
        discounts = [c - (c + 1) * Y * n[c + 1] / n[c] for c in (1, 2, 3)]
        if min(discounts) > 1e-9:
            return tuple(discounts)
    if counts.tokens >= LARGE_CORPUS:
        return FALLBACK_DISCOUNTS
    raise CourseError(
        "This corpus is too small to estimate the discounts of modified Kneser-Ney. The numbers "
        f"of {order}-grams with a count of 1, 2, 3 and 4 are {n[1]}, {n[2]}, {n[3]} and {n[4]}, "
        "which do not give three positive discounts. Use more text, or smoothing='kneser-ney', "
        f"or pass discounts={FALLBACK_DISCOUNTS}."
    )


def interpolation_weights(
    counts: Counts, given: Any, held_out: Sentences | None
) -> tuple[Any, ...]:
    """(λ0, λ1, ..., λn), for the uniform distribution, the unigrams, ..., the n-grams."""
    if given is None and held_out is None:
        return _learn_weights(*_set_aside(counts))
    if given is None and held_out is not None:
        return _learn_weights(counts, held_out)
    if held_out is not None:
        raise CourseError("Give either weights, or held_out text to learn them on, not both.")
    weights = np.array(given, object)
    if weights.shape not in ((counts.order,), (counts.order + 1,)):
        raise CourseError(
            f"weights must be {counts.order} numbers, unigrams first, or {counts.order + 1} with "
            f"the uniform distribution's before them, not {given!r}."
        )
    if not all(_is_number(w) and w >= 0 for w in weights) or abs(weights.sum() - 1) > 1e-6:
        raise CourseError(f"weights must be 0 or more and sum to 1, not {given!r}.")
    if len(weights) > counts.order:
        return tuple(weights)
    if counts.frequencies(1).all():
        return (0, *weights)
    # <unk> was never seen. This share for the uniform distribution makes the unigrams add-one.
    V, unigram = len(counts.vocabulary), float(weights[0])
    uniform = unigram * V / (counts.tokens + V)
    return (uniform, unigram - uniform, *weights[1:])


def _set_aside(counts: Counts) -> tuple[Counts, Sentences]:
    if len(counts.corpus) < 2:
        raise CourseError("One sentence leaves nothing to hold out. Pass weights or held_out.")
    rest, held_out = counts.corpus.split(min(0.1, LEARN_ON / counts.tokens))
    vocabulary = counts.vocabulary
    return count(rest, counts.order, closed=vocabulary.closed, vocabulary=vocabulary), held_out


def _learn_weights(counts: Counts, held_out: Sentences) -> tuple[float, ...]:
    """Expectation-maximisation: credit each order with its share of each held-out token."""
    estimates, usable = relative_frequencies(counts.trie, counts.vocabulary.encode(held_out))
    own = 1 / np.arange(1, counts.order + 2)  # λn / (λ0 + ... + λn); the weights start out equal
    for _ in range(500):
        weights = own * np.append(np.cumprod(1 - own[:0:-1])[::-1], 1)
        shares = weights[:, None] * estimates
        shares /= shares.sum(axis=0)
        reached = (np.cumsum(shares, axis=0) * usable).sum(axis=1)
        # A tenth of a token for each side keeps every weight above 0, however short the text.
        previous, own = own, (shares.sum(axis=1) + 0.1) / (reached + 0.2)
        if np.abs(own - previous)[1:].max() < 1e-6:
            break
        own[0] = 1
    return tuple(weights.tolist())
