"""Pack a hand-out for Gradescope, with the grader and the Python that it contains notebooks in."""

import zipfile
from pathlib import Path

from coursework.grading import runtime
from tools.wheel import PACKAGES, ROOT, pinned

from .archive import Handout
from .kept import INNER

# Gradescope runs these two as root: the first once, the second for each submission.
_SETUP = """\
#!/usr/bin/env bash
set -e
# Gradescope's own Python may be too old, so uv fetches one.
apt-get update
apt-get install -y python3-pip
python3 -m pip install --target /autograder/uv uv
/autograder/uv/bin/uv venv --python 3.12 /autograder/venv
/autograder/uv/bin/uv pip install --python /autograder/venv -r /autograder/source/requirements.txt
"""
_RUN = """\
#!/usr/bin/env bash
cd /autograder/source
exec /autograder/venv/bin/python -m coursework.grading.gradescope /autograder
"""


def write(handout: Handout, path: Path) -> None:
    """``grade --archive`` reads this zip too."""
    needed = pinned("deno", "numpy", "psutil", "sympy")
    texts = {"setup.sh": _SETUP, "run_autograder": _RUN, "requirements.txt": "\n".join(needed)}
    # The quickest compression, since the runtime is 60 MB.
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(INNER, handout.to_zip(), zipfile.ZIP_STORED)
        for name, text in texts.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100755 << 16  # An ordinary file that may be run.
            archive.writestr(entry, text)
        for package in (ROOT / "coursework", *PACKAGES):
            for source in sorted(package.rglob("*.py")):
                archive.write(source, source.relative_to(package.parent))
        for file in sorted(runtime.prepare().folder.iterdir()):
            archive.write(file, f"runtime/{file.name}")
