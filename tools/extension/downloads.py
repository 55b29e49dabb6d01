"""Offer each chapter as an .ipynb, and all of them in one archive with the helper's wheel."""

import json
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from tools import notebooks, wheel

ARCHIVE = "least-squares-notebooks"
_FOLDER = "notebooks"
_GUARD = f"""\
from importlib.util import find_spec

if find_spec("lsq_helpers") is None:
    raise ModuleNotFoundError(
        "This notebook needs the book's helper package, lsq_helpers. "
        "It is not on PyPI. On the book's site, open 'Run it yourself', "
        "download {ARCHIVE}.zip and follow its README.txt."
    )"""


def _standalone(text: str, neighbours: set[str]) -> str:
    """The chapter as .ipynb JSON, able to say what it lacks."""
    notebook = notebooks.for_reader(text, neighbours)
    code = [i for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    if code:
        notebook.cells.insert(code[0], nbformat.v4.new_code_cell(_GUARD))
    return str(nbformat.writes(notebook))


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.name != "html":
        return
    folder = Path(app.outdir, _FOLDER)
    folder.mkdir(exist_ok=True)
    chapters = notebooks.chapters()
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(folder / f"{ARCHIVE}.zip", "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for name, text in chapters.items():
            notebook = _standalone(text, set(chapters))
            (folder / f"{name}.ipynb").write_text(notebook, encoding="utf-8")
            # For book.js. A page on disk can load a script, but cannot fetch or download a file.
            script = f"document.currentScript.dataset.notebook = {json.dumps(notebook)};"
            (folder / f"{name}.ipynb.js").write_text(script, encoding="utf-8")
            archive.writestr(f"{ARCHIVE}/{name}.ipynb", notebook)
        helper = wheel.build_wheel(Path(scratch))
        archive.write(helper, f"{ARCHIVE}/{helper.name}")
        needed = [*wheel.pinned("jupyterlab"), *wheel.helper_pins(), f"./{helper.name}"]
        archive.writestr(f"{ARCHIVE}/requirements.txt", "\n".join(needed) + "\n")
        archive.write(Path(__file__).with_name("archive-readme.txt"), f"{ARCHIVE}/README.txt")


def _add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    files = {"All notebooks (.zip)": f"{ARCHIVE}.zip"}
    if (name := page.rpartition("/")[2]) in notebooks.chapters():
        files = {"This notebook (.ipynb)": f"{name}.ipynb"} | files
    for group in context.get("header_buttons", []):
        if group.get("label") == "download-buttons":
            group["buttons"] = [
                {
                    "type": "link",
                    "url": context["pathto"](f"{_FOLDER}/{file}", 1),
                    "text": text,
                    "tooltip": text,
                    "icon": "fas fa-download",
                    "label": f"download-{file.rpartition('.')[2]}-button",
                }
                for text, file in files.items()
            ]


def connect(app: Sphinx) -> None:
    app.connect("build-finished", _write)
    app.connect("html-page-context", _add_buttons, priority=900)
