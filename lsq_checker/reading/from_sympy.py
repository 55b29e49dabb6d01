"""Read a sympy expression into a tree, so that sympy's rules for matrices play no part."""

from typing import Any

import sympy as sp
from sympy.core.function import Application, AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from lsq_checker import tree
from lsq_checker.tree import Node
from lsq_checker.work import Undecided


def read(expr: Any, kinds: dict[Any, str]) -> Node:
    """``kinds`` says which matrix symbols are "symmetric" or "diagonal"."""

    def each(*parts: Any) -> list[Node]:
        return [read(part, kinds) for part in parts or expr.args]

    shape = tuple(map(sp.expand, expr.shape)) if isinstance(expr, sp.MatrixExpr) else tree.SCALAR
    match expr:
        case sp.Rational() | sp.Float():
            return tree.number(str(expr))
        case sp.NumberSymbol():
            return tree.call(sp.Lambda((), expr))
        case sp.Symbol() if expr.is_commutative:
            return Node("symbol", value=expr)
        case sp.MatrixSymbol() if shape == tree.SCALAR:
            return Node("symbol", value=sp.Symbol(f"[{expr}]"))
        case sp.MatrixSymbol():
            return Node(kinds.get(expr, "matrix"), shape=shape, value=sp.Symbol(expr.name))
        case sp.Indexed():
            family = sp.Function(f"{expr.base}[]", **expr.base.assumptions0)
            return Node("indexed", *each(*expr.indices), value=family)
        case AppliedUndef():
            return Node("indexed", *each(), value=expr.func)
        case sp.Identity():
            return Node("identity", shape=shape)
        case sp.OneMatrix() | sp.ZeroMatrix():
            return tree.number(int(not expr.is_ZeroMatrix), shape)
        case sp.DiagMatrix() if shape[0] == shape[1] != 1:
            (v,) = each()
            return Node("diag", tree.transpose(v) if v.shape[0] == 1 else v, shape=shape)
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
                node = Node("sum", node, *each(*limits), shape=node.shape, value=index)
            return node
        case sp.Derivative():
            node, *variables = each(expr.expr, *expr.variables)
            for by in variables:
                if by.op == "table" and node.shape == tree.SCALAR:
                    node = by.over(*(tree.derivative(node, x) for x in by.args))
                else:
                    node = tree.derivative(node, by)
            return node
        case sp.MatrixExpr() if all(size.is_Integer for size in shape):
            return Node("table", *each(*expr.as_explicit()), shape=shape)
        case Application():
            return tree.call(expr.func, *each())
    raise Undecided(f"the checker has no rules for this {type(expr).__name__}")
