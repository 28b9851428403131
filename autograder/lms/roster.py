"""A class list: whose row is whose, and where scores go. An LMS's own file is a kind of one."""

import re
import unicodedata
from collections import Counter, defaultdict
from datetime import timedelta
from functools import lru_cache

from autograder.submission import Person, Submission, keys_of
from nlpcourse.errors import CourseError

Row = list[str]
Clue = tuple[str, str]

# Headers are compared without case, spaces or punctuation.
IDS = {"id", "studentid", "userid", "idnumber", "studentnumber", "orgdefinedid", "sid"}
IDS |= {"sisuserid", "sisloginid", "username", "login", "netid", "lmsuserid", "identifier"}
EMAILS = {"email", "emailaddress"}
FULL_NAMES = {"student", "name", "fullname", "studentname"}
FIRST_NAMES, LAST_NAMES = {"firstname", "givenname"}, {"lastname", "surname", "familyname"}
IDENTIFYING = IDS | EMAILS | FULL_NAMES | FIRST_NAMES | LAST_NAMES
HEADER_WITHIN = 20  # rows


def from_header_on(rows: list[Row], start: int | None = None) -> list[Row]:
    """Without a title above the header, and all of one width."""
    known = [len(set(map(squeezed, row)) & IDENTIFYING) for row in rows[:HEADER_WITHIN]]
    if start is None and not any(known):
        raise CourseError(
            "The roster has no header that identifies students. Name a column id, student, "
            "username, email, or first name and last name."
        )
    rows = rows[known.index(max(known)) if start is None else start :]
    width = max(len(row) - _trailing_blanks(row) for row in rows)
    return [(row + [""] * width)[:width] for row in rows]


