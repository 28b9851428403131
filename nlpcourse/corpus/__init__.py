"""Text as sentences of words: the input of every model in the course."""

from nlpcourse._io.text import read_text
from nlpcourse.corpus.corpus import Corpus, Sentences, as_corpus, read_corpus
from nlpcourse.corpus.words import is_concept_id
