"""Read PubMed XML as the National Library of Medicine (NLM) ships it."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from nlpcourse._io.xmlstream import elements, text_of
from nlpcourse.errors import CourseError


class Record(NamedTuple):
    """One paper. `headings` maps each MeSH id that NLM indexed it with to its qualifiers."""

    pmid: str
    year: int | None
    title: str
    abstract: str  # "" where the record has none
    headings: dict[str, list[str]]  # {"D001241": ["therapeutic use"], ...}

    @property
    def text(self) -> str:
        """The title and the abstract, on one line."""
        return f"{self.title} {self.abstract}".strip()


def read(path: str | PathLike[str]) -> Iterator[Record]:
    """Stream the records of an .xml or .xml.gz file, or of all such files in a folder."""
    path = Path(path).expanduser()
    if not path.exists():
        raise CourseError(f"There is no file or folder called {path}.")
    files = _xml_files(path) if path.is_dir() else [path]
    return (
        _record(article)
        for file in files
        for article in elements(file, "PubmedArticleSet", ("PubmedArticle", "PubmedBookArticle"))
    )


def newest(records: Iterable[Record]) -> list[Record]:
    """The last record for each PMID. NLM's update files repeat a paper when they revise it."""
    return list({record.pmid: record for record in records}.values())


def _xml_files(folder: Path) -> list[Path]:
    files = [
        file
        for file in sorted(folder.iterdir())
        if file.name.lower().endswith((".xml", ".xml.gz")) and not file.name.startswith(".")
    ]
    if not files:
        raise CourseError(f"The folder {folder} holds no .xml or .xml.gz file.")
    return files


def _record(entry: Element) -> Record:
    citation = entry[0] if len(entry) else entry  # a MedlineCitation or a BookDocument
    article = next(citation.iterfind("Article"), citation)
    # A date is a <Year>, or free text such as "1978 Dec-1979 Jan".
    year = re.search(r"\d{4}", text_of(next(article.iter("PubDate"), None)))
    # A structured abstract has a section for Background, Methods and so on.
    sections = map(text_of, article.iterfind("Abstract/AbstractText"))
    return Record(
        pmid=text_of(citation.find("PMID")),
        year=int(year[0]) if year else None,
        title=text_of(article.find("ArticleTitle")) or text_of(article.find("Book/BookTitle")),
        abstract=" ".join(filter(None, sections)),
        headings=_headings(citation),
    )


def _headings(citation: Element) -> dict[str, list[str]]:
    headings: dict[str, list[str]] = {}
    for heading in citation.iterfind("MeshHeadingList/MeshHeading"):
        if (descriptor := heading.find("DescriptorName")) is not None:
            qualifiers = headings.setdefault(descriptor.get("UI", ""), [])
            qualifiers += map(text_of, heading.findall("QualifierName"))
    return headings
