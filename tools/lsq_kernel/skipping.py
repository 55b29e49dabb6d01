"""Which of the cells above a cell need not run, for it to give what Run All gives.

What a cell changes cannot be read off its code, so nothing is skipped from the reader's first edit
on. Above that edit, every cell does just what it did when tools/rehearsal.py watched it. One that
changed nothing there, and whose names nobody asks for, can be left out. That spares the reader the
wait for sympy and the figures.
"""

import ast
import dis
import re
import textwrap
from collections.abc import Iterator, Sequence
from types import CodeType
from typing import NotRequired, TypedDict

_LOOKUPS = {"LOAD_NAME", "LOAD_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS", "DELETE_NAME", "DELETE_GLOBAL"}
# Code with one of these words can reach a variable without naming it.
_REFLECTION = re.compile(
    r"\b(globals|locals|vars|dir|eval|exec|inspect|modules|_getframe|__main__|__globals__)\b"
)


class Seen(TypedDict):
    """What the build saw a cell do.

    Attributes:
        sets: the names that it assigned or deleted.
        reads: the names that it took from earlier cells.
        changes: whether it altered an object that was already there, a setting or a file.
        absent: the package for want of which the page cannot run it at all, if any.
    """

    sets: list[str]
    reads: list[str]
    changes: bool
    absent: str


class Cell(TypedDict):
    """A code cell; see Code in python.js. It has ``seen`` only if its text is the book's."""

    text: str
    seen: NotRequired[Seen | None]
    figure: NotRequired[dict[str, object] | None]
    mayFail: NotRequired[bool]
    shown: NotRequired[bool]


def parse(text: str, filename: str = "") -> ast.Module:
    """A cell's statements. As in a notebook, the whole cell may be indented."""
    indented = text.lstrip("\n").startswith((" ", "\t"))
    return ast.parse(textwrap.dedent(text) if indented else text, filename)


def needed(cells: Sequence[Cell]) -> set[int]:
    """The indices of the cells to run, the last among them."""
    as_built: list[Seen] = []
    for cell in cells:
        seen = cell.get("seen")
        if not seen or cell.get("figure"):
            break
        as_built.append(seen)
    edited = range(len(as_built), len(cells))
    chosen = {*edited, len(cells) - 1}
    wanted = {name for index in edited for name in _names_asked_for(cells[index]["text"])}

    while True:
        if edited and any(_REFLECTION.search(cells[index]["text"]) for index in chosen):
            return set(range(len(cells)))
        before = set(chosen)
        missing = set(wanted)
        for index, seen in reversed(list(enumerate(as_built))):
            if index in chosen or seen["changes"] or missing.intersection(seen["sets"]):
                chosen.add(index)
                missing.difference_update(seen["sets"])
                missing.update(seen["reads"])
        # The reader may call the book's functions, which look their globals up only then.
        if edited:
            for index in chosen - before:
                wanted.update(names_in_functions(cells[index]["text"]))
        if chosen == before:
            return chosen


def _names_asked_for(text: str) -> set[str]:
    """Every global that ``text`` mentions, but for those that it has certainly assigned by then."""
    asked: set[str] = set()
    assigned: set[str] = set()
    try:
        for statement in parse(text).body:
            code = compile(ast.Module([statement], []), "", "exec")
            asked |= set(_names(code)) - assigned
            if isinstance(statement, ast.Assign | ast.Import | ast.ImportFrom | ast.FunctionDef):
                assigned |= _certainly_assigned(statement, code)
    except (SyntaxError, ValueError):
        pass  # The run will stop there too.
    return asked


def _certainly_assigned(statement: ast.stmt, code: CodeType) -> set[str]:
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(statement)):
        return set()
    return {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}


def names_in_functions(text: str) -> Iterator[str]:
    """The globals that the functions and classes of ``text`` mention."""
    for constant in compile(text, "", "exec").co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _names(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in _LOOKUPS:
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _names(step.argval)
