"""Make the folder that Deno runs: the page's own Python, precompiled, and the worker."""

import base64
import functools
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from threading import Event

from filelock import FileLock

from coursework import Limits
from tools import runtime

from . import process
from .launchers import ROOT, Contained

CACHE = ROOT / "_build" / "contained"
_WORKER = ["coursework/grading/worker", "coursework/handout/checks"]
# It changes often and is small, so it is not worth compiling everything again for.
_HELPER = "lsq_helpers.zip"


@functools.cache
def prepare() -> Contained:
    """Bring it up to date. The first time takes half a minute, and needs a network."""
    page, ready = CACHE / "page", CACHE / "ready"
    ready.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        versions = runtime.install_python(page)
        del versions[_HELPER]
        _put(ready / _HELPER, (page / _HELPER).read_bytes())
        _put(ready / "launch.js", (ROOT / "web" / "grading" / "launch.js").read_bytes())
        sources = [path for folder in _WORKER for path in sorted((ROOT / folder).glob("*.py"))]
        worker = {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in sources}
        _put(ready / "worker.zip", _zipped(worker))
        stamp = CACHE / "compiled.json"
        if not stamp.exists() or json.loads(stamp.read_bytes()) != versions:
            print("Preparing the contained Python, which is needed only once ...", flush=True)
            stamp.unlink(missing_ok=True)
            for name in versions:
                _put(ready / name, (page / name).read_bytes())
            compiled = _bytecode(ready)
            for name in versions:
                if name.endswith(".zip"):
                    _put(ready / name, _with_bytecode(page / name, compiled))
            stamp.write_text(json.dumps(versions), encoding="utf-8")
    return Contained(ready)


def _bytecode(folder: Path) -> dict[str, bytes]:
    launcher = Contained(folder, ("coursework.grading.worker.precompile", "precompile"))
    with process.started(launcher, Limits(), Event()) as python:
        try:
            compiled = python.exchange({})
        except process.Stopped as stopped:
            raise process.CannotStart(python.last_words() or stopped.reason) from None
    return {name: base64.b64decode(code) for name, code in compiled.items()}


def _with_bytecode(path: Path, compiled: Mapping[str, bytes]) -> bytes:
    """Bytecode in its source's place is imported alike from a zip and from a folder."""
    files = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name in compiled:
                files[f"{name}c"] = compiled[name]
            else:
                files[name] = archive.read(name)
    return _zipped(files)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    """Not compressed: every notebook would pay to undo that."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def _put(path: Path, content: bytes) -> None:
    """In one step, since another command may be grading from this folder."""
    if not path.exists() or path.read_bytes() != content:
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(content)
        unfinished.replace(path)
