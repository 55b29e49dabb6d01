"""What an equation that is no identity looks meant as: a law that is wrong, or a fact."""

from . import tree
from .claims import Relation
from .sizes import SCALAR


def has_zero(relation: Relation) -> bool:
    return any(map(tree.is_zero, relation.sides))


def like_a_law(relation: Relation) -> bool:
    """It has the same unknowns on both sides, as (AB)' = A'B' does."""
    left, right = (set(tree.unknowns(side)) for side in relation.sides)
    return left == right


def like_a_result(relation: Relation) -> bool:
    """It uses a definition or a worked inverse, as H = I or X(X'X)⁻¹X'T = T does."""
    for part in tree.walk(*relation.sides):
        if part.op in ("named", "derivative", "pseudo-inverse"):
            return True
        if part.op == "inverse" and part.shape != SCALAR and part.args[0].args:
            return True
    return False


def like_a_fact(relation: Relation) -> bool:
    """Such as X'1 = 0, A' = A or P² = P."""
    for a, b in relation.sides, relation.sides[::-1]:
        if not b.args and a.args in [(b,), (b, b)] and a.op in ("transpose", "times"):
            return True
    return not like_a_law(relation) and not like_a_result(relation)


def is_plain(relation: Relation) -> bool:
    """Such as AB = BA, or an equation of scalars, which may be a premise though like a law."""
    parts = tree.walk(*relation.sides)
    ops = {part.op for part in parts}
    if all(part.shape == SCALAR for part in parts):
        return not ops & {"derivative", "call"}
    if any(part.op in ("transpose", "inverse") and part.args[0].args for part in parts):
        return False
    return not ops & {"add", "trace", "determinant", "sum", "call", "pseudo-inverse"}
