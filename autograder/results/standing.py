"""One student's result, as all the reports see it."""

from dataclasses import dataclass, field

from autograder.homework import Task
from autograder.results.gradebook import Marks
from autograder.results.records import Submission


@dataclass
class Standing:
    submission: Submission
    failure: str  # why there is no score
    marks: Marks | None = None
    days_late: int = 0
    repairs: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def score(self) -> float | None:
        if self.marks is None:
            return None
        earned = sum(score or 0 for score in self.marks.scores.values())
        return round(max(earned - self.marks.penalty, 0), 4)

    def task_score(self, task: Task) -> float | None:
        scores = [self.marks.scores[part.name] for part in task.parts] if self.marks else [None]
        return None if None in scores else round(sum(score or 0 for score in scores), 4)

    @property
    def outcome(self) -> str:
        if self.failure:
            return f"unreadable: {self.failure}"
        return f"repaired: {', '.join(self.repairs)}" if self.repairs else "graded"

    @property
    def lateness(self) -> str:
        penalty = f"{self.marks.penalty:g} points off" if self.marks and self.marks.penalty else ""
        days = f"{self.days_late} {'day' if self.days_late == 1 else 'days'} late"
        return ", ".join(filter(None, [days if self.days_late else "", penalty]))

    @property
    def status(self) -> str:
        waiting = self.marks.to_mark if self.marks else []
        to_mark = f"to mark: {', '.join(waiting)}" if waiting else ""
        parts = [self.outcome, self.lateness, *self.submission.remarks, to_mark]
        return "; ".join(filter(None, parts))
