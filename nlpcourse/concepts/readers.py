"""Read concepts from MeSH descriptor XML, an OBO ontology or a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from nlpcourse._io import xmlstream
from nlpcourse._io.files import PathName, reading
from nlpcourse._io.tables import Table, cell
from nlpcourse._io.text import read_text
from nlpcourse.concepts.concept import Concept
from nlpcourse.concepts.vocabulary import Vocabulary
from nlpcourse.errors import CourseError

_OF_CONCEPT = "((concept|descriptor|mesh|term|preferred|primary) ?)"
HEADINGS = {
    "id": [f"{_OF_CONCEPT}?(id|identifier|ui|cui|code|curie)", r"(.* )?(ids?|identifier|code)"],
    "name": [
        f"{_OF_CONCEPT}?(name|label|term|heading)",
        "(name|label|term)s|generic name",
        ".* name",
    ],
    "synonyms": [
        "synonyms?|alias(es)?",
        r"(.* )?(syn(onym)?s?|alias(es)?|abbreviations?|aka|also known as|entry terms?)( .*)?"
        r"|(other|alt|alternat(iv)?e|brand|trade|short) (name|label|term)s?",
    ],
    "trees": ["tree( ?numbers?|s)?"],
}
_TREE_NUMBER = re.compile(r"[A-Z]\d\d(\.\d+)*")
_SEPARATOR = re.compile(r"\||;(?![^()]{0,200}\))")  # not the ; of "t(9;22)"
_OBO_SYNONYM = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_OBO_VALUE = re.compile(r"(?:\\.|(?!\s!|\s\{\w+=).)*+")  # up to a comment or a {modifier=...}
_OBO_ESCAPES = {"n": " ", "t": " ", "W": " "}


def read(path: PathName) -> Vocabulary:
    """The concepts in a file, whose format is told from how it begins. It may be gzipped."""
    path = Path(path).expanduser()
    with reading(path) as file:
        opening = file.read(4096).translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
    if opening.startswith(b"<"):
        reader = _read_mesh
    elif ".obo" in path.name.lower() or re.search(rb"(?m)^(format-version:|\[Term])", opening):
        reader = _read_obo
    else:
        reader = _read_table
    vocabulary = Vocabulary(reader(path))
    if not vocabulary:
        raise CourseError(
            f"{path} holds no concepts. It should be MeSH descriptor XML, an OBO ontology, "
            "or a table with the columns id, name and (if you like) synonyms."
        )
    return vocabulary


def _read_table(path: Path) -> Iterator[Concept]:
    """Without a header: id, name, and then any number of columns of synonyms or tree numbers."""
    table = Table.read(path, HEADINGS)
    ids, names = table.required("id", "name")
    for role, columns in ("id", ids), ("name", names):
        if len(columns) > 1:
            raise table.ambiguity(role, columns)
    width = len(table.header) or max(map(len, table.rows), default=0)
    unheaded = [c for c in range(max(ids + names) + 1, width) if not cell(table.header, c)]
    others = sorted({*table.ranks["synonyms"], *table.ranks["trees"], *unheaded})
    _require_no_comma_lists(table, names[0], others)
    for row in table.rows:
        id, name, lists = cell(row, ids[0]), cell(row, names[0]), [cell(row, c) for c in others]
        if fault := _fault(id, name, lists, beyond=row[width:]):
            raise CourseError(f"{path.name}: the row {str(row)[:120]} {fault}")
        items = [item.strip() for text in lists for item in _SEPARATOR.split(text) if item.strip()]
        trees = tuple(filter(_TREE_NUMBER.fullmatch, items))
        yield Concept(id, name, tuple(item for item in items if item not in trees), trees)


def _fault(id: str, name: str, lists: list[str], beyond: list[str]) -> str:
    if any("\n" in text for text in (id, name, *lists)):
        return "runs over several lines. Close its quotation marks, and put | between synonyms."
    if any(beyond):
        return (
            "has more cells than the header. Give each column of synonyms a heading, and put a "
            "name that holds a comma in quotation marks."
        )
    if not id or not name:
        return f"has no {'name' if id else 'id'}. The columns are id, name and optional synonyms."
    if re.search(r"[\s,;]", id):
        return "has a comma or a space in its id. An id is one word, first or under 'id'."
    return ""


def _require_no_comma_lists(table: Table, name: int, columns: list[int]) -> None:
    """Only other rows can show that "Gout, Acute" is one name, where "Aspro, Ecotrin" is two."""
    texts = [cell(row, column) for row in table.rows for column in columns]
    doubtful = next((text for text in texts if ", " in text), None)
    has_separators = len(columns) > 1 or any(map(_SEPARATOR.search, texts))
    if doubtful and not has_separators and not any(", " in cell(row, name) for row in table.rows):
        raise CourseError(
            f"In {table.name}, {doubtful!r:.80} could be one synonym or several. Put | or ; "
            "between synonyms, or after one that holds a comma."
        )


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
