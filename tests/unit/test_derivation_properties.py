"""Random premises, chains, index sums and inequalities against numpy, and a round trip.

No verdict may be wrong, and nearly all must be decided.
"""

import random
from collections import Counter

import numpy as np
import pytest
from test_proof_properties import LETS, SHAPES, build, oracle, somewhere, truly, typed

from lsq_checker import check_steps

DECLARED = "".join(f"let {let}\n" for let in LETS)
SIZES = {"N": 6, "D": 4, "K": 3, "1": 1}
SEEDS = [range(25), pytest.param(range(25, 200), marks=pytest.mark.slow)]


def draw(seed):
    rng = np.random.default_rng(seed)
    values = {x: rng.normal(size=[SIZES[n] for n in shape]) for x, shape in SHAPES.items()}
    return values | {"S": values["S"] + values["S"].T, "G": np.diag(np.diag(values["G"]))}


def close(a, b):
    return abs(a - b).max() <= 1e-6 * (1 + abs(a).max())


def score(cases):
    """Each case is a text, and the number of its first wrong line or 0."""
    found = Counter()
    for text, wrong in cases:
        result = check_steps(text)
        refuted = [step.line for step in result.steps if step.verdict in ("false", "shapes")]
        assert not (wrong and result.verdict == "proved"), text
        assert not refuted or (wrong and refuted[0] >= wrong), text
        is_right = refuted[:1] == [wrong] if wrong else result.verdict == "proved"
        found[bool(wrong), is_right] += 1
    print(found)
    assert min(found[True, True], found[False, True]) >= 0.2 * found.total()
    assert found[True, False] + found[False, False] <= 0.08 * found.total()


def product(*factors):
    return factors[0] if len(factors) == 1 else ("*", factors[0], product(*factors[1:]))


def t(e):
    return ("'", e)


def orthonormal(v):
    return {"Y": np.linalg.qr(v["Y"])[0]}


def normal_equations(v):
    return {"a": np.linalg.lstsq(v["X"], v["u"], rcond=None)[0]}


def perpendicular(v):
    return {"u": v["u"] - v["X"] @ np.linalg.pinv(v["X"]) @ v["u"]}


def idempotent(v):
    return {"A": v["B"] @ np.diag([1, 1, 0, 0]) @ np.linalg.inv(v["B"])}


# What is said, how numpy meets it, and pairs that it makes equal or only seems to.
PREMISES = [
    (
        "Y has orthonormal columns",
        orthonormal,
        [(product(t("Y"), "Y", "a"), "a"), (product("Y", t("Y"), "u"), "u")],
    ),
    (
        "assume Y'Y = I",
        orthonormal,
        [(product(t("Y"), "Y", "B"), "B"), (product("Y", t("Y"), "X"), "X")],
    ),
    (
        "Suppose that X'Xa = X'u",
        normal_equations,
        [(product(t("X"), "X", "a"), product(t("X"), "u")), (product("X", "a"), "u")],
    ),
    (
        "Given X'u = 0",
        perpendicular,
        [(("+", "a", product(t("X"), "u")), "a"), (("+", "a", product(t("Y"), "u")), "a")],
    ),
    ("A is idempotent", idempotent, [(product("A", "A"), "A"), (product(t("A"), "A"), "A")]),
]


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
def test_premises(seeds):
    def case(seed):
        rng = random.Random(seed)
        said, meet, pairs = rng.choice(PREMISES)
        values = draw(seed)
        values |= meet(values)
        left, right = rng.choice(pairs)
        rows = {SIZES[n]: n for n in "ND"}[len(oracle(left, values))]
        factor = build(rng, rng.choice("D1") + rows, 1)
        left, right = product(factor, left), somewhere(rng, product(factor, right), truly)
        text = f"{DECLARED}{said}\n({typed(left)}) = {typed(right)}"
        try:
            is_true = close(oracle(left, values), oracle(right, values))
        except np.linalg.LinAlgError:
            return None
        has_singular = "A" in said and "inv" in text.partition(said)[2]
        return None if has_singular else (text, 0 if is_true else len(LETS) + 2)

    score(filter(None, map(case, seeds)))


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
def test_chains(seeds):
    def case(seed):
        rng, values = random.Random(seed), draw(seed)
        m = rng.choice(["A", ("+", "A", "S"), product(t("X"), "X"), ("+", "G", product("A", "B"))])
        c = rng.choice(["b", product("B", "b"), product(t("Y"), "u")])
        values["a"] = np.linalg.solve(oracle(m, values), oracle(c, values))
        slip, extra = rng.choice([0, 0, 0, 1, 2, 3]), build(rng, "D1", 1)
        moved = ("scale", -1, c) if slip == 1 else c
        inverse = ("inv", t(m) if slip == 3 else m)
        lines = [
            (("+", product(m, "a"), ("scale", -1, c)), 0),
            (product(m, "a"), moved),
            (("+", product(m, "a"), extra), ("+", moved, ("scale", 2 if slip == 2 else 1, extra))),
            ("a", product(inverse, moved)),
        ]
        holds = [close(*(oracle(side, values) for side in line)) for line in lines[1:]]
        leads = ["", *rng.choices(["", "so ", "=> ", r"\implies "], k=3)]
        rows = [
            f"{x}{typed(a)} = {typed(b) if b else 0}"
            for x, (a, b) in zip(leads, lines, strict=True)
        ]
        return DECLARED + "\n".join(rows), 0 if all(holds) else len(LETS) + 2 + holds.index(False)

    score(map(case, seeds))


