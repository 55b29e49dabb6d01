"""The book's code exercises, in its order: their cases, their answers and the usual slips."""

import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsq_helpers import datasets, least_squares
from lsq_helpers.model import one_hot, outputs, polynomial
from lsq_helpers.validation import Matrix

Function = Callable[..., Any]
Cases = Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Exercise:
    """What a code exercise is held to.

    Attributes:
        cases: makes the argument tuples to try, the simplest first, in numbers fit to be shown.
        answer: a right function, with the exercise's names for its arguments.
        slips: maps a hint to a function that makes the mistake the hint is about.
        objection: says what is wrong with a function whose results are all right, if anything.
    """

    cases: Callable[[], Cases]
    answer: Function
    slips: Mapping[str, Function]
    objection: Callable[[Function], str] = lambda function: ""


EXERCISES: dict[str, Exercise] = {}


def _points(*sizes: tuple[int, int]) -> list[tuple[Matrix, Matrix]]:
    """A point (D,) and weights (D+1, K) for each (D, K)."""
    normal = np.random.default_rng(1).normal
    return [(normal(size=D).round(1), normal(size=(D + 1, K)).round(1)) for D, K in sizes]


def _y(x: Matrix, W: Matrix) -> Matrix:
    return np.asarray(W.T @ np.append(1, x))


def _gap(y: Matrix) -> float:
    return float(np.diff(np.sort(y))[-1])


EXERCISES["lead"] = Exercise(
    lambda: [
        *_points((2, 3), (2, 4), (1, 2), (4, 5), (3, 6)),
        (np.ones(1), np.array([[2.0, 0, 1], [1, 1, 2]])),  # A tie for first place.
        (np.ones(1), np.array([[-2.0, -1, -4], [-1, 0, -2]])),  # No output is positive.
    ],
    lambda x, W: _gap(_y(x, W)),
    {
        "That is the largest output. Subtract the second largest.": lambda x, W: _y(x, W).max(),
        "Compare the winner with the runner-up, not with the smallest output.": (
            lambda x, W: np.ptp(_y(x, W))
        ),
        "np.sort puts the smallest first, so the two largest are at the end.": (
            lambda x, W: _gap(-_y(x, W))
        ),
        "Two classes can tie, for a lead of 0. Keep repeated outputs.": (
            lambda x, W: _gap(np.unique(_y(x, W)))
        ),
        "The biases are missing. Put a 1 before x.": lambda x, W: _gap(W[1:].T @ x),
        "The biases are in row 0, so the 1 goes before x, not after it.": (
            lambda x, W: _gap(W.T @ np.append(x, 1))
        ),
    },
)


def _difference(x: Matrix, W: Matrix) -> float:
    return float(_y(x, W) @ [1, -1])


def _distance(x: Matrix, W: Matrix) -> float:
    return _difference(x, W) / float(np.linalg.norm(W[1:, 0] - W[1:, 1]))


EXERCISES["distance"] = Exercise(
    lambda: _points((2, 2), (2, 2), (1, 2), (3, 2), (5, 2), (2, 2)),
    _distance,
    {
        "That is y₁ − y₂. Divide it by the length of the normal.": _difference,
        "The bias is no part of the normal. Leave row 0 out of the length.": (
            lambda x, W: _difference(x, W) / np.linalg.norm(W[:, 0] - W[:, 1])
        ),
        "Divide by the length of the normal, not by its square.": (
            lambda x, W: _difference(x, W) / np.sum((W[1:, 0] - W[1:, 1]) ** 2)
        ),
        "The boundary is y₁ = y₂, not y₁ = 0. Subtract one column from the other first.": (
            lambda x, W: _y(x, W)[0] / np.linalg.norm(W[1:, 0])
        ),
        "Mind the sign: positive where class 1 (column 0) wins, and negative elsewhere.": (
            lambda x, W: abs(_distance(x, W))
        ),
    },
)


