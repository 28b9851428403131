"""Writes the zip that Gradescope builds an autograder from."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import nlpcourse
from autograder.authoring.gradescope.run import HOMEWORK_FILES, SETTINGS
from autograder.course import Course
from autograder.homework import Homework
from nlpcourse._io.files import visible_files, write_whole
from nlpcourse.errors import CourseError

HERE = Path(__file__).parent
SCRIPTS = ("setup.sh", "run_autograder")


def write_autograder(
    course: Course, name: str, target: Path, packages: Iterable[str], unconfined: bool
) -> list[str]:
    """Returns what to set in Gradescope."""
    homework = course.homework(name)
    if not homework.automatic_points:
        raise CourseError(f"{name} has no test that is worth points, so it needs no autograder.")
    for folder in (homework.folder, course.student_folder(name).parent):
        if target.resolve().is_relative_to(folder.resolve()):
            raise CourseError(f"The zip holds the solution, and {folder} goes to students.")
    settings = {
        "name": name,
        "notebooks": homework.notebooks,
        "seed": course.term_seed(),
        "unconfined": unconfined,
    }
    major, minor, micro = sys.version_info[:3]  # a pinned package can need a late micro version
    files: dict[str, str | bytes] = {
        # Reading as text mends the line ends of a checkout on Windows.
        **{script: (HERE / script).read_text("utf-8") for script in SCRIPTS},
        SETTINGS: json.dumps(settings),
        "python-version.txt": f">={major}.{minor}.{micro},<{major}.{minor + 1}\n",
        "requirements.txt": "\n".join(_requirements(homework, packages)) + "\n",
        "constraints.txt": "\n".join(_installed_versions()) + "\n",
    }
    for path, whole in homework.data_files.items():
        files[f"{HOMEWORK_FILES}/{path.as_posix()}"] = whole.read_bytes()
    for package in (HERE.parents[1], Path(nlpcourse.__file__).parent):
        for path in visible_files(package):
            files[f"library/{package.name}/{path.as_posix()}"] = (package / path).read_bytes()

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for member, content in files.items():
            entry = zipfile.ZipInfo(member)
            entry.create_system = 3  # Unix, or else the mode is not read
            entry.external_attr = (0o100755 if member in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_whole(target, packed.getvalue())

    by_hand = [f"{part.name} ({part.points:g})" for part in homework.parts if part.by_hand]
    return [
        f"Wrote {target}. It holds the solution and the term's seed, so keep it from students.",
        "Upload it to a programming assignment in Gradescope, and set there:",
        f"  Autograder points: {homework.automatic_points:g}",
        *[f"  Manual grading, with these questions: {', '.join(by_hand)}"] * bool(by_hand),
        "  Memory: 3 GB or more. Timeout: 40 minutes.",
        "Then hand in a notebook with Test Autograder, before students do.",
    ]


def _requirements(homework: Homework, packages: Iterable[str]) -> list[str]:
    """The course's own, those that the masters import, and those that were asked for."""
    course = [each for each in metadata.requires("nlpcourse") or [] if "extra ==" not in each]
    owners = metadata.packages_distributions()
    modules = {name.partition(".")[0] for sheet in homework.sheets for name in sheet.imports()}
    names = {owner for module in modules for owner in owners.get(module, [])}
    for package in packages:
        try:
            names.add(metadata.distribution(package).name)
        except (metadata.PackageNotFoundError, ValueError):
            raise CourseError(f"The package {package!r} is not installed here.") from None
    return course + sorted(names - {"nlpcourse"})  # which is in the zip, and in no index


def _installed_versions() -> list[str]:
    """So that a notebook meets the same libraries there as under `autograder grade`."""
    versions: dict[str, str] = {}
    for each in metadata.distributions():
        if name := re.sub(r"[-_.]+", "-", each.name or "").lower():
            versions.setdefault(name, each.version.partition("+")[0])  # no index has "+cpu"
    return [f"{name}=={version}" for name, version in sorted(versions.items())]
