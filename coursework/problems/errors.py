"""New errors to differentiate: a misfit and a penalty, each a weighted squared norm.

Formulas are written in the checker's notation, and ``as_tex`` typesets them.
"""

import re
from collections.abc import Iterable
from fractions import Fraction
from random import Random
from typing import NamedTuple


class Term(NamedTuple):
    """``number`` × ``symbol`` × ``letters``, where the symbol is "lambda" or nothing."""

    number: Fraction
    symbol: str
    letters: str


class Square(NamedTuple):
    """``number`` × ``symbol`` × ||``scale`` × ``matrix`` × W - ``aim``||². Letters may be ""."""

    number: Fraction
    symbol: str
    matrix: str
    aim: str
    scale: int = 1

    @property
    def inside(self) -> str:
        output = f"{self.scale if self.scale > 1 else ''}{self.matrix}W"
        return f"{output} - {self.aim}" if self.aim else output

    @property
    def transpose(self) -> str:
        return f"{self.matrix}'" if self.matrix else ""

    def term(self, factor: int, letters: str) -> Term:
        return Term(self.number * factor, self.symbol, letters)

    def quadratic(self) -> Term:
        """The multiple of the matrix B in tr(W'BW). B is "" for the identity."""
        return self.term(self.scale**2, self.transpose + self.matrix)

    def linear(self) -> Term:
        """The multiple of the matrix C in -tr(W'C), both cross terms together."""
        return self.term(2 * self.scale, self.transpose + self.aim)

    def gradient(self) -> Term:
        inside = f"({self.inside})" if self.aim else self.inside
        return self.term(2 * self.scale, self.transpose + inside)


class Error(NamedTuple):
    """The sum of ``squares``, with a sentence and the declarations for any new letters."""

    squares: tuple[Square, Square]
    story: str
    given: str

    @property
    def formula(self) -> str:
        return total(square.term(1, f"||{square.inside}||^2") for square in self.squares)

    @property
    def gradient(self) -> str:
        return total(square.gradient() for square in self.squares)

    @property
    def expanded(self) -> str:
        return traces(self.quadratics(), self.linears(), self.constants())

    @property
    def slope(self) -> str:
        """The gradient, multiplied out."""
        return total([*by_weights(times(2, self.quadratics())), *times(-1, self.linears())])

    def quadratics(self) -> list[Term]:
        return [square.quadratic() for square in self.squares]

    def linears(self) -> list[Term]:
        return [square.linear() for square in self.squares if square.aim]

    def constants(self) -> list[Term]:
        return [s.term(1, f"{s.aim}'{s.aim}") for s in self.squares if s.aim]


# For each penalty: its matrix, its aim, what they mean, and their shapes.
_PENALTIES = (
    ("", "", "The second term penalises every weight.", ""),
    ("", "M", "The second term pulls the weights towards a prior mean $M$.", "let M: D x K"),
    ("L", "", "The second term penalises the weights through a fixed matrix $L$.", "let L: D x D"),
    (
        "Z",
        "U",
        "The second term scores another set of points $Z$, with targets $U$.",
        "let Z: P x D; let U: P x K",
    ),
)
_WEIGHTS = [Fraction(1, 2), Fraction(1), Fraction(3, 2), Fraction(2), Fraction(3)]


def new_error(random: Random) -> Error:
    scale = random.choice([1, 1, 2, 3])
    matrix, aim, story, given = random.choice(_PENALTIES)
    misfit = Square(random.choice(_WEIGHTS), "", "X", "T", scale)
    size = random.choice([*_WEIGHTS, Fraction(5, 2), Fraction(4), Fraction(5)])
    penalty = Square(size, random.choice(["", "lambda"]), matrix, aim)
    if scale == 1 and misfit.number == penalty.number and not (matrix or aim):
        return new_error(random)  # The book has worked that one through.
    story = re.sub(r"\$(\w)\$", lambda letter: f"${as_tex(letter[1])}$", story)
    if scale > 1:
        story = f"The outputs are scaled by {scale} before they meet the targets. {story}"
    return Error((misfit, penalty), story, given)


def total(terms: Iterable[Term], form: str = "{}") -> str:
    """The sum of the terms, with the letters of each put into ``form``. No letters make an I."""
    text = ""
    for number, symbol, letters in terms:
        size = "" if abs(number) == 1 else str(abs(number))
        factors = filter(None, [size, symbol, form.format(letters) or "I"])
        text += f" {'-' if number < 0 else '+'} {' '.join(factors)}"
    return text.removeprefix(" + ").strip()


def times(factor: int | Fraction, terms: Iterable[Term]) -> list[Term]:
    return [term._replace(number=term.number * factor) for term in terms]


def by_weights(terms: Iterable[Term]) -> list[Term]:
    return [term._replace(letters=f"{term.letters}W") for term in terms]


def traces(quadratics: list[Term], linears: list[Term], constants: list[Term]) -> str:
    """The sum of each tr(W'BW), each -tr(W'C) and the trace of each constant."""
    with_weights = [*by_weights(quadratics), *times(-1, linears)]
    inside = [term._replace(letters=f"W'{term.letters}") for term in with_weights]
    return total([*inside, *constants], "tr({})")


def bracketed(terms: list[Term]) -> str:
    """A sum, fit to be a factor."""
    plain = len(terms) == 1 and terms[0].number == 1 and not terms[0].symbol
    return total(terms) if plain else f"({total(terms)})"


def as_tex(formula: str) -> str:
    for typed, tex in (
        (r"[A-DF-Z]", r"\\mathbf{\g<0>}"),
        (r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}"),
        (r"\|\|(.*?)\|\|", r"\\lVert \1 \\rVert"),
        (r"tr\((.*?)\)", r"\\operatorname{Tr}\\{\1\\}"),
        (r"dE/d(\S+)", r"\\frac{\\partial E}{\\partial \1}"),
        (r"\^-1", "^{-1}"),
        ("lambda", r"\\lambda"),
        ("'", r"^\\top "),
    ):
        formula = re.sub(typed, tex, formula)
    return formula
