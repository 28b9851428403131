"""A text and a sequence of merges, with everything that follows from the two.

With one character for each token, Python's own `str.replace` is the replacement rule (left to
right, without overlap).
"""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from nlpcourse._fast.merging import MAX_CHARACTERS, MAX_MERGES
from nlpcourse.errors import CourseError

Pair = tuple[str, str]

READABLE_SYMBOLS = "XYZWVUTSRQPNMLKJHGFEDCBAΓΔΘΛΞΠΣΦΨΩ"


@dataclass(frozen=True)
class Step:
    """One merge: the tokens before it, what each pair would save, and what was chosen."""

    before: list[str]
    savings: dict[Pair, int]
    pair: Pair
    symbol: str
    after: list[str]

    @property
    def saving(self) -> int:
        return self.savings.get(self.pair, 0)

    @property
    def ties(self) -> list[Pair]:
        """The pairs that save most, leftmost first. The course's rule takes the first."""
        return best_pairs(self.savings)


@dataclass(frozen=True, repr=False)
class Run:
    """Get one from `train`, `optimal` or `apply`. A token is the string that it spells."""

    text: str
    merges: list[Pair]

    @cached_property
    def symbols(self) -> dict[str, str]:
        """The fresh symbol of each merged token, such as {"aa": "X", "aab": "Y"}."""
        return _name_tokens(self.merges, self.text)

    @property
    def table(self) -> dict[str, str]:
        """The two symbols that each fresh symbol stands for, such as {"X": "aa", "Y": "Xb"}."""
        return _table(self.merges, self.symbols)

    @cached_property
    def compressed(self) -> str:
        """The text after the last merge, in fresh symbols."""
        return _compress(self.text, self.table)

    @property
    def tokens(self) -> list[str]:
        return _spell(self.compressed, self.symbols)

    @property
    def utility(self) -> int:
        """How many symbols shorter the merges make the text."""
        return len(self.text) - len(self.compressed)

    @property
    def vocabulary(self) -> list[str]:
        """The text's alphabet, then one token for each merge."""
        return sorted(set(self.text)) + list(self.symbols)

    @cached_property
    def places(self) -> dict[Pair, list[int]]:
        """Where in `tokens` each pair would be replaced, in order of first occurrence."""
        tokens = self.tokens
        places: dict[Pair, list[int]] = {}
        for place, pair in enumerate(zip(tokens, tokens[1:])):
            earlier = places.setdefault(pair, [])
            if earlier[-1:] != [place - 1]:
                earlier.append(place)
        return places

    @property
    def savings(self) -> dict[Pair, int]:
        """What each pair would save as the next merge, in order of first occurrence."""
        return {pair: len(places) for pair, places in self.places.items()}

    def after(self, k: int) -> "Run":
        """This run, stopped after its first k merges."""
        return Run(self.text, self.merges[:k])

    def then(self, pair: Pair) -> "Run":
        """This run, followed by one more merge."""
        return apply(self.text, [*self.merges, pair])

    def step(self, index: int) -> Step:
        """What happened at `merges[index]`."""
        index = range(len(self.merges))[index]
        before, pair = self.after(index), self.merges[index]
        symbol = self.symbols["".join(pair)]
        return Step(before.tokens, before.savings, pair, symbol, self.after(index + 1).tokens)

    def trace(self) -> Iterable[Step]:
        """Every step, worked out one at a time, because each holds a copy of the sequence."""
        return map(self.step, range(len(self.merges)))

    def encode(self, text: str) -> list[str]:
        """Replay the merges in order. A character that training never saw stays one token."""
        require_text(text)
        symbols = _name_tokens(self.merges, text)
        return _spell(_compress(text, _table(self.merges, symbols)), symbols)

    def decode(self, tokens: Iterable[str]) -> str:
        return "".join(tokens)

    def __repr__(self) -> str:
        shown = self.compressed if len(self.compressed) <= 60 else self.compressed[:57] + "..."
        return f"<Run: {len(self.merges)} merges give {shown!r}, utility {self.utility}>"


def apply(text: str, merges: Iterable[Pair]) -> Run:
    """Run a merge sequence of your own choosing, such as [("a", "b"), ("a", "ab")]."""
    require_text(text)
    pairs: list[Pair] = []
    made: set[str] = set()
    for number, pair in enumerate(merges, 1):
        if not (isinstance(pair, tuple | list) and [type(part) for part in pair] == [str, str]):
            raise CourseError(f"Merge {number} must be two tokens, like ('a', 'b'), not {pair!r}.")
        left, right = pair
        for part in pair:
            if len(part) != 1 and part not in made:
                raise CourseError(f"Merge {number} uses {part!r}, which no earlier merge makes.")
        if left + right in made:
            raise CourseError(f"Merge {number} makes {left + right!r} a second time.")
        if number > MAX_MERGES:
            raise CourseError(f"A run can have at most {MAX_MERGES:,} merges.")
        made.add(left + right)
        pairs.append((left, right))
    return Run(text, pairs)


def best_pairs(savings: dict[Pair, int]) -> list[Pair]:
    most = max(savings.values(), default=0)
    return [pair for pair, saving in savings.items() if saving == most]


def fresh_symbols(text: str) -> Iterator[str]:
    """X, Y, Z, W and so on, leaving out every character that occurs in the text."""
    taken = set(text)
    codes = chain(range(0x4E00, 0xD800), range(0xE000, sys.maxunicode + 1))  # no surrogates
    return (symbol for symbol in chain(READABLE_SYMBOLS, map(chr, codes)) if symbol not in taken)


def require_text(text: object) -> None:
    if not isinstance(text, str):
        raise CourseError(f"The text must be a string, not {type(text).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise CourseError(f"The text is over the limit of {MAX_CHARACTERS:,} characters.")


def _name_tokens(merges: list[Pair], text: str) -> dict[str, str]:
    characters = "".join(part for pair in merges for part in pair if len(part) == 1)
    tokens = [left + right for left, right in merges]
    symbols = dict(zip(tokens, fresh_symbols(text + characters)))
    if len(symbols) < len(tokens):
        raise CourseError("The text uses so much of Unicode that too few fresh symbols are left.")
    return symbols


def _table(merges: list[Pair], symbols: dict[str, str]) -> dict[str, str]:
    return {
        symbols[left + right]: symbols.get(left, left) + symbols.get(right, right)
        for left, right in merges
    }


def _compress(text: str, table: dict[str, str]) -> str:
    for symbol, pair in table.items():
        text = text.replace(pair, symbol)
    return text


def _spell(compressed: str, symbols: dict[str, str]) -> list[str]:
    tokens = {symbol: token for token, symbol in symbols.items()}
    return [tokens.get(symbol, symbol) for symbol in compressed]
