"""Prove an inequality whose difference is a sum of squares, each with a weight of at least zero."""

from collections import Counter
from itertools import combinations
from typing import Any

import sympy as sp

from lsq_checker import tree
from lsq_checker.claims import Claim, Relation
from lsq_checker.sizes import SCALAR, Symbol
from lsq_checker.tree import Node

from . import rational
from .normal import NormalForms, in_sympy, scalar
from .polynomials import ONE, Atom, Word, bare, turns

UNKNOWN, NONNEGATIVE, POSITIVE = 0, 1, 2


def _of_sum(signs: list[int]) -> int:
    return max(signs, default=NONNEGATIVE) if all(signs) else UNKNOWN


def _terms(node: Node) -> list[tuple[tuple[Node, ...], Node]]:
    """Each term as its constant factors and the rest, through any brackets."""
    if node.op == "add":
        return [term for arg in node.args for term in _terms(arg)]
    if node.op == "times" and all(arg.shape == SCALAR for arg in node.args):
        main = max(node.args, key=lambda arg: arg.weight)
        if node.args.count(main) == 1:
            others = tuple(arg for arg in node.args if arg is not main)
            return [((*others, *weights), rest) for weights, rest in _terms(main)]
    return [((), node)]


def _root(node: Node) -> Node | None:
    """A, if this is tr(AᵀA), aᵀa or a²."""
    inside = node.args[0] if node.op == "trace" else node
    if inside.op == "times" and len(inside.args) == 2:
        a, b = inside.args
        if a is tree.transpose(b) or (a is b and a.shape == SCALAR):
            return b
    return None


def gap_of_squares(relation: Relation) -> Node | None:
    """A guess at left minus right: if they are ‖a‖² and ‖b‖² with b the minimum, it is ‖a - b‖²."""
    left, right = map(_terms, relation.sides)
    gaps = []
    for (weights, a), (_, b) in zip(left, right, strict=False):
        x, y = _root(a), _root(b)
        if not x or not y or x.shape != y.shape:
            return None
        gaps.append(tree.times(*weights, tree.squared_norm(tree.minus(x, y))))
    return tree.add(*gaps)


