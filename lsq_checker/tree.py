"""Expressions as plain trees. Building one checks its shapes, and simplifies nothing."""

import atexit
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from .sizes import ONE, SCALAR, Shape, Size, Symbol, describe
from .work import Undecided

UNKNOWNS = ("symbol", "matrix", "symmetric", "diagonal", "orthonormal")


class ShapeError(Exception):
    """Two shapes do not fit. ``clashes`` holds the pairs of sizes that would have to be equal."""

    def __init__(self, message: str, *clashes: tuple[Size, Size]) -> None:
        super().__init__(message)
        self.clashes = clashes
        self.factors: tuple[Node, ...] = ()  # The two that could not be multiplied, if any.


class Foreign(NamedTuple):
    """A function that only sympy knows. Ours are called by name, as "exp" is."""

    original: Any
    evaluate: Callable[[list[Any]], tuple[Any, bool]]  # The value, and whether it is rounded.


class Node:
    """An operation on ``args``. ``value`` is its number, symbol or function, if it has one.

    A "named" node is a definition in use: its body, then its indices. It has the body's value, and
    marks the place for a derivative by that name. Equal trees are one object.
    """

    _made: "WeakValueDictionary[Any, Node]" = WeakValueDictionary()
    op: str
    args: tuple["Node", ...]
    shape: tuple[Any, Any]
    value: Any
    weight: int
    depth: int
    symbols: frozenset[Symbol]  # Those that it depends on, and the names of its definitions.

    def __new__(cls, op: str, *args: "Node", shape: Any = SCALAR, value: Any = None) -> "Node":
        if node := cls._made.get((op, args, shape, value)):
            return node
        node = super().__new__(cls)
        node.op, node.args, node.shape, node.value = op, args, shape, value
        node.weight = 1 + sum([arg.weight for arg in args])
        node.depth = 1 + max([arg.depth for arg in args], default=0)
        if node.weight > 20_000 or node.depth > 60:
            raise Undecided("written out in full, it is too large or too deeply nested")
        node.symbols = frozenset().union(*[arg.symbols for arg in args])
        if op == "sum":
            node.symbols -= {value}
        elif isinstance(value, Symbol):
            node.symbols |= {value}
        return cls._made.setdefault((op, args, shape, value), node)

    def over(self, *args: "Node") -> "Node":
        """The same operation on other arguments."""
        return Node(self.op, *args, shape=self.shape, value=self.value)


atexit.register(Node._made.clear)  # Some keys are sympy's, which cannot be hashed as Python ends.


def walk(*nodes: Node) -> list[Node]:
    """Each distinct part, from the top down."""
    found = list(dict.fromkeys(nodes))
    seen = set(found)
    for node in found:
        for arg in node.args:
            if arg not in seen:
                seen.add(arg)
                found.append(arg)
    return found


def has(op: str, *nodes: Node) -> bool:
    return any(part.op == op for part in walk(*nodes))


def replaced(node: Node, changes: Mapping[Node, Node]) -> Node:
    """The tree with some parts exchanged for others of the same shape."""
    done = dict(changes)

    def visit(part: Node) -> Node:
        if part not in done:
            done[part] = part.over(*map(visit, part.args))
        return done[part]

    return visit(node) if changes else node


def sizes(*nodes: Node) -> list[Symbol]:
    """The symbols that set a matrix's size or a sum's length, in the book's order N, D, K."""
    parts = walk(*nodes)
    sums = [part for part in parts if part.op == "sum"]  # Each has a summand and two limits.
    found = {symbol for part in sums for limit in part.args[1:] for symbol in limit.symbols}
    found -= {part.value for part in sums}
    found |= {symbol for part in parts for size in part.shape for symbol in size.symbols}
    places = {"N": 0, "n": 0, "D": 1, "K": 2}
    return sorted(found, key=lambda symbol: (places.get(symbol.name, 3), symbol.name))


