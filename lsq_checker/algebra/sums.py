"""Sums over an index. Most come down to one rule: the sum of eᵢeᵢᵀ is the identity."""

from itertools import permutations, product
from typing import Any

import sympy as sp

from lsq_checker.tree import Node, number, transpose

from .polynomials import ONE, Atom, Poly, Polynomials, Word, add, bare, turns
from .rational import terms

Limits = dict[Any, tuple[Any, Any]]
_ANY = sp.Dummy("any")
_HOLE = Node("hole", shape=(_ANY, _ANY))  # A word is the trace of word·hole, with the hole cut out.


class Pending(sp.Function):
    """A factor that says "this term is summed over this index, between these limits".

    It stands in a sum of matrices that has no closed form, such as that of exp(aₙ) eₙ, until a
    product takes the index out of the word.
    """


def is_pending(poly: Poly) -> bool:
    return any(not c.is_Number and c.has(Pending) for c in poly.values())


def _by_marks(c: Any) -> dict[frozenset[Any], Any]:
    """A scalar as a sum of parts, each with the indices that it is still to be summed over."""
    if isinstance(c, Pending):
        return {frozenset([c]): ONE}
    if not c.has(Pending):
        return {frozenset(): c}
    parts = [_by_marks(arg).items() for arg in c.args]
    choices = ([x] for part in parts for x in part) if c.is_Add else product(*parts)
    found: dict[frozenset[Any], Any] = {}
    for choice in choices:
        marks = frozenset().union(*(marks for marks, _ in choice))
        found[marks] = found.get(marks, 0) + sp.Mul(*(factor for _, factor in choice))
    return found


def opened(total: Any) -> tuple[Any, Limits]:
    """The summand and limits of the outermost Σ, over an index that nothing else uses."""
    (*inner, (index, low, high)), fresh = total.limits, sp.Dummy(integer=True)
    body = sp.Sum(total.function, *inner) if inner else total.function
    return body.xreplace({index: fresh}), {fresh: (low, high)}


def _summed(body: Any, places: tuple[Any, ...], names: dict[Any, Any]) -> Any:
    return sp.Sum(body, *((names[x], *x[:2]) for x in places)) if places else body


