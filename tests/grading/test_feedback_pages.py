"""How written answers are drawn, and what a student reads first."""

import base64
import io
import re

import pytest
from bs4 import BeautifulSoup
from classroom import KEEPS_CAPITALS, REPOSITORY, cell, grade, save, small_course
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imsave
from nbgrader.api import Gradebook
from playwright.sync_api import expect

from autograder.authoring.sample import answered
from autograder.results.prose import MAX_PROSE, prose

CODE = {
    "wrong": KEEPS_CAPITALS,
    "raised": KEEPS_CAPITALS,
    "cut": "",
    "fails": "def count_words(t): 1 / 0",
}
LIVE = [
    "<script>alert(1)</script>",
    '<img src=x onerror="alert(1)">',
    "[a](https://example.org) <https://example.org> [b]\n\n[b]: https://example.org",
    "![a](https://example.org/a.png) ![a](attachment:none.png)",
    '![$x$" onerror="alert(1)](https://example.org/a.png)',
    '```$x$"><script>\n$y$\n```',
    r"$\text{<script>alert(1)</script>}$",
    r"$\text{&lt;img src=x&gt; &#x3C;a href=x&#x3E;}$",
    r"$\unicode{x3C}a \operatorname{<img>}$",
    r"$\href{https://example.org}{a}$",
    r"$\style{position:fixed}{a} \class{total}{b} \color{white}{c}$",
    r'$\hspace{1em" onclick="a} \rule{9999em}{9999em} b$',
    r"$\def\a{\a\a}\a$",
    "$" + r"\sideset{a}{b}{" * 30 + "x" + "}" * 30 + "$",
]
PLAIN_TAGS = (
    r"div|span|p|br|em|strong|s|code|pre|[uo]l|li|h[1-6r]|blockquote|table|t[rhd]|thead|tbody"
)


def drawn(text):
    return BeautifulSoup(prose(text), "html.parser")


def assert_inert(text):
    for tag in drawn(text).find_all():
        assert re.fullmatch(PLAIN_TAGS, tag.name) or tag.name == "math" or tag.find_parent("math")
        assert tag.name not in ("script", "img", "a", "mglyph")
        assert not re.search(r"href|src|\bon|fixed|total|white|9999", str(tag.attrs))


@pytest.mark.parametrize("text", LIVE)
def test_tags_links_and_remote_pictures_stay_text(text):
    assert_inert(text)
    assert drawn(text).get_text().strip()


@given(st.lists(st.sampled_from([*LIVE, *"$`{}\\\n|*", "$$", r"\text{", "&#xE000;0&#xE001;"])))
def test_no_mixture_of_them_is_live(pieces):
    assert_inert("".join(pieces))


@pytest.mark.parametrize(
    ("text", "selector", "shown"),
    [
        ("**(a)** Use <unk> and </w>.", "p", "(a) Use <unk> and </w>."),
        ("$a*b$ and $c*d$", "p", "a*b and c*d"),
        ("It costs $5 or $10.", "p", "It costs $5 or $10."),
        ("Type `$x$` for $y$", "code", "$x$"),
        ("    $x$ < 1", "pre", "$x$ < 1\n"),
        ("So\n$$\na\n- b\n$$", "math[display=block]", "a−b"),
        ("| p |\n|---|\n| $P(w|h)$ |", "td math", "P(w|h)"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$", "mtr + mtr", "c=d"),
        (r"\begin{align*}a&=b\\c&=d\end{align*}", "mtr", "a=b"),
        (r"$\mathbb{1}\mathbf{Vx}$", "math", "𝟙𝐕𝐱"),
        (r"$\text{<unk>}$", "mtext", "<unk>"),
        (r"$x^$", "code", "x^"),
        ("*a*" * MAX_PROSE, "pre", "*a*" * MAX_PROSE),
    ],
    ids=range(13),
)
def test_what_students_type_is_drawn(text, selector, shown):
    assert drawn(text).select_one(selector).get_text().replace("∗", "*") == shown


def test_every_formula_of_the_homeworks_is_drawn():
    cells = [c for each in REPOSITORY.homeworks() for c in each.sheets[0].master.cells]
    pages = [drawn(each.source) for each in cells if not each.is_code]
    formulas = [formula.get_text() for page in pages for formula in page.select("math")]
    assert formulas and not [each for each in formulas if "\\" in each]
    typed = {code.text for page in pages for code in page.select("code")}
    assert not [each for each in typed if not any(f"`{each}`" in c.source for c in cells)]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("course"))
    imsave(png := io.BytesIO(), [[0] * 900] * 20, format="png")
    for student, code in CODE.items():
        notebook = answered(course.homework("hw"), code)
        answer = cell(notebook, "explanation")
        wide = "$$" + " + ".join([r"\frac{a}{b}"] * 60) + "$$"
        answer.source = "\n\n".join([wide, "![mine](attachment:my%20plot.png)", "x" * 200, *LIVE])
        answer.attachments = {
            "my plot.png": {"image/png": base64.b64encode(png.getvalue()).decode()}
        }
        save(course.root / f"in/{student}.ipynb", notebook)
    grade(course, "hw", "in")
    with Gradebook(course.database_url) as book:
        for student, name, mark in [
            ("raised", "count_words-case", 2),
            ("raised", "explanation", 4),
            ("cut", "count_words-case", 0.5),
        ]:
            row = book.find_grade(name, "hw", "hw", student)
            row.manual_score, row.needs_manual_grade = mark, False
        book.find_comment("explanation", "hw", "hw", "raised").manual_comment = "**Good:** $x^2$"
        book.db.commit()
    grade(course, "hw")
    return course.root / "out/feedback"


@pytest.mark.parametrize(
    ("student", "lead", "ticks"),
    [
        ("wrong", "You lost 2 points on count_words. Likely mistake: ", "✓✗"),
        ("fails", "You lost 6 points on count_words. It raised ZeroDivisionError", "✗✗✗"),
        ("raised", "You have full marks on every task.", "✓✓✓✓"),
        ("cut", "You lost 1.5 points on count_words.", "✓✗"),
    ],
)
def test_the_lead_and_the_ticks_follow_the_score(pages, student, lead, ticks):
    page = BeautifulSoup((pages / f"{student}.html").read_bytes(), "html.parser")
    assert " ".join(page.select_one("#lead").text.split()).startswith(lead)
    assert "".join(each.text for each in page.select("b.good, b.bad")) == ticks
    assert ("Likely mistake" in page.text) == (student == "wrong")


@pytest.mark.parametrize("width", [1250, 390])
def test_a_page_fits_the_screen_and_asks_for_nothing(chromium, pages, width):
    page, asked = chromium.new_page(viewport={"width": width, "height": 700}, offline=True), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((pages / "raised.html").as_uri())
    expect(page.locator("#lead")).to_be_in_viewport()
    expect(page.locator(".comment math msup")).to_be_visible()
    above, below = (each.bounding_box() for each in page.locator("mfrac").first.locator("mi").all())
    assert above["y"] + above["height"] <= below["y"]
    assert page.locator("img").evaluate("picture => picture.naturalWidth") == 900
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator("script, .answer [href]")).to_have_count(0)
    assert asked == [page.url]
    page.close()
