from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge

from lsq_helpers import least_squares
from lsq_helpers.model import augment, one_hot, outputs

seeds = st.integers(0, 2**32 - 1)


def problem(seed, N=30, D=3, K=3):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(N, D)), one_hot(rng.integers(0, K, N), K)


@st.composite
def any_problem(draw):
    """Tall or wide, with columns that may repeat or be constant."""
    X, T = problem(draw(seeds), *(draw(st.integers(1, most)) for most in (25, 8, 5)))
    extra = [X[:, :0], 3 * X[:, :1] - X[:, -1:], np.full((len(X), 1), 0.1)]
    return np.hstack([X, draw(st.sampled_from(extra))]), T


def exact_fit(X, T, ridge=0):
    """The normal equations, solved in rational arithmetic on the very same floats."""
    X, T = (sp.Matrix([[Fraction(v) for v in row] for row in M]) for M in (augment(X), T))
    A = X.T * X + sp.diag(0, *[Fraction(ridge)] * (X.cols - 1))
    return np.array(A.solve(X.T * T), dtype=float)


@pytest.mark.parametrize("ridge", [0, 1e-3, 10])
@pytest.mark.parametrize("N, D", [(30, 3), (3000, 3), (20_000, 20), (5000, 60)])
def test_matches_scikit_learn(ridge, N, D):
    X, T = problem(0, N, D)
    peer = (Ridge(ridge) if ridge else LinearRegression()).fit(X, T)
    expected = np.vstack([peer.intercept_, peer.coef_.T])
    assert_allclose(least_squares.fit(X, T, ridge), expected, atol=1e-12)


@pytest.mark.parametrize("ridge", [0, 0.5])
@pytest.mark.parametrize(
    "scale, offset",
    [(1, 0), ([1e-9, 1, 1e9], 0), (1, [1e9, -1e12, 0]), ([1e-60, 1e60, 1e-3], [0, 0, 1e3])],
)
def test_matches_exact_arithmetic(scale, offset, ridge):
    X, T = problem(1, N=12)
    X = X * scale + offset
    # Times its feature's spread, a weight is that feature's share of the outputs.
    spread = np.append(1, X.std(axis=0))[:, None]
    ours, exact = (fit(X, T, ridge) * spread for fit in (least_squares.fit, exact_fit))
    assert_allclose(ours, exact, rtol=1e-10, atol=1e-15)


@pytest.mark.parametrize("scale", [1, [1e-4, 1, 1e4, 1, 1e2, 1e-2, 1]])
def test_ridge_with_more_features_than_rows(scale):
    X, T = problem(2, N=4, D=7)
    X = X * scale + 5
    assert_allclose(least_squares.fit(X, T, 0.3), exact_fit(X, T, 0.3), rtol=1e-7, atol=1e-14)


@pytest.mark.parametrize("ridge", [0, 1e-9])
def test_very_wide_data_are_interpolated(ridge):
    X, T = problem(3, N=8, D=20_000)
    assert_allclose(outputs(X, least_squares.fit(X, T, ridge)), T, atol=1e-9)


@pytest.mark.parametrize("ridge", [0, 1e-40])
def test_a_copy_that_differs_only_by_rounding_is_dependent(ridge):
    X, T = problem(4)
    W = least_squares.fit(np.column_stack([X, X[:, 0] + 1e6]), T, ridge)
    assert_allclose(W[[1, 4]], np.tile(least_squares.fit(X, T)[1] / 2, (2, 1)), atol=1e-8)


@given(any_problem())
def test_outputs_are_those_of_the_pseudo_inverse(data):
    X, T = data
    expected = augment(X) @ np.linalg.pinv(augment(X), rtol=1e-11) @ T
    assert_allclose(outputs(X, least_squares.fit(X, T)), expected, atol=1e-8)


@given(any_problem())
def test_residuals_are_orthogonal_to_the_columns(data):
    X, T = data
    assert_allclose(augment(X).T @ (outputs(X, least_squares.fit(X, T)) - T), 0, atol=1e-9)


@given(any_problem(), st.sampled_from([0, 0.01, 100]), seeds)
def test_outputs_sum_to_one_everywhere(data, ridge, seed):
    X, T = data
    elsewhere = np.random.default_rng(seed).normal(0, 10, size=(5, X.shape[1]))
    assert_allclose(outputs(elsewhere, least_squares.fit(X, T, ridge)).sum(axis=1), 1, atol=1e-8)


@given(seeds)
def test_an_affine_change_of_features_changes_no_output(seed):
    X, T = problem(seed)
    rng = np.random.default_rng(seed + 1)
    A, b, new = rng.normal(size=(3, 3)), rng.normal(0, 100, 3), rng.normal(size=(9, 3))
    moved = outputs(new @ A + b, least_squares.fit(X @ A + b, T))
    assert_allclose(moved, outputs(new, least_squares.fit(X, T)), atol=1e-8)


def test_error_is_half_the_trace_plus_the_penalty():
    # R = [[0, 0], [3, 1]] and the penalised weights are (2, 2).
    assert least_squares.error([[0], [1]], np.eye(2), [[1, 0], [2, 2]], ridge=3) == 5 + 12


@pytest.mark.parametrize("ridge", [0, 2])
def test_gradient_matches_finite_differences(ridge, finite_differences):
    X, T = problem(5)
    W = np.random.default_rng(0).normal(size=(4, 3))
    expected = finite_differences(lambda W: least_squares.error(X, T, W, ridge), W)
    assert_allclose(least_squares.gradient(X, T, W, ridge), expected, rtol=1e-6)


@given(any_problem())
def test_leverage_is_the_diagonal_of_the_projection(data):
    X_tilde = augment(data[0])
    expected = np.diag(X_tilde @ np.linalg.pinv(X_tilde, rtol=1e-11))
    assert_allclose(least_squares.leverage(data[0]), expected, atol=1e-8)


@given(seeds, st.sampled_from([1, 1e3]))
def test_one_point_update_equals_a_refit(seed, distance):
    X, T = problem(seed)
    X[-1] *= distance
    change = least_squares.fit(X, T) - least_squares.fit(X[:-1], T[:-1])
    assert_allclose(least_squares.one_point_update(X[:-1], T[:-1], X[-1], T[-1]), change, atol=1e-9)


def test_one_point_update_needs_an_inverse():
    with pytest.raises(ValueError, match="dependent"):
        least_squares.one_point_update([[0, 0], [1, 1], [2, 2]], np.eye(3), [1, 0], [1, 0, 0])
