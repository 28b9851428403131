import gzip
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpcourse import read_corpus
from nlpcourse._io import text as text_files
from nlpcourse.corpus import Corpus, as_corpus, read_text
from nlpcourse.errors import CourseError

SENTENCES = [["a", "b"], ["c"], [], ["b", "D", "b"]]
SPANISH = "El niño comió mañana, ¿verdad?\nSí.\n"


def test_a_corpus_behaves_as_its_lists():
    corpus = as_corpus(iter(SENTENCES))
    assert corpus.words == ["a", "b", "c", "D"]
    assert (corpus.ids.tolist(), corpus.ids.dtype) == ([0, 1, 2, 1, 3, 1], np.int32)
    assert (corpus.offsets.tolist(), corpus.offsets.dtype) == ([0, 2, 3, 3, 6], np.int64)
    assert corpus.word_counts().tolist() == [1, 3, 1, 1]
    assert (list(corpus), corpus[-1]) == (SENTENCES, SENTENCES[-1])
    for part in slice(1, 3), slice(None, None, -2), slice(9, None):
        assert list(corpus[part]) == SENTENCES[part]
    assert corpus[1:3].words == ["c"]
    assert as_corpus(corpus) is corpus
    with pytest.raises(IndexError):
        corpus[4]


def test_split_shares_out_every_sentence_once():
    corpus = as_corpus([[n] for n in range(50)])
    training, held_out = corpus.split(0.2)
    assert len(held_out) == 10
    assert sorted([*training, *held_out]) == list(corpus)
    assert held_out == corpus.split(0.2)[1] != corpus.split(0.2, seed=1)[1]
    assert corpus.split(0.2, seed=None)[1] == corpus[40:]
    with pytest.raises(CourseError, match="between 0 and 1"):
        corpus.split(20)
    with pytest.raises(CourseError, match="2 sentences"):
        corpus[:1].split()


@pytest.mark.parametrize("wrong", ["i am sam", ["i am", "sam"], [1, 2], [[["a"]]], None])
def test_what_is_not_a_corpus_is_explained(wrong):
    with pytest.raises(CourseError, match="list of words"):
        as_corpus(wrong)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_however_a_file_was_saved(tmp_path, encoding, newline):
    (tmp_path / "a.txt").write_text(SPANISH, encoding, newline=newline)
    assert read_text(tmp_path / "a.txt") == SPANISH


@pytest.mark.parametrize(
    "text", ["ŁÓDŹ ÉÉÉ àèìòù", "D001,Vibe 👩‍🔧 ✅,gout\nD002,Sjögren", "a+b +AGE-"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_odd_looking_utf8_is_still_utf8(tmp_path, text, encoding):
    (tmp_path / "a.txt").write_text(text, encoding)
    assert read_text(tmp_path / "a.txt") == text


def test_another_code_page_must_be_named(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Привет мир. Как дела?", "cp1251")
    with pytest.raises(CourseError, match="UTF-8"):
        read_corpus(path)
    assert read_corpus(path, encoding="cp1251")[0] == ["привет", "мир"]
    with pytest.raises(CourseError, match="as utf-8"):
        read_corpus(path, encoding="utf-8")


def test_folders_lists_and_gz(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "b.TXT").write_text("two")
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"one"))
    (tmp_path / "sub" / "c.md").write_text("three")
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".hidden.txt").write_text("no")
    assert list(read_corpus(tmp_path)) == [["one"], ["two"], ["three"]]
    assert list(read_corpus([tmp_path / "sub", str(tmp_path / "b.TXT")])) == [["three"], ["two"]]
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\0")
    with pytest.warns(UserWarning, match="photo.png"):
        assert len(read_corpus(tmp_path)) == 3


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"PK\3\4" + bytes(50), "not plain text"),
        ("a.gz", gzip.compress(b"words " * 9)[:-12], "ended before"),
        ("a.gz", gzip.compress(b"words " * 900), "more than 1,000 bytes"),
    ],
    ids=["binary", "cut short", "too large"],
)
def test_bad_files_are_explained(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(text_files, "MAX_BYTES", 1000)
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CourseError, match=message):
        read_corpus(tmp_path / name)


def test_bad_paths_are_explained(tmp_path):
    with pytest.raises(CourseError, match="holds no .txt"):
        read_corpus(tmp_path)
    for text in "", "I am Sam. " * 1000:
        with pytest.raises(CourseError, match="Corpus.from_text"):
            read_corpus(text)
    with pytest.raises(CourseError, match="takes a string"):
        Corpus.from_text(["a"])


def test_toy_input_does_not_wait_for_numba():
    script = (
        "import sys; from nlpcourse import corpus, ngram;"
        "ngram.train(corpus.Corpus.from_text('I am Sam.'), 2, 'kneser-ney').generate();"
        "print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


FINNISH = "Hyvää päivää! Tänään on kylmä sää, ja äiti lähtee töihin. Älä jää yöksi järvelle.\n"


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize(
    "text",
    [FINNISH, "Öö on pime ja jäääär on külm. Töö käib.", "Å, ön är öde. Så går det på sjön."],
)
def test_windows_1252_that_is_rich_in_accents(tmp_path, text, copies):
    (tmp_path / "a.txt").write_text(text * copies, "cp1252")
    assert read_text(tmp_path / "a.txt") == text * copies


def test_a_refusal_gives_the_place_and_the_cure(tmp_path):
    (tmp_path / "a.txt").write_text("ok\nok\n" + "Привет мир. Как дела? " * 9, "cp1251")
    with pytest.raises(CourseError, match="line 3 has the byte 0xCF, at position 6.*encoding="):
        read_corpus(tmp_path / "a.txt")
    with pytest.raises(CourseError, match="no text encoding called 'ansi-x'"):
        read_corpus(tmp_path / "a.txt", encoding="ansi-x")


def test_the_content_says_whether_a_file_is_gzipped(tmp_path):
    (tmp_path / "a.gz").write_bytes(b"one")  # as some browsers save a download
    (tmp_path / "b.txt").write_bytes(gzip.compress(b"two"))
    assert list(read_corpus(tmp_path)) == [["one"], ["two"]]


@given(st.text(st.characters(codec="utf-8", min_codepoint=0xA1), max_size=5), st.integers(1, 99))
def test_utf8_is_never_taken_for_anything_else(tmp_path_factory, name, length):
    text = ("To be prepared for war is one of the means of preserving peace. " * 2)[:length] + name
    path = tmp_path_factory.getbasetemp() / "utf8.txt"
    path.write_text(text, "utf-8")
    assert read_text(path) == text
