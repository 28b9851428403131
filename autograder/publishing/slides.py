"""A PDF deck for each lecture. Chromium measures every block first, so that no slide overflows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from playwright.sync_api import Browser, Page

from autograder.course import Course
from autograder.publishing.execute import executed
from autograder.publishing.outline import Block, outline
from nlpcourse._io.files import write_whole

WIDTH, HEIGHT = 1160, 580  # the room for content on a slide of 1280 by 720
GAP = 16
LEAST_SHRINK = 0.85  # a slide may shrink this far to keep together what belongs together

Measured = tuple[Block, tuple[int, int]]  # with its width and height


@dataclass
class Slide:
    heading: str
    blocks: list[Block] = field(default_factory=list)
    height: float = 0
    width: float = WIDTH

    @property
    def scale(self) -> float:
        return min(1, HEIGHT / (self.height or 1), WIDTH / self.width)


def build_slides(course: Course, browser: Browser, report: Callable[[str], None]) -> Path:
    folder, page = course.root / "build" / "slides", browser.new_page()
    for lecture in course.lectures():
        count = lay_out(course, lecture, page)
        pdf = page.pdf(prefer_css_page_size=True, print_background=True)
        write_whole(folder / f"{lecture.stem}.pdf", pdf)
        report(f"{lecture.stem}.pdf: {count} slides")
    page.close()
    return folder


def lay_out(course: Course, lecture: Path, page: Page) -> int:
    """Leave the lecture's deck in the page, and return its number of slides."""
    blocks = list(outline(executed(course, lecture), course.root / "build" / "formulas"))
    template = jinja2.Template((Path(__file__).parent / "templates/slides.html").read_text("utf-8"))
    page.set_content(template.render(slides=[Slide("", blocks)], gap=GAP))
    sizes = page.locator(".block").evaluate_all(
        "all => all.map(b => [b.scrollWidth, b.offsetHeight])"
    )
    slides = _paginate(list(zip(blocks, sizes)))
    page.set_content(template.render(slides=slides, gap=GAP))
    return len(slides)


def _paginate(measured: list[Measured]) -> list[Slide]:
    slides, is_asking = [Slide("")], False
    for group in _groups(measured):
        kinds = [block.kind for block, _ in group]
        height = sum(size[1] + GAP for _, size in group)
        if kinds[0] in ("title", "section"):
            slides.append(Slide(group[0][0].html))
            continue
        # The answer to a question waits for the next slide.
        is_answer = is_asking and "output" in kinds
        if slides[-1].blocks and (is_answer or slides[-1].height + height > HEIGHT):
            slides.append(Slide(slides[-1].heading))
        is_asking = "question" in kinds or (is_asking and not is_answer)
        slides[-1].blocks += [block for block, _ in group]
        slides[-1].height += height
        slides[-1].width = max(slides[-1].width, *(size[0] for _, size in group))
    return [slide for slide in slides if slide.blocks]


def _groups(
    measured: list[Measured],
) -> Iterator[list[Measured]]:
    """Blocks that share a slide if they can: a lead-in with what follows, code with its output."""
    group: list[Measured] = []
    for block, size in measured:
        last = group[-1][0].kind if group else ""
        is_result = block.kind == "output" and last in ("code", "output")
        belongs = is_result or (last == "lead-in" and block.kind != "section")
        fits = sum(s[1] + GAP for _, s in group) + size[1] <= HEIGHT / LEAST_SHRINK
        if group and not (belongs and fits):
            yield group
            group = []
        group.append((block, size))
    if group:
        yield group
