"""Time ten-line derivations, beside sympy's own simplify: python -m tools.benchmarks.checker"""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import sympy as sp
from sympy.core.cache import clear_cache

from lsq_checker import check_steps, warm
from lsq_checker.verdict import forget

DERIVATIONS = {
    "normal equations": """
        E(W) = 1/2 tr((XW - T)'(XW - T))
        = 1/2 tr(W'X'XW - W'X'T - T'XW + T'T)
        = 1/2 tr(W'X'XW) - tr(W'X'T) + 1/2 tr(T'T)
        dE/dW = X'XW - X'T
        = X'(XW - T)
        Set this to zero: X'(XW - T) = 0
        X'XW - X'T = 0
        X'XW = X'T
        W = (X'X)^-1 X'T
        = X^+ T""",
    "ridge, in LaTeX": r"""
        L(w) &= \frac12 \|Xw - t\|^2 + \frac{\lambda}{2} \|w\|^2 \\
        &= \frac12 (Xw - t)^\top (Xw - t) + \frac{\lambda}{2} w^\top w \\
        &= \frac12 w^\top X^\top X w - t^\top X w + \frac12 t^\top t + \frac{\lambda}{2} w^\top w \\
        \nabla L &= X^\top X w - X^\top t + \lambda w \\
        &= (X^\top X + \lambda I) w - X^\top t = 0 \\
        (X^\top X + \lambda I) w &= X^\top t \\
        w &= (X^\top X + \lambda I)^{-1} X^\top t \\
        \nabla^2 L &= X^\top X + \lambda I \\
        v^\top (X^\top X + \lambda I) v &= \|Xv\|^2 + \lambda \|v\|^2 \\
        &\ge 0""",
    "hat matrix": """
        H = X(X'X)^-1 X'
        HH = X(X'X)^-1 X'X(X'X)^-1 X'
        = X(X'X)^-1 X'
        = H
        (I - H)(I - H) = I - 2H + HH
        = I - H
        tr(H) = tr((X'X)^-1 X'X)
        = D
        X'(I - H)T = X'T - X'HT
        = 0""",
    "indices": """
        E = 1/2 sum_n sum_k (w_k'x_n - t_nk)^2
        = 1/2 sum_n ||W'x_n - t_n||^2
        = 1/2 ||XW - T||^2
        dE/dw_k = sum_n (w_k'x_n - t_nk) x_n
        dE/dW = sum_n x_n (W'x_n - t_n)'
        = sum_n x_n x_n' W - sum_n x_n t_n'
        = X'XW - X'T
        m = 1/N sum_n x_n
        sum_n (x_n - m)(x_n - m)' = sum_n x_n x_n' - N m m'
        = X'X - N m m'""",
    "cross-entropy": """
        sigma(a) = 1/(1 + exp(-a))
        sigma'(a) = exp(-a)/(1 + exp(-a))^2
        = sigma(a)(1 - sigma(a))
        y_n = sigma(w'x_n)
        dy_n/dw = y_n (1 - y_n) x_n
        E = -sum_n (t_n ln y_n + (1 - t_n) ln(1 - y_n))
        dE/dw = -sum_n (t_n (1 - y_n) - (1 - t_n) y_n) x_n
        = sum_n (y_n - t_n) x_n
        = X'(y - t)
        Hess E = sum_n y_n (1 - y_n) x_n x_n'""",
}


def seconds(work: Callable[[], object], cold: bool = True) -> float:
    """The median CPU time of five runs. A cold one has nothing cached, by us or by sympy."""
    times = []
    for _ in range(5):
        if cold:
            forget()
            clear_cache()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times)


def with_sympy_alone() -> None:
    """The hat matrix's steps. sympy is given the trees, and tests no numbers."""
    n, d, k = sp.symbols("N D K", integer=True, positive=True)
    x, t, eye = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("T", n, k), sp.Identity(n)
    inverse = sp.Inverse(x.T * x)
    h = x * inverse * x.T
    chains = [
        [sp.MatMul(h, h), sp.MatMul(x, inverse, x.T, x, inverse, x.T), h, h],
        [sp.MatMul(eye - h, eye - h), eye - 2 * h + sp.MatMul(h, h), eye - h],
        [sp.Trace(h), sp.Trace(sp.MatMul(inverse, x.T, x)), d],
        [sp.MatMul(x.T, eye - h, t), x.T * t - sp.MatMul(x.T, h, t), sp.ZeroMatrix(d, k)],
    ]
    for chain in chains:
        for left, right in zip(chain, chain[1:], strict=False):
            sp.simplify((left - right).doit().expand())


def main() -> None:
    warm()
    times = []
    print(f"{'':18}{'cold':>8}{'again':>8}")
    for name, text in DERIVATIONS.items():
        if not (result := check_steps(text)):
            raise SystemExit(f"{name} is not proved:\n{result!r}")
        work = partial(check_steps, text)
        times.append(seconds(work))
        print(f"{name:18}{times[-1]:8.3f}{seconds(work, cold=False):8.3f}")
    print(f"{'median':18}{median(times):8.3f} s")
    print(f"sympy's simplify on the hat matrix: {seconds(with_sympy_alone):.3f} s")


if __name__ == "__main__":
    main()
