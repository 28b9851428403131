"""Scoring embeddings against people's ratings of word pairs, and on analogy questions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from nlpcourse._fast.analogies import best_answers
from nlpcourse.errors import CourseError, require_whole_number
from nlpcourse.word2vec.embeddings import Embeddings, unit


@dataclass(frozen=True)
class SimilarityScore:
    spearman: float
    used: int  # pairs with both words in the vocabulary; the rest are left out
    total: int
    pairs: list[tuple[str, str, float, float]] = field(repr=False)  # a, b, rating, cosine


@dataclass(frozen=True)
class AnalogyScore:
    accuracy: float
    correct: int
    used: int  # questions with all four words in the vocabulary; the rest are left out
    total: int
    sections: dict[str, tuple[int, int]] = field(repr=False)  # name: (correct, used)
    answers: list[tuple[str, str, str, str, str]] = field(repr=False)  # a, b, c, right, given


def spearman(xs: Sequence[float], ys: Sequence[float]) -> float:
    """The correlation of two lists' ranks. Tied values share the mean of their ranks."""
    from scipy.stats import spearmanr

    if len(xs) != len(ys) or len(set(xs)) < 2 or len(set(ys)) < 2:
        raise CourseError("A rank correlation needs two lists of one length, neither constant.")
    return float(spearmanr(xs, ys).statistic)


def evaluate_similarity(
    embeddings: Embeddings, rated_pairs: Iterable[tuple[str, str, float]]
) -> SimilarityScore:
    """How well cosines rank (word, word, rating) triples. Letter case is ignored."""
    rated_pairs = list(rated_pairs)
    rows, vectors = _rows_ignoring_case(embeddings.words), embeddings.unit_vectors
    pairs = [
        (a, b, rating, float(vectors[rows[a.lower()]] @ vectors[rows[b.lower()]]))
        for a, b, rating in rated_pairs
        if a.lower() in rows and b.lower() in rows
    ]
    if len(pairs) < 2:
        raise CourseError(
            f"Only {len(pairs)} of the {len(rated_pairs)} rated pairs have both words in the "
            "vocabulary, which is too few to rank. Train on more text, or lower min_count."
        )
    _, _, ratings, cosines = zip(*pairs)
    return SimilarityScore(spearman(ratings, cosines), len(pairs), len(rated_pairs), pairs)


def evaluate_analogies(
    embeddings: Embeddings,
    sections: Mapping[str, Sequence[Sequence[str]]],
    vocabulary_size: int = 300_000,
) -> AnalogyScore:
    """The share of questions (a, b, c, d), listed by section, where `analogy(a, b, c)` gives d.

    Only the first `vocabulary_size` words take part. Letter case is ignored.
    """
    require_whole_number("vocabulary_size", vocabulary_size, 1)
    rows = _rows_ignoring_case(embeddings.words[:vocabulary_size])
    words = [embeddings.words[row] for row in rows.values()]
    vectors = unit(embeddings.vectors[list(rows.values())])
    number = {word: i for i, word in enumerate(rows)}

    scores, answers = {}, []
    for name, questions in sections.items():
        numbered = [[number.get(word.lower(), -1) for word in question] for question in questions]
        known = np.array([question for question in numbered if -1 not in question], dtype=int)
        if len(known):
            given = best_answers(vectors, known[:, :3])
            scores[name] = (int((given == known[:, 3]).sum()), len(known))
            for a, b, c, d, answer in np.column_stack([known, given]).tolist():
                answers.append((words[a], words[b], words[c], words[d], words[answer]))
    total = sum(map(len, sections.values()))
    if not answers:
        raise CourseError(
            f"None of the {total:,} analogy questions has all four words in the vocabulary. "
            "Train on more text, or lower min_count."
        )
    correct = sum(correct for correct, _ in scores.values())
    return AnalogyScore(correct / len(answers), correct, len(answers), total, scores, answers)


def _rows_ignoring_case(words: list[str]) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(word.lower(), row)  # the first spelling is the most frequent one
    return rows
