"""A language model: counts, a smoother, and the questions that the two can answer."""

import math
import random
import re
from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np

from nlpcourse._fast.backoff import BackoffModel, Walk
from nlpcourse._fast.smoothing import smooth
from nlpcourse._io import arpa
from nlpcourse._io.files import PathName
from nlpcourse.corpus import Corpus, Sentences
from nlpcourse.corpus.corpus import word_lists
from nlpcourse.errors import CourseError, require_whole_number
from nlpcourse.ngram.counts import Counts, count
from nlpcourse.ngram.scores import Scores
from nlpcourse.ngram.smoothers import SMOOTHERS, Smoother
from nlpcourse.ngram.vocabulary import BOS, Word, Words

MAX_EXACT_NGRAMS = 100_000
_VOCABULARY_OPTIONS = ("min_count", "closed", "vocabulary")
_OTHER_NAMES = {"maximum-likelihood": "mle", "add-one": "add-k", "laplace": "add-k"}


def train(
    corpus: Sentences | Counts,
    order: int | None = None,
    smoothing: str | Smoother = "modified-kneser-ney",
    *,
    exact: bool = False,
    **options: Any,
) -> "Model":
    """An n-gram model of some sentences. The order is 3 unless given.

    Pass `lm.counts` as the corpus to smooth the same counts in another way without counting again.
    With exact=True, probabilities are Fractions. The options are those of `ngram.count`
    (min_count, closed, vocabulary) and the fields of the smoother's class in smoothers.py.
    """
    counting = {name: options.pop(name) for name in _VOCABULARY_OPTIONS if name in options}
    smoother = _smoother(smoothing, options)
    if not isinstance(corpus, Counts):
        return Model(count(corpus, 3 if order is None else order, **counting), smoother, exact)
    if counting:
        raise CourseError(f"Give {', '.join(counting)} to ngram.count: counts fix the vocabulary.")
    return Model(corpus if order is None else corpus.up_to(order), smoother, exact)


