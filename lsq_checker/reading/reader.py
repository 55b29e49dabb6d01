"""Read the statements in order, under one set of guesses, into trees that can be compared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.sizes import ONE, SCALAR, Symbol
from lsq_checker.tree import Node, ShapeError
from lsq_checker.work import Undecided

from .derivatives import Derivatives
from .facts import Facts, declare_shapes, facts_of, is_free
from .grammar import ERRORS, IMPLIED
from .guesses import Guesses
from .meaning import Undefined, likely_variable, with_ones
from .names import Declared
from .roles import History, differentiates, head_name, is_zero
from .scopes import Definition
from .statements import Equation, Sentence, Side, Statement
from .syntax import Syntax, parts
from .usage import Key, Usage

Result = TypeVar("Result")
_FLIPPED = {"≤": "≥", "<": ">"}


@dataclass(eq=False)
class Term:
    """A side, understood. ``relation`` ties it to the side ``before``, if it makes a claim."""

    side: Side
    node: Node | None = None
    fault: Exception | None = None
    relation: Relation | None = None
    before: Side | None = None
    skips: bool = False  # The side just before could not be read, so ``before`` is an earlier one.
    is_transposed: bool = False  # Its shape is the transpose of the one that it should have.
    new: set[Key] = field(default_factory=set)


@dataclass(eq=False)
class Reading:
    """``role`` is "relation", "definition", "gradient" (as stated), "sign" or "facts"."""

    statement: Statement
    role: str
    terms: list[Term]
    facts: Facts = field(default_factory=Facts)
    leaves: dict[str, Node] = field(default_factory=dict)  # Each unknown as it is by now declared.
    alias: tuple[Node, Node] | None = None  # W and the W* that names its solution.
    setting: tuple[Node, Node] | None = None  # A scalar, and the number that it is set to.
    variable: Node | None = None  # What its derivative is by.


class Misfit(NamedTuple):
    """A shape error: how far reading got, and the guesses that might be to blame."""

    progress: int
    suspects: list[str]


class _Retry(Exception):
    """Two sizes have just been tied, so the statement must be read again."""


class Reader:
    def __init__(self, usage: Usage, guesses: Guesses, statements: list[Statement]) -> None:
        self.meaning, self.guesses = Derivatives(usage, guesses), guesses
        self.history = History(self.meaning)
        self.statements = statements
        self.good: dict[Equation, tuple[Side | None, bool]] = {}  # The last side that was read.
        self.misfit: Misfit | None = None
        self.met: set[str] = set()  # The choices that earlier statements have used.
        self.count = 0
        self.any_claim = False
        sides = [side.syntax for x in statements for side in x.sides if side.syntax]
        changes = (x.args[0] for side in sides for x in parts(side) if x.op == "differential")
        self.meaning.moving = [
            usage.key(x) for x in changes if x.op == "name" and x.text not in ERRORS
        ]

    def read(self, statement: Statement) -> Reading:
        meaning = self.meaning
        if not self.count or ("task" in self.statements[self.count - 1].cues) > (
            "task" in statement.cues
        ):
            for later in self.statements[self.count :]:
                if isinstance(later, Sentence) and ("task" in later.cues) == (
                    "task" in statement.cues
                ):
                    declare_shapes(meaning, later)
        self.count += 1
        state = meaning.definitions, meaning.declared, meaning.stated, meaning.objective
        self.met |= self.guesses.offered.keys()
        while True:
            meaning.definitions, meaning.declared = dict(state[0]), dict(state[1])
            meaning.stated, meaning.objective = dict(state[2]), state[3]
            meaning.written, meaning.visits, self.misfit = {}, 0, None
            self.guesses.recent = {}
            try:
                if isinstance(statement, Sentence):
                    reading = self._sentence(statement)
                else:
                    reading = self._equation(statement)
                break
            except _Retry:
                continue
        if isinstance(statement, Equation) and "reason" not in statement.cues:
            self.history.note(statement, reading.role == "definition")
        for key in meaning.declared:
            if str(key) in meaning.leaves and not key.indices and key not in meaning.definitions:
                meaning.renew(key)
        reading.leaves = dict(meaning.leaves)
        return reading

    def _try(self, term: Term, work: Callable[[], Result], across: bool = False) -> Result | None:
        """``across`` says that a clash is between two sides, so may well be the reader's slip."""
        try:
            return work()
        except ShapeError as error:
            is_square = len(error.clashes) == 2 and error.clashes[0] == error.clashes[1]
            if not (is_square and ONE in error.clashes[0]) and self.guesses.tie(error.clashes):
                raise _Retry from None
            if not self.misfit:
                suspects = [
                    key for key in reversed(self.guesses.recent) if self._may_change(key, across)
                ]
                self.misfit = Misfit(self.meaning.visits, suspects)
            term.fault = error
        except Undecided as reason:
            term.fault = reason
        except RecursionError:
            term.fault = Undecided("written out in full, it is too large or too deeply nested")
        return None

    def _may_change(self, key: str, across: bool) -> bool:
        """An unusual reading must show in the name's first use, or it would excuse real slips."""
        if key.startswith(("first use", "size")):
            return key not in self.met and not across
        return key not in self.met if key == "book X" else len(self.guesses.offered[key]) > 1

    def _sentence(self, sentence: Sentence) -> Reading:
        terms = [Term(side, fault=side.problem) for side in sentence.sides]
        reading = Reading(sentence, "facts", terms or [Term(Side("", sentence.row))])
        found = self._try(
            reading.terms[0], lambda: facts_of(self.meaning, sentence, self.any_claim)
        )
        reading.facts = found or Facts()
        return reading

    def _equation(self, equation: Equation) -> Reading:
        terms = [Term(side, fault=side.problem) for side in equation.sides]
        reading, conditions = Reading(equation, "relation", terms), equation.conditions
        same = {i: self.meaning.index(j) for i, sign, j in conditions if sign == "="}
        outer, self.meaning.indices = self.meaning.indices, same
        try:
            self._sides(equation, reading)
        finally:
            self.meaning.indices = outer
        return reading

    def _sides(self, equation: Equation, reading: Reading) -> None:
        terms, history = reading.terms, self.history
        if self._declares_sign(equation, reading):
            return
        before, skips = (
            self.good.get(equation.continues, (None, False))
            if equation.continues
            else (None, False)
        )
        first = 0
        if (
            len(terms) > 1
            and history.is_update(equation)
            or "reason" not in equation.cues
            and history.defines(equation)
        ):
            reading.role, first = "definition", 1
        elif self._is_stated_gradient(equation):
            reading.role, first = "gradient", 1
        elif "quoted" not in equation.cues:
            self._find_alias(equation, reading)
        if len(terms) == 2 and terms[1].side.syntax and terms[1].side.syntax.op == "argmin":
            self._argmin(equation, reading)
            return
        known = set[Key]()
        for term in terms[first:]:
            syntax = term.side.syntax
            if syntax and before and self._names_the_result(term, equation):
                self._define(term, syntax, before.syntax or syntax)
                continue
            if syntax and not term.fault:
                term.node = self._try(term, lambda x=syntax: self.meaning.node(x))  # type: ignore[misc]
                term.new = (
                    history.new_names(syntax)
                    - known
                    - history.names(terms[0].side.syntax if first else None)
                )
                known |= history.names(syntax)
            if term.node and before:
                term.before, term.skips = before, skips
                term.relation = self._try(term, lambda x=term: self._relation(x), across=True)  # type: ignore[misc]
                self.any_claim |= "assume" not in equation.cues
            elif term.node:
                term.skips = skips
            skips = term.node is None
            if term.node:
                before = term.side
        self.good[equation] = before, skips
        if reading.role == "definition" and not history.is_update(equation):
            self._definition(equation, reading)
        elif reading.role == "gradient" and terms[1].node and not is_zero(terms[1].side.syntax):
            assert terms[0].side.syntax and terms[1].side.syntax
            self.meaning.stated[self.meaning.stated_key(terms[0].side.syntax)] = terms[
                1
            ].side.syntax
        elif (
            (
                len(terms) == 1
                and not equation.continues
                and terms[0].node
                and terms[0].node.shape == SCALAR
            )
            and not differentiates(terms[0].side.syntax)
            and "quoted" not in equation.cues
        ):
            self.meaning.objective = terms[0].side.syntax
        self._note_variable(reading)

    def _note_variable(self, reading: Reading) -> None:
        for term in reading.terms:
            slopes = [x for x in tree.walk(term.node) if x.op == "derivative"] if term.node else []
            if slopes and not reading.variable:
                reading.variable = tree.variable_of(slopes[0].args[1])
        if not reading.variable and differentiates(reading.terms[0].side.syntax):
            reading.variable = next(
                (likely_variable(x.node) for x in reading.terms if x.node), None
            )
        if reading.variable and "reason" not in reading.statement.cues:
            self.history.varied.add(reading.variable.value.name)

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

    def _names_the_result(self, term: Term, equation: Equation) -> bool:
        """Such as the H of ... = X(X'X)⁻¹X' =: H."""
        name = term.side.syntax
        if not name or name.op != "name" or term.side.sign not in ("=:", ":="):
            return False
        return bool(self.history.new_names(name))

    def _is_stated_gradient(self, equation: Equation) -> bool:
        """As in ∇E = X'(XW - T), where E was never defined."""
        first = equation.sides[0].syntax
        if equation.continues or len(equation.sides) < 2 or not first or first.op != "derivative":
            return False
        if not head_name(first.args[0]) and first.args[0] is not IMPLIED:
            return False
        probe = Term(equation.sides[0])
        self._try(probe, lambda: self.meaning.node(first))
        return isinstance(probe.fault, Undefined)

    def _find_alias(self, equation: Equation, reading: Reading) -> None:
        meaning, history = self.meaning, self.history
        everything = [x for side in equation.sides if side.syntax for x in parts(side.syntax)]
        keys = [meaning.usage.key(x) for x in everything if x.op == "name"]
        for key in filter(history.is_alias, keys):
            if history.base(key) not in keys or differentiates(equation.sides[0].syntax):

                def pair(key: Key = key) -> tuple[Node, Node]:
                    base, alias = (meaning.look_up(x, [], []) for x in (history.base(key), key))
                    return tree.alike(base, alias, f"{history.base(key)} is {{}} and {key} is {{}}")

                reading.alias = self._try(reading.terms[0], pair)

    def _argmin(self, equation: Equation, reading: Reading) -> None:
        """W* = argmin f says, of a smooth f, that its gradient is zero at W*."""
        name, least = (side.syntax for side in equation.sides)
        if not name or not least:
            return
        function, variable = least.args
        if variable is IMPLIED:
            variable = Syntax("name", text=self.history.base(self.meaning.usage.key(name)).letter)
        slope = Syntax("at", (Syntax("derivative", (function, variable)), variable, name))
        term = reading.terms[1]
        if node := self._try(term, lambda: self.meaning.node(slope)):
            term.node, term.relation = node, Relation(node, tree.number(0, node.shape))
            self.meaning.objective = function
            self.history.constrained |= self.history.names(name)
            equation.cues.add("assume")

    def _definition(self, equation: Equation, reading: Reading) -> None:
        head, body = reading.terms[:2]
        name = head_name(head.side.syntax)
        if not (head.side.syntax and name and body.side.syntax and body.node):
            return
        meaning, node = self.meaning, body.node
        key = meaning.usage.key(name)
        if shape := meaning.declared.get(key, Declared()).shape:
            model = tree.number(1, tuple(map(meaning.guesses.typed, shape)))
            if "let" not in equation.cues:
                self._try(
                    body, lambda: tree.alike(model, node, f"{key} is {{}}, and this is {{}}"), True
                )
        if (
            node.op == "number"
            and str(key) in meaning.leaves
            and node.shape == SCALAR
            and meaning.leaves[str(key)].shape == SCALAR
        ):
            reading.setting = meaning.leaves[str(key)], node
        order = {("g", "gradient"): 1, ("G", "gradient"): 1, ("H", "hessian"): 2}
        for (letter, cue), times in order.items():
            if (
                key == Key(letter)
                and cue in equation.cues
                and meaning.objective
                and not differentiates(body.side.syntax)
            ):
                body.before = Side(
                    "",
                    body.side.row,
                    syntax=Syntax("derivative", (IMPLIED,) * (times + 1), "∇"),
                )
                body.relation = self._try(body, lambda: self._relation(body), across=True)
        self._define(head, head.side.syntax, body.side.syntax)
        meaning.scalars[name.place] = node.shape == SCALAR
        is_error = key.letter in ERRORS or len(key.letter) > 2 or key.letter in "CSQR"
        if (
            node.shape == SCALAR
            and not differentiates(body.side.syntax)
            and not key.indices
            and (is_error or not meaning.objective or meaning.objective.text not in ERRORS)
        ):
            meaning.objective = name
        for parameter in head.side.syntax.args[1:]:
            self._try(head, lambda x=parameter: meaning.node(x))  # type: ignore[misc]

    def _define(self, term: Term, head: Syntax, body: Syntax) -> None:
        meaning, name = self.meaning, head_name(head)
        assert name
        key, letters = meaning.usage.key(name), tuple(meaning.usage.split(name)[1])
        previous = meaning.definitions.get(key)
        symbol = Symbol(
            str(key),
            frozenset(
                {
                    f"defined in row {term.side.row}" if previous else "defined",
                    f"{key.indices} indices",
                }
            ),
        )
        meaning.definitions[key] = Definition(symbol, key, head.args[1:], letters, body, previous)
        meaning.written = {}

    def _declares_sign(self, equation: Equation, reading: Reading) -> bool:
        """λ > 0, or 0 < yₙ < 1, of a name that is free to be so."""
        if equation.continues or equation.cues & {"so", "quoted"} or len(equation.sides) < 2:
            return False
        sides = [side.syntax for side in equation.sides]
        names = [x for x in sides if x and x.op != "number"]
        if None in sides or len(names) != 1 or not is_free(self.meaning, names[0]):
            return False
        text = "".join(
            x.sign + (x.syntax.text if x.syntax and x.syntax.op == "number" else "x")
            for x in equation.sides
        )
        facts = {
            "x>0": ["positive"],
            "0<x": ["positive"],
            "x≥0": ["nonnegative"],
            "0≤x": ["nonnegative"],
        }
        facts |= dict.fromkeys(["0<x<1", "0≤x≤1"], ["positive", "below one"])
        key = self.meaning.usage.key(names[0])
        if text not in facts or self.meaning.size_called(key):
            return False
        declared = self.meaning.declared
        if key.indices and declared.get(key.capital, Declared()).kind == "diagonal":
            key = key.capital
        old = declared.get(key, Declared())
        if (
            key.is_capital
            and not key.indices
            and old.kind != "diagonal"
            and self.meaning.usage.vectors.get(
                key, old.form == "square" or key.letter not in "NELJZC"
            )
        ):
            fact = "definite" if ">" in text or "<" in text else "semidefinite"
            self.meaning.declare(key, form="square", kind="symmetric", facts=old.facts | {fact})
        else:
            self.meaning.declare(key, facts=old.facts | {*facts[text]})
        self.meaning.scalars[names[0].place] = not key.is_capital or bool(names[0].below)
        reading.role = "sign"
        return True
