"""Bring the difference of two trees to a normal form, by steps that hold at every size."""

from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from lsq_checker.tree import ONE, Node, number

from .polynomials import Atom, Poly, Word, add, bare, tidy, turns
from .sums import Sums, opened


def _scalar(poly: Poly) -> Any:
    return poly.get((), sp.S.Zero)


class Algebra(Sums):
    def proves(self, left: Node, right: Node) -> bool:
        """False means only that the sides were not proved equal."""
        poly = add(self.normal(left, {}), self.times({(): -ONE}, self.normal(right, {})))
        tried: set[Any] = set()
        for longest in range(3, 12):
            poly = self.rewrite({word: self.refreshed(c) for word, c in poly.items()})
            poly = {w: c for w, c in poly.items() if sp.expand(sp.numer(sp.together(c))) != 0}
            # The rules of exp, log, powers and series are sympy's, and too slow for every round.
            if not poly or (longest in (3, 11) and all(sp.simplify(c) == 0 for c in poly.values())):
                return True
            self.consequences(longest, tried)
        return False

    def normal(self, node: Node, indices: dict[Any, Any]) -> Poly:
        """``indices`` renames those of the sums around ``node``."""
        args = [self.normal(arg, indices) for arg in node.args[node.op == "sum" :]]
        scalars, (rows, columns) = [_scalar(arg) for arg in args], node.shape
        match node.op:
            case "symbol":
                return {(): indices.get(node.value, node.value)}
            case "call" | "indexed":
                return add({(): node.value(*scalars)})
            case "unit":
                return {self.unit(scalars[0], rows): ONE}
            case "add":
                return add(*args)
            case "times" | "entry":
                return self.rewrite(self.times(*args))
            case "transpose":
                return self.transposed(args[0])
            case "trace":
                return add({(): self.trace(args[0], node.args[0].shape[0])})
            case "inverse":
                return self._inverse(args[0], rows)
            case "determinant":
                return add({(): self._determinant(args[0], node.args[0].shape[0])})
            case "table":
                return self._table(sp.Matrix(rows, columns, scalars))
            case "sum":
                index = sp.Dummy(integer=True)
                body = self.normal(node.args[0], indices | {node.value: index})
                return self.total(body, {index: (scalars[0], scalars[1])})
            case "derivative":
                return self._derivative(args[0], node.args[1], indices)
            case "diag":
                poly = self._diag(args[0], rows)
            case "number":
                a, b = (() if n is ONE else (number(1, (n, ONE)),) for n in node.shape)
                poly = {a + self.flip(b): sp.S(node.value)}
            case _:
                poly = {() if node.op == "identity" else (self.letter(node),): ONE}
        return self.times(self._identity(rows), poly, self._identity(columns))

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

    def _diag(self, vector: Poly, size: Any) -> Poly:
        def of(word: Word) -> Word:
            if len(word) == 1 and word[0].op in ("unit", "number"):
                return word + self.flip(word) if word[0].op == "unit" else ()
            self.frozen({word: ONE})
            return (self.letter(Node("diagonal", shape=(size, size), value=word)),)

        return {of(word): c for word, c in vector.items()}

    def _inverse(self, poly: Poly, size: Any) -> Poly:
        if size is ONE:
            return {(): 1 / _scalar(poly)}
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
            return _scalar(poly)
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

    def _derivative(self, of: Poly, by: Node, indices: dict[Any, Any]) -> Poly:
        """A gradient is the sum of ∂f/∂W[i,j] eᵢeⱼᵀ over i and j."""
        if by.op == "entry":
            row, by, column = map(bare, by.args)
            i, j = (_scalar(self.normal(x.args[0], indices)) for x in (row, column))
            if by.op == "matrix":
                return self._slope(of, by, {self._outer(i, j, by.shape): ONE})
        if by.op != "matrix":
            return self._slope(of, _scalar(self.normal(by, indices)), {})
        i, j = sp.symbols("i j", cls=sp.Dummy, integer=True)
        step = {self._outer(i, j, by.shape): ONE}
        limits = {k: (sp.S.Zero, size - 1) for k, size in zip((i, j), by.shape, strict=True)}
        return self.total(self.times(self._slope(of, by, step), step), limits)

    def _slope(self, poly: Poly, by: Any, step: Poly) -> Poly:
        """How fast ``poly`` changes with the scalar ``by``, or as that matrix moves by ``step``."""

        def of_letter(x: Node) -> Poly:
            if x in self.inverted:
                change = self._slope(self.inverted[x], by, step)
                return self.times({(x,): -ONE}, change, {(x,): ONE})
            if isinstance(x.value, tuple):
                return self._diag(self._slope({x.value: ONE}, by, step), x.shape[0])
            return {} if bare(x) is not by else step if x is by else self.transposed(step)

        def of_scalar(c: Any) -> Any:
            if isinstance(c, Atom) and isinstance(x := self.meaning(c), Node):
                inside, size = dict(x.value), x.shape[0]
                change = self._slope(inside, by, step)  # Jacobi's formula.
                product = change and self.times(self._inverse(inside, size), change)
                return c * self.trace(product, size)
            if isinstance(c, Atom):
                return self.trace(self._slope({x: ONE}, by, step), x[0].shape[0])
            if isinstance(c, sp.Sum):
                body, limits = opened(c)
                return _scalar(self.total({(): of_scalar(body)}, limits))
            if isinstance(by, AppliedUndef) and (c.func, len(c.args)) == (by.func, len(by.args)):
                return sp.Mul(*map(sp.KroneckerDelta, c.args, by.args))
            total, z = sp.S(int(c == by)), sp.Dummy(real=True)
            for k, arg in enumerate(c.args):  # The chain rule.
                if (inner := of_scalar(arg)) != 0:
                    total += inner * c.func(*c.args[:k], z, *c.args[k + 1 :]).diff(z).subs(z, arg)
            return total

        terms = [{word: of_scalar(c)} for word, c in poly.items()]
        for word, c in poly.items():
            for k, x in enumerate(word):
                terms.append(self.times({word[:k]: c}, of_letter(x), {word[k + 1 :]: ONE}))
        return add(*terms)


def _squares(word: Word, size: Any) -> list[Word]:
    """Cut a square word into as many square pieces as it has. An inverse is a piece by itself."""
    cuts = [i for i, letter in enumerate(word) if letter.shape[0] == size]
    return [word[i:j] for i, j in zip(cuts, [*cuts[1:], len(word)], strict=False)]
