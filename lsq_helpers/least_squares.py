"""Least squares: the error, its gradient, its minimum, and how one point moves it."""

import numpy as np
from numpy.typing import ArrayLike

from ._linalg import centre, pseudo_inverse, whiten
from .model import augment
from .validation import Matrix, as_data, as_features, as_ridge, as_weights, precision


def error(X: ArrayLike, T: ArrayLike, W: ArrayLike, ridge: float = 0.0) -> float:
    """E = ½ Tr(RᵀR) + ½·ridge·‖W[1:]‖², where R = X̃W̃ − T.

    ``X`` is (N, D), ``T`` is (N, K) and ``W`` is (D+1, K).
    """
    X, T = as_data(X, T)
    W = as_weights(W, X, T)
    R = augment(X) @ W - T
    return float(np.sum(R**2) + as_ridge(ridge) * np.sum(W[1:] ** 2)) / 2


def gradient(X: ArrayLike, T: ArrayLike, W: ArrayLike, ridge: float = 0.0) -> Matrix:
    """The gradient (D+1, K) of ``error``: X̃ᵀ(X̃W̃ − T), plus ridge·W below the biases."""
    X, T = as_data(X, T)
    W = as_weights(W, X, T)
    X_tilde = augment(X)
    G = X_tilde.T @ (X_tilde @ W - T)
    G[1:] += as_ridge(ridge) * W[1:]
    return G


def fit(X: ArrayLike, T: ArrayLike, ridge: float = 0.0) -> Matrix:
    """The weights W (D+1, K) that minimise ``error``, for ``X`` (N, D) and any real ``T`` (N, K).

    W has the biases in row 0. With no ridge and independent columns, it solves X̃ᵀX̃W̃ = X̃ᵀT:

    >>> X, T = np.array([[0.0], [1], [3]]), np.array([[1, 0], [1, 0], [0, 1]])
    >>> X_tilde = augment(X)
    >>> np.allclose(fit(X, T), np.linalg.inv(X_tilde.T @ X_tilde) @ X_tilde.T @ T)
    True

    When the columns are dependent, many weights share the least error and the same outputs on
    ``X``; the ones returned are the shortest once each feature is centred and scaled to unit
    spread. That choice ignores units, and keeps 1-of-K outputs summing to one. Columns count as
    dependent if they are so to the precision of ``X`` itself, be it float64 or float32.
    """
    # The biases make the fit pass through the means, so take those away and fit what is left.
    X_centred, T_centred = centre(precision(X), *as_data(X, T))
    weights = pseudo_inverse(X_centred, as_ridge(ridge)) @ T_centred.rows  # (XᵀX + λI)⁻¹XᵀT
    biases = T_centred.mean - X_centred.mean @ weights
    return np.vstack([biases, weights])


def leverage(X: ArrayLike) -> Matrix:
    """Each point's leverage hₙ (N,): the diagonal of the projection X̃X̃†, for ``X`` (N, D)."""
    mean, B = _unit_coordinates(X)
    Z = (as_features(X) - mean) @ B
    return np.asarray(1 / len(Z) + np.sum(Z**2, axis=1))


def one_point_update(X: ArrayLike, T: ArrayLike, x: ArrayLike, t: ArrayLike) -> Matrix:
    """The change (D+1, K) in the weights when the point ``x`` (D,) with target ``t`` (K,) joins.

    With A = X̃ᵀX̃ it is A⁻¹x̃(t − W̃ᵀx̃)ᵀ / (1 + x̃ᵀA⁻¹x̃). There is no ridge, and the columns of
    X̃ must be independent. ``X`` is (N, D) and ``T`` is (N, K).
    """
    W, (mean, B) = fit(X, T), _unit_coordinates(X)
    N, D, K = np.shape(X)[0], len(mean), W.shape[1]
    for name, given, size in (("x", x, D), ("t", t, K)):
        if np.shape(given) != (size,) or not np.isfinite(given).all():
            raise ValueError(f"{name} must be {size} finite numbers, of shape ({size},): {given!r}")
    if B.shape[1] < D:
        raise ValueError("The columns of the augmented X are dependent, so A has no inverse.")

    x_tilde = np.append(1.0, x)
    slopes = B @ (B.T @ (x_tilde[1:] - mean))
    pull = np.append(1 / N - mean @ slopes, slopes)  # A⁻¹x̃
    reach = 1 / N + (x_tilde[1:] - mean) @ slopes  # x̃ᵀA⁻¹x̃
    return np.asarray(np.outer(pull, np.asarray(t) - x_tilde @ W) / (1 + reach))


def _unit_coordinates(X: ArrayLike) -> tuple[Matrix, Matrix]:
    """The mean (D,), and B (D, r) such that (X − mean)B has orthonormal columns."""
    [centred] = centre(precision(X), as_features(X))
    return centred.mean, whiten(centred, 0.0)[0]
