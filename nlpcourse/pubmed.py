"""Read PubMed XML as the National Library of Medicine (NLM) ships it."""

import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from nlpcourse._io.files import PathName, reading
from nlpcourse._io.xmlstream import elements, text_of
from nlpcourse.errors import CourseError

_PAPERS = ("PubmedArticle", "PubmedBookArticle")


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


def read(path: PathName | Iterable[PathName]) -> Iterator[Record]:
    """Stream the records of an .xml or .xml.gz file, a folder of them, or a list of these.

    A paper is left out if its own file or a later one withdraws it.
    """
    paths = [path] if isinstance(path, str | PathLike) else path
    files = [file for path in paths for file in _xml_files(Path(path).expanduser())]
    withdrawn_in = {pmid: place for place, file in enumerate(files) for pmid in _withdrawn(file)}
    return (
        record
        for place, file in enumerate(files)
        for record in map(_record, elements(file, "PubmedArticleSet", _PAPERS))
        if withdrawn_in.get(record.pmid, -1) < place
    )


def newest(records: Iterable[Record]) -> list[Record]:
    """The last record for each PMID. NLM's update files repeat a paper when they revise it."""
    return list({record.pmid: record for record in records}.values())


def _xml_files(path: Path) -> list[Path]:
    if not path.exists():
        raise CourseError(f"There is no file or folder called {path}.")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.iterdir())
        if file.name.lower().endswith((".xml", ".xml.gz")) and not file.name.startswith(".")
    ]
    if not files:
        raise CourseError(f"The folder {path} holds no .xml or .xml.gz file.")
    return files


def _withdrawn(path: Path) -> list[str]:
    """The PMIDs under <DeleteCitation>. Searching the bytes is far quicker than parsing twice."""
    with reading(path) as file:
        while block := file.read(2**20) + file.readline():
            if (start := block.find(b"<DeleteCitation")) >= 0:
                rest = (block[start:] + file.read()).decode(errors="replace")
                lists = re.findall(r"<DeleteCitation.*?</DeleteCitation>", rest, re.DOTALL)
                return re.findall(r">\s*(\d+)\s*</PMID>", "".join(lists))
    return []


def _record(entry: Element) -> Record:
    citation = entry[0] if len(entry) else entry  # a MedlineCitation or a BookDocument
    article = next(citation.iterfind("Article"), citation)
    # A date is a <Year>, or free text such as "1978 Dec-1979 Jan".
    year = re.search(r"\d{4}", text_of(next(article.iter("PubDate"), None)))
    return Record(
        pmid=text_of(citation.find("PMID")),
        year=int(year[0]) if year else None,
        title=text_of(article.find("ArticleTitle")) or text_of(article.find("Book/BookTitle")),
        abstract=_abstract(article, citation),
        headings=_headings(citation),
    )


def _abstract(article: Element, citation: Element) -> str:
    """The authors' own, or else one that an indexer or a publisher added, English if possible."""
    others = citation.findall("OtherAbstract")
    others.sort(key=lambda other: other.get("Language", "eng") != "eng")
    for abstract in article.findall("Abstract") + others:
        # A structured abstract has a section for Background, Methods and so on.
        if text := " ".join(filter(None, map(text_of, abstract.iterfind("AbstractText")))):
            return text
    return ""


def _headings(citation: Element) -> dict[str, list[str]]:
    headings: dict[str, list[str]] = {}
    for heading in citation.iterfind("MeshHeadingList/MeshHeading"):
        if (descriptor := heading.find("DescriptorName")) is not None:
            qualifiers = headings.setdefault(descriptor.get("UI", ""), [])
            qualifiers += map(text_of, heading.findall("QualifierName"))
    return headings
