"""Right answers that share no code with the helper's, and wrong ones that make natural slips."""

import math
import re
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest
import scipy.linalg
import scipy.special

from lsq_helpers.exercises import check


def y(x, W):
    return [W[0, k] + sum(W[1 + i, k] * x[i] for i in range(len(x))) for k in range(W.shape[1])]


def lead(x, W):
    rest = y(x, W)
    best = rest.pop(rest.index(max(rest)))
    return best - max(rest)


def gap(x, W):
    return y(x, W)[0] - y(x, W)[1]


def distance(x, W):
    return gap(x, W) / math.dist(W[1:, 0], W[1:, 1])


def paid(R, labels, K=None):
    total = [0.0] * (K or R.shape[1])
    for row, label in zip(R, labels, strict=True):
        total[label] += row @ row / 2
    return np.array(total)


def descend(X, T, rate, steps):
    A = np.c_[np.ones(len(X)), X]
    shrink = np.eye(A.shape[1]) - rate * A.T @ A
    return sum(np.linalg.matrix_power(shrink, s) for s in range(steps)) @ (rate * A.T @ T)


def by_svd(M, keep):
    U, s, Vt = np.linalg.svd(M, full_matrices=False)
    return Vt[keep(s)].T @ np.diag(1 / s[keep(s)]) @ U[:, keep(s)].T


def shares(powers):
    return powers / powers.sum(axis=1)[:, None]


def slopes(outputs):
    """By a complex step, which has no rounding error to speak of."""
    nudged = np.exp(np.log(outputs) + 1e-30j * np.eye(len(outputs)))
    return shares(nudged).imag.T / 1e-30


def margins(X, labels, W):
    return [y(x, W)[k] - y(x, W)[1 - k] for x, k in zip(X, labels, strict=True)]


def far_limit(X, w, u):
    """The slopes with none along u whose outputs differ least from those of w."""
    free, centred = scipy.linalg.null_space([u]), X - X.mean(axis=0)
    return free @ scipy.linalg.lstsq(centred @ free, centred @ w)[0]


def along(v, w, u):
    return w - v * (u @ w) / (u @ v)


def crossings(W):
    (a, b, c), (p, q, r) = [[Fraction(entry) for entry in row] for row in W]
    return (b - c) / (r - q) - (a - b) / (q - p)


def row_outputs(K, degree):
    x = np.arange(K)
    return np.array([np.polyval(np.polyfit(x, t, degree), x) for t in np.eye(K)]).T


def row_leads(K, degree):
    return [row[k] - np.delete(row, k).max() for k, row in enumerate(row_outputs(K, degree))]


def lda_bias(w, means, shares):
    """From a within-class covariance that would have given w, by chapter 8's normal equations."""
    d, both = means[1] - means[0], shares[0] * shares[1]
    S_w = 2 * both * d - both * d * (d @ w)
    kappa = S_w @ d / (d @ d)
    return kappa * (math.log(shares[1]) - math.log(shares[0])) - w @ (means[0] + means[1]) / 2


RIGHT = [
    ("lead", lead),
    ("distance", distance),
    ("trace-of-product", lambda B, C: sum(B[n, k] * C[k, n] for n, k in np.ndindex(B.shape))),
    ("trace-of-product", lambda B, C: np.einsum("nk,kn", B, C)),
    ("paid-by-class", paid),
    ("descend", descend),
    ("pseudo-inverse", lambda M: scipy.linalg.pinv(M, atol=0, rtol=1e-10)),
    ("pseudo-inverse", lambda M: by_svd(M, lambda s: s > 1e-10 * s[0])),
    ("count-impossible", lambda Y: sum(not all(0 <= p <= 1 for p in row) for row in Y)),
    ("noise-variance", lambda R: math.fsum(r * r for r in R.flat) / R.size),
    ("softmax", lambda A: scipy.special.softmax(A, axis=1)),
    ("softmax", lambda A: np.exp(A - np.logaddexp.reduce(A, axis=1)[:, None])),
    ("softmax-slopes", slopes),
    ("margins", margins),
    ("far-limit", far_limit),
    ("middle-width", lambda W: max(crossings(W), 0)),
    ("row-leads", row_leads),
    ("balanced-error", lambda C: np.mean([1 - row[k] / sum(row) for k, row in enumerate(C)])),
    ("lda-bias", lda_bias),
]

