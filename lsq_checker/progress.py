"""Tell a derivation from a jump, by what each line is made of.

The parts of a line are its subexpressions, known by value, so reordering and new names hide none.
A step jumps if it loses every part that only the start has, and gains all that only the goal has.
"""

from functools import cache
from itertools import islice, pairwise
from typing import Any

import sympy as sp

from .tree import SCALAR, Node, number, times
from .verdict import trials
from .work import Budget, Undecided


def shortfall(lines: list[Node], start: Node, goal: Node) -> str:
    """What keeps these true lines from being a derivation of the goal, if anything does."""
    try:
        return Budget().run(lambda: _shortfall(lines, start, goal))
    except (Undecided, ArithmeticError):
        return "All true, but too involved for the checker to follow from start to goal."


def _shortfall(lines: list[Node], start: Node, goal: Node) -> str:
    points = [point for point, _, _ in islice(trials(start, goal, small=False), 3)]

    @cache
    def value(node: Node) -> tuple[float, tuple[float, ...]]:
        """As a constant, and what is the same for all its multiples."""
        entries = [x for point in points for row in point.value(node, {}) for x in row]
        c = next((x for x in entries if abs(x) > 1e-20), 0)
        return float(f"{float(c):.9g}"), tuple(round(float(x / c), 9) for x in entries if c)

    @cache
    def operands(node: Node) -> list[Node]:
        """The terms or factors, through any brackets, less multiples of 0 and what cancels."""
        found: list[Node] = []
        for arg in node.args:
            for x in operands(arg) if arg.op == node.op in ("add", "times") else [arg]:
                c, rest = value(x) if node.op == "add" else (0, ())
                if opposite := [y for y in found if c and value(y) == (-c, rest)]:
                    found.remove(opposite[-1])
                else:
                    found.append(x)
        return [] if node.op == "times" and number(0) in found else found

    def below(node: Node) -> list[Node]:
        return [node, *(x for operand in operands(node) for x in below(operand))]

    def parts(line: Node) -> set[tuple[Any, ...]]:
        """Each up to a constant, as its "form", and "exact" with the names it is written in."""
        nodes, found = below(line), set[tuple[Any, ...]]()
        for product in [x for x in nodes if x.op == "times"]:
            pairs = pairwise(x for x in operands(product) if x.shape != SCALAR)
            nodes += [times(a, b) for a, b in pairs if a.shape[1] == b.shape[0] != 1]
        for node in nodes:
            names = sorted(str(x.value) for x in below(node) if isinstance(x.value, sp.Symbol))
            if node.op == "derivative":
                found.add(("form", node.op))
            elif node.op == "transpose" and value(node)[1] != value(line)[1]:
                found.add(("transposed", value(node)[1]))
            elif node.args and names and value(node)[1] != value(line)[1]:
                found |= {("form", value(node)[1]), ("exact", value(node), *names)}
        return found

    def same(a: Node, b: Node) -> bool:
        return value(a) == value(b) and all(x[0] != "form" for x in parts(a) ^ parts(b))

    def padded(line: Node) -> bool:
        sums = ([value(term)[1] for term in x.args] for x in below(line) if x.op == "add")
        return any(terms.count(value(line)[1]) > 1 for terms in sums)

    if not same(lines[0], start):
        return "Begin with the start line."
    if not same(lines[-1], goal):
        return "Right so far. Keep going, until your last line is the goal as written."
    telling = {x for x in parts(start) - parts(goal) if x[0] != "exact"}
    if ("form", "derivative") not in telling:  # Rearranging its result is not working it out.
        telling |= {x for x in parts(goal) - parts(start) if x[0] == "exact"}
    real = [start, *(line for line in lines if not padded(line)), goal]
    if any(a ^ b >= telling for a, b in pairwise(map(parts, real))):
        return "All true, but one step does the whole job. Break the largest step in two."
    return ""
