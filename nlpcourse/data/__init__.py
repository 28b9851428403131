"""The course's data sets. Each is downloaded on first use and then read from a cache folder."""

from collections.abc import Callable
from functools import partial

from nlpcourse.data import cache, sources
from nlpcourse.data.biomedical import (
    abstracts,
    abstracts_path,
    pubmed_paths,
    records,
)
from nlpcourse.data.cache import cache_dir
from nlpcourse.data.english import (
    analogies,
    analogies_path,
    simlex999,
    simlex999_path,
    speeches,
    speeches_path,
    wordsim353,
    wordsim353_path,
)
from nlpcourse.data.gpt import gpt2_embeddings, gpt2_files, gpt_encoding, tiktoken_table
from nlpcourse.data.names import disease_aliases, kinases, mesh, mesh_path
from nlpcourse.errors import CourseError

OPTIONAL = frozenset(sources.TIKTOKEN_TABLES)  # the lectures go on without these


def fetch_all(report: Callable[[str], object] = print) -> dict[str, str]:
    """Download and prepare all but GPT-2's embeddings, and replace any download that is damaged.

    Calls `report` with a line on each data set. Returns {data set: why it is missing}.
    """
    steps: dict[str, Callable[[], object]] = {
        "State of the Union speeches": speeches_path,
        "Similarity and analogy sets": lambda: (wordsim353(), simlex999(), analogies()),
        "PubMed abstracts": lambda: (pubmed_paths(), abstracts_path()),
        "MeSH and kinases": lambda: (mesh_path(), kinases(), disease_aliases()),
        "gpt2": gpt2_files,
        **{name: partial(tiktoken_table, name) for name in sources.TIKTOKEN_TABLES},
    }
    _discard_damaged()
    missing = {}
    for name, step in steps.items():
        try:
            step()
        except CourseError as error:
            missing[name] = str(error)
            report(f"MISSING  {name}{' (optional)' if name in OPTIONAL else ''}. {error}")
        else:
            report(f"ready    {name}")
    return missing


def _discard_damaged() -> None:
    for source in sources.SOURCES:
        path = cache_dir() / source.name
        if cache.has_size(path, source) and not cache.is_intact(path, source):
            with cache.writing(source.wheel or source.name):
                path.unlink(missing_ok=True)
