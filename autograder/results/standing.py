"""One student's result, as all the reports see it."""

from dataclasses import dataclass, field

from autograder.homework import Task
from autograder.results.gradebook import Marks
from autograder.submission import Person, Submission

NOT_GRADED = "not graded"  # through no fault of the submission, so a later run tries again


@dataclass
class Standing:
    submission: Submission
    failure: str = ""  # why there is no score
    is_our_fault: bool = False
    marks: Marks | None = None
    days_late: int = 0
    penalty: float = 0.0
    repairs: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)  # several, for a group
    owner: str = ""  # in the gradebook
    is_blank: bool = False
    is_held: bool = False  # kept out of the upload until a remark is dealt with
    remarks: list[str] = field(default_factory=list)  # from the roster

    @property
    def student(self) -> str:
        return self.submission.student

    @property
    def score(self) -> float | None:
        if self.marks is None:
            return None
        earned = sum(score or 0 for score in self.marks.scores.values())
        return round(max(earned - self.penalty, 0), 4)

    def task_score(self, task: Task) -> float | None:
        scores = [self.marks.scores[part.name] for part in task.parts] if self.marks else [None]
        return None if None in scores else round(sum(score or 0 for score in scores), 4)

    @property
    def kind(self) -> str:
        if self.failure:
            return NOT_GRADED if self.is_our_fault else "unreadable"
        return "flagged" if self.flags else "repaired" if self.repairs else "graded"

    @property
    def outcome(self) -> str:
        if self.failure:
            return f"{self.kind}: {self.failure}"
        found = {"repaired": self.repairs, "flagged": self.flags}
        return "; ".join(f"{k}: {', '.join(what)}" for k, what in found.items() if what) or "graded"

    @property
    def concerns(self) -> list[str]:
        """Why the instructor should look at this student."""
        return [self.outcome] * (self.kind != "graded") + self._remarks

    @property
    def _remarks(self) -> list[str]:
        is_stale = self.marks and self.marks.adjusted & set(self.marks.to_mark)
        found = ["handed in a blank"] * self.is_blank + self.submission.remarks + self.remarks
        return found + ["handed in again after you marked it"] * bool(is_stale)

    @property
    def lateness(self) -> str:
        days = f"{self.days_late} {'day' if self.days_late == 1 else 'days'} late"
        penalty = f"{self.penalty:g} points off"
        return ", ".join([days] * bool(self.days_late) + [penalty] * bool(self.penalty))

    @property
    def status(self) -> str:
        waiting = self.marks.to_mark if self.marks else []
        to_mark = f"to mark: {', '.join(waiting)}" if waiting else ""
        parts = [self.outcome, self.lateness, *self._remarks, to_mark]
        return "; ".join(filter(None, parts))
