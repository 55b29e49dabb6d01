"""What a line is made of, once its padding is gone.

The parts of a line are its subexpressions, known by their values at two points. So new names, the
order of terms and constant factors hide nothing, and + 0, A - A or A A⁻¹ add nothing. These numbers
only tell lines apart. Whether a line is true is for the two judges.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from lsq_checker import tree
from lsq_checker.numbers.points import Point
from lsq_checker.numbers.tables import flat
from lsq_checker.sizes import SCALAR
from lsq_checker.tree import Node

_POOLS = [
    (*range(-9, 0), *range(1, 10)),
    tuple(Fraction(k, 7) for k in range(-9, 10) if k),
    tuple(Fraction(k, 17) for k in range(1, 17)),
]
_LINEAR = ("trace", "transpose", "derivative", "sum")


class Value(NamedTuple):
    """As a constant, and what is the same for all its multiples. Zero has no direction."""

    scale: float
    direction: tuple[Any, ...]


class Forms:
    """``origin`` holds the sides of the start and goal, and ``nodes`` the reader's lines."""

    def __init__(self, origin: list[Node], nodes: list[Node]) -> None:
        self.origin = origin
        self.value, self.operands = cache(self._value), cache(self._operands)
        self.parts, self.monomials = cache(self._parts), cache(self._monomials)
        sizes = tree.sizes(*origin, *nodes)
        for pool in _POOLS:
            self.points = [
                Point({x: 2 * (len(sizes) - k) + seed for k, x in enumerate(sizes)}, pool, seed)
                for seed in (0, 1)
            ]
            if all(self._entries(node) for node in origin):
                break

    def _entries(self, node: Node) -> list[float]:
        local = tuple((x, 0) for x in node.symbols if x.facts == {"integer"})
        with suppress(ArithmeticError):
            return [float(x) for point in self.points for x in flat(point.value(node, local))]
        return []

    def _value(self, node: Node) -> Value:
        entries = self._entries(node)
        if not entries:
            return Value(1, (node,))
        largest = max(map(abs, entries))
        c = next((x for x in entries if abs(x) > 1e-6 * largest and largest > 1e-30), 0)
        direction = tuple(float(f"{round(x / c, 12):.8g}") for x in entries) if c else ()
        return Value(float(f"{c:.8g}"), direction)

    def is_constant(self, node: Node) -> bool:
        """Whether it is a plain number, or a multiple of I by one."""
        if node.shape[0] is not node.shape[1]:
            return False
        return self.value(node).direction == self.value(tree.identity(node.shape[0])).direction

    def core(self, node: Node) -> Node:
        """What is left under names, constant factors and double transposes."""
        while True:
            operands = self.operands(node)
            is_wrapper = node.op in ("named", "add", "times") or (
                node.op in ("transpose", "trace") and node.args[0].shape == SCALAR
            )
            if is_wrapper and len(operands) == 1:
                node = operands[0]
            elif node.op in ("transpose", "inverse") and self.core(node.args[0]).op == node.op:
                node = self.core(node.args[0]).args[0]
            else:
                return node

    def _operands(self, node: Node) -> list[Node]:
        """The terms or factors, through any brackets, less all that cancels."""
        if node.op == "add":
            return self._uncancelled(self._summands(node))
        if node.op == "times":
            return self._unreduced(self._factors(node))
        return list(node.args[:1] if node.op in ("named", "derivative", "sum") else node.args)

    def _summands(self, node: Node) -> list[Node]:
        node = tree.plain(node)
        if node.op == "add":
            return [x for arg in node.args for x in self._summands(arg)]
        if node.op == "times":
            constants = [x for x in node.args if not x.symbols and self.is_constant(x)]
            rest = [x for x in node.args if x not in constants]
            if len(rest) == 1 and rest[0].shape == node.shape:
                return [tree.times(*constants, x) for x in self._summands(rest[0])]
        return [node]

    def _uncancelled(self, terms: list[Node]) -> list[Node]:
        terms = [term for term in terms if self.value(term).direction]
        expanded = [self.value(x).direction for x in self.monomials(self.origin[0])]
        spare = terms
        if self.directions(terms) <= set(expanded):
            # What multiplying out the start gives twice is honest work, even if it cancels.
            spare = [x for x in terms if expanded.count(self.value(x).direction) < 2]
        groups = (group for n in range(2, len(spare) + 1) for group in combinations(spare, n))
        for group in islice(groups, 300):
            if self._cancel(group):
                rest = list(terms)
                for term in group:
                    rest.remove(term)
                return self._uncancelled(rest)
        return terms[:1] if len({self.value(term).direction for term in terms}) == 1 else terms

    def _cancel(self, terms: tuple[Node, ...]) -> bool:
        columns = list(zip(*map(self._entries, terms), strict=False))
        return bool(columns) and all(abs(sum(x)) <= 1e-9 * sum(map(abs, x)) for x in columns)

    def _factors(self, node: Node) -> list[Node]:
        node = tree.plain(node)
        return (
            [x for arg in node.args for x in self._factors(arg)] if node.op == "times" else [node]
        )

    def _unreduced(self, factors: list[Node]) -> list[Node]:
        factors = [x for x in factors if not self.is_constant(x)]
        scalars = [x for x in factors if x.shape == SCALAR]
        for a, b in combinations(scalars, 2):
            if self.is_constant(tree.times(a, b)):
                factors.remove(a)
                factors.remove(b)
                return self._unreduced(factors)
        for i, j in combinations(range(len(factors) + 1), 2):
            run = factors[i:j]
            if 1 < len(run) < 6 and tree.has("inverse", *run) and not self._is_honest(run):
                with suppress(tree.ShapeError):
                    if self.is_constant(tree.times(*run)):
                        return self._unreduced(factors[:i] + factors[j:])
        return factors

    def _is_honest(self, run: list[Node]) -> bool:
        """An inverse beside its matrix is real work if the exercise is about that inverse."""
        inverses = (x for x in tree.walk(*self.origin) if x.op == "inverse" and x.shape != SCALAR)
        used = set(tree.unknowns(*run))
        return any(used <= set(tree.unknowns(inverse)) for inverse in inverses)

    def below(self, node: Node) -> list[Node]:
        node = self.core(node)
        inner = self.terms(node.args[0], node) if node.op == "derivative" else self.operands(node)
        return [node, *(x for operand in inner for x in self.below(operand))]

    def _parts(self, line: Node) -> frozenset[Any]:
        found = set[Any]()
        for node in self.below(line):
            direction = self.value(node).direction
            if node.op == "derivative" or node.op == "transpose" and self.core(node.args[0]).args:
                found.add((node.op, direction))
            elif node.args and node.op != "transpose" and tree.unknowns(node):
                found.add(direction)
        return frozenset(found - {self.value(line).direction})

    def terms(self, node: Node, derivative: Node | None = None) -> list[Node]:
        """Its terms, through traces and derivatives too, less those that a derivative removes."""
        node = self.core(node)
        if node.op == "add":
            found = [x for term in self.operands(node) for x in self.terms(term)]
        elif node.op == "trace":
            inner = self.terms(node.args[0])
            found = [node.over(x) if x.shape == node.args[0].shape else x for x in inner]
        elif node.op == "derivative":
            found = self.terms(node.args[0], node)
        else:
            found = [node]
        if derivative:
            variable = tree.variable_of(derivative.args[1]).value
            return [term for term in found if variable in term.symbols]
        return found

    def directions(self, nodes: list[Node]) -> set[tuple[Any, ...]]:
        return {self.value(node).direction for node in nodes} - {()}

    def _monomials(self, node: Node) -> list[Node]:
        """The terms that it has when it is multiplied out, or the first few hundred of them."""
        node = tree.plain(node)
        if node.op == "add":
            return [x for arg in node.args for x in self.monomials(arg)]
        if node.op == "times":
            choices = islice(product(*map(self.monomials, node.args)), 200)
            return [node.over(*factors) for factors in choices]
        if node.op in _LINEAR:
            inner = self.monomials(node.args[0])
            whole = [node.over(x, *node.args[1:]) for x in inner]
            return whole + inner if node.op == "derivative" else whole
        return [node]

    def length(self, node: Node) -> int:
        """How many names it has, counting each use."""
        return sum(x.op in tree.UNKNOWNS for x in self.below(node))

    def is_uncollected(self, line: Node) -> bool:
        """Whether it has like terms of the start's own, which are yet to be collected."""
        terms = Counter(self.value(x).direction for x in self.terms(line))
        expanded = Counter(self.value(x).direction for x in self.monomials(self.origin[0]))
        if terms <= expanded and terms.total() > len(terms):
            return True
        own = self.directions(tree.walk(self.origin[0]))
        sums = (self.operands(x) for x in self.below(line)[1:] if x.op == "add")
        return any(len(self.directions(x)) < len(x) and self.directions(x) <= own for x in sums)

    def has_like_terms(self, line: Node) -> bool:
        sums = (self.operands(x) for x in self.below(line) if x.op == "add")
        return any(len(self.directions(terms)) < len(terms) for terms in sums)
