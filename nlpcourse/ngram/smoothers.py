"""The formulas of the lectures, one class each.

`estimate` gets a table of the n-grams (h, w) seen in training, and `lower`, which is P(w | h') for
each of them: h' is h without its first word, and below the unigrams lies the uniform 1/V. It
returns P(w | h) for each n-gram, and a weight for each history that settles all other words:

    P(w | h) = weight(h) * P(w | h')    if w was never seen after h.

A history that was never seen has weight 1, and so hands everything down to h'.

`table.count` has #(h w) for each n-gram. `table.sum` adds such an array up for each history, and
indexing with `table.h` spreads a value for each history back over its n-grams.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from nlpcourse._fast.smoothing import Table
from nlpcourse.corpus import Sentences
from nlpcourse.ngram import fitting
from nlpcourse.ngram.counts import Counts

Estimate = tuple[np.ndarray, np.ndarray]


class Smoother:
    """Subclass this, and pass an instance as `smoothing`, to try a method of your own."""

    is_distribution: ClassVar[bool] = True  # whether P(. | h) sums to 1
    uses_shorter_histories: ClassVar[bool] = True

    def fit(self, counts: Counts) -> "Smoother":
        """This smoother with its parameters checked, and any that were left out estimated."""
        return self

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        raise NotImplementedError


@dataclass(frozen=True)
class MaximumLikelihood(Smoother):
    """P(w | h) = #(h w) / #(h)"""

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        total = table.sum(table.count)
        return table.count / total[table.h], 0 * total


@dataclass(frozen=True)
class AddK(Smoother):
    """P(w | h) = (#(h w) + k) / (#(h) + kV)"""

    k: float = 1
    uses_shorter_histories = False  # they count as empty, which makes them uniform

    def fit(self, counts: Counts) -> Smoother:
        fitting.require_between("k", self.k, 0, 1e100)
        return self

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        k, V, count = table.numbers(self.k), table.V, table.full_count
        total = table.sum(count)
        return (count + k) / (total[table.h] + k * V), k * V / (total + k * V)


@dataclass(frozen=True)
class Backoff(Smoother):
    """P(w | h) = (#(h w) - δ) / #(h) if h w was seen, and otherwise α(h) P(w | h')

    What the unigrams free is shared by all V words. Given to the unseen alone, it would all go to
    <unk>, and make it likelier than the words of the text.
    """

    discount: float = 0.75

    def fit(self, counts: Counts) -> Smoother:
        fitting.require_between("discount", self.discount, 0, 1, reaches_high=False)
        return self

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        seen, total = table.count > 0, table.sum(table.count)
        followers = table.sum(seen)
        some_unseen = followers < table.V  # if not, freed mass would have nowhere to go
        discount = np.where(some_unseen, table.numbers(self.discount), 0)
        if table.order == 1 and some_unseen.all():
            return _discounted(table, table.count, table.numbers([0, self.discount]), lower)
        freed = discount * followers / total
        alpha = freed / np.where(some_unseen, 1 - table.sum(lower * seen), 1)
        discounted = (table.count - discount[table.h]) / total[table.h]
        return np.where(seen, discounted, alpha[table.h] * lower), alpha


@dataclass(frozen=True)
class StupidBackoff(Smoother):
    """S(w | h) = #(h w) / #(h) if h w was seen, and otherwise α S(w | h'). Not a distribution."""

    alpha: float = 0.4
    is_distribution = False

    def fit(self, counts: Counts) -> Smoother:
        fitting.require_between("alpha", self.alpha, 0, 1)
        return self

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        alpha, total = table.numbers(self.alpha), table.sum(table.count)
        count = np.where(table.count > 0, table.count, alpha)  # a word never seen scores α / T
        return count / total[table.h], np.full(len(total), alpha)


@dataclass(frozen=True)
class Interpolation(Smoother):
    """P(w | h) = λ0 / V + λ1 P_ML(w) + λ2 P_ML(w | last word of h) + ...

    The weight of an unseen history is shared among the lower orders, in proportion to their own.
    """

    weights: Any = None  # (λ0, λ1, ..., λn); λ0 may be left out
    held_out: Sentences | None = field(default=None, repr=False)  # text to learn the weights on

    def fit(self, counts: Counts) -> Smoother:
        return Interpolation(fitting.interpolation_weights(counts, self.weights, self.held_out))

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        weights = table.numbers(self.weights[: table.order + 1])
        below = weights[:-1].sum() / weights.sum() if weights.any() else weights[0]
        total = table.sum(table.count)
        prob = (1 - below) * table.count / total[table.h] + below * lower
        return prob, np.full(len(total), below)


@dataclass(frozen=True)
class AbsoluteDiscounting(Smoother):
    """P(w | h) = max(#(h w) - δ, 0) / #(h) + λ(h) P(w | h'), with λ(h) = δ followers(h) / #(h)"""

    discount: float = 0.75

    def fit(self, counts: Counts) -> Smoother:
        fitting.require_between("discount", self.discount, 0, 1)
        return self

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        return _discounted(table, table.count, table.numbers([0, self.discount]), lower)


@dataclass(frozen=True)
class KneserNey(AbsoluteDiscounting):
    """Absolute discounting in which the lower orders count distinct predecessors, not tokens."""

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        return _discounted(table, table.kneser_ney_count, table.numbers([0, self.discount]), lower)


@dataclass(frozen=True)
class ModifiedKneserNey(Smoother):
    """Kneser-Ney with three discounts at each order: for counts of 1, of 2, and of 3 or more."""

    discounts: Any = None  # (δ1, δ2, δ3), or one such triple for each order from unigrams up

    def fit(self, counts: Counts) -> Smoother:
        return ModifiedKneserNey(fitting.modified_discounts(counts, self.discounts))

    def estimate(self, table: Table, lower: np.ndarray) -> Estimate:
        discounts = table.numbers([0, *self.discounts[table.order - 1]])
        return _discounted(table, table.kneser_ney_count, discounts, lower)


def _discounted(
    table: Table, count: np.ndarray, discounts: np.ndarray, lower: np.ndarray
) -> Estimate:
    """Take discounts[c] off a count of c, and share what that frees as the lower order would."""
    discount = discounts.take(count.astype(int), mode="clip")  # larger counts take the last
    total = table.sum(count)
    weight = table.sum(discount) / total
    return (count - discount) / total[table.h] + weight[table.h] * lower, weight


SMOOTHERS: dict[str, type[Smoother]] = {
    "mle": MaximumLikelihood,
    "add-k": AddK,
    "backoff": Backoff,
    "stupid-backoff": StupidBackoff,
    "interpolation": Interpolation,
    "absolute-discounting": AbsoluteDiscounting,
    "kneser-ney": KneserNey,
    "modified-kneser-ney": ModifiedKneserNey,
}
