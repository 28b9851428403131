"""`autograder mark`, used in Chromium by one marker and by two."""

import sqlite3
import sys
from contextlib import closing

import lab
import nbformat
import psutil
import pytest
from classroom import cell, code, grade, save, small_course, text
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from autograder.authoring.sample import answered
from autograder.results.marking import turns
from autograder.results.marking.marks import MarkSheet, read_mark
from autograder.results.marking.questions import questions
from nlpcourse.errors import CourseError

STUDENTS = ["alpha", "beta", "gamma"]


def by_hand(given, name, **roles):
    flags = {"grade": False, "solution": False, "task": False, "locked": False} | roles
    given.metadata.nbgrader = flags | {"grade_id": name, "points": 3, "schema_version": 3}
    return given


def hand_in(course, student, answer):
    homework = course.homework("hw")
    first, second = answered(homework), homework.student_copy("part two")
    first.cells = homework.student_copy("hw").cells if not answer else first.cells
    if answer:
        cell(first, "explanation").source = answer
        second.cells[1].source = f"print('code by {student}')"
        second.cells[1].outputs = [nbformat.v4.new_output("stream", text="it printed this")]
        second.cells.append(text(f"Plot by {student}"))
    for name, notebook in {"hw": first, "part two": second}.items():
        save(course.root / f"submitted/{student}/hw/{name}.ipynb", notebook)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course") / "NLP%202027 (final?)")
    solution = code("### BEGIN SOLUTION\nprint('the model')\n### END SOLUTION")
    task = text("Draw a plot.\n=== BEGIN MARK SCHEME ===\nAxes earn 1.\n=== END MARK SCHEME ===")
    cells = [
        text("Print something."),
        by_hand(solution, "explanation", grade=True, solution=True),
        by_hand(task, "plot", task=True, locked=True),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.masters("hw") / "part two.ipynb")
    for student in STUDENTS:
        hand_in(
            course,
            student,
            rf"By {student}: $\frac12$ <script>a</script> [a](b)" + "\n\nMore." * 80,
        )
    hand_in(course, "blank", "")
    grade(course, "hw", "submitted")
    return course


