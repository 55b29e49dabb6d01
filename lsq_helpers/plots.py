"""Still pictures: matplotlib in the book's palette, shown as SVG that follows the page's theme.

Make axes with ``panels``, draw on them with anything, then call ``show`` with a description.
"""

from __future__ import annotations

import hashlib
import html
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .models import MODELS
from .palette import CLASS_COLOURS, CLASS_MARKERS
from .palette import MODEL_COLOURS as MODEL_COLOURS
from .palette import MODEL_LINES as MODEL_LINES
from .validation import Matrix, as_features, as_labels

# matplotlib and IPython are imported where they draw, since the browser's Python has neither.
if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Whatever is drawn in black takes the page's text colour, light or dark.
INK = "#000000"
_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={list(CLASS_COLOURS)})",
}


def panels(
    titles: Sequence[str] = ("",),
    axis_names: Sequence[str] = ("$x_1$", "$x_2$"),
    size: tuple[float, float] | None = None,
) -> list[Axes]:
    """One set of axes for each title. They sit side by side, and stack on a narrow screen.

    ``size`` is each one's width and height in inches.
    """
    from matplotlib.figure import Figure

    size = size or ((4.4, 3.3) if len(titles) == 1 else (3.6, 3.1))
    made = []
    with _style():
        for title in titles:
            ax = Figure(figsize=size, layout="constrained").subplots()
            ax.set(title=title, xlabel=axis_names[0], ylabel=axis_names[1])
            made.append(ax)
    return made


def scatter(
    ax: Axes,
    X: ArrayLike,
    labels: ArrayLike,
    wrong: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    most: int | None = None,
) -> None:
    """Draw the points ``X`` (N, 2) by class, with a ring round those where ``wrong`` (N,) holds.

    Whole-number ``labels`` (N,) are class indices; other labels are taken in sorted order.
    ``names`` (K,) are for the legend. Of more than ``most`` points, a fixed sample is drawn.
    """
    X, labels = as_features(X), as_labels(labels)
    if X.shape != (len(labels), 2):
        raise ValueError(f"scatter needs X of shape ({len(labels)}, 2), not {X.shape}.")
    if labels.dtype.kind in "iu":
        legend = {k: f"class {k + 1}" for k in np.unique(labels)}
    else:
        classes, labels = np.unique(labels, return_inverse=True)
        legend = dict(enumerate(map(str, classes)))
    drawn = _sample(len(X), len(X) if most is None else most)
    ax.update_datalim(X)
    for k, name in sorted((legend | dict(enumerate(() if names is None else names))).items()):
        marker, colour = (look[k % len(look)] for look in (CLASS_MARKERS, CLASS_COLOURS))
        ax.plot(*X[drawn & (labels == k)].T, marker, c=colour, ms=4.5, mew=0, label=_plain(name))
    if wrong is not None and (ringed := drawn & np.asarray(wrong, dtype=bool)).any():
        ax.plot(*X[ringed].T, "o", ms=9, mfc="none", mec=INK, mew=0.8, label="misclassified")
    if not drawn.all():
        ax.plot([], [], " ", label=f"({most:,} points drawn)")


def boundary(ax: Axes, W: ArrayLike, model: str = "least_squares", **style: Any) -> None:
    """Draw the line where the two outputs of ``W`` (3, 2) tie, leaving the view as it is.

    ``model`` is a key of ``models.MODELS`` and sets the look; ``style`` goes to matplotlib.
    """
    from matplotlib import cbook, lines

    if model not in MODELS:
        raise ValueError(f"model must be one of {', '.join(map(repr, MODELS))}; got {model!r}.")
    W = np.asarray(W, dtype=float)
    if W.shape != (3, 2):
        raise ValueError(f"boundary needs W of shape (3, 2), not {W.shape}; try regions.")
    bias, normal = W[0, 1] - W[0, 0], W[1:, 1] - W[1:, 0]
    if not normal.any():
        return
    foot = -bias * normal / (normal @ normal)
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    row = MODELS[model]
    look: dict[str, Any] = dict(color=row.colour, linestyle=row.line, linewidth=2, label=row.name)
    look |= cbook.normalize_kwargs(style, lines.Line2D)
    # A step as short as the normal could vanish in rounding.
    step = normal / np.linalg.norm(normal) * max(np.linalg.norm(foot), np.ptp(ax.get_xlim()))
    ax.axline(tuple(foot), (foot[0] - step[1], foot[1] + step[0]), **look)


