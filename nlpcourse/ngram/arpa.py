"""The ARPA text format: a line for each n-gram, with log10 of its probability and its weight."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from nlpcourse._io.files import replacing
from nlpcourse.compiled import compiled
from nlpcourse.corpus.files import PathName
from nlpcourse.errors import CourseError
from nlpcourse.ngram.counts import Counts
from nlpcourse.ngram.table import Estimates

BLOCK = 2**15  # lines formatted at a time
WORTH_COMPILING = 10_000  # lines
LOG_OF_ZERO = -99  # the format's convention
DECIMALS = 10**7
TAB, NEWLINE, SPACE, MINUS, POINT, ZERO = b"\t\n -.0"
_SEPARATOR = re.compile(r"[\s\0]")


def save(path: PathName, counts: Counts, estimates: Estimates, normalised: bool) -> None:
    """The file appears only when it is whole, so a failure leaves any older one as it was."""
    path = Path(path).expanduser()
    with (
        replacing(path) as draft,
        gzip.open(draft, "wb", 1) if path.suffix == ".gz" else open(draft, "wb") as file,
    ):
        if not normalised:
            file.write(b"# These are scores, not probabilities: they do not sum to 1.\n")
        file.writelines(_sections(counts, estimates))


def _sections(counts: Counts, estimates: Estimates) -> Iterator[bytes | memoryview]:
    trie, orders = counts.trie, range(1, counts.order + 1)
    spellings = _spellings(counts.vocabulary.symbols)
    letters = np.frombuffer(b"".join(spellings), np.uint8)
    lengths = np.fromiter(map(len, spellings), np.int64)
    starts = np.append(0, np.cumsum(lengths))
    write = compiled(_write_lines, when=trie.bounds[-1] > WORTH_COMPILING)

    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % (n, trie.bounds[n + 1] - trie.bounds[n]) for n in orders)
    for order in orders:
        yield b"\n\\%d-grams:\n" % order
        for start in range(trie.bounds[order], trie.bounds[order + 1], BLOCK):
            stop = min(start + BLOCK, trie.bounds[order + 1])
            ids = trie.spell(np.arange(start, stop), order)
            probs, weights = (_log10(column[start:stop]) for column in estimates)
            out = np.empty(lengths.take(ids).sum() + (order + 26) * len(ids), np.uint8)
            yield out[: write(ids, probs, weights, letters, starts, out)].data
    yield b"\n\\end\\\n"


def _spellings(symbols: list[object]) -> list[bytes]:
    """Spaces separate an ARPA file's words, so one within a word is written as <U+0020>."""
    spellings = [_SEPARATOR.sub(lambda s: f"<U+{ord(s[0]):04X}>", str(word)) for word in symbols]
    if len(set(spellings) - {""}) < len(symbols):
        raise CourseError(
            "An ARPA file cannot hold an empty word, or two that print alike, such as 1 and '1'."
        )
    return [spelling.encode(errors="backslashreplace") for spelling in spellings]


def _log10(values: np.ndarray) -> np.ndarray:
    """In whole units of the last decimal place."""
    logs = np.log10(np.maximum(np.asarray(values, float), 10.0**LOG_OF_ZERO))
    return np.rint(logs * DECIMALS).astype(np.int64)


def _write_lines(
    ids: np.ndarray,
    probs: np.ndarray,
    weights: np.ndarray,
    letters: np.ndarray,
    starts: np.ndarray,
    out: np.ndarray,
) -> int:
    """Fill `out` with the lines, and return its length. At the top order `weights` is empty."""

    def write_number(number: int, at: int) -> int:
        out[at] = MINUS
        at += number < 0
        rest = abs(number)
        end = at + 9 + (rest >= 10 * DECIMALS)
        for place in range(end - 1, at - 1, -1):
            if place == end - 8:
                out[place] = POINT
            else:
                out[place] = ZERO + rest % 10
                rest //= 10
        return end

    at = 0
    for line in range(len(ids)):
        at = write_number(probs[line], at)
        for place in range(ids.shape[1]):
            out[at] = SPACE if place else TAB
            at += 1
            word = ids[line, place]
            for letter in range(starts[word], starts[word + 1]):
                out[at] = letters[letter]
                at += 1
        if len(weights):
            out[at] = TAB
            at = write_number(weights[line], at + 1)
        out[at] = NEWLINE
        at += 1
    return at
