from datetime import timedelta

import openpyxl
import pytest

from autograder.lms.handing_back import roster_of
from autograder.submission import Person, Submission
from nlpcourse._io.tables import read_rows
from nlpcourse.errors import CourseError

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,BPE task (81),Ngrams (82),BPE Final Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,10.00,(read only)
"Last, Né",11,0042,first@example.org,A,,7.00,70
"Last, Né",12,0043,second@example.org,A,,,
"""
MOODLE = """\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade
Participant 5,One Name,one@example.org,Submitted for grading - 1 day 2 hours late - -,,"50,00"
Participant 6,One Name,two@example.org,Submitted for grading,,"50,00"
"""
PLAIN = 'ID,First name,Last name\n007,Zoë,Côté\nab12,Other,"Smith, Jr."\n'


def load(tmp_path, content, column=None):
    path = tmp_path / "roster.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return roster_of(read_rows(path), "bpe", column)


def filled(roster, *submissions, ours=()):
    roster.match(list(submissions))
    for each in submissions:
        roster.fill(each.student, 85, 100, list(ours))
    return [row[roster.column] for row in roster.rows]


def test_canvas_goes_by_id_and_takes_the_lms_scale(tmp_path):
    roster = load(tmp_path, CANVAS)
    column = filled(roster, Submission("lastne_12", "", "canvas", "12"))
    assert column == ["Manual Posting", "20.00", "", "17"]
    assert roster.rows[2][6] == "7.00"
    assert [person.name for person, _ in roster.absent()] == ["Last, Né"]


def test_canvas_after_a_trip_through_a_spreadsheet(tmp_path):
    roster = load(tmp_path, "BPE (1),Section,ID,Student\n20,,,Points Possible\n,A,12.0,x\n")
    assert filled(roster, Submission("x_12", "", "canvas", "12")) == ["20", "17"]


def test_full_marks_that_are_no_number_are_refused(tmp_path):
    with pytest.raises(CourseError, match="must be a number, not 'NaN'"):
        filled(load(tmp_path, CANVAS.replace("20.00", "NaN")), Submission("first", ""))


def test_moodle_goes_by_participant_and_knows_lateness(tmp_path):
    roster, submission = load(tmp_path, MOODLE), Submission("One Name_5", "", "moodle", "5")
    assert filled(roster, submission) == ["42,5", ""]
    assert roster.delay("One Name_5") == timedelta(days=1, hours=2, seconds=1)


@pytest.mark.parametrize("student", ["42", "0042", "First", "first@example.org"])
def test_a_file_may_be_named_after_any_id(tmp_path, student):
    assert filled(load(tmp_path, CANVAS), Submission(student, ""))[2:] == ["17", ""]


@pytest.mark.parametrize(
    ("students", "problem"),
    [
        (["Ne Last"], "matches 2 rows"),
        (["nobody"], "matches no row"),
        (["42", "first"], "shares a row"),
    ],
)
def test_a_doubtful_match_fills_nothing(tmp_path, students, problem):
    roster = load(tmp_path, CANVAS)
    assert filled(roster, *(Submission(student, "") for student in students))[2:] == ["", ""]
    assert problem in roster.problems[students[0]][0]


@pytest.mark.parametrize(
    ("present", "ours", "after"), [("EX", [], "EX"), ("19", [], "19"), ("19.00", [19], "17")]
)
def test_only_a_grade_of_ours_is_replaced(tmp_path, present, ours, after):
    roster = load(tmp_path, CANVAS.replace("A,,,", f"A,{present},,"))
    assert filled(roster, Submission("second", ""), ours=ours)[3] == after
    assert bool(roster.problems) == (after == present)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").replace("\t Jr", ", Jr").encode("utf-16"),
        PLAIN.replace(",", ";").replace("; Jr", ", Jr").replace('"', ""),
        "sep=;\r\n" + PLAIN.replace(",", ";").replace("; Jr", ", Jr").replace("\n", "\r\n"),
        "Class list, spring\n\n" + PLAIN.replace("\n", ",,\n,,\n"),
        PLAIN.replace("ID,First name,Last name", "id,FIRST_NAME,Surname").replace("007", "7"),
    ],
)
def test_a_class_list_as_people_save_it(tmp_path, content):
    roster = load(tmp_path, content)
    assert filled(roster, Submission("007", ""), Submission("Smith Jr Other", "")) == ["85", "85"]
    assert roster.header[3:] == ["bpe"]
    assert roster.people("007") == [Person("Zoë Côté", ("id:7",), "Zoë", "Côté")]


def test_an_excel_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Class list"], [], ["Student ID", "Email"], [7, None]]:
        book.active.append(row)
    book.save(tmp_path / "roster.xlsx")
    assert filled(
        roster_of(read_rows(tmp_path / "roster.xlsx"), "bpe", None), Submission("007", "")
    ) == ["85"]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("a,b\n1,2\n", None, "no header that identifies"),
        ("", None, "no header that identifies"),
        ("id,BPE quiz,BPE homework\n1,,\n", None, "--column.*BPE quiz; BPE homework"),
        (CANVAS, "essay", "--column"),
    ],
)
def test_an_unclear_roster_is_refused(tmp_path, content, column, message):
    with pytest.raises(CourseError, match=message):
        load(tmp_path, content, column)


def test_a_worksheet_after_a_trip_through_a_spreadsheet(tmp_path):
    roster = load(
        tmp_path,
        "Feedback comments;Maximum Grade;Grade;Status;Identifier;Last modified (grade)\n"
        "Good;;;Submitted for grading – 3 mins late;Participant 5 (Number 9);-\n"
        ";50;;No submission;Participant 6;-\n",
    )
    assert filled(roster, Submission("Participant_5", "", "moodle", "5")) == ["42.5", ""]
    assert roster.delay("Participant_5") == timedelta(minutes=3, seconds=1)
    assert roster.upload(is_reused=False)[0][0] == roster.header[1:]
