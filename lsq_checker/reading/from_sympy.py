"""Read a sympy expression into a tree, so that sympy's rules for matrices play no part."""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp
from sympy.core.function import Application, AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR, Size, Symbol, size_of
from lsq_checker.tree import Foreign, Node
from lsq_checker.work import Undecided

_OURS = {sp.exp: "exp", sp.log: "log"}
_FACTS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero", "integer", "real")


@cache
def _symbol(original: Any) -> Symbol:
    """A symbol or an unknown function, with what sympy assumes of its values."""
    is_symbol = isinstance(original, sp.Symbol)
    assumed = original.assumptions0 if is_symbol else original.default_assumptions

    @cache
    def accepts(x: Any) -> bool:
        return all(getattr(sp.S(x), f"is_{fact}") == truth for fact, truth in assumed.items())

    facts = frozenset(fact for fact in _FACTS if assumed.get(fact))
    return Symbol(str(original).removesuffix("[]"), facts, original, accepts)


@cache
def _function(original: Any) -> str | Foreign:
    def evaluate(args: list[Any]) -> tuple[Any, bool]:
        if args and abs(args[-1]) >= 500:
            raise ArithmeticError("too large to work out")
        x = original(*(sp.S(x) if x.denominator == 1 else sp.S(x).n(150) for x in args))
        rounded = not x.is_Rational
        if rounded:
            x = x.n(150)
        if not (x.is_Rational or (x.is_Float and abs(x) < 1e30)):
            raise ArithmeticError("no real value here")
        return Fraction(*map(int, sp.Rational(x).as_numer_denom())), rounded

    return _OURS.get(original) or Foreign(original, evaluate)


def _size(expr: Any) -> Size:
    terms = {}
    for product, c in sp.expand(expr).as_coefficients_dict().items():
        powers = {} if product == 1 else product.as_powers_dict()
        whole = all(x.is_Symbol and sp.S(n).is_Integer and n > 0 for x, n in powers.items())
        if not whole or not sp.S(c).is_Integer:
            raise Undecided(f"the size {expr} is not a polynomial with whole coefficients")
        letters = sorted(powers, key=str)
        terms[tuple(_symbol(x) for x in letters for _ in range(powers[x]))] = int(c)
    return size_of(terms)


def read(expr: Any, kinds: dict[Any, str]) -> Node:
    """``kinds`` says which matrix symbols are "symmetric" or "diagonal"."""

    def each(*parts: Any) -> list[Node]:
        return [read(part, kinds) for part in parts or expr.args]

    shape = SCALAR
    if isinstance(expr, sp.MatrixExpr):
        shape = _size(expr.rows), _size(expr.cols)
    match expr:
        case sp.Rational() | sp.Float():
            return tree.number(str(expr))
        case sp.NumberSymbol():
            return tree.call(_function(sp.Lambda((), expr)))
        case sp.Symbol() if expr.is_commutative:
            return tree.unknown(_symbol(expr))
        case sp.MatrixSymbol() if shape == SCALAR:
            return tree.unknown(Symbol(f"[{expr}]"))
        case sp.MatrixSymbol():
            return tree.unknown(Symbol(expr.name), shape, kinds.get(expr, "matrix"))
        case sp.Indexed():
            family = sp.Function(f"{expr.base}[]", **expr.base.assumptions0)
            return Node("indexed", *each(*expr.indices), value=_symbol(family))
        case AppliedUndef():
            return Node("indexed", *each(), value=_symbol(expr.func))
        case sp.Identity():
            return Node("identity", shape=shape)
        case sp.OneMatrix() | sp.ZeroMatrix():
            return tree.number(int(not expr.is_ZeroMatrix), shape)
        case sp.DiagMatrix() if shape[0] == shape[1] != ONE:
            (v,) = each()
            return Node("diag", tree.transpose(v) if v.shape[0] is ONE else v, shape=shape)
        case sp.Add() | sp.Mul():
            return (tree.add if isinstance(expr, sp.Add) else tree.times)(*each())
        case sp.Transpose():
            return tree.transpose(*each())
        case sp.Pow() | sp.MatPow():
            return tree.power(*each(expr.base, expr.exp))
        case sp.Trace() | sp.Determinant():
            return tree.of_square("trace" if isinstance(expr, sp.Trace) else "determinant", *each())
        case MatrixElement():
            return tree.entry(*each())
        case sp.Sum():
            node = read(expr.function, kinds)
            for index, *limits in expr.limits:
                node = Node("sum", node, *each(*limits), shape=node.shape, value=_symbol(index))
            return node
        case sp.Derivative():
            node, *variables = each(expr.expr, *expr.variables)
            for by in variables:
                if by.op == "table" and node.shape == SCALAR:
                    node = by.over(*(tree.derivative(node, x) for x in by.args))
                elif SCALAR in (node.shape, by.shape):
                    node = tree.derivative(node, by)
                else:
                    raise Undecided("a derivative of a matrix by a matrix has no one layout")
            return node
        case sp.MatrixExpr() if not any(size.symbols for size in shape):
            return Node("table", *each(*expr.as_explicit()), shape=shape)
        case Application():
            return tree.call(_function(expr.func), *each())
    raise Undecided(f"the checker has no rules for this {type(expr).__name__}")
