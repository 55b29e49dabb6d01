"""What the proved steps of a derivation establish, from nothing but what its exercise gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.lines import Step
from lsq_checker.reading.document import Document
from lsq_checker.sizes import ONE
from lsq_checker.tree import Node

from .forms import Forms

Quote = Node | Relation


class Link(NamedTuple):
    """A relation that proved steps establish, and the last of those steps."""

    relation: Relation
    step: Step


def sides(quote: Quote | None) -> list[Node]:
    if isinstance(quote, Relation):
        return [*quote.sides]
    return [quote] if quote else []


class Route(ABC):
    """An ending is the goal, or another form that has done the same work."""

    def __init__(
        self, document: Document, steps: list[Step], start: Quote | None, goal: Quote, exact: bool
    ) -> None:
        self.steps, self.exact = steps, exact
        typed = [x for x in document.readings if "task" not in x.statement.cues]
        given = [x for x in document.readings if "task" in x.statement.cues]
        self.written = [term for reading in typed for term in reading.terms if term.node]
        self.aliases = {x.alias[1]: x.alias[0] for x in typed if x.alias}
        origin = sides(start) + sides(goal)
        defined = [term.node for reading in given for term in reading.terms if term.node]
        self.unknowns = {x.value.name: x for x in tree.unknowns(*origin, *defined)}
        self.forms = Forms(origin, [term.node for term in self.written if term.node])
        self.derivative = next((x for x in tree.walk(*sides(start)) if x.op == "derivative"), None)
        self.links = list(self._links())

    @abstractmethod
    def has_begun(self) -> bool: ...

    @abstractmethod
    def has_ended(self) -> bool:
        """Whether proved steps lead to an ending."""

    @abstractmethod
    def has_working(self) -> bool:
        """Whether anything but padding stands between the start and an ending."""

    @abstractmethod
    def answer_rows(self) -> list[int]:
        """The rows that hold an ending, however it was come by."""

    @abstractmethod
    def is_wrong_answer(self, relation: Relation) -> bool: ...

    @abstractmethod
    def reaches(self, link: Link, milestone: Quote) -> bool: ...

    def is_grounded(self, step: Step) -> bool:
        """Whether it is proved, without any assumption of the reader's own."""
        if not step.line:
            return True
        if step.verdict != "proved" and not (step.verdict == "given" and step.rests_on):
            return False
        leaves = step.reading.leaves
        if any(leaves.get(name, x) is not x for name, x in self.unknowns.items()):
            return False
        return all(map(self.is_grounded, step.rests_on))

    def _links(self) -> Iterator[Link]:
        """Each grounded step, and what it shows of the first side of its chain."""
        from_the_first: dict[object, Relation] = {}
        for step in self.steps:
            if not step.relation or not self.is_grounded(step):
                continue
            relation = step.relation.replaced(self.aliases)
            yield Link(relation, step)
            if step.term.side.sign not in ("=", "≥", ">"):
                continue
            if earlier := from_the_first.get(step.term.before):
                sign = max(earlier.sign, relation.sign, key="=≥>".index)
                relation = Relation(earlier.left, relation.right, sign)
                yield Link(relation, step)
            from_the_first[step.term.side] = relation

    def equal(self, a: Node, b: Node) -> bool:
        """In value. A gradient may be a row."""
        if self.derivative and a.shape == b.shape[::-1] != b.shape and ONE in a.shape:
            a = tree.transpose(a)
        return a.shape == b.shape and self.forms.value(a) == self.forms.value(b)

    def same(self, a: Node, b: Node) -> bool:
        """In value and in form."""
        return self.equal(a, b) and self.forms.parts(a) == self.forms.parts(b)

    def differentiates(self, *nodes: Node) -> bool:
        return any(x.op == "derivative" for node in nodes for x in self.forms.below(node))

    def has_terms_of(self, line: Node, milestone: Node) -> bool:
        """Whether they have the same terms, but for factors and terms that are constant."""
        forms = self.forms
        ours, theirs = (forms.terms(x, self.derivative) for x in (line, milestone))
        if forms.directions(ours) != forms.directions(theirs):
            return False
        return len(theirs) != 1 or forms.parts(ours[0]) == forms.parts(theirs[0])
