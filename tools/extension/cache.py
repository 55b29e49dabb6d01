"""Keep the cache of the chapters' outputs honest."""

import json
import shutil
from importlib import import_module
from pathlib import Path

from jupyter_cache import get_cache
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from tools.wheel import fingerprint


def _choose_cache(app: Sphinx, config: Config) -> None:
    """The cache looks only at a chapter's own code, so each helper gets a cache of its own."""
    caches = Path(app.outdir).parent / ".jupyter_cache"
    current = caches / fingerprint()
    for stale in caches.glob("*"):
        if stale != current:
            shutil.rmtree(stale, ignore_errors=True)
    current.mkdir(parents=True, exist_ok=True)
    # Sphinx reads every page again when this setting changes.
    config.nb_execution_cache_path = str(current)


def _prepare_to_run(app: Sphinx, env: BuildEnvironment, names: list[str]) -> None:
    """Text on stderr fails the build. It may be an accident, which the cache must not repeat."""
    if not names:
        return
    # A kernel that had to list the machine's fonts would say so on stderr, if that was slow.
    import_module("matplotlib.font_manager")
    folder = Path(app.config.nb_execution_cache_path)
    cache = get_cache(folder)
    for record in cache.list_cache_records():
        notebook = folder / "executed" / record.hashkey / "base.ipynb"
        if not _ran_cleanly(notebook):
            notebook.parent.mkdir(parents=True, exist_ok=True)
            notebook.touch()  # The cache cannot remove what is not there.
            cache.remove_cache(record.pk)


def _ran_cleanly(notebook: Path) -> bool:
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
    except (OSError, ValueError):  # A build was stopped while it wrote this.
        return False
    return all(out.get("name") != "stderr" for cell in cells for out in cell.get("outputs", []))


def connect(app: Sphinx) -> None:
    app.connect("env-before-read-docs", _prepare_to_run)
    app.connect("config-inited", _choose_cache)