class Sums(Polynomials):
    """An entry A[i,j] is eᵢᵀ A eⱼ, so a sum joins the words on either side of its index."""

    def refreshed(self, c: Any) -> Any:
        """A scalar, with its traces and sums brought to normal form again."""
        if isinstance(c, Atom):
            return self.close(self.meaning(c))
        if isinstance(c, sp.Sum):
            body, limits = opened(c)
            return self.total({(): self.refreshed(body)}, limits).get((), sp.S.Zero)
        return c.func(*map(self.refreshed, c.args)) if c.args else c

    def _at(self, c: Any, word: Word, index: Any, value: Any) -> Poly:
        def moved(x: Node) -> Node:
            if x.op == "transpose":
                return transpose(moved(bare(x)))
            return self.unit(x.value.subs(index, value), x.shape[0])[0] if x.op == "unit" else x

        return {tuple(map(moved, word)): self.refreshed(c.xreplace({index: value}))}

    def total(self, poly: Poly, limits: Limits) -> Poly:
        """The sum over these indices, and over any that were pending."""
        if not limits and not is_pending(poly):
            return poly
        parts = []
        for word, c in poly.items():
            for marks, summand in _by_marks(c).items():
                ranges = limits | {mark.args[0]: mark.args[1:] for mark in sorted(marks, key=str)}
                parts += [self._total(term, word, ranges) for term in terms(summand)]
        return add(*parts)

    def gathered(self, c: Any) -> Any:
        """A scalar, with its sums over one range put under one Σ, where their terms may cancel."""
        groups: dict[tuple[Any, ...], list[Any]] = {}
        names: dict[Any, Any] = {}
        for term in sp.Add.make_args(sp.expand_mul(c)):
            sums, others = sp.sift(sp.Mul.make_args(term), lambda x: x.func is sp.Sum, binary=True)
            key: list[tuple[Any, ...]] = []
            for part in sums:
                renamed = {}
                for index, *ends in part.limits:
                    place = (*ends, sum(list(x[:2]) == ends for x in key))
                    renamed[index] = names.setdefault(place, sp.Dummy(integer=True))
                    key.append(place)
                others.append(part.function.xreplace(renamed))
            groups.setdefault(tuple(sorted(key, key=str)), []).append(sp.Mul(*others))
        return sp.Add(*(_summed(sp.Add(*xs), key, names) for key, xs in groups.items()))

    def _total(self, term: Any, word: Word, limits: Limits) -> Poly:
        if not limits or term == 0:
            return add({word: term})
        constant, moving = term.as_independent(*limits, as_Add=False)
        powers = [factor.as_base_exp() for factor in sp.Mul.make_args(moving)]
        factors = [x for b, n in powers for x in ([b] * n if n.is_Integer and n > 0 else [b**n])]
        for k, x in enumerate(factors):
            if isinstance(x, sp.Sum) and not sp.Tuple(*x.limits).has(*limits):
                body, inner = opened(x)
                term = sp.Mul(constant, *factors[:k], self.refreshed(body), *factors[k + 1 :])
                return self.total({word: term}, limits | inner)
        indices = sp.Tuple(*(bare(x).value for x in word if bare(x).op == "unit"))
        for i, (low, high) in limits.items():
            rest = {j: ends for j, ends in limits.items() if j != i}
            if not moving.has(i) and not indices.has(i):
                return self.total({word: term * (high - low + 1)}, rest)
            if self.by_entries and low.is_Integer and high.is_Integer:
                steps = (self._at(term, word, i, sp.S(k)) for k in range(low, high + 1))
                return self.total(add(*steps), rest)
            deltas = (x.args for x in factors if isinstance(x, sp.KroneckerDelta) and i in x.args)
            for j in (a + b - i for a, b in deltas):  # Only the term i = j is left, if any.
                if not j.has(i) and (limits.get(j) == (low, high) or self._within(j, low, high)):
                    return self.total(self._at(term, word, i, j), rest)
            if low == 0 and (joined := self._contract(factors, word, i, high + 1)) is not None:
                return self.total(self.times({(): constant}, joined), rest)
        if indices.has(*limits):
            return {word: term * sp.Mul(*(Pending(i, *ends) for i, ends in limits.items()))}
        # What is left gets one spelling, whatever the order and names of its indices.
        names = sp.numbered_symbols(" ", exclude=moving.atoms(sp.Symbol), integer=True)
        unused, spellings = [next(names) for _ in limits], []
        for order in permutations(limits):
            new = dict(zip(order, unused, strict=True))
            spellings.append(sp.Sum(moving.xreplace(new), *((new[i], *limits[i]) for i in order)))
        return {word: constant * min(spellings, key=sp.default_sort_key)}

    def _within(self, j: Any, low: Any, high: Any) -> bool:
        plainly = j.is_integer and (j - low).is_nonnegative and (high - j).is_nonnegative
        return bool(plainly) or (low == 0 and (j, high + 1) in self.ranges)

    def _contract(self, factors: list[Any], word: Word, index: Any, size: Any) -> Poly | None:
        """Sum (a eᵢ)(eᵢᵀ b) to a b, if i runs over a whole side and appears in no other way."""
        unit = Node("unit", shape=(size, ONE), value=index)
        kept = sp.Mul(*(x for x in factors if not (isinstance(x, Atom) and x.has(index))))
        loops = [self.meaning(x) for x in factors if isinstance(x, Atom) and x.has(index)]
        if unit in map(bare, word):
            loops, word = [*loops, (*word, _HOLE)], ()
        others = (x.value for x in map(bare, sum(loops, word)) if x.op == "unit" and x is not unit)
        if sp.Tuple(kept, *others).has(index):
            return None
        rows = [self._before(loop, unit) for loop in loops]
        weights = [w for w in rows if bare(w[0]) is unit and [x.op for x in w[1:]] == ["diagonal"]]
        between = tuple(row[1] for row in weights)
        match [row for row in rows if row not in weights]:
            case []:
                joined = between
            case [a] if bare(a[0]) is unit:
                joined = a[1:] + between
            case [a]:
                joined = (*a, *between, number(1, unit.shape))
            case [a, b] if unit not in (bare(a[0]), bare(b[0])):
                joined = a + between + self.flip(b)
            case _:
                return None
        if _HOLE in map(bare, joined):
            letters: list[Poly] = [{(x,): ONE} for x in self._before(joined, _HOLE)]
            return self.times({(): kept}, *letters)
        return {word: kept * self.close(joined, size)}

    def _before(self, loop: Word, last: Node) -> Word:
        """The rest of the loop, once it is turned and transposed to end in this letter."""
        return next(w[:-1] for w in turns(loop) + turns(self.flip(loop)) if w[-1] is last)
