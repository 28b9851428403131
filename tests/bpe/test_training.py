import random
from itertools import product

import bpe_reference as reference
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpcourse import bpe
from nlpcourse.errors import CourseError


def assert_follows_the_rule(text, k):
    merges, [tokens] = reference.greedy([list(text)], k)
    run = bpe.train(text, k)
    assert (run.merges, run.tokens) == (merges, tokens), (text, k)
    assert run.utility == len(text) - len(tokens)


def test_the_running_example():
    run = bpe.train("aabaaaba", k=3)
    assert run.merges == [("a", "a"), ("aa", "b"), ("aab", "aa")]
    assert run.table == {"X": "aa", "Y": "Xb", "Z": "YX"}
    assert [run.after(k).compressed for k in range(4)] == ["aabaaaba", "XbXaba", "YXaba", "Zaba"]
    assert run.utility == 4
    assert run.vocabulary == ["a", "b", "aa", "aab", "aabaa"]


def test_the_compression_example():
    assert bpe.train("aaabdaaabac", 3).tokens == ["aaab", "d", "aaab", "a", "c"]


def test_saving_beats_frequency():
    step = bpe.train("aaaaababab", 1).step(0)
    assert step.savings == {("a", "a"): 2, ("a", "b"): 3, ("b", "a"): 2}
    assert (step.pair, step.saving, step.symbol) == (("a", "b"), 3, "X")


@pytest.mark.usefixtures("either_kernel")
def test_every_short_string_matches_brute_force():
    for length in range(9):
        for letters in product("ab", repeat=length):
            assert_follows_the_rule("".join(letters), length + 1)


@pytest.mark.usefixtures("either_kernel")
def test_runs_of_letters_match_brute_force():
    rng = random.Random(0)
    for length in range(1, 40):
        assert_follows_the_rule("a" * length, 8)
    for _ in range(80):
        runs = [rng.choice(["a", "b", "c", "ab"]) * rng.randint(1, 7) for _ in range(15)]
        assert_follows_the_rule("".join(runs), rng.randint(0, 30))


any_text = st.text(st.characters() | st.sampled_from("aaXY一\ud800\0😀"), max_size=30)


@given(any_text, st.integers(0, 12), any_text)
def test_any_unicode_trains_and_round_trips(text, k, other):
    assert_follows_the_rule(text, k)
    run = bpe.train(text, k)
    assert run.encode(text) == run.tokens
    assert run.decode(run.encode(other)) == other
    assert not set(run.table) & set(text)


@given(st.text("abc", max_size=25), st.integers(0, 8))
def test_the_trace_explains_each_choice(text, k):
    tokens = list(text)
    for step in bpe.train(text, k).trace():
        assert step.before == tokens
        for pair, saving in step.savings.items():
            assert saving == len(tokens) - len(reference.replace(tokens, pair, None))
        assert step.pair == step.ties[0]
        tokens = step.after


def test_encoding_replays_merges_and_is_not_longest_match():
    assert bpe.train("aaa", 2).encode("aaaa") == ["aa", "aa"]


def test_fresh_symbols_avoid_the_text_being_encoded():
    assert bpe.train("aab", 2).encode("XbaabY") == ["X", "b", "aab", "Y"]


def test_a_million_equal_letters_halve_at_each_merge():
    run = bpe.train("a" * 2**20, 100)
    assert len(run.merges) == 20
    assert run.utility == 2**20 - 1


def test_a_given_sequence_may_hold_a_merge_that_saves_nothing():
    run = bpe.apply("aabaaaba", [("a", "b"), ("q", "q"), ("a", "ab"), ("aab", "a")])
    assert run.tokens == ["aaba", "aaba"]
    assert [step.saving for step in run.trace()] == [2, 0, 2, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bpe.train(b"ab", 1), "must be a string, not bytes"),
        (lambda: bpe.train("ab", -1), "k must be a whole number"),
        (lambda: bpe.train("ab", 1.5), "k must be a whole number"),
        (lambda: bpe.train("ab" * 60_000, 10**9), "at most 100,000 merges"),
        (lambda: bpe.train("".join(map(chr, range(40_000))), 39_000), "No pair repeats after 0"),
        (lambda: bpe.apply("ab", ["ab"]), "Merge 1 must be two tokens"),
        (lambda: bpe.apply("ab", [("ab", "a")]), "no earlier merge makes"),
        (lambda: bpe.apply("ab", [("a", "b")] * 2), "a second time"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(CourseError, match=message):
        call()
