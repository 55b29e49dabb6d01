"""A family of derivations with one slip each, which the later lines carry along faithfully."""

from fractions import Fraction
from random import Random
from typing import NamedTuple

from .deriving import setting
from .errors import Error, as_tex, bracketed, by_weights, new_error, times, total, traces
from .problem import Part, Problem
from .tex import display

_KINDS = ("a numerical factor", "a sign", "the order of a product", "the inverse of a sum")
_FACTOR, _SIGN, _ORDER, _INVERSE = _KINDS


class Slip(NamedTuple):
    line: int
    kind: str
    why: str


_SLIPS = {
    "one cross term": Slip(1, _FACTOR, "A square has two cross terms, and only one was counted."),
    "cross sign": Slip(1, _SIGN, "The cross terms in the square of a difference are negative."),
    "scale": Slip(1, _FACTOR, "The scale is in both brackets, so it must be squared."),
    "no two": Slip(2, _FACTOR, "A quadratic term gains a factor of 2 when it is differentiated."),
    "extra two": Slip(2, _FACTOR, "A linear term gains no factor of 2 when it is differentiated."),
    "moved sign": Slip(3, _SIGN, "A term changes sign when it moves to the other side."),
    "halved": Slip(3, _FACTOR, "One side was halved, and the other was not."),
    "left factor": Slip(4, _ORDER, "The weights stand on the right of each term, and stay there."),
    "right inverse": Slip(5, _ORDER, "The inverse must multiply both sides on the left."),
    "split inverse": Slip(5, _INVERSE, "The inverse of a sum is not the sum of the inverses."),
}
_STEPS = (
    "Multiply out, term by term, watching each sign and factor.",
    "Differentiate each trace of line 1 in turn.",
    "Set line 2 to zero, and compare it with line 3 term by term.",
    "Multiply line 4 out again, and see whether line 3 comes back.",
    "Put line 5 back into line 4.",
)


def find_the_slip(random: Random) -> Problem:
    error = new_error(random)
    scaled = error.squares[0].scale > 1
    name = random.choice([name for name in _SLIPS if scaled or name != "scale"])
    slip = _SLIPS[name]
    lines, mended = _lines(error, name), _lines(error, "")

    question = (
        setting(error)
        + "This attempt to minimise it has one slip. Which line does not follow from the one "
        "before, and what is wrong with it?"
        + "".join(display(rf"{as_tex(line)} \tag{{{n}}}") for n, line in enumerate(lines, 1))
    )
    choices = tuple(f"line {n}" for n in range(1, 6))
    hints = {}
    for n, choice in enumerate(choices, 1):
        where = "Look further down." if n < slip.line else "The slip came earlier."
        hints[f"Line {n} follows from what is above it. {where}"] = choice
    place = Part("The slip is in", choices[slip.line - 1], hints, choices)
    kind = Part("It is a slip in", slip.kind, choices=_KINDS, hint=_STEPS[slip.line - 1])
    solution = f"Line {slip.line}. {slip.why} It should read" + display(
        as_tex(mended[slip.line - 1]) + "."
    )
    if slip.line < len(lines):
        solution += "Carrying on from there gives" + display(as_tex(mended[-1]) + ".")
    data = {"error": error.formula, "given": error.given, "lines": "\n".join(lines)}
    return Problem(question, (place, kind), solution, data)


def _lines(error: Error, slip: str) -> list[str]:
    """From the error to its minimiser, making the slip of this name, if any."""
    quadratics, linears = error.quadratics(), error.linears()
    if slip == "one cross term":
        linears = times(Fraction(1, 2), linears)
    if slip == "cross sign":
        linears = times(-1, linears)
    if slip == "scale":
        quadratics[:1] = times(Fraction(1, error.squares[0].scale), quadratics[:1])
    lines = [f"E = {traces(quadratics, linears, error.constants())}"]

    if slip != "no two":
        quadratics = times(2, quadratics)
    if slip == "extra two":
        linears = times(2, linears)
    lines.append(f"dE/dW = {total([*by_weights(quadratics), *times(-1, linears)])}")

    if slip == "moved sign":
        linears = times(-1, linears)
    if slip == "halved":
        quadratics = times(Fraction(1, 2), quadratics)
    lines.append(f"{total(by_weights(quadratics))} = {total(linears)}")

    factor = bracketed(quadratics)
    product = f"W {factor}" if slip == "left factor" else f"{factor} W"
    lines.append(f"{product} = {total(linears)}")

    inverse = f"{factor}^-1"
    if slip == "split inverse":
        inverse = f"({' + '.join(f'({total([term])})^-1' for term in quadratics)})"
    if slip in ("left factor", "right inverse"):
        return [*lines, f"W = {bracketed(linears)} {inverse}"]
    return [*lines, f"W = {inverse} {bracketed(linears)}"]
