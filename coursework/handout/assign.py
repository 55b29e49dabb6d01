"""The command ``assign``: prove each new hand-out, and only then put it in place."""

import hashlib
import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from threading import Event

from coursework import CourseworkError, Limits
from coursework.grading import runner
from coursework.grading.batch import checks_digest
from coursework.intake.submissions import read_notebook
from coursework.marking import feedback
from tools.wheel import build_wheel

from . import master
from .build import build
from .outline import Outline

_PARTS = ("student", "student.zip", "solution", "autograder.zip")
_MADE = ".made.json"


def assign(names: list[str], seed: int, out: Path) -> None:
    print(f"Making {', '.join(names)} with seed {seed} ...", flush=True)
    for name in names:
        master.refuse_leaks(name)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        outlines = [build(name, seed, wheel, Path(scratch, name)) for name in names]
        print("Grading the solutions and the untouched hand-outs ...", flush=True)
        stop = Event()
        with ThreadPoolExecutor(runner.default_jobs(Limits())) as pool:
            try:
                for proof in [
                    pool.submit(_prove, Path(scratch, outline.stamp.name), kind, outline, stop)
                    for outline in outlines
                    for kind in ("student", "solution")
                ]:
                    proof.result()
            finally:
                stop.set()
        for name, outline in zip(names, outlines, strict=True):
            install(Path(scratch, name), out / name)
            score = f"{outline.maximum}/{outline.maximum}"
            print(f"{name}: solution {score}. Hand out {out / name / 'student.zip'}")
    print("Keep solution/ and autograder.zip to yourself: they hold the answers.")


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
            why = f"it grades the hand-out {Outline.read(old).stamp}"
        if why:
            aside.mkdir(parents=True, exist_ok=True)
            print(f"Set aside {old}, as {why}. It is now {old.rename(aside / part)}")
        elif old.is_dir():
            shutil.rmtree(old)
        shutil.move(made / part, old)
    digests = {part: _digest(place / part) for part in _PARTS}
    (place / _MADE).write_text(json.dumps({"format": 1, "digests": digests}), encoding="utf-8")


def _prove(made: Path, kind: str, outline: Outline, stop: Event) -> None:
    name = outline.stamp.name
    code = read_notebook(name, (made / kind / f"{name}.ipynb").read_bytes()).code
    result = runner.run(code, outline.stamp, made / "autograder.zip", Limits(), stop)
    passed = all(check["passed"] for checks in result.checks.values() for check in checks)
    if kind == "solution" and (result.score != outline.maximum or result.errors or not passed):
        report = feedback.automatic(outline, result)
        raise CourseworkError(f"Do not hand out {name}: its own solution fails.\n\n{report}")
    if kind == "student" and (result.score or result.status != "ok"):
        earned = [f"{n} in question {q[1:]}" for q in result.checks if (n := result.points(q))]
        fault = f"earns points ({', '.join(earned)})" if earned else f"fails. {result.reason}"
        advice = "Look for a missing solution marker, or a hidden check that cannot fail."
        raise CourseworkError(f"Do not hand out {name}: untouched, it {fault}. {advice}")


def _grading(archive: Path) -> tuple[Outline, str]:
    return Outline.read(archive), checks_digest(archive)


def _digest(path: Path) -> str:
    """Of a file, or of every name and file in a folder."""
    digest = hashlib.sha256()
    for inner in [path, *sorted(path.rglob("*"))]:
        digest.update(ascii(inner.relative_to(path).as_posix()).encode())
        digest.update(inner.read_bytes() if inner.is_file() else b"")
    return digest.hexdigest()
