"""Show the reader's progress: beside each page's link, and in full on a page of its own."""

import json
import re
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools import notebooks, web

_FOLDER = "progress"


def _pages() -> dict[str, dict[str, Any]]:
    """Each page's title, and how many exercises it has."""
    pages = {}
    for path in notebooks.pages():
        text = path.read_text(encoding="utf-8-sig")
        titles = re.findall(r"^# (.+)", text, flags=re.M)
        exercises = re.findall(r"^### Exercise ", text, flags=re.M)
        pages[path.stem] = {"title": (titles or [path.stem])[0], "exercises": len(exercises)}
    return pages


def _bundle(app: Sphinx) -> None:
    folder = Path(app.outdir, "_static", _FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    pages = json.dumps(_pages())
    # A change in web/ empties the site, so only the pages can have changed since these were made.
    stamp = folder / "pages.json"
    if stamp.exists() and stamp.read_text(encoding="utf-8") == pages:
        return
    for name in ("sidebar.js", "sidebar.css", "page.js", "page.css"):
        text = web.bundle(f"{_FOLDER}/{name}", define={"PAGES": pages}, charset="ascii")
        (folder / name).write_text(text, encoding="utf-8")
    stamp.write_text(pages, encoding="utf-8")


def _add(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    parts = ["sidebar", "page"] if 'id="lsq-progress"' in context.get("body", "") else ["sidebar"]
    for part in parts:
        app.add_js_file(f"{_FOLDER}/{part}.js", loading_method="defer")
        app.add_css_file(f"{_FOLDER}/{part}.css")


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _bundle)
    app.connect("html-page-context", _add)
