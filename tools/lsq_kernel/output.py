"""Send what a cell prints and displays to the page, up to a limit."""

import io
import json
from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

from .tex import as_html

MOST_CHARACTERS, MOST_LINES, MOST_DISPLAYS = 20_000, 500, 30
_TOO_MUCH = (
    "That is more output than the page will show, so the rest is cut. "
    "If the cell is in a loop that never ends, press Stop."
)


class Output:
    """One run's output. ``send`` takes a piece of it as JSON; see Message in python.js.

    Attributes:
        muted: whether the cell that is running is unseen.
        written: the plain text of that cell that has been sent.
    """

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self.muted = True

    def begin(self, index: int, muted: bool) -> None:
        """Start on a cell, which has limits of its own."""
        self._characters, self._lines, self._displays = MOST_CHARACTERS, MOST_LINES, MOST_DISPLAYS
        self._cut = False
        self.muted, self.written = muted, ""
        self._send(json.dumps({"reached": index}))

    def send(self, kind: str, text: str, **more: object) -> None:
        """Send a piece, whatever the limit."""
        self._send(json.dumps({"piece": {"kind": kind, "text": text, **more}}))

    def write(self, kind: str, text: str) -> None:
        """Send as much of ``text`` as there is room for."""
        if self.muted or self._cut:
            return
        kept = "".join(text[: self._characters].splitlines(keepends=True)[: self._lines])
        self._characters -= len(kept)
        self._lines -= kept.count("\n")
        if kept:
            self.written += kept
            self.send(kind, kept)
        if kept != text:
            self._cut_short()

    def display(self, *values: object) -> None:
        """Show each value in its richest form, as a notebook does."""
        for value in values:
            if self.muted or self._cut:
                return
            piece = _piece(value)
            if piece["kind"] == "value":
                self.write("value", piece["text"] + "\n")
            elif self._displays:
                self._displays -= 1
                self.send(**piece)
            else:
                self._cut_short()

    def _cut_short(self) -> None:
        self._cut = True
        self.send("note", _TOO_MUCH)


class Stream(io.TextIOBase):
    """Stands in for ``sys.stdout`` or ``sys.stderr``."""

    def __init__(self, output: Output, kind: str) -> None:
        self._output, self._kind = output, kind

    def write(self, text: str) -> int:
        self._output.write(self._kind, text)
        return len(text)


def is_figure(value: object) -> bool:
    """Whether it is a live figure. Importing the class to ask would fetch the widget libraries."""
    return any(
        kind.__module__.startswith("lsq_helpers.live.") for kind in type(value).__mro__
    ) and (hasattr(value, "page_state"))


def _piece(value: Any) -> dict[str, Any]:
    if is_figure(value):
        return {"kind": "figure", "text": f"<{type(value).__name__}>", "state": value.page_state()}
    forms = {} if isinstance(value, type) else _forms(value)
    text = (forms.get("text/plain") or repr(value))[: MOST_CHARACTERS + 1]
    if html := forms.get("text/html"):
        return {"kind": "html", "text": text, "html": html}
    for kind in ("image/svg+xml", "image/png"):
        if data := forms.get(kind):
            data = b64encode(data).decode() if isinstance(data, bytes) else data
            return {"kind": "image", "text": text, "type": kind, "data": data}
    markdown = forms.get("text/markdown") or forms.get("text/latex")
    if markdown and len(markdown) <= MOST_CHARACTERS:
        return {"kind": "html", "text": text, "html": _from_markdown(markdown)}
    return {"kind": "value", "text": text}


def _forms(value: Any) -> dict[str, str]:
    """The value by MIME type, from the methods that a notebook calls."""
    bundle: Any = getattr(value, "_repr_mimebundle_", dict)() or {}
    forms = dict(bundle[0] if isinstance(bundle, tuple) else bundle)
    for name in ("html", "markdown", "latex"):
        if method := getattr(value, f"_repr_{name}_", None):
            forms.setdefault(f"text/{name}", method())
    return forms


def _from_markdown(text: str) -> str:
    # Imported here, so that they are fetched only for a cell that shows an equation.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def for_mathjax(tex: str, options: dict[str, Any]) -> str:
        return escape(rf"\({tex}\)")

    def as_display(_: object, tokens: list[Any], index: int, *__: object) -> str:
        return f'<div class="lsq-display">{as_html(tokens[index].content)}</div>'

    reader = MarkdownIt("js-default", {"typographer": True}).disable("replacements")  # Quotes only.
    reader.use(dollarmath_plugin, allow_labels=False, renderer=for_mathjax)
    reader.add_render_rule("math_block", as_display)
    return str(reader.render(text))
