"""Sets the course up in .venv, the first time, and then runs it.

python run.py [DIR] [JupyterLab options]    open the course
python run.py test [pytest options]         run the tests
python run.py nlpcourse ...                 run one of the two commands,
python run.py autograder ...                without activating the environment
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# The Pythons for which every package has a wheel, by system and processor. CI checks this.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = {
    ("linux", "x86_64"): PYTHONS,
    ("linux", "aarch64"): PYTHONS,
    ("darwin", "arm64"): PYTHONS,
    ("darwin", "x86_64"): PYTHONS[:3],
    ("win32", "amd64"): PYTHONS,
}


def this_platform() -> tuple:
    """On Windows, the processor that this Python was built for, which an ARM machine emulates."""
    if sys.platform == "win32":
        return sys.platform, sysconfig.get_platform().rpartition("-")[2]
    return sys.platform, platform.machine()


def obstacle(system: str, processor: str, version: tuple) -> str:
    """Why the packages cannot be installed here, if that is known without trying."""
    name = "{}.{}".format(*version)
    if version < (3, 11):
        return f"The course needs Python 3.11 or later. This is {name}."
    if system == "win32" and processor != "amd64":
        return (
            "On Windows, numba and tiktoken need the 64-bit Intel build of Python, which also runs "
            'on ARM. Get the "Windows installer (64-bit)" from python.org, and run this with it.'
        )
    known = PLATFORMS.get((system, processor))
    if known is None:
        return f"numba, which the course needs, is not built for {system} on {processor}."
    if known != PYTHONS and name not in known:
        return f"On this processor, numba needs Python {known[0]} to {known[-1]}. This is {name}."
    return ""


def step(purpose: str, *command: str) -> None:
    print(f"{purpose} ...", flush=True)
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"{purpose} failed. Mend the cause that is shown above, and run this again.")


def install(target: str) -> None:
    """Does nothing if this was installed before, from the same folder and the same versions."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    done = (
        ENVIRONMENT
        / f"installed-{hashlib.sha256(recipe + f'{ROOT}{target}'.encode()).hexdigest()[:12]}"
    )
    if done.exists():
        return
    if not any(ENVIRONMENT.glob("installed-*")):
        step("Making a Python environment in .venv", sys.executable, "-m", "venv", str(ENVIRONMENT))
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt"]
    step("Installing the course, which takes a few minutes", *pip, "--editable", target)
    point_to_the_course(ENVIRONMENT, ROOT)
    done.touch()


def point_to_the_course(environment: Path, root: Path) -> None:
    """pip writes the folder's path in UTF-8, and Python 3.11 reads it in the system's code page.

    A relative path is only dots, so it works in a folder with any name.
    """
    for pointer in environment.rglob("*nlpcourse.pth"):
        pointer.write_text(os.path.relpath(root, pointer.parent) + "\n", encoding="ascii")


def prepare_tests() -> None:
    install(".[test]")
    step("Fetching the GPT vocabularies", PYTHON, "tests/gpt_tables.py")
    step("Fetching the data", PYTHON, "-m", "nlpcourse", "fetch")
    fetch_browser()


def fetch_browser() -> None:
    if not (os.environ.get("NLPCOURSE_CHROMIUM") or any(map(shutil.which, BROWSERS))):
        step("Fetching Chromium", PYTHON, "-m", "playwright", "install", "chromium")


def main(arguments: list) -> None:
    if reason := obstacle(*this_platform(), sys.version_info[:2]):
        sys.exit(reason)
    if arguments[:1] == ["test"]:
        prepare_tests()
        os.chdir(ROOT)
        processes = str(min(os.cpu_count() or 1, 4))
        arguments = [
            "pytest",
            "-n",
            processes,
            "--dist",
            "loadgroup",
            "--no-loadscope-reorder",
            *arguments[1:],
        ]
    else:
        publishes = arguments[:2] in (["autograder", "site"], ["autograder", "slides"])
        install(".[publish]" if publishes else ".")
        if arguments[:2] == ["autograder", "slides"]:
            fetch_browser()
        if arguments[:1] not in (["nlpcourse"], ["autograder"]):
            arguments = ["nlpcourse", "lab", *arguments]
    command = [PYTHON, "-m", *arguments]
    if os.name == "nt":  # where exec would return to the prompt at once
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
