"""Let a playground with the "table" control open the reader's own table."""

import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools import web


def _bundle(app: Sphinx) -> None:
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    script = web.bundle("tables/index.js", globalName="lsqTables", charset="ascii")
    (static / "tables.js").write_text(script, encoding="utf-8")
    (static / "tables.css").write_text(web.bundle("tables/style.css"), encoding="utf-8")


def _add(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if re.search(r'"_controls":\[[^]]*"table"', context.get("body", "")):
        app.add_js_file("tables.js")
        app.add_css_file("tables.css")


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _bundle)
    app.connect("html-page-context", _add)
