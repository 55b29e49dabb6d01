"""Prove a claim: learn its premises as rules, and bring the difference of its sides to zero."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import sympy as sp

from lsq_checker import sizes, tree
from lsq_checker.claims import Claim, Relation, for_every_index
from lsq_checker.tree import Node
from lsq_checker.work import Budget, Undecided

from . import rational
from .normal import NormalForms, in_sympy, length, scalar
from .polynomials import ONE, Atom, Poly
from .signs import Signs, gap_of_squares
from .slopes import differentiated
from .sums import is_pending


def prove(claim: Claim, budget: Budget) -> list[str] | None:
    """The scalars that a proof divided by, in words, or None if no proof was found."""
    try:
        claim = budget.run(lambda: _prepared(claim))
    except Undecided:
        return None
    for algebra in _ways(claim):
        with suppress(Undecided):
            if budget.run(partial(algebra.proves, claim)):
                return algebra.provisos()
    return None


def _ways(claim: Claim) -> Iterator["Algebra"]:
    parts = tree.walk(*claim.nodes)
    ops = {part.op for part in parts}
    yield Algebra()
    if "diag" in ops or {"sum", "inverse"} <= ops:
        yield Algebra(opaque=True)
    limits = [part.args[2] for part in parts if part.op == "sum"]
    fixed = any(not n.symbols and n is not sizes.ONE for part in parts for n in part.shape)
    if fixed or any(not limit.symbols for limit in limits):
        yield Algebra(by_entries=True)


def _prepared(claim: Claim) -> Claim:
    """With its derivatives worked out, and only then each premise such as W = ... put in."""
    claim = claim.replaced({node: differentiated(node) for node in claim.nodes})
    for k in range(len(claim.premises)):
        left, right, sign = claim.premises[k]
        for name, value in (left, right), (right, left):
            lone = name.op in ("symbol", "matrix") and not name.value.facts
            if (
                sign == "="
                and lone
                and name.value not in value.symbols
                and not tree.free_indices(value)
            ):
                claim = claim.replaced({name: value})
                break
    return claim._replace(premises=tuple(x for x in claim.premises if x.left is not x.right))


class Algebra(NormalForms):
    def __init__(self, by_entries: bool = False, opaque: bool = False) -> None:
        super().__init__(by_entries, opaque)
        self.nonzero: list[Any] = []  # The factors of whatever is divided by in the claim.
        self.deltas: dict[Any, Any] = {}  # Those that are zero, since their indices differ.
        self.claim = Claim(Relation(tree.number(0), tree.number(0)))

    def proves(self, claim: Claim) -> bool:
        """False means only that no proof was found. The claim has no derivatives and no names."""
        self.claim = claim
        for pair in claim.apart:
            self.deltas[sp.KroneckerDelta(*(in_sympy(index.value) for index in pair))] = sp.S.Zero
        if claim.relation.sign != "=":
            return self._proves_inequality(claim)
        poly = self.difference(claim.relation)
        self._learn_premises(claim)
        tried: set[Any] = set()
        for longest in range(3, 12):
            poly = self.rewrite({word: self.refreshed(c) for word, c in poly.items()})
            poly = {word: c for word, c in poly.items() if not self._vanishes(c)}
            if not poly:
                return True
            if longest in (3, 7, 11) and all(map(self._vanishes_with_work, poly.values())):
                return True
            if longest == 7:
                self._divide()
            self.consequences(longest, tried)
        # The rules of trigonometry, powers and series are sympy's.
        plain = all(x.op != "call" and x.op != "sum" for x in tree.walk(*claim.nodes))
        return not plain and all(sp.simplify(c) == 0 for c in poly.values())

    def _divide(self) -> None:
        """No proof has come without it, so allow division by scalars that might be zero."""
        waiting, self.put_off = self.put_off or [], None
        for poly in waiting:
            self.learn(poly, {})

    def difference(self, relation: Relation) -> Poly:
        """Left minus right. If a sum in it has no closed form, just one arbitrary entry of that."""
        poly = self.minus(*(self.normal(side, {}) for side in relation.sides))
        if not is_pending(poly):
            return poly
        rows, columns = map(length, relation.left.shape)
        row, column = sp.symbols("·row ·column", integer=True)
        before, after = self.flip(self.unit(row, rows)), self.unit(column, columns)
        return self.total(self.times({before: ONE}, poly, {after: ONE}), {})

    def _learn_premises(self, claim: Claim) -> None:
        if not claim.premises:
            return
        self.put_off, self.divisors = [], []
        for node in tree.walk(*claim.nodes):
            if node.op == "inverse" and node.shape == sizes.SCALAR:
                if not tree.free_indices(node):
                    below = scalar(self.normal(node.args[0], {}))
                    self.nonzero += [base for base, _ in rational.factors(below)]
            elif node in claim.inverses:
                self.normal(node, {})
        for premise in claim.premises:
            if premise.sign == "=":
                for form in dict.fromkeys([premise, for_every_index(premise)]):
                    self._learn_premise(form)

    def _learn_premise(self, premise: Relation) -> None:
        if any(side.op == "call" and side.value == "sqrt" for side in premise.sides):
            left, right = (tree.times(side, side) for side in premise.sides)
            premise = Relation(left, right)
        poly = self.difference(premise)
        self.assume(poly, {})
        if (
            len(poly) == 2
            and () in poly
            and len(word := max(poly, key=len)) == 2
            and all(letter.shape[0] == letter.shape[1] for letter in word)
        ):
            self.assume({word[::-1]: poly[word], (): poly[()]}, {})  # AB = I, so BA = I.

    def _vanishes(self, c: Any) -> bool:
        c = rational.numerator(c.xreplace(self.deltas))
        if c == 0 or not self.claim.premises:
            return bool(c == 0)
        relations = [self._reduced(self.refreshed(x)) for x in dict.fromkeys(self.relations)]
        return rational.follows(c, [x for x in relations if x != 0])

    def _reduced(self, relation: Any) -> Any:
        """A scalar that is zero, without the factors that cannot be the reason."""
        kept = []
        wanted = {in_sympy(symbol) for symbol in self.claim.relation.symbols}
        for base, power in rational.factors(rational.numerator(relation)):
            if (
                base.is_Symbol
                and self.put_off is None
                and base not in wanted
                and not base.is_positive
                and len(rational.factors(relation)) > 2
            ):
                self.divisors.append(base)
                continue
            if power > 0 and not base.is_nonzero and not {base, -base} & {*self.nonzero}:
                kept.append(base)
        return rational.numerator(sp.Mul(*kept)) if kept else sp.S.Zero

    def _vanishes_with_work(self, c: Any) -> bool:
        if c.has(sp.log):
            c = self.refreshed(rational.without_logs(c))
            if self._vanishes(c):
                return True
        return bool(c.has(sp.Sum)) and self._vanishes(self.refreshed(self.gathered(c)))

    def _proves_inequality(self, claim: Claim) -> bool:
        signs, strict = Signs(self, claim), claim.relation.sign == ">"
        if signs.settle(claim.relation):
            return True
        if gap := gap_of_squares(claim.relation):
            equation = Relation(claim.relation.left, tree.add(claim.relation.right, gap))
            if signs.settle(Relation(gap, tree.number(0), ">" if strict else "≥")):
                return self.proves(claim._replace(relation=equation))
        if not any(premise.sign == "=" for premise in claim.premises):
            return False
        self._learn_premises(claim)
        for longest in range(3, 7):
            self.consequences(longest, set())
        return signs.settle(claim.relation)

    def provisos(self) -> list[str]:
        """Without premises, a division does no harm: what holds nearby holds there too."""
        found = []
        for divisor in dict.fromkeys(self.divisors) if self.claim.premises else ():
            for base, power in rational.factors(divisor):
                if power > 0 and not base.is_nonzero and not {base, -base} & {*self.nonzero}:
                    found.append(self._in_words(base))
        return list(dict.fromkeys(found))

    def _in_words(self, c: Any) -> str:
        def letter(x: Node) -> str:
            if x.op == "transpose":
                return letter(x.args[0]) + "'"
            return x.value.name if isinstance(x.value, sizes.Symbol) else f"[{x.op}]"

        def name(atom: Atom) -> Any:
            word = self.meaning(atom)
            if isinstance(word, Node):
                return sp.Symbol("a determinant")
            text = "".join(map(letter, word))
            return sp.Symbol(text if word[0].shape[0] is ONE else f"tr({text})")

        return str(c.xreplace({atom: name(atom) for atom in c.atoms(Atom)})).replace("**", "^")
