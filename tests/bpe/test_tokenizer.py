import random
from functools import cache

import bpe_reference as reference
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from nlpcourse import bpe, data
from nlpcourse._fast import chunk_counts, compiled
from nlpcourse.bpe import training
from nlpcourse.errors import CourseError

pytestmark = pytest.mark.filterwarnings("ignore:The vocabulary has")
END = "<|endoftext|>"


@cache
def english():
    return bpe.train_tokenizer(data.speeches(first_year=2018), 2000, special_tokens=[END])


def spelled_merges(tokenizer):
    return [(tokenizer.vocabulary[x], tokenizer.vocabulary[y]) for x, y in tokenizer.merges]


def assert_follows_the_rule(documents, k, pattern=bpe.GPT2_PATTERN):
    """The reference sees every chunk of the running text, with no counts."""
    pieces = [piece for text in documents for piece in regex.findall(pattern or r"(?s).+", text)]
    chunks = [[bytes([byte]) for byte in piece.encode()] for piece in pieces]
    merges, tokens = reference.greedy(chunks, k)
    tokenizer = bpe.train_tokenizer(documents, 256 + k, pattern=pattern)
    assert spelled_merges(tokenizer) == merges, documents
    encoded = [token for text in documents for token in tokenizer.tokens(text)]
    assert encoded == [token for chunk in tokens for token in chunk]
    assert sum(tokenizer.savings) == sum(map(len, chunks)) - len(encoded)


def test_generated_texts_match_brute_force(either_kernel, monkeypatch):
    monkeypatch.setattr(chunk_counts, "BLOCK", 16)
    rng = random.Random(0)
    parts = ["a", "a", "b", "ab", " ", " a", "\n", "'s", "1", "é", "😀", "."]
    for _ in range(120):
        texts = [
            "".join(rng.choice(parts) * rng.randint(1, 4) for _ in range(rng.randint(0, 14)))
            for _ in range(rng.randint(1, 3))
        ]
        assert_follows_the_rule(texts, rng.randint(0, 25), rng.choice([bpe.GPT2_PATTERN, None]))


def test_the_hug_example():
    words = ["hug"] * 10 + ["pug"] * 5 + ["pun"] * 12 + ["bun"] * 4 + ["hugs"] * 5
    tokenizer = bpe.train_tokenizer(words, 259)
    assert (tokenizer.vocabulary[256:], tokenizer.savings) == ([b"ug", b"un", b"hug"], [20, 16, 15])


@given(st.text("ab c", max_size=40), st.integers(0, 10))
def test_without_a_pattern_it_is_lecture_10s_algorithm(text, k):
    tokenizer = bpe.train_tokenizer(text, 256 + k, pattern=None)
    merges = [(x.decode(), y.decode()) for x, y in spelled_merges(tokenizer)]
    assert merges == bpe.train(text, k).merges


@given(st.text("abc", max_size=40), st.integers(0, 15), st.text("abc", max_size=150))
def test_encoding_new_text_replays_the_merges_in_order(text, k, other):
    tokenizer = bpe.train_tokenizer(text, 256 + k)
    ids = list(other.encode())
    for new, pair in enumerate(tokenizer.merges, 256):
        ids = reference.replace(ids, pair, new)
    assert tokenizer.encode(other) == ids


def test_threads_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr(chunk_counts, "BLOCK", 20_000)
    text = data.speeches(first_year=2010)
    results = [bpe.train_tokenizer(text, 9000, threads=threads).merges for threads in (1, 2, 7)]
    monkeypatch.setattr(compiled, "WORTH_COMPILING", 10**9)
    assert results == [bpe.train_tokenizer(text, 9000).merges] * 3


@given(st.lists(st.characters() | st.sampled_from([END, "\ud83d", "\ude00", "\r\n", "\0", " the"])))
def test_any_text_round_trips(parts):
    text = "".join(parts)
    for tokenizer in english(), bpe.train_tokenizer(text, 270):
        assert tokenizer.decode(tokenizer.encode(text)) == text


def test_half_a_character_decodes_to_the_replacement_character():
    assert english().decode([*b"a", *"中".encode()[:2]]) == "a\ufffd"


def test_special_tokens_are_single_ids_and_teach_nothing():
    tokenizer = bpe.train_tokenizer(f"ab{END}" * 9 + "cd", 300, special_tokens=[END, "<pad>"])
    assert tokenizer.vocabulary[256:] == [b"ab", b"cd", END.encode(), b"<pad>"]
    assert tokenizer.encode(f"a{END}b<pad>") == [97, 258, 98, 259]
    assert tokenizer.encode("<pad>", special=False) == list(b"<pad>")
    assert len(english()) == 2000


