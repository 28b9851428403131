import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import lab
import pytest
from classroom import REPOSITORY, code, save, small_course
from click.testing import CliRunner
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from autograder.authoring.leaks import leaks
from autograder.bank import read_bank, solved
from nlpcourse._io.files import visible_files
from nlpcourse.cli import main


def check(path):
    result = CliRunner().invoke(main, ["check", str(path)], catch_exceptions=False)
    return result.exit_code, result.output


def test_check_names_the_mistake_and_leaves_the_file_alone(tmp_path):
    folder = shutil.copytree(REPOSITORY.student_folder("bpe"), tmp_path / "bpe")
    wrong = next(
        w for w in read_bank(REPOSITORY.bank("bpe")).wrong_answers if w.function == "expand"
    )
    path = save(folder / "bpe.ipynb", solved(REPOSITORY.homework("bpe"), wrong.source))
    before = path.read_bytes()
    status, said = check(path)
    assert status == 1
    assert "FAIL  expand-nested" in said and "Likely mistake: Decodes in forward order" in said
    assert said.count("FAIL") == 1
    assert path.read_bytes() == before


def test_check_passes_a_solution_and_reports_a_crash(tmp_path):
    notebook = solved(small_course(tmp_path).homework("hw"))
    status, said = check(save(tmp_path / "mine.ipynb", notebook))
    assert (status, said.splitlines()[-1]) == (0, "2 of 2 test cells passed.")
    notebook.cells.insert(0, code("import os; os._exit(1)"))
    status, said = check(save(tmp_path / "mine.ipynb", notebook))
    assert status == 1 and "crashed Python" in said


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "empty"), (b"{", "damaged"), (b'{"cells": [{}]}', "no test cells")],
)
def test_check_names_a_bad_file(tmp_path, content, message):
    status, said = check(save(tmp_path / "bad.ipynb", content))
    assert status == 1 and message in said


def test_importing_the_package_loads_nothing_heavy():
    script = (
        "import sys, nlpcourse.cli; assert not {'numpy', 'numba', 'autograder'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    builder = WheelBuilder(str(REPOSITORY.root))
    [path] = builder.build(directory=str(tmp_path_factory.mktemp("dist")), versions=["standard"])
    return path


def test_the_wheel_holds_the_course_and_no_answers(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = {Path(name): archive.read(name) for name in archive.namelist()}
    course = {"nlpcourse/notebooks" / path for path in visible_files(REPOSITORY.root / "notebooks")}
    assert {path for path in files if "notebooks" in path.parts} == course
    assert not {"solutions", "banks", "tests"} & {path.parts[0] for path in files}
    for homework in REPOSITORY.homeworks():
        assert leaks(homework, files) == []
        assert leaks(homework, {Path("m.ipynb"): REPOSITORY.master(homework.name).read_bytes()})


def test_lab_opens_the_first_lecture_from_an_installed_wheel(
    wheel, chromium, tmp_path, monkeypatch
):
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    marker = save(tmp_path / "site/nlpcourse/notebooks/from-the-wheel.txt", b"")
    save(tmp_path / "my course/token.py", b"raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    command = [sys.executable, "-m", "nlpcourse", "lab", "my course"]
    with lab.server(command, tmp_path, cwd=tmp_path) as (address, token):
        page = lab.new_page(chromium)
        page.goto(f"{address}/?token={token}")
        expect(page.locator(".jp-RenderedMarkdown h1")).to_be_visible(timeout=lab.PATIENCE * 1000)
        assert min(REPOSITORY.root.glob("notebooks/*.ipynb")).name in page.url
        expect(page.get_by_text("Nbgrader")).to_have_count(0)
        assert (tmp_path / "my course/.ipynb_checkpoints").is_dir()  # which marks the first visit
        page.close()
    assert (tmp_path / "my course" / marker.name).exists()
