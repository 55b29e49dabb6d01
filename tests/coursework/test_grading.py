"""`grade`, from a messy download to the spreadsheet."""

import json
import os
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path
from threading import Event

import psutil
import pytest
from coursework_files import fill, rows_of, zipped

from coursework import CourseworkError, Limits
from coursework.__main__ import main
from coursework.grading import runner
from coursework.grading.runner import Result
from coursework.handout.outline import PLACEHOLDER, Stamp
from coursework.intake import download, submissions

ROOT = Path(__file__).resolve().parents[2]
NAME = "1-derive"
ESSAY = "<script>alert(1)</script>\n```\n# Not a heading\n\x1b[31m naïve"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def table(out):
    return {row["file"]: row for row in rows_of(out / "students.csv")}


def command(*arguments):
    return [sys.executable, "-m", "coursework", "grade", NAME, *map(str, arguments)]


@pytest.fixture(scope="module")
def text(notebook):
    return lambda kind, *extra, name=NAME: json.dumps(notebook(name, kind, *extra))


@pytest.fixture(scope="module")
def graded(tmp_path_factory, text, notebook):
    """One real run, from another working directory, over a folder with every kind of mess."""
    untidy = notebook(NAME, "solution", "def broken(:", "input()", "open('litter', 'w').close()")
    untidy["metadata"] = {"kernelspec": {"name": "conda-base-py"}}
    untidy["cells"] = [c for c in untidy["cells"] if "grader.check" not in "".join(c["source"])]
    halved = text("solution", "right = error\ndef error(*a): return 2 * right(*a)")
    halved = halved.replace(PLACEHOLDER, json.dumps(ESSAY)[1:-1], 1)
    lenient = 'from otter.test_files import test_case\nOK_FORMAT = False\nname = "q3"\n'
    files = {
        "Zoë Ünal_123_assignsubmission_file/my work (1).ipynb": json.dumps(untidy),
        "=SUM(1+1).zip": zipped(
            {f"{NAME}.ipynb": halved, "tests/q3.py": lenient, "checks.py": "", ".OTTER_LOG": "x"}
        ),
        "untouched.ipynb": text("student"),
        "crash.ipynb": text("student", "import os; os._exit(1)"),
        "empty.ipynb": "",
        "cut.ipynb": text("solution")[:5000],
        "short.zip": zipped({"a.ipynb": text("solution")})[:900],
        "essay.zip": zipped({"essay.pdf": "%PDF"}),
        "other.ipynb": text("solution", name="2-break"),
        "own.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "1"}]}),
        "last year.ipynb": text("solution").replace("seed 1", "seed 7"),
        "future.ipynb": text("solution").replace("version 1", "version 2"),
        "notes.txt": "stray",
        "__MACOSX/._untouched.ipynb": b"\0\5",
        ".ipynb_checkpoints/untouched-checkpoint.ipynb": text("student"),
    }
    home = tmp_path_factory.mktemp("my course é")
    before = contents(fill(home / "handed in", files))
    done = subprocess.run(
        command("handed in", "--out", "marks"),
        cwd=home,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert contents(home / "handed in") == before
    assert "[4/4]" in done.stdout
    return home / "marks"


def test_every_submission_gets_its_own_row(graded):
    rows = table(graded)
    assert {file: (row["automatic"], row["status"]) for file, row in rows.items()} == {
        "Zoë Ünal_123_assignsubmission_file/my work (1).ipynb": ("80", "ok"),
        "'=SUM(1+1).zip": ("76", "ok"),
        "untouched.ipynb": ("0", "ok"),
        "crash.ipynb": ("0", "crashed"),
        "empty.ipynb": ("", "unreadable"),
        "cut.ipynb": ("", "unreadable"),
        "short.zip": ("", "unreadable"),
        "": ("", "no notebook"),
        "other.ipynb": ("", "wrong assignment"),
        "own.ipynb": ("", "wrong assignment"),
        "last year.ipynb": ("", "wrong seed"),
        "future.ipynb": ("", "wrong version"),
    }
    assert all(row["note"] for row in rows.values() if row["status"] != "ok")
    assert "os._exit(1)" in rows["crash.ipynb"]["note"]
    assert [rows["'=SUM(1+1).zip"][f"q{n}"] for n in (2, 3, 4)] == ["8", "8", "14"]
    assert "document: notes.txt." in (graded / "summary.txt").read_text(encoding="utf-8")


def test_feedback_explains_without_giving_answers(graded):
    with zipfile.ZipFile(graded / "return.zip") as back:
        sent = {name[:3]: back.read(name) for name in back.namelist() if name.endswith(".ipynb")}
    said = {
        name: "\n".join(
            c["source"] for c in json.loads(data)["cells"] if "marks" in str(c["metadata"])
        )
        for name, data in sent.items()
    }
    assert "The error as a trace: 8 of 12" in said["SUM"] and "left out the 1/2" in said["SUM"]
    assert "`def broken(:`: SyntaxError" in said["Zoë"] and "The file is empty" in said["emp"]
    assert not any("reference." in page or "Rubric" in page for page in said.values())


def survivors(marker):
    listed = psutil.process_iter(["cmdline", "status"])
    return [
        p for p in listed if marker in (p.info["cmdline"] or []) and p.info["status"] != "zombie"
    ]


def test_endless_loop_keeps_earlier_points_and_leaves_no_process(made, text, tmp_path):
    marker = str(tmp_path)
    child = [sys.executable, "-c", "import time; time.sleep(90)", marker]
    loop = f"import subprocess, time; subprocess.Popen({child})\nend = time.time() + 90\n"
    code = submissions.read_notebook("", text("solution").encode()).code
    first = [
        code[0],
        "import numpy as np",
        *(c for c in code if "def targets" in c or '("q1")' in c),
    ]
    cells = [*first, f"# stuck\n{loop}while time.time() < end: pass"]
    archive = made / NAME / "autograder.zip"
    result = runner.run(cells, Stamp(NAME, 1, 1), archive, Limits(seconds=5), Event())
    assert (result.status, result.score) == ("timeout", 8)
    assert "5 s, in the cell that starts `# stuck`" in result.reason
    assert psutil.wait_procs(survivors(marker), timeout=10)[1] == []


def test_runaway_memory_is_stopped(made):
    hog = "import time\nheld = [b'x' * 10**7 for _ in range(70)]\ntime.sleep(30)"
    archive = made / NAME / "autograder.zip"
    result = runner.run([hog], Stamp(NAME, 1, 1), archive, Limits(megabytes=700), Event())
    assert result.status == "out of memory" and "700 MB" in result.reason


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process group")
def test_interrupted_run_keeps_finished_results(made, notebook, tmp_path):
    started = tmp_path / "started"
    wait = f"import pathlib, time\npathlib.Path({str(started)!r}).touch()\ntime.sleep(60)"
    for name, source in ("a", "1"), ("b", wait):
        data = notebook(NAME, "student", source)
        fill(tmp_path / "in", {f"{name}.ipynb": json.dumps(data | {"cells": data["cells"][-1:]})})
    archive = made / NAME / "autograder.zip"
    options = [tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1, "--archive", archive]
    with subprocess.Popen(
        command(*options),
        cwd=ROOT,
        start_new_session=True,
        # Tests started in the background ignore Ctrl+C, and their children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grading:
        while not started.exists():
            assert grading.poll() is None
            time.sleep(0.05)
        family = psutil.Process(grading.pid).children(recursive=True)
        os.killpg(grading.pid, signal.SIGINT)
    assert grading.returncode == 1
    assert all(p.status() == "zombie" for p in psutil.wait_procs(family, timeout=2)[1])
    rows = table(tmp_path / "out")
    assert [(row["status"], row["automatic"]) for row in rows.values()] == [
        ("ok", "0"),
        ("not graded", ""),
    ]


@pytest.fixture
def regrade(tmp_path, made, monkeypatch):
    """Grade tmp_path into its sub-folder `out`, and return the notebooks that would be run."""

    def grade(*options, archive=made / NAME / "autograder.zip"):
        ran = []

        def run(code, stamp, archive, limits, stop):
            ran.append((code[-1], stamp.seed))
            return Result("timeout" if code[-1] == "slow" else "ok")

        monkeypatch.setattr(runner, "run", run)
        chosen = ["--archive", str(archive)] if archive else []
        main(["grade", NAME, str(tmp_path), "--out", str(tmp_path / "out"), *chosen, *options])
        return sorted(ran)

    return grade


def test_second_run_does_only_what_is_new_and_overwrites_nothing(regrade, text, tmp_path, capsys):
    fill(tmp_path, {f"{word}.ipynb": text("student", word) for word in ("a", "b", "slow")})
    assert len(regrade()) == 3
    assert regrade() == [] and not (tmp_path / "out" / "earlier").exists()
    assert regrade("--timeout", "500") == [("slow", 1)]

    grades = tmp_path / "out" / "students.csv"
    by_hand = grades.read_bytes() + b"a mark added by hand"
    grades.write_bytes(by_hand)
    fill(tmp_path, {"b.ipynb": text("student", "b2"), "copy.ipynb": text("student", "a")})
    capsys.readouterr()
    assert regrade("--timeout", "500") == [("a", 1), ("b2", 1)]
    (kept,) = (tmp_path / "out" / "earlier").glob("*/students.csv")
    assert kept.read_bytes() == by_hand and kept.parent.name in capsys.readouterr().out


def test_seed_comes_from_the_handout(regrade, text, tmp_path):
    for word, seed in ("a", 7), ("b", 7), ("c", 1):
        fill(tmp_path, {f"{word}.ipynb": text("student", word).replace("seed 1", f"seed {seed}")})
    assert regrade(archive=None) == [("a", 7), ("b", 7)]
    row = table(tmp_path / "out")["c.ipynb"]
    assert row["status"] == "wrong seed" and "Its seed is 1, not 7" in row["note"]
    assert regrade("--seed", "1", archive=None) == [("c", 1)]


def test_mistaken_commands_are_refused(regrade, text, made, tmp_path):
    with pytest.raises(CourseworkError, match="no notebooks"):
        regrade()
    fill(tmp_path, {"a.ipynb": text("student")})
    with pytest.raises(CourseworkError, match="grades 2-break, not 1-derive"):
        regrade(archive=made / "2-break" / "autograder.zip")
    with pytest.raises(CourseworkError, match="not an autograder"):
        regrade(archive=made / NAME / "student.zip")
    regrade()
    for folder, out, complaint in [
        ("", "out", "holds the grades of 1-derive"),
        ("", "", "must differ"),
        ("nowhere", "new", "no folder or zip"),
    ]:
        with pytest.raises(CourseworkError, match=complaint):
            main(["grade", "2-break", str(tmp_path / folder), "--out", str(tmp_path / out)])


def test_notebooks_are_found_wherever_a_download_puts_them(text, tmp_path):
    one = text("student")
    inner = zipped({"../up/work.ipynb": one, "__MACOSX/._work.ipynb": "", "x/.venv/a.ipynb": ""})
    files = {"class.zip": zipped({"ann.zip": inner, "bo/B.IPYNB": one}), "c.ipynb.json": one}
    files |= {"d.ipynb": "\ufeff" + one, "e.ipynb": "[]", "f.ipynb": b"\xff\0\1"}
    found = download.find(fill(tmp_path / "in", files), tmp_path / "out", tmp_path)
    read = [submissions.read_notebook(f.path, (tmp_path / f.digest).read_bytes()) for f in found]
    assert {s.path: bool(s.stamp) for s in read} == {
        "c.ipynb.json": True,
        "class.zip/ann.zip": True,
        "class.zip/bo/B.IPYNB": True,
        "d.ipynb": True,
        "e.ipynb": False,
        "f.ipynb": False,
    }


def test_reusing_names_in_an_experiment_costs_nothing(made, text):
    """3-judge's question 8 asks for just this."""
    again = """
for seed in 1, 2:
    fold = folds(given.tumour_labels, 5, seed)
    verdict = held_out(least_squares.fit, given.tumour_X, given.tumour_labels, fold)
    tumour_tables = [confusion(given.tumour_labels, verdict, 2)] * 3
    disagreements, p_value = [seed, seed], 1.0
"""
    code = submissions.read_notebook("", text("solution", name="3-judge").encode()).code
    archive = made / "3-judge" / "autograder.zip"
    code.insert(-1, again)
    result = runner.run(code, Stamp("3-judge", 1, 1), archive, Limits(), Event())
    assert (result.status, result.score, result.errors) == ("ok", 75, [])


def test_a_grader_that_is_killed_leaves_no_notebook_running(made, tmp_path):
    started = tmp_path / "started"
    cell = f"open({str(started)!r}, 'w').close()\nimport time\ntime.sleep(90)"
    script = f"""
import pathlib, threading
from coursework import Limits
from coursework.grading import runner
from coursework.handout import outline
archive = pathlib.Path({str(made / NAME / "autograder.zip")!r})
runner.run([{cell!r}], outline.Stamp("a", 1, 1), archive, Limits(), threading.Event())"""
    scratch = dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=ROOT, env=os.environ | scratch
    ) as top:
        while not started.exists():
            assert top.poll() is None
            time.sleep(0.05)
        family = psutil.Process(top.pid).children(recursive=True)
        top.kill()
    assert len(family) >= 2
    assert all(p.status() == "zombie" for p in psutil.wait_procs(family, timeout=5)[1])


@pytest.mark.parametrize("command", ["assign", "grade", "mark"])
def test_help_needs_no_package(command):
    bare = [sys.executable, "-S", "-E", "tasks.py", command, "--help"]
    said = subprocess.run(bare, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    assert said.startswith(f"usage: python tasks.py {command} ")
