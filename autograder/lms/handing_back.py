"""Picks the kind of roster, and packs the feedback pages as the LMS wants them."""

import io
import zipfile
from pathlib import Path

from autograder.lms import canvas, moodle
from autograder.lms.roster import Roster, Row, from_header_on
from autograder.submission import Submission

FEEDBACK_NAMES = {"canvas": canvas.feedback_name, "moodle": moodle.feedback_name}


def roster_of(rows: list[Row], homework: str, column: str | None) -> Roster:
    table = from_header_on(rows, start := moodle.worksheet_start(rows))
    if start is not None:
        return moodle.MoodleWorksheet(table, homework, column)
    kind = canvas.CanvasGradebook if canvas.CanvasGradebook.recognises(table) else Roster
    return kind(table, homework, column)


def feedback_zip(pages: list[tuple[Submission, Path]]) -> tuple[bytes, list[str]]:
    """The zip, which is empty if no work came from such an LMS, and whom it cannot reach."""
    names = [
        FEEDBACK_NAMES[each.lms](each) if each.lms in FEEDBACK_NAMES else "" for each, _ in pages
    ]
    if not any(each.lms in FEEDBACK_NAMES for each, _ in pages):
        return b"", []
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, (_, page) in zip(names, pages):
            if name:
                archive.write(page, name)
    return packed.getvalue(), [each.student for name, (each, _) in zip(names, pages) if not name]
