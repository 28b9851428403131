"""Agreement with KenLM and NLTK, and the ARPA file."""

import gzip
import math
import shutil
import subprocess

import pytest

from nlpcourse import ngram
from nlpcourse.errors import CourseError
from nlpcourse.ngram import BOS, EOS

# Held-out perplexity on the synthetic corpus, from lmplz and the kenlm module (KenLM 0.3.0).
LMPLZ = {2: 13.552896, 3: 14.619793, 5: 15.810489}


@pytest.mark.parametrize("order", LMPLZ)
def test_modified_kneser_ney_has_the_perplexity_recorded_from_lmplz(synthetic, order):
    training, held_out = synthetic
    assert ngram.train(training, order).perplexity(held_out) == pytest.approx(LMPLZ[order], 1e-6)


@pytest.mark.skipif(not shutil.which("lmplz"), reason="lmplz is not on PATH")
@pytest.mark.parametrize("order", LMPLZ)
def test_lmplz_writes_the_same_model_and_gives_the_recorded_figure(synthetic, order, tmp_path):
    training, held_out = synthetic
    text = "".join(" ".join(sentence) + "\n" for sentence in training)
    command = ["lmplz", "-o", str(order), "-S", "100M", "-T", tmp_path]
    theirs = read_arpa(subprocess.check_output(command, input=text, text=True))
    ngram.train(training, order).save_arpa(tmp_path / "lm.arpa")
    ours = read_arpa((tmp_path / "lm.arpa").read_text())
    assert ours.keys() == theirs.keys()
    assert max(abs(a - b) for g in ours if g != (BOS,) for a, b in zip(ours[g], theirs[g])) < 1e-5
    logs = arpa_scores(theirs, order, held_out)
    assert 10 ** (-sum(logs) / len(logs)) == pytest.approx(LMPLZ[order], 1e-6)


def read_arpa(text):
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return {tuple(row[1].split()): (float(row[0]), float((*row, 0)[2])) for row in rows}


def arpa_scores(model, order, sentences):
    def log_prob(gram):
        if gram in model:
            return model[gram][0]
        return model.get(gram[:-1], (0, 0))[1] + log_prob(gram[1:])

    padded = [(BOS, *(w if (w,) in model else "<unk>" for w in s), EOS) for s in sentences]
    return [log_prob(s[: i + 1][-order:]) for s in padded for i in range(1, len(s))]


@pytest.mark.parametrize("smoothing", [name for name in ngram.SMOOTHERS if name != "mle"])
@pytest.mark.parametrize("reader", ["plain", "kenlm"])
def test_an_arpa_file_gives_our_scores(synthetic, smoothing, reader, tmp_path):
    training, held_out = synthetic
    lm, path = ngram.train(training[:1500], 4, smoothing), tmp_path / "lm.arpa"
    lm.save_arpa(path)
    if reader == "kenlm":
        model = pytest.importorskip("kenlm").Model(str(path))
        logs = [score[0] for s in held_out for score in model.full_scores(" ".join(s))]
    else:
        logs = arpa_scores(read_arpa(path.read_text()), 4, held_out)
    assert logs == pytest.approx([math.log10(p) for p in lm.score(held_out).probs], abs=1e-5)


def test_arpa_holds_spaces_zeros_and_fractions(tmp_path):
    ngram.train([list("é é")], 2, "mle", exact=True).save_arpa(tmp_path / "lm.gz")
    model = read_arpa(gzip.decompress((tmp_path / "lm.gz").read_bytes()).decode())
    assert model["é", "<U+0020>"] == (-0.30103, 0)
    assert model[("é",)] == (-0.30103, -99)


def test_a_failed_save_loses_nothing(tmp_path):
    (tmp_path / "lm.arpa").write_text("older")
    with pytest.raises(CourseError, match="print alike"):
        ngram.train([[1, "1"]], 2, "mle").save_arpa(tmp_path / "lm.arpa")
    with pytest.raises(CourseError, match="Cannot write"):
        ngram.train([[1]], 2, "mle").save_arpa(tmp_path / "missing" / "lm.arpa")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["older"]


@pytest.mark.parametrize("order", [2, 3])
def test_nltk_agrees_where_the_conventions_do(synthetic, order):
    from nltk import lm as nltk
    from nltk.lm.preprocessing import padded_everygram_pipeline

    training = synthetic[0][:150]
    counts = ngram.count(training, order)
    # NLTK's V includes BOS, so ours gets a spare word in its place.
    wider = ngram.count(training, order, vocabulary=[*counts.vocabulary, "spare"])
    for theirs, ours in [
        (nltk.MLE(order), ngram.train(counts, smoothing="mle")),
        (nltk.Lidstone(0.3, order), ngram.train(wider, smoothing="add-k", k=0.3)),
    ]:
        theirs.fit(*padded_everygram_pipeline(order, training))
        for *history, word in counts.ngrams():
            for w in word, "w1", "unheard-of":
                assert ours.prob(w, history) == pytest.approx(theirs.score(w, history))


def test_nltk_agrees_on_bigram_kneser_ney(sam):
    from nltk import bigrams
    from nltk.lm import KneserNeyInterpolated

    padded = [[BOS, *sentence, EOS] for sentence in sam]
    theirs = KneserNeyInterpolated(2, discount=0.75)
    theirs.fit(map(bigrams, padded), sum(padded, []))
    ours = ngram.train(sam, 2, "kneser-ney", closed=True)
    for history in [BOS], ["I"], ["ham"]:
        expected = {word: theirs.score(word, history) for word in ours.vocabulary}
        assert ours.distribution(history) == pytest.approx(expected)
