"""Runs a smoother's formula over a trie, a table of histories at a time."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from nlpcourse._fast.backoff import BackoffModel
from nlpcourse._fast.trie import Trie

BLOCK = 2**15  # histories are smoothed about this many n-grams at a time, within the cache


class Table:
    """An array here has an entry for each n-gram (h, w), or else one for each history h.

    `per_history[table.h]` spreads the second kind over the first, and `table.sum` goes back.
    Counts are floats, or Fractions in an exact model, so one formula serves both.
    """

    def __init__(self, trie: Trie, order: int, histories: slice, exact: bool) -> None:
        self.order, self.V, self._trie, self._exact = order, trie.V, trie, exact
        edges = trie.children[histories.start : histories.stop + 1]
        if order == 1:
            edges = np.array([1, 1 + self.V])  # every outcome, even if unseen, but not BOS
        sizes = np.diff(edges)
        seen = np.flatnonzero(sizes != 0)
        self.rows = slice(edges[0], edges[-1])  # where the n-grams are in the trie
        self.history_rows = histories.start + seen
        starts = np.zeros(edges[-1] - edges[0], np.intp)
        starts[edges[seen[1:]] - edges[0]] = 1
        self.h = np.cumsum(starts)

    @cached_property
    def count(self) -> np.ndarray:
        """#(h w)."""
        return self.numbers(self._trie.frequency[self.rows])

    @cached_property
    def full_count(self) -> np.ndarray:
        """#(h w) where h is as long as a history gets (top order, or back to BOS), and else 0."""
        if self.order == self._trie.order:
            return self.count
        return self.count * (self._trie.continuations[self.rows] == 0)

    @cached_property
    def kneser_ney_count(self) -> np.ndarray:
        """The number of distinct words seen before h w; or #(h w), if h is a full history."""
        return self.numbers(self._trie.kneser_ney_counts(self.order, self.rows))

    def sum(self, values: np.ndarray) -> np.ndarray:
        """For each history, the sum of `values` over its n-grams."""
        if not self._exact:
            return np.bincount(self.h, values)
        sums = np.full(len(self.history_rows), Fraction(0))
        np.add.at(sums, self.h, values.astype(object))
        return sums

    def numbers(self, values: Any) -> Any:
        """Counts or parameters in this table's kind of number. Exactly, 0.1 means 1/10."""
        if self._exact:
            return np.frompyfunc(lambda value: Fraction(str(value)), 1, 1)(values)
        return np.asarray(values, float)


def smooth(trie: Trie, estimate: Callable[..., Any], exact: bool = False) -> BackoffModel:
    """Apply a smoother's `estimate` to each order in turn, from the unigrams up."""
    one = Fraction(1) if exact else 1.0
    weight = np.full(trie.bounds[-2], one)
    prob = np.empty(trie.bounds[-1], weight.dtype)
    prob[0], prob[1 + trie.V] = one / trie.V, 0 * one
    for order in range(1, trie.order + 1):
        for table in _tables(trie, order, exact):
            lower = prob.take(trie.suffix[table.rows])
            prob[table.rows], weight[table.history_rows] = estimate(table, lower)
    return BackoffModel(trie, prob, weight)


def relative_frequencies(trie: Trie, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """P_ML at each order (a row) for each token (a column), and whether its history was seen."""
    ml = smooth(trie, lambda table, _: (table.count / table.sum(table.count)[table.h], 0))
    _, histories, rows = ml.walk(tokens)
    longest = trie.order_of(histories) + (ml.weight[histories] == 0)  # an unseen history has 1
    estimates = np.zeros((trie.order + 1, len(rows)))
    for _ in range(trie.order + 1):
        estimates[trie.order_of(rows), np.arange(len(rows))] = ml.prob[rows]
        rows = trie.suffix[rows]
    return estimates, np.arange(trie.order + 1)[:, None] <= longest


def _tables(trie: Trie, order: int, exact: bool) -> Iterator[Table]:
    """All the n-grams of one order, in blocks that never divide a history."""
    histories, rows = trie.rows(order - 1), trie.rows(order)
    cuts = sorted(set(trie.history[rows][::BLOCK].tolist()))
    for start, stop in zip(cuts, [*cuts[1:], histories.stop]):
        yield Table(trie, order, slice(start, stop), exact)
