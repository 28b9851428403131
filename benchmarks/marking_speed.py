"""Times the feedback pages and the marking pages: python benchmarks/marking_speed.py [STUDENTS]

Every student's answer is the word2vec homework's model derivation, with symbols of their own so
that no formula is drawn from a cache. Linux only, because the class is graded confined.
"""

import json
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

import requests

from autograder.authoring.new import scaffold
from autograder.authoring.sample import answered
from autograder.course import Course
from autograder.grading import Options, grade
from autograder.results.marking.questions import questions
from autograder.results.mathml import mathml
from autograder.results.prose import prose

REPOSITORY = Path(__file__).parent.parent
sys.path.append(str(REPOSITORY / "tests"))
from lab import server  # noqa: E402

SAVES = 50


def make_class(course: Course, students: int) -> list[str]:
    scaffold(course, "hw")
    notebook = answered(course.homework("hw"))
    written = next(cell for cell in notebook.cells if cell.id == "explanation")
    model = questions(Course(REPOSITORY), "word2vec")[0].cell.source.split("**Rubric")[0]
    answers = [re.sub(r"(\$+)([^$]+)\1", rf"\1\2 + {n}\1", model) for n in range(students)]
    (course.root / "in").mkdir()
    for number, written.source in enumerate(answers):
        (course.root / f"in/s{number}.ipynb").write_text(json.dumps(notebook))
    grade(course, "hw", course.root / "in", course.root / "out", Options())
    return answers


def time_saves(course: Course, scratch: Path) -> list[float]:
    command, times = [sys.executable, "-m", "autograder", "mark"], []
    with server(command, scratch, course.root) as (address, token), requests.Session() as browser:
        browser.get(f"{address}/mark?token={token}")
        page = browser.get(f"{address}/mark/hw/hw/explanation/next")
        for _ in range(SAVES):
            form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text))
            start = time.perf_counter()
            page = browser.post(page.url, form | {"mark": "3,5", "comment": "Good."})
            times.append(time.perf_counter() - start)
            page.raise_for_status()
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder) / "course")
        answers = make_class(course, int(sys.argv[1]) if sys.argv[1:] else 200)
        mathml.cache_clear()
        start = time.process_time()
        formulas = sum(prose(answer).count("<math") for answer in answers)
        spent = time.process_time() - start
        print(f"Drawing {len(answers)} answers with {formulas} formulas: {spent:.1f} s of CPU")
        median = statistics.median(time_saves(course, Path(folder)))
        print(f"Saving a mark and getting the next answer: {1000 * median:.0f} ms (median)")
