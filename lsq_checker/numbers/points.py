"""The value of a tree at given numbers, in exact fractions. The prover has no part in it."""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from operator import mul
from typing import Any

import sympy as sp
from sympy.polys.matrices import DomainMatrix

from lsq_checker.tree import Node, walk
from lsq_checker.work import Undecided

Table = list[list[Any]]
_STEP = Fraction(1, 2**90)


def _table(rows: int, columns: int, entry: Callable[[int, int], Any]) -> Table:
    return [[entry(i, j) for j in range(columns)] for i in range(rows)]


def _add(tables: list[Table], rows: int, columns: int) -> Table:
    return _table(rows, columns, lambda i, j: sum([a[i][j] for a in tables]))


def _multiply(a: Table, b: Table) -> Table:
    if len(a) == len(a[0]) == 1:
        return [[a[0][0] * x for x in row] for row in b]
    return [[sum(map(mul, row, column)) for column in zip(*b, strict=True)] for row in a]


def _orthonormal(a: Table) -> Table:
    """The first columns of I, reflected along each column of ``a``."""
    if len(a) < len(a[0]):
        raise ArithmeticError("too many columns to be orthonormal")
    q = _table(len(a), len(a[0]), lambda i, j: int(i == j))
    for v in zip(*a, strict=True):
        c = Fraction(2, sum(map(mul, v, v)))
        q = _multiply([[(i == j) - c * x * y for j, y in enumerate(v)] for i, x in enumerate(v)], q)
    return q


def _exact(x: Any) -> Any:
    return int(x.numerator) if x.denominator == 1 else Fraction(x.numerator, x.denominator)


@cache
def allowed(symbol: Any, pool: Sequence[Any]) -> list[Any]:
    """Those of the numbers that meet the assumptions of a symbol, or of an unknown function."""
    facts = symbol.assumptions0 if isinstance(symbol, sp.Symbol) else symbol.default_assumptions
    return [x for x in pool if all(getattr(sp.S(x), f"is_{f}") == v for f, v in facts.items())]


