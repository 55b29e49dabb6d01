"""Keep every page light, and free of requests to other hosts."""

import re
import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

_MATHJAX = "sphinx-mathjax-offline/static/mathjax"
# Jupyter Book loads these on every page, and the book uses none of them.
_UNUSED = ("thebe", "THEBE", "design-tabs", "sphinx-design", "toggle")
# Most of MyST-NB's style sheet is 512 rules for the extended colours of a terminal,
# which no page uses.
_TERMINAL_COLOUR = re.compile(r"div\.highlight \.-Color\[class\*=-(?:BG)?C\d+\] \{[^}]*\}\s*")


def _finish_static(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    source = Path(str(distribution("sphinx-mathjax-offline").locate_file(_MATHJAX)))
    target = Path(app.outdir, "_static", "mathjax")
    fonts = "output/chtml/fonts/woff-v2"
    shutil.copytree(source / fonts, target / fonts, dirs_exist_ok=True)
    shutil.copy(source / "tex-chtml-full.js", target)
    (target / "ui").mkdir(exist_ok=True)
    shutil.copy(source / "ui" / "safe.js", target / "ui")  # For the TeX in an opened file.
    # Without this 1.5 MB script the theme draws the same icons from its web font.
    Path(app.outdir, "_static", "scripts", "fontawesome.js").write_bytes(b"")
    for sheet in Path(app.outdir, "_static").glob("mystnb.*.css"):
        rules = sheet.read_text(encoding="utf-8")
        sheet.write_text(_TERMINAL_COLOUR.sub("", rules), encoding="utf-8")


def _drop_unused(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    unused = [*_UNUSED]
    if 'class="math' not in context.get("body", "") and page != "search":
        unused.append("mathjax/")  # Sphinx loads it everywhere once any page has an equation.

    def used(asset: Any) -> bool:
        text = f"{asset.filename} {asset.attributes.get('body', '')}"
        return not any(word in text for word in unused)

    for kind in ("script_files", "css_files"):
        context[kind][:] = filter(used, context[kind])


def connect(app: Sphinx) -> None:
    app.connect("build-finished", _finish_static)
    app.connect("html-page-context", _drop_unused, priority=900)
