"""Judge one equation. A tick needs both the numbers to agree and the algebra to prove it."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice, permutations
from typing import Any

import sympy as sp

from lsq_checker.algebra.prover import Algebra
from lsq_checker.numbers.points import Point, Table, allowed

from . import tree
from .tree import Node, ShapeError, number
from .work import Budget, Undecided

_SMALL, _WIDE = (-1, 0, 1, 2, 3), (*range(-9, 0), *range(1, 10))
_SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")


def judge(left: Node, right: Node, budget: Budget) -> tuple[str, str]:
    """The verdict, and the reason for it unless it is "proved"."""
    try:
        sides = tree.alike(left, right, "the left side is {} and the right side is {}")
        left, right = (tree.sized(side, sp.Symbol("N")) for side in sides)
        if counterexample := budget.run(lambda: _cross_check(left, right)):
            with suppress(Undecided):
                counterexample += budget.run(lambda: _slip(left, right), 500_000)
            return "false", f"The two sides differ. {counterexample}"
    except (ShapeError, Undecided) as reason:
        return refusal(reason)
    parts = tree.walk(left, right)
    fixed = any(x.op == "sum" or any(n.is_Integer and n > 1 for n in x.shape) for x in parts)
    for by_entries in (False, True)[: 1 + fixed]:
        with suppress(Undecided):
            if budget.run(partial(Algebra(by_entries).proves, left, right)):
                return "proved", ""
    return "undecided", (
        "Undecided: the sides agreed at the exact numbers tried, which is not a proof, "
        "and the algebra found none. Try a smaller step."
    )


def refusal(reason: Exception) -> tuple[str, str]:
    if isinstance(reason, ShapeError):
        return "shapes", f"The shapes do not fit: {reason}."
    return "undecided", f"Undecided: {reason}. No exact numbers could confirm or refute it."


def trials(left: Node, right: Node, small: bool) -> Iterator[tuple[Point, Table, Table]]:
    """Both sides at each choice of sizes where they exist: 1 and 2 if small, or else unequal."""
    symbols = tree.sizes(left, right)
    ample = range(len(symbols) + 1, 1, -1)
    unequal = [ample, ample[::-1], [2 * n - 2 for n in ample], *islice(permutations(ample), 1, 5)]
    for k, choice in enumerate([[n] * len(symbols) for n in (1, 1, 2, 2)] if small else unequal):
        nearest = (allowed(s, range(n, n + 9)) for s, n in zip(symbols, choice, strict=True))
        sizes = {s: min(found, default=0) for s, found in zip(symbols, nearest, strict=True)}
        for attempt in range(1 if small else 6):
            pool = _SMALL if small else _WIDE if attempt < 3 else (*_SMALL[2:], Fraction(1, 2))
            point = Point(sizes, pool, seed=10 * k + attempt)
            with suppress(ArithmeticError):
                yield point, point.value(left, {}), point.value(right, {})
                break


def _differ(point: Point, a: Table, b: Table) -> bool:
    pairs = zip(sum(a, []), sum(b, []), strict=True)
    return any(abs(x - y) * 10**20 > point.rounded * (1 + abs(x)) for x, y in pairs)


def _cross_check(left: Node, right: Node) -> str:
    """A counterexample in words, the smallest found, or nothing if all the numbers agree."""
    tried = False
    for small in True, False:
        for point, a, b in islice(trials(left, right, small), 4):
            if _differ(point, a, b):
                values = ", ".join(f"{_label(key)} = {_show(x)}" for key, x in point.values.items())
                setting = f"With {values}, the" if values else "The"
                return f"{setting} left side is {_show(a)} and the right side is {_show(b)}."
            tried = not small
    if not tried:
        raise Undecided("an inverse, entry or function had no value at the unequal sizes tried")
    return ""


def _label(key: Any) -> str:
    return str(key.value if isinstance(key, Node) else key[0](*key[1:])).replace("[](", "(")


def _show(a: Table) -> str:
    def short(x: Any) -> str:
        near = Fraction(x).limit_denominator(10_000)
        return str(near if abs(x - near) * 10**30 < 1 and abs(x) < 10**25 else sp.N(x, 12))

    rows = [", ".join(map(short, row)) for row in a]
    return rows[0] if len(a) == len(a[0]) == 1 else f"[[{'], ['.join(rows)}]]"


def _edits(node: Node, scale: bool = True) -> Iterator[tuple[str, Node]]:
    """The trees that are one common slip away."""
    for slip, c in [("a sign", -1), ("a factor of 2", 2), ("a factor of 2", "1/2")] * scale:
        yield slip, tree.times(number(c), node)
    if node.shape[0] == node.shape[1] != 1:
        yield "a transpose", tree.transpose(node)
    args = node.args
    if node.op == "times" and all(x.shape == node.shape for x in args):
        yield "the order of a product", node.over(*reversed(args))
    for k, arg in enumerate(args[:1] if node.op == "derivative" else args):
        before, after = args[:k], args[k + 1 :]
        if node.op == "times" and after and after[0].shape == arg.shape == arg.shape[::-1]:
            yield "the order of a product", node.over(*before, after[0], arg, *after[1:])
        for slip, edited in _edits(arg, node.op == "add"):
            yield slip, node.over(*before, edited, *after)


def _slip(left: Node, right: Node) -> str:
    found = list(islice(trials(left, right, small=False), 2))
    for slip, edited in _edits(right) if any(_differ(*trial) for trial in found) else ():
        with suppress(ArithmeticError):
            if not any(_differ(point, a, point.value(edited, {})) for point, a, _ in found):
                return f" Look for a slip in {slip}."
    return ""


def scope(*sides: Node, given: str = "") -> str:
    """What a proof covers, and what it took for granted."""
    parts, sizes = tree.walk(*sides), tree.sizes(*sides)
    indices = [*sizes, *(x.value for x in parts if x.op == "sum")]
    symbols = [x.value for x in parts if x.op == "symbol" and x.value not in indices]
    if given or sizes:
        found = [given or "for all " + ", ".join(map(str, sizes))]
    elif not any(isinstance(x.value, sp.Symbol) or x.op == "indexed" for x in parts):
        found = ["for these numbers, in exact arithmetic"]
    elif any(x.shape != tree.SCALAR for x in parts):
        found = ["for matrices of these sizes, whatever their entries"]
    else:
        found = ["for all values of the symbols"]
    for symbol in sorted(symbols, key=str):
        facts = [sign for sign in _SIGNS if getattr(symbol, f"is_{sign}")][:1]
        facts += ["whole"] if symbol.is_integer else ["real"] * bool(symbol.is_real and not facts)
        found += [f"with {sp.pretty(symbol, use_unicode=True)} {' and '.join(facts)}"] * bool(facts)
    kinds = [x for x in parts if x.op in ("symmetric", "diagonal", "orthonormal")]
    found += [f"with {x.value} {x.op}" for x in kinds]
    inverses = [x for x in parts if x.op == "inverse" and x.args[0].op != "number"]
    if any(x.shape != tree.SCALAR for x in inverses):
        found.append("provided each inverse exists")
    if {"determinant", "derivative"} <= {x.op for x in parts}:
        found.append("where no determinant is zero")
    partly = (x.shape == tree.SCALAR for x in inverses)
    if any(partly) or any(x.value in (sp.log, sp.Pow, sp.sqrt) for x in parts):
        found.append("wherever both sides are defined")
    return ", ".join(found)
