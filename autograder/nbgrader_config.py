"""Settings under which stock nbgrader works on a course folder. Run nbgrader from that folder."""

import os
from pathlib import Path

from traitlets.config import Config

from autograder.course import MASTERS, STUDENT_COPIES, Course
from nlpcourse.selfcheck.cases import SEED_VARIABLE

c: Config = globals()["get_config"]()  # traitlets supplies this to a configuration file

c.CourseDirectory.source_directory = MASTERS
c.CourseDirectory.release_directory = os.path.normpath(STUDENT_COPIES)

# A warning or a progress bar on stderr would otherwise score 0.
c.IgnorePattern.enabled = True
c.IgnorePattern.pattern = ".*"
# A student could otherwise tag the tests "skip-execution" and get full marks.
c.Execute.skip_cells_with_tag = os.urandom(16).hex()
# Put deleted test cells back.
c.OverwriteCells.add_missing_cells = True
c.Execute.timeout = 120

c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]

if Path(MASTERS).is_dir():
    c.CourseDirectory.db_url = Course(Path.cwd()).database_url
    os.environ[SEED_VARIABLE] = Course(Path.cwd()).term_seed()
