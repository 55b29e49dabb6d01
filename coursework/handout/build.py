"""Make the student's folder, the solution and the autograder archive from a master."""

import json
import runpy
import shutil
import tempfile
import zipfile
from dataclasses import asdict
from pathlib import Path

import nbformat
import numpy as np
import otter.assign
import yaml

from tools.wheel import helper_pins, pinned

from . import master
from .outline import Outline

_HERE = Path(__file__).parent
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Where Gradescope unpacks the archive's files before it builds the environment.
_GRADESCOPE_FILES = "/autograder/source/files"
_ENTRY = '''\
"""Gradescope runs this."""

import sys
from pathlib import Path

home = Path("/autograder")
sys.path.insert(0, str(home / "source"))
from coursework.grading import gradescope

gradescope.main(home)
'''
# Otter runs this file last. It carries no points.
_SETTLE = """\
from otter.test_files import test_case

OK_FORMAT = False
name = "hand-out"


@test_case(points=0, hidden=False, failure_message="the notebook comes from this hand-out.")
def test_handout(env):
    import sys

    sys.path.insert(0, "../source")
    from coursework.grading import gradescope

    gradescope.settle(env)
"""


def build(name: str, seed: int, wheel: Path, out: Path) -> Outline:
    """Write student/, student.zip, solution/ and autograder.zip into ``out``, which has none."""
    source = master.read(name, seed)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch).resolve()
        shutil.copy(wheel, work)
        for copy in ("checks.py", "marking.py"):
            shutil.copy(_HERE / "checks.py", work / copy)
        (work / "reference.py").write_text(source.reference, encoding="utf-8")
        np.savez(work / "data.npz", **runpy.run_path(str(work / "reference.py"))["data"]())

        cells = [_configuration(source.outline, wheel), *source.cells]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
        nbformat.write(notebook, work / f"{name}.ipynb")
        otter.assign.main(str(work / f"{name}.ipynb"), str(work / "made"), no_run_tests=True)

        student, solution = work / "made" / "student", work / "made" / "autograder"
        _add_instructions(student, name, wheel)
        (archive,) = solution.glob("*.zip")
        out.mkdir(parents=True, exist_ok=True)
        _finish_archive(archive, out / "autograder.zip", source.outline)
        for unneeded in ("requirements.txt", "otter_config.json", wheel.name, archive.name):
            (solution / unneeded).unlink()
        shutil.copytree(student, out / "student")
        shutil.copytree(solution, out / "solution")
        shutil.make_archive(str(out / "student"), "zip", student)
    return source.outline


def _configuration(outline: Outline, wheel: Path) -> object:
    needed = [*helper_pins(), *pinned("psutil"), f"{_GRADESCOPE_FILES}/{wheel.name}"]
    settings = {
        "name": str(outline.stamp),
        "init_cell": False,
        "export_cell": False,
        "strip_solutions_from_all_cells": True,
        "tests": {"files": True, "ok_format": False},
        "files": ["checks.py", "data.npz", wheel.name],
        "autograder_files": ["marking.py", "reference.py"],
        "requirements": needed,
        "python_version": "3.11",
        "generate": {"show_hidden": True},
    }
    return nbformat.v4.new_raw_cell("# ASSIGNMENT CONFIG\n" + yaml.safe_dump(settings))


def _finish_archive(made: Path, path: Path, outline: Outline) -> None:
    """Otter's archive, with this package in it, so that it marks as ``grade`` does."""
    with zipfile.ZipFile(made) as theirs, zipfile.ZipFile(path, "x") as archive:
        settings = json.loads(theirs.read("otter_config.json"))
        del settings["assignment_name"]  # Otter would look for it only in the metadata.
        ours = {
            path.relative_to(_HERE.parents[1]).as_posix(): path.read_text(encoding="utf-8")
            for path in _HERE.parent.rglob("*.py")
        }
        ours |= {"run_otter.py": _ENTRY, "tests/settle.py": _SETTLE}
        ours["otter_config.json"] = json.dumps(settings, indent=1)
        ours["outline.json"] = json.dumps(asdict(outline), indent=1)
        for entry in theirs.infolist():
            if entry.filename not in ours:
                archive.writestr(entry, theirs.read(entry))
        for name, text in ours.items():
            archive.writestr(name, text)


def _add_instructions(student: Path, name: str, wheel: Path) -> None:
    needed = [*helper_pins(), *pinned("ipykernel", "jupyterlab", "otter-grader"), f"./{wheel.name}"]
    (student / "requirements.txt").write_text("\n".join(needed) + "\n", encoding="utf-8")
    text = (_HERE / "student-readme.md").read_text(encoding="utf-8")
    (student / "README.md").write_text(text.replace("NAME", name), encoding="utf-8")
