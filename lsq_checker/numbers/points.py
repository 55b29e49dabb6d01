"""The value of a tree at given numbers, in exact fractions. The prover has no part in it."""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

from lsq_checker.sizes import SCALAR, Symbol
from lsq_checker.tree import UNKNOWNS, Foreign, Node, degree, variable_of
from lsq_checker.work import EFFORT, Undecided

from . import tables
from .tables import Table, flat, table

STEP = Fraction(1, 2**90)  # Of a central difference.
_GRID = 2**600  # Long fractions that are rounded already are cut to multiples of 1 / this.
_FACTS: dict[str, Callable[[Any], bool]] = {
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "nonzero": lambda x: x != 0,
    "integer": lambda x: x.denominator == 1,
    "below one": lambda x: x < 1,
    "binary": lambda x: x in (0, 1),
    "sign": lambda x: x in (-1, 1),
}
_SPARE = (0, 1, -1, Fraction(1, 2), Fraction(1, 3), Fraction(3, 4))


def accepts(symbol: Symbol, x: Any) -> bool:
    """Whether a number meets what is known of a symbol's entries."""
    if symbol.accepts:
        return symbol.accepts(x)
    return all(_FACTS[fact](x) for fact in symbol.facts if fact in _FACTS)


class Nudge:
    """A change to an unknown or a definition, at these indices if it has any."""

    def __init__(self, indices: list[Any], change: Table) -> None:
        self.indices, self.change = indices, change


# The indices of the sums, and the nudges of the derivatives, around a node.
Local = tuple[tuple[Symbol, int | Nudge], ...]