def _factors() -> list[tuple[Matrix, Matrix]]:
    whole = np.random.default_rng(2).integers
    sizes = [(2, 2), (4, 3), (2, 5), (6, 1)]
    return [(whole(-9, 9, (N, K)) / 2, whole(-9, 9, (K, N)) / 2) for N, K in sizes]


def _forms_a_product(function: Function) -> str:
    tall = np.ones((1000, 2))  # Its product with its transpose takes 8 MB.
    tracemalloc.start()
    try:
        function(tall, tall.T.copy())
        function(tall.T.copy(), tall)
        wasteful = tracemalloc.get_traced_memory()[1] > 4e6
    finally:
        tracemalloc.stop()
    if wasteful:
        return "The results are right, but you form a whole product for its diagonal."
    return ""


EXERCISES["trace-of-product"] = Exercise(
    _factors,
    lambda B, C: np.sum(B * C.T),
    {
        "That is Tr(BᵀC). In Tr(BC), B[n, k] is paired with C[k, n].": lambda B, C: np.sum(B * C),
        "That adds every entry of BC. The trace adds only the diagonal.": (
            lambda B, C: np.sum(B @ C)
        ),
        "Those are the right products. Now add them all up.": lambda B, C: B * C.T,
    },
    _forms_a_product,
)


def _labelled_residuals() -> list[tuple[Matrix, NDArray[np.intp]]]:
    normal = np.random.default_rng(2).normal
    # In the last case the final class has no points, and must still get its zero.
    cases = [([0, 1, 2, 2], 3), ([1, 0, 1, 1, 0], 2), ([3, 0, 2, 1, 0, 3], 4), ([1, 0, 1], 3)]
    return [(normal(size=(len(labels), K)).round(1), np.array(labels)) for labels, K in cases]


def _paid(R: Matrix, labels: NDArray[np.intp]) -> Matrix:
    return np.asarray(np.bincount(labels, np.sum(R**2, axis=1), minlength=R.shape[1]) / 2)


EXERCISES["paid-by-class"] = Exercise(
    _labelled_residuals,
    _paid,
    {
        "That splits E by output (columns of R). Split it by the class of the point (rows).": (
            lambda R, labels: np.sum(R**2, axis=0) / 2
        ),
        "That is what each point pays. Now add up the points of each class.": (
            lambda R, labels: np.sum(R**2, axis=1) / 2
        ),
        "A class may have no points. Take K from the shape of R.": (
            lambda R, labels: _paid(R, labels)[: labels.max() + 1]
        ),
    },
)


def _walks() -> list[tuple[Matrix, Matrix, float, int]]:
    X, labels, _, _ = datasets.tiny()
    T = one_hot(labels)
    cloud = np.random.default_rng(3).normal(size=(10, 4)).round(1)
    return [(X, T, 0.1, 1), (X, T, 0.05, 5), (cloud, one_hot(cloud[:, 0] > 0), 0.02, 20)]


def _descend(X: Matrix, T: Matrix, rate: float, steps: int) -> Matrix:
    W = np.zeros((X.shape[1] + 1, T.shape[1]))
    for _ in range(steps):
        W = W - rate * least_squares.gradient(X, T, W)
    return W


EXERCISES["descend"] = Exercise(
    _walks,
    _descend,
    {
        "The gradient points uphill. Subtract it.": (
            lambda X, T, rate, steps: _descend(X, T, -rate, steps)
        ),
        "You stop after one step. Is the return inside the loop?": (
            lambda X, T, rate, steps: _descend(X, T, rate, 1)
        ),
        "E is a sum, not a mean, so do not divide the gradient by N.": (
            lambda X, T, rate, steps: _descend(X, T, rate / len(X), steps)
        ),
    },
)


def _matrices() -> list[tuple[Matrix]]:
    tall = np.array([[1.0, 2], [0, 1], [3, -1]])
    dependent = np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 9], [2, 1, 0]])
    # Diagonal, so its singular values are exact. One is just above the cut-off, and one below.
    nearly_dependent = np.diag([2e3, 1e-6, 1e-8])
    return [(M,) for M in (tall, tall.T, dependent, nearly_dependent, tall * 1e-12, 0 * tall)]


