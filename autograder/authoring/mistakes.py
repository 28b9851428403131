"""Writes the file from which `check` names mistakes: answers to the probes, and no code."""

from collections import Counter
from contextlib import suppress
from dataclasses import astuple
from functools import partial
from itertools import filterfalse
from typing import Any

from autograder.bank import Bank, solutions
from autograder.homework import Homework
from nlpcourse._io.notebooks import notebook_from
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import guard, plain
from nlpcourse.selfcheck.loader.align import Alignment
from nlpcourse.selfcheck.loader.examiner import examining, execute, new_notebook
from nlpcourse.selfcheck.loader.steps import steps
from nlpcourse.selfcheck.mistakes import answers_to
from nlpcourse.selfcheck.timer import Stopped


def known_mistakes(homework: Homework, bank: Bank) -> bytes:
    """A mistake is also listed under each later function that it spoils in a way of its own.

    That is for the student who makes it there, and does not call the earlier function.
    """
    if unknown := bank.probes.keys() - homework.answers.keys():
        raise CourseError(f"The bank probes {min(unknown)}, but no answer cell defines it.")
    known = {}
    with examining(homework.data_files, {}):
        solution = load(homework)
        variants = [(wrong, load(homework, wrong.source)) for wrong in bank.wrong_answers]
        for function, probes in bank.probes.items():
            found = [
                (wrong, _answers(names, function, probes))
                for wrong, names in variants
                if wrong.function in (function, *guard.uses(names[function]))
            ]
            copies = Counter([_answers(solution, function, probes), *(each for _, each in found)])
            mistakes = [
                [astuple(wrong.mistake), plain.loads(answers)]
                for wrong, answers in found
                if wrong.function == function
                or (copies[answers] == 1 and '"raises"' not in answers)
            ]
            known[function] = {"probes": probes, "mistakes": mistakes}
    return (plain.dumps(known) + "\n").encode()


def load(homework: Homework, override: str = "") -> dict[str, Any]:
    """The names that the solution defines, with `override` in it. This runs in this process."""
    names = new_notebook()
    for sheet, notebook in zip(homework.sheets, solutions(homework, override).values()):
        for step in steps(Alignment(sheet, notebook_from(notebook)), hidden=False):
            for statement in filterfalse(sheet.is_check, step.statements):
                with suppress(Exception):  # given code may fail on a wrong answer
                    execute(statement, names)
            if step.origin == max(sheet.tests, default=-1):
                break
    return names


def _answers(names: dict[str, Any], function: str, probes: list[tuple[Any, ...]]) -> str:
    try:
        return plain.dumps(_rounded(answers_to(partial(guard.call, names[function]), probes)))
    except Stopped as error:
        raise CourseError(f"An answer in the bank makes {function} hang on its probes.") from error


def _rounded(value: Any) -> Any:
    """The last digits of a float differ between machines, and would make the file look stale."""
    if plain.is_array(value):
        return _rounded(value.tolist())
    if isinstance(value, list | tuple):
        return type(value)(map(_rounded, value))
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, float):
        return float(f"{round(value, 11):.8g}") + 0.0
    return value
