"""A made-up class, as Canvas would hand it over, to try grading on."""

import csv
import random
import re
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook

from autograder.authoring.new import scaffold
from autograder.authoring.release import notebook_bytes, release
from autograder.bank import read_bank, solved
from autograder.course import Course
from autograder.homework import Homework
from nlpcourse.errors import CourseError

SAMPLE_ANSWER = "This stands for a student's written answer. Give it a mark and a comment."


def make_sample(source: Course, folder: Path) -> tuple[Course, str, Path, Path]:
    """A course of its own, so that real grades are not touched: (course, name, zip, roster)."""
    if folder.exists() and any(folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder.")
    name = next(iter(source.names()), "sample")
    course = source.copy_to(folder, name) if source.names() else Course(folder)
    if not source.names():
        scaffold(course, name)
    homework = course.homework(name)
    release(course, homework)

    rows = [["Student", "ID", "SIS User ID", "Section", f"{name} (1)"]]
    rows.append(["Points Possible", "", "", "", f"{homework.points:.2f}"])
    with zipfile.ZipFile(folder / "submissions.zip", "w") as archive:
        for number, (label, content) in enumerate(_hand_ins(course, homework), 101):
            late = "LATE_" if label == "late" else ""
            archive.writestr(f"{label}_{late}{number}_{number + 5000}_{name}.ipynb", content)
            rows.append([label, str(number), "", "Sample", ""])
    with (folder / "canvas-gradebook.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([*rows, ["absent", "100", "", "Sample", ""]])
    return course, name, folder / "submissions.zip", folder / "canvas-gradebook.csv"


def mark_and_resubmit(course: Course, name: str) -> Path:
    """Mark one student's written answer, and return a second download in which it has changed."""
    homework, student = course.homework(name), "resubmitter_101"
    notebook, sheet = answered(homework), homework.sheets[0]
    with Gradebook(course.database_url) as book:
        for cell, ours in zip(notebook.cells, sheet.master.cells):
            if ours.is_answer and ours.is_marked_by_hand:
                mark = book.find_grade(ours.name, sheet.name, name, student)
                mark.manual_score, mark.needs_manual_grade = ours.points / 2, False
                cell.source += f"\n\n{'# ' * ours.is_code}This was added after the marking."
        book.db.commit()
    path = Path(shutil.copy(course.root / "submissions.zip", course.root / "later.zip"))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(f"{student}_6000_{name}-1.ipynb", notebook_bytes(notebook))
    return path


def answered(homework: Homework, override: str = "") -> Any:
    notebook = solved(homework, override)
    for cell, ours in zip(notebook.cells, homework.sheets[0].master.cells):
        if ours.is_answer and not ours.is_code:
            cell.source = SAMPLE_ANSWER
    return notebook


def _hand_ins(course: Course, homework: Homework) -> Iterator[tuple[str, bytes]]:
    bank, tidy = read_bank(course.bank(homework.name)), notebook_bytes(answered(homework))
    yield from [
        ("resubmitter", tidy),
        ("fullmarks", tidy),
        ("late", tidy),
        ("cutshort", tidy[:500]),
    ]
    yield "blank", notebook_bytes(homework.student_copy())

    jumbled = answered(homework)
    jumbled.cells = [
        nbformat.from_dict(cell | {"metadata": {}}) for cell in reversed(jumbled.cells)
    ]
    yield "jumbled", notebook_bytes(jumbled)
    for function in [name for name, each in homework.answers.items() if each.is_definition][:1]:
        loop = f"def {function}(*arguments):\n    while True:\n        print('still going')"
        master = str(homework.folder / f"{homework.sheets[0].name}.ipynb")
        peek = f"def {function}(*arguments):\n    return open({master!r}).read()"
        yield "endlessloop", notebook_bytes(answered(homework, loop))
        yield "peeker", notebook_bytes(answered(homework, peek))
    popular = bank.wrong_answers[::3]
    for wrong in random.Random(0).choices(popular, k=12) if popular else []:
        label = re.sub("[^a-z]", "", wrong.mistake.title.lower())
        yield label, notebook_bytes(answered(homework, wrong.source))
