import functools
import json
import re
import zipfile
from pathlib import Path
from threading import Event

import pytest
from coursework_files import DATA, code_cell, text_cell

from coursework import DEFAULT_SEED, Limits
from coursework.__main__ import main
from coursework.grading import process, runtime
from coursework.grading.launchers import Ordinary
from coursework.grading.result import Result
from coursework.grading.scoring import Grader
from coursework.handout import master, notebooks
from coursework.handout.build import build
from coursework.intake.submissions import read_notebook


@pytest.fixture(scope="session", autouse=True)
def kept_apart(tmp_path_factory):
    """No test keeps a hand-out among the instructor's, or finds one of theirs."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LSQ_KEPT", str(tmp_path_factory.mktemp("kept é")))
        yield


class _Handouts(dict):
    def __missing__(self, name):
        self[name] = build(master.read(name), DEFAULT_SEED)
        return self[name]


@pytest.fixture(scope="session")
def handouts():
    """Each assignment's, at the default seed, made when it is first asked for."""
    return _Handouts()


@pytest.fixture(scope="session")
def notebook(handouts):
    """notebook(name, "student" or "solution", *extra code cells) -> the notebook as a dict."""

    @functools.cache
    def text(name, kind):
        return notebooks.notebook(master.read(name), handouts[name], solved=kind == "solution")

    def read(name, kind, *extra):
        data = json.loads(text(name, kind))
        data["cells"] += map(code_cell, extra)
        return data

    return read


@pytest.fixture(scope="session")
def cells(notebook):
    """The same as cells. Unless `checked`, only the values at the end count."""

    def read(name, kind, *extra, checked=True):
        data = notebook(name, kind)
        dropped = () if checked else ("check", "summary")
        own = [cell for cell in data["cells"] if cell["metadata"]["lsq"]["kind"] not in dropped]
        text = json.dumps({"cells": [*own, *map(code_cell, extra)]})
        return read_notebook("", text.encode()).cells

    return read


@pytest.fixture(scope="session")
def contained(handouts):
    """contained(name, cells) -> the Result, just as `grade` gets it."""

    def grade(name, cells, limits=None):
        return Grader(handouts[name], runtime.prepare(), limits or Limits(), Event()).grade(cells)

    return grade


@pytest.fixture
def worker():
    with process.started(Ordinary(), Limits(), Event()) as started:
        yield started


@pytest.fixture
def quickly(handouts, worker):
    """quickly(name, cells) -> the Result, from the same worker in ordinary Python."""

    def grade(name, cells, variant=0):
        grader = Grader(handouts[name], Ordinary(), Limits(), Event())
        return grader.result(grader.run(worker, cells, variant), cells, variant)

    return grade


@pytest.fixture(scope="session")
def released_archive(tmp_path_factory):
    """The first release's assignment 1, whose written questions are q8 (12 points) and q9 (8)."""
    with zipfile.ZipFile(DATA / "coursework-before-students.zip") as sample:
        return Path(sample.extract("autograder.zip", tmp_path_factory.mktemp("released")))


@pytest.fixture(scope="session")
def work(released_archive):
    """work(points, *written answers) -> a notebook's text, to which `grade` gives those points."""
    questions = json.loads(zipfile.Path(released_archive, "outline.json").read_bytes())["questions"]

    def text(points, *answers, code=""):
        blank = "_Type your answer here, replacing this text._"
        answers = [*answers, blank, blank]
        cells = [code_cell("# Assignment 1-derive, version 1, seed 1")]
        for question in questions:
            cells.append(text_cell(question["prompt"]))
            if question["answer"]:
                cells.append(text_cell(answers.pop(0), "otter_answer_cell"))
            else:
                cells.append(code_cell(f'grader.check("{question["name"]}")'))
        cells += [text_cell("## Handing in"), code_cell("import checks\n\nchecks.summary()")]
        cells += [code_cell(code), code_cell(f"points = {points}")]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

    return text


@pytest.fixture
def grade(released_archive, tmp_path, monkeypatch):
    """grade(source, *options), in tmp_path and into `out`, without starting any notebook."""

    def pretend(_, cells, numbers):
        code = [cell.source for cell in cells if cell.kind == "code"]
        points = int(re.search(r"points = (\d+)", code[-1])[1])
        return Result("ok", checks={"q1": [{"about": "", "points": points, "passed": True}]})

    monkeypatch.setattr(Grader, "grade", pretend)
    monkeypatch.setattr(runtime, "prepare", lambda: None)
    monkeypatch.chdir(tmp_path)
    usual = ["grade", "1-derive", "--out", "out", "--archive", str(released_archive)]
    return lambda *words: main([*usual, *words])
