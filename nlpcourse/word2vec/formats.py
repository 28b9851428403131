"""word2vec's two file formats.

Both open with a line that gives the number of words and of dimensions. Then each word is followed
by a space and its vector: as decimals in the text format, as 32-bit floats in the binary one.
"""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from nlpcourse._io.files import replacing
from nlpcourse.corpus.files import PathName
from nlpcourse.errors import CourseError, require_whole_number

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,6})\s*")
_WRITABLE = re.compile(r"[^ \t\n\r\v\f]+")
_BLOCK = 2**20  # bytes; no record may be longer


def write(path: PathName, words: list[str], vectors: np.ndarray, binary: bool | None) -> None:
    path = Path(path).expanduser()
    for word in words:
        if not isinstance(word, str) or not _WRITABLE.fullmatch(word):
            raise CourseError(
                f"word2vec's formats cannot hold the word {word!r}: each must be a string "
                "without spaces. Join the parts of a phrase with _."
            )
    binary = _named_binary(path) if binary is None else binary
    decimals = b" ".join([b"%.9g"] * vectors.shape[1])  # nine digits restore a float32 exactly
    with replacing(path) as draft, _open(draft, "wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors.astype("<f4", copy=False)):
            numbers = row.tobytes() if binary else decimals % tuple(row.tolist())
            file.write(b"%b %b\n" % (word.encode(), numbers))


def read(path: PathName, binary: bool | None, limit: int | None) -> tuple[list[str], np.ndarray]:
    path = Path(path).expanduser()
    if limit is not None:
        require_whole_number("limit", limit, 1)
    binary = _named_binary(path) if binary is None else binary
    try:
        with _open(path, "rb") as file:
            return _read_table(file, binary, limit)
    except UnicodeDecodeError:
        other = "text" if binary else "binary"
        reason = f"it is not in UTF-8. If it is in the {other} format, pass binary={not binary}"
    except (OSError, EOFError, zlib.error, CourseError) as error:
        reason = getattr(error, "strerror", None) or str(error)
    raise CourseError(f"Cannot load word vectors from {path}: {reason}.")


def _read_table(file: IO[bytes], binary: bool, limit: int | None) -> tuple[list[str], np.ndarray]:
    lines = _lines(file)
    number, first = next(lines, (0, b""))
    if header := _HEADER.fullmatch(first):
        count, dim = int(header[1]), int(header[2])
    elif binary:
        raise CourseError("its first line should give the number of words and of dimensions")
    else:  # GloVe's files are the text format without the header
        count, dim = None, len(first.split()) - 1
        lines = chain([(number, first)], lines)
    if dim < 1:
        first.decode()
        raise CourseError("it does not start with a header or with a word, a space and numbers")

    words, table = [], bytearray()
    records = _binary_records(file, dim) if binary else _text_records(lines, dim)
    for word, vector in islice(records, limit):
        words.append(word)
        table += vector
    if count is not None and len(words) != min(count, limit or count):
        raise CourseError(f"its header promises {count:,} words, but it holds {len(words):,}")
    return words, np.frombuffer(table, "<f4").reshape(-1, dim)


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(_BLOCK), b""), 1):
        if line := line.removeprefix(codecs.BOM_UTF8 if number == 1 else b"").strip():
            yield number, line


def _text_records(lines: Iterator[tuple[int, bytes]], dim: int) -> Iterator[tuple[str, bytes]]:
    for number, line in lines:
        word, *numbers = line.split()
        try:
            vector = np.fromiter(map(float, numbers), "<f4", len(numbers))
        except ValueError:
            vector = np.empty(0)
        if len(vector) != dim:
            raise CourseError(
                f"line {number} should be a word and {dim} numbers with spaces between them, "
                f"but it is {line.decode()!r:.60}"
            )
        yield word.decode(), vector.tobytes()


def _binary_records(file: IO[bytes], dim: int) -> Iterator[tuple[str, bytes]]:
    record = re.compile(rb"\n?([^ ]+) (.{%d})" % (4 * dim), re.DOTALL)
    data, start = file.read(_BLOCK), 0
    if re.match(rb"\S+( +[-+.\deE]+){%d}\s*\n" % dim, data):
        raise CourseError("it is in the text format, so pass binary=False")
    while match := record.match(data, start):
        yield match[1].decode(), match[2]
        start = match.end()
        if len(data) - start < _BLOCK // 2:
            data, start = data[start:] + file.read(_BLOCK), 0


def _named_binary(path: Path) -> bool:
    return path.name.lower().endswith((".bin", ".bin.gz"))


def _open(path: Path, mode: str) -> Any:
    zipped = path.suffix.lower() == ".gz"
    return gzip.open(path, mode, compresslevel=1) if zipped else open(path, mode)
