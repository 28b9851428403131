"""Words for what went wrong outside a test: brief for the instructor, full for the student."""

import sys
from dataclasses import replace

from nlpcourse.selfcheck.loader.code import Statement
from nlpcourse.selfcheck.loader.faults import Raised
from nlpcourse.selfcheck.loader.outcome import Note
from nlpcourse.selfcheck.loader.steps import Step
from nlpcourse.selfcheck.timer import Stopped

NOT_THERE = (
    "Grading has the notebook, the homework's own files and the course's packages. "
    "It has no other file, no network and no other process."
)


def on_shell_command(step: Step, statement: Statement) -> Note:
    return _on_statement(step, statement, "is a shell command", "Those are not run.")


def on_stop(step: Step, statement: Statement, stop: Stopped) -> Note:
    return replace(_on_statement(step, statement, "was stopped", str(stop)), is_a_stop=True)


def on_error(step: Step, statement: Statement, raised: Raised, is_given: bool) -> Note:
    if raised.is_a("SyntaxError") and "run_whole" in statement.mentions:
        where = f"{raised.line} of {step.label} has a syntax error"
        python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        text = f"Line {where} under {python}, so none of that cell ran.\n{raised.description}"
        return Note(f"line {where}", text)
    is_missing = raised.is_a("OSError", "ImportError", "EOFError")
    why = f"{raised.without_data if is_given else raised.description}\n{NOT_THERE * is_missing}"
    note = _on_statement(step, statement, f"failed ({raised.kind})", why)
    # Given code that a wrong answer breaks, or the student's own test, fails in Jupyter too.
    is_own_test = raised.is_a("AssertionError") and statement is step.statements[-1]
    is_as_in_jupyter = (step.origin is not None or is_own_test) and not is_missing
    return replace(note, summary="") if is_as_in_jupyter else note


def on_failure(name: str, cause: Stopped | Raised) -> Note | None:
    """For a function or a test, if it is the grader's limits that may have failed it."""
    if isinstance(cause, Stopped):
        reason = str(cause).partition(". ")[0].rstrip(".")
        return Note(f"{name} was stopped because {reason[:1].lower()}{reason[1:]}", "")
    if cause.is_a("OSError", "ImportError"):
        return Note(f"an answer needs what is not there ({cause.kind})", NOT_THERE)
    return None


def _on_statement(step: Step, statement: Statement, what: str, why: str) -> Note:
    where = f"{statement.line} of {step.label} {what}"
    code = "" if statement.is_hidden else statement.first_line
    return Note(f"line {where}", f"Line {where}:  {code}\n{why}".strip())
