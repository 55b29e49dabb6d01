"""The helper as a wheel, for the notebook archive and the coursework."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from .environment import pins

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = (ROOT / "lsq_helpers", ROOT / "lsq_checker", ROOT / "chapters" / "lsq_exercises")


def fingerprint() -> str:
    """A digest that changes whenever the helper, or a version that it runs on, does."""
    # The figures' script changes no result, and the site loads its own copy.
    files = [path for package in PACKAGES for path in package.rglob("*")]
    sources = [path for path in files if path.suffix not in (".pyc", ".js")]
    digest = hashlib.sha256()
    for path in [*sorted(sources), ROOT / "pyproject.toml", ROOT / "requirements.txt"]:
        if path.is_file():
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def build_wheel(folder: Path) -> Path:
    """Build the wheel into ``folder``, with no network, and return its path."""
    with tempfile.TemporaryDirectory() as scratch:
        # setuptools litters the folder it builds in, and ships whatever an old build left there.
        litter = shutil.ignore_patterns("__pycache__")
        for package in PACKAGES:
            shutil.copytree(package, scratch / package.relative_to(ROOT), ignore=litter)
        shutil.copy(ROOT / "pyproject.toml", scratch)
        script = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
        done = subprocess.run([sys.executable, "-c", script], cwd=scratch, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"The wheel did not build:\n{done.stderr.decode(errors='replace')}")
        (wheel,) = Path(scratch, "dist").glob("*.whl")
        folder.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copy(wheel, folder))


def pinned(*names: str) -> list[str]:
    """The lines of requirements.txt for these packages, such as ``["numpy==2.4.6"]``."""
    versions = pins((ROOT / "requirements.txt").read_text(encoding="utf-8"))
    return [f"{name}=={versions[name]}" for name in names]


def helper_pins() -> list[str]:
    """The tested versions of everything that the helper depends on."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return pinned(*(re.split(r"[<>=]", needed)[0] for needed in project["dependencies"]))
