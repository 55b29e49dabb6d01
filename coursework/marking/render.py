"""A student's cells as HTML in which nothing runs and nothing is fetched.

Markdown is rendered with HTML and links turned off, and pictures, SVG too, go in <img> elements.
The mathematics is left for JupyterLab's MathJax.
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

_DEFINED = re.compile(r"\\(?:\w*command|g?def|let|Declare\w+)\*?[\s{]*\\([A-Za-z]+)")
_LONGEST_OUTPUT = 5000
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def markdown(source: str, pictures: dict[str, str] | None = None) -> str:
    """Pictures that the text does not place, as when it uses an <img> of its own, follow it."""
    pictures = pictures or {}
    unplaced = dict(pictures)

    def image(_: Any, tokens: Any, place: int, *__: Any) -> str:
        address = unquote(tokens[place].attrs["src"])
        name = address.removeprefix("attachment:")
        unplaced.pop(name, None)
        missing = f"<em>[a picture that is not in the notebook: {escape(address)}]</em>"
        return _picture(pictures[name]) if name in pictures else missing

    def formula(_: Any, tokens: Any, place: int, *__: Any) -> str:
        tex = escape(tokens[place].content)
        return rf"\({tex}\)" if tokens[place].type == "math_inline" else rf"\[{tex}\]"

    parser = MarkdownIt("js-default").disable(["link", "autolink"])
    parser.use(dollarmath_plugin, allow_labels=False, double_inline=True).use(amsmath_plugin)
    parser.add_render_rule("image", image)
    for kind in "math_inline", "math_inline_double", "math_block", "amsmath":
        parser.add_render_rule(kind, formula)
    return str(parser.render(source)) + "".join(map(_picture, unplaced.values()))


def own_macros(page: str) -> str:
    """Rename the macros that a page defines, or MathJax would apply them to later students too."""
    defined = set(_DEFINED.findall(page))
    return re.sub(r"\\([A-Za-z]+)", lambda used: used[0] + "Own" * (used[1] in defined), page)


def cell(shown: Cell) -> str:
    if shown.kind == "code":
        return f'<pre class="lsq-code">{escape(shown.source)}</pre>{outputs(shown)}'
    return markdown(shown.source, shown.pictures)


def outputs(shown: Cell) -> str:
    """What the cell showed when the student saved it."""
    saved = shown.outputs if isinstance(shown.outputs, list) else []
    return "".join(_output(output) for output in saved[:50] if isinstance(output, dict))


def _output(output: dict[str, Any]) -> str:
    data = output["data"] if isinstance(output.get("data"), dict) else {}
    # The book's own plots are SVG inside HTML.
    drawn = joined(data.get("image/svg+xml") or data.get("text/html", ""))
    drawings = [f"<svg{piece.rpartition('</svg>')[0]}</svg>" for piece in drawn.split("<svg")[1:]]
    encoded = [base64.b64encode(svg.encode(errors="replace")).decode() for svg in drawings]
    pictures = [f"data:image/svg+xml;base64,{svg}" for svg in encoded] or pictures_in(data)[:1]
    if pictures:
        return "".join(map(_picture, pictures))
    for kind in "text/markdown", "text/latex":
        if kind in data:
            return markdown(joined(data[kind])[:_LONGEST_OUTPUT])
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    text = _COLOURS.sub("", joined(output.get("text") or data.get("text/plain") or error))
    cut = "\n[cut short]" * (len(text) > _LONGEST_OUTPUT)
    return f"<pre>{escape(text[:_LONGEST_OUTPUT])}{cut}</pre>"


def _picture(address: str) -> str:
    return f'<img alt="The student\'s picture" src="{escape(address)}">'
