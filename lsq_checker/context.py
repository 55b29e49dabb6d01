"""What a line may take for granted: the premises that bear on it, and the inverses in use."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from . import tree, verdict
from .claims import Claim, Relation, as_scalars
from .lines import Attempt, Step
from .reading.readings import Reading
from .reading.statements import Equation
from .sizes import ONE, SCALAR, Symbol
from .tree import Node
from .verdict import Finding

_PENALTIES = ("λ", "α", "β", "σ", "η", "γ")  # In an inequality these are taken to be positive.
_DESIGNS = ("X", "X~", "Φ")  # In a chain these are taken to have independent columns.


@dataclass(eq=False)
class Premise:
    """``solves`` marks the start of a chain, as against a fact that was assumed.

    A line that is ``astray`` is wrong, or follows only from one that is.
    """

    relation: Relation
    step: Step
    solves: bool = False
    astray: bool = False


def _names(relation: Relation) -> set[str]:
    return {symbol.name for symbol in relation.symbols}


def bearing_on(relation: Relation, premises: Iterable[Premise]) -> list[Premise]:
    """Those that share an unknown with it, or with one that does. Those about sizes always do."""
    names = {premise: _names(premise.relation) for premise in premises}
    found, reached = {premise for premise in names if not names[premise]}, _names(relation)
    reached |= {name.partition("_")[0].rstrip("*\u0302") for name in reached}  # W* may stand for W.
    while more := {x for x in names if x not in found and names[x] & reached}:
        found |= more
        reached.update(*(names[premise] for premise in more))
    return [premise for premise in names if premise in found]


def inverses_in(*nodes: Node) -> list[Node]:
    """But for those of numbers, and those that change with an index."""
    parts = (x for x in tree.walk(*nodes) if x.op == "inverse" and tree.unknowns(x))
    return [x for x in parts if not any(symbol.facts == {"integer"} for symbol in x.symbols)]


class Context:
    def __init__(self, readings: list[Reading]) -> None:
        self.in_use: list[Node] = []  # The inverses of the lines so far.
        self.aliases: dict[Node, Node] = {}  # Such as W, and the W* that names its solution.
        self.singular = any(reading.facts.singular for reading in readings)
        nodes = [term.node for reading in readings for term in reading.terms if term.node]
        stated = [inverse for reading in readings for inverse in reading.facts.inverses]
        self.inverted = {tree.plain(x.args[0]) for x in inverses_in(*nodes, *stated)}

    def test(
        self, step: Step, premises: Sequence[Premise], lemmas: Sequence[Premise] = ()
    ) -> tuple[Finding, list[Attempt]]:
        """What the numbers say under these premises, and the ways to a proof if they agree.

        Whatever is taken for granted besides, such as λ > 0, is in each attempt's note.
        """
        claim, needs = _with_tacit_signs(self.claim(step, premises))
        full, grams = self._with_full_rank(claim)
        finding = verdict.test(full)
        if finding.verdict == "false" and premises and not needs:  # Not for want of λ > 0, though.
            claim, needs = _with_tacit_signs(claim, always=True)
            full, grams = self._with_full_rank(claim)
            finding = verdict.test(full)
        if finding.verdict == "undecided" and grams:
            grams, finding = [], verdict.test(claim)
        if finding.verdict != "pending":
            return finding, []
        ways = []
        if not grams or verdict.test(claim).verdict == "pending":
            ways.append((claim, needs))
        elif not premises:
            why = f"this holds only if {' and '.join(grams)} is invertible. If it is, say so"
            return Finding("undecided", f"Undecided: {why}."), []
        if grams and premises:
            ways.append((full, [*needs, *(f"Needs {name} to be invertible." for name in grams)]))
        used = list(dict.fromkeys([*premises, *lemmas]))
        known = _with_tacit_signs(self.claim(step, used), always=bool(needs))[0].premises
        steps = [premise.step for premise in used]
        return finding, [
            Attempt(way._replace(premises=known) if lemmas else way, steps, " ".join(notes))
            for way, notes in ways
        ]

    def claim(self, step: Step, premises: Sequence[Premise]) -> Claim:
        assert step.relation
        relations = tuple(dict.fromkeys(self._as_named(step.relation, premises)))
        claim = Claim(step.relation, relations)
        if relations or step.relation.sign == ">":
            names = _names(step.relation).union(*map(_names, relations))
            inverses = (x for x in self.in_use if _names(Relation(x, x)) <= names)
            claim = claim._replace(inverses=tuple(dict.fromkeys(inverses)))
        if isinstance(statement := step.reading.statement, Equation):
            pairs = [(i, j) for i, sign, j in statement.conditions if sign == "≠"]
            claim = claim._replace(apart=tuple((tree.index(i), tree.index(j)) for i, j in pairs))
        claim = _with_formulas(_as_declared(claim, step.reading), self.inverted)
        return claim._replace(relation=as_scalars(claim.relation))

    def _as_named(self, relation: Relation, premises: Sequence[Premise]) -> Iterable[Relation]:
        """Once the solution is called W*, the chain is about W*, and W is free again."""
        changes = {
            base: tree.named(Symbol(base.value.name, frozenset({"at the solution"})), alias)
            for base, alias in self.aliases.items()
            if alias.value in relation.symbols
        }
        aliases = {alias.value for alias in self.aliases.values()}
        for premise in premises:
            if premise.relation.symbols & aliases or not changes:
                yield premise.relation
                continue
            yield premise.relation.replaced(changes)
            is_assumed = premise.step.verdict == "given" and not premise.solves
            if is_assumed or all(not side.args for side in relation.sides):
                yield premise.relation

    def _with_full_rank(self, claim: Claim) -> tuple[Claim, list[str]]:
        """The claim if each X in an X†, or in the XᵀX of a premise, has independent columns."""
        if self.singular:
            return claim, []
        parts = tree.walk(*(side for premise in claim.premises for side in premise.sides))
        pairs = [pair for x in parts if x.op == "times" for pair in pairwise(x.args)]
        found = [b for a, b in pairs if a is tree.transpose(b) and not b.args]
        found = [x for x in found if x.op == "matrix" and x.value.name in _DESIGNS]
        found += [x.args[0] for x in tree.walk(*claim.nodes) if x.op == "pseudo-inverse"]
        tacit = {}
        for x in found:
            is_wide = tree.times(x, tree.transpose(x)) in self.inverted
            inverse = tree.inverse(tree.gram(x))
            if x.op == "matrix" and not is_wide and inverse not in claim.inverses:
                tacit[inverse] = f"{x.value.name}'{x.value.name}"
        claim = _with_formulas(claim, {inverse.args[0] for inverse in tacit})
        return claim._replace(inverses=(*claim.inverses, *tacit)), list(tacit.values())


def _with_formulas(claim: Claim, inverted: set[Node]) -> Claim:
    """A† as (AᵀA)⁻¹Aᵀ or the like, where that inverse is in use."""
    changes = {}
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
    return claim.replaced(changes)


def _with_tacit_signs(claim: Claim, always: bool = False) -> tuple[Claim, list[str]]:
    """An inequality is meant for a positive penalty, and a strict one for nonzero vectors."""
    if claim.relation.sign == "=" and not always:
        return claim, []
    plain = [x for x in tree.unknowns(*claim.nodes) if not x.value.facts]
    penalties = [x for x in plain if x.shape == SCALAR and x.value.name in _PENALTIES]
    if claim.relation.sign == "=":
        penalties = [x for x in penalties if x.value.name == "λ"]
    changes = {x: tree.unknown(Symbol(x.value.name, frozenset({"positive"}))) for x in penalties}
    needs = [f"Needs {x.value.name} > 0." for x in penalties]
    if claim.relation.sign == ">":
        columns = (x for x in plain if x.shape[1] is ONE and x.shape != SCALAR)
        needs += [
            f"Needs {x.value.name} ≠ 0." for x in columns if x.value in claim.relation.symbols
        ]
    return claim.replaced(changes), needs


def _as_declared(claim: Claim, reading: Reading) -> Claim:
    """An earlier premise about A also holds of it once it is declared symmetric."""
    changes = {}
    for unknown in tree.unknowns(*claim.nodes):
        latest = reading.leaves.get(unknown.value.name, unknown)
        if latest is not unknown and latest.shape == unknown.shape:
            changes[unknown] = latest
    return claim.replaced(changes)
