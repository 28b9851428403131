"""Moodle's grading worksheet in any language, and the names under which it takes feedback back."""

import re
from collections import Counter
from datetime import timedelta
from functools import cache

from autograder.lms.names import is_anonymous
from autograder.lms.roster import (
    HEADER_WITHIN,
    IDENTIFYING,
    Clue,
    Roster,
    Row,
    exact,
    number_in,
    squeezed,
)
from autograder.submission import Submission
from nlpcourse.errors import CourseError

PARTICIPANT = re.compile(r"(\D+?) ?(\d+)(?: \(.*\))?")  # some can see through blind marking
DATE = re.compile(r"\d{4}")
AMOUNT = re.compile(r"(\d+)\s*([^\d\s]+)")
SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
LANGUAGES = "en de fr es it pt nl sv da nb fi pl cs ca ro hu el tr ru uk id vi ja ko zh zh_Hant"
HANDED_IN, GRADED = "lastmodifiedsubmission", "lastmodifiedgrade"
KEPT = IDENTIFYING | {"status", "group", "grade", "maximumgrade", HANDED_IN, GRADED}
IN_ENGLISH = "Set your Moodle language to English, download the worksheet again, and pass --roster."
UNREADABLE_DATES = (
    "Moodle cannot read its own dates in this language, so it will skip each row that has a grade "
    f"already. {IN_ENGLISH}"
)
STALE = (
    "This worksheet made an earlier upload.csv. If you uploaded that, Moodle will skip these rows: "
    "download the worksheet again, and pass it with --roster. Do not tick Moodle's box for "
    "records modified more recently, which also overwrites grades that were typed there."
)


def worksheet_start(rows: list[Row]) -> int | None:
    """The header's place, if this is a worksheet. Each row below it is a numbered participant."""
    for start, header in enumerate(rows[:HEADER_WITHIN]):
        if {"identifier", "grade"} <= set(map(squeezed, header)):
            return start
        found = [PARTICIPANT.fullmatch(row[0]) for row in rows[start + 1 :]]
        is_numbered = all(found) and len({each[1] for each in found if each}) == 1
        if is_numbered and _kinds_by_shape(rows[start + 1 :]):
            return start
    return None


