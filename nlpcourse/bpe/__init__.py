"""Byte-pair encoding on characters (lecture 10), and byte-level tokenizers (lecture 11)."""

from nlpcourse.bpe.patterns import GPT2_PATTERN, pretokenize
from nlpcourse.bpe.run import Pair, Run, Step, apply
from nlpcourse.bpe.search import all_runs, greedy_runs, optimal
from nlpcourse.bpe.tokenizer import Tokenizer, load_tokenizer
from nlpcourse.bpe.training import train, train_tokenizer
