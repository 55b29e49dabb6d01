"""Check an identity of sympy expressions. sympy is loaded only when one is checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import tree
from .claims import Claim, Relation
from .scope import scope as covered
from .work import EFFORT, Budget, Undecided


@dataclass(frozen=True)
class Checked:
    """An identity or a derivation that has been proved. A notebook shows it as an equation.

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
    import sympy as sp

    from . import verdict
    from .latex import equation
    from .numbers.slips import slip
    from .reading.from_sympy import read

    left, right = _as_expression(left, "left"), _as_expression(right, "right")
    kinds = dict.fromkeys(symmetric, "symmetric") | dict.fromkeys(diagonal, "diagonal")
    for matrix in kinds:
        if not isinstance(matrix, sp.MatrixSymbol) or matrix.rows != matrix.cols:
            raise ValueError(f"Only a square MatrixSymbol can be {kinds[matrix]}, not {matrix}.")
    budget = Budget()
    EFFORT.refill()
    try:
        a, b = budget.run(lambda: (read(left, kinds), read(right, kinds)))
        claim = Claim(Relation(*tree.alike(a, b, "the left side is {} and the right side is {}")))
        finding = budget.run(lambda: verdict.test(claim))
    except (tree.ShapeError, Undecided) as reason:
        finding = verdict.refusal(reason)
    if finding.verdict == "pending":
        finding = verdict.proof(claim, budget)
    if finding.counterexample:
        hint = f" Look for a slip in {slip(claim)}." if slip(claim) else ""
        raise AssertionError(f"{finding.message} {finding.counterexample}{hint}")
    if finding.verdict != "proved":
        raise AssertionError(finding.message)
    return Checked(name, equation(left, right), covered(a, b, given=scope))


def _as_expression(side: Any, which: str) -> Any:
    import sympy as sp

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
