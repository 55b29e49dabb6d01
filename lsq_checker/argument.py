"""Follow a derivation with numbers alone: which equations are premises, and what each claim uses.

An equation that is no identity is, in this order: a consequence of the line before and the
premises; a derivative set to zero; the start of a chain, if the next equation needs it; or false.
"""

from . import tree, verdict
from .claims import Claim, Relation
from .context import Context, Premise, bearing_on, inverses_in, with_positive_penalties
from .doubts import Doubts
from .lines import Attempt, Step
from .numbers.premises import degree, is_linear
from .numbers.search import satisfiable
from .reading.document import Document
from .reading.reader import Reading
from .reading.roles import differentiates
from .reading.statements import Equation
from .sizes import ONE, SCALAR
from .tree import Node
from .verdict import Finding
from .work import Undecided


class Argument:
    def __init__(self, document: Document, steps: list[Step], start: Step | None) -> None:
        self.document, self.steps = document, steps
        self.context = Context([*document.readings, *filter(None, document.quotes)])
        self.doubts = Doubts(document)
        self.premises: list[Premise] = []
        self.last: Premise | None = None  # The equation before, in a chain of them.
        self.solved: list[Premise] = []  # Lines such as W = ..., which later proofs may use.
        self.reasons: list[Reading] = []  # Those in the margin of the next line.
        self.slope: tuple[Step, Node] | None = None  # The last derivative, and what it is by.
        self.stationary: set[object] = set()
        self.aliases: dict[Node, Node] = {}
        self.expects_chain = False
        self.contradiction = False
        if start and start.relation:
            self._give(start, solves=True)

    def follow(self) -> None:
        for reading in self.document.readings:
            self._take_facts(reading)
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

    def _take_facts(self, reading: Reading) -> None:
        first = min((x.row - x.line for x in self.steps if x.line), default=0)
        self.context.in_use += reading.facts.inverses
        line = max(reading.statement.row - first, 0)
        self.doubts.unclear |= dict.fromkeys(reading.facts.doubts, line)
        if reading.alias:
            self.aliases[reading.alias[0]] = reading.alias[1]
        if reading.setting:
            for premise in (*self.premises, *self.solved, *filter(None, [self.last])):
                premise.relation = premise.relation.replaced(dict([reading.setting]))
        if "reason" in reading.statement.cues:
            for relation, latex in reading.facts.relations:
                step = Step(
                    "given",
                    "",
                    line,
                    "",
                    latex,
                    reading.statement.row,
                    reading,
                    reading.terms[0],
                    relation,
                )
                self.premises.append(Premise(relation, step))

    def _step(self, step: Step) -> None:
        relation = step.relation
        if step.verdict == "shapes" and (doubt := self.doubts.about_reading(step)):
            step.verdict, step.message = "undecided", f"Undecided: {doubt}."
        elif step.verdict == "given" and relation and self._is_set_already(step, relation):
            step.verdict = "pending"
            self._judge(step, relation)
        elif step.verdict == "given" and relation:
            self._give(step, solves=bool(self._derivative_before(step)))
        elif step.verdict == "given" and step.reading.role == "gradient":
            self.expects_chain = step.term.node is tree.number(0)
        elif step.verdict == "pending" and relation:
            self._judge(step, relation)
        if (
            (
                step.term.node
                and not tree.is_zero(step.term.node)
                and (by := self._derivative_before(step))
            )
            and step.verdict in ("pending", "given")
            and not self._is_premise(step)
        ):
            self.slope = step, by

    def _is_set_already(self, step: Step, relation: Relation) -> bool:
        """In an exercise, an assumption that follows from the given is a step like any other."""
        given = bearing_on(relation, (x for x in self.premises if not x.step.line))
        return bool(step.line and given and self._test(step, given)[1])

    def _is_premise(self, step: Step) -> bool:
        return any(premise.step is step for premise in self.premises)

    def _chain_of(self, step: Step) -> list[Reading]:
        statement, chain = step.reading.statement, [step.reading]
        everything = [*self.document.readings, *filter(None, self.document.quotes)]
        while isinstance(statement, Equation) and (parent := statement.continues):
            statement = parent
            chain += [reading for reading in everything if reading.statement is parent]
        return chain[::-1]

    def _derivative_before(self, step: Step) -> Node | None:
        """What the derivative is by, if this step's chain begins with one."""
        root = self._chain_of(step)[0]
        nodes = [term.node for term in root.terms[:2] if term.node]
        if (
            root.role == "gradient"
            or differentiates(root.terms[0].side.syntax)
            or tree.has("derivative", *nodes)
        ):
            return root.variable
        return None

    def _give(self, step: Step, solves: bool) -> None:
        assert step.relation
        step.verdict = "given"
        premise = Premise(step.relation, step, solves)
        if step.relation.sign == "≠" and step.relation.left.shape == SCALAR:
            self.context.in_use += inverses_in(tree.inverse(tree.minus(*step.relation.sides)))
        self.premises.append(premise)
        self.expects_chain = False
        if step.relation.sign == "=":
            self.last = premise
        related = tuple(x.relation for x in bearing_on(step.relation, self.premises))
        related = self.context.claim(step, related).premises
        if len(related) > 1 or not step.relation.symbols or not solves:
            self._check_consistent(step, related)

    def _check_consistent(self, step: Step, premises: tuple[Relation, ...]) -> None:
        try:
            if satisfiable(premises):
                return
        except Undecided:
            return
        unknowns = tree.unknowns(*(side for premise in premises for side in premise.sides))
        sides = [side for premise in premises for side in premise.sides]
        if is_linear(premises, unknowns) and (unknowns or not any(x.symbols for x in sides)):
            step.verdict = "undecided"
            step.message = "The premises so far contradict each other, so they prove nothing."
        else:
            step.message = "No numbers were found that meet the premises. They may contradict."

    def _test(self, step: Step, premises: list[Premise]) -> tuple[Finding, list[Attempt]]:
        """What the numbers say under these premises, and the ways to a proof if they agree."""
        claim = self.context.claim(step, self._as_named(step, premises))
        rests_on = [premise.step for premise in premises]
        positive, penalties = with_positive_penalties(claim)
        needs = [f"Needs {name} > 0." for name in penalties]
        if claim.relation.sign == ">":
            columns = (
                x
                for x in tree.unknowns(*claim.relation.sides)
                if x.shape[1] is ONE and x.shape != SCALAR
            )
            if names := [x.value.name for x in columns if "test vector" not in x.value.facts]:
                needs.append(f"Needs {', '.join(names)} not to be zero.")
        full, grams = self.context.with_full_rank(positive)
        finding = verdict.test(full)
        if finding.verdict == "undecided" and grams:
            full, grams, finding = positive, [], verdict.test(positive)
        if finding.verdict != "pending":
            return finding, []
        attempts = [
            Attempt(
                full, rests_on, " ".join([*needs, *(f"Needs {x} to be invertible." for x in grams)])
            )
        ]
        if not grams:
            return finding, attempts
        if verdict.test(positive).verdict == "pending":
            attempts.insert(0, Attempt(positive, rests_on, " ".join(needs)))
        elif not premises:
            why = f"this holds only if {' and '.join(grams)} is invertible. If it is, say so"
            return Finding("undecided", f"Undecided: {why}."), []
        return finding, attempts[:1] if not premises else attempts

    def _as_named(self, step: Step, premises: list[Premise]) -> list[Relation]:
        """Once the solution is called W*, the chain is about W*, and W is free again."""
        assert step.relation
        unknowns, found = tree.unknowns(*step.relation.sides), []
        changes = {
            a: tree.named(a.value._replace(facts=frozenset({"at"})), b)
            for a, b in self.aliases.items()
            if b in unknowns
        }
        for premise in premises:
            if (
                changes
                and not set(changes.values()) & set(tree.walk(*premise.relation.sides))
                and not set(self.aliases.values()) & set(tree.unknowns(*premise.relation.sides))
            ):
                found.append(premise.relation.replaced(changes))
                if premise.solves or premise.step.verdict != "given":
                    continue
            found.append(premise.relation)
        return found

    def _judge(self, step: Step, relation: Relation) -> None:
        if relation.sign == "≠" or self._compares_names(relation):
            if self._is_whole_statement(step) and "so" not in step.reading.statement.cues:
                self._give(step, solves=False)
                return
            if relation.sign == "≠":
                step.verdict, step.message = "undecided", "Undecided: the checker does not judge ≠."
                return
        related = bearing_on(relation, self.premises)
        if any(
            {*relation.sides} == {*x.relation.sides} and x.relation.sign == relation.sign
            for x in related
        ):
            step.verdict, step.rests_on = "given", [x.step for x in related]
            self.last = Premise(relation, step)
            return
        finding, step.attempts = self._test(step, [])
        is_identity = finding.verdict == "pending"
        for premises in self._contexts(relation, related):
            if is_identity:
                claim = self.context.claim(step, self._as_named(step, premises))
                step.attempts.append(Attempt(claim, [x.step for x in premises]))
                break
            other, attempts = self._test(step, premises)
            step.attempts += attempts
            if finding.verdict != "pending" and (
                other.verdict != "undecided" or len(premises) >= len(related)
            ):
                finding = other
        if step.attempts:
            if not is_identity:
                self._follows(step, relation)
        elif step.term.skips:
            step.verdict, step.message = "undecided", "The line before must be mended first."
        elif not self._takes_as_premise(step, relation, related):
            self._refute(step, relation, finding, related)

    def _compares_names(self, relation: Relation) -> bool:
        """Such as N > D."""
        return (
            relation.sign != "="
            and all(not x.args and x.op != "number" for x in relation.sides)
            or (relation.left.op == "symbol" and "integer" in relation.left.value.facts)
        )

    def _contexts(self, relation: Relation, related: list[Premise]) -> list[list[Premise]]:
        """The line before alone, which makes the shortest proof, and then all that is known."""
        last = self.last if self.last and bearing_on(relation, [self.last]) else None
        if last and last.step.verdict not in ("given", "pending"):
            facts = [x for x in related if not x.solves]
            return [*([related] if related else []), [last], *([[*facts, last]] if facts else [])]
        lemmas = [x for x in bearing_on(relation, self.solved) if x is not last]
        everything = list(dict.fromkeys([*related, *lemmas, *filter(None, [last])]))
        return [x for x in ([last] if last and everything != [last] else [], everything) if x]

    def _follows(self, step: Step, relation: Relation) -> None:
        if relation.sign == "=" and self._is_first_link(step):
            self.last = Premise(relation, step)
            if any(side.op in ("matrix", "symbol") for side in relation.sides):
                self.solved = [x for x in self.solved if x.relation.left is not relation.left]
                self.solved.append(self.last)

    def _is_first_link(self, step: Step) -> bool:
        statement = step.reading.statement
        if not isinstance(statement, Equation):
            return True
        return not statement.continues and step.term is step.reading.terms[1]

    def _is_whole_statement(self, step: Step) -> bool:
        others = [x.statement for x in self.document.readings if isinstance(x.statement, Equation)]
        is_continued = any(x.continues is step.reading.statement for x in others)
        return len(step.reading.terms) == 2 and self._is_first_link(step) and not is_continued

    def _takes_as_premise(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        if relation.sign != "=" or not isinstance(step.reading.statement, Equation):
            return False
        if self._sets_to_zero(step, relation, related):
            self._give(step, solves=True)
            return True
        if self._solves_last_derivative(step, relation) or self._rests_on_a_reason(step, related):
            return True
        if self._states_a_fact(step, relation, related):
            self._give(step, solves=False)
            return True
        if self._starts_a_chain(step, relation, related):
            self._give(step, solves=True)
        return step.verdict != "pending"

    def _sets_to_zero(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        variable, chain = self._derivative_before(step), self._chain_of(step)
        if not variable or not any(map(tree.is_zero, relation.sides)):
            return False
        first = next(
            term.node for term in chain[0].terms if term.node and not tree.is_zero(term.node)
        )
        slopes = [x for x in tree.walk(first) if x.op == "derivative"]
        told = bool(
            step.reading.statement.cues & {"zero", "assume"} or chain[0].statement.cues & {"zero"}
        )
        unknowns = tree.unknowns(variable)
        if (
            variable.op == "named"
            and (not told or not unknowns or tree.plain(variable) not in unknowns)
            and not (tree.plain(variable) in unknowns and not related)
        ):
            return False  # It is a derivative at a point that is already settled.
        symbols = frozenset(x.value for x in unknowns)
        if not told and slopes and degree(slopes[0].args[0], symbols) < 2:
            return False
        key = slopes[0] if slopes else first
        assumed = any(not x.solves and x.relation.symbols & symbols for x in related)
        if key in self.stationary or (assumed and not told):
            return False
        self.stationary.add(key)
        self.slope = None
        return True

    def _solves_last_derivative(self, step: Step, relation: Relation) -> bool:
        """After a derivative, an equation in its variable comes from setting it to zero."""
        if not self.slope or not self._is_first_link(step) or self._derivative_before(step):
            return False
        source, variable = self.slope
        assert source.term.node
        slope, cues = source.term.node, step.reading.statement.cues
        wanted = {variable.value.name, self.aliases.get(variable, variable).value.name}
        if not wanted & {x.name for x in relation.symbols} or variable.value not in slope.symbols:
            return False
        if (
            _is_a_law(relation)
            and "zero" not in cues
            or tree.plain(relation.left) is not relation.left
        ):
            return False
        premise = Premise(Relation(slope, tree.number(0, slope.shape)), source, solves=True)
        premises = [*bearing_on(relation, self.premises), premise]
        finding, step.attempts = self._test(step, premises)
        is_alike = relation.left.shape in (slope.shape, slope.shape[::-1])
        is_lone = not relation.left.args
        if not step.attempts and not (
            cues & {"zero", "so"} or (is_alike and not is_lone) or (is_lone and "words" in cues)
        ):
            if is_lone:
                step.verdict = "undecided"
                step.message = "Undecided: the derivative is not zero here. To define it, say let."
            return is_lone
        self.premises.append(premise)
        self.slope = None
        if step.attempts:
            for attempt in step.attempts:
                attempt.note = f"Sets the derivative in line {source.line} to zero. {attempt.note}"
            self._follows(step, relation)
        else:
            self._refute(step, relation, finding, premises)
        return True

    def _rests_on_a_reason(self, step: Step, related: list[Premise]) -> bool:
        """A reason in the margin is a premise if it is a fact about names that have none yet."""
        for reading in self.reasons:
            for term in reading.terms:
                fact = term.relation
                if not fact or fact.sign != "=" or not _is_a_fact(fact):
                    continue
                kinds = {x.op for x in tree.unknowns(*fact.sides)}
                if not kinds <= {"matrix", "symbol"} or any(
                    x.relation.symbols >= fact.symbols for x in related
                ):
                    continue
                given = Step("given", "", step.line, "", "", step.row, reading, term, fact)
                premise = Premise(fact, given)
                _, step.attempts = self._test(step, [*related, premise])
                if step.attempts:
                    self.premises.append(premise)
                    for attempt in step.attempts:
                        attempt.note = (
                            f"Takes the reason beside it as a premise. {attempt.note}".strip()
                        )
                    return True
        return False

    def _states_a_fact(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        cues = step.reading.statement.cues
        if (
            cues & {"let", "where"}
            and self._is_first_link(step)
            and not tree.has("named", relation.left)
        ):
            return True
        if (
            not cues & {"fact", "recall"}
            or not _is_a_fact(relation)
            or not self._is_whole_statement(step)
        ):
            return False
        kinds = {x.op for x in tree.unknowns(*relation.sides)}
        is_covered = any(x.relation.symbols >= relation.symbols for x in related)
        return kinds <= {"matrix", "symbol"} and not is_covered

    def _starts_a_chain(self, step: Step, relation: Relation, related: list[Premise]) -> bool:
        cues, has_zero = step.reading.statement.cues, any(map(tree.is_zero, relation.sides))
        if self.expects_chain and self._is_first_link(step):
            return True
        covered = frozenset().union(*(x.relation.symbols for x in related))
        if (
            relation.symbols <= covered
            or any(x.solves for x in related)
            or tree.has("derivative", *relation.sides)
        ):
            return False
        is_one_line = len(self._chain_of(step)) == 1 and step.reading.role == "relation"
        if not self._is_whole_statement(step) and not (has_zero and is_one_line):
            return False
        if any(side.op == "named" for side in relation.sides) and not has_zero:
            return False
        if has_zero and "zero" in cues:
            return True
        later = [x for x in self.steps[self.steps.index(step) :] if x.reading is not step.reading]
        following = next((x for x in later if x.verdict != "given"), None)
        is_doubtful = not has_zero and (_is_a_law(relation) or _has_derived_inverse(relation))
        is_doubtful |= not self._is_whole_statement(step) or tree.has("named", *relation.sides)
        if not following or not self._is_first_link_or_fault(following):
            return False
        if not following.relation:
            return not is_doubtful
        if not following.relation.symbols & relation.symbols and not following.reading.alias:
            return False
        if following.reading.alias:
            self.aliases |= dict([following.reading.alias])
        if self._test(following, related)[1]:
            return False
        if not is_doubtful:
            return True
        if not self._test(following, [*related, Premise(relation, step, solves=True)])[1]:
            return False
        if has_zero or _is_plain(relation):
            return True
        step.verdict = "undecided"
        step.message = (
            "Undecided: this does not hold in general, but the next line follows from it. "
            "If it is a premise, begin it with “assume”."
        )
        self.last = Premise(relation, step)
        return False

    def _is_first_link_or_fault(self, step: Step) -> bool:
        statement = step.reading.statement
        return not isinstance(statement, Equation) or not statement.continues

    def _refute(
        self, step: Step, relation: Relation, finding: Finding, related: list[Premise]
    ) -> None:
        symbols = frozenset().union(*(x.relation.symbols for x in related))
        step.verdict, step.message, step.counterexample = finding
        if finding.verdict == "false" and (doubt := self.doubts.about(step, symbols)):
            step.verdict, step.message, step.counterexample = (
                "undecided",
                f"Undecided: {doubt}.",
                None,
            )
        elif finding.verdict == "false":
            if related and relation.sign == "=":
                step.message = (
                    "This does not follow: the premises can hold while its two sides differ."
                )
            claim = self.context.claim(step, self._as_named(step, related))
            step.message = f"{step.message} {self._hint(step, claim, related)}".strip()
        if self._is_first_link(step) and relation.sign == "=" and any(x.solves for x in related):
            self.last = Premise(relation, step)

    def _hint(self, step: Step, claim: Claim, related: list[Premise]) -> str:
        left, right = claim.relation.sides
        if (
            tree.plain(left).op == "derivative"
            and left.shape[0] is left.shape[1] is not ONE
            and verdict.test(claim._replace(relation=Relation(left, tree.transpose(right)))).verdict
            == "pending"
        ):
            return f"Look for a slip in a transpose. {LAYOUT}"
        if hint := verdict.hint(claim):
            return hint
        if (
            not related
            and self._is_whole_statement(step)
            and step is self.steps[-1]
            and not _is_a_law(claim.relation)
            and not tree.has("derivative", left, right)
        ):
            return "If it is an equation to be solved, write the next one below it."
        return ""


LAYOUT = (
    "Here a gradient has the shape of the matrix that it is by, which is the denominator layout. "
    "Yours may be in the numerator layout, its transpose."
)


def _is_a_law(relation: Relation) -> bool:
    """Whether it looks meant as an identity, having the same unknowns on both sides."""
    left, right = (set(tree.unknowns(side)) for side in relation.sides)
    return left == right


def _is_plain(relation: Relation) -> bool:
    """Such as AB = BA, or an equation of scalars. Nobody takes those for a rule of matrices."""
    parts = tree.walk(*relation.sides)
    if all(part.shape == SCALAR and part.op not in ("derivative", "call") for part in parts):
        return True
    bracketed = any(x.op in ("transpose", "inverse") and x.args[0].args for x in parts)
    return not bracketed and not {x.op for x in parts} & {
        "add",
        "trace",
        "determinant",
        "sum",
        "call",
        "pseudo-inverse",
    }


def _has_derived_inverse(relation: Relation) -> bool:
    parts = tree.walk(*relation.sides)
    inverses = (x for x in parts if x.op == "inverse" and x.shape != SCALAR and x.args[0].args)
    return any(inverses) or any(x.op == "pseudo-inverse" for x in parts)


def _is_a_fact(relation: Relation) -> bool:
    """Whether it could be a fact about the data, as against a law of algebra or a worked result."""
    left, right = relation.sides
    is_shape = (
        tree.transpose(left) is right
        or tree.transpose(right) is left
        or left is tree.times(right, right)
        if right.shape[0] is right.shape[1]
        else False
    )
    worked = {x.op for x in tree.walk(left, right)} & {"derivative", "named", "call"} - {"call"}
    return (
        (is_shape or not _is_a_law(relation)) and not worked and not _has_derived_inverse(relation)
    )
