import subprocess
import sys
import zipfile
from pathlib import Path

import lab
import pytest
from classroom import REPOSITORY, master_path, save
from hatchling.builders.wheel import WheelBuilder
from playwright.sync_api import expect

from autograder.authoring.leaks import leaks
from nlpcourse._io.files import visible_files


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
        assert leaks(
            homework, {Path("m.ipynb"): master_path(REPOSITORY, homework.name).read_bytes()}
        )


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
