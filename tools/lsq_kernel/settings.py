"""Undo what a run does to the modules, so that a setting goes when its line does."""

import os
import random
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import ModuleType

import numpy as np


@contextmanager
def restored() -> Iterator[Callable[[Iterable[object]], None]]:
    """Yields a function, to be shown the reader's variables before each statement."""
    modules: dict[ModuleType, dict[str, object]] = {}

    def remember(values: Iterable[object]) -> None:
        for value in values:
            if type(value) is ModuleType and value not in modules:
                modules[value] = dict(vars(value))

    remember([np, np.linalg, np.random])
    folder, path, environment = os.getcwd(), list(sys.path), dict(os.environ)
    depth = sys.getrecursionlimit()
    with np.printoptions(), np.errstate(), warnings.catch_warnings():
        try:
            yield remember
        finally:
            for module, before in modules.items():
                _put_back(vars(module), before)
            os.chdir(folder)
            os.environ.clear()
            os.environ.update(environment)
            sys.path[:] = path
            sys.setrecursionlimit(depth)
            random.seed()
            np.random.seed()
            if mpmath := sys.modules.get("mpmath"):
                mpmath.mp.prec = 53


def _put_back(now: dict[str, object], before: dict[str, object]) -> None:
    for name in now.keys() - before.keys():
        # A package gains a name for each of its modules that is imported.
        if not isinstance(now[name], ModuleType) and not name.startswith("_"):
            del now[name]
    now.update({name: value for name, value in before.items() if not name.startswith("_")})


@contextmanager
def replaced(owner: object, **attributes: object) -> Iterator[None]:
    """Give ``owner`` other attributes for a while."""
    before = {name: getattr(owner, name) for name in attributes}
    vars(owner).update(attributes)
    try:
        yield
    finally:
        vars(owner).update(before)
