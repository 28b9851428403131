"""The checks in a homework's test cells. The same cell runs for the student and for the grader."""

from nlpcourse.selfcheck.cases import case, term_random
from nlpcourse.selfcheck.checks import CheckFailed, ban, carry_forward, check
from nlpcourse.selfcheck.jupyter import check_notebook

__all__ = ["CheckFailed", "ban", "carry_forward", "case", "check", "check_notebook", "term_random"]
