"""Times `autograder grade` beside stock nbgrader, at ten times the class size, and on hangs.

python benchmarks/grading_speed.py stock [--students 100] [--homework bpe]
python benchmarks/grading_speed.py scale
python benchmarks/grading_speed.py loops
"""

import argparse
import csv
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from nbgrader.api import Gradebook

from autograder.authoring.new import scaffold
from autograder.authoring.release import release
from autograder.authoring.sample import answered
from autograder.authoring.stock import hand_in, nbgrader
from autograder.bank import read_bank
from autograder.course import Course

REPOSITORY = Course(Path(__file__).resolve().parent.parent)


def make_class(root: Path, name: str, size: int) -> Course:
    """Half are right, in the bank's styles, and half have one mistake. No two files are alike."""
    course = REPOSITORY.copy_to(root, name) if name in REPOSITORY.names() else Course(root)
    if name not in course.names():
        scaffold(course, name)
    (root / "term-seed.txt").write_text("benchmark")
    homework, bank, rng = course.homework(name), read_bank(course.bank(name)), random.Random(0)
    release(course, homework)
    right, wrong = ["", *bank.right_answers.values()], [w.source for w in bank.wrong_answers]
    for number in range(size):
        notebook = answered(homework, rng.choice(wrong if number % 2 else right))
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("solution"):
                cell.source += f"\n# student {number}"
        hand_in(course, name, {f"student{number}": {name: notebook}})
    return course


def ours(course: Course, name: str, *options: str) -> tuple[float, float, dict[str, float]]:
    """Seconds, the peak MB of all its processes together, and the scores."""
    command = [sys.executable, "-m", "autograder", "grade", name, "submitted", "--out", "out"]
    start, peak = time.perf_counter(), 0
    run = psutil.Popen([*command, *options], cwd=course.root, stdout=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [run, *run.children(recursive=True)]))
        time.sleep(0.1)
    seconds = time.perf_counter() - start
    with (course.root / "out/grades.csv").open(encoding="utf-8") as file:
        scores = {row["student"]: float(row["score"]) for row in csv.DictReader(file)}
    return seconds, peak / 2**20, scores


def against_stock(scratch: Path, name: str, size: int) -> None:
    our_seconds, _, our_scores = ours(make_class(scratch / "ours", name, size), name)
    one_core, _, _ = ours(make_class(scratch / "one", name, size), name, "--jobs=1")
    course = make_class(scratch / "stock", name, size)
    nbgrader(course, "generate_assignment", name, "--force")
    start = time.perf_counter()
    nbgrader(course, "autograde", name)
    nbgrader(course, "generate_feedback", name)
    seconds = time.perf_counter() - start
    with Gradebook(course.database_url) as book:
        scores = {each.student_id: each.score for each in book.assignment_submissions(name)}
    print(f"{size} submissions of {name}: stock {seconds:.1f} s")
    print(f"ours {our_seconds:.1f} s ({seconds / our_seconds:.1f}x)")
    print(f"ours with --jobs=1 {one_core:.1f} s ({seconds / one_core:.1f}x)")
    print(f"equal scores: {sum(scores[who] == score for who, score in our_scores.items())}")


def scale(scratch: Path, name: str, size: int) -> None:
    for students in (size, 10 * size):
        course = make_class(scratch / str(students), name, students)
        seconds, peak, _ = ours(course, name)
        again, _, _ = ours(course, name)
        print(f"{students} submissions: {seconds:.1f} s, {peak:.0f} MB; unchanged {again:.1f} s")


def loops(scratch: Path, name: str, size: int) -> None:
    homework = REPOSITORY.homework(name)
    functions = [each for each, statement in homework.answers.items() if statement.is_definition]
    for label, hanging in [("none", []), ("the first", functions[:1]), ("every", functions)]:
        course = make_class(scratch / label, name, 0)
        source = "\n".join(f"def {function}(*_):\n    while True: pass" for function in hanging)
        hand_in(course, name, {"student": {name: answered(homework, source)}})
        print(f"endless loop in {label} function: {ours(course, name)[0]:.1f} s")


if __name__ == "__main__":
    cases = {"stock": against_stock, "scale": scale, "loops": loops}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--homework", default="bpe", help="an unknown name means the scaffold")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        cases[arguments.case](Path(folder), arguments.homework, arguments.students)
