"""Read the chapters as notebooks: for the build, for the linter and for the reader."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import yaml

ROOT = Path(__file__).resolve().parents[1]
SLIDES = ROOT / "chapters" / "slides.md"
SOLUTION = re.compile(r'^<details class="solution">$.*?^</details>$', re.M | re.S)
_HOW_TO_START = "*To start the figures, choose **Run > Run All Cells** from the menu.*"


def pages() -> list[Path]:
    """Every page's source, in reading order."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    names = [toc["root"], *(page["file"] for part in toc["parts"] for page in part["chapters"])]
    return [ROOT / f"{name}.md" for name in names]


def is_notebook(text: str) -> bool:
    """Pages without a notebook's front matter are filled in by Sphinx, and exist only online."""
    return text.startswith("---\n")


def with_live_solutions(text: str) -> str:
    """Turn the Python shown inside each folded solution into cells that run.

    In the source a solution is plain Markdown, so that Jupyter keeps it folded and "Run All"
    gives nothing away.
    """
    return SOLUTION.sub(
        lambda found: re.sub(r"^```python$", "```{code-cell} ipython3", found[0], flags=re.M), text
    )


def read(text: str) -> Any:
    """The ``nbformat`` notebook for a chapter's text."""
    return jupytext.reads(text, fmt="md:myst")


def chapters() -> dict[str, str]:
    """The text of each page that is a notebook, by name."""
    texts = {page.stem: page.read_text(encoding="utf-8-sig") for page in pages() if page.exists()}
    return {name: text for name, text in texts.items() if is_notebook(text)}


def for_reader(text: str, neighbours: Collection[str]) -> Any:
    """A chapter as a plain notebook, linked to those of ``neighbours`` in the same folder."""

    def relink(link: re.Match[str]) -> str:
        words, page = link.groups()
        return f"[{words}]({page}.ipynb)" if page in neighbours else f"{words} (on the book's site)"

    notebook = read(text)
    # With this left in, an installed Jupytext would try to pair the file with a .md.
    notebook.metadata.pop("jupytext", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\[([^\[\]]+)\]\(([\w-]+)\.md(?:#[\w-]*)?\)", relink, cell.source)
    if any(cell.cell_type == "code" for cell in notebook.cells):
        notebook.cells.insert(0, nbformat.v4.new_markdown_cell(_HOW_TO_START))
    return notebook