class Point:
    """Sizes, and values for the unknowns, each drawn from ``pool`` when first needed.

    Where an expression has no value, ``value`` raises ``ArithmeticError``.
    """

    def __init__(self, sizes: dict[Symbol, int], pool: Sequence[Any], seed: int) -> None:
        self.sizes, self.pool, self.seed = sizes, pool, seed
        self.values: dict[Any, Table] = {Node("symbol", value=s): [[n]] for s, n in sizes.items()}
        self.known: dict[tuple[Node, Local], Table] = {}
        self.rounded = False  # By a derivative's step, or by exp, log and the like.

    def set(self, unknown: Node, value: Table) -> None:
        self.values[unknown] = value
        self.known = {
            key: a for key, a in self.known.items() if unknown.value not in key[0].symbols
        }

    def differ(self, a: Table, b: Table) -> bool:
        if a == b or not self.rounded:
            return a != b
        return any(abs(x - y) * 10**20 > 1 + abs(x) for x, y in zip(flat(a), flat(b), strict=True))

    def value(self, node: Node, local: Local = ()) -> Table:
        if local:
            local = tuple([pair for pair in local if pair[0] in node.symbols])
        if (node, local) not in self.known:
            self.known[node, local] = self._kept_small(self._value(node, local))
        return self.known[node, local]

    def _kept_small(self, a: Table) -> Table:
        bits = max([(abs(x.numerator) | x.denominator).bit_length() for row in a for x in row])
        EFFORT.spend(10 + len(a) * len(a[0]) * (1 + bits // 100))
        if bits > 10_000:
            raise Undecided("the numbers are too large")
        if bits > 1000 and self.rounded:
            return [[Fraction(x.numerator * _GRID // x.denominator, _GRID) for x in r] for r in a]
        return a

    def _value(self, node: Node, local: Local) -> Table:
        rows, columns = node.shape[0].at(self.sizes), node.shape[1].at(self.sizes)
        if min(rows, columns) < 1:
            raise ArithmeticError("a matrix is empty")
        if max(rows, columns) > 50:
            raise Undecided("the matrices are too large")
        if node.op == "derivative":
            return self._derivative(node.args[0], node.args[1], local)
        if node.op == "sum":
            return self._sum(node, local, table(rows, columns, lambda i, j: 0))
        if node.op in UNKNOWNS:
            places = [x for _, x in local if isinstance(x, int)]
            return [places[-1:]] if places else self._nudged(node, self.draw(node), [], local)
        args = [self.value(arg, local) for arg in node.args]
        match node.op:
            case "add":
                return tables.add(*args)
            case "times":
                return reduce(tables.multiply, args)
            case "entry":
                return _part(args[1], args[0], tables.transpose(args[2]))
            case "transpose":
                return tables.transpose(args[0])
            case "named":
                return self._nudged(node, args[0], [a[0][0] for a in args[1:]], local)
            case "number":
                return [[tables.exact(node.value)] * columns] * rows
            case "identity":
                return tables.identity(rows, columns)
            case "diag":
                return table(rows, columns, lambda i, j: args[0][i][0] if i == j else 0)
            case "unit" if args[0][0][0] in range(rows):
                return [[int(i == args[0][0][0])] for i in range(rows)]
            case "table":
                return table(rows, columns, lambda i, j: args[i * columns + j][0][0])
            case "trace":
                return [[sum(row[i] for i, row in enumerate(args[0]))]]
            case "determinant":
                return [[tables.determinant(args[0])]]
            case "inverse":
                return tables.inverse(args[0], STEP * 2**10 if self.rounded else 0)
            case "pseudo-inverse":
                result = tables.pseudo_inverse(args[0])
                if max(map(abs, flat(result))) < 2**60:  # Or else a nudge has changed the rank.
                    return result
            case "indexed":
                indices = [a[0][0] for a in args]
                if any(x.denominator >= STEP.denominator for x in indices):
                    raise Undecided("an unknown function has no slope to work out")
                return self._nudged(node, self.draw(node, *indices), indices, local)
            case "call":
                return [[self._call(node.value, [a[0][0] for a in args])]]
        raise ArithmeticError("no real value here")

    def _call(self, function: str | Foreign, args: list[Any]) -> Any:
        EFFORT.spend(100)
        if isinstance(function, Foreign):
            result, rounded = function.evaluate(args)
        else:
            result, rounded = tables.function(function, args)
        self.rounded |= rounded
        return result

    def _nudged(self, node: Node, value: Table, indices: list[Any], local: Local) -> Table:
        for symbol, nudge in local:
            if symbol == node.value and isinstance(nudge, Nudge) and nudge.indices == indices:
                value = tables.add(value, nudge.change)
        return value

    def _sum(self, node: Node, local: Local, zero: Table) -> Table:
        first, last = (self.value(limit, local)[0][0] for limit in node.args[1:])
        if first % 1 or last % 1 or last < first - 1:
            raise ArithmeticError("a sum's limits are not in order")
        places = range(int(first), int(last) + 1)
        if len(places) > 10_000:
            raise Undecided("the sum is too long")
        return tables.add(
            zero, *(self.value(node.args[0], (*local, (node.value, i))) for i in places)
        )

    def draw(self, node: Node, *indices: Any) -> Table:
        """The value of an unknown. It does not depend on which others were drawn before it."""
        key = (node.value, *indices) if node.op == "indexed" else node
        if key not in self.values:
            rng = random.Random(f"{self.seed} {node.value.name} {indices}")
            self.values[key] = self._random(node, rng)
        return self.values[key]

    def _random(self, node: Node, rng: random.Random) -> Table:
        facts = node.value.facts
        choices = [x for x in self.pool if accepts(node.value, x)]
        if len(choices) < 2 and not node.value.accepts:
            choices = [x for x in _SPARE if accepts(node.value, x)]
        if not choices:
            raise ArithmeticError("no number tried meets a symbol's assumptions")
        rows, columns = (size.at(self.sizes) for size in node.shape)
        if "one-hot" in facts and columns == 1:
            return tables.transpose([rng.choice(tables.identity(rows, rows))])
        if "one-hot" in facts:
            return rng.choices(tables.identity(columns, columns), k=rows)
        a = table(rows, columns, lambda i, j: rng.choice(choices))
        if node.op == "orthonormal":
            return tables.orthonormal(a)
        if node.op == "diagonal":
            return table(rows, columns, lambda i, j: a[i][j] if i == j else 0)
        if node.op == "symmetric" and facts & {"definite", "semidefinite"}:
            square = tables.multiply(tables.transpose(a), a)
            return (
                tables.add(square, tables.identity(rows, rows)) if "definite" in facts else square
            )
        if node.op == "symmetric":
            return table(rows, columns, lambda i, j: a[min(i, j)][max(i, j)])
        return a

    def _derivative(self, of: Node, by: Node, local: Local) -> Table:
        """From the definition: nudge one entry each way, and divide the change by the step."""
        at = self.value(by, local)
        self.value(of, local)  # Where it has no value, it has no slope.
        # For a polynomial of degree 2 or less, a central difference is exact whatever its step.
        is_exact = degree(of, frozenset([variable_of(by).value])) <= 2
        size = 1 if is_exact else STEP
        self.rounded |= not is_exact

        def slopes(i: int, j: int) -> Table:
            ends = []
            for step in size, -size:
                change: Table = table(len(at), len(at[0]), lambda m, n: 0)
                change[i][j] = step
                ends.append(self.value(of, (*local, self._nudge(by, change, local))))
            rise = tables.add(ends[0], tables.scale(-1, ends[1]))
            return [[tables.divide(x, 2 * size) for x in row] for row in rise]

        if by.shape == SCALAR:
            return slopes(0, 0)
        if of.shape == SCALAR:
            return table(len(at), len(at[0]), lambda i, j: slopes(i, j)[0][0])
        return tables.transpose([flat(slopes(i, 0)) for i in range(len(at))])

    def _nudge(self, by: Node, change: Table, local: Local) -> tuple[Symbol, Nudge]:
        """The change to a whole variable that makes this change to its part ``by``."""
        if by.op == "transpose":
            return self._nudge(by.args[0], tables.transpose(change), local)
        if by.op == "entry":
            row, column = (tables.transpose(self.value(x, local)) for x in by.args[::2])
            return self._nudge(by.args[1], reduce(tables.multiply, [row, change, column]), local)
        indices = by.args[1:] if by.op == "named" else by.args
        return by.value, Nudge([self.value(x, local)[0][0] for x in indices], change)


def _part(a: Table, rows: Table, columns: Table) -> Table:
    """The rows and columns that some rows of the identity pick out."""
    return [[a[row.index(1)][column.index(1)] for column in columns] for row in rows]
