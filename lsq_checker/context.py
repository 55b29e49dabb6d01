"""What a line may take for granted: the premises that bear on it, and the inverses in use."""

from collections.abc import Iterable
from dataclasses import dataclass

from . import tree
from .claims import Claim, Relation, as_scalars
from .lines import Step
from .reading.reader import Reading
from .reading.statements import Equation
from .sizes import ONE, SCALAR, Symbol
from .tree import Node

_PENALTIES = "λαβσηγ"  # In an inequality these are taken to be positive, and the reader is told.


@dataclass(eq=False)
class Premise:
    """``solves`` marks the start of a chain, as against a fact that was assumed."""

    relation: Relation
    step: Step
    solves: bool = False


def bearing_on(relation: Relation, premises: Iterable[Premise]) -> list[Premise]:
    """Those that share an unknown with it, or with one that does. Those about sizes always do."""
    premises, symbols = list(premises), {symbol.name for symbol in relation.symbols}
    names = {premise: {symbol.name for symbol in premise.relation.symbols} for premise in premises}
    found = {premise for premise in premises if not names[premise]}
    while more := {x for x in premises if x not in found and names[x] & symbols}:
        found |= more
        symbols.update(*(names[premise] for premise in more))
    return [premise for premise in premises if premise in found]


def inverses_in(*nodes: Node) -> list[Node]:
    """But for those of numbers, and those that change with an index."""
    parts = (x for x in tree.walk(*nodes) if x.op == "inverse" and tree.unknowns(x))
    return [x for x in parts if not any(s.facts == {"integer"} for s in x.symbols)]


def gram_inverse(matrix: Node) -> Node:
    return tree.inverse(tree.gram(matrix))


class Context:
    def __init__(self, readings: list[Reading]) -> None:
        self.in_use: list[Node] = []  # The inverses of the lines so far.
        self.singular = any(reading.facts.singular for reading in readings)
        nodes = [x.node for reading in readings for x in reading.terms if x.node]
        stated = [x for reading in readings for x in reading.facts.inverses]
        self.inverted = {tree.plain(x.args[0]) for x in inverses_in(*nodes, *stated)}

    def claim(self, step: Step, premises: Iterable[Relation]) -> Claim:
        assert step.relation
        claim = Claim(step.relation, tuple(dict.fromkeys(premises)))
        symbols = step.relation.symbols.union(*(x.symbols for x in claim.premises))
        if claim.premises or step.relation.sign == ">":
            names = {symbol.name for symbol in symbols}
            inside = [x for x in self.in_use if {u.value.name for u in tree.unknowns(x)} <= names]
            claim = claim._replace(inverses=tuple(dict.fromkeys(inside)))
        if isinstance(statement := step.reading.statement, Equation):
            pairs = [(i, j) for i, sign, j in statement.conditions if sign == "≠"]
            claim = claim._replace(apart=tuple((tree.index(i), tree.index(j)) for i, j in pairs))
        claim = self._with_formulas(_as_declared(claim, step.reading))
        return claim._replace(relation=as_scalars(claim.relation))

    def _with_formulas(self, claim: Claim, tacit: Iterable[Node] = ()) -> Claim:
        """A† as (AᵀA)⁻¹Aᵀ or the like, where that inverse is in use."""
        changes, inverted = {}, self.inverted | {x.args[0] for x in tacit}
        for node in tree.walk(*claim.nodes):
            if node.op == "pseudo-inverse":
                a = node.args[0]
                flipped = a.args[0] if a.op == "transpose" else tree.transpose(a)
                tall, wide = tree.times(flipped, a), tree.times(a, flipped)
                if tree.plain(a) in inverted:
                    changes[node] = tree.inverse(a)
                elif tall in inverted or a.op == "orthonormal" or a.shape[1] is ONE:
                    changes[node] = tree.times(tree.inverse(tall), flipped)
                elif wide in inverted:
                    changes[node] = tree.times(flipped, tree.inverse(wide))
        return claim.replaced(changes) if changes else claim

    def with_full_rank(self, claim: Claim) -> tuple[Claim, list[str]]:
        """The claim if each X in an XᵀX of a premise, or in an X†, has independent columns."""
        parts = tree.walk(*(side for premise in claim.premises for side in premise.sides))
        transposed = {x.args[0] for x in parts if x.op == "transpose"}
        found = [x for x in transposed if x.op == "matrix" and x.value.name in ("X", "X~", "Φ")]
        found += [x.args[0] for x in tree.walk(*claim.nodes) if x.op == "pseudo-inverse"]
        found = [x for x in dict.fromkeys(found) if x.op == "matrix" and ONE not in x.shape]
        wide = self.inverted
        found = [
            x for x in found if tree.times(x, tree.transpose(x)) not in wide and not self.singular
        ]
        found = [x for x in found if gram_inverse(x) not in claim.inverses]
        tacit = [gram_inverse(x) for x in found]
        claim = self._with_formulas(claim, tacit)
        names = [f"{x.value.name}'{x.value.name}" for x in found]
        return claim._replace(inverses=(*claim.inverses, *tacit)), names


def with_positive_penalties(claim: Claim) -> tuple[Claim, list[str]]:
    scalars = [x for x in tree.unknowns(*claim.nodes) if x.shape == SCALAR and not x.value.facts]
    chosen = [x for x in scalars if x.value.name in _PENALTIES and claim.relation.sign != "="]
    changes = {x: tree.unknown(Symbol(x.value.name, frozenset({"positive"}))) for x in chosen}
    return claim.replaced(changes), [x.value.name for x in chosen]


def _as_declared(claim: Claim, reading: Reading) -> Claim:
    """An earlier premise about A also holds of it once it is declared symmetric."""
    changes = {}
    for unknown in tree.unknowns(*claim.nodes):
        latest = reading.leaves.get(unknown.value.name, unknown)
        if latest is not unknown and latest.shape == unknown.shape:
            changes[unknown] = latest
    return claim.replaced(changes) if changes else claim
