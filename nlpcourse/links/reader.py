"""Read one's own table of links."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from nlpcourse._io.files import PathName
from nlpcourse._io.tables import Table, cell
from nlpcourse.concepts import Vocabulary
from nlpcourse.errors import CourseError
from nlpcourse.links.labels import Links, Pair, earliest

_DRUG = "(drug|chemical|compound|kinase|gene|protein)s?"
_DISEASE = "(disease|cancer|condition|indication)s?"
_WHICH = "( (id|name|symbol))?"
_FIRST_SEEN = "(start|first|first seen|publication|pub|published|approval|trial|study)"
HEADINGS = {
    "drug": [_DRUG + _WHICH, rf"(\w+ )?{_DRUG}{_WHICH}", f"(source|first){_WHICH}"],
    "disease": [
        f"diseases?{_WHICH}",
        _DISEASE + _WHICH,
        rf"(\w+ )?{_DISEASE}( \w+)?",
        f"(target|second){_WHICH}",
    ],
    "year": [
        "years?",
        f"{_FIRST_SEEN} year|year( of)? {_FIRST_SEEN}",
        f"({_FIRST_SEEN} )?date|date( of)? {_FIRST_SEEN}",
        r"(.* )?(year|date)s?( .*)?",  # of a download, perhaps
    ],
}
_UNSURE_YEAR = len(HEADINGS["year"]) - 1
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")


def read_table(path: PathName, vocabulary: Vocabulary) -> Links:
    """Links from the columns drug (or kinase), disease and, if present, year.

    A cell holds a concept's id, name or synonym. A header may put the columns in another order.
    """
    table = Table.read(Path(path).expanduser(), HEADINGS)
    if not table.rows:
        raise CourseError(f"{table.name} holds no links. Its columns are drug, disease and year.")
    drugs, diseases = table.required("drug", "disease")
    years = table.surest("year") if table.header else [2]
    if years and table.ranks["year"].get(years[0]) == _UNSURE_YEAR:
        raise table.ambiguity("year", years)

    find = cache(lambda name: _id(name, vocabulary))
    sightings: list[tuple[Pair, int | None]] = []
    for row in table.rows:
        drug = _agreed(table, row, "drug", drugs, find)
        disease = _agreed(table, row, "disease", diseases, find)
        year = _agreed(table, row, "year", years, _year) if years else None
        sightings.append(((drug, disease), year))
    return earliest(sightings)


def _agreed(
    table: Table, row: list[str], role: str, columns: list[int], read: Callable[[str], Any]
) -> Any:
    """Several columns may fit a role, as "drug id" and "drug name" do, if they say the same."""
    texts = [text for column in columns if (text := cell(row, column))] or [""]
    try:
        values = set(map(read, texts))
    except CourseError as error:
        raise CourseError(f"{table.name}, in the row {str(row)[:120]}: {error}") from None
    if len(values) > 1:
        raise table.ambiguity(role, columns)
    return values.pop()


def _id(name: str, vocabulary: Vocabulary) -> str:
    if not name:
        raise CourseError("A link needs two concepts, each in its own column.")
    return vocabulary.find(name).id


def _year(cell: str) -> int | None:
    years = set(_YEAR.findall(cell))
    if cell and len(years) != 1:
        raise CourseError(f"{cell!r:.40} is not a year. Write it with four digits, as in 2015.")
    return int(years.pop()) if years else None
