"""The front end's imports run one way, and its generated script is up to date."""

import re

import pytest

from tools import web

# What a folder may import, beside itself.
ALLOWED = {"maths": [], "kit": [], "figures": ["kit", "maths"]}


def strays(file, text):
    """The imports in ``text`` that ``file`` may not make. Those in type comments count."""
    parts = file.relative_to(web.WEB).parts
    own = web.WEB.joinpath(*parts[: 2 if parts[0] == "figures" else 1])
    homes = [own, *(web.WEB / name for name in ALLOWED[parts[0]])]
    return [
        name
        for name in re.findall(r"""(?:\bfrom|\bimport)\s*\(?["']([^"']+)["']""", text)
        if not name.startswith(".")
        or not any((file.parent / name).resolve().is_relative_to(home) for home in homes)
    ]


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_run_one_way(folder):
    files = list((web.WEB / folder).rglob("*.js"))
    assert files
    found = {file.name: strays(file, file.read_text(encoding="utf-8")) for file in files}
    assert {name: wrong for name, wrong in found.items() if wrong} == {}


def test_the_generated_script_matches_its_sources():
    current = web.SCRIPT.read_text(encoding="utf-8") == web.figures()
    assert current, "The figures' script is stale. Run: python tasks.py web"


def test_the_script_cannot_end_the_element_that_carries_it():
    assert not re.search(r"</script|<!--", web.SCRIPT.read_text(encoding="utf-8"), re.I)
