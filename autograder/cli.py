"""The `autograder` command. Each subcommand imports what it needs, so that help is quick."""

import os
import shlex
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from autograder.course import Course
from nlpcourse.commands import PASS_OPTIONS_ON, Commands, serve
from nlpcourse.selfcheck.loader.launcher import without_collection

AnyPath = click.Path(path_type=Path)
ExistingPath = click.Path(exists=True, path_type=Path)
unconfined_flag = click.option(
    "--unconfined", is_flag=True, help="Run notebooks with all your own rights. Not safe."
)


@click.group(cls=Commands)
@click.version_option(package_name="nlpcourse")
@click.pass_context
def main(context: click.Context) -> None:
    """Make, release and grade homework. Run it in the course folder."""
    context.obj = Course(Path.cwd())


@main.command()
@click.argument("name")
@click.pass_obj
def new(course: Course, name: str) -> None:
    """Start a homework from a small one that already works."""
    from autograder.authoring.new import scaffold

    for path in scaffold(course, name):
        click.echo(f"Wrote {path.relative_to(course.root)}")
    click.echo(f"Edit these, then run: autograder verify {name}")


@main.command()
@click.argument("name", required=False)
@click.option("--quick", is_flag=True, help="Leave out the run under stock nbgrader.")
@unconfined_flag
@click.pass_obj
def verify(course: Course, name: str | None, quick: bool, unconfined: bool) -> None:
    """Try a homework on its solution, a blank and its bank. Exits 1 on a fault."""
    from autograder.authoring.verify import verify

    faults = 0
    for homework in course.homeworks(name):
        click.echo(homework.name)
        for passed, finding in verify(
            course, homework.name, stock=not quick, unconfined=unconfined
        ):
            click.echo(f"  {'ok  ' if passed else 'FAIL'}  {finding}")
            faults += not passed
    click.echo(f"{faults} failed." if faults else "All is well.")
    sys.exit(1 if faults else 0)


@main.command()
@click.argument("name", required=False)
@click.pass_obj
def release(course: Course, name: str | None) -> None:
    """Generate the student copy of one homework, or of all."""
    from autograder.authoring.release import release
    from autograder.results import gradebook

    for homework in course.homeworks(name):
        notes, folder = release(course, homework), course.student_folder(homework.name)
        with gradebook.opened(course, homework) as book:
            book.enter_homework()  # stock autograde needs the entry
        click.echo(f"Released {folder.relative_to(course.root)} ({homework.points:g} points)")
        for note in notes:
            click.echo(f"  {note}")


@main.command()
@click.argument("target", type=AnyPath, default="dist/nlpcourse-students.zip")
@click.option("--only", multiple=True, metavar="NAME", help="Include this homework. Repeatable.")
@click.pass_obj
def bundle(course: Course, target: Path, only: tuple[str, ...]) -> None:
    """Write a zip of the course for students, with no solutions in it."""
    from autograder.authoring.bundle import bundle

    click.echo(f"Wrote {target} ({bundle(course, target, only)} files)")
    if not (course.root / "run.py").exists():
        click.echo("This folder is not a clone, so students need nlpcourse installed to use it.")


@main.command()
@click.argument("name")
@click.option("--out", type=AnyPath, help="By default, dist/NAME-gradescope.zip.")
@click.option(
    "--package",
    multiple=True,
    metavar="NAME",
    help="Also install this, for students to import. Repeatable.",
)
@click.option(
    "--unconfined",
    is_flag=True,
    help="If Gradescope cannot confine notebooks, run them as an unprivileged user.",
)
@click.pass_obj
def gradescope(
    course: Course, name: str, out: Path | None, package: tuple[str, ...], unconfined: bool
) -> None:
    """Write the zip that Gradescope takes as an autograder."""
    from autograder.authoring.gradescope.package import write_autograder

    target = out or Path("dist", f"{name}-gradescope.zip")
    click.echo("\n".join(write_autograder(course, name, target, package, unconfined)))


