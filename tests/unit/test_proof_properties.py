"""Random claims, true and false, against an oracle in floating point.

An expression here is a nested tuple. The oracle is numpy, with derivatives by the complex step.
"""

import random
from collections import Counter

import numpy as np
import pytest

from lsq_checker.algebra.prover import prove
from lsq_checker.claims import Claim
from lsq_checker.work import Budget
from lsq_helpers.proofs import check_steps

SHAPES = {"A": "DD", "B": "DD", "S": "DD", "G": "DD", "X": "ND", "Y": "ND", "C": "NN"}
SHAPES |= {"a": "D1", "b": "D1", "u": "N1", "s": "11"}
LETS = ["A, B: D x D", "S: D x D symmetric", "G: D x D diagonal", "Y: N x D", "C: N x N"]
LETS += ["a, b: D", "u: N", "s: scalar"]
TYPED = {"+": "({} + {})", "*": "({} {})", "scale": "({} * {})", "'": "{}'", "d": "(d/d{} {})"}


def typed(e):
    if not isinstance(e, tuple):
        return f"({e})" if isinstance(e, int) else e
    return TYPED.get(e[0], e[0] + "({})").format(*map(typed, e[1:]))


def oracle(e, values):
    if not isinstance(e, tuple):
        return np.array([[e]]) if isinstance(e, int) else values[e]
    if e[0] == "d":
        at = values[e[1]]
        steps = np.eye(at.size).reshape(-1, *at.shape) * 1e-30j
        slopes = np.array([oracle(e[2], values | {e[1]: at + h}).imag * 1e30 for h in steps])
        return slopes[0] if e[1] == "s" else slopes.reshape(at.shape)
    operations = {"+": np.add, "*": np.matmul, "scale": np.multiply, "'": np.transpose}
    operations |= {"inv": np.linalg.inv, "tr": np.trace, "det": np.linalg.det}
    return np.atleast_2d(operations[e[0]](*(oracle(x, values) for x in e[1:])))


def agree(left, right, seed):
    rng = np.random.default_rng(seed)
    for sizes in {"N": 6, "D": 4, "1": 1}, {"N": 3, "D": 5, "1": 1}:
        values = {x: rng.normal(size=[sizes[n] for n in shape]) for x, shape in SHAPES.items()}
        values |= {"S": values["S"] + values["S"].T, "G": np.diag(np.diag(values["G"]))}
        a, b = oracle(left, values), oracle(right, values)
        if a.shape != b.shape or abs(a - b).max() > 1e-6 * (1 + abs(a).max()):
            return False
    return True


def build(rng, shape, depth):
    names = [x for x in SHAPES if SHAPES[x] == shape]
    names += [("'", x) for x in SHAPES if SHAPES[x] == shape[::-1]]
    if depth <= 0 and names:
        return rng.choice(names)

    def part(wanted):
        return build(rng, wanted, depth - rng.randint(1, 2))

    def invertible():
        x, y = rng.sample("ABS", 2)
        return rng.choice([x, "G", ("+", x, y), ("*", x, y), ("+", x, ("scale", "s", y))])

    middle = rng.choice("DDN1")
    ways = [
        lambda: ("+", part(shape), part(shape)),
        lambda: ("*", part(shape[0] + middle), part(middle + shape[1])),
        lambda: ("*", part(shape[0] + "D"), part("D" + shape[1])),
        lambda: ("scale", rng.choice([-1, 2, part("11")]), part(shape)),
        lambda: ("'", part(shape[::-1])),
    ]
    ways += [lambda: ("inv", invertible())] * 2 * (shape == "DD")
    ways += [lambda: ("tr", part("DD"))] * 3 * (shape == "11")
    ways += [lambda: ("det", invertible())] * (shape == "11")
    return rng.choice(ways)()


