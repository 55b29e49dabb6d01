"""Fill the list of checked identities from the outputs of the chapters that checked them."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from tools.notebooks import pages

_PAGE = "chapters/identities"
_MARK = "<!-- The build puts the list here. -->"


def _read_last(app: Sphinx, env: BuildEnvironment, names: list[str]) -> None:
    if names and _PAGE in env.found_docs:
        names[:] = [*(name for name in names if name != _PAGE), _PAGE]


def _plain(text: str) -> str:
    return re.sub(r"([*_`<\[])", r"\\\1", text)


def _gather(app: Sphinx, name: str, source: list[str]) -> None:
    if name != _PAGE:
        return
    parts = []
    for page in pages():
        chapter = f"chapters/{page.stem}"
        if chapter == _PAGE or chapter not in app.env.titles:
            continue
        notes = [
            paragraph
            for paragraph in app.env.get_doctree(chapter).findall(nodes.paragraph)
            if "lsq-checked" in paragraph["classes"]
        ]
        if notes:
            parts += [f"## {app.env.titles[chapter].astext()}", f"[To the chapter]({page.name})"]
        for note in notes:
            equation = note.parent[note.parent.index(note) - 1].astext()
            title, _, scope = note.astext().removeprefix("✓ ").partition("Checked by sympy")
            parts += [f"**{_plain(title.strip() or 'Unnamed.')}** Checked{_plain(scope)}"]
            parts += [f"$$\n{equation.strip()}\n$$"]
    source[0] = source[0].replace(_MARK, "\n\n".join(parts))


def connect(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _read_last)
    app.connect("source-read", _gather)