def regions(ax: Axes, outputs: Callable[[Matrix], ArrayLike]) -> None:
    """Tint the current view by the winning class. ``outputs`` maps points (M, 2) to (M, K)."""
    ax.set(xlim=ax.get_xlim(), ylim=ax.get_ylim())
    x1, x2 = np.meshgrid(np.linspace(*ax.get_xlim(), 120), np.linspace(*ax.get_ylim(), 120))
    Y = np.asarray(outputs(np.column_stack([x1.ravel(), x2.ravel()])))
    for k in range(Y.shape[1]):
        # The lead over the best rival is continuous, so its zero contour is smooth.
        lead = (Y[:, k] - np.delete(Y, k, axis=1).max(axis=1)).reshape(x1.shape)
        if lead.max() > 0:
            tint = [CLASS_COLOURS[k % len(CLASS_COLOURS)]]
            ax.contourf(x1, x2, lead, [0, 2 * lead.max()], colors=tint, alpha=0.2, zorder=0)


def picture(axes: Axes | Iterable[Axes], alt: str) -> str:
    """HTML for the panels, which screen readers announce as the description ``alt``.

    A panel with labelled lines or points gets a legend, unless it has one.
    """
    panes = axes if isinstance(axes, Iterable) else [axes]
    drawings = "".join(_svg(figure) for figure in dict.fromkeys(ax.figure.figure for ax in panes))
    return (
        f'<div class="lsq-picture" role="img" aria-label="{html.escape(alt)}" style="display:flex;'
        f'flex-wrap:wrap;justify-content:center;align-items:flex-start;gap:8px">{drawings}</div>'
    )


def show(axes: Axes | Iterable[Axes], alt: str) -> None:
    """Display ``picture(axes, alt)`` in the notebook."""
    from IPython.display import HTML, display

    display(HTML(picture(axes, alt)))


def _style() -> Any:
    from matplotlib import style

    return style.context(["default", _STYLE])


def _sample(N: int, most: int) -> NDArray[np.bool_]:
    """(N,), true at up to ``most`` places, the same ones every time."""
    return np.random.default_rng(0).permutation(N) < most


def _plain(text: str) -> str:
    """Text that matplotlib will neither read as mathematics nor leave out of a legend."""
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def _add_legend(figure: Figure) -> None:
    own = [legend for ax in figure.axes if (legend := ax.get_legend())]
    for legend in own:
        legend.set_frame_on(False)
    entries = sum(len(ax.get_legend_handles_labels()[0]) for ax in figure.axes)
    if entries and not own and not figure.legends:
        # Below the axes a legend covers no data, and in room of its own it leaves panels level.
        room = 0.2 * ((entries + 1) // 2) + 0.1
        figure.set_figheight(figure.get_figheight() + room)
        share = room / figure.get_figheight()
        figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
        figure.legend(loc="lower center", ncols=2, frameon=False, fontsize=9, borderaxespad=0)


def _svg(figure: Figure) -> str:
    buffer = io.StringIO()
    with _style():
        _add_legend(figure)
        figure.savefig(buffer, format="svg", transparent=True)
    svg = buffer.getvalue()
    svg = svg[svg.index("<svg") :]
    # matplotlib's style sheet would apply to the whole page, and its comments quote users' text.
    svg = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|<!--.*?-->", "", svg, flags=re.S)
    svg = re.sub(r"\s+", " ", re.sub(r'<g id="[a-z0-9_.]+"', "<g", svg, flags=re.I))
    # Several pictures share a page, where a hidden one must not lend its definitions to another.
    tag = hashlib.sha256(svg.encode()).hexdigest()[:6]
    svg = re.sub(r'( id="|href="#|url\(#)', rf"\1s{tag}", svg)
    look = (
        f"flex:1 1 270px;min-width:0;max-width:{figure.get_figwidth() * 96:.0f}px;height:auto;"
        "fill:currentColor;stroke-linejoin:round"
    )
    return svg.replace(INK, "currentColor").replace("<svg", f'<svg style="{look}"', 1)
