"""Predict links between concepts from their vectors, and test the prediction fairly."""

from nlpcourse.links.examples import Examples, matched_examples, random_examples
from nlpcourse.links.labels import (
    CHEMICALS,
    DISEASES,
    Links,
    Pair,
    from_indexing,
    from_mentions,
    split_by_drug,
    split_by_year,
)
from nlpcourse.links.reader import read_table
from nlpcourse.links.scores import (
    Ranked,
    cosines,
    differences,
    features,
    has_vector,
    popularity,
    rank,
    shuffled,
    with_vectors,
)
from nlpcourse.links.study import Study, course_studies
