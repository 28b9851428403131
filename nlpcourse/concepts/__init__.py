"""Find the names of concepts in text, and replace each with one id."""

from nlpcourse.concepts.concept import Concept, Mention
from nlpcourse.concepts.readers import read
from nlpcourse.concepts.vocabulary import Vocabulary