def _pseudo_inverse(M: Matrix, cut_off: float) -> Matrix:
    U, s, Vt = np.linalg.svd(M, full_matrices=False)
    keep = s > cut_off
    return np.asarray(Vt[keep].T / s[keep] @ U[:, keep].T)


EXERCISES["pseudo-inverse"] = Exercise(
    _matrices,
    lambda M: np.linalg.pinv(M, 1e-10),
    {
        "You inverted a singular value that is almost zero. Leave it out.": (
            lambda M: _pseudo_inverse(M, -1.0)
        ),
        "Compare each singular value with 1e-10 times the largest, not with 1e-10.": (
            lambda M: _pseudo_inverse(M, 1e-10)
        ),
    },
)


def _output_rows() -> list[tuple[Matrix]]:
    rows = [
        [[1.3, -0.3], [1.1, -0.1], [0.7, 0.3], [0.5, 0.5], [0.3, 0.7], [0.1, 0.9], [-0.1, 1.1]],
        [[-0.2, 0.6, 0.6], [0.2, 0.3, 0.5], [0.5, 0.501, -0.001]],
        [[1.4, -0.3, -0.1], [0.2, 0.3, 0.5], [0.7, -0.1, 0.4], [0.1, 0.1, 0.8]],
        [[1.0, 0.0, 0.0], [0.5, 0.5, 0.0], [1.2, -0.2, 0.0]],
        [[0.25, 0.25, 0.25, 0.25], [0.0, 0.0, 1.0, 0.0]],
    ]
    return [(np.array(Y),) for Y in rows]


EXERCISES["count-impossible"] = Exercise(
    _output_rows,
    lambda Y: (Y < 0).any(axis=1).sum(),
    {
        "Count points, not entries: a row with several bad outputs counts once.": (
            lambda Y: np.sum((Y < 0) | (Y > 1))
        ),
        "A row can hold a negative output without any output above 1.": lambda Y: (
            (Y > 1).any(axis=1).sum()
        ),
        "A row with two negative outputs is still one point.": lambda Y: (Y < 0).sum(),
        "Exactly 0 and exactly 1 are allowed as probabilities.": lambda Y: (
            (Y <= 0).any(axis=1).sum()
        ),
    },
)


def _residuals() -> list[tuple[Matrix]]:
    rng = np.random.default_rng(4)
    return [(rng.normal(0.3, 0.5, size=shape).round(1),) for shape in [(5, 3), (8, 2), (3, 4)]]


EXERCISES["noise-variance"] = Exercise(
    _residuals,
    lambda R: np.mean(R**2),
    {
        "There are N times K residuals, not N.": lambda R: np.sum(R**2) / len(R),
        "E is half the sum of squares, so the sum is 2E.": lambda R: np.mean(R**2) / 2,
        "That is the standard deviation; square it.": lambda R: np.sqrt(np.mean(R**2)),
        "The noise has mean 0 by assumption, so do not subtract the residuals' mean.": np.var,
    },
)


def _activations() -> list[tuple[Matrix]]:
    return [
        (np.array([[0.0, 1.0, 2.0], [3.0, 3.0, 4.0]]),),
        (np.array([[1000.0, 1001.0], [1002.0, 999.0]]),),
        (np.array([[500.0, 501.0, 499.0], [-500.0, -502.0, -501.0]]),),
        (np.array([[-1000.0, 1000.0, -1000.0], [0.0, 1000.0, 999.0], [-3000.0, 0.0, 1.0]]),),
    ]


def _shares(A: Matrix, shift: Matrix | float, axis: int | None = 1) -> Matrix:
    powers = np.exp(A - shift)
    return np.asarray(powers / powers.sum(axis=axis, keepdims=True))


