"""Polynomials in matrices: each maps words (products of letters, I if empty) to sympy scalars."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import sympy as sp

from lsq_checker.tree import Node, transpose
from lsq_checker.work import Undecided

ONE = sp.S.One  # A letter is a Node whose sizes are sympy's.
Word = tuple[Node, ...]
Poly = dict[Word, Any]


class Atom(sp.Function):
    """A trace, an entry or a determinant: its place in ``Polynomials.met``, then its indices."""

    is_real = True


def bare(letter: Node) -> Node:
    return letter.args[0] if letter.op == "transpose" else letter


def add(*polys: Poly) -> Poly:
    total: Poly = {}
    for poly in polys:
        total |= {word: total[word] + c if word in total else c for word, c in poly.items()}
    return {word: c for word, c in total.items() if c is not sp.S.Zero}


def tidy(poly: Poly) -> Poly:
    return add({word: c if c.is_Number else sp.cancel(c) for word, c in poly.items()})


def turns(word: Word) -> list[Word]:
    return [word[i:] + word[:i] for i in range(len(word))]


class Polynomials:
    """Arithmetic, under rules that rewrite a word as smaller ones, such as A A⁻¹ → I."""

    def __init__(self, by_entries: bool) -> None:
        self.by_entries = by_entries  # Whether whatever has a fixed size is written out in full.
        self.met: dict[Any, int] = {}  # The letters and atoms, numbered as they came.
        self.rules: dict[Word, Poly] = {}
        self.inverted: dict[Node, Poly] = {}  # What each inverse letter is the inverse of.
        self.flips: dict[Node, Node] = {}
        self.ranges: set[tuple[Any, Any]] = set()  # Each index seen, with a size that it is below.
        self.relations: list[Any] = []  # Scalars that are known to be zero.
        self.put_off: list[Poly] | None = None  # Equations that wait, as they need a division.
        self.divisors: list[Any] = []  # Scalars by which an equation was divided.

    def order(self, word: tuple[Any, ...]) -> list[int]:
        return [len(word), *[self.met.setdefault(x, len(self.met)) for x in word]]

    def times(self, *polys: Poly) -> Poly:
        return reduce(lambda a, b: add(*self._products(a, b)), polys, {(): ONE})

    def _products(self, a: Poly, b: Poly) -> Iterator[Poly]:
        for u, c in a.items():
            rows = [i for i, x in enumerate(u) if x.shape[0] is ONE]
            for v, d in b.items():
                if rows and (ends := [j + 1 for j, x in enumerate(v) if x.shape[1] is ONE]):
                    i, j = rows[0], ends[0]  # A row and then a column make a scalar.
                    yield {u[:i] + v[j:]: c * d * self.close(u[i:] + v[:j])}
                else:
                    yield {u + v: d if c is ONE else c if d is ONE else c * d}

    def minus(self, a: Poly, b: Poly) -> Poly:
        return add(a, {word: -c for word, c in b.items()})

    def flip(self, word: Word) -> Word:
        """The transpose."""
        for x in word:
            if x not in self.flips and x.op == "inverse":
                self.flips[x] = self.inverse(self.transposed(self.inverted[x]), x.shape[0])
            elif x not in self.flips:
                own = x.op in ("symmetric", "diagonal")
                if own:
                    self.flips[x] = x
                else:
                    self.flips[x] = transpose(x) if x is bare(x) else bare(x)
        return tuple([self.flips[x] for x in reversed(word)])

    def transposed(self, poly: Poly) -> Poly:
        return {self.flip(word): c for word, c in poly.items()}

    def unit(self, index: Any, size: Any) -> Word:
        self.ranges.add((index, size))
        return () if size is ONE else (Node("unit", shape=(size, ONE), value=index),)

    def letter(self, node: Node) -> Node:
        """Meet a letter, and learn what its kind says of it."""
        if node not in self.met:
            self.order((node,))
            for x in list(self.met) if node.op == "diagonal" else []:
                if isinstance(x, Node) and (x.op, x.shape) == (node.op, node.shape):
                    self.learn({(node, x): ONE}, {(x, node): ONE})
            if node.op == "orthonormal":
                self.learn({(transpose(node), node): ONE}, {(): ONE})
                if node.shape[0] == node.shape[1]:
                    self.learn({(node, transpose(node)): ONE}, {(): ONE})
        return node

    def frozen(self, poly: Poly) -> frozenset[tuple[Word, Any]]:
        """The polynomial as part of a letter or an atom, where no sum could see its index."""
        indices = [bare(x).value for word in poly for x in word if bare(x).op == "unit"]
        if sp.Tuple(*poly.values(), *indices).has(sp.Dummy):
            raise Undecided("a sum's index is inside an inverse or a determinant")
        return frozenset(poly.items())

    def inverse(self, poly: Poly, size: Any) -> Node:
        op = "diagonal" if all(x.op == "diagonal" for word in poly for x in word) else "inverse"
        letter = self.letter(Node(op, shape=(size, size), value=self.frozen(poly)))
        if letter not in self.inverted:
            self.inverted[letter] = poly
            self.learn(self.times({(letter,): ONE}, poly), {(): ONE})
            self.learn(self.times(poly, {(letter,): ONE}), {(): ONE})
            self.flip((letter,))
        return letter

    def pseudo_inverse(self, poly: Poly, shape: tuple[Any, Any]) -> Poly:
        """A new letter G, with Penrose's four equations. That of Aᵀ is the transpose of G."""
        flipped = self.transposed(poly)
        other = Node("pseudo-inverse", shape=shape[::-1], value=self.frozen(flipped))
        if other in self.met and flipped != poly:
            return {self.flip((other,)): ONE}
        letter = Node("pseudo-inverse", shape=shape, value=self.frozen(poly))
        g: Poly = {(letter,): ONE}
        if letter not in self.met:
            self.letter(letter)
            if flipped == poly:
                self.flips[letter] = letter
            ag, ga = self.times(poly, g), self.times(g, poly)
            self.assume(self.times(ag, poly), poly)
            self.assume(self.times(ga, g), g)
            self.assume(ag, self.transposed(ag))
            self.assume(ga, self.transposed(ga))
        return g

    def close(self, word: Word, size: Any = ONE) -> Any:
        """The trace of a word of this size. That of a row times a column is their product."""
        if not word:
            return size
        rows = [i for i, x in enumerate(word) if x.shape[0] is ONE]
        if rows not in ([], [0]):
            ends = zip(rows, [*rows[1:], len(word) + rows[0]], strict=True)
            return sp.Mul(*(self.close((word + word)[i:j]) for i, j in ends))
        a, b, between = bare(word[0]), bare(word[-1]), [bare(x) for x in word[1:-1]]
        if not between and {a.op, b.op} in ({"number"}, {"number", "unit"}):  # Vectors of ones.
            return a.shape[0] if a is b else ONE
        plain = a.op == b.op == "unit" and all(x.op == "diagonal" for x in between)
        if plain and (a is not b or len(between) != 1):
            picked = (self.close((word[0], x, a)) for x in between)
            return sp.KroneckerDelta(a.value, b.value) * sp.Mul(*picked)
        best, *others = self._spellings(word)
        for spelling in best, *others:
            for before, rule, after in self._matches(spelling):
                words = {before + w + after: c for w, c in rule.items()}
                if len(words) == 1 and (w := next(iter(words))) and self._spellings(w)[0] == best:
                    if words[w] == -1:  # It is its own negative, as xᵀAx is if Aᵀ = -A.
                        return sp.S.Zero
                elif all(self._key(self._spellings(w)[0]) < self._key(best) for w in words if w):
                    return self.trace(words, spelling[0].shape[0])
        blank, indices = self._without_indices(best)
        return Atom(self.order((blank,))[1], *indices)

    def trace(self, poly: Poly, size: Any) -> Any:
        return sp.Add(*(c * self.close(word, size) for word, c in poly.items()))

    def _spellings(self, word: Word) -> list[Word]:
        """The words with the same trace, the smallest first."""
        both = [word, self.flip(word)]
        return sorted(both if word[0].shape[0] is ONE else sum(map(turns, both), []), key=self._key)

    def _key(self, word: Word) -> tuple[Any, ...]:
        blank, indices = self._without_indices(word)
        return self.order(blank), [*map(sp.default_sort_key, indices)]

    def _without_indices(self, word: Word) -> tuple[Word, list[Any]]:
        blank = (Node("unit", shape=x.shape) if bare(x).op == "unit" else x for x in word)
        return tuple(blank), [bare(x).value for x in word if bare(x).op == "unit"]

    def meaning(self, atom: Atom) -> Any:
        """The word whose trace it is, or the node that holds a determinant's polynomial."""
        found, indices = list(self.met)[atom.args[0]], iter(atom.args[1:])
        if isinstance(found, Node):
            return found
        word: Word = ()
        for x in found:
            if x.op != "unit":
                word += (x,)
            elif x.shape[0] is ONE:
                word += self.flip(self.unit(next(indices), x.shape[1]))
            else:
                word += self.unit(next(indices), x.shape[0])
        return word

    def _matches(self, word: Word) -> Iterator[tuple[Word, Poly, Word]]:
        for n in sorted({*map(len, self.rules)}):
            for i in range(len(word) - n + 1):
                if word[i : i + n] in self.rules:
                    yield word[:i], self.rules[word[i : i + n]], word[i + n :]

    def rewrite(self, poly: Poly) -> Poly:
        """Apply the rules until none applies."""
        while found := {w: match for w in poly if (match := next(self._matches(w), None))}:
            new = (self.times({a: poly[w]}, rule, {b: ONE}) for w, (a, rule, b) in found.items())
            poly = add({w: c for w, c in poly.items() if w not in found}, *new)
        return poly

    def learn(self, left: Poly, right: Poly) -> None:
        """Make a rule of an equation, by solving it for its largest word."""
        poly = tidy(self.rewrite(self.minus(left, right)))
        lead = max(poly, key=self.order, default=())
        if lead and self.put_off is not None and not poly[lead].is_nonzero:
            self.put_off.append(poly)
        elif lead:
            self.rules[lead] = tidy({w: -c / poly[lead] for w, c in poly.items() if w != lead})
            if not poly[lead].is_Number:
                self.divisors.append(poly[lead])
        elif poly:
            self.relations.append(poly[()])

    def assume(self, left: Poly, right: Poly) -> None:
        """Learn an equation and its transpose."""
        self.learn(left, right)
        self.learn(self.transposed(left), self.transposed(right))

    def consequences(self, longest: int, tried: set[Any]) -> None:
        """Buchberger's step: a word that can be rewritten in two ways gives a new equation."""
        letters = (x for x in self.met if isinstance(x, Node))
        columns = [(x,) for x in letters if x.shape[1] is ONE and x.op != "unit"]
        for u, rule in list(self.rules.items()):
            around: list[tuple[Word, Word]] = [((), ())]
            around += [((), v[n:]) for v in self.rules for n in range(1, len(v)) if u[-n:] == v[:n]]
            around += [((), v) for v in columns if u[-1].shape == v[0].shape[::-1]]
            around += [(self.flip(v), ()) for v in columns if u[0].shape == v[0].shape]
            for a, b in around:
                if len(a + u + b) <= longest and (a, u, b) not in tried:
                    tried.add((a, u, b))
                    ours = self.times({a: ONE}, rule, {b: ONE})
                    for start, other, end in [(a, {u: ONE}, b), *self._matches(a + u + b)]:
                        self.learn(ours, self.times({start: ONE}, other, {end: ONE}))
