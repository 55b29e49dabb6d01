"""The linear model y(x) = W̃ᵀx̃, and the rule that the largest output wins."""

from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._linalg import centre, whiten
from .validation import (
    Matrix,
    as_features,
    as_labels,
    as_matrix,
    as_weights,
    hidden_precision,
    precision,
)


def augment(X: ArrayLike) -> Matrix:
    """Put a column of ones before the features: ``X`` (N, D) becomes X̃ (N, D+1)."""
    X = as_features(X)
    return np.column_stack([np.ones(len(X)), X])


def one_hot(labels: ArrayLike, n_classes: int | None = None) -> Matrix:
    """The 1-of-K targets T (N, K) for the class indices ``labels`` (N,), counted from 0.

    K is ``n_classes``, or else one more than the largest label.
    """
    index = as_labels(labels)
    if index.dtype.kind not in "biuf" or not np.isfinite(index).all():
        raise ValueError(
            "labels must be class indices 0, 1, 2, ... "
            "For names, use numpy.unique(names, return_inverse=True)[1]."
        )
    K = int(index.max()) + 1 if n_classes is None else n_classes
    T = index[:, None] == np.arange(K)
    if not T.any(axis=1).all():
        stray = index[~T.any(axis=1)][0]
        raise ValueError(f"labels must be whole numbers from 0 to K - 1 = {K - 1}; found {stray}.")
    return np.asarray(T, dtype=float)


def outputs(X: ArrayLike, W: ArrayLike) -> Matrix:
    """The outputs Y = X̃W̃ (N, K), for ``X`` (N, D) and ``W`` (D+1, K)."""
    X = as_features(X)
    return augment(X) @ as_weights(W, X)


def classify(X: ArrayLike, W: ArrayLike) -> NDArray[np.intp]:
    """The index (N,) of each point's largest output. A tie goes to the lowest index."""
    Y = outputs(X, W)
    # Outputs that differ only by rounding tie. The bound on rounding is a worst case, and with
    # huge features it could swallow a clear lead, so it is capped.
    rounding = np.minimum(1e-14 * (np.abs(augment(X)) @ np.abs(W)).max(axis=1), 1e-9)
    return np.asarray(((Y.max(axis=1) - rounding)[:, None] <= Y).argmax(axis=1))


def polynomial(X: ArrayLike, degree: int) -> Matrix:
    """Every product of one to ``degree`` features, lowest degree first.

    For ``X`` (N, 2) and degree 2 the (N, 5) columns are x₁, x₂, x₁², x₁x₂, x₂². Several float32
    features give float32, so that a fit does not take their rounding for information.
    """
    eps, X = precision(X), as_features(X)
    eps = np.maximum(eps, hidden_precision(X))
    if not isinstance(degree, int | np.integer) or degree < 1:
        raise ValueError(f"degree must be a whole number, 1 or more; got {degree!r}.")
    products = np.column_stack(
        [
            X[:, columns].prod(axis=1)
            for power in range(1, degree + 1)
            for columns in combinations_with_replacement(range(X.shape[1]), power)
        ]
    )
    kinds = (np.float16, np.float32, np.float64)
    kind: Any = next(k for k in kinds if np.finfo(k).eps == eps.max())
    if kind is np.float64 or X.shape[1] == 1:
        return products
    if np.abs(products).max() > np.finfo(kind).max:
        raise ValueError(f"The products of X are too large for {kind.__name__}. Rescale it.")
    # A table may also have a float64 column, such as a timestamp, that needs all its digits.
    spoilt = (np.abs(X.astype(kind) - X) > 1e-3 * X.std(axis=0)).any(axis=0)
    if not spoilt.any():
        return np.asarray(products, dtype=kind)
    # In float64, the rounding in products of coarse columns would pass for information.
    if degree > 1 and _are_dependent(X[:, eps == eps.max()], eps.max()):
        raise ValueError(
            f"Some columns of X are dependent to the precision of {kind.__name__}, which is too "
            f"coarse for column {spoilt.argmax()}. Subtract that column's offset, or drop one."
        )
    return products


def turn(W_before: ArrayLike, W_after: ArrayLike) -> float:
    """The angle in degrees, 0 to 180, between the normals of two boundaries.

    Each ``W`` is (D+1, 2). Past 90 degrees the two classes have changed sides.
    """
    normals = []
    for given in (W_before, W_after):
        W = as_matrix(given, "W", "(D+1, 2)")
        if W.shape[1] != 2:
            raise ValueError(f"turn needs two classes, but W has {W.shape[1]} columns.")
        normal = W[1:, 1] - W[1:, 0]
        if not normal.any():
            raise ValueError("Both classes have the same weights, so there is no boundary.")
        normals.append(normal / np.linalg.norm(normal))
    a, b = normals
    # Unlike arccos, this keeps its accuracy at small angles.
    return float(np.degrees(2 * np.arctan2(np.linalg.norm(a - b), np.linalg.norm(a + b))))


def _are_dependent(X: Matrix, eps: Matrix) -> bool:
    """Whether the columns of ``X`` (N, D) that vary are dependent, to the rounding ``eps``."""
    [centred] = centre(eps, X)
    rank = whiten(centred, 0.0)[0].shape[1]
    return bool(rank < np.count_nonzero(np.ptp(X, axis=0)))
