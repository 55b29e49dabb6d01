"""Give the chapters' plain Markdown its meaning on the site: solutions run, captions are styled."""

import re

from docutils import nodes
from sphinx.application import Sphinx

from tools.notebooks import with_live_solutions


def _run_solutions(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = with_live_solutions(source[0])


def _mark_paragraphs(app: Sphinx, tree: nodes.document) -> None:
    for paragraph in tree.findall(nodes.paragraph):
        text = paragraph.astext()
        if re.match(r"Figure \w+\.\d+\. ", text):
            paragraph["classes"].append("lsq-caption")
        elif re.match(r"✓ .*Checked by sympy", text):
            paragraph["classes"].append("lsq-checked")


def connect(app: Sphinx) -> None:
    app.connect("source-read", _run_solutions)
    app.connect("doctree-read", _mark_paragraphs)
