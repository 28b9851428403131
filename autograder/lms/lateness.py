"""How late a submission is, by its timestamp or else by the LMS's own mark."""

import math
from datetime import UTC, datetime, timedelta

from autograder.submission import Submission
from nlpcourse.errors import CourseError

DAY = timedelta(days=1)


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


def delay_of(submission: Submission, due: datetime | None) -> timedelta | None:
    """None if it is unknown. Canvas says only that work was late, and that counts as one day."""
    if submission.timestamp and due:
        return datetime.fromisoformat(submission.timestamp) - due
    return timedelta(seconds=submission.is_marked_late) if submission.lms == "canvas" else None


def days_begun(delay: timedelta) -> int:
    return max(math.ceil(delay / DAY), 0)
