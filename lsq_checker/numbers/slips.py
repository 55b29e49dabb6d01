"""Name the slip in a false equation, if one common edit would mend its right side."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from lsq_checker import tree
from lsq_checker.claims import Claim
from lsq_checker.sizes import ONE
from lsq_checker.tree import Node
from lsq_checker.work import Undecided

from .search import points

_SCALES = [("a sign", -1), ("a factor of 2", 2), ("a factor of 2", "1/2")]


def _edits(node: Node, may_scale: bool = True) -> Iterator[tuple[str, Node]]:
    """The trees that are one common slip away."""
    if may_scale:
        for slip, c in _SCALES:
            yield slip, tree.times(tree.number(c), node)
    if node.shape[0] == node.shape[1] != ONE:
        yield "a transpose", tree.transpose(node)
    args = node.args
    if node.op == "times" and all(x.shape == node.shape for x in args):
        yield "the order of a product", node.over(*reversed(args))
    if node.op in ("named", "unit", "entry"):
        return
    for k, arg in enumerate(args[:1] if node.op in ("derivative", "sum") else args):
        before, after = args[:k], args[k + 1 :]
        if node.op == "times" and after and after[0].shape == arg.shape == arg.shape[::-1]:
            yield "the order of a product", node.over(*before, after[0], arg, *after[1:])
        for slip, edited in _edits(arg, node.op == "add"):
            yield slip, node.over(*before, edited, *after)


@lru_cache(maxsize=500)
def slip(claim: Claim) -> str:
    """Such as "a sign", or nothing."""
    if claim.relation.sign != "=":
        return ""
    with suppress(Undecided):
        trials = [trial for found in islice(points(claim, small=False), 2) for trial in found]
        if not any(x.point.differ(x.left, x.right) for x in trials):
            return ""
        for name, edited in islice(_edits(claim.relation.right), 200):
            with suppress(ArithmeticError):
                if not any(x.point.differ(x.left, x.point.value(edited, x.local)) for x in trials):
                    return name
    return ""
