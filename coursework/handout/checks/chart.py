"""A plain picture of points and lines, for a Python that has no matplotlib."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from lsq_helpers.palette import CLASS_COLOURS

_WIDTH, _HEIGHT = 440, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 426, 12, 286
_INK = "#222"
# Circle, triangle and square, each about the origin, so that colour is never the only clue.
_MARKS = ("m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", "m0-4.5l4 7h-8z", "m-3-3h6v6h-6z")
_RING = "m-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0"
_DASHES = ("none", "2 3", "7 3")


@dataclass(repr=False)
class _Picture:
    description: str
    svg: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"image/svg+xml": self.svg, "text/plain": self.description}


def chart(
    description: str,
    axis_names: Sequence[str] = ("x₁", "x₂"),
    *,
    points: Mapping[str, Any] | None = None,
    curves: Mapping[str, Any] | None = None,
    outlines: Mapping[str, Any] | None = None,
) -> object:
    """A picture to display. Each keyword maps a name for the key to an (M, 2) array.

    Args:
        description: for a reader who cannot see it.
        points: drawn as marks, in the book's class colours.
        curves: the same, joined by lines.
        outlines: a ring round one point, or a dotted polygon through several.
    """
    layers = [
        (kind, name, np.reshape(np.asarray(rows, dtype=float), (-1, 2)))
        for kind, group in [("points", points), ("curve", curves), ("outline", outlines)]
        for name, rows in (group or {}).items()
    ]
    everything = np.vstack([rows for _, _, rows in layers])
    margin = 0.05 * np.ptp(everything, axis=0) + 1e-9
    low, high = everything.min(axis=0) - margin, everything.max(axis=0) + margin

    def placed(rows: Any) -> Any:
        return [_LEFT, _BOTTOM] + (rows - low) / (high - low) * [_RIGHT - _LEFT, _TOP - _BOTTOM]

    parts = [f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="{_INK}"/>']
    for x in _ticks(low[0], high[0]):
        parts.append(_text(placed(np.array([x, 0]))[0], _BOTTOM + 16, f"{x:g}", "middle"))
    for y in _ticks(low[1], high[1]):
        parts.append(_text(_LEFT - 6, placed(np.array([0, y]))[1] + 4, f"{y:g}", "end"))
    parts.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM + 36, axis_names[0], "middle"))
    upright = _text(-(_TOP + _BOTTOM) / 2, 16, axis_names[1], "middle")
    parts.append(f'<g transform="rotate(-90)">{upright}</g>')
    for number, (kind, name, rows) in enumerate(layers):
        x, y = _LEFT + 128 * (number % 3), _HEIGHT + 10 + 22 * (number // 3)
        sample = [[x - 9, y], [x + 9, y]] if kind != "points" and len(rows) > 1 else [[x, y]]
        parts += [_layer(kind, number, placed(rows)), _layer(kind, number, sample)]
        parts.append(_text(x + 16, y + 4, name, "start"))
    height = _HEIGHT + 26 + 22 * ((len(layers) - 1) // 3)
    return _Picture(
        description,
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" '
        f'height="{height}" role="img" font-family="sans-serif" font-size="13">'
        f'<title>{escape(description)}</title><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(parts)}</svg>",
    )


def _layer(kind: str, number: int, pixels: Any) -> str:
    places = [f"{x:.1f} {y:.1f}" for x, y in pixels]
    if kind == "outline" and len(places) == 1:
        return f'<path d="M{places[0]}{_RING}" fill="none" stroke="{_INK}" stroke-width="1.5"/>'
    is_polygon = kind == "outline" and len(places) > 2
    line = f'd="M{"L".join(places)}{"z" if is_polygon else ""}" fill="none"'
    if kind == "outline":
        return f'<path {line} stroke="{_INK}" stroke-dasharray="3 3"/>'
    colour, mark = CLASS_COLOURS[number % len(CLASS_COLOURS)], _MARKS[number % len(_MARKS)]
    marks = "".join(f'<path d="M{place}{mark}"/>' for place in places)
    drawn = f'<g fill="{colour}" fill-opacity=".8">{marks}</g>'
    if kind == "curve":
        dashes = _DASHES[number % len(_DASHES)]
        drawn += f'<path {line} stroke="{colour}" stroke-width="1.5" stroke-dasharray="{dashes}"/>'
    return drawn


def _ticks(low: float, high: float) -> list[float]:
    """At most eight round numbers."""
    unit = 10 ** np.floor(np.log10((high - low) / 8))
    step = next(unit * size for size in (1, 2, 5, 10) if (high - low) / (unit * size) <= 8)
    return [step * count for count in range(int(np.ceil(low / step)), int(high // step) + 1)]


def _text(x: float, y: float, words: str, anchor: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{_INK}">{escape(words)}</text>'
