"""The chapters' cells, as the page knows them.

``python -m tools.cells`` lists those that cannot run in the page; with ``--ids``, every cell's id.
"""

import ast
import hashlib
import re
import sys
import tempfile
import textwrap
import tomllib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from . import notebooks, rehearsal

_RENAMED = Path(__file__).with_name("renamed_cells.toml")


class Pad(TypedDict):
    """The arguments of a call to ``check_steps``: the derivation, and the keywords."""

    text: str
    task: dict[str, str]


@dataclass(frozen=True)
class Entry:
    """A code cell.

    Attributes:
        id: what the reader's work on it is saved under. Adding or moving cells does not change it.
        book: its code.
        code: what later cells need of it: all its code, or only the imports of a pad.
        solution: whether it is part of a solution.
        exercise: such as "Exercise 6.2", if it is where the reader's answer is marked.
        check: the name by which ``check`` marks that answer, if it does.
        pad: its derivation, if the site shows it as a pad.
        shown: whether the page shows its code.
        present: whether the page has a place for it, with its code or without.
    """

    id: str
    book: str
    code: str
    solution: bool
    exercise: str
    check: str
    pad: Pad | None
    shown: bool
    present: bool


def survey(page: str, text: str) -> list[Entry]:
    """The code cells of the chapter named ``page``, those in its solutions among them."""
    entries = []
    above, repeats = "", Counter[str]()
    for cell in notebooks.read(notebooks.with_live_solutions(text)).cells:
        if cell.cell_type != "code":
            above += f"\n{cell.source}"
            continue
        book = cell.source.strip()
        statements = _statements(book)
        solution = above.rfind('<details class="solution">') > above.rfind("</details>")
        heading = above.rpartition("\n#")[2].lstrip("# ").partition("\n")[0]
        numbered = re.fullmatch(r"(Exercise [\w.]+): (.*)", heading)
        answers = numbered is not None and not solution
        pad = _pad(statements)
        check = _checked_name(statements) if answers else ""
        if check:
            name = f"check({check!r})"
        elif pad:
            name = f"{page}/{numbered[2] if numbered else heading}{'/solution' if solution else ''}"
        else:
            name = f"{page}/{hashlib.sha256(book.encode()).hexdigest()[:12]}"
        repeats[name] += 1
        tags = set(cell.metadata.get("tags", []))
        marked = answers and (check or (pad and "goal" in pad["task"]))
        entries.append(
            Entry(
                id=name if repeats[name] == 1 else f"{name}/{repeats[name]}",
                book=book,
                code="\n".join(map(ast.unparse, statements[:-1])) if pad else book,
                solution=solution,
                exercise=numbered[1] if numbered and marked else "",
                check=check,
                pad=pad,
                shown=not tags & {"remove-input", "remove-cell"},
                present="remove-cell" not in tags and not tags >= {"remove-input", "remove-output"},
            )
        )
    return entries


def rehearse(chapters: list[list[Entry]], cache: Path) -> list[list[rehearsal.Finding]]:
    """What each cell does when it runs."""
    codes = [[(entry.code, entry.solution) for entry in entries] for entries in chapters]
    return rehearsal.rehearse(codes, cache)


def renamed() -> dict[str, str]:
    """Today's id for each released id that has changed, or whose cell is on another page now."""
    return tomllib.loads(_RENAMED.read_text(encoding="utf-8"))


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(code).body
    except SyntaxError:  # It may be IPython's, such as %timeit.
        return []


def _checked_name(statements: list[ast.stmt]) -> str:
    for node in ast.walk(ast.Module(statements, [])):
        match node:
            case ast.Call(ast.Name("check"), [ast.Constant(str(name)), *_]):
                return name
    return ""


def _pad(statements: list[ast.stmt]) -> Pad | None:
    match statements:
        case [
            *first,
            ast.Expr(ast.Call(ast.Name("check_steps"), [ast.Constant(str(text))], words)),
        ]:
            task = {
                word.arg: word.value.value
                for word in words
                if word.arg and isinstance(word.value, ast.Constant)
                if isinstance(word.value.value, str)
            }
            only_imports = all(isinstance(each, ast.Import | ast.ImportFrom) for each in first)
            if only_imports and len(task) == len(words):
                return {"text": textwrap.dedent(text).strip(), "task": task}
    return None


def _main() -> None:
    chapters = {page: survey(page, text) for page, text in notebooks.chapters().items()}
    if "--ids" in sys.argv:
        for entries in chapters.values():
            for entry in entries:
                print(f"{entry.id:50} {entry.book.splitlines()[-1][:48]}")
        return
    with tempfile.TemporaryDirectory() as folder:
        findings = rehearse(list(chapters.values()), Path(folder))
    for (page, entries), found in zip(chapters.items(), findings, strict=True):
        for entry, finding in zip(entries, found, strict=True):
            if entry.shown and finding["lacks"]:
                print(f"{page} needs {finding['lacks']}: {entry.book.splitlines()[0]}")


if __name__ == "__main__":
    _main()
