"""Sentences of words, stored as numbers."""

import os
from array import array
from collections.abc import Iterable, Iterator, Sequence
from numbers import Real
from typing import Any, overload

import numpy as np

from nlpcourse._fast.word_ids import numbering, scan
from nlpcourse._io.files import PathName
from nlpcourse._io.text import read_text, text_files
from nlpcourse.corpus.words import END, Rules
from nlpcourse.errors import CourseError

Sentences = Iterable[Iterable[Any]]  # a Corpus, or plain lists of words, characters or token ids


class Corpus(Sequence[list[str]]):
    """Behaves as a list of sentences, each a list of words, in four bytes a token.

    `words` holds each distinct word once, `ids` gives every token's place in `words`, and
    sentence i is `ids[offsets[i]:offsets[i + 1]]`.
    """

    def __init__(self, words: list[str], ids: np.ndarray, offsets: np.ndarray) -> None:
        self.words = words
        self.ids = np.ascontiguousarray(ids, np.int32)
        self.offsets = np.ascontiguousarray(offsets, np.int64)

    @classmethod
    def from_text(cls, text: str, **options: bool) -> "Corpus":
        """The sentences of a string, by the rules and options of `read_corpus`."""
        if not isinstance(text, str):
            raise CourseError(f"Corpus.from_text takes a string, not a {type(text).__name__}.")
        rules = Rules(**options)
        return cls(*scan([rules.prepared(text)], rules.words_in, END))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @overload
    def __getitem__(self, index: int) -> list[str]: ...
    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...
    def __getitem__(self, index: int | slice) -> "list[str] | Corpus":
        if isinstance(index, slice):
            return self._select(np.arange(*index.indices(len(self))))
        if not -len(self) <= index < len(self):
            raise IndexError(f"There is no sentence {index} in a corpus of {len(self)}.")
        index %= len(self)
        ids = self.ids[self.offsets[index] : self.offsets[index + 1]]
        return [self.words[i] for i in ids.tolist()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Corpus | list):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other))

    def __iter__(self) -> Iterator[list[str]]:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return (
            f"<Corpus: {len(self):,} sentences, {len(self.ids):,} tokens, "
            f"{len(self.words):,} distinct words>"
        )

    def word_counts(self) -> np.ndarray:
        """How often each of `words` occurs."""
        counts = np.zeros(len(self.words), np.int64)
        np.add.at(counts, self.ids, 1)  # unlike bincount, makes no 64-bit copy of the ids
        return counts

    def split(self, held_out: float = 0.1, seed: int | None = 0) -> "tuple[Corpus, Corpus]":
        """Training sentences and a random held-out share. With seed=None, the last share."""
        if not isinstance(held_out, Real) or not 0 < held_out < 1:
            raise CourseError(f"held_out must be a share between 0 and 1, not {held_out!r}.")
        if len(self) < 2:
            raise CourseError(f"It takes 2 sentences or more to split, and this has {len(self)}.")
        size = min(max(round(held_out * len(self)), 1), len(self) - 1)
        held = np.arange(len(self)) >= len(self) - size
        if seed is not None:
            np.random.RandomState(seed).shuffle(held)  # NumPy keeps this stream the same for ever
        return self._select(np.flatnonzero(~held)), self._select(np.flatnonzero(held))

    def _select(self, sentences: np.ndarray) -> "Corpus":
        starts = self.offsets[sentences]
        lengths = self.offsets[sentences + 1] - starts
        offsets = np.append(0, np.cumsum(lengths))
        ids = self.ids[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])]
        present = np.zeros(len(self.words), bool)
        present[ids] = True
        words = [self.words[i] for i in np.flatnonzero(present).tolist()]
        new_ids = np.cumsum(present, dtype=np.int32) - 1
        return Corpus(words, new_ids[ids], offsets)


def read_corpus(
    path: PathName | Iterable[PathName], *, encoding: str | None = None, **options: bool
) -> Corpus:
    """The sentences in a text file, a .gz, a folder of them, or a list of any of these.

    Options, with their defaults:
        lowercase=True           concept ids such as D002289 keep their case either way
        keep_punctuation=False   True makes each mark a word
        end_at_line_break=None   a break ends a sentence unless the file is wrapped prose; True or
                                 False says so for every break but a blank line
        end_at_punctuation=True  False for text that has one sentence a line
    """
    rules = Rules(**options)
    texts = (rules.prepared(read_text(file, encoding), str(file)) for file in text_files(path))
    return Corpus(*scan(texts, rules.words_in, END))


def as_corpus(sentences: Sentences) -> Corpus:
    """A Corpus from lists of words, which are taken exactly as they are."""
    if isinstance(sentences, Corpus):
        return sentences
    word_ids, ids, offsets = numbering(), array("i"), [0]
    for words in word_lists(sentences):
        ids.extend(map(word_ids.__getitem__, words))
        offsets.append(len(ids))
    distinct = [word.item() if isinstance(word, np.generic) else word for word in word_ids]
    return Corpus(distinct, np.asarray(ids), np.array(offsets))


def word_lists(sentences: Sentences) -> Iterator[tuple[Any, ...]]:
    """The words of each sentence, or an error that says what a corpus should look like."""
    if isinstance(sentences, str | bytes | os.PathLike) or not isinstance(sentences, Iterable):
        raise CourseError(
            f"A corpus is a list of sentences, each a list of words, not a "
            f"{type(sentences).__name__}. Use read_corpus(path) for a file, or "
            "Corpus.from_text(text) for a string."
        )
    for number, sentence in enumerate(sentences, 1):
        try:
            if isinstance(sentence, str):
                raise TypeError
            hash(words := tuple(sentence))  # a list inside a sentence cannot be a word
        except TypeError as error:
            raise CourseError(
                f"Sentence {number} should be a list of words, such as ['i', 'am', 'sam'], "
                f"but it is {sentence!r:.60}. Use sentence.split() for the words of a string, "
                "list(sentence) for its characters, and [words] for a corpus of one sentence."
            ) from error
        yield words
