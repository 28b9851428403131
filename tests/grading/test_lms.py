"""Downloads in the forms of Moodle 4.3, Canvas and Gradescope, and what goes back to each."""

import csv
import io
import json
import zipfile

import pytest
from classroom import CONFINEMENT, attention, autograder, grade, save, small_course, table
from nbgrader.api import Gradebook

from autograder.authoring.new import scaffold
from autograder.authoring.sample import answered

ANSWERS = {6: "", 4: "def count_words(t): return {w: t.split().count(w) for w in t.split()}"}
SUNDAY, MONDAY = "Sunday, 20 December 2026, 4:00 PM", "Monday, 21 December 2026, 7:00 PM"
SUBMITTED, LATE = "Submitted for grading", "Submitted for grading - 1 day 2 hours late"
NOTHING = "No submission - Assignment is overdue by: 14 days 21 hours"
ENGLISH = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed"
ENGLISH += ",Last modified (submission),Online text,Last modified (grade),Feedback comments"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,Änderbar"
GERMAN += (
    ",Zuletzt geändert (Abgabe),Texteingabe,Zuletzt geändert (Bewertung),Feedback als Kommentar"
)


@pytest.fixture
def course(tmp_path):
    return small_course(tmp_path)


def download(course, name, files, homework="hw"):
    """`files` maps a path in the zip to the score of the notebook there, or to its bytes."""
    notebooks = {n: json.dumps(answered(course.homework(homework), a)) for n, a in ANSWERS.items()}
    with zipfile.ZipFile(course.root / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, notebooks.get(content, content))
    return name


def moodle(course, name, scores, homework="hw"):
    files = {f"{who}_assignsubmission_file/hw.ipynb": score for who, score in scores.items()}
    return download(course, name, files, homework)


def row(number, name, status=SUBMITTED, *, group="", email=None, when=SUNDAY, grade="", comment=""):
    email = f"{email or name.split()[-1].lower()}@example.org"
    return [number, name, email, status, group, grade, "-" if status == NOTHING else when, comment]


def worksheet(course, *rows, header=ENGLISH, blind=False, file="worksheet.csv"):
    label, most = ("Participant ", "100.00") if header == ENGLISH else ("Teilnehmer/in", "100,00")
    lines = [header.split(",")] + [
        [f"{label}{number}", *middle, most, "Yes", when, "", "-", comment]
        for number, *middle, when, comment in rows
    ]
    dropped = {1, 2} if blind else set()
    dropped |= set() if any(each[4] for each in rows) else {4}
    text = io.StringIO()
    csv.writer(text).writerows(
        [c for at, c in enumerate(line) if at not in dropped] for line in lines
    )
    save(course.root / file, text.getvalue().encode("utf-8-sig"))
    return "--roster", file, "--late-penalty", 10


def uploaded(course, column="Grade", out="out"):
    rows = table(course.root / out / "upload.csv")
    return {"".join(filter(str.isdigit, next(iter(each.values())))): each[column] for each in rows}


def feedback_names(course):
    return zipfile.ZipFile(course.root / "out/feedback.zip").namelist()


def test_moodle_individuals(course):
    scores = {"Student Alpha_4": 6, "Student OGamma, Jr._1": 6, "Student Twin_2": 4}
    scores |= {"Student Twin_5": 6, "Student Draft_8": 6, "Student Rounded_9": 6}
    extended = f"{SUBMITTED} - Extension granted until: Wednesday, 23 December 2026, 5:00 PM"
    options = worksheet(
        course,
        row(4, "Student Alpha", f"{SUBMITTED} - Graded", grade="77.00", comment="Well <b>done</b>"),
        row(1, "Student O'Gamma, Jr.", extended, comment="+1 for style"),
        row(2, "Student Twin", email="twin1"),
        row(5, "Student Twin", LATE, email="twin2"),
        row(8, "Student Draft", "Draft (not submitted) - 2 days 2 hours late"),
        row(9, "Student Rounded", f"{SUBMITTED} - 1 day late"),  # from 24 to 25 hours
        row(6, "Student Absent", NOTHING),
    )
    grade(course, "hw", moodle(course, "in.zip", scores), *options)
    expected = {"4": "77.00", "1": "60", "2": "40", "5": "40", "8": "30", "9": "40", "6": ""}
    assert uploaded(course) == expected
    header = list(table(course.root / "out/upload.csv")[0])
    assert header[-2:] == ["Last modified (submission)", "Last modified (grade)"]
    assert 'Student Draft_8: is "Draft (not submitted)"' in attention(course)
    assert "Student Absent: handed in nothing" in attention(course)
    assert "will skip" not in attention(course)
    assert set(feedback_names(course)) == {
        f"{w}_assignsubmission_file_feedback.html" for w in scores
    }

    said = autograder(course, "grade", "hw", "--out", "out", *CONFINEMENT)
    assert "Moodle will skip these rows: download the worksheet again" in said


