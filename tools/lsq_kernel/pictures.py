"""Run a cell that draws a still picture, for its variables, though the page has no matplotlib."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lsq_helpers import plots

from .packages import refusal
from .settings import replaced


class Blank:
    """Stands in for axes, and for all their methods. It draws nothing, and only while unseen.

    Attributes:
        uses: how often it has been called on to draw.
    """

    def __init__(self) -> None:
        self.uses = 0
        self._unseen = False

    def __call__(self, *_: object, **__: object) -> "Blank":
        if not self._unseen:
            raise ModuleNotFoundError(refusal("matplotlib"))
        self.uses += 1
        return self

    def __getattr__(self, name: str) -> "Blank":
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __repr__(self) -> str:
        return "<part of a picture that only the notebook can draw>"

    @contextmanager
    def in_place_of_plots(self) -> Iterator[None]:
        """While this lasts, the functions of ``lsq_helpers.plots`` draw nothing."""

        def panels(titles: Sequence[str] = ("",), *_: object, **__: object) -> list[Any]:
            return [self() for _ in titles]

        drawing = {
            name: self
            for name, value in inspect.getmembers(plots, inspect.isfunction)
            if value.__module__ == plots.__name__
        }
        with replaced(plots, **{**drawing, "panels": panels}), replaced(self, _unseen=True):
            yield
