"""The loop that counts n-grams into a trie.

Keep the places in the text sorted by the n-gram that starts at each. Dealing them into piles by
the word before, in that order, leaves them sorted by (n+1)-gram. Equal n-grams then stand
together, so each order takes a few passes and no hash table.
"""

import numpy as np

BATCH = 1024


def count_ngrams(
    tokens: np.ndarray,
    pile_starts: np.ndarray,
    queue: np.ndarray,
    piles: np.ndarray,
    bounds: np.ndarray,
    word: np.ndarray,
    frequency: np.ndarray,
    history: np.ndarray,
    suffix: np.ndarray,
    children: np.ndarray,
) -> None:
    """Fill in a trie that has its unigrams. `queue` and `piles` hold pairs (place, row)."""
    bos = len(pile_starts) - 1
    eos = bos - 1
    size = len(tokens)
    pile_ends = pile_starts.copy()
    for place in range(size):
        at = pile_ends[tokens[place]]
        pile_ends[tokens[place]] += 1
        queue[at, 0], queue[at, 1] = place, 1 + tokens[place]

    row = bounds[2] - 1
    parent = 0
    ahead = np.empty(BATCH, np.int32)
    for order in range(2, len(bounds) - 1):
        pile_ends = pile_starts.copy()
        for start in range(0, size, BATCH):
            batch = min(BATCH, size - start)
            for i in range(batch):  # in a loop of their own, these reads wait for memory together
                ahead[i] = tokens[queue[start + i, 0] - 1]  # at -1, the last EOS
            for i in range(batch):
                before = ahead[i] + (ahead[i] == eos)  # what follows an EOS follows a BOS
                at = pile_ends[before]
                pile_ends[before] += 1
                piles[at, 0], piles[at, 1] = queue[start + i, 0] - 1, queue[start + i, 1]

        size = 0
        for first in range(bos + 1):
            last_rest = -1
            for at in range(pile_starts[first], pile_ends[first]):
                rest = piles[at, 1]  # the row of this n-gram without its first word
                row += rest != last_rest
                history[row], suffix[row], last_rest = first, rest, rest  # history: for now
                frequency[row] += 1
                if first != bos:  # nothing comes before BOS
                    queue[size, 0], queue[size, 1] = piles[at, 0], row
                    size += 1
        bounds[order + 1] = row + 1

        last_first = last_middle = -1
        for start in range(bounds[order], row + 1, BATCH):
            batch = min(BATCH, row + 1 - start)
            for i in range(batch):
                word[start + i], ahead[i] = word[suffix[start + i]], history[suffix[start + i]]
            for i in range(batch):
                if history[start + i] != last_first or ahead[i] != last_middle:
                    # A new history: the next shorter n-gram that anything follows.
                    last_first, last_middle = history[start + i], ahead[i]
                    parent += 1
                    children[parent] = start + i
                    while word[parent] == eos or (frequency[parent] == 0 and word[parent] < bos):
                        parent += 1
                        children[parent] = start + i
                history[start + i] = parent
    for childless in range(parent + 1, bounds[-2] + 1):
        children[childless] = row + 1
