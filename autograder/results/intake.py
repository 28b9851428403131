"""Takes a download into a results folder, where its students may be known under other names."""

from collections import defaultdict
from pathlib import Path

from autograder.lms.collect import Collector
from autograder.lms.names import is_anonymous
from autograder.lms.recognise import Recogniser
from autograder.results.entries import Entries
from autograder.submission import Submission
from nlpcourse.errors import CourseError

Ledger = dict[str, tuple[str, str]]  # file: (student, outcome, or "" if it is the one graded)


def take_in(source: Path, entries: Entries, has_new_roster: bool) -> Ledger:
    records, collector = (
        entries.records,
        Collector(Recogniser.in_course(entries.course, entries.homework)),
    )
    names = {student.casefold(): student for student in records.students()}
    by_number = defaultdict(list)
    for each in filter(None, map(records.submission, names.values())):
        by_number[each.lms_id].append(each)
        by_number[str(each.upload)].append(each)

    recorded_as = {}
    for new, contents in collector.collect(source, leave_out=records.out):
        downloaded_as, numbers = new.student, {new.lms_id, str(new.upload)} - {"", "0"}
        same = (each for number in sorted(numbers) for each in by_number[number])
        earlier = next(filter(new.is_from_the_same, same), None)
        new.student = names.get(new.student.casefold(), new.student)
        if earlier and new.student.casefold() not in names:
            if is_anonymous(new) or new.is_older_than(earlier):
                new.student, new.lms_id = earlier.student, earlier.lms_id
            else:
                entries.rename(earlier.student, new.student)
        if new.lms == "moodle" and entries.settings.late_penalty and not has_new_roster:
            _require_known(new, records.submission(new.student))
        if not records.take(new, contents):
            collector.set_aside(downloaded_as, new.problem or "a later one is here")
        recorded_as[downloaded_as.casefold()] = new.student
    found = collector.ledger.items()
    return {file: (recorded_as.get(who.casefold(), who), what) for file, (who, what) in found}


def _require_known(new: Submission, stored: Submission | None) -> None:
    if not (stored and (stored.digest == new.digest or new.content in stored.replaces)):
        raise CourseError(
            "Only Moodle's grading worksheet says how late this work is. "
            "Download it again, and pass it with --roster."
        )
