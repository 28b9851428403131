"""Draws Markdown and maths that anyone may have written. Tags and links stay text."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from autograder.judging.marked_up import JOINER
from autograder.results.mathml import MAX_FORMULA, mathml

MAX_PROSE = 50_000  # characters; a longer text is shown as it was typed
# As Jupyter does, formulas are taken out first, so that their *, | and - are not read as Markdown.
IN_PARAGRAPH = r"(?!\n\s*\n)"
FORMULA = re.compile(
    rf"""(?P<fence>`{{3,}}+).*?(?P=fence)
    | (?P<ticks>`++)(?:(?:{IN_PARAGRAPH}.)+?(?P=ticks))?
    | \$\$(?P<block>.{{1,{MAX_FORMULA}}}?)\$\$
    | \$(?P<inline>(?:\\.|{IN_PARAGRAPH}[^\\$])++)\$(?!\d)
    | (?P<environment>\\begin\{{(?P<name>[a-z]+\*?)\}}.{{1,{MAX_FORMULA}}}?\\end\{{(?P=name)\}})
    | \\.""",
    re.DOTALL | re.VERBOSE,
)
PLACE = re.compile("\ue000[0-9]+\ue001")

Pictures = Mapping[str, Mapping[str, str]]  # a cell's attachments, as `parse_notebook` keeps them


def prose(text: str, pictures: Pictures | None = None) -> Markup:
    text = text.replace(JOINER, "")
    if len(text) > MAX_PROSE:
        return Markup("<pre>{}</pre>").format(text)
    formulas: dict[str, re.Match[str]] = {}

    def take_out(found: re.Match[str]) -> str:
        if not (found["block"] or found["inline"] or found["environment"]):
            return found[0]
        formulas[place := f"\ue000{len(formulas)}\ue001"] = found
        return place

    waiting = {"formulas": formulas, "pictures": dict(pictures or {})}
    drawn = _markdown().render(FORMULA.sub(take_out, text), waiting)
    return Markup(f'<div class="prose">{drawn}</div>')


def picture(data: Mapping[str, str]) -> Markup:
    kind, content = next(iter(data.items()))
    return Markup('<img alt="An attached picture" src="data:{};base64,{}">').format(kind, content)


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("js-default", {"breaks": True}).disable(["link", "autolink", "reference"])
    for kind, rule in {
        "text": _text_rule("{}", _drawn),
        "code_inline": _text_rule("<code>{}</code>", _typed),
        "code_block": _text_rule("<pre>{}</pre>", _typed),
        "fence": _text_rule("<pre>{}</pre>", _typed),
        "image": _image_rule,
    }.items():
        markdown.add_render_rule(kind, rule)
    return markdown


def _drawn(found: re.Match[str]) -> str:
    return mathml(found["inline"] or found["block"] or found["environment"], not found["inline"])


def _typed(found: re.Match[str]) -> str:
    return escape(found[0])


def _text_rule(frame: str, show: Callable[[re.Match[str]], str]) -> Callable[..., str]:
    def rule(_renderer: Any, tokens: Sequence[Token], at: int, _options: Any, waiting: Any) -> str:
        def put_back(place: re.Match[str]) -> str:
            found = waiting["formulas"].pop(place[0], None)
            return show(found) if found else place[0]

        return frame.format(PLACE.sub(put_back, escape(tokens[at].content, quote=False)))

    return rule


def _image_rule(
    _renderer: Any, tokens: Sequence[Token], at: int, _options: Any, waiting: Any
) -> str:
    """Each picture is shown once, so that a short text cannot make a huge page."""
    source = unquote(str(tokens[at].attrs["src"]))
    if data := waiting["pictures"].pop(source.removeprefix("attachment:"), None):
        return picture(data)
    return escape(f"[picture not shown: {source[:200]}]")
