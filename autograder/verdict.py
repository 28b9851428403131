"""What the tests made of a submission."""

from dataclasses import dataclass, field


@dataclass
class Verdict:
    key: str = ""  # changes with the submission, the homework, the seed and the code that grades
    scores: dict[str, float | None] = field(default_factory=dict)  # None waits for a person
    messages: dict[str, str] = field(default_factory=dict)
    mistakes: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)  # what was wrong with the file
    notes: list[str] = field(default_factory=list)  # for the student
    answers: dict[str, str] = field(default_factory=dict)  # what they wrote for each answer cell
    flags: list[str] = field(default_factory=list)  # what could not be run, or was guessed
    entry: str = ""  # the id of the submission in the gradebook

    @property
    def total(self) -> float:
        return sum(score or 0 for score in self.scores.values())
