"""The book's Sphinx extension. Each module here does one job, and has a ``connect(app)``."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from sphinx.application import Sphinx

from tools.web import WEB


def setup(app: Sphinx) -> dict[str, Any]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}").connect(app)
    app.config.html_static_path.append(str(WEB / "site"))
    app.add_css_file("book.css")
    for script in ("book.js", "overflow.js"):
        app.add_js_file(script, loading_method="defer")
    # The list of identities is read after the chapters that it gathers from.
    return {"parallel_read_safe": False, "parallel_write_safe": True}
