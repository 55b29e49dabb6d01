"""Print sympy expressions in the book's notation."""

import re
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter


class _BookPrinter(LatexPrinter):
    def _print_MatAdd(self, expr: Any) -> str:
        # XW − T, as one would write it, where sympy would sort it into −T + XW.
        terms = sorted(expr.args, key=lambda term: term.could_extract_minus_sign())
        return " + ".join(map(self._print, terms)).replace("+ -", "-")

    def _print_MatMul(self, expr: Any) -> str:
        scalar, matrices = expr.as_coeff_matrices()
        above, below = sp.fraction(scalar)
        if not below.is_Add:
            return str(super()._print_MatMul(expr))
        # A long divisor goes underneath, where it leaves the product narrow enough for a phone.
        product = sp.MatMul(*matrices) if above == 1 else sp.MatMul(above, *matrices)
        return rf"\frac{{{self._print(product)}}}{{{self._print(below)}}}"

    def _print_Trace(self, expr: Any) -> str:
        return rf"\operatorname{{Tr}}\left\{{{self._print(expr.arg)}\right\}}"

    def _print_Transpose(self, expr: Any) -> str:
        inside = self._print(expr.arg)
        bare = isinstance(expr.arg, sp.MatrixSymbol | sp.MatrixBase)
        return (rf"{{{inside}}}" if bare else rf"\left({inside}\right)") + r"^{\top}"

    def _print_Derivative(self, expr: Any) -> str:
        by = " ".join(rf"\frac{{\partial}}{{\partial {self._print(v)}}}" for v in expr.variables)
        inside = self._print(expr.expr)
        lone = not expr.expr.is_Matrix and isinstance(expr.expr.as_coeff_Mul()[1], sp.Trace)
        return f"{by} {inside}" if lone else rf"{by}\left[{inside}\right]"

    _print_ArrayDerivative = _print_Derivative

    def _print_Mul(self, expr: Any) -> str:
        factor, rest = expr.as_coeff_Mul()
        fraction = factor.is_Rational and not factor.is_Integer
        if fraction and rest.has(sp.Trace, sp.Sum) and not rest.is_Add and sp.denom(rest) == 1:
            return f"{self._print(factor)} {self._print(rest)}"
        return str(super()._print_Mul(expr))

    def _print_MatrixElement(self, expr: Any) -> str:
        if not isinstance(expr.parent, sp.MatrixSymbol):
            return str(super()._print_MatrixElement(expr))
        return rf"[{self._print(expr.parent)}]_{{{self._print(expr.i)},{self._print(expr.j)}}}"

    def _print_Sum(self, expr: Any) -> str:
        signs = "".join(
            rf"\sum_{{{self._print(index)}={self._print(low)}}}^{{{self._print(high)}}}"
            for index, low, high in reversed(expr.limits)
        )
        inside = self._print(expr.function)
        return rf"{signs} \left({inside}\right)" if expr.function.is_Add else f"{signs} {inside}"


def equation(left: Any, right: Any) -> str:
    """LaTeX for left = right. The site breaks it before the equals sign where it does not fit."""
    printer = _BookPrinter({"mat_symbol_style": "bold", "ln_notation": True})
    a, b = (
        re.sub(r"\\mathbf\{\\tilde\{(\w)\}\}", r"\\widetilde{\\mathbf{\1}}", printer.doprint(side))
        for side in (left, right)
    )
    return f"{a} = {b}"
