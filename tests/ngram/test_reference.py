"""Every smoother against its definition, written plainly in exact fractions."""

import random
from collections import Counter
from fractions import Fraction as F
from functools import cache

import pytest

from nlpcourse import ngram
from nlpcourse._fast import smoothing
from nlpcourse.corpus import as_corpus
from nlpcourse.ngram import BOS, EOS, UNK

D, K, ALPHA, DISCOUNTS = F(3, 5), F(1, 10), F(2, 5), (F(1, 2), F(6, 5), F(2))
OPTIONS = {
    "add-k": {"k": 0.1},
    "backoff": {"discount": 0.6},
    "absolute-discounting": {"discount": 0.6},
    "kneser-ney": {"discount": 0.6},
    "modified-kneser-ney": {"discounts": DISCOUNTS},
}


def count_plainly(corpus, order):
    padded = [(BOS, *sentence, EOS) for sentence in corpus]
    return Counter(
        s[end - n : end]
        for s in padded
        for end in range(2, len(s) + 1)
        for n in range(1, min(order, end) + 1)
    )


def reference(corpus, order, method, outcomes, weights):
    counts, V = count_plainly(corpus, order), len(outcomes)

    def count(gram):
        if "kneser" in method and len(gram) < order and gram[0] != BOS:
            return sum((x, *gram) in counts for x in [BOS, *outcomes])
        return counts[gram]

    @cache
    def row(h):
        c = {w: count((*h, w)) for w in outcomes}
        total = sum(c.values())
        lower = row(h[1:]) if h else dict.fromkeys(outcomes, F(1, V))
        unseen = [w for w in outcomes if not c[w]]
        if method == "add-k":
            return {w: (c[w] + K) / (total + K * V) for w in c}
        if not total:
            return lower
        if method == "mle" or (method == "backoff" and not unseen):
            return {w: F(c[w], total) for w in c}
        if method == "stupid-backoff":
            return {w: F(c[w], total) or ALPHA * (lower[w] if h else F(1, total)) for w in c}
        if method == "backoff" and h:
            alpha = D * (V - len(unseen)) / total / sum(lower[w] for w in unseen)
            return {w: (c[w] - D) / total if c[w] else alpha * lower[w] for w in c}
        if method == "interpolation":
            rows = [[counts[(*h[i:], w)] for w in c] for i in range(len(h), -1, -1)]
            parts, used = [[1] * V, *rows], weights[: len(h) + 2]
            return {
                w: sum(λ * F(part[i], sum(part)) for λ, part in zip(used, parts)) / sum(used)
                for i, w in enumerate(c)
            }
        discounts = (0, *DISCOUNTS) if "modified" in method else (0, D, D, D)
        kept = {w: F(c[w] - discounts[min(c[w], 3)]) / total for w in c}
        return {w: kept[w] + (1 - sum(kept.values())) * lower[w] for w in c}

    return lambda history: row(tuple(history[max(len(history) + 1 - order, 0) :]))


def random_text(rng, words, sentences):
    return [rng.choices(words, k=rng.randint(0, 7)) for _ in range(sentences)] + [[words[0]]]


@pytest.mark.parametrize("order", range(1, 7))
@pytest.mark.parametrize("method", ngram.SMOOTHERS)
def test_every_probability_equals_its_definition(method, order, monkeypatch):
    monkeypatch.setattr(smoothing, "BLOCK", 16)
    rng = random.Random(f"{method} {order}")
    weights = [F(2 * n, (order + 1) * (order + 2)) for n in range(1, order + 2)]
    options = {"weights": weights} if method == "interpolation" else OPTIONS.get(method, {})
    for closed, size in (True, 25), (False, 25), (False, 0):
        corpus = random_text(rng, "abc", size)
        lm = ngram.train(corpus, order, method, closed=closed, exact=True, **options)
        outcomes = list(lm.vocabulary)
        expected = reference(corpus, order, method, outcomes, weights)

        def known(words, outcomes=outcomes):
            return [w if w in [BOS, *outcomes] else UNK for w in words]

        for words in random_text(rng, "aabbccz", 12):
            for history in words, [BOS, *words]:
                distribution = lm.distribution(history)
                assert distribution == expected(known(history))
                assert sum(distribution.values()) == 1 or method == "stupid-backoff"
                assert lm.prob("a", history) == distribution["a"]
                assert lm.prob(BOS, history) == 0

        text = random_text(rng, "abc" if closed else "abcz", 10)
        padded = [known([BOS, *sentence, EOS]) for sentence in text]
        probs = [expected(s[:i])[s[i]] for s in padded for i in range(1, len(s))]
        assert list(lm.score(text).probs) == probs
        assert min(probs) > 0 or method == "mle"
        floats = ngram.train(lm.counts, smoothing=method, **options).score(text).probs
        assert floats == pytest.approx([float(p) for p in probs], rel=1e-9)


def test_counting_and_scoring_across_batches(synthetic, either_kernel):
    training, held_out = synthetic[0][:400], synthetic[1]
    counts = ngram.count(training, 6)
    assert sum((counts.ngrams(n) for n in range(1, 7)), Counter()) == count_plainly(training, 6)
    lm = ngram.train(counts, 4, "kneser-ney")
    scores = lm.score(held_out)
    one_by_one = [lm.probs(p.ngram[:-1])[lm.vocabulary.id_of(p.word)] for p in scores]
    assert scores.probs == pytest.approx(one_by_one)
    assert list(scores) == list(lm.score(as_corpus(held_out)))
    assert sum(map(lm.log2_prob, held_out)) == pytest.approx(-scores.bits)


def test_modified_discounts_follow_chen_and_goodman(synthetic):
    training = synthetic[0]
    grams = count_plainly(training, 3)
    predecessors = Counter(gram[1:] for gram in grams)
    for order, found in enumerate(ngram.train(training, 3).smoother.discounts, 1):
        n = Counter(predecessors[g] or c for g, c in grams.items() if len(g) == order)
        Y = F(n[1], n[1] + 2 * n[2])
        expected = 1 - 2 * Y * n[2] / n[1], 2 - 3 * Y * n[3] / n[2], 3 - 4 * Y * n[4] / n[3]
        assert found == pytest.approx(expected)
