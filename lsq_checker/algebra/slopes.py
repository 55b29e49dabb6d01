"""Work out every derivative in a tree, by the product and chain rules.

This comes before all else, since a premise holds at a point and so must not be used under a
derivative: with XᵀXW = XᵀT, it would turn the gradient of tr(WᵀXᵀXW) into XᵀT.
"""

from itertools import count
from typing import Any

import sympy as sp

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR
from lsq_checker.tree import Foreign, Node, call, inverse, number, times, transpose
from lsq_checker.work import Undecided

_fresh = count()


def differentiated(node: Node) -> Node:
    """The same value, with no derivatives and no names."""
    done: dict[Node, Node] = {}
    bare: dict[Node, Node] = {}

    def worked_out(part: Node) -> Node:
        if part not in done:
            args = [worked_out(arg) for arg in part.args]
            done[part] = _derivative(*args) if part.op == "derivative" else part.over(*args)
        return done[part]

    def unnamed(part: Node) -> Node:
        if part not in bare:
            inner = tree.plain(part)
            bare[part] = inner.over(*map(unnamed, inner.args))
        return bare[part]

    return unnamed(worked_out(node))


def _derivative(of: Node, by: Node) -> Node:
    """A gradient is the sum of ∂f/∂W[i,j] eᵢeⱼᵀ over i and j."""
    ranges = [(tree.index(f"∂{next(_fresh)}"), size) for size in by.shape]
    row, column = (number(1) if size is ONE else tree.unit(i, size) for i, size in ranges)
    step = times(row, transpose(column))
    result = _Slope(by, step).of(of) or number(0, of.shape)
    if by.shape != SCALAR:
        result = times(result, step if of.shape == SCALAR else transpose(step))
    for index, size in ranges:
        if size is not ONE:
            result = tree.total(result, index, size)
    return result


class _Slope:
    """How fast a tree changes as ``by`` moves along ``step``. None is a slope of zero."""

    def __init__(self, by: Node, step: Node) -> None:
        while by.op in ("entry", "transpose"):
            if by.op == "entry":
                step = times(transpose(by.args[0]), step, transpose(by.args[2]))
                by = by.args[1]
            else:
                step, by = transpose(step), by.args[0]
        self.variable, self.step = by, step
        self.done: dict[Node, Node | None] = {}

    def of(self, node: Node) -> Node | None:
        if self.variable.value not in node.symbols:
            return None
        if node not in self.done:
            self.done[node] = self._of(node)
        return self.done[node]

    def _of(self, node: Node) -> Node | None:
        if node.value == self.variable.value:
            first = 1 if node.op == "named" else 0
            pairs = zip(node.args[first:], self.variable.args[first:], strict=True)
            return times(*(call("delta", i, j) for i, j in pairs), self.step)
        args = node.args
        slopes = [self.of(arg) for arg in args]
        moving = [(k, slope) for k, slope in enumerate(slopes) if slope]
        if not moving:
            return None
        slope = moving[0][1]
        match node.op:
            case "named":
                return slope
            case "add":
                return tree.add(*(slope for _, slope in moving))
            case "times" | "entry" | "transpose" | "trace" | "diag" | "sum":  # Linear in each part.
                return tree.add(*(node.over(*args[:k], x, *args[k + 1 :]) for k, x in moving))
            case "table":
                return node.over(*(slope or number(0) for slope in slopes))
            case "inverse":
                return times(number(-1), node, slope, node)
            case "determinant":  # Jacobi's formula.
                return times(node, tree.of_square("trace", times(inverse(args[0]), slope)))
            case "call":
                return tree.add(*(times(_partial(node, k), slope) for k, slope in moving))
        raise Undecided(f"the checker has no rule for the derivative of this {node.op}")


def _partial(node: Node, k: int) -> Node:
    """The derivative of a function by its argument number ``k``."""
    x = node.args[0]
    match node.value:
        case "exp":
            return node
        case "log":
            return inverse(x)
        case "sqrt":
            return times(number("1/2"), inverse(node))
        case "abs":
            return times(x, inverse(node))
        case "power":
            return times(node, call("log", x) if k else times(node.args[1], inverse(x)))
        case Foreign(original, evaluate):
            names: Any = tuple(sp.Dummy(real=True) for _ in node.args)
            slope = sp.Lambda(names, original(*names).diff(names[k]))
            return call(Foreign(slope, evaluate), *node.args)
    raise Undecided("a delta has no derivative")
