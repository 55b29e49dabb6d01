"""The error bowl: the error of a line, over its two weights."""

from typing import Any

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from .. import least_squares, plots
from ..models import MODELS
from ..palette import ROLE_COLOURS
from ..validation import Matrix, as_matrix
from ._figure import Figure
from ._traits import Checked, as_column, bounded, check_lengths, number

_MOST_DRAWN = 300


def _as_pair(weights: ArrayLike, name: str) -> Any:
    pair = as_matrix(np.asarray(weights, dtype=object).reshape(1, -1).tolist(), name, "(2,)")
    if pair.size != 2:
        raise ValueError(f"weights must be two numbers (w0, w1); got {weights!r}.")
    return bounded(pair, name)[0].tolist()


class ErrorBowl(Figure):
    """The contours of E over (w₀, w₁) and its gradient, beside the line y = w₀ + w₁x.

    Args:
        x: (N,) values of one feature, at most 20,000. The default is 0, 1, 2, 3.
        t: (N,) targets, any real numbers. The default is 0, 0, 1, 1.
        weights: (w₀, w₁) to start from. The default lies some way up the bowl.

    Attributes:
        weights: [w₀, w₁]. It follows the reader, and setting it moves the figure.
        spread: from 1 down to 0, which squeezes every x to their mean. It also goes both ways.
        x, t: as given, and read-only.
    """

    _name = "error_bowl"

    x = traitlets.Any(read_only=True).tag(sync=True)
    t = traitlets.Any(read_only=True).tag(sync=True)
    weights = Checked(_as_pair).tag(sync=True)
    spread = Checked(number(0, 1)).tag(sync=True)

    def __init__(
        self,
        x: ArrayLike | None = None,
        t: ArrayLike | None = None,
        *,
        weights: ArrayLike | None = None,
    ) -> None:
        if x is None and t is None:
            x, t = [0, 1, 2, 3], [0, 0, 1, 1]
        if x is None or t is None:
            raise ValueError("Give both x and t, or neither for the four points of the default.")
        x, t = as_column(x, "x"), as_column(t, "t")
        check_lengths(x, t, "targets", "")
        self.set_trait("x", x)
        self.set_trait("t", t)
        start = _start(np.array(x), np.array(t)) if weights is None else weights
        super().__init__(weights=start, spread=1.0)

    def still(self) -> str:
        """HTML for a still picture of the figure as it is now."""
        given, t, w = np.array(self.x), np.array(self.t), np.array(self.weights)
        x = given.mean() + self.spread * (given - given.mean())
        data = x[:, None], t[:, None]
        best = least_squares.fit(*data)[:, 0]
        error, least = (least_squares.error(*data, point[:, None]) for point in (w, best))
        colour = MODELS["least_squares"].colour
        bowl, line = plots.panels([f"$E$ = {error:.4g}", "The line and its residuals"])

        unit, size, deviation = _sizes(given, t)
        half = 1.1 * unit * size / deviation / np.array([1, size])
        square = 1 / 8 < size < 8
        half = np.maximum(half, 1.3 * np.abs(w - best))
        half = np.full(2, half.max()) if square else half
        d0, d1 = np.meshgrid(*np.linspace(-half, half, 120).T)
        radius = np.hypot(d0 + x.mean() * d1, x.std() * d1)
        levels = radius.max() * np.arange(1, 13) / 12.5
        bowl.contour(best[0] + d0, best[1] + d1, radius, levels, colors=colour, linewidths=0.6)
        bowl.set(xlabel="bias $w_0$", ylabel="slope $w_1$", aspect=1 if square else "auto")
        if np.ptp(x) == 0:
            bowl.axline(tuple(best), best + half[1] * np.array([-x[0], 1]), c=plots.INK, ls="--")
        else:
            bowl.plot(*best, "x", color=plots.INK)
        bowl.plot(*w, "o", color=colour, ms=8)
        slope = least_squares.gradient(*data, w[:, None])[:, 0]
        if error > least * (1 + 1e-12) and slope.any():
            tip = w + 0.3 * slope / np.hypot(*slope / half)
            bowl.annotate("", tuple(tip), tuple(w), arrowprops={"arrowstyle": "->"})
            bowl.plot([], [], color=plots.INK, marker=">", ms=4, lw=1, label="gradient")

        few = slice(None, None, 1 + (len(x) - 1) // _MOST_DRAWN)
        ends = np.array([given.min(), given.max()]) + np.array([-0.3, 0.3]) * deviation
        line.vlines(x[few], t[few], w[0] + w[1] * x[few], color=ROLE_COLOURS["residual"], lw=0.7)
        line.plot(ends, w[0] + w[1] * ends, color=ROLE_COLOURS["output"], label="these weights")
        line.plot(ends, best[0] + best[1] * ends, "--", color=plots.INK, lw=0.9, label="best line")
        line.plot(x[few], t[few], "o", color=ROLE_COLOURS["target"], ms=4)
        line.set(xlabel="feature $x$", ylabel="target $t$")
        return plots.picture(
            [bowl, line],
            f"Contours of the error over two weights, beside the line they draw through {len(x)} "
            f"points. At bias {w[0]:.4g} and slope {w[1]:.4g} the error is {error:.4g}; the least "
            f"possible is {least:.4g}.",
        )


def _sizes(x: Matrix, t: Matrix) -> tuple[float, float, float]:
    """The range of t, and the root mean square and deviation of x, with stand-ins for zeros."""
    size = float(np.sqrt(np.mean(x**2))) or 1.0
    return float(np.ptp(t) or abs(t[0]) or 1), size, float(x.std()) if np.ptp(x) else size


def _start(x: Matrix, t: Matrix) -> list[float]:
    """Round weights from which the gradient does not line up with the minimum."""
    unit, size, deviation = _sizes(x, t)
    best = least_squares.fit(x[:, None], t[:, None])[:, 0]
    fall = 1.1 * unit / deviation
    start = best + [fall * x.mean() - 0.4 * unit, -fall] if np.ptp(x) else best + [unit, 0]
    places = [-int(np.floor(np.log10(step / 2))) for step in (unit, unit / size)]
    return [round(float(weight), digits) for weight, digits in zip(start, places, strict=True)]
