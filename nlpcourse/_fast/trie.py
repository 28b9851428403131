"""Every n-gram of a text, of every order, as rows of a few arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nlpcourse._fast.compiled import compiled
from nlpcourse._fast.ngram_counting import count_ngrams


@dataclass(frozen=True, eq=False)
class Trie:
    """Row 0 is the empty n-gram. Then come the unigrams by id, the bigrams in sorted order, ...

    Ids 0 to V - 1 are the outcomes, EOS last, and V is BOS.
    The comments describe the row of "a b c".
    """

    bounds: np.ndarray  # the n-grams of order n are rows bounds[n] to bounds[n + 1]
    word: np.ndarray  # the id of c
    frequency: np.ndarray  # #(a b c)
    history: np.ndarray  # the row of "a b"
    suffix: np.ndarray  # the row of "b c"
    children: np.ndarray  # all "a b c x" are rows children[row] to children[row + 1]

    @property
    def order(self) -> int:
        return len(self.bounds) - 2

    @property
    def V(self) -> int:
        return int(self.bounds[2]) - 2

    @cached_property
    def continuations(self) -> np.ndarray:
        """For each row below the top order, how many distinct words come before it."""
        counts = np.zeros(self.bounds[-2], np.int32)
        np.add.at(counts, self.suffix[self.bounds[2] :], np.int32(1))
        return counts

    def kneser_ney_counts(self, order: int, rows: slice) -> np.ndarray:
        """Continuation counts, but plain ones where nothing longer was counted."""
        if order == self.order:
            return self.frequency[rows]
        continuations = self.continuations[rows]
        return np.where(continuations > 0, continuations, self.frequency[rows])

    def find(self, ids: list[int]) -> int | None:
        """The row of an n-gram."""
        row = 0
        for word in ids:
            rows = self.rows_after(row)
            row = int(rows.start + self.word[rows].searchsorted(np.int32(word)))
            if row == rows.stop or self.word[row] != word:
                return None
        return row

    def rows(self, order: int) -> slice:
        return slice(int(self.bounds[order]), int(self.bounds[order + 1]))

    def rows_after(self, row: int) -> slice:
        return slice(*self.children[row : row + 2]) if row < self.bounds[-2] else slice(0, 0)

    def order_of(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.bounds, rows, side="right") - 1

    def spell(self, rows: np.ndarray, order: int) -> np.ndarray:
        """The word ids of n-grams of one order, an n-gram to a line."""
        ids = np.empty((len(rows), order), np.int32)
        for place in reversed(range(order)):
            ids[:, place] = self.word.take(rows)
            rows = self.history.take(rows)
        return ids

    def up_to(self, order: int) -> "Trie":
        histories, end = self.bounds[order : order + 2]
        columns = self.word[:end], self.frequency[:end], self.history[:end], self.suffix[:end]
        return Trie(self.bounds[: order + 2], *columns, self.children[: histories + 1])


def build(tokens: np.ndarray, bos: int, order: int) -> Trie:
    """Count the n-grams in `tokens`, where each sentence ends in EOS, whose id is bos - 1."""
    room = 2 + bos + (order - 1) * len(tokens)  # memory is only taken up where it is written
    word, frequency, history, suffix, children = (np.zeros(room + 1, np.int32) for _ in range(5))
    word[1 : bos + 2] = np.arange(bos + 1)
    np.add.at(frequency[1:], tokens, np.int32(1))
    sizes = np.append(frequency[1 : bos + 1], frequency[bos])  # there is a BOS for each EOS
    bounds = np.array([0, 1] + [bos + 2] * order)
    children[:2] = 1, bos + 2
    if order > 1:
        queue, piles = np.empty((2, sizes.sum(), 2), np.int32)
        compiled(count_ngrams, steps=order * len(tokens))(
            tokens, np.cumsum(sizes) - sizes, queue, piles,
            bounds, word, frequency, history, suffix, children,
        )  # fmt: skip
    return Trie(bounds, word, frequency, history, suffix, children).up_to(order)
