"""The command ``assign``: prove each new hand-out, and only then put it in place."""

import hashlib
import json
import shutil
import tempfile
from datetime import datetime
from pathlib import Path

from . import autograder, kept, master, notebooks
from .archive import Handout
from .build import build
from .proof import prove

_PARTS = ("student", "student.zip", "solution", "autograder.zip")
_MADE = ".made.json"


def assign(names: list[str], seed: int, out: Path) -> None:
    masters = [master.read(name) for name in names]
    handouts = []
    for one in masters:
        print(f"Making {one.name} with seed {seed}, and solving each variant ...", flush=True)
        handouts.append(build(one, seed))
        prove(one, handouts[-1])
    for one, handout in zip(masters, handouts, strict=True):
        with tempfile.TemporaryDirectory() as scratch:
            write(one, handout, Path(scratch))
            install(Path(scratch), out / one.name)
        kept.keep(handout)
        score = f"{handout.outline.maximum}/{handout.outline.maximum}"
        given = out / one.name / "student" / f"{one.name}.ipynb"
        print(f"{one.name}: solution {score}, on each of {one.variants} variants. Hand out {given}")
    print(f"grade will use the copy in {kept.folder()}.")
    print("Keep that, solution/ and autograder.zip to yourself: they hold the answers.")


def write(source: master.Master, handout: Handout, folder: Path) -> None:
    """Write student/, student.zip, solution/ and autograder.zip into an empty ``folder``."""
    for kind in "student", "solution":
        text = notebooks.notebook(source, handout, solved=kind == "solution")
        (folder / kind).mkdir(parents=True)
        (folder / kind / f"{source.name}.ipynb").write_text(text, encoding="utf-8")
    shutil.make_archive(str(folder / "student"), "zip", folder / "student")
    autograder.write(handout, folder / "autograder.zip")


def install(made: Path, place: Path) -> None:
    """Move a new hand-out into ``place``, setting aside whatever may still be needed."""
    place.mkdir(parents=True, exist_ok=True)
    try:
        ours = json.loads((place / _MADE).read_bytes())["digests"]
    except (OSError, ValueError, KeyError):
        ours = {}
    aside = place / "earlier" / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
    for part in _PARTS:
        old, why = place / part, ""
        if old.is_symlink() or (old.exists() and _digest(old) != ours.get(part)):
            why = "it may hold work of yours"
        elif old.exists() and part == "autograder.zip" and _grading(old) != _grading(made / part):
            why = f"it grades the hand-out {kept.read(old).outline.stamp}"
        if why:
            aside.mkdir(parents=True, exist_ok=True)
            print(f"Set aside {old}, as {why}. It is now {old.rename(aside / part)}")
        elif old.is_dir():
            shutil.rmtree(old)
        shutil.move(made / part, old)
    digests = {part: _digest(place / part) for part in _PARTS}
    (place / _MADE).write_text(json.dumps({"format": 1, "digests": digests}), encoding="utf-8")


def _grading(archive: Path) -> str:
    return kept.read(archive).digest


def _digest(path: Path) -> str:
    """Of a file, or of every name and file in a folder."""
    digest = hashlib.sha256()
    for inner in [path, *sorted(path.rglob("*"))]:
        digest.update(ascii(inner.relative_to(path).as_posix()).encode())
        digest.update(inner.read_bytes() if inner.is_file() else b"")
    return digest.hexdigest()
