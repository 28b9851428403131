"""A tokenizer gives the same ids here, in tiktoken, in Hugging Face's library and after loading."""

import json
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

from nlpcourse import bpe, data
from nlpcourse.errors import CourseError

END = "<|endoftext|>"
SAMPLES = [
    "We'll see; THEY'RE here, and I've paid $1234567.89.",
    "👩‍🔬 ❤️ 🇧🇷🇧🇷 👍🏽!",
    "自然言語処理は楽しい。中文分词，한국어 문장",
    "def f(x):\n\tif x >= 10:\r\n        return {'a': x ** 2}  # ok\n\n\n",
    "a  b   c\u00a0\u00a0d \n \n  e\u3000\x85\x1c\t\t   ",
    "é e\u0301 ½ ٣٤ Ġ \0\x7f\xad",
    f"one{END} two {END}{END}\n<pad>",
    "",
]
THREE_DIGITS = r"(?i:'s|'t|'re)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}|\s+(?!\S)"
# Saved by version 0.1.0. Every later version must read it, so it is never regenerated.
FIRST_FILE = Path(__file__).with_name("tokenizer-0.1.0.json")


@pytest.fixture(scope="module", params=[bpe.GPT2_PATTERN, None, THREE_DIGITS], ids=list("gnc"))
def saved(request, tmp_path_factory):
    texts = [data.speeches(first_year=2020)[:30_000], *SAMPLES * 5]
    ours = bpe.train_tokenizer(texts, 1500, pattern=request.param, special_tokens=[END, "<pad>"])
    path = tmp_path_factory.mktemp("saved") / "tokenizer.json"
    ours.save(path)
    return ours, bpe.load_tokenizer(path), tokenizers.Tokenizer.from_file(str(path))


def assert_all_agree(saved, text):
    ours, loaded, theirs = saved
    ids = ours.encode(text)
    assert ids == loaded.encode(text)
    assert ids == ours.to_tiktoken().encode(text, allowed_special="all")
    assert ids == theirs.encode(text).ids
    assert theirs.decode(ids, skip_special_tokens=False) == ours.to_tiktoken().decode(ids) == text


def test_the_samples(saved):
    for text in [*SAMPLES, "".join(SAMPLES), data.speeches(1790, 1790)]:
        assert_all_agree(saved, text)
    assert len(saved[0].encode(SAMPLES[2])) < len(SAMPLES[2])  # so merges of CJK were tested


@given(st.lists(st.sampled_from(" ".join(SAMPLES)) | st.characters(codec="utf-8")).map("".join))
def test_any_text(saved, text):
    assert_all_agree(saved, text)


def test_loading_restores_everything(saved):
    ours, loaded, _ = saved
    for name in "merges", "vocabulary", "pattern", "special_tokens":
        assert getattr(loaded, name) == getattr(ours, name)


def test_a_file_that_hugging_face_saved_again_still_loads(saved, tmp_path):
    ours, _, theirs = saved
    theirs.save(str(tmp_path / "again.json"))
    assert bpe.load_tokenizer(tmp_path / "again.json").vocabulary == ours.vocabulary


def test_the_first_releases_file_still_loads():
    assert bpe.load_tokenizer(FIRST_FILE).encode(f"hugs pun{END}") == [258, 115, 260, 261]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d["model"]["merges"].reverse(), "its ids are not"),
        (lambda d: d["model"]["vocab"].update(a=98, b=97), "its ids are not"),
        (lambda d: d["added_tokens"][0].update(id=0), "its ids are not"),
        (lambda d: d["pre_tokenizer"].update(add_prefix_space=True), "in another way"),
        (lambda d: d.update(normalizer={"type": "Lowercase"}), "in another way"),
        (lambda d: d.pop("model"), "does not hold"),
    ],
)
def test_another_kind_of_tokenizer_is_refused(damage, message, tmp_path):
    document = json.loads(FIRST_FILE.read_text("utf-8"))
    damage(document)
    (tmp_path / "other.json").write_text(json.dumps(document))
    with pytest.raises(CourseError, match=message):
        bpe.load_tokenizer(tmp_path / "other.json")


def test_bad_paths_are_named(tmp_path):
    (tmp_path / "half.json").write_text('{"model": ')
    with pytest.raises(CourseError, match="not JSON"):
        bpe.load_tokenizer(tmp_path / "half.json")
    with pytest.raises(CourseError, match="There is no file"):
        bpe.load_tokenizer(tmp_path / "none.json")
    with pytest.raises(CourseError, match="Cannot write"):
        bpe.load_tokenizer(FIRST_FILE).save(tmp_path)
    with pytest.raises(CourseError, match="also names an ordinary token"):
        bpe.train_tokenizer(" a", 258, special_tokens=["Ġa"]).save(tmp_path / "clash.json")


def test_a_file_as_older_versions_of_hugging_face_wrote_it(saved, tmp_path):
    ours, _, theirs = saved
    document = json.loads(theirs.to_str())
    document["model"]["merges"] = [" ".join(pair) for pair in document["model"]["merges"]]
    if ours.pattern == bpe.GPT2_PATTERN:
        del document["pre_tokenizer"]["use_regex"]
        document["pre_tokenizer"]["trim_offsets"] = False
    (tmp_path / "old.json").write_text(json.dumps(document))
    loaded = bpe.load_tokenizer(tmp_path / "old.json")
    assert (loaded.merges, loaded.pattern) == (ours.merges, ours.pattern)
