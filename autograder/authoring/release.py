"""Turns a master into the files that students get."""

from contextlib import chdir
from pathlib import Path

import nbformat

from autograder.authoring.leaks import leaks
from autograder.bank import known_mistakes, read_bank
from autograder.course import Course
from autograder.homework import Homework
from nlpcourse._io.files import visible_files, write_whole
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import mistakes


def student_files(course: Course, homework: Homework) -> dict[Path, bytes]:
    """The student copy and what goes with it. Refuses if any of it gives something away."""
    files = homework.files()
    for path in files:
        if path.suffix == ".ipynb":
            raise CourseError(
                f"{homework.folder / path} would be released as it is. "
                "A homework is one notebook, so move this one out of the folder."
            )
    files[Path(f"{homework.name}.ipynb")] = notebook_bytes(homework.student_copy)
    files.pop(Path(mistakes.FILE_NAME), None)
    bank = read_bank(course.bank(homework.name))
    if bank.wrong_answers:
        with chdir(homework.folder):
            files[Path(mistakes.FILE_NAME)] = known_mistakes(homework, bank)
    refuse_leaks(homework, files)
    return files


def release(course: Course, homework: Homework) -> Path:
    files, folder = student_files(course, homework), course.student_folder(homework.name)
    # Files that we did not write stay, since they may be someone's work. They go out too.
    strays = [path for path in visible_files(folder) if path not in files]
    refuse_leaks(homework, {folder / path: (folder / path).read_bytes() for path in strays})
    for path, content in files.items():
        write_whole(folder / path, content)
    save_known_mistakes(homework, files)
    return folder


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
