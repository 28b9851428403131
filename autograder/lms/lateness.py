"""How late a submission is, by its timestamp or else by the LMS's own mark."""

import math
import re
from datetime import UTC, datetime, timedelta

from autograder.submission import Submission
from nlpcourse.errors import CourseError

DAY = timedelta(days=1)
MOODLE_LATE = re.compile(r"((?:\d+ \w+ )+)late")
MOODLE_UNITS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}


def parse_due(text: str) -> datetime:
    """A moment in UTC, as the gradebook keeps it. A date alone means the end of that day."""
    try:
        due = datetime.fromisoformat(text.strip())
    except ValueError as error:
        raise CourseError(
            f"Write the due date as 2027-03-01, '2027-03-01 17:00' or '2027-03-01 17:00-05:00', "
            f"not {text!r}."
        ) from error
    if len(text.strip()) <= len("2027-03-01"):
        due += DAY - timedelta(microseconds=1)
    return due.astimezone(UTC).replace(tzinfo=None)


def days_late(
    submission: Submission, due: datetime | None, moodle_status: str, extension: timedelta
) -> int:
    """Days begun. Canvas says only that work was late, and that counts as one day."""
    if submission.timestamp and due:
        delay = datetime.fromisoformat(submission.timestamp) - due
    elif found := MOODLE_LATE.search(moodle_status):
        amounts = re.findall(rf"(\d+) ({'|'.join(MOODLE_UNITS)})", found[1])
        delay = timedelta(seconds=sum(int(count) * MOODLE_UNITS[unit] for count, unit in amounts))
    else:
        delay = timedelta(seconds=1 if submission.is_marked_late else 0)
    return max(math.ceil((delay - extension) / DAY), 0)
