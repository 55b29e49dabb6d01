"""The floating-point care that the fits share, kept out of the way of their mathematics."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .validation import Matrix, hidden_precision

_EPS = np.finfo(float).eps


class Centred(NamedTuple):
    """Data (N, D) less their mean, turned so that all but a few rows are zero and can go.

    Turning changes no dot product of two columns, and those are all that the fits need.
    """

    mean: Matrix  # (D,)
    rows: Matrix  # (M, D)
    rounding: Matrix  # (D,), the length of the error that each column may carry
    given: Matrix  # (N, D), the data themselves


def centre(eps: Matrix, *parts: Matrix) -> list[Centred]:
    """Centre each (N, ·) array, and turn them all alike. The first has relative rounding ``eps``.

    This is the QR factorisation of [1, X, T]. Rows are taken a block at a time, so the work stays
    in the processor's cache and the data are never copied whole.
    """
    N, edges = len(parts[0]), np.cumsum([1, *(A.shape[1] for A in parts)])
    spans, M = [slice(*pair) for pair in pairwise(edges)], edges[-1]
    mean = np.concatenate([[0], *(A.mean(axis=0) for A in parts)])
    # OpenBLAS shares over 8,192 entries among threads, which wait for each other at every column.
    R, step = np.empty((0, M)), 8192 // M - M if M <= 50 else max(2048, 8 * M)
    for start in range(0, N, step):
        rows = np.ones((len(R) + min(step, N - start), M), order="F")
        rows[: len(R)] = R  # The triangle so far goes on top of the new rows.
        for A, span in zip(parts, spans, strict=True):
            np.subtract(A[start : start + step], mean[span], out=rows[len(R) :, span])
        R = np.asarray(np.linalg.qr(rows, mode="r"))
    if not np.isfinite(R).all():
        raise ValueError("The data are too large for floating point. Rescale them.")
    mean += R[0] / R[0, 0]  # what rounding left out of the means
    R = R[1 : edges[1]]
    size = np.sqrt(N) * np.abs(mean) + 2 * np.hypot.reduce(R, axis=0, initial=0.0)
    size[spans[0]] *= np.maximum(eps, hidden_precision(parts[0])) / _EPS
    return [
        Centred(mean[span], R[:, span], _EPS * size[span], A)
        for A, span in zip(parts, spans, strict=True)
    ]


def whiten(X: Centred, ridge: float) -> tuple[Matrix, Matrix]:
    """Directions B (D, r) with Bᵀ(XᵀX + ridge·I)B = I, and XB (M, r) found without cancellation.

    So BBᵀ is the inverse of XᵀX + ridge·I. Directions in which the data vary by no more than their
    own rounding are left out, which is what makes dependent columns harmless.
    """
    spread = np.hypot.reduce(X.rows, axis=0, initial=0.0)
    varies = spread > X.rounding
    _check_constants(X, ~varies)
    _check_powers(X, np.where(varies, spread, np.inf), ridge)
    return _directions(X, ridge)


def _directions(X: Centred, ridge: float) -> tuple[Matrix, Matrix]:
    M, D = X.rows.shape
    spread = np.hypot.reduce(X.rows, axis=0, initial=0.0)
    varies = spread > X.rounding
    if not varies.any():
        return np.zeros((D, 0)), np.zeros((M, 0))
    R = X.rows * varies

    if ridge > 0 and D > M:
        # Penalised weights lie in the span of the rows, which is the smaller space here.
        # Householder's QR keeps small features accurate if the large ones come first.
        order = np.argsort(-spread)
        span = np.empty((D, M))
        span[order] = np.linalg.qr(R.T[order])[0]
        rounding = (X.rounding * varies) @ np.abs(span)
        B, RB = _directions(X._replace(rows=R @ span, rounding=rounding), ridge)
        return span @ B, RB

    # Ridge is least squares with D extra rows. An infinite scale gives a constant column weight 0.
    A = np.vstack([R, np.sqrt(ridge) * np.eye(D)]) if ridge > 0 else R
    scale = np.where(varies, np.hypot(spread, np.sqrt(ridge)), np.inf)
    U, s, Vt = np.linalg.svd(A / scale, full_matrices=False)
    noise = np.abs(Vt) @ (X.rounding / scale)
    keep = s > 4 * _EPS * np.sqrt(max(len(X.given), D)) * s[0] + noise
    keep &= s * np.linalg.norm(U[:M], axis=0) > noise  # A ridge must not pass noise off as data.
    return Vt[keep].T / s[keep] / scale[:, None], U[:M, keep]


def _check_constants(X: Centred, constant: NDArray[np.bool_]) -> None:
    """Refuse to take whole numbers that differ, such as float32 timestamps, for a constant."""
    rounding = X.rounding / np.sqrt(len(X.given))  # of one value
    is_coarse = rounding > 1e-10 * np.abs(X.mean)
    for j in np.flatnonzero(constant & is_coarse & (rounding >= 1)):
        if np.ptp(X.given[:, j]) > 0:
            raise ValueError(
                f"Column {j} of X varies only in the last digits that its type can hold beside its "
                f"mean, {X.mean[j]:.6g}. Subtract that offset, use float64, or drop the column."
            )


def _check_powers(X: Centred, spread: Matrix, ridge: float) -> None:
    """Refuse powers of a feature so far from 0 that rounding has blurred their curvature.

    They would pass for dependent columns, and the fit would silently have a lower degree. That is
    no loss if the ridge forbids the weights that the curve would need.
    """
    N, D = X.given.shape
    offsets = np.sqrt(N) * np.abs(X.mean) / spread  # in standard deviations
    for j in np.flatnonzero(offsets > 1):
        # Each power multiplies the share of rounding in what it adds. Which first passes 1%?
        x, share, growth = X.given[:, j], 2 * X.rounding[j] / spread[j], 2 * offsets[j] + 2
        blurred = max(2, 1 + int(np.ceil(np.log(0.01 / share) / np.log(growth))))
        for power in range(blurred, D + 1):
            if (k := _column_of_power(X, int(j), power)) is None or len(np.unique(x)) <= blurred:
                break
            # With powers up to this one, weights of length 1 draw a curve of about this length.
            curve = spread[j] / offsets[j] ** (blurred - 1) * abs(X.mean[j]) ** (power - blurred)
            if curve >= 0.03 * np.sqrt(ridge):
                raise ValueError(
                    f"Column {k} of X is column {j} to the power {power}, but rounding has blurred "
                    f"its curve: column {j} varies too little beside its mean, {X.mean[j]:.6g}. "
                    "Subtract that offset before you take the powers."
                )


def _column_of_power(X: Centred, j: int, power: int) -> int | None:
    """Another column that is column ``j`` to this power, if there is one."""
    x = X.given[:, j]
    if power * np.log10(np.abs(x).max()) > 300:
        return None
    for k in np.flatnonzero(np.isclose(X.given[0], x[0] ** power, rtol=0.01, atol=0)):
        if k != j and np.abs(X.given[:, k] - x**power).max() <= power * X.rounding[k]:
            return int(k)
    return None


def pseudo_inverse(X: Centred, ridge: float) -> Matrix:
    """(XᵀX + ridge·I)⁻¹Xᵀ (D, M), found without forming XᵀX, which would lose half the digits."""
    B, XB = whiten(X, ridge)
    return B @ XB.T


def solve(H: Matrix, g: Matrix) -> Matrix:
    """H⁻¹g, for a symmetric ``H`` (M, M) with no negative eigenvalue, which may be singular."""
    scale = np.sqrt(np.maximum(H.diagonal(), 1e-300))
    return np.linalg.solve(H / np.outer(scale, scale) + 1e-14 * np.eye(len(g)), g / scale) / scale


class Coordinates:
    """Features Z (N, M), the first all ones, that say what X̃ does and are kind to floating point.

    Weights V (M, K) on them have the outputs ZV and the penalty ½·ridge·‖BV‖², which is ½‖PV‖².
    """

    def __init__(self, X: Matrix, eps: Matrix, ridge: float) -> None:
        self.X, self.eps, self.ridge = X, eps, ridge
        # A very far point squeezes the others flat along its direction. Their digits survive if
        # the origin stays among them, as the median does, and if the axes are their own.
        self.origin = np.median(X, axis=0)
        shifted = X - self.origin
        self.orthogonal = 50 < X.shape[1] <= len(X) and np.vdot(shifted, shifted) < 1e10 * ridge
        if self.orthogonal:
            # Beside such a ridge the digits lost in XᵀX do not matter, and this is far quicker.
            squares, B = np.linalg.eigh(shifted.T @ shifted)
            B /= np.sqrt(squares + ridge)
        else:
            B, _ = whiten(centre(eps, X)[0], ridge)
            Z = shifted @ B
            near = Z[np.argsort(np.sum(Z**2, axis=1))[: len(Z) // 2 + 1]]
            # The second term parts directions that the penalty rules from those that the data do.
            B = B @ np.linalg.eigh(near.T @ near + 2 * ridge * B.T @ B)[1]
        self.Z = np.vstack([np.ones(len(X)), B.T @ shifted.T]).T
        self.B = np.pad(B, ((0, 0), (1, 0)))
        self.P = np.sqrt(ridge) * self.B
        self.penalty = self.P.T @ self.P  # the penalty's Hessian

    def pull(self, V: Matrix) -> Matrix:
        """The penalty's gradient (M, K) at ``V`` (M, K)."""
        if self.orthogonal:
            return np.asarray((self.penalty.diagonal() * V.T).T)
        return np.asarray(self.P.T @ (self.P @ V))

    def weights(self, V: Matrix) -> Matrix:
        """The W (D+1, K) that gives on X̃ the outputs that ``V`` (M, K) gives on Z."""
        slopes = self.B @ V
        return np.vstack([V[0] - self.origin @ slopes, slopes])
