"""run.py, and what `nlpcourse lab` hands to JupyterLab."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from nlpcourse import cli, workspace

RUN = runpy.run_path(str(Path(__file__).parents[2] / "run.py"))


@pytest.mark.parametrize(
    ("system", "processor", "version", "message"),
    [
        ("win32", "arm64", (3, 13), "64-bit Intel build"),
        ("win32", "win32", (3, 12), "64-bit Intel build"),
        ("darwin", "x86_64", (3, 14), "Python 3.11 to 3.13. This is 3.14"),
        ("linux", "armv7l", (3, 12), "not built for linux on armv7l"),
        ("linux", "x86_64", (3, 9), "3.11 or later"),
    ],
)
def test_a_platform_without_wheels_is_named(system, processor, version, message):
    assert message in RUN["obstacle"](system, processor, version)


def test_other_platforms_and_newer_pythons_may_try():
    assert RUN["obstacle"](*RUN["this_platform"](), sys.version_info[:2]) == ""
    assert RUN["obstacle"]("darwin", "x86_64", (3, 13)) == ""
    assert RUN["obstacle"]("win32", "amd64", (3, 15)) == ""


def test_the_course_is_found_from_a_folder_whose_name_is_not_ascii(tmp_path):
    root = tmp_path / "Zoë Łuk"
    packages = root / ".venv/Lib/site-packages"
    packages.mkdir(parents=True)
    (root / "the_course.py").touch()
    (packages / "_nlpcourse.pth").write_text(str(root), "utf-8")
    RUN["point_to_the_course"](root / ".venv", root)
    script = "import site, sys; site.addsitedir(sys.argv[1]); import the_course"
    not_utf8 = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", script, packages], env=not_utf8, check=True)


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Runs `nlpcourse lab`, and gives the folder and options of the server that it would start."""
    servers = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(workspace, "DEFAULT_FOLDER", Path("default"))
    monkeypatch.setattr(cli, "serve", lambda _, options, folder: servers.append((folder, options)))

    def start(arguments):
        CliRunner().invoke(cli.main, ["lab", *arguments.split()], catch_exceptions=False)
        return servers[-1]

    return start


@pytest.mark.parametrize(
    ("arguments", "folder", "options"),
    [
        ("mine --no-browser", "mine", "--no-browser"),
        ("--no-browser mine", "mine", "--no-browser"),
        ("--port 9000 --allow-root mine -y", "mine", "--port 9000 --allow-root -y"),
        ("--port=9000 --fresh mine", "mine", "--port=9000"),
        ("--ip 127.0.0.1 --port 9000", "default", "--ip 127.0.0.1 --port 9000"),
    ],
)
def test_the_folder_may_stand_anywhere(start, arguments, folder, options):
    landing = "--LabApp.default_url=/lab/tree/00_start_here.ipynb"
    assert start(arguments) == (Path(folder), [landing, *options.split()])


def test_the_first_lecture_opens_until_a_notebook_has_been_opened(start, tmp_path):
    assert start("mine") == start("mine") != (Path("mine"), [])
    (tmp_path / "mine/.ipynb_checkpoints").mkdir()
    assert start("mine") == (Path("mine"), [])
