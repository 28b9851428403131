"""When two spellings count as the same name."""

import re
import unicodedata

HYPHENS = "-\u2010\u2011\u2012\u2013\u2212"
GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "kappa": "κ"}
# In capitals inside a longer name, these are abbreviations: "childhood ALL", "MET receptor".
EVERYDAY_WORDS = re.compile(r"\b(?:ALL|AN|AS|AT|BE|CAN|HE|IF|IS|IT|MET|NO|OR|SET|US|WAS|WHO)\b")

_INFLECTABLE = re.compile(r"\b[A-Za-z][a-z]{2,}(?:[a-z]s|[a-rt-z])$")  # four letters, less any s
_PIECE = re.compile(r"[a-z]+|\d+|[^\W\da-z]+|\S")
# Wrapped prose goes on in lower case. A capital or an empty line starts something new.
_NEW_PASSAGE = re.compile(r"(?>\r\n?|\n)[^\S\r\n]*+[\r\nA-Z]")


def fold(char: str) -> str:
    """A character without its case or accent. Any space or hyphen becomes " "."""
    if char.isspace() or char in HYPHENS or char == "\u200b":
        return " "
    if "\u0300" <= char <= "\u036f" or char == "\u00ad":  # a separate accent, or a soft hyphen
        return ""
    if char in "\u2018\u2019\u2032":
        return "'"
    if "₀" <= char <= "₉":
        return str(unicodedata.digit(char))
    base = unicodedata.normalize("NFD", char)[0]
    return base.lower() if base.isascii() else char.lower()[0]


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        return self.setdefault(code, fold(chr(code)))


_FOLDING = _Folding()


def key(name: str) -> str:
    """What all spellings of a name share: "IL-6", "il 6" and "IL6" all give "il 6"."""
    return " ".join(_PIECE.findall(name.translate(_FOLDING)))


def keys(name: str) -> tuple[str, ...]:
    """The key of a name and, if it spells out a Greek letter, the key with the letter itself."""
    plain = key(name)
    pieces = plain.split()
    if len(pieces) < 2 or GREEK.keys().isdisjoint(pieces):
        return (plain,)
    return plain, " ".join(GREEK.get(piece, piece) for piece in pieces)


def other_number(name: str) -> str | None:
    """The singular of a plural name or the plural of a singular one, where English is regular."""
    if "," in name or not _INFLECTABLE.search(name) or name.endswith(("ss", "us", "is")):
        return None
    if name.endswith("ies"):
        return name[:-3] + "y"
    if name.endswith("s"):
        return name[:-2] if name.endswith(("sses", "xes", "ches", "shes")) else name[:-1]
    if name[-1] == "y" and name[-2] not in "aeou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("x", "ch", "sh")) else "s")


def is_abbreviation(name: str) -> bool:
    """Whether `name` is short, has a capital past its first letter, and so might be a word."""
    if not name.isalpha() or not any(map(str.isupper, name[1:] or name)):
        return False
    return len(name) <= 4 or (len(name) == 5 and re.search("[AEIOUaeiou]", name) is not None)


def fits(name: str, text: str) -> bool:
    """Whether `text`, which has the same key as `name`, is written in a way that can mean it."""
    if _NEW_PASSAGE.search(text):
        return False
    if is_abbreviation(name):
        return text == name  # "all" is not ALL, and eGFR is not EGFR
    if name.isalpha():
        return len(name) > 3 or not text.isupper()  # PET is not a pet
    if symbol := re.fullmatch(r"([A-Z]{1,4})-?\d+", name):
        # "at 1" is not AT1, nor "A 1" A1, but "Akt1" is AKT1.
        return len(text.split()) == 1 or (len(symbol[1]) > 1 and text.isupper())
    return all(word in text for word in _capitalised_on_purpose(name))


def _capitalised_on_purpose(name: str) -> list[str]:
    shouted = name.isupper() and " " in name  # some tables write every name in capitals
    return [] if shouted else EVERYDAY_WORDS.findall(name)
