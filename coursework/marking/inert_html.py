"""A student's cells as HTML in which nothing runs, nothing is fetched and nothing is hidden.

Markdown is rendered with HTML and links turned off, and pictures, SVG too, go in <img> elements.
The mathematics is left for the page's MathJax.
"""

import base64
import re
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursework.intake.submissions import Cell, joined, pictures_in

_LONGEST_OUTPUT = 5000
_MOST_OUTPUTS = 50
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_PACKED = re.compile(r"[A-Za-z0-9+/=_<>!#$%&()*;?@^`{|}~-]{1000,}")  # a hand-out's own data
_CUT = "[Cut short here. The student's file has the rest.]"


def _image(_: Any, tokens: Any, place: int, __: Any, page: dict[str, Any]) -> str:
    address, words = unquote(tokens[place].attrs["src"]), tokens[place].content
    name = address.removeprefix("attachment:")
    page["unplaced"].pop(name, None)
    if name in page["pictures"]:
        caption = f"<em>{escape(words)}</em>" if words and words != name else ""
        return _picture(page["pictures"][name]) + caption
    return f"<em>[a picture that is not in the notebook: {escape(words)} {escape(address)}]</em>"


def _formula(_: Any, tokens: Any, place: int, *__: Any) -> str:
    tex = escape(tokens[place].content)
    return rf"\({tex}\)" if tokens[place].type == "math_inline" else rf"\[{tex}\]"


_PARSER = MarkdownIt("js-default").disable(["link", "autolink", "reference"])
_PARSER.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
_PARSER.add_render_rule("image", _image)
for _kind in "math_inline", "math_inline_double", "math_block", "amsmath":
    _PARSER.add_render_rule(_kind, _formula)


def markdown(source: str, pictures: dict[str, str] | None = None) -> str:
    """Pictures that the text does not place, as when it uses an <img> of its own, follow it."""
    page = {"pictures": pictures or {}, "unplaced": dict(pictures or {})}
    return str(_PARSER.render(source, page)) + "".join(map(_picture, page["unplaced"].values()))


def verbatim(text: str) -> str:
    return f"<pre>{escape(text)}</pre>" if text else ""


def cell(shown: Cell) -> str:
    if shown.kind == "code":
        return _code(shown.source) + outputs(shown)
    return markdown(shown.source, shown.pictures)


def outputs(shown: Cell) -> str:
    """What the cell showed when the student saved it."""
    saved = shown.outputs if isinstance(shown.outputs, list) else []
    page = "".join(_output(one) for one in saved[:_MOST_OUTPUTS] if isinstance(one, dict))
    return page + verbatim(_CUT) if len(saved) > _MOST_OUTPUTS else page


def _code(source: str) -> str:
    if not source:
        return ""
    code = f'<pre class="code">{escape(source)}</pre>'
    if _PACKED.search(source):
        return f"<details><summary>A code cell that holds packed data</summary>{code}</details>"
    return code


def _output(output: dict[str, Any]) -> str:
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    # The book's own plots are SVG inside HTML.
    drawn = joined(data.get("image/svg+xml") or data.get("text/html", ""))
    pieces = [piece for piece in drawn.split("<svg")[1:] if "</svg>" in piece]
    drawings = [f"<svg{piece.rpartition('</svg>')[0]}</svg>" for piece in pieces]
    encoded = [base64.b64encode(svg.encode(errors="replace")).decode() for svg in drawings]
    pictures = [f"data:image/svg+xml;base64,{svg}" for svg in encoded] or pictures_in(data)[:1]
    if pictures:
        return "".join(map(_picture, pictures))
    for kind in "text/markdown", "text/latex":
        if kind in data:
            return markdown(_shortened(joined(data[kind])))
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    text = _COLOURS.sub("", joined(output.get("text") or data.get("text/plain") or error))
    return verbatim(_shortened(text))


def _shortened(text: str) -> str:
    return f"{text[:_LONGEST_OUTPUT]}\n{_CUT}" if len(text) > _LONGEST_OUTPUT else text


def _picture(address: str) -> str:
    return f'<img alt="The student\'s picture" src="{escape(address)}">'
