"""Follow a derivation with numbers alone: which equations are premises, and what each claim uses.

An equation that is no identity is, in this order: a consequence of the line before and the
premises; a derivative set to zero; a fact about the data; the start of a chain, if the next
equation needs it; or false.
"""

from . import looks, tree, verdict
from .chains import Chains
from .claims import Relation
from .context import Context, Premise, bearing_on, inverses_in
from .doubts import Doubts
from .lines import LAYOUT, Attempt, Step, aside
from .numbers.premises import is_linear
from .numbers.search import satisfiable
from .numbers.slips import slip
from .reading.document import Document
from .reading.readings import Reading
from .reading.statements import Equation
from .sizes import ONE, SCALAR
from .tree import Node
from .verdict import Finding
from .work import Undecided

_CONTRADICTION = "The premises so far contradict each other, so they prove nothing."
_UNMET = "No numbers were found that meet the premises. They may contradict each other."
_NOT_ZERO = "Undecided: the derivative is not zero here. If this is a definition, say “let”."
_PERHAPS_A_PREMISE = (
    "Undecided: this does not hold in general, but the next line follows from it. "
    "If it is a premise, begin it with “assume”."
)


class Argument:
    def __init__(self, document: Document, steps: list[Step], start: Step | None) -> None:
        self.document, self.steps = document, steps
        self.chains, self.doubts = Chains(document, steps), Doubts(document)
        self.context = Context([*document.readings, *filter(None, document.quotes)])
        self.premises: list[Premise] = []
        self.given: list[Step] = []  # The steps from which they came.
        self.set: list[Premise] = []  # Those of an exercise.
        self.last: Premise | None = None  # The equation before, in a chain of them.
        self.solved: list[Premise] = []  # Lines such as W = ..., which shorten later proofs.
        self.reasons: list[Reading] = []  # Those in the margin of the next line.
        self.slope: tuple[Step, Node, Node] | None = None  # The last derivative, and its variable.
        self.stationary: set[Node] = set()  # The derivatives that have been set to zero.
        self.expects_chain = False  # After ∇E = 0, where E was never defined.
        if start:
            self._give(start, solves=True)

    def follow(self) -> None:
        for reading in self.document.readings:
            self._take_in(reading)
            if "reason" in reading.statement.cues:
                self.reasons.append(reading)
                continue
            for step in (x for x in self.steps if x.reading is reading):
                self._step(step)
                self.doubts.note(step)
                if step.verdict in ("given", "pending") and step.relation:
                    self.context.in_use += inverses_in(*step.relation.sides)
            if reading.role == "definition":
                self.context.in_use += inverses_in(*(x.node for x in reading.terms if x.node))
            self.reasons = []

    def _take_in(self, reading: Reading) -> None:
        """All that a statement says besides its steps."""
        self.context.in_use += reading.facts.inverses
        if "in general" in reading.statement.cues:
            self.premises = [x for x in self.premises if not x.step.says("for now")]
            self.last, self.solved = None, []
        for premise in [x for x in self.premises if x.step.line and not x.solves]:
            names = {f"any {symbol.name}" for symbol in premise.relation.symbols}
            if names and names <= reading.statement.cues:
                self.premises.remove(premise)
                self.last, self.solved = None, []
        line = self.document.line_of(reading.statement.row)
        self.doubts.unclear |= dict.fromkeys(reading.facts.doubts, line)
        if reading.alias:
            self.context.aliases[reading.alias[0]] = reading.alias[1]
        if reading.setting:
            for premise in (*self.premises, *self.solved, *filter(None, [self.last])):
                premise.relation = premise.relation.replaced(dict([reading.setting]))
        if "reason" in reading.statement.cues:
            for relation, latex in reading.facts.relations:
                step = aside(self.document, reading, reading.terms[0], relation, latex)
                self._add(Premise(relation, step))

    def _add(self, premise: Premise) -> None:
        self.premises.append(premise)
        self.given.append(premise.step)
        if not premise.step.line:
            self.set.append(premise)

    def _step(self, step: Step) -> None:
        if self.chains.is_first_link(step) and self._begins_another_problem(step):
            self.premises = [premise for premise in self.premises if not premise.solves]
            self.last, self.solved, self.stationary = None, [], set()
        if step.verdict == "shapes":
            self._explain_shapes(step)
        elif step.verdict == "given" and step.reading.role == "gradient" and not step.relation:
            self.expects_chain = step.term.node is tree.number(0)
        elif step.verdict == "given" and step.relation and not self._is_set_already(step):
            self._give(step, solves=bool(self.chains.derivative_by(step)))
        elif step.verdict in ("given", "pending") and step.relation:
            step.verdict = "pending"
            self._judge(step, step.relation)
        self._note_derivative(step)

    def _note_derivative(self, step: Step) -> None:
        variable, node = self.chains.derivative_by(step), step.term.node
        if not variable or not node or tree.is_zero(node):
            return
        slipped = self.last.step if self.last and self.last.astray else None
        is_after_a_slip = slipped and self.chains.root(slipped) is self.chains.root(step)
        if step.verdict == "false" and step.relation:
            # What comes next may solve the true derivative, or the wrong one.
            if self.chains.is_first_link(step):
                self.slope = step, step.relation.left, variable
            self.last = Premise(Relation(node, tree.number(0, node.shape)), step, astray=True)
        elif step.verdict in ("pending", "given") and not is_after_a_slip:
            self.slope = step, node, variable

    def _begins_another_problem(self, step: Step) -> bool:
        """A new error, or a new equation to solve, ends the chain that solved the old one."""
        if not step.relation or not step.line or any(premise.solves for premise in self.set):
            return False
        slope = tree.plain(step.relation.left)
        if slope.op == "derivative" and slope.args[0].op == "named":
            same_variable = [
                x for x in self.stationary if x.op == "derivative" and x.args[1] is slope.args[1]
            ]
            is_scalar = slope.args[0].shape == SCALAR
            return is_scalar and any(x.args[0] is not slope.args[0] for x in same_variable)
        is_finished = bool(self.last and self.last in self.solved)
        is_announced = step.says("words") and not step.says("so", "recall")
        if not (is_finished and is_announced and looks.has_zero(step.relation)):
            return False
        related = bearing_on(step.relation, self.premises)
        return not step.relation.symbols <= frozenset().union(
            *(x.relation.symbols for x in related)
        )

    def _explain_shapes(self, step: Step) -> None:
        if doubt := self.doubts.about_reading(step):
            step.verdict, step.message = "undecided", f"Undecided: {doubt}."
        elif step.term.is_transposed and (variable := self.chains.derivative_by(step)):
            keep = "A gradient by a vector may be a row or a column, but keep to one of them."
            step.message += f" {keep if ONE in variable.shape else LAYOUT}"

    def _is_set_already(self, step: Step) -> bool:
        """In an exercise, an assumption that follows from the given is a step like any other."""
        assert step.relation
        given = bearing_on(step.relation, self.set)
        return bool(step.line and given and self.context.test(step, given)[1])

    def _give(self, step: Step, solves: bool) -> None:
        assert step.relation
        relation, step.verdict = step.relation, "given"
        self._add(Premise(relation, step, solves))
        self.expects_chain = False
        if relation.sign == "=":
            self.last = self.premises[-1]
        if relation.sign == "≠" and relation.left.shape == SCALAR:
            self.context.in_use += inverses_in(tree.inverse(tree.minus(*relation.sides)))
        together = self.context.claim(step, bearing_on(relation, self.premises)).premises
        if len(together) > 1 or not solves:
            _report_contradiction(step, together)

    def _judge(self, step: Step, relation: Relation) -> None:
        related = bearing_on(relation, self.premises)
        typed = [x for x in related if isinstance(x.step.reading.statement, Equation)]
        if _is_condition(relation) and self.chains.stands_alone(step) and not step.says("so"):
            self._give(step, solves=False)
        elif relation.sign == "≠":
            step.verdict, step.message = "undecided", "Undecided: the checker does not judge ≠."
        elif restated := [x for x in typed if _same(x.relation, relation)]:
            step.verdict, step.rests_on = "given", [restated[0].step]
            self.last = Premise(relation, step)
        else:
            finding = self._find_attempts(step, relation, related)
            if step.attempts:
                return
            if step.term.skips:
                step.verdict, step.message = "undecided", "The line before must be mended first."
            elif not self._is_no_claim(step, relation, related):
                self._refute(step, finding, related)

    def _find_attempts(self, step: Step, relation: Relation, related: list[Premise]) -> Finding:
        """Give the step its ways to a proof, the shortest first. Returns what the numbers say."""
        finding, step.attempts = self.context.test(step, [])
        last = self.last if self.last and bearing_on(relation, [self.last]) else None
        if step.attempts:
            if related:
                step.attempts.append(Attempt(self.context.claim(step, related), _steps(related)))
            return finding
        if last and last.astray:
            # It may be right in itself, or rightly follow from the wrong line before it.
            finding, step.attempts = self.context.test(step, related)
            facts = [premise for premise in related if not premise.solves]
            if not step.attempts:
                step.attempts = self.context.test(step, [*facts, last])[1]
                for attempt in step.attempts:
                    attempt.note = f"It follows from line {last.step.line}. {attempt.note}"
                if step.attempts and self.chains.is_first_link(step):
                    self.last = Premise(relation, step, astray=True)
                return finding
        elif related:
            lemmas = [*bearing_on(relation, self.solved), *filter(None, [last])]
            finding, step.attempts = self.context.test(step, related, lemmas)
            if step.attempts and last and len(related) > 1:
                step.attempts = self.context.test(step, [last])[1] + step.attempts
        if step.attempts:
            self._note_consequence(step, relation)
        return finding

    def _note_consequence(self, step: Step, relation: Relation) -> None:
        if relation.sign == "=" and self.chains.is_first_link(step):
            self.last = Premise(relation, step)
            self._work_out(Premise(relation, step, solves=True))
            if any(side.op in ("matrix", "symbol") for side in relation.sides):
                self.solved = [x for x in self.solved if x.relation.left is not relation.left]
                self.solved.append(self.last)

    def _work_out(self, worked: Premise) -> None:
        """Let an equation stand in for the ∇E = 0 that it spells out, which is slow to solve."""
        if any(tree.has(op, *worked.relation.sides) for op in ("derivative", "inverse")):
            return
        for k, premise in enumerate(self.premises):
            is_own = premise.step.relation is premise.relation
            if is_own and tree.has("derivative", *premise.relation.sides):
                converse = self.context.claim(premise.step, [worked])
                if verdict.test(converse).verdict == "pending":
                    self.premises[k] = worked

    def _is_no_claim(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        """Deal with an equation that does not follow, if it is or rests on a new premise."""
        if relation.sign != "=" or not isinstance(step.reading.statement, Equation):
            return False
        if self._sets_to_zero(step, relation, related):
            self._give(step, solves=True)
        elif self._solves_last_derivative(step, relation) or self._rests_on_reason(step, related):
            return True
        elif self._states_a_fact(step, relation, related):
            self._give(step, solves=False)
        elif self._starts_a_chain(step, relation, related):
            self._give(step, solves=True)
        return step.verdict != "pending"

    def _sets_to_zero(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        variable, root = self.chains.derivative_by(step), self.chains.root(step)
        if not variable or not looks.has_zero(relation):
            return False
        nodes = [term.node for term in root.terms if term.node and not tree.is_zero(term.node)]
        slope = next((x for x in tree.walk(*nodes) if x.op == "derivative"), relation.left)
        if slope in self.stationary:
            return False
        unknowns = tree.unknowns(variable)
        symbols = frozenset(unknown.value for unknown in unknowns)
        leads_on = any(x.says("so") for x in self.chains.next_chain(step)[:1])
        told = step.says("zero") or "zero" in root.statement.cues
        if variable.op == "named" and len(unknowns) != 1:
            return False  # The derivative is taken at a point that has been worked out.
        about_it = [premise for premise in related if premise.relation.symbols & symbols]
        if not told and any(variable.op == "named" or not x.solves for x in about_it):
            return False  # It is said to vanish because of what is known of that point.
        is_constant = slope.op == "derivative" and tree.degree(slope.args[0], symbols) < 2
        if is_constant and not (told or self.stationary or leads_on):
            return False
        self.stationary.add(slope)
        self.slope = None
        return True

    def _solves_last_derivative(self, step: Step, relation: Relation) -> bool:
        """After a derivative, an equation in its variable comes from setting it to zero."""
        if not self.slope or not self.chains.is_first_link(step) or self.chains.derivative_by(step):
            return False
        source, slope, variable = self.slope
        wanted = {variable.value, self.context.aliases.get(variable, variable).value}
        if not wanted & relation.symbols or variable.value not in slope.symbols:
            return False
        if relation.left.op == "named" or (looks.like_a_law(relation) and not step.says("zero")):
            return False
        premise = Premise(Relation(slope, tree.number(0, slope.shape)), source, solves=True)
        premises = [*bearing_on(relation, self.premises), premise]
        finding, step.attempts = self.context.test(step, premises)
        if not step.attempts and not step.says("zero", "so"):
            if not relation.left.args and not step.says("words"):
                step.verdict, step.message = "undecided", _NOT_ZERO
                return True
            if relation.left.shape not in (slope.shape, slope.shape[::-1]):
                return False
        self.slope = None
        if step.attempts and looks.has_zero(relation) and slope in relation.sides:
            step.attempts = []
            self._give(step, solves=True)
            return True
        self._add(premise)
        for attempt in step.attempts:
            attempt.note = f"Sets the derivative in line {source.line} to zero. {attempt.note}"
        if step.attempts:
            self._note_consequence(step, relation)
        else:
            self._refute(step, finding, premises)
        return True

    def _rests_on_reason(self, step: Step, related: list[Premise]) -> bool:
        """A reason in the margin is a premise if it is a fact about names that have none yet."""
        for reading, term in ((x, term) for x in self.reasons for term in x.terms):
            fact = term.relation
            if fact and fact.sign == "=" and _is_new_fact(fact, related):
                premise = Premise(fact, aside(self.document, reading, term, fact))
                step.attempts = self.context.test(step, [*related, premise])[1]
                for attempt in step.attempts:
                    attempt.note = f"Takes the reason beside it as a premise. {attempt.note}"
                if step.attempts:
                    self._add(premise)
                    return True
        return False

    def _states_a_fact(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        if step.says("let", "where") and self.chains.is_first_link(step):
            return not tree.has("named", relation.left)
        is_stated = step.says("fact", "recall") and self.chains.stands_alone(step)
        return is_stated and _is_new_fact(relation, related)

    def _starts_a_chain(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        if self.expects_chain and self.chains.is_first_link(step):
            return True
        covered = frozenset().union(*(premise.relation.symbols for premise in related))
        if relation.symbols <= covered or any(premise.solves for premise in related):
            return False
        has_zero, alone = looks.has_zero(relation), self.chains.stands_alone(step)
        in_one_line = self.chains.root(step) is step.reading and step.reading.role == "relation"
        if tree.has("derivative", *relation.sides) or not (alone or (has_zero and in_one_line)):
            return False
        if not has_zero and any(side.op == "named" for side in relation.sides):
            return False
        if has_zero and step.says("zero"):
            return True
        chain = self.chains.next_chain(step)
        for alias in filter(None, (x.reading.alias for x in chain)):
            self.context.aliases[alias[0]] = alias[1]
        needy = (x for x in chain if not x.relation or not self.context.test(x, related)[1])
        following = next(needy, None)
        is_likely = alone and not tree.has("named", *relation.sides)
        is_likely &= has_zero or not (looks.like_a_law(relation) or looks.like_a_result(relation))
        if not following or not following.relation:
            return bool(following) and is_likely
        if not following.reading.alias and not following.relation.symbols & relation.symbols:
            return False
        if is_likely:
            return True
        if not self.context.test(following, [*related, Premise(relation, step, solves=True)])[1]:
            return False
        if has_zero or looks.is_plain(relation):
            return True
        step.verdict, step.message = "undecided", _PERHAPS_A_PREMISE
        self.last = Premise(relation, step, astray=True)
        return False

    def _refute(self, step: Step, finding: Finding, related: list[Premise]) -> None:
        assert step.relation
        symbols = frozenset().union(*(premise.relation.symbols for premise in related))
        if finding.verdict != "false":
            step.verdict, step.message, _ = finding
        elif doubt := self.doubts.about(step, symbols):
            step.verdict, step.message = "undecided", f"Undecided: {doubt}."
        else:
            step.verdict, step.message, step.counterexample = finding
            if related and step.relation.sign == "=":
                step.message = "This does not follow: the premises can hold while its sides differ."
            step.message = f"{step.message} {self._hint(step, related)}".strip()
        is_in_chain = any(premise.solves for premise in related)
        if is_in_chain and step.relation.sign == "=" and self.chains.is_first_link(step):
            self.last = Premise(step.relation, step, astray=True)

    def _hint(self, step: Step, related: list[Premise]) -> str:
        claim = self.context.claim(step, related)
        left, right, sign = claim.relation
        if tree.plain(left).op == "derivative" and left.shape[0] is left.shape[1] is not ONE:
            transposed = claim._replace(relation=Relation(left, tree.transpose(right), sign))
            if verdict.test(transposed).verdict == "pending":
                step.slip = "a transpose"
                return f"Look for a slip in a transpose. {LAYOUT}"
        step.slip = slip(claim)
        if step.slip:
            return f"Look for a slip in {step.slip}."
        is_last = step is self.steps[-1] and self.chains.stands_alone(step)
        if is_last and not related and sign == "=" and looks.like_a_fact(claim.relation):
            return "If it is an equation to be solved, write the next one below it."
        return ""


def _steps(premises: list[Premise]) -> list[Step]:
    return [premise.step for premise in premises]


def _same(a: Relation, b: Relation) -> bool:
    return a == b or (a.sign == "=" and a == Relation(b.right, b.left, b.sign))


def _is_condition(relation: Relation) -> bool:
    """Such as v ≠ 0, a > b or N = N₁ + N₂."""
    if relation.sign == "≠":
        return True
    if relation.left.op == "symbol" and "integer" in relation.left.value.facts:
        is_split = relation.right.op == "add" and not tree.has("sum", relation.right)
        return relation.sign != "=" or is_split
    return relation.sign != "=" and all(side.op in ("symbol", "matrix") for side in relation.sides)


def _is_new_fact(relation: Relation, related: list[Premise]) -> bool:
    """After "X has orthonormal columns", XX' = I is a claim, and no second fact."""
    if any(unknown.op == "orthonormal" for unknown in tree.unknowns(*relation.sides)):
        return False
    is_covered = any(premise.relation.symbols >= relation.symbols for premise in related)
    return looks.like_a_fact(relation) and not is_covered


def _report_contradiction(step: Step, premises: tuple[Relation, ...]) -> None:
    try:
        if satisfiable(premises):
            return
    except Undecided:
        return
    sides = [side for premise in premises for side in premise.sides]
    unknowns = tree.unknowns(*sides)
    is_of_sizes = not unknowns and tree.has("symbol", *sides)  # Such as N = D, which is not tried.
    if is_linear(premises, unknowns) and not is_of_sizes:
        step.verdict, step.message = "undecided", _CONTRADICTION
    else:
        step.message = _UNMET
