"""The ARPA text format: a line for each n-gram, with log10 of its probability and its weight."""

import re
from collections.abc import Iterator

import numpy as np

from nlpcourse._fast.backoff import BackoffModel
from nlpcourse._io.files import PathName, writing
from nlpcourse.errors import CourseError

BLOCK = 2**15  # lines formatted at a time
LOG_OF_ZERO = -99  # the format's convention
_SEPARATOR = re.compile(r"[\s\0]")


def write(path: PathName, model: BackoffModel, symbols: list[object], normalised: bool) -> None:
    with writing(path) as file:
        if not normalised:
            file.write(b"# These are scores, not probabilities: they do not sum to 1.\n")
        file.writelines(_sections(model, _spellings(symbols)))


def _sections(model: BackoffModel, spellings: np.ndarray) -> Iterator[bytes]:
    trie, orders = model.trie, range(1, model.trie.order + 1)
    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % (n, trie.bounds[n + 1] - trie.bounds[n]) for n in orders)
    for order in orders:
        yield b"\n\\%d-grams:\n" % order
        for start in range(trie.bounds[order], trie.bounds[order + 1], BLOCK):
            rows = np.arange(start, min(start + BLOCK, trie.bounds[order + 1]))
            line = b"%.7f\t" + b" ".join([b"%b"] * order)
            columns = [_log10(model.prob[rows]), *spellings[trie.spell(rows, order).T].tolist()]
            if order < trie.order:
                line += b"\t%.7f"
                columns.append(_log10(model.weight[rows]))
            yield b"\n".join([line % values for values in zip(*columns)]) + b"\n"
    yield b"\n\\end\\\n"


def _spellings(symbols: list[object]) -> np.ndarray:
    """Spaces separate an ARPA file's words, so one within a word is written as <U+0020>."""
    spellings = [_SEPARATOR.sub(lambda s: f"<U+{ord(s[0]):04X}>", str(word)) for word in symbols]
    if len(set(spellings) - {""}) < len(symbols):
        raise CourseError(
            "An ARPA file cannot hold an empty word, or two that print alike, such as 1 and '1'."
        )
    return np.array([word.encode(errors="backslashreplace") for word in spellings], object)


def _log10(values: np.ndarray) -> list[float]:
    return np.log10(np.maximum(np.asarray(values, float), 10.0**LOG_OF_ZERO)).tolist()
