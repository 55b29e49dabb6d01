import json
import re
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp
from sympy import Derivative, MatrixSymbol, Sum, Trace
from sympy.matrices.expressions.matexpr import MatrixElement

from lsq_checker.algebra.prover import Algebra, prove
from lsq_checker.claims import Claim, Relation
from lsq_checker.reading.from_sympy import read
from lsq_checker.work import Budget
from lsq_helpers.proofs import check_equal

N, D, K = sp.symbols("N D K", integer=True, positive=True)
n, k = sp.symbols("n k", integer=True)
lam = sp.Symbol("lambda", positive=True)
X, T, R = MatrixSymbol("Xtilde", N, D + 1), MatrixSymbol("T", N, K), MatrixSymbol("R", N, K)
W, Delta = MatrixSymbol("Wtilde", D + 1, K), MatrixSymbol("Delta", D + 1, K)
A, B, C = (MatrixSymbol(name, N, N) for name in "ABC")
P = MatrixSymbol("P", D + 1, D + 1)
BEST = (X.T * X).inv() * X.T * T
ROWS, COLUMNS = (n, 0, N - 1), (k, 0, K - 1)


def E(W):
    return Trace((X * W - T).T * (X * W - T)) / 2


RIDGE = E(W) + lam * Trace((P * W).T * P * W) / 2
GRADIENT = X.T * (X * W - T)
x, y = sp.symbols("x y", real=True)
v = sp.ImmutableMatrix([x, y])
a, b = MatrixSymbol("a", N, 1), MatrixSymbol("b", N, 1)
A3, B3, S2 = MatrixSymbol("A", 3, 3), MatrixSymbol("B", 3, 3), MatrixSymbol("S", 2, 2)
U, V, G = MatrixSymbol("U", N, K), MatrixSymbol("V", K, N), MatrixSymbol("G", K, K)
HAT, EYE = X * sp.Inverse(X.T * X) * X.T, sp.Identity(N)
f, Det, Inv, MM = sp.Function("f"), sp.Determinant, sp.Inverse, sp.MatMul
SHRUNK = Inv(X.T * X + lam * P.T * P) * X.T * T

