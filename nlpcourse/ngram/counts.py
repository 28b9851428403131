"""Counts of n-grams, to look at and to smooth."""

from collections import Counter

import numpy as np

from nlpcourse._fast.trie import Trie, build
from nlpcourse.corpus import Corpus, Sentences, as_corpus
from nlpcourse.errors import CourseError, require_whole_number
from nlpcourse.ngram.vocabulary import Vocabulary, Word, Words

MAX_ORDER = 6
MAX_TOKENS = 300_000_000  # row numbers are 32-bit


class Counts:
    """How often each n-gram of a corpus occurs, for every n up to `order`.

    A sentence has one BOS before it and one EOS after it. Unknown words are looked up as <unk>.
    """

    def __init__(self, corpus: Corpus, vocabulary: Vocabulary, trie: Trie) -> None:
        self.corpus, self.vocabulary, self.trie = corpus, vocabulary, trie
        self.order = trie.order
        self.tokens = len(corpus.ids) + len(corpus)  # T, which counts EOS and not BOS

    def __repr__(self) -> str:
        sizes = ", ".join(f"{self.types(n):,} {n}-grams" for n in range(1, self.order + 1))
        return f"<Counts of {self.tokens:,} tokens: {sizes}>"

    def __getitem__(self, ngram: Word | Words) -> int:
        """#(ngram), as in counts["i", "am"] or counts["sam"]."""
        row = self._row(self._ids(ngram))
        if row in (0, 1 + self.vocabulary.bos):
            return len(self.corpus) if row else self.tokens
        return 0 if row is None else int(self.trie.frequency[row])

    __iter__ = None  # or `for` and `in` would try counts[0], counts[1], ... for ever

    def followers(self, history: Words = ()) -> Counter[Word]:
        """The words seen after `history`, each with #(history word)."""
        return self._counter(*self.seen_after(self.vocabulary.ids_of(history)))

    def seen_after(self, history: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """`followers` in ids: an array of words, and an array of their counts."""
        row = self._row(history, spare=1)
        rows = slice(0, 0) if row is None else self.trie.rows_after(row)
        seen = self.trie.frequency[rows] > 0
        return self.trie.word[rows][seen], self.trie.frequency[rows][seen]

    def predecessors(self, ngram: Word | Words) -> Counter[Word]:
        """The words seen before `ngram`, with their counts. Its len is the continuation count."""
        row = self._row(self._ids(ngram), spare=1)
        if not row:
            return Counter()
        rows = np.flatnonzero(self.trie.suffix == row)
        first_words = self.trie.spell(rows, int(self.trie.order_of(np.array(row))) + 1)[:, 0]
        return self._counter(first_words, self.trie.frequency[rows])

    def ngrams(self, order: int | None = None, top: int | None = None) -> Counter[tuple[Word, ...]]:
        """The n-grams of one order with their counts: all, or the `top` most frequent."""
        order = self._checked(order)
        rows = np.arange(*self.trie.bounds[order : order + 2])
        rows = rows[self.trie.frequency[rows] > 0]
        if top is not None:
            require_whole_number("top", top)
            rows = rows[np.argsort(-self.trie.frequency[rows], kind="stable")[:top]]
        spell = self.vocabulary.symbols.__getitem__
        columns = (map(spell, ids) for ids in self.trie.spell(rows, order).T.tolist())
        return Counter(dict(zip(zip(*columns), self.trie.frequency[rows].tolist())))

    def types(self, order: int | None = None) -> int:
        """The number of distinct n-grams of one order."""
        return int(np.count_nonzero(self.frequencies(order)))

    def frequencies(self, order: int | None = None) -> np.ndarray:
        """The count of each n-gram of one order. For order 1, of each word of the vocabulary."""
        return self._of_order(self.trie.frequency, self._checked(order))

    def continuation_counts(self, order: int = 1) -> np.ndarray:
        """How many distinct words come before each n-gram, lined up with `frequencies(order)`."""
        self._checked(self._checked(order) + 1)
        return self._of_order(self.trie.continuations, order)

    def up_to(self, order: int) -> "Counts":
        """The same counts without the higher orders. Nothing is counted again."""
        if self._checked(order) == self.order:
            return self
        return Counts(self.corpus, self.vocabulary, self.trie.up_to(order))

    def _checked(self, order: int | None) -> int:
        order = self.order if order is None else order
        require_whole_number("order", order, minimum=1)
        if order > self.order:
            raise CourseError(f"That needs {order}-grams; these counts stop at order {self.order}.")
        return order

    def _of_order(self, column: np.ndarray, order: int) -> np.ndarray:
        values = column[self.trie.rows(order)]
        return (values[:-1] if order == 1 else values).astype(np.int64)

    def _ids(self, ngram: Word | Words) -> list[int]:
        one_word = isinstance(ngram, str | bytes | int | np.integer)
        return self.vocabulary.ids_of([ngram] if one_word else ngram)

    def _row(self, ids: list[int], spare: int = 0) -> int | None:
        self._checked(max(len(ids) + spare, 1))
        return self.trie.find(ids)

    def _counter(self, ids: np.ndarray, counts: np.ndarray) -> Counter[Word]:
        symbols = self.vocabulary.symbols
        return Counter({symbols[i]: n for i, n in zip(ids.tolist(), counts.tolist())})


def count(
    corpus: Sentences,
    order: int = 3,
    *,
    min_count: int = 1,
    closed: bool = False,
    vocabulary: Words | None = None,
) -> Counts:
    """Count every n-gram up to `order`.

    Words seen fewer than `min_count` times, or missing from a given `vocabulary`, become <unk>.
    With closed=True there is no <unk>, as in textbook examples, and an unknown word is an error.
    """
    require_whole_number("order", order, minimum=1)
    if order > MAX_ORDER:
        raise CourseError(f"order must be between 1 and {MAX_ORDER}, not {order}.")
    corpus = as_corpus(corpus)
    if not len(corpus.ids):
        raise CourseError("The corpus is empty: it holds no words to count.")
    if len(corpus.ids) + 2 * len(corpus) > MAX_TOKENS:
        raise CourseError(f"The corpus has more than {MAX_TOKENS:,} tokens. Use a slice of it.")
    outcomes = Vocabulary.of(corpus, min_count, closed, vocabulary)
    return Counts(corpus, outcomes, build(outcomes.encode(corpus), outcomes.bos, order))
