"""Deno, and the third-party JavaScript that it fetches by the lock file and then keeps.

``python -m tools.deno ARGUMENTS`` runs Deno in web/, such as ``task check`` or ``task format``.
"""

import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

from deno import find_deno_bin
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[1]
WEB = ROOT / "web"
LOCK = WEB / "deno.lock"
MODULES = WEB / "node_modules"


def executable() -> str:
    """The path of the Deno that pip installed."""
    return str(find_deno_bin())


def variables() -> dict[str, str]:
    """The environment for Deno: no look for updates, and no setting meant for Node."""
    kept = {name: value for name, value in os.environ.items() if name != "NODE_ENV"}
    return kept | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


@cache
def packages() -> Path:
    """The folder of the locked packages, which are fetched if they are not yet there."""
    wanted = hashlib.sha256(LOCK.read_bytes() + (WEB / "package.json").read_bytes()).hexdigest()
    stamp = MODULES / "installed.txt"
    MODULES.mkdir(exist_ok=True)
    with FileLock(MODULES / "install.lock"):
        if stamp.exists() and stamp.read_text(encoding="utf-8") == wanted:
            return MODULES
        command = [executable(), "install", "--frozen", "--quiet"]
        done = subprocess.run(
            command, cwd=WEB, env=variables(), capture_output=True, encoding="utf-8"
        )
        if done.returncode:
            cause = done.stderr.strip().partition("\n")[0].removeprefix("error: ")
            sys.exit(f"The book's JavaScript packages need a network once, to be fetched: {cause}")
        stamp.write_text(wanted, encoding="utf-8")
    return MODULES


if __name__ == "__main__":
    if sys.argv[1:2] == ["task"]:
        packages()
    sys.exit(subprocess.run([executable(), *sys.argv[1:]], cwd=WEB, env=variables()).returncode)
