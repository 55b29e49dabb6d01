"""Run a cell, after whatever it needs of the cells above it."""

import ast
import io
import json
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

from . import packages, plan
from .output import Output, Stream, is_figure

_LONGEST_ERROR = 2_000


class Kernel:
    """Every run starts from no variables, so its result depends only on the text in the page.

    Args:
        send: takes each piece of output, as JSON.
    """

    def __init__(self, send: Callable[[str], object]) -> None:
        self._send = send
        self._output = Output(send)
        packages.stand_in_for_ipython(self._display)

    def run(self, request: str) -> str:
        """Run the last cell in ``request``. It and the reply are JSON; see python.js."""
        found = json.loads(request)
        cells = [plan.Cell(cell["book"], cell["text"], cell["solution"]) for cell in found]
        for index, cell in enumerate(cells):
            name, lines = plan.filename(index), cell.text.splitlines(keepends=True)
            linecache.cache[name] = (len(cell.text), None, lines, name)
        sys.stdin = io.StringIO()  # Afresh, since exit() closes it.
        self._output = output = Output(self._send)
        with redirect_stdout(Stream(output, "stdout")), redirect_stderr(Stream(output, "stderr")):
            try:
                solved = self._run_last(cells, [cell.get("figure") for cell in found])
            except BaseException as error:  # Even exit() must not end the reader's Python.
                output.send("error", **_describe(error, len(cells) - 1))
                return json.dumps({"ok": False, "solved": False})
        return json.dumps({"ok": True, "solved": solved})

    def _run_last(self, cells: list[plan.Cell], figures: list[dict[str, Any] | None]) -> bool:
        """Returns whether the cell is an exercise, and its answer is right."""
        index, cell = len(cells) - 1, cells[-1]
        # A real module, since dataclasses and pickle look a class's module up by name.
        sys.modules["__main__"] = main = ModuleType("__main__")
        variables = vars(main)
        variables["display"] = self._display

        self._output.muted = True
        for step in plan.steps_before(cells, index):
            if step.fault:
                raise step.fault
            _execute(step.statements, step.cell, variables)
            if state := figures[step.cell]:
                _follow_the_page(step.statements, variables, state)
        self._output.muted = False

        value = _execute(ast.parse(cell.text).body, index, variables)
        if value is not None and not cell.text.rstrip().endswith(";"):
            self._display(value)
        marking = plan.marking(cell.book)
        return bool(
            marking and marking == plan.marking(cell.text) and getattr(value, "solved", value)
        )

    def _display(self, *values: object) -> None:
        self._output.display(*values)


def _execute(statements: list[ast.stmt], index: int, variables: dict[str, Any]) -> object:
    """Returns the value of the last statement, if it is an expression."""
    name, last = plan.filename(index), ast.Expression(ast.Constant(None))
    if statements and isinstance(final := statements[-1], ast.Expr):
        statements, last = statements[:-1], ast.Expression(final.value)
    exec(compile(ast.Module(statements, []), name, "exec"), variables)
    return eval(compile(ast.fix_missing_locations(last), name, "eval"), variables)


def _follow_the_page(
    statements: list[ast.stmt], variables: dict[str, Any], shown: dict[str, Any]
) -> None:
    """If a cell ends by naming a figure, give that figure what the reader has dragged."""
    match statements:
        case [*_, ast.Expr(ast.Name(name))] if is_figure(figure := variables[name]):
            own = json.loads(json.dumps(figure.page_state()))
            figure.set_state(
                {key: shown[key] for key in own if own[key] != shown.get(key, own[key])}
            )


def _describe(error: BaseException, index: int) -> dict[str, Any]:
    """The error and the reader's lines that led to it, and which cell failed if not this one."""
    report = traceback.TracebackException.from_exception(error)
    places = [(frame.filename, frame.lineno) for frame in report.stack]
    words = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        words = words[-1:]  # The others repeat its place.
    cells = {plan.filename(i): i for i in range(index + 1)}
    own = [(cells[name], line) for name, line in dict.fromkeys(places) if name in cells and line]
    failed = own[0][0] if own else index
    lines = [
        f"Line {line}{'' if cell == failed else ' of an earlier cell'}: "
        f"{linecache.getline(plan.filename(cell), line).strip()[:200]}\n"
        for cell, line in own[-3:]
    ]
    text = "".join([*lines, *words])[:_LONGEST_ERROR]
    return {"text": text, "earlier": None if failed == index else failed}
