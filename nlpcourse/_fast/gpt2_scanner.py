"""GPT-2's pre-tokenisation as a loop that numba can compile. The tests hold it to the regex.

Contractions apart, whether a chunk starts at a character depends only on the kinds of that
character and its two neighbours. So the loop looks the answer up in a table.
"""

from functools import cache
from itertools import product

import numpy as np
import regex

KINDS = LETTER, NUMBER, OTHER, SPACE, OTHER_BLANK = range(5)
SHIFT = 33  # added to each code point, which frees the spaces and control codes to be separators
SEPARATOR, APOSTROPHE = b" '"
S, D, M, T, L, V, R, E = b"sdmtlvre"


def starts_a_chunk(before: int, kind: int, after: int) -> bool:
    if kind >= SPACE:  # a run of white space gives up its last character, if text follows
        return before < SPACE or after < SPACE
    return before not in (kind, SPACE)  # one space may lead a run of any kind


STARTS = np.array([starts_a_chunk(*three) for three in product(KINDS, repeat=3)], np.uint8)
STARTS = STARTS.reshape(5, 5, 5)


@cache
def kinds_below(limit: int) -> np.ndarray:
    """The kind of each code point up to the limit."""
    codes = np.arange(min(limit, 0x110000), dtype="<u4")
    characters = codes.tobytes().decode("utf-32-le", "surrogatepass")
    kinds = np.full(len(codes), OTHER, np.uint8)
    for kind, run in (LETTER, r"\p{L}+"), (NUMBER, r"\p{N}+"), (OTHER_BLANK, r"\s+"), (SPACE, " "):
        for match in regex.finditer(run, characters):
            kinds[match.start() : match.end()] = kind
    return kinds


def separate_chunks(codes: np.ndarray, ends: np.ndarray, kinds: np.ndarray, out: np.ndarray) -> int:
    """Copy the documents that stop at `ends` to `out`, shifted, with separators between chunks.

    Returns how much of `out` was filled. It needs room for twice the codes and the ends.
    """
    size = start = 0
    for end in ends:
        text, start = codes[start:end], end
        before, at = OTHER_BLANK, 0
        while at < len(text):
            code = text[at]
            kind = kinds[code]
            after = kinds[text[at + 1]] if at + 1 < len(text) else SPACE
            starts = STARTS[before, kind, after]
            out[size] = SEPARATOR  # overwritten unless a chunk starts, which saves a branch
            size += starts
            out[size] = code + SHIFT
            size, at, before = size + 1, at + 1, kind

            if code == APOSTROPHE and starts and after == LETTER:
                one, two = text[at], text[at + 1] if at + 1 < len(text) else code
                short = one in (S, D, M, T)
                if short or one == two == L or (one in (V, R) and two == E):
                    for _ in range(1 if short else 2):
                        out[size] = text[at] + SHIFT
                        size, at = size + 1, at + 1
                    out[size] = SEPARATOR
                    size, before = size + 1, LETTER
        out[size] = SEPARATOR
        size += 1
    return size
