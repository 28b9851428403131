"""Branch and bound for the merges that shorten a text most. A token is one character here."""

from collections import Counter


def shortest(text: str, symbols: list[str], length_to_beat: int) -> list[str] | None:
    """The pairs that the fresh `symbols` should replace, or None if nothing beats that length."""
    best, best_length = None, length_to_beat
    visited: set[tuple[int, ...]] = set()

    def search(sequence: str, path: list[str]) -> None:
        nonlocal best, best_length
        if len(sequence) < best_length:
            best, best_length = path, len(sequence)
        remaining = len(symbols) - len(path)
        # Merges that commute reach the same sequence, with its fresh symbols named differently.
        shape = (remaining, *map(sequence.index, sequence))
        if remaining == 0 or shape in visited:
            return
        visited.add(shape)
        savings, ceilings = _savings_and_ceilings(sequence)
        later = sum(ceilings[: remaining - 1])
        for pair in _worth_trying(sequence, savings):
            if len(sequence) - savings[pair] - later >= best_length:
                break
            search(sequence.replace(pair, symbols[len(path)]), [*path, pair])

    search(text, [])
    return best


def _savings_and_ceilings(sequence: str) -> tuple[Counter[str], list[int]]:
    """Each pair's saving, and a falling list whose first r entries bound any r later merges.

    The boundaries that one merge removes all lie between the same two of today's symbols. So a
    pair offers its saving, and a pair like aa then offers the boundaries that overlap left over.
    """
    counts = Counter(map(str.__add__, sequence, sequence[1:]))
    savings = Counter({pair: sequence.count(pair) for pair in counts})
    return savings, sorted([*savings.values(), *(counts - savings).values()], reverse=True)


def _worth_trying(sequence: str, savings: Counter[str]) -> list[str]:
    """Best first. A merge that saves 1 and disturbs no better pair can wait until the end."""
    ranked = [pair for pair, _ in savings.most_common()]

    def matters(pair: str) -> bool:
        place = sequence.index(pair)
        nearby = (sequence[start : start + 2] for start in range(max(place - 1, 0), place + 2))
        return any(savings[other] > 1 for other in nearby)

    return list(filter(matters, ranked)) or ranked[:1]
