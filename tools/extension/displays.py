"""Give the book's displayed equations the layout that those made in the page have too."""

from docutils import nodes
from sphinx.application import Sphinx

from tools.lsq_kernel.tex import as_html


def _lay_out(app: Sphinx, tree: nodes.document, page: str) -> None:
    if app.builder.format != "html":
        return
    for display in list(tree.findall(nodes.math_block)):
        anchors = "".join(f'<span id="{name}"></span>' for name in display["ids"][1:])
        name = f' id="{display["ids"][0]}"' if display["ids"] else ""
        text = f'{anchors}<div class="lsq-display"{name}>{as_html(display.astext())}</div>'
        display.parent.replace(display, nodes.raw("", text, format="html"))


def connect(app: Sphinx) -> None:
    app.connect("doctree-resolved", _lay_out)
    app.add_css_file("displays.css")
