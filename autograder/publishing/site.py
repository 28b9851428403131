"""A static, searchable site of the lectures, the student copies and the manual, made by Sphinx."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.cmd.build import main as sphinx_build

from autograder.authoring.release import notebook_bytes, refuse_leaks, student_files
from autograder.course import STUDENT_COPIES, Course
from autograder.homework import PICTURES
from autograder.publishing.execute import executed
from autograder.publishing.formulas import formula
from nlpcourse._io.files import visible_files, write_whole
from nlpcourse.errors import CourseError

TEMPLATES = Path(__file__).parent / "templates"
SETTINGS = {
    "project": "nlpcourse",
    "html_title": "nlpcourse",
    "extensions": ["myst_nb", __name__],
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 3,
    "nb_execution_mode": "off",
    "nb_merge_streams": True,
    "highlight_language": "text",
    "html_math_renderer": "drawn",
    "html_theme": "furo",
    "html_static_path": ["_static"],
    "html_css_files": ["site.css"],
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_show_sphinx": False,
}


def build_site(course: Course, report: Callable[[str], None]) -> Path:
    """A broken link, or anything that would give a homework away, stops the build."""
    pages = {}
    for lecture in course.lectures():
        report(f"Preparing {lecture.name}")
        pages[Path("notebooks", lecture.name)] = notebook_bytes(executed(course, lecture))
    for path in (course.root / "notebooks").glob("*.ipynb"):
        pages.setdefault(path.relative_to(course.root), path.read_bytes())
    homeworks = course.homeworks() if course.names() else []
    for homework in homeworks:
        for name, content in student_files(course, homework).items():
            if name.suffix in (".ipynb", *PICTURES):
                pages[Path(STUDENT_COPIES, homework.name, name)] = content
    for path in visible_files(course.root / "docs"):
        pages["docs" / path] = (course.root / "docs" / path).read_bytes()
    pages[Path("index.md")] = _index(course, list(pages)).encode()
    for homework in homeworks:
        refuse_leaks(homework, pages)

    source, site = course.root / "build" / "site-source", course.root / "build" / "site"
    for folder in (source, site):
        shutil.rmtree(folder, ignore_errors=True)
    pages[Path("conf.py")] = "".join(f"{k} = {v!r}\n" for k, v in SETTINGS.items()).encode()
    pages[Path("_static/site.css")] = (TEMPLATES / "site.css").read_bytes()
    for path, content in pages.items():
        write_whole(source / "pages" / path, content)
    report("Building the pages")
    if sphinx_build(["-M", "html", str(source / "pages"), str(source), "-q", "-W"]):
        raise CourseError("The site has the faults that are listed above.")
    return (source / "html").rename(site)


def _index(course: Course, pages: list[Path]) -> str:
    readme = course.root / "README.md"
    text = readme.read_text(encoding="utf-8") if readme.exists() else "# The course\n"
    manual = re.findall(r"\]\((docs/[\w-]+\.md)\)", text)  # in the README's order
    sections = {
        "Lectures": [p.as_posix() for p in pages if p.parent == Path("notebooks")],
        "Homework": [p.as_posix() for p in pages if p.match(f"{STUDENT_COPIES}/*/*.ipynb")],
        "Manual": [*manual, *(p.as_posix() for p in pages if p.suffix == ".md")],
    }
    for caption, paths in sections.items():
        entries = "\n".join(dict.fromkeys(paths))
        text += f"\n```{{toctree}}\n:caption: {caption}\n:hidden:\n\n{entries}\n```\n" * bool(paths)
    return text


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this, because the settings name this module as an extension."""

    def draw(translator: Any, node: Any) -> None:
        cache = Path(app.srcdir).parents[1] / "formulas"
        inline = isinstance(node, nodes.math)
        translator.body.append(formula(node.astext(), inline=inline, cache=cache))
        raise nodes.SkipNode

    app.add_html_math_renderer("drawn", (draw, None), (draw, None))
    return {"parallel_read_safe": True}
