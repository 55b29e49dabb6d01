import contextlib
import json
import re
import sys
import zipfile
from pathlib import Path

import pytest
from coursework_files import DATA, code_cell, text_cell
from otter.test_files import ExceptionTestFile

from coursework import DEFAULT_SEED
from coursework.__main__ import main
from coursework.grading import runner
from coursework.handout.build import build
from coursework.handout.outline import names
from tools.wheel import build_wheel


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    return build_wheel(tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="session")
def made(tmp_path_factory, wheel):
    """What `assign` writes, at the default seed."""
    out = tmp_path_factory.mktemp("cours é")
    for name in names():
        build(name, DEFAULT_SEED, wheel, out / name)
    return out


@pytest.fixture(scope="session")
def notebook(made):
    """notebook(name, kind, *extra code cells) -> the notebook as a dict."""

    def read(name, kind, *extra):
        data = json.loads((made / name / kind / f"{name}.ipynb").read_text(encoding="utf-8"))
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        data["cells"] += [blank | {"source": s, "id": f"x{i}"} for i, s in enumerate(extra)]
        return data

    return read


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

    def run(code, *_):
        points = int(re.search(r"points = (\d+)", code[-1])[1])
        return runner.Result("ok", checks={"q1": [{"about": "", "points": points, "passed": True}]})

    monkeypatch.setattr(runner, "run", run)
    monkeypatch.chdir(tmp_path)
    usual = ["grade", "1-derive", "--out", "out", "--archive", str(released_archive)]
    return lambda *words: main([*usual, *words])


class Session:
    """A notebook run in this process and marked by otter: far quicker than starting a kernel."""

    def __init__(self, folder: Path, kind: str):
        self.home = folder / "solution"
        (path,) = (folder / kind).glob("*.ipynb")
        cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
        code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        self.code = [source for source in code if "grader" not in source]
        self.modules = {}
        self.names = {"display": lambda shown: None, "__name__": "__main__"}
        with self._inside():
            for source in self.code:
                exec(source, self.names)

    def mark(self, change="", questions=None):
        """{question: otter's results}, with the code `change` run after the last cell."""
        before, results = dict(self.names), {}
        with self._inside():
            try:
                exec(change, self.names)
                for path in sorted((self.home / "tests").glob("q*.py")):
                    if questions is None or path.stem in questions:
                        results[path.stem] = ExceptionTestFile.from_file(str(path))
                        results[path.stem].run(self.names)
            finally:
                self.names.clear()
                self.names.update(before)
        return results

    def has_full_marks(self, change, question):
        """Like `mark`, for the hidden checks of one question, but it stops at the first failure."""
        checks = ExceptionTestFile.from_file(str(self.home / "tests" / f"{question}.py")).test_cases
        names = dict(self.names)
        with self._inside():
            exec(change, self.names)
            try:
                for check in checks:
                    if check.hidden:
                        check.body.call_func(self.names)
                return True
            except Exception:
                return False
            finally:
                self.names.update(names)

    @contextlib.contextmanager
    def _inside(self):
        sys.path.insert(0, str(self.home))
        sys.modules.update(self.modules)
        try:
            yield
        finally:
            sys.path.remove(str(self.home))
            own = {"checks", "marking", "reference"} & set(sys.modules)
            self.modules = {name: sys.modules.pop(name) for name in own}


@pytest.fixture(scope="session")
def run_notebook():
    return Session


@pytest.fixture(scope="session")
def solutions(made):
    return {name: Session(made / name, "solution") for name in names()}
