import pytest
from classroom import CAN_CONFINE, REPOSITORY

from autograder.authoring.release import student_files
from autograder.authoring.verify import verify
from nlpcourse._io.files import visible_files

each_homework = pytest.mark.parametrize("name", REPOSITORY.names())


@each_homework
def test_it_passes_the_verifier_under_both_graders(name):
    findings = list(verify(REPOSITORY, name, stock=True, unconfined=not CAN_CONFINE))
    assert [line for passed, line in findings if not passed] == []
    # One bug costs points in one task.
    assert [line for _, line in findings if "," in line.partition("' loses ")[2]] == []


@each_homework
def test_the_student_copy_is_up_to_date(name):
    homework, folder = REPOSITORY.homework(name), REPOSITORY.student_folder(name)
    expected = student_files(REPOSITORY, homework)
    released = {path: (folder / path).read_bytes() for path in visible_files(folder)}
    assert released == expected, f"run: autograder release {name}"
    assert all(expected[name] == path.read_bytes() for name, path in homework.files().items())
