"""Read the statements in order, under one set of guesses, into trees that can be compared."""

from contextlib import suppress

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.sizes import SCALAR, Symbol
from lsq_checker.tree import Node
from lsq_checker.work import Undecided

from .calls import Undefined
from .derivatives import Derivatives
from .facts import declare_shapes, declare_sign, facts_of
from .fitting import Fitting, Tied
from .grammar import ERRORS, IMPLIED
from .guesses import Guesses
from .meaning import likely_variable, with_ones
from .names import Declared
from .readings import Facts, Reading, Term
from .roles import History, differentiates, head_name, is_zero
from .scopes import Definition
from .statements import Equation, Sentence, Side, Statement
from .syntax import Syntax, parts
from .usage import Key, Usage

_FLIPPED = {"≤": "≥", "<": ">"}
_ORDERS = {("g", "gradient"): 1, ("G", "gradient"): 1, ("H", "hessian"): 2}


class Reader:
    def __init__(self, usage: Usage, guesses: Guesses, statements: list[Statement]) -> None:
        self.meaning, self.guesses = Derivatives(usage, guesses), guesses
        self.history, self.fitting = History(self.meaning, statements), Fitting(self.meaning)
        self.sentences = [x for x in statements if isinstance(x, Sentence)]
        self.ends: dict[Equation | None, tuple[Side | None, bool]] = {None: (None, False)}
        self.any_claim = False
        self.set_by_task: set[Key] = set()
        self.outside_if: dict[Key, Declared] | None = None  # To go back to at "in general".

    def read(self, statement: Statement) -> Reading:
        meaning = self.meaning
        # A task's shapes come first, so that the reader's own cannot change them.
        for sentence in list(self.sentences):
            if "task" in sentence.cues or "task" not in statement.cues:
                declare_shapes(meaning, sentence)
                self.sentences.remove(sentence)
        if "for now" in statement.cues and self.outside_if is None:
            self.outside_if = dict(meaning.declared)
        elif "in general" in statement.cues and self.outside_if is not None:
            for key in meaning.declared:
                old = self.outside_if.get(key, Declared())
                meaning.declare(key, kind=old.kind, facts=old.facts)
            self.outside_if = None
        for key in meaning.declared:
            if f"any {key}" in statement.cues and key not in self.set_by_task:
                meaning.declare(key, kind="matrix", facts=frozenset())
        self.fitting.met_before = set(self.guesses.offered)
        reading = self._until_it_fits(statement)
        if isinstance(statement, Equation) and "reason" not in statement.cues:
            self.history.note(statement, reading.role == "definition")
        for key in meaning.declared.keys() - meaning.definitions.keys():
            if str(key) in meaning.leaves and not key.indices:
                meaning.renew(key)
        if "task" in statement.cues:
            self.set_by_task = set(meaning.declared)
        reading.leaves = dict(meaning.leaves)
        return reading

    def _until_it_fits(self, statement: Statement) -> Reading:
        meaning = self.meaning
        definitions, declared, objective = meaning.definitions, meaning.declared, meaning.objective
        while True:
            self.fitting.met = self.fitting.met_before
            meaning.definitions, meaning.declared = dict(definitions), dict(declared)
            meaning.objective, meaning.written, meaning.visits = objective, {}, 0
            self.fitting.misfit, self.guesses.recent = None, {}
            terms = [Term(side, fault=side.problem) for side in statement.sides]
            with suppress(Tied):
                if isinstance(statement, Sentence):
                    return self._sentence(statement, terms or [Term(Side("", statement.row))])
                same = [(i, j) for i, sign, j in statement.conditions if sign == "="]
                with meaning.inside({i: meaning.index(j) for i, j in same}):
                    return self._equation(statement, terms)

    def _sentence(self, sentence: Sentence, terms: list[Term]) -> Reading:
        facts = self.fitting.attempt(terms[0], facts_of, self.meaning, sentence, self.any_claim)
        return Reading(sentence, "facts", terms, facts or Facts())

    def _equation(self, equation: Equation, terms: list[Term]) -> Reading:
        reading = Reading(equation, self._role(equation), terms)
        if reading.role == "sign":
            return reading
        if reading.role == "relation" and "quoted" not in equation.cues:
            reading.alias = self._alias(equation, terms[0])
        first, last = terms[0].side.syntax, terms[-1].side.syntax
        if len(terms) == 2 and first and last and last.op == "argmin":
            self._argmin(equation, first, last, terms[1])
            return reading
        self._link(equation, terms if reading.role == "relation" else terms[1:])
        if reading.role == "definition" and not self.history.is_update(equation):
            self._definition(equation, reading)
        elif reading.role == "gradient" and first and terms[1].node:
            if (stated := terms[1].side.syntax) and not is_zero(stated):
                self.meaning.stated[self.meaning.stated_key(first)] = stated
        elif len(terms) == 1 and not equation.continues and "quoted" not in equation.cues:
            is_scalar = terms[0].node is not None and terms[0].node.shape == SCALAR
            if is_scalar and not differentiates(first):
                self.meaning.objective = first
        reading.variable = _variable(terms)
        if reading.variable and "reason" not in equation.cues:
            self.history.varied.add(reading.variable.value.name)
        return reading

    def _role(self, equation: Equation) -> str:
        if equation.continues or len(equation.sides) < 2 or "quoted" in equation.cues:
            return "relation"
        if "so" not in equation.cues and declare_sign(self.meaning, equation):
            return "sign"
        if self.history.is_update(equation) or self.history.defines(equation):
            return "definition"
        first = equation.sides[0].syntax
        if (
            first
            and first.op == "derivative"
            and (first.args[0] is IMPLIED or head_name(first.args[0]))
        ):
            probe = Term(equation.sides[0])
            self.fitting.attempt(probe, self.meaning.node, first)
            if isinstance(probe.fault, Undefined):
                return "gradient"  # As in ∇E = X'(XW - T), where E was never defined.
        return "relation"

    def _link(self, equation: Equation, terms: list[Term]) -> None:
        """Give each side its tree, and its relation to the last side that could be read."""
        before, skips = self.ends.get(equation.continues, (None, False))
        is_whole = len(terms) == len(equation.sides)
        known = set() if is_whole else self.history.names(equation.sides[0].syntax)
        for term in terms:
            syntax = term.side.syntax
            if syntax and before and before.syntax and self._names_the_result(term.side):
                self._define(syntax, before.syntax, term.side.row)
                continue
            if syntax and not term.fault:
                term.node = self.fitting.attempt(term, self.meaning.node, syntax)
                term.new = self.history.new_names(syntax) - known
                known |= self.history.names(syntax)
                self.fitting.met = self.fitting.met | self.guesses.recent.keys()
            if term.node:
                term.before, term.skips = before, skips
                if before:
                    term.relation = self.fitting.attempt(term, self._relation, term, across=True)
                    self.any_claim |= "assume" not in equation.cues
                before = term.side
            skips = term.node is None
        self.ends[equation] = before, skips

    def _names_the_result(self, side: Side) -> bool:
        """Such as the H of ... = X(X'X)⁻¹X' =: H."""
        is_name = side.syntax is not None and side.syntax.op == "name"
        return is_name and side.sign in ("=:", ":=") and bool(self.history.new_names(side.syntax))

    def _relation(self, term: Term) -> Relation:
        assert term.before and term.before.syntax and term.node
        left, right, sign = self.meaning.node(term.before.syntax), term.node, term.side.sign
        if sign == "≈":
            raise Undecided("the checker judges only =, ≥ and >, and not ≈ or ∝")
        left, right = with_ones(left, right), with_ones(right, left)
        if term.skips and left.shape != right.shape:
            raise Undecided("the line before must be mended first")
        term.is_transposed = left.shape == right.shape[::-1] != right.shape
        left, right = tree.alike(left, right, "the left side is {} and the right side is {}")
        both = tree.add(left, right)
        for place in tree.free_indices(both):
            self.meaning.range_of(place, both)
        if sign in _FLIPPED:
            return Relation(right, left, _FLIPPED[sign])
        return Relation(left, right, sign.strip(":"))

    def _alias(self, equation: Equation, term: Term) -> tuple[Node, Node] | None:
        """W and W*, if this is where the unknown of a chain takes that name."""
        meaning, history = self.meaning, self.history
        everything = [x for side in equation.sides if side.syntax for x in parts(side.syntax)]
        keys = [meaning.usage.key(x) for x in everything if x.op == "name"]

        def pair(base: Key, alias: Key) -> tuple[Node, Node]:
            a, b = (meaning.look_up(key, [], []) for key in (base, alias))
            return tree.alike(a, b, f"{base} is {{}} and {alias} is {{}}")

        for key in filter(history.is_alias, keys):
            if history.base(key) not in keys or differentiates(equation.sides[0].syntax):
                return self.fitting.attempt(term, pair, history.base(key), key)
        return None

    def _argmin(self, equation: Equation, name: Syntax, least: Syntax, term: Term) -> None:
        """W* = argmin f says, of a smooth f, that its gradient is zero at W*."""
        function, variable = least.args
        if variable is IMPLIED:
            variable = Syntax("name", text=self.history.base(self.meaning.usage.key(name)).letter)
        slope = Syntax("at", (Syntax("derivative", (function, variable)), variable, name))
        if node := self.fitting.attempt(term, self.meaning.node, slope):
            term.node, term.relation = node, Relation(node, tree.number(0, node.shape))
            self.meaning.objective = function
            equation.cues |= {"assume", "zero"}

    def _definition(self, equation: Equation, reading: Reading) -> None:
        head, body = reading.terms[:2]
        name, meaning, attempt = head_name(head.side.syntax), self.meaning, self.fitting.attempt
        if not (head.side.syntax and name and body.side.syntax and body.node):
            return
        key, is_scalar = meaning.usage.key(name), body.node.shape == SCALAR
        shape = meaning.declared.get(key, Declared()).shape
        if shape and "let" not in equation.cues:
            model = tree.number(1, tuple(map(meaning.guesses.typed, shape)))
            attempt(
                body, tree.alike, model, body.node, f"{key} is {{}}, and this is {{}}", across=True
            )
        leaf = meaning.leaves.get(str(key))
        if leaf and leaf.shape == SCALAR and is_scalar and body.node.op == "number":
            reading.setting = leaf, body.node
        is_worked_out = not differentiates(body.side.syntax)
        for cue in equation.cues if meaning.objective and is_worked_out else ():
            if order := _ORDERS.get((str(key), cue)):  # "The Hessian is H = ..." claims as much.
                slope = Syntax("derivative", (IMPLIED,) * (order + 1), "∇")
                body.before = Side("", body.side.row, syntax=slope)
                body.relation = attempt(body, self._relation, body, across=True)
        self._define(head.side.syntax, body.side.syntax, head.side.row)
        meaning.scalars[name.place] = is_scalar
        is_error = key.letter in (*ERRORS, "C", "S", "Q", "R") or len(key.letter) > 2
        has_error = meaning.objective is not None and meaning.objective.text in ERRORS
        if is_scalar and is_worked_out and not key.indices and (is_error or not has_error):
            meaning.objective = name
        for parameter in head.side.syntax.args[1:]:
            attempt(head, meaning.node, parameter)

    def _define(self, head: Syntax, body: Syntax, row: int) -> None:
        meaning, name = self.meaning, head_name(head)
        assert name
        key, letters = meaning.usage.key(name), tuple(meaning.usage.split(name)[1])
        previous = meaning.definitions.get(key)
        marks = {"defined", f"with {key.indices} indices", f"in row {row}" if previous else "first"}
        symbol = Symbol(str(key), frozenset(marks))
        meaning.definitions[key] = Definition(symbol, key, head.args[1:], letters, body, previous)
        meaning.written = {}


def _variable(terms: list[Term]) -> Node | None:
    """What the first derivative is by."""
    nodes = [term.node for term in terms if term.node]
    for part in tree.walk(*nodes):
        if part.op == "derivative":
            return tree.variable_of(part.args[1])
    return likely_variable(nodes[0]) if nodes and differentiates(terms[0].side.syntax) else None
