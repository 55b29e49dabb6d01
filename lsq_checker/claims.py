"""What the two judges are asked: whether a relation holds wherever some others do."""

from typing import NamedTuple

from . import tree
from .sizes import ONE, SCALAR, Symbol
from .tree import Node


class Relation(NamedTuple):
    """``sign`` is "=", "≥", ">" or "≠". Between square matrices, ≥ and > compare as xᵀAx does."""

    left: Node
    right: Node
    sign: str = "="

    @property
    def sides(self) -> tuple[Node, Node]:
        return self.left, self.right

    @property
    def symbols(self) -> frozenset[Symbol]:
        return frozenset(part.value for part in tree.unknowns(*self.sides))

    def replaced(self, changes: dict[Node, Node]) -> "Relation":
        left, right = (tree.replaced(side, changes) for side in self.sides)
        return Relation(left, right, self.sign)


class Claim(NamedTuple):
    """A relation, for all values that meet the premises.

    Attributes:
        inverses: "inverse" nodes that are taken to exist, besides those in the relation.
        apart: pairs of free indices that differ.
    """

    relation: Relation
    premises: tuple[Relation, ...] = ()
    inverses: tuple[Node, ...] = ()
    apart: tuple[tuple[Node, Node], ...] = ()

    @property
    def nodes(self) -> list[Node]:
        relations = self.relation, *self.premises
        return [*(side for relation in relations for side in relation.sides), *self.inverses]

    def replaced(self, changes: dict[Node, Node]) -> "Claim":
        premises = tuple(premise.replaced(changes) for premise in self.premises)
        inverses = tuple(tree.replaced(node, changes) for node in self.inverses)
        return Claim(self.relation.replaced(changes), premises, inverses, self.apart)


def for_every_index(premise: Relation) -> Relation:
    """An equation about each point, such as aᵀtₙ + b = 0, as one about the whole matrices."""
    sides = list(premise.sides)
    for place, size in tree.free_indices(*sides).items():
        if premise.sign != "=" or ONE not in sides[0].shape:
            break
        sides = [tree.stacked(side, place, size) for side in sides]
    return Relation(sides[0], sides[1], premise.sign)


def as_scalars(relation: Relation) -> Relation:
    """An inequality of matrices as one of their quadratic forms, and one of columns by entries."""
    rows, columns = relation.left.shape
    if relation.sign == "=" or relation.left.shape == SCALAR:
        return relation
    if rows == columns:
        v = tree.unknown(Symbol("v", frozenset({"test vector"})), (rows, ONE))
        left, right = (tree.times(tree.transpose(v), side, v) for side in relation.sides)
    else:
        places = [None if n is ONE else tree.index(x) for n, x in [(rows, "row"), (columns, "col")]]
        left, right = (tree.entry(side, *places) for side in relation.sides)
    return Relation(left, right, relation.sign)
