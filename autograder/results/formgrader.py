"""Starts JupyterLab for `autograder mark`, with Formgrader's Autograde buttons turned off."""

from jupyterlab.labapp import main
from nbgrader.apps.api import NbGraderAPI

REFUSAL = "This button would run a student's code unconfined. Use `autograder grade` instead."


def refuse(*_arguments: object, **_keywords: object) -> dict[str, object]:
    return {"success": False, "error": REFUSAL, "log": ""}


if __name__ == "__main__":
    NbGraderAPI.autograde = refuse
    main()