class Roster:
    def __init__(self, table: list[Row], homework: str, column: str | None) -> None:
        self.header, *self.rows = table
        self.kinds = list(map(squeezed, self.header))
        self.column = self._score_column(homework, column)
        self._points_row = next(
            (r for r in self.rows if "pointspossible" in map(squeezed, r)), None
        )
        self._people = [r for r in self.rows if r is not self._points_row and self.person(r).name]
        self._rows_of: dict[str, list[Row]] = {}
        self._filled: list[Row] = []
        self.problems: dict[str, list[str]] = defaultdict(list)  # by student

    def match(self, submissions: list[Submission]) -> None:
        """Find each submission's rows. Where two could be meant, none is taken."""
        index = defaultdict(list)
        for row in self._people:
            for key in self._keys(row):
                index[key].append(row)
        found = {each.student: self._find(each, index) for each in submissions}
        claims = Counter(id(row) for rows in found.values() for row in rows)
        for student, rows in found.items():
            if kept := [row for row in rows if claims[id(row)] == 1]:
                self._rows_of[student] = kept
            if len(kept) < len(rows):
                self.problems[student].append("shares a row of the roster with another student")

    @property
    def has_matches(self) -> bool:
        return bool(self._rows_of)

    def people(self, student: str) -> list[Person]:
        return list(map(self.person, self._rows_of.get(student, [])))

    def absent(self) -> list[tuple[Person, str]]:
        """Those with no submission, and what to say of each."""
        taken = {id(row) for rows in self._rows_of.values() for row in rows}
        return [
            (self.person(row), self._absence(row)) for row in self._people if id(row) not in taken
        ]

    def person(self, row: Row) -> Person:
        first, last = self._cell(row, FIRST_NAMES), self._cell(row, LAST_NAMES)
        name = self._cell(row, FULL_NAMES) or f"{first} {last}".strip()
        keys = keys_of(email=self._cell(row, EMAILS), **self._lasting_ids(row))
        return Person(name or self._cell(row, IDS | EMAILS), keys, first, last)

    def delay(self, student: str) -> timedelta | None:
        """How late the work was, if this file says."""
        return None

    def fill(self, student: str, score: float, out_of: float, ours: list[float]) -> None:
        """Put a score in, on the LMS's scale. Only a blank or a value of ours is replaced."""
        for row in self._rows_of.get(student, []):
            maxima = (self._cell(each, {"maximumgrade"}) for each in [row, *self.rows[:2]])
            stated = self._points_row[self.column] if self._points_row else ""
            stated = stated or next(filter(None, maxima), "")
            scale = number_in(stated) if stated else out_of
            if scale is None:
                raise CourseError(f"The roster's full marks must be a number, not {stated!r}.")
            value = round(score * scale / out_of, 2) if scale and out_of else score
            present = row[self.column]
            if present in ("", "-") or number_in(present) in [*ours, value]:
                row[self.column] = f"{value:g}".replace(".", "," if "," in stated[-3:] else ".")
                ours += [] if value in ours else [value]
                self._filled.append(row)
            else:
                whose = f" for {self.person(row).name}" * (len(self._rows_of[student]) > 1)
                self.problems[student].append(f"keeps the roster's {present}{whose}, not {value:g}")

    def upload(self, is_reused: bool) -> tuple[list[Row], list[str]]:
        """The table to hand back, and what to know first. `is_reused` if it made an earlier one."""
        return [self.header, *self.rows], []

    def _score_column(self, homework: str, column: str | None) -> int:
        wanted = column or homework
        named = re.compile(rf"(?<![^\W_]){re.escape(wanted)}(?![^\W_])", re.IGNORECASE)
        totals = re.compile(r"(Current|Final) (Score|Points|Grade)$")  # Canvas works these out
        places = [place for place, kind in enumerate(self.kinds) if kind == squeezed(wanted)] or [
            place
            for place, name in enumerate(self.header)
            if named.search(name) and not totals.search(name)
        ]
        if len(places) > 1 or (column and not places):
            choices = [self.header[place] for place in places] or self.header
            raise CourseError(f"Say with --column where {homework} goes: {'; '.join(choices)}")
        if not places:
            for row in self.rows:
                row.append("")
            self.header.append(homework)
        return places[0] if places else len(self.header) - 1

    def _find(self, submission: Submission, index: dict[Clue, list[Row]]) -> list[Row]:
        found = []
        for name, clues in self._clues(submission):
            rows = next((index[clue] for clue in clues if clue in index), [])
            if len(rows) == 1:
                found += rows
            else:
                who, how_many = f"{name} " * (name != submission.student), f"{len(rows)} rows"
                problem = f"{who}matches {how_many if rows else 'no row'} of the roster"
                self.problems[submission.student].append(problem)
        return found

    def _clues(self, submission: Submission) -> list[tuple[str, list[Clue]]]:
        """For each person who handed it in: their name, and ways to find them, the surest first."""
        found = []
        for person in submission.people:
            name = person.name if submission.submitters else submission.name
            ids = [*map(person.key, ("email", "id", "canvas")), name]
            clues = [*(("id", exact(each)) for each in ids), ("name", squeezed(name))]
            found.append((person.name, clues))
        return found

    def _keys(self, row: Row) -> set[Clue]:
        """Every way in which a submission could name this row."""
        keys = {("id", exact(self._cell(row, FULL_NAMES)))}
        for kind, cell in zip(self.kinds, row):
            if kind in IDS | EMAILS:
                keys |= {("id", exact(cell)), ("id", exact(cell.partition("@")[0]))}
        last, _, first = self._cell(row, FULL_NAMES).partition(",")
        first, last = self._cell(row, FIRST_NAMES) or first, self._cell(row, LAST_NAMES) or last
        names = (first + last, last + first, self._cell(row, FULL_NAMES))
        return {key for key in keys | {("name", squeezed(name)) for name in names} if key[1]}

    def _lasting_ids(self, row: Row) -> dict[str, str]:
        return {"id": exact(self._cell(row, IDS))}

    def _absence(self, row: Row) -> str:
        return "no submission matches this row of the roster"

    def _cell(self, row: Row, kinds: set[str]) -> str:
        return next((cell for kind, cell in zip(self.kinds, row) if kind in kinds and cell), "")


@lru_cache(maxsize=4096)
def squeezed(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def exact(text: str) -> str:
    """An id, allowing for what a spreadsheet does to one that looks like a number."""
    return re.sub(r"^0*(\d+?)(\.0+)?$", r"\1", unicodedata.normalize("NFKC", text).casefold())


def number_in(text: str) -> float | None:
    text = text.replace(",", "" if "." in text else ".")
    return float(text) if re.fullmatch(r"\d+(\.\d*)?([eE][+-]?\d\d?)?", text) else None


def _trailing_blanks(row: Row) -> int:
    return next((count for count, cell in enumerate(reversed(row)) if cell), len(row))
