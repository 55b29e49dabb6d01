"""Give a page's exercises their entered answers, and put practice problems where a page asks."""

import hashlib
import json
import re
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ExtensionError

from coursework import problems
from coursework.problems.exercises import ENTERED
from tools import problem_json, web
from tools.lsq_kernel import tex

from .cells import add_pad

# Of each family. The page fetches one file at a time, by the first character of a problem's id.
COUNT = 300
_SHELVES = "0123456789abcdef"
_FOLDER = "practice"


def _note_version(app: Sphinx, config: Config) -> None:
    sources = sorted(Path(problems.__file__).parent.rglob("*.py"))
    sources += [Path(__file__), Path(problem_json.__file__), Path(tex.__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    # Sphinx writes every page again when this setting changes.
    config.lsq_problems_version = digest.hexdigest()[:12]


def _folder(app: Sphinx) -> Path:
    folder = Path(app.outdir, "_static", _FOLDER)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _add_script(app: Sphinx, name: str) -> None:
    """A change in web/ empties the site, so a bundle that is there is up to date."""
    for file in (name, "style.css"):
        if not (_folder(app) / file).exists():
            (_folder(app) / file).write_text(web.bundle(f"{_FOLDER}/{file}"), encoding="utf-8")
    app.add_js_file(f"{_FOLDER}/{name}", loading_method="defer", priority=600)
    app.add_css_file(f"{_FOLDER}/style.css")


def _add_answers(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    titles = re.findall(
        r'class="lsq-exercise" id="exercise-\w+-\d+-([\w-]+)', context.get("body", "")
    )
    if not titles:
        return
    parts = {
        nodes.make_id(title): [problem_json.part(part) for part in work_out()]
        for title, work_out in ENTERED.items()
        if nodes.make_id(title) in titles
    }
    name = page.rpartition("/")[2]
    context["body"] += problem_json.script("lsq-exercises", {"page": name, "parts": parts})
    _add_script(app, "exercises.js")


def _add_problems(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    wanted = set(re.findall(r'data-lsq-practice="([^"]*)"', context.get("body", "")))
    if not wanted:
        return
    if unknown := wanted - {"test", "every kind", *problems.FAMILIES}:
        raise ExtensionError(f"{page} asks for problems of no known family: {unknown}")
    families = {
        name: {"title": family.title, "derived": bool(problems.for_practice(name, 1)[0].derivation)}
        for name, family in problems.FAMILIES.items()
    }
    version = app.config.lsq_problems_version
    about = {"page": page.rpartition("/")[2], "version": version, "shelves": _SHELVES}
    context["body"] += problem_json.script("lsq-practice", about | {"families": families})
    shutil.copytree(
        _bank(Path(app.outdir).parent / "problems", version), _folder(app), dirs_exist_ok=True
    )
    if any(name not in families or families[name]["derived"] for name in wanted):
        add_pad(app)
    _add_script(app, "practice.js")


def _bank(cache: Path, version: str) -> Path:
    """The folder of every family's files. They take some seconds to make, so they are kept."""
    if not (cache / version).exists():
        shutil.rmtree(cache, ignore_errors=True)
        draft = cache / "draft"
        draft.mkdir(parents=True)
        for family in problems.FAMILIES:
            drawn = problems.for_practice(family, COUNT)
            for shelf in _SHELVES:
                chosen = [problem_json.problem(family, p) for p in drawn if p.id[0] == shelf]
                text = f"document.currentScript.problems = {json.dumps(chosen)};"
                (draft / f"{family}-{shelf}.js").write_text(text, encoding="utf-8")
        draft.rename(cache / version)
    return cache / version


def connect(app: Sphinx) -> None:
    app.add_config_value("lsq_problems_version", "", "html")
    app.connect("config-inited", _note_version)
    app.connect("html-page-context", _add_answers)
    app.connect("html-page-context", _add_problems)
