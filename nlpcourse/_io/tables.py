"""Reads a table as spreadsheets save it: CSV with any usual separator, or an Excel workbook."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from nlpcourse.corpus import read_text
from nlpcourse.errors import CourseError

SEPARATORS = "\t,;|"
MAX_BYTES = 200_000_000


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
