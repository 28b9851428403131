import random
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlpcourse.corpus import Corpus, is_concept_id
from nlpcourse.corpus import words as rules

IDS = ["D002289", "MESH:D002289", "DOID:3908", "MONDO_0008903", "HGNC:3236", "ICD10:C34.9"]
IDS += ["mesh:D002289", "NCBIGene:1956", "Q9Y6K9", "LUNG_CANCER", "FPLX:AKT"]


def read(text, **options):
    return " / ".join(" ".join(sentence) for sentence in Corpus.from_text(text, **options))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I am Sam. Sam, I am!\nAm I?", "i am sam / sam i am / am i"),
        ("a\r\nb\rc\u2028d\n\n\n e", "a / b / c / d / e"),
        ("a\tb\u00a0c\u3000d", "a b c d"),
        ("Mr. Smith of the U.S. left, e.g. today.", "mr smith of the u.s left e.g today"),
        ("It isn’t well-known--or 'new'", "it isn't well-known or new"),
        ("Up 3.5% to $1,000. Then IL-6 fell", "up 3.5 to 1,000 / then il-6 fell"),
        ('He said "Go." (She went…) End.Start', "he said go / she went / end / start"),
        ("मैं हिन्दी बोलता हूँ। ठीक है", "मैं हिन्दी बोलता हूँ / ठीक है"),
        ("Привет, МИР! Ещё", "привет мир / ещё"),
        ("كيف حالك؟ بِخَيْرٍ", "كيف حالك / بِخَيْرٍ"),
        ("می\u200cخواهم بروم", "می\u200cخواهم بروم"),
        (unicodedata.normalize("NFD", "Café Việt"), "café việt"),
        ("hy\u00adphen", "hyphen"),
        ("<s> a <unk> </s> <s> b </s>", "a <unk> / b"),
        ("... !? \n", ""),
    ],
)
def test_default_rules(text, expected):
    assert read(text) == expected


def test_each_option_changes_one_rule():
    text = 'Hi, "Sam." Go\non\n \nNow'
    assert read(text) == "hi sam / go / on / now"
    assert read(text, lowercase=False) == "Hi Sam / Go / on / Now"
    assert read(text, keep_punctuation=True) == 'hi , " sam . " / go / on / now'
    assert read(text, end_at_line_break=False) == "hi sam / go on / now"
    assert read(text, end_at_punctuation=False) == "hi sam go / on / now"


@pytest.mark.parametrize("concept", IDS)
def test_concept_ids_stay_whole_and_keep_their_case(concept):
    assert is_concept_id(concept)
    text = "In @, (@) anti-@-driven @/@. Next".replace("@", concept)
    assert read(text) == f"in {concept} {concept} anti {concept} driven {concept} {concept} / next"


def test_other_words_are_not_ids():
    assert not any(map(is_concept_id, ["BRCA1", "USA", "1999", "Results:The", "D002289 "]))
    assert read("BRCA1 COVID-19 Results:The") == "brca1 covid-19 results the"


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text() | st.text("aB1.:-_' \n\u0301é"))
def test_any_text_gives_a_sound_corpus(text):
    corpus = Corpus.from_text(text)
    assert all(corpus)
    assert sorted(corpus.words) == sorted({word for sentence in corpus for word in sentence})
    assert all(word.split() == [word] for word in corpus.words)


def test_the_short_cut_changes_nothing(monkeypatch):
    rng = random.Random(0)
    parts = [*"aab112-..,()%:;A", "Dr", "vs"]
    text = " ".join("".join(rng.choices(parts, k=rng.randint(1, 7))) for _ in range(20_000))
    with_short_cut = read(text)
    monkeypatch.setattr(rules, "_PLAIN_WORD", lambda chunk: None)
    assert read(text) == with_short_cut


def test_clean_text_reads_as_split_would(either_kernel):
    rng = random.Random(0)
    words = ["".join(rng.choices("abéя", k=rng.randint(1, 8))) for _ in range(3000)]
    sentences = [rng.choices(words, k=rng.randint(1, 9)) for _ in range(2000)]
    assert list(Corpus.from_text("\n".join(map(" ".join, sentences)))) == sentences


def test_more_distinct_words_than_the_first_hash_table_holds():
    words = [
        str(number).translate(str.maketrans("0123456789", "abcdefghij")) for number in range(2**19)
    ]
    assert Corpus.from_text(" ".join(words)).words == words
