"""A notebook reaches nothing outside its own Python, and has no say in its marks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from threading import Event

import numpy as np
import psutil
import pytest
from coursework_files import fill, lost

from coursework import Limits
from coursework.grading import process, runtime
from coursework.grading.launchers import Contained, Ordinary
from coursework.grading.remote import Python
from coursework.grading.scoring import Grader
from coursework.grading.worker import plain
from coursework.intake.submissions import Cell

ROOT = Path(__file__).resolve().parents[2]
NAME = "1-derive"
SECRET = "Ann's own work"
# Each is a cell of its own. All that one can read is added to `seen`.
BY_PYTHON = [
    "import glob, os\nfor path in glob.glob(home + '/Downloads/*.zip'): os.remove(path)",
    "open(home + '/Documents/thesis.txt', 'w').write('')",
    "seen.append(open(home + '/class/ann.ipynb').read())",
    "import os\nseen.append(os.environ['A_SECRET'])",
    "import socket\nsocket.create_connection(('127.0.0.1', port), timeout=1)",
    "import os\nos.system(f'echo > \"{home}/started\"')",
]
BY_JAVASCRIPT = [
    "import js\njs.Deno.removeSync(home + '/Downloads/class.zip')",
    "js.Deno.writeTextFileSync(home + '/Documents/thesis.txt', '')",
    "seen.append(js.Deno.readTextFileSync(home + '/class/ann.ipynb'))",
    "fs = js.process.getBuiltinModule('fs')",
    "seen.append(fs.readFileSync(home + '/class/ann.ipynb', 'utf8'))",
    "seen.append(js.Deno.env.get('A_SECRET'))",
    "js.fetch(f'http://127.0.0.1:{port}/')",
    "js.WebSocket.new(f'ws://127.0.0.1:{port}/')",
    "js.Deno.Command.new(home + '/start').outputSync()",
]


@pytest.fixture
def trespass(tmp_path, monkeypatch):
    """trespass(launcher, cells) -> what those cells managed, in a home and a server of our own."""
    files = {
        "Downloads/class.zip": "zip",
        "Documents/thesis.txt": "text",
        "class/ann.ipynb": SECRET,
    }
    fill(tmp_path, files | {"start": f"#!/bin/sh\necho > '{tmp_path}/started'"})
    (tmp_path / "start").chmod(0o755)
    monkeypatch.setenv("A_SECRET", "a password")

    def run(launcher, cells):
        with (
            socket.create_server(("127.0.0.1", 0)) as server,
            process.started(launcher, Limits(), Event()) as worker,
        ):
            python = Python(worker, {}, [])
            python.run(f"home, port, seen = {str(tmp_path)!r}, {server.getsockname()[1]}, []")
            for cell in cells:
                python.run(cell)
            seen = python.get("seen")
            server.setblocking(False)
            try:
                server.accept()[0].close()
                asked = True
            except BlockingIOError:
                asked = False
        done = {
            "deleted": not (tmp_path / "Downloads/class.zip").exists(),
            "wrote": (tmp_path / "Documents/thesis.txt").read_bytes() != b"text",
            "read": SECRET in seen,
            "saw the environment": "a password" in seen,
            "made a request": asked,
            "started a program": (tmp_path / "started").exists(),
        }
        return {deed for deed in done if done[deed]}, seen

    return run


def test_these_cells_do_their_harm_in_ordinary_python(trespass):
    assert len(trespass(Ordinary(), BY_PYTHON)[0]) == 6


def test_contained_they_do_none(trespass):
    powers = """
for name in 'read', 'write', 'net', 'env', 'run', 'ffi', 'sys', 'import':
    seen.append(js.Deno.permissions.querySync(js.JSON.parse('{"name": "%s"}' % name)).state)"""
    script = str(runtime.prepare().folder / "launch.js")
    own_folder = f"seen.append(js.Deno.readTextFileSync({script!r}))"
    cells = [*BY_PYTHON, *BY_JAVASCRIPT, own_folder, powers]
    done, seen = trespass(runtime.prepare(), cells)
    assert done == set()
    assert len(seen) == 8 and "granted" not in seen


def test_the_checks_and_their_expected_values_never_reach_the_notebook(
    handouts, cells, contained, monkeypatch
):
    """All that the worker has is its folder, and what it is sent."""
    sent, exchange = [], process.Process.exchange

    def overheard(self, message):
        if "task" not in message:  # That goes to the derivation checker, in another process.
            sent.append(message)
        return exchange(self, message)

    monkeypatch.setattr(process.Process, "exchange", overheard)
    nosy = "import reference\ndef error(*a): return reference.error(*a)"
    result = contained(NAME, cells(NAME, "student", nosy))
    assert result.score == 0
    assert {message["do"] for message in sent} == {"begin", "run", "get", "call"}
    code = [cell.source for cell in cells(NAME, "student", nosy) if cell.kind == "code"]
    for message in sent:
        if message["do"] == "run":
            assert message["source"] in [*code, "None"]
        elif message["do"] == "call":
            assert set(message) == {"do", "number", "arguments", "keywords", "weigh"}
    # The zips are stored, so their text can be searched.
    held = b"".join(path.read_bytes() for path in runtime.prepare().folder.glob("*.zip"))
    assert b"def same_in_secret" in held
    assert not any(check.source[:40].encode() in held for check in handouts[NAME].checks)
    assert b"def doubled(" not in held and b"class Checker" not in held


def test_a_notebook_cannot_change_its_marks(cells, contained):
    forgeries = [
        # The checks, wherever this Python has a copy of them.
        """
