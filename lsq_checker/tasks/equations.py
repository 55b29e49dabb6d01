"""An exercise whose goal is an equation or an inequality, to be solved for or to be shown."""

from typing import Any

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.lines import Step
from lsq_checker.reading.document import Document

from .route import Link, Quote, Route


class Solving(Route):
    def __init__(
        self,
        document: Document,
        steps: list[Step],
        start: Quote | None,
        goal: Relation,
        exact: bool,
    ) -> None:
        super().__init__(document, steps, start, goal, exact)
        self.start = start if isinstance(start, Relation) else None
        self.goal = goal

    def _form(self, relation: Relation) -> frozenset[Any]:
        forms = self.forms
        sides = frozenset(forms.value(side).direction for side in relation.sides)
        return forms.parts(relation.left) | forms.parts(relation.right) | {sides}

    def _equal_sides(self, a: Relation, b: Relation) -> bool:
        """In value, but for a constant factor on both."""
        for order in [b.sides, b.sides[::-1]] if a.sign == "=" else [b.sides]:
            ours, theirs = ([self.forms.value(x) for x in sides] for sides in (a.sides, order))
            pairs = list(zip(ours, theirs, strict=True))
            ratios = {float(f"{x.scale / y.scale:.6g}") for x, y in pairs if y.scale}
            is_upright = a.sign == "=" or min(ratios, default=1) > 0
            if all(x.direction == y.direction for x, y in pairs) and len(ratios) < 2 and is_upright:
                return True
        return False

    def is_ending(self, relation: Relation) -> bool:
        relation, goal = relation.replaced(self.aliases), self.goal
        if relation.sign != goal.sign and (relation.sign, goal.sign) != (">", "≥"):
            return False
        if self.exact and self._form(relation) != self._form(goal):
            return False
        if goal.sign != "=" and self.equal(tree.minus(*relation.sides), tree.minus(*goal.sides)):
            return True
        is_isolated = bool(goal.left.args) or any(self.same(x, goal.left) for x in relation.sides)
        return is_isolated and self._equal_sides(relation, goal)

    def has_begun(self) -> bool:
        return True

    def has_ended(self) -> bool:
        return any(self.is_ending(link.relation) for link in self.links)

    def has_working(self) -> bool:
        return any(map(self._is_working, self.links))

    def _is_working(self, link: Link) -> bool:
        left, right, _ = link.relation
        known = {self._form(x) for x in (self.start, self.goal) if x}
        if self._form(link.relation) in known or self.same(left, right):
            return False
        if link.step.verdict != "proved":
            return False
        if not self.start:
            if any(self.same(left, side) for side in self.goal.sides if side.args):
                return not any(self.same(right, side) for side in self.goal.sides)
            return bool(link.step.rests_on)
        if self.is_ending(link.relation):  # But A⁻¹AW = A⁻¹B is a step, though it has W's value.
            return bool(self.forms.parts(left)) and bool(self.forms.parts(right))
        is_restated = self.differentiates(left, right)
        return bool(link.step.rests_on) and not is_restated

    def answer_rows(self) -> list[int]:
        claims = [Link(step.relation, step) for step in self.steps if step.relation]
        return [link.step.row for link in (*claims, *self.links) if self.is_ending(link.relation)]

    def is_wrong_answer(self, relation: Relation) -> bool:
        return relation.left.shape == self.goal.left.shape and not self.is_ending(relation)

    def reaches(self, link: Link, milestone: Quote) -> bool:
        forms, relation = self.forms, link.relation
        if not isinstance(milestone, Relation):
            lines = [line for line in relation.sides if self.equal(line, milestone)]
            if self.derivative and self.equal(milestone, self.derivative):
                return any(not self.differentiates(line) for line in lines)
            is_new = not any(self.same(x, side) for x in lines for side in self.goal.sides)
            return is_new and any(self.has_terms_of(line, milestone) for line in lines)
        if self.start and self._form(relation) == self._form(self.start):
            return False
        if self.differentiates(*relation.sides) and not self.differentiates(*milestone.sides):
            return False
        gap, wanted = (tree.minus(*x.sides) for x in (relation, milestone))
        if not forms.value(wanted).direction:  # It is an identity, such as dE/dW = X'R.
            is_worked = not self.differentiates(relation.right) and not self.same(*relation.sides)
            return self._equal_sides(relation, milestone) and is_worked
        if self._equal_sides(relation, milestone):
            return True
        if gap.shape != wanted.shape:
            gap = tree.transpose(gap)
        if forms.directions([gap]) != forms.directions([wanted]):
            return False
        # Any form of the gradient will do for "gradient = 0". Other milestones are about form.
        is_gradient = bool(self.derivative) and any(map(tree.is_zero, milestone.sides))
        return is_gradient or self._all_terms(relation) == self._all_terms(milestone)

    def _all_terms(self, relation: Relation) -> set[Any]:
        return self.forms.directions([x for side in relation.sides for x in self.forms.terms(side)])
