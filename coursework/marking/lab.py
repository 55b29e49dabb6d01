"""The command ``mark``: open JupyterLab on a grading folder, and add up the marks afterwards."""

import os
from pathlib import Path

import nbformat

from coursework import CourseworkError
from coursework.record import Folder, Record

from .totals import publish

_START = """\
# Click here and press Shift+Enter. Each mark is saved as you type it.
from coursework.marking.widget import Marker

Marker(".")"""


def graded(folder: Folder) -> Record:
    record = folder.load()
    if record is None:
        advice = f'Run grade with --out "{folder.path}" first, even if you have before.'
        raise CourseworkError(f"{folder.path} has no answers ready to mark. {advice}")
    if not record.outline.written or not any(student.answers for student in record.students):
        raise CourseworkError(f"{folder.path} has no written answers to mark.")
    return record


def open_lab(path: Path, options: list[str]) -> None:
    from jupyterlab.labapp import main

    folder = Folder(path.resolve())
    publish(folder, graded(folder))  # It refuses a faulty marks.csv, and flags changed answers.
    if not (folder.path / "mark.ipynb").exists():
        kernel = {"name": "python3", "display_name": "Python 3"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells.append(nbformat.v4.new_code_cell(_START))
        folder.write("mark.ipynb", nbformat.writes(notebook))

    print("In JupyterLab, run the one cell. To finish, choose File > Shut Down.", flush=True)
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parents[2])  # for the kernel
    place = [f"--ServerApp.root_dir={folder.path}", "--LabApp.default_url=/lab/tree/mark.ipynb"]
    main([*place, *options])  # type: ignore[no-untyped-call]
    print(publish(Folder(folder.path), graded(folder)))
