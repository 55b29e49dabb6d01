"""What `assign` makes: nothing secret where students look, and an archive that works."""

import hashlib
import html
import io
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pytest
import yaml
from coursework_files import fill

from coursework import DEFAULT_SEED, CourseworkError
from coursework.__main__ import main
from coursework.handout import assign as handout
from coursework.handout import master
from coursework.handout.outline import MASTERS, Outline, Stamp, names

ROOT = Path(__file__).resolve().parents[2]


def squeeze(text):
    """Drop what highlighting, JSON and reformatting change."""
    return re.sub(r"""\\n|[\s"'\\]""", "", text)


def secrets(name):
    """The master's solutions, hidden checks and model answers, in pieces too long to be chance."""
    found = []
    for cell in jupytext.read(MASTERS / f"{name}.md", fmt="md:myst").cells:
        tags = cell.metadata.get("tags", [])
        blocks = re.findall(r"# BEGIN SOLUTION[^\n]*(.*?)# END SOLUTION", cell.source, flags=re.S)
        found += blocks + re.findall(r"(.*)# SOLUTION", cell.source)
        found += [line for block in blocks for line in block.split("\n") if len(line) > 75]
        if "checks" in tags:
            found += re.findall(r"Hidden, \d+ points?: (.{30,})", cell.source)
            found += re.findall(r".*reference\..*", cell.source)
        if "reference" in tags:
            found += [piece for piece in cell.source.split("\n\n\n") if piece.startswith("def ")]
        if "answer" in tags:
            found += [
                line for line in cell.source.split("\n") if len(line) > 60 and "$" not in line
            ]
    return {squeeze(piece) for piece in found if len(squeeze(piece)) > 25}


def texts(name, data):
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from texts(member, archive.read(member))
    elif name.endswith(".html"):
        yield html.unescape(re.sub(r"<[^>]*>", "", data.decode("utf-8")))
    else:
        yield data.decode("utf-8", errors="ignore")


def leaks(paths, wanted):
    files = [path for path in paths if path.is_file()]
    assert files
    text = squeeze("\n".join(t for path in files for t in texts(path.name, path.read_bytes())))
    return {secret for secret in wanted if secret in text}


@pytest.mark.parametrize("name", names())
def test_students_get_no_solution_or_hidden_check(name, made):
    given = [*(made / name / "student").rglob("*"), made / name / "student.zip"]
    assert leaks(given, set().union(*map(secrets, names()))) == set()
    for path in (made / name / "student" / "tests").glob("*.py"):
        assert "hidden=True" not in path.read_text(encoding="ascii")
    # The same search does find them where they belong.
    assert len(leaks((made / name / "solution").rglob("*"), secrets(name))) > 50


def test_site_has_no_solution_or_hidden_check(site):
    assert leaks(site.rglob("*"), set().union(*map(secrets, names()))) == set()


@pytest.mark.parametrize("name", names())
def test_handout_states_its_terms(name, made, notebook):
    outline = Outline.read(made / name / "autograder.zip")
    given = notebook(name, "student")
    nbformat.validate(given)
    opening = "".join(given["cells"][0]["source"])
    assert "**Aims.**" in opening and "**You need**" in opening
    assert f"**Points: {sum(question.points for question in outline.questions)}.**" in opening
    assert f"({outline.maximum} points)" in opening
    assert outline.written and all("**Rubric.**" in q.answer for q in outline.written)
    for question in outline.written:
        assert sum(map(int, re.findall(r"^- (\d+):", question.answer, re.M))) == question.points
    assert given["metadata"]["otter"]["assignment_name"] == f"{name}, version 1, seed 1"


