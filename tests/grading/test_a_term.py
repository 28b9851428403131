"""Regrading, marking, lateness and interruptions, on the scaffold's small homework."""

import copy
import subprocess
import sys
import time
from contextlib import contextmanager

import lab
import pytest
from classroom import (
    CONFINEMENT,
    KEEPS_CAPITALS,
    REPOSITORY,
    autograder,
    cell,
    edit_master,
    grade,
    save,
    small_course,
    table,
)
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from autograder.authoring.sample import answered
from autograder.authoring.stock import nbgrader


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path)


def hand_in(course, student, override="", when=None):
    folder = course.root / "submitted" / student / "hw"
    if when:
        save(folder / "timestamp.txt", when.encode())
    return save(folder / "hw.ipynb", answered(course.homework("hw"), override))


@contextmanager
def entry(course, name, student, kind="grade"):
    with Gradebook(course.database_url) as book:
        yield getattr(book, f"find_{kind}")(name, "hw", "hw", student)
        book.db.commit()


def mark(course, student, points, name="explanation"):
    with entry(course, name, student) as row:
        row.manual_score, row.needs_manual_grade = points, False


def add_test(notebook):
    extra = copy.deepcopy(cell(notebook, "count_words-case"))
    extra.id = extra.metadata.nbgrader.grade_id = "count_words-tabs"
    extra.source = "assert count_words('a\\ta') == {'a': 2}"
    notebook.cells.insert(5, extra)


def test_a_regrade_follows_changes_and_keeps_the_instructors_marks(course):
    hand_in(course, "a", KEEPS_CAPITALS)
    hand_in(course, "b")
    assert grade(course, "hw", "submitted")["a"]["score"] == "4"
    mark(course, "a", 3)
    mark(course, "b", 1, "count_words-case")
    with entry(course, "explanation", "a", "comment") as row:
        row.manual_comment = "Good <b>point</b>."

    verdict = course.root / "out/records/b/verdict.json"
    judged_at = verdict.stat().st_mtime_ns
    rows = grade(course, "hw")
    assert (rows["a"]["score"], rows["a"]["status"], rows["b"]["score"]) == ("7", "graded", "5")
    assert verdict.stat().st_mtime_ns == judged_at

    edit_master(course, "hw", add_test)
    hand_in(course, "a")
    rows = grade(course, "hw", "submitted")
    assert (rows["a"]["score"], rows["a"]["max_score"], rows["b"]["score"]) == ("11", "12", "7")
    assert "to mark: explanation" in rows["a"]["status"]  # marked before the notebook changed
    assert "Good &lt;b&gt;point" in (course.root / "out/feedback/a.html").read_text("utf-8")
    assert len(list((course.root / "out/records/a").glob("*.ipynb"))) == 2

    nbgrader(course, "export")
    assert [row["score"] for row in table(course.root / "grades.csv")] == ["11.0", "7.0"]

    edit_master(course, "hw", lambda nb: nb.cells.remove(cell(nb, "count_words-tabs")))
    assert grade(course, "hw")["a"]["score"] == "9"
    edit_master(course, "hw", lambda nb: nb.cells.remove(cell(nb, "count_words-case")))
    said = autograder(course, "grade", "hw", "--out", "out", *CONFINEMENT, fails=True)
    assert "count_words-case is gone" in said


def test_a_blank_resubmission_without_metadata_is_regraded(course):
    path = hand_in(course, "a")
    assert grade(course, "hw", "submitted")["a"]["score"] == "6"
    blank = course.homework("hw").student_copy()
    save(path, blank | {"cells": [each | {"metadata": {}} for each in blank.cells]})
    assert grade(course, "hw", "submitted")["a"]["score"] == "0"


def test_late_work_joins_the_class_and_an_old_download_does_not_undo_it(course):
    homework = course.homework("hw")
    save(course.root / "first/a_1_10_hw.ipynb", answered(homework, KEEPS_CAPITALS))
    save(course.root / "first/b_2_11_hw.ipynb", answered(homework))
    save(course.root / "second/a_LATE_1_12_hw-1.ipynb", answered(homework))
    grade(course, "hw", "first", "--late-penalty", 10)
    for folder in ("second", "first"):
        rows = grade(course, "hw", folder)
        assert {who: row["score"] for who, row in rows.items()} == {"a_1": "5", "b_2": "6"}
    assert grade(course, "hw", "--extend", 1, 1)["a_1"]["score"] == "6"


