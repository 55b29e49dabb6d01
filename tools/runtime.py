"""Put Python, its packages and the editor into the site. Only what has changed is made again."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from lsq_helpers import datasets

from . import deno, web, wheel
from .lsq_kernel.packages import refusal

WHEELS = deno.ROOT / ".wheels"
_TOOLS = deno.ROOT / "tools"
_PIN = _TOOLS / "page-requirements.txt"
_PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
# Every host knows the media type of a .js file, and not all know that of a .mjs.
_PYODIDE = {
    "pyodide.js": "pyodide.mjs",
    "pyodide.asm.js": "pyodide.asm.mjs",
    **{name: name for name in ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")},
}
# Pure Python, so the page gets the very versions that built the book. An archive is fetched when
# one of its packages is first imported.
_PURE = {
    "sympy.zip": ["sympy", "mpmath"],
    "markdown.zip": ["markdown_it_py", "mdit_py_plugins", "mdurl"],
    "widgets.zip": ["anywidget", "ipywidgets", "comm", "psygnal", "traitlets", "typing_extensions"],
}
#: The archive that holds each top-level module, for those that are fetched on import.
ARCHIVES = {
    **{package.removesuffix("_py"): name for name, held in _PURE.items() for package in held},
    **{package: f"{package}-data.zip" for package in datasets.FILES},
}
# Each file, its entry in web/, and esbuild's options.
_SCRIPTS: dict[str, tuple[str, dict[str, Any]]] = {
    "page.js": ("cells/page.js", {}),
    "worker.js": ("cells/worker.js", {"format": "esm"}),
    "editor.js": ("cells/editor.js", {"globalName": "lsqEditor"}),
    "style.css": ("cells/style.css", {}),
    "pad.js": ("pad/index.js", {"globalName": "lsqPad"}),
    "pad-worker.js": ("pad/worker.js", {"format": "esm"}),
    "pad.css": ("pad/style.css", {}),
    "assignment.js": ("assignment/index.js", {}),
    "assignment.css": ("assignment/style.css", {}),
}

Files = Iterator[tuple[str, bytes]]


def numpy_wheel() -> Path:
    """The wheel that page-requirements.txt pins, fetched if it is not yet kept."""

    def kept() -> Path | None:
        pin = _PIN.read_text(encoding="utf-8")
        wheels = WHEELS.glob("*.whl")
        return next((w for w in wheels if hashlib.sha256(w.read_bytes()).hexdigest() in pin), None)

    if not kept():
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--retries=1", "--timeout=15"]
        options = ["--no-deps", "--only-binary=:all:", "--require-hashes", *_PLATFORM]
        places = ["--requirement", str(_PIN), "--dest", str(WHEELS)]
        subprocess.run([*pip, *options, *places], capture_output=True)
    return kept() or sys.exit("The page's numpy needs a network once, and pip could not fetch it.")


class _Folder:
    """Makes a file only if it is missing, or was made from something else."""

    def __init__(self, path: Path, record: str) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.versions: dict[str, str] = {}
        self._path, self._record = path, path / record
        self._made = json.loads(self._record.read_bytes()) if self._record.exists() else {}
        self._record.unlink(missing_ok=True)  # If this is interrupted, the next trusts nothing.
        self._recipe = _digest(_read([Path(__file__), deno.LOCK, _PIN], deno.ROOT))

    def make(self, name: str, version: str, write: Callable[[Path], object]) -> None:
        self.versions[name] = _digest([(self._recipe, version.encode())])
        if self._made.get(name) != self.versions[name] or not (self._path / name).exists():
            write(self._path / name)

    def finish(self) -> dict[str, str]:
        self._record.write_text(json.dumps(self.versions), encoding="utf-8")
        return self.versions


def install_python(path: Path) -> dict[str, str]:
    """Bring Pyodide and the packages' archives in ``path`` up to date. Returns their versions."""
    numpy = numpy_wheel()
    folder = _Folder(path, "python-versions.json")
    for name, original in _PYODIDE.items():
        folder.make(name, "", partial(shutil.copyfile, deno.packages() / "pyodide" / original))
    folder.make("numpy.zip", "", partial(_pack, _from_wheel(numpy)))
    folder.make("lsq_helpers.zip", _digest(_our_own()), partial(_pack, _our_own()))
    for name, packages in _PURE.items():
        releases = str([metadata.version(package) for package in packages])
        folder.make(name, releases, partial(_pack, _installed(packages)))
    for package in datasets.FILES:
        folder.make(ARCHIVES[package], _digest(_data(package)), partial(_pack, _data(package)))
    return folder.finish()


