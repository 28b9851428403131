"""Queries, evaluation and files, each against gensim."""

import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

from nlpcourse import word2vec
from nlpcourse.errors import CourseError

WORDS = ["president", "congress", "D002289", "naïve", "слово", "no\xa0break", "42", "#"]
WORDS += [f"w{i}" for i in range(12)]


@pytest.fixture
def ours():
    return word2vec.Embeddings(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 4)))


@pytest.fixture
def theirs(ours):
    vectors = KeyedVectors(ours.dim)
    vectors.add_vectors(ours.words, ours.vectors)
    return vectors


def assert_same_ranking(found, expected):
    assert [word for word, _ in found] == [word for word, _ in expected]
    assert dict(found) == pytest.approx(dict(expected), abs=1e-6)


def test_queries_match_gensim(ours, theirs):
    for a, b, c in zip(WORDS, WORDS[1:], WORDS[2:]):
        assert_same_ranking(ours.most_similar(a), theirs.most_similar(a))
        assert_same_ranking(ours.most_similar(ours[a], 3), theirs.similar_by_vector(ours[a], 3))
        assert_same_ranking(ours.analogy(a, b, c), theirs.most_similar([b, c], [a], topn=5))
        assert ours.similarity(a, b) == pytest.approx(theirs.similarity(a, b), abs=1e-6)
    assert len(ours.most_similar("w0", 1000)) == len(WORDS) - 1
    assert ours.analogy("w0", "w0", "w1", exclude_inputs=False)[0][0] == "w1"


def test_arithmetic_on_a_looked_up_vector_leaves_the_table_alone(ours):
    vector = ours["w0"]
    vector *= 0
    assert ours["w0"].all()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("presidnet", "president"), ("Congress", "congress"), ("d002289", "D002289")],
)
def test_an_unknown_word_gets_a_suggestion(ours, typed, meant):
    with pytest.raises(CourseError, match=f"'{typed}' is not in the vocabulary.*mean '{meant}'"):
        ours.most_similar(typed)


def test_similarity_score_matches_gensim(ours, theirs, tmp_path):
    rng = np.random.default_rng(1)
    rated = [(f"W{a}", f"w{b}", int(rng.integers(5))) for a in range(14) for b in range(a)]
    path = tmp_path / "pairs.tsv"
    path.write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in rated))
    _, (spearman, _), percent_unknown = theirs.evaluate_word_pairs(path)
    score = word2vec.evaluate_similarity(ours, rated)
    assert score.spearman == pytest.approx(spearman)
    assert 1 - score.used / score.total == pytest.approx(percent_unknown / 100)


def test_analogy_score_matches_gensim(ours, theirs, tmp_path):
    rng = np.random.default_rng(2)
    questions = [[f"W{i}" for i in rng.permutation(13)[:4]] for _ in range(400)]
    path = tmp_path / "questions.txt"
    path.write_text(": all\n" + "".join(" ".join(question) + "\n" for question in questions))
    accuracy, (section, _) = theirs.evaluate_word_analogies(path, restrict_vocab=18)
    score = word2vec.evaluate_analogies(ours, {"all": questions, "none": []}, vocabulary_size=18)
    right, wrong = len(section["correct"]), len(section["incorrect"])
    assert score.accuracy == accuracy > 0 and score.sections == {"all": (right, right + wrong)}
    assert sum(answer[3] == answer[4] for answer in score.answers) == right


@pytest.mark.parametrize("name", ["v.txt", "v.bin", "v.vec.gz", "v.bin.gz"])
def test_files_pass_both_ways_with_gensim(ours, theirs, tmp_path, name):
    path, binary = str(tmp_path / name), ".bin" in name
    ours.save(path)
    read = KeyedVectors.load_word2vec_format(path, binary=binary)
    assert read.index_to_key == WORDS and (read.vectors == ours.vectors).all()
    theirs.save_word2vec_format(path, binary=binary)
    assert word2vec.load(path).words == WORDS
    assert (word2vec.load(path).vectors == ours.vectors).all()
    assert word2vec.load(path, limit=3).words == WORDS[:3]


