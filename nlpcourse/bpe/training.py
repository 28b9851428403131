"""Training by the course's rule, on characters or on bytes.

Each step merges the pair whose replacement shortens the sequence most. A tie goes to the pair that
first occurs leftmost. Training stops after k merges, or when no pair is left.

Lecture 10 has the plain loop, and the homework asks you to write it. Both functions here get the
same merges from _fast/merging.py, which recounts only what a merge changes.
"""

import warnings
from collections import Counter
from collections.abc import Iterable

import numpy as np

from nlpcourse._fast.chunk_counts import count_gpt2_chunks
from nlpcourse._fast.compiled import cores, is_large
from nlpcourse._fast.merging import MAX_MERGES, merge_characters, merge_chunks
from nlpcourse._io.files import PathName
from nlpcourse._io.text import read_documents
from nlpcourse.bpe.patterns import GPT2_PATTERN, pretokenize, require_special_tokens, split_at
from nlpcourse.bpe.run import Run, require_text
from nlpcourse.bpe.tokenizer import BYTES, Tokenizer
from nlpcourse.errors import CourseError, require_whole_number

MAX_TRAINING_CHARACTERS = 1_000_000_000


def train(text: str, k: int) -> Run:
    """Make k greedy merges on the characters of the text, or as many as it allows."""
    require_text(text)
    require_whole_number("k", k)
    merges, tokens, merged_text = merge_characters(text, k)
    run = Run(text, merges)
    # The result is known already, which spares the run a replay of every merge.
    symbols = [run.symbols.get(token, token) for token in tokens]
    vars(run)["compressed"] = "".join(symbols[token] for token in merged_text.tolist())
    return run


def train_tokenizer(
    text: PathName | Iterable[PathName],
    vocab_size: int = 8000,
    *,
    pattern: str | None = GPT2_PATTERN,
    special_tokens: Iterable[str] = (),
    threads: int | None = None,
) -> Tokenizer:
    """Learn merges by the course's rule, on the bytes of the text and never across two chunks.

    `text` is a string, the path of a file or folder, or a list of these. `vocab_size` counts the
    256 bytes, the merges and the special tokens. `pattern` cuts the text into chunks; with None,
    tokens may span words. The number of threads does not change the result.
    """
    special = require_special_tokens(special_tokens)
    require_whole_number("vocab_size", vocab_size, minimum=BYTES + len(special))
    k = vocab_size - BYTES - len(special)
    if k > MAX_MERGES:
        raise CourseError(f"vocab_size can be at most {vocab_size - k + MAX_MERGES:,}.")
    threads = min(cores(), 8) if threads is None else threads
    require_whole_number("threads", threads, minimum=1)
    if pattern != GPT2_PATTERN:
        Tokenizer([], pattern).to_tiktoken()  # a bad pattern should fail now, not after training

    wholes = read_documents(text, MAX_TRAINING_CHARACTERS)
    documents = [part for whole in wholes for part in split_at(special, whole)[::2]]
    merges = merge_chunks(*count_chunks(documents, pattern, threads), k)

    pairs = [(left, right) for left, right, _ in merges]
    tokenizer = Tokenizer(pairs, pattern, special, [saving for _, _, saving in merges])
    if len(merges) < k:
        warnings.warn(
            f"The vocabulary has {len(tokenizer):,} tokens, not {vocab_size:,}: no pair is left in "
            f"these {sum(map(len, documents)):,} characters.",
            stacklevel=2,
        )
    return tokenizer


def count_chunks(
    documents: list[str], pattern: str | None, threads: int
) -> tuple[list[bytes], np.ndarray]:
    """The distinct chunks in UTF-8, in order of first occurrence, and their counts."""
    if pattern == GPT2_PATTERN and is_large(sum(map(len, documents))):
        return count_gpt2_chunks(documents, threads)
    counts = Counter(chunk for document in documents for chunk in pretokenize(document, pattern))
    chunks = [chunk.encode("utf-8", "surrogatepass") for chunk in counts]
    return chunks, np.array(list(counts.values()), np.int64)