EXERCISES["softmax"] = Exercise(
    _activations,
    lambda A: _shares(A, A.max(axis=1, keepdims=True)),
    {
        "Each row should sum to one, not each column.": lambda A: _shares(A, A.max(axis=0), 0),
        "Divide each row by its own total.": lambda A: _shares(A, A.max(), None),
        "The exponentials overflow. Only differences within a row matter, so shift it first.": (
            lambda A: _shares(A, 0)
        ),
        "Shift each row by its own largest entry, or a low row becomes 0/0.": (
            lambda A: _shares(A, A.max())
        ),
        "An entry can be far above its row's mean. Shift so that none is above 0.": (
            lambda A: _shares(A, A.mean(axis=1, keepdims=True))
        ),
    },
)


def _probabilities() -> list[tuple[Matrix]]:
    return [(np.array(y),) for y in ([0.125, 0.25, 0.625], [0.3, 0.7], [0.1, 0.2, 0.3, 0.4])]


EXERCISES["softmax-slopes"] = Exercise(
    _probabilities,
    lambda y: np.diag(y) - np.outer(y, y),
    {
        "The diagonal is right, but raising one activation also lowers the other outputs.": (
            lambda y: np.diag(y * (1 - y))
        ),
        "On the diagonal, the numerator of the softmax changes too.": lambda y: -np.outer(y, y),
        "For a 1-D array, y @ y.T is a single number. Use np.outer.": lambda y: np.diag(y) - y @ y,
    },
)


def _labelled_points() -> list[tuple[Matrix, NDArray[np.intp], Matrix]]:
    normal = np.random.default_rng(6).normal
    return [
        (normal(size=(len(labels), D)).round(1), np.array(labels), normal(size=(D + 1, 2)).round(1))
        for labels, D in (([0, 1, 1, 0], 1), ([1, 1, 0, 1, 0, 0, 1], 2), ([1, 1, 1], 3))
    ]


def _second_minus_first(X: Matrix, W: Matrix) -> Matrix:
    return np.asarray(outputs(X, W) @ [-1.0, 1.0])


EXERCISES["margins"] = Exercise(
    _labelled_points,
    lambda X, labels, W: (2 * labels - 1) * _second_minus_first(X, W),
    {
        "That is y₂ − y₁ for every point. For a point of class 1 the margin is y₁ − y₂.": (
            lambda X, labels, W: _second_minus_first(X, W)
        ),
        "The labels are 0 and 1. Turn them into the signs −1 and +1 before you multiply.": (
            lambda X, labels, W: labels * _second_minus_first(X, W)
        ),
        "A misclassified point has a negative margin, so do not take the absolute value.": (
            lambda X, labels, W: np.abs(_second_minus_first(X, W))
        ),
    },
)


def _departures() -> list[tuple[Matrix, Matrix, Matrix]]:
    whole = np.random.default_rng(6).integers
    sizes = ((4, 2), (9, 2), (12, 4))
    return [(whole(0, 9, (N, D)) / 2, whole(1, 9, D) / 4, whole(-9, 0, D) / 2) for N, D in sizes]


def _cancel_slope(w: Matrix, u: Matrix, along: NDArray[np.floating]) -> Matrix:
    """``w`` plus the multiple of ``along`` that leaves no slope in the direction ``u``."""
    return np.asarray(w - along * (u @ w) / (u @ along))


EXERCISES["far-limit"] = Exercise(
    _departures,
    lambda X, w, u: _cancel_slope(w, u, np.linalg.solve(np.cov(X.T), u)),
    {
        "That is right only for a round cloud. The weights change along S⁻¹u, not along u.": (
            lambda X, w, u: _cancel_slope(w, u, u)
        ),
        "S is the covariance, so subtract the mean from X before you multiply.": (
            lambda X, w, u: _cancel_slope(w, u, np.linalg.solve(X.T @ X, u))
        ),
        "That is the change in the weights. Add it to w.": (
            lambda X, w, u: _cancel_slope(w, u, np.linalg.solve(np.cov(X.T), u)) - w
        ),
    },
)