def install(path: Path) -> str:
    """Bring Python and the scripts in ``path`` up to date. Returns a version of them all."""
    files = {
        name: {"version": version, "size": (path / name).stat().st_size}
        for name, version in install_python(path).items()
    }
    homes = {"kit", *(entry.partition("/")[0] for entry, _ in _SCRIPTS.values())}
    sources = [source for home in homes for source in (web.WEB / home).glob("*.*")]
    version = _digest([*_read(sources, web.WEB), (json.dumps(files), b"")])
    define = {"CELLS": json.dumps({"version": version, "files": files, "archives": ARCHIVES})}
    folder = _Folder(path, "versions.json")
    for name, (entry, options) in _SCRIPTS.items():
        folder.make(name, version, partial(_bundle, entry, define=define, **options))
    folder.make("LICENSES.txt", "", _write_licences)
    folder.finish()
    return version


def _digest(files: Iterable[tuple[str, bytes]]) -> str:
    return hashlib.sha256(b"".join(name.encode() + data for name, data in files)).hexdigest()[:12]


def _read(paths: Iterable[Path], root: Path) -> Files:
    for path in sorted(paths):
        if path.is_file() and "__pycache__" not in path.parts:
            yield path.relative_to(root).as_posix(), path.read_bytes()


def _our_own() -> Files:
    for package in wheel.PACKAGES:
        yield from _read(package.rglob("*"), package.parent)
    yield from _read((_TOOLS / "lsq_kernel").glob("*.py"), _TOOLS)


def _is_needed(name: str) -> bool:
    """Code, versions and licences are. Tests, stubs and Jupyter's own scripts are not."""
    path = PurePosixPath(name)
    if {"..", "tests", "benchmarks"} & set(path.parts):
        return False
    if path.parts[0].endswith(".dist-info"):
        return path.name != "RECORD"
    return path.suffix == ".py" or name.endswith("emscripten.so")


def _from_wheel(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        for name in filter(_is_needed, archive.namelist()):
            yield name, archive.read(name)


def _installed(packages: list[str]) -> Files:
    for package in packages:
        for file in metadata.files(package) or []:
            if _is_needed(file.as_posix()):
                yield file.as_posix(), file.read_binary()


def _data(package: str) -> Files:
    """A data set where ``datasets`` will look for it, in a package that refuses to be imported."""
    yield f"{package}/__init__.py", f"raise ModuleNotFoundError({refusal(package)!r})".encode()
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is one of the helper's requirements"
    home = Path(spec.origin).parent
    yield from _read([home / datasets.FILES[package]], home.parent)


def _pack(files: Files, target: Path) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            archive.writestr(name, data)


def _bundle(entry: str, target: Path, **options: object) -> None:
    target.write_text(web.bundle(entry, **options), encoding="utf-8")


def _write_licences(target: Path) -> None:
    """The Python packages carry theirs in their archives."""
    parts = [
        "Pyodide is under the Mozilla Public License 2.0: https://github.com/pyodide/pyodide",
        "Python is under the PSF License: https://docs.python.org/3/license.html",
        "The two data sets are credited in lsq_helpers/datasets.py and in the book's references.",
    ]
    store = deno.packages() / ".deno"
    editor = ("@codemirror/*", "@lezer/*", "@marijn/*", "crelt", "style-mod", "w3c-keyname")
    markdown = ("markdown-it", "entities", "linkify-it", "mdurl", "punycode.js", "uc.micro")
    for pattern in (*editor, *markdown, "idb-keyval"):
        licences = f"{pattern.replace('/', '+')}@*/node_modules/{pattern}/LICEN[CS]E*"
        for name, text in _read(store.glob(licences), store):
            parts.append(f"{name.partition('/')[0]}\n\n{text.decode()}")
    target.write_text("\n\n".join(parts), encoding="utf-8")
