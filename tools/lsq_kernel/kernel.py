"""Run a cell as Run All would: from no variables, after the cells above it, in order."""

import ast
import contextvars
import io
import json
import linecache
import sys
import warnings
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from types import ModuleType
from typing import Any

from lsq_helpers import exercises, plots

from . import errors, integers, packages, settings, skipping
from .output import Output, Stream, is_figure
from .pictures import Blank


def prepare() -> None:
    """Ready the page's Python for its first run."""
    # Nearly every chapter's first cell imports this, and it brings the widget libraries.
    packages.import_when_used("lsq_helpers.live")
    packages.stand_in_for_ipython(lambda *values: sys.modules["__main__"].__display__(*values))


def run(request: str, send: Callable[[str], object]) -> str:
    """Run the last cell in ``request``. It, the reply and what is sent are JSON; see python.js."""
    # In a context of its own, where modules such as decimal keep their settings.
    return json.dumps(contextvars.Context().run(_Run(json.loads(request), send).result))


class _Run:
    def __init__(self, cells: list[skipping.Cell], send: Callable[[str], object]) -> None:
        self._cells = cells
        self._output = Output(send)
        self._main = ModuleType("__main__")
        self._variables: dict[str, Any] = vars(self._main)
        self._variables["display"] = self._variables["__display__"] = self._output.display
        self._absent: dict[str, str] = {}
        self._feedback: list[Any] = []
        self._verdicts: dict[str, dict[str, Any]] = {}
        self._check = exercises.check
        self._blank = Blank()

    def result(self) -> dict[str, Any]:
        # A real module, since dataclasses and pickle look a class's module up by name.
        sys.modules["__main__"] = self._main
        integers.outgrown = False
        with (
            redirect_stdout(Stream(self._output, "stdout")),
            redirect_stderr(Stream(self._output, "stderr")),
            settings.replaced(exercises, check=self._check_and_note),
            settings.restored() as self._remember,
        ):
            warnings.showwarning = _show_warning
            self._remember([plots])  # As it really is, and not with the blank in it.
            ok = self._run_all()
        return {"ok": ok, "verdicts": self._verdicts, "outgrown": integers.outgrown}

    def _run_all(self) -> bool:
        """Returns whether the last cell ran to its end."""
        needed, ok = skipping.needed(self._cells), False
        for index, cell in enumerate(self._cells):
            if (seen := cell.get("seen")) and seen["absent"]:
                for name in seen["sets"]:
                    self._variables.pop(name, None)
                    self._absent[name] = seen["absent"]
            elif index in needed:
                ok = self._run_cell(index)
                if not ok and not cell.get("mayFail"):
                    break
        return ok

    def _run_cell(self, index: int) -> bool:
        cell = self._cells[index]
        unseen = index < len(self._cells) - 1 and not cell.get("shown")
        self._output.begin(index, muted=unseen)
        self._feedback = []
        sys.stdin = io.StringIO()  # Afresh, since exit() closes it.
        try:
            with self._blank.in_place_of_plots() if unseen else nullcontext():
                value = self._execute(index)
            if (dragged := cell.get("figure")) and is_figure(value):
                _follow_the_page(value, dragged)
            if value is not None and not cell["text"].rstrip().endswith(";"):
                self._output.display(value)
        except BaseException as error:  # Even exit() must not end the reader's Python.
            if unseen and cell.get("mayFail"):
                self._output.send("note", f"{type(error).__name__}: {error}"[:200], earlier=index)
            else:
                text = errors.describe(error, index, self._absent)
                self._output.send("error", text, earlier=index if unseen else None)
            return False
        finally:
            for feedback in self._feedback[-3:]:
                if feedback.message not in self._output.written:
                    self._output.send("value", f"{feedback.message}\n")
        return True

    def _execute(self, index: int) -> object:
        """Returns the value of the cell's last statement, if that is an expression."""
        name, text = errors.filename(index), self._cells[index]["text"]
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        value = None
        for statement in integers.guarded(skipping.parse(text, name)).body:
            self._remember(self._variables.values())
            if isinstance(statement, ast.Expr):
                code = compile(ast.Expression(statement.value), name, "eval")
            else:
                code = compile(ast.Module([statement], []), name, "exec")
            value = eval(code, self._variables)
        return value

    def _check_and_note(self, name: str, function: Any) -> Any:
        """``exercises.check``, whose verdict counts wherever in the cell it is called."""
        feedback = self._check(name, function)
        if not self._output.muted:
            self._feedback.append(feedback)
            self._verdicts[name] = {"right": bool(feedback), "message": feedback.message}
        return feedback


def _follow_the_page(figure: Any, shown: dict[str, Any]) -> None:
    """Give the figure that a cell ends in what the reader has dragged."""
    own = json.loads(json.dumps(figure.page_state()))
    figure.set_state({key: shown[key] for key in own if own[key] != shown.get(key, own[key])})


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    """Without its place, which would often be in this kernel."""
    print(f"{category.__name__}: {message}", file=sys.stderr)