def unknowns(*nodes: Node) -> list[Node]:
    """The matrices and scalars that may take any value: no sizes, and no indices."""
    parts = (part for part in walk(*nodes) if part.op in UNKNOWNS)
    return [part for part in parts if "integer" not in part.value.facts]


def free_indices(*nodes: Node) -> dict[Node, Size]:
    """Each index that no sum binds, with the size that it runs over."""
    free = frozenset().union(*[node.symbols for node in nodes])
    units = (part for part in walk(*nodes) if part.op == "unit" and part.args[0].op == "symbol")
    return {unit.args[0]: unit.shape[0] for unit in units if unit.args[0].value in free}


@lru_cache(maxsize=2000)
def degree(node: Node, symbols: frozenset[Symbol]) -> int:
    """A bound on its degree as a polynomial in these symbols, or a large number if it is none."""
    if not node.symbols & symbols:
        return 0
    if node.op in (*UNKNOWNS, "named") and node.value in symbols:
        return 1
    degrees = [degree(arg, symbols) for arg in node.args]
    if node.op in ("times", "entry"):
        return sum(degrees)
    if node.op == "derivative":
        return max(degrees[0] - min(degrees[1], 1), 0)
    linear = ("add", "transpose", "trace", "sum", "named", "diag", "table")
    return max(degrees) if node.op in linear else 99


def plain(node: Node) -> Node:
    """What a name stands for."""
    while node.op == "named":
        node = node.args[0]
    return node


def number(value: Any, shape: Any = SCALAR) -> Node:
    return Node("number", shape=shape, value=Fraction(value))


def is_zero(node: Node) -> bool:
    return node.op == "number" and node.value == 0


def unknown(symbol: Symbol, shape: Shape = SCALAR, kind: str = "matrix") -> Node:
    return Node("symbol" if shape == SCALAR else kind, shape=shape, value=symbol)


def index(name: str) -> Node:
    return unknown(Symbol(name, frozenset({"integer"})))


def count(size: Size) -> Node:
    """A size as a number to calculate with."""
    terms = []
    for product, c in size.terms:
        factors = [unknown(symbol) for symbol in product]
        terms.append(times(*factors) if c == 1 and factors else times(number(c), *factors))
    return add(*terms) if terms else number(0)


def identity(size: Size) -> Node:
    return Node("identity", shape=(size, size))


def named(symbol: Symbol, body: Node, *indices: Node) -> Node:
    return Node("named", body, *indices, shape=body.shape, value=symbol)


def alike(a: Node, b: Node, complaint: str) -> tuple[Node, Node]:
    """Both in one shape. A plain 0 takes the shape of the other."""
    if a is number(0):
        a = number(0, b.shape)
    if b is number(0):
        b = number(0, a.shape)
    if a.shape != b.shape:
        message = complaint.replace("{}", describe(a.shape), 1).replace("{}", describe(b.shape))
        raise ShapeError(message, *zip(a.shape, b.shape, strict=True))
    return a, b


def add(*terms: Node) -> Node:
    model, complaint = terms[0], "{} cannot be added to {}"
    for term in terms:
        model, _ = alike(model, term, complaint)
    fitted = [alike(model, term, complaint)[1] for term in terms]
    return Node("add", *fitted, shape=model.shape) if len(terms) > 1 else model


def negative(node: Node) -> Node:
    return number(-node.value, node.shape) if node.op == "number" else times(number(-1), node)


def minus(a: Node, b: Node) -> Node:
    return add(a, negative(b))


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
    for a, b in pairwise(factors):
        if a.shape[1] != b.shape[0]:
            message = f"{describe(a.shape)} cannot be multiplied by {describe(b.shape)}"
            error = ShapeError(message, (a.shape[1], b.shape[0]))
            error.factors = a, b
            raise error
    shape = factors[0].shape[0], factors[-1].shape[1]
    return Node("times", *factors, shape=shape) if len(factors) > 1 else factors[0]


