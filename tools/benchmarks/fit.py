"""Time the fits beside numpy and scikit-learn, when idle: python -m tools.benchmarks.fit"""

import argparse
import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from threadpoolctl import threadpool_limits

from lsq_helpers import least_squares, logistic, model
from lsq_helpers.validation import Matrix

RIDGE = 0.01
Fits = dict[str, Callable[[], object]]


def classes(N: int, D: int, K: int) -> tuple[Matrix, NDArray[np.intp]]:
    """Round Gaussian classes with means close together."""
    rng, labels = np.random.default_rng(0), np.arange(N) % K
    return rng.normal(size=(N, D)) + 0.1 * rng.normal(size=(K, D))[labels], labels


def milliseconds(fits: Fits, rounds: int, threads: int) -> dict[str, float]:
    """Each fit's median. Taking turns spreads the machine's moods over them all."""
    seconds: dict[str, list[float]] = {name: [] for name in fits}
    with threadpool_limits(threads):
        for _ in range(rounds):
            for name, fit in fits.items():
                # numpy and scipy each have BLAS threads, which spin for a while after their work.
                time.sleep(0.2 * (threads > 1))
                start = time.perf_counter()
                fit()
                seconds[name].append(time.perf_counter() - start)
    return {name: 1e3 * statistics.median(times) for name, times in seconds.items()}


def megabytes(fit: Callable[[], object]) -> float:
    """The peak beyond the inputs. LAPACK's own copies, such as lstsq's of X and T, go uncounted."""
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def race(fits: Fits, rounds: int) -> None:
    """Print times and memory, and the first fit's time over the second's."""
    one, two = (milliseconds(fits, rounds, threads) for threads in (1, 2))
    print(f"{'':34}{'1 thread':>12}{'2 threads':>12}{'memory':>10}")
    for name, fit in fits.items():
        print(f"{name:34}{one[name]:9.0f} ms{two[name]:9.0f} ms{megabytes(fit):7.0f} MB")
    ours, peer = list(fits)[:2]
    ratios = "".join(f"{times[ours] / times[peer]:12.2f}" for times in (one, two))
    print(f"{'the first time over the second':34}{ratios}\n")


def tall(N: int, rounds: int) -> None:
    X, labels = classes(N, 20, 10)
    X_tilde, T = model.augment(X), model.one_hot(labels)
    gap = np.abs(least_squares.fit(X, T) - np.linalg.lstsq(X_tilde, T)[0]).max()
    print(f"Least squares, {N:,} x 20, 10 classes. The weights are within {gap:.0e} of lstsq's.")
    fits: Fits = {
        "least_squares.fit": partial(least_squares.fit, X, T),
        "numpy.linalg.lstsq": partial(np.linalg.lstsq, X_tilde, T),
        "RidgeClassifier": partial(RidgeClassifier(alpha=0).fit, X, labels),
    }
    race(fits, rounds)


def wide(N: int, D: int, K: int, rounds: int) -> None:
    X, labels = classes(N, D, K)
    T = model.one_hot(labels)

    def peer(tol: float) -> Matrix:
        fitted = LogisticRegression(C=1 / RIDGE, solver="newton-cg", tol=tol).fit(X, labels)
        return np.vstack([fitted.intercept_, fitted.coef_.T])

    def steepest(W: Matrix) -> float:
        return float(np.abs(logistic.gradient(X, T, W, RIDGE)).max())

    ours = steepest(logistic.fit(X, T, RIDGE))
    # The loosest tolerance at which the peer is as accurate, or else the tightest there is.
    tol = next((10.0**-n for n in range(4, 16) if steepest(peer(10.0**-n)) <= ours), 1e-15)
    print(f"Logistic regression, {N:,} x {D}, {K} classes, {X.nbytes / 1e6:.1f} MB of data.")
    print(
        f"Largest entry of the gradient: ours {ours:.0e}; newton-cg {steepest(peer(tol)):.0e}"
        f" with tol={tol:.0e}, and {steepest(peer(1e-4)):.0e} with its default."
    )
    fits: Fits = {
        "logistic.fit": partial(logistic.fit, X, T, RIDGE),
        "newton-cg, equal accuracy": partial(peer, tol),
        "newton-cg, its default accuracy": partial(peer, 1e-4),
    }
    race(fits, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="how often to time each fit")
    rounds = parser.parse_args().rounds
    # Near the limit of rounding, the peer's line search complains.
    warnings.filterwarnings("ignore", module="sklearn|scipy")
    for N in (100_000, 1_000_000):
        tall(N, rounds)
    for shape in ((2_000, 200, 10), (1_000, 600, 26)):
        wide(*shape, rounds)


if __name__ == "__main__":
    main()