@pytest.fixture(scope="module")
def server(course, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("server")
    save(scratch / "CONFIG/jupyter_server_config.json", {"ServerApp": {"ip": "127.0.0.2"}})
    command = [sys.executable, "-m", "autograder", "mark"]
    with lab.server(command, scratch, course.root, ["--allow-root"]) as access:
        yield access


@pytest.fixture
def marker(chromium, course, server):
    """Opens a browser of its own on the first answer that waits. Nothing is marked yet."""
    with closing(sqlite3.connect(course.gradebook)) as db, db:
        db.execute("update grade set manual_score = null, needs_manual_grade = auto_score is null")
        db.execute("update comment set manual_comment = null")
    opened = []

    def open_question(row=0):
        opened.append(page := lab.new_page(chromium, height=700))
        page.goto("{}/?token={}".format(*server))
        page.get_by_role("link", name="Mark", exact=True).nth(row).click()
        page.wait_for_selector("form")
        return page

    yield open_question
    for page in opened:
        page.goto(f"{server[0]}/mark")  # which lets go of the open answer
        page.close()


def enter(page, mark, comment=""):
    """With the keyboard alone."""
    expect(page.locator("[name=mark]")).to_be_focused()
    with page.expect_navigation():
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(mark)
        if comment:
            page.keyboard.press("Tab")
            page.keyboard.type(comment)
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")


def stored(course, student, name="explanation", notebook="hw"):
    with Gradebook(course.database_url) as book:
        row = book.find_grade(name, notebook, "hw", student)
        comment = book.find_comment(name, notebook, "hw", student)
        return row.manual_score, row.needs_manual_grade, comment.manual_comment


@pytest.mark.parametrize(
    ("typed", "mark"), [("4,5", 4.5), (" 4.5 ", 4.5), (",5", 0.5), ("6", 6), ("0", 0), ("", None)]
)
def test_a_mark_is_read(typed, mark):
    assert read_mark(typed, 6) == mark


@pytest.mark.parametrize("typed", ["45", "6,01", "-1", "4 5", "4,5,", "4/6", "nan", "1e0", "0_1"])
def test_anything_else_is_refused(typed):
    with pytest.raises(CourseError, match="not a mark|over the maximum"):
        read_mark(typed, 6)


def test_one_marker_goes_through_a_question(course, marker):
    page = marker()
    expect(page.locator("#work math mfrac")).to_be_visible()
    expect(page.locator("#work").locator("script, a")).to_have_count(0)
    for place, words in {
        "#work": "By alpha",
        "#rubric": "2 points for each reason",
        "#question": "Give one reason",
        "#model": "It pools the counts",
        "form": "Save",
    }.items():
        expect(page.locator(place).get_by_text(words).last).to_be_in_viewport()
    enter(page, "35", "Say why.\n</textarea> $x$")
    expect(page.get_by_role("alert")).to_contain_text("35 is over the maximum of 4")
    expect(page.locator("textarea")).to_have_value("Say why.\n</textarea> $x$")
    assert stored(course, "alpha") == (None, True, None)
    enter(page, "3,5")
    assert stored(course, "alpha") == (3.5, False, "Say why.\n</textarea> $x$")
    expect(page.get_by_role("status")).to_contain_text("3.5 / 4")

    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.get_by_role("link", name="Skip").click()
    for student, mark in [("gamma", "0"), ("beta", "4")]:
        expect(page.locator("#work")).to_contain_text(f"By {student}")
        enter(page, mark)
    expect(page.locator("#progress")).to_contain_text("No answer is left")
    rows = grade(course, "hw")
    assert [float(rows[student]["hw/explanation"]) for student in STUDENTS] == [3.5, 4, 0]


def test_two_markers_get_different_answers_and_neither_overwrites_the_other(course, marker):
    first, second = marker(), marker()
    expect(first.locator("#work")).to_contain_text("By alpha")
    expect(second.locator("#work")).to_contain_text("By beta")
    enter(first, "1")
    expect(first.locator("#work")).to_contain_text("By gamma")
    enter(second, "2")
    expect(second.locator("#progress")).to_contain_text("1 open with another marker")

    second.get_by_role("link", name="gamma").click()
    expect(second.locator("form")).to_contain_text("Another marker has this answer open")
    enter(first, "3", "First.")
    enter(second, "oops", "Second.")
    expect(second.get_by_role("alert")).to_contain_text("changed after you opened it")
    first.get_by_role("link", name="Go back to it").click()
    enter(first, "3.5")
    enter(second, "4")
    expect(second.locator("#stored")).to_contain_text("3.5")
    assert stored(course, "gamma") == (3.5, False, "First.")
    enter(second, "4")
    assert stored(course, "gamma") == (4, False, "Second.")


def test_code_and_tasks_in_a_second_notebook_are_marked(course, marker):
    page = marker(row=1)
    expect(page.locator("#work pre")).to_have_text(["print('code by alpha')", "it printed this"])
    expect(page.locator("#model")).to_contain_text("print('the model')")
    enter(page, "2", "Code.")
    page = marker(row=2)
    expect(page.locator("#work .prose")).to_have_text("Plot by alpha")
    expect(page.locator("#question .prose")).to_have_text("Draw a plot.")
    expect(page.locator("#rubric .prose")).to_have_text("Axes earn 1.")
    enter(page, "3", "Task.")
    assert stored(course, "alpha", "explanation", "part two") == (2, False, "Code.")
    assert stored(course, "alpha", "plot", "part two") == (3, False, "Task.")
    assert stored(course, "alpha") == (None, True, None)


def test_work_that_is_replaced_meanwhile_must_be_read_again(course, marker):
    page = marker(row=2)
    student = page.locator("#work .prose").inner_text().split()[-1]
    path = course.autograded(student, "hw") / "part two.ipynb"
    path.write_text(path.read_text().replace("Plot by", "New plot by"))
    enter(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("was replaced")
    assert stored(course, student, "plot", "part two")[0] is None


def test_the_pages_need_the_token_and_listen_on_loopback(chromium, course, marker, server):
    page, stranger = marker(row=1), chromium.new_page()
    stranger.goto(page.url)
    assert "/login" in stranger.url
    fields = page.locator("form").evaluate("form => Object.fromEntries(new FormData(form))")
    assert stranger.request.post(page.url, form=fields | {"mark": "1"}).status == 403
    assert page.request.post(page.url, form=fields | {"mark": "1", "_xsrf": ""}).status == 403
    stranger.close()
    sockets = [each for child in psutil.Process().children() for each in child.net_connections()]
    port = int(server[0].rsplit(":")[-1])
    assert {each.laddr.ip for each in sockets if each.laddr.port == port} == {"127.0.0.1"}


def test_a_second_server_cannot_overwrite_and_an_abandoned_answer_returns(course, monkeypatch):
    question = questions(course, "hw")[0]
    with Gradebook(course.database_url) as one, Gradebook(course.database_url) as other:
        seen = MarkSheet(one.db, question).answers()[0]
        assert MarkSheet(other.db, question).save(seen, None, "Theirs.")
        assert not MarkSheet(one.db, question).save(seen, 1, "Mine.")
        answers = MarkSheet(one.db, question).answers()[:1]
    assert stored(course, "alpha") == (None, True, "Theirs.")
    shared = turns.Turns()
    assert shared.take_next("one", answers, "") and not shared.take_next("other", answers, "")
    monkeypatch.setattr(turns, "HOLD_SECONDS", 0)
    assert shared.take_next("other", answers, "")
