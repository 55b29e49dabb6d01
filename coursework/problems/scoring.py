"""Families that set up the matrices and score a guess at the weights."""

from fractions import Fraction
from random import Random

import numpy as np

from . import tex
from .exact import Exact, array, augment, column, one_hot
from .problem import Part, Problem
from .tex import display, matrix, number

_NAMES = (
    ("oak", "elm", "ash"),
    ("pike", "cod", "eel"),
    ("wren", "crow", "owl"),
    ("rye", "wheat", "barley"),
)
_TWO_CLASSES = ("class 1", "class 2")
_RESIDUALS = f"{tex.R} = {tex.X}{tex.W} - {tex.T}"


def targets(random: Random) -> Problem:
    D, K = random.choice([(1, 3), (2, 2), (2, 3), (1, 3)])
    X = array([[random.randint(-4, 9) for _ in range(D)] for _ in range(4)])
    labels = [*range(K), *random.choices(range(K), k=4 - K)]
    random.shuffle(labels)
    names = random.choice(_NAMES)[:K]
    X_tilde, T = augment(X), one_hot(labels, K)
    features = {"x": X[:, 0]} if D == 1 else {"x1": X[:, 0], "x2": X[:, 1]}

    question = (
        f"The classes are {', '.join(names[:-1])} and {names[-1]}, in that order. Write down the "
        f"augmented inputs and the 1-of-K targets of these points. How big is ${tex.W}$?"
        + tex.table(**features, label=[names[k] for k in labels])
    )
    inputs = Part(
        f"${tex.X}$",
        X_tilde,
        {
            "The ones go in the first column, to meet the biases.": np.roll(X_tilde, -1, axis=1),
            "The extra column holds ones. Zeros would switch the biases off.": np.insert(
                X, 0, 0, axis=1
            ),
            "The extra column holds a 1 for every point, not the point's number.": np.insert(
                X, 0, [1, 2, 3, 4], axis=1
            ),
        },
        hint="Each row is one point: a 1, and then its features.",
    )
    coded = Part(
        f"${tex.T}$",
        T,
        {
            "Those columns are in alphabetical order. Keep the order given.": T[
                :, np.argsort(names)
            ],
            "1-of-K targets are 0 and 1, not −1 and 1.": 2 * T - 1,
            "The 1 marks the point's own class, and the others get 0.": 1 - T,
        },
        hint="Each row is one point: a 1 in the column of its class, and 0 in the others.",
    )
    size = Part(
        f"The size of ${tex.W}$",
        array([D + 1, K]),
        {
            "The biases need a row too.": array([D, K]),
            "There is one column for each class.": array([K, D + 1]),
            "The number of weights does not depend on the number of points.": array([4, K]),
        },
        hint="The augmented inputs times the weights must have the shape of the targets.",
        columns=("rows", "columns"),
    )
    solution = (
        "Both matrices have one row for each point. A 1 goes before its features, and its target "
        "has a 1 in the column of its class:"
        + display(f"{tex.X} = {matrix(X_tilde)}", f"{tex.T} = {matrix(T)}.")
        + f"The product ${tex.X}{tex.W}$ is compared with ${tex.T}$. So ${tex.W}$ needs a row for "
        f"each column of ${tex.X}$, and a column for each class: it is ${D + 1} \\times {K}$."
    )
    data = {"X": X, "labels": array(labels), "names": array(names)}
    return Problem(question, (inputs, coded, size), solution, data)


def trace(random: Random) -> Problem:
    X, labels, W = _guess(random)
    T = one_hot(labels, 2)
    R = augment(X) @ W - T
    product = R.T @ R
    E = Fraction(np.trace(product), 2)

    question = (
        f"Find the residuals ${_RESIDUALS}$ of this guess, then ${tex.RR}$, and the error "
        f"$E = {tex.TRACE}$." + _setting(X, labels, W)
    )
    squares = Part(
        f"${tex.RR}$",
        product,
        {
            "The diagonal is right, but the other entries are not zero: each is one column of R "
            "times the other.": np.diag(np.diag(product)),
            "The diagonal is right. Off it, mind the signs of the products.": abs(R).T @ abs(R),
        },
        hint="Entry (j, k) is column j of R times column k, added up over the points.",
    )
    error = Part(
        "$E$",
        E,
        {
            "That is the trace. The error is half of it.": 2 * E,
            "The trace adds only the diagonal, not every entry.": Fraction(product.sum(), 2),
            "E is a sum over the points, not a mean.": E / len(X),
        },
        hint="Add up the diagonal, and halve it.",
    )
    solution = (
        _worked_residuals(X, T, W)
        + f"Entry $(j, k)$ of ${tex.RR}$ is column $j$ of ${tex.R}$ times column $k$:"
        + display(f"{tex.RR} = {matrix(product)}.")
        + "The diagonal holds each squared residual once, and the other entries are no part of the "
        f"error. So $E = \\tfrac12({product[0, 0]} + {product[1, 1]}) = {number(E)}$."
    )
    data = {"X": X, "labels": array(labels), "W": W}
    return Problem(question, (_residuals(X, T, W), squares, error), solution, data)


