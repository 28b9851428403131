"""Still displays for a lecture's results."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from IPython.display import HTML

from nlpcourse.widgets.base import CSS, templates


def show_tokens(rows: dict[str, Sequence[str]]) -> HTML:
    """One labelled row of coloured tokens for each entry, with spaces made visible."""
    return _still("token_rows.html", rows=rows)


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> HTML:
    """A table. Floats get four significant digits; format a value yourself for anything else."""
    cells = [[f"{cell:,.4g}" if isinstance(cell, float) else cell for cell in row] for row in rows]
    return _still("table.html", header=header, rows=cells)


def show_source(*files: str) -> HTML:
    """Files of the library, such as "ngram/smoothers.py", each folded under a link that opens it.

    A student's notebooks are in another folder than the library, where no ordinary link reaches.
    """
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    package, formatter = Path(__file__).parents[1], HtmlFormatter(noclasses=True)
    sources = {file: (package / file).read_text("utf-8") for file in files}
    pages = {file: highlight(source, PythonLexer(), formatter) for file, source in sources.items()}
    return _still("source.html", pages=pages)


def _still(template: str, **context: object) -> HTML:
    page = templates().get_template(template).render(**context)
    # The two ignore classes keep MathJax from reading a dollar sign as the start of a formula.
    classes = "nlp-widget bare tex2jax_ignore mathjax_ignore"
    return HTML(f'<style>{CSS}</style><div class="{classes}">{page}</div>')