@main.command()
@click.argument("name")
@click.argument("submissions", type=ExistingPath, required=False)
@click.option("--out", type=AnyPath, required=True, help="The folder for this class's results.")
@click.option("--roster", type=ExistingPath, help="Your LMS's gradebook file, or a class list.")
@click.option("--column", help="The roster's column for these scores, if its name does not say.")
@click.option("--due", help="Such as '2027-03-01 17:00', in local time unless it has an offset.")
@click.option(
    "--late-penalty",
    type=click.FloatRange(0, 100),
    metavar="PERCENT",
    help="Of the full marks, for each day begun.",
)
@click.option(
    "--extend",
    type=(str, click.FloatRange(0, 3650)),
    multiple=True,
    metavar="STUDENT DAYS",
    help="Give a student more time. Repeatable.",
)
@click.option("--force", is_flag=True, help="Run every submission again, changed or not.")
@click.option("--jobs", type=click.IntRange(1), help="Processes to use. By default, one a core.")
@unconfined_flag
@click.pass_obj
def grade(course: Course, name: str, submissions: Path | None, out: Path, **options: Any) -> None:
    """Grade a folder or a zip of submissions.

    The results folder remembers its submissions and options. Run the command again, with or
    without SUBMISSIONS, to add late work, to regrade, or to take in your marks.
    """
    with without_collection():
        from autograder.grading import Options, grade

    said, is_whole = grade(course, name, submissions, out, Options(**options))
    click.echo("\n".join(said))
    sys.exit(0 if is_whole else 1)


@main.command()
@click.argument("folders", nargs=-1, type=ExistingPath)
@click.pass_obj
def term(course: Course, folders: tuple[Path, ...]) -> None:
    """Print the term's table as CSV: one row a student, from these results folders or from all."""
    from autograder.results.summary import csv_bytes
    from autograder.results.term import results_folders, term_table

    click.echo(csv_bytes(term_table(folders or results_folders(course.root))), nl=False)


@main.command(context_settings=PASS_OPTIONS_ON)
@click.argument("options", nargs=-1, metavar="[JUPYTERLAB OPTIONS]")
@click.pass_obj
def mark(course: Course, options: tuple[str, ...]) -> None:
    """Mark written answers in the browser, one question at a time. Formgrader is there too."""
    if not course.gradebook.exists():
        raise click.ClickException(f"There is no {course.gradebook}. Run this where you graded.")
    course.ensure_nbgrader_config()
    if not any(option.startswith(("--ip", "--ServerApp.ip")) for option in options):
        options = ("--ip=127.0.0.1", *options)  # whatever Jupyter's own settings say
    serve("autograder.results.formgrader", ("--LabApp.default_url=/mark", *options), course.root)


@main.command()
@click.pass_obj
def site(course: Course) -> None:
    """Run the lectures, and build a static site in build/site."""
    _require_publishing()
    from autograder.publishing.site import build_site

    click.echo(f"Open {build_site(course, click.echo) / 'index.html'}")


@main.command()
@click.pass_obj
def slides(course: Course) -> None:
    """Run the lectures, and make a PDF deck of each in build/slides."""
    _require_publishing()
    from autograder.publishing.browser import chromium
    from autograder.publishing.slides import build_slides

    with chromium() as browser:
        click.echo(f"The decks are in {build_slides(course, browser, click.echo)}")


def _require_publishing() -> None:
    if not all(map(find_spec, ("furo", "myst_nb", "playwright", "ziamath"))):
        raise click.ClickException('This needs more packages: pip install ".[publish]" in a clone.')


@main.command()
@click.argument("folder", type=AnyPath, default="sample-class")
@unconfined_flag
@click.pass_obj
def demo(course: Course, folder: Path, unconfined: bool) -> None:
    """Make a sample class in a new folder, and grade it."""
    from autograder.authoring.sample import make_sample, mark_and_resubmit
    from autograder.grading import Options, grade

    sample, name, submissions, roster = make_sample(course, folder.resolve())
    options, out = Options(late_penalty=10, unconfined=unconfined), sample.root / "grades"
    grade(sample, name, submissions, out, options)
    options = replace(options, roster=roster)
    said, _ = grade(sample, name, mark_and_resubmit(sample, name), out, options)
    click.echo(f"Made a sample class in {folder}, and graded its Canvas download:\n")
    click.echo("\n".join(said))
    click.echo("Its answers are all made from the solution, so they all look like copies.")
    # The same Python, since `autograder` is on PATH only where the environment is active.
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = quoted([sys.executable, "-m", "autograder"])
    click.echo(f"\nOpen {out / 'report.html'}. Then go on as you would with a real class:\n")
    click.echo(f"  cd {quoted([str(sample.root)])}")
    click.echo(f"  {command} mark")
    click.echo(f"  {command} grade {name} --out grades{' --unconfined' * unconfined}")
    click.echo("\nMark some answers, and stop with Ctrl+C. The last command then brings your marks")
    click.echo("into grades/upload.csv and grades/feedback.zip, the two files that Canvas takes.")
