import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from classroom import (
    CONFINEMENT,
    REPOSITORY,
    attention,
    autograder,
    cell,
    code,
    edit_master,
    master_path,
    save,
    small_course,
    table,
)

from autograder.authoring.leaks import leaks
from autograder.course import Course


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path)


def replace_in(name, old, new):
    def change(notebook):
        assert old in cell(notebook, name).source
        cell(notebook, name).source = cell(notebook, name).source.replace(old, new)

    return change


def test_a_new_homework_verifies_and_is_never_overwritten(tmp_path):
    course = Course(tmp_path)
    autograder(course, "new", "week-1")
    assert "stock nbgrader agrees" in autograder(course, "verify", *CONFINEMENT)
    assert "there already" in autograder(course, "new", "week-1", fails=True)
    assert "A name takes" in autograder(course, "new", "../up", fails=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (replace_in("count_words-case", "HIDDEN TESTS", "HIDDEN TEST"), "mistyped marker"),
        (replace_in("count_words-case", "HIDDEN TESTS", "hidden tests"), "mistyped marker"),
        (replace_in("count_words", "### END SOLUTION", ""), "no end solution"),
        (lambda nb: cell(nb, "count_words").metadata.clear(), "non-solution cell"),
        (
            lambda nb: nb.cells.append(
                code(cell(nb, "count_words").source.replace("###", "#").replace("SOLUTION", ""))
            ),
            "holds the answer from cell 4",
        ),
        (lambda nb: nb.metadata.update(note=cell(nb, "explanation").source), "metadata or output"),
    ],
)
def test_release_refuses_a_leak_and_keeps_the_last_copy(course, change, message):
    released = course.student_folder("hw") / "hw.ipynb"
    before = released.read_bytes()
    edit_master(course, "hw", change)
    assert message in autograder(course, "release", fails=True)
    assert released.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "message"),
    [("hw-Copy1.ipynb", "released as it is"), ("hw.bak", "holds a hidden test")],
)
def test_release_refuses_a_stray_copy_of_the_master(course, name, message):
    master_path(course, "hw").with_name(name).write_bytes(master_path(course, "hw").read_bytes())
    assert message in autograder(course, "release", "hw", fails=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (replace_in("count_words", "+ 1", "+ 2"), "FAIL  the solution earns 0 of 6"),
        (lambda nb: cell(nb, "count_words-case").update(source="pass"), "FAIL  the blank earns 2"),
        (
            lambda nb: cell(nb, "count_words-case").update(source="count_words('');"),
            "FAIL  'Keeps capitals' loses 0",
        ),
    ],
)
def test_verify_finds_a_faulty_homework(course, change, message):
    edit_master(course, "hw", change)
    assert message in autograder(course, "verify", "--quick", *CONFINEMENT, fails=True)


def test_verify_finds_mistakes_that_the_probes_cannot_tell_apart(course):
    bank = course.bank("hw") / "wrong.py"
    bank.write_text(bank.read_text().replace('("a b a",), ("To be to",), ("x  X x y",)', '("a",)'))
    said = autograder(course, "verify", "--quick", *CONFINEMENT, fails=True)
    assert "FAIL  'Counts each word once' loses 6 on count_words, but is diagnosed as" in said


def test_the_wrong_folder_is_named(tmp_path):
    assert "no homework in" in autograder(Course(tmp_path), "release", fails=True)
    assert "run this in the course folder" in autograder(
        Course(tmp_path), "release", "bpe", fails=True
    )


def test_the_bundle_runs_the_course_and_holds_no_answers(tmp_path):
    autograder(REPOSITORY, "bundle", tmp_path / "b.zip", "--only", "bpe")
    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        files = {Path(name): archive.read(name) for name in archive.namelist()}
    assert {Path("nlpcourse/run.py"), Path("nlpcourse/notebooks/homework/bpe/bpe.ipynb")} <= set(
        files
    )
    assert {path.parts[3] for path in files if "homework" in path.parts} == {"bpe"}
    assert not {"solutions", "banks", "tests", "term-seed.txt"} & {path.parts[1] for path in files}
    assert leaks(REPOSITORY.homework("bpe"), files) == []

    for path, content in files.items():
        save(tmp_path / path, content)
    command = [sys.executable, "-m", "nlpcourse", "--help"]
    subprocess.run(command, cwd=tmp_path / "nlpcourse", check=True)
    package = {
        path.relative_to(REPOSITORY.root) for path in REPOSITORY.root.glob("nlpcourse/**/*.py")
    }
    assert {"nlpcourse" / path for path in package} <= set(files)


def test_the_demo_names_who_needs_attention_and_its_commands_work_as_printed(tmp_path):
    said = autograder(Course(tmp_path), "demo", "my class", *CONFINEMENT)
    sample = Course(tmp_path / "my class")
    scores = {row["Student"]: row["sample (1)"] for row in table(sample.root / "grades/upload.csv")}
    chosen = ("fullmarks", "late", "endlessloop", "absent")
    assert [scores[name] for name in chosen] == ["6", "5", "0", ""]
    noted = {
        line.partition("_")[0].partition(":")[0]: line
        for line in attention(sample, "grades").splitlines()
    }
    reasons = {"absent": "no submission", "blank": "a blank", "endlessloop": "time limit"}
    reasons |= {"peeker": "tried to read", "resubmitter": "after you marked", "cutshort": "damaged"}
    assert all(reason in noted[student] for student, reason in reasons.items())
    assert "fullmarks" not in noted

    enter, mark, again = [line.strip() for line in said.split("real class:")[1].splitlines()[2:5]]
    script = f"{enter} && {mark} --help && {again}"
    subprocess.run(
        script, shell=True, check=True, cwd=tmp_path, env=os.environ | {"PATH": os.defpath}
    )
    assert "not empty" in autograder(Course(tmp_path), "demo", "my class", fails=True)


def test_the_report_links_mistakes_to_students_and_fits_a_phone(tmp_path, chromium):
    autograder(Course(tmp_path), "demo", *CONFINEMENT)
    page = chromium.new_page()
    for width in (1200, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((tmp_path / "sample-class/grades/report.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.get_by_text("These scores are not final").is_visible()
    mistake = page.locator("details", has_text="Keeps capitals")
    mistake.evaluate("details => details.open = true")
    mistake.get_by_role("link").first.click()
    assert "Keeps capitals" in page.inner_text("body")
    page.close()
