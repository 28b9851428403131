"""Canvas's gradebook export, and the names under which it takes feedback back."""

from autograder.lms.roster import Clue, Roster, Row, exact, squeezed
from autograder.submission import Submission

IDENTITY = {"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "section"}
IDENTITY |= {"integrationid", "rootaccount"}
ANONYMOUS = (
    "is anonymous, and Canvas imports no grade until you post this assignment's. "
    "Then download the submissions again, and grade them into this folder"
)
STALE = (
    "upload.csv comes from an earlier export, so it would overwrite any of these scores that has "
    "been changed in Canvas since. To keep those, export the grades again and pass --roster."
)


class CanvasGradebook(Roster):
    @staticmethod
    def recognises(table: list[Row]) -> bool:
        kinds = set(map(squeezed, table[0]))
        has_points = any("pointspossible" in map(squeezed, row) for row in table[1:4])
        return "id" in kinds and ("sisuserid" in kinds or ("section" in kinds and has_points))

    def upload(self, is_reused: bool) -> tuple[list[Row], list[str]]:
        """Canvas takes in every cell, so an old grade or a blank would undo a newer one."""
        kept = [place for place, kind in enumerate(self.kinds) if kind in IDENTITY] + [self.column]
        unfilled = set(map(id, self._people)) - set(map(id, self._filled)) if is_reused else ()
        rows = [self.header, *(row for row in self.rows if id(row) not in unfilled)]
        return [[row[place] for place in kept] for row in rows], [STALE] * is_reused

    def _find(self, submission: Submission, index: dict[Clue, list[Row]]) -> list[Row]:
        if submission.lms_id.startswith("anon_"):
            self.problems[submission.student].append(ANONYMOUS)
            return []
        return super()._find(submission, index)

    def _clues(self, submission: Submission) -> list[tuple[str, list[Clue]]]:
        if (
            submission.lms == "canvas"
        ):  # with its own ids to hand, a namesake must not get the score
            return [(submission.student, [("canvas", exact(submission.lms_id))])]
        return super()._clues(submission)

    def _keys(self, row: Row) -> set[Clue]:
        return super()._keys(row) | {("canvas", exact(self._cell(row, {"id"})))}

    def _lasting_ids(self, row: Row) -> dict[str, str]:
        return {
            "canvas": exact(self._cell(row, {"id"})),
            "id": exact(self._cell(row, {"sisuserid"})),
        }


def feedback_name(submission: Submission) -> str:
    """Canvas reads the first two numbers as the user and the file that this comments on."""
    if not submission.upload:
        return ""
    name = submission.name.replace("_", "")
    front = "" if submission.lms_id.startswith("anon_") else f"{'group' * name.isdigit()}{name}_"
    return f"{front}{submission.lms_id}_{submission.upload}_feedback.html"
