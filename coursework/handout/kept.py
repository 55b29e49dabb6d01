"""The hand-outs that were given: keep them, find the one that a class has, and compare two."""

import itertools
import json
import lzma
import os
import zipfile
from collections.abc import Iterator
from dataclasses import astuple
from datetime import UTC, datetime
from pathlib import Path

from coursework import CourseworkError

from . import released
from .archive import CONTENTS, DATA, FORMAT, Handout
from .outline import Stamp

ROOT = Path(__file__).resolve().parents[2]
# An autograder.zip has the hand-out inside it, under this name.
INNER = "handout.zip"


def folder() -> Path:
    """No build clears it, and git ignores it, since it holds the answers."""
    return Path(os.environ.get("LSQ_KEPT") or ROOT / "coursework" / "kept")


def read(path: Path) -> Handout:
    """A kept hand-out, or an autograder.zip of any release."""
    try:
        with zipfile.ZipFile(path) as archive:
            if INNER in archive.namelist():
                return _from_zip(zipfile.ZipFile(archive.open(INNER)), path)
            return _from_zip(archive, path)
    except (zipfile.BadZipFile, lzma.LZMAError, KeyError, ValueError, FileNotFoundError):
        raise CourseworkError(f"{path} is not an autograder.zip made by assign.") from None


def keep(handout: Handout) -> Path:
    """Make it the one that grades notebooks with its stamp. Earlier ones stay."""
    stamp = handout.outline.stamp
    for path, earlier in _all(stamp.name):
        if astuple(earlier.outline.stamp) == astuple(stamp):
            if earlier.digest == handout.digest:
                return path
            print(f"{stamp} was made before, on {path.name[:10]}. Since then:")
            print(*(f"  {change}" for change in changes(earlier, handout)), sep="\n")
            print("A folder that is already graded changes only with grade --mend.")
            break
    path = folder() / stamp.name / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}-seed-{stamp.seed}.zip"
    save(handout, path)
    return path


def save(handout: Handout, path: Path) -> None:
    """The file gets its name only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{os.getpid()}")
    unfinished.write_bytes(handout.to_zip())
    unfinished.replace(path)


def find(name: str, stamp: Stamp | None, seed: int | None) -> Handout | None:
    """The newest with this stamp; or, where no notebook has one, the newest with this seed."""
    for handout in itertools.chain((one for _, one in _all(name)), _left_in_build(name)):
        its = handout.outline.stamp
        if astuple(its) == astuple(stamp) if stamp else seed in (None, its.seed):
            return handout
    return None


def changes(old: Handout, new: Handout) -> list[str]:
    """A line for each difference that could change a mark."""
    lines = []
    if old.edition() != new.edition():
        lines.append("The data or the questions differ.")
    before = {(check.question, check.about): check for check in old.checks}
    after = {(check.question, check.about): check for check in new.checks}
    for key in before | after:
        which = f'Question {key[0][1:]}, the check "{key[1].rstrip(".")}"'
        if key not in after:
            lines.append(f"{which} is gone.")
        elif key not in before:
            lines.append(f"{which} is new.")
        elif before[key].points != after[key].points:
            lines.append(f"{which} has {after[key].points} points, not {before[key].points}.")
        elif before[key].source != after[key].source:
            lines.append(f"{which} has changed.")
    mended = [
        question
        for was, now in zip(old.variants, new.variants, strict=False)
        for question, task in now.tasks.items()
        if task != was.tasks.get(question)
    ]
    lines += [f"Question {name[1:]}, the derivation has changed." for name in dict.fromkeys(mended)]
    if old.reference.strip() != new.reference.strip():
        lines.append("The reference code has changed.")
    if old.solution != new.solution:
        lines.append("The solution's functions have changed.")
    return lines or ["No check has changed."]


def _from_zip(archive: zipfile.ZipFile, path: Path) -> Handout:
    if CONTENTS not in archive.namelist():
        return released.from_archive(zipfile.Path(archive))
    contents = json.loads(archive.read(CONTENTS))
    if contents["format"] != FORMAT:
        raise CourseworkError(f"{path} was made by a newer version of this project.")
    return Handout.of(contents, archive.read(DATA))


def _all(name: str) -> Iterator[tuple[Path, Handout]]:
    """The newest first."""
    for path in sorted((folder() / name).glob("*.zip"), reverse=True):
        yield path, read(path)


def _left_in_build(name: str) -> Iterator[Handout]:
    """Where `assign` put its archives when it kept no copy."""
    place = ROOT / "_build" / "coursework" / name
    for path in [*place.glob("autograder.zip"), *place.glob("earlier/*/autograder.zip")]:
        yield read(path)