@pytest.mark.parametrize(
    "name, digest",
    [("1-derive", "b4edf957aa21"), ("2-break", "0fd37ce823e4"), ("3-judge", "b4b81244e388")],
)
def test_version_1_keeps_its_data_and_points(name, digest, made):
    """Students hold these. If the data or questions have to change, raise the master's version."""
    outline = Outline.read(made / name / "autograder.zip")
    assert outline.stamp == Stamp(name, 1, 1)
    with np.load(made / name / "student" / "data.npz") as data:
        arrays = {key: data[key].ravel().tolist() for key in sorted(data)}
    parts = [(k, [f"{v:.6}" if isinstance(v, float) else v for v in a]) for k, a in arrays.items()]
    parts += [(question.name, question.points) for question in outline.questions]
    assert hashlib.sha256(repr(parts).encode()).hexdigest()[:12] == digest


def test_handout_works_away_from_the_checkout(made, tmp_path, notebook):
    """With its own wheel, renamed, and filled in, the last cell sums up the checks."""
    zipfile.ZipFile(made / "2-break" / "student.zip").extractall(tmp_path)
    wheel = tmp_path / (tmp_path / "requirements.txt").read_text(encoding="utf-8").split()[-1]
    zipfile.ZipFile(wheel).extractall(tmp_path / "installed")
    (tmp_path / "2-break.ipynb").rename(tmp_path / "my attempt.ipynb")
    cells = notebook("2-break", "solution")["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    script = "\n".join(["display = print", *code, "print(model.__file__)"])
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    printed = run([sys.executable, "script.py"], tmp_path, tmp_path / "installed")
    summary = printed[printed.index("Question 1 (10 points)") :].splitlines()
    assert len(summary) < 15 and any("worth 80 of 80 automatic" in line for line in summary)
    assert str(tmp_path / "installed") in printed


def test_a_wrong_gradient_does_not_halt_run_all(made, tmp_path, notebook):
    shutil.copytree(made / "1-derive" / "student", tmp_path, dirs_exist_ok=True)
    cells = notebook("1-derive", "solution")["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    script = "\n".join(["display = print", *code]).replace("(C + C.T) * ", "2 * C * ")
    script = script.replace('grader.check("q4")', 'print(grader.check("q4"))')
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    printed = run([sys.executable, "script.py"], tmp_path, ROOT)
    assert "Not proved." in printed and "only for a symmetric C" in printed
    assert "Questions worth 66 of 80 automatic points" in printed


@pytest.fixture(scope="module")
def gradescope(made, tmp_path_factory):
    """Gradescope's layout and the archive's entry point, without its Docker image or setup.sh."""
    home = tmp_path_factory.mktemp("gradescope")
    source = home / "source"
    zipfile.ZipFile(made / "1-derive" / "autograder.zip").extractall(source)
    assert {"setup.sh", "run_autograder"} <= {path.name for path in source.iterdir()}
    conda = yaml.safe_load((source / "environment.yml").read_text(encoding="utf-8"))
    wheel = conda["dependencies"][-1]["pip"][-1].replace("/autograder", home.as_posix())
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    run([*pip, "--target", "installed", wheel], home, "")
    entry = (source / "run_otter.py").read_text(encoding="utf-8")
    fill(home, {"results/results.json": ""})

    def submit(text):
        fill(home, {"submission/Zoë (1).ipynb": text})
        script = entry.replace('"/autograder"', repr(str(home)))
        run([sys.executable, "-c", script], home, home / "installed")
        public, *scored = json.loads((home / "results" / "results.json").read_bytes())["tests"]
        assert {test["visibility"] for test in scored} == {"after_published"}
        return public["output"], {test["name"]: test["score"] for test in scored}

    return submit


MENDED = {"q1": 8, "q2": 8, "q3": 12, "q4": 14, "q5": 10, "q6": 20, "q7": 3}


@pytest.fixture(scope="module")
def mended_late(notebook):
    """With no metadata, and with `targets` right only below the summary."""
    data = notebook("1-derive", "solution", "targets = put_by")
    (cell,) = [cell for cell in data["cells"] if "def targets" in "".join(cell["source"])]
    cell["source"] += ["\nput_by = targets\ntargets = lambda *a: put_by(*a) * 2"]
    return json.dumps(data | {"metadata": {}})


def test_gradescope_marks_the_notebook_as_it_ends(gradescope, mended_late):
    said, scores = gradescope(mended_late)
    # Question 7's counts were worked out with the faulty function, and are not redone.
    assert scores == MENDED and said == "Every visible check passes."


def test_otter_run_agrees(made, mended_late, tmp_path):
    fill(tmp_path, {"a.ipynb": mended_late})
    archive = made / "1-derive" / "autograder.zip"
    run([sys.executable, "-m", "otter", "run", "-a", archive, "a.ipynb"], tmp_path, ROOT)
    tests = json.loads((tmp_path / "results.json").read_bytes())["tests"]
    assert {test["name"]: test["score"] for test in tests if test["name"] in MENDED} == MENDED


def test_gradescope_brings_the_helper_and_survives_a_crash(gradescope, notebook):
    # Lose the ½ after its own check has passed, but only if the helper is the archive's own.
    slip = "right = error\nif 'installed' in plots.__file__: error = lambda *a: 2 * right(*a)"
    submission = notebook("1-derive", "solution", slip, "import os; os._exit(1)")
    submission["cells"].insert(-2, submission["cells"].pop(-2))
    said, scores = gradescope(json.dumps(submission))
    assert sum(scores.values()) == 76 and scores["q3"] == 8
    assert "Crashed" in said and "left out the 1/2" in said and "Lost" not in said


def test_gradescope_tells_a_student_who_sent_last_years_notebook(gradescope, notebook):
    old = json.dumps(notebook("1-derive", "solution")).replace("seed 1", "seed 7")
    said, scores = gradescope(old)
    assert not any(scores.values()) and "Hand in your copy of" in said


def run(command, folder, path):
    settings = {"PYTHONPATH": str(path), "PYTHONUTF8": "1", "JUPYTER_PREFER_ENV_PATH": "1"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_masters_pass_ruff(tmp_path):
    for name in names():
        cells = jupytext.read(MASTERS / f"{name}.md", fmt="md:myst").cells
        hidden = [cell.source for cell in cells if "reference" in cell.metadata.get("tags", [])]
        (tmp_path / f"{name}.py").write_text("\n\n\n".join(hidden) + "\n", encoding="utf-8")
        rest = [c for c in cells if c.cell_type == "code" and c.source not in hidden]
        nbformat.write(nbformat.v4.new_notebook(cells=rest), tmp_path / f"{name}.ipynb")
    # Checks of different questions share names, and import what the notebook has too (F811).
    settings = ["--config", ROOT / "pyproject.toml", "--no-cache"]
    supplied = ["--config", "builtins = ['SEED', 'reference']", "--ignore", "F811"]
    supplied += ["--config", "lint.isort.known-first-party = ['checks', 'lsq_helpers']"]
    for command in ["check", *supplied], ["format", "--diff"]:
        ruff = [sys.executable, "-m", "ruff", *command, *settings, tmp_path]
        done = subprocess.run(ruff, cwd=ROOT, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def edit_master(tmp_path, monkeypatch):
    def edit(old, new):
        text = (MASTERS / "1-derive.md").read_text(encoding="utf-8")
        assert old in text
        (tmp_path / "1-derive.md").write_text(text.replace(old, new, 1), encoding="utf-8")
        monkeypatch.setattr(master, "MASTERS", tmp_path)

    return edit


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("Targets (8 points)", "Targets (9 points)", "add up to 8"),
        ("Hidden, 4 points: other", "Hiden, 4 points: other", "docstring"),
        ('+++ {"tags": ["answer"]}', "+++", "tagged checks or answer"),
        (":tags: [checks]", ":tags: [check]", "tagged checks or answer"),
        (":tags: [reference]", "", "tagged reference"),
        ("trace (12 points)", "trace (2.5 points)", "Question 3: The error as a trace .2.5 points"),
        ("trace (12 points)", "trace (1 point)", "heading of q3 says 1"),
        ("## Question 3", "## Question 2", "question 2 needs a number of its own"),
        ("pays? (written, 8", "pays? (8", "question 9 should say 'written'"),
    ],
)
def test_a_slip_in_a_master_is_refused_not_handed_out(old, new, complaint, edit_master):
    edit_master(old, new)
    with pytest.raises(CourseworkError, match=complaint):
        master.read("1-derive", DEFAULT_SEED)


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("(len(X), 1)), X])  # SOLUTION", "(len(X), 1)), X])", "question 2. .* in augment"),
        ("count_right(balancing)  # SOLUTION", "count_right(balancing)", "in right_balanced"),
        ("    # END SOLUTION", "", "Question 1 has a solution marker without its partner"),
    ],
)
def test_a_forgotten_solution_marker_is_refused(old, new, complaint, edit_master, tmp_path):
    edit_master(old, new)
    with pytest.raises(CourseworkError, match=complaint):
        main(["assign", "1-derive", "--out", str(tmp_path / "out")])


