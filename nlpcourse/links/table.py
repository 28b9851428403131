"""Read one's own table of links."""

import re
from itertools import count
from pathlib import Path

from nlpcourse._io.tables import read_rows
from nlpcourse.concepts import Vocabulary
from nlpcourse.corpus.files import PathName
from nlpcourse.errors import CourseError
from nlpcourse.links.labels import Links, Pair, earliest

TITLE_ROWS = 10  # how far down the header may be
HEADINGS = [
    re.compile(rf"(\w+ )?({words})s?( (id|name|symbol|type))?( \(.*\))?")
    for words in (
        "drug|chemical|compound|kinase|gene|protein|source|first",
        "disease|cancer|condition|indication|target|second",
        "year|date",
    )
]
_YEAR = re.compile(r"(?<!\d)(?:1[89]|20)\d\d(?!\d)")


def read_table(path: PathName, vocabulary: Vocabulary) -> Links:
    """Links from the columns drug (or kinase), disease and, if present, year.

    A cell holds a concept's id, name or synonym. A header may put the columns in another order.
    """
    name = Path(path).name
    rows = [row for row in read_rows(Path(path).expanduser()) if not row[0].startswith("#")]
    (first, second, when), body = _columns_and_body(rows)
    ids: dict[str, str] = {}
    sightings: list[tuple[Pair, int | None]] = []
    for row in body:
        cells = [row[column] if column < len(row) else "" for column in (first, second, when)]
        try:
            for cell in cells[:2]:
                if not cell:
                    raise CourseError("A link needs two concepts, each in its own column.")
                if cell not in ids:
                    ids[cell] = vocabulary.find(cell).id
            sightings.append(((ids[cells[0]], ids[cells[1]]), _year(cells[2])))
        except CourseError as error:
            raise CourseError(f"{name}, in the row {str(row)[:120]}: {error}") from None
    if not sightings:
        raise CourseError(f"{name} holds no links. Its columns should be drug, disease and year.")
    return earliest(sightings)


def _columns_and_body(rows: list[list[str]]) -> tuple[list[int], list[list[str]]]:
    for number, row in enumerate(rows[:TITLE_ROWS]):
        cells = [" ".join(cell[:80].lower().replace("_", " ").split()) for cell in row]
        found = [[c for c, cell in enumerate(cells) if role.fullmatch(cell)] for role in HEADINGS]
        # "Aurora kinase, lung cancer" is a link, so a header needs one bare word or a "year".
        bare = any(" " not in cells[c] or "id" in cells[c].split() for c in found[0] + found[1])
        if found[2] or (found[0] and found[1] and bare):
            unnamed = (c for c in count() if not any(c in columns for columns in found))
            return [columns[0] if columns else next(unnamed) for columns in found], rows[
                number + 1 :
            ]
    return [0, 1, 2], rows


def _year(cell: str) -> int | None:
    years = set(_YEAR.findall(cell))
    if cell and len(years) != 1:
        raise CourseError(f"{cell!r:.40} is not a year. Write it with four digits, as in 2015.")
    return int(years.pop()) if years else None