def gradient(random: Random) -> Problem:
    X, labels, W = _guess(random)
    X_tilde, T = augment(X), one_hot(labels, 2)
    R = X_tilde @ W - T
    G = X_tilde.T @ R
    i, k = random.choice([place for place in np.ndindex(2, 2) if G[place]])
    weight = f"the {('bias', 'slope')[i]} of class {k + 1}"
    right, wrong = ("lower", "raise") if G[i, k] > 0 else ("raise", "lower")

    question = (
        f"Find the gradient of $E = {tex.TRACE}$ at this guess, where ${_RESIDUALS}$."
        + _setting(X, labels, W)
    )
    slopes = Part(
        f"$\\partial E/\\partial{tex.W}$",
        G,
        {
            "The residuals are outputs minus targets, and the gradient points uphill.": -G,
            "The ½ in E cancels the 2 that comes from the square.": 2 * G,
            "E is a sum over the points, so do not divide by N.": G * Fraction(1, len(X)),
            "You have used the outputs. Subtract the targets first.": X_tilde.T @ X_tilde @ W,
            "That is the transpose. The gradient is laid out like the weights.": G.T,
        },
        hint="The top row adds up each column of R. The second multiplies by x before adding.",
        columns=_TWO_CLASSES,
    )
    direction = Part(
        f"To reduce $E$ by a small change to {weight},",
        f"{right} it",
        {"Find that weight's entry in the gradient, and go against its sign.": f"{wrong} it"},
        choices=("raise it", "lower it"),
    )
    solution = (
        _worked_residuals(X, T, W)
        + f"The gradient is ${tex.X}^\\top{tex.R}$:"
        + display(f"{matrix(X_tilde.T)} {matrix(R)} = {matrix(G)}.")
        + f"The entry for {weight} is ${G[i, k]}$. Downhill is against the gradient, so {right} it."
    )
    data = {"X": X, "labels": array(labels), "W": W}
    return Problem(question, (_residuals(X, T, W), slopes, direction), solution, data)


def _guess(random: Random) -> tuple[Exact, list[int], Exact]:
    """Three points X (3, 1), their labels in two classes, and weights W (2, 2)."""
    while True:
        X = column(sorted(random.sample(range(-3, 5), 3)))
        labels = random.choices([0, 1], k=3)
        W = array([random.choices(range(-2, 4), k=2), random.choices([-2, -1, 0, 1, 2], k=2)])
        small = abs(augment(X) @ W).max() <= 4
        # A symmetric W would hide the slip of reading its rows as the classes.
        if len(set(labels)) == 2 and small and W[0, 1] != W[1, 0] and W[1, 0] != W[1, 1]:
            return X, labels, W


def _setting(X: Exact, labels: list[int], W: Exact) -> str:
    points = tex.table(x=X[:, 0], label=[label + 1 for label in labels])
    return points + display(f"{tex.W} = {matrix(W)}")


def _residuals(X: Exact, T: Exact, W: Exact) -> Part:
    Y = augment(X) @ W
    return Part(
        f"${tex.R}$",
        Y - T,
        {
            "That is targets minus outputs. The book subtracts the other way round.": T - Y,
            "Those are the outputs. Now subtract the targets.": Y,
            "Each class has a column of the weights, not a row.": augment(X) @ W.T - T,
            "The biases are the top row of the weights, and the slopes are below.": (
                augment(X) @ W[::-1] - T
            ),
            "The biases are missing: put a 1 before each x.": X @ W[1:] - T,
            "A point of class 1 has the target (1, 0), not (0, 1).": Y - T[:, ::-1],
        },
        hint="In row n, each entry is bias + slope × x, less 1 if the point is in that class.",
        columns=_TWO_CLASSES,
    )


def _worked_residuals(X: Exact, T: Exact, W: Exact) -> str:
    Y = augment(X) @ W
    return (
        f"The columns of ${tex.W}$ say that $y_1 = {tex.line(*W[:, 0])}$ and "
        f"$y_2 = {tex.line(*W[:, 1])}$. Work these out at each point, and subtract the targets:"
        + display(f"{tex.R} = {matrix(Y)} - {matrix(T)} = {matrix(Y - T)}.")
    )
