"""Words as vectors: their geometry, and a table of them with the questions that it answers."""

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from nlpcourse._fast import projection
from nlpcourse._io import vectors as vector_files
from nlpcourse._io.files import PathName
from nlpcourse.errors import CourseError, require_whole_number


def one_hot(word: str, vocabulary: Sequence[str]) -> np.ndarray:
    """A vector with 1 at the word's place in the vocabulary and 0 everywhere else."""
    if word not in vocabulary:
        raise CourseError(f"{word!r} is not in the vocabulary, so it has no one-hot vector.")
    vector = np.zeros(len(vocabulary))
    vector[list(vocabulary).index(word)] = 1
    return vector


def unit(vectors: ArrayLike) -> np.ndarray:
    """A vector, or each row of a table, scaled to length 1. A zero vector stays zero."""
    vectors = np.asarray(vectors)
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)


def cosine(a: ArrayLike, b: ArrayLike) -> float:
    """The cosine of the angle between two vectors, in the interval [-1, 1]."""
    a, b = np.asarray(a, dtype=float), np.asarray(b, dtype=float)
    if a.ndim != 1 or a.shape != b.shape:
        raise CourseError(
            f"A cosine needs two vectors of one size, not shapes {a.shape} and {b.shape}."
        )
    if not (a.any() and b.any()):
        raise CourseError("A zero vector has no direction, so it has no cosine with anything.")
    return float(np.clip(unit(a) @ unit(b), -1, 1))  # rounding can overshoot by a hair


def project(vectors: ArrayLike, method: str = "pca", seed: int = 0) -> np.ndarray:
    """An (x, y) point for each row, placed by its direction alone, as cosines are.

    "pca" is instant and linear, so parallel offsets stay parallel. "tsne" takes seconds and keeps
    neighbours together, but its long distances mean nothing.
    """
    if method not in ("pca", "tsne"):
        raise CourseError(f'method must be "pca" or "tsne", not {method!r}.')
    table = np.asarray(vectors, dtype=float)
    if table.ndim != 2 or len(table) == 0:
        raise CourseError(f"Give one or more vectors as rows, not an array of shape {table.shape}.")
    return projection.pca(unit(table)) if method == "pca" else projection.tsne(unit(table), seed)


class Embeddings:
    """Row i of `vectors` belongs to `words[i]`. `emb[word]` and `word in emb` work too."""

    def __init__(self, words: Iterable[str], vectors: ArrayLike) -> None:
        self.words = list(words)
        self.vectors = np.asarray(vectors, dtype=np.float32)
        self.index = {word: row for row, word in enumerate(self.words)}
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.words) or not self.vectors.size:
            raise CourseError(
                f"Embeddings need one row of numbers for each word, but there are "
                f"{len(self.words)} words and the vectors have shape {self.vectors.shape}."
            )
        if len(self.index) < len(self.words):
            repeated = Counter(self.words).most_common(1)[0][0]
            raise CourseError(f"The word {repeated!r} has more than one vector.")
        finite = np.isfinite([self.vectors.min(axis=1), self.vectors.max(axis=1)]).all(axis=0)
        if not finite.all():
            raise CourseError(f"The vector of {self.words[finite.argmin()]!r} holds nan or inf.")

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def unit_vectors(self) -> np.ndarray:
        """The vectors at length 1, so that a dot product is a cosine. Computed once."""
        return unit(self.vectors)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.index

    def __getitem__(self, word: str) -> np.ndarray:
        return self.vectors[self.row(word)].copy()  # so that `x = emb[w]; x += …` harms nothing

    def __repr__(self) -> str:
        return f"<Embeddings: {len(self):,} words, {self.dim} dimensions>"

    def row(self, word: str) -> int:
        """The word's row in `vectors`. The error for an unknown word suggests near spellings."""
        if not isinstance(word, str):
            raise CourseError(f"Give one word as a string, not {word!r:.60}.")
        if word in self.index:
            return self.index[word]
        near = self.near_spellings(word)
        raise CourseError(
            f"{word!r:.60} is not in the vocabulary. "
            + (f"Did you mean {' or '.join(map(repr, near))}? " if near else "")
            + "A word gets a vector only if the corpus has it at least min_count times."
        )

    def near_spellings(self, word: str, n: int = 3) -> list[str]:
        """Up to n known words that are spelled most like this one."""
        word = word.strip()
        if in_another_case := [w for w in (word, word.lower(), word.upper()) if w in self.index]:
            return in_another_case[:1]
        # A slip seldom changes both ends of a word, and difflib is slow on a whole vocabulary.
        word = word.lower()
        likely = [w for w in self.words if w[:1].lower() == word[:1] or w[-2:] == word[-2:]]
        return difflib.get_close_matches(word, likely, n, cutoff=0.7)

    def similarity(self, a: str, b: str) -> float:
        """The cosine between two words' vectors."""
        return cosine(self[a], self[b])

    def most_similar(self, query: str | ArrayLike, n: int = 10) -> list[tuple[str, float]]:
        """The n nearest words to a word (which is left out) or a vector, with their cosines."""
        if isinstance(query, str):
            return self._nearest(self[query], n, without=[query])
        vector = np.asarray(query)
        if vector.dtype.kind not in "iuf" or vector.shape != (self.dim,):
            raise CourseError(f"Give one word, or one vector of {self.dim} numbers.")
        return self._nearest(vector, n, without=[])

    def analogy(
        self, a: str, b: str, c: str, n: int = 5, *, exclude_inputs: bool = True
    ) -> list[tuple[str, float]]:
        """a is to b as c is to what? The n nearest words to b − a + c, each first set to length 1.

        The three words are left out of the answer by custom: otherwise c itself often wins.
        """
        target = unit(self[b]) - unit(self[a]) + unit(self[c])
        return self._nearest(target, n, without=[a, b, c] if exclude_inputs else [])

    def project(self, words: Sequence[str], method: str = "pca", seed: int = 0) -> np.ndarray:
        """An (x, y) point on a map for each of these words, by "pca" or "tsne"."""
        if isinstance(words, str):
            raise CourseError("Give a list of words, not a string: try text.split().")
        return project(self.vectors[[self.row(word) for word in words]], method, seed)

    def save(self, path: PathName, *, binary: bool | None = None) -> None:
        """Write word2vec's text format, or its binary one if the name ends in .bin or .bin.gz."""
        vector_files.write(path, self.words, self.vectors, binary)

    def _nearest(self, vector: np.ndarray, n: int, without: list[str]) -> list[tuple[str, float]]:
        require_whole_number("n", n, 1)
        if not (np.isfinite(vector).all() and vector.any()):
            raise CourseError("A vector that is zero, nan or inf has no direction to search in.")
        cosines = np.clip(self.unit_vectors @ unit(vector).astype(np.float32), -1, 1)
        wanted = min(n + len(without), len(self))
        rows = np.flatnonzero(cosines >= np.partition(cosines, -wanted)[-wanted])
        rows = rows[np.argsort(-cosines[rows], kind="stable")][:wanted]
        found = [(self.words[row], float(cosines[row])) for row in rows]
        return [(word, value) for word, value in found if word not in without][:n]


def load(path: PathName, *, binary: bool | None = None, limit: int | None = None) -> Embeddings:
    """Vectors from a file in word2vec's text or binary format; with `limit`, the first so many."""
    return Embeddings(*vector_files.read(path, binary, limit))