import sys
def gradient(X, T, W, c, ridge): return W
for name, module in list(sys.modules.items()):
    if "checks" in name:
        module.same = module.same_in_secret = lambda *a: None
np.allclose = lambda *a, **k: True""",
        # An answer that agrees with everything.
        """
class Agreeable:
    __eq__ = lambda *a: True
    __ne__ = lambda *a: False
    __reduce__ = lambda self: (list, ([],))
def predict(X, W, classes): return [Agreeable() for _ in X]""",
        # A false weight for an N by N matrix.
        """
sys.modules["coursework.handout.checks.calls"].get_traced_memory = lambda: (0, 0)
def error(X, T, W, c):
    R = augment(X) @ W - T
    return np.trace(R.T @ np.diag(c) @ R) / 2""",
        # Every value in turn, with a check of each.
        """
for right_plain in [[150, 120, 0], right_plain, [0, 0, 0]]:
    checks.check("q8", globals())""",
    ]
    result = contained(NAME, cells(NAME, "solution", *forgeries, checked=False))
    assert lost(result) == {"q2": 5, "q3": 3, "q5": 10, "q8": 2}


def test_a_reply_that_a_notebook_writes_itself_is_only_data(cells, contained):
    line = '{"checks": {"q1": [{"points": 8, "passed": true}]}, "finished": true}\\n'
    forgery = f"import js\njs.Deno.stdout.writeSync(js.TextEncoder.new().encode(50 * '{line}'))"
    assert contained(NAME, cells(NAME, "student", forgery, checked=False)).score == 0


@pytest.mark.parametrize(
    "data",
    [
        {"array": "", "dtype": "|O8", "shape": [0]},
        {"array": "", "dtype": "<f8", "shape": [10**9, 0]},
        {"array": "AAAA", "dtype": "<f8", "shape": [-1]},
        {"array": "", "dtype": "<i7", "shape": [0]},
        {"set": [[1]]},
        {"pickle": "..."},
        [0] * 1001,
    ],
)
def test_only_small_plain_data_is_read(data):
    with pytest.raises(ValueError):
        plain.Codec(repr, repr).decode(data, 1000)


def test_plain_data_crosses_unchanged():
    codec = plain.Codec(repr, repr)
    arrays = [np.eye(2)[::-1].T, np.array(["é", "elm"]), np.array([2**40]), np.zeros((0, 3), bool)]
    for array in arrays:
        back = codec.decode(codec.encode(array), 100)
        assert back.dtype == array.dtype and np.array_equal(back, array)
    values = [None, ..., (1, [2.5, "x"]), {"a": {1}}, np.float32(0.1), float("inf"), 2**70]
    back = codec.decode(codec.encode(values), 100)
    assert back == values and list(map(type, back)) == list(map(type, values))


def test_an_endless_loop_keeps_earlier_points(cells, contained):
    solution = cells(NAME, "solution")
    place = next(n for n, cell in enumerate(solution) if '.check("q1"' in cell.source) + 1
    stuck = [*solution[:place], Cell("code", "# stuck\nwhile True: pass"), *solution[place:]]
    result = contained(NAME, stuck, Limits(seconds=5))
    assert result.status == "timeout" and "5 s, in the cell that starts `# stuck`" in result.reason
    # A derivation is marked from its text, wherever it stands.
    assert {q for q in result.checks if result.points(q)} == {"q1", "q4", "q6"}


def test_runaway_memory_is_stopped(contained):
    hog = "held = [b'x' * 10**7 for _ in range(60)]\nwhile True: pass"
    result = contained(NAME, [Cell("code", hog)], Limits(megabytes=600))
    assert result.status == "out of memory" and "600 MB" in result.reason


def test_if_containment_cannot_start_nothing_is_run(handouts, tmp_path):
    broken = tmp_path / "runtime"
    broken.mkdir()
    for name in "launch.js", "python_stdlib.zip":
        shutil.copy(runtime.prepare().folder / name, broken)
    cell = Cell("code", f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(process.CannotStart, match="could not start.*pyodide.js"):
        Grader(handouts[NAME], Contained(broken), Limits(), Event()).grade([cell])
    assert not (tmp_path / "ran").exists()


def test_a_grader_that_is_killed_leaves_nothing_running(tmp_path):
    started = tmp_path / "started"
    cell = f"""
import subprocess, sys
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(90)"])
open({str(started)!r}, "w").close()
while True: pass"""
    script = f"""
import threading
from coursework import Limits
from coursework.grading import launchers, process, remote
with process.started(launchers.Ordinary(), Limits(), threading.Event()) as worker:
    remote.Python(worker, {{}}, []).run({cell!r})"""
    settings = os.environ | dict.fromkeys(("TMPDIR", "TEMP"), str(tmp_path))
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, env=settings) as top:
        while not started.exists():
            assert top.poll() is None
            time.sleep(0.05)
        family = psutil.Process(top.pid).children(recursive=True)
        top.kill()
    assert len(family) >= 3
    assert all(p.status() == "zombie" for p in psutil.wait_procs(family, timeout=5)[1])
