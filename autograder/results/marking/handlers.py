"""The marking pages. They are plain forms, served beside Formgrader and behind its token."""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbgrader.server_extensions.formgrader.base import BaseHandler
from sqlalchemy.exc import DatabaseError
from tornado import web

from autograder.course import Course
from autograder.homework import cells_of
from autograder.results.marking.marks import Answer, MarkSheet, read_mark
from autograder.results.marking.questions import Question, questions
from autograder.results.marking.turns import Turns
from autograder.results.pages import templates
from nlpcourse._io.notebooks import Cell
from nlpcourse.errors import CourseError

TURNS: dict[str, Turns] = defaultdict(Turns)  # by the question's address
OVERTAKEN = (
    "This answer's mark or comment changed after you opened it, perhaps by another marker. "
    "Save again to replace it with yours, or skip to keep it."
)
REPLACED = "This student's work was replaced after you opened it. Read it again, then save."


class Page(BaseHandler):
    @property
    def course(self) -> Course:
        return Course(Path.cwd())

    @property
    def marker(self) -> str:
        """Jupyter gives each browser that has shown the token a name of its own."""
        return str(self.current_user.username)

    def address(self, question: Question) -> str:
        names = question.homework, question.notebook, question.cell.name
        return "/".join([self.base_url, "mark", *(quote(name, safe="") for name in names)])

    def sheet(self, homework: str, notebook: str, cell: str) -> MarkSheet:
        for question in questions(self.course, homework) if homework in self.course.names() else []:
            if (question.notebook, question.cell.name) == (notebook, cell):
                return MarkSheet(self.gradebook.db, question)
        raise web.HTTPError(404)

    def turns(self, sheet: MarkSheet) -> Turns:
        return TURNS[self.address(sheet.question)]

    def show(self, template: str, **context: Any) -> None:
        self.set_header("Cache-Control", "no-cache")
        page = templates().get_template(template).render(page=self, **context)
        self.finish(page.encode(errors="replace"))

    def just_saved(self, answers: list[Answer]) -> Answer | None:
        saved = self.get_query_argument("saved", "")
        return next((answer for answer in answers if answer.id == saved), None)


class Questions(Page):
    @web.authenticated
    def get(self) -> None:
        for turns in TURNS.values():
            turns.let_go(self.marker)
        found = [each for name in self.course.names() for each in questions(self.course, name)]
        rows = [(each, MarkSheet(self.gradebook.db, each).answers()) for each in found]
        self.show("mark_questions.html", rows=[row for row in rows if row[1]])


class Answers(Page):
    @web.authenticated
    def get(self, *names: str) -> None:
        sheet = self.sheet(*names)
        answers = sheet.answers()
        self.show(
            "mark_answers.html",
            question=sheet.question,
            answers=answers,
            saved=self.just_saved(answers),
            with_others=self.turns(sheet).with_others(self.marker),
        )


class Next(Page):
    @web.authenticated
    def get(self, *names: str) -> None:
        self.go_on(self.sheet(*names), self.get_query_argument("after", ""))

    def go_on(self, sheet: MarkSheet, after: str, query: str = "") -> None:
        answer = self.turns(sheet).take_next(self.marker, sheet.answers(), after)
        place = f"/{answer.id}" if answer else ""
        self.redirect(f"{self.address(sheet.question)}{place}{query}", status=303)


class Marking(Next):
    @web.authenticated
    def get(self, *names: str) -> None:
        self._form(self.sheet(*names[:3]), names[3])

    @web.authenticated
    def post(self, *names: str) -> None:
        sheet = self.sheet(*names[:3])
        typed = {name: self.get_body_argument(name, strip=False) for name in ("mark", "comment")}
        try:
            self._save(sheet, names[3], typed["mark"], typed["comment"].replace("\r\n", "\n"))
        except CourseError as error:
            self.set_status(422)
            self._form(sheet, names[3], str(error), typed)
        else:
            self.go_on(sheet, names[3], f"?saved={names[3]}")

    def _save(self, sheet: MarkSheet, copy: str, typed: str, comment: str) -> None:
        answer = _find(sheet.answers(), copy)
        # These come first, since the form that reports any refusal carries the latest versions.
        is_overtaken = self.get_body_argument("version") != answer.version
        if self.get_body_argument("work") != _digest(self._work(sheet.question, answer)):
            raise CourseError(f"{REPLACED} {OVERTAKEN * is_overtaken}")
        try:
            mark = read_mark(typed, sheet.question.cell.points)
        except CourseError as error:
            raise CourseError(f"{error} {OVERTAKEN * is_overtaken}") from error
        comment = comment if comment.strip() else ""
        if is_overtaken and (mark, comment) != (answer.mark, answer.comment):
            raise CourseError(OVERTAKEN)
        try:
            if not sheet.save(answer, mark, comment):
                raise CourseError(OVERTAKEN)
        except DatabaseError as error:
            raise CourseError(f"The gradebook said: {error.orig}. Try again.") from error

    def _work(self, question: Question, answer: Answer) -> list[Cell]:
        folder = self.course.autograded(answer.student, question.homework)
        path = folder / f"{question.notebook}.ipynb"
        return question.work(cells_of(path)) if path.exists() else []

    def _form(
        self, sheet: MarkSheet, copy: str, refusal: str = "", typed: dict[str, str] | None = None
    ) -> None:
        answers, turns = sheet.answers(), self.turns(sheet)
        answer = _find(answers, copy)
        work = self._work(sheet.question, answer)
        turns.take(self.marker, answer)
        self.show(
            "mark_answer.html",
            question=sheet.question,
            answers=answers,
            answer=answer,
            work=work,
            digest=_digest(work),
            saved=self.just_saved(answers),
            is_with_other=answer.id in turns.with_others(self.marker),
            refusal=refusal,
            typed=typed,
        )


def _find(answers: list[Answer], copy: str) -> Answer:
    for answer in answers:
        if answer.id == copy:
            return answer
    raise web.HTTPError(404)


def _digest(work: list[Cell]) -> str:
    shown = [(cell.source, cell.outputs, cell.attachments) for cell in work]
    return hashlib.sha256(repr(shown).encode()).hexdigest()


QUESTION = "/mark/([^/]+)/([^/]+)/([^/]+)"
ROUTES = [
    ("/mark/?", Questions),
    (QUESTION, Answers),
    (f"{QUESTION}/next", Next),
    (f"{QUESTION}/([0-9a-f]+)", Marking),
]