def test_a_binary_file_of_several_blocks(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(3000, 300))
    big = word2vec.Embeddings(map(str, range(3000)), vectors)
    big.save(tmp_path / "big.bin")
    assert (word2vec.load(tmp_path / "big.bin").vectors == big.vectors).all()


@pytest.mark.parametrize(
    "content",
    [
        b"a 1 2\nb 3 4",
        b"\xef\xbb\xbf2 2\r\na 1 2 \r\n\r\nb 3.0 4e0\r\n\r\n",
        b"\n2\t2\na\t1\t2\nb\t3  4\n",
    ],
)
def test_text_files_as_people_save_them(tmp_path, content):
    (tmp_path / "v.txt").write_bytes(content)
    emb = word2vec.load(tmp_path / "v.txt")
    assert (emb.words, emb.vectors.tolist()) == (["a", "b"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"", "does not start"),
        ("v.txt", b"3 2\na 1 2\n", "promises 3 words"),
        ("v.txt", b"2 2\na 1 2\nb 3\n", "line 3"),
        ("v.txt", b"1 2\na 1,5 2,5\n", "line 2"),
        ("v.txt", b"a 1 2\na 3 4\n", "'a' has more than one"),
        ("v.txt", "a 1\nnaïve 2".encode("cp1252"), "word 2 is not in UTF-8"),
        ("v.txt", b"a 1 nan\n", "nan"),
        ("v.txt", "1 1\na 1\n".encode("utf-16"), "UTF-8"),
        ("v.txt", b"1 1\na " + np.float32(1).tobytes(), "binary=True"),
        ("v.bin", b"1 1\na 0.25\n", "binary=False"),
        ("v.bin", b"999999999 2\na " + bytes(8), "promises"),
        ("v.txt.gz", gzip.compress(b"a 1 2\n" * 9, mtime=0)[:-9], "cut short"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CourseError, match=message):
        word2vec.load(tmp_path / name)


def test_a_refused_save_keeps_the_earlier_file(ours, tmp_path):
    ours.save(tmp_path / "v.txt")
    with pytest.raises(CourseError, match="without spaces"):
        word2vec.Embeddings(["lung cancer"], [[1]]).save(tmp_path / "v.txt")
    assert word2vec.load(tmp_path / "v.txt").words == WORDS
    assert [path.name for path in tmp_path.iterdir()] == ["v.txt"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda emb: emb.most_similar(["w0", "w1"]), "one word"),
        (lambda emb: emb.most_similar(np.zeros(4)), "no direction"),
        (lambda emb: emb.project("w0 w1"), "list of words"),
        (lambda emb: emb.save("no/such/folder/v.txt"), "Cannot write"),
        (lambda emb: word2vec.load("no/such/file.txt"), "There is no file"),
        (lambda emb: word2vec.Embeddings(["a"], emb.vectors), "one row"),
        (lambda emb: word2vec.evaluate_similarity(emb, [("x", "y", 1)]), "Only 0 of the 1"),
        (lambda emb: word2vec.evaluate_analogies(emb, {"s": ["abcd"]}), "None of the 1"),
    ],
)
def test_bad_input_is_named(ours, call, message):
    with pytest.raises(CourseError, match=message):
        call(ours)


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_a_word_that_was_cut_in_mid_character(tmp_path, name):
    words = [b"a", "a語".encode()[:-1], "a語".encode()[:-2], "é".encode()]
    numbers = [np.float32(n).tobytes() if "bin" in name else b"%d" % n for n in range(4)]
    (tmp_path / name).write_bytes(b"4 1\n" + b"".join(b"%b %b\n" % r for r in zip(words, numbers)))
    emb = word2vec.load(tmp_path / name)
    assert emb.words == ["a", r"a\xe8\xaa", r"a\xe8", "é"]
    assert emb.vectors.ravel().tolist() == [0, 1, 2, 3]
