"""Where examples come from: windows and k-skip-n-grams, noise words, and subsampling."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from nlpcourse.errors import CourseError, require_whole_number

Word = TypeVar("Word")

MAX_SKIP_GRAMS = 100_000  # their number grows as (k + 1) ** (n - 1)


def context_positions(length: int, centre: int, window: int) -> list[int]:
    """The positions within `window` of `centre`, without the centre, in a text of this length."""
    require_whole_number("window", window, 1)
    nearby = range(max(0, centre - window), min(length, centre + window + 1))
    return [position for position in nearby if position != centre]


def pairs(words: Sequence[Word], window: int = 2) -> list[tuple[Word, Word]]:
    """Every (centre, context) pair of one sentence, from left to right."""
    _require_words(words)
    require_whole_number("window", window, 1)
    return [
        (words[centre], words[position])
        for centre in range(len(words))
        for position in context_positions(len(words), centre, window)
    ]


def skip_gram_positions(
    length: int, n: int, k: int, *, per_gap: bool = True
) -> list[tuple[int, ...]]:
    """The positions, counted from 0, of each k-skip-n-gram in a text of this length.

    Up to k words are skipped in each gap or, with `per_gap=False`, in all the gaps together.
    """
    require_whole_number("n", n, 1)
    require_whole_number("k", k)

    def grams() -> Iterator[tuple[int, ...]]:
        unfinished: list[tuple[int, ...]] = [(start,) for start in range(length - n, -1, -1)]
        while unfinished:
            gram = unfinished.pop()
            if len(gram) == n:
                yield gram
                continue
            furthest = gram[-1] + 1 + k if per_gap else gram[0] + len(gram) + k
            furthest = min(furthest, length - (n - len(gram)))  # leave room for the rest
            unfinished += [(*gram, position) for position in range(furthest, gram[-1], -1)]

    found = list(islice(grams(), MAX_SKIP_GRAMS + 1))
    if len(found) > MAX_SKIP_GRAMS:
        raise CourseError(
            f"This text has more than {MAX_SKIP_GRAMS:,} {k}-skip-{n}-grams. "
            "Use a shorter text, or a smaller n or k."
        )
    return found


def skip_grams(
    words: Sequence[Word], n: int, k: int, *, per_gap: bool = True
) -> list[tuple[Word, ...]]:
    """The k-skip-n-grams of one sentence. With k = 0 these are its ordinary n-grams."""
    _require_words(words)
    grams = skip_gram_positions(len(words), n, k, per_gap=per_gap)
    return [tuple(words[position] for position in gram) for gram in grams]


def noise_distribution(counts: ArrayLike, exponent: float = 0.75) -> np.ndarray:
    """q(w) ∝ count(w) ** exponent: 1 gives the unigram distribution and 0 the uniform one."""
    counts = _checked(counts)
    if not np.isfinite(exponent):
        raise CourseError(f"The noise exponent must be a finite number, not {exponent!r}.")
    seen = counts > 0
    log_weights = exponent * np.log(counts[seen])
    weights = np.zeros(len(counts))
    weights[seen] = np.exp(log_weights - log_weights.max())
    return weights / weights.sum()


def keep_probability(
    counts: ArrayLike, threshold: float = 1e-3, *, paper: bool = False
) -> np.ndarray:
    """The chance that subsampling keeps one occurrence of each word. Threshold 0 keeps all.

    With t the threshold and f the word's share of the text, the word2vec program and gensim keep
    √(t/f) + t/f, and so does `train`. The paper has √(t/f), which `paper=True` gives.
    """
    counts = _checked(counts)
    if not 0 <= threshold < 1:
        raise CourseError(
            f"The subsampling threshold is a share of the text, from 0 (keep every word) to "
            f"below 1, such as 0.001, not {threshold!r}."
        )
    ratio = np.ones(len(counts))
    if threshold > 0:
        np.divide(threshold * counts.sum(), counts, out=ratio, where=counts > 0)
    return np.minimum(1, np.sqrt(ratio) if paper else np.sqrt(ratio) + ratio)


def _checked(counts: ArrayLike) -> np.ndarray:
    advice = "Give the counts as a list of numbers, none negative and at least one above 0."
    try:
        counts = np.asarray(counts, dtype=float)
    except (TypeError, ValueError):
        raise CourseError(advice) from None
    if counts.ndim != 1 or not np.isfinite(counts).all() or (counts < 0).any() or not counts.any():
        raise CourseError(advice)
    return counts


def _require_words(words: object) -> None:
    if isinstance(words, str):
        raise CourseError("Give a list of words, not a string: try text.split().")