@pytest.mark.parametrize("blind", [False, True])
@pytest.mark.parametrize("header", [ENGLISH, GERMAN], ids=["English", "German"])
def test_moodle_groups_go_by_the_group_column_whatever_their_ids(course, header, blind):
    late = LATE if header == ENGLISH else f"{SUBMITTED} - 1 Tag 2 Stunden zu spät"
    options = worksheet(
        course,
        row(36, "Student Alpha", group="Team Red"),
        row(38, "Student Beta", group="Team Red"),
        row(40, "Student Gamma", late, group="Team_Blue 2"),
        row(33, "Student Delta", NOTHING, group="Team Green"),
        row(34, "Student Epsilon", group="Default group"),
        header=header,
        blind=blind,
    )
    groups = {"Team Red_33": 6, "Team Blue 2_34": 4, "Default group": 6}
    rows = grade(course, "hw", moodle(course, "in.zip", groups), *options)
    scores = uploaded(course, header.split(",")[5])
    assert scores == {"36": "60", "38": "60", "40": "20", "33": "", "34": "60"}
    assert len(rows) == 5
    assert "Default group: is not in feedback.zip" in attention(course)
    assert "Team Red_33_assignsubmission_file_feedback.html" in feedback_names(course)


@pytest.mark.parametrize(
    ("late", "score"),
    [("2 jours 3 heures en retard", "30"), ("迟交5 分钟", "50"), ("3 wochs 1 zork spät", None)],
)
def test_lateness_in_another_language_is_read_or_asked_for(course, late, score):
    rows = [row(1, "Student Alpha", f"Remis - {late}"), row(2, "Student Beta", "Remis")]
    options = worksheet(course, *rows, row(3, "Student Gamma", "Brouillon"), header=GERMAN)
    source = moodle(
        course, "in.zip", {"Student Alpha_1": 6, "Student Beta_2": 6, "Student Gamma_3": 6}
    )
    said = autograder(
        course, "grade", "hw", source, "--out", "out", *options, *CONFINEMENT, fails=not score
    )
    if score:
        assert uploaded(course, "Bewertung") == {"1": score, "2": "60", "3": "60"}
        assert attention(course).startswith('Student Gamma_3: is "Brouillon"')
    else:
        assert "Set your Moodle language to English" in said


def test_a_worksheet_of_another_assignment_is_refused_though_its_ids_fit(course):
    options = worksheet(course, row(33, "Student Alpha"), row(34, "Student Beta"))
    source = moodle(course, "in.zip", {"Team One_33": 6, "Team Two_34": 4})
    said = autograder(
        course, "grade", "hw", source, "--out", "out", *options, *CONFINEMENT, fails=True
    )
    assert "names are not the download's" in said


def test_a_download_and_a_worksheet_of_different_days_are_noticed(course):
    def sheet(alpha, beta):
        return worksheet(course, row(1, "Student Alpha", when=alpha), beta, row(3, "Student Gamma"))

    first = moodle(course, "first.zip", {"Student Alpha_1": 4, "Student Gamma_3": 6})
    second = moodle(course, "second.zip", {"Student Alpha_1": 6, "Student Beta_2": 6})
    absent, late = row(2, "Student Beta", NOTHING), row(2, "Student Beta", LATE, when=MONDAY)
    grade(course, "hw", first, *sheet(SUNDAY, absent))

    rows = grade(course, "hw", first, *sheet(MONDAY, late))
    assert all(
        "download the submissions again" in rows[s]["status"]
        for s in ("Student Alpha_1", "Student Beta")
    )
    rows = grade(course, "hw", second, *sheet(SUNDAY, absent))
    assert all(
        "download the worksheet again" in rows[s]["status"]
        for s in ("Student Alpha_1", "Student Beta_2")
    )
    assert uploaded(course) == {"1": "", "2": "", "3": "60"}
    grade(course, "hw", *sheet(MONDAY, late))
    assert uploaded(course) == {"1": "60", "2": "40", "3": "60"}
    assert "download" not in attention(course)


