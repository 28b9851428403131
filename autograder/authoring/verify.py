"""Tries a homework on its solution, a blank, every answer in its bank, and the library's files."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nlpcourse
from autograder.authoring.release import save_known_mistakes, student_files
from autograder.authoring.stock import stock_scores
from autograder.bank import WrongAnswer, blanks, read_bank, solutions
from autograder.course import SEED_FILE, Course
from autograder.homework import Homework
from autograder.judging.grader import Grader, Work, verdict_of
from autograder.judging.pool import run_all
from autograder.sandbox.policy import make_policy
from autograder.verdict import Verdict
from nlpcourse.selfcheck.loader.code import bound_by, statements

OTHER_SEEDS = ("spring", "summer", "autumn")  # hidden data must be fair in every term

Finding = tuple[bool, str]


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

        right = {"the solution": solutions(homework)}
        right |= {style: solutions(homework, code) for style, code in bank.right_answers.items()}
        seeds = OTHER_SEEDS if any(sheet.uses_selfcheck for sheet in homework.sheets) else ()
        full = {label: Work.of(notebooks) for label, notebooks in right.items()}
        full |= {f"the solution, seed {s!r}": Work.of(solutions(homework), s) for s in seeds}
        empty = {"the blank": blanks(homework), **dict(_pasted(homework))}
        works = [*map(Work.of, empty.values()), *full.values()]
        works += [Work.of(solutions(homework, each.source)) for each in bank.wrong_answers]
        confinement = None if unconfined else make_policy([course.root, scratch.root])
        verdicts = map(
            verdict_of, run_all(Grader(scratch.homework(name), seed, confinement), works)
        )

        ours = {}
        for label in empty:
            ours[label] = verdict = next(verdicts)
            earning = [part for part, score in verdict.scores.items() if score]
            yield not earning, f"{label} earns {verdict.total:g} {' '.join(earning)}".strip()
        for label in full:
            ours[label] = next(verdicts)
            yield _full_marks(homework, label, ours[label])
        for each, verdict in zip(bank.wrong_answers, verdicts):
            yield _caught(homework, each, verdict)

        if stock:
            students = right | {"the blank": empty["the blank"]}
            for who, scores in stock_scores(scratch, homework, students).items():
                found = ours[who].scores.items()
                differing = [part for part, score in found if scores[part] != (score or 0)]
                result = f"differs on {', '.join(differing)}" if differing else "agrees"
                yield not differing, f"stock nbgrader {result} ({who.removeprefix('the ')})"


def _pasted(homework: Homework) -> Iterator[tuple[str, dict[str, Any]]]:
    """Students have the library's source, so no file of it may serve as an answer."""
    library = Path(nlpcourse.__file__).parent
    for path in sorted(library.rglob("*.py")):
        source, notebooks = path.read_text(encoding="utf-8"), blanks(homework)
        if not any(f"def {name}(" in source for name in homework.answers):
            continue
        defined = bound_by(each for each in statements(source) if each.is_definition)
        places = [
            (sheet.name, index)
            for sheet in homework.sheets
            for index, cell in enumerate(sheet.master.cells)
            if cell.is_answer and sheet.checked and defined & bound_by(sheet.code(index))
        ]
        for notebook, index in places:
            notebooks[notebook].cells[index].source = source
        if places:
            yield f"{path.relative_to(library.parent).as_posix()}, pasted in,", notebooks


def _full_marks(homework: Homework, label: str, verdict: Verdict) -> Finding:
    failures = [f"\n{part}: {message}" for part, message in verdict.messages.items()]
    line = f"{label} earns {verdict.total:g} of {homework.automatic_points:g}"
    return not failures, line + "".join(failures[:3] + [f"\n{flag}" for flag in verdict.flags])


def _caught(homework: Homework, wrong: WrongAnswer, verdict: Verdict) -> Finding:
    lost, failed = homework.automatic_points - verdict.total, verdict.messages
    tasks = [task.name for task in homework.tasks if any(p.name in failed for p in task.parts)]
    line = f"{wrong.mistake.title!r} loses {lost:g} on {', '.join(tasks) or 'no task'}"
    if broken := [part for part, message in failed.items() if "NameError: name '_" in message]:
        return False, f"{line}, and leaves {broken[0]} without a helper that it needs"
    if lost and verdict.mistakes != [wrong.mistake.title]:
        return False, f"{line}, but is diagnosed as {verdict.mistakes or 'nothing'}: add probes"
    return bool(lost), line
