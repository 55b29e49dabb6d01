"""Move a point until it meets the premises.

Most premises are linear in some unknown, and are solved for it exactly. For the rest, such as
QᵀQ = I, some special matrices are tried, or a root is sought.
 Whatever is found is tested against every premise.
"""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.sizes import SCALAR
from lsq_checker.tree import Node

from . import tables
from .points import STEP, Local, Point, accepts
from .tables import Table, flat


def is_linear(premises: Sequence[Relation], unknowns: Sequence[Node]) -> bool:
    symbols = frozenset(unknown.value for unknown in unknowns)
    return all(tree.degree(side, symbols) <= 1 for premise in premises for side in premise.sides)


def index_choices(point: Point, *nodes: Node) -> Iterator[Local]:
    """Every choice of the free indices."""
    indices = tree.free_indices(*nodes)
    for places in product(*(range(size.at(point.sizes)) for size in indices.values())):
        yield tuple(zip((index.value for index in indices), places, strict=True))


def holds(point: Point, relation: Relation, local: Local) -> bool:
    a, b = (point.value(side, local) for side in relation.sides)
    if not point.differ(a, b):
        return relation.sign in ("=", "≥")
    if relation.sign in ("=", "≠"):
        return relation.sign == "≠"
    gap = tables.add(a, tables.scale(-1, b))
    if len(a) == len(a[0]):  # Definite, by the signs of the leading minors.
        minors = ([row[:n] for row in gap[:n]] for n in range(1, len(a) + 1))
        return all(tables.determinant(minor) > 0 for minor in minors)
    return all(x > 0 for x in flat(gap))


def _all_hold(point: Point, premises: Sequence[Relation]) -> bool:
    with suppress(ArithmeticError):
        cases = ((x, local) for x in premises for local in index_choices(point, *x.sides))
        return all(holds(point, premise, local) for premise, local in cases)
    return False


def satisfy(point: Point, premises: Sequence[Relation]) -> bool:
    """Whether the point could be made to meet them. Its seed decides which unknowns give way."""
    rng = random.Random(point.seed)
    equations = [premise for premise in premises if premise.sign == "="]
    # Those with few unknowns have few ways to be met, so they choose first.
    if point.seed % 2:
        equations.reverse()
    equations.sort(key=lambda premise: len(premise.symbols))
    for k, premise in enumerate(equations):
        if not _all_hold(point, [premise]) and not _meet(point, equations[: k + 1], rng):
            return False
    return _all_hold(point, premises)


def _meet(point: Point, premises: list[Relation], rng: random.Random) -> bool:
    """Meet the last premise, and keep the others."""
    unknowns = tree.unknowns(*premises[-1].sides)
    rng.shuffle(unknowns)
    fallback = None
    for chosen in [*combinations(unknowns, 1), *list(combinations(unknowns, 2))[:6]]:
        before = [point.draw(unknown) for unknown in chosen]
        touched = [x for x in premises if any(unknown.value in x.symbols for unknown in chosen)]
        for values in _candidates(point, chosen, touched):
            _set(point, chosen, values)
            if all(map(_allowed, chosen, values)) and _all_hold(point, touched):
                if all(any(flat(value)) for value in values):
                    return True
                fallback = fallback or (chosen, values)
                if point.seed % 4 == 3 and all(x.shape != SCALAR for x in chosen):
                    return True  # Now and then a zero matrix, which refutes careless cancelling.
        _set(point, chosen, before)
    if fallback:
        _set(point, *fallback)
    return fallback is not None


def _set(point: Point, unknowns: Sequence[Node], values: Sequence[Table]) -> None:
    for unknown, value in zip(unknowns, values, strict=True):
        point.set(unknown, value)


def _allowed(unknown: Node, value: Table) -> bool:
    if unknown.op == "orthonormal" or unknown.value.facts & {"one-hot", "definite", "semidefinite"}:
        return False
    if unknown.op != "matrix" and value != tables.transpose(value):
        return False
    if unknown.op == "diagonal":
        off = (x for i, row in enumerate(value) for j, x in enumerate(row) if i != j)
        return not any(off) and all(accepts(unknown.value, x[i]) for i, x in enumerate(value))
    return all(accepts(unknown.value, x) for x in flat(value))


