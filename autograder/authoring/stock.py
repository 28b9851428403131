"""Grades notebooks with stock nbgrader, in a scratch course, to compare with our grader."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from autograder.authoring.release import notebook_bytes
from autograder.course import Course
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


def hand_in(course: Course, name: str, notebooks: dict[str, Any]) -> None:
    for student, notebook in notebooks.items():
        path = course.root / "submitted" / student / name / f"{name}.ipynb"
        write_whole(path, notebook_bytes(notebook))


def stock_scores(
    course: Course, name: str, notebooks: dict[str, Any]
) -> dict[str, dict[str, float]]:
    """For each student, each cell's score."""
    nbgrader(course, "generate_assignment", name, "--force")
    hand_in(course, name, notebooks)
    nbgrader(course, "autograde", name)
    with Gradebook(course.database_url) as book:
        copies = {
            student: book.find_submission_notebook(name, name, student) for student in notebooks
        }
        return {
            who: {grade.name: grade.score for grade in copy.grades} for who, copy in copies.items()
        }
