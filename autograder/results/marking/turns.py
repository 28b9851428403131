"""Gives each marker an answer that no other marker has open."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.results.marking.marks import Answer

HOLD_SECONDS = 20 * 60  # so that an answer comes back from a marker who has left


@dataclass
class Turns:
    """For one question. It only spares double work: `MarkSheet.save` is what guards the marks."""

    _open: dict[str, tuple[str, float]] = field(default_factory=dict)  # marker: answer, since when

    def with_others(self, marker: str) -> set[str]:
        return {
            answer
            for other, (answer, since) in self._open.items()
            if other != marker and time.monotonic() - since < HOLD_SECONDS
        }

    def take(self, marker: str, answer: Answer) -> None:
        self._open[marker] = answer.id, time.monotonic()

    def let_go(self, marker: str) -> None:
        self._open.pop(marker, None)

    def take_next(self, marker: str, answers: Sequence[Answer], after: str) -> Answer | None:
        """The next that waits, going round to the start for any that were skipped."""
        self.let_go(marker)
        start = next((answer.number for answer in answers if answer.id == after), 0)
        taken = self.with_others(marker) | {after}
        for answer in [*answers[start:], *answers[:start]]:
            if answer.is_waiting and answer.id not in taken:
                self.take(marker, answer)
                return answer
        return None