def test_one_student_stays_one_through_blind_marking_two_homeworks_and_a_new_name(course):
    scaffold(course, "hw2")
    people = [row(28, "Student Alpha"), row(27, "Student Twin", email="twin1")]
    people.append(row(30, "Student Twin", email="twin2"))
    blind = moodle(
        course, "blind.zip", {"Participant_28": 6, "Participant_27": 4, "Participant_30": 6}
    )
    grade(course, "hw", blind, *worksheet(course, *people, blind=True), "--extend", 28, 1)
    with Gradebook(course.database_url) as book:
        book.find_grade("explanation", "hw", "hw", "Participant_28").manual_score = 3
        book.db.commit()
    named = {"Student Alpha_28": 6, "Student Twin_27": 4, "Student Twin_30": 6}
    for source in (moodle(course, "named.zip", named), blind):
        rows = grade(course, "hw", source, *worksheet(course, *people))
        assert {who: each["score"] for who, each in rows.items()} == {
            "Student Alpha_28": "9",
            "Student Twin_27": "4",
            "Student Twin_30": "6",
        }

    later = [row(41, "Student Omega", email="alpha"), row(42, "Student Twin", email="twin2")]
    later.append(row(43, "Student Twin", NOTHING, email="twin1"))
    source = moodle(course, "hw2.zip", {"Student Omega_41": 4, "Student Twin_42": 4}, "hw2")
    grade(course, "hw2", source, *worksheet(course, *later), out="out2")
    with Gradebook(course.database_url) as book:
        assert {each.email: each.score for each in book.students} == {
            "alpha@example.org": 13,
            "twin1@example.org": 4,
            "twin2@example.org": 10,
        }
    term = list(csv.DictReader(io.StringIO(autograder(course, "term"))))
    assert sorted((each["student"], each["hw"], each["hw2"], each["total"]) for each in term) == [
        ("Student Omega", "9", "4", "13"),
        ("Student Twin", "4", "", "4"),
        ("Student Twin", "6", "4", "10"),
    ]
    assert {(each["max_total"], "hw" in each["not_final"]) for each in term} == {("20", True)}


def test_without_a_worksheet_a_name_that_is_unique_joins_two_homeworks(course):
    scaffold(course, "hw2")
    grade(course, "hw", moodle(course, "a.zip", {"Student Alpha_1": 6, "Student Twin_2": 6}))
    second = {"Student Alpha_11": 4, "Student Twin_12": 4, "Student Twin_13": 4}
    grade(course, "hw2", moodle(course, "b.zip", second, "hw2"), out="out2")
    with Gradebook(course.database_url) as book:
        assert sorted(each.score for each in book.students) == [4, 4, 6, 10]
    assert len(autograder(course, "term").splitlines()) == 5


def test_the_term_refuses_two_scores_for_one_homework(course):
    assert "no results folder" in autograder(course, "term", fails=True)
    for out, score in (("draft", 4), ("final", 6)):
        grade(course, "hw", download(course, f"{out}.zip", {"a_1_2_hw.ipynb": score}), out=out)
    assert "different scores in" in autograder(course, "term", fails=True)
    assert autograder(course, "term", "final").splitlines()[1].startswith("a,1,,6,6,10")


CANVAS = b"""Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),hw (8),Current Score
    Points Possible,,,,,10.00,20.00,(read only)
"Alpha, Student",101,s1,alpha,A,9.00,,90
"Beta, Student",102,s2,beta,A,,,
"Gamma, Student",103,s3,gamma,A,5.00,EX,50
"Absent, Student",104,s4,absent,A,5.00,,50
"""


