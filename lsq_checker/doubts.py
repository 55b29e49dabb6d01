"""Reasons not to call a line false although the numbers differ: it may mean something else."""

import re

from . import tree
from .lines import Step
from .reading.document import Document
from .reading.roles import differentiates
from .reading.statements import Equation
from .reading.syntax import Syntax, parts
from .sizes import Symbol

_DERIVED = "reHPŷmμSRM"  # Names that usually stand for something made of the others.
_DROPS_CONSTANTS = re.compile(
    r"(?:drop|ignor|omit|discard|neglect|up to|modulo).{0,40}(?:const|depend|without|involv)", re.I
)
_IMPLIES_SUMS = re.compile(
    r"einstein|repeated ind|summation convention|sums? (?:\w+ )?implied", re.I
)
_FACTORISES = re.compile(r"\bSVD\b|(?i:decompos|factori[sz]ation|diagonali[sz])|\(QR\)")


class Doubts:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.unclear: dict[Symbol, int] = {}  # Unknowns, with the line whose words were not used.
        self.unread: list[Step] = []
        self.primed: set[str] = set()  # Names such as w', where that seems to be a second w.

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
        sides = [side.syntax for side in step.reading.statement.sides if side.syntax]
        if step.verdict == "shapes":
            self.primed |= _second_names(sides, step.says("let"))
        if primed := self.primed & {_primed(part) for side in sides for part in parts(side)}:
            name = min(primed)
            return f"{name}' is taken for a transpose. If it is another name, write {name}_2"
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
        doubt = self.about_reading(step) or self._conventions(step, context)
        return doubt or self._new_name(step) or self._loose_ends(step, names)

    def _conventions(self, step: Step, context: frozenset[Symbol]) -> str:
        """Words that change what an equation means."""
        assert step.relation
        if step.says("either"):
            return "this fails by itself, and the checker does not judge cases joined by “or”"
        rows, sides = self.document.rows, step.relation.sides
        so_far, near = "\n".join(rows[: step.row + 1]), rows[step.row]
        if step.row and "=" not in rows[step.row - 1]:
            near += f"\n{rows[step.row - 1]}"
        if _DROPS_CONSTANTS.search(near) and not tree.has("derivative", *sides):
            return "the sides differ, but perhaps only by a constant. Keep every term"
        indices = {index.value.name for index in tree.free_indices(*sides)}
        if indices and _IMPLIES_SUMS.search(so_far):
            return "the checker does not sum over a repeated index. Write the sum, as in sum_j"
        if _FACTORISES.search(so_far) and not context:
            plain = {x.value.name for x in tree.unknowns(*sides) if x.op == "matrix"}
            if factors := sorted(plain & set("UVQP")):
                return (
                    f"it fails for a general {factors[0]}. If its columns are orthonormal, say so"
                )
        statement = step.reading.statement
        if isinstance(statement, Equation) and not statement.conditions:
            for other in self._equations_before(step):
                for i, sign, j in other.conditions if "case" in other.cues else ():
                    if {i, j} <= indices:
                        return f"it fails in general. If {i} {sign} {j} here, say so on this line"
        return ""

    def _equations_before(self, step: Step) -> list[Equation]:
        statements = (reading.statement for reading in self.document.readings)
        return [x for x in statements if isinstance(x, Equation) and x.row < step.row]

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


def _primed(syntax: Syntax) -> str:
    is_primed = syntax.op == "transpose" and syntax.text == "'" and syntax.args[0].op == "name"
    return syntax.args[0].text if is_primed else ""


def _second_names(sides: list[Syntax], is_let: bool) -> set[str]:
    """The w of w' = w + v, of "let w' = ..." or of w - w'."""
    found = set()
    head = _primed(sides[0]) if len(sides) > 1 else ""
    if head and (is_let or any(x.op == "name" and x.text == head for x in parts(sides[1]))):
        found.add(head)
    for part in (x for side in sides for x in parts(side) if x.op == "add"):
        terms = [x.args[0] if x.op == "minus" else x for x in part.args]
        small = {x.text for x in terms if x.op == "name" and x.text.islower()}
        found |= small & set(map(_primed, terms))
    return found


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
