"""Build chapters/slides.md into reveal.js slides. Its first lines say how."""

import ast
import hashlib
import re
import shutil
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from sphinx.application import Sphinx

from tools import deno, notebooks, web, wheel

from .figures import OWN_COPY

_CODE = re.compile(r"^```\{code-cell\}[^\n]*\n(.*?)^```$|\{eval\}`([^`]+)`", re.M | re.S)


def _tex(source: str, options: dict[str, Any]) -> str:
    return (r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(source))


_MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=_tex)


def _shown(value: Any) -> str:
    """Markdown for what a cell ends in: a live figure, a checked identity or nothing."""
    if value is None:
        return ""
    if hasattr(value, "latex"):
        tick = f'<p class="tick">✓ Checked {escape(value.scope)}</p>'
        return f'<div class="checked">{_tex(value.latex, {"display_mode": True})}{tick}</div>'
    # The live figure prints too, so the slides need no still.
    figure = OWN_COPY.sub("", value._html())
    script = figure[figure.rindex("<script>") :]
    return f'<div class="lsq-screen tex2jax_ignore" data-prevent-swipe>{script}'


def _run(text: str) -> str:
    """The text with each cell and each {eval} replaced by its value, in order."""
    names: dict[str, Any] = {}

    def value(found: re.Match[str]) -> str:
        if found[2]:
            return str(eval(found[2], names))
        tree = ast.parse(found[1])
        last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, "a cell of the slides", "exec"), names)
        return _shown(last and eval(ast.unparse(last), names)).replace("\n", " ")

    return _CODE.sub(value, text)


def slides(text: str) -> str:
    """HTML for the slides in a source like chapters/slides.md."""
    sections = []
    for slide in re.split(r"^(?=##? )", _run(text), flags=re.M)[1:]:
        shown, _, notes = slide.partition("\n> ")
        first, *steps = map(_MARKDOWN.render, re.split(r"^\+\+\+$", shown, flags=re.M))
        later = "".join(f'<div class="fragment">{step}</div>' for step in steps)
        aside = _MARKDOWN.render(re.sub(r"^> ?", "", notes, flags=re.M))
        sections.append(f'<section>{first}{later}<aside class="notes">{aside}</aside></section>')
    return "\n".join(sections)


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    text = notebooks.SLIDES.read_text(encoding="utf-8-sig")
    sources = "".join([text, wheel.fingerprint(), *notebooks.chapters().values()])
    stamp = hashlib.sha256(sources.encode()).hexdigest()
    page = Path(app.outdir, "lecture", "index.html")
    if page.exists() and stamp in page.read_text(encoding="utf-8"):
        return
    page.parent.mkdir(exist_ok=True)
    for entry, name in [("index.js", "slides.js"), ("style.css", "slides.css")]:
        page.with_name(name).write_text(web.bundle(f"lecture/{entry}"), encoding="utf-8")
    shutil.copy(deno.packages() / "reveal.js" / "LICENSE", page.with_name("reveal-licence.txt"))
    frame = (web.WEB / "lecture" / "index.html").read_text(encoding="utf-8")
    page.write_text(frame.replace("<!-- slides -->", f"{slides(text)}<!-- {stamp} -->"), "utf-8")


def _link(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    context["sidebars"] = [*context["sidebars"], "slides-link.html"]


def connect(app: Sphinx) -> None:
    app.connect("build-finished", _write)
    app.connect("html-page-context", _link)
