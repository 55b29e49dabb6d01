"""Check an identity, or a typed derivation line by line, and show what was checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp

from lsq_checker.reading.from_sympy import read

from .latex import equation
from .steps import Derivation, Step, check_steps
from .tree import ShapeError
from .verdict import judge, refusal
from .verdict import scope as covered
from .work import Budget, Undecided

__all__ = ["Checked", "Derivation", "Step", "check_equal", "check_steps"]


@dataclass(frozen=True)
class Checked:
    """An identity that ``check_equal`` has established. A notebook shows it as an equation.

    Attributes:
        name: what the identity is called, if anything.
        latex: the equation, printed from the two sides that were checked.
        scope: the sizes and conditions that the check covers.
    """

    name: str
    latex: str
    scope: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        title = f"**{self.name}.** " if self.name else ""
        note = f"✓ {title}Checked by sympy {self.scope}."
        return {"text/markdown": f"$$\n{self.latex}\n$$\n\n{note}", "text/plain": note}


def check_equal(
    left: Any,
    right: Any,
    *,
    name: str = "",
    scope: str = "",
    symmetric: Iterable[Any] = (),
    diagonal: Iterable[Any] = (),
) -> Checked:
    """Establish that two sympy expressions are equal, or raise.

    The sides may be scalars, matrices of symbols, or ``MatrixSymbol`` expressions of any size.
    Write a derivative as ``sympy.Derivative(E, W)`` and leave it to be worked out here:
    sympy's own ``E.diff(W)`` silently gives 0 for some sums of traces.

    Args:
        left: one side.
        right: the other.
        name: what to call the identity.
        scope: what the check covers, such as "for N = 4, D = 2, K = 3". It is shown as
            given; by default it is read off the expressions. What the symbols assume, and that
            any inverse must exist, are always added.
        symmetric: the matrix symbols that are symmetric.
        diagonal: those that are diagonal.

    Raises:
        AssertionError: the sides differ, their shapes do not fit, or the claim is undecided.
    """
    left, right = _as_expression(left, "left"), _as_expression(right, "right")
    kinds = dict.fromkeys(symmetric, "symmetric") | dict.fromkeys(diagonal, "diagonal")
    for matrix in kinds:
        if not isinstance(matrix, sp.MatrixSymbol) or matrix.rows != matrix.cols:
            raise ValueError(f"Only a square MatrixSymbol can be {kinds[matrix]}, not {matrix}.")
    budget = Budget()
    try:
        a, b = budget.run(lambda: (read(left, kinds), read(right, kinds)))
        verdict, why = judge(a, b, budget)
    except (ShapeError, Undecided) as reason:
        verdict, why = refusal(reason)
    if verdict != "proved":
        raise AssertionError(why)
    return Checked(name, equation(left, right), covered(a, b, given=scope))


def _as_expression(side: Any, which: str) -> Any:
    try:
        side = sp.sympify(side, strict=True)
    except sp.SympifyError:
        raise TypeError(
            f"The {which} side must be a sympy expression, not {type(side).__name__}."
        ) from None
    if isinstance(side, sp.NDimArray) and side.rank() == 2:
        return sp.ImmutableMatrix(side.tolist())
    if not isinstance(side, sp.Expr):
        raise TypeError(f"The {which} side must be a scalar or a matrix, not {side}.")
    if side.has(sp.nan, sp.zoo):
        raise AssertionError(f"The {which} side is undefined: {side}.")
    return side.xreplace({number: sp.Rational(str(number)) for number in side.atoms(sp.Float)})
