"""Work out, from the code alone, what must run before a cell can."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from .names import Names, root


@dataclass(frozen=True)
class Cell:
    """A code cell.

    Attributes:
        book: its code as the book has it.
        text: its code as the reader has it.
        solution: whether it is part of a solution. Jupyter does not run those, so only other
            solutions may build on them.
    """

    book: str
    text: str
    solution: bool


@dataclass(frozen=True)
class Step:
    """One import from a cell, or all the rest of that cell.

    Imports stand alone so that asking for ``np`` does not run the cell that imported it.

    Attributes:
        cell: the cell's index.
        statements: what to run.
        names: what they set and need.
        imported: the full name of what is imported, such as ``lsq_helpers.plots``, if anything.
        fault: why the reader's text cannot be run. The rest then describes the book's text.
    """

    cell: int
    statements: list[ast.stmt]
    names: Names
    imported: str = ""
    fault: SyntaxError | None = None


def filename(index: int) -> str:
    """What a cell is called in a traceback."""
    return f"<cell {index}>"


def steps_before(cells: Sequence[Cell], index: int) -> list[Step]:
    """The steps of earlier cells that cell ``index`` needs, in order."""
    own = Names(ast.parse(cells[index].text, filename(index)).body)
    steps = _steps(tuple(cells[:index]), solutions=cells[index].solution)
    chosen: set[int] = set()
    # Each item is a name, and the position from which it is looked up.
    wanted = [(name, len(steps)) for name in own.needs]
    seen = set(wanted)
    while wanted:
        name, place = wanted.pop()
        for source in _sources(name, steps[:place]):
            chosen.add(source)
            names = steps[source].names
            more = {(needed, source) for needed in names.needs}
            more |= {(needed, place) for needed in names.deferred}
            wanted += more - seen
            seen |= more
    return [steps[source] for source in sorted(chosen)]


def imports(statement: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    """Each full name that ``statement`` imports, with a statement that imports it alone."""
    if isinstance(statement, ast.Import):
        for alias in statement.names:
            yield alias.name, ast.copy_location(ast.Import([alias]), statement)
    elif isinstance(statement, ast.ImportFrom):
        for alias in statement.names:
            alone = ast.ImportFrom(statement.module, [alias], statement.level)
            yield f"{statement.module}.{alias.name}", ast.copy_location(alone, statement)


def _sources(name: str, steps: Sequence[Step]) -> list[int]:
    """The last step that set or changed ``name``; failing that, every ``import *``."""
    setters = [i for i, step in enumerate(steps) if name in step.names.sets]
    if setters or hasattr(builtins, name):
        return setters[-1:]
    return [i for i, step in enumerate(steps) if "*" in step.names.sets]


@lru_cache(maxsize=1)  # A reader runs one cell again and again.
def _steps(cells: tuple[Cell, ...], solutions: bool) -> list[Step]:
    steps = []
    origins: dict[str, str] = {}  # Where each imported name came from.
    generators: set[str] = set()
    for index, cell in enumerate(cells):
        if cell.solution and not solutions:
            continue
        try:
            tree, fault = ast.parse(cell.text, filename(index)), None
        except SyntaxError as error:
            tree, fault = ast.parse(cell.book), error
        rest = []
        for statement in tree.body:
            found = [Step(index, [one], Names([one]), name) for name, one in imports(statement)]
            origins |= {name: step.imported for step in found for name in step.names.sets}
            steps += found
            if not found and not _only_shows(statement, origins):
                rest.append(statement)
        names = Names(rest)
        origins = {name: origin for name, origin in origins.items() if name not in names.sets}
        # What a step changes it also needs, so the step that first set it is found in its turn.
        names.sets |= (names.changes - origins.keys()) | (names.needs & generators)
        generators |= names.generators
        steps.append(Step(index, rest, names, fault=fault))
    return steps


def _only_shows(statement: ast.stmt, origins: dict[str, str]) -> bool:
    """Whether it is a bare call to the helper, which checks or draws but changes nothing."""
    return isinstance(statement, ast.Expr) and origins.get(root(statement.value), "").startswith(
        "lsq_helpers"
    )


def marking(source: str) -> str:
    """The call that marks an exercise, less the reader's answer, if the cell ends in one."""
    match ast.parse(source).body:
        case [*_, ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(name), *_]))]:
            return f"check({name!r})"
        case [*_, ast.Expr(ast.Call(ast.Name("check_steps"), _, aims))]:
            return f"check_steps({', '.join(sorted(map(ast.unparse, aims)))})"
    return ""
