"""Least squares in fractions, for one feature. Arrays hold ints and ``Fraction``s."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Exact = NDArray[Any]


def array(rows: Any) -> Exact:
    return np.array(rows, dtype=object)


def column(numbers: Sequence[int]) -> Exact:
    """(N, 1)."""
    return array(numbers)[:, None]


def augment(X: Exact) -> Exact:
    """(N, D + 1), for X (N, D)."""
    return array([[1, *point] for point in X])


def one_hot(labels: Sequence[int], classes: int) -> Exact:
    """(N, K)."""
    return array([[int(label == k) for k in range(classes)] for label in labels])


def determinant(A: Exact) -> Any:
    """Of A (2, 2)."""
    return A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0]


def adjugate(A: Exact) -> Exact:
    """The inverse of A (2, 2), times its determinant."""
    return array([[A[1, 1], -A[0, 1]], [-A[1, 0], A[0, 0]]])


def fit(X: Exact, T: Exact) -> Exact:
    """W (2, K), for X (N, 1) whose entries are not all equal, and T (N, K)."""
    A = augment(X).T @ augment(X)
    return array(adjugate(A) @ augment(X).T @ T * Fraction(1, determinant(A)))


def crossing(W: Exact, j: int = 0, k: int = 1) -> Any:
    """The x at which outputs j and k of W (2, K) are equal. Their slopes must differ."""
    return Fraction(W[0, j] - W[0, k], W[1, k] - W[1, j])


def simple(*values: Any, denominator: int) -> bool:
    """Whether every entry is a fraction with at most this denominator."""
    return all(x.denominator <= denominator for value in values for x in np.ravel(array(value)))