# Each with words from the hint that it deserves.
SLIPS = [
    ("lead", lambda x, W: max(y(x, W)), "largest output"),
    ("lead", lambda x, W: max(y(x, W)) - min(y(x, W)), "runner-up"),
    ("lead", lambda x, W: sorted(y(x, W))[1] - sorted(y(x, W))[0], "smallest first"),
    ("lead", lambda x, W: np.unique(y(x, W))[-1] - np.unique(y(x, W))[-2], "tie"),
    ("lead", lambda x, W: lead(x, np.vstack([0 * W[0], W[1:]])), "biases are missing"),
    ("lead", lambda x, W: lead(x, np.roll(W, 1, axis=0)), "before x, not after"),
    ("distance", gap, "Divide it by the length"),
    ("distance", lambda x, W: gap(x, W) / math.dist(*W.T), "Leave row 0 out"),
    ("distance", lambda x, W: gap(x, W) / math.dist(*W[1:].T) ** 2, "its square"),
    ("distance", lambda x, W: y(x, W)[0] / math.hypot(*W[1:, 0]), "not y₁ = 0"),
    ("distance", lambda x, W: abs(distance(x, W)), "Mind the sign"),
    ("distance", lambda x, W: -distance(x, W), "wrong sign"),
    ("trace-of-product", lambda B, C: (B * C).sum(), "Tr(BᵀC)"),
    ("trace-of-product", lambda B, C: B.sum(0) @ C.sum(1), "every entry"),
    ("trace-of-product", lambda B, C: C.T * B, "add them all up"),
    ("trace-of-product", lambda B, C: np.trace(B @ C), "whole product"),
    ("trace-of-product", lambda B, C: C.dot(B).diagonal().sum(), "whole product"),
    ("paid-by-class", lambda R, labels: np.diag(R.T @ R) / 2, "by output"),
    ("paid-by-class", lambda R, labels: paid(R, labels) * 2, "doubled"),
    ("paid-by-class", lambda R, labels: paid(R, labels) / 2, "halved"),
    ("paid-by-class", lambda R, labels: np.diag(R @ R.T) / 2, "each point pays"),
    ("paid-by-class", lambda R, labels: paid(R, labels, max(labels) + 1), "no points"),
    ("descend", lambda X, T, rate, steps: descend(X, T, -rate, steps), "uphill"),
    ("descend", lambda X, T, rate, steps: descend(X, T, rate, 1), "one step"),
    ("descend", lambda X, T, rate, steps: descend(X, T, rate / len(X), steps), "not a mean"),
    ("descend", lambda X, T, rate, steps: descend(X, T, rate, steps).T, "transpose"),
    ("pseudo-inverse", lambda M: by_svd(M, lambda s: s >= 0), "almost zero"),
    ("pseudo-inverse", lambda M: by_svd(M, lambda s: s > 1e-10), "times the largest"),
    ("count-impossible", lambda Y: np.sum(abs(Y - 0.5) > 0.5), "not entries"),
    ("count-impossible", lambda Y: np.sum(Y.max(axis=1) > 1), "without any output above 1"),
    ("count-impossible", lambda Y: len(Y[Y < 0]), "still one point"),
    ("count-impossible", lambda Y: np.sum(Y.min(axis=1) <= 0), "Exactly 0"),
    ("noise-variance", lambda R: np.trace(R.T @ R) / len(R), "N times K"),
    ("noise-variance", lambda R: np.trace(R.T @ R) / 2 / R.size, "2E"),
    ("noise-variance", lambda R: np.linalg.norm(R) / R.size**0.5, "standard deviation"),
    ("noise-variance", lambda R: R.std() ** 2, "mean 0"),
    ("softmax", lambda A: scipy.special.softmax(A, axis=0), "not each column"),
    ("softmax", scipy.special.softmax, "own total"),
    ("softmax", lambda A: shares(np.exp(A)), "overflow"),
    ("softmax", lambda A: shares(np.exp(A - A.max())), "0/0"),
    ("softmax", lambda A: shares(np.exp(A - A.mean(axis=1)[:, None])), "row's mean"),
    ("softmax-slopes", lambda y: np.diag(y - y**2), "also lowers"),
    ("softmax-slopes", lambda y: -y[:, None] * y, "numerator"),
    ("softmax-slopes", lambda y: np.diag(y) - y @ y.T, "np.outer"),
    ("margins", lambda X, labels, W: [-gap(x, W) for x in X], "for every point"),
    ("margins", lambda X, labels, W: labels * [-gap(x, W) for x in X], "signs"),
    ("margins", lambda X, labels, W: [abs(gap(x, W)) for x in X], "absolute value"),
    ("far-limit", lambda X, w, u: along(u, w, u), "round cloud"),
    ("far-limit", lambda X, w, u: along(np.linalg.inv(X.T @ X) @ u, w, u), "subtract the mean"),
    ("far-limit", lambda X, w, u: far_limit(X, w, u) - w, "Add it to w"),
    ("middle-width", crossings, "cannot be negative"),
    ("middle-width", lambda W: max(-crossings(W), 0), "on the left"),
    (
        "row-leads",
        lambda K, d: np.diag(row_outputs(K, d) - row_outputs(K, d).max(1)),
        "own output out",
    ),
    ("balanced-error", lambda C: (C.sum() - C.trace()) / C.sum(), "overall"),
    ("balanced-error", lambda C: 1 - np.mean(np.diag(C / C.sum(0))), "rows"),
    ("balanced-error", lambda C: np.mean(np.diag(C / C.sum(1))), "accuracy"),
    ("lda-bias", lambda w, m, s: math.log(s[1] / s[0]) - w @ (m[0] + m[1]) / 2, "factor κ"),
    ("lda-bias", lambda w, m, s: -w @ (m[0] + m[1]) / 2, "midpoint"),
    ("lda-bias", lambda w, m, s: lda_bias(w, m, 1 - s), "upside down"),
]