def test_lateness_goes_by_timestamps_with_extensions(course):
    for student, when in {
        "on-time": "2027-03-01 22:00:00.000000 UTC",
        "a-second-late": "2027-03-01 22:00:01.000000 UTC",
        "three-days": "2027-03-04 10:00:00.000000 UTC",
        "extended": "2027-03-04 10:00:00.000000 UTC",
        "a-month": "2027-04-04 10:00:00.000000 UTC",
        "garbled": "yesterday",
    }.items():
        hand_in(course, student, when=when)
    policy = ["--due", "2027-03-01 17:00-05:00", "--late-penalty", 10, "--extend", "Extended", 2]
    grade(course, "hw", "submitted", *policy)
    rows = grade(course, "hw")
    assert {who: row["score"] for who, row in rows.items()} == {
        "on-time": "6",
        "a-second-late": "5",
        "three-days": "3",
        "extended": "5",
        "a-month": "0",
        "garbled": "6",
    }
    assert "3 days late, 3 points off" in rows["three-days"]["status"]
    assert "lateness is unknown" in rows["garbled"]["status"]
    with Gradebook(course.database_url) as book:
        assert book.find_submission("hw", "three-days").late_submission_penalty == 3
    said = autograder(
        course, "grade", "hw", "--out", "out", "--extend", "extnded", 1, *CONFINEMENT, fails=True
    )
    assert "Did you mean extended" in said


def test_a_killed_run_resumes(course):
    for number in range(30):
        hand_in(course, f"s{number}", KEEPS_CAPITALS if number % 2 else "")
    command = [sys.executable, "-m", "autograder", "grade", "hw", "submitted", "--out", "out"]
    with subprocess.Popen([*command, "--jobs=1", *CONFINEMENT], cwd=course.root) as run:
        while not (done := list(course.root.glob("out/records/*/verdict.json"))):
            assert run.poll() is None
            time.sleep(0.02)
        run.kill()
    assert not (course.root / "out/grades.csv").exists()
    judged_at = done[0].stat().st_mtime_ns
    rows = grade(course, "hw", "submitted")
    assert [rows[f"s{number}"]["score"] for number in range(30)] == ["6", "4"] * 15
    assert done[0].stat().st_mtime_ns == judged_at


def test_a_later_unreadable_file_does_not_erase_a_score(course):
    hand_in(course, "a")
    grade(course, "hw", "submitted")
    save(course.root / "late/a/hw.pdf", b"%PDF")
    row = grade(course, "hw", "late")["a"]
    assert row["score"] == "6" and "also handed in a/hw.pdf" in row["status"]
    nbgrader(course, "autograde", "hw", "--force")


def test_an_instructors_slip_is_refused_and_leaves_no_trace(course):
    def refusal(*arguments):
        return autograder(
            course, "grade", "hw", *arguments, "--out", "out", *CONFINEMENT, fails=True
        )

    notebook = answered(course.homework("hw"))
    save(course.root / "in/A_1_assignsubmission_file/hw.ipynb", notebook)
    save(course.root / "late/B_2_assignsubmission_file/hw.ipynb", notebook)
    save(
        course.root / "mine.csv", b"Identifier,Status,Grade\nParticipant 1,Submitted - 1 sec late,"
    )
    save(course.root / "other.csv", b"id,essay\nsomeone,")
    for number in range(5):
        save(course.root / f"bpe/s{number}.ipynb", REPOSITORY.homework("bpe").student_copy())
    REPOSITORY.copy_to(course.root, "bpe")

    before = grade(course, "hw", "in", "--roster", "mine.csv", "--late-penalty", 10)
    assert before["A_1"]["score"] == "5"
    assert "the course itself" in refusal(".")
    assert "wrong homework: bpe" in refusal("bpe")
    assert "pass it with --roster" in refusal("late")
    assert "No student matches" in refusal("--roster", "other.csv", "--column", "essay")
    assert grade(course, "hw") == before


def test_an_edited_table_is_kept(course):
    hand_in(course, "a")
    grade(course, "hw", "submitted")
    (course.root / "out/grades.csv").write_text("my own marks")
    assert grade(course, "hw")["a"]["score"] == "6"
    assert (course.root / "out/grades-edited-1.csv").read_text() == "my own marks"


