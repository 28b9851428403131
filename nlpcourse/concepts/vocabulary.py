"""A set of concepts, and the search for their names in text."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from nlpcourse._fast.sieve import Sieve
from nlpcourse.concepts import spelling
from nlpcourse.concepts.concept import Concept, Mention
from nlpcourse.errors import CourseError

MAX_NAME_LENGTH = 10_000
BLOCK_LENGTH = 250_000  # characters searched at a time
PHRASES_REMEMBERED = 300_000
_SAFE_CUT = re.compile(r"\n(?=[A-Z\r\n])")  # no mention runs across such a line break
_AFTER_NON = re.compile(rf"(?<=\bnon[{spelling.HYPHENS}\s])", re.IGNORECASE)
# "Insulin receptor" is not insulin. If the whole has no id, the part gets none either.
_ANOTHER_MOLECULE = re.compile(
    rf"[{spelling.HYPHENS}\s]"
    r"(receptor|transporter|synthase|synthetase|reductase|dehydrogenase|oxidase)s?\b",
    re.IGNORECASE,
)

Claims = dict[str, tuple[tuple[str, str], ...]]  # for each key, the (name, id) pairs that have it


class Vocabulary(Mapping[str, Concept]):
    """Concepts by id. Entries that share an id are merged, under the first one's name."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        entries: dict[str, list[Concept]] = {}
        for concept in concepts:
            entries.setdefault(concept.id, []).append(concept)
        self._concepts = {id: _merged(same) for id, same in entries.items()}
        self._seen: dict[str, tuple[str, ...]] = {}  # the meanings of phrases met so far

    def __getitem__(self, id: str) -> Concept:
        return self._concepts[id]

    def __contains__(self, id: object) -> bool:
        return id in self._concepts

    def __iter__(self) -> Iterator[str]:
        return iter(self._concepts)

    def __len__(self) -> int:
        return len(self._concepts)

    def __repr__(self) -> str:
        return f"<Vocabulary: {len(self):,} concepts>"

    def replace(self, text: str) -> str:
        """`text` with each mention replaced by its concept's id, and all else as it was."""
        parts: list[str] = []
        position = 0
        for start, end, id in self._search(text):
            parts += text[position:start], id
            position = end
        parts.append(text[position:])
        return "".join(parts)

    def mentions(self, text: str) -> list[Mention]:
        """What `replace` would replace, from left to right."""
        return [
            Mention(start, end, text[start:end], id, self[id].name)
            for start, end, id in self._search(text)
        ]

    def meanings(self, name: str) -> list[str]:
        """The ids that `name` can stand for. Text is replaced only where there is exactly one."""
        claims = self._claims.get(spelling.key(name), ())
        fitting = [(known, id) for known, id in claims if spelling.fits(known, name)]
        # An abbreviation beats a word ("TIPS", "Tips"), and a concept's own name beats a synonym.
        fitting = [claim for claim in fitting if spelling.is_abbreviation(claim[0])] or fitting
        fitting = [(known, id) for known, id in fitting if known == self[id].name] or fitting
        return list(dict.fromkeys(id for _, id in fitting))

    def find(self, name: str) -> Concept:
        """The concept with this id, name or synonym, as a person might type it."""
        if not isinstance(name, str):
            raise CourseError(f"Give the name or id of a concept as a string, not {name!r:.60}.")
        name = name.strip()
        ids = [id for id in (name, name.upper()) if id in self][:1] or self.meanings(name)
        ids = ids or list(dict.fromkeys(id for _, id in self._claims.get(spelling.key(name), ())))
        if len(ids) == 1:
            return self[ids[0]]
        if ids:
            choices = " or ".join(f"{id} ({self[id].name})" for id in ids)
            raise CourseError(f"{name!r} can mean {choices}. Give the id.")
        raise CourseError(f"No concept is called {name!r:.80}.{self._suggestion(name)}")

    def label(self, word: str) -> str:
        """The name for an id. Any other word comes back as it is."""
        return self[word].name if word in self else word

    def under(self, *branches: str) -> "Vocabulary":
        """The concepts in these branches of MeSH: "C" diseases, "C04" neoplasms, "D" chemicals."""
        return Vocabulary(concept for concept in self.values() if concept.is_under(*branches))

    @cached_property
    def _claims(self) -> Claims:
        """A name in its other number, as "penicillin" for Penicillins, yields to any listed one."""
        listed: Claims = {}
        inflected: Claims = {}
        for id, concept in self._concepts.items():
            for name in (concept.name, *concept.synonyms):
                if len(name) > MAX_NAME_LENGTH:
                    raise CourseError(f"A name of {id} is over {MAX_NAME_LENGTH:,} characters.")
                _claim(listed, name, id)
                if (other := spelling.other_number(name)) and _inflects(name, concept):
                    _claim(inflected, other, id)
        return inflected | listed

    @cached_property
    def _sieve(self) -> Sieve:
        return Sieve(self._claims, spelling.fold)

    def _search(self, text: str) -> Iterator[tuple[int, int, str]]:
        """(start, end, id) of the longest name at each word, going on after the end of each."""
        if not isinstance(text, str):
            raise CourseError(f"Give the text as one string, not a {type(text).__name__}.")
        seen = self._seen
        for offset, block in _blocks(text):
            if len(seen) > PHRASES_REMEMBERED:
                seen.clear()
            position = 0
            for start, end in zip(*self._sieve.spans(block)):
                if start < position:
                    continue
                ids = seen.get(phrase := block[start:end])
                if ids is None:
                    ids = seen[phrase] = tuple(self.meanings(phrase))
                if ids:
                    position = end
                    if len(ids) == 1 and not _is_part_of_more(block, start, end):
                        yield offset + start, offset + end, ids[0]

    def _suggestion(self, name: str) -> str:
        typed = spelling.key(name[:80])
        alike = [key for key in self._claims if key[:2] == typed[:2] and len(key) < len(typed) + 4]
        near = difflib.get_close_matches(typed, alike, n=1, cutoff=0.8)
        return f" Did you mean {self._claims[near[0]][0][0]!r}?" if near else ""


def _merged(entries: list[Concept]) -> Concept:
    first = entries[0]
    if any(isinstance(entry.synonyms, str) for entry in entries):
        raise CourseError(f"Give the synonyms of {first.id} as a list, not as one string.")
    if len(entries) == 1:
        return first
    names = dict.fromkeys(name for entry in entries for name in (entry.name, *entry.synonyms))
    trees = dict.fromkeys(tree for entry in entries for tree in entry.trees)
    return Concept(first.id, first.name, tuple(names)[1:], tuple(trees))


def _claim(claims: Claims, name: str, id: str) -> None:
    for key in spelling.keys(name):
        if any(map(str.isalpha, key)):
            claims[key] = (*claims.get(key, ()), (name, id))


def _inflects(name: str, concept: Concept) -> bool:
    """Not where the other number tends to be another word: times, therapeutic, leads."""
    if not concept.trees:
        return True
    if concept.is_under("D"):  # chemicals
        return name.endswith("s") or not name.isalpha()
    return concept.is_under("A", "B", "C", "E") and not name.endswith("ics")


def _is_part_of_more(text: str, start: int, end: int) -> bool:
    return bool(_AFTER_NON.match(text, start) or _ANOTHER_MOLECULE.match(text, end))


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    start = 0
    while start < len(text):
        cut = _SAFE_CUT.search(text, start + BLOCK_LENGTH)
        end = cut.end() if cut else len(text)
        yield start, text[start:end]
        start = end
