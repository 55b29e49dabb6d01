"""Hand-outs of the first format, which otter made. They are graded by their own checks.

``otter-checks.zip`` has the checks of the book's three assignments as each release made them, for
an instructor who no longer has the archive. Never remake it.
"""

import ast
import io
import json
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from coursework.intake.submissions import Cell

from .archive import Handout, Variant, load_reference
from .checks.cases import Check, pack
from .outline import HEADING, Outline, Stamp

_CHECKS = Path(__file__).with_name("otter-checks.zip")
_LOOP = "grader.check(question)"  # Only the first release's summary has this.


def from_archive(folder: zipfile.Path, seed: int | None = None) -> Handout:
    """Read an autograder.zip. With a ``seed``, its data is made anew for that cohort."""
    contents = json.loads((folder / "outline.json").read_bytes())
    reference = (folder / "files/reference.py").read_text(encoding="utf-8")
    reference = re.sub(r"\ASEED = \d+\n", "", reference)
    if seed is None:
        with np.load(io.BytesIO((folder / "files/data.npz").read_bytes())) as arrays:
            data = dict(arrays)
    else:
        contents["stamp"]["seed"] = seed
        data = load_reference(reference, seed, 0)["data"]()
    outline = Outline.of(contents)
    checks = []
    for question in outline.automatic:
        source = (folder / f"tests/{question.name}.py").read_text(encoding="utf-8")
        steps = ast.parse(source).body
        checks += [_check(question.name, s) for s in steps if isinstance(s, ast.FunctionDef)]
    return Handout(outline, checks, reference, [Variant(outline.stamp.seed)], pack([data]))


def signs(cells: Sequence[Cell]) -> str:
    """The little of a notebook that ``of_the_book`` looks at: its headings, and its summary."""
    starts = [cell.source[:200] for cell in cells]
    headings = [found[0] for start in starts if (found := HEADING.match(start))]
    return "\n".join([*headings, *(_LOOP for start in starts if _LOOP in start)])


def of_the_book(stamp: Stamp, notebooks: Sequence[str]) -> Handout | None:
    """The hand-out that notebooks with these ``signs`` came from, if it is one of the book's."""
    most = len(notebooks) / 2
    release = "c8ede9f" if sum(_LOOP in own for own in notebooks) > most else "aa6e006"
    with zipfile.ZipFile(_CHECKS) as archive:
        folder = zipfile.Path(archive, f"{release}/{stamp.name}/")
        if stamp.version != 1 or not folder.exists():
            return None
        handout = from_archive(folder, stamp.seed)
    ours = {_LOOP, *(question.prompt.partition("\n")[0] for question in handout.outline.questions)}
    rewritten = sum(not ours.issuperset(own.splitlines()) for own in notebooks)
    return None if rewritten > most else handout


def _check(question: str, function: ast.FunctionDef) -> Check:
    (decorator,) = function.decorator_list
    assert isinstance(decorator, ast.Call)
    settings = {keyword.arg: ast.literal_eval(keyword.value) for keyword in decorator.keywords}
    function.decorator_list = []
    del function.body[:2]  # They import the names that a check is now given.
    answers = [argument.arg for argument in function.args.args]
    source = ast.unparse(function)
    return Check(question, settings["failure_message"], settings["points"], answers, source)
