"""A fast first pass, which finds the few stretches of a text that might be names.

From the start of each word it reads on for as long as what it has read begins some name, as one
walks down a trie. Hashes of those beginnings stand in for the trie, in a Bloom filter: that can
let through a stretch which is no name, but never loses one. `Vocabulary` checks what gets through.
"""

import functools
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np

from nlpcourse._fast.compiled import compiled

# A character's code is above GAP if it is part of a word, and below GAP if it is punctuation.
GAP, SILENT = 0, 1
BEGINS_NAME, IS_NAME = 1, 2
MULTIPLIER, LOW_63_BITS = 0x2545F4914F6CDD1D, 2**63 - 1


class Sieve:
    """`fold` gives a character as the keys have it: " " for a gap, and "" if it is left out."""

    def __init__(self, keys: Iterable[str], fold: Callable[[str], str]) -> None:
        self.code_table = _code_table(fold)
        text = "".join(key + " \n" for key in keys)
        bits = max(12, (16 * text.count(" ")).bit_length())
        self.marks = np.zeros(2**bits, np.uint8)
        self.characters_read = len(text)  # in all, so that many short texts get the kernel too
        ends_name = _code_points(text) == ord("\n")
        compiled(mark, len(text))(self._codes(text), ends_name, self.marks)

    def spans(self, text: str) -> tuple[list[int], list[int]]:
        """The starts and ends of the candidates: from left to right, and the longest first."""
        self.characters_read += len(text)
        kernel = compiled(sift, self.characters_read)
        spans = kernel(self._codes(text + " "), self.marks)
        return spans[-2::-2].tolist(), spans[::-2].tolist()

    def _codes(self, text: str) -> np.ndarray:
        return self.code_table.take(_code_points(text), mode="clip")


def mark(codes: np.ndarray, ends_name: np.ndarray, marks: np.ndarray) -> None:
    """Mark two slots for the hash of each name, and of each beginning of a name."""
    last_slot = len(marks) - 1
    hashed = 0
    for i in range(len(codes)):
        if ends_name[i]:
            hashed = 0
        elif codes[i] != GAP:
            hashed = ((hashed ^ int(codes[i])) * MULTIPLIER) & LOW_63_BITS
        else:
            flag = IS_NAME if ends_name[i + 1] else BEGINS_NAME
            marks[(hashed >> 32) & last_slot] |= flag
            marks[(hashed >> 12) & last_slot] |= flag


def sift(codes: np.ndarray, marks: np.ndarray) -> np.ndarray:
    """start, end, start, end, ... of the candidates, last first. `codes` ends with a GAP."""
    last_slot = len(marks) - 1
    spans = []
    for start in range(len(codes) - 2, -1, -1):
        if codes[start] == GAP or codes[start - 1] > GAP:
            continue
        hashed = 0
        for end in range(start + 1, len(codes)):
            code, word_follows = int(codes[end - 1]), codes[end] > GAP
            if code == GAP:
                continue
            if code != SILENT:
                hashed = ((hashed ^ code) * MULTIPLIER) & LOW_63_BITS
            if code > GAP and word_follows:
                continue
            flags = marks[(hashed >> 32) & last_slot] & marks[(hashed >> 12) & last_slot]
            if flags & IS_NAME and not word_follows:
                spans.append(start)
                spans.append(end)
            if not flags & BEGINS_NAME:
                break
    return np.array(spans, np.int64)


def _code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@functools.cache
def _code_table(fold: Callable[[str], str]) -> np.ndarray:
    """The codes of the first 65,536 characters. The rest, emoji among them, share the last."""
    return np.array([_code(fold(chr(point))) for point in range(2**16)], np.int32)


def _code(folded: str) -> int:
    if folded in ("", " "):
        return GAP if folded else SILENT
    in_word = folded.isdecimal() or folded == "_" or unicodedata.category(folded)[0] in "LM"
    return ord(folded) if in_word else -ord(folded) - 1
