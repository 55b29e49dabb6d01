"""`grade`, from a messy download to the spreadsheet."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from coursework_files import DATA, fill, rows_of, zipped

from coursework import CourseworkError
from coursework.__main__ import main
from coursework.grading import runtime
from coursework.grading.result import Result
from coursework.grading.scoring import Grader
from coursework.handout import autograder, kept, master
from coursework.handout.build import build
from coursework.handout.outline import PLACEHOLDER
from coursework.intake import download, submissions

ROOT = Path(__file__).resolve().parents[2]
NAME = "1-derive"
ESSAY = "<script>alert(1)</script>\n```\n# Not a heading\n\x1b[31m naïve"
WITH_PANDAS = """
import pandas as pd
def balancing(T):
    labels = pd.Series(T.argmax(axis=1))
    return len(T) / T.shape[1] / labels.map(labels.value_counts())"""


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
def graded(tmp_path_factory, text, notebook, handouts):
    """One real run, from another working directory, over a folder with every kind of mess."""
    untidy = notebook(NAME, "solution", "def broken(:", "input()", "open('litter', 'w').close()")
    untidy["metadata"] = {"kernelspec": {"name": "conda-base-py"}}
    untidy["cells"] = [c for c in untidy["cells"] if "checks.check" not in "".join(c["source"])]
    halved = text("solution", "right = error\ndef error(*a): return 2 * right(*a)")
    halved = halved.replace(PLACEHOLDER, json.dumps(ESSAY)[1:-1], 1)
    files = {
        "Zoë Ünal_123_assignsubmission_file/my work (1).ipynb": json.dumps(untidy),
        "=SUM(1+1).zip": zipped({f"{NAME}.ipynb": halved, "checks.py": ""}),
        "pandas.ipynb": text("solution", WITH_PANDAS),
        "crash.ipynb": text("student", "import os; os._exit(1)"),
        "empty.ipynb": "",
        "cut.ipynb": text("solution")[:5000],
        "short.zip": zipped({"a.ipynb": text("solution")})[:900],
        "essay.zip": zipped({"essay.pdf": "%PDF"}),
        "other.ipynb": text("solution", name="2-break"),
        "own.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": "1"}]}),
        "last year.ipynb": text("solution").replace("seed 1", "seed 7"),
        "future.ipynb": text("solution").replace("version 2", "version 3"),
        "reissued.ipynb": text("solution").replace(handouts[NAME].edition(), "0" * 8),
        "notes.txt": "stray",
        "__MACOSX/._untouched.ipynb": b"\0\5",
        ".ipynb_checkpoints/untouched-checkpoint.ipynb": text("student"),
    }
    home = tmp_path_factory.mktemp("my course é")
    kept.keep(handouts[NAME])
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
        "pandas.ipynb": ("", "needs a package"),
        "crash.ipynb": ("0", "crashed"),
        "empty.ipynb": ("", "unreadable"),
        "cut.ipynb": ("", "unreadable"),
        "short.zip": ("", "unreadable"),
        "": ("", "no notebook"),
        "other.ipynb": ("", "wrong assignment"),
        "own.ipynb": ("", "wrong assignment"),
        "last year.ipynb": ("", "wrong seed"),
        "future.ipynb": ("", "wrong version"),
        "reissued.ipynb": ("", "wrong version"),
    }
    assert all(row["note"] for row in rows.values() if row["status"] != "ok")
    assert "os._exit(1)" in rows["crash.ipynb"]["note"]
    assert [rows["'=SUM(1+1).zip"][f"q{n}"] for n in (2, 3, 4)] == ["8", "8", "8"]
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


def test_a_notebook_that_needs_a_package_is_run_uncontained_by_name(graded, tmp_path, capsys):
    said = (graded / "summary.txt").read_text(encoding="utf-8")
    assert "needed pandas" in said and '--uncontained "pandas"' in said
    out = shutil.copytree(graded, tmp_path / "marks")
    again = ["grade", NAME, str(graded.parent / "handed in"), "--out", str(out)]
    for options in ["--uncontained", "pandas"], []:
        assert main([*again, *options]) == 0
        row = table(out)["pandas.ipynb"]
        assert (row["automatic"], row["status"]) == ("80", "ok") and "ordinary" in row["note"]
    said = capsys.readouterr().out
    assert "1 to do" in said and "0 to do" in said and "question 8 from 5 to 8" in said


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process group")
def test_interrupted_run_keeps_finished_results(released_archive, work, tmp_path):
    fill(tmp_path / "in", {"a.ipynb": work(0), "b.ipynb": work(0, code="while True: pass")})
    options = [tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1]
    options += ["--archive", released_archive]
    with subprocess.Popen(
        command(*options),
        cwd=ROOT,
        stdout=subprocess.PIPE,
        start_new_session=True,
        # Tests started in the background ignore Ctrl+C, and their children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as grading:
        assert any(line.startswith(b"[1/2]") for line in grading.stdout)
        while not (family := psutil.Process(grading.pid).children(recursive=True)):
            assert grading.poll() is None
        os.killpg(grading.pid, signal.SIGINT)
        grading.communicate()
    assert grading.returncode == 1
    assert all(p.status() == "zombie" for p in psutil.wait_procs(family, timeout=2)[1])
    rows = table(tmp_path / "out")
    assert [(row["status"], row["automatic"]) for row in rows.values()] == [
        ("ok", "0"),
        ("not graded", ""),
    ]


@pytest.fixture
def regrade(tmp_path_factory, tmp_path, handouts, monkeypatch):
    """Grade tmp_path into its sub-folder `out`, and return the notebooks that would be run."""
    monkeypatch.setenv("LSQ_KEPT", str(tmp_path_factory.mktemp("kept")))
    monkeypatch.setattr(kept, "ROOT", tmp_path_factory.mktemp("checkout"))
    kept.keep(handouts[NAME])

    def grade(*options):
        ran = []

        def pretend(grader, cells, numbers):
            ran.append((cells[-1].source, grader.handout.outline.stamp.seed))
            return Result("timeout" if cells[-1].source == "slow" else "ok")

        with monkeypatch.context() as patch:
            patch.setattr(Grader, "grade", pretend)
            patch.setattr(runtime, "prepare", lambda: None)
            main(["grade", NAME, str(tmp_path), "--out", str(tmp_path / "out"), *map(str, options)])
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


def test_a_stamp_only_chooses_among_the_handouts_that_were_made(regrade, text, handouts, tmp_path):
    other = build(master.read(NAME), 7)
    for word in "a", "b":
        theirs = text("student", word).replace("seed 1", "seed 7")
        fill(tmp_path, {f"{word}.ipynb": theirs.replace(handouts[NAME].edition(), other.edition())})
    fill(tmp_path, {"c.ipynb": text("student", "c")})
    with pytest.raises(CourseworkError, match="no copy of 1-derive, version 2, seed 7"):
        regrade()
    kept.keep(other)
    assert regrade() == [("a", 7), ("b", 7)]
    row = table(tmp_path / "out")["c.ipynb"]
    assert row["status"] == "wrong seed" and "Its seed is 1, not 7" in row["note"]
    assert regrade("--seed", "1") == [("c", 1)]

    shutil.rmtree(kept.folder())  # The folder has its own copy.
    fill(tmp_path, {"d.ipynb": text("student", "d")})
    assert regrade() == [("d", 1)]


def test_checks_change_only_on_request_and_say_how(tmp_path, monkeypatch, capsys):
    text = (DATA / "4-means.md").read_text(encoding="utf-8")
    monkeypatch.setattr(master, "MASTERS", tmp_path)
    monkeypatch.setattr("coursework.intake.copies.MASTERS", tmp_path)
    monkeypatch.setattr("coursework.__main__.names", lambda: ["4-means"])
    monkeypatch.setattr(autograder, "write", kept.save)
    monkeypatch.chdir(tmp_path)
    fill(tmp_path, {"4-means.md": text})
    main(["assign", "--out", "made"])
    solved = Path("made/4-means/solution/4-means.ipynb").read_text(encoding="utf-8")
    fill("in", {"ann.ipynb": solved.replace("    return T.T", "    X += 1e-9; return T.T")})

    def points(*options):
        main(["grade", "4-means", "in", "--out", "out", *options])
        return table(tmp_path / "out")["ann.ipynb"]["q1"]

    fill(tmp_path, {"4-means.md": text.replace("call_without_changes", "call")})
    assert points() == "3"
    capsys.readouterr()
    assert points("--mend") == "5"
    said = capsys.readouterr().out
    assert 'the check "it leaves its arguments as they were" has changed' in said
    assert "ann: question 1 from 3 to 5" in said
    assert points() == "5" and "0 to do" in capsys.readouterr().out

    fill(tmp_path, {"4-means.md": text.replace("size=(12, 2)", "size=(12, 3)")})
    with pytest.raises(CourseworkError, match="other data"):
        points("--mend")


def test_mistaken_commands_are_refused(regrade, text, handouts, tmp_path, tmp_path_factory):
    with pytest.raises(CourseworkError, match="no notebooks"):
        regrade()
    fill(tmp_path, {"a.ipynb": text("student")})
    zips = {"other.zip": handouts["2-break"].to_zip(), "odd.zip": zipped({"a": ""})}
    elsewhere = fill(tmp_path_factory.mktemp("zips"), zips)
    for options, complaint in [
        (["--archive", elsewhere / "other.zip"], "grades 2-break, not 1-derive"),
        (["--archive", elsewhere / "odd.zip"], "not an autograder"),
        (["--uncontained", "a"], "read it first"),
        (["--uncontained", "nobody"], "no id in students.csv"),
    ]:
        with pytest.raises(CourseworkError, match=complaint):
            regrade(*options)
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


@pytest.mark.parametrize("command", ["assign", "grade", "mark"])
def test_help_needs_no_package(command):
    bare = [sys.executable, "-S", "-E", "tasks.py", command, "--help"]
    said = subprocess.run(bare, cwd=ROOT, capture_output=True, encoding="utf-8", check=True).stdout
    assert said.startswith(f"usage: python tasks.py {command} ")


@pytest.mark.parametrize(
    "name, points",
    [
        ("1-derive", [8, 0, 0, 14, 0, 3, 8]),
        ("2-break", [10, 16, 8, 0, 16, 8, 10]),
        ("3-judge", [12, 2, 4, 6, 11, 14, 10]),
    ],
)
def test_a_released_handout_gets_its_releases_points_with_no_archive(name, points, tmp_path):
    """Each notebook is a release's solution with one slip. Never remake them."""
    shutil.unpack_archive(DATA / "coursework-handouts-1.zip", tmp_path)
    assert main(["grade", name, str(tmp_path / name), "--out", str(tmp_path / "out")]) == 0
    (row,) = rows_of(tmp_path / "out" / "students.csv")
    assert [int(row[f"q{number}"]) for number in range(1, 8)] == points


def test_a_handout_of_format_2_keeps_its_points(tmp_path, monkeypatch):
    """Its notebook has the ones last, and jumps to the answer of question 6. Never remake it."""
    monkeypatch.chdir(tmp_path)
    shutil.unpack_archive(DATA / "coursework-handout-2.zip")
    assert main(["grade", NAME, "in", "--out", "out", "--archive", "handout.zip"]) == 0
    (row,) = rows_of("out/students.csv")
    assert [float(row[f"q{number}"]) for number in range(1, 9)] == [8, 5, 12, 8, 10, 1.5, 20, 8]
