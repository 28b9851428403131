"""Encodes with tiktoken, and steps around the two inputs on which it fails."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import regex

if TYPE_CHECKING:
    import tiktoken

SURROGATES = regex.compile(r"([\ud800-\udfff]+)")
LONG_BLANK = 100_000
END_OF_LONG_BLANK = regex.compile(rf"(?<!\s)\s{{{LONG_BLANK},}}+")


def encode(encoding: "tiktoken.Encoding", text: str, has_gpt2_pattern: bool) -> list[int]:
    ids: list[int] = []
    # tiktoken would turn half of a surrogate pair into U+FFFD, so we spell those in bytes.
    for place, piece in enumerate([text] if text.isascii() else SURROGATES.split(text)):
        if place % 2:
            ids += piece.encode("utf-8", "surrogatepass")
        else:
            for stretch in _stretches(piece) if has_gpt2_pattern else [piece]:
                ids += encoding.encode_ordinary(stretch)
    return ids


def _stretches(text: str) -> Iterator[str]:
    """tiktoken overflows its stack on a huge run of white space, unless the text ends there."""
    start = 0
    for blank in END_OF_LONG_BLANK.finditer(text) if len(text) > LONG_BLANK else ():
        if blank.end() < len(text):
            yield text[start : blank.end() - 1]
            start = blank.end() - 1
    yield text[start:]
