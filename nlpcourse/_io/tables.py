"""Reads a table as spreadsheets save it: CSV with any usual separator, or an Excel workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from nlpcourse._io.text import read_text
from nlpcourse.errors import CourseError

SEPARATORS = "\t,;|"
MAX_BYTES = 200_000_000
TITLE_ROWS = 10  # how far down the header may be

# For each role that a column can have, patterns for its heading, the surest first.
Headings = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Table:
    """Rows under a header, which may be empty. Rows that open with # are left out."""

    name: str
    header: list[str]
    rows: list[list[str]]
    ranks: dict[str, dict[int, int]]  # for each role, the columns that fit it and how surely

    @classmethod
    def read(cls, path: Path, headings: Headings) -> "Table":
        rows = read_rows(path)
        fits = [_ranks(row, headings) for row in rows[:TITLE_ROWS]]
        roles = [_roles_named(row, ranks) for row, ranks in zip(rows, fits)]
        if not any(roles):
            header, ranks = [], _ranks([], headings)
        else:
            at = roles.index(max(roles))
            header, ranks, rows = rows[at], fits[at], rows[at + 1 :]
        return cls(path.name, header, [row for row in rows if not row[0].startswith("#")], ranks)

    def surest(self, role: str) -> list[int]:
        """The columns whose headings fit the role best."""
        ranks = self.ranks[role]
        return [column for column, rank in ranks.items() if rank == min(ranks.values())]

    def required(self, *roles: str) -> list[list[int]]:
        """`surest` for each role. Other columns fill in only where that leaves no choice."""
        if not self.header:
            return [[column] for column in range(len(roles))]
        taken = {column for role in self.ranks for column in self.surest(role)}
        spare = [column for column, text in enumerate(self.header) if text and column not in taken]
        missing = [role for role in roles if not self.ranks[role]]
        if missing and len(spare) != len(missing):
            raise CourseError(
                f"{self.name} does not say which column holds the {missing[0]}. Its header is "
                f"{str(self.header)[:200]}: call that column {missing[0]!r}."
            )
        return [self.surest(role) or [spare[missing.index(role)]] for role in roles]

    def ambiguity(self, role: str, columns: Sequence[int]) -> CourseError:
        choices = " or ".join(repr(self.header[column]) for column in columns)
        return CourseError(
            f"In {self.name}, the {role} could be {choices}. Call the right column {role!r}, and "
            "rename or remove any other."
        )


def cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def _ranks(row: list[str], headings: Headings) -> dict[str, dict[int, int]]:
    """Headings are compared in small letters, without numbers, marks or a note in brackets."""
    plain = (re.sub(r"(?<=[a-z])(?=[A-Z])|\(.*\)", " ", text[:80]).lower() for text in row)
    ranks: dict[str, dict[int, int]] = {role: {} for role in headings}
    for column, text in enumerate(plain):
        heading = " ".join(re.findall("[a-z]+", text)).replace("me sh", "mesh")
        fitting = [
            (rank, role)
            for role, patterns in headings.items()
            for rank, pattern in enumerate(patterns)
            if re.fullmatch(pattern, heading)
        ]
        for rank, role in sorted(fitting)[:1]:
            ranks[role][column] = rank
    return ranks


def _roles_named(row: list[str], ranks: dict[str, dict[int, int]]) -> int:
    """0 unless the row can be a header: "Aurora kinase, lung cancer" and "D1, Name" are data."""
    fitting = {column: rank for columns in ranks.values() for column, rank in columns.items()}
    is_sure = 0 in fitting.values() or sum(" " not in row[column] for column in fitting) > 1
    if not is_sure or sum(map(bool, row)) < 2 or re.search(r"\d$", row[0]):
        return 0
    return sum(map(bool, ranks.values()))


def read_rows(path: str | Path) -> list[list[str]]:
    """Return the rows that hold anything, each cell as text without surrounding spaces."""
    path = Path(path)
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    _require_size(path, path.stat().st_size)
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise CourseError(f"{path.name} is a {path.suffix} workbook. Save it as .csv or .xlsx.")
    rows = _workbook_rows(path) if path.suffix.lower() == ".xlsx" else _text_rows(path)
    stripped = ([cell.strip() for cell in row] for row in rows)
    return [row for row in stripped if any(row)]


def _require_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise CourseError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB for a table.")


def _workbook_rows(path: Path) -> list[list[str]]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(path) as archive:
            _require_size(path, sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as file:
            sheet = load_workbook(file, read_only=True, data_only=True).worksheets[0]
            return [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:
        raise CourseError(f"{path.name} is not a readable Excel workbook: {error}") from error


def _text_rows(path: Path) -> list[list[str]]:
    text = read_text(path)
    if declared := re.match(r"sep=(.)\s*[\r\n]", text):  # Excel's own way to name the separator
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(SEPARATORS, key=lambda candidate: _evenness(text[:60_000], candidate))
    try:
        return list(_split(text, separator))
    except csv.Error as error:
        raise CourseError(f"{path.name} is not a readable table: {error}") from error


def _split(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _evenness(sample: str, separator: str) -> tuple[int, int]:
    """How many rows split into the commonest number of columns, and that number.

    csv.Sniffer gives up on a title above the header, and takes the comma in "Smith, Jo".
    """
    widths = Counter(len(row) for row in islice(_split(sample, separator), 200) if len(row) > 1)
    return max(((rows, width) for width, rows in widths.items()), default=(0, 0))
