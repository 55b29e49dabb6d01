"""Chapters 1 to 5."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from lsq_helpers import datasets, least_squares, logistic
from lsq_helpers.model import augment, classify, one_hot, outputs, polynomial

from ..problem import Part
from .choices import choice, trend, yes_or_no

_X, _LABELS = datasets.tiny()[:2]
_T = one_hot(_LABELS)
_GUESS = np.array([[2.0, 1, 0], [-1, 1, 0], [-1, -1, 1]])
_CLASSES = ("class 1", "class 2", "class 3")


def _three_regions() -> list[Part]:
    W = least_squares.fit(_X, _T)
    gaps = W[:, 1:] - W[:, :1]
    tie = np.linalg.solve(gaps[1:].T, -gaps[0])
    return [
        Part(
            "They tie at",
            tie,
            {
                "That is the mean of the points, where each output is its class's share. Those "
                "shares are not equal here.": _X.mean(axis=0),
                "The two coordinates are swapped.": tie[::-1],
            },
            hint="Set y₁ = y₂ to find x₁. Then set y₁ = y₃.",
            columns=("x₁", "x₂"),
        ),
        Part(
            "Each output there is",
            outputs([tie], W)[0, 0],
            {
                "A tie does not need an output of one half. Add up the three outputs.": 1 / 2,
                "The outputs are equal there, but they need not be zero.": 0,
            },
            hint="Put the point into any of the three outputs.",
        ),
    ]


def _harmless_changes() -> list[Part]:
    normal = np.random.default_rng(0).normal
    points, W, v = normal(size=(500, 2)), normal(size=(3, 3)), normal(size=(3, 1))

    def same(changed: np.ndarray) -> bool:
        return np.array_equal(classify(points, changed), classify(points, W))

    return [
        yes_or_no(
            "(a) leaves every decision as it was:",
            same(W + v),
            no="At one point, how much does each output gain? Only their order matters.",
        ),
        yes_or_no(
            "(b) leaves every decision as it was:",
            same(3 * W),
            no="Can multiplying by a positive number change which of several is the largest?",
        ),
        yes_or_no(
            "(c) leaves every decision as it was:",
            same(W * [3, 1, 1]),
            yes="Take the outputs (2, 1, 0), and try a small c.",
        ),
    ]


def _point_between() -> list[Part]:
    X = np.vstack([[1, 2], _X[1:]])
    # Logistic regression with next to no penalty parts the classes whenever any weights can.
    parted = np.array_equal(classify(X, logistic.fit(X, _T, ridge=1e-6)), _LABELS)
    return [
        yes_or_no(
            "Can any weights get all four right?",
            parted,
            yes="Each class's region is convex. What lies between the two squares?",
        ),
        Part(
            "How many points will least squares get wrong?",
            np.sum(classify(X, least_squares.fit(X, _T)) != _LABELS),
            {"If no weights get all four right, then nor can those of least squares.": 0},
            hint="The two squares outvote the circle. Drag it there, and look.",
        ),
    ]


def _one_weight() -> list[Part]:
    W = _GUESS.copy()
    W[0, 1] = 0
    before, after = outputs(_X, _GUESS) - _T, outputs(_X, W) - _T
    changed = before != after
    rows, columns = changed.any(axis=1).sum(), changed.any(axis=0).sum()
    E = least_squares.error(_X, _T, W)
    K = len(_CLASSES)
    return [
        choice(
            r"In $\mathbf{R}$, it changes",
            "one entry" if changed.sum() == 1 else "one column" if rows > columns else "one row",
            {
                "one entry": "A bias is added to its output at every point.",
                "one row": "A row of R is one point. This weight belongs to one class.",
                "one column": "",
            },
        ),
        Part(
            r"How many entries of $\mathbf{R}^\top\mathbf{R}$ can change?",
            K**2 - (K - columns) ** 2,
            {
                "Only one on the diagonal, but the changed column meets the others too.": columns,
                "A column of them, and by symmetry a row too.": K,
                "A row and a column share an entry. Count it once.": 2 * K,
            },
            hint="Entry (j, k) uses columns j and k of R, and no others.",
        ),
        Part(
            "$E =$",
            E,
            {
                "That is the trace. The error is half of it.": 2 * E,
                "That is the error before the change.": least_squares.error(_X, _T, _GUESS),
            },
            hint="Subtract 1 from each entry of column 2 of R, and add up the squares again.",
        ),
    ]


def _says_nothing() -> list[Part]:
    W = np.zeros_like(_GUESS)
    R, E = outputs(_X, W) - _T, least_squares.error(_X, _T, W)
    return [
        Part(
            r"$\mathbf{R}^\top\mathbf{R}$",
            R.T @ R,
            {
                "The outputs are zero, but the residuals are not: R = −T.": 0 * R.T @ R,
                "Class 3 has two points.": np.eye(3),
                "The two minus signs cancel.": -R.T @ R,
            },
            hint="R = −T, so entry (j, k) counts the points that are in both class j and class k.",
        ),
        Part(
            "$E =$",
            E,
            {
                "That is the trace. The error is half of it.": 2 * E,
                "The outputs are zero, but each point still misses its 1.": 0,
            },
            hint="Add up the diagonal, and halve it.",
        ),
    ]


def _every_entry() -> list[Part]:
    R = outputs(_X, least_squares.fit(_X, _T)) - _T
    product = R.T @ R
    return [
        yes_or_no(
            "Are the off-diagonal entries all zero at the optimum?",
            np.allclose(product, np.diag(np.diag(product))),
            yes="The fit makes the diagonal small, and asks nothing of the rest. Try it.",
        ),
        Part(
            "There the nine entries add up to",
            product.sum(),
            {
                "That is the diagonal alone. Add the other six.": np.trace(product),
                "That is the error. Add all nine entries, and do not halve.": np.trace(product) / 2,
                "Some entries are negative.": np.abs(product).sum(),
            },
            hint="The total is the sum, over the points, of the square of each row's sum.",
        ),
    ]


def _way_down() -> list[Part]:
    x, t = _X[:, :1], _T[:, :1]
    gradient = least_squares.gradient(x, t, np.zeros((2, 1)))[:, 0]
    bottom = least_squares.fit(x, t)[:, 0]
    return [
        Part(
            "The gradient at $(0, 0)$",
            gradient,
            {
                "That is the way down. The gradient points up.": -gradient,
                "The ½ in E cancels the 2 that comes from the square.": 2 * gradient,
                "E is a sum over the points, so do not divide by N.": gradient / len(x),
            },
            hint="With zero weights each residual is −t. Add them up; then add up x times each.",
            columns=("by w₀", "by w₁"),
        ),
        Part(
            "The bottom of the bowl",
            bottom,
            {
                "That is the best flat line. Let the slope change too.": np.array([t.mean(), 0]),
                "The bias comes first.": bottom[::-1],
            },
            hint="Both entries of the gradient must be zero. The first gives 4w₀ + 4w₁ = 1.",
            columns=("w₀", "w₁"),
        ),
        yes_or_no(
            "Does the steepest way down lead straight there?",
            np.linalg.matrix_rank([gradient, bottom]) == 1,
            yes="Is the bottom a multiple of the gradient?",
        ),
    ]


def _trough() -> list[Part]:
    x, t = np.ones((4, 1)), _T[:, :1]
    shortest = np.linalg.pinv(augment(x)) @ t
    E = least_squares.error(x, t, shortest)
    return [
        Part(
            "Along the floor, $w_0 + w_1 =$",
            shortest.sum(),
            {"That is the sum of the targets. One output must serve all four.": t.sum()},
            hint="Every point has the same output. Which one number is closest to all the targets?",
        ),
        Part(
            "There $E =$",
            E,
            {
                "That is the sum of the squares. The error is half of it.": 2 * E,
                "One output cannot equal both 0 and 1.": 0,
            },
            hint="One target is 1 and three are 0. Square each miss, add and halve.",
        ),
        Part(
            "The pseudo-inverse chooses",
            shortest[:, 0],
            {
                "That is on the floor, but another point of it is nearer the origin.": np.array(
                    [shortest.sum(), 0]
                ),
                "Those add up to too much: w₀ + w₁ must stay on the floor.": 2 * shortest[:, 0],
            },
            hint="It takes the point of the floor that is nearest the origin.",
            columns=("w₀", "w₁"),
        ),
    ]


def _bending() -> list[Part]:
    labels = np.repeat([0, 1], 30)
    x = np.random.default_rng(0).normal(loc=2 * labels - 1)[:, None]

    def outside(degree: int) -> int:
        features = polynomial(x, degree)
        Y = outputs(features, least_squares.fit(features, one_hot(labels)))
        return int(np.sum((Y < 0).any(axis=1)))

    edge = "Deep inside a class, the curve aims at the very edge of the interval."
    return [
        choice(
            "At degree 3, the points with an output outside $[0, 1]$ are",
            trend(outside(3) - outside(1), "more", "fewer", "as many"),
            {
                "fewer": f"The misses do get smaller, but count them. {edge}",
                "as many": f"{edge} On which side do its ripples fall?",
                "more": "",
            },
        )
    ]


def _absolute_error() -> list[Part]:
    y = np.linspace(-1, 2, 301)
    return [
        Part(
            f"The best output for $p = {p}$",
            y[np.argmin(p * abs(y - 1) + (1 - p) * abs(y))],
            {"That is best for the squared error. This error is a straight line in y.": p},
            hint="Between 0 and 1 the mean error is p(1 − y) + (1 − p)y. Where is it lowest?",
        )
        for p in (0.7, 0.4)
    ]


def _overshoot() -> list[Part]:
    def slope(mu: float) -> float:
        # Two points a class, one deviation either side, have a Gaussian's mean and variance.
        x = np.array([[-mu - 1], [-mu + 1], [mu - 1], [mu + 1]])
        return float(least_squares.fit(x, one_hot([0, 0, 1, 1]))[1, 1])

    far = 1e4
    outside = 1 - NormalDist(far).cdf(1 / 2 / slope(far))
    return [
        Part(
            r"The slope for $\mu = 2$",
            slope(2),
            {
                "The variance of x includes the spread within a class: it is 1 + μ².": 1 / 4,
                "Only half the points have t₂ = 1, so the covariance is μ/2.": 2 * slope(2),
            },
            hint="The covariance is the mean of x t₂, and the variance is the mean of x².",
        ),
        Part(
            "The fraction outside tends to",
            round(outside, 3),
            {
                "Easy classes do not help: the line runs through the middle of each cluster.": 0,
                "Only the outer part of each cluster overshoots.": 1,
                "That counts one class. The other overshoots too.": round(outside, 3) / 2,
            },
            hint="Find the x at which the line reaches 1, and compare it with μ.",
        ),
    ]


def _widen_the_gap() -> list[Part]:
    def steepness(moved: str) -> float:
        x = np.array([[0], [1], [float(moved)], [2], [4], [5]])
        return float(logistic.fit(x, one_hot([0, 0, 0, 1, 1, 1]))[1] @ [-1, 1])

    hints = {
        "3": "While the classes overlap, a steep curve makes two points confidently wrong.",
        "1.5": "",
        "0.5": "A wide gap lets a gentle curve fit well, and the penalty likes gentle curves.",
    }
    return [choice("They are steepest with the point at", max(hints, key=steepness), hints)]


def _no_features() -> list[Part]:
    sizes = np.array([10, 30, 60])
    T = one_hot(np.repeat(range(3), sizes))
    blank = np.zeros((len(T), 1))
    return [
        Part(
            "Its probabilities",
            logistic.probabilities(blank, logistic.fit(blank, T))[0].round(6),
            {
                "The biases can still tell a common class from a rare one.": np.ones(3) / 3,
                "That would be infinitely costly for the points of the other classes.": np.eye(3)[
                    2
                ],
                "Those are the sums over all the points. What does one point get?": sizes,
            },
            hint="Every point gets the same outputs, and they must add up to the counts.",
            columns=_CLASSES,
        )
    ]


def _convex() -> list[Part]:
    y, u = np.array([2, 1, 1]) / 4, np.array([0, 1, 3])
    hessian = np.diag(y) - np.outer(y, y)
    changes = {
        "raising the largest one": np.eye(3)[0],
        "raising them all equally": np.ones(3),
        "doubling them all": np.log(y),
    }
    flat = min(changes, key=lambda name: changes[name] @ hessian @ changes[name])
    return [
        Part(
            "The curvature along $(0, 1, 3)$",
            u @ hessian @ u,
            {
                "Subtract the square of the sum of the yₖuₖ.": y @ u**2,
                "The slopes off the diagonal count too.": (y * (1 - y)) @ u**2,
            },
            hint="It is uᵀHu, where H is the matrix of the softmax's slopes.",
        ),
        choice(
            "The change of the activations that leaves the error flat is",
            flat,
            {
                "raising the largest one": "That takes probability from the other classes.",
                "raising them all equally": "",
                "doubling them all": "That doubles their differences, and sharpens the outputs.",
            },
        ),
    ]


ENTERED: dict[str, Callable[[], list[Part]]] = {
    "Where three regions meet": _three_regions,
    "Changes that change nothing": _harmless_changes,
    "A point between two others": _point_between,
    "One weight": _one_weight,
    "A model that says nothing": _says_nothing,
    "What if we kept every entry?": _every_entry,
    "Which way is down?": _way_down,
    "From bowl to trough": _trough,
    "Will bending help?": _bending,
    "Without the square": _absolute_error,
    "Easier classes, more overshoot": _overshoot,
    "Widen the gap": _widen_the_gap,
    "The probabilities add up to the counts": _no_features,
    "Convex for any number of classes": _convex,
}
