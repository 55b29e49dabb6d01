"""The playground as a still picture, for print and for pages with JavaScript off."""

import warnings
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from .. import model, plots
from ..models import MODELS
from ..palette import CLASS_COLOURS
from ..plots import _plain, _sample
from ..validation import Matrix
from ._scene import RIVALS, SPELLED, Scene, class_names

_MOST_DRAWN = 1000


def still(scene: Scene, controls: list[str], overlay: dict[str, Any] | None) -> str:
    """HTML for both fits: two boundaries on one plot, or else two plots of regions."""
    X, labels = np.array(scene["points"]), np.array(scene["labels"])
    degree = 2 if scene["features"] == "quadratic" else 1
    features, T = model.polynomial(X, degree), model.one_hot(labels, len(scene["classes"]))
    fits = {}
    # The live figure gives the warnings and the refusals in its own words.
    with warnings.catch_warnings(action="ignore"), suppress(ValueError):
        fits = {
            key: MODELS[key].fit_present(features, T, scene["ridge"][spelled])
            for key, spelled in SPELLED.items()
            if (key not in RIVALS or spelled == scene["compare"]) and len(set(labels)) > 1
        }
    wrong = {key: model.classify(features, W) != labels for key, W in fits.items()}
    counts = [f"{MODELS[key].name}: {w.sum():,} of {len(X):,} wrong" for key, w in wrong.items()]
    axis_names = [_plain(name) for name in scene["axisNames"]]
    scatter = partial(plots.scatter, names=class_names(scene["classes"]), most=_MOST_DRAWN)

    if fits and ("regions" in controls or degree > 1 or len(scene["classes"]) > 2):
        axes = plots.panels(counts, axis_names)
        for ax, key in zip(axes, fits, strict=True):
            scatter(ax, X, labels, wrong[key])
            plots.regions(ax, partial(_outputs, fits[key], degree))
    else:
        axes = plots.panels(["\n".join(counts)], axis_names)
        scatter(axes[0], X, labels, np.any([np.zeros(len(X)), *wrong.values()], axis=0))
        for key, W in fits.items():
            # Weights that are only rounding noise have no boundary.
            if np.ptp(model.outputs(X, W) @ [-1, 1]) > 1e-13:
                plots.boundary(axes[0], W, key)
        width, height = np.ptp(X, axis=0)
        if height / 2 < width < 2.5 * height:
            axes[0].set_aspect("equal")  # so that the turn is drawn at its true angle
    if overlay and "cells" in overlay:
        for ax in axes:
            _outline(ax, overlay)
    summary = "; ".join(counts) or "There is no boundary to draw"
    picture = plots.picture(axes, f"{len(X):,} points in {len(set(labels))} classes. {summary}.")
    if fits and "losses" in controls and len(scene["classes"]) == 2:
        leads = {key: model.outputs(features, W) @ [-1, 1] for key, W in fits.items()}
        picture += _losses({key: (2 * labels - 1) * lead for key, lead in leads.items()}, scene)
    return picture


def _losses(margins: dict[str, Matrix], scene: Scene) -> str:
    """The loss of each model that has one, with the points at their ``margins`` (N,)."""
    drawn, far = _sample(len(scene["points"]), _MOST_DRAWN), np.array(scene["outliers"])
    losses = [(MODELS[key], loss, z) for key, z in margins.items() if (loss := MODELS[key].loss)]
    names = [row.loss_name for row, *_ in losses]
    axes = plots.panels(names, ("margin $z$", "loss"))
    for ax, (row, loss, z) in zip(axes, losses, strict=True):
        grid = np.linspace(min(z.min(), -5 if row.probabilities else -1), max(z.max(), 3), 200)
        ax.plot(grid, loss(grid), color=row.colour)
        ax.plot(z[drawn], loss(z[drawn]), ".", color=plots.INK, ms=3, label="points")
        if far.any():
            rings = z[drawn & far]
            ax.plot(rings, loss(rings), "o", mfc="none", color=CLASS_COLOURS[1], label="outliers")
    return plots.picture(axes, f"The {' and '.join(names)} against the margin, point by point.")


def _outputs(W: Matrix, degree: int, X: Matrix) -> Matrix:
    return model.outputs(model.polynomial(X, degree), W)


def _outline(ax: Any, overlay: dict[str, Any]) -> None:
    size = overlay["size"]
    cells = np.array(list(overlay["cells"]), dtype=int).reshape(size, size)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    x1, x2 = (np.linspace(low, high, size) for low, high in (overlay["x"], overlay["y"]))
    for k in np.unique(cells)[1:]:
        ax.contour(x1, x2, cells == k, [0.5], colors=plots.INK, linewidths=1)
    ax.plot([], [], color=plots.INK, linewidth=1, label=_plain(overlay["name"]))
