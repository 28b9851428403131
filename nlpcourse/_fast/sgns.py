"""The inner loops of negative sampling. They run on NumPy arrays, or compiled (see simd.py).

Two things make them fast. All pairs of a window share one set of noise words, so a dozen rows
fetched from memory serve three dozen dot products. And σ is looked up in a table.
"""

import numpy as np

# A margin is a real pair's score, or minus a noise pair's. Its loss is −log σ(margin), and the
# slope of that loss is −σ(−margin). Margins beyond the limit count as the limit.
LIMIT, CELLS_PER_UNIT = np.float32(8), np.float32(128)
_MARGINS = (np.arange(2 * LIMIT * CELLS_PER_UNIT + 1) + 0.5) / CELLS_PER_UNIT - LIMIT
LOSS = np.logaddexp(0, -_MARGINS).astype(np.float32)
MISS = np.append(1 / (1 + np.exp(_MARGINS[:-1])), 0).astype(np.float32)

AHEAD = 2  # windows between asking memory for a row and using it
LANES = 16  # floats in a piece of a row: one cache line, and one AVX-512 register

Signs = tuple[np.float32, ...]


def zero_table(rows: int, dim: int) -> np.ndarray:
    """A table whose rows fill whole cache lines. The columns past `dim` stay 0 in training."""
    width = -(-dim // LANES) * LANES
    floats = np.zeros(rows * width + LANES, np.float32)
    start = -(floats.ctypes.data // floats.itemsize) % LANES
    return floats[start : start + rows * width].reshape(rows, width)


def signs_for(negative: int) -> Signs:
    """+1 for the real word and −1 for each noise word. numba knows the length of a tuple."""
    return (np.float32(1),) + (np.float32(-1),) * negative


def prefetch(table: np.ndarray, row: int) -> None:
    """Compiled, this asks the processor to start fetching a row that is needed soon."""


def add_row(A: np.ndarray, a: int, factor: np.float32, B: np.ndarray, b: int) -> None:
    A[a] += factor * B[b]


def score(
    V: np.ndarray, inputs: np.ndarray, n: int,
    U: np.ndarray, targets: np.ndarray, signs: Signs, scores: np.ndarray,
) -> None:  # fmt: skip
    """u · v for each of the first n inputs with each target. `signs` only says how many."""
    scores[:n] = V[inputs[:n]] @ U[targets].T


def step(
    V: np.ndarray, inputs: np.ndarray, n: int,
    U: np.ndarray, targets: np.ndarray, signs: Signs, pull: np.ndarray,
) -> None:  # fmt: skip
    """Move each input along each target, and each target along each input, by their pull."""
    v, u = V[inputs[:n]], U[targets]
    np.add.at(V, inputs[:n], pull[:n] @ u)
    np.add.at(U, targets, pull[:n].T @ v)


def find_windows(
    rows: np.ndarray, offsets: np.ndarray, keep: np.ndarray, chance: np.ndarray,
    radii: np.ndarray, widest: int,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """Drop each token whose random `chance` is not below `keep`, and put a window on the rest.

    Returns the kept words' rows, and each window as (middle, start, stop) among them. A window of
    more than `widest` words is given in parts.
    """
    words = np.empty(len(rows), np.uint32)
    windows = np.empty((len(rows) * (2 * radii.max() // widest + 1), 3), np.int32)
    kept = found = 0
    for sentence in range(len(offsets) - 1):
        first = kept
        for token in range(offsets[sentence], offsets[sentence + 1]):
            words[kept] = rows[token]
            kept += int(chance[token] < keep[rows[token]])  # a dropped word is written over
        for middle in range(first, kept):
            start, stop = max(first, middle - radii[middle]), min(kept, middle + radii[middle] + 1)
            while start < stop:
                windows[found, 0], windows[found, 1] = middle, start
                start = windows[found, 2] = min(start + widest, stop)
                found += 1
    return words[:kept], windows[:found]


def learn(
    V: np.ndarray, U: np.ndarray, mean: np.ndarray,
    words: np.ndarray, windows: np.ndarray, noise: np.ndarray,
    signs: Signs, rate: np.float32, cbow: bool, widest: int,
) -> tuple[float, int]:  # fmt: skip
    """One step of gradient descent a window. Returns the summed loss and the number of examples.

    Skip-gram predicts the middle word from each neighbour in turn. Being near is mutual, so these
    are the same pairs as with the middle word predicting its neighbours. CBOW predicts it once,
    from their mean, which is kept in `mean`, a table of two zero rows.
    """
    targets = np.empty(len(signs), np.uint32)
    neighbours, first_row = np.empty(widest, np.uint32), np.empty(1, np.uint32)
    pull = np.empty((widest, len(signs)), np.float32)
    first_row[0], one = 0, np.float32(1)
    total_loss, examples = 0.0, 0
    for i in range(len(windows)):
        soon = min(i + AHEAD, len(windows) - 1)
        middle, start, stop = windows[i, 0], windows[i, 1], windows[i, 2]
        prefetch(V, words[min(middle + widest // 2 + AHEAD, len(words) - 1)])
        prefetch(U, words[windows[soon, 0]])
        skip = middle if middle >= start else stop  # a part of a window may lack the middle
        n_neighbours = stop - start - int(skip < stop)
        if n_neighbours == 0:
            continue

        targets[0] = words[middle]
        for k in range(1, len(signs)):
            prefetch(U, noise[soon, k - 1])
            targets[k] = noise[i, k - 1]
        for j in range(n_neighbours):
            neighbours[j] = words[start + j + int(start + j >= skip)]
        if cbow:
            for j in range(n_neighbours):
                add_row(mean, 0, np.float32(1 / n_neighbours), V, neighbours[j])
            add_row(mean, 1, one, mean, 0)
            score(mean, first_row, 1, U, targets, signs, pull)
        else:
            score(V, neighbours, n_neighbours, U, targets, signs, pull)

        # pull[j, k] = rate · (label − σ(u_k · v_j)), which is negative, a push, for noise words
        for j in range(1 if cbow else n_neighbours):
            loss = np.float32(0)
            for k in range(len(signs)):
                margin = min(LIMIT, max(-LIMIT, signs[k] * pull[j, k]))
                cell = np.uint32((margin + LIMIT) * CELLS_PER_UNIT)
                pull[j, k] = signs[k] * rate * MISS[cell]
                loss += LOSS[cell]
            total_loss += float(loss)
            examples += 1

        if cbow:  # each neighbour takes the mean's whole step, as in the word2vec program
            step(mean, first_row, 1, U, targets, signs, pull)
            add_row(mean, 0, -one, mean, 1)
            for j in range(n_neighbours):
                add_row(V, neighbours[j], one, mean, 0)
            add_row(mean, 0, -one, mean, 0)
            add_row(mean, 1, -one, mean, 1)
        else:
            step(V, neighbours, n_neighbours, U, targets, signs, pull)
    return total_loss, examples
