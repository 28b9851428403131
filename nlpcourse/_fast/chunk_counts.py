"""Counts the distinct chunks of GPT-2's pattern in a long text, on several threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import regex

from nlpcourse._fast import gpt2_scanner as scanner
from nlpcourse._fast.chunks import NEWLINE, distinct_chunks
from nlpcourse._fast.compiled import compiled

BLOCK = 2**20  # characters; a thread takes one block at a time
END_OF_WORD = regex.compile(r"\S(?=\s)")  # no chunk of GPT-2's spans this place


def count_gpt2_chunks(documents: list[str], threads: int) -> tuple[list[bytes], np.ndarray]:
    """The distinct chunks in UTF-8, in order of first occurrence, and their counts."""
    with ThreadPoolExecutor(threads) as pool:
        blocks = list(pool.map(_count_block, _blocks(documents)))
    # The blocks are joined in the text's order, so the result does not depend on the threads.
    letters, numbers = distinct_chunks(np.concatenate([letters for letters, _ in blocks]))
    weights = np.concatenate([counts for _, counts in blocks])
    counts = np.bincount(numbers[::2], weights)[1:].astype(np.int64)  # every other is a newline

    is_end = letters == NEWLINE
    ends = np.flatnonzero(is_end).tolist()
    text = np.where(is_end, 0, letters - scanner.SHIFT).astype("<u4").tobytes()
    joined = text.decode("utf-32-le", "surrogatepass")
    spans = zip([-1, *ends], ends)
    return [joined[last + 1 : end].encode("utf-8", "surrogatepass") for last, end in spans], counts


def _blocks(documents: list[str]) -> Iterator[list[str]]:
    """Short documents in groups, and long ones in parts that have the same chunks."""
    block: list[str] = []
    room = BLOCK
    for document in documents:
        start = 0
        while start < len(document):
            cut = start + room < len(document) and END_OF_WORD.search(document, start + room)
            end = cut.end() if cut else len(document)
            block.append(document[start:end])
            room, start = room - (end - start), end
            if room <= 0:
                yield block
                block, room = [], BLOCK
    if block:
        yield block


def _count_block(documents: list[str]) -> tuple[np.ndarray, np.ndarray]:
    codes = np.frombuffer("".join(documents).encode("utf-32-le", "surrogatepass"), "<u4")
    ends = np.cumsum([len(document) for document in documents])
    kinds = scanner.kinds_below(2 ** int(codes.max()).bit_length())
    separated = np.empty(2 * (len(codes) + len(ends)), np.uint32)
    size = compiled(scanner.separate_chunks)(codes, ends, kinds, separated)
    letters, numbers = distinct_chunks(separated[:size])
    return letters, np.bincount(numbers)[1:]
