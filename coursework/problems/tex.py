"""Exact numbers and the book's symbols, in TeX."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

import numpy as np

X = r"\widetilde{\mathbf{X}}"
W = r"\widetilde{\mathbf{W}}"
T = r"\mathbf{T}"
R = r"\mathbf{R}"
XX = rf"{X}^\top{X}"
XT = rf"{X}^\top{T}"
RR = rf"{R}^\top{R}"
TRACE = rf"\tfrac12\operatorname{{Tr}}\{{{RR}\}}"


def number(value: Any) -> str:
    value = Fraction(value)
    if value.denominator == 1:
        return str(value)
    sign = "-" if value < 0 else ""
    return rf"{sign}\tfrac{{{abs(value.numerator)}}}{{{value.denominator}}}"


def row(values: Iterable[Any]) -> str:
    return f"({', '.join(map(number, values))})"


def matrix(rows: Any) -> str:
    # Fractions in neighbouring rows would touch.
    whole = all(Fraction(x).denominator == 1 for x in np.ravel(rows))
    between = r" \\ " if whole else r" \\[3pt] "
    body = between.join(" & ".join(map(number, entries)) for entries in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def total(terms: Iterable[tuple[Any, str]]) -> str:
    """The sum of each coefficient times its symbol, as one would write it."""
    text = ""
    for coefficient, symbol in terms:
        if coefficient:
            size = "" if symbol and abs(coefficient) == 1 else number(abs(coefficient))
            text += f" {'-' if coefficient < 0 else '+'} {size}{symbol}"
    return text.removeprefix(" + ").strip() or "0"


def line(bias: Any, slope: Any) -> str:
    return total([(bias, ""), (slope, "x")])


def display(*formulas: str) -> str:
    """A displayed equation, as a Markdown block. The page may wrap it between the formulas."""
    return "\n\n$$\n" + ", \\quad\n".join(formulas) + "\n$$\n\n"


def table(**rows: Iterable[Any]) -> str:
    """A Markdown table with a column for each point. A row's name may be x, x1, x2 or label."""
    names = {"x": "$x$", "x1": "$x_1$", "x2": "$x_2$", "label": "Class"}
    cells = [
        [names[name], *(str(entry).replace("-", "−") for entry in entries)]
        for name, entries in rows.items()
    ]
    points = range(1, len(cells[0]))
    lines = [["Point", *map(str, points)], ["---", *("--:" for _ in points)], *cells]
    return "\n\n" + "\n".join(f"| {' | '.join(entries)} |" for entries in lines) + "\n\n"
