"""Whether a line break ends a sentence, or was only put there to make the text fit a page."""

import re

NARROWEST_PAGE = 25  # characters
FULL = 0.8  # of the page's width, which is uneven if its letters had different widths
_CLOSED = re.compile(r"[.!?…।؟][\"'”’»)\]_*]*$")
_STOP = re.compile(r"[.!?…।؟][\"'”’»)\]_*]*(?!\S)")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_BROKEN_WORD = re.compile(r"\b(\w+)([-\u00ad])\n[^\S\n]*(\w+)")


def page_width(sample: str) -> int | None:
    """The width at which a text was wrapped, or None if its lines are sentences or paragraphs.

    Wrapped prose has full stops, and its lines that lack one are full. Unlike headlines of even
    length, they often go on in small letters.
    """
    lines = [line.rstrip() for line in sample.split("\n")]
    filled = sum(map(bool, lines))
    breaks = [(a, b) for a, b in zip(lines, lines[1:]) if a and b and not _CLOSED.search(a[-6:])]
    if len(breaks) < max(2, filled / 5) or len(_STOP.findall(sample)) < filled / 20:
        return None
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    full = sum(_is_full(a, b, width) for a, b in breaks) / len(breaks)
    capitalised = sum(b.split()[0].istitle() for _, b in breaks) / len(breaks)
    return width if width >= NARROWEST_PAGE and full >= 2 / 3 and capitalised < 0.85 else None


def unwrap(text: str, width: int) -> str:
    """The text with a paragraph a line. A short line, such as a heading, keeps its break."""
    lines = [line.rstrip() for line in text.split("\n")]
    paragraphs = [[lines[0]]]
    for a, b in zip(lines, lines[1:]):
        if not (a and b and (_is_full(a, b, width) or b.lstrip()[0].islower())):
            paragraphs.append([])
        paragraphs[-1].append(b)
    return _joined(["\n".join(paragraph) for paragraph in paragraphs], text)


def unwrap_all(text: str) -> str:
    """The text with a paragraph a line, where only a blank line ends a paragraph."""
    return _joined(_BLANK_LINE.split(text), text)


def _is_full(line: str, following: str, width: int) -> bool:
    """Whether the next word would hardly have fitted on the line."""
    return len(line) + 1 + len(following.split()[0]) > FULL * width


def _joined(paragraphs: list[str], text: str) -> str:
    """A hyphen at the end of a line goes if the text has that word without one elsewhere."""
    whole_words = set(re.findall(r"\w+", text.lower())) if _BROKEN_WORD.search(text) else set()

    def mended(broken: re.Match[str]) -> str:
        start, hyphen, end = broken.groups()
        return start + end if (start + end).lower() in whole_words else start + hyphen + end

    return "\n".join(_BROKEN_WORD.sub(mended, lines).replace("\n", " ") for lines in paragraphs)
