"""What the n-gram widgets learn from: a large corpus, or a text that the reader types."""

from functools import cache
from typing import Any

from traitlets import Bool, Unicode

from nlpcourse import data, ngram
from nlpcourse.corpus import Corpus, Sentences, read_corpus
from nlpcourse.corpus.words import lower
from nlpcourse.errors import CourseError
from nlpcourse.ngram.vocabulary import Vocabulary
from nlpcourse.widgets.base import Widget

SAM = "I am Sam\nSam I am\nI do not like green eggs and ham"
MAX_CHARACTERS = 10_000  # a typed text is counted again at every keystroke

Source = Sentences | ngram.Counts | None


@cache
def speeches() -> tuple[Corpus, Corpus]:
    """The training and held-out sentences of lectures 02 and 03."""
    training, rest = read_corpus(data.speeches_path()).split(0.2)
    return training, rest.split(0.5)[0]


def read_box(text: str, name: str, limit: int = MAX_CHARACTERS) -> Corpus:
    """The sentences in a text box, in lower case and without punctuation."""
    if len(text) > limit:
        raise CourseError(f"The {name} has {len(text):,} characters. The limit here is {limit:,}.")
    corpus = Corpus.from_text(text)
    if not len(corpus.ids):
        raise CourseError(f"Type a few words as the {name}.")
    return corpus


def read_query(text: str, vocabulary: Vocabulary) -> list[list[str]]:
    """Typed sentences, each word in its own case if the model knows it so, and else in lower."""
    if len(text) > MAX_CHARACTERS:
        raise CourseError(f"That is too long. The limit here is {MAX_CHARACTERS:,} characters.")
    sentences = Corpus.from_text(text, lowercase=False)
    return [[word if word in vocabulary else lower(word) for word in s] for s in sentences]


def chance(prob: float) -> str:
    """A probability with three significant digits, or two if it is tiny. Never in e-notation."""
    if prob == 0 or prob >= 0.001:
        return f"{prob:.3g}"
    return f"{prob:.{1 - int(f'{prob:.1e}'.partition('e')[2])}f}"


class CorpusWidget(Widget):
    """A widget with a box to tick, which swaps its corpus for the reader's own text.

    `learn` turns counts into whatever the view needs, which is then kept as `self.learned`.
    """

    MAX_ORDER = 2
    MIN_COUNT = 1  # for the large corpus, unless it comes already counted
    chance = staticmethod(chance)

    typed = Bool().tag(control=True)
    training_text = Unicode(SAM).tag(control=True)

    def __init__(self, corpus: Source, **settings: Any) -> None:
        self._corpus = corpus
        self._from_corpus: Any = None
        self._from_text: dict[tuple[str, ...], Any] = {}  # only the latest
        super().__init__(**settings)

    def learn(self, counts: ngram.Counts) -> Any:
        raise NotImplementedError

    def typed_texts(self) -> tuple[str, ...]:
        """The contents of every box that `count_typed` reads."""
        return (self.training_text,)

    def count_typed(self) -> ngram.Counts:
        return ngram.count(read_box(self.training_text, "training text"), self.MAX_ORDER)

    @property
    def learned(self) -> Any:
        if self.typed:
            if self.typed_texts() not in self._from_text:
                self._from_text = {self.typed_texts(): self.learn(self.count_typed())}
            return self._from_text[self.typed_texts()]
        if self._from_corpus is None:
            self._from_corpus = self.learn(self._count_corpus())
        return self._from_corpus

    def _count_corpus(self) -> ngram.Counts:
        corpus = speeches()[0] if self._corpus is None else self._corpus
        if isinstance(corpus, ngram.Counts):
            return corpus.up_to(min(corpus.order, self.MAX_ORDER))
        return ngram.count(corpus, self.MAX_ORDER, min_count=self.MIN_COUNT)


def of_order(models: list[ngram.Model], order: int) -> ngram.Model:
    if not 1 <= order <= len(models):
        raise CourseError(f"Choose an order from 1 to {len(models)}.")
    return models[order - 1]
