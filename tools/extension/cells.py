"""Mark the cells that can run in the page, and put what runs them into the site."""

import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.errors import ExtensionError

from lsq_checker import check_steps
from tools import cells, notebooks, runtime

_CELL = re.compile(r'<div class="cell [^"]*docutils container"')
# For each page, what web/cells/page.js is told about its cells.
_entries: dict[str, list[dict[str, Any]]] = {}


def _install(app: Sphinx, config: Config) -> None:
    # Sphinx writes every page again when this setting changes.
    config.lsq_cells_version = runtime.install(Path(app.outdir, "_static", "cells"))


def _survey(app: Sphinx, env: BuildEnvironment) -> None:
    chapters = {}
    for page in sorted(env.found_docs):
        text = Path(env.doc2path(page)).read_text(encoding="utf-8")
        if notebooks.is_notebook(text):
            name = page.rpartition("/")[2]
            chapters[name] = cells.survey(name, text)
    cache = Path(app.config.nb_execution_cache_path or app.doctreedir)
    findings = cells.rehearse(list(chapters.values()), cache)
    _entries.clear()
    for (name, entries), found in zip(chapters.items(), findings, strict=True):
        _entries[name] = [
            {**asdict(entry), **finding} for entry, finding in zip(entries, found, strict=True)
        ]


def _renamed(name: str) -> dict[str, dict[str, str]]:
    """The new id and page of each cell that has left this page, come to it, or changed in it."""
    homes = {entry["id"]: page for page, entries in _entries.items() for entry in entries}
    return {
        old: {"id": new, "page": homes[new]}
        for old, new in cells.renamed().items()
        if new in homes and (homes[new] == name or old.startswith((f"{name}/", "check(")))
    }


def add_pad(app: Sphinx) -> None:
    """Give the page that is being written ``lsqPad``, ahead of the scripts that use it."""
    app.add_css_file("cells/pad.css")
    app.add_js_file("cells/pad.js", loading_method="defer", priority=499)


def _mark(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    name = page.rpartition("/")[2]
    entries = _entries.get(name)
    if not entries or "body" not in context:
        return
    marks = []
    for index, entry in enumerate(entries):
        runs = entry["shown"] and not entry["lacks"] and not entry["pad"]
        if entry["present"]:
            marks.append(f' data-lsq-index="{index}"{" data-lsq-cell" if runs else ""}')
    if len(marks) != len(_CELL.findall(context["body"])):
        raise ExtensionError(f"{page} has a code cell inside another directive, or an unknown tag.")
    pads = [entry["pad"] for entry in entries if entry["pad"] and entry["shown"]]
    for pad in pads:
        pad["report"] = check_steps(pad["text"], **pad["task"]).report()
    if pads:
        add_pad(app)
    data = json.dumps({"page": name, "entries": entries, "renamed": _renamed(name)})
    data = data.replace("<", "\\u003c")  # With no "<" in it, a cell's code cannot end the script.
    context["body"] = _CELL.sub(lambda tag: tag[0] + marks.pop(0), context["body"])
    context["body"] += f'<script type="application/json" id="lsq-cells">{data}</script>'
    app.add_css_file("cells/style.css")
    app.add_js_file("cells/page.js", loading_method="defer")


def connect(app: Sphinx) -> None:
    app.add_config_value("lsq_cells_version", "", "html")
    app.connect("config-inited", _install)
    app.connect("env-updated", _survey)
    app.connect("html-page-context", _mark)