class MoodleWorksheet(Roster):
    def _score_column(self, homework: str, column: str | None) -> int:
        self._is_english = "identifier" in self.kinds
        if not self._is_english:
            self.kinds = _kinds_by_shape(self.rows)
        self._had_grades = any(row[self.kinds.index("grade")] for row in self.rows)
        return super()._score_column(homework, column) if column else self.kinds.index("grade")

    def match(self, submissions: list[Submission]) -> None:
        if not self._is_english:
            self._name_columns({squeezed(each.name) for each in submissions})
        super().match(submissions)
        self._require_same_names([each for each in submissions if each.lms_id])
        states = Counter(self._status(row)[0] for row in self.rows if self._has_work(row))
        for student, [row, *_] in self._rows_of.items():
            # In another language, a draft is known by differing from what most rows say.
            state = self._status(row)[0]
            is_usual = 2 * states[state] > states.total()
            is_submitted = state.startswith("Submitted") if self._is_english else is_usual
            if state and self._has_work(row) and not is_submitted:
                self.problems[student].append(
                    f'is "{state}" in Moodle, and was graded all the same'
                )
            if self._cell(row, {"gradecanbechanged"}) == "No":
                self.problems[student].append("is locked in Moodle, which will not take this score")

    def stamp(self, student: str) -> str | None:
        """When Moodle last saw the work change: "" if it knows of none, None if it does not say."""
        if not (rows := self._rows_of.get(student)) or (
            self._has_work(rows[0]) and HANDED_IN not in self.kinds
        ):
            return None
        return self._cell(rows[0], {HANDED_IN}) * self._has_work(rows[0])

    def delay(self, student: str) -> timedelta | None:
        rows = self._rows_of.get(student)
        if not (rows and self._has_work(rows[0]) and "status" in self.kinds):
            return None
        for part in self._status(rows[0])[1:]:
            if not DATE.search(part) and (
                amounts := AMOUNT.findall(part)
            ):  # a date is an extension
                seconds = sum(int(count) * _seconds_in(word) for count, word in amounts)
                return timedelta(seconds=seconds + 1)  # Moodle rounds down: 24.5 hours is "1 day"
        return timedelta()

    def upload(self, is_reused: bool) -> tuple[list[Row], list[str]]:
        """Without the columns of text, whose flattened copies would replace the comments."""
        kept = [at for at, kind in enumerate(self.kinds) if kind in KEPT or at == self.column]
        notes = [STALE] * is_reused
        if self._had_grades and not self._is_english:
            notes.append(UNREADABLE_DATES)
        return [[row[at] for at in kept] for row in [self.header, *self.rows]], notes

    def _require_same_names(self, submissions: list[Submission]) -> None:
        """Groups are numbered apart from participants, so the wrong worksheet can fit by chance."""
        pairs = [
            (each.name, self.people(each.student)) for each in submissions if not is_anonymous(each)
        ]
        agree = [squeezed(name) == squeezed(people[0].name) for name, people in pairs if people]
        is_comparable = "fullname" in self.kinds and "group" not in self.kinds
        is_blind = len(pairs) > 1 and len({name for name, _ in pairs}) == 1
        if is_comparable and not is_blind and 2 * sum(agree) < len(agree):
            raise CourseError(
                "The worksheet's names are not the download's. Is it of this assignment?"
            )

    def _find(self, submission: Submission, index: dict[Clue, list[Row]]) -> list[Row]:
        if "group" not in self.kinds or submission.lms != "moodle":
            return super()._find(submission, index)
        rows = index.get(("group", squeezed(submission.name)), [])
        # A file's name lacks some of a group's characters, so two groups can come to look alike.
        if len({self._cell(row, {"group"}) for row in rows}) > 1:
            rows = [
                r for r in rows if self._cell(r, {"group"}).replace("_", " ") == submission.name
            ]
        if not rows:
            self.problems[submission.student].append("matches no single group of the worksheet")
        return rows

    def _clues(self, submission: Submission) -> list[tuple[str, list[Clue]]]:
        if (
            submission.lms == "moodle"
        ):  # with its own ids to hand, a namesake must not get the score
            return [(submission.student, [("moodle", submission.lms_id)])]
        return super()._clues(submission)

    def _keys(self, row: Row) -> set[Clue]:
        participant = "".join(re.findall(r"\d+", self._cell(row, {"identifier"}))[:1])
        own = {("moodle", participant), ("group", squeezed(self._cell(row, {"group"})))}
        return super()._keys(row) | {key for key in own if key[1]}

    def _lasting_ids(self, row: Row) -> dict[str, str]:
        """A participant's number is new for each assignment."""
        return {"id": exact(self._cell(row, {"idnumber", "username"}))}

    def _absence(self, row: Row) -> str:
        if self._has_work(row) and "status" in self.kinds:
            return "Moodle has work that is not in the download, so download the submissions again"
        return "handed in nothing"

    def _status(self, row: Row) -> list[str]:
        return re.split(r"\s[-–—]\s", self._cell(row, {"status"}))

    def _has_work(self, row: Row) -> bool:
        if self._is_english and "status" in self.kinds:
            return not self._status(row)[0].startswith("No submission")
        return HANDED_IN not in self.kinds or bool(DATE.search(self._cell(row, {HANDED_IN})))

    def _name_columns(self, names: set[str]) -> None:
        """Before the grade come the name and email (unless blind), the status, and any group."""
        columns = list(zip(*self.rows))[: self.column]
        status = self.column - 1
        if status >= 2 and names & set(map(squeezed, columns[status])):
            self.kinds[status], status = "group", status - 1
        self.kinds[status] = "status"
        for place in range(1, status):
            is_email = any("@" in cell for cell in columns[place])
            self.kinds[place] = "email" if is_email else "fullname" if place == 1 else ""


def feedback_name(submission: Submission) -> str:
    """Only the number picks the student or group. The default group has none."""
    name = submission.name.replace("_", " ").lstrip("~")
    return f"{name}_{submission.lms_id}_assignsubmission_file_feedback.html" * bool(
        submission.lms_id
    )


def _kinds_by_shape(rows: list[Row]) -> list[str]:
    """The maximum is the last column of one number. The grade precedes it, and two dates follow."""
    columns = list(enumerate(zip(*(row + [""] * 20 for row in rows))))[
        : max(map(len, rows), default=0)
    ]
    maxima = [at for at, cells in columns[3:] if len(set(cells)) == 1 and number_in(cells[0])]
    dated = [at for at, cells in columns if all(c == "-" or DATE.search(c) for c in cells)]
    if not maxima or len(dates := [at for at in dated if at > maxima[-1]]) < 2:
        return []
    kinds = {0: "identifier", maxima[-1] - 1: "grade", maxima[-1]: "maximumgrade"}
    kinds |= {dates[0]: HANDED_IN, dates[1]: GRADED}
    return [kinds.get(at, "") for at, _ in columns]


@cache
def _seconds_in(word: str) -> int:
    """Languages are tried in turn, since loading one takes some time."""
    from babel.units import format_unit

    word = word.casefold().rstrip(".,")
    for language in LANGUAGES.split():
        for unit, seconds in SECONDS.items():
            forms = {
                re.sub(
                    r"[\d\s.]", "", format_unit(count, f"duration-{unit}", length, locale=language)
                )
                for count in (1, 2, 5)
                for length in ("long", "short")
            }
            if any(word in (form, f"{form}s") for form in map(str.casefold, forms)):
                return seconds
    raise CourseError(
        f'The worksheet says how late work is in "{word}", an unknown unit. {IN_ENGLISH}'
    )
