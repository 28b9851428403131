"""Draws a formula that anyone may have written as MathML, which needs no script or network."""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

MAX_FORMULA = 4_000  # characters
# These copy their arguments, so a short formula can take for ever to convert.
EXPANDING = re.compile(r"\\(?:def|(?:re)?new(?:command|environment)|DeclareMathOperator|sideset)")
# The converter lays out rows and columns only for some of LaTeX's environments.
ROWS = re.compile(r"(\\(?:begin|end))\{(?:aligned|eqnarray|gather|gathered|multline)\*?\}")
# No link, style, class or colour gets through, and no length of three digits.
LAYOUT = {
    "accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form",
    "height", "largeop", "linethickness", "lspace", "mathvariant", "maxsize", "minsize",
    "movablelimits", "notation", "rspace", "scriptlevel", "stretchy", "width",
}  # fmt: skip
SETTING = re.compile(r"[a-z -]+|-?\d{0,2}(?:\.\d+)?[a-z]{0,2}")


@lru_cache(maxsize=4096)
def mathml(latex: str, is_block: bool) -> str:
    """A formula that cannot be drawn is shown as it was typed."""
    typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or EXPANDING.search(latex):
        return typed
    latex = ROWS.sub(r"\1{align*}", latex)
    if is_block and "\\\\" in latex and "\\begin" not in latex:
        latex = rf"\begin{{align*}}{latex}\end{{align*}}"
    try:
        tree = convert_to_element(latex, display="block" if is_block else "inline")
        for element in tree.iter():
            _tidy(element)
        # The converter's own serialiser would let \text{<script>} through as a tag.
        drawn = tostring(tree, encoding="unicode", short_empty_elements=False)
    except Exception:  # the converter raises many kinds
        return typed
    return f'<span class="formula{" block" * is_block}">{drawn}</span>'


def _tidy(element: Element) -> None:
    element.attrib = {
        name: value
        for name, value in element.items()
        if name in LAYOUT and SETTING.fullmatch(value)
    }
    text, variant = html.unescape(element.text or ""), element.get("mathvariant")
    element.text = "".join(_styled(letter, variant) for letter in text) if variant else text
    if element.tag == "mi" and len(text) > 1:  # such as log, which needs a space after it
        element.set("class", "name")


def _styled(letter: str, variant: str) -> str:
    """Chromium ignores mathvariant, but Unicode has bold and double-struck letters of its own."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {variant.replace('bold-', 'bold ')} {name}")
    except KeyError:
        return letter
