"""A smoothed model as KenLM stores one: find the longest n-gram in the trie, and back off to it."""

from typing import NamedTuple

import numpy as np

from nlpcourse._fast.compiled import compiled
from nlpcourse._fast.trie import Trie

STEPS_A_TOKEN = 10  # of binary search


class Walk(NamedTuple):
    """For each token of a text:"""

    probs: np.ndarray
    histories: np.ndarray  # the row of its longest history that is in the trie
    ngrams: np.ndarray  # the row of the longest n-gram that ends in it


class BackoffModel:
    """`prob` and `weight` are lined up with the rows of the trie, and hold floats or Fractions."""

    def __init__(self, trie: Trie, prob: np.ndarray, weight: np.ndarray) -> None:
        self.trie = trie
        self.prob = prob  # P(w | h), in the row of h w
        self.weight = weight  # in the row of h: what P(w | h') is multiplied by if h w has no row
        self._arrays = trie.bounds, trie.word, trie.suffix, trie.children, prob, weight
        self._steps = 0  # over all calls, so that many short texts get the compiled loop too

    def walk(self, tokens: np.ndarray, from_bos: bool = True) -> Walk:
        size = len(tokens)
        if self.prob.dtype != object:
            self._steps += STEPS_A_TOKEN * size
        walk = Walk(np.empty(size, self.prob.dtype), np.empty(size, int), np.empty(size, int))
        compiled(_follow, self._steps)(tokens, from_bos, *self._arrays, *walk)
        return walk

    def distribution(self, history: int) -> np.ndarray:
        """P(w | h) for every w, given the row of h."""
        if history == 0:
            return self.prob[1 : 1 + self.trie.V].copy()
        probs = self.distribution(self.trie.suffix[history]) * self.weight[history]
        seen = self.trie.rows_after(history)
        probs[self.trie.word[seen]] = self.prob[seen]
        return probs


def _follow(
    tokens: np.ndarray,
    from_bos: bool,
    bounds: np.ndarray,
    word: np.ndarray,
    suffix: np.ndarray,
    children: np.ndarray,
    prob: np.ndarray,
    weight: np.ndarray,
    probs: np.ndarray,
    histories: np.ndarray,
    ngrams: np.ndarray,
) -> None:
    eos, bos_row, top_order = bounds[2] - 3, bounds[2] - 1, bounds[-2]
    row = bos_row if from_bos else 0
    for i in range(len(tokens)):
        history = histories[i] = suffix[row] if row >= top_order else row
        row, backed_off = 1 + tokens[i], 1
        while history:
            low, high = children[history], children[history + 1]
            while high - low > 1:
                middle = low + (high - low) // 2
                low, high = (middle, high) if word[middle] <= tokens[i] else (low, middle)
            if low < high and word[low] == tokens[i]:
                row = low
                break
            backed_off *= weight[history]
            history = suffix[history]
        probs[i], ngrams[i] = backed_off * prob[row], row
        if tokens[i] == eos:
            row = bos_row
