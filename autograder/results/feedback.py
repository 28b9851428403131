"""What a student's feedback page says about each task, and what it says first."""

import json
import re
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from autograder.homework import Homework, Part, Task
from autograder.results.prose import Pictures, prose
from autograder.results.records import Records
from autograder.results.standing import Standing
from autograder.verdict import Verdict
from nlpcourse._io.notebooks import notebook_from

DIAGNOSIS = re.compile(r"^Likely mistake: .*", re.MULTILINE)
WHAT_HAPPENED = re.compile(r"^It .*", re.MULTILINE)  # such as "It passed the time limit of 2 s."


@dataclass(frozen=True)
class Feedback:
    homework: Homework
    standing: Standing
    verdict: Verdict
    records: Records

    def score(self, part: Part) -> float | None:
        return self.standing.marks.scores[part.name] if self.standing.marks else None

    def lost(self, part: Part) -> float:
        score = self.score(part)
        return 0 if score is None else max(round(part.points - score, 4), 0)

    @cached_property
    def losses(self) -> list[tuple[Task, float]]:
        """The tasks that cost marks, dearest first."""
        lost = [(task, sum(map(self.lost, task.parts))) for task in self.homework.tasks]
        return sorted((each for each in lost if each[1]), key=lambda each: -each[1])

    def diagnoses(self, task: Task) -> list[str]:
        return list(dict.fromkeys(DIAGNOSIS.findall(self._messages(task))))

    def cause(self, task: Task) -> str:
        """The one sentence that helps most, if there is one."""
        return next(iter(self.diagnoses(task) + WHAT_HAPPENED.findall(self._messages(task))), "")

    def _messages(self, task: Task) -> str:
        """Without those of tests whose marks the instructor gave back."""
        return "\n".join(self.verdict.messages.get(p.name, "") for p in task.parts if self.lost(p))

    def evidence(self, part: Part) -> str:
        """The test's message without its diagnosis."""
        message = self.verdict.messages.get(part.name, "")
        return DIAGNOSIS.sub("", message).removeprefix("✗").strip()

    def answer(self, task: Task) -> Markup:
        text = self.verdict.answers[task.name]
        if task.name in self._in_code:
            return Markup("<pre>{}</pre>").format(text)
        return prose(text, self._pictures(task) if "attachment:" in text else None)

    @cached_property
    def _in_code(self) -> set[str]:
        cells = ((sheet, cell) for sheet in self.homework.sheets for cell in sheet.master.cells)
        return {self.homework.key(sheet.name, cell.name) for sheet, cell in cells if cell.is_code}

    def _pictures(self, task: Task) -> Pictures:
        stored = json.loads(self.records.marked_up(self.standing.student).read_bytes())
        for name, notebook in stored.items():
            for cell in notebook_from(notebook).cells:
                if self.homework.key(name, cell.name) == task.name:
                    return cell.attachments
        return {}

    def comment(self, name: str) -> Markup:
        return prose(self.standing.marks.comments[name] if self.standing.marks else "")
