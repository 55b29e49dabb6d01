"""Time `grade` on a class of 30, beside otter's own runner: python -m tools.benchmarks.grading"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from coursework import DEFAULT_SEED, Limits
from coursework.grading.runner import default_jobs
from coursework.handout.build import build
from coursework.handout.outline import names
from tools.wheel import ROOT, build_wheel


def write_class(made: Path, name: str, folder: Path, size: int) -> None:
    """Every notebook is a full solution, which is the most work to grade, and no two are equal."""
    folder.mkdir()
    for number in range(size):
        notebook = json.loads((made / "solution" / f"{name}.ipynb").read_text(encoding="utf-8"))
        notebook["cells"][-1]["source"].append(f"  # student {number}")
        (folder / f"student {number}.ipynb").write_text(json.dumps(notebook), encoding="utf-8")


def run(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], cwd=ROOT, check=True, capture_output=True)


def time_grade(name: str, folder: Path, out: Path) -> tuple[float, list[float]]:
    """The seconds that the whole command takes, and the scores."""
    start = time.perf_counter()
    run("coursework", "grade", name, folder, "--out", out)
    with open(out / "students.csv", encoding="utf-8-sig", newline="") as file:
        return time.perf_counter() - start, [
            float(row["automatic"]) for row in csv.DictReader(file)
        ]


def time_otter(archive: Path, folder: Path) -> tuple[float, list[float]]:
    """The same for `otter run` on each notebook, as many at a time as `grade` runs."""

    def score(notebook: Path) -> float:
        with tempfile.TemporaryDirectory() as out:
            run("otter", "run", "-a", archive, "-o", out, notebook)
            tests = json.loads(Path(out, "results.json").read_bytes())["tests"]
        return float(sum(test.get("score", 0) for test in tests))

    start = time.perf_counter()
    with ThreadPoolExecutor(default_jobs(Limits())) as pool:
        scores = list(pool.map(score, folder.iterdir()))
    return time.perf_counter() - start, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every assignment")
    parser.add_argument("--size", type=int, default=30, help="students in the class")
    options = parser.parse_args()
    print(f"{options.size} notebooks, {default_jobs(Limits())} at a time\n")
    print("| Assignment | grade | grade again | otter run |\n| --- | --- | --- | --- |")
    for name in options.names or names():
        with tempfile.TemporaryDirectory() as scratch:
            made, folder, out = Path(scratch), Path(scratch, "class"), Path(scratch, "out")
            full = build(name, DEFAULT_SEED, build_wheel(made), made).maximum
            write_class(made, name, folder, options.size)
            runs = [time_grade(name, folder, out) for _ in range(2)]
            runs.append(time_otter(made / "autograder.zip", folder))
        if any(scores != [full] * options.size for _, scores in runs):
            sys.exit(f"Not every solution to {name} got full marks: {runs}")
        print(f"| {name} |", *(f"{seconds:.0f} s |" for seconds, _ in runs), flush=True)


if __name__ == "__main__":
    main()
