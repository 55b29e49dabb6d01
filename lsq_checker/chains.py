"""Where a step stands among the others."""

from . import tree
from .lines import Step
from .reading.document import Document
from .reading.readings import Reading
from .reading.roles import differentiates
from .reading.statements import Equation
from .tree import Node


class Chains:
    def __init__(self, document: Document, steps: list[Step]) -> None:
        readings = [*document.readings, *filter(None, document.quotes)]
        self.steps = steps
        self.reading_of = {reading.statement: reading for reading in readings}
        self.continued = {x.continues for x in self.reading_of if isinstance(x, Equation)}

    def root(self, step: Step) -> Reading:
        """The statement that begins its chain of signs."""
        statement = step.reading.statement
        return self.reading_of[statement.root] if isinstance(statement, Equation) else step.reading

    def is_first_link(self, step: Step) -> bool:
        is_root = self.root(step) is step.reading
        return is_root and step.term in step.reading.terms[:2]

    def stands_alone(self, step: Step) -> bool:
        """Whether it is an equation of two sides, which no later line carries on."""
        is_pair = len(step.reading.terms) == 2 and self.is_first_link(step)
        return is_pair and step.reading.statement not in self.continued

    def derivative_by(self, step: Step) -> Node | None:
        """What the derivative is by, if the step's chain begins with one."""
        root = self.root(step)
        nodes = [term.node for term in root.terms[:2] if term.node]
        if differentiates(root.terms[0].side.syntax) or tree.has("derivative", *nodes):
            return root.variable
        return None

    def next_chain(self, step: Step) -> list[Step]:
        """The claims of the next statement that has any, and of the lines that carry it on."""
        later = self.steps[self.steps.index(step) :]
        others = [x for x in later if x.reading is not step.reading and x.verdict != "given"]
        if not others or self.root(others[0]) is not others[0].reading:
            return []
        return [x for x in others if self.root(x) is others[0].reading]