def _three_lines() -> list[tuple[Matrix]]:
    biases = [[0.25, 0.5, 0.25], [0.1, 0.6, 0.3], [0.4, 0.2, 0.4], [0.5, 0.3, 0.2]]
    slopes = [[-0.5, 0.0, 0.5], [-0.3, 0.1, 0.2], [-0.5, 0.0, 0.5], [-0.2, -0.1, 0.3]]
    return [(np.array(W),) for W in zip(biases, slopes, strict=True)]


def _width(W: Matrix) -> float:
    """From where output 2 overtakes output 1 to where output 3 overtakes it; may be negative."""
    left, right = -np.diff(W[0]) / np.diff(W[1])
    return float(right - left)


EXERCISES["middle-width"] = Exercise(
    _three_lines,
    lambda W: max(_width(W), 0.0),
    {
        "A length cannot be negative. If the crossings are in the wrong order, return 0.": _width,
        "The class does win here. Check the sign of each crossing, and which is on the left.": (
            lambda W: max(-_width(W), 0.0)
        ),
    },
)


def _row_outputs(K: int, degree: int) -> Matrix:
    features = polynomial(np.arange(K)[:, None], degree)
    return outputs(features, least_squares.fit(features, np.eye(K)))


def _leads(Y: Matrix) -> Matrix:
    rivals = np.where(np.eye(len(Y), dtype=bool), -np.inf, Y)
    return np.asarray(Y.diagonal() - rivals.max(axis=1))


EXERCISES["row-leads"] = Exercise(
    lambda: [(4, 2), (4, 1), (5, 2), (7, 2), (6, 3)],
    lambda K, degree: _leads(_row_outputs(K, degree)),
    {
        "Leave each point's own output out when you look for the largest of the others.": (
            lambda K, degree: np.minimum(_leads(_row_outputs(K, degree)), 0)
        ),
    },
)


def _confusions() -> list[tuple[Matrix]]:
    return [(np.array(C),) for C in ([[90, 10], [6, 4]], [[50, 1, 0], [10, 15, 5], [1, 2, 40]])]


EXERCISES["balanced-error"] = Exercise(
    _confusions,
    lambda counts: np.mean(1 - np.diag(counts) / counts.sum(axis=1)),
    {
        "That is the overall error rate. Find each class's rate first, then average.": (
            lambda counts: 1 - np.trace(counts) / counts.sum()
        ),
        "The true classes are the rows, so their sizes are the sums along axis 1.": (
            lambda counts: np.mean(1 - np.diag(counts) / counts.sum(axis=0))
        ),
        "That is the balanced accuracy. Subtract it from one.": (
            lambda counts: np.mean(np.diag(counts) / counts.sum(axis=1))
        ),
    },
)


def _two_class_fits() -> list[tuple[Matrix, Matrix, Matrix]]:
    fits = [
        ([0.5], [[0], [2]], [0.75, 0.25]),
        ([0.3, 0.2], [[1, -1], [3, 1.5]], [0.2, 0.8]),
        ([0.4, -0.1, 0.2], [[0, 2, 1], [2, 1, 2]], [0.5, 0.5]),
    ]
    return [(np.array(w), np.array(means, float), np.array(shares)) for w, means, shares in fits]


def _lda_bias(w: Matrix, means: Matrix, shares: Matrix) -> float:
    kappa = shares.prod() * (2 - w @ (means[1] - means[0]))
    return float(kappa * np.log(shares[1] / shares[0]) - w @ means.mean(axis=0))


EXERCISES["lda-bias"] = Exercise(
    _two_class_fits,
    _lda_bias,
    {
        "w is κ times Fisher's direction, so the logarithm needs the factor κ too.": (
            lambda w, means, shares: np.log(shares[1] / shares[0]) - w @ means.mean(axis=0)
        ),
        "That boundary passes through the midpoint. Add the offset for the class shares.": (
            lambda w, means, shares: -w @ means.mean(axis=0)
        ),
        "The ratio of the shares is upside down: class 2 goes on top.": (
            lambda w, means, shares: _lda_bias(w, means, shares[::-1])
        ),
    },
)
