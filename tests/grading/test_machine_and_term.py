"""Faults of the machine, and an instructor's slips, never become a student's mark."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from classroom import (
    CONFINEMENT,
    KEEPS_CAPITALS,
    REPOSITORY,
    attention,
    autograder,
    cell,
    edit_master,
    grade,
    save,
    small_course,
    table,
)
from nbgrader.api import Gradebook

from autograder.authoring.sample import answered
from autograder.judging.pool import run_all

RIGHT = "def count_words(t): return {w: t.lower().split().count(w) for w in t.lower().split()}"
COMMAND = [sys.executable, "-m", "autograder", "grade", "hw", "in", "--out", "out", *CONFINEMENT]


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path / "course")


def hand_in(course, student, override="", folder="in", when=None):
    if when:
        save(course.root / folder / student / "timestamp.txt", when.encode())
    save(course.root / folder / student / "hw.ipynb", answered(course.homework("hw"), override))


def mark(course, student, points):
    with Gradebook(course.database_url) as book:
        row = book.find_grade("explanation", "hw", "hw", student)
        row.manual_score, row.needs_manual_grade = points, False
        book.db.commit()


def refusal(course, out="out"):
    """What the command says. It must leave every file as it was."""
    folders = (course.root, course.root / out)

    def files():
        return {p: p.read_bytes() for folder in folders for p in folder.rglob("[!.]*.*")}

    before = files()
    said = autograder(course, "grade", "hw", "--out", out, *CONFINEMENT, fails=True)
    assert files() == before
    return said


def can_mount():
    return shutil.which("unshare") and not subprocess.call(["unshare", "-rm", "true"])


@pytest.mark.skipif(not can_mount(), reason="a small disk needs a mount namespace")
@pytest.mark.parametrize("writing", ["open('a', 'wb').write(bytes(2**23))", "swallowing()"])
def test_a_full_temporary_folder_gives_no_verdict_and_a_rerun_mends_it(course, tmp_path, writing):
    swallowing = (
        "def swallowing():\n    try: open('a', 'wb').write(bytes(2**23))\n"
        "    except OSError: return False\n    return True"
    )
    hand_in(course, "a", f"{swallowing}\n{RIGHT.replace('return', f'return {writing} and')}")
    hand_in(course, "b")
    (small := tmp_path / "small").mkdir()
    script = 'mount -t tmpfs -o size=4m none "$TMPDIR" && exec "$@" --jobs=1'
    command = ["unshare", "-rm", "sh", "-c", script, "sh", *COMMAND]
    assert subprocess.call(command, cwd=course.root, env=os.environ | {"TMPDIR": str(small)}) == 1
    a, b = table(course.root / "out/grades.csv")
    assert (a["score"], b["score"]) == ("", "6") and a["status"].startswith("not graded")
    assert "a: not graded" in attention(course)
    assert not (course.root / "out/records/a/verdict.json").exists()
    assert grade(course, "hw")["a"]["score"] == "6"


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the worker by its folder")
@pytest.mark.parametrize("victim", ["the worker", "its parent", "the examiner"])
def test_a_process_that_is_killed_from_outside_costs_no_marks(course, victim):
    waits = "import os, time\nopen('waiting', 'w').close()\ntime.sleep(1)"
    hand_in(course, "a", f"{waits}\n{RIGHT}")
    kills, run = 0, psutil.Popen([*COMMAND, "--jobs=1"], cwd=course.root)
    while run.poll() is None:
        with suppress(psutil.Error):
            for each in run.children(recursive=True):
                if os.path.exists(f"/proc/{each.pid}/cwd/waiting"):
                    line = dict(
                        zip(["the worker", "its parent", "the examiner"], [each, *each.parents()])
                    )
                    line[victim].kill()
                    kills += 1
        time.sleep(0.05)
    [row] = table(course.root / "out/grades.csv")
    assert kills and row["score"] == "" and row["status"].startswith("not graded")
    assert grade(course, "hw")["a"]["score"] == "6"


def test_a_job_that_kills_its_process_spoils_no_other():
    results = list(run_all(eval, ["1", "__import__('os')._exit(1)", "1 / 0", "4"], processes=2))
    kinds = [type(result).__name__ for result in results[1:3]]
    assert kinds == ["BrokenProcessPool", "ZeroDivisionError"]
    assert (results[0], results[3]) == (1, 4)


def test_a_change_to_the_library_regrades_and_so_does_force(course, tmp_path):
    copy = tmp_path / "packages"
    for package in ("nlpcourse", "autograder"):
        shutil.copytree(REPOSITORY.root / package, copy / package)
    hand_in(course, "a")

    def judged_at(*options):
        environment = os.environ | {"PYTHONPATH": str(copy)}
        subprocess.run([*COMMAND, *options], cwd=course.root, env=environment, check=True)
        return (course.root / "out/records/a/verdict.json").stat().st_mtime_ns

    first = judged_at()
    assert judged_at() == first
    with (copy / "nlpcourse/bpe/__init__.py").open("a") as file:
        file.write("EDITED = True\n")
    assert first < judged_at() < judged_at("--force")


def test_an_old_download_does_not_undo_a_resubmission(course):
    hand_in(course, "a", KEEPS_CAPITALS, "first")
    hand_in(course, "a", "", "late")
    for folder, score in [("first", "4"), ("late", "6"), ("first", "6"), ("late", "6")]:
        assert grade(course, "hw", folder)["a"]["score"] == score
    assert "a: also handed in" in attention(course)


def test_a_student_may_go_back_to_an_earlier_version_with_a_later_timestamp(course):
    for day, override, score in [(1, "", "6"), (2, KEEPS_CAPITALS, "4"), (3, "", "6")]:
        hand_in(course, "a", override, when=f"2027-03-0{day} 12:00:00 UTC")
        assert grade(course, "hw", "in")["a"]["score"] == score


def test_options_belong_to_their_results_folder_and_marks_carry_over(course):
    hand_in(course, "a", when="2027-03-04 12:00:00 UTC")
    late = ["--due", "2027-03-01 12:00+00:00", "--late-penalty", 10, "--extend", "a", 1]
    assert grade(course, "hw", "in", *late)["a"]["score"] == "4"
    mark(course, "a", 4)
    row = grade(course, "hw", "in", out="new")["a"]
    assert (row["score"], row["status"]) == ("10", "graded")
    assert grade(course, "hw")["a"]["score"] == "8"


def test_two_sections_keep_their_own_due_dates_and_namesakes(course):
    for section, override in [("a", ""), ("b", KEEPS_CAPITALS)]:
        hand_in(course, "alex", override, section, when="2027-03-02 12:00:00 UTC")
    grade(course, "hw", "a", "--due", "2027-03-01 12:00+00:00", "--late-penalty", 10, out="A")
    mark(course, "alex", 4)
    grade(course, "hw", "b", "--due", "2027-03-05 12:00+00:00", "--late-penalty", 10, out="B")
    assert "there this is alex (2)" in attention(course, "B")
    mark(course, "alex (2)", 1)
    assert [grade(course, "hw", out=out)["alex"]["score"] for out in "AB"] == ["9", "5"]


def test_what_was_entered_in_the_gradebook_serves_and_stays(course):
    hand_in(course, "a", when="2027-03-04 12:00:00 UTC")
    grade(course, "hw", "in")
    with Gradebook(course.database_url) as book:
        book.update_or_create_assignment("hw", duedate="2027-03-01 12:00:00 UTC")
        book.grant_extension("hw", "a", days=2)
    assert grade(course, "hw", "--late-penalty", 10)["a"]["score"] == "5"
    assert grade(course, "hw", "--due", "2027-04-01", "--extend", "a", 0)["a"]["score"] == "6"
    with Gradebook(course.database_url) as book:
        assert str(book.find_submission("hw", "a").duedate) == "2027-03-03 12:00:00"


@pytest.mark.parametrize(("points", "total"), [(1, "7"), (0, "6")])
def test_a_mark_never_exceeds_points_that_were_lowered(course, points, total):
    hand_in(course, "a")
    save(course.root / "roster.csv", b"Student,ID,Section,hw\nPoints Possible,,,100\na,1,x,")
    grade(course, "hw", "in", "--roster", "roster.csv")
    mark(course, "a", 4)
    edit_master(
        course, "hw", lambda nb: cell(nb, "explanation").metadata.nbgrader.update(points=points)
    )
    row = grade(course, "hw")["a"]
    assert row["score"] == row["max_score"] == total
    assert f"the mark 4 for explanation counts as {points}" in attention(course)
    assert table(course.root / "out/upload.csv")[1]["hw"] == "100"
    edit_master(course, "hw", lambda nb: cell(nb, "explanation").metadata.nbgrader.update(points=4))
    assert grade(course, "hw")["a"]["score"] == "10"


def test_results_without_their_gradebook_are_refused(course, tmp_path):
    hand_in(course, "a")
    grade(course, "hw", "in")
    other = small_course(tmp_path / "other")
    hand_in(other, "a")
    grade(other, "hw", "in")
    assert "is another one" in refusal(other, course.root / "out")

    book = course.gradebook.rename(tmp_path / "kept.db")
    assert "gradebook.db is missing" in refusal(course)
    autograder(course, "release")
    assert "is another one" in refusal(course)
    course.gradebook.write_bytes(b"damaged" * 1000)
    assert "cannot be used" in refusal(course)
    book.replace(course.gradebook)
    moved = course.root.rename(tmp_path / "moved")
    assert grade(type(course)(moved), "hw")["a"]["score"] == "6"


def test_a_lost_or_changed_seed_is_refused_with_the_remedy(course):
    hand_in(course, "a")
    grade(course, "hw", "in")
    seed = course.root / "term-seed.txt"
    seed.unlink()
    assert "is missing. The hidden tests" in refusal(course)
    assert "put back your copy" in autograder(course, "release", fails=True)
    seed.write_text(" \n")
    assert "is empty" in refusal(course)
    seed.write_text("another phrase")
    assert "graded with another term-seed.txt" in refusal(course)
    assert grade(course, "hw", "--force")["a"]["score"] == "6"


@pytest.mark.parametrize("name", ["NLP (final?)", "NLP%202027", "a #1 [b] {c} é"])
def test_a_course_folder_may_have_any_name(tmp_path, name):
    course = small_course(tmp_path / name)
    hand_in(course, "a")
    assert grade(course, "hw", "in")["a"]["score"] == "6"
    assert [path.name for path in tmp_path.iterdir()] == [name] and course.gradebook.stat().st_size


def test_a_blank_that_earns_marks_is_reported_and_one_that_earns_all_stops(course):
    hand_in(course, "a")
    edit_master(course, "hw", lambda nb: cell(nb, "count_words-case").update(source="pass"))
    said = "A blank notebook earns 2 of 6 automatic marks, from count_words-case."
    assert said in autograder(course, "release")
    grade(course, "hw", "in")
    grade(course, "hw")
    assert said in attention(course)

    edit_master(course, "hw", lambda nb: cell(nb, "count_words-basic").update(source="pass"))
    before = (course.root / "out/grades.csv").read_bytes()
    for command in (["release"], ["grade", "hw", "--out", "out", *CONFINEMENT]) * 2:
        assert "earns all the automatic marks" in autograder(course, *command, fails=True)
    assert (course.root / "out/grades.csv").read_bytes() == before


def test_a_homework_beside_its_near_twin_is_graded(course):
    shutil.copytree(course.masters("hw"), course.masters("last-term"))
    hand_in(course, "before-the-edit")
    edit_master(course, "hw", lambda nb: cell(nb, "title").update(source="# A new title"))
    hand_in(course, "after-the-edit")
    rows = grade(course, "hw", "in")
    assert [row["score"] for row in rows.values()] == ["6", "6"]
    assert attention(course) == "before-the-edit: graded as hw, though it is more like last-term"


def test_an_older_results_folder_does_not_undo_a_resubmission_in_the_gradebook(course):
    hand_in(course, "a", KEEPS_CAPITALS)
    for out in ("old", "new"):
        grade(course, "hw", "in", out=out)
    hand_in(course, "a", folder="late")
    grade(course, "hw", "late", out="new")
    mark(course, "a", 4)
    assert "for a later version" in grade(course, "hw", out="old")["a"]["status"]
    row = grade(course, "hw", out="new")["a"]
    assert row["score"] == "10" and "to mark" not in row["status"]


def test_emails_keep_namesakes_apart_whose_files_are_identical(course):
    hand_in(course, "lee")
    for section in "ab":
        save(course.root / "roster.csv", f"id,email\nlee,{section}@example.org".encode())
        grade(course, "hw", "in", "--roster", "roster.csv", out=section)
    mark(course, "lee", 4)
    assert [grade(course, "hw", out=out)["lee"]["score"] for out in "ab"] == ["10", "6"]


def test_the_column_is_remembered_and_a_grade_typed_in_the_lms_stays(course):
    def upload(present, *options):
        save(course.root / "roster.csv", f"id,Task 1,hw reflection\na,{present},".encode())
        grade(course, "hw", "in", "--roster", "roster.csv", *options)
        return list(table(course.root / "out/upload.csv")[0].values())[1:]

    hand_in(course, "a")
    assert upload("", "--column", "Task 1") == ["6", ""]  # provisional, and never uploaded
    mark(course, "a", 4)
    assert upload("-") == ["10", ""]
    assert upload("6") == ["6", ""]
    assert autograder(course, "term").splitlines()[1].endswith("hw: 6")
