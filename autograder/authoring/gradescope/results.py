"""Verdicts in the form of Gradescope's results.json."""

from autograder.homework import Homework, Part
from autograder.verdict import Verdict

# Gradescope would draw the top-level output as HTML, and it can quote a student's text.
FORM = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}
UNTIL_PUBLISHED = (
    "The visible tests are shown at once. Your score also depends on hidden tests, and is shown "
    "when grades are published."
)


def refused(problem: str) -> dict[str, object]:
    return {**FORM, "score": 0, "output": f"{problem}\nNothing was graded. Please hand in again."}


def graded(
    homework: Homework, remarks: list[str], visible: Verdict, whole: Verdict
) -> dict[str, object]:
    """Nothing of `whole` shows before publication. So there is no top-level score."""
    parts = [part for part in homework.parts if not part.by_hand]
    has_visible_code = {
        homework.key(sheet.name, cell.name)
        for sheet in homework.sheets
        for index, cell in sheet.tests.items()
        if sheet.code(index, hidden=False)
    }
    tests = [
        _test(part, visible, "Visible tests", "visible")
        for part in parts
        if part.name in has_visible_code
    ]
    tests += [
        _test(part, whole, "All tests", "after_published")
        | {"score": whole.scores[part.name], "max_score": part.points}
        for part in parts
    ]
    if later := [note for note in whole.notes if note not in visible.notes]:
        tests.append(
            {"name": "Notes", "output": "\n\n".join(later), "visibility": "after_published"}
        )
    worked_around = f"We worked around this, at no cost to you: {', '.join(visible.repairs)}."
    said = [UNTIL_PUBLISHED, *visible.notes, *[worked_around] * bool(visible.repairs)]
    said += [f"About your files: {remark}" for remark in remarks]
    return {**FORM, "output": "\n\n".join(said), "tests": tests}


def _test(part: Part, verdict: Verdict, kind: str, visibility: str) -> dict[str, object]:
    message = verdict.messages.get(part.name, "")
    label = f" ({part.label})" * (not part.name.endswith(part.label))
    return {
        "name": f"{kind}: {part.name}{label}",
        "status": "failed" if message else "passed",
        "output": message,
        "visibility": visibility,
    }