# Wrong in ways that have no hint, though on some case many look like a slip that has one.
UNFORESEEN = [
    ("lead", lambda x, W: max(y(x, W)) - max(0, sorted(y(x, W))[-2])),
    ("lead", lambda x, W: abs(gap(x, W))),
    ("trace-of-product", lambda B, C: B @ np.ones(99)),
    ("descend", lambda X, T, rate, steps: descend(X, T, rate, steps + 1)),
    ("pseudo-inverse", np.linalg.pinv),
    ("pseudo-inverse", lambda M: np.linalg.pinv(M, 1e-6)),
    ("pseudo-inverse", lambda M: by_svd(M, lambda s: s >= 1e-10 * s[0])),
    ("pseudo-inverse", lambda M: np.linalg.inv(M.T @ M) @ M.T),
    ("count-impossible", len),
    ("count-impossible", lambda Y: 0),
    ("count-impossible", lambda Y: np.sum(Y > 1) + 2),
    ("count-impossible", lambda Y: np.sum(Y[:, 0] < 0)),
    ("count-impossible", lambda Y: np.sum((Y < 0).any(axis=0))),
    ("count-impossible", lambda Y: np.sum((Y >= 0).all(axis=1))),
    ("count-impossible", lambda Y: np.sum((Y.round(2) < 0).any(axis=1))),
    ("noise-variance", lambda R: np.sum(R**2) / (R.size - 1)),
    ("softmax", lambda A: shares(np.exp(A - A[:, :1]))),
    ("softmax", lambda A: shares(np.exp(A - A.min(axis=1)[:, None]))),
    ("softmax", lambda A: shares(np.exp(A - np.median(A, axis=1)[:, None]))),
    ("softmax", lambda A: shares(np.exp(A.clip(-700, 700)))),
    ("margins", lambda X, labels, W: margins(X, np.arange(len(X)) % 2, W)),
    ("middle-width", lambda W: 0),
    ("lead", lambda x, W: np.ptp(sorted(W @ [1, *x])[-2:])),
    ("trace-of-product", lambda B, C: B.diagonal() @ C.diagonal()),
    (
        "paid-by-class",
        lambda R, labels: [sum(R[labels == k, k] ** 2) / 2 for k in range(R.shape[1])],
    ),
    ("descend", lambda X, T, rate, steps: descend(X, T, rate * steps, 1)),
    ("pseudo-inverse", lambda M: M.T),
    ("softmax-slopes", lambda y: slopes(y) / y[:, None]),
    ("margins", lambda X, labels, W: np.choose(labels, (W[0] + X @ W[1:]).T)),
    ("far-limit", lambda X, w, u: along(np.cov(X.T, bias=True) @ u, w, u)),
    ("middle-width", lambda W: abs(crossings(W))),
    ("row-leads", lambda K, degree: np.diag(row_outputs(K, degree))),
    ("row-leads", lambda K, degree: row_leads(K, 1)),
    ("lda-bias", lambda w, m, s: s @ ([-1, 1] - m @ w)),
]


