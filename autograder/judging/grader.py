"""From a student's notebooks to their verdict. This runs in the pool's processes."""

import hashlib
import json
import site
import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import nlpcourse
from autograder.homework import Homework
from autograder.judging.marked_up import MarkedUp
from autograder.verdict import Verdict
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.selfcheck.loader.align import Alignment
from nlpcourse.selfcheck.loader.judge import FAKE, Judge
from nlpcourse.selfcheck.loader.launcher import Confinement, Launcher
from nlpcourse.selfcheck.loader.outcome import Note, Outcome, Report
from nlpcourse.selfcheck.loader.sheet import Sheet

MAX_NOTES = 20


@dataclass(frozen=True)
class Work:
    """One submission's files. A notebook is its JSON, or the file that holds that."""

    notebooks: dict[str, bytes | Path]
    files: dict[Path, Path] = field(default_factory=dict)
    seed: str | None = None  # in place of the term's
    is_ours: bool = False  # the instructor's own, so messages may show hidden cases

    @classmethod
    def of(cls, notebooks: dict[str, Any], seed: str | None = None) -> "Work":
        written = {name: json.dumps(notebook).encode() for name, notebook in notebooks.items()}
        return cls(dict(written), seed=seed, is_ours=True)


@dataclass(frozen=True)
class Judged:
    verdict: Verdict
    marked_up: dict[str, Any]  # each notebook, as Formgrader shows it


@dataclass(frozen=True)
class Grader:
    homework: Homework
    seed: str
    confinement: Confinement | None
    _solutions: dict[str, Report] = field(default_factory=dict)

    def __call__(self, work: Work) -> Judged:
        judged = Judged(Verdict(), {})
        for sheet in self.homework.sheets:
            self._add(sheet, work, judged)
        for found in (judged.verdict.mistakes, judged.verdict.repairs):
            found[:] = dict.fromkeys(found)
        return judged

    def conditions(self) -> str:
        """A digest of all that a verdict depends on, apart from the submission."""
        installed = [path.name for s in site.getsitepackages() for path in Path(s).glob("*-info")]
        facts = self.homework.fingerprint(), self.seed, not self.confinement, sys.version
        digest = hashlib.sha256(repr((facts, sorted(installed))).encode())
        for package in (Path(__file__).parents[1], Path(nlpcourse.__file__).parent):
            for module in sorted(package.rglob("*.py")):
                digest.update(module.read_bytes())
        return digest.hexdigest()[:16]

    def _add(self, sheet: Sheet, work: Work, judged: Judged) -> None:
        verdict, file = judged.verdict, work.notebooks.get(sheet.name)
        content = file.read_bytes() if isinstance(file, Path) else file
        submission = Alignment(sheet, parse_notebook(content) if content else sheet.released)
        if content:
            report = self._report(submission, work)
            encoding = json.detect_encoding(content)
            verdict.repairs += submission.repairs() + [f"saved as {encoding}"] * (
                encoding != "utf-8"
            )
        else:
            outcomes = {cell.name: Outcome(0, "✗ Not handed in.") for cell in sheet.tests.values()}
            is_graded = any(cell.points for cell in sheet.master.cells)
            report = Report(outcomes, [Note("not handed in", "Not handed in.")] * is_graded)
        messages = {
            name: outcome.details if work.is_ours and outcome.details else outcome.message
            for name, outcome in report.outcomes.items()
            if outcome.message
        }
        shown = MarkedUp(submission)
        judged.marked_up[sheet.name] = shown.notebook(messages)
        for cell in sheet.master.cells:
            key = self.homework.key(sheet.name, cell.name)
            if cell.is_answer:
                verdict.answers[key] = shown.answers[cell.name]
            if cell.is_test:
                verdict.scores[key] = report.outcomes[cell.name].score
            elif cell.is_graded:
                waits = content and cell.is_marked_by_hand and verdict.answers.get(key) != ""
                verdict.scores[key] = None if waits else 0
            if cell.is_test and cell.name in messages:
                verdict.messages[key] = messages[cell.name]
        verdict.mistakes += sorted({outcome.mistake for outcome in report.outcomes.values()} - {""})
        notes = [*report.notes, *shown.notes]
        if notes[MAX_NOTES:]:
            notes[MAX_NOTES:] = [Note(f"{len(notes) - MAX_NOTES} more", "")]
        place = f"{sheet.name}.ipynb: " * (len(self.homework.sheets) > 1)
        verdict.flags += [place + note.summary for note in notes if note.summary]
        verdict.notes += [place + note.text for note in notes if note.text]

    def _report(self, submission: Alignment, work: Work) -> Report:
        """What is true of the solution too is no news about a student."""
        seed = self.seed if work.seed is None else work.seed
        judge = Judge(submission, self._launcher, self.homework.data_files, work.files, seed)
        report = judge.report()
        if _fakes(report) and (wildcards := _fakes(self._solution(submission.sheet))):
            report = replace(judge, trusted=wildcards).report()
        if report.notes and not work.is_ours:
            usual = {(note.summary, note.text) for note in self._solution(submission.sheet).notes}
            notes = [note for note in report.notes if (note.summary, note.text) not in usual]
            report = Report(report.outcomes, notes)
        return report

    def _solution(self, sheet: Sheet) -> Report:
        if sheet.name not in self._solutions:
            files = self.homework.data_files
            judge = Judge(Alignment(sheet, sheet.solved), self._launcher, files, seed=self.seed)
            self._solutions[sheet.name] = judge.report()
        return self._solutions[sheet.name]

    @cached_property
    def _launcher(self) -> Launcher:
        imports = [name for sheet in self.homework.sheets for name in sheet.imports()]
        return Launcher(imports, self.confinement)


def _fakes(report: Report) -> frozenset[str]:
    return frozenset(name for name, outcome in report.outcomes.items() if outcome.message == FAKE)
