"""The output curves: each class's output along one feature."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from .. import plots
from ..model import classify, one_hot, outputs, polynomial
from ..models import MODELS, Model
from ..palette import CLASS_COLOURS, CLASS_MARKERS, ROLE_COLOURS
from ..plots import _plain
from ..validation import Matrix
from . import _scene
from ._figure import Figure
from ._traits import Checked, Refused, as_column, as_controls, check_lengths, number, one_of

_MAX_DEGREE = 9
_MOST_DRAWN = 200
_BOTH = ("least_squares", "logistic")


class OutputCurves(Figure):
    """The K outputs of a model along one feature, refitted as the points are dragged.

    The features are ``model.polynomial(x, degree)``. Each model has its default ridge. The first
    four arguments and ``copies`` are also traits: they follow the reader, and setting one moves
    the figure. The number of points and the classes stay as given.

    Args:
        x: (N,) values of the feature, at most 20,000. A named Series or column names the axis.
        labels: (N,) numbers or text, naming up to five classes.
        model: "least_squares", "logistic", "both" of those, "hinge" or "lda".
        degree: of the polynomial, from 1 to 9.
        controls: "all", or a list drawn from "model" and "degree". None shows "degree". The list
            may also hold "copies", a slider, and "squares", which draws each residual as one.
        copies: how many times each point of the last class counts, from 1 to 20.
        span: (low, high) values of x to keep in view, beside the points.
    """

    _name = "output_curves"

    x = Checked(as_column).tag(sync=True, echo_update=False)
    labels = Checked(_scene.as_values)
    model = Checked(one_of([*MODELS, "both"])).tag(sync=True)
    degree = Checked(number(1, _MAX_DEGREE, whole=True)).tag(sync=True)
    copies = Checked(number(1, 20, whole=True)).tag(sync=True)
    _indices: Any = traitlets.List().tag(sync=True)
    _setup: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        x: ArrayLike,
        labels: ArrayLike,
        *,
        model: str = "least_squares",
        degree: int = 1,
        controls: Sequence[str] | None = None,
        copies: int = 1,
        span: ArrayLike | None = None,
    ) -> None:
        chosen = "degree" if controls is None else controls
        controls = as_controls(chosen, ("model", "degree"), "copies", "squares")
        self._given = as_column(x, "x")
        self._classes = _scene.classes_of(_scene.as_values(labels))
        [axis] = getattr(x, "columns", [getattr(x, "name", None)])
        setup = {
            "names": _scene.class_names(self._classes),
            "axis": "x" if axis is None else str(axis),
            "controls": controls,
            "both": list(_BOTH),
            "most": _MAX_DEGREE,
            "span": [] if span is None else as_column(span, "span"),
        }
        super().__init__(
            x=x, labels=labels, model=model, degree=degree, copies=copies, _setup=setup
        )

    @traitlets.validate("x", "labels")
    def _fits_the_figure(self, proposal: Any) -> Any:
        name, values, advice = proposal.trait.name, proposal.value, "Make a new figure for those."
        check_lengths(self._given, values, f"values in {name}", advice)
        if name == "labels" and (strays := [v for v in values if v not in self._classes]):
            raise Refused(f"{strays[0]!r} is not among the classes {self._classes}. {advice}")
        return values

    @traitlets.observe("labels")
    def _index(self, _: Any) -> None:
        self._indices = [self._classes.index(label) for label in self.labels]

    def still(self) -> str:
        """HTML for a still picture of the figure as it is now."""
        x, labels = np.array(self.x), np.array(self._indices)
        T = one_hot(labels, len(self._classes))
        spare = 0.2 * np.ptp(x) or abs(x[0]) / 2 or 1
        ends = [x.min() - spare, x.max() + spare, *self._setup["span"]]
        grid = np.linspace(min(ends), max(ends), 300)
        counted = np.repeat(np.arange(len(x)), np.where(T[:, -1], self.copies, 1))
        rows = [MODELS[key] for key in (_BOTH if self.model == "both" else [self.model])]
        axes = plots.panels([row.name for row in rows], (_plain(self._setup["axis"]), "output"))
        for ax, row in zip(axes, rows, strict=True):
            ax.set(xlim=grid[[0, -1]], ylim=(-0.55, 1.55), title=f"{row.name}: no fit")
            # A penalty is on the weights of the plain powers. With none, any basis will do.
            features = partial(_powers, self.degree) if row.ridge else _basis(x, self.degree)
            if (W := fit_if_sound(row, features(x)[counted], T[counted])) is not None:
                wrong = np.sum(classify(features(x), W) != labels)
                ax.set_title(f"{row.name}: {wrong:,} of {len(x):,} wrong")
                along = features(grid)
                _draw_curves(ax, grid, row.shown(outputs(along, W)), classify(along, W))
                if "squares" in self._setup["controls"]:
                    _draw_squares(ax, x, T, row.shown(outputs(features(x), W)))
            for k, label in enumerate(self._setup["names"]):
                own = np.sort(x[labels == k])
                own = own[:: 1 + len(own) // _MOST_DRAWN]
                look: dict[str, Any] = {"color": CLASS_COLOURS[k], "ms": 4, "mew": 0}
                ax.plot(
                    own, 0 * own + 1.48 - 0.08 * k, CLASS_MARKERS[k], **look, label=_plain(label)
                )
        scores = "; ".join(ax.get_title() for ax in axes)
        return plots.picture(
            axes, f"The {T.shape[1]} outputs along one feature, at degree {self.degree}; {scores}."
        )


def _draw_curves(ax: Any, grid: Matrix, Y: Matrix, winners: Any) -> None:
    ax.axhspan(0, 1, color=plots.INK, alpha=0.07, linewidth=0)
    ax.plot(grid, Y.sum(axis=1).clip(-9, 9), "--", color=plots.INK, lw=1, label="sum of outputs")
    for k, colour in enumerate(CLASS_COLOURS[: Y.shape[1]]):
        ax.plot(grid, Y[:, k].clip(-9, 9), color=colour, linewidth=2)
        strip = np.where(winners == k, -0.5, np.nan)
        ax.plot(grid, strip, color=colour, linewidth=6, alpha=0.5, solid_capstyle="butt")


def _draw_squares(ax: Any, x: Matrix, T: Matrix, Y: Matrix) -> None:
    ax.set_box_aspect(0.6)
    unit = 0.6 * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())  # of x, as long as a unit of output
    at, targets, R = np.repeat(x, T.shape[1]), T.ravel(), (Y - T).ravel()
    look = {"color": ROLE_COLOURS["residual"], "alpha": 0.3, "label": "squared residuals"}
    ax.bar(at, R, unit * np.abs(R), targets, align="edge", **look)
    ax.plot(at, targets, "o", color=ROLE_COLOURS["target"], ms=4, label="targets")


def fit_if_sound(row: Model, features: Matrix, T: Matrix) -> Matrix | None:
    """The weights, or None if there is no fit to trust."""
    if T.any(axis=0).sum() < 2 and not row.fits_empty_class:
        return None
    try:
        with warnings.catch_warnings(action="error"):
            return row.fit_present(features, T)
    except (ValueError, Warning):
        return None


def _powers(degree: int, at: Matrix) -> Matrix:
    return polynomial(at[:, None], degree)


def _basis(x: Matrix, degree: int) -> Callable[[Matrix], Matrix]:
    """The well-conditioned polynomials that ``newtonBasis`` in the figure's fits.js explains."""
    factors, column, root = [], np.ones(len(x)), x[np.abs(x).argmax()]
    for _ in range(degree):
        column = column * (x - root)
        top = np.abs(column).argmax()
        if column[top] == 0:
            break
        factors.append((root, column[top]))
        column, root = column / column[top], x[top]

    def features(at: Matrix) -> Matrix:
        steps = [(at - root) / size for root, size in factors] or [np.ones(len(at))]
        return np.cumprod(steps, axis=0).T

    return features
