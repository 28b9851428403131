"""Grades notebooks with stock nbgrader, in a scratch course, to compare with our grader."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder.authoring.release import notebook_bytes
from autograder.course import Course
from autograder.homework import Homework, upgraded
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError


def nbgrader(course: Course, *arguments: str) -> None:
    config = Path(__file__).parents[1] / "nbgrader_config.py"
    command = [sys.executable, "-m", "nbgrader", *arguments, f"--config={config}"]
    done = subprocess.run(
        command, cwd=course.root, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise CourseError(f"nbgrader {arguments[0]} failed:\n{done.stderr[-2000:]}")


def hand_in(course: Course, name: str, students: dict[str, dict[str, Any]]) -> None:
    for student, notebooks in students.items():
        for stem, notebook in notebooks.items():
            path = course.root / "submitted" / student / name / f"{stem}.ipynb"
            write_whole(path, notebook_bytes(notebook))


def stock_scores(
    course: Course, homework: Homework, students: dict[str, dict[str, Any]]
) -> dict[str, dict[str, float]]:
    """For each student, each cell's score. This upgrades the masters, as stock requires."""
    for notebook in homework.notebooks:
        path = homework.folder / f"{notebook}.ipynb"
        write_whole(path, notebook_bytes(upgraded(path)))
    nbgrader(course, "generate_assignment", homework.name, "--force")
    hand_in(course, homework.name, students)
    nbgrader(course, "autograde", homework.name)
    with Gradebook(course.database_url) as book:
        return {
            student: {
                homework.key(copy.name, grade.name): grade.score
                for copy in book.find_submission(homework.name, student).notebooks
                for grade in copy.grades
            }
            for student in students
        }