@pytest.mark.parametrize(("name", "answer"), RIGHT)
def test_a_right_answer_passes(name, answer):
    feedback = check(name, answer)
    assert feedback and feedback.message.startswith("✓ Right on all"), feedback


@pytest.mark.parametrize(("name", "answer", "words"), SLIPS)
def test_a_slip_gets_its_own_hint(name, answer, words):
    feedback = check(name, answer)
    assert not feedback and words in feedback.message.splitlines()[0], feedback


@pytest.mark.parametrize(("name", "answer"), UNFORESEEN)
def test_no_slip_is_blamed_that_was_not_made(name, answer):
    feedback = check(name, answer)
    assert not feedback and feedback.message.splitlines()[0] == "✗ Not yet.", feedback


def test_every_exercise_is_tried_here():
    with pytest.raises(ValueError, match="No exercise is called 'margin'") as refusal:
        check("margin", margins)
    names = set(re.findall(r"[\w-]+", str(refusal.value).partition("There are:")[2]))
    assert names == {name for name, _ in RIGHT} == {name for name, *_ in SLIPS}


@pytest.mark.parametrize("name", sorted({name for name, _ in RIGHT}))
def test_the_failing_input_can_be_copied_from_the_feedback(name):
    given = []
    message = check(name, lambda *case: given.append(case) or 1234.5).message
    inputs, results = message.split(", with\n")[1].split("your result is")
    shown = [eval(value) for value in re.split(r"^  \w+ = ", inputs, flags=re.M)[1:]]
    for value, argument in zip(shown, given[0], strict=True):
        np.testing.assert_allclose(value, argument, rtol=1e-12)
    mine, right = results.split("\nYours has")[0].split("but it should be")
    assert float(mine) == 1234.5
    expected = np.array(dict(RIGHT)[name](*given[0]), dtype=float)
    np.testing.assert_allclose(eval(right), expected, rtol=1e-7, atol=1e-12)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda A: None, "Your turn"),
        (lambda A: ..., "Your turn"),
        (lambda A: A[0], "shape (3,), not (2, 3)"),
        (lambda A: A * np.nan, "[[nan, nan, nan],"),
        (lambda A: A / 0, "division by zero"),
        (lambda A: "0.5", "returned '0.5'"),
        (lambda A: [[1], [1, 2]], "a number or an array is wanted"),
        (lambda A: shares(np.exp(A)) if A.max() < 9 else None, "returned None"),
        (lambda: 1, "TypeError"),
    ],
)
def test_feedback_says_what_is_wrong(answer, words):
    feedback = check("softmax", answer)
    assert not feedback and words in feedback.message


def test_an_error_is_traced_to_the_readers_line():
    def softmax(A):
        return np.linalg.inv(A)

    message = check("softmax", softmax).message
    assert "LinAlgError" in message
    assert message.endswith(f"line {softmax.__code__.co_firstlineno + 1}: return np.linalg.inv(A)")


def test_an_answer_may_overwrite_its_input():
    def softmax(A):
        A -= A.max(axis=1, keepdims=True)
        return shares(np.exp(A, out=A))

    assert check("softmax", softmax)


def test_calling_the_function_too_soon_is_explained():
    with pytest.raises(TypeError, match="without calling it"):
        check("softmax", np.ones((2, 2)))


def test_a_notebook_shows_the_verdict_once_wherever_the_check_stands():
    session = """
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
shell.run_cell("from lsq_helpers.exercises import check; f = lambda R: (R**2).mean()")
for cell in ["{}", "{}\\nx = 1", "print({})", "x = {}", "1"]:
    print("CELL")
    shell.run_cell(cell.format("check('noise-variance', f)"))
"""
    done = subprocess.run([sys.executable, "-X", "utf8", "-c", session], capture_output=True)
    cells = done.stdout.decode().split("CELL")[1:]
    assert [cell.count("Right on all") for cell in cells] == [1, 1, 1, 1, 0]
