"""Finds the distinct runs between spaces in a long text, with a hash table."""

import math

import numpy as np

from nlpcourse._fast.compiled import compiled

NEWLINE, SPACE = b"\n "
FIRST_ROOM = 2**19  # distinct chunks; the table grows if there are more


def distinct_chunks(text: np.ndarray, steps: float = math.inf) -> tuple[np.ndarray, np.ndarray]:
    """The distinct chunks with a newline after each, and the text as their numbers.

    They are numbered from 1 in order of first occurrence, and a newline is 0.
    """
    letters, numbers = np.empty_like(text), np.empty(len(text), np.int32)
    room = min(2 ** max(len(text).bit_length() - 5, 4), FIRST_ROOM)
    while True:
        slots, starts = np.zeros(2 * room, np.int32), np.zeros(room, np.int64)
        size, used = compiled(_number_chunks, steps)(text, slots, starts, letters, numbers)
        if size >= 0:
            return letters[:used].copy(), numbers[:size]
        room *= 4


def _number_chunks(
    text: np.ndarray, slots: np.ndarray, starts: np.ndarray, letters: np.ndarray, chunks: np.ndarray
) -> tuple[int, int]:
    """Fill `chunks` with the numbers, for a text that ends in a space or a newline.

    `slots` is an empty hash table, of a size that is a power of two.
    Each distinct run is copied to `letters` at starts[number], with a newline after it. Returns how
    many chunks and how many letters were written, or (-1, -1) if `starts` was too short.
    """
    size = distinct = begin = code = 0
    for at in range(len(text)):
        byte = int(text[at])
        if byte > SPACE:
            code = ((code ^ byte) * 16777619) & 0xFFFFFFFF  # the FNV hash
            continue
        length = at - begin
        slot = code ^ (code >> 15)
        while length:
            slot &= len(slots) - 1
            number = slots[slot]
            if number == 0:
                if distinct + 2 == len(starts):
                    return -1, -1
                distinct += 1
                slots[slot] = number = distinct
                for i in range(length):
                    letters[starts[number] + i] = text[begin + i]
                letters[starts[number] + length] = NEWLINE
                starts[number + 1] = starts[number] + length + 1
            same, start = 0, starts[number]
            while same < length and letters[start + same] == text[begin + same]:
                same += 1
            if same == length and letters[start + same] == NEWLINE:
                chunks[size] = number
                size += 1
                break
            slot += 1
        if byte == NEWLINE:
            chunks[size] = 0
            size += 1
        begin, code = at + 1, 0
    return size, starts[distinct + 1]
