"""Searches over merge sequences: the best one, the greedy ones, and all of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from nlpcourse._fast.optimal_merges import shortest
from nlpcourse.bpe.run import Pair, Run, best_pairs, fresh_symbols, require_text
from nlpcourse.bpe.training import train
from nlpcourse.errors import CourseError, require_whole_number

MAX_SEARCH_LENGTH = 100
MAX_SEARCH_MERGES = 5
MAX_RUNS = 5_000


def optimal(text: str, k: int) -> Run:
    """A run of at most k merges that no other beats. It is the greedy run unless one is better."""
    _require_small(text, k)
    greedy, symbols = train(text, k), list(islice(fresh_symbols(text), k))
    pairs = shortest(text, symbols, length_to_beat=len(greedy.compressed))
    if pairs is None:
        return greedy
    tokens = {character: character for character in text}
    for symbol, pair in zip(symbols, pairs):
        tokens[symbol] = tokens[pair[0]] + tokens[pair[1]]
    return Run(text, [(tokens[pair[0]], tokens[pair[1]]) for pair in pairs])


def greedy_runs(text: str, k: int) -> list[Run]:
    """Every run that always takes a largest saving, under every way of breaking the ties."""
    return _runs(text, k, best_pairs, MAX_RUNS)


def all_runs(text: str, k: int, limit: int = MAX_RUNS) -> list[Run]:
    """Every run of k merges (fewer if one token is left), leftmost choices first."""
    return _runs(text, k, list, limit)


def _runs(
    text: str, k: int, choices: Callable[[dict[Pair, int]], Iterable[Pair]], limit: int
) -> list[Run]:
    def continuations(run: Run) -> Iterator[Run]:
        if len(run.merges) == k or len(run.compressed) < 2:
            yield run
        else:
            for pair in choices(run.savings):
                yield from continuations(run.then(pair))

    _require_small(text, k)
    runs = list(islice(continuations(Run(text, [])), limit + 1))
    if len(runs) > limit:
        raise CourseError(f"There are over {limit:,} such runs. Try a shorter text or a smaller k.")
    return runs


def can_search(text: str, k: int) -> bool:
    return len(text) <= MAX_SEARCH_LENGTH and k <= MAX_SEARCH_MERGES


def _require_small(text: str, k: int) -> None:
    require_text(text)
    require_whole_number("k", k)
    if not can_search(text, k):
        raise CourseError(
            f"The search grows exponentially, so it takes at most {MAX_SEARCH_LENGTH} characters "
            f"and k = {MAX_SEARCH_MERGES}. This is {len(text):,} characters and k = {k}."
        )