def test_a_faulty_test_stops_grading_before_any_grade_is_recorded(course):
    hand_in(course, "a")
    edit_master(course, "hw", lambda nb: cell(nb, "count_words-case").update(source="undefined"))
    said = autograder(course, "grade", "hw", "submitted", "--out", "out", *CONFINEMENT, fails=True)
    assert "The solution itself fails the test count_words-case" in said
    assert not (course.root / "autograded").exists()


def test_last_terms_outputs_earn_nothing(course):
    def cases_of(seed):
        (course.root / "term-seed.txt").write_text(seed)
        namespace = {}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("NLPCOURSE_TERM_SEED", seed)
            exec(cell(course.homework("hw").master(), "setup").source, namespace)
            return list(namespace["_word_cases"]("basic", ["gene", "cell", "drug"]))

    memorised = {each.arguments[0]: each.gives for each in cases_of("last year")}
    memorised |= {"": {}, "a b a": {"a": 2, "b": 1}}
    hand_in(course, "a", f"def count_words(text): return {memorised}[text]")
    assert grade(course, "hw", "submitted")["a"]["score"] == "4"
    (course.root / "term-seed.txt").write_text("this year")
    assert grade(course, "hw", "--force")["a"]["score"] == "0"


def test_a_mark_from_formgrader_reaches_the_upload_and_the_feedback(chromium, tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course") / "NLP%202027 (final?)")
    notebook = answered(course.homework("hw"))
    attack = "document.title = 'ran'"
    cell(notebook, "explanation").source = (
        f'Use <unk> if $x^2$. <script>{attack}</script> <img src=x onerror="{attack}"> '
        f"[link](javascript:{attack.replace(' ', '')}) ![gone](attachment:none.png)"
    )
    html = {"output_type": "display_data", "data": {"text/html": f"<script>{attack}</script>"}}
    cell(notebook, "count_words").outputs = [html]
    notebook.cells.insert(0, {"cell_type": "raw", "source": f"<script>{attack}</script>"})
    save(course.root / "in/a.ipynb", notebook)
    save(course.root / "roster.csv", b"ID,hw\na,\n")
    grade(course, "hw", "in", "--roster", "roster.csv")

    command = [sys.executable, "-m", "autograder", "mark"]
    with lab.server(command, tmp_path_factory.mktemp("server"), course.root) as (address, token):
        page = lab.new_page(chromium)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/?token={token}")
        page.get_by_role("link", name="Formgrader").click()
        page.get_by_role("link", name="hw", exact=True).click()
        page.wait_for_url("**/gradebook/hw*")
        page.locator("tbody").get_by_role("link", name="hw", exact=True).click()
        page.get_by_role("link", name="Submission #1").click()
        expect(page.locator("#count_words-basic")).to_have_attribute("placeholder", "4")
        answer = page.locator(".nbgrader_cell", has=page.locator("#explanation"))
        expect(answer).to_contain_text("unk>")
        expect(answer.locator(".panel-body").locator("script, img, a")).to_have_count(0)
        expect(answer.locator("math msup")).to_be_visible()
        expect(page.locator("script[src^=http]")).to_have_count(0)
        for field, text, saved, shown in [
            ("#explanation", "2,5", "grade", "2.5"),
            ("#explanation", "9,5", "grade", "2.5"),
            ("#explanation", "three", "grade", "2.5"),
            ("#explanation-comment", "Say why.", "comment", "Say why."),
        ]:
            with page.expect_response(f"**/api/{saved}/*"):
                page.locator(field).select_text()
                page.keyboard.type(text)
                page.locator(field).blur()
            expect(page.locator(field)).to_have_value(shown)
        assert page.title() != "ran"
        cookies = {each["name"]: each["value"] for each in page.context.cookies()}
        autograde = f"{address}/formgrader/api/submission/hw/a/autograde"
        reply = page.request.post(autograde, headers={"X-XSRFToken": cookies["_xsrf"]}).json()
        assert not reply["success"] and "unconfined" in reply["error"]
        page.close()

    assert grade(course, "hw")["a"]["status"] == "graded"
    assert table(course.root / "out/upload.csv") == [{"ID": "a", "hw": "8.5"}]
    assert "Say why." in (course.root / "out/feedback/a.html").read_text("utf-8")
