"""The feedback page for each student, and the class report. Both are self-contained HTML."""

import statistics
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import jinja2

from autograder.homework import Homework
from autograder.results.feedback import Feedback
from autograder.results.prose import picture, prose
from autograder.results.records import Records
from autograder.results.standing import Standing
from autograder.submission import Person
from autograder.verdict import Verdict
from nlpcourse._io.files import write_whole

BANDS = 10
HOLDS = "holds the solution"


def write_feedback(
    out: Path, homework: Homework, standing: Standing, verdict: Verdict | None
) -> None:
    path = out / "feedback" / f"{standing.student}.html"
    feedback = verdict and Feedback(homework, standing, verdict, Records(out, homework.name))
    write_page(path, "feedback.html", homework=homework, standing=standing, feedback=feedback)


def write_class_report(
    out: Path,
    homework: Homework,
    standings: list[Standing],
    notes: list[str],
    concerned: list[Standing],
    absent: list[tuple[Person, str]],
    alike: dict[str, list[str]],
) -> None:
    mistakes = defaultdict(list)
    for each in standings:
        for name in each.mistakes:
            mistakes[name].append(each.student)
    scores = [each.score for each in standings if each.score is not None]
    bands = Counter(min(int(BANDS * score / (homework.points or 1)), BANDS - 1) for score in scores)
    tasks = []
    for task in homework.tasks:
        marked = [score for each in standings if (score := each.task_score(task)) is not None]
        full = sum(score >= task.points for score in marked)
        tasks.append((task, statistics.fmean(marked) if marked else None, full, len(marked)))
    write_page(
        out / "report.html",
        "report.html",
        homework=homework,
        standings=standings,
        scores=scores,
        median=statistics.median(scores or [0]),
        bands=[bands[band] for band in range(BANDS)],
        tasks=tasks,
        mistakes=sorted(mistakes.items(), key=lambda item: -len(item[1])),
        unmarked=sum(bool(each.marks and each.marks.to_mark) for each in standings),
        concerned=concerned,
        absent=absent,
        alike=alike,
        holders=[student for student in alike if HOLDS in alike[student]],
        notes=notes,
    )


def write_page(path: Path, template: str, **context: object) -> None:
    page = templates().get_template(template).render(**context)
    write_whole(path, page.encode(errors="replace"))


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("autograder.results"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["points"] = lambda score: "–" if score is None else f"{round(score, 2):g}"
    environment.filters |= {"prose": prose, "picture": picture, "number": "{:.15g}".format}
    return environment
