"""Linear discriminant analysis: each class is a Gaussian, and all share one covariance."""

import numpy as np
from numpy.typing import ArrayLike

from ._linalg import centre, whiten
from .validation import Matrix, as_class_data, as_ridge, check_zero_or_one, precision


def fit(X: ArrayLike, T: ArrayLike, ridge: float = 0.0) -> Matrix:
    """The weights W (D+1, K), for ``X`` (N, D) and 1-of-K ``T`` (N, K), with no class empty.

    The softmax of their outputs is Bayes' rule for those Gaussians.
    Class k, with Nₖ points and mean mₖ, has the weights Σ⁻¹mₖ and the bias ln(Nₖ/N) − ½mₖᵀΣ⁻¹mₖ.
    The covariance is Σ = (RᵀR + ridge·I)/N, where each row of R is a point less its class's mean.
    With no ridge, a direction in which the classes differ but none has any spread would get
    infinite weights. It is given a thousandth of the whole data's spread, and so parts them.
    Adding one vector to every column changes no probability, so the rows of W are made to sum to 0.

    >>> X, labels = np.array([[0.0], [2], [3], [4], [6]]), np.array([0, 0, 1, 1, 1])
    >>> means = np.array([X[labels == k].mean(axis=0) for k in (0, 1)])
    >>> R = X - means[labels]
    >>> weights = np.linalg.inv(R.T @ R / 5) @ means.T
    >>> W = np.vstack([np.log([2 / 5, 3 / 5]) - np.diag(means @ weights) / 2, weights])
    >>> np.allclose(fit(X, np.eye(2)[labels]), W - W.mean(axis=1, keepdims=True))
    True
    """
    eps, ridge = precision(X), as_ridge(ridge)
    X, T = as_class_data(X, T)
    check_zero_or_one(T)
    N, sizes = len(X), T.sum(axis=0)
    [whole] = centre(eps, X)
    X = X - whole.mean  # This moves no boundary, and keeps large offsets from costing digits.

    means = T.T @ X / sizes[:, None]
    [R] = centre(eps, X - T @ means)
    # Find B with Σ⁻¹ = N·BBᵀ. Along each of its directions, the data as a whole have spread 1.
    B, _ = whiten(whole, ridge)
    _, within, Vt = np.linalg.svd(np.vstack([R.rows @ B, np.sqrt(ridge) * B]), full_matrices=False)
    B = B @ Vt.T
    only_rounding = within <= 4 * whole.rounding @ np.abs(B)
    B /= np.where(only_rounding, np.maximum(within, 1e-3), within)
    weights = N * B @ (means @ B).T
    biases = np.log(sizes / N) - np.diag(means @ weights) / 2

    W = np.vstack([biases - whole.mean @ weights, weights])
    return np.asarray(W - W.mean(axis=1, keepdims=True))
