"""The zip's two scripts, run in Gradescope's layout under a temporary root."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from classroom import (
    CAN_CONFINE,
    autograder,
    cell,
    code,
    edit_master,
    grade,
    needs_confinement,
    save,
    small_course,
    verdict,
)

from autograder.bank import solved
from autograder.course import Course

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

RIGHT = "def count_words(text):\n    words = text.lower().split()\n    {}\n"
RIGHT += "    return {{word: words.count(word) for word in words}}"
NO_LANDLOCK = "\n\ndef landlock_version():\n    return 0\n"


class Image:
    """What Gradescope builds from the zip. This environment stands for the one to install."""

    def __init__(self, folder, course, *options):
        autograder(course, "gradescope", "hw", "--out", folder / "hw.zip", *options)
        self.root, self.public = folder / "autograder", folder / "opt" / "nlpcourse"
        shutil.unpack_archive(folder / "hw.zip", self.root / "source")
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(0o755)
        self.public.mkdir(parents=True)
        (self.public / "environment").symlink_to(sys.prefix)

    def build(self):
        return self._run("bash", self.root / "source" / "setup.sh")

    def hand_in(self, files):
        """results.json, or None if there is none."""
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        for folder in ("submission", "results"):
            (self.root / folder).mkdir(exist_ok=True)
        for name, content in files.items():
            save(self.root / "submission" / name, content)
        self.last, path = self._run("./run_autograder"), self.root / "results" / "results.json"
        assert (self.last.returncode == 0) == path.exists(), self.last.stderr
        return json.loads(path.read_bytes()) if path.exists() else None

    def build_without_landlock(self, built):
        shutil.copytree(built.public / "library", self.public / "library")
        with (self.public / "library/autograder/sandbox/confine.py").open("a") as file:
            file.write(NO_LANDLOCK)

    def _run(self, *command):
        kept = {name: value for name, value in os.environ.items() if name.startswith("OPENBLAS")}
        environment = kept | {"PATH": os.defpath}
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True
        )


def graded_cell(source, name, **flags):
    made = code(source)
    made.id = name
    made.metadata.nbgrader = {"grade": False, "solution": False, "locked": False, **flags}
    made.metadata.nbgrader.update(grade_id=name, schema_version=3, task=False)
    return made


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """The scaffold, and a second notebook with a data file and plain tests."""
    course = small_course(tmp_path_factory.mktemp("course"))
    test = (
        "assert total() > 0\n### BEGIN HIDDEN TESTS\nassert total() == 4242\n### END HIDDEN TESTS"
    )
    answer = "def total():\n    ### BEGIN SOLUTION\n    return int(open('data/n.txt').read())\n"
    cells = [
        graded_cell(f"{answer}    ### END SOLUTION", "total", solution=True),
        graded_cell(test, "total-test", grade=True, locked=True, points=3),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course.masters("hw") / "plain.ipynb")
    save(course.masters("hw") / "data" / "n.txt", b"4242")
    return course


@pytest.fixture(scope="module")
def image(course, tmp_path_factory):
    built = Image(tmp_path_factory.mktemp("image"), course)
    setup = built.build()
    assert "The solution earns 9 points." in setup.stdout, setup.stderr
    return built


def work(course, first="pass", total=""):
    homework = course.homework("hw")
    return {
        "hw.ipynb": solved(homework, RIGHT.format(first), "hw"),
        "plain.ipynb": solved(homework, total, "plain"),
    }


def scores(results):
    return [test["score"] for test in results["tests"] if "score" in test]


def seen_at_once(results):
    return results | {"tests": [t for t in results["tests"] if t["visibility"] == "visible"]}


def out_of_reach(image):
    """A statement that fails unless our files are shut to it."""
    save(image.root / "submission_metadata.json", {"previous_submissions": []})
    tries = [("source/homework.json", "r"), ("submission_metadata.json", "r")]
    tries = [(str(image.root / name), mode) for name, mode in [*tries, ("results/mine.json", "w")]]
    return (
        f"for path, mode in {tries}:\n"
        "        try: open(path, mode)\n"
        "        except PermissionError: continue\n"
        "        raise RuntimeError(path)"
    )


def test_the_zip_has_the_form_that_gradescope_asks_for(course):
    said = autograder(course, "gradescope", "hw", "--package", "nltk")
    assert "Autograder points: 9" in said and "hw/explanation (4)" in said
    with zipfile.ZipFile(course.root / "dist" / "hw-gradescope.zip") as archive:
        for script in ("setup.sh", "run_autograder"):
            assert archive.read(script).startswith(b"#!") and b"\r" not in archive.read(script)
            assert archive.getinfo(script).external_attr >> 16 & 0o100
        required = archive.read("requirements.txt").decode().splitlines()
    assert "nltk" in required and not any(each.startswith("nlpcourse") for each in required)


def test_bad_requests_are_refused(course):
    said = autograder(course, "gradescope", "hw", "--package", "not installed", fails=True)
    assert "is not installed here" in said
    said = autograder(course, "gradescope", "hw", "--out", "solutions/hw/a.zip", fails=True)
    assert "goes to students" in said


@needs_confinement
def test_scores_and_messages_are_those_of_the_grade_command(course, image):
    wrong = work(course, "words = text.split()", "from helper import total")
    files = {
        "my work (2).ipynb": wrong["hw.ipynb"],
        "plain.ipynb": wrong["plain.ipynb"],
        "helper.py": b"def total():\n    return int(open('data/n.txt').read())",
    }
    results = image.hand_in(files)
    for name, content in files.items():
        save(course.root / "class" / "alpha" / name, content)
    grade(course, "hw", "class")
    ours, tests = verdict(course, "alpha"), ["hw/count_words-basic", "hw/count_words-case"]
    tests.append("plain/total-test")
    assert scores(results) == [ours["scores"][name] for name in tests] == [4, 0, 3]
    later = [test["output"] for test in results["tests"] if "score" in test]
    assert later == [ours["messages"].get(name, "") for name in tests]
    visible = seen_at_once(results)["tests"]
    assert [test["status"] for test in visible] == ["passed", "failed", "passed"]
    assert "To to" in visible[1]["output"]
    assert results["output_format"] == results["test_output_format"] == "text"


@needs_confinement
def test_notebooks_under_any_names_are_one_students(course, image):
    first, second = work(course).values()
    results = image.hand_in({"a.ipynb": first, "b.ipynb": second, "old.ipynb": b"{"})
    assert scores(results) == [4, 2, 3]
    assert "folder" not in results["output"]


@needs_confinement
def test_nothing_hidden_can_be_read_or_shows_before_publication(course, image):
    right = image.hand_in(work(course, out_of_reach(image)))
    telling = "if 'gene' in text.lower(): open('/' + text)"
    prying = image.hand_in(work(course, telling, "def total(): return 1"))
    assert (scores(right), scores(prying)) == ([4, 2, 3], [0, 0, 0])
    assert seen_at_once(prying) == seen_at_once(right)
    assert "score" not in right and right["stdout_visibility"] == "hidden"
    assert not scores(seen_at_once(right))


@needs_confinement
@pytest.mark.parametrize(
    ("files", "said"), [({}, "No notebook"), ({"hw.ipynb": b'{"cells": ['}, "damaged")]
)
def test_an_unusable_file_is_explained_at_once(image, files, said):
    results = image.hand_in(files)
    assert said in results["output"] and results["score"] == 0


@needs_confinement
def test_a_fault_of_the_machine_is_no_grade(course, image):
    save(image.root / "results" / "results.json", {"score": 9})
    assert image.hand_in(work(course, "raise OSError(28, 'No space left on device')")) is None
    assert "No grade was given" in image.last.stderr


def test_without_confinement_nothing_runs(course, image, tmp_path):
    built, image = image, Image(tmp_path, course)
    image.build_without_landlock(built)
    assert image.hand_in(work(course, f"open({str(tmp_path / 'ran')!r}, 'w')")) is None
    assert "--unconfined" in image.last.stderr and not (tmp_path / "ran").exists()


@pytest.mark.skipif(not CAN_CONFINE or os.geteuid() != 0, reason="it needs root and libseccomp")
def test_when_told_to_it_runs_as_an_unprivileged_user(course, image, tmp_path):
    built, image = image, Image(tmp_path, course, "--unconfined")
    image.build_without_landlock(built)
    checks = [
        "import os, socket",
        "assert os.getuid() == 65534",
        "try: socket.socket()",
        "except PermissionError: open('own.txt', 'w')",
        "else: raise RuntimeError('a socket')",
        out_of_reach(image),
    ]
    assert scores(image.hand_in(work(course, "\n    ".join(checks)))) == [4, 2, 3]
    assert image.root.stat().st_mode & 0o077 == 0


def test_the_build_fails_if_the_solution_does(tmp_path):
    def spoil(master):
        cell(master, "count_words-case").source += "\nimport a_missing_package"

    small_course(tmp_path / "course")
    edit_master(course := Course(tmp_path / "course"), "hw", spoil)
    setup = Image(tmp_path, course).build()
    assert setup.returncode and "The solution itself fails" in setup.stderr
