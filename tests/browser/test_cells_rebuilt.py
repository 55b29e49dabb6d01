"""Saved work meets a later build, of a one-page book."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cells_driver import cell_with, download, in_the_editor, shows, visit

from tools import notebooks

SAVED = Path(__file__).parents[1] / "data" / "cells-storage-v1.json"
FRONT_MATTER = "".join(notebooks.pages()[0].read_text(encoding="utf-8").partition("\n---\n")[:2])
SETTINGS = """
from tools.extension.cells import connect as setup
extensions, root_doc, nb_execution_mode = ["myst_nb"], "chapters/page", "off"
"""
CODE = 'def lead(x, W):\n    ...\ncheck("lead", lead)'
DERIVE = 'check_steps("= ...", start="XW", goal="T")'


@pytest.fixture
def site(site, tmp_path):
    """What ``hosted`` serves here. The real site is built first, to lend its packed Python."""
    return tmp_path / "html"


def build(site, *parts):
    """Parts that start with # are headings, and the rest are cells."""
    blocks = [p if p[0] == "#" else f"```{{code-cell}} ipython3\n{p}\n```" for p in parts]
    text, source = "\n\n".join([FRONT_MATTER, "# Title", *blocks]), site.with_name("source")
    (source / "chapters").mkdir(parents=True, exist_ok=True)
    (source / "chapters" / "page.md").write_text(text, encoding="utf-8")
    (source / "conf.py").write_text(SETTINGS, encoding="utf-8")
    command = [sys.executable, "-m", "sphinx", "-q", source, site]
    subprocess.run(command, cwd=notebooks.ROOT, check=True)
    (site / "notebooks").mkdir(exist_ok=True)
    notebook = json.dumps(notebooks.for_reader(text, []))
    script = f"document.currentScript.dataset.notebook = {json.dumps(notebook)}"
    (site / "notebooks" / "page.ipynb.js").write_text(script, encoding="utf-8")


def test_work_saved_in_version_1_outlives_a_rebuild(site, hosted, page):
    for unused in ("mathjax/*", "*worker.js*"):
        page.route(f"**/{unused}", lambda route: route.fulfill(content_type="text/javascript"))
    shutil.copytree(notebooks.ROOT / "_build/html/_static/cells", site / "_static/cells")
    code, derive = ["### Exercise 1.1: Lead", CODE], ["### Exercise 1.2: A step", DERIVE]
    build(site, "a = 1", "b = 2", "## Exercises", *code, *derive)
    saved = json.loads(SAVED.read_text(encoding="utf-8"))
    visit(page, hosted, "page").evaluate("saved => { Object.assign(localStorage, saved) }", saved)
    a, b, lead, _ = (json.loads(work)["text"] for work in saved.values())

    def texts(*codes):
        page.reload()
        shows(cell_with(page, "def lead"), "Exercise done")
        assert in_the_editor(page.locator("[data-lsq-pad]")) == "= XW"
        return [in_the_editor(cell_with(page, code)) for code in codes]

    assert texts("a = 1", "b = 2", "def lead") == [a, b, lead]

    code, derive = ["### Exercise 1.2: Renamed", f"0\n{CODE}"], ["### Exercise 1.1: A step", DERIVE]
    build(site, "new = 0", "b = 3", "a = 1", "## Exercises", *derive, *code)
    assert texts("a = 1", "def lead") == [a, lead]
    assert page.get_by_role("textbox").and_(page.locator(".cm-content")).count() == 3
    assert page.locator(".lsq-orphans pre").all_text_contents() == [b]
    step = 'check_steps(r"""\n    = XW\n""", start="XW", goal="T")'
    found = [(c.cell_type, c.source) for c in download(page).cells if c.cell_type != "markdown"]
    assert found == [*(("code", text) for text in ("new = 0", "b = 3", a, step, lead)), ("raw", b)]
