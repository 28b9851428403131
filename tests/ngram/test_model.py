import itertools
import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest

from nlpcourse import ngram
from nlpcourse.errors import CourseError
from nlpcourse.ngram import BOS, EOS


@pytest.mark.parametrize("smoothing", [name for name in ngram.SMOOTHERS if "stupid" not in name])
def test_defaults_give_distributions_and_finite_perplexity(synthetic, smoothing):
    lm = ngram.train(synthetic[0], smoothing=smoothing)
    for history in [], ["w1"], [BOS], ["w1", "w2"], ["new", "w1"], ["w1", "new"], ["w1", EOS]:
        assert lm.probs(history).sum() == pytest.approx(1)
    assert math.isfinite(lm.perplexity([["new", "w1", "newer"]])) == (smoothing != "mle")


def test_learned_weights_beat_their_neighbours(synthetic):
    counts, held_out = ngram.count(synthetic[0]), synthetic[1]
    lm = ngram.train(counts, smoothing="interpolation", held_out=held_out)
    best = lm.perplexity(held_out)
    for giver, taker in itertools.permutations(range(4), 2):
        weights = np.array(lm.smoother.weights)
        moved = 0.3 * weights[[giver, taker]].min()
        weights[[giver, taker]] += -moved, moved
        other = ngram.train(counts, smoothing="interpolation", weights=weights)
        assert other.perplexity(held_out) > best - 1e-3  # no weight may reach its ideal of 0
    assert best < ngram.train(counts, smoothing="interpolation").perplexity(held_out) < 1.02 * best


def test_weights_without_a_uniform_share(sam):
    closed = ngram.train(sam, 2, "interpolation", weights=(0.4, 0.6), closed=True)
    assert closed.prob("am", "I") == pytest.approx(0.4 * 2 / 17 + 0.6 * 2 / 3)
    lm = ngram.train(sam, 2, "interpolation", weights=(0.4, 0.6))
    assert lm.prob("zebra", "I") == pytest.approx(0.4 * 1 / (17 + 12))
    top_only = ngram.train(sam, 3, "interpolation", weights=(0, 0, 0, 1), exact=True)
    assert sum(top_only.probs(["zebra", "I"])) == 1


def test_sentences_are_drawn_as_often_as_they_are_probable(sam):
    lm, rng = ngram.train(sam, 2, "mle"), random.Random(0)
    drawn = Counter(tuple(lm.generate(seed=rng)) for _ in range(2000))
    for sentence, times in drawn.most_common(4):
        assert times / 2000 == pytest.approx(lm.sentence_prob(sentence), abs=0.025)
    assert all(lm.sentence_prob(sentence) > 0 for sentence in drawn)


def test_seed_start_and_temperature(sam):
    lm = ngram.train(sam, 2, "mle")
    assert [lm.generate(seed=n) for n in range(9)] == [lm.generate(seed=n) for n in range(9)]
    assert lm.generate(["do"], max_words=2) == ["do", "not", "like"]
    assert lm.generate(temperature=0, max_words=2) == ["I", "am"]
    assert lm.distribution("I", temperature=0.5)["am"] == pytest.approx(4 / 5)
    assert lm.most_likely("I", temperature=1e-9) == [("am", 1)]


def test_characters_and_token_ids(synthetic):
    lines = [" ".join(sentence) for sentence in synthetic[0][:500]]
    characters = ngram.train(map(list, lines), 4)
    assert characters.smoother.discounts[0] == (0.5, 1, 1.5)  # no character is rare
    assert characters.most_likely(list("w1 "), top=1)[0][0] == "w"
    ids = [np.frombuffer(line.encode(), np.uint8) for line in lines]
    by_id = ngram.train(ids, 4)
    assert by_id.perplexity(ids) == pytest.approx(characters.perplexity(map(list, lines)))
    assert ngram.train(ids, 2, vocabulary=range(256), closed=True).prob(255, [119]) > 0


def test_a_smoother_of_ones_own_and_pickling(sam):
    class WittenBell(ngram.Smoother):
        def estimate(self, table, lower):
            types, total = table.sum(table.count > 0), table.sum(table.count)
            prob = (table.count + types[table.h] * lower) / (total + types)[table.h]
            return prob, types / (total + types)

    assert sum(ngram.train(sam, 3, WittenBell(), exact=True).probs(["Sam", "I"])) == 1
    lm = ngram.train(sam, 3, "kneser-ney")
    assert pickle.loads(pickle.dumps(lm)).perplexity(sam) == lm.perplexity(sam)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "too small to estimate"),
        ({"order": 0}, "order must"),
        ({"order": 7}, "between 1 and 6"),
        ({"order": 2.5}, "whole number"),
        ({"smoothing": "good-turing"}, "Choose from mle"),
        ({"smoothing": "add-k", "k": 0}, "k must"),
        ({"smoothing": "add-k", "k": math.nan}, "k must"),
        ({"smoothing": "add-k", "discount": 0.5}, "no option 'discount'"),
        ({"smoothing": "kneser-ney", "discount": 1.5}, "at most 1"),
        ({"smoothing": "backoff", "discount": 1}, "below 1"),
        ({"smoothing": "interpolation", "weights": (0.5, 0.5)}, "3 numbers"),
        ({"smoothing": "interpolation", "weights": (0.5, 0.5, 0.5)}, "sum to 1"),
        ({"smoothing": "interpolation", "weights": (-1, 1, 1)}, "0 or more"),
        ({"smoothing": "interpolation", "held_out": []}, "empty"),
        ({"discounts": (0.5, 2.5, 1)}, "count of 2"),
        ({"discounts": 0.5}, "three numbers"),
        ({"min_count": 2, "closed": True}, "min_count"),
        ({"vocabulary": "closed"}, "closed=True"),
        ({"vocabulary": ["I"], "closed": True}, "'am' is not in"),
        ({"corpus": []}, "empty"),
        ({"corpus": [[], []]}, "empty"),
        ({"corpus": [[BOS, "a"]]}, "the model adds them"),
    ],
)
def test_bad_training_is_explained(sam, options, message):
    with pytest.raises(CourseError, match=message):
        ngram.train(**{"corpus": sam, **options})


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda lm: lm.prob("zebra"), "'zebra' is not in"),
        (lambda lm: lm.prob("am", "Sam I"), "as a list"),
        (lambda lm: lm.prob(["I", "am"]), "one word"),
        (lambda lm: lm.score([]), "empty"),
        (lambda lm: lm.score(["I", "am"]), "list of words"),
        (lambda lm: lm.perplexity([["I"]]), "not a probability distribution"),
        (lambda lm: lm.generate(temperature=-1), "temperature"),
        (lambda lm: lm.counts["I", "am", "Sam"], "stop at order 2"),
        (lambda lm: ngram.train(lm.counts, min_count=2), "ngram.count"),
        (lambda lm: ngram.perplexity([-0.5]), "between 0 and 1"),
    ],
)
def test_bad_questions_are_explained(sam, question, message):
    with pytest.raises(CourseError, match=message):
        question(ngram.train(sam, 2, "stupid-backoff", closed=True))


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("method", sorted(set(ngram.SMOOTHERS) - {"mle", "stupid-backoff"}))
def test_unknown_words_are_never_the_better_bet(sam, method, order):
    options = {"discounts": (0.5, 1, 1.5)} if "modified" in method else {}
    lm = ngram.train(sam, order, method, **options)
    assert lm.prob("zebra") == min(lm.probs()) > 0
    assert lm.perplexity([["x", "y", "z"]]) > lm.perplexity([["Sam", "am", "Sam"]])