def truly(e):
    match e:
        case ("*" | "scale" as op, x, ("+", y, z)):
            return ("+", (op, x, y), (op, x, z))
        case ("*", ("+", x, y), z):
            return ("+", ("*", x, z), ("*", y, z))
        case ("'" | "tr" as op, ("+", x, y)):
            return ("+", (op, x), (op, y))
        case ("'" | "inv" as op, ("*", x, y)):
            return ("*", (op, y), (op, x))
        case ("tr", ("*", x, y)):
            return ("tr", ("*", y, x))
        case ("det", ("*", x, y)):
            return ("*", ("det", x), ("det", y))
        case ("inv", ("+", x, y)):
            return ("+", ("inv", x), ("scale", -1, ("*", ("*", e, y), ("inv", x))))
        case ("tr" | "det" as op, x):
            return (op, ("'", x))
        case ("*", x, y):
            return ("'", ("*", ("'", y), ("'", x)))
        case ("+", x, y):
            return ("+", y, x)
    return e


def falsely(e):
    """A slip. The oracle says whether it made a difference."""
    match e:
        case ("'" | "inv" as op, ("*", x, y)):
            return ("*", (op, x), (op, y))
        case ("inv" | "det" as op, ("+", x, y)):
            return ("+", (op, x), (op, y))
        case ("*", x, y) if x in [*"ABSG"] or y in [*"ABSG"]:
            return ("*", y, x)
        case ("+", x, y):
            return ("+", x, ("scale", -1, y))
        case "A" | "B" | "S" | "C":
            return ("'", e)
    return ("scale", 2, e)


def somewhere(rng, e, change):
    inner = (
        [k for k, x in enumerate(e) if k and not isinstance(x, int)] if isinstance(e, tuple) else []
    )
    if not inner or rng.random() < 0.35:
        return change(e)
    k = rng.choice(inner)
    return (*e[:k], somewhere(rng, e[k], change), *e[k + 1 :])


def slope(e):
    """The derivative by s, by the rules of a textbook."""
    match e:
        case ("+" | "'" | "tr" as op, *parts):
            return (op, *map(slope, parts))
        case ("*" | "scale" as op, x, y):
            return ("+", (op, slope(x), y), (op, x, slope(y)))
        case ("inv", x):
            return ("scale", -1, ("*", ("*", e, slope(x)), e))
        case ("det", x):
            return ("*", e, ("tr", ("*", ("inv", x), slope(x))))
    return 1 if e == "s" else ("scale", 0, e)


def claim(seed):
    rng = random.Random(seed)
    by = rng.choice([None] * 5 + ["s", "A", "a"])
    left = right = build(rng, "11" if by in ("A", "a") else rng.choice(["DD", "11", "ND", "D1"]), 3)
    for _ in range(3):
        right = somewhere(rng, right, truly)
    if rng.random() < 0.6:
        right = somewhere(rng, right, falsely)
    if by:
        return ("d", by, left), slope(right) if by == "s" else ("d", by, right)
    return left, right


MANY = [pytest.param(range(first, 3000, 2), marks=pytest.mark.slow) for first in (60, 61)]


@pytest.mark.parametrize("seeds", [range(60), *MANY], ids=str)
def test_no_false_tick_and_no_false_cross(seeds):
    found = Counter()
    for seed in seeds:
        left, right = claim(seed)
        try:
            true = agree(left, right, seed)
        except (ValueError, np.linalg.LinAlgError):
            continue  # The slip broke the shapes.
        text = f"{typed(left)} = {typed(right)}"
        result = check_steps(
            "".join(f"let {let}\n" for let in LETS) + f"({typed(left)})\n= {typed(right)}"
        )
        verdict = result.verdict
        found[true, verdict] += 1
        assert verdict != ("false" if true else "proved"), (seed, text)
        if verdict == "false":  # The algebra must be sound without the cross-check, too.
            budget = Budget()
            budget.left = 30_000
            assert prove(Claim(result.steps[0].relation), budget) is None, seed
    print(found)
    assert found[True, "proved"] > 0.4 * len(seeds) and found[False, "false"] > 0.3 * len(seeds)
    assert found[True, "undecided"] + found[False, "undecided"] <= 0.02 * len(seeds)
