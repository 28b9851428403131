"""A course as format 1 left it. Every later release must still open it, with all that it holds.

The zip has the scaffold's homework, a gradebook with marks and a comment, and a results folder that
was graded with a roster, a due date, a late penalty, an extension and a resubmission.
"""

import zipfile
from pathlib import Path

import pytest
from classroom import CONFINEMENT, autograder, grade, table

from autograder.course import Course


@pytest.fixture
def course(tmp_path):
    zipfile.ZipFile(Path(__file__).with_name("course-format-1.zip")).extractall(tmp_path)
    return Course(tmp_path)


def refusal(course, name="hw"):
    return autograder(course, "grade", name, "--out", "out", *CONFINEMENT, fails=True)


def test_it_regrades_to_the_same_scores_with_its_marks_and_options(course):
    before, upload = (table(course.root / "out" / name) for name in ("grades.csv", "upload.csv"))
    assert [row["score"] for row in before] == ["6", "3", "0", "9"]
    for download in ([], ["first"]):  # the first download must not undo the resubmission
        rows = grade(course, "hw", *download)
        assert [row | {"status": ""} for row in rows.values()] == [
            r | {"status": ""} for r in before
        ]
        assert table(course.root / "out/upload.csv") == upload
    assert rows["marked"]["status"] == "graded"
    assert "Say why." in (course.root / "out/feedback/marked.html").read_text("utf-8")
    assert not list(course.root.glob("out/*edited*"))
    assert grade(course, "hw", "first", out="new")["marked"]["score"] == "9"


@pytest.mark.parametrize(
    ("lost", "said"), [("gradebook.db", "no entry"), ("term-seed.txt", "seed")]
)
def test_what_it_lost_is_missed_even_after_another_command(course, lost, said):
    (course.root / lost).unlink()
    autograder(course, "release", fails=lost == "term-seed.txt")
    assert said in refusal(course)


def test_a_later_format_or_another_homework_is_refused(course):
    autograder(course, "new", "other")
    assert "holds results of hw" in refusal(course, "other")
    settings = course.root / "out/settings.json"
    settings.write_text(settings.read_text().replace('"format": 1', '"format": 99'))
    assert "a later release" in refusal(course)
