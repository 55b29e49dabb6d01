"""tasks.py and its care of .venv, on a project that requires one tiny package, kept on disk."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import urlopen

import pytest

import tasks
from tools import environment, serve


def require(root, *lines):
    text = "\n".join(["--no-index", "--find-links wheels", *lines, ""])
    (root / "requirements.txt").write_text(text, encoding="utf-8")


def put(venv, name, version):
    """Make it look as if ``name`` were installed."""
    (packages,) = {path.resolve() for path in venv.glob("**/site-packages")}
    record = packages / f"{name}-{version}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n", encoding="utf-8")


def tiny_version(python):
    return subprocess.check_output([python, "-c", "import tiny; print(tiny.v)"], text=True).strip()


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "book"
    (root / "wheels").mkdir(parents=True)
    for v in (1, 2):
        with zipfile.ZipFile(root / "wheels" / f"tiny-{v}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("tiny.py", f"v = {v}  {'#' * v}")
            info = f"tiny-{v}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {v}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{info}/RECORD", "")
    require(root, "tiny==1")
    (root / "pyproject.toml").touch()
    return root


@pytest.fixture
def own(root):
    """The user's own .venv, with no pip, as uv makes it, and a file of theirs inside."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    (root / ".venv" / "mine.txt").touch()
    return root / ".venv"


@pytest.fixture
def no_pip(monkeypatch):
    """pip's work is slow, and is tested elsewhere."""
    run = subprocess.run

    def skip_pip(command, **options):
        skipped = {"pip", "ensurepip"} & set(command)
        return subprocess.CompletedProcess(command, 0) if skipped else run(command, **options)

    monkeypatch.setattr(subprocess, "run", skip_pip)


def test_an_environment_survives_failure_interruption_and_a_move(root, own, capfd):
    require(root, "tiny==3")
    with pytest.raises(SystemExit, match="pip could not finish"):
        environment.prepare(root)
    require(root, "tiny==1")
    python = environment.prepare(root)
    assert Path(python).parents[1] == own and tiny_version(python) == "1"

    # An update that fails leaves what worked, and going back to it needs no pip.
    require(root, "tiny==3")
    with pytest.raises(SystemExit, match="pip could not finish"):
        environment.prepare(root)
    require(root, "tiny==1")
    capfd.readouterr()
    assert tiny_version(environment.prepare(root)) == "1"
    assert capfd.readouterr().out == ""

    # An install was cut short, and then the whole project moved.
    (own / "installed.txt").write_text("unfinished", encoding="utf-8")
    next(own.glob("**/tiny.py")).unlink()
    moved = root.rename(root.with_name("elsewhere"))
    assert tiny_version(environment.prepare(moved)) == "1"
    assert (moved / ".venv" / "mine.txt").exists()


def test_two_commands_at_once_install_once(root, capfd):
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(environment.prepare, [root, root])
    assert first == second and tiny_version(first) == "1"
    said = capfd.readouterr().out
    assert said.count("Making .venv") == said.count("Installing the packages") == 1


def test_an_environment_of_the_first_release_is_used_as_it_is(root, own, capfd):
    put(own, "tiny", "1")
    parts = (os.fsencode(root), (root / "requirements.txt").read_text(encoding="utf-8").encode())
    stamp = " ".join(hashlib.sha256(part).hexdigest() for part in parts)
    (own / "installed.txt").write_text(stamp, encoding="utf-8")
    assert Path(environment.prepare(root)).parents[1] == own
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("trouble", ["holds tiny 2, where the book needs 1", "no working"])
def test_a_venv_that_will_not_do_is_left_alone(trouble, root, own):
    if "tiny" in trouble:
        put(own, "tiny", "2")
    else:
        (own / "pyvenv.cfg").unlink()
    before = sorted(own.rglob("*"))
    with pytest.raises(SystemExit, match=f"{trouble}.*Rename it"):
        environment.prepare(root)
    assert sorted(own.rglob("*")) == before
    assert list(root.glob(".venv*")) == [own]


def test_names_jupyter_book_2(root, own, no_pip, capfd):
    (own / "installed.txt").touch()
    put(own, "jupyter_book", "2.0.0")
    environment.prepare(root)
    assert "Found Jupyter Book 2" in capfd.readouterr().out

    require(root, "jupyter-book==2.1.0")
    with pytest.raises(SystemExit, match="Jupyter Book 2 is a different program"):
        environment.prepare(root)


def test_help_needs_and_installs_nothing(tmp_path):
    for folder in ("tools", "coursework"):
        shutil.copytree(environment.ROOT / folder, tmp_path / folder)
    shutil.copy(environment.ROOT / "tasks.py", tmp_path)
    before = sorted(tmp_path.iterdir())
    commands = [line.split()[2] for line in tasks.__doc__.splitlines() if "tasks.py" in line]
    assert sorted(commands) == sorted([*tasks.USAGE, *tasks.COURSEWORK])
    for command in commands:
        bare = [sys.executable, "-S", tmp_path / "tasks.py", command, "--help"]
        assert f"tasks.py {command}" in subprocess.check_output(bare, text=True)
    assert sorted(tmp_path.iterdir()) == before


def test_an_old_python_gets_one_line():
    script = "import sys, tasks; sys.version_info = (3, 10, 0); tasks.main()"
    done = subprocess.run([sys.executable, "-c", script], cwd=environment.ROOT, capture_output=True)
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode and "Python 3.11 or newer" in line


def test_serve_ignores_what_the_system_calls_a_file(tmp_path, monkeypatch):
    for guess in ("guess_type", "guess_file_type"):
        monkeypatch.setattr(f"mimetypes.{guess}", lambda *_: ("text/plain", None), raising=False)
    types = {"a.wasm": "application/wasm", "a.mjs": "text/javascript", "a.js": "text/javascript"}
    with serve.listen(tmp_path, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host, port = server.server_address
        assert host == "127.0.0.1"
        for name, kind in types.items():
            (tmp_path / name).touch()
            with urlopen(f"http://{host}:{port}/{name}") as reply:
                assert reply.headers["Content-Type"] == kind
        with pytest.raises(SystemExit, match=f"Cannot serve on port {port}"):
            serve.listen(tmp_path, port)
        server.shutdown()
