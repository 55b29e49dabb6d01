"""Look for numbers that meet a claim's premises and break it, the smallest first."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Context, Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import islice, permutations
from typing import Any, NamedTuple

from lsq_checker import tree
from lsq_checker.claims import Claim, Relation
from lsq_checker.sizes import ONE, SCALAR, Symbol
from lsq_checker.work import EFFORT, Undecided

from .points import Local, Point, accepts
from .premises import holds, index_choices, satisfy
from .tables import Table, flat

_SMALL = (-1, 0, 1, 2, 3)
_WIDE = (*range(-9, 0), *range(1, 10))
_GENTLE = (-2, -1, 1, 2, Fraction(1, 2), Fraction(-3, 2))  # Keeps exp from overflowing.
_POSITIVE = (1, 2, 3, Fraction(1, 2))
_SMOOTH = ("exp", "log", "delta")
_CHANCES = tuple(Fraction(k, 8) for k in range(1, 8))


class Trial(NamedTuple):
    point: Point
    local: Local  # The free indices.
    left: Table
    right: Table


class Counterexample(NamedTuple):
    """The values of the names and of the two sides, with each entry as text."""

    values: dict[str, list[list[str]]]
    left: list[list[str]]
    right: list[list[str]]

    def __str__(self) -> str:
        values = ", ".join(f"{name} = {_inline(rows)}" for name, rows in self.values.items())
        setting = f"With {values}, the" if values else "The"
        left, right = _inline(self.left), _inline(self.right)
        return f"{setting} left side is {left} and the right side is {right}."


class Unsatisfied(Undecided):
    """No numbers were found that meet the premises."""


@lru_cache(maxsize=400)
def point_at(
    sizes: tuple[tuple[Symbol, int], ...], pool: tuple[Any, ...], seed: int, *premises: Relation
) -> Point | None:
    """Kept, since the lines of one derivation share their premises and most of their parts."""
    point = Point(dict(sizes), pool, seed)
    with suppress(ArithmeticError):
        if satisfy(point, premises):
            return point
    return None


def _size_choices(count: int, small: bool) -> list[list[int]]:
    if small:
        tall = [[n + 1, *[n] * count][:count] for n in (1, 2)]
        return [[1] * count, [1] * count, tall[0], [2] * count, [2] * count, tall[1]]
    ample = list(range(count + 1, 1, -1))
    others = map(list, islice(permutations(ample), 1, 5))
    return [ample, ample[::-1], [2 * n - 2 for n in ample], *others, ample, ample]


def points(claim: Claim, small: bool) -> Iterator[list[Trial]]:
    """Both sides at each choice of sizes where they exist: up to 3 if small, or else unequal."""
    symbols = tree.sizes(*claim.nodes)
    curved = any(x.op == "call" and x.value != "sqrt" for x in tree.walk(*claim.nodes))
    if small:
        pools: list[tuple[Any, ...]] = [_SMALL, _CHANCES] if curved else [_SMALL]
        if claim.relation.sign == ">":  # Its sides are most often equal where there are zeros.
            pools = [(0, 1), (0, 0, 1, -1), *pools]
    elif curved:
        pools = [_GENTLE, _GENTLE, _POSITIVE, _CHANCES, _CHANCES, _WIDE]
    else:
        pools = [_WIDE, _WIDE, _WIDE, _POSITIVE, _CHANCES]
    for k, choice in enumerate(_size_choices(len(symbols), small)):
        sizes = tuple((s, _nearest(s, n)) for s, n in zip(symbols, choice, strict=True))
        for attempt, pool in enumerate(pools):
            if point := point_at(sizes, pool, 11 * k + attempt, *claim.premises):
                if len(point.known) > 5000:
                    point.known = {}
                with suppress(ArithmeticError):
                    yield _trials(point, claim)
                    break


def _nearest(symbol: Symbol, size: int) -> int:
    return next((n for n in range(size, size + 9) if accepts(symbol, n)), 0)


def _trials(point: Point, claim: Claim) -> list[Trial]:
    """At a few choices of the free indices, the first with them all equal."""
    for inverse in claim.inverses:
        point.value(inverse)
    if claim.premises or claim.relation.sign == ">":
        _refuse_zeros(point, claim)
    choices = list(islice(index_choices(point, *claim.relation.sides), 500))
    if len(choices) > 5:
        choices[1:] = random.Random(point.seed).sample(choices[1:], 4)
    trials = []
    for local in choices:
        places = dict(local)
        if all(places.get(i.value, -1) != places.get(j.value, -2) for i, j in claim.apart):
            left, right = (point.value(side, local) for side in claim.relation.sides)
            trials.append(Trial(point, local, left, right))
    if not trials:
        raise ArithmeticError("the indices cannot differ at these sizes")
    return trials


def _refuse_zeros(point: Point, claim: Claim) -> None:
    """Nobody who cancels β from an equation means β = 0, nor v = 0 in vᵀAv > 0."""
    if claim.relation.sign == ">":
        tacit = [x for x in tree.unknowns(*claim.relation.sides) if x.op == "matrix"]
        tacit = [x for x in tacit if x.shape[1] is ONE]
    else:
        tacit = [x for x in tree.unknowns(*claim.nodes) if x.value not in claim.relation.symbols]
        tacit = [x for x in tacit if x.shape == SCALAR]
    if any(not any(flat(point.draw(unknown))) for unknown in tacit):
        raise ArithmeticError("a zero that was not meant")


@lru_cache(maxsize=2000)
def counterexample(claim: Claim) -> Counterexample | None:
    """The smallest found, or None if the claim held at every point, unequal sizes among them."""
    EFFORT.begin_claim()
    # A smooth identity that fails anywhere fails almost everywhere. Other claims have corners.
    is_smooth = claim.relation.sign == "=" and not claim.premises
    for part in tree.walk(*claim.nodes):
        is_smooth &= part.op != "pseudo-inverse" and (part.op != "call" or part.value in _SMOOTH)
    small = islice(points(claim, small=True), 6)
    if not is_smooth and (failure := _first_failure(claim, small)):
        return _written(failure, claim)
    tried = False
    for trials in islice(points(claim, small=False), 3):
        if failure := _first_failure(claim, [trials]):
            return _written(_first_failure(claim, small) or failure, claim)
        tried = True
    if tried:
        return None
    if failure := _first_failure(claim, small):
        return _written(failure, claim)
    if claim.premises and not satisfiable(claim.premises):
        raise Unsatisfied("no numbers were found that meet the premises, which may contradict")
    raise Undecided("an inverse, entry or function had no value at the unequal sizes tried")


def _first_failure(claim: Claim, found: Iterable[list[Trial]]) -> Trial | None:
    trials = (trial for at_one_point in found for trial in at_one_point)
    return next((x for x in trials if not holds(x.point, claim.relation, x.local)), None)


def satisfiable(premises: tuple[Relation, ...]) -> bool:
    EFFORT.begin_claim()
    symbols = tree.sizes(*(side for premise in premises for side in premise.sides))
    for k, choice in enumerate(_size_choices(len(symbols), small=False)):
        sizes = tuple(zip(symbols, choice, strict=True))
        if any(point_at(sizes, x, 11 * k, *premises) for x in (_WIDE, _GENTLE, _CHANCES)):
            return True
    return False


def _written(trial: Trial, claim: Claim) -> Counterexample:
    point, parts = trial.point, tree.walk(*claim.nodes)
    values: dict[str, Table] = {x.name: [[n]] for x, n in (*point.sizes.items(), *trial.local)}
    for unknown in sorted(set(parts) & point.values.keys(), key=lambda x: x.value.name):
        values[unknown.value.name] = point.values[unknown]
    families = {part.value for part in parts if part.op == "indexed"}
    for key, value in point.values.items():
        if isinstance(key, tuple) and key[0] in families:
            values[f"{key[0].name}({', '.join(map(str, key[1:]))})"] = value
    shown = {name: _texts(value) for name, value in values.items()}
    return Counterexample(shown, _texts(trial.left), _texts(trial.right))


def _texts(a: Table) -> list[list[str]]:
    def short(x: Any) -> str:
        near = Fraction(x).limit_denominator(10_000)
        if abs(x - near) * 10**30 < 1 and abs(x) < 10**25:
            return str(near)
        return str(Context(prec=12).divide(Decimal(x.numerator), Decimal(x.denominator)))

    return [[short(x) for x in row] for row in a]


def _inline(rows: list[list[str]]) -> str:
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
