import io
import json
import zipfile

import pytest
from classroom import REPOSITORY, master_path, save

from autograder.bank import solved
from autograder.lms import files
from autograder.lms.collect import Collector
from autograder.lms.recognise import Recogniser
from nlpcourse.errors import CourseError

BPE = REPOSITORY.homework("bpe")
NOTEBOOK = json.dumps(BPE.student_copy()).encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def collect(source):
    found = Collector(Recogniser(BPE, {})).collect(source, leave_out=source / "out")
    return {submission.student: submission for submission, _ in found}


@pytest.mark.parametrize(
    ("paths", "students"),
    [
        (["a.ipynb", "b (1).ipynb", "c.IPYNB", "d.ipynb.txt"], ["a", "b", "c", "d"]),
        (["a/bpe.ipynb", "b/work/final.ipynb"], ["a", "b"]),
        (["a/bpe/bpe.ipynb"], ["a"]),
        (["a/bpe.ipynb", "a/scratch.ipynb"], ["a"]),
        (["submitted/a/bpe/bpe.ipynb", "submitted/b/bpe/bpe.ipynb"], ["a", "b"]),
        (["a.ipynb", "__MACOSX/._a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"], ["a"]),
        (["ab_12_345_bpe.ipynb", "ab_LATE_13_346_bpe_v2_1.ipynb"], ["ab_12", "ab_13"]),
        (["submissions/ab_12_345_bpe.ipynb"], ["ab_12"]),
        (["A B_7_assignsubmission_file_/bpe.ipynb"], ["A B_7"]),
        (
            ["Ä B_7_assignsubmission_file/x.ipynb", "C_8_assignsubmission_file_x.ipynb"],
            ["Ä B_7", "C_8"],
        ),
        (["team1_LATE_102_9002_bpe.ipynb", "team2_103_9003_bpe.ipynb"], ["team1_102", "team2_103"]),
        (["team_1_102_9002_bpe.ipynb", "team_2_103_9003_bpe.ipynb"], ["team_1_102", "team_2_103"]),
        (["a_101_9001_bpe.ipynb", "b_102_9002_20270104_bpe.ipynb"], ["a_101", "b_102"]),
        (["LATE_102_9002_bpe.ipynb", "103_9003_bpe.ipynb"], ["anonymous_102", "anonymous_103"]),
        (["LATE_anon_aB3x9_9002_bpe.ipynb"], ["anonymous_anon_aB3x9"]),
        (["late_102_9002_bpe.ipynb"], ["late_102"]),
        (["a_2027_01_bpe.ipynb", "b_2027_01_bpe.ipynb"], ["a_2027_01_bpe", "b_2027_01_bpe"]),
        (["a_2027_01_bpe.ipynb", "b.ipynb", "c.ipynb"], ["a_2027_01_bpe", "b", "c"]),
        (["Default group_assignsubmission_file/bpe.ipynb"], ["Default group"]),
        (["s_2027.ipynb", "first_last.ipynb"], ["s_2027", "first_last"]),
    ],
)
@pytest.mark.parametrize("packing", ["folder", "zip"])
def test_layouts(tmp_path, paths, students, packing):
    source = tmp_path / "in"
    if packing == "zip":
        save(source, zipped(dict.fromkeys(paths, NOTEBOOK)))
    else:
        for path in paths:
            save(source / path, NOTEBOOK)
    found = collect(source)
    assert sorted(found) == sorted(students)
    assert not any(each.problem for each in found.values())


def test_a_zip_of_a_folder_of_students(tmp_path):
    source = save(
        tmp_path / "in.zip", zipped({"class\\a.ipynb": NOTEBOOK, "class\\b.ipynb": NOTEBOOK})
    )
    assert sorted(collect(source)) == ["a", "b"]


def test_a_student_who_hands_in_a_zip(tmp_path):
    save(tmp_path / "a_1_2_work.zip", zipped({"bpe/bpe.ipynb": NOTEBOOK, "bpe/data.txt": b""}))
    save(tmp_path / "b_3_4_work.zip", b"not a zip")
    found = collect(tmp_path)
    assert (found["a_1"].file, found["a_1"].problem) == ("a_1_2_work.zip/bpe/bpe.ipynb", "")
    assert "not a readable zip" in found["b_3"].problem


