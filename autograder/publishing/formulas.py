"""Draws formulas as SVG, so that pages need no script and no network to show them."""

import hashlib
from html import escape
from pathlib import Path

import ziamath

from nlpcourse._io.files import write_whole
from nlpcourse.errors import CourseError

SIZE = 20  # what a formula is drawn at; it is then scaled with the text around it
EM = 18

ziamath.config.precision = 2


def formula(latex: str, *, inline: bool, cache: Path) -> str:
    """HTML for one formula. Drawing is slow, so the result is kept in the `cache` folder."""
    key = hashlib.sha256(f"{ziamath.__version__} {inline} {latex}".encode()).hexdigest()
    path = cache / key[:24]
    if not path.exists():
        write_whole(path, _drawn(latex.strip(), inline).encode())
    return path.read_text(encoding="utf-8")


def _drawn(latex: str, inline: bool) -> str:
    try:
        drawing = ziamath.Latex(latex, size=SIZE, inline=inline, color="currentColor")
        svg = drawing.svgxml()
    except Exception as error:  # ziamath and its parser raise many kinds
        raise CourseError(f"This formula cannot be drawn ({error!r}): {latex}") from error
    _, top, width, height = map(float, svg.attrib["viewBox"].split())
    style = f"width:{width / EM:.2f}em;height:auto;vertical-align:{-(top + height) / EM:.2f}em"
    label = f'<svg class="formula" role="img" aria-label="{escape(latex)}" style="{style}"'
    picture = drawing.svg().replace("<svg", label, 1).replace('"black"', '"currentColor"')
    return picture if inline else f'<span class="display-formula">{picture}</span>'
