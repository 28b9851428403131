"""All that a ranking needs, in one object, and lecture 08's two studies ready made."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from typing import Any

from nlpcourse import data, word2vec
from nlpcourse.concepts import Vocabulary
from nlpcourse.corpus import Corpus
from nlpcourse.errors import CourseError
from nlpcourse.links import labels
from nlpcourse.links.examples import matched_examples
from nlpcourse.links.labels import Pair
from nlpcourse.links.scores import features, with_vectors
from nlpcourse.word2vec import Embeddings

# Chosen on development drugs. The window is wide because a link is a matter of topic.
TRAINING: dict[str, Any] = {
    "dim": 32,
    "window": 40,
    "negative": 3,
    "epochs": 3,
    "learning_rate": 0.05,
    "subsample": 3e-5,
}
FOREST: dict[str, Any] = {"n_estimators": 100, "min_samples_leaf": 5, "max_samples": 1 / 3}


@dataclass(frozen=True, repr=False, eq=False)
class Study:
    """`drugs` and `diseases` hold ids, and kinases can be the drugs.

    `meaning` completes "a pair that is …". `forest` was fitted on the links in `learned`.
    """

    emb: Embeddings
    vocabulary: Vocabulary
    drugs: Collection[str]
    diseases: Collection[str]
    known: Collection[Pair]
    meaning: str = "in your table"
    forest: Any = None
    learned: Collection[Pair] = ()


@cache
def course_studies() -> tuple[Study, Study]:
    """Drugs with diseases, and kinases with cancers. The first call ever trains the vectors."""
    from sklearn.ensemble import RandomForestClassifier

    mesh, records = data.mesh(), data.records()
    emb = _course_vectors(mesh)

    known = labels.from_indexing(records, mesh)
    learn, _ = labels.split_by_drug(with_vectors(known, emb))
    examples = matched_examples(learn, known, draws=3)
    forest = RandomForestClassifier(**FOREST, random_state=0)
    forest.fit(features(examples.pairs, emb), examples.labels)
    drugs, diseases = mesh.under(*labels.CHEMICALS), mesh.under(*labels.DISEASES)

    kinases, cancers = data.kinases(), mesh.under("C04")
    papers = (record for record in records if record.abstract)
    together = labels.from_mentions(papers, mesh, kinases, cancers)
    return (
        Study(emb, mesh, drugs, diseases, known, "indexed together as a therapy", forest, learn),
        Study(emb, mesh, kinases, cancers, together, "named together in the training text"),
    )


def _course_vectors(mesh: Vocabulary) -> Embeddings:
    @cache
    def train() -> Embeddings:
        text = mesh.replace("\n".join(data.abstracts()))
        return word2vec.train(Corpus.from_text(text, end_at_punctuation=False), **TRAINING)

    try:
        path = data.cache.derived("concepts.bin", lambda path: train().save(path, binary=True))
    except CourseError:  # a shared cache may be read-only
        return train()
    return word2vec.load(path)