def transpose(node: Node) -> Node:
    return Node("transpose", node, shape=node.shape[::-1])


def of_square(op: str, node: Node) -> Node:
    """The "inverse", "trace" or "determinant" of ``node``."""
    if node.shape[0] != node.shape[1]:
        message = f"the {op} needs a square matrix, and this is {describe(node.shape)}"
        raise ShapeError(message, node.shape)
    return Node(op, node, shape=node.shape if op == "inverse" else SCALAR)


def inverse(node: Node) -> Node:
    return of_square("inverse", node)


def pseudo_inverse(node: Node) -> Node:
    return Node("pseudo-inverse", node, shape=node.shape[::-1])


def gram(node: Node) -> Node:
    return times(transpose(node), node)


def squared_norm(node: Node) -> Node:
    return of_square("trace", gram(node))


def power(base: Node, exponent: Node) -> Node:
    if exponent.op != "number" or exponent.value.denominator > 1:
        return call("power", base, exponent)
    if base.shape[0] != base.shape[1]:
        message = f"a power or an inverse needs a square matrix, not {describe(base.shape)}"
        raise ShapeError(message, base.shape)
    repeats = abs(int(exponent.value))
    if repeats > 1000:
        raise Undecided("the power is above 1000")
    factor = inverse(base) if exponent.value < 0 else base
    return times(*[factor] * repeats) if repeats else identity(base.shape[0])


def call(function: str | Foreign, *args: Node) -> Node:
    if any(arg.shape != SCALAR for arg in args):
        raise Undecided("only scalars may be put in a function or raised to such a power")
    return Node("call", *args, value=function)


def unit(place: Node, size: Size) -> Node:
    """The column eᵢ: a 1 in this place, counted from 0, and zeros elsewhere."""
    return Node("unit", place, shape=(size, ONE))


def entry(matrix: Node, *indices: Node | None) -> Node:
    """eᵢᵀ A eⱼ. An index of None keeps every row, or every column."""
    row, column = (
        unit(place, size) if place else identity(size)
        for place, size in zip(indices, matrix.shape, strict=True)
    )
    return Node("entry", transpose(row), matrix, column, shape=(row.shape[1], column.shape[1]))


def total(body: Node, place: Node, size: Size) -> Node:
    """The sum as the index ``place`` runs over a whole size."""
    limits = number(0), count(size.plus(-1))
    return Node("sum", body, *limits, shape=body.shape, value=place.value)


def stacked(body: Node, place: Node, size: Size) -> Node:
    """Scalars as the entries of a column, or columns as the rows of a matrix."""
    row = body if body.shape[0] is ONE else transpose(body)
    return total(times(unit(place, size), row), place, size)


def variable_of(by: Node) -> Node:
    """The unknown or definition of which ``by`` is the whole, an entry, a row or a column."""
    while by.op in ("entry", "transpose"):
        by = by.args[1] if by.op == "entry" else by.args[0]
    return by


def derivative(of: Node, by: Node) -> Node:
    """A scalar's derivative has the shape of ``by``. A column's has a row for each entry."""
    variable = variable_of(by)
    if variable.op in ("symmetric", "diagonal", "orthonormal"):
        raise Undecided(f"books differ on a derivative by a matrix that is {variable.op}")
    free = variable.op in ("symbol", "matrix", "indexed", "named")
    if not free or "integer" in variable.value.facts or variable.value in sizes(of):
        raise Undecided("a derivative must be by a free scalar, a free matrix or part of one")
    if SCALAR in (of.shape, by.shape):
        return Node("derivative", of, by, shape=by.shape if of.shape == SCALAR else of.shape)
    if of.shape[1] is ONE and by.shape[1] is ONE:
        return Node("derivative", of, by, shape=(of.shape[0], by.shape[0]))
    raise Undecided("a derivative of a matrix by a matrix has no one layout: go by an entry")
