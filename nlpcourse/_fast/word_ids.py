"""From text to word ids. The rules for words run once for each distinct chunk, not each token."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np

from nlpcourse._fast.chunks import distinct_chunks
from nlpcourse._fast.compiled import compiled

_BLOCK = 2**16


def numbering() -> defaultdict[Any, int]:
    """A dictionary that gives each new key the next number."""
    return defaultdict(count().__next__)


def scan(
    texts: Iterable[str], words_in: Callable[[str], list[str]], end: str
) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The distinct words, the id of every token, and the offset of every sentence.

    A sentence ends at a newline, and wherever `words_in` gives the word `end`.
    """
    # Half of a surrogate pair is no letter, so it is ignored.
    text = b"\n".join([*(text.encode(errors="ignore") for text in texts), b""])
    steps = len(text)
    letters, chunks = distinct_chunks(np.frombuffer(text, np.uint8), steps)
    del text

    word_ids = numbering()
    word_ids[end] = -1
    spelled, ends = array("i", [-1]), array("q", [0, 1])  # chunk 0 is a line break
    for chunk in letters.tobytes().decode().split("\n")[:-1]:
        for word in words_in(chunk):
            spelled.append(word_ids[word])
        ends.append(len(spelled))

    words, starts = np.asarray(spelled), np.asarray(ends)
    lengths = np.diff(starts)
    room = sum(lengths.take(chunks[at : at + _BLOCK]).sum() for at in range(0, len(chunks), _BLOCK))
    ids, offsets = np.empty(room, np.int32), np.empty(room + 1, np.int64)
    size, sentences = compiled(_spell_out, steps)(chunks, starts, words, ids, offsets)
    return list(word_ids)[1:], ids[:size], offsets[: sentences + 1].copy()


def _spell_out(
    chunks: np.ndarray, starts: np.ndarray, words: np.ndarray, ids: np.ndarray, offsets: np.ndarray
) -> tuple[int, int]:
    """Replace each chunk by its words, where -1 ends a sentence. Returns (tokens, sentences)."""
    size = sentences = offsets[0] = 0
    for chunk in chunks:
        for at in range(starts[chunk], starts[chunk + 1]):
            if words[at] >= 0:
                ids[size] = words[at]
                size += 1
            elif size > offsets[sentences]:
                sentences += 1
                offsets[sentences] = size
    return size, sentences
