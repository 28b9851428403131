"""The `nlpcourse` command."""

import os
import sys
from pathlib import Path

import click

from nlpcourse import workspace
from nlpcourse.commands import PASS_OPTIONS_ON, Commands, serve

JUPYTER_FILES = Path(__file__).parent / "jupyter"


@click.group(cls=Commands)
@click.version_option(package_name="nlpcourse")
def main() -> None:
    """A hands-on course on n-gram models, word2vec and byte-pair encoding."""


@main.command(context_settings=PASS_OPTIONS_ON)
@click.option("--fresh", is_flag=True, help="Put a clean copy beside each notebook you changed.")
@click.argument("arguments", nargs=-1, metavar="[DIR] [JUPYTERLAB OPTIONS]")
def lab(fresh: bool, arguments: tuple[str, ...]) -> None:
    """Put the course in DIR and open it in JupyterLab.

    DIR is nlpcourse-notebooks in your home folder unless you name another. Your work is never
    overwritten: a corrected notebook goes beside yours, with -new in its name.
    """
    folder, options = _folder_and_options(arguments)
    source = workspace.course_files()
    for spare in workspace.install(source, folder, fresh):
        click.echo(f"Your version is untouched, and the course's copy is beside it: {spare}")
    click.echo(f"Your course is in {folder.resolve()}")
    # JupyterLab makes a checkpoint of each notebook that it opens, and later reopens what was open.
    if not any(folder.rglob(".ipynb_checkpoints")):
        first_lecture = min(source.glob("*.ipynb")).name
        options.insert(0, f"--LabApp.default_url=/lab/tree/{first_lecture}")
    # These settings hide the instructor's menus and Jupyter's news, and make widgets quicker.
    settings = [os.environ.get("JUPYTER_CONFIG_PATH"), str(JUPYTER_FILES)]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, settings))
    serve("jupyterlab", options, folder)


def _folder_and_options(arguments: tuple[str, ...]) -> tuple[Path, list[str]]:
    """The folder is the first word that is neither an option nor the value of one."""
    for place, word in enumerate(arguments):
        if not word.startswith("-") and not (place and _takes_a_value(arguments[place - 1])):
            return Path(word).expanduser(), [*arguments[:place], *arguments[place + 1 :]]
    return workspace.DEFAULT_FOLDER, list(arguments)


def _takes_a_value(option: str) -> bool:
    if not option.startswith("-") or "=" in option:
        return False
    from jupyterlab.labapp import LabApp

    return option.lstrip("-") not in LabApp.flags


@main.command()
@click.argument("notebook", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def check(notebook: Path) -> None:
    """Run a homework's visible tests as the grader would. Exits 1 if one fails."""
    from nlpcourse.selfcheck.whole_notebook import run_visible_tests

    sys.exit(0 if run_visible_tests(notebook, click.echo) else 1)


@main.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8866, show_default=True)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def explore(port: int, no_browser: bool) -> None:
    """Open all the widgets as an app. Only this computer can reach it."""
    options = ["explorer.ipynb", "--Voila.ip=127.0.0.1", "--token", f"--port={port}"]
    serve("voila", options + ["--no-browser"] * no_browser, JUPYTER_FILES)


@main.command()
def fetch() -> None:
    """Download all the data, so that the course then works offline."""
    from nlpcourse import data

    missing = data.fetch_all(report=click.echo)
    sys.exit(1 if set(missing) - set(data.OPTIONAL) else 0)
