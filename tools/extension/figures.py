"""Load the live figures' script once for the site, in place of the copy in each figure."""

import re
import shutil
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from tools.web import SCRIPT

OWN_COPY = re.compile(r"<script data-lsq-script>.*?</script>", re.S)


def _copy(app: Sphinx) -> None:
    Path(app.outdir, "_static").mkdir(parents=True, exist_ok=True)
    shutil.copy(SCRIPT, Path(app.outdir, "_static"))


def _share(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    body, copies = OWN_COPY.subn("", context.get("body", ""))
    if copies or 'class="lsq-picture"' in body:
        context["body"] = f"{body}<script>lsqFigures.enlargePictures()</script>"
        app.add_js_file(SCRIPT.name)


def connect(app: Sphinx) -> None:
    app.connect("builder-inited", _copy)
    app.connect("html-page-context", _share)
