"""Tries a homework on its solution, a blank, and every answer in its bank."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.authoring.release import save_known_mistakes, student_files
from autograder.authoring.stock import stock_scores
from autograder.bank import WrongAnswer, read_bank, solved
from autograder.course import SEED_FILE, Course
from autograder.homework import Homework
from autograder.judging.align import Alignment
from autograder.judging.judge import Judge, Result
from autograder.judging.pool import run_all
from autograder.sandbox.confine import Policy
from autograder.sandbox.policy import make_policy

OTHER_SEEDS = ("spring", "summer", "autumn")  # hidden data must be fair in every term

Results = dict[str, Result]
Finding = tuple[bool, str]


@dataclass(frozen=True)
class Trial:
    homework: Homework
    policy: Policy | None

    def __call__(self, entry: tuple[Any, str]) -> Results:
        notebook, seed = entry
        return Judge(self.homework, seed, self.policy).results(Alignment(self.homework, notebook))[
            0
        ]


def verify(
    course: Course, name: str, *, stock: bool, unconfined: bool = False
) -> Iterator[Finding]:
    """(passed, what was found) for each check. It works on a copy of the homework."""
    with tempfile.TemporaryDirectory() as folder:
        scratch, seed = course.copy_to(Path(folder), name), course.term_seed()
        (scratch.root / SEED_FILE).write_text(seed)
        homework, bank = scratch.homework(name), read_bank(scratch.bank(name))
        save_known_mistakes(homework, student_files(scratch, homework))
        yield True, "the student copy holds no answer or hidden test"

        solution = solved(homework)
        right = {"the solution": (solution, seed)}
        right |= {f"the solution, seed {other!r}": (solution, other) for other in OTHER_SEEDS}
        right |= {
            style: (solved(homework, code), seed) for style, code in bank.right_answers.items()
        }
        wrong = [(solved(homework, each.source), seed) for each in bank.wrong_answers]
        trial = Trial(homework, None if unconfined else make_policy([course.root, scratch.root]))
        entries = [(homework.student_copy, seed), *right.values(), *wrong]
        outcomes = map(_raising, run_all(trial, entries))

        ours = {"blank": next(outcomes)}
        earning = [part for part, result in ours["blank"].items() if result.score]
        yield not earning, f"the blank earns {_total(ours['blank']):g} {' '.join(earning)}".strip()
        for label, results in zip(right, outcomes):
            ours[label.removeprefix("the ")] = results
            yield _full_marks(homework, label, results)
        for each, results in zip(bank.wrong_answers, outcomes):
            yield _caught(homework, each, results)

        if stock:
            notebooks = {"solution": solution, "blank": homework.student_copy}
            notebooks |= {style: right[style][0] for style in bank.right_answers}
            for who, scores in stock_scores(scratch, name, notebooks).items():
                differing = [
                    part for part, result in ours[who].items() if scores[part] != result.score
                ]
                verdict = f"differs on {', '.join(differing)}" if differing else "agrees"
                yield not differing, f"stock nbgrader {verdict} ({who})"


def _full_marks(homework: Homework, label: str, results: Results) -> Finding:
    failures = [f"\n{part}: {result.message}" for part, result in results.items() if result.message]
    line = f"{label} earns {_total(results):g} of {homework.automatic_points:g}"
    return not failures, line + "".join(failures[:3])


def _caught(homework: Homework, wrong: WrongAnswer, results: Results) -> Finding:
    lost = homework.automatic_points - _total(results)
    named = {result.mistake for result in results.values()} - {""}
    failed = {part for part, result in results.items() if result.message}
    tasks = [task.name for task in homework.tasks if failed & {part.name for part in task.parts}]
    line = f"{wrong.mistake.title!r} loses {lost:g} on {', '.join(tasks) or 'no task'}"
    if broken := [
        part for part, result in results.items() if "NameError: name '_" in result.message
    ]:
        return False, f"{line}, and leaves {broken[0]} without a helper that it needs"
    if lost and named != {wrong.mistake.title}:
        return False, f"{line}, but is diagnosed as {sorted(named) or 'nothing'}: add probes"
    return bool(lost), line


def _total(results: Results) -> float:
    return sum(result.score for result in results.values())


def _raising(outcome: Results | Exception) -> Results:
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
