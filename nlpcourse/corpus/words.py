"""What counts as a word, and where a sentence ends."""

import re
import unicodedata
from dataclasses import dataclass

import regex

from nlpcourse._io import scripts, wrapping

END = "</s>"  # stands between sentences in a stream of words

_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Fig", "Figs", "vs", "cf")
# The bounds on repeats keep a run such as a:a:a:... from taking quadratic time.
_ID = r"""(?:
      [A-Za-z][A-Za-z0-9]*+ (?:[:_][A-Za-z]++){0,12}
        [:_] [A-Za-z]*+[0-9][A-Za-z0-9]*+
        (?:[:_][A-Za-z0-9]++ | \.[0-9]++){0,12}     # MESH:D002289, MONDO_0008903, ICD10:C34.9
    | [A-Z][A-Z0-9]*+ (?:[:_][A-Z]++){1,12}         # FPLX:AKT, LUNG_CANCER
    | [A-Z] (?:[A-Z]*+[0-9]){3} [A-Z0-9]*+          # D002289, Q9Y6K9: three digits or more
    ) (?![\p{L}\p{M}\p{N}])"""
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c\u200d]*+"  # Persian and Hindi spell with joiners
_PIECE = regex.compile(
    rf"""
      (?P<boundary> </?s> )
    | (?P<verbatim> <unk> | {_ID} )
    | (?P<abbreviation> \p{{L}} (?:\.\p{{L}})+ (?![\p{{L}}\p{{M}}]) \.?
        | (?:{"|".join(_ABBREVIATIONS)})\. )
    | (?P<word> {_LETTERS} (?: (?: ['_·׳״] | -(?!{_ID}) | (?<=\d)[.,:](?=\d) ) {_LETTERS} )*+ )
    | (?P<stop> (?!\.[\p{{Ll}}\d]) [\p{{Sentence_Terminal}}…] )
    | (?P<punctuation> [^\p{{C}}\p{{M}}\p{{Z}}]\p{{M}}* )
    """,
    regex.VERBOSE,
)
# A short cut for most chunks: a word that is no id, perhaps in brackets, and perhaps a full stop.
_PLAIN_WORD = re.compile(
    r"\(?((?:[A-Z][a-z]|[a-z0-9])[a-z0-9]*(?:-[a-z0-9]+|(?<=[0-9])[.,][0-9]+)*)[),;:%]*(\.?)"
).fullmatch
_WHOLE_ID = regex.compile(_ID, regex.VERBOSE)
# Typeset apostrophes, hyphens and ligatures become typed ones; invisible hints to a typesetter go.
_AS_TYPED = str.maketrans(
    {"\u2019": "'", "\u2010": "-", "\u2011": "-"}
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
    | dict.fromkeys("\u00ad\u2060\ufeff\u200e\u200f", "")
)
_DOTLESS_CAPITAL = regex.compile(rf"\b{_ID} (*SKIP)(*FAIL) | I(?!\u0307)", regex.VERBOSE)


def lower(word: str) -> str:
    """Python's own lower() turns İ into an i with a second dot."""
    return word.lower().replace("i\u0307", "i")


def is_concept_id(word: str) -> bool:
    """Whether reading keeps `word` whole and in its own case, as it does D002289 or DOID:3908."""
    return _WHOLE_ID.fullmatch(word) is not None


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The options of `read_corpus` and `Corpus.from_text`."""

    lowercase: bool = True
    keep_punctuation: bool = False
    end_at_line_break: bool | None = None
    end_at_punctuation: bool = True

    def prepared(self, text: str, name: str = "The text") -> str:
        """A document with a newline wherever a line ends a sentence, and ı for a Turkish I."""
        for line_break in "\r\n", *"\r\v\f\x85\u2028\u2029":
            if line_break[0] in text:
                text = text.replace(line_break, "\n")
        step = max(len(text) // 10, 10_000)
        sample = "".join(text[start : start + 10_000] for start in range(0, len(text), step))
        if not sample.isascii():
            scripts.require_spaces(sample, name)
            if self.lowercase and scripts.is_turkish(sample):
                text = _DOTLESS_CAPITAL.sub("ı", text)
        if self.end_at_line_break is not None:
            return text if self.end_at_line_break else wrapping.unwrap_all(text)
        width = wrapping.page_width(sample) if self.end_at_punctuation else None
        return wrapping.unwrap(text, width) if width else text

    def words_in(self, chunk: str) -> list[str]:
        """The words in a run of characters without spaces, with END where a sentence stops."""
        if not chunk.isascii():
            chunk = unicodedata.normalize("NFC", chunk.translate(_AS_TYPED))
        if chunk.isalpha():
            return [lower(chunk) if self.lowercase else chunk]
        plain = not self.keep_punctuation and _PLAIN_WORD(chunk)
        if plain and plain[1] not in _ABBREVIATIONS:
            word = plain[1].lower() if self.lowercase else plain[1]
            return [word, END] if plain[2] and self.end_at_punctuation else [word]
        words = []
        stopped = False  # END waits, so that a closing quote stays with its sentence
        for piece in _PIECE.finditer(chunk):
            kind, text = piece.lastgroup, piece[0]
            if kind == "boundary":
                stopped = True
            elif kind in ("stop", "punctuation"):
                stopped |= kind == "stop" and self.end_at_punctuation
                if self.keep_punctuation:
                    words.append(text)
            else:
                if stopped:
                    words.append(END)
                    stopped = False
                if kind == "abbreviation" and not self.keep_punctuation:
                    text = text.removesuffix(".")
                words.append(lower(text) if self.lowercase and kind != "verbatim" else text)
        return [*words, END] if stopped else words
