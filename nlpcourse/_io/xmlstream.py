"""Walk through a large XML file, gzipped or not, one record at a time."""

from collections.abc import Collection, Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nlpcourse._io.files import reading
from nlpcourse.errors import CourseError


def elements(path: Path, root: str, tags: Collection[str]) -> Iterator[Element]:
    """Each element whose tag is in `tags`. It is emptied afterwards, so that memory stays flat."""
    with reading(path) as file:
        try:
            for _, element in ElementTree.iterparse(file):
                if element.tag in tags:
                    yield element
                    element.clear()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise CourseError(
                f"{path} is cut short, damaged or not XML ({error}). Get it again."
            ) from None
    if element.tag != root and element.tag not in tags:  # the last element to end is the root
        raise CourseError(f"{path} holds <{element.tag}>, where <{root}> was expected.")


def text_of(element: Element | None) -> str:
    """The words of an element on one line, without inline markup: CO<sub>2</sub> gives CO2."""
    return "" if element is None else " ".join("".join(element.itertext()).split())