TRUE = {
    "hat matrix": (MM(HAT, HAT), HAT),
    "residual maker": (MM(EYE - HAT, EYE - HAT), EYE - HAT),
    "degrees of freedom": (Trace(EYE - HAT), N - D - 1),
    "ridge solution": (MM(X.T, X * SHRUNK - T) + lam * P.T * P * SHRUNK, sp.ZeroMatrix(D + 1, K)),
    "push through": (MM(Inv(EYE + U * V), U), MM(U, Inv(sp.Identity(K) + V * U))),
    "Woodbury": (Inv(A + U * G * V), A.I - A.I * U * Inv(G.I + V * A.I * U) * V * A.I),
    "sum of inverses, 3×3": (Inv(A3.I + B3.I), A3 * Inv(A3 + B3) * B3),
    "trace of a resolvent": (Trace(A * Inv(A + B)) + Trace(Inv(A + B) * B), N),
    "determinant of a product": (Det(MM(A.T, B, Inv(C))), Det(A) * Det(B) / Det(C)),
    "determinant lemma": (Det(A + a * b.T), Det(A) * (1 + Trace(b.T * A.I * a))),
    "determinant, common factor": (Det(2 * A * B + 2 * A * C), 2**N * Det(A) * Det(B + C)),
    "Sylvester": (Det(EYE + U * V), Det(sp.Identity(K) + V * U)),
    "log determinant": (Derivative(sp.log(Det(A)), A), A.I.T),
    "2×2 determinant": (Det(S2), S2[0, 0] * S2[1, 1] - S2[0, 1] * S2[1, 0]),
    "trace of an inverse": (Derivative(Trace(A.I * B), A), -(A.I * B * A.I).T),
    "1×1 as a scalar": (Derivative(a.T * A * a, a), (A + A.T) * a),
    "by one entry": (Derivative(E(W), W[n, k]), sp.MatMul(X.T, X * W - T)[n, k]),
    "second derivative": (Derivative(Trace((A + x * B) ** 2), x, 2), 2 * Trace(B * B)),
    "unknown function": (Derivative(Sum(f(n) ** 2, ROWS), f(0)), 2 * f(0)),
    "DiagMatrix": (Derivative(b.T * sp.DiagMatrix(a) * b, b), 2 * sp.DiagMatrix(a) * b),
    "ones": (sp.OneMatrix(1, N) * a, Sum(a[n, 0], ROWS)),
    "cubes, in either order": (Sum(R[n, k] ** 3, ROWS, COLUMNS), Sum(R[n, k] ** 3, COLUMNS, ROWS)),
    "a diagonal entry": (MatrixElement(R.T * R, k, k), Sum(R[n, k] ** 2, ROWS)),
    "series": (Sum(n, (n, 1, N)), N * (N + 1) / 2),
    "trigonometry": (sp.sin(x) ** 2 + sp.cos(x) ** 2, 1),
    "trace": (Trace(R.T * R), Sum(R[n, k] ** 2, ROWS, COLUMNS)),
    "trace, other order": (Trace(R.T * R) / 2, Sum(R[n, k] ** 2, COLUMNS, ROWS) / 2),
    "trace of the big product": (Trace(R * R.T), Sum(R[n, k] ** 2, ROWS, COLUMNS)),
    "gradient": (Derivative(E(W), W), GRADIENT),
    "ridge gradient": (Derivative(RIDGE, W), GRADIENT + lam * P.T * P * W),
    "solution": (sp.MatMul(X.T, X, BEST), X.T * T),
    "minimum": (E(BEST + Delta) - E(BEST), Trace((X * Delta).T * X * Delta) / 2),
    "rotation": (Trace(A * B * C), Trace(C * A * B)),
    "constant in a sum": (
        Sum(R[n, k] + lam, ROWS, COLUMNS),
        Sum(R[n, k], COLUMNS, ROWS) + N * K * lam,
    ),
    "written out": (Derivative(x**2 * y, v), sp.Matrix([2 * x * y, x**2])),
    "scalar": (Derivative(sp.log(1 + sp.exp(x)), x), 1 / (1 + sp.exp(-x))),
}
NEAR_MISSES = {
    "by one entry": (Derivative(X * W - T, W[n, k]), sp.ZeroMatrix(N, K)),
    "unknown function": (Derivative(Sum(f(n) ** 2, ROWS), f(0)), 0),
    "true at one size": (N * Trace(A), 4 * Trace(A)),
    "sizes mixed up": (Trace(HAT), K),
    "hat matrix": (HAT, EYE),
    "determinant of a sum": (Det(A + B), Det(A) + Det(B)),
    "triangle": (Sum(R[k, 0], (k, 0, n), ROWS), N * Sum(R[n, 0], ROWS)),
    "absolute value": (sp.Abs(x), x),
    "sign": (Derivative(E(W), W), X.T * (T - X * W)),
    "factor": (Derivative(E(W), W), 2 * GRADIENT),
    "missing half": (Trace(R.T * R), Sum(R[n, k] ** 2, ROWS, COLUMNS) / 2),
    "transpose": (Derivative(Trace(A * B), A), B),
    "order": (A * B, B * A),
    "order in a trace": (Trace(A * B * C), Trace(B * A * C)),
    "transpose in a trace": (Trace(A * B), Trace(A.T * B)),
    "a row short": (Trace(R.T * R), Sum(R[n, k] ** 2, (n, 1, N - 1), COLUMNS)),
    "square of the sum": (Trace(R.T * R), Sum(R[n, k], ROWS, COLUMNS) ** 2),
    "square of the trace": (Trace(A * A), Trace(A) ** 2),
    "sympy's zero": (Derivative(RIDGE, W), sp.ZeroMatrix(D + 1, K)),
    "no penalty": (Derivative(RIDGE, W), GRADIENT),
    "written out": (Derivative(x**2 * y, v), sp.Matrix([x**2, 2 * x * y])),
}


@pytest.mark.parametrize("name", TRUE)
def test_accepts(name):
    assert "=" in check_equal(*TRUE[name]).latex


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_refutes_near_miss(name):
    with pytest.raises(AssertionError, match="differ"):
        check_equal(*NEAR_MISSES[name])


@pytest.mark.parametrize("name", NEAR_MISSES)
def test_algebra_alone_accepts_no_near_miss(name):
    left, right = (read(sp.sympify(side), {}) for side in NEAR_MISSES[name])
    assert prove(Claim(Relation(left, right)), Budget()) is None


@pytest.mark.parametrize(
    "left, right",
    [(X * T, X * T), (X + T, T + X), (Derivative(E(W), W), GRADIENT.T), (Trace(A), A)],
)
def test_shapes_must_fit(left, right):
    with pytest.raises(AssertionError, match="shapes"):
        check_equal(left, right)


def test_agreeing_at_the_numbers_tried_is_not_enough():
    with pytest.raises(AssertionError, match="Undecided: the sides agreed .* not a proof"):
        check_equal(sp.Abs(x + 50), x + 50)


def test_a_proof_is_not_enough_if_the_numbers_cannot_run():
    tall, wide = MatrixSymbol("X", 3, 2), sp.MatMul(R, R.T)
    never = sp.MatMul(tall, tall.T)
    for sides in [
        (sp.MatMul(sp.Inverse(never), never), sp.Identity(3)),
        (sp.MatMul(R.T, sp.Inverse(wide)), sp.MatMul(sp.Inverse(R.T * R), R.T)),  # Only if N = K.
        (Derivative(f(x) ** 2, x), 2 * f(x) * Derivative(f(x), x)),
        (sp.Integral(x, (x, 0, 1)), sp.Integral(x, (x, 0, 1))),
    ]:
        with pytest.raises(AssertionError, match="Undecided: .* No exact numbers"):
            check_equal(*sides)


