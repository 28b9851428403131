"""An LMS gradebook, grading worksheet or class list: whose row is whose, and where scores go."""

import re
import unicodedata
from collections import Counter, defaultdict
from functools import lru_cache

from autograder.submission import Submission
from nlpcourse.errors import CourseError

# Headers are compared without case, spaces or punctuation.
IDS = {"id", "studentid", "userid", "idnumber", "studentnumber", "identifier", "orgdefinedid"}
IDS |= {"sisuserid", "sisloginid", "username", "login", "netid", "lmsuserid"}
EMAILS = {"email", "emailaddress"}
FULL_NAMES = {"student", "name", "fullname", "studentname"}
FIRST_NAMES, LAST_NAMES = {"firstname", "givenname"}, {"lastname", "surname", "familyname"}
IDENTIFYING = IDS | EMAILS | FULL_NAMES | FIRST_NAMES | LAST_NAMES
HEADER_WITHIN = 20  # rows


class Roster:
    def __init__(self, rows: list[list[str]], homework: str, column: str | None) -> None:
        known = [len(set(map(_key, row)) & IDENTIFYING) for row in rows[:HEADER_WITHIN]]
        if not any(known):
            raise CourseError(
                "The roster has no header that identifies students. Name a column id, student, "
                "username, email, or first name and last name."
            )
        start = known.index(max(known))
        width = max(len(row) - _trailing_blanks(row) for row in rows[start:])
        self.header, *self.rows = [(row + [""] * width)[:width] for row in rows[start:]]
        self.column = self._score_column(homework, column)
        self._points_row = next((r for r in self.rows if "pointspossible" in map(_key, r)), None)
        self._people = [
            row for row in self.rows if row is not self._points_row and self._label(row)
        ]
        self._row_of: dict[str, list[str]] = {}
        self.problems: list[str] = []

    def match(self, submissions: list[Submission]) -> None:
        """Find each student's row. Where two could be meant, none is taken."""
        index = defaultdict(list)
        for row in self._people:
            for key in self._keys(row):
                index[key].append(row)
        found = {}
        for each in submissions:
            rows = next((index[key] for key in self._clues(each) if key in index), [])
            if len(rows) == 1:
                found[each.student] = rows[0]
            else:
                how_many = f"{len(rows)} rows" if rows else "no row"
                self.problems.append(f"{each.student} matches {how_many} of the roster.")
        claims = Counter(map(id, found.values()))
        self._row_of = {student: row for student, row in found.items() if claims[id(row)] == 1}
        for student in found.keys() - self._row_of.keys():
            self.problems.append(f"{student} shares a row of the roster with another student.")

    def absent(self) -> list[str]:
        taken = set(map(id, self._row_of.values()))
        return [self._label(row) for row in self._people if id(row) not in taken]

    @property
    def has_matches(self) -> bool:
        return bool(self._row_of)

    def status(self, student: str) -> str:
        """Moodle's worksheet says here how late the work was, if it knows of the work."""
        status = self._cell(self._row_of.get(student), {"status"})
        return status if self._has("identifier") and status.startswith("Submitted") else ""

    def details(self, student: str) -> dict[str, str]:
        columns = {"first_name": FIRST_NAMES, "last_name": LAST_NAMES, "email": EMAILS}
        found = {
            name: self._cell(self._row_of.get(student), keys) for name, keys in columns.items()
        }
        return {name: value for name, value in found.items() if value}

    def fill(self, student: str, score: float, out_of: float, ours: list[float]) -> None:
        """Put a score in, on the LMS's scale. Only a blank or a value of ours is replaced."""
        if (row := self._row_of.get(student)) is None:
            return
        stated = self._points_row[self.column] if self._points_row else ""
        stated = stated or self._cell(row, {"maximumgrade"})
        scale = _number(stated) if stated else out_of
        if scale is None:
            raise CourseError(f"The roster's full marks must be a number, not {stated!r}.")
        value = round(score * scale / out_of, 2) if scale and out_of else score
        present = row[self.column]
        if present in ("", "-") or _number(present) in [*ours, value]:
            row[self.column] = f"{value:g}".replace(".", "," if "," in stated[-3:] else ".")
            ours += [] if value in ours else [value]
        else:
            self.problems.append(f"{student} keeps the roster's {present}, not {value:g}.")

    def _score_column(self, homework: str, column: str | None) -> int:
        keys = list(map(_key, self.header))
        if self._has("identifier") and self._has("grade") and not column:
            return keys.index("grade")
        wanted = column or homework
        named = re.compile(rf"(?<![^\W_]){re.escape(wanted)}(?![^\W_])", re.IGNORECASE)
        totals = re.compile(r"(Current|Final) (Score|Points|Grade)$")  # Canvas works these out
        places = [place for place, key in enumerate(keys) if key == _key(wanted)] or [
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

    def _keys(self, row: list[str]) -> set[tuple[str, str]]:
        """Every way in which a submission could name this row."""
        keys = (
            {("canvas", _exact(self._cell(row, {"id"})))}
            if self._has("sisuserid", "section")
            else set()
        )
        keys.add(("moodle", re.sub(r"\D", "", self._cell(row, {"identifier"}))))
        for name, cell in zip(map(_key, self.header), row):
            if name in IDS | EMAILS:
                keys |= {("id", _exact(cell)), ("id", _exact(cell.partition("@")[0]))}
        last, _, first = self._cell(row, FULL_NAMES).partition(",")
        first, last = self._cell(row, FIRST_NAMES) or first, self._cell(row, LAST_NAMES) or last
        keys |= {
            ("name", _key(name))
            for name in (first + last, last + first, self._cell(row, FULL_NAMES))
        }
        keys.add(("id", _exact(self._cell(row, FULL_NAMES))))
        return {key for key in keys if key[1]}

    def _clues(self, submission: Submission) -> list[tuple[str, str]]:
        lms, lms_id = submission.lms, submission.lms_id
        # With the LMS's own ids to hand, a namesake must not get the score.
        if (
            self._has("identifier")
            if lms == "moodle"
            else lms and self._has("sisuserid", "section")
        ):
            return [(lms, lms_id)]
        name = submission.student.removesuffix(f"_{lms_id}") if lms else submission.student
        by_lms_id = [("id", _exact(lms_id))] if lms == "canvas" else []
        return [*by_lms_id, ("id", _exact(name)), ("name", _key(name))]

    def _label(self, row: list[str]) -> str:
        name = f"{self._cell(row, FIRST_NAMES)} {self._cell(row, LAST_NAMES)}".strip()
        return self._cell(row, FULL_NAMES) or name or self._cell(row, IDS | EMAILS)

    def _cell(self, row: list[str] | None, names: set[str]) -> str:
        cells = (cell for name, cell in zip(self.header, row or []) if _key(name) in names)
        return next(filter(None, cells), "")

    def _has(self, *names: str) -> bool:
        return any(_key(name) in names for name in self.header)


@lru_cache(maxsize=4096)
def _key(text: str) -> str:
    """Letters and digits only, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _exact(text: str) -> str:
    """An id, allowing for what a spreadsheet does to one that looks like a number."""
    return re.sub(r"^0*(\d+?)(\.0+)?$", r"\1", unicodedata.normalize("NFKC", text).casefold())


def _number(text: str) -> float | None:
    text = text.replace(",", "" if "." in text else ".")
    return float(text) if re.fullmatch(r"\d+(\.\d*)?([eE][+-]?\d\d?)?", text) else None


def _trailing_blanks(row: list[str]) -> int:
    return next((count for count, cell in enumerate(reversed(row)) if cell), len(row))
