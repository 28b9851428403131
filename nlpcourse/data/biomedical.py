"""PubMed records and their abstracts."""

import json
from pathlib import Path

from nlpcourse import pubmed
from nlpcourse.data import cache, sources
from nlpcourse.data.download import fetch


def pubmed_paths() -> tuple[Path, Path]:
    """Two files as NLM ships them: papers of the late 1970s, indexed with MeSH, and of 2021."""
    return fetch(sources.PUBMED_INDEXED), fetch(sources.PUBMED_RECENT)


def records() -> list[pubmed.Record]:
    """Every paper in the two files, with or without an abstract, the older file first."""
    with cache.derived("records.jsonl", _write_records).open(encoding="utf-8") as file:
        return [pubmed.Record(*json.loads(line)) for line in file]


def _write_records(path: Path) -> None:
    from tqdm.auto import tqdm

    stream = pubmed.read(pubmed_paths())
    papers = pubmed.newest(tqdm(stream, desc="Reading PubMed", unit=" records", delay=0.5))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(paper) + "\n" for paper in papers)


def abstracts_path() -> Path:
    """A UTF-8 text file with one abstract on each line, after its title."""
    return cache.derived("abstracts.txt", _write_abstracts)


def _write_abstracts(path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(record.text + "\n" for record in records() if record.abstract)


def abstracts() -> list[str]:
    """The lines of `abstracts_path()`."""
    return abstracts_path().read_text("utf-8").splitlines()
