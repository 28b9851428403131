"""N-gram language models. Start reading at smoothers.py, which holds the lectures' formulas."""

from nlpcourse.ngram.counts import Counts, count
from nlpcourse.ngram.model import Model, train
from nlpcourse.ngram.scores import Prediction, Scores, perplexity
from nlpcourse.ngram.smoothers import SMOOTHERS, Smoother
from nlpcourse.ngram.vocabulary import BOS, EOS, UNK