MATRICES = {"X": "ND", "W": "DK", "T": "NK", "A": "DD", "C": "NN"}


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
def test_indices(seeds):
    """The trace of a product, against a sum of its entries in which one may be transposed."""

    def case(seed):
        rng, numbers = random.Random(seed), np.random.default_rng(seed)
        values = {x: numbers.normal(size=[SIZES[n] for n in s]) for x, s in MATRICES.items()}
        turns = {(x, False): s for x, s in MATRICES.items()}
        turns |= {(x, True): s[::-1] for x, s in MATRICES.items()}
        while True:
            word = rng.choices(list(turns), k=rng.randint(3, 4))
            joins = zip(word, [*word[1:], word[0]], strict=True)
            if all(turns[a][1] == turns[b][0] for a, b in joins) and word[0][0] in "AC":
                break
        letters = "ijlm"[: len(word)]
        pairs = [(letters * 2)[k : k + 2] for k in range(len(word))]
        pairs = [
            pair[::-1] if flipped else pair for pair, (_, flipped) in zip(pairs, word, strict=True)
        ]
        factor = 1
        if rng.random() < 0.6:
            pairs[0], factor = rng.choice(
                [(pairs[0][::-1], 1), (pairs[0][0] * 2, 1), (pairs[0], 2)]
            )
        total = factor * np.einsum(",".join(pairs) + "->", *(values[x] for x, _ in word))
        trace = np.trace(np.linalg.multi_dot([values[x].T if f else values[x] for x, f in word]))
        entries = [f"{x.lower()}_{{{pair}}}" for (x, _), pair in zip(word, pairs, strict=True)]
        matrices = " ".join(x + "'" * flipped for x, flipped in word)
        text = f"tr({matrices}) = {factor} sum_{{{','.join(letters)}}} {' '.join(entries)}"
        return f"A is D x D and C is N x N\n{text}", 0 if np.isclose(total, trace) else 2

    score(map(case, seeds))


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
def test_inequalities(seeds):
    """A quadratic form in two free vectors is never negative just if its matrix is semidefinite."""

    def case(seed):
        rng = random.Random(seed)
        x, y = rng.choice([("a", "b"), ("Xa", "u"), ("Aa", "Bb"), ("Xa", "Yb")])
        p, q, r = rng.randint(0, 4), rng.randint(1, 4), rng.choice([0, 1, 2, 4, 12, 16])
        is_true = np.linalg.eigvalsh([[p, -r / 2], [-r / 2, q]]).min() > -1e-9
        left, right = f"{p}||{x}||^2 + {q}({y})'{y}", f"{r}({x})'{y}"
        text = rng.choice([f"{left} >= {right}", f"{right} <= {left}", f"{left} - {right} ≥ 0"])
        return DECLARED + text, 0 if is_true else len(LETS) + 1

    score(map(case, seeds))


PLAIN = {"+": "({} + {})", "*": "({} {})", "scale": "({} * {})", "'": "({})'", "inv": "({})^-1"}
PLAIN |= {"tr": "tr({})", "det": "det({})", "name": "{}"}
SPELLINGS = {
    "plain": PLAIN,
    "numpy": PLAIN
    | {"*": "({} @ {})", "'": "({}).T", "inv": "np.linalg.inv({})", "tr": "np.trace({})"},
    "unicode": PLAIN | {"scale": "({} × {})", "'": "({})ᵀ", "inv": "({})⁻¹", "tr": "Tr[{}]"},
    "latex": {
        "+": r"\left( {} + {} \right)",
        "*": r"\bigl( {} \, {} \bigr)",
        "scale": r"({} \times {})",
        "'": r"({})^{{\mathsf{{T}}}}",
        "inv": r"\left({}\right)^{{-1}}",
        "tr": r"\operatorname{{Tr}}\left\{{ {} \right\}}",
        "det": r"\det({})",
        "name": r"\mathbf{{{}}}",
    },
}


def spelt(e, spelling):
    if isinstance(e, tuple):
        return spelling[e[0]].format(*(spelt(x, spelling) for x in e[1:]))
    return f"({e})" if isinstance(e, int) else spelling["name"].format(e)


@pytest.mark.parametrize("seeds", SEEDS, ids=str)
def test_each_spelling_and_the_latex_shown_read_back_as_one_tree(seeds):
    def tree_of(text):
        result = check_steps(f"{DECLARED}0 = {text}")
        return result.steps[0].relation.right, result.steps[0].latex.removeprefix("=")

    for seed in seeds:
        rng = random.Random(seed)
        e = build(rng, rng.choice(["DD", "11", "ND", "D1"]), 3)
        first, shown = tree_of(typed(e))
        for text in shown, *(spelt(e, spelling) for spelling in SPELLINGS.values()):
            assert tree_of(text)[0] is first, (seed, text)
