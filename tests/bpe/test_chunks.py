"""The compiled scanner against the regex that it stands in for."""

import random
from collections import Counter
from itertools import product

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from tiktoken_ext.openai_public import r50k_pat_str

from nlpcourse import bpe, data
from nlpcourse._fast import chunk_counts

# As OpenAI first published it, without the possessive quantifiers that tiktoken added.
ORIGINAL = r"""'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"""


def assert_scans_like_the_regex(documents, threads=1, block=chunk_counts.BLOCK):
    expected = Counter(chunk for text in documents for chunk in regex.findall(ORIGINAL, text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(chunk_counts, "BLOCK", block)
        chunks, counts = chunk_counts.count_gpt2_chunks(documents, threads)
    found = [chunk.decode("utf-8", "surrogatepass") for chunk in chunks]
    assert list(zip(found, counts.tolist())) == list(expected.items())


def test_the_pattern_is_tiktokens():
    assert r50k_pat_str == bpe.GPT2_PATTERN


def test_a_sentence():
    chunks = ["We", "'ve", " paid", " $", "1200", ",", " ", " twice", "!", "\n"]
    assert bpe.pretokenize("".join(chunks)) == chunks


def test_every_short_string():
    texts = ["".join(letters) for size in range(6) for letters in product("'lse1. \n", repeat=size)]
    assert_scans_like_the_regex(texts)


def test_every_contraction_and_near_miss():
    letters = "abcdefghijklmnopqrstuvwxyzSLé"
    assert_scans_like_the_regex([f"x'{one}{two}y'{one}" for one in letters for two in letters])


def test_every_code_point():
    codes = [*range(0x3100), *range(0x3100, 0x110000, 37), 0x10FFFF]
    assert_scans_like_the_regex([f"a{chr(code)}1{chr(code)}. {chr(code)}" for code in codes])


awkward = st.sampled_from([*"'srelv9 \n\t\0\x1c\x85\xa0\u3000é²中😀\u0301\ud800", "  ", "'ll"])


@given(
    st.lists(st.lists(awkward | st.characters()).map("".join), max_size=5).filter(any),
    st.integers(1, 3),
    st.integers(1, 20),
)
def test_any_documents_in_any_blocks(documents, threads, block):
    assert_scans_like_the_regex(documents, threads, block)


def test_real_text_in_many_blocks():
    assert_scans_like_the_regex([data.speeches(first_year=2015)], threads=2, block=30_000)


def test_a_text_of_distinct_chunks_outgrows_the_first_hash_table():
    rng = random.Random(0)
    assert_scans_like_the_regex([" ".join(chr(rng.randrange(0x4E00, 0x9000)) for _ in range(5000))])


@pytest.mark.parametrize(
    ("pattern", "chunks"),
    [
        (None, ["ab, c\n"]),
        (r"\w+", ["ab", ",", " ", "c", "\n"]),
        (r"(a)(b)", ["ab", ",", " ", "c", "\n"]),
    ],
)
def test_another_pattern_loses_nothing(pattern, chunks):
    assert bpe.pretokenize("ab, c\n", pattern) == chunks
