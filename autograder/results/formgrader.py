"""Starts JupyterLab for `autograder mark`, with the marking pages and a mended Formgrader."""

import math
import re
from typing import Any

from jupyterlab.labapp import main
from nbconvert.exporters import html
from nbconvert.filters.markdown_mistune import IPythonRenderer
from nbgrader.api import MissingEntry
from nbgrader.apps.api import NbGraderAPI
from nbgrader.server_extensions.formgrader import apihandlers, handlers
from tornado import web

from autograder.judging.marked_up import JOINER
from autograder.results.marking.handlers import ROUTES
from autograder.results.marking.marks import read_mark
from autograder.results.mathml import mathml
from autograder.results.pages import templates
from nlpcourse.errors import CourseError

REFUSAL = "This button would run a student's code unconfined. Use `autograder grade` instead."
MATHJAX = re.compile(r"<!-- Load mathjax -->.*?<!-- End of mathjax configuration -->", re.DOTALL)
NUMBER_BOX = re.compile(r'(<input class="(?:score|extra-credit) [^<>]*)type="number"')


def refuse(*_arguments: object, **_keywords: object) -> dict[str, object]:
    return {"success": False, "error": REFUSAL, "log": ""}


class OfflineMaths(IPythonRenderer):
    def inline_math(self, body: str) -> str:
        return mathml(body.replace(JOINER, ""), False)

    def block_math(self, body: str) -> str:
        return mathml(body.replace(JOINER, ""), True)

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")


class Submission(handlers.SubmissionHandler):
    def write(self, page: Any) -> None:
        style = f"<style>{templates().get_template('mathml.css').render()}</style>"
        page = MATHJAX.sub(lambda _: style, page, count=1)
        # A number box drops the comma of "4,5", and Formgrader then lowers 45 to the maximum.
        super().write(NUMBER_BOX.sub(r'\1type="text" inputmode="decimal"', page))


class Grade(apihandlers.GradeHandler):
    @web.authenticated
    def put(self, grade_id: str) -> None:
        """What cannot be read is answered with the stored mark, so the box goes back to that."""
        sent = super().get_json_body() or {}
        try:
            most = self.gradebook.find_grade_by_id(grade_id).max_score
            self._marks = {
                name: None if sent.get(name) is None else read_mark(str(sent[name]), limit)
                for name, limit in (("manual_score", most), ("extra_credit", math.inf))
            }
        except (CourseError, MissingEntry):
            self.get(grade_id)
        else:
            super().put(grade_id)

    def get_json_body(self) -> dict[str, float | None]:
        return self._marks


if __name__ == "__main__":
    NbGraderAPI.autograde = refuse
    vars(html)["IPythonRenderer"] = OfflineMaths
    ours = {handlers.SubmissionHandler: Submission, apihandlers.GradeHandler: Grade}
    for routes in (handlers.default_handlers, apihandlers.default_handlers):
        routes[:] = [(path, ours.get(handler, handler), *rest) for path, handler, *rest in routes]
    handlers.default_handlers += ROUTES
    main()