class Model:
    """What `ngram.train` returns.

    A history is a list of words, of which the last order - 1 matter. Start it with BOS for the
    beginning of a sentence. A shorter history is answered by a lower order.
    """

    def __init__(self, counts: Counts, smoother: Smoother, exact: bool = False) -> None:
        if exact and counts.trie.bounds[-1] > MAX_EXACT_NGRAMS:
            raise CourseError(f"exact=True is for small corpora, to {MAX_EXACT_NGRAMS:,} n-grams.")
        self.counts, self.order, self.vocabulary = counts, counts.order, counts.vocabulary
        self.smoother, self.exact = smoother.fit(counts), exact
        self.is_distribution = smoother.is_distribution
        self.estimates = smooth(counts.trie, self.smoother.estimate, exact)
        self._lower_orders: dict[int, Model] = {}

    def __repr__(self) -> str:
        note = "" if self.is_distribution else ", not a distribution"
        smoother = re.sub(r"(\.0*\d{3})\d+", r"\1", repr(self.smoother))  # three digits will do
        return f"<{self.order}-gram model, V = {len(self.vocabulary):,}: {smoother}{note}>"

    def prob(self, word: Word, history: Words = ()) -> Any:
        """P(word | history): a float, or a Fraction if the model is exact."""
        ids = self.vocabulary.ids_of(history)
        return self._walk_to(self.vocabulary.id_of(word), ids)[1].probs.item(-1)

    def probs(self, history: Words = (), temperature: float = 1) -> np.ndarray:
        """P(w | history) for every w, in the order of `vocabulary`."""
        return with_temperature(self._probs(self.vocabulary.ids_of(history)), temperature)

    def distribution(self, history: Words = (), temperature: float = 1) -> dict[Word, Any]:
        """P(w | history) for every w, by word."""
        return dict(zip(self.vocabulary, self.probs(history, temperature).tolist()))

    def most_likely(
        self, history: Words = (), top: int = 10, temperature: float = 1
    ) -> list[tuple[Word, Any]]:
        """The likeliest next words with their probabilities, best first."""
        require_whole_number("top", top, minimum=1)
        probs = self.probs(history, temperature)
        best = np.flatnonzero((probs >= np.sort(probs)[-top:][0]) & (probs > 0))
        best = best[np.argsort(-probs[best], kind="stable")[:top]]
        return [(self.vocabulary[i], probs.item(i)) for i in best.tolist()]

    def unseen_mass(self, history: Words = ()) -> Any:
        """The probability shared by the words that never followed `history` in training."""
        ids = self._recent(self.vocabulary.ids_of(history))
        unseen = np.ones(len(self.vocabulary), bool)
        unseen[self.counts.seen_after(ids)[0]] = False
        return (self._probs(ids) * unseen).sum(keepdims=True).item()

    def score(self, corpus: Sentences) -> Scores:
        """The probability and surprisal of each token in some sentences."""
        text = corpus if isinstance(corpus, Corpus) else list(word_lists(corpus))
        tokens = self.vocabulary.encode(text)
        return Scores(self.counts, text, tokens, self.estimates.walk(tokens), self.is_distribution)

    def cross_entropy(self, corpus: Sentences) -> float:
        """Bits a token, where the length counts EOS and not BOS."""
        return self.score(corpus).cross_entropy

    def perplexity(self, corpus: Sentences) -> float:
        """2 to the cross-entropy. If it is infinite, `score(corpus).zeros()` says why."""
        return self.score(corpus).perplexity

    def sentence_prob(self, sentence: Words) -> Any:
        """The probability of one list of words, followed by EOS. A long one underflows to 0."""
        return self.score([sentence]).probs.prod(keepdims=True).item()

    def log2_prob(self, sentence: Words) -> float:
        """log2 of `sentence_prob`, safe from underflow."""
        probs = self.estimates.walk(self.vocabulary.encode([sentence])).probs.tolist()
        return sum(map(math.log2, probs)) if all(probs) else -math.inf

    def generate(
        self,
        start: Words = (),
        *,
        temperature: float = 1,
        seed: int | random.Random | None = None,
        max_words: int = 200,
    ) -> list[Word]:
        """A sentence that begins with `start`, sampled until EOS or `max_words` more words."""
        require_whole_number("max_words", max_words)
        if not isinstance(seed, random.Random | None):
            require_whole_number("seed", seed)
            seed = random.Random(int(seed))
        rng = seed or random.Random()
        words = [word for word in self.vocabulary.as_list(start) if word != BOS]
        ids = self.vocabulary.ids_of([BOS, *words])
        for _ in range(max_words):
            ends = np.cumsum(with_temperature(self._probs(ids), temperature), dtype=float)
            ids.append(int(ends.searchsorted(rng.random() * ends[-1], side="right")))
            if ids[-1] == self.vocabulary.eos:
                break
            words.append(self.vocabulary[ids[-1]])
        return words

    def save_arpa(self, path: PathName) -> None:
        """Write the model in the ARPA format, which KenLM reads. A .gz name compresses it."""
        arpa.write(path, self.estimates, self.vocabulary.symbols, self.is_distribution)

    def _recent(self, ids: list[int]) -> list[int]:
        """The part of a history that matters: order - 1 words at most, from one sentence."""
        ids = ids[max(len(ids) + 1 - self.order, 0) :]
        for place in reversed(range(len(ids))):
            if ids[place] >= self.vocabulary.eos:
                return [self.vocabulary.bos, *ids[place + 1 :]]
        return ids

    def _walk_to(self, word: int, history: list[int]) -> tuple[BackoffModel, Walk]:
        model, history = self, self._recent(history)
        order, from_bos = len(history) + 1, self.vocabulary.bos in history
        if order < self.order and not from_bos and not self.smoother.uses_shorter_histories:
            if order not in self._lower_orders:
                shorter = self.counts.up_to(order)
                self._lower_orders[order] = Model(shorter, self.smoother, self.exact)
            model = self._lower_orders[order]
        tokens = np.array([*history[from_bos:], word], np.int32)
        return model.estimates, model.estimates.walk(tokens, from_bos)

    def _probs(self, history: list[int]) -> np.ndarray:
        estimates, walk = self._walk_to(self.vocabulary.eos, history)
        return estimates.distribution(walk.histories[-1])


def with_temperature(probs: np.ndarray, temperature: float) -> np.ndarray:
    """p^(1/temperature), normalised. At 0, the likeliest word takes everything."""
    if not isinstance(temperature, Real) or not 0 <= temperature < math.inf:
        raise CourseError(f"temperature must be a number, 0 or more, not {temperature!r}.")
    if temperature == 1:
        return probs
    probs = np.asarray(probs, float)
    if temperature == 0:
        return (np.arange(len(probs)) == probs.argmax()).astype(float)
    powers = (probs / probs.max()) ** (1 / float(temperature))  # the largest is 1: no underflow
    return powers / powers.sum()


def _smoother(smoothing: str | Smoother, parameters: dict[str, Any]) -> Smoother:
    if isinstance(smoothing, Smoother):
        if parameters:
            raise CourseError(f"Give {', '.join(parameters)} to the smoother, not to train.")
        return smoothing
    name = str(smoothing).lower().replace("_", "-").replace(" ", "-")
    kind: Any = SMOOTHERS.get(_OTHER_NAMES.get(name, name))
    if kind is None:
        raise CourseError(f"Unknown smoothing {smoothing!r}. Choose from {', '.join(SMOOTHERS)}.")
    known = [] if name in _OTHER_NAMES else [field.name for field in fields(kind)]
    for parameter in parameters:
        if parameter not in known:
            raise CourseError(
                f"{name} smoothing has no option {parameter!r}. "
                f"The options are {', '.join([*known, *_VOCABULARY_OPTIONS])} and exact."
            )
    return kind(**parameters)
