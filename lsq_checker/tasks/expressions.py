"""An exercise that rewrites one expression as another, or works out a derivative."""

from functools import cached_property

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.lines import Step
from lsq_checker.reading.document import Document
from lsq_checker.sizes import SCALAR
from lsq_checker.tree import Node

from .route import Link, Quote, Route


class Rewriting(Route):
    def __init__(
        self, document: Document, steps: list[Step], start: Node, goal: Node, exact: bool
    ) -> None:
        super().__init__(document, steps, start, goal, exact)
        self.start, self.goal = start, goal

    @cached_property
    def connected(self) -> list[Node]:
        """The expressions that proved steps tie to the start."""
        equations = [link.relation for link in self.links if link.relation.sign == "="]
        lines = list(dict.fromkeys(side for relation in equations for side in relation.sides))
        found = [line for line in lines if self._is_start(line)]
        for node in found:
            beside = [x for relation in equations if node in relation.sides for x in relation.sides]
            beside += [line for line in lines if self.same(line, node)]
            found += [line for line in dict.fromkeys(beside) if line not in found]
        return found

    def _is_start(self, line: Node) -> bool:
        if self.derivative and self.differentiates(line):
            return self.equal(line, self.start)
        return self.same(line, self.start)

    def is_ending(self, line: Node) -> bool:
        forms, goal = self.forms, self.goal
        if not self.equal(line, goal):
            return False
        if self.derivative and not self.differentiates(goal) and not self.exact:
            return not self.differentiates(line)
        if forms.has_like_terms(line) and not forms.has_like_terms(goal):
            return False
        if self.exact:
            return self.same(line, goal) and _names_in(line) <= _names_in(goal)
        return self.same(line, goal) or self._is_as_finished(line)

    def _is_as_finished(self, line: Node) -> bool:
        """As short as the goal, with none of the start left, and with the goal's squares."""
        forms, goal = self.forms, self.goal
        undone = forms.parts(self.start) - forms.parts(goal)
        if undone & forms.parts(line) or self.same(line, self.start):
            return False
        curved = [x for x in forms.below(goal) if x.op in ("inverse", "call") or _is_square(x)]
        wanted = forms.directions([forms.operands(x)[-1] for x in curved if tree.unknowns(x)])
        is_short = forms.length(line) <= forms.length(goal) + 1
        return is_short and wanted <= forms.directions(forms.below(line))

    def has_begun(self) -> bool:
        return bool(self.connected)

    def has_ended(self) -> bool:
        return any(map(self.is_ending, self.connected))

    def has_working(self) -> bool:
        forms = self.forms
        endings = list(filter(self.is_ending, self.connected))
        others = [line for line in self.connected if line not in endings]
        known = {forms.parts(line) for line in (self.start, self.goal)}
        if any(forms.parts(line) not in known for line in others):
            return True
        if any(map(forms.is_uncollected, others)) and not forms.is_uncollected(self.goal):
            return True
        if self.derivative:  # To rearrange a derivative's result is not to work it out.
            relations = [
                link.relation for link in self.links if not self.same(*link.relation.sides)
            ]
            return any(map(self._works_on_the_function, relations)) or self._by_terms(relations)
        # Of several endings, all but one are steps on the way.
        forms_of_endings = {forms.parts(line) for line in endings}
        return len(forms_of_endings) > 1

    def _works_on_the_function(self, relation: Relation) -> bool:
        """Rewrites it or one of its terms, differentiates it by one entry, or nudges it."""
        assert self.derivative
        forms, (left, right, _) = self.forms, relation
        function, by = self.derivative.args
        whole, slope = forms.directions([function]), forms.core(left)
        if slope.op == "derivative" and tree.variable_of(slope.args[1]) is tree.variable_of(by):
            is_worked = slope.args[1] is not by and forms.core(right).op != "entry"
            return is_worked and forms.directions([slope.args[0]]) == whole
        if left.shape != SCALAR or not forms.directions([left]):
            return False
        has_more = set(tree.unknowns(function)) < set(tree.unknowns(left))
        is_about_it = whole <= forms.directions(tree.walk(left, right))
        is_about_it |= function.op == "named" and function.value in left.symbols
        terms = forms.directions(forms.terms(function, self.derivative))
        return (has_more and is_about_it) or forms.directions([left]) <= whole | terms

    def _by_terms(self, relations: list[Relation]) -> bool:
        """Whether a term is differentiated on its own, or two terms of its expansion are."""
        assert self.derivative
        forms, (function, by) = self.forms, self.derivative.args
        slopes = (forms.core(relation.left) for relation in relations)
        slopes = (x for x in slopes if x.op == "derivative" and x.args[1] is by)
        parts = [x for x in slopes if not self.equal(x, self.start)]
        done = forms.directions([term for slope in parts for term in forms.terms(slope)])
        terms = forms.directions(forms.terms(function)) - forms.directions([function])
        return bool(done & terms) or len(done & forms.directions(forms.monomials(function))) > 1

    def answer_rows(self) -> list[int]:
        terms = (term for term in self.written if term.node and self.is_ending(term.node))
        return [term.side.tokens[0].row for term in terms]

    def is_wrong_answer(self, relation: Relation) -> bool:
        return relation.right.shape == self.goal.shape and not self.is_ending(relation.right)

    def reaches(self, link: Link, milestone: Quote) -> bool:
        if isinstance(milestone, Relation):
            milestone = milestone.right
        function = self.derivative.args[0] if self.derivative else self.start
        for line in link.relation.sides:
            if not (line in self.connected or (self.derivative and self.equal(line, function))):
                continue
            if self.is_ending(line) and not (self.same(line, milestone) and not self.derivative):
                continue
            is_start = self.same(line, self.start) or self.same(line, function)
            if not is_start and self.has_terms_of(line, milestone):
                return True
        return False


def _names_in(node: Node) -> int:
    """As it is written, counting each use."""
    if node.op in (*tree.UNKNOWNS, "named"):
        return 1
    return sum(map(_names_in, node.args))


def _is_square(node: Node) -> bool:
    """Of a sum, such as (a + b)² or (x - m)'(x - m)."""
    if node.op != "times" or tree.plain(node.args[-1]).op != "add":
        return False
    return node.args[-1] in node.args[:-1] or tree.transpose(node.args[-1]) in node.args
