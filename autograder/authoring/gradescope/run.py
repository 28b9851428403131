"""What `run_autograder` starts: grades the one submission in Gradescope's folders."""

import json
import os
import shutil
import tempfile
from pathlib import Path

import click

from autograder.authoring.gradescope.results import graded, refused
from autograder.bank import blanks, solutions
from autograder.homework import Homework
from autograder.judging.baseline import blank_notes, solution_notes
from autograder.judging.grader import Grader, Work
from autograder.judging.pool import run_all
from autograder.lms.collect import Collector
from autograder.lms.recognise import Recogniser
from autograder.sandbox.policy import make_policy
from autograder.verdict import Verdict
from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck.loader.faults import MachineFault
from nlpcourse.selfcheck.loader.launcher import Confinement

SETTINGS = "homework.json"
HOMEWORK_FILES = "homework"
UNPRIVILEGED: Confinement = ("autograder.sandbox.unprivileged:become_nobody", None)


@click.command()
@click.argument("root", type=click.Path(exists=True, path_type=Path))
@click.option("--try-solution", is_flag=True, help="Grade no submission, and write no results.")
def main(root: Path, try_solution: bool) -> None:
    """Only the instructor sees what this prints. Without results.json, there is no grade."""
    settings = json.loads((root / "source" / SETTINGS).read_bytes())
    notebooks = {name: (master, copy) for name, (master, copy) in settings["notebooks"].items()}
    homework = Homework(settings["name"], root / "source" / HOMEWORK_FILES, notebooks)
    target = root / "results" / "results.json"
    target.unlink(missing_ok=True)
    try:
        if try_solution:  # unconfined, so that it can fetch the data that the homework reads
            grader = Grader(homework, settings["seed"], None)
            solution, blank = _verdicts(
                grader, *map(Work.of, [solutions(homework), blanks(homework)])
            )
            notes = solution_notes(solution) + blank_notes(homework, blank)
            click.echo("\n".join([f"The solution earns {solution.total:g} points.", *notes]))
        else:
            grader = Grader(homework, settings["seed"], _confinement(root, settings["unconfined"]))
            with tempfile.TemporaryDirectory() as scratch:
                results = _results(grader, root / "submission", Path(scratch))
            write_whole(target, json.dumps(results, indent=1).encode())
    except (CourseError, MachineFault, OSError) as error:
        raise click.ClickException(f"No grade was given. {error}") from error


def _confinement(root: Path, may_go_without: bool) -> Confinement:
    root.chmod(0o700)  # submission_metadata.json too is secret: it holds earlier hidden results
    try:
        return make_policy([root])
    except CourseError as error:
        if not may_go_without:
            raise CourseError(
                f"{str(error).splitlines()[0]} To run it as an unprivileged user instead, make "
                "the zip again with `autograder gradescope NAME --unconfined`."
            ) from error
    if os.geteuid() != 0:
        raise CourseError("Only root can run students' code as another user.")
    click.echo("This system cannot confine students' code, so it runs as an unprivileged user.")
    return UNPRIVILEGED


def _results(grader: Grader, handed_in: Path, scratch: Path) -> dict[str, object]:
    """What shows at once comes from a run that has neither the hidden tests nor the seed."""
    homework = grader.homework
    solved = solutions(homework)
    without_hidden = {
        name: (json.dumps(solved[name]), copy) for name, (_, copy) in homework.notebooks.items()
    }
    open_grader = Grader(
        Homework(homework.name, homework.folder, without_hidden), "", grader.confinement
    )
    try:
        work, remarks = _take_in(homework, handed_in, scratch)
        [visible] = _verdicts(open_grader, work)
    except CourseError as error:
        return refused(str(error))
    solution, whole = _verdicts(grader, Work.of(solved), work)
    solution_notes(solution)  # where the solution fails, a student's failure means nothing
    for line in [*remarks, *whole.repairs, *whole.flags]:
        click.echo(line)
    return graded(homework, remarks, visible, whole)


def _take_in(homework: Homework, handed_in: Path, scratch: Path) -> tuple[Work, list[str]]:
    """Choose the notebooks and the files beside them, as from a class of one."""
    download = scratch / "download"  # in nbgrader's layout, which leaves no doubt whose they are
    shutil.copytree(handed_in, download / "submission" / homework.name, symlinks=True)
    collector = Collector(Recogniser(homework, {}))
    try:
        submission, contents = next(collector.collect(download, leave_out=scratch))
    except CourseError as error:
        raise CourseError("No notebook was handed in.") from error
    if submission.problem:
        raise CourseError(submission.problem)
    for digest in submission.files.values():
        (scratch / digest).write_bytes(contents[digest])
    work = Work(
        {name: contents[f"{digest}.ipynb"] for name, digest in submission.notebooks.items()},
        {Path(name): scratch / digest for name, digest in submission.files.items()},
    )
    return work, submission.remarks


def _verdicts(grader: Grader, *works: Work) -> list[Verdict]:
    verdicts = []
    for result in run_all(grader, works, processes=1):
        if isinstance(result, BaseException):
            raise result
        verdicts.append(result.verdict)
    return verdicts


if __name__ == "__main__":
    main()
