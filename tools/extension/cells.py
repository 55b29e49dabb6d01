"""Mark the cells that can run in the page, and put what runs them into the site."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from tools import cells, notebooks, runtime

_CELL = re.compile(r'<div class="cell (?![^"]*tag_remove-input)[^"]*docutils container"')


def _install(app: Sphinx, config: Config) -> None:
    folder = Path(app.outdir, "_static", "cells")
    # Sphinx writes every page again when this setting changes.
    config.lsq_cells_version = runtime.install(folder)


def _mark(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if not _CELL.search(context.get("body", "")):
        return
    text = Path(app.env.doc2path(page)).read_text(encoding="utf-8")
    name = page.rpartition("/")[2]
    entries = cells.survey(name, text) if notebooks.is_notebook(text) else []
    marks = [
        f' data-lsq-index="{index}"{"" if entry.lacks else " data-lsq-cell"}'
        for index, entry in enumerate(entries)
        if entry.shown
    ]
    if len(marks) != len(_CELL.findall(context["body"])):
        raise ExtensionError(f"{page} has a code cell inside another directive, or an unknown tag.")
    # With no "<" in it, a cell's code cannot end the script.
    data = json.dumps({"page": name, "entries": [*map(asdict, entries)]}).replace("<", "\\u003c")
    context["body"] = _CELL.sub(lambda tag: tag[0] + marks.pop(0), context["body"])
    context["body"] += f'<script type="application/json" id="lsq-cells">{data}</script>'
    app.add_css_file("cells/style.css")
    app.add_js_file("cells/page.js", loading_method="defer")


def connect(app: Sphinx) -> None:
    app.add_config_value("lsq_cells_version", "", "html")
    app.connect("config-inited", _install)
    app.connect("html-page-context", _mark)
