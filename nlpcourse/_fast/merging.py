"""The training loop of byte-pair encoding, which touches only the places that a merge changes.

One observation makes it short. Every occurrence of a pair appears at one moment: when the younger
of its two symbols is made. From then on occurrences only vanish, so a pair's saving only falls and
its first place only moves right. An old entry in the heap can therefore flatter a pair but never
hide one, and it is enough to recount the pair on top.
"""

from heapq import heappop, heappush
from typing import Any

import numpy as np

from nlpcourse._fast.compiled import compiled
from nlpcourse.errors import CourseError

GONE = -1  # a place whose symbol was merged into its left neighbour, or the gap between two chunks
GAP = b"\xff"  # a byte that UTF-8 never uses
STEPS_A_SYMBOL = 7
MAX_MERGES = 100_000
MAX_CHARACTERS = 100_000_000


def merge_characters(text: str, k: int) -> tuple[list[tuple[str, str]], list[str], np.ndarray]:
    """The merges, every token, and the text after the last merge as places in that list."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    is_used = np.bincount(codes) > 0
    tokens = [chr(code) for code in np.flatnonzero(is_used)]
    ids = np.cumsum(is_used, dtype=np.int32) - 1
    symbols = np.pad(ids[codes], 1, constant_values=GONE)
    merges = []
    for left, right, _ in _learn_merges(symbols, 1, len(tokens), k):
        merges.append((tokens[left], tokens[right]))
        tokens.append(tokens[left] + tokens[right])
    return merges, tokens, symbols[symbols != GONE]


def merge_chunks(chunks: list[bytes], counts: np.ndarray, k: int) -> list[list[int]]:
    """[left, right, saving] for each merge inside some chunks, each of which occurs `count` times.

    The chunks are in order of first occurrence, so a pair that is leftmost here is also leftmost
    in the whole text, and ties fall as the course's rule says.
    """
    joined = GAP + GAP.join([*chunks, b""])
    if len(joined) > MAX_CHARACTERS:
        raise CourseError(f"The distinct chunks are over the limit of {MAX_CHARACTERS:,} bytes.")
    symbols = np.frombuffer(joined, np.uint8).astype(np.int32)
    gaps = np.flatnonzero(symbols == ord(GAP))
    symbols[gaps] = GONE
    weights = np.repeat(np.append(counts, 0), np.diff(gaps, append=len(symbols)))
    return _learn_merges(symbols, weights, 256, k)


def _learn_merges(
    symbols: np.ndarray, weights: np.ndarray | int, alphabet_size: int, k: int
) -> list[list[int]]:
    """[left, right, saving] for each merge; merge i makes symbol alphabet_size + i.

    `symbols` (int32) holds chunks with GONE around each, and is overwritten. No pair spans two
    chunks. `weights` says for each place how often its chunk occurs.
    """
    k = min(int(k), max(len(symbols) - 3, 0))
    if k > MAX_MERGES:
        raise CourseError(f"Training makes at most {MAX_MERGES:,} merges.")
    # NumPy's stable sort takes linear time on keys of 16 bits or fewer.
    keys = (symbols - GONE).astype(np.min_scalar_type(alphabet_size))
    by_symbol = np.argsort(keys, kind="stable").astype(np.int32)
    bounds = np.cumsum(np.bincount(keys, minlength=alphabet_size + 1))
    cells = np.empty((len(symbols), 4), np.int32)
    places = np.arange(-1, len(symbols) + 1, dtype=np.int32)
    cells[:, 0], cells[:, 1], cells[:, 2], cells[:, 3] = symbols, weights, places[:-2], places[2:]

    kernel = compiled(_merge_greedily, STEPS_A_SYMBOL * len(symbols))
    merges = kernel(cells, by_symbol, bounds, k).tolist()
    symbols[:] = cells[:, 0]
    _require_spellable(merges, alphabet_size)
    return merges


def _require_spellable(merges: list[list[int]], alphabet_size: int) -> None:
    # Once no pair repeats, each merge extends the leftmost token, and the total grows as k squared.
    lengths = [1] * alphabet_size
    for left, right, _ in merges:
        lengths.append(lengths[left] + lengths[right])
    if sum(lengths) > 3 * MAX_CHARACTERS:
        useful = sum(saving > 1 for _, _, saving in merges)
        raise CourseError(
            f"These tokens would spell over {3 * MAX_CHARACTERS:,} characters in all. "
            f"No pair repeats after {useful:,} merges, so ask for about that many."
        )


def _merge_greedily(
    cells: np.ndarray, by_symbol: np.ndarray, bounds: np.ndarray, k: int
) -> np.ndarray:
    """Make up to k merges in `cells`, and return a row (left, right, saving) for each.

    Each place has a row in `cells`: its symbol, how often an occurrence that starts there counts,
    and its two neighbours. One row is one read from memory. The first and last symbols are GONE.
    Symbol s starts out at the places by_symbol[bounds[s] : bounds[s + 1]], in rising order.
    """
    symbols, weights, before, after = cells[:, 0], cells[:, 1], cells[:, 2], cells[:, 3]
    size, alphabet_size = len(cells), len(bounds) - 1
    places = np.empty(3 * size, np.int32)  # each pair owns one sorted slice of this
    merged = np.empty(size, np.int32)
    slots = np.zeros(2 * (alphabet_size + k), np.int64)
    totals = np.zeros(2 * (alphabet_size + k), np.int64)
    merges = np.empty((k, 3), np.int64)
    # (-saving, first place, left, right, slice start, slice end); the sentinel sorts last.
    heap: list[tuple[Any, ...]] = [(1, 0, 0, 0, 0, 0)]

    def file_new_pairs(new: int, found_at: np.ndarray, used: int) -> int:
        """Give a slice to each pair whose younger symbol is `new`, by counting sort."""
        kinds = []  # 2 * neighbour for (neighbour, new), and one more for (new, neighbour)
        for place in found_at:
            for side in range(2):
                start = place if side else before[place]
                neighbour = int(symbols[after[place] if side else start])
                if GONE < neighbour < new + side:
                    kind = 2 * neighbour + side
                    if slots[kind] == 0:
                        kinds.append(kind)
                    slots[kind] += 1
                    totals[kind] += weights[start]
        for kind in kinds:
            left, right = (new, kind // 2) if kind % 2 else (kind // 2, new)
            heappush(heap, (-totals[kind], 0, left, right, used, used + slots[kind]))
            slots[kind], used = used, used + slots[kind]
        for place in found_at:
            for side in range(2):
                start = place if side else before[place]
                neighbour = int(symbols[after[place] if side else start])
                if GONE < neighbour < new + side:
                    places[slots[2 * neighbour + side]] = start
                    slots[2 * neighbour + side] += 1
        for kind in kinds:
            slots[kind] = totals[kind] = 0
        return used

    used = 0
    for symbol in range(alphabet_size):
        used = file_new_pairs(symbol, by_symbol[bounds[symbol] : bounds[symbol + 1]], used)

    done = 0
    while done < k and len(heap) > 1:
        _, _, left, right, start, end = heappop(heap)

        # Recount, left to right and without overlap, and drop the places that no longer hold it.
        saving, count, kept, taken = 0, 0, start, -1
        for place in places[start:end]:
            if symbols[place] == left and symbols[after[place]] == right:
                places[kept] = place
                kept += 1
                if place != taken:
                    merged[count], taken = place, after[place]
                    count += 1
                    saving += weights[place]
        if count == 0:
            continue
        entry = (-saving, np.int64(merged[0]), left, right, start, kept)
        if heap[0] < entry:
            heappush(heap, entry)
            continue

        new = alphabet_size + done
        for place in merged[:count]:
            absorbed = after[place]
            symbols[place], symbols[absorbed] = new, GONE
            after[place] = after[absorbed]
            before[after[place]] = place
        merges[done, 0], merges[done, 1], merges[done, 2] = left, right, saving
        done += 1
        used = file_new_pairs(new, merged[:count], used)
    return merges[:done]
