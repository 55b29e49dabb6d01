"""How far a derivation has got from a start to a goal, counting only steps that were proved.

An ending is the goal, or another form that has done the same work. A derivation is a jump if
nothing but padding stands between its start and its first ending. A learner who sets out to fool
this can, with lines that are true and to the point: then they have done the work after all.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from . import tree
from .claims import Relation
from .forms import Forms
from .lines import Step
from .reading.document import Document
from .reading.reader import Reading
from .sizes import SCALAR
from .task import Progress, Task
from .tree import Node
from .work import Undecided

_BEGIN = "All true. Begin with the start line."
_GO_ON = "Right so far. Keep going, until you reach the goal."
_EXACT = "Right so far. Keep going, until your last line is the goal as written."
_JUMP = "All true, but one step does the whole job. Break the largest step in two."
_ASSUMED = "That rests on something that you assumed. Use only what the exercise gives."

Quote = Node | Relation


class _Link(NamedTuple):
    """A relation that proved steps establish, and the last of those steps."""

    relation: Relation
    step: Step


def progress(task: Task, document: Document, steps: list[Step]) -> Progress:
    try:
        return _Exercise(task, document, steps).progress()
    except (Undecided, RecursionError):
        advice = "All true, but too involved for the checker to follow from start to goal."
        return Progress(advice, [None] * len(task.milestones))


def _quoted(reading: Reading | None) -> Quote | None:
    return (reading.terms[-1].relation or reading.terms[0].node) if reading else None


def _sides(quote: Quote | None) -> list[Node]:
    return [*quote.sides] if isinstance(quote, Relation) else [quote] if quote else []


class _Exercise:
    def __init__(self, task: Task, document: Document, steps: list[Step]) -> None:
        self.task, self.steps = task, [step for step in steps if step.line]
        self.start, goal, *quotes = map(_quoted, document.quotes)
        assert goal
        self.goal = goal
        remaining = iter(quotes)
        self.milestones = [[next(remaining) for _ in forms] for forms in task.milestones]
        typed = [x for x in document.readings if "task" not in x.statement.cues]
        self.written = [term for reading in typed for term in reading.terms if term.node]
        self.aliases = {x.alias[1]: x.alias[0] for x in typed if x.alias}
        origin = _sides(self.start) + _sides(goal)
        given = [
            x.node for reading in document.readings if reading not in typed for x in reading.terms
        ]
        self.unknowns = {x.value.name: x for x in tree.unknowns(*origin, *filter(None, given))}
        self.forms = Forms(origin, [term.node for term in self.written if term.node])
        self.derivative = next(
            (x for x in tree.walk(*_sides(self.start)) if x.op == "derivative"), None
        )
        self.links = list(self._links())

    def _is_grounded(self, step: Step) -> bool:
        """Whether it is proved, from nothing but what the exercise gives."""
        if not step.line:
            return True
        if step.verdict != "proved" and not (step.verdict == "given" and step.rests_on):
            return False
        leaves = step.reading.leaves
        if any(leaves.get(name, x).op != x.op for name, x in self.unknowns.items()):
            return False
        return all(map(self._is_grounded, step.rests_on))

    def _links(self) -> Iterator[_Link]:
        """Each grounded step, and what it shows of the first side of its chain."""
        origins: dict[object, Relation] = {}
        for step in self.steps:
            if step.relation and self._is_grounded(step):
                relation = step.relation.replaced(self.aliases)
                yield _Link(relation, step)
                earlier = origins.get(step.term.before)
                if earlier and step.term.side.sign in ("=", "≥", ">"):
                    sign = max(earlier.sign, relation.sign, key="=≥>".index)
                    relation = Relation(earlier.left, relation.right, sign)
                    yield _Link(relation, step)
                if step.term.side.sign in ("=", "≥", ">"):
                    origins[step.term.side] = relation

    def progress(self) -> Progress:
        if isinstance(self.goal, Relation):
            has_begun, is_reached, has_working = self._by_equations(self.goal)
        else:
            has_begun, is_reached, has_working = self._by_expressions()
        answer = self._has_answer()
        if is_reached:
            advice = "" if has_working else _JUMP
        elif answer and any(x.verdict == "proved" and not self._is_grounded(x) for x in self.steps):
            advice = _ASSUMED
        else:
            advice = (_EXACT if self.task.exact else _GO_ON) if has_begun else _BEGIN
        reached = [self._line_reaching(forms) for forms in self.milestones]
        is_sound = all(step.verdict in ("proved", "given") for step in self.steps)
        if not advice:  # Another route is as good as the one foreseen.
            reached = [line or self.steps[-1].line for line in reached]
        if not advice and not is_sound:
            advice = _GO_ON
        return Progress(advice, reached, answer, jump=answer and not has_working)

    def _has_answer(self) -> bool:
        """Whether a right ending is written, and not taken back by a false line of its shape."""
        if isinstance(self.goal, Relation):
            claims = [(x.relation, x) for x in self.steps if x.relation]
            rows = [
                x.row
                for relation, x in (*claims, *self.links)
                if self._ends_equations(relation.replaced(self.aliases))
            ]
            shape = self.goal.left.shape
        else:
            rows = [x.side.row for x in self.written if x.node and self._ends_expressions(x.node)]
            shape = self.goal.shape
        false = [x for x in self.steps if x.verdict == "false" and x.relation]
        later = [
            x.row
            for x in false
            if x.relation and x.relation.left.shape == shape and not self._is_ending(x.relation)
        ]
        return bool(rows) and max(rows) > max(later, default=-1)

    def _is_ending(self, relation: Relation) -> bool:
        if isinstance(self.goal, Relation):
            return self._ends_equations(relation.replaced(self.aliases))
        return self._ends_expressions(relation.right)

    def _equal(self, a: Node, b: Node) -> bool:
        """In value. A gradient may be a row."""
        if self.derivative and a.shape == b.shape[::-1] != b.shape and SCALAR[0] in a.shape:
            a = tree.transpose(a)
        return a.shape == b.shape and self.forms.value(a) == self.forms.value(b)

    def _same(self, a: Node, b: Node) -> bool:
        return self._equal(a, b) and self.forms.parts(a) == self.forms.parts(b)

    def _differentiates(self, node: Node) -> bool:
        return any(part.op == "derivative" for part in self.forms.below(node))

    def _connected(self) -> list[Node]:
        """The expressions that proved steps tie to the start."""
        assert isinstance(self.start, Node)
        equations = [link.relation for link in self.links if link.relation.sign == "="]
        sides = list(dict.fromkeys(side for relation in equations for side in relation.sides))
        found = [x for x in sides if self._same(x, self.start)]
        if self.derivative:
            found += [x for x in sides if self._differentiates(x) and self._equal(x, self.start)]
        for node in found:
            beside = [x for relation in equations if node in relation.sides for x in relation.sides]
            beside += [x for x in sides if self._same(x, node)]
            found += [x for x in dict.fromkeys(beside) if x not in found]
        return found

    def _ends_expressions(self, line: Node) -> bool:
        assert isinstance(self.start, Node) and isinstance(self.goal, Node)
        forms, goal = self.forms, self.goal
        if not self._equal(line, goal) or self._differentiates(line) > self._differentiates(goal):
            return False
        if self.task.exact or self._same(line, goal):
            return self._same(line, goal) and not forms.has_like_terms(line) > forms.has_like_terms(
                goal
            )
        if self.derivative and not self._differentiates(goal):
            return True
        undone = forms.parts(self.start) - forms.parts(goal)
        # The goal's squares and inverses are what it is for, as in completing a square.
        curved = [x for x in forms.below(goal) if x.op in ("inverse", "call") or _is_square(x)]
        wanted = forms.directions([forms.operands(x)[-1] for x in curved if tree.unknowns(x)])
        has = forms.directions(forms.below(line))
        is_simple = forms.length(line) <= forms.length(goal) + 1 and not forms.has_like_terms(line)
        return (
            is_simple
            and wanted <= has
            and not undone & forms.parts(line)
            and not self._same(line, self.start)
        )

    def _by_expressions(self) -> tuple[bool, bool, bool]:
        assert isinstance(self.start, Node) and isinstance(self.goal, Node)
        forms, connected = self.forms, self._connected()
        endings = [node for node in connected if self._ends_expressions(node)]
        known = {forms.parts(node) for node in (self.start, self.goal)}
        others = [node for node in connected if node not in endings]
        between = [x for x in others if forms.parts(x) not in known or forms.is_uncollected(x)]
        if not self.derivative:  # Any ending but the last may itself be a step on the way.
            between += [
                x for x in endings[:-1] if forms.parts(x) not in {*known, forms.parts(endings[-1])}
            ]
        return (
            bool(connected),
            bool(endings),
            bool(between) or any(map(self._is_side_work, self.links)),
        )

    def _is_side_work(self, link: _Link) -> bool:
        """For a derivative: work on the function itself, on one of its terms, or on one entry."""
        forms, (left, right, _) = self.forms, link.relation
        if not self.derivative or not isinstance(self.start, Node) or self._same(left, right):
            return False
        function, by = self.derivative.args
        pieces = forms.directions([*forms.monomials(function), *forms.terms(function), function])
        slope = forms.core(left)
        if slope.op == "derivative" and tree.variable_of(slope.args[1]) is tree.variable_of(by):
            is_whole = forms.value(slope.args[0]).direction == forms.value(function).direction
            if is_whole or self._equal(left, self.start):
                return slope.args[1] is not by and forms.core(right).op != "entry"
            return forms.directions(forms.terms(slope)) <= pieces and bool(forms.terms(slope))
        if left.shape != SCALAR:
            return False
        is_nudged = set(tree.unknowns(function)) < set(tree.unknowns(left))
        is_nudged &= any(
            forms.value(x).direction == forms.value(function).direction
            for x in tree.walk(left, right)
        ) or any(x.op == "named" and x.value == function.value for x in tree.walk(left))
        return is_nudged or forms.value(left).direction in pieces

    def _signature(self, relation: Relation) -> frozenset[Any]:
        forms = self.forms
        sides = frozenset(forms.value(side).direction for side in relation.sides)
        return forms.parts(relation.left) | forms.parts(relation.right) | {sides}

    def _same_sides(self, a: Relation, b: Relation) -> bool:
        """In value, but for a constant factor on both."""
        orders = [b.sides, b.sides[::-1]] if a.sign == "=" else [b.sides]
        for order in orders:
            pairs = [
                (self.forms.value(x), self.forms.value(y))
                for x, y in zip(a.sides, order, strict=True)
            ]
            ratios = {float(f"{x.scale / y.scale:.6g}") for x, y in pairs if y.scale}
            is_upright = a.sign == "=" or min(ratios, default=1) > 0
            if (
                all(x.direction == y.direction for x, y in pairs)
                and len(ratios) <= 1
                and is_upright
            ):
                return True
        return False

    def _ends_equations(self, relation: Relation) -> bool:
        assert isinstance(self.goal, Relation)
        goal = self.goal
        if relation.sign != goal.sign and (relation.sign, goal.sign) != (">", "≥"):
            return False
        if self.task.exact and self._signature(relation) != self._signature(goal):
            return False
        if goal.sign != "=" and not self._same_sides(relation, goal):
            return self._equal(tree.minus(*relation.sides), tree.minus(*goal.sides))
        if not goal.left.args and not any(self._same(side, goal.left) for side in relation.sides):
            return False
        return self._same_sides(relation, goal)

    def _by_equations(self, goal: Relation) -> tuple[bool, bool, bool]:
        endings = [link for link in self.links if self._ends_equations(link.relation)]
        known = {self._signature(x) for x in (self.start, goal) if isinstance(x, Relation)}
        forms, working = self.forms, []
        for link in self.links:
            left, right, _ = link.relation
            is_new = self._signature(link.relation) not in known and not self._same(left, right)
            if not is_new or link.step.verdict != "proved":
                continue
            on_the_goal = any(self._same(left, side) for side in goal.sides if side.args)
            if self.start and (link in endings or not link.step.rests_on):
                is_cancelling = forms.parts(left) and link in endings and link is not endings[-1]
                working += [link] if is_cancelling else []
            elif on_the_goal or link.step.rests_on:
                sides = [x for x in goal.sides if self._same(right, x)]
                working += [] if sides and on_the_goal else [link]
        return True, bool(endings), bool(working)

    def _line_reaching(self, forms: list[Quote | None]) -> int | None:
        lines = (
            x.step.line for x in self.links for form in forms if form and self._reaches(x, form)
        )
        return next(lines, None)

    def _reaches(self, link: _Link, milestone: Quote) -> bool:
        forms, relation = self.forms, link.relation
        if isinstance(milestone, Relation):
            if isinstance(self.start, Relation) and self._signature(relation) == self._signature(
                self.start
            ):
                return False
            if any(map(self._differentiates, relation.sides)) > any(
                map(self._differentiates, milestone.sides)
            ):
                return False
            gaps = [forms.value(tree.minus(*x.sides)).direction for x in (relation, milestone)]
            if relation.left.shape != milestone.left.shape:
                gaps[0] = forms.value(tree.transpose(tree.minus(*relation.sides))).direction
            if not gaps[1] or self._same_sides(relation, milestone):  # Such as dE/dW = X'R.
                return self._same_sides(relation, milestone) and (
                    bool(gaps[1]) or self._is_like(relation.right, milestone.right)
                )
            pooled = [
                forms.directions([*forms.terms(x.left), *forms.terms(x.right)])
                for x in (relation, milestone)
            ]
            is_gradient = bool(self.derivative) and any(map(tree.is_zero, milestone.sides))
            return gaps[0] == gaps[1] and (pooled[0] == pooled[1] or is_gradient)
        if isinstance(self.goal, Relation):
            if (
                self.derivative
                and self._equal(milestone, self.derivative)
                and not self._differentiates(milestone)
            ):
                return any(
                    self._equal(x, milestone) and not self._differentiates(x)
                    for x in relation.sides
                )
            return any(
                self._equal(x, milestone) and self._is_like(x, milestone) for x in relation.sides
            )
        assert isinstance(self.start, Node)
        connected = self._connected()
        for side in relation.sides:
            on_the_function = self.derivative and self._equal(side, self.derivative.args[0])
            is_ending = self._ends_expressions(side) and bool(self.derivative)
            if (
                (side in connected or on_the_function)
                and not is_ending
                and not self._same(side, self.goal)
            ):
                is_start = self._same(side, self.start) or (
                    self.derivative and self._same(side, self.derivative.args[0])
                )
                if not is_start and self._is_like(side, milestone):
                    return True
        return False

    def _is_like(self, line: Node, milestone: Node) -> bool:
        """Whether they have the same terms, but for factors and terms that are constant."""
        forms = self.forms
        terms = [forms.terms(x, self.derivative) for x in (line, milestone)]
        if len(forms.terms(milestone)) == 1:
            inside = [forms.parts(x[0]) if len(x) == 1 else None for x in terms]
            return (
                forms.directions(terms[0]) == forms.directions(terms[1]) and inside[0] == inside[1]
            )
        return forms.directions(terms[0]) == forms.directions(terms[1])


def _is_square(node: Node) -> bool:
    """Of a sum, such as (a + b)² or (x - m)'(x - m)."""
    if node.op != "times" or len(node.args) < 2 or tree.plain(node.args[-1]).op != "add":
        return False
    return node.args[-1] in node.args[:-1] or tree.transpose(node.args[-1]) in node.args
