"""Bring a tree to a normal form, by steps that hold at every size."""

from functools import cache
from typing import Any

import sympy as sp

from lsq_checker.sizes import Size, Symbol
from lsq_checker.tree import Foreign, Node, number
from lsq_checker.work import Undecided

from .polynomials import ONE, Atom, Poly, Word, add, tidy, turns
from .sums import Sums, is_pending

_FUNCTIONS = {
    "exp": sp.exp,
    "log": sp.log,
    "sqrt": sp.sqrt,
    "abs": sp.Abs,
    "power": sp.Pow,
    "delta": sp.KroneckerDelta,
}


def scalar(poly: Poly) -> Any:
    return poly.get((), sp.S.Zero)


@cache
def in_sympy(symbol: Symbol) -> Any:
    if symbol.original is not None:
        return symbol.original
    facts = symbol.facts & {"integer", "positive", "nonnegative", "nonzero"}
    return sp.Symbol(symbol.name, real=True, **dict.fromkeys(facts, True))


@cache
def length(size: Size) -> Any:
    return sp.Add(*(c * sp.Mul(*map(in_sympy, product)) for product, c in size.terms))


class NormalForms(Sums):
    """With ``opaque``, a sum of matrices that has no closed form is a letter of its own."""

    def __init__(self, by_entries: bool = False, opaque: bool = False) -> None:
        super().__init__(by_entries)
        self.opaque = opaque
        self.done: dict[Node, Poly] = {}

    def normal(self, node: Node, indices: dict[Symbol, Any]) -> Poly:
        """``indices`` renames those of the sums around ``node``."""
        if not node.symbols.isdisjoint(indices):
            return self._normal(node, indices)
        if node in self.done:
            return self.done[node]
        poly = self._normal(node, {})
        if is_pending(poly) and not self.opaque:
            return poly  # Each use needs an index of its own.
        if is_pending(poly):
            kind = "diagonal" if node.op == "diag" else "matrix"
            shape = tuple(map(length, node.shape))
            poly = {(self.letter(Node(kind, shape=shape, value=node)),): ONE}
        self.done[node] = poly
        return poly

    def _normal(self, node: Node, indices: dict[Symbol, Any]) -> Poly:
        rows, columns = map(length, node.shape)
        if node.op == "sum":
            low, high = (scalar(self.normal(limit, indices)) for limit in node.args[1:])
            index = sp.Dummy(integer=True)
            body = self.normal(node.args[0], indices | {node.value: index})
            return self.total(body, {index: (low, high)})
        args = [self.normal(arg, indices) for arg in node.args]
        scalars = [scalar(arg) for arg in args]
        match node.op:
            case "symbol":
                return {(): indices.get(node.value, in_sympy(node.value))}
            case "indexed":
                return add({(): node.value.original(*scalars)})
            case "call" if isinstance(node.value, Foreign):
                return add({(): node.value.original(*scalars)})
            case "call":
                return add({(): _FUNCTIONS[node.value](*scalars)})
            case "unit":
                return {self.unit(scalars[0], rows): ONE}
            case "add":
                return add(*args)
            case "times" | "entry":
                return self.total(self.rewrite(self.times(*args)), {})
            case "transpose":
                return self.transposed(args[0])
            case "trace":
                return self.total(add({(): self.trace(args[0], length(node.args[0].shape[0]))}), {})
            case "inverse" | "pseudo-inverse" | "determinant" if is_pending(args[0]):
                raise Undecided("a sum with no closed form is inside an inverse or a determinant")
            case "inverse":
                return self._inverse(args[0], rows)
            case "pseudo-inverse" if node.args[0].op == node.op:
                return self.normal(node.args[0].args[0], indices)
            case "pseudo-inverse" if ONE in (rows, columns):
                raise Undecided("the checker has no rules for the pseudo-inverse of a vector")
            case "pseudo-inverse":
                return self.pseudo_inverse(args[0], (rows, columns))
            case "determinant":
                return add({(): self._determinant(args[0], length(node.args[0].shape[0]))})
            case "table":
                return self._table(sp.Matrix(rows, columns, scalars))
            case "diag":  # The sum of eᵢeᵢᵀ v eᵢᵀ.
                index = sp.Dummy(integer=True)
                column: Poly = {self.unit(index, rows): ONE}
                row = self.transposed(column)
                return self.total(
                    self.times(column, row, args[0], row), {index: (sp.S.Zero, rows - 1)}
                )
            case "number":
                a, b = (() if n is ONE else (number(1, (n, ONE)),) for n in (rows, columns))
                poly = add({a + self.flip(b): sp.S(node.value)})
            case "identity":
                poly = {(): ONE}
            case _:
                poly = {(self.letter(Node(node.op, shape=(rows, columns), value=node.value)),): ONE}
        if self.by_entries:
            return self.times(self._identity(rows), poly, self._identity(columns))
        return poly

    def _identity(self, size: Any) -> Poly:
        return self._table(sp.eye(size)) if self._fixed(size) else {(): ONE}

    def refreshed(self, c: Any) -> Any:
        if isinstance(c, Atom) and isinstance(x := self.meaning(c), Node):
            return self._determinant(dict(x.value), x.shape[0])
        return super().refreshed(c)

    def _fixed(self, size: Any) -> bool:
        return bool(self.by_entries and size.is_Integer)

    def _outer(self, i: Any, j: Any, shape: Any) -> Word:
        return self.unit(sp.S(i), sp.S(shape[0])) + self.flip(self.unit(sp.S(j), sp.S(shape[1])))

    def _table(self, matrix: Any) -> Poly:
        return {self._outer(i, j, matrix.shape): x for (i, j), x in matrix.todok().items()}

    def _entries(self, poly: Poly, n: Any) -> Any:
        def entry(i: int, j: int) -> Any:
            return self.trace(self.times({self._outer(j, i, (n, n)): ONE}, poly), n)

        return sp.Matrix(n, n, entry)

    def _inverse(self, poly: Poly, size: Any) -> Poly:
        if size is ONE:
            return {(): 1 / scalar(poly)}
        if self._fixed(size):
            return self._table(self._entries(poly, size).adjugate() / self._determinant(poly, size))
        if len(poly := tidy(poly)) != 1:
            return {(self.inverse(poly, size),): ONE}
        ((word, c),) = poly.items()
        inverses = (
            self.inverted.get(w[0]) or {(self.inverse({w: ONE}, size),): ONE}
            for w in _squares(word, size)
        )
        return self.times({(): 1 / c}, *reversed(list(inverses)))

    def _determinant(self, poly: Poly, size: Any) -> Any:
        if size is ONE or not (poly := tidy(poly)):
            return scalar(poly)
        if self._fixed(size):
            return self._entries(poly, size).det(method="berkowitz")
        if (c := poly[min(poly, key=self.order)]) is not ONE:
            return c**size * self._determinant({w: x / c for w, x in poly.items()}, size)
        word, spellings = max(poly, key=len), [poly, self.transposed(poly)]
        if len(poly) == 1 and (not word or (len(word) == 1 and word[0] in self.inverted)):
            return 1 / self._determinant(self.inverted[word[0]], size) if word else ONE
        for p in spellings:  # det(AB + AC) = det(A) det(B + C).
            first = _squares(max(p, key=len), size)[0]
            if all(w[: len(first)] == first for w in p) and list(p) != [first]:
                rest = {w[len(first) :]: x for w, x in p.items()}
                return self._determinant({first: ONE}, size) * self._determinant(rest, size)
        if len(poly) == 2 and () in poly:  # Sylvester: det(I + AB) = det(I + BA).
            words = turns(word) + turns(self.flip(word))
            best = min(words, key=lambda w: (w[0].shape[0] is not ONE, self.order(w)))
            if (size := best[0].shape[0]) is ONE:
                return 1 + poly[word] * self.close(best)
            spellings = [self.rewrite({(): ONE, best: poly[word]})]
        elif len(poly) == 2:  # det(A + B) = det(A) det(I + A⁻¹B), if the claim has A⁻¹ in it.
            for letter, factor in self.inverted.items():
                if len(factor) == 1 and factor.keys() < poly.keys():
                    rest = self.rewrite(self.times({(letter,): ONE}, poly))
                    return self._determinant(factor, size) * self._determinant(rest, size)
        atoms = (Node("determinant", shape=(size, size), value=self.frozen(p)) for p in spellings)
        return Atom(min(self.order((atom,))[1] for atom in atoms))


def _squares(word: Word, size: Any) -> list[Word]:
    """Cut a square word into as many square pieces as it has. An inverse is a piece by itself."""
    cuts = [i for i, letter in enumerate(word) if letter.shape[0] == size]
    return [word[i:j] for i, j in zip(cuts, [*cuts[1:], len(word)], strict=False)]