class Point:
    """Sizes, and values for the unknowns, each drawn from ``pool`` when first needed.

    Where an expression has no value, ``value`` raises ``ArithmeticError``.
    """

    def __init__(self, sizes: dict[Any, int], pool: Sequence[Any], seed: int) -> None:
        self.pool, self.rng = pool, random.Random(seed)
        self.values: dict[Any, Table] = {Node("symbol", value=s): [[n]] for s, n in sizes.items()}
        self.length = cache(lambda n: int(n.xreplace({s: sizes.get(s, 2) for s in n.free_symbols})))
        self.parts = cache(lambda node: set(walk(node)))
        self.known: dict[Any, tuple[Table, Any]] = {}
        self.rounded = False  # By a derivative's step, or by exp, log and the like.

    def value(self, node: Node, local: dict[Any, Table]) -> Table:
        """``local`` holds the indices of the sums, and the nudged unknowns, around ``node``."""
        local = {k: x for k, x in local.items() if isinstance(k, tuple) or k in self.parts(node)}
        if (key := (node, *local, *map(id, local.values()))) not in self.known:
            self.known[key] = self._value(node, local), local  # Kept, so that no id is reused.
        return self.known[key][0]

    def _value(self, node: Node, local: dict[Any, Table]) -> Table:
        rows, columns = map(self.length, node.shape)
        if min(rows, columns) < 1:
            raise ArithmeticError("a matrix is empty")
        if node.op == "derivative":
            return self._derivative(node.args[0], node.args[1], local)
        if node.op == "unit" and node.args[0].op == "symbol" and node.args[0] not in local:
            self._draw(node.args[0], node.args[0], range(rows))
        args = [self.value(arg, local) for arg in node.args[node.op == "sum" :]]
        flat = [x for arg in args for row in arg for x in row]
        if max(rows, columns) > 50 or any(abs(x.numerator) + x.denominator >> 10_000 for x in flat):
            raise Undecided("the matrices or the numbers are too large")
        match node.op:
            case "indexed" if any(x.denominator >= _STEP.denominator for x in flat):
                raise Undecided("an unknown function has no slope to work out")
            case "symbol" | "matrix" | "symmetric" | "diagonal" | "orthonormal" | "indexed":
                key = (node.value, *flat) if flat else node
                return local.get(key) or self._draw(key, node, self.pool)
            case "number":
                return [[_exact(node.value)] * columns] * rows
            case "identity" | "diag":
                return _table(rows, columns, lambda i, j: (i == j) * (flat[i] if flat else 1))
            case "unit" if flat[0] in range(rows):
                return _table(rows, columns, lambda i, j: int(i == flat[0]))
            case "table":
                return _table(rows, columns, lambda i, j: flat[i * columns + j])
            case "sum" if flat[0] % 1 == flat[1] % 1 == 0 and flat[1] >= flat[0] - 1:
                index, first, last = Node("symbol", value=node.value), *map(int, flat)
                steps = (local | {index: [[i]]} for i in range(first, last + 1))
                return _add([self.value(node.args[0], step) for step in steps], rows, columns)
            case "add":
                return _add(args, rows, columns)
            case "times" | "entry":
                return reduce(_multiply, args)
            case "transpose":
                return _table(rows, columns, lambda i, j: args[0][j][i])
            case "trace":
                return [[sum(flat[:: len(args[0]) + 1])]]
            case "determinant" | "inverse":
                ratios = [[x.as_integer_ratio() for x in row] for row in args[0]]
                determinant = _exact((a := DomainMatrix.from_list(ratios, sp.QQ)).det())
                if node.op == "determinant":
                    return [[determinant]]
                if abs(determinant) > _STEP * self.rounded:
                    return [list(map(_exact, row)) for row in a.inv().to_list()]
            case "call" if not flat or abs(flat[-1]) < 500 or node.value in (sp.log, sp.sqrt):
                x = node.value(*(sp.S(x) if x.denominator == 1 else sp.S(x).n(150) for x in flat))
                if not x.is_Rational:
                    x, self.rounded = x.n(150), True
                if x.is_Rational or (x.is_Float and abs(x) < 1e30):
                    return [[_exact(sp.Rational(x))]]
        raise ArithmeticError("no real value here")

    def _draw(self, key: Any, node: Node, pool: Sequence[Any]) -> Table:
        if key not in self.values:
            if not (choices := allowed(node.value, pool)):
                raise ArithmeticError("no number tried meets a symbol's assumptions")
            rows, columns = map(self.length, node.shape)
            a = _table(rows, columns, lambda i, j: self.rng.choice(choices))
            for i in range(rows if node.op in ("symmetric", "diagonal") else 0):
                for j in range(i):
                    a[i][j] = a[j][i] = a[i][j] if node.op == "symmetric" else 0
            self.values[key] = _orthonormal(a) if node.op == "orthonormal" else a
        return self.values[key]

    def _derivative(self, of: Node, by: Node, local: dict[Any, Table]) -> Table:
        """From the definition: nudge one entry each way, and divide the change by the step."""
        variable = by.args[1] if by.op == "entry" else by
        indices = [self.value(index, local)[0][0] for index in variable.args]
        key, at = (variable.value, *indices) if indices else variable, self.value(variable, local)
        self.value(of, local)  # Where it has no value, it has no slope.

        def slopes(i: int, j: int) -> Table:
            def nudged(h: Fraction) -> Table:
                moved = [row[:] for row in at]
                moved[i][j] += h
                return self.value(of, local | {key: moved})

            a, b, self.rounded = nudged(_STEP), nudged(-_STEP), True
            return _table(len(a), len(a[0]), lambda m, n: (a[m][n] - b[m][n]) / (2 * _STEP))

        if by.op == "entry":
            return slopes(*(sum(self.value(unit, local), []).index(1) for unit in by.args[::2]))
        if len(at) == len(at[0]) == 1:
            return slopes(0, 0)
        return _table(len(at), len(at[0]), lambda i, j: slopes(i, j)[0][0])
