"""Sorts the files of a download by student."""

from collections import defaultdict

from autograder.homework import Homework
from autograder.lms.files import File
from autograder.lms.gradescope_export import METADATA, exported_owners
from autograder.lms.names import MOODLE, Owner, is_clutter, owners_of
from autograder.lms.recognise import Recogniser
from nlpcourse.errors import CourseError

Owned = list[tuple[Owner, File]]
Ledger = dict[str, tuple[str, str]]  # file: (student, outcome)


def group(files: list[File], recogniser: Recogniser, is_zip: bool) -> tuple[list[Owned], Ledger]:
    """Each student's files, and why the rest are nobody's."""
    wanted = [file for file in files if not is_clutter(file.parts)]
    skip = 1 if _is_wrapped(wanted, recogniser.homework, is_zip) else 0
    inside = {file.parts[skip:]: file for file in wanted}
    owners = exported_owners(inside) or owners_of(inside)
    by_student, ignored = defaultdict(list), Ledger()
    for file in files:
        parts = file.parts[skip:]
        if is_clutter(file.parts) or not (owner := owners.get(parts)):
            ignored[str(file)] = ("", "ignored: not a student's work")
        elif len(parts) > 2 and parts[1] in recogniser.others and not owner.lms:
            ignored[str(file)] = (owner.student, f"ignored: belongs to {parts[1]}")
        else:
            # A download can have one student under two names.
            by_student[owner.lms_id or f"/{owner.student.casefold()}"].append((owner, file))
    return list(by_student.values()), ignored


def _is_wrapped(files: list[File], homework: Homework, is_zip: bool) -> bool:
    """Whether all lies in one folder that holds the class, and is not one student's own."""
    if len({file.parts[0] for file in files}) != 1 or min(len(f.parts) for f in files) < 2:
        return False
    inside = owners_of([file.parts[1:] for file in files]).values()
    [outside] = owners_of([files[0].parts]).values()
    if MOODLE.match(files[0].parts[0]):
        return False
    if any(owner.lms for owner in inside) or any(f.parts[1:] == (METADATA,) for f in files):
        return True
    students = {owner.student for owner in inside}
    if outside.lms or homework.name in students or students <= set(homework.notebooks):
        return False
    is_nbgraders = any(file.parts[2:3] == (homework.name,) for file in files)
    return is_nbgraders or (len(students) > 1 and is_zip)


def doubt_about_folders(students: list[Owned], homework: Homework) -> list[str]:
    """late/dan.ipynb could be Dan's, or the work of a student called late."""
    ours = [name.casefold() for name in (homework.name, *homework.notebooks)]
    stems = [
        {
            file.parts[1].casefold()
            for owner, file in owned
            if len(file.parts) == 2 and not owner.lms and file.parts[1].endswith(".ipynb")
        }
        for owned in students
    ]
    if not all(stems) or any(name in stem for each in stems for stem in each for name in ours):
        return []
    folder = students[0][0][0].student
    if all(len(each) > len(homework.notebooks) for each in stems):
        raise CourseError(
            f"{folder} holds notebooks that seem to be named after several students. Grade "
            "each such folder by itself. If it is one student's, leave only their last in it."
        )
    return [f"is named after its folder, and not {min(stems[0])}"] * (len(students) == 1)