def _candidates(
    point: Point, chosen: Sequence[Node], premises: list[Relation]
) -> Iterator[list[Table]]:
    with suppress(ArithmeticError):
        if is_linear(premises, chosen):
            yield _solved(point, chosen, premises)
        elif len(chosen) == 1:
            yield from ([value] for value in _special(point.draw(chosen[0])))
    if len(chosen) == 1 and chosen[0].shape == premises[-1].left.shape == SCALAR:
        for start in Fraction(1, 2), Fraction(3), Fraction(20):
            with suppress(ArithmeticError):
                yield [[[_root(point, chosen[0], premises[-1], start)]]]


def _root(point: Point, unknown: Node, premise: Relation, x: Fraction) -> Fraction:
    """By the secant method, to some 50 digits."""

    def miss(x: Fraction) -> Any:
        point.set(unknown, [[x]])
        return point.value(premise.left)[0][0] - point.value(premise.right)[0][0]

    before = x * Fraction(9, 8)
    missed = miss(before)
    for _ in range(30):
        now = miss(x)
        if abs(now) < STEP**2 or abs(x - before) < STEP**2:
            point.rounded |= now != 0
            return x
        step = now * (x - before) / (now - missed)
        before, missed, x = x, now, Fraction(round((x - step) * 2**200), 2**200)
        if abs(x) > 10**4:
            break
    raise ArithmeticError("no root was found")


def _special(a: Table) -> Iterator[Table]:
    """Orthonormal columns or rows, projections, a reflection, and some small numbers."""
    rows, columns = len(a), len(a[0])
    if rows == columns == 1:
        yield from ([[x]] for x in (a[0][0] % 3 - 1, 2, -2, 3, -3, 1, -1, 4, -4, 5, 0))
        return
    if rows >= columns:
        yield tables.orthonormal(a)
    else:
        yield tables.transpose(tables.orthonormal(tables.transpose(a)))
    if rows == columns:
        b = [row[: (rows + 1) // 2] for row in a]
        for c in a[: len(b[0])], tables.transpose(b):
            projection = tables.multiply(
                b, tables.multiply(tables.inverse(tables.multiply(c, b)), c)
            )
            yield projection
            yield tables.add(tables.identity(rows, rows), tables.scale(-2, projection))


def _directions(unknown: Node, a: Table) -> Iterator[Table]:
    for i, j in product(range(len(a)), range(len(a[0]))):
        if unknown.op == "matrix" or i == j or (unknown.op == "symmetric" and i < j):
            direction: Table = tables.table(len(a), len(a[0]), lambda m, n: 0)
            direction[i][j] = 1
            if unknown.op == "symmetric":
                direction[j][i] = 1
            yield direction


def _solved(point: Point, chosen: Sequence[Node], premises: list[Relation]) -> list[Table]:
    """Values that meet premises which are linear in them. Entries left free keep their draws."""
    cases = [(x, local) for x in premises for local in index_choices(point, *x.sides)]

    def misses() -> list[Any]:
        pairs = ([flat(point.value(side, local)) for side in x.sides] for x, local in cases)
        return [x - y for a, b in pairs for x, y in zip(a, b, strict=True)]

    values, start = [point.draw(unknown) for unknown in chosen], misses()
    moves = [(k, step) for k, x in enumerate(chosen) for step in _directions(x, values[k])]
    effects = []
    for k, step in moves:
        point.set(chosen[k], tables.add(values[k], step))
        effects.append([x - y for x, y in zip(misses(), start, strict=True)])
        point.set(chosen[k], values[k])
    system = tables.transpose([*effects, [-x for x in start]])
    rows, pivots, _ = tables.echelon(system, STEP if point.rounded else 0)
    if len(moves) in pivots:
        raise ArithmeticError("no solution")
    for row, pivot in zip(rows, pivots, strict=False):
        k, step = moves[pivot]
        values[k] = tables.add(values[k], tables.scale(tables.exact(row[-1]), step))
    return values
