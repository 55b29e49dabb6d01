"""Chapters 6 to 8."""

from collections.abc import Callable

import numpy as np

from lsq_helpers import datasets, least_squares, live, logistic
from lsq_helpers.model import classify, one_hot, outputs, polynomial, turn
from lsq_helpers.validation import Matrix

from .. import exact
from ..problem import Part
from .choices import choice, trend, yes_or_no


def _clean() -> tuple[Matrix, Matrix]:
    """The outlier scene without its outliers: X (N, 2) and T (N, 2)."""
    X, labels, far, _ = datasets.outliers()
    return X[~far], one_hot(labels[~far])


def _half_as_many() -> list[Part]:
    W = least_squares.fit(*_clean())
    scene, turns = live.Playground.from_scene("outliers"), {}
    for number in (20, 10, 5):
        scene.number = number
        turns[number] = turn(W, least_squares.fit(scene.points, one_hot(scene.labels)))

    def nearest(number: int, shares: dict[str, float]) -> str:
        return min(shares, key=lambda name: abs(shares[name] - turns[number] / turns[20]))

    miss = "Each outlier pulls through its miss, and the first few shrink the miss for the rest."
    return [
        choice(
            "With half as many, the turn falls by",
            nearest(10, {"much less than half": 0.8, "about half": 0.5, "much more": 0.2}),
            {
                "much less than half": "",
                "about half": f"That would need each outlier to pull alone. {miss}",
                "much more": "Do the last ten outliers find a larger miss than the first ten did?",
            },
        ),
        choice(
            "With five, the share of the turn that is left is about",
            nearest(5, {"a tenth": 1 / 10, "a quarter": 1 / 4, "two thirds": 2 / 3, "all": 1}),
            {
                "a tenth": "Five points are few, but their misses are large, and are squared.",
                "a quarter": f"The turn is not in proportion to their number. {miss}",
                "two thirds": "",
                "all": "The clean points pull back, so fewer outliers do gain less ground.",
            },
        ),
    ]


def _harmless_outliers() -> list[Part]:
    X, T = _clean()
    W = least_squares.fit(X, T)
    scene = live.Playground.from_scene("outliers")
    far = datasets.outliers().outliers
    turns, margins = {}, {}
    for degrees in range(-180, 180):
        scene.direction = degrees
        turns[degrees] = turn(W, least_squares.fit(scene.points, one_hot(scene.labels)))
        margins[degrees] = np.mean(outputs(scene.points, W)[far] @ [-1, 1])
    harmless = min((d for d in turns if margins[d] > 3), key=turns.__getitem__)
    calm = min((d for d in turns if 0 < margins[d] < 3), key=turns.__getitem__)
    return [
        Part(
            "The first direction, in degrees from $-180$ to $180$",
            harmless,
            {"That direction points to class 1's side. Turn it round.": harmless + 180},
            hint="Look for the place where the boundary slides towards the cluster, but stays "
            "parallel. Try the line through the two class means.",
            within=5,
        ),
        Part(
            "In the second, the cluster's margin is near the whole number",
            round(margins[calm]),
            {"On the boundary itself the outputs are ½, and still miss their targets.": 0},
            hint="Which margin makes a point's residuals zero?",
        ),
    ]


def _off_centre() -> list[Part]:
    five = np.linspace(-0.8, 0.8, 5)
    x = np.concatenate([five - 3, five + 1, five + 3])[:, None]
    W = least_squares.fit(x, one_hot(np.repeat([0, 1, 2], 5)))
    Y = outputs(np.linspace(-10, 10, 2000)[:, None], W)
    sign = "An output's slope has the sign of its class's mean minus the overall mean."
    return [
        choice(
            "From left to right, its output will",
            trend(W[1, 1], "rise", "fall", "stay flat"),
            {"rise": "", "stay flat": f"{sign} Are they still equal?", "fall": sign},
        ),
        yes_or_no(
            "Will it win anywhere?",
            1 in Y.argmax(axis=1),
            yes="All three lines still meet at the mean. Which is steepest on either side of it?",
        ),
    ]


