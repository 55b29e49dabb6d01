"""What `assign` makes: nothing secret where students look, and an archive that works."""

import base64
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
import pytest
from coursework_files import DATA, code_cell, fill

from coursework import DEFAULT_SEED, CourseworkError
from coursework.handout import assign, autograder, kept, master
from coursework.handout.build import build
from coursework.handout.outline import MASTERS, names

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
            lines = cell.source.split("\n")
            found += [line for line in lines if len(line) > 60 and not {"$", "`"} & set(line)]
    return {squeeze(piece) for piece in found if len(squeeze(piece)) > 25}


def texts(name, data):
    if name.endswith((".zip", ".whl")):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from texts(member, archive.read(member))
    elif name.endswith(".ipynb") and (packed := re.search(rb'b64decode\(\\"(.*?)\\"', data)):
        yield from texts("packed.zip", base64.b64decode(packed[1]))
        yield data.decode("utf-8")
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
def test_students_get_no_solution_or_hidden_check(name, notebook, handouts, tmp_path):
    files = {f"{kind}.ipynb": json.dumps(notebook(name, kind)) for kind in ("student", "solution")}
    fill(tmp_path, files | {"kept.zip": handouts[name].to_zip()})
    hidden = set().union(*map(secrets, names()))
    for variant in handouts[name].variants:
        for task in variant.tasks.values():
            hidden |= {squeeze(line) for line in [task.goal, *re.split("\n| or ", task.milestones)]}
    assert leaks([tmp_path / "student.ipynb"], hidden) == set()
    # The same search does find them where they belong, and does look inside the set-up cell.
    assert len(leaks([tmp_path / "solution.ipynb", tmp_path / "kept.zip"], secrets(name))) > 50
    assert leaks([tmp_path / "student.ipynb"], {"defsame_in_secret"})


def test_site_has_no_solution_or_hidden_check(site):
    assert leaks(site.rglob("*"), set().union(*map(secrets, names()))) == set()


@pytest.mark.parametrize("name", names())
def test_handout_states_its_terms(name, handouts, notebook):
    outline, given = handouts[name].outline, notebook(name, "student")
    nbformat.validate(given)
    opening = "".join(given["cells"][0]["source"])
    assert "**Aims.**" in opening and "**You need**" in opening and "**Points: 100.**" in opening
    for question in outline.written:
        assert sum(map(int, re.findall(r"^- (\d+):", question.answer, re.M))) == question.points


@pytest.mark.parametrize(
    "name, edition", [("1-derive", "fbb45a35"), ("2-break", "2e749755"), ("3-judge", "9f456477")]
)
def test_version_2_keeps_its_data_and_points(name, edition, handouts):
    """Students hold these. If the data or questions have to change, raise the master's version."""
    assert (handouts[name].outline.stamp.version, handouts[name].edition()) == (2, edition)


def run_all(notebook, folder, *edits):
    """What a notebook prints in a fresh Python, away from the checkout."""
    for package in "lsq_helpers", "lsq_checker":
        shutil.copytree(ROOT / package, folder / package)
    code = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    unneeded = "import sys\nsys.modules.update(coursework=None, otter=None, matplotlib=None)"
    script = "\n".join([unneeded, "display = print", *code])
    script = re.sub(r"(?m)^checks\.check\(.*", r"print(\g<0>)", script)
    for old, new in edits:
        assert old in script
        script = script.replace(old, new)
    fill(folder, {"script.py": script})
    return run([sys.executable, "script.py"], folder, "")


@pytest.mark.parametrize("name", names())
def test_the_one_file_is_all_that_a_student_needs(name, notebook, tmp_path):
    printed = run_all(notebook(name, "solution"), tmp_path, ('number("0")', 'number("V00812345")'))
    assert printed.count("✓") >= 7 and "✗" not in printed
    assert "Question 1: " in printed and "see the hints" not in printed


def test_a_visible_check_blames_the_function_that_is_at_fault(notebook, tmp_path):
    slip = "[np.ones((len(X), 1)), X]", "[X, np.ones((len(X), 1))]"
    printed = run_all(notebook("1-derive", "solution"), tmp_path, slip)
    hints = re.findall(r"✗ .*\n +(.*)", printed)
    assert hints[0].startswith("Your ones are in the last column") and len(hints) > 5
    assert all(hint.startswith("This uses augment") for hint in hints[1:])


@pytest.fixture(scope="module")
def gradescope(handouts, tmp_path_factory):
    """Gradescope's layout and the archive's entry point, without its Docker image or setup.sh."""
    home = tmp_path_factory.mktemp("gradescope")
    autograder.write(handouts["1-derive"], home / "autograder.zip")
    assert kept.read(home / "autograder.zip").digest == handouts["1-derive"].digest
    zipfile.ZipFile(home / "autograder.zip").extractall(home / "source")
    module = re.search(r"-m (\S+)", (home / "source/run_autograder").read_text("utf-8"))[1]
    fill(home, {"results/results.json": "", "submission_metadata.json": '{"users": [{"sid": 5}]}'})

    def submit(text):
        fill(home, {"submission/Zoë (1).ipynb": text.replace("$HOME", home.as_posix())})
        run([sys.executable, "-m", module, home], home / "source", "")
        public, *others = json.loads((home / "results" / "results.json").read_bytes())["tests"]
        assert "visible" not in {test["visibility"] for test in others}
        return public["output"], {one["name"]: one.get("score", one["output"]) for one in others}

    return submit