@pytest.mark.parametrize(
    ("notebook", "helper"),
    [
        ("a_1_2_bpe.ipynb", "a_1_3_helper-1.py"),
        ("A_7_assignsubmission_file_bpe.ipynb", "A_7_assignsubmission_file_helper.py"),
        ("A_7_assignsubmission_file/bpe.ipynb", "A_7_assignsubmission_file/helper.py"),
        ("a/work/bpe.ipynb", "a/work/helper.py"),
    ],
)
def test_a_module_that_is_handed_in_gets_its_own_name_back(tmp_path, notebook, helper):
    save(tmp_path / notebook, NOTEBOOK)
    save(tmp_path / helper, b"")
    [submission] = collect(tmp_path).values()
    assert list(submission.files) == ["helper.py"]


def test_a_student_cannot_date_their_own_work_in_an_lms(tmp_path):
    save(tmp_path / "A_7_assignsubmission_file/bpe.ipynb", NOTEBOOK)
    save(tmp_path / "A_7_assignsubmission_file/timestamp.txt", b"2000-01-01 00:00:00 UTC")
    assert collect(tmp_path)["A_7"].timestamp == ""


def test_a_readable_notebook_beats_a_later_broken_one_and_both_are_reported(tmp_path):
    save(tmp_path / "a_1_2_bpe.ipynb", NOTEBOOK)
    save(tmp_path / "a_1_3_bpe-1.ipynb", b"")
    [submission] = collect(tmp_path).values()
    assert submission.file == "a_1_2_bpe.ipynb"
    assert submission.remarks == ["also handed in a_1_3_bpe-1.ipynb The file is empty."]


def test_hostile_zip_members_stay_harmless(tmp_path):
    members = {"../../up.ipynb": NOTEBOOK, "/root.ipynb": NOTEBOOK, "C:<x>.ipynb": NOTEBOOK}
    members[" ../a.ipynb"] = NOTEBOOK
    members |= {"bomb.ipynb": bytes(60_000_000), "n" * 400 + ".ipynb": NOTEBOOK}
    found = collect(save(tmp_path / "in.zip", zipped(members)))
    assert sorted(found) == ["C__x_", "_.", "bomb", "n" * 100, "root", "up"]
    assert "limit of 50 MB" in found["bomb"].problem
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]


def test_a_link_to_the_solution_is_not_followed(tmp_path):
    (tmp_path / "a.ipynb").symlink_to(master_path(REPOSITORY, "bpe"))
    assert "link" in collect(tmp_path)["a"].problem


def test_bad_sources_are_named(tmp_path, monkeypatch):
    with pytest.raises(CourseError, match="holds no submissions"):
        collect(tmp_path)
    with pytest.raises(CourseError, match="not a readable zip"):
        collect(save(tmp_path / "in.zip", zipped({"a.ipynb": NOTEBOOK})[:-30]))
    monkeypatch.setattr(files, "MAX_FILES", 1)
    with pytest.raises(CourseError, match="over 1 files"):
        collect(save(tmp_path / "in.zip", zipped({"a.ipynb": b"", "b.ipynb": b""})))


def test_an_untouched_copy_never_beats_a_finished_one(tmp_path):
    save(tmp_path / "a/bpe.ipynb", NOTEBOOK)
    save(tmp_path / "a/mine.ipynb", solved(BPE))
    assert collect(tmp_path)["a"].file == "a/mine.ipynb"


def test_folders_that_may_hold_several_students_are_not_taken_for_one(tmp_path):
    sections = dict.fromkeys(["A/w.ipynb", "A/x.ipynb", "B/y.ipynb", "B/z.ipynb"], NOTEBOOK)
    with pytest.raises(CourseError, match=r"named after several students.*by itself\. If"):
        collect(save(tmp_path / "in.zip", zipped(sections)))
    late = collect(save(tmp_path / "in.zip", zipped({"late/x.ipynb": NOTEBOOK})))
    assert late["late"].remarks == ["is named after its folder, and not x.ipynb"]
