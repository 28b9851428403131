"""A run of word2vec's training: the two tables, and the text in batches that threads share."""

import math
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np

from nlpcourse._fast import sgns
from nlpcourse._fast.compiled import compiled, is_large
from nlpcourse.errors import CourseError, require_whole_number

LONGEST_SENTENCE = 10_000  # tokens; a longer one is taken in parts
WIDEST_STEP = 11  # words; more pairs summed into one step of skip-gram would overshoot
BATCH_COST = 2_000_000  # dot products, about a hundredth of a second
WORTH_THREADS = 100_000  # tokens
LARGEST_ENTRY = 100  # healthy runs stay near 10 or below
CURVE_POINTS = 100
MODELS = ("skip-gram", "cbow")
RANGES = {
    "dim": (1, 1024),
    "window": (1, 1000),
    "negative": (0, 100),
    "epochs": (1, 100_000),
    "min_count": (1, math.inf),
    "threads": (1, 256),
    "seed": (0, math.inf),
}


@dataclass(frozen=True)
class Settings:
    model: str
    dim: int
    window: int
    negative: int
    epochs: int
    min_count: int
    subsample: float
    noise_exponent: float
    learning_rate: float
    threads: int
    seed: int

    def __post_init__(self) -> None:
        if self.model not in MODELS:
            raise CourseError(f'model must be "skip-gram" or "cbow", not {self.model!r}.')
        for name, (least, most) in RANGES.items():
            value = getattr(self, name)
            require_whole_number(name, value, least)
            if value > most:
                raise CourseError(f"{name} can be at most {most:,}, not {value:,}.")
        for name in "subsample", "noise_exponent", "learning_rate":
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
                raise CourseError(f"{name} must be a number, not {value!r}.")
        if self.learning_rate <= 0:
            raise CourseError(f"learning_rate must be above 0, not {self.learning_rate!r}.")


