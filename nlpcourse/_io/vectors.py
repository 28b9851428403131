"""word2vec's two file formats.

Both open with a line that gives the number of words and of dimensions. Then each word is followed
by a space and its vector: as decimals in the text format, as 32-bit floats in the binary one.
"""

import codecs
import re
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain, islice

import numpy as np

from nlpcourse._io.files import PathName, reading, writing
from nlpcourse.errors import CourseError, require_whole_number

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,6})\s*")
_WRITABLE = re.compile(r"[^ \t\n\r\v\f]+")
_NOT_TEXT = "If the file is in the binary format, pass binary=True, and else save it as UTF-8"
_BLOCK = 2**20  # bytes; no record may be longer


def write(path: PathName, words: list[str], vectors: np.ndarray, binary: bool | None) -> None:
    for word in words:
        if not isinstance(word, str) or not _WRITABLE.fullmatch(word):
            raise CourseError(
                f"word2vec's formats cannot hold the word {word!r}: each must be a string "
                "without spaces. Join the parts of a phrase with _."
            )
    binary = _named_binary(path) if binary is None else binary
    decimals = b" ".join([b"%.9g"] * vectors.shape[1])  # nine digits restore a float32 exactly
    with writing(path) as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, row in zip(words, vectors.astype("<f4", copy=False)):
            numbers = row.tobytes() if binary else decimals % tuple(row.tolist())
            file.write(b"%b %b\n" % (word.encode(), numbers))


def read(path: PathName, binary: bool | None, limit: int | None) -> tuple[list[str], np.ndarray]:
    if limit is not None:
        require_whole_number("limit", limit, 1)
    binary = _named_binary(path) if binary is None else binary
    with reading(path) as file:
        try:
            return _read_table(file, binary, limit)
        except CourseError as error:
            raise CourseError(f"Cannot load word vectors from {path}: {error}.") from None


def _read_table(
    file: BufferedIOBase, binary: bool, limit: int | None
) -> tuple[list[str], np.ndarray]:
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
        raise CourseError("it does not start with a header or a word and its numbers, in UTF-8")

    words, table = [], bytearray()
    records = _binary_records(file, dim) if binary else _text_records(lines, dim)
    for place, (word, vector) in enumerate(islice(records, limit), 1):
        words.append(_decoded(word, place))
        table += vector
    if count is not None and len(words) != min(count, limit or count):
        raise CourseError(f"its header promises {count:,} words, but it holds {len(words):,}")
    return words, np.frombuffer(table, "<f4").reshape(-1, dim)


def _lines(file: BufferedIOBase) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: file.readline(_BLOCK), b""), 1):
        if line := line.removeprefix(codecs.BOM_UTF8 if number == 1 else b"").strip():
            yield number, line


def _text_records(lines: Iterator[tuple[int, bytes]], dim: int) -> Iterator[tuple[bytes, bytes]]:
    for number, line in lines:
        word, *numbers = line.split()
        try:
            vector = np.fromiter(map(float, numbers), "<f4", len(numbers))
        except ValueError:
            vector = np.empty(0)
        if len(vector) != dim:
            shown = line[:60].decode(errors="replace")
            hint = "" if re.search("[\0\ufffd]", shown) is None else f". {_NOT_TEXT}"
            raise CourseError(
                f"line {number} should be a word and {dim} numbers with spaces between them, "
                f"but it is {shown!r}{hint}"
            )
        yield word, vector.tobytes()


def _binary_records(file: BufferedIOBase, dim: int) -> Iterator[tuple[bytes, bytes]]:
    record = re.compile(rb"\n?([^ ]+) (.{%d})" % (4 * dim), re.DOTALL)
    data, start = file.read(_BLOCK), 0
    if re.match(rb"\S+( +[-+.\deE]+){%d}\s*\n" % dim, data):
        raise CourseError("it is in the text format, so pass binary=False")
    while match := record.match(data, start):
        yield match[1], match[2]
        start = match.end()
        if len(data) - start < _BLOCK // 2:
            data, start = data[start:] + file.read(_BLOCK), 0


def _decoded(word: bytes, place: int) -> str:
    """The word2vec program cuts long words, even in mid-character. Such an end stays as \\xNN."""
    try:
        text, used = codecs.utf_8_decode(word, "strict", False)
    except UnicodeDecodeError:
        raise CourseError(f"word {place:,} is not in UTF-8: {word!r:.60}") from None
    return text + word[used:].decode(errors="backslashreplace")


def _named_binary(path: PathName) -> bool:
    return str(path).lower().endswith((".bin", ".bin.gz"))
