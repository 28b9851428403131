"""What only a whole document shows: whether it is wrapped, and how its script is written."""

import random
import textwrap

import pytest

from nlpcourse import data, read_corpus
from nlpcourse.corpus import Corpus
from nlpcourse.errors import CourseError

WORDS = [
    "the",
    "a",
    "of",
    "river",
    "Anna",
    "walked",
    "slowly",
    "under",
    "well-known",
    "bridges",
    "and",
    "3.5",
    "nobody",
    "Mr.",
    "saw",
]


def sentences(seed, number=500):
    rng = random.Random(seed)
    bodies = (" ".join(rng.choices(WORDS, k=rng.randint(2, 30))) for _ in range(number))
    return [f"Then {body} left{rng.choice('...?!')}" for body in bodies]


def wrapped(paragraphs, width, between="\n\n", **options):
    return between.join(textwrap.fill(each, width, **options) for each in paragraphs) + "\n"


@pytest.mark.parametrize("between", ["\n\n", "\n"], ids=["blank lines", "none"])
@pytest.mark.parametrize("size", [1, 7, 500], ids="{} a paragraph".format)
@pytest.mark.parametrize("width", [30, 72, 120])
def test_a_wrapped_book_reads_as_the_unwrapped_one(width, size, between):
    text = sentences(width)
    paragraphs = [" ".join(text[at : at + size]) for at in range(0, 500, size)]
    paragraphs = ["CHAPTER ONE", "The river", *paragraphs]
    corpus = Corpus.from_text(wrapped(paragraphs, width, between, initial_indent="  "))
    assert len(corpus) == 502
    assert corpus == Corpus.from_text("\n".join(paragraphs), end_at_line_break=True)


@pytest.mark.parametrize("year", [1790, 1862, 1941, 2016])
def test_real_speeches_wrapped(year):
    text = data.speeches(year, year)
    lines = wrapped(text.split("\n"), 70, "\r\n", break_on_hyphens=False)
    assert Corpus.from_text(lines) == Corpus.from_text(text)


def test_a_file_that_is_wrapped_in_part():
    start, rest = data.speeches(1790, 1792), data.speeches(1793, 1795)
    text = start + wrapped(rest.split("\n"), 70, break_on_hyphens=False)
    assert Corpus.from_text(text) == Corpus.from_text(start + rest)


@pytest.mark.parametrize("width", [40, 60, 70])
def test_german_with_its_many_capitals(width):
    text = "Der Arzt sagte, dass die Kinder jeden Tag mehr Wasser und Milch trinken sollten. " * 99
    assert Corpus.from_text(wrapped([text], width)) == Corpus.from_text(text)


def test_no_speech_is_taken_for_wrapped():
    folder = data.speeches_path()
    assert read_corpus(folder) == read_corpus(folder, end_at_line_break=True)


def test_a_word_that_was_broken_at_the_end_of_a_line():
    text = (
        "The government met early on that day, and the govern-\n"
        "ment then spoke for many hours about a very well-\n"
        "known matter, which none of the people who had lis\u00ad\n"
        "tened could follow. They left.\n"
    )
    words = Corpus.from_text(text)[0]
    assert words.count("government") == 2 and {"well-known", "listened"} < set(words)


@pytest.mark.parametrize(
    "lines",
    [
        ["I am Sam", "Sam I am", "I do not like green eggs and ham"],
        [sentence[:-1].replace("Mr.", "Mr") for sentence in sentences(0)],
        [sentence[:-1].lower() for sentence in sentences(1)],
        [f"the cat number {n} sat on the mat all day" for n in range(100)],
        [f"Patient {n} was sent home on the third day" + "?" * (n % 5 == 0) for n in range(100)],
        [sentence[: -1 if n % 2 else None].lower() for n, sentence in enumerate(sentences(2))],
    ],
    ids=["toy", "no stops", "lower case", "even lengths", "headlines", "some stops"],
)
def test_one_sentence_a_line(lines):
    text = "\n".join(lines)
    assert Corpus.from_text(text) == Corpus.from_text(text, end_at_line_break=True)


def test_each_file_is_judged_alone_and_an_option_overrules(tmp_path):
    book = wrapped([" ".join(sentences(0, 50))], 60)
    (tmp_path / "a.txt").write_text(book)
    (tmp_path / "b.txt").write_text("one line\nanother line\n")
    assert len(read_corpus(tmp_path)) == 52
    assert len(Corpus.from_text(book, end_at_line_break=True)) > 100
    assert len(Corpus.from_text(book, end_at_punctuation=False)) == book.count("\n")


@pytest.mark.parametrize(
    "text",
    [
        "医生说孩子们每天应该多喝水。",
        "我爱你\n你爱我\n",
        "今日は良い天気です。 散歩に行きましょう。",
        "วันนี้อากาศดีมาก เราไปเดินเล่นกันเถอะ",
        "The doctor said that children should drink water.\n医生说孩子们每天应该多喝水。\n" * 900,
    ],
    ids=["Chinese", "short lines", "Japanese", "Thai", "bilingual"],
)
def test_a_script_without_spaces_is_refused(text, tmp_path):
    (tmp_path / "mine.txt").write_text(text, "utf-8")
    with pytest.raises(CourseError, match="mine.txt has no spaces between its words"):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "医生 说 孩子们 每天 应该 多 喝水",
        "วันนี้ อากาศ ดี มาก",
        "의사는 아이들이 매일 물을 마셔야 한다고 말했다",
        "he wrote 学而时习之不亦说乎有朋自远方来 on the wall" + " and so on" * 50,
    ],
)
def test_segmented_text_and_a_quotation_are_read(text):
    assert Corpus.from_text(text) == [text.split()]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İyi iyi İYİ, I\u0307yi", "iyi iyi iyi iyi"),
        ("Işık ışık IŞIK ılık DOID:3908", "ışık ışık ışık ılık DOID:3908"),
        ("I think it is in İstanbul", "i think it is in istanbul"),
        ("ΟΔΟΣ οδος", "οδος οδος"),
        ("ﬁnd Oﬃce", "find office"),
    ],
)
def test_spellings_of_one_word_meet(text, words):
    assert Corpus.from_text(text) == [words.split()]