class Signs:
    def __init__(self, algebra: NormalForms, claim: Claim) -> None:
        self.algebra = algebra
        self.bounds = [x for x in claim.premises if x.sign in ("≥", ">") and x.left.shape == SCALAR]
        unequal = [x.left for x in claim.premises if x.sign == "≠" and tree.is_zero(x.right)]
        self.nonzero = {x.value for x in unequal}
        self.scalars = {in_sympy(x.value): x.value for x in tree.unknowns(*claim.nodes)}
        for inverse in claim.inverses:
            algebra.normal(inverse, {})

    def settle(self, relation: Relation) -> bool:
        needed = POSITIVE if relation.sign == ">" else NONNEGATIVE
        left, right = (Counter(_terms(side)) for side in relation.sides)
        if all(tree.is_zero(rest) for _, rest in right - left):
            terms = [tree.times(*weights, rest) for weights, rest in left - right]
            if _of_sum([self._of_tree(term) for term in terms]) >= needed:
                return True
        c = self._scalar(tree.minus(*relation.sides))
        if self.of(c) >= needed:
            return True
        for bound in self.bounds:
            known = self._scalar(tree.minus(*bound.sides))
            sign = POSITIVE if bound.sign == ">" else NONNEGATIVE
            if known != 0 and min(sign, self.of(c / known)) >= needed:
                return True
        return False

    def _scalar(self, node: Node) -> Any:
        return self.algebra.refreshed(scalar(self.algebra.normal(node, {})))

    def _of_tree(self, node: Node) -> int:
        """A square is best seen before it is multiplied out."""
        if _root(node):
            return max(NONNEGATIVE, self.of(self._scalar(node)) if node.weight < 12 else UNKNOWN)
        if node.op == "add":
            return _of_sum([self._of_tree(arg) for arg in node.args])
        if node.op == "times" and all(arg.shape == SCALAR for arg in node.args):
            repeats = Counter(node.args).items()
            return min(max(self._of_tree(arg), 1 - n % 2) for arg, n in repeats)
        if node.op == "sum":
            return min(self._of_tree(node.args[0]), NONNEGATIVE)
        return self.of(self._scalar(node))

    def of(self, c: Any) -> int:
        """The sign of a scalar in normal form."""
        sign = self._of_product(c)
        if not sign and c.has(sp.Sum):
            sign = _of_sum(
                [self._of_product(x) for x in sp.Add.make_args(self.algebra.gathered(c))]
            )
        return sign or self._of_quadratic_form(sp.expand_mul(c))

    def _of_product(self, c: Any) -> int:
        mask = rational.Mask()
        hidden = mask.hide(c)
        parts = {symbol: part for part, symbol in mask.symbols.items()}
        stand_ins = {x: self._stand_in(parts.get(x, x)) for x in hidden.free_symbols}
        hidden = hidden.xreplace(stand_ins)
        for form in hidden, sp.factor(hidden):
            if form.is_nonnegative:
                return POSITIVE if form.is_positive else NONNEGATIVE
        return UNKNOWN

    def _stand_in(self, part: Any) -> Any:
        """Something whose range sympy can see, and which covers that of ``part``."""
        facts: frozenset[str] = frozenset()
        sign = POSITIVE if part.is_positive else int(bool(part.is_nonnegative))
        if part in self.scalars:
            facts = self.scalars[part].facts
        elif isinstance(part, sp.exp):
            sign = POSITIVE
        elif isinstance(part, sp.Sum):
            sign = self.of(part.function)
            if not all((high - low + 1).is_positive for _, low, high in part.limits):
                sign = UNKNOWN
        elif part.is_Pow and part.exp is sp.S.Half:
            sign = max(NONNEGATIVE, self.of(part.base))
        elif isinstance(part, Atom) and isinstance(word := self.algebra.meaning(part), tuple):
            sign = max((self._of_word(w) for w in self._spellings(word)), default=UNKNOWN)
            letters = [x for x in map(bare, word) if x.op != "unit"]
            is_entry = len(letters) == 1 and word[0].shape[0] is ONE
            if is_entry and isinstance(letters[0].value, Symbol) and letters[0].op == "matrix":
                facts = letters[0].value.facts
        if {"positive", "below one"} <= facts:
            return 1 / (1 + sp.Dummy(positive=True))
        if sign == POSITIVE or "positive" in facts:
            return sp.Dummy(positive=True)
        nonnegative = sign == NONNEGATIVE or bool(facts & {"nonnegative", "binary"})
        return sp.Dummy(nonnegative=True) if nonnegative else sp.Dummy(real=True)

    def _spellings(self, word: Word) -> list[Word]:
        return [word] if word[0].shape[0] is ONE else turns(word)

    def _halves(self, word: Word) -> tuple[Word, Word] | None:
        """M and u, if the word is uᵀMu, where M is nothing or one semidefinite letter."""
        half = len(word) // 2
        middle, u = word[half : len(word) - half], word[len(word) - half :]
        if word[:half] == self.algebra.flip(u) and all(map(self._of_letter, middle)):
            return middle, u
        return None

    def _of_word(self, word: Word) -> int:
        if not (halves := self._halves(word)):
            return UNKNOWN
        middle, u = halves
        definite = all(self._of_letter(x) == POSITIVE for x in middle)
        return POSITIVE if definite and self._is_nonzero(u) else NONNEGATIVE

    def _is_nonzero(self, u: Word) -> bool:
        """In a strict inequality a named column is taken not to be zero, and the reader is told."""
        if not u:
            return True
        inverted = list(self.algebra.inverted.values())
        for x in u[:-1]:
            if {(x,): ONE} not in inverted and {(*self.algebra.flip((x,)), x): ONE} not in inverted:
                return False
        return u[-1].op == "matrix" and (u[-1].shape[1] is ONE or u[-1].value in self.nonzero)

    def _of_letter(self, letter: Node) -> int:
        """Whether it is positive definite, or semidefinite."""
        if letter in self.algebra.inverted:
            parts = self.algebra.inverted[letter].items()
            signs = [self.of(c) and (not w or self._halves(w) is not None) for w, c in parts]
            return POSITIVE if all(signs) else UNKNOWN
        if letter.op not in ("symmetric", "diagonal") or not isinstance(letter.value, Symbol):
            return UNKNOWN
        diagonal = letter.op == "diagonal"
        if ("positive" if diagonal else "definite") in letter.value.facts:
            return POSITIVE
        return int(("nonnegative" if diagonal else "semidefinite") in letter.value.facts)

    def _of_quadratic_form(self, c: Any) -> int:
        """Complete the squares in a combination of the products uᵀv of some words."""
        squares = {}
        for atom in sorted(c.atoms(Atom), key=str):
            word = self.algebra.meaning(atom)
            spellings = self._spellings(word) if isinstance(word, tuple) else []
            found = [halves for w in spellings if (halves := self._halves(w)) and halves[1]]
            if found and c.coeff(atom) != 0:
                squares[atom] = found
        for choice in 0, -1:  # tr(AᵀA) is also tr(AAᵀ).
            chosen = [found[choice] for found in squares.values()]
            weights = sp.diag(*(c.coeff(atom) for atom in squares))
            rest = c - sp.Add(*(c.coeff(atom) * atom for atom in squares))
            for (i, (m, u)), (j, (n, v)) in combinations(enumerate(chosen), 2):
                if m == n and (u[0].shape[0], u[-1].shape[1]) == (v[0].shape[0], v[-1].shape[1]):
                    cross = self.algebra.close(self.algebra.flip(u) + m + v, u[-1].shape[1])
                    if isinstance(cross, Atom):
                        weights[i, j] = weights[j, i] = sp.expand_mul(rest).coeff(cross) / 2
                        rest -= 2 * weights[i, j] * cross
            if squares and self._of_product(rest) and self._is_semidefinite(weights):
                return NONNEGATIVE
        return UNKNOWN

    def _is_semidefinite(self, a: Any) -> bool:
        while a.rows:
            sign = self._of_product(a[0, 0])
            if all(x == 0 for x in a[0, 1:]) and sign:
                a = a[1:, 1:]
            elif sign == POSITIVE:
                a = (a[1:, 1:] - a[1:, 0] * a[0, 1:] / a[0, 0]).applyfunc(sp.cancel)
            else:
                return False
        return True
