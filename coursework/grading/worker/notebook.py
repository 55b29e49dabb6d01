"""A student's variables, and the running of their cells."""

import ast
import builtins
import contextlib
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from types import ModuleType
from typing import Any

import lsq_helpers
from coursework.handout import checks
from coursework.handout.checks.cases import fresh

from . import INTEGERS, THREADS, magics
from .stand_ins import Absent, Idle, Importer

IN_PYODIDE = sys.platform == "emscripten"
# The marks are not worked out in here, so the hand-out's own checking need not run.
_IDLE_CHECKS = ("student_number", "statement", "check", "summary", "chart")

if IN_PYODIDE:
    from lsq_kernel import integers, packages

    packages.stand_in_for_ipython(Idle())


class Notebook:
    """One run of one notebook.

    Args:
        data: the arrays that ``checks.load()`` gives.
        replacements: for each of these names, what stands in for the student's own function.

    Attributes:
        names: the student's variables.
    """

    def __init__(
        self, data: Mapping[str, Any], replacements: Mapping[str, Callable[..., Any]]
    ) -> None:
        self._importer, self._replacements = Importer(), replacements
        self._own: dict[str, Any] = {}
        # A real module, since dataclasses and pickle look a class's module up by name.
        sys.modules["__main__"] = main = ModuleType("__main__")
        self.names = vars(main)
        if IN_PYODIDE:
            integers.guarded(ast.Module([], []))  # It adds to the builtins, copied below.
        extra = {"__import__": self._importer, "display": Idle(), "get_ipython": Idle()}
        self.names["__builtins__"] = vars(builtins) | extra

        sys.modules["checks"] = module = ModuleType("checks")
        vars(module).update({name: getattr(checks, name) for name in checks.__all__})
        vars(module).update(dict.fromkeys(_IDLE_CHECKS, Idle()))
        vars(module).update(load=lambda: fresh(data), premises=lambda question: "")
        plots: Any = Idle()
        sys.modules["lsq_helpers.plots"] = vars(lsq_helpers)["plots"] = plots

    def run(self, source: str) -> BaseException | None:
        """Run a cell, and return the first error that the student should hear of.

        An error ends the cell, as in Jupyter, unless the cause is where it is being run.
        """
        try:
            statements = magics.parse(source).body
        except (SyntaxError, ValueError, RecursionError) as error:
            return error
        self._importer.optional |= _imported_in_try(statements)
        first, forgiving = None, False
        for statement in statements:
            try:
                self._execute(statement)
            except BaseException as error:
                self.notice(error)
                if not self._only_draws(statement):
                    first = first or error
                elsewhere = isinstance(error, ImportError | OSError) or self._only_draws(statement)
                forgiving = forgiving or elsewhere or bool(self._importer.used)
                if not forgiving:
                    break
            self._replace()
        return first

    def notice(self, error: BaseException) -> None:
        """Note if an error would not have happened in ordinary Python."""
        if not IN_PYODIDE:
            return
        used = self._importer.used
        words = str(error)
        if isinstance(error, OverflowError) and re.search("int32|C long|32 bits", words):
            used.append(INTEGERS)
        if isinstance(error, TypeError) and "int64" in words and "int32" in words:
            used.append(INTEGERS)
        if "start new thread" in words or "support processes" in words:
            used.append(THREADS)
        if isinstance(error, ModuleNotFoundError) and error.name:
            package = error.name.partition(".")[0]
            if package not in sys.modules:
                used.append(package)

    def lacked(self) -> list[str]:
        """What the code has needed since this was last asked, and has not found here."""
        lacked = set(self._importer.used)
        self._importer.used.clear()
        if IN_PYODIDE and integers.outgrown:
            lacked.add(INTEGERS)
            integers.outgrown = False
        return sorted(lacked)

    def _execute(self, statement: ast.stmt) -> None:
        tree = ast.Module([statement], [])
        if IN_PYODIDE:
            tree = integers.guarded(tree)
        # `await micropip.install(...)` then compiles, to a coroutine that nothing runs.
        exec(compile(tree, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), self.names)

    def _only_draws(self, statement: ast.stmt) -> bool:
        used = (node.id for node in ast.walk(statement) if isinstance(node, ast.Name))
        return any(isinstance(self.names.get(name), Idle) for name in used)

    def _replace(self) -> None:
        for name, replacement in self._replacements.items():
            function = self.names.get(name)
            if callable(function) and function is not replacement:
                self._own[name], self.names[name] = function, replacement

    def answer(self, name: str) -> Any:
        """The student's own function or variable of this name, or None."""
        value = self.names.get(name)
        if name in self._own and value is self._replacements[name]:
            value = self._own[name]
        if isinstance(value, Absent):  # Such as `from scipy.linalg import lstsq as fit`.
            return lambda *arguments: value()
        if isinstance(value, Idle):  # Such as the counts that `plt.hist` returns.
            self._importer.used.append("a package that draws")
            return None
        return value

    @contextlib.contextmanager
    def restored(self, function: Any) -> Iterator[None]:
        """A replaced function has its own name back while it is called, as it may call itself."""
        names = [name for name, own in self._own.items() if own is function]
        self.names.update(dict.fromkeys(names, function))
        yield
        self._replace()


def _imported_in_try(statements: list[ast.stmt]) -> set[str]:
    """The packages that a cell imports with a fallback in ``except ImportError`` or the like."""
    packages = set()
    for attempt in ast.walk(ast.Module(statements, [])):
        if isinstance(attempt, ast.Try):
            for step in attempt.body:
                if isinstance(step, ast.Import):
                    packages |= {alias.name.partition(".")[0] for alias in step.names}
                elif isinstance(step, ast.ImportFrom) and step.module:
                    packages.add(step.module.partition(".")[0])
    return packages
