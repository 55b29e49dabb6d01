"""Say what a proof covers, and what it took for granted."""

from . import tree
from .sizes import SCALAR, Symbol
from .tree import Node

_SIGNS = ("positive", "negative", "nonnegative", "nonpositive", "nonzero")


def scope(*sides: Node, given: str = "") -> str:
    parts, sizes = tree.walk(*sides), tree.sizes(*sides)
    if given or sizes:
        found = [given or "for all " + ", ".join(size.name for size in sizes)]
    elif not any(part.op in (*tree.UNKNOWNS, "indexed") for part in parts):
        found = ["for these numbers, in exact arithmetic"]
    elif any(part.shape != SCALAR for part in parts):
        found = ["for matrices of these sizes, whatever their entries"]
    else:
        found = ["for all values of the symbols"]
    indices = [*sizes, *(part.value for part in parts if part.op == "sum")]
    indices += [index.value for index in tree.free_indices(*sides) if not index.value.original]
    symbols = [part.value for part in parts if part.op == "symbol" and part.value not in indices]
    for symbol in sorted(symbols, key=lambda symbol: symbol.name):
        if facts := _facts(symbol):
            found.append(f"with {_name(symbol)} {' and '.join(facts)}")
    kinds = [part for part in parts if part.op in ("symmetric", "diagonal", "orthonormal")]
    found += [f"with {part.value.name} {part.op}" for part in kinds]
    inverses = [part for part in parts if part.op == "inverse" and part.args[0].op != "number"]
    if any(inverse.shape != SCALAR for inverse in inverses):
        found.append("provided each inverse exists")
    if {"determinant", "derivative"} <= {part.op for part in parts}:
        found.append("where no determinant is zero")
    divides = any(inverse.shape == SCALAR for inverse in inverses)
    if divides or any(part.value in ("log", "power", "sqrt") for part in parts):
        found.append("wherever both sides are defined")
    return ", ".join(found)


def _facts(symbol: Symbol) -> list[str]:
    facts = [sign for sign in _SIGNS if sign in symbol.facts][:1]
    if "integer" in symbol.facts:
        facts.append("whole")
    elif "real" in symbol.facts and not facts:
        facts.append("real")
    return facts


def _name(symbol: Symbol) -> str:
    if symbol.original is None:
        return symbol.name
    from sympy import pretty  # Loaded already, as the symbol is sympy's.

    return str(pretty(symbol.original, use_unicode=True))
