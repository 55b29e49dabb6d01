"""Reasons not to call a line false although the numbers differ: it may mean something else."""

from . import tree
from .lines import Step
from .reading.document import Document
from .reading.roles import differentiates
from .reading.statements import Equation
from .reading.syntax import parts
from .sizes import Symbol

_DERIVED = "reHPŷmμSRM"  # Names that usually stand for something made of the others.


class Doubts:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.unclear: dict[Symbol, int] = {}  # Unknowns, with the line whose words were not used.
        self.unread: list[Step] = []

    def note(self, step: Step) -> None:
        """A statement that was not understood may have been a definition or a premise."""
        statement = step.reading.statement
        is_opening = not isinstance(statement, Equation) or not statement.continues
        failed = step.verdict == "unreadable" or (step.verdict == "undecided" and step.term.fault)
        if failed and is_opening and step.term in step.reading.terms[:2]:
            self.unread.append(step)

    def about_reading(self, step: Step) -> str:
        names = _letters(step)
        for other in self.unread:
            if names & _letters(other) and _root(other) is not _root(step) and other.row < step.row:
                return f"this may rest on line {other.line}, which must be mended first"
        return ""

    def about(self, step: Step, context: frozenset[Symbol]) -> str:
        """``context`` holds the unknowns of the premises that bear on it."""
        assert step.relation
        names = {symbol.name for symbol in step.relation.symbols | context}
        for symbol, line in self.unclear.items():
            if symbol.name in names or symbol.name == "everything":
                return (
                    f"it fails in general, but line {line} says something in words that the "
                    "checker cannot use. Write that as an equation, after “assume”"
                )
        return self.about_reading(step) or self._new_name(step) or self._loose_ends(step, names)

    def _new_name(self, step: Step) -> str:
        assert step.relation
        term, terms = step.term, step.reading.terms
        new = set(term.new)
        if len(terms) > 1 and term is terms[1] and not differentiates(terms[0].side.syntax):
            lone = {key for key in terms[0].new if str(key) not in _names(step.relation.right)}
            new |= {key for key in lone if key.letter in _DERIVED or len(key.letter) > 1}
        if step.reading.alias:
            new = {key for key in new if str(key) != step.reading.alias[1].value.name}
        if new := {key for key in new if str(key) != "λ"}:
            name = min(map(str, new))
            return (
                f"nothing says what {name} is, and this does not hold for every {name}. "
                f"Define it above, as in {name} = ..., or begin this line with “assume”"
            )
        return ""

    def _loose_ends(self, step: Step, names: set[str]) -> str:
        assert step.relation
        sides = [side.syntax for side in (step.term.side, step.term.before) if side and side.syntax]
        places = [str(part.place) for side in sides for part in parts(side) if part.text == "I"]
        traced = any(tree.has(op, *step.relation.sides) for op in ("trace", "determinant"))
        sizes = {x for side in step.relation.sides for x in side.symbols if "integer" in x.facts}
        traced &= len(sizes.union(tree.sizes(*step.relation.sides))) > 1
        if traced and any(place in size for size in self.document.unsized for place in places):
            return "nothing here gives the size of I, so write it as in I_D"
        guessed = self.document.reader.meaning.guessed
        for node in tree.walk(*step.relation.sides):
            if node.op == "derivative":
                variable = tree.variable_of(node.args[1]).value
                others = sorted(_names(node.args[0]) & guessed)
                if variable not in node.args[0].symbols and (others or "defined" in variable.facts):
                    return (
                        f"as written, nothing under the derivative depends on {variable.name}. "
                        "Define the names there in terms of it"
                    )
        for name in sorted(names):
            if name.endswith("~") and (name[:-1] in names or f"{name[0].lower()}_0" in names):
                return f"the checker does not know how {name} is made. State that after “assume”"
        return ""


def _root(step: Step) -> object:
    statement = step.reading.statement
    return statement.root if isinstance(statement, Equation) else statement


def _names(node: tree.Node) -> set[str]:
    return {symbol.name.replace("·", "") for symbol in node.symbols}


def _letters(step: Step) -> set[str]:
    """Those of its whole chain, since a line's meaning may rest on any of them."""
    statement = step.reading.statement
    sides = [*statement.sides, *(statement.root.sides if isinstance(statement, Equation) else ())]
    typed = {token.text.lower() for side in sides for token in side.tokens if token.kind == "name"}
    return typed | {name[0].lower() for name in (_names(step.term.node) if step.term.node else ())}
