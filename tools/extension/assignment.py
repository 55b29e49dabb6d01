"""Give the page on which assignments are done its scripts."""

from typing import Any

from sphinx.application import Sphinx

from .cells import add_pad


def _add(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if 'id="lsq-assignment"' not in context.get("body", ""):
        return
    add_pad(app)
    app.add_css_file("cells/style.css")
    app.add_css_file("cells/assignment.css")
    app.add_js_file("cells/assignment.js", loading_method="defer")


def connect(app: Sphinx) -> None:
    app.connect("html-page-context", _add)
