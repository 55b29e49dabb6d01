"""Keep .venv in step with requirements.txt. This runs before anything is installed.

The environment is never emptied, moved or deleted, since it may hold its user's work.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

ROOT = Path(__file__).resolve().parents[1]
# In an environment that we have installed into: its folder, then what was installed.
_STAMP = "installed.txt"
_JUPYTER_BOOK_2 = (
    "Jupyter Book 2 is a different program, which ignores _config.yml; this book needs version 1."
)
_LIST_VERSIONS = """
import importlib.metadata as m, json, os, sys
assert sys.version_info >= (3, 11)
assert os.path.samefile(sys.prefix, os.path.dirname(os.path.dirname(sys.executable)))
print(json.dumps({(d.metadata["Name"] or "").lower().replace("_", "-"): d.version
                  for d in m.distributions()}))
"""


def prepare(root: Path = ROOT) -> str:
    """Make, update or repair ``root``/.venv as needed, and return the path of its Python."""
    requirements = (root / "requirements.txt").read_text(encoding="utf-8")
    if re.search(r"^jupyter-book\s*(==|>=|~=)\s*2", requirements, flags=re.M):
        sys.exit(f"requirements.txt asks for Jupyter Book 2. {_JUPYTER_BOOK_2}")
    place = hashlib.sha256(os.fsencode(root)).hexdigest()
    contents = hashlib.sha256(requirements.encode() + (root / "pyproject.toml").read_bytes())
    wanted = f"{place} {contents.hexdigest()}"

    venv = root / ".venv"
    with _one_at_a_time(root):
        versions = _open(venv, pins(requirements))
        python, stamp = _python(venv), venv / _STAMP
        found = stamp.read_text(encoding="utf-8") if stamp.exists() else None
        if found == wanted and pins(requirements).items() <= versions.items():
            return python

        if versions.get("jupyter-book", "").startswith("2"):
            _say(f"Found Jupyter Book 2 in .venv, and replacing it. {_JUPYTER_BOOK_2}")
        if "pip" not in versions and _run(python, ["ensurepip"], root):
            sys.exit("Could not add pip to .venv. On Debian or Ubuntu, get python3-venv.")
        # pip would trust packages left half-written, and scripts that name the folder's old place.
        repair = ["--force-reinstall"] if found and not found.startswith(place) else []
        doing = "Repairing" if repair else "Installing the packages into"
        _say(f"{doing} .venv, which can take a few minutes ...")
        stamp.write_text("unfinished", encoding="utf-8")
        options = ["--disable-pip-version-check", *repair, "-r", "requirements.txt"]
        if status := _run(python, ["pip", "install", *options], root):
            if status > 0 and found:  # pip gave up in good order, so what worked still does.
                stamp.write_text(found, encoding="utf-8")
            elif status > 0:
                stamp.unlink()
            sys.exit("pip could not finish; its reason is above. Mend that and try again.")
        stamp.write_text(wanted, encoding="utf-8")
        return python


def pins(requirements: str) -> dict[str, str]:
    """Each package's version, from the text of a requirements file."""
    return dict(re.findall(r"^([\w-]+)==(\S+)", requirements, flags=re.M))


def variables(python: str, root: Path = ROOT) -> dict[str, str]:
    """The environment for a command: that Python first, and UTF-8 whatever the locale."""
    return os.environ | {
        "PATH": os.pathsep.join([os.path.dirname(python), os.environ.get("PATH", os.defpath)]),
        "PYTHONPATH": str(root),
        "PYTHONUTF8": "1",
        "JUPYTER_PREFER_ENV_PATH": "1",
    }


def _open(venv: Path, pinned: dict[str, str]) -> dict[str, str]:
    """What ``venv`` holds, once it is made. One that cannot serve is left alone."""
    empty = venv.is_dir() and not any(venv.iterdir())
    if empty or not os.path.lexists(venv):
        _say("Making .venv ...")
        base = getattr(sys, "_base_executable", sys.executable)
        if _run(base, ["venv", "--without-pip", str(venv)], venv.parent):
            sys.exit("Could not make .venv. The reason is above.")
        return {}

    advice = "It is untouched. Rename it, and run this command again to get a new one."
    versions = _versions(_python(venv))
    if versions is None:
        sys.exit(f".venv is no working environment of Python 3.11 or newer. {advice}")
    if not (venv / _STAMP).exists():
        for name, version in pinned.items():
            if versions.get(name, version) != version:
                clash = f"holds {name} {versions[name]}, where the book needs {version}"
                sys.exit(f".venv is your own, and {clash}. {advice}")
    return versions


@contextmanager
def _one_at_a_time(root: Path) -> Iterator[None]:
    """Two pips in one folder would spoil it. The system frees this lock if its holder dies."""
    (root / "_build").mkdir(exist_ok=True)
    with (root / "_build" / "venv.lock").open("ab") as file:
        seconds = 0
        while not _lock(file):
            time.sleep(1)
            seconds += 1
            if seconds == 2:
                _say("Waiting for another command, which is installing the packages ...")
        yield


def _lock(file: IO[bytes]) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _python(venv: Path) -> str:
    return str(venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


def _versions(python: str) -> dict[str, str] | None:
    """What that Python has installed, or None if it will not do."""
    try:
        done = subprocess.run([python, "-I", "-c", _LIST_VERSIONS], capture_output=True)
        return dict(json.loads(done.stdout))
    except (OSError, ValueError):
        return None


def _run(python: str, module: list[str], root: Path) -> int:
    command = [python, "-m", *module]
    return subprocess.run(command, cwd=root, env=variables(python, root)).returncode


def _say(message: str) -> None:
    print(message, flush=True)
