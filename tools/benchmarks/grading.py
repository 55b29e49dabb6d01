"""Time `grade` on a class of 30, beside otter's own runner: python -m tools.benchmarks.grading

The peer is not among the requirements: python -m pip install otter-grader==7.0.0
"""

import argparse
import ast
import csv
import json
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from coursework import DEFAULT_SEED, Limits
from coursework.grading import runtime
from coursework.grading.process import default_jobs
from coursework.handout import master, notebooks
from coursework.handout.archive import Handout
from coursework.handout.build import build
from coursework.handout.outline import derivation_cell, names
from tools.wheel import ROOT


def write_class(solution: str, handout: Handout, folder: Path, size: int) -> None:
    """Every notebook is a full solution, which is the most work to grade, on its own variant."""
    folder.mkdir()
    for number in range(size):
        notebook = json.loads(solution)
        tasks = handout.variants[number % len(handout.variants)].tasks
        for cell in notebook["cells"]:
            about = cell["metadata"]["lsq"]
            if about["kind"] == "number":
                cell["source"] = f'checks.student_number("{number}")'
            elif about["kind"] == "derivation":
                cell["source"] = derivation_cell(about["question"], tasks[about["question"]].lines)
        (folder / f"student {number}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


def write_for_otter(handout: Handout, path: Path) -> None:
    """The same checks as otter's tests. It has no way to mark the derivations."""
    seeds = [variant.seed for variant in handout.variants]
    chosen = f"from checks.notebook import _variant as VARIANT\nSEED = {seeds}[VARIANT]\n"
    tests: dict[str, str] = {}
    for check in handout.checks:
        (function,) = ast.parse(check.source).body
        assert isinstance(function, ast.FunctionDef)
        names = "import checks, reference, numpy as np; given = checks.load()"
        function.body[:1] = ast.parse(names).body
        opening = "from otter.test_files import test_case\nOK_FORMAT = False\n"
        tests.setdefault(check.question, f"{opening}name = {check.question!r}\n")
        tests[check.question] += f"@test_case(points={check.points})\n{ast.unparse(function)}\n"
    with zipfile.ZipFile(path, "x") as archive:
        archive.writestr("otter_config.json", "{}")
        archive.writestr("files/reference.py", chosen + handout.reference)
        for question, source in tests.items():
            archive.writestr(f"tests/{question}.py", source)


def run(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=True, capture_output=True)


def by_grade(name: str, archive: Path, folder: Path, out: Path) -> list[float]:
    run("coursework", "grade", name, folder, "--out", out, "--archive", archive)
    with open(out / "students.csv", encoding="utf-8-sig", newline="") as file:
        return [float(row["automatic"]) for row in csv.DictReader(file)]


def by_otter(archive: Path, folder: Path) -> list[float]:
    """`otter run` on each notebook, as many at a time as `grade` runs."""

    def score(notebook: Path) -> float:
        with tempfile.TemporaryDirectory() as out:
            run("otter", "run", "-a", archive, "-o", out, notebook)
            tests = json.loads(Path(out, "results.json").read_bytes())["tests"]
        return float(sum(test.get("score", 0) for test in tests))

    with ThreadPoolExecutor(default_jobs(Limits())) as pool:
        return list(pool.map(score, folder.iterdir()))


def timed(grader: Callable[[], list[float]], full: int, size: int) -> float:
    """The seconds that it takes, provided that everyone gets full marks."""
    start = time.perf_counter()
    scores = grader()
    if scores != [full] * size:
        sys.exit(f"Not every solution got {full}: {scores}")
    return time.perf_counter() - start


def measure(name: str, size: int, with_peer: bool, scratch: Path) -> str:
    source = master.read(name)
    handout, folder = build(source, DEFAULT_SEED), scratch / "class"
    write_class(notebooks.notebook(source, handout, solved=True), handout, folder, size)
    ours, theirs = scratch / "ours.zip", scratch / "theirs.zip"
    ours.write_bytes(handout.to_zip())
    grade = partial(by_grade, name, ours, folder, scratch / "out")
    first, again = (timed(grade, handout.outline.maximum, size) for _ in range(2))
    row = f"| {name} | {first:.0f} s | {first / size:.2f} s | {again:.0f} s |"
    if not with_peer:
        return f"{row} | |"
    write_for_otter(handout, theirs)
    peer = timed(partial(by_otter, theirs, folder), sum(c.points for c in handout.checks), size)
    return f"{row} {peer:.0f} s | {first / peer:.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every assignment")
    parser.add_argument("--size", type=int, default=30, help="students in the class")
    parser.add_argument("--alone", action="store_true", help="leave otter out")
    options = parser.parse_args()
    runtime.prepare()
    print(f"{options.size} notebooks, {default_jobs(Limits())} at a time\n")
    print("| Assignment | grade | for each | grade again | otter run | ratio |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in options.names or names():
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(name, options.size, not options.alone, Path(scratch)), flush=True)


if __name__ == "__main__":
    main()
