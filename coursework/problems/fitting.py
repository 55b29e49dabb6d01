"""Families that fit a few points on a line, and then look at what the fit does."""

from fractions import Fraction
from random import Random

import numpy as np

from . import tex
from .exact import (
    Exact,
    adjugate,
    array,
    augment,
    column,
    crossing,
    determinant,
    fit,
    one_hot,
    simple,
)
from .problem import Part, Problem
from .tex import display, matrix, number

_BOOKS_OWN = [0, 1, 2, 3]


def normal_equations(random: Random) -> Problem:
    while True:
        x = sorted(random.choices(range(-5, 7), k=4))
        labels = random.choices([0, 1], k=4)
        if len(set(x)) < 3 or x == _BOOKS_OWN:
            continue
        X, T = column(x), one_hot(labels, 2)
        W = fit(X, T)
        if W[1, 0] and simple(W, denominator=20) and simple(crossing(W), denominator=6):
            break
    A, B = augment(X).T @ augment(X), augment(X).T @ T

    question = (
        "Set up the normal equations for these points, with 1-of-K targets, and solve them. Where "
        "is the decision boundary?" + _points(X, labels)
    )
    left = Part(
        f"${tex.XX}$",
        A,
        {
            "The last entry is the sum of the squares, not the square of the sum.": array(
                [A[0], [sum(x), sum(x) ** 2]]
            ),
            "The column of ones comes first, so N is at the top left.": A[::-1, ::-1],
            "Off the diagonal, the column of ones meets the column of x.": np.diag(np.diag(A)),
        },
        hint="Its entries are N, the sum of the x (twice), and the sum of their squares.",
    )
    right = Part(
        f"${tex.XT}$",
        B,
        {
            "That is the transpose. Each class has a column.": B.T,
            "The columns are swapped. Class 1 has the target (1, 0).": B[:, ::-1],
        },
        hint="Each column holds the number of points in its class, and the sum of their x.",
        columns=("class 1", "class 2"),
    )
    solution = (
        f"The entries of ${tex.XX}$ are $N$, $\\sum x_n$ and $\\sum x_n^2$. Each column of "
        f"${tex.XT}$ counts the points of one class, and adds up their $x$:"
        + _worked_fit(X, T)
        + _worked_boundary(W)
    )
    parts = (left, right, _weights(X, T), _boundary("The boundary is at $x =$", W))
    return Problem(question, parts, solution, {"X": X, "labels": array(labels)})


def far_point(random: Random) -> Problem:
    while True:
        # Two points give simple numbers most often, so they are tried least.
        size = random.choices([2, 3, 4], weights=[1, 6, 8])[0]
        x = sorted(random.choices(range(-5, 6), k=size))
        cut = random.randrange(1, len(x))
        first = random.choice([0, 1])
        labels = [first if n < cut else 1 - first for n in range(len(x))]
        reach = random.randint(3, 12)
        far, own = random.choice([(x[0] - reach, labels[0]), (x[-1] + reach, labels[-1])])
        if x[cut - 1] == x[cut] or abs(far) > 12 or x == _BOOKS_OWN:
            continue
        X, X_all = column(x), column([*x, far])
        T, T_all = one_hot(labels, 2), one_hot([*labels, own], 2)
        W, W_all = fit(X, T), fit(X_all, T_all)
        y = array([1, far]) @ W
        before, after = crossing(W), crossing(W_all)
        if y[own] <= 1 or abs(after - before) < Fraction(1, 10):
            continue
        tidy = simple(W, denominator=12) and simple(y, before, denominator=4)
        if tidy and simple(after, denominator=10) and simple(W_all, denominator=60):
            break
    miss = y - T_all[-1]
    cost = miss @ miss / 2
    moves = "towards" if abs(after - far) < abs(before - far) else "away from"

    question = (
        f"Least squares on these points gives $y_1 = {tex.line(*W[:, 0])}$ and "
        f"$y_2 = {tex.line(*W[:, 1])}$, with the boundary at $x = {number(before)}$."
        + _points(X, labels)
        + f"A new point of class {own + 1} arrives at $x = {far}$, far out on its own side. What "
        "does it add to the error $E$ under the old weights? Then refit, and find the new boundary."
    )
    outputs = Part(
        "The old outputs at the new point",
        y,
        {"Those are its targets. The outputs are linear, and do not stop at 0 and 1.": T_all[-1]},
        hint="Put the new x into both of the old outputs.",
        columns=("y₁", "y₂"),
    )
    paid = Part(
        "What it adds to $E$",
        cost,
        {
            "It is classified correctly, but the error measures the distance to the target.": 0,
            "E is half the sum of the squared residuals.": 2 * cost,
            "Both outputs miss their targets, and both misses count.": cost / 2,
            "Subtract the targets before you square.": y @ y / 2,
        },
        hint="Subtract its target from its outputs, square, add and halve.",
    )
    boundary = _boundary("The new boundary is at $x =$", W_all)
    boundary.slips["The old weights are no longer the best, so the boundary moves."] = before
    solution = (
        f"At $x = {far}$ the old outputs are ${tex.row(y)}$, so the point is classified correctly. "
        f"But its target is ${tex.row(T_all[-1])}$, so its residuals are ${tex.row(miss)}$. Half "
        f"the sum of their squares is ${number(cost)}$: it pays for being too correct.\n\n"
        f"With all {len(X_all)} points, the normal equations are"
        + _worked_fit(X_all, T_all)
        + _worked_boundary(W_all)
        + f" The boundary has moved {moves} the new point."
    )
    data = {"X": X, "labels": array(labels), "far": array([far, own])}
    return Problem(question, (outputs, paid, boundary), solution, data)


