"""Read concepts from MeSH descriptor XML, an OBO ontology or a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from nlpcourse._io import xmlstream
from nlpcourse.concepts.concept import Concept
from nlpcourse.concepts.table import read_table
from nlpcourse.concepts.vocabulary import Vocabulary
from nlpcourse.corpus.files import PathName, read_text
from nlpcourse.errors import CourseError

_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_OBO_VALUE = re.compile(r"(?:\\.|(?!\s!|\s\{\w+=).)*+")  # up to a comment or a {modifier=...}
_OBO_ESCAPES = {"n": " ", "t": " ", "W": " "}


def read(path: PathName) -> Vocabulary:
    """The concepts in a file, whose format is told from how it begins. It may be gzipped."""
    path = Path(path).expanduser()
    with xmlstream.opened(path) as file:
        opening = file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
    if opening.startswith(b"<"):
        reader = _read_mesh
    elif ".obo" in path.name.lower() or re.search(rb"(?m)^(format-version:|\[Term])", opening):
        reader = _read_obo
    else:
        reader = read_table
    vocabulary = Vocabulary(reader(path))
    if not vocabulary:
        raise CourseError(
            f"{path} holds no concepts. It should be MeSH descriptor XML, an OBO ontology, "
            "or a table with the columns id, name and (if you like) synonyms."
        )
    return vocabulary


def _read_mesh(path: Path) -> Iterator[Concept]:
    text_of = xmlstream.text_of
    records = xmlstream.elements(path, "DescriptorRecordSet", ["DescriptorRecord"])
    for number, record in enumerate(records, start=1):
        id, name = text_of(record.find("DescriptorUI")), text_of(record.find("DescriptorName"))
        if not id or not name:
            raise CourseError(f"{path}: record {number} lacks its DescriptorUI or DescriptorName.")
        terms = map(text_of, record.iterfind("ConceptList/Concept/TermList/Term/String"))
        trees = map(text_of, record.iterfind("TreeNumberList/TreeNumber"))
        yield Concept(id, name, tuple(term for term in terms if term != name), tuple(trees))


def _read_obo(path: Path) -> Iterator[Concept]:
    """The terms that are not obsolete. A broad, narrow or related synonym is another concept."""
    for line_number, tags in _obo_terms(path):
        if "id" not in tags:
            raise CourseError(f"{path}: the [Term] on line {line_number} has no id.")
        if "name" not in tags or _obo_value(tags.get("is_obsolete", [""])[0]) == "true":
            continue  # a term with no name only points into another ontology
        synonyms = []
        for tag in ("synonym", "exact_synonym"):
            for value in tags.get(tag, ()):
                if not (quoted := _OBO_SYNONYM.match(value)):
                    raise CourseError(
                        f"{path}: the [Term] on line {line_number} has a synonym that is not "
                        f"inside double quotes: {value[:80]}"
                    )
                if quoted[2] not in ("BROAD", "NARROW", "RELATED"):
                    synonyms.append(_unescaped(quoted[1]))
        yield Concept(_obo_value(tags["id"][0]), _obo_value(tags["name"][0]), tuple(synonyms))


def _obo_terms(path: Path) -> Iterator[tuple[int, dict[str, list[str]]]]:
    term_line = 0  # 0 in the header and in other stanzas
    tags: dict[str, list[str]] = {}
    for number, line in enumerate([*read_text(path).split("\n"), "[end]"], start=1):
        line = line.strip()
        if line.startswith("["):
            if term_line:
                yield term_line, tags
            term_line, tags = number if line.lower().startswith("[term]") else 0, {}
        elif term_line and line and not line.startswith("!"):
            tag, colon, value = line.partition(":")
            if not colon:
                raise CourseError(f'{path}: line {number} should be "tag: value": {line[:80]}')
            if value := value.strip():
                tags.setdefault(tag.strip(), []).append(value)


def _obo_value(value: str) -> str:
    return _unescaped(_OBO_VALUE.findall(value)[0].strip())


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _OBO_ESCAPES.get(escape[1], escape[1]), value)
