"""Results folders as format 1 stores them. Every later release must still open these."""

import pytest
from classroom import save

from autograder.results.records import Records
from nlpcourse.errors import CourseError

SETTINGS = b"""{"format": 1, "homework": "hw", "late_penalty": 10.0, "extensions": {"a_7": 2.0},
"roster": [["id"], ["7"]], "column": null, "exported": {"a_7": [6.0]}, "written": {}}"""
SUBMISSION = b"""{"format": 1, "student": "a_7", "file": "a_LATE_7_90_hw.ipynb", "lms": "canvas",
"lms_id": "7", "problem": "", "digest": "00ff", "timestamp": "", "is_marked_late": true,
"upload": 90, "copy": 0, "remarks": []}"""
VERDICT = b"""{"format": 1, "key": "00ff-11", "scores": {"test": 6.0, "written": null},
"messages": {}, "mistakes": [], "repairs": [], "notes": [], "answers": {"written": "Because."}}"""


def test_format_1_opens(tmp_path):
    save(tmp_path / "settings.json", SETTINGS)
    save(tmp_path / "records/a_7/submission.json", SUBMISSION)
    save(tmp_path / "records/a_7/verdict.json", VERDICT)
    records = Records(tmp_path)
    assert records.students() == ["a_7"]
    assert records.settings("hw").extensions == {"a_7": 2}
    assert records.submission("a_7").is_marked_late
    assert records.original(records.submission("a_7")) == tmp_path / "records/a_7/00ff.ipynb"
    assert records.verdict("a_7").scores == {"test": 6, "written": None}


def test_a_later_format_or_another_homework_is_refused(tmp_path):
    save(tmp_path / "settings.json", SETTINGS)
    with pytest.raises(CourseError, match="holds results of hw"):
        Records(tmp_path).settings("other")
    save(tmp_path / "settings.json", SETTINGS.replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(CourseError, match="a later release"):
        Records(tmp_path).settings("hw")
