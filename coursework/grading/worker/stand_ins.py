"""What a notebook gets when it imports a package that only draws, or one that is not here."""

import builtins
import dis
import math
import operator
import sys
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np

# Nothing that these do can change an answer, so they are never run, even where they are installed.
_IDLE = (
    *("matplotlib", "mpl_toolkits", "pylab", "seaborn", "plotly", "bokeh", "altair"),
    *("IPython", "ipywidgets", "google", "piplite", "micropip", "otter"),
)
_UNPACK = dis.opmap["UNPACK_SEQUENCE"]
_OPERATORS = ("add", "sub", "mul", "truediv", "matmul", "pow", "and", "or")


class Idle:
    """It takes any use, does nothing, and gives itself back."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return self

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __iter__(self) -> Iterator["Idle"]:
        """As many as are being unpacked, as in ``figure, (left, right) = plt.subplots(1, 2)``."""
        caller = sys._getframe(1)
        step, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if step == _UNPACK else len(self)))

    def __len__(self) -> int:
        return 20  # Enough axes for a loop that also works something out.

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        """Without this, ``np.ravel(axes)`` would look for ever for the innermost items."""
        array = np.empty(len(self), dtype=object)
        array.fill(self)
        return array

    def __format__(self, style: str) -> str:
        return ""

    def _itself(self, *_: object, **__: object) -> "Idle":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __neg__ = _itself

    def __exit__(self, *_: object) -> None:
        pass


for _name in _OPERATORS:
    setattr(Idle, f"__{_name}__", Idle._itself)
    setattr(Idle, f"__r{_name}__", Idle._itself)


class Absent:
    """A package that is not here, or anything in it. Importing it is free, and using it fails."""

    def __init__(self, package: str, used: list[str]) -> None:
        self._package, self._used = package, used

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def _fail(self, *_: object, **__: object) -> Any:
        self._used.append(self._package)
        raise ModuleNotFoundError(f"Marking does not have {self._package}.", name=self._package)

    __call__ = __getitem__ = __iter__ = __float__ = __array__ = __mro_entries__ = _fail


class Importer:
    """Stands for ``__import__`` in a student's own code. Libraries keep the real one.

    Attributes:
        used: each absent package that has been used, until the list is cleared.
        optional: packages that the notebook imports inside a ``try``, and so may do without.
    """

    def __init__(self) -> None:
        self.used: list[str] = []
        self.optional: set[str] = set()

    def __call__(
        self, name: str, outer: Any = None, inner: Any = None, wanted: Any = (), level: int = 0
    ) -> Any:
        package = name.partition(".")[0]
        if package in _IDLE:
            return SimpleNamespace(__all__=[]) if wanted == ("*",) else Idle()
        try:
            return builtins.__import__(name, outer, inner, wanted, level)
        except ModuleNotFoundError:
            # A misspelt part of a package that is here is the student's own slip.
            if package in self.optional or package in sys.modules:
                raise
        if wanted == ("*",):
            self.used.append(package)
            return SimpleNamespace(__all__=[])
        absent = Absent(package, self.used)
        if package == "scipy":  # Version 1 of assignment 3 tells students to use this one function.
            stats = Absent(package, self.used)
            vars(stats)["binomtest"] = _binomtest
            vars(absent)["stats"] = stats
            return stats if wanted and name == "scipy.stats" else absent
        return absent


def _binomtest(k: Any, n: Any, p: float = 0.5, alternative: str = "two-sided") -> SimpleNamespace:
    k, n = operator.index(k), operator.index(n)
    if not 0 <= k <= n or n < 1:
        raise ValueError("k must be from 0 to n, and n at least 1.")
    chances = [math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(n + 1)]
    tails = {
        "less": chances[: k + 1],
        "greater": chances[k:],
        "two-sided": [chance for chance in chances if chance <= chances[k] * (1 + 1e-7)],
    }
    return SimpleNamespace(k=k, n=n, statistic=k / n, pvalue=min(1.0, sum(tails[alternative])))
