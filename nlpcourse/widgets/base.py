"""What every widget shares. Python draws the HTML, and one small script carries events back."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar

import anywidget
import jinja2
import traitlets

from nlpcourse import style
from nlpcourse.errors import CourseError
from nlpcourse.selfcheck import guard, plain, timer

FOLDER = Path(__file__).parent
VISIBLE_WHITESPACE = str.maketrans({" ": "␣", "\n": "↵", "\t": "⇥", "\r": "␍"})
COLOURS = "".join(
    f"--{name.lower()}:{value};"
    for name, value in vars(style).items()
    if name.isupper() and isinstance(value, str)
)
CSS = f".nlp-widget{{{COLOURS}}}\n" + (FOLDER / "widget.css").read_text(encoding="utf-8")


def visible(text: str) -> str:
    """The text with a mark for each space, and an escape for what cannot be printed."""
    marked = text.translate(VISIBLE_WHITESPACE)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in marked)


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["visible"] = visible
    environment.globals.update(zip=zip, enumerate=enumerate)
    return environment


def call_student(function: Callable[..., Any], *arguments: Any) -> Any:
    """The plain result of a reader's own function, or a CourseError that says what went wrong."""
    try:
        return plain.copy(guard.call(function, plain.copy(arguments)))
    except (Exception, SystemExit, timer.Stopped) as error:
        raise CourseError(f"Your function gave no result. {guard.describe(error)}") from error


class Widget(anywidget.AnyWidget):
    """Subclasses name a template, tag their settings with `control=True`, and define `view`.

    A control named after a setting changes it. A button with data-action="x" calls `do_x(value)`.
    """

    _esm = (FOLDER / "widget.js").read_text(encoding="utf-8")
    _css = CSS
    template: ClassVar[str]

    html = traitlets.Unicode().tag(sync=True)
    events_handled = traitlets.Int().tag(sync=True)

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self._in_event = False
        self.on_msg(lambda _widget, event, _buffers: self.handle(event))
        for setting in self.traits(control=True):
            self.observe(self._setting_changed, setting)
        self._draw(self.start)

    def start(self) -> None:
        """Set up state before the first drawing. May raise CourseError."""

    def changed(self, setting: str) -> None:
        """Bring state up to date after a setting has changed. May raise CourseError."""

    def view(self) -> dict[str, Any]:
        """What the template's `view` block needs. A CourseError shows in its place."""
        raise NotImplementedError

    def handle(self, event: dict[str, Any]) -> None:
        """Apply one event from the page: {"set": name, "value": v} or {"do": name, "value": v}."""
        with self.hold_sync():
            self.events_handled += 1
            if "do" in event:
                self._draw(partial(getattr(self, f"do_{event['do']}"), event.get("value")))
            elif event["set"] in self.traits(control=True):
                self._draw(partial(setattr, self, event["set"], event["value"]))

    def _setting_changed(self, change: Any) -> None:
        if self._in_event:
            self.changed(change.name)
        else:  # set from a code cell
            self._draw(partial(self.changed, change.name))

    def _draw(self, update: Callable[[], None]) -> None:
        self._in_event = True
        try:
            update()
            context = {"problem": None} | self.view()
        except (CourseError, traitlets.TraitError) as error:
            context = {"problem": str(error)}
        finally:
            self._in_event = False
        page = templates().get_template(self.template).render(w=self, **context)
        self.html = page.encode(errors="replace").decode()  # half an emoji cannot be sent

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Add a still picture, for wherever the widget cannot run."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = f'<style>{CSS}</style><div class="nlp-widget still" inert>{self.html}</div>'
        return data | {"text/html": still, "text/plain": f"<{type(self).__name__}>"}, metadata
