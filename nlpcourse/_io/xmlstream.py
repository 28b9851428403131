"""Walk through a large XML file, gzipped or not, one record at a time."""

import gzip
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from nlpcourse.errors import CourseError

GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def opened(path: Path) -> Iterator[BufferedIOBase]:
    """The bytes of a file, unzipped if need be, with a plain message for what can go wrong."""
    try:
        with path.open("rb") as file, gzip.open(file) as unzipped:
            yield unzipped if file.peek(2).startswith(GZIP_MAGIC) else file
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise CourseError(f"{path} is cut short or damaged ({error}). Get it again.") from None
    except OSError as error:
        raise CourseError(f"Cannot read {path}: {error.strerror}.") from None


def elements(path: Path, root: str, tags: Collection[str]) -> Iterator[Element]:
    """Each element whose tag is in `tags`. It is emptied afterwards, so that memory stays flat."""
    with opened(path) as file:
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
