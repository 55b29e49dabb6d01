"""Symbols, and sizes such as D + 1, as plain values that need no sympy."""

from collections.abc import Callable, Mapping
from functools import cache
from math import prod
from typing import Any, NamedTuple


class Symbol(NamedTuple):
    """An unknown. Its ``facts``, such as "positive", hold of each entry or of the whole matrix.

    One that came from sympy keeps its ``original``, and a test of the numbers that it ``accepts``.
    """

    name: str
    facts: frozenset[str] = frozenset()
    original: Any = None
    accepts: Callable[[Any], bool] | None = None


Terms = tuple[tuple[tuple[Symbol, ...], int], ...]


class Size:
    """A sum of whole multiples of products of symbols. Equal sizes are one object."""

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.symbols = frozenset(symbol for product, _ in terms for symbol in product)

    def plus(self, count: int) -> "Size":
        terms = dict(self.terms)
        return size_of(terms | {(): terms.get((), 0) + count})

    def at(self, values: Mapping[Symbol, int]) -> int:
        return sum(c * prod(values.get(x, 2) for x in product) for product, c in self.terms)

    def __repr__(self) -> str:
        parts = []
        for product, c in self.terms:
            letters = "".join(symbol.name for symbol in product)
            parts.append(letters if c == 1 and letters else f"{c}{letters}")
        return " + ".join(parts).replace("+ -", "- ")


_interned = cache(Size)


def size_of(terms: Mapping[tuple[Symbol, ...], int]) -> Size:
    kept = [term for term in terms.items() if term[1]]
    kept.sort(key=lambda term: (-len(term[0]), [symbol.name for symbol in term[0]]))
    return _interned(tuple(kept))


def counter(name: str) -> Symbol:
    """The symbol of a typed size."""
    return Symbol(name, frozenset({"integer", "positive"}))


def named_size(name: str) -> Size:
    return size_of({(): int(name)} if name.isdigit() else {(counter(name),): 1})


Shape = tuple[Size, Size]
ONE = named_size("1")
SCALAR = (ONE, ONE)  # A 1×1 matrix and a scalar are one thing here.


def describe(shape: Shape) -> str:
    if shape == SCALAR:
        return "a scalar"
    return "×".join(f"({size})" if len(size.terms) > 1 else str(size) for size in shape)
