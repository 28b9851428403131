"""Read concepts from a table of ids, names and synonyms."""

import re
from collections.abc import Iterator
from pathlib import Path

from nlpcourse._io.tables import read_rows
from nlpcourse.concepts.concept import Concept
from nlpcourse.errors import CourseError

HEADINGS = {
    "id": re.compile(r"(.* )?(ids?|identifier|ui|cui|code|curie)|(concept|mesh|descriptor)(id|ui)"),
    "name": re.compile(
        r"(preferred |concept |descriptor |mesh )?(name|label|term|heading)s?|.* name"
    ),
    "synonyms": re.compile(r"(.* )?(synonyms?|alias(es)?|entry terms|other names)( .*)?"),
    "trees": re.compile(r"tree( ?numbers?|s)?"),
}
TREE_NUMBER = re.compile(r"[A-Z]\d\d(\.\d+)*")
TITLE_ROWS = 10  # how far down the header may be


def read_table(path: Path) -> Iterator[Concept]:
    """A header may put the columns in any order. With none: id, name, synonyms, tree numbers."""
    rows = read_rows(path)
    columns, body = _columns_and_body(rows)
    width = len(rows[-len(body) - 1]) if len(body) < len(rows) and body else 0
    for row in body:
        if row[0].startswith("#"):
            continue
        cells = {role: row[column] for role, column in columns.items() if column < len(row)}
        if fault := _fault(cells, row, width):
            raise CourseError(f"{path.name}: the row {str(row)[:120]} {fault}")
        trees = [tree for tree in _items(cells.get("trees", "")) if TREE_NUMBER.fullmatch(tree)]
        yield Concept(cells["id"], cells["name"], _items(cells.get("synonyms", "")), tuple(trees))


def _columns_and_body(rows: list[list[str]]) -> tuple[dict[str, int], list[list[str]]]:
    for number, row in enumerate(rows[:TITLE_ROWS]):
        columns: dict[str, int] = {}
        for column, cell in enumerate(row):
            heading = " ".join(re.findall(r"[a-z]+", cell[:80].lower()))
            for role, pattern in HEADINGS.items():
                if pattern.fullmatch(heading) and not re.search(r"\d", cell):
                    columns.setdefault(role, column)
        # One heading is enough at the very top, unless the row looks like data: "D009271,Names".
        on_top = number == 0 and any(row[1:]) and not re.search(r"\d", row[0])
        if len(columns) >= (1 if on_top else 2):
            unnamed = iter([c for c in range(len(row) + 2) if c not in columns.values()])
            for role in ("id", "name"):
                if role not in columns:
                    columns[role] = next(unnamed)
            return columns, rows[number + 1 :]
    return {role: column for column, role in enumerate(HEADINGS)}, rows


def _fault(cells: dict[str, str], row: list[str], width: int) -> str:
    id, name = cells.get("id"), cells.get("name")
    if any("\n" in cell for cell in cells.values()):
        return "runs over several lines. Close its quotation marks, and put | between synonyms."
    if width and any(row[width:]):
        return "has more cells than the header. Put a name that holds a comma in quotation marks."
    if not id or not name:
        return f"has no {'name' if id else 'id'}. The columns are id, name and optional synonyms."
    if len(id.split()) > 1:
        return "has a space in its id. An id must be one word, in the first column or under 'id'."
    return ""


def _items(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))
