"""Families whose answer is a derivation, which the checker marks line by line."""

from random import Random

from .errors import Error, as_tex, bracketed, new_error, times, total
from .problem import Derivation, Problem
from .tex import display

_RULES = (
    r"The gradient of $\operatorname{Tr}\{\mathbf{W}^\top\mathbf{C}\}$ is $\mathbf{C}$, and for a "
    r"symmetric $\mathbf{B}$ that of $\operatorname{Tr}\{\mathbf{W}^\top\mathbf{B}\mathbf{W}\}$ is "
    r"$2\mathbf{B}\mathbf{W}$."
)


def gradient(random: Random) -> Problem:
    error = new_error(random)
    start = f"d/dW ({error.formula})"
    expanded = f"d/dW ({error.expanded})"
    derivation = Derivation(
        given=_given(error),
        start=start,
        goal=error.gradient,
        milestones=(expanded,),
        hint="Write each squared norm as a trace, ||A||^2 = tr(A'A), and multiply out. Then "
        "tr(W'C) has the gradient C, and tr(W'BW) has 2BW if B is symmetric.",
        lines="\n= ".join(dict.fromkeys([start, expanded, error.slope, error.gradient])),
    )
    question = setting(error) + (
        r"Derive its gradient by $\mathbf{W}$. The answer alone is not enough: before you "
        "differentiate, show a step that multiplies out or takes the terms apart."
    )
    solution = _worked_gradient(error) + (
        f"Taking out common factors, that is ${as_tex(error.gradient)}$."
    )
    return Problem(question, (), solution, {"error": error.formula}, derivation)


def minimiser(random: Random) -> Problem:
    error = new_error(random)
    left, right = bracketed(times(2, error.quadratics())), error.linears()
    normal = f"{left} W = {total(right)}"
    goal = f"W = {left}^-1 {bracketed(right)}"
    derivation = Derivation(
        given=_given(error),
        start="dE/dW = 0",
        goal=goal,
        milestones=(f"{error.slope} = 0 or {error.gradient} = 0", normal),
        hint="The gradient of ||AW - C||^2 is 2A'(AW - C). Set the whole gradient to zero, gather "
        "the terms in W on one side, and take W out on the right.",
        lines="\n".join(["dE/dW = 0", f"{error.slope} = 0", normal, goal]),
    )
    question = setting(error) + (
        r"Set its gradient to zero, and solve for $\mathbf{W}$. Assume that the inverse which you "
        "need exists, and show your steps: the answer alone is not enough."
    )
    solution = (
        _worked_gradient(error)
        + r"Set that to zero. In each of its terms $\mathbf{W}$ stands on the right, so it comes "
        "out on the right:"
        + display(as_tex(normal) + ".")
        + "Multiply both sides on the left by the inverse:"
        + display(as_tex(goal) + ".")
        + "The error is a sum of squares of linear functions of the weights, so this is a minimum."
    )
    return Problem(question, (), solution, {"error": error.formula}, derivation)


def setting(error: Error) -> str:
    """The paragraph that introduces an error."""
    positive = r", and $\lambda > 0$" if "lambda" in error.formula else ""
    return (
        "Here is a new error, with the tildes left off:"
        + display(f"E = {as_tex(error.formula)}.")
        + rf"{error.story} As usual, $\lVert\mathbf{{A}}\rVert^2$ is the sum of the squares of the "
        rf"entries of $\mathbf{{A}}${positive}. "
    )


def _given(error: Error) -> str:
    """The question calls the error E, so the reader may too."""
    return "; ".join(filter(None, [error.given, f"E = {error.formula}"]))


def _worked_gradient(error: Error) -> str:
    return (
        "Write each squared norm as a trace, and multiply out. The cross terms of a square are "
        "each other's transposes, so they have the same trace:"
        + display(f"E = {as_tex(error.expanded)}.")
        + f"{_RULES} Terms with no weights in them drop out:"
        + display(as_tex(f"dE/dW = {error.slope}") + ".")
    )
