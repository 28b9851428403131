"""How well a model predicted a text, in all and token by token."""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nlpcourse._fast.backoff import Walk
from nlpcourse.corpus import Corpus, Sentences, as_corpus
from nlpcourse.errors import CourseError
from nlpcourse.ngram.counts import Counts
from nlpcourse.ngram.vocabulary import BOS, EOS, Word


class Prediction(NamedTuple):
    """One token of a scored text."""

    word: Word  # as the text has it
    ngram: tuple[Word, ...]  # the history and the word as the model saw them, with BOS and <unk>
    prob: Any
    surprisal: float  # -log2(prob), in bits
    matched: int  # how many words at the end of `ngram` occurred together in training
    sentence: int  # counted from 0


class Scores(Sequence[Prediction]):
    """A Prediction for every word of a text, and for the EOS after each sentence."""

    def __init__(
        self, counts: Counts, text: Sentences, tokens: np.ndarray, walk: Walk, normalised: bool
    ) -> None:
        self.probs = walk.probs
        self._counts, self._text, self._tokens, self._rows = counts, text, tokens, walk.ngrams
        self._normalised = normalised

    @cached_property
    def surprisals(self) -> np.ndarray:
        return _surprisals(self.probs)

    @cached_property
    def matched(self) -> np.ndarray:
        """For each token, the order of the longest n-gram seen in training; 0 for a new word."""
        trie = self._counts.trie
        return trie.order_of(self._rows) * (trie.frequency[self._rows] > 0)

    @property
    def bits(self) -> float:
        """-log2 of the probability of the whole text."""
        return float(_surprisals(self.probs).sum())

    @property
    def cross_entropy(self) -> float:
        """Bits a token, where the length counts EOS and not BOS."""
        if not self._normalised:
            raise CourseError(
                "This model's scores are not a probability distribution, so it has no "
                "cross-entropy or perplexity. Use smoothing='backoff' for one that is."
            )
        return self.bits / len(self)

    @property
    def perplexity(self) -> float:
        return _power_of_two(self.cross_entropy)

    def zeros(self, limit: int | None = None) -> list[Prediction]:
        """The tokens of probability 0. One is enough to make perplexity infinite."""
        return [self[i] for i in np.flatnonzero(self.probs == 0)[:limit].tolist()]

    @cached_property
    def _corpus(self) -> Corpus:
        return as_corpus(self._text)

    @cached_property
    def _starts(self) -> np.ndarray:
        return self._corpus.offsets + np.arange(len(self._corpus) + 1)

    def __len__(self) -> int:
        return len(self.probs)

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[i] for i in at]
        sentence = int(self._starts.searchsorted(at, side="right")) - 1
        start, end = self._starts[sentence : sentence + 2].tolist()
        order, symbols = self._counts.order, self._counts.vocabulary.symbols
        ids = self._tokens[max(start, at + 1 - order) : at + 1].tolist()
        ngram = (BOS, *(symbols[i] for i in ids))[-order:]
        word = EOS if at == end - 1 else self._corpus.words[self._corpus.ids[at - sentence]]
        numbers = self.probs.item(at), self.surprisals.item(at), self.matched.item(at)
        return Prediction(word, ngram, *numbers, sentence)

    def __repr__(self) -> str:
        summary = f"perplexity {self.perplexity:,.2f}" if self._normalised else "not probabilities"
        for zero in self.zeros(limit=1):
            summary += f"; {np.sum(self.probs == 0):,} of probability 0, first {zero.ngram}"
        return f"<Scores of {len(self):,} tokens: {summary}>"


def perplexity(probs: Iterable[Any]) -> float:
    """The perplexity of any model, from the probability that it gave to each token."""
    values = np.fromiter(probs, float)
    if not len(values) or not ((values >= 0) & (values <= 1 + 1e-9)).all():
        raise CourseError("Perplexity needs one probability or more, each between 0 and 1.")
    return _power_of_two(_surprisals(values).mean())


def _surprisals(probs: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return 0.0 - np.log2(np.asarray(probs, float))


def _power_of_two(bits: float) -> float:
    return float(2**bits) if bits < 1024 else math.inf
