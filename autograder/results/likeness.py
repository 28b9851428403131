"""Finds the works that are alike. An inverted index proposes pairs, and RapidFuzz compares them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from autograder.results.passages import Passage

SOLUTION = ""  # no student has this name
CANDIDATES = 5  # how many others each work is compared with, besides the solution
POSTINGS = 2_000  # how many entries of the index are read to choose them
NEARLY_ALL = 0.8
LARGE_CLASS = 200  # a piece that so many works share is no evidence

Works = dict[str, list[Passage]]  # by student


@dataclass(frozen=True)
class Rule:
    similarity: float  # from which two passages are alike
    size: int  # how many tokens or words of such passages are too many for chance


CODE, PROSE = Rule(0.9, 180), Rule(0.7, 40)


@dataclass(frozen=True)
class Match:
    left: Passage
    right: Passage
    similarity: float

    @property
    def size(self) -> int:
        return min(len(self.left.form), len(self.right.form))


@dataclass(frozen=True)
class Pair:
    left: str
    right: str
    matches: list[Match]

    @property
    def size(self) -> int:
        return sum(match.size for match in self.matches)


def alike(works: Works, rule: Rule) -> list[Pair]:
    """The closest pairs that link each group of alike works: nine pairs for a group of ten."""
    groups: dict[str, str] = {}

    def group(name: str) -> str:
        while (parent := groups.get(name, name)) != name:
            groups[name] = groups.get(parent, parent)  # shortens the path for next time
            name = parent
        return name

    links = []
    for pair in sorted(_pairs(works, rule), key=lambda each: (each.right != SOLUTION, -each.size)):
        if (left := group(pair.left)) != (right := group(pair.right)):
            groups[left] = right
            links.append(pair)
    return links


def _pairs(works: Works, rule: Rule) -> Iterator[Pair]:
    sizes = {name: sum(len(each.form) for each in work) for name, work in works.items()}
    names = [name for name in sorted(works) if sizes[name] >= rule.size]
    pieces = {name: frozenset().union(*(each.forms for each in works[name])) for name in names}
    # Works that are the same count once, so that many copies do not make a piece look usual.
    first: dict[frozenset[str], str] = {}
    for name in names:
        first.setdefault(pieces[name], name)
    index = defaultdict(list)
    for forms, name in first.items():
        for form in forms:
            index[form].append(name)
    most = math.log(max(len(first), LARGE_CLASS))
    rarity = {form: 1 - math.log(len(who) - 1 or 1) / most for form, who in index.items()}

    def unusual_size(match: Match) -> float:
        pieces = match.left.pieces
        weighted = sum(len(each.form) * rarity[each.form] for each in pieces)
        return match.size * weighted / sum(len(each.form) for each in pieces)

    wanted = {
        (max(name, other), min(name, other))
        for name in names
        for other in [SOLUTION, first[pieces[name]], *_candidates(pieces[name], index)]
        if other != name and other in pieces
    }
    for left, right in sorted(wanted):
        pair = Pair(left, right, _matches(works[left], works[right], rule))
        is_nearly_all = pair.size >= NEARLY_ALL * min(sizes[left], sizes[right])
        if pair.size >= rule.size and (
            is_nearly_all or sum(map(unusual_size, pair.matches)) >= rule.size
        ):
            yield pair


def _candidates(forms: frozenset[str], index: dict[str, list[str]]) -> list[str]:
    """Those who share most of this work's rarest pieces. The work itself may be among them."""
    shared, room = Counter[str](), POSTINGS
    for form in sorted(forms, key=lambda form: (len(index[form]), form)):
        shared.update(index[form][:room])
        if (room := room - len(index[form])) <= 0:
            break
    return [name for name, _ in shared.most_common(CANDIDATES + 1)]


def _matches(left: list[Passage], right: list[Passage], rule: Rule) -> list[Match]:
    """Each passage counts once, wherever it stands and whatever it is called."""
    matches, unused = [], {passage: passage.form for passage in right}
    for passage in left:
        if found := extractOne(
            passage.form, unused, scorer=Indel.normalized_similarity, score_cutoff=rule.similarity
        ):
            _, similarity, other = found
            matches.append(Match(passage, other, similarity))
            del unused[other]
    return matches
