"""From a stored submission to its verdict. This runs in the pool's processes."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from autograder.bank import solved
from autograder.judging import marked_up
from autograder.judging.align import Alignment
from autograder.judging.judge import Judge
from autograder.results.records import Records, Submission, Verdict
from nlpcourse import selfcheck
from nlpcourse._io.notebooks import parse_notebook
from nlpcourse.errors import CourseError


@dataclass(frozen=True)
class Examiner:
    judge: Judge
    records: Records
    conditions: str

    def key(self, submission: Submission) -> str:
        return f"{submission.digest}-{self.conditions}"

    def is_done(self, submission: Submission) -> bool:
        verdict = self.records.verdict(submission.student)
        return verdict is not None and verdict.key == self.key(submission)

    def __call__(self, submission: Submission | None) -> None:
        """Judge a submission and store its verdict. With None, try the solution."""
        if submission is None:
            return self._require_full_marks()
        content = self.records.original(submission).read_bytes()
        aligned = Alignment(self.judge.homework, parse_notebook(content))
        results, notes = self.judge.results(aligned)
        answers = marked_up.answers(aligned)
        scores: dict[str, float | None] = {name: result.score for name, result in results.items()}
        for part in self.judge.homework.parts:
            if part.by_hand:
                scores[part.name] = 0 if answers.get(part.name) == "" else None
        encoding = json.detect_encoding(content)
        repairs = aligned.repairs() + ([] if encoding == "utf-8" else [f"saved as {encoding}"])
        if not submission.file.endswith(".ipynb"):
            repairs.append("not named .ipynb")
        messages = {name: result.message for name, result in results.items() if result.message}
        mistakes = sorted({result.mistake for result in results.values()} - {""})
        verdict = Verdict(self.key(submission), scores, messages, mistakes, repairs, notes, answers)
        notebook = marked_up.marked_up(aligned, messages, submission.digest)
        return self.records.save_verdict(submission.student, verdict, json.dumps(notebook).encode())

    def _require_full_marks(self) -> None:
        homework = self.judge.homework
        results, _ = self.judge.results(Alignment(homework, solved(homework)))
        for name, result in results.items():
            if result.message:
                raise CourseError(
                    f"The solution itself fails the test {name}, so no grade was recorded.\n"
                    f"{result.message}"
                )


def conditions(judge: Judge) -> str:
    """A digest of all that a verdict depends on, apart from the submission."""
    digest = hashlib.sha256(
        f"{judge.homework.fingerprint()} {judge.seed} {not judge.policy}".encode()
    )
    for package in (Path(__file__).parents[1], Path(selfcheck.__file__).parent):
        for module in sorted(package.rglob("*.py")):
            digest.update(module.read_bytes())
    return digest.hexdigest()[:16]
