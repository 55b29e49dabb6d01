"""Build the site, with warnings as errors."""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from . import deno

ROOT = Path(__file__).resolve().parents[1]
_JUPYTER_BOOK = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]


def build(root: Path = ROOT) -> Path:
    """Bring ``root``/_build/html up to date and return it. Unchanged chapters do not run."""
    deno.packages()
    (root / "_build").mkdir(exist_ok=True)
    with FileLock(root / "_build" / "book.lock"):
        _update(root, _machinery(root))
    return root / "_build" / "html"


def _update(root: Path, recipe: str) -> None:
    """Sphinx notices edited pages, but no other change, and never removes a file."""
    site, last, ledger = (root / "_build" / name for name in ("html", "recipe.txt", "made.txt"))
    previous = last.read_text(encoding="utf-8") if last.exists() else None
    made = set(ledger.read_text(encoding="utf-8").splitlines()) if ledger.exists() else set()
    # After a failure there is no recipe. Sphinx warns about a page only when it reads it, so all
    # are read again. Their outputs still come from the notebook cache.
    if previous != recipe:
        shutil.rmtree(root / "_build" / ".doctrees", ignore_errors=True)
        _remove(site, made)
    last.unlink(missing_ok=True)

    before = _files(site)
    try:
        options = ["--warningiserror", "--keep-going"]
        failed = subprocess.run([*_JUPYTER_BOOK, "build", ".", *options], cwd=root).returncode
    finally:
        after = _files(site)
        made = {name for name in after if name in made or after[name] != before.get(name)}
        ledger.write_text("\n".join(sorted(made)), encoding="utf-8")
    if failed:
        sys.exit("The book did not build. The cause is above.")
    last.write_text(recipe, encoding="utf-8")


def _machinery(root: Path) -> str:
    """A digest of all that shapes the site, other than its pages and the helper."""
    files = [root / "_toc.yml", *(root / "tools").rglob("*.*")]
    for entry in (root / "web").iterdir():
        if entry.name != "node_modules":
            files += [entry, *entry.rglob("*.*")]
    digest = hashlib.sha256()
    for path in sorted(files):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _files(site: Path) -> dict[str, int]:
    """When each file was last written."""
    files = filter(Path.is_file, site.rglob("*"))
    return {path.relative_to(site).as_posix(): path.stat().st_mtime_ns for path in files}


def _remove(site: Path, made: set[str]) -> None:
    """Only what a build wrote: a publisher may keep a CNAME here, or a repository."""
    for name in made:
        (site / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((site / name).parent)


if __name__ == "__main__":
    print(f"The book is ready. Open {build() / 'index.html'}")
