"""The outputs as planes: each class's output as a sheet above the plane of the data."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import traitlets
from numpy.typing import ArrayLike

from .. import plots
from ..model import classify, one_hot, outputs
from ..models import MODELS
from ..palette import CLASS_COLOURS, CLASS_MARKERS, ROLE_COLOURS
from ..plots import _plain
from ..validation import Matrix
from . import _scene
from ._figure import Figure
from ._output_curves import fit_if_sound
from ._traits import Checked, Refused, as_controls, check_lengths, drawable, number, one_of

_FEW, _MOST_POINTS = 12, 500
_FLOOR = -1.25


def _as_points(X: ArrayLike, name: str) -> Any:
    points = np.array(_scene.as_points(X, name))
    if len(points) > _MOST_POINTS:
        raise ValueError(f"The planes show at most {_MOST_POINTS} points. Take a sample.")
    return drawable(points, name).tolist()


class OutputPlanes(Figure):
    """Each output as a sheet over two features, with the points standing at their targets.

    Args:
        X: (N, 2) features of at most 500 points.
        labels: (N,) numbers or text, naming up to five classes.
        outliers: (N,) true for the points that are dragged as one cluster.
        model: "least_squares", "logistic" or "hinge", each with its default ridge.
        controls: "all" or ["model"] to offer the other models, as None does; [] not to.

    Attributes:
        points, model: these and the rest follow the reader, and setting one moves the figure.
        tied: the index of the class whose targets and residuals are shown.
        distance: from the mean of the other points to the mean of the outliers.
        azimuth, elevation: of the view, in degrees. From above is 0 and 90.
    """

    _name = "output_planes"

    points = Checked(_as_points).tag(sync=True, echo_update=False)
    model = Checked(one_of(["least_squares", "logistic", "hinge"])).tag(sync=True)
    tied = Checked(number(0, _scene.MAX_CLASSES - 1, whole=True)).tag(sync=True)
    distance = traitlets.CFloat(0, min=0, max=1e30)
    azimuth = Checked(number(-180, 180)).tag(sync=True)
    elevation = Checked(number(5, 90)).tag(sync=True)
    _setup: Any = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        X: ArrayLike,
        labels: ArrayLike,
        outliers: ArrayLike | None = None,
        *,
        model: str = "least_squares",
        controls: Sequence[str] | None = None,
    ) -> None:
        points = np.array(_as_points(X, "X"))
        scene = _scene.make(X, labels, outliers, None)
        self._labels, self._far = np.array(scene["labels"]), np.array(scene["outliers"])
        self._heading = np.array([1.0, 0.0])
        # The floor runs from the first class to the last, so that the sheets are seen to cross.
        near = ~self._far | self._far.all()
        ends = [self._labels[near].min(), self._labels[near].max()]
        first, last = (points[near & (self._labels == k)].mean(axis=0) for k in ends)
        angle = np.degrees(np.arctan2(last[1] - first[1], last[0] - first[0]))
        aside, elevation = (-26, 14) if self._far.any() else (-9, 10)
        if len(points) <= _FEW:  # Their coordinates matter, so the floor keeps to the axes.
            angle, aside, elevation = 0, 20, 20
        self._setup = {
            "names": _scene.class_names(scene["classes"]),
            "axes": scene["axisNames"],
            "labels": scene["labels"],
            "outliers": scene["outliers"],
            "angle": float(angle),
            "controls": as_controls("all" if controls is None else controls, ["model"]),
        }
        azimuth = (angle + aside + 180) % 360 - 180
        super().__init__(points=points, model=model, tied=1, azimuth=azimuth, elevation=elevation)

    @classmethod
    def from_scene(cls, name: str, **options: Any) -> Self:
        """The planes for one of the scenes that ``Playground.from_scene`` knows."""
        return cls(*_scene.dataset(name)[:3], **options)

    @traitlets.validate("points", "tied")
    def _fits_the_figure(self, proposal: Any) -> Any:
        if proposal.trait.name == "points":
            check_lengths(proposal.value, self._setup["labels"], "labels", "Make a new figure.")
        elif proposal.value >= len(self._setup["names"]):
            raise Refused(f"tied must be the index of one of {self._setup['names']}.")
        return proposal.value

    @traitlets.observe("points", "distance")
    def _keep_in_step(self, change: Any) -> None:
        if self._far.all() or not self._far.any():
            return
        points = np.array(self.points)
        reach = points[self._far].mean(axis=0) - points[~self._far].mean(axis=0)
        length, rounding = np.hypot(*reach), 1e-12 * np.abs(points).max()
        if length > rounding:
            self._heading = reach / length
        if abs(length - self.distance) <= rounding:
            return
        if change.name == "points":
            self.distance = length
        else:
            points[self._far] += self.distance * self._heading - reach
            self.points = points

    def still(self) -> str:
        """HTML for a still picture of the figure as it is now."""
        X, row, names = np.array(self.points), MODELS[self.model], self._setup["names"]
        T = one_hot(self._labels, len(names))
        if (W := fit_if_sound(row, X, T)) is None:
            return f"<p>The points cannot be fitted by {row.name}.</p>"
        # Places on the floor, whose sides run along and across its angle.
        turned = X @ _rotation(self._setup["angle"])
        size = np.ptp(turned, axis=0).max() or 1
        sides = np.linspace(turned.min(axis=0) - size / 20, turned.max(axis=0) + size / 20, 40)
        grid = np.stack(np.meshgrid(*sides.T), axis=-1) @ _rotation(self._setup["angle"]).T
        Y = row.shown(outputs(grid.reshape(-1, 2), W)).reshape(*grid.shape[:2], -1)
        winners = np.unique(classify(grid.reshape(-1, 2), W))

        def seen(places: Matrix, height: Any) -> Matrix:
            across, away = np.moveaxis(places @ _rotation(self.azimuth) / size, -1, 0)
            tilt = np.radians(self.elevation)
            return np.array([across, away * np.sin(tilt) + 0.19 * height * np.cos(tilt)])

        ax: Any = plots.panels(size=(6, 4.2))[0]
        ax.set(aspect="equal")
        ax.set_axis_off()
        for k, name in enumerate(names):
            sheet, colour = seen(grid, Y[..., k].clip(_FLOOR, 4)), CLASS_COLOURS[k]
            if k in winners and len(winners) > 1:
                lead = Y[..., k] - Y[..., winners[winners != k]].max(axis=-1)
                for surface, alpha in (seen(grid, _FLOOR), 0.13), (sheet, 0.3):
                    ax.contourf(*surface, lead, [0, 2 * lead.max()], colors=colour, alpha=alpha)
                    ax.contour(*surface, lead, [0], colors=plots.INK, linewidths=1.2)
            if k == self.tied:
                for edge in sheet[:, 0], sheet[:, -1], sheet[:, :, 0], sheet[:, :, -1]:
                    ax.plot(*edge, color=colour, linewidth=1.2)
            own, marker = X[self._labels == k], CLASS_MARKERS[k]
            look = {"color": colour, "ms": 3.5 if len(X) > _FEW else 7, "mew": 0, "zorder": 3}
            ax.plot(*seen(own, _FLOOR), marker, alpha=0.6, **look)
            label = f"{_plain(name)}: target {int(k == self.tied)}"
            ax.plot(*seen(own, k == self.tied), marker, label=label, **look)
        across, heights = seen(X, row.shown(outputs(X, W))[:, self.tied])
        ties = {"color": ROLE_COLOURS["residual"], "linewidth": 0.6, "label": "residuals"}
        ax.vlines(across, heights, seen(X, T[:, self.tied])[1], **ties)
        near = ~self._far
        if self._far.any() and (before := fit_if_sound(row, X[near], T[near])) is not None:
            middle = X[self._far].mean(axis=0)
            old, new = (row.shown(outputs([middle], V))[0, self.tied] for V in (before, W))
            arrow = {"arrowprops": {"arrowstyle": "->", "color": ties["color"]}, "ha": "center"}
            ax.update_datalim([seen(middle, old)])
            text = f"without the outliers, {old:.1f}"
            ax.annotate(text, seen(middle, new), seen(middle, old), **arrow)
        ax.plot([], [], color=plots.INK, linewidth=1.2, label="crossing, and boundary below")
        wrong = np.sum(classify(X, W) != self._labels)
        return plots.picture(
            ax,
            f"{len(names)} sheets of outputs above the plane of the data. The boundary lies under "
            f"their crossing. With {row.name}, {wrong} of {len(X)} points are wrong.",
        )


def _rotation(degrees: float) -> Matrix:
    """(2, 2), whose columns are the axes turned anticlockwise."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])