class Trainer:
    """Learns from a corpus's `ids` and `offsets`, with a row in each table for each `frequent` id.

    `keep` and `noise` give each row's chance to survive subsampling, and to be drawn as noise.
    """

    def __init__(
        self, ids: np.ndarray, offsets: np.ndarray, frequent: np.ndarray,
        keep: np.ndarray, noise: np.ndarray, settings: Settings,
    ) -> None:  # fmt: skip
        self.ids, self.offsets, self.settings = ids, offsets, settings
        self.log: list[tuple[float, int]] = []  # each batch's summed loss and number of examples
        rng = np.random.default_rng(settings.seed)

        # Rare words share one extra row number, which subsampling never keeps.
        self.row_of = np.full(ids.max() + 1, len(frequent), np.uint32)
        self.row_of[frequent] = np.arange(len(frequent))
        self.keep = np.append(keep, 0).astype(np.float32)

        self.V = sgns.zero_table(len(frequent), settings.dim)
        self.U = sgns.zero_table(len(frequent), settings.dim)
        rng.random(dtype=np.float32, out=self.V)
        self.V -= 0.5
        self.V *= 2 / settings.dim
        self.V[:, settings.dim :] = 0

        self.cbow = settings.model == "cbow"
        self.widest = 2 * settings.window + 1 if self.cbow else WIDEST_STEP
        token_cost = (settings.window + 1) * (settings.negative + 1)
        tokens = len(ids) * settings.epochs
        self.steps = tokens * token_cost
        if is_large(self.steps):
            import nlpcourse._fast.simd  # noqa: F401  (numba needs it for the kernel)
        # A short run still gets about 100 batches, so that the rate falls smoothly.
        self.cuts = _cuts(offsets, max(min(BATCH_COST // token_cost, tokens // 100), 100))
        draws = min(max(2**20, 32 * len(frequent)), 8 * tokens * token_cost)
        self.noise = _noise_pool(noise, draws, rng)
        self.batches = len(self.cuts) - 1  # in an epoch

    def run(self) -> Generator[float, None, None]:
        """Train, and yield each batch's mean loss."""
        settings, pool = self.settings, ThreadPoolExecutor(self.settings.threads, "word2vec")
        each = pool.map if settings.threads > 1 and len(self.ids) > WORTH_THREADS else map
        try:
            for epoch in range(settings.epochs):
                for loss, examples in each(partial(self.learn_batch, epoch), range(self.batches)):
                    self._require_bounded(epoch, rows=100)
                    self.log.append((loss, examples))
                    yield loss / max(examples, 1)
                self._require_bounded(epoch, rows=None)
        finally:
            pool.shutdown(cancel_futures=True)
        self._require_progress()

    def losses(self) -> tuple[list[float], tuple[np.ndarray, np.ndarray]]:
        """The mean loss of each epoch, and a curve of (epochs done, loss since the last point)."""
        done = np.arange(len(self.log))
        epoch, batch = np.divmod(done, self.batches)
        progress = epoch + self.cuts[batch + 1] / self.cuts[-1]
        loss, examples = np.reshape(self.log, (-1, 2)).T
        point = done * CURVE_POINTS // max(len(done), CURVE_POINTS)
        curve, ends = _means(loss, examples, point), progress[np.cumsum(np.bincount(point)) - 1]
        is_known = ~np.isnan(curve)
        return _means(loss, examples, epoch).tolist(), (ends[is_known], curve[is_known])

    def learn_batch(self, epoch: int, batch: int) -> tuple[float, int]:
        """Train on one batch, and return its summed loss and its number of examples.

        Threads call this at once and share the tables without locks ("Hogwild"). Now and then one
        overwrites another's small step, which does no harm but makes runs differ.
        """
        settings = self.settings
        rng = np.random.default_rng([settings.seed, epoch, batch])
        start, stop = self.cuts[batch : batch + 2]
        first, last = self.offsets.searchsorted([start, stop])
        words, windows = compiled(sgns.find_windows, self.steps)(
            self.row_of.take(self.ids[start:stop]),
            np.concatenate([[start], self.offsets[first:last], [stop]]) - start,
            self.keep,
            rng.random(stop - start, np.float32),
            rng.integers(1, settings.window + 1, stop - start, np.int32),
            self.widest,
        )
        draws = len(windows) * settings.negative
        noise = self.noise[rng.integers(max(len(self.noise) - draws, 0) + 1) :][:draws]
        noise = np.resize(noise, (len(windows), settings.negative))
        done = (epoch + start / len(self.ids)) / settings.epochs
        rate = np.float32(settings.learning_rate * (1 - done))
        signs = sgns.signs_for(settings.negative)
        tables = self.V, self.U, sgns.zero_table(2, settings.dim)
        learn = compiled(sgns.learn, self.steps)
        with np.errstate(all="ignore"):  # `train` reports a run that diverges
            return learn(*tables, words, windows, noise, signs, rate, self.cbow, self.widest)

    def _require_bounded(self, epoch: int, rows: int | None) -> None:
        # The first rows belong to the most frequent words, and those are the first to blow up.
        for table in self.V[:rows], self.U[:rows]:
            if not -LARGEST_ENTRY < table.min() <= table.max() < LARGEST_ENTRY:
                raise self._diverged(f"the vectors blew up in epoch {epoch + 1}")

    def _require_progress(self) -> None:
        if not any(examples for _, examples in self.log):
            raise CourseError(
                "Nothing was learned, because no sentence kept two words once rare and frequent "
                "words were dropped. Give sentences of several words, and for a small example pass "
                "min_count=1 and subsample=0."
            )
        untrained = (1 + self.settings.negative) * math.log(2)  # every σ starts at 1/2
        loss, examples = np.sum(self.log[-self.batches :], axis=0)
        if loss > 1.1 * untrained * examples:
            raise self._diverged(f"the loss rose from {untrained:.2f} to {loss / examples:.2f}")

    def _diverged(self, symptom: str) -> CourseError:
        return CourseError(
            f"Training diverged: {symptom}. Each step overshoots, because learning_rate = "
            f"{self.settings.learning_rate:g} is too large here. Try "
            f"{min(0.025, self.settings.learning_rate / 4):g}."
        )


def _means(loss: np.ndarray, examples: np.ndarray, group: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):  # nan where subsampling left no example
        return np.bincount(group, loss) / np.bincount(group, examples)


def _cuts(offsets: np.ndarray, size: int) -> np.ndarray:
    """The token positions between batches: about `size` apart, and at the ends of sentences."""
    wanted = np.arange(0, offsets[-1], size)
    after = offsets.searchsorted(wanted, side="right")
    in_long_sentence = offsets[after] - offsets[after - 1] > LONGEST_SENTENCE
    return np.unique(np.append(np.where(in_long_sentence, wanted, offsets[after - 1]), offsets[-1]))


def _noise_pool(noise: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Rows in random order, each as often as the noise distribution says. Batches take slices."""
    ends = np.round(np.cumsum(noise) * size).astype(int)
    pool = np.repeat(np.arange(len(noise), dtype=np.uint32), np.diff(ends, prepend=0))
    rng.shuffle(pool)
    return pool
