"""OpenAI's tokenizers, and GPT-2's table of token embeddings."""

import functools
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nlpcourse._io.files import write_whole
from nlpcourse.data import cache, sources
from nlpcourse.data.download import fetch
from nlpcourse.errors import CourseError

if TYPE_CHECKING:
    import numpy as np
    import tiktoken

ENCODINGS = ("gpt2", *sources.TIKTOKEN_TABLES)


def gpt2_files() -> tuple[Path, Path]:
    """The paths of GPT-2's vocab.json and merges.txt."""
    return fetch(sources.GPT2_VOCAB), fetch(sources.GPT2_MERGES)


def gpt2_embeddings() -> "np.ndarray":
    """GPT-2's 50257 x 768 table, a row for each token id, read-only. A download of 154 MB."""
    import numpy as np

    return np.memmap(fetch(sources.GPT2_EMBEDDINGS), "<f4", "r", shape=(50_257, 768))


def gpt_encoding(name: str = "gpt2") -> "tiktoken.Encoding":
    """The tokenizer of GPT-2 ("gpt2"), GPT-4 ("cl100k_base") or GPT-4o ("o200k_base")."""
    if name not in ENCODINGS:
        raise CourseError(f"Unknown encoding {name!r}. Choose from {', '.join(ENCODINGS)}.")
    if name == "gpt2":
        return _gpt2(*gpt2_files())
    return _published(name, tiktoken_table(name))


def tiktoken_table(name: str) -> Path:
    """The path of a table of ranks. One that tiktoken has cached already is copied from there."""
    source = sources.TIKTOKEN_TABLES[name]
    path = cache.cache_dir() / source.name
    folder = os.environ.get("TIKTOKEN_CACHE_DIR") or Path(tempfile.gettempdir(), "data-gym-cache")
    theirs = Path(folder, _cache_key(source))
    if not cache.has_size(path, source) and cache.is_intact(theirs, source):
        with cache.writing(source.name):
            write_whole(path, theirs.read_bytes())
    return fetch(source)


def _cache_key(source: sources.Source) -> str:
    return hashlib.sha1(source.location.encode()).hexdigest()


@contextmanager
def _tiktoken_cache(*files: sources.Source) -> Iterator[None]:
    """Point tiktoken at a scratch cache that holds `files`, so that it downloads nothing."""
    before = os.environ.pop("TIKTOKEN_CACHE_DIR", None)
    try:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["TIKTOKEN_CACHE_DIR"] = folder
            for source in files:
                path = fetch(source)
                if not cache.is_intact(path, source):
                    raise CourseError(f"{path} is damaged. Run `nlpcourse fetch` to mend it.")
                shutil.copyfile(path, Path(folder, _cache_key(source)))
            yield
    finally:
        os.environ.pop("TIKTOKEN_CACHE_DIR", None)
        if before is not None:
            os.environ["TIKTOKEN_CACHE_DIR"] = before


@functools.cache
def _published(name: str, table: Path) -> "tiktoken.Encoding":
    import tiktoken

    with _tiktoken_cache(sources.TIKTOKEN_TABLES[name]):
        return tiktoken.get_encoding(name)


@functools.cache
def _gpt2(vocab: Path, merges: Path) -> "tiktoken.Encoding":
    import tiktoken.load
    from tiktoken_ext.openai_public import ENDOFTEXT, r50k_pat_str

    with _tiktoken_cache(sources.GPT2_VOCAB, sources.GPT2_MERGES):
        ranks = tiktoken.load.data_gym_to_mergeable_bpe_ranks(
            sources.GPT2_MERGES.location, sources.GPT2_VOCAB.location
        )
    special = {ENDOFTEXT: len(ranks)}
    return tiktoken.Encoding(
        "gpt2", pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens=special
    )