def _penalty() -> list[Part]:
    X, labels, _, _ = datasets.masking()
    y = outputs([X.mean(axis=0)], least_squares.fit(X, one_hot(labels), ridge=1000))[0]
    biases = "The biases are not penalised. What does their equation say at the mean of the data?"
    return [
        choice(
            "The tip of the wedge",
            trend(y[1] - max(y[0], y[2]), "advances", "retreats", "stays where it is"),
            {
                "advances": f"The middle output's slopes shrink too. {biases}",
                "retreats": biases,
                "stays where it is": "",
            },
        )
    ]


def _price() -> list[Part]:
    x, T = np.array([[-1], [0], [1]]), np.eye(3)
    W = least_squares.fit(x, T)
    Y, push = outputs(x, W), np.array([-1, 2, -1])
    # Where the middle output draws level with the third: at the middle point, and at the last.
    ends = (Y[1:, 2] - Y[1:, 1]) / (push[1] - push[2])
    rise = least_squares.error(x, T, W + np.outer([1, 0], push)) - least_squares.error(x, T, W)
    return [
        Part(
            r"All three are right for $\delta$",
            ends,
            {"The gap closes by 3δ: one output gains 2δ, and the other loses δ.": ends * 3 / 2},
            hint="Compare y₂ with y₃, first at x = 0 and then at x = 1.",
            columns=("above", "and below"),
        ),
        Part(
            r"$E$ rises by $\delta^2$ times",
            rise,
            {
                "E is half the sum of the squares.": 2 * rise,
                "That is one point's share. All three points' outputs change.": rise / 3,
                "The middle output changes by 2δ, whose square is 4δ².": rise * 4 / 6,
            },
            hint="From the minimum, E rises by half the sum of the squared changes in the outputs.",
        ),
    ]


def _too_much() -> list[Part]:
    def boundary(M: int) -> object:
        x, labels = [-1, *[0] * M, 1], [0, *[1] * M, 2]
        return exact.crossing(exact.fit(exact.column(x), exact.one_hot(labels, 3)), 1, 2)

    sizes = {boundary(M): M for M in range(1, 10)}
    hint = "Here y₂ = M/N and y₃ = 1/N + x/2, with N = M + 2. Set them equal."
    masked = {"With one point the middle class wins nowhere.": sizes[0]}
    return [
        Part("The boundaries are midway for $M =$", sizes[1 / 2], masked, hint=hint),
        Part(
            "They reach the outer points for $M =$",
            sizes[1],
            {"Adding points raises N as well as M.": 3},
            hint=hint,
        ),
    ]


def _room_to_bend() -> list[Part]:
    X, species, _, _ = datasets.penguins()
    labels = np.unique(species, return_inverse=True)[1]

    def own(degree: int) -> float:
        W = least_squares.fit(polynomial(X, degree), one_hot(labels))
        return float(outputs(polynomial([[49, 18.5]], degree), W)[0, 1])

    def change(fit: Callable[[Matrix, Matrix], Matrix]) -> int:
        features = [polynomial(X, degree) for degree in (1, 2)]
        before, after = (np.sum(classify(F, fit(F, one_hot(labels))) != labels) for F in features)
        return int(abs(after - before))

    changes = {"least squares": change(least_squares.fit), "logistic": change(logistic.fit)}
    return [
        choice(
            "The Chinstraps' output there will",
            trend(own(2) - own(1), "rise", "fall", "stay"),
            {"rise": "", "fall": "Its target there is 1, and now it can bend towards that."},
        ),
        choice(
            "The model whose errors change more is",
            max(changes, key=changes.__getitem__),
            {"least squares": "", "logistic": "Which of the two was masking the Chinstraps?"},
        ),
    ]


ENTERED: dict[str, Callable[[], list[Part]]] = {
    "Half as many": _half_as_many,
    "Harmless outliers": _harmless_outliers,
    "Off centre": _off_centre,
    "Will a penalty help?": _penalty,
    "The price of being right": _price,
    "Too much of a cure": _too_much,
    "Room to bend": _room_to_bend,
}
