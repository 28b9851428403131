"""A zip for enrolled students: the course without its answers."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from autograder.authoring.release import refuse_leaks, student_files
from autograder.course import STUDENT_COPIES, Course
from nlpcourse._io.files import visible_files, write_whole

# What `python run.py` needs. A course folder that is not a clone has only the notebooks.
FILES = ["README.md", "constraints.txt", "environment.yml", "pyproject.toml", "run.py"]
FOLDERS = ["autograder", "docs", "nlpcourse", "notebooks"]


def bundle(course: Course, target: Path, only: Sequence[str] = ()) -> int:
    """Write the zip, with all homeworks or only those named. Returns the number of files."""
    paths = [Path(name) for name in FILES if (course.root / name).is_file()]
    paths += [
        folder / path
        for folder in map(Path, FOLDERS)
        for path in visible_files(course.root / folder)
    ]
    files = {
        path: (course.root / path).read_bytes()
        for path in paths
        if not path.is_relative_to(STUDENT_COPIES) and path.suffix != ".zip"
    }
    homeworks = course.homeworks()
    for homework in map(course.homework, only) if only else homeworks:
        copy = student_files(course, homework)
        files |= {
            Path(STUDENT_COPIES, homework.name, path): content for path, content in copy.items()
        }
    for homework in homeworks:
        refuse_leaks(homework, files)

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in sorted(files.items()):
            archive.writestr(f"nlpcourse/{path.as_posix()}", content)
    write_whole(target, packed.getvalue())
    return len(files)
