"""Run ruff on the chapters' and masters' cells: python -m tools.lint_chapters [FILE ...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

import jupytext
import nbformat

from coursework.handout.outline import MASTERS

from . import notebooks

# 80 columns fit the page and the printed book. A chapter imports where it first needs to (E402),
# and a solution defines again the function that the exercise left blank (F811).
_RULES = ["--line-length=80", "--select=B,E,F,I,UP,W", "--ignore=E402,F811,B018"]
# A master's checks share names across questions, and import what the notebook has too (F811).
_MASTER_RULES = [
    "--ignore=F811",
    "--config=builtins = ['SEED', 'VARIANT', 'reference']",
    "--config=lint.isort.known-first-party = ['checks', 'lsq_helpers']",
]


def main(files: list[Path]) -> int:
    masters = [file for file in files if file.resolve().parent == MASTERS]
    pages = [file for file in files if file not in masters]
    return max(_lint_pages(pages), _lint_masters(masters))


def _lint_pages(pages: list[Path]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        for page in pages:
            text = page.read_text(encoding="utf-8")
            if notebooks.is_notebook(text):
                notebook = notebooks.read(notebooks.with_live_solutions(text))
                nbformat.write(notebook, Path(folder, f"{page.stem}.ipynb"))
        return _ruff("check", *_RULES, folder)


def _lint_masters(masters: list[Path]) -> int:
    with tempfile.TemporaryDirectory() as folder:
        for master in masters:
            cells = [c for c in jupytext.read(master, fmt="md:myst").cells if c.cell_type == "code"]
            # A derivation's cell runs among the reference's names.
            hidden = [
                c for c in cells if {"reference", "derivation"} & {*c.metadata.get("tags", [])}
            ]
            rest = [cell for cell in cells if cell not in hidden]
            for suffix, own in ("-reference", hidden), ("", rest):
                path = Path(folder, f"{master.stem}{suffix}.ipynb")
                nbformat.write(nbformat.v4.new_notebook(cells=own), path)
        return max(_ruff("check", *_MASTER_RULES, folder), _ruff("format", "--diff", folder))


def _ruff(action: str, *arguments: str) -> int:
    settings = ["--quiet", "--no-cache", f"--config={notebooks.ROOT / 'pyproject.toml'}"]
    return subprocess.run([sys.executable, "-m", "ruff", action, *settings, *arguments]).returncode


if __name__ == "__main__":
    everything = [*notebooks.pages(), notebooks.SLIDES, *MASTERS.glob("*.md")]
    sys.exit(main([Path(name) for name in sys.argv[1:]] or everything))
