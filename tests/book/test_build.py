"""The build's own behaviour, on a copy of the project with two tiny chapters."""

import http.server
import os
import re
import shutil
import subprocess
import sys
import threading

import pytest

from tools import book, deno, notebooks, runtime

FRONT_MATTER = "".join(notebooks.pages()[0].read_text(encoding="utf-8").partition("\n---\n")[:2])
TOC = """
format: jb-book
root: chapters/one
parts: [{caption: Rest, chapters: [{file: chapters/two}, {file: chapters/identities}]}]
"""
CHECK = """
from sympy.abc import x
from lsq_helpers.proofs import check_equal
check_equal((x + 1) ** 2, x**2 + {} * x + 1, name="A square")
"""
REFERENCES = "See *also* (2.1),\nFigure\n2.1, `(9.9)`, $(9.9)$ and his (9.9)."
TARGETS = "**Figure 2.1.** Two.\n\n$$\na < b \\tag{2.1}\n$$"
BUTTONS = [
    "mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/one.ipynb",
    "/blob/main/chapters/one.md",
]
ACCIDENT = """
import os, sys
assert any(name.startswith("fontlist") for name in os.listdir(os.environ["MPLCONFIGDIR"]))
if "ACCIDENT" in os.environ:
    print("Just this once", file=sys.stderr)
"""


def write(root, name, code, prose=""):
    cell = f"```{{code-cell}} ipython3\n{code.strip()}\n```"
    text = f"{FRONT_MATTER}\n# {name}\n\n{cell}\n\n{prose}\n"
    (root / "chapters" / f"{name}.md").write_text(text, encoding="utf-8")


def copy_sources(root):
    litter = shutil.ignore_patterns("node_modules", "__pycache__")
    for folder in (
        "tools",
        "lsq_checker",
        "lsq_helpers",
        "coursework",
        "web",
        "chapters/lsq_exercises",
    ):
        shutil.copytree(book.ROOT / folder, root / folder, ignore=litter)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("un livre é")
    copy_sources(root)
    identities = (book.ROOT / "chapters" / "identities.md").read_text(encoding="utf-8")
    (root / "chapters" / "identities.md").write_text(
        identities.replace("algebra.md", "two.md"), encoding="utf-8"
    )
    for file in ("_config.yml", "pyproject.toml", "requirements.txt"):
        shutil.copy(book.ROOT / file, root / file)
    (root / "web" / "node_modules").symlink_to(deno.packages())
    (root / ".wheels").symlink_to(runtime.numpy_wheel().parent)
    (root / "_toc.yml").write_text(TOC, encoding="utf-8")
    (root / "chapters" / "slides.md").write_text("# One slide\n", encoding="utf-8")
    write(root, "one", "1", REFERENCES)
    write(root, "two", "2", TARGETS)
    with pytest.MonkeyPatch.context() as patch:  # as on a machine that has only Python
        patch.setenv("PATH", os.path.dirname(sys.executable))
        patch.setenv("NODE_ENV", "production")
        book.build(root)
    return root


def page(root, name):
    return (root / "_build/html/chapters" / f"{name}.html").read_text(encoding="utf-8")


def test_references_become_links(root):
    links = re.findall(r'class="lsq-reference" href="(.*?)"', page(root, "one"))
    assert links == ["two.html#equation-2-1", "two.html#figure-2-1"]


def test_only_what_changed_is_made_again(root, capfd):
    def executed():
        book.build(root)
        return re.findall(r"(\w+)\.md: Executed notebook", capfd.readouterr().out)

    write(root, "two", CHECK.format(2), TARGETS)
    assert executed() == ["two"]
    assert "A square" in page(root, "identities")
    assert not any(link in page(root, "one") for link in BUTTONS)

    # One more build, after the helper, the tools and the settings have all changed.
    for source in ("lsq_helpers/model.py", "tools/serve.py"):
        with (root / source).open("a", encoding="utf-8") as file:
            file.write("# edited\n")
    config = root / "_config.yml"
    address = 'url: "https://github.com/OWNER/NAME"'
    config.write_text(re.sub("url: .*", address, config.read_text("utf-8")), encoding="utf-8")
    publishers_own = root / "_build" / "html" / "CNAME"
    publishers_own.touch()
    assert executed() == ["one", "two"]
    assert all(link in page(root, "one") for link in BUTTONS)
    assert publishers_own.exists()


def test_a_failed_check_stops_the_build(root, capfd):
    write(root, "two", CHECK.format(3), TARGETS)
    with pytest.raises(SystemExit):
        book.build(root)
    assert "The two sides differ" in "".join(capfd.readouterr())


def test_stderr_fails_the_build_but_an_accident_is_not_cached(root, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    monkeypatch.setenv("ACCIDENT", "")
    write(root, "two", ACCIDENT, TARGETS)
    with pytest.raises(SystemExit):
        book.build(root)
    assert "stderr was found" in "".join(capfd.readouterr())
    monkeypatch.delenv("ACCIDENT")
    book.build(root)
    assert "output stderr" not in page(root, "two")


def test_a_reference_to_nothing_fails_though_its_own_page_is_unchanged(root, capfd):
    # It follows a test that ends in a good build, after which unchanged pages are not read again.
    write(root, "two", "2")
    with pytest.raises(SystemExit):
        book.build(root)
    said = re.findall(r"one\.md.*There is no (\w+ [\d.]+) to", "".join(capfd.readouterr()))
    assert said == ["equation 2.1", "figure 2.1"]


def test_a_first_build_that_can_fetch_nothing_stops_with_one_line(tmp_path):
    class Empty(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    copy_sources(tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Empty) as registry:
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        settings = os.environ | {
            "NPM_CONFIG_REGISTRY": f"http://127.0.0.1:{registry.server_port}/",
            "DENO_DIR": str(tmp_path / "cache"),
            "PYTHONPATH": str(tmp_path),
        }
        command = [sys.executable, "-m", "tools.book"]
        done = subprocess.run(command, cwd=tmp_path, env=settings, capture_output=True, text=True)
        registry.shutdown()
    (line,) = (done.stdout + done.stderr).splitlines()
    assert done.returncode and "need a network once" in line
