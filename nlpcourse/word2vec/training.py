"""`train`: skip-gram or CBOW with negative sampling, from a corpus to embeddings."""

import time
from contextlib import closing

import numpy as np

from nlpcourse._fast.compiled import cores, is_large
from nlpcourse._fast.trainer import Settings, Trainer
from nlpcourse.corpus import Sentences, as_corpus
from nlpcourse.errors import CourseError
from nlpcourse.word2vec.contexts import keep_probability, noise_distribution
from nlpcourse.word2vec.embeddings import Embeddings


class TrainedEmbeddings(Embeddings):
    """Embeddings with the record of their training. `vectors` are the centre vectors v."""

    def __init__(self, words: list[str], counts: np.ndarray, run: Trainer, started: float) -> None:
        super().__init__(words, run.V[:, : run.settings.dim])
        self.context_vectors = run.U[:, : run.settings.dim]
        self.counts, self.settings = counts, run.settings
        self.epoch_losses, self.loss_curve = run.losses()  # plt.plot(*emb.loss_curve)
        self.seconds = time.perf_counter() - started


class Interrupted(KeyboardInterrupt):
    """Training was stopped by the user. `embeddings` holds what it had learned by then."""

    def __init__(self, embeddings: TrainedEmbeddings) -> None:
        super().__init__("Training stopped. The vectors so far are in sys.last_value.embeddings.")
        self.embeddings = embeddings


def train(
    corpus: Sentences,
    *,
    model: str = "skip-gram",
    dim: int = 100,
    window: int = 5,
    negative: int = 5,
    epochs: int = 5,
    min_count: int = 5,
    subsample: float = 1e-3,
    noise_exponent: float = 0.75,
    learning_rate: float = 0.025,
    threads: int | None = None,
    seed: int = 0,
    progress: bool = True,
) -> TrainedEmbeddings:
    """Learn a vector for each word that occurs at least `min_count` times.

    model           "skip-gram" or "cbow"
    window          the largest radius; each position draws its own, from 1 to this
    negative        noise words for each pair; the pairs of one window share them
    subsample       the threshold for dropping frequent words; 0 keeps them all, as toy texts need
    learning_rate   at the start; it falls in a straight line to 0
    threads         one a core, up to 4, by default; with 1, a seed always gives the same vectors
    """
    from tqdm.auto import tqdm

    started = time.perf_counter()
    threads = min(cores(), 4) if threads is None else threads
    settings = Settings(
        model, dim, window, negative, epochs, min_count,
        subsample, noise_exponent, learning_rate, threads, seed,
    )  # fmt: skip
    corpus = as_corpus(corpus)
    counts = corpus.word_counts()
    frequent = _frequent_words(counts, min_count)
    words, counts = [str(corpus.words[i]) for i in frequent.tolist()], counts[frequent]
    keep, noise = keep_probability(counts, subsample), noise_distribution(counts, noise_exponent)
    trainer = Trainer(corpus.ids, corpus.offsets, frequent, keep, noise, settings)
    bar = tqdm(
        desc=model,
        total=epochs * trainer.batches,
        bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
        disable=not (progress and is_large(trainer.steps)),
    )
    try:
        with bar, closing(trainer.run()) as losses:
            for loss in losses:
                bar.set_postfix_str(f"loss {loss:.3f}", refresh=False)
                bar.update()
    except KeyboardInterrupt:
        raise Interrupted(TrainedEmbeddings(words, counts, trainer, started)) from None
    return TrainedEmbeddings(words, counts, trainer, started)


def _frequent_words(counts: np.ndarray, min_count: int) -> np.ndarray:
    """The ids of the words that get a vector, most frequent first."""
    if not counts.any():
        raise CourseError("The corpus is empty: it has no words to learn from.")
    frequent = np.flatnonzero(counts >= min_count)
    if len(frequent) < 2:
        raise CourseError(
            f"Training needs two or more different words that occur at least min_count = "
            f"{min_count} times, and this corpus has {len(frequent)}. "
            "Use more text, or for a small example pass min_count=1 and subsample=0."
        )
    return frequent[np.argsort(-counts[frequent], kind="stable")]
