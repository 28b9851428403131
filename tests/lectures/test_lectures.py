"""Each lecture is run once, offline, followed by the claims that its prose makes.

The slides and the site reuse that run, which is why their tests are in this file.
"""

import re
import tomllib
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from classroom import REPOSITORY
from playwright.sync_api import expect

from autograder.publishing.execute import execute
from autograder.publishing.site import build_site
from autograder.publishing.slides import lay_out
from nlpcourse import data
from nlpcourse.widgets.base import FOLDER as WIDGETS

ROOT, LECTURES = REPOSITORY.root, REPOSITORY.lectures()
each_lecture = pytest.mark.parametrize(
    "path",
    [pytest.param(p, id=p.stem, marks=pytest.mark.xdist_group(p.stem)) for p in LECTURES],
)


@each_lecture
def test_it_runs_and_its_claims_hold(path, monkeypatch):
    monkeypatch.setenv("NLPCOURSE_OFFLINE", "1")
    claims = (Path(__file__).parent / "claims" / f"{path.stem}.py").read_text(encoding="utf-8")
    notebook = execute(REPOSITORY, path, last_cell=claims)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if "Warning" in output.get("text", "")]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert not [page[-300:] for page in pages if "data-problem" in page]


@each_lecture
def test_no_slide_overflows_or_is_too_small_to_read(path, chromium):
    page = chromium.new_page()
    assert lay_out(REPOSITORY, path, page) > 3
    faults = page.locator("section").evaluate_all(
        """slides => slides.flatMap((slide, index) => {
            const edge = slide.getBoundingClientRect(), main = slide.querySelector('main')
            const parts = slide.querySelectorAll('header *, .block > *, pre span, .formula')
            const sticksOut = [...parts].some(part => {
                const box = part.getBoundingClientRect()
                return box.right > edge.right - 20 || box.bottom > edge.bottom - 20
                    || (part.closest('header') && part.scrollWidth > 1200)
            })
            const isTiny = main.getBoundingClientRect().width / main.offsetWidth < 0.5
            return sticksOut || isTiny ? [index + 1] : []
        })"""
    )
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def site():
    return build_site(REPOSITORY, report=print)


@pytest.mark.xdist_group("site")
def test_the_sites_own_links_lead_somewhere(site):
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("*.html")}
    assert len(pages) > len(LECTURES)
    ids = {path: {tag["id"] for tag in page.select("[id]")} | {""} for path, page in pages.items()}
    for path, page in pages.items():
        assert not page.select("script[src^=http], link[href^=http], img[src^=http]")
        for tag in page.select("a[href], link[href], img[src], script[src]"):
            url = urlsplit(tag.get("href") or tag["src"])
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            if not url.scheme:
                assert target.is_file(), (path.name, url)
                assert unquote(url.fragment) in ids.get(target, {""}), (path.name, url)


@pytest.mark.xdist_group("site")
def test_the_site_shows_no_abstract_in_full(site):
    text = " ".join(path.read_text(encoding="utf-8") for path in site.glob("notebooks/*.html"))
    words = re.findall(r"[a-z]+", re.sub(r"<[^>]*>", " ", text).lower())
    shown = set(zip(*(words[start:] for start in range(8))))
    endings = (tuple(re.findall(r"[a-z]+", each[-200:].lower())[-8:]) for each in data.abstracts())
    assert [ending for ending in endings if ending in shown] == []


@pytest.mark.xdist_group("site")
def test_the_site_can_be_searched_and_shows_formulas_and_widgets(site, chromium):
    page = chromium.new_page()
    page.goto((site / "search.html").as_uri() + "?q=Kozma")
    page.locator("#search-results").get_by_role("link", name="Byte-pair encoding").first.click()
    expect(page.locator("svg.formula").first).to_be_visible()
    expect(page.locator(".nlp-widget.still").first).to_contain_text("can you beat greedy")
    page.close()


@each_lecture
def test_its_links_lead_somewhere(path):
    prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
    targets = re.findall(r"\]\(([\w./-]+\.ipynb)", prose)
    assert targets
    assert [target for target in targets if not (path.parent / target).is_file()] == []


@pytest.mark.parametrize(
    "path",
    [*LECTURES, *sorted(ROOT.glob("solutions/*/*.ipynb"))],
    ids=lambda path: path.stem,
)
def test_it_is_committed_clean(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    assert not [cell.id for cell in notebook.cells if cell.get("outputs")]
    assert "widgets" not in notebook.metadata


@pytest.mark.parametrize("path", sorted(WIDGETS.glob("quizzes/*.toml")), ids=lambda path: path.stem)
def test_every_quiz_option_is_explained(path):
    for question in tomllib.loads(path.read_text(encoding="utf-8"))["question"]:
        assert len(question["right"]) == 1
        assert len(question["wrong"]) >= 2
        assert all([*question["right"].values(), *question["wrong"].values()])