def masking(random: Random) -> Problem:
    some_class_is_masked = random.random() < 0.7
    while True:
        places = random.sample(range(-5, 6), 3)
        sizes = random.choices([1, 1, 2, 3, 4], k=3)
        labels = [k for k in range(3) for _ in range(sizes[k])]
        X, T = column([places[k] for k in labels]), one_hot(labels, 3)
        W = fit(X, T)
        if len(set(W[1])) < 3 or not simple(W, denominator=20) or sorted(X[:, 0]) == [-1, 0, 1]:
            continue
        # The steepest lines win far to the left and right, so only the third can be hidden.
        low, middle, high = sorted(range(3), key=lambda k: W[1, k])
        meeting = crossing(W, low, high)
        y = array([1, meeting]) @ W
        masked = y[middle] <= y[low]
        if masked == some_class_is_masked and simple(meeting, y, denominator=20):
            break

    groups = [
        f"class {k + 1} has {size} point{'s' if size > 1 else ''} at $x = {place}$"
        for k, (size, place) in enumerate(zip(sizes, places, strict=True))
    ]
    question = (
        f"There is one feature: {groups[0]}, {groups[1]}, and {groups[2]}. Fit least squares with "
        "1-of-K targets. Is there a class whose output is nowhere larger than both the others?"
    )
    names = ("class 1", "class 2", "class 3")
    compare = f"Compare y{'₁₂₃'[middle]} with the other two outputs, at the x where those cross."
    hidden = Part(
        "The masked class is",
        names[middle] if masked else "none of them",
        {
            "That output has the lowest slope, so it wins far enough to the left.": names[low],
            "That output has the highest slope, so it wins far enough to the right.": names[high],
            f"Only that class could be masked, but is it? {compare}": names[middle],
            f"The class with the middle slope is at risk. {compare}": "none of them",
        },
        choices=(*names, "none of them"),
    )
    ending = (
        f"That is no higher, so class {middle + 1} is masked."
        if masked
        else "That is higher, so no class is masked."
    )
    solution = (
        "Count each point, even where several share a place. The normal equations are"
        + _worked_fit(X, T)
        + f"The lowest slope is that of $y_{low + 1}$, which therefore wins far to the left, and "
        f"$y_{high + 1}$ wins far to the right. The best chance for $y_{middle + 1}$ is where "
        f"those two cross, at $x = {number(meeting)}$. There they are both ${number(y[low])}$, and "
        f"$y_{middle + 1} = {number(y[middle])}$. {ending}"
    )
    return Problem(question, (_weights(X, T), hidden), solution, {"X": X, "labels": array(labels)})


def _points(X: Exact, labels: list[int]) -> str:
    return tex.table(x=X[:, 0], label=[label + 1 for label in labels])


def _weights(X: Exact, T: Exact) -> Part:
    A, B, W = augment(X).T @ augment(X), augment(X).T @ T, fit(X, T)
    share = Fraction(1, determinant(A))
    return Part(
        f"${tex.W}$",
        W,
        {
            "Divide by the determinant.": adjugate(A) @ B,
            "To invert a 2 × 2 matrix, change the signs off the diagonal too.": (
                adjugate(A).T * array([[1, -1], [-1, 1]]) @ B * share
            ),
            "To invert a 2 × 2 matrix, swap the entries on the diagonal too.": (
                A * array([[1, -1], [-1, 1]]) @ B * share
            ),
            "The biases go in the top row, and the slopes below.": W[::-1],
        },
        hint="To test your answer: the biases should add up to 1, and the slopes to 0.",
        columns=tuple(f"class {k + 1}" for k in range(T.shape[1])),
    )


def _boundary(label: str, W: Exact) -> Part:
    return Part(
        label,
        crossing(W),
        {
            "That is where y₁ is zero. The boundary is where y₁ = y₂.": -W[0, 0] / W[1, 0],
            "That is where y₂ is zero. The boundary is where y₁ = y₂.": -W[0, 1] / W[1, 1],
        },
        hint="Solve the normal equations, set y₁ equal to y₂, and solve for x.",
    )


def _worked_fit(X: Exact, T: Exact) -> str:
    A, B = augment(X).T @ augment(X), augment(X).T @ T
    inverse = f"{number(Fraction(1, determinant(A)))}{matrix(adjugate(A))}"
    return (
        display(f"{matrix(A)} {tex.W} = {matrix(B)}.")
        + f"The determinant on the left is ${determinant(A)}$, so"
        + display(f"{tex.W} = {inverse} {matrix(B)} = {matrix(fit(X, T))}.")
    )


def _worked_boundary(W: Exact) -> str:
    return (
        f"The outputs $y_1 = {tex.line(*W[:, 0])}$ and $y_2 = {tex.line(*W[:, 1])}$ are equal at "
        f"$x = {number(crossing(W))}$."
    )
