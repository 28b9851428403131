"""What comes of running a submission."""

from dataclasses import dataclass

from nlpcourse._io.notebooks import Cell


@dataclass(frozen=True)
class Outcome:
    """Of one test."""

    score: float
    message: str = ""  # for the student, if it is not full marks
    mistake: str = ""
    details: str = ""  # may show a hidden case


@dataclass(frozen=True)
class Note:
    """What could not be run, or had to be guessed or changed."""

    summary: str  # for the instructor, or "" if it only concerns the student
    text: str  # for the student, or "" if a test's message says it
    is_a_stop: bool = False


@dataclass(frozen=True)
class Report:
    outcomes: dict[str, Outcome]  # by the test's name
    notes: list[Note]


def credit(shown: str, test: Cell, notes: list[Note]) -> Outcome:
    """nbgrader's rule for a test that ran to its end: a number that it shows is its score."""
    try:
        number = float(shown)
    except ValueError:
        number = -1
    if number > test.points:
        notes.append(Note(f"{test.name} gave {number:g}, which is over its maximum", ""))
        return Outcome(0, f"✗ The test gave {number:g}, but is worth {test.points:g}.")
    if 0 <= number < test.points:
        return Outcome(number, f"✗ The test gave {number:g} of {test.points:g}.")
    if shown.lstrip("-").startswith(("False", "np.")) or (shown.startswith("-") and number < 0):
        notes.append(Note(f"{test.name} ends in {shown}, which nbgrader counts as a pass", ""))
    return Outcome(test.points)