def test_canvas_takes_back_this_homework_only(course):
    save(course.root / "export.csv", CANVAS)
    files = {"alphastudent_101_9001_hw.ipynb": 6, "team1_LATE_102_9002_hw.ipynb": 6}
    source = download(course, "in.zip", files | {"gammastudent_103_9003_hw.ipynb": 4})
    grade(course, "hw", source, "--roster", "export.csv", "--late-penalty", 10)
    rows = table(course.root / "out/upload.csv")
    assert list(rows[0]) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "hw (8)"]
    assert [each["hw (8)"] for each in rows] == ["20.00", "12", "10", "EX", ""]
    # Canvas's rule: the first two parts that are all digits are the user and the file.
    ids = [
        [part for part in name.split("_") if part.isdigit()][:2] for name in feedback_names(course)
    ]
    assert sorted(ids) == [["101", "9001"], ["102", "9002"], ["103", "9003"]]

    # From an export that is old by now, a blank or a kept grade could undo a newer one.
    renamed = download(course, "again.zip", {"omegastudent_101_9100_hw.ipynb": 4})
    assert "alphastudent_101" not in grade(course, "hw", renamed)
    assert [each["hw (8)"] for each in table(course.root / "out/upload.csv")] == [
        "20.00",
        "8",
        "10",
    ]
    assert "export the grades again" in attention(course)


def test_canvas_anonymous_grading_and_then_the_names(course):
    save(course.root / "export.csv", CANVAS)
    source = download(
        course, "in.zip", {"anon_aB3x9_9001_hw.ipynb": 6, "LATE_anon_Zz123_9002_hw.ipynb": 4}
    )
    said = autograder(
        course,
        "grade",
        "hw",
        source,
        "--out",
        "out",
        "--roster",
        "export.csv",
        *CONFINEMENT,
        fails=True,
    )
    assert "until you post" in said
    rows = grade(course, "hw", source, "--late-penalty", 10)
    assert [each["score"] for each in rows.values()] == ["6", "3"]
    assert feedback_names(course) == [
        "anon_aB3x9_9001_feedback.html",
        "anon_Zz123_9002_feedback.html",
    ]
    with Gradebook(course.database_url) as book:
        book.find_grade("explanation", "hw", "hw", "anonymous_anon_aB3x9").manual_score = 4
        book.db.commit()
    named = download(
        course, "named.zip", {"alpha_101_9001_hw.ipynb": 6, "beta_LATE_102_9002_hw.ipynb": 4}
    )
    rows = grade(course, "hw", named, "--roster", "export.csv")
    assert [rows[who]["score"] for who in ("alpha_101", "beta_102")] == ["10", "3"] and len(
        rows
    ) == 4


def exported(number, when, *people):
    lines = [f"submission_{number}:", "  :submitters:"]
    for name, sid in people:
        lines += [f"  - :name: {name}", f"    :sid: '{sid}'", f"    :email: s{sid}@example.org"]
    lines += [f"  :created_at: {when}", "  :results: !ruby/hash:Results", "    score: 0.0"]
    return "\n".join(lines) + "\n"


def test_a_gradescope_export_grades_under_the_right_names(course):
    metadata = "---\n" + exported(11, "2027-03-01 11:00:00.123456000 Z", ("Student Alpha", "007"))
    metadata += exported(12, "2027-03-01 06:00:00.000000000 -08:00", ("Student Twin", "8"))
    metadata += exported(13, "2027-03-01 11:00:00.000000000 Z", ("Student Twin", "9"))
    metadata += exported(
        14, "2027-03-01 11:00:00.000000000 Z", ("Student Beta", "10"), ("Student Gamma", "11")
    )
    files = {f"submission_{number}/hw.ipynb": 4 if number == 13 else 6 for number in range(11, 15)}
    files["submission_metadata.yml"] = metadata
    source = download(course, "in.zip", {f"assignment_5_export/{k}": v for k, v in files.items()})
    save(course.root / "roster.csv", b"SID,hw\n7,\n8,\n9,\n10,\n11,\n")
    late = ["--due", "2027-03-01 12:00+00:00", "--late-penalty", 10]
    assert {who: each["score"] for who, each in grade(course, "hw", source, *late).items()} == {
        "Student Alpha": "6",
        "Student Beta": "6",
        "Student Gamma": "6",
        "Student Twin (s8@example.org)": "5",
        "Student Twin (s9@example.org)": "4",
    }
    grade(course, "hw", "--roster", "roster.csv")
    assert uploaded(course, "hw") == {"7": "6", "8": "5", "9": "4", "10": "6", "11": "6"}

    damaged = download(course, "bad.zip", files | {"submission_metadata.yml": "- just a list"})
    said = autograder(course, "grade", "hw", damaged, "--out", "out", *CONFINEMENT, fails=True)
    assert "not as Gradescope writes it" in said
