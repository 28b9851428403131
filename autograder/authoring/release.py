"""Turns a master into the files that students get."""

from pathlib import Path

import nbformat

from autograder.authoring.leaks import leaks
from autograder.authoring.mistakes import known_mistakes
from autograder.bank import blanks, read_bank
from autograder.course import Course
from autograder.homework import Homework, cells_of
from autograder.judging.baseline import blank_notes
from autograder.judging.grader import Grader, Work
from nlpcourse._io.files import visible_files, write_whole
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import mistakes
from nlpcourse.selfcheck.loader.faults import MachineFault
from nlpcourse.selfcheck.whole_notebook import original_of


def student_files(course: Course, homework: Homework) -> dict[Path, bytes]:
    """The student copies and what goes with them. Refuses if any of it gives something away."""
    files = {name: path.read_bytes() for name, path in homework.files().items()}
    for name in files:
        if name.suffix == ".ipynb" and any(
            cell.is_answer for cell in cells_of(homework.folder / name)
        ):
            raise CourseError(
                f"{homework.folder / name} would be released as it is. "
                "It looks like a spare copy of a master, so move it out of the folder."
            )
    files.pop(Path(mistakes.FILE_NAME), None)
    bank = read_bank(course.bank(homework.name))
    if bank.wrong_answers:
        files[Path(mistakes.FILE_NAME)] = known_mistakes(homework, bank)
    names = sorted(name.as_posix() for name in files)
    for sheet in homework.sheets:
        notebook = homework.student_copy(sheet.name)
        notebook.metadata.nlpcourse = original_of(sheet.released, names)
        files[Path(f"{sheet.name}.ipynb")] = notebook_bytes(notebook)
    refuse_leaks(homework, files)
    return files


def release(course: Course, homework: Homework) -> list[str]:
    """Write the student's folder. Returns what the instructor should know about its tests."""
    try:
        blank = Grader(homework, course.term_seed(), None)(Work.of(blanks(homework))).verdict
    except MachineFault as fault:
        raise CourseError(f"This computer could not try the blank. {fault}") from None
    notes = blank_notes(homework, blank)
    files, folder = student_files(course, homework), course.student_folder(homework.name)
    # Files that we did not write stay, since they may be someone's work. They go out too.
    strays = [path for path in visible_files(folder) if path not in files]
    refuse_leaks(homework, {folder / path: (folder / path).read_bytes() for path in strays})
    for path, content in files.items():
        write_whole(folder / path, content)
    save_known_mistakes(homework, files)
    return notes


def save_known_mistakes(homework: Homework, files: dict[Path, bytes]) -> None:
    """Keep the file beside the master too, where both graders and stock nbgrader find it."""
    if content := files.get(Path(mistakes.FILE_NAME)):
        write_whole(homework.folder / mistakes.FILE_NAME, content)
    else:
        (homework.folder / mistakes.FILE_NAME).unlink(missing_ok=True)


def refuse_leaks(homework: Homework, files: dict[Path, bytes]) -> None:
    if found := leaks(homework, files):
        raise CourseError("\n  ".join([f"This would give {homework.name} away:", *found]))


def notebook_bytes(notebook: object) -> bytes:
    return (nbformat.v4.writes(notebook) + "\n").encode()
