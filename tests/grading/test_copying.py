"""The page of possible copying: who is on it, who is not, and what a person sees there."""

import re

import pytest
from bs4 import BeautifulSoup
from classroom import REPOSITORY, cell, code, master_path, save, small_course

from autograder.bank import read_bank, solved
from autograder.results.copying import write_copying

ESSAY = (
    "The merges from the later decade give fewer tokens, because the algorithm takes whichever "
    "pair is commonest in its own text, and so it learns words like jobs and america. The hospital "
    "will see no failure, as any word falls back on its letters, but its sequences grow long and "
    "slow, so I would train a new tokenizer on clinical notes."
)
OTHER_ESSAY = (
    "For words of the 2010s the 2010s merges win. BPE is greedy about frequency, and what was "
    "frequent in 1790 (united, states) is rarer now. A drug name such as pembrolizumab is split "
    "into many small pieces. Nothing breaks, yet every note costs more to process, and my advice "
    "is to learn the merges again from medical text."
)


@pytest.fixture(scope="module")
def bpe():
    return REPOSITORY.homework("bpe")


@pytest.fixture(scope="module")
def styles(root):
    text = (root / "benchmarks" / "bpe_answers.txt").read_text()
    parts = re.split(r"^=== (.*)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2])) | read_bank(REPOSITORY.bank("bpe")).right_answers


def answered(homework, source="", essay=None):
    notebook = homework.student_copy()
    notebook.cells.insert(2, code(source))
    if essay:
        cell(notebook, "explanation").source = essay
    return notebook


def disguised(source):
    source = re.sub(r"\b(tokens|merges|text|pair|table|i)\b", r"my_\1", source)
    functions = re.split(r"^(?=def )", source.replace("    ", "\t"), flags=re.MULTILINE)
    return "%%time\n" + "\n# All my own work.\n".join(reversed(functions))


def search(folder, homework, notebooks):
    files = {
        student: {homework.name: save(folder / f"{number}.ipynb", notebook)}
        for number, (student, notebook) in enumerate(notebooks.items())
    }
    return write_copying(folder, homework, files)


def page(folder):
    return BeautifulSoup((folder / "copying.html").read_bytes(), "html.parser")


def test_right_answers_and_blanks_are_not_listed_and_a_stale_page_goes(tmp_path, bpe, styles):
    save(tmp_path / "copying.html", b"from an earlier run")
    notebooks = {name: answered(bpe, source) for name, source in styles.items()}
    notebooks |= {"blank": bpe.student_copy(), "also blank": bpe.student_copy()}
    assert search(tmp_path, bpe, notebooks) == {}
    assert not (tmp_path / "copying.html").exists()


def test_the_same_short_answer_is_not_listed(tmp_path):
    homework = small_course(tmp_path).homework("hw")
    assert search(tmp_path, homework, {"A": solved(homework), "B": solved(homework)}) == {
        "A": ["holds the solution"],  # its markers are still in it
        "B": ["holds the solution"],
    }
    notebook = solved(homework)
    answer = cell(notebook, "count_words")
    answer.source = re.sub(r".*###.*", "", answer.source)
    assert search(tmp_path, homework, {"A": notebook, "B": notebook}) == {}


def test_the_master_is_found_in_each_form(tmp_path, bpe):
    master = master_path(REPOSITORY, "bpe").read_bytes()
    answers = [c.source for c in bpe.sheets[0].master.cells if c.is_answer and c.is_code]
    said = search(
        tmp_path,
        bpe,
        {
            "whole": master,
            "unmarked": re.sub(rb"(BEGIN|END) [A-Z]+", b"", master),
            "renamed": answered(bpe, disguised(re.sub("###.*", "", "\n".join(answers) + "\n"))),
        },
    )
    assert said == {
        "whole": ["holds the solution"],
        "unmarked": ["holds the solution"],
        "renamed": ["is much like the solution"],
    }
    assert "BEGIN HIDDEN TESTS" in page(tmp_path).select(".holder")[1].get_text()


def test_a_disguised_copy_stands_beside_its_source(tmp_path, bpe, styles):
    notebooks = {name: answered(bpe, source) for name, source in styles.items()}
    notebooks["copy"] = answered(bpe, disguised(styles["defensive"]))
    assert search(tmp_path, bpe, notebooks) == {
        "copy": ["is much like defensive"],
        "defensive": ["is much like copy"],
    }
    left, right = page(tmp_path).select(".sides")[0].select("pre")
    assert left.get_text().startswith("def replace_pair(tokens, pair):")
    assert "    if len(tokens) < 2:" in [each.get_text() for each in left.select("mark")]
    assert "\tif len(my_tokens) < 2:" in [each.get_text() for each in right.select("mark")]


def test_half_of_a_work_is_enough(tmp_path, bpe, styles):
    own, taken = (styles[name].partition("def compress") for name in ("as in C", "a beginner's"))
    notebooks = {name: answered(bpe, styles[name]) for name in ("a beginner's", "functional")}
    said = search(tmp_path, bpe, notebooks | {"copy": answered(bpe, own[0] + "".join(taken[1:]))})
    assert said.keys() == {"copy", "a beginner's"}


def test_many_copies_do_not_hide_each_other_or_square_the_page(tmp_path, bpe, styles):
    source = styles["defensive"].replace("return output", "unused = NUMBER\n    return output")
    notebooks = {f"copy {n}": answered(bpe, source.replace("NUMBER", str(n))) for n in range(60)}
    assert search(tmp_path, bpe, notebooks).keys() == notebooks.keys()
    assert len(page(tmp_path).select(".pair")) == 59


def test_written_answers_count(tmp_path, bpe):
    edited = ESSAY.upper().replace("COMMONEST", "most frequent").replace("I WOULD", "they should")
    essays = {"A": ESSAY, "B": edited, "C": OTHER_ESSAY}
    notebooks = {name: answered(bpe, essay=essay) for name, essay in essays.items()}
    assert search(tmp_path, bpe, notebooks) == {"A": ["is much like B"], "B": ["is much like A"]}


def test_odd_files_stop_nothing(tmp_path, bpe):
    odd = ["def broken(:", "x = " + "1+" * 9000 + "1", "x = 0x" + "f" * 9000, "a\rb\rc", "\0", ""]
    notebooks = {f"odd {n}": answered(bpe, source) for n, source in enumerate(odd)}
    assert search(tmp_path, bpe, notebooks | {"damaged": b"{"}) == {}


@pytest.mark.parametrize("width", [1280, 390])
def test_the_page_fits_and_keeps_text_as_text(tmp_path, bpe, styles, chromium, width):
    notebook = answered(bpe, styles["defensive"], f"</pre><img src=x> {ESSAY}")
    search(tmp_path, bpe, {"<img src=y>": notebook, "Student Beta": notebook})
    tab = chromium.new_page(viewport={"width": width, "height": 800})
    tab.goto((tmp_path / "copying.html").as_uri())
    assert tab.locator("img").count() == 0
    assert "</pre><img src=x>" in tab.inner_text("body")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    left, right = (tab.locator(".sides pre").nth(at).bounding_box() for at in (0, 1))
    assert (left["y"] == right["y"]) == (width > 390)
    tab.close()
