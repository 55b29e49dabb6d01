"""The build's own behaviour, on a copy of the project with two tiny chapters."""

import re
import shutil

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


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("un livre é")
    for folder in ("tools", "lsq_checker", "lsq_helpers", "web"):
        litter = shutil.ignore_patterns("node_modules", "__pycache__")
        shutil.copytree(book.ROOT / folder, root / folder, ignore=litter)
    (root / "chapters").mkdir()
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
    write(root, "one", "1")
    write(root, "two", "2")
    book.build(root)
    return root


def page(root, name):
    return (root / "_build/html/chapters" / f"{name}.html").read_text(encoding="utf-8")


def test_only_what_changed_runs_again(root, capfd):
    def executed():
        book.build(root)
        return re.findall(r"(\w+)\.md: Executed notebook", capfd.readouterr().out)

    write(root, "two", CHECK.format(2))
    assert executed() == ["two"]
    assert "A square" in page(root, "identities")

    with (root / "lsq_helpers" / "model.py").open("a", encoding="utf-8") as helper:
        helper.write("# edited\n")
    assert executed() == ["one", "two"]


def test_a_failed_check_stops_the_build(root, capfd):
    write(root, "two", CHECK.format(3))
    with pytest.raises(SystemExit):
        book.build(root)
    assert "The two sides differ" in "".join(capfd.readouterr())
    write(root, "two", "2")


def test_fonts_are_listed_first_and_an_accident_is_not_cached(root, tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path))
    monkeypatch.setenv("ACCIDENT", "")
    write(root, "two", ACCIDENT)
    with pytest.raises(SystemExit):
        book.build(root)
    assert "stderr was found" in "".join(capfd.readouterr())
    monkeypatch.delenv("ACCIDENT")
    book.build(root)
    assert "output stderr" not in page(root, "two")
    write(root, "two", "2")


def test_a_reference_to_nothing_fails_though_its_own_page_is_unchanged(root, capfd):
    write(root, "one", "1", "See *also* (2.1),\nFigure\n2.1, `(9.9)`, $(9.9)$ and his (9.9).")
    write(root, "two", "2", "**Figure 2.1.** Two.\n\n$$\na < b \\tag{2.1}\n$$")
    book.build(root)
    links = re.findall(r'class="lsq-reference" href="(.*?)"', page(root, "one"))
    assert links == ["two.html#equation-2-1", "two.html#figure-2-1"]

    write(root, "two", "2")
    with pytest.raises(SystemExit):
        book.build(root)
    said = re.findall(r"one\.md.*There is no (\w+ [\d.]+) to", "".join(capfd.readouterr()))
    assert said == ["equation 2.1", "figure 2.1"]
    write(root, "one", "1")


def test_buttons_appear_once_the_repository_is_set(root):
    config = root / "_config.yml"
    for address in ("", "https://github.com/OWNER/NAME"):
        text = re.sub(r"url: .*", f'url: "{address}"', config.read_text(encoding="utf-8"))
        config.write_text(text, encoding="utf-8")
        book.build(root)
        binder = "mybinder.org/v2/gh/OWNER/NAME/main?urlpath=lab/tree/notebooks/one.ipynb"
        for link in (binder, "/blob/main/chapters/one.md"):
            assert (link in page(root, "one")) == bool(address)
