"""The two ways to start the worker: contained, which is the rule, and in ordinary Python."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from deno import find_deno_bin

ROOT = Path(__file__).resolve().parents[2]
STANDARD_LIBRARY = "python_stdlib.zip"
_WORKER = "coursework.grading.worker.serve"
# Deno grants nothing unless asked, but for imports. Reading is given up before any cell runs.
_CONFINED = [
    *("--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock", "--no-code-cache"),
    *(f"--deny-{power}" for power in ("write", "net", "env", "run", "ffi", "sys", "import")),
]


@dataclass(frozen=True)
class Contained:
    """The book's Pyodide under Deno. ``folder`` is from ``runtime.prepare``."""

    folder: Path
    entry: tuple[str, str] = (_WORKER, "serve")
    # Found once, here: the search reads sysconfig, whose first use is not safe between threads.
    deno: str = field(default_factory=find_deno_bin)

    def command(self) -> list[str]:
        archives = sorted(path.name for path in self.folder.glob("*.zip"))
        archives.remove(STANDARD_LIBRARY)
        readable = str(self.folder).replace(",", ",,")  # One comma would part two paths.
        options = [*_CONFINED, f"--allow-read={readable}"]
        script = str(self.folder / "launch.js")
        return [self.deno, "run", *options, script, *self.entry, *archives]

    def environment(self, scratch: Path) -> dict[str, str]:
        """Nothing of the instructor's, and no storage that another run shares."""
        own = dict.fromkeys(("DENO_DIR", "TMPDIR", "TEMP", "TMP", "HOME"), str(scratch))
        windows = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
        return own | windows | {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


@dataclass(frozen=True)
class Ordinary:
    """This Python, with its packages, and with all the rights of whoever runs it."""

    module: str = _WORKER

    def command(self) -> list[str]:
        return [sys.executable, "-m", self.module]

    def environment(self, scratch: Path) -> dict[str, str]:
        paths = [str(ROOT), os.environ.get("PYTHONPATH")]
        return {
            **os.environ,
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch)),
            **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
            "PYTHONPATH": os.pathsep.join(filter(None, paths)),
            "PYTHONUTF8": "1",
            "MPLBACKEND": "agg",
            # A forgotten `pip install` must not change the instructor's packages.
            "PIP_DRY_RUN": "1",
            "PIP_NO_INDEX": "1",
        }


Launcher = Contained | Ordinary
