"""Expressions as plain trees. Building one checks its shapes, and simplifies nothing."""

from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

import sympy as sp

from .work import Undecided

ONE = sp.S.One
SCALAR = (ONE, ONE)  # A 1×1 matrix and a scalar are one thing here.
ANY = sp.Dummy("any")  # The size of a typed I, until its neighbours settle it.


class ShapeError(Exception):
    """Two shapes do not fit. The message gives both."""


class Node:
    """An operation on ``args``. ``value`` is its number, symbol or function, if it has one.

    Equal trees are one object, so comparing them costs nothing.
    """

    _made: "WeakValueDictionary[Any, Node]" = WeakValueDictionary()
    op: str
    args: tuple["Node", ...]
    shape: tuple[Any, Any]
    value: Any
    weight: int
    depth: int

    def __new__(cls, op: str, *args: "Node", shape: Any = SCALAR, value: Any = None) -> "Node":
        if node := cls._made.get((op, args, shape, value)):
            return node
        node = super().__new__(cls)
        node.op, node.args, node.shape, node.value = op, args, shape, value
        node.weight = 1 + sum(arg.weight for arg in args)
        node.depth = 1 + max((arg.depth for arg in args), default=0)
        if node.weight > 20_000 or node.depth > 60:
            raise Undecided("written out in full, it is too large or too deeply nested")
        return cls._made.setdefault((op, args, shape, value), node)

    def over(self, *args: "Node") -> "Node":
        """The same operation on other arguments."""
        return Node(self.op, *args, shape=self.shape, value=self.value)


def walk(*nodes: Node) -> list[Node]:
    """Each distinct part, from the top down."""
    found = list(nodes)
    for node in found:
        found += node.args
    return list(dict.fromkeys(found))


def sizes(*nodes: Node) -> list[Any]:
    """The symbols that set a matrix's size or a sum's length, in the book's order N, D, K."""
    parts = walk(*nodes)
    sums = [part for part in parts if part.op == "sum"]  # Each has a summand and two limits.
    found = {x.value for part in sums for x in walk(*part.args[1:]) if x.op == "symbol"}
    found -= {part.value for part in sums}
    found |= {s for part in parts for size in part.shape for s in size.free_symbols}
    return sorted(found, key=lambda s: ({"N": 0, "D": 1, "K": 2}.get(s.name, 3), s.name))


def number(value: Any, shape: Any = SCALAR) -> Node:
    return Node("number", shape=shape, value=Fraction(value))


def describe(node: Node) -> str:
    rows, columns = (f"({size})" if size.is_Add else size for size in node.shape)
    return "a scalar" if node.shape == SCALAR else "I" if rows == ANY else f"{rows}×{columns}"


def sized(node: Node, size: Any) -> Node:
    """Give this size to each I in ``node`` that has none yet."""
    if ANY not in node.shape or size is ANY:
        return node
    args = (sized(arg, size) for arg in node.args)
    return Node(node.op, *args, shape=(size, size), value=node.value)


def alike(a: Node, b: Node, complaint: str) -> tuple[Node, Node]:
    """Both in one shape. A plain 0 takes the shape of the other."""
    a, b = (number(0, y.shape) if x is number(0) else x for x, y in [(a, b), (b, a)])
    fitted = sized(a, b.shape[0]), sized(b, a.shape[0])
    if fitted[0].shape != fitted[1].shape:
        raise ShapeError(complaint.format(describe(a), describe(b)))
    return fitted


def add(*terms: Node) -> Node:
    model, complaint = terms[0], "{} cannot be added to {}"
    for term in terms:
        model, _ = alike(model, term, complaint)
    return Node("add", *(alike(model, term, complaint)[1] for term in terms), shape=model.shape)


def times(*factors: Node) -> Node:
    """A product. A run of factors that comes to 1×1 is a scalar, as in B xᵀx, and goes first."""
    scalars: list[Node] = []
    runs: list[list[Node]] = [[]]
    for factor in factors:
        if factor.shape[0] is ONE:
            runs.append([])
        runs[-1].append(factor)
        if factor.shape[1] is ONE and len(runs) > 1:
            scalars.append(_chain(runs.pop()))
    rest = [factor for run in runs for factor in run]
    parts = [*scalars, _chain(rest)] if rest else scalars
    return Node("times", *parts, shape=parts[-1].shape) if len(parts) > 1 else parts[0]


def _chain(factors: list[Node]) -> Node:
    chain = factors[:1]
    for factor in factors[1:]:
        if ANY in chain[-1].shape:
            chain = [sized(earlier, factor.shape[0]) for earlier in chain]
        last, factor = chain[-1], sized(factor, chain[-1].shape[1])
        if last.shape[1] != factor.shape[0]:
            raise ShapeError(f"{describe(last)} cannot be multiplied by {describe(factor)}")
        chain.append(factor)
    shape = chain[0].shape[0], chain[-1].shape[1]
    return Node("times", *chain, shape=shape) if len(chain) > 1 else chain[0]


def transpose(node: Node) -> Node:
    return Node("transpose", node, shape=node.shape[::-1])


def of_square(op: str, node: Node) -> Node:
    """The "inverse", "trace" or "determinant" of ``node``."""
    if node.shape[0] != node.shape[1]:
        raise ShapeError(f"the {op} needs a square matrix, and this is {describe(node)}")
    if op != "inverse" and ANY in node.shape:
        raise ShapeError("nothing here gives the size of I, so write it as in I_D")
    return Node(op, node, shape=node.shape if op == "inverse" else SCALAR)


def power(base: Node, exponent: Node) -> Node:
    if exponent.op != "number" or exponent.value.denominator > 1:
        return call(sp.Pow, base, exponent)
    if base.shape[0] != base.shape[1]:
        raise ShapeError(f"a power or an inverse needs a square matrix, not {describe(base)}")
    factor = of_square("inverse", base) if exponent.value < 0 else base
    if abs(count := int(exponent.value)) > 1000:
        raise Undecided("the power is above 1000")
    return times(*[factor] * abs(count)) if count else Node("identity", shape=base.shape)


def call(function: Any, *args: Node) -> Node:
    if any(arg.shape != SCALAR for arg in args):
        raise Undecided("only scalars may be put in a function or raised to such a power")
    return Node("call", *args, value=function)


def entry(matrix: Node, *indices: Node | None) -> Node:
    """eᵢᵀ A eⱼ, where eᵢ is a "unit" vector. An index of None keeps every row, or every column."""
    row, column = (
        Node("unit", index, shape=(size, ONE)) if index else Node("identity", shape=(size, size))
        for index, size in zip(indices, matrix.shape, strict=True)
    )
    return Node("entry", transpose(row), matrix, column, shape=(row.shape[1], column.shape[1]))


def derivative(of: Node, by: Node) -> Node:
    """A scalar's derivative by a matrix has the shape of that matrix, and the reverse."""
    variable = by.args[1] if by.op == "entry" and by.shape == SCALAR else by
    free = variable.op in ("symbol", "matrix", "indexed") and variable.value.is_integer is not True
    if not free or variable.value in sizes(of):
        raise Undecided("a derivative must be by a free scalar, a free matrix or one entry")
    if SCALAR not in (of.shape, by.shape):
        raise Undecided("a derivative of a matrix by a matrix has no one layout: go by an entry")
    return Node("derivative", of, by, shape=by.shape if of.shape == SCALAR else of.shape)
