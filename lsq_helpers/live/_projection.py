"""The projection: with three points, a column of targets is a vector in space."""

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from .. import least_squares, plots
from ..palette import ROLE_COLOURS
from ._error_bowl import _as_pair
from ._figure import Figure
from ._traits import Checked, as_column, number


class Projection(Figure):
    """The targets of three points as a vector, and the plane that the columns of X̃ span.

    Args:
        x, t: (3,) values of one feature, and targets. They share the picture with the column of
            ones, so they must lie between -10 and 10.
        weights: (w₀, w₁) to start from.

    Attributes:
        weights: [w₀, w₁]. This and the next three follow the reader, and can be set.
        spread: from 1 down to 0, which squeezes every x to their mean.
        azimuth, elevation: of the view, in degrees.
    """

    _name = "projection"

    x = traitlets.Any(read_only=True).tag(sync=True)
    t = traitlets.Any(read_only=True).tag(sync=True)
    weights = Checked(_as_pair).tag(sync=True)
    spread = Checked(number(0, 1)).tag(sync=True)
    azimuth = Checked(number(-180, 180)).tag(sync=True)
    elevation = Checked(number(5, 90)).tag(sync=True)

    def __init__(
        self,
        x: ArrayLike = (-1, 0, 1),
        t: ArrayLike = (0, 1, 1),
        *,
        weights: ArrayLike = (0.85, 0.0),
    ) -> None:
        for name, given in ("x", x), ("t", t):
            values = as_column(given, name)
            if len(values) != 3 or np.abs(values).max() > 10:
                raise ValueError(f"{name} must be three numbers between -10 and 10; got {given!r}.")
            self.set_trait(name, values)
        super().__init__(weights=weights, spread=1, azimuth=-30, elevation=15)

    def still(self) -> str:
        """HTML for a still picture of the best weights, at the present spread."""
        given, t, ones = np.array(self.x), np.array(self.t), np.ones(3)
        x = given.mean() + self.spread * (given - given.mean())
        w = least_squares.fit(x[:, None], t[:, None])[:, 0]
        y = w[0] + w[1] * x
        # Axes along the ones, across the plane and up towards the targets; then seen obliquely.
        Q, triangle = np.linalg.qr(np.column_stack([ones, given, t]))
        Q *= np.where(np.diag(triangle) < 0, -1, 1)
        seen = Q @ [[0.91, 0.13], [-0.42, 0.28], [0, 0.95]]

        (ax,) = plots.panels(size=(5, 2.6))
        ax.set(aspect="equal")
        ax.set_axis_off()
        low, high = np.minimum(w, 0) - 0.15, np.maximum(w, 1) + 0.15
        corners = np.array([low, [high[0], low[1]], high, [low[0], high[1]]]) @ [ones, x]
        ax.fill(*(corners @ seen).T, c=ROLE_COLOURS["output"], alpha=0.15, label="column space")
        for name, role, start, end in [
            ("ones", "", 0 * t, ones),
            ("$x$", "", 0 * t, x),
            ("targets", "target", 0 * t, t),
            ("outputs", "output", 0 * t, y),
            ("residual", "residual", t, y),
        ]:
            colour = ROLE_COLOURS.get(role, plots.INK)
            ax.plot(*(np.array([start, end]) @ seen).T, color=colour, linewidth=2 if role else 1)
            beside = (start + end) / 2 if role == "residual" else end
            ax.annotate(name, beside @ seen, (4, 0), textcoords="offset points", color=colour)
        return plots.picture(
            ax,
            "The targets, and their shadow on the column space, which is the best outputs. The "
            f"residual joins them at right angles, and has length {np.linalg.norm(y - t):.2f}.",
        )
