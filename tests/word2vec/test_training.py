import math
import subprocess
import sys
import threading
from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nlpcourse import word2vec
from nlpcourse._fast.trainer import Trainer
from nlpcourse.corpus import as_corpus
from nlpcourse.errors import CourseError

TOY = [["the", "man", "loves", "his", "dog"], ["the", "woman", "loves", "her", "cat"]]


@pytest.fixture(scope="module")
def topics():
    """Each sentence draws on one of five sets of 20 words, which its first letter names."""
    rng = np.random.default_rng(0)
    return as_corpus([f"{topic}{n}" for n in rng.integers(20, size=10)] for topic in "abcde" * 2400)


def train(corpus, **settings):
    usual = {"dim": 10, "epochs": 2, "min_count": 1, "subsample": 0, "progress": False}
    return word2vec.train(corpus, **usual | settings)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("model", ["skip-gram", "cbow"])
def test_words_of_one_topic_become_neighbours(topics, model, threads):
    emb = train(topics, model=model, threads=threads)
    assert emb.vectors.shape == emb.context_vectors.shape == (100, 10)
    for word in emb.words:
        assert {other[0] for other, _ in emb.most_similar(word, 19)} == {word[0]}
    epochs, losses = emb.loss_curve
    assert len(epochs) == len(losses) == 100 and epochs[-1] == 2 and (np.diff(epochs) > 0).all()
    assert losses[-1] < losses[0] < 6 * math.log(2) + 0.02
    assert emb.epoch_losses[1] == pytest.approx(losses[50:].mean(), rel=0.01)


def test_a_wide_window_is_stable_at_a_brisk_rate():
    rng = np.random.default_rng(0)
    texts = [[f"{topic}{n}" for n in rng.integers(20, size=200)] for topic in "abcde" * 10]
    emb = train(texts, window=100, learning_rate=0.075)
    assert {word[0] for word, _ in emb.most_similar("a0", 19)} == {"a"}


def test_a_seed_repeats_on_one_thread(topics):
    first, again, other = (train(topics, threads=1, seed=seed).vectors for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).all()
    assert (train(list(topics), threads=1, seed=1).vectors == first).all()


def test_scores_tend_to_levy_and_goldbergs_formula():
    rng = np.random.default_rng(0)
    sentences = rng.choice(list("abc"), (60_000, 2), p=[0.6, 0.3, 0.1]).tolist()
    sentences += [["a", "c"]] * 20_000
    rng.shuffle(sentences)
    emb = train(sentences, window=1, negative=2, epochs=4, learning_rate=0.005)
    together = Counter(pair for sentence in sentences for pair in word2vec.pairs(sentence, 1))
    counts = np.array([[together[w, c] for c in emb.words] for w in emb.words])
    noise = word2vec.noise_distribution(emb.counts)
    expected = np.log(counts / (2 * counts.sum(axis=1, keepdims=True) * noise))
    assert_allclose(emb.vectors @ emb.context_vectors.T, expected, atol=0.1)


@pytest.mark.parametrize("length", [1, 7, 25_000])
def test_batches_lose_no_pair_of_an_ordinary_sentence(length):
    sentences = [["a", "b"] * length] * (25_000 // length)
    corpus, settings = as_corpus(sentences), train(TOY, window=1).settings
    trainer = Trainer(corpus.ids, corpus.offsets, np.arange(2), np.ones(2), [0.5, 0.5], settings)
    batches = trainer.batches
    examples = sum(trainer.learn_batch(0, batch)[1] for batch in range(batches))
    lost = 2 * (batches - 1) if length == 25_000 else 0
    assert batches > 10 and examples == len(sentences) * 2 * (2 * length - 1) - lost


def test_vocabulary_and_subsampling_match_gensim(topics):
    from gensim.models import Word2Vec

    sentences = list(topics[:30]) + [["the"] * 9] * 30
    ours = train(sentences, min_count=2, subsample=0.01)
    theirs = Word2Vec(min_count=2, sample=0.01, vector_size=2)
    theirs.build_vocab(sentences)
    assert set(ours.words) == set(theirs.wv.index_to_key)
    assert ours.counts.tolist() == sorted(ours.counts, reverse=True)
    keep = [theirs.wv.get_vecattr(word, "sample_int") / 2**32 for word in ours.words]
    assert_allclose(word2vec.keep_probability(ours.counts, 0.01), keep, rtol=1e-6)


def test_a_toy_example_does_not_wait_for_numba():
    code = (
        "import sys; from nlpcourse import word2vec; "
        f"word2vec.train({TOY}, min_count=1, subsample=0, epochs=20); "
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_progress_bar_shows_the_loss_and_can_be_hidden(topics, capsys):
    train(topics)
    assert capsys.readouterr().err == ""
    train(topics, progress=True)
    shown = capsys.readouterr().err
    assert "100%" in shown and "loss" in shown


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("when", [0, 3])
def test_an_interruption_stops_the_threads_and_keeps_the_vectors(
    topics, monkeypatch, threads, when
):
    learn_batch = Trainer.learn_batch

    def interrupt(self, epoch, batch):
        if epoch == when:
            raise KeyboardInterrupt
        return learn_batch(self, epoch, batch)

    monkeypatch.setattr(Trainer, "learn_batch", interrupt)
    with pytest.raises(KeyboardInterrupt) as stop:
        train(topics, epochs=1000, threads=threads)
    assert len(stop.value.embeddings) == 100
    assert len(stop.value.embeddings.epoch_losses) == when
    assert not [thread for thread in threading.enumerate() if "word2vec" in thread.name]


@pytest.mark.parametrize("model", ["skip-gram", "cbow"])
@pytest.mark.parametrize("rate", [1, 25, 1e30])
def test_a_diverging_rate_is_named(topics, model, rate):
    with pytest.raises(CourseError, match="diverged.*learning_rate"):
        train(topics, model=model, learning_rate=rate)
    with pytest.raises(CourseError, match="diverged.*learning_rate"):
        train(TOY, model=model, learning_rate=20 * rate)


@pytest.mark.parametrize(
    ("corpus", "settings", "message"),
    [
        ([], {}, "empty"),
        ([[], []], {}, "empty"),
        ("some text", {}, "list of sentences"),
        (TOY, {"min_count": 5}, "min_count = 5"),
        ([["a"], ["b"]], {}, "no sentence kept two words"),
        (TOY, {"model": "glove"}, "skip-gram"),
        (TOY, {"dim": 0}, "dim"),
        (TOY, {"dim": 10**6}, "at most 1,024"),
        (TOY, {"window": 2.5}, "window"),
        (TOY, {"learning_rate": 0}, "above 0"),
        (TOY, {"learning_rate": "fast"}, "must be a number"),
        (TOY, {"subsample": 3}, "share of the text"),
    ],
)
def test_bad_input_is_named(corpus, settings, message):
    with pytest.raises(CourseError, match=message):
        train(corpus, **settings)