def test_the_numbers_overrule_a_broken_prover(monkeypatch):
    monkeypatch.setattr(Algebra, "proves", lambda *_: True)
    for sides in NEAR_MISSES.values():
        with pytest.raises(AssertionError, match="differ"):
            check_equal(*sides)


def test_a_counterexample_can_be_checked_by_hand():
    with pytest.raises(AssertionError) as refusal:
        check_equal(A * B, B * A)
    a, b, left, right = map(
        np.array, map(json.loads, re.findall(r"\[\[.*?\]\]", str(refusal.value)))
    )
    assert a.shape == (2, 2) and abs(a).max() <= 3
    assert (a @ b == left).all() and (b @ a == right).all() and (left != right).any()


def test_matrices_can_be_declared_symmetric_or_diagonal():
    weighted = Trace((X * W - T).T * C * (X * W - T)) / 2
    slope = Derivative(weighted, W), X.T * C * (X * W - T)
    assert "C symmetric" in check_equal(*slope, symmetric=[C]).scope
    assert "B diagonal" in check_equal(B * C, C * B, diagonal=[B, C]).scope
    check_equal(Trace(R.T * C * R), Sum(C[n, n] * R[n, k] ** 2, ROWS, COLUMNS), diagonal=[C])
    with pytest.raises(AssertionError, match="differ"):
        check_equal(B * C, C * B, symmetric=[B, C])
    with pytest.raises(AssertionError, match="Undecided"):
        check_equal(Derivative(Trace(B * C), C), B.T, symmetric=[C])
    with pytest.raises(ValueError, match="square"):
        check_equal(R, R, symmetric=[R])


@pytest.mark.slow
def test_too_much_work_is_undecided_and_leaves_a_debugger_in_place():
    tracer = sys.gettrace()
    with pytest.raises(AssertionError, match="Undecided: the sides agreed"):
        check_equal(sp.MatPow(A + B + C, 30), sp.MatMul(sp.MatPow(A + B + C, 29), A + B + C))
    assert sys.gettrace() is tracer


@pytest.mark.parametrize("side", ["x", None, np.eye(2), True])
def test_only_expressions(side):
    with pytest.raises(TypeError, match="left side"):
        check_equal(side, side)


def test_says_what_it_covers():
    assert check_equal(*TRUE["gradient"]).scope == "for all N, D, K"
    assert check_equal(*TRUE["solution"]).scope.endswith("provided each inverse exists")
    assert "these sizes" in check_equal(*TRUE["written out"]).scope


@pytest.mark.parametrize(
    "left, right, proviso",
    [
        (sp.MatMul(A**-2, A, A), sp.Identity(N), "inverse exists"),
        (sp.Abs(lam, evaluate=False), lam, "λ positive"),
        (sp.sin(sp.pi * n, evaluate=False), 0, "n whole"),
        (sp.Matrix([(x**2 - 1) / (x - 1)]), sp.Matrix([x + 1]), "defined"),
        (Trace(A * A.T) / Trace(A.T * A), 1, "defined"),
    ],
)
def test_says_what_it_assumed(left, right, proviso):
    assert proviso in check_equal(left, right).scope


def test_refuses_what_sympy_gets_wrong():
    a, S = sp.IndexedBase("a"), MatrixSymbol("S", 2, 2)
    for sides in [
        (Derivative(Sum(a[n] ** 2, ROWS), a[n]), 2 * Sum(a[n], ROWS)),
        (sp.sqrt(S * S), S),
        (sp.Float(1), 1 + sp.Rational(1, 10**20)),
        (Derivative(Trace(sp.HadamardProduct(A, B)), A), B),
    ]:
        with pytest.raises(AssertionError):
            check_equal(*sides)
    assert check_equal(0.1 * 3 * x, 3 * x / 10).latex


def test_shows_the_checked_sides():
    data = check_equal(*TRUE["trace"], name="Trace")._repr_mimebundle_()
    assert (
        r"\operatorname{Tr}\left\{{\mathbf{R}}^{\top} \mathbf{R}\right\}" in data["text/markdown"]
    )
    assert data["text/plain"] == "✓ **Trace.** Checked by sympy for all N, K."


def test_a_long_divisor_is_shown_underneath():
    side = MM(1 / (1 + Trace(A)), A + B, a)
    latex = check_equal(side, side).latex
    assert latex.startswith(r"\frac{\left(\mathbf{A} + \mathbf{B}\right) \mathbf{a}}{\operatorname")


def test_needs_neither_numpy_nor_matplotlib():
    script = (
        "import sys; sys.modules.update(numpy=None, matplotlib=None)\n"
        "from lsq_helpers.proofs import check_steps; assert check_steps('X = X')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