def test_a_shrunk_tokenizer_is_the_one_that_training_gives():
    direct = bpe.train_tokenizer(data.speeches(first_year=2018), 700, special_tokens=[END])
    shrunk = english().shrunk_to(700)
    assert (shrunk.merges, shrunk.special_tokens) == (direct.merges, {END: 699})


def test_unmerging_gives_the_ids_of_a_smaller_vocabulary():
    text = data.speeches(1790, 1790)
    assert english().unmerge(english().encode(text), 699) == english().shrunk_to(700).encode(text)


def test_a_million_equal_letters():
    tokenizer = bpe.train_tokenizer("a" * 2**20, 8000)
    assert tokenizer.savings == [2**power for power in range(19, -1, -1)]
    assert tokenizer.encode("a" * (2**17 + 1)) == [256 + 16, 97]


def test_a_million_spaces_before_a_word():
    text = " " * 1_100_000 + "the end"
    tokens = english().tokens(text)
    assert (b"".join(tokens), tokens[-2:]) == (text.encode(), [b" the", b" end"])


def test_files_give_the_same_tokenizer_as_their_text(tmp_path):
    texts = ["déjà vu, déjà lu\n" * 5, "c'est la vie\n" * 4]
    (tmp_path / "a.txt").write_text(texts[0], "utf-16")
    (tmp_path / "b.txt").write_text(texts[1], "utf-8-sig", newline="\r\n")
    assert bpe.train_tokenizer(tmp_path, 270).merges == bpe.train_tokenizer(iter(texts), 270).merges


def test_a_text_too_short_for_the_size_is_reported():
    with pytest.warns(UserWarning, match="262 tokens, not 8,000"):
        bpe.train_tokenizer("book txt", 8000)


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(training, "MAX_TRAINING_CHARACTERS", 10)
    with pytest.raises(CourseError, match="over the limit of 10 characters"):
        bpe.train_tokenizer(iter(lambda: "endless", None))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bpe.train_tokenizer("ab", 255), "vocab_size must be a whole number, 256 or more"),
        (lambda: bpe.train_tokenizer("ab", 256, special_tokens=[END]), "257 or more"),
        (lambda: bpe.train_tokenizer("ab", 10**6), "at most 100,256"),
        (lambda: bpe.train_tokenizer(b"ab"), "not bytes"),
        (lambda: bpe.train_tokenizer([["a", "b"]]), "not list"),
        (lambda: bpe.train_tokenizer("ab", threads=0), "threads must be"),
        (lambda: bpe.train_tokenizer("ab", pattern="("), "not a regular expression"),
        (lambda: bpe.train_tokenizer("ab", pattern=r"\w*"), "empty string"),
        (lambda: bpe.train_tokenizer("ab", pattern=r"\d{1,3}+"), "different ways"),
        (lambda: bpe.train_tokenizer("ab", pattern=r"(?|a|b)"), "tiktoken cannot"),
        (lambda: bpe.train_tokenizer("ab", pattern=r"(?=b)").encode("ab"), "would be lost"),
        (lambda: bpe.train_tokenizer("ab", special_tokens=END), "must be a list"),
        (lambda: bpe.train_tokenizer("ab", special_tokens=["a"]), "2 or more"),
        (lambda: bpe.train_tokenizer("ab", special_tokens=["<a", "<a>"]), "begins with '<a'"),
        (lambda: english().encode(["a"]), "must be a string"),
        (lambda: english().decode([5, -1]), "from 0 to 1,999, not -1"),
        (lambda: english().decode([2000]), "not 2000"),
        (lambda: english().decode("ab"), "not 'a'"),
        (lambda: english().decode(7), r"such as \[7\]"),
        (lambda: english().shrunk_to(2001), "only 2,000"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(CourseError, match=message):
        call()


def test_a_string_that_names_a_file_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = data.speeches(1790, 1790)
    (tmp_path / "texts").mkdir()
    for name in "path.txt", "notes", "texts/a.md":
        (tmp_path / name).write_text(text, "utf-8")
    expected = bpe.train_tokenizer(text, 270).merges
    for names in "path.txt", "notes", "texts", ["path.txt"], iter(["path.txt", "texts"]):
        assert bpe.train_tokenizer(names, 270).merges == expected
    with pytest.raises(CourseError, match="no file or folder named 'pth.txt'"):
        bpe.train_tokenizer("pth.txt", 270)
    assert b"notes" in bpe.train_tokenizer(["notes", "are", "words"], 270).vocabulary