@pytest.fixture
def example(tmp_path, monkeypatch, wheel):
    """Runs `assign` on the worked example of docs/questions.md, after an edit."""
    page = (ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
    text = re.search(r"^````markdown\n(.*?)^````$", page, flags=re.S | re.M)[1]
    monkeypatch.setattr(master, "MASTERS", tmp_path)
    monkeypatch.setattr(handout, "build_wheel", lambda _: wheel)

    def assign(old="", new=""):
        assert old in text
        fill(tmp_path, {"4-means.md": text.replace(old, new, 1)})
        handout.assign(["4-means"], 1, tmp_path / "out")

    return assign


def test_the_worked_example_is_handed_out_with_its_totals(example, tmp_path, capsys):
    example()
    assert "solution 5/5" in capsys.readouterr().out
    given = nbformat.read(tmp_path / "out" / "4-means" / "student" / "4-means.ipynb", 4)
    assert given.cells[0].source.endswith(
        "**Points: 6.** Question 1 (5 points) is marked by hidden checks, with partial credit. "
        "Question 2 (1 point) is marked by hand."
    )


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("T.sum(axis=0)[:, None]", "len(T)", "(?s)its own solution fails.*2 of 5"),
        ("    checks.call_without_changes(class_means", "    (class_means", "2 in question 1"),
    ],
)
def test_a_master_that_marks_wrongly_replaces_nothing(old, new, complaint, example, tmp_path):
    fill(tmp_path, {"out/4-means/autograder.zip": "last year's"})
    with pytest.raises(CourseworkError, match=complaint):
        example(old, new)
    assert [path.name for path in (tmp_path / "out" / "4-means").iterdir()] == ["autograder.zip"]


def test_assign_sets_aside_what_may_be_needed_and_only_that(made, tmp_path, capsys):
    place = tmp_path / "out"

    def install(name):
        handout.install(shutil.copytree(made / name, tmp_path / "new", dirs_exist_ok=True), place)
        return {path.name for path in place.glob("earlier/*/*")}

    assert install("1-derive") == install("1-derive") == set()
    fill(place, {"student/1-derive.ipynb": "answered", "solution/notes/a.txt": "mine", "b": "mine"})
    assert install("1-derive") == {"student", "solution"}
    (aside,) = place.glob("earlier/*")
    assert (aside / "student" / "1-derive.ipynb").read_bytes() == b"answered"
    assert (aside / "solution/notes/a.txt").read_bytes() == (place / "b").read_bytes() == b"mine"
    assert str(aside / "student") in capsys.readouterr().out

    assert install("2-break") == {"student", "solution", "autograder.zip"}
    (kept,) = place.glob("earlier/*/autograder.zip")
    assert kept.read_bytes() == (made / "1-derive" / "autograder.zip").read_bytes()
    (place / ".made.json").unlink()  # as in a folder from before there was one
    assert "student.zip" in install("2-break")
