"""What the solution and the blank earn, which shows whether a homework's tests can be trusted."""

from autograder.homework import Homework
from autograder.verdict import Verdict
from nlpcourse.errors import CourseError


def solution_notes(solution: Verdict) -> list[str]:
    if failed := list(solution.messages):
        others = [f"It also fails {', '.join(failed[1:])}."] * (len(failed) > 1)
        lines = [f"The solution itself fails the test {failed[0]}, so no grade was recorded."]
        lines += [solution.messages[failed[0]], *solution.notes[:3], *others]
        raise CourseError(
            "\n".join([*lines, "Mend the master, or make such a test worth 0 points."])
        )
    return [f"In the solution, and so not held against anyone: {flag}" for flag in solution.flags]


def blank_notes(homework: Homework, blank: Verdict) -> list[str]:
    if not blank.total:
        return []
    tests = ", ".join(name for name, score in blank.scores.items() if score)
    if blank.total >= homework.automatic_points:
        raise CourseError(
            f"A blank notebook earns all the automatic marks of {homework.name}, so its tests "
            f"tell no answer from another. Make these fail without an answer: {tests}."
        )
    most = homework.automatic_points
    return [f"A blank notebook earns {blank.total:g} of {most:g} automatic marks, from {tests}."]
