"""The outcomes that a model can predict, and their ids."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, repeat
from typing import Any

import numpy as np

from nlpcourse.corpus import Corpus, Sentences
from nlpcourse.corpus.corpus import word_lists
from nlpcourse.errors import CourseError, require_whole_number

BOS, EOS, UNK = "<s>", "</s>", "<unk>"
MISSING = -1  # the id of a word that a closed vocabulary lacks

Word = Any  # a word, a character or a token id
Words = Iterable[Word]


class Vocabulary(Sequence[Word]):
    """The V outcomes: the words, then <unk> if the vocabulary is open, then EOS.

    BOS is not an outcome. It takes the id after the last, V, for use in histories.
    """

    def __init__(self, words: Words, closed: bool) -> None:
        self.closed = closed
        outcomes = dict.fromkeys(words)
        for marker in BOS, EOS, *([] if closed else [UNK]):
            outcomes.pop(marker, None)
        self.symbols = [*outcomes, *([] if closed else [UNK]), EOS, BOS]
        self.ids = dict(zip(self.symbols, range(len(self.symbols))))
        self.bos, self.eos = self.ids[BOS], self.ids[EOS]
        self.unknown = MISSING if closed else self.ids[UNK]

    @classmethod
    def of(cls, corpus: Corpus, min_count: int, closed: bool, words: Words | None) -> "Vocabulary":
        require_whole_number("min_count", min_count, minimum=1)
        if min_count > 1 and (closed or words is not None):
            raise CourseError(
                "min_count turns rare words into <unk>, so it cannot go with closed=True or with "
                "a given vocabulary."
            )
        if isinstance(words, str) or not isinstance(words, Iterable | None):
            raise CourseError(
                f"vocabulary must be a list of words, not {words!r:.60}. "
                "For a vocabulary without <unk>, pass closed=True."
            )
        if words is None:
            words = corpus.words
        if min_count > 1:
            words = compress(words, (corpus.word_counts() >= min_count).tolist())
        return cls(words, closed)

    def __len__(self) -> int:
        return len(self.symbols) - 1

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        return [self.symbols[i] for i in at] if isinstance(at, range) else self.symbols[at]

    def __iter__(self) -> Iterator[Word]:
        return iter(self.symbols[:-1])

    def __contains__(self, word: Word) -> bool:
        return word in self.ids and word != BOS

    def __repr__(self) -> str:
        shown = self.symbols[:-1] if len(self) <= 20 else [*self[:10], ..., *self[-2:]]
        return f"<Vocabulary, V = {len(self):,}: {str(shown).replace('Ellipsis', '...')}>"

    def id_of(self, word: Word) -> int:
        """The id of a word to be predicted. An unknown one is <unk>, if there is an <unk>."""
        try:
            word_id = self.ids.get(word, self.unknown)
        except TypeError:
            raise CourseError(f"Expected one word, not {word!r:.60}.") from None
        if word_id == MISSING:
            raise CourseError(
                f"{word!r} is not in this closed vocabulary. Check its spelling and case, or "
                "leave out closed=True so that unknown words become <unk>."
            )
        return word_id

    def as_list(self, words: Words) -> list[Word]:
        """A history as a list. A string will do only if it is a single known word."""
        if isinstance(words, str) and words in self.ids:
            return [words]
        if (isinstance(words, str) and words) or not isinstance(words, Iterable):
            raise CourseError(
                f"Give the words as a list, such as ['i', 'am'], not as {words!r:.60}. "
                "Use text.split() for the words of a string, or list(text) for its characters."
            )
        return list(words)

    def ids_of(self, words: Words) -> list[int]:
        """The ids of a history or an n-gram. A run of BOS counts as one."""
        try:
            ids = [self.ids.get(word, self.unknown) for word in self.as_list(words)]
        except TypeError:
            raise CourseError(f"Expected one list of words, not {words!r:.60}.") from None
        while ids[:2] == [self.bos, self.bos]:
            del ids[0]
        return ids

    def encode(self, sentences: Sentences) -> np.ndarray:
        """The id of every token to be predicted: each sentence's words, and then EOS."""
        if isinstance(sentences, Corpus):
            ids = np.array(self._ids_to_predict(sentences.words), np.int32)
            tokens = np.insert(ids.take(sentences.ids), sentences.offsets[1:], self.eos)
        else:
            listed: list[int] = []
            for words in word_lists(sentences):
                listed += [*self._ids_to_predict(words), self.eos]
            tokens = np.array(listed, np.int32)
        if not len(tokens):
            raise CourseError("The corpus is empty: it holds no sentences.")
        return tokens

    def _ids_to_predict(self, words: Sequence[Word]) -> list[int]:
        ids = list(map(self.ids.get, words, repeat(self.unknown)))
        if self.eos in ids or self.bos in ids:
            raise CourseError(f"Leave {BOS} and {EOS} out of sentences: the model adds them.")
        if self.closed and MISSING in ids:
            self.id_of(words[ids.index(MISSING)])  # raises, and names the word
        return ids