def test_gradescope_keeps_its_checks_and_results_and_survives_a_crash(gradescope, notebook):
    slip = "right = error\ndef error(*a): return 2 * right(*a)"
    read = "import js\njs.Deno.readFileSync('$HOME/source/handout.zip')"
    write = "js.Deno.writeTextFileSync('$HOME/results/results.json', '{}')"
    submission = notebook("1-derive", "solution", "import os; os._exit(1)")
    submission["cells"][-2:-2] = map(code_cell, [slip, read, write])
    said, scores = gradescope(json.dumps(submission))
    assert "the roster has 5" in scores.pop("For staff")
    assert sum(scores.values()) == 76 and scores["q3"] == 8
    assert "Crashed" in said and "left out the 1/2" in said and "Lost" not in said
    assert said.count("NotCapable") == 2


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
        ('+++ {"tags": ["answer"]}', "+++", "one cell tagged checks"),
        (":tags: [checks]", ":tags: [check]", "one cell tagged checks"),
        (":tags: [reference]", "", "tagged reference"),
        ('start = "dE/dW"\n', "", "derivation of question 4 must set start"),
        ('start = "dE/dW"', 'family = "trace"', "not derivations"),
        ("trace (12 points)", "trace (2.5 points)", "Question 3: The error as a trace .2.5 points"),
        ("trace (12 points)", "trace (1 point)", "heading of q3 says 1"),
        ("## Question 3", "## Question 2", "question 2 needs a number of its own"),
        ("pays? (written, 8", "pays? (8", "question 10 should say 'written'"),
        ("(len(X), 1)), X])  # SOLUTION", "(len(X), 1)), X])", "question 2. .* in augment"),
        ("count_right(balancing)  # SOLUTION", "count_right(balancing)", "in right_balanced"),
        ("    # END SOLUTION", "", "Question 1 has a solution marker without its partner"),
    ],
)
def test_a_slip_in_a_master_is_refused_not_handed_out(old, new, complaint, edit_master):
    edit_master(old, new)
    with pytest.raises(CourseworkError, match=complaint):
        build(master.read("1-derive"), DEFAULT_SEED)


@pytest.fixture
def example(tmp_path, monkeypatch):
    """Runs `assign` on a small master, after an edit."""
    text = (DATA / "4-means.md").read_text(encoding="utf-8")
    monkeypatch.setattr(master, "MASTERS", tmp_path)
    monkeypatch.setattr(autograder, "write", kept.save)

    def make(old="", new=""):
        assert old in text
        fill(tmp_path, {"4-means.md": text.replace(old, new, 1)})
        assign.assign(["4-means"], 1, tmp_path / "out")

    return make


def test_a_new_master_is_handed_out_with_its_totals(example, tmp_path, capsys):
    example()
    assert "solution 13/13, on each of 3 variants" in capsys.readouterr().out
    given = nbformat.read(tmp_path / "out" / "4-means" / "student" / "4-means.ipynb", 4)
    assert given.cells[0].source.endswith(
        "**Points: 14.** Question 1 (5 points) is marked by hidden checks, with partial credit. "
        "Questions 3 and 4 (8 points) are marked by the checker, step by step. "
        "Question 2 (1 point) is marked by hand."
    )


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("    checks.call_without_changes(class_means", "    (class_means", "2 in question 1"),
        ("X, T, wanted =", "assert reference.VARIANT < 2\n    X, T, wanted =", "on variant 2"),
    ],
)
def test_a_master_that_marks_wrongly_replaces_nothing(old, new, complaint, example, tmp_path):
    fill(tmp_path, {"out/4-means/autograder.zip": "last year's"})
    with pytest.raises(CourseworkError, match=complaint):
        example(old, new)
    assert [path.name for path in (tmp_path / "out" / "4-means").iterdir()] == ["autograder.zip"]


def test_assign_sets_aside_only_what_may_be_needed(handouts, tmp_path, capsys, monkeypatch):
    place = tmp_path / "out"
    monkeypatch.setattr(autograder, "write", kept.save)

    def install(name):
        assign.write(master.read(name), handouts[name], tmp_path / "new")
        assign.install(tmp_path / "new", place)
        return {path.name for path in place.glob("earlier/*/*")}

    assert install("1-derive") == install("1-derive") == set()
    fill(place, {"student/1-derive.ipynb": "answered", "solution/notes/a.txt": "mine", "b": "mine"})
    assert install("1-derive") == {"student", "solution"}
    (aside,) = place.glob("earlier/*")
    assert (aside / "student" / "1-derive.ipynb").read_bytes() == b"answered"
    assert (aside / "solution/notes/a.txt").read_bytes() == (place / "b").read_bytes() == b"mine"
    assert str(aside / "student") in capsys.readouterr().out

    assert install("2-break") == {"student", "solution", "autograder.zip"}
    (earlier,) = place.glob("earlier/*/autograder.zip")
    assert earlier.read_bytes() == handouts["1-derive"].to_zip()
    (place / ".made.json").unlink()  # as in a folder from before there was one
    assert "student.zip" in install("2-break")
