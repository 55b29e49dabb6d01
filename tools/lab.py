"""Start JupyterLab, on the reader's own notebooks or, with --source, on the chapters."""

import json
import os
import sys
from pathlib import Path

from . import copies, notebooks

SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {
        "defaultViewers": {"markdown": "Jupytext Notebook", "myst": "Jupytext Notebook"}
    },
    # The figures keep themselves. This keeps the reader's other widgets too.
    "@jupyter-widgets/jupyterlab-manager:plugin": {"saveState": True},
}


def configure() -> None:
    """Make ``SETTINGS`` the defaults of this Python environment. The user's own still win."""
    folder = Path(sys.prefix, "share", "jupyter", "lab", "settings", "overrides.d")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "lsq-book.json").write_text(json.dumps(SETTINGS), encoding="utf-8")


def options(arguments: list[str]) -> list[str]:
    """Get the notebooks ready, and return JupyterLab's command line."""
    configure()
    pages = notebooks.pages()
    source = pages[0].parent
    named = any(Path(os.path.abspath(word)).is_relative_to(source) for word in arguments)
    if "--source" in arguments or named:
        first = pages[0]
    else:
        first = copies.refresh()
        if any(source.glob("*.ipynb")):
            print("You also have notebooks in chapters/. Move them to notebooks/ to see them here.")
    sys.stdout.flush()
    return [
        f"--ServerApp.root_dir={first.parent}",
        f"--LabApp.default_url=/lab/tree/{first.name}",
        *(word for word in arguments if word != "--source"),
    ]


if __name__ == "__main__":
    from jupyterlab.labapp import main

    main(options(sys.argv[1:]))  # type: ignore[no-untyped-call]
