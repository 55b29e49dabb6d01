"""Write the student's notebook and the solution. docs/formats.md describes their cells."""

import base64
import io
import json
import re
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from . import solutions
from .archive import Handout
from .checks.notebook import CONTENTS, DATA
from .master import Master, Part
from .outline import PLACEHOLDER, Outline, Question, derivation_cell

FORMAT = 2
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_LOCKED = ("text", "setup", "statement", "check", "summary")
_TOTALS = re.compile(r"\*\*Points\b[^*]*\*\*(\s+Questions?\s[^.]*\.)*")
_SETUP = """\
# Assignment {stamp} (edition {stamp.edition})
# Run this cell first. It unpacks the data and the visible checks, as the package `checks`.
import base64, io, sys, tempfile, zipfile

if "checks" not in sys.modules:
    sys.path.insert(0, tempfile.mkdtemp())
    zipfile.ZipFile(io.BytesIO(base64.b64decode("{packed}"))).extractall(sys.path[0])
import checks"""
_NUMBER = """\
**Before you start.** Open this file on the book's page *Your assignment*, or in JupyterLab with the
book's helper installed. Then enter your student number. It picks the numbers that you work with,
and that you are marked on."""
_CLOSING = """\
## Handing in

Look over what is still unanswered, and hand in this notebook file alone. Marking runs every cell
again, with numpy, sympy and `lsq_helpers`, for at most two minutes unless you are told otherwise.
Your functions are marked as they stand after the last cell. Any other answer keeps the points that
it has when its question is checked, even if you use its name again further down. If Python stops
or runs out of time, only the code checked before then has points."""


def notebook(master: Master, handout: Handout, *, solved: bool) -> str:
    """The text of an .ipynb file. The solution is that of student number 0."""
    outline = handout.outline
    opening, *parts = master.parts
    setup = _SETUP.format(stamp=outline.stamp, packed=_package(handout))
    if any(question.derivation for question in outline.questions):
        setup += "\nfrom lsq_helpers.proofs import check_steps"
    cells = [
        _cell("text", _with_totals(opening.source, outline)),
        _cell("setup", setup),
        _cell("text", _NUMBER),
        _cell("number", f'checks.student_number("{"0" if solved else ""}")'),
    ]
    for part in parts:
        cells += _cells(part, handout, solved)
    cells += [_cell("text", _CLOSING), _cell("summary", "checks.summary(globals())")]
    for number, cell in enumerate(cells):
        cell["id"] = f"lsq-{number}"
    about = {
        "format": FORMAT,
        "stamp": f"{outline.stamp} (edition {outline.stamp.edition})",
        "name": outline.stamp.name,
        "variants": len(handout.variants),
        "questions": [
            {"name": q.name, "title": q.title, "points": q.points, "kind": _kind(q)}
            for q in outline.questions
        ],
    }
    metadata = {"kernelspec": _KERNEL, "lsq": about}
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False) + "\n"


def _cells(part: Part, handout: Handout, solved: bool) -> list[dict[str, Any]]:
    question = part.question
    if part.kind == "checks":
        return [_cell("check", f'checks.check("{question}", globals())', question)]
    if part.kind == "answer":
        text = handout.variants[0].answers[question] if solved else PLACEHOLDER
        return [_cell("answer", text, question)]
    if part.kind == "code":
        blank = solutions.blanked(part.source)
        source = solutions.solved(part.source) if solved else blank
        return [_cell("code", source, question, blank=blank)]
    if part.kind != "derivation":
        return [_cell(part.kind, part.source, question)]

    tasks = [variant.tasks[question] for variant in handout.variants]
    blank = _first_lines({task.start for task in tasks})
    source = derivation_cell(question, tasks[0].lines if solved else blank)
    pad = _cell("derivation", source, question, blank=blank, given=[t.given for t in tasks])
    if not any(task.statement for task in tasks):
        return [pad]
    texts = [task.statement for task in tasks]
    return [_cell("statement", f'checks.statement("{question}")', question, texts=texts), pad]


def _first_lines(starts: set[str]) -> str:
    """A derivation opens with its start, if every variant has the same one."""
    if len(starts) > 1:
        return "..."
    (start,) = starts
    return f"{start}\n..." if "=" in start else f"{start}\n= ..."


def _cell(kind: str, source: str, question: str = "", **more: object) -> dict[str, Any]:
    metadata: dict[str, Any] = {"lsq": {"kind": kind, **more}}
    if question:
        metadata["lsq"]["question"] = question
    if kind in _LOCKED:
        metadata |= {"editable": False, "deletable": False}
    if kind == "setup":
        metadata["jupyter"] = {"source_hidden": True}
    if kind == "answer":
        metadata["lsq_answer"] = True
    cell = {"metadata": metadata, "source": source.splitlines(keepends=True)}
    if kind in ("text", "answer"):
        return {"cell_type": "markdown"} | cell
    return {"cell_type": "code", "execution_count": None, "outputs": []} | cell


def _package(handout: Handout) -> str:
    """The package ``checks``, with the data and all else that is visible, as a zip in base 64."""
    contents = {
        "checks": [asdict(check) for check in handout.checks if not check.points],
        "variants": [
            {q: {"given": task.given, "statement": task.statement} for q, task in v.tasks.items()}
            for v in handout.variants
        ],
    }
    sources = sorted(Path(__file__).with_name("checks").glob("*.py"))
    files = {path.name: path.read_bytes() for path in sources}
    files |= {CONTENTS: json.dumps(contents, indent=1).encode(), DATA: handout.data}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            # LZMA looks far enough back to notice the rows that variants share.
            archive.writestr(zipfile.ZipInfo(f"checks/{name}"), content, zipfile.ZIP_LZMA)
    return base64.b64encode(file.getvalue()).decode()


def _kind(question: Question) -> str:
    if question.answer:
        return "written"
    return "derivation" if question.derivation else "code"


def _with_totals(opening: str, outline: Outline) -> str:
    ways = {
        "code": "by hidden checks, with partial credit",
        "derivation": "by the checker, step by step",
        "written": "by hand",
    }
    said = f"**Points: {outline.total}.**"
    for kind, way in ways.items():
        group = [question for question in outline.questions if _kind(question) == kind]
        numbers = [int(question.name[1:]) for question in group]
        points = sum(question.points for question in group)
        worth = "(1 point)" if points == 1 else f"({points} points)"
        if len(numbers) == 1:
            said += f" Question {numbers[0]} {worth} is marked {way}."
        elif numbers:
            said += f" Questions {_listed(numbers)} {worth} are marked {way}."
    replaced, stated = _TOTALS.subn(said, opening, count=1)
    return replaced if stated else f"{opening}\n\n{said}"


def _listed(numbers: list[int]) -> str:
    first, last = numbers[0], numbers[-1]
    if len(numbers) > 2 and numbers == [*range(first, last + 1)]:
        return f"{first} to {last}"
    return f"{', '.join(map(str, numbers[:-1]))} and {last}"
