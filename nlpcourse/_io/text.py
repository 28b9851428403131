"""From paths to text."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

from nlpcourse._io.files import PathName, reading, visible_files
from nlpcourse.errors import CourseError

MAX_BYTES = 2**30
TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_FILE_NAME = re.compile(r".{1,250}\.(txt|text|md|gz|csv|tsv|jsonl?)", re.IGNORECASE)
# With every code page allowed, short Spanish is taken for Polish.
ENCODINGS = ["utf_16", "utf_32", "cp1252"]
MOST_MESS = 0.8  # by charset_normalizer's measure, whose default finds Finnish too rich in ä


def read_text(path: PathName, encoding: str | None = None) -> str:
    """The text of a file or a .gz, with "\\n" line ends. Name any encoding but UTF or cp1252."""
    data = _read_bytes(path)
    try:
        text = (data.decode(encoding) if encoding else _decoded(data)).removeprefix("\ufeff")
    except LookupError:
        raise CourseError(f"Python knows no text encoding called {encoding!r}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CourseError(
            f"Cannot read {path} as {encoding or 'UTF-8'}: line {line:,} has the byte "
            f"0x{data[error.start]:02X}, at position {error.start:,} of the file. Save it as UTF-8 "
            'text, or give read_corpus or read_text its encoding, such as encoding="cp1252" for '
            'Western Europe or encoding="cp1251" for Cyrillic.'
        ) from None
    if "\0" in text and text.count("\0") > 1 + len(text) / 100:
        raise CourseError(f"{path} is not plain text. Save it as a UTF-8 text file and try again.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _decoded(data: bytearray) -> str:
    """UTF-8 is not left to a guess, which takes English with a Chinese name for Windows-1252."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        found = from_bytes(data, cp_isolation=ENCODINGS, threshold=MOST_MESS).best()
        if found is None:
            raise
        return str(found)


def _read_bytes(path: PathName) -> bytearray:
    data = bytearray()
    with reading(path) as file:
        while block := file.read(2**24):
            data += block
            if len(data) > MAX_BYTES:
                raise CourseError(
                    f"{path} holds more than {MAX_BYTES:,} bytes. Split it into several files."
                )
    return data


def read_documents(given: PathName | Iterable[PathName], max_characters: int) -> list[str]:
    """Strings as they are and paths as their text. Strings are paths if all of them name files."""
    documents: list[str] = []
    size, all_are_names = 0, True
    is_one = isinstance(given, str | bytes) or not isinstance(given, Iterable)
    for item in [given] if is_one else given:  # type: ignore[union-attr]
        if not isinstance(item, str | os.PathLike):
            raise CourseError(
                f"Give the text as a string, a Path or a list of these, not {type(item).__name__}. "
                "A tokenizer needs it as it was written, with its spaces and punctuation."
            )
        all_are_names = all_are_names and isinstance(item, str) and _names_a_file(item)
        for document in [item] if isinstance(item, str) else map(read_text, text_files(item)):
            documents.append(document)
            size += len(document)
            if size > max_characters:
                raise CourseError(f"The text is over the limit of {max_characters:,} characters.")
    if documents and all_are_names:
        return read_documents(map(Path, documents), max_characters)
    return documents


def _names_a_file(text: str) -> bool:
    """A missing notes.txt counts, so that a slip in its name gets an error."""
    if len(text) > 1000 or not any(map(str.isalnum, text)):
        return False
    return bool(_FILE_NAME.fullmatch(text)) or os.path.exists(os.path.expanduser(text))


def text_files(paths: PathName | Iterable[PathName]) -> list[Path]:
    """The files named, with each folder replaced by the text files under it."""
    files = []
    for name in [paths] if isinstance(paths, str | os.PathLike) else paths:
        path = Path(name).expanduser()
        if name == "" or not os.path.exists(path):
            raise CourseError(
                f"There is no file or folder named {str(name)[:200]!r} (working folder: "
                f"{Path.cwd()}). To get a corpus from a string of text, use Corpus.from_text(text)."
            )
        files += _files_under(path) if path.is_dir() else [path]
    return files


def _files_under(folder: Path) -> list[Path]:
    texts: list[Path] = []
    others: list[Path] = []
    for path in visible_files(folder):
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        (texts if suffix in TEXT_SUFFIXES else others).append(folder / path)
    if not texts:
        raise CourseError(
            f"The folder {folder} holds no .txt, .md or .gz text file. "
            "To read files of another kind, pass a list of their paths."
        )
    if others:
        warnings.warn(
            f"Left out {len(others)} file(s) in {folder} that are not named as text, such as "
            f"{others[0].name}. To read them, pass a list of their paths.",
            stacklevel=4,
        )
    return texts
