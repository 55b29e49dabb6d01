"""The steps of a derivation, as far as they can be judged from reading alone."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from .claims import Claim, Relation
from .reading.document import Document
from .reading.readings import Reading, Term
from .reading.statements import Equation
from .reading.syntax import Unreadable
from .reading.tokens import Token
from .reading.typeset import SIGNS, Typesetter
from .spelling import spelling
from .tree import Node, ShapeError

if TYPE_CHECKING:
    from .numbers.search import Counterexample

WRONG = ("false", "shapes")
LAYOUT = (
    "Here a gradient has the shape of the matrix that it is by: the denominator layout. "
    "Yours may be in the numerator layout, which is its transpose."
)


@dataclass(eq=False)
class Step:
    """One claim, one premise, or one fault in the text.

    Attributes:
        verdict: "proved", "given", "false", "undecided", "shapes" or "unreadable".
        message: why, or for a proved step what it needs.
        line: its line, counting from the first that is not blank. A task's own lines are 0.
    """

    verdict: str
    message: str
    line: int
    text: str
    latex: str
    row: int
    reading: Reading = field(repr=False)
    term: Term = field(repr=False)
    relation: Relation | None = field(default=None, repr=False)
    column: int | None = None
    unfinished: bool = False
    slip: str = ""  # Such as "a sign", if one such edit would mend it.
    inverses: tuple[Node, ...] = field(default=(), repr=False)  # Those that its proof may use.
    counterexample: "Counterexample | None" = None
    attempts: list["Attempt"] = field(default_factory=list, repr=False)
    rests_on: list["Step"] = field(default_factory=list, repr=False)

    def says(self, *cues: str) -> bool:
        """Whether the words round it give any of these cues."""
        return not self.reading.statement.cues.isdisjoint(cues)


@dataclass
class Attempt:
    """One way in which a step might be proved, the lines that it uses, and what it would need."""

    claim: Claim
    rests_on: list[Step]
    note: str = ""


def as_typed(tokens: list[Token]) -> str:
    """Near enough to show, as plain text."""
    spelling = {"sub": "_{}", "comment": "{}", "unknown": "?", "label": "({})", "by": "_"}
    pieces = (" " * min(x.gap, 1) + spelling.get(x.kind, "{}").format(x.text) for x in tokens)
    return "".join(pieces).strip()


def term_latex(document: Document, term: Term) -> str:
    if not term.side.syntax:
        return ""
    sign = SIGNS.get(term.side.sign, term.side.sign)
    return f"{sign} {Typesetter(document.reader.meaning.scalars)(term.side.syntax)}".strip()


def aside(
    document: Document, reading: Reading, term: Term, relation: Relation, latex: str = ""
) -> Step:
    """A premise that stands in the margin, and so is no step of the derivation."""
    row = reading.statement.row
    text = f"{term.side.sign} {as_typed(term.side.tokens)}"
    return Step("given", "", document.line_of(row), text, latex, row, reading, term, relation)


def steps_of(document: Document, reading: Reading) -> list[Step]:
    statement, found = reading.statement, []

    def step(term: Term, verdict: str, message: str = "") -> Step:
        row = term.side.tokens[0].row if term.side.tokens else term.side.row
        line = document.line_of(row)
        text = f"{term.side.sign} {as_typed(term.side.tokens)}".strip()
        latex = term_latex(document, term)
        found.append(Step(verdict, message, line, text, latex, row, reading, term, term.relation))
        return found[-1]

    if "reason" in statement.cues:
        return []
    for k, term in enumerate(reading.terms):
        previous = reading.terms[k - 1] if k else None
        if isinstance(term.fault, Unreadable):
            _describe_unreadable(step(term, "unreadable"), term.fault, document)
        elif isinstance(term.fault, ShapeError):
            step(term, "shapes", _describe_misfit(term.fault))
        elif term.fault:
            step(term, "undecided", f"Undecided: {term.fault}.")
        elif term.relation:
            step(
                term,
                "given" if "assume" in statement.cues and not _follows(reading, k) else "pending",
            )
        elif not isinstance(statement, Equation):
            continue
        elif k == 1 and (reading.role in ("gradient", "sign") or "assume" in statement.cues):
            if not previous or not previous.fault:
                step(term, "given", _GRADIENT if reading.role == "gradient" else "")
        elif term.skips and term.side.sign and (not previous or previous.side.row != term.side.row):
            step(term, "undecided", "The line before must be mended first.")
    for relation, latex in reading.facts.relations:
        made = step(reading.terms[0], "pending" if reading.facts.is_claim else "given")
        made.relation, made.latex = relation, latex
    if isinstance(statement, Equation) and "recall" in statement.cues and len(reading.terms) == 2:
        # A rule quoted with letters of its own need not fit the shapes of the derivation.
        return [x for x in found if x.verdict != "shapes"]
    return found


_GRADIENT = "The function is not defined here, so its derivative is taken as given."


def _follows(reading: Reading, k: int) -> bool:
    """In "let E = a = b" and the like, only the first sign is not a claim."""
    term = reading.terms[k]
    if reading.role != "relation":
        return True
    if k == 1 or term.side.sign != "=" or "task" in reading.statement.cues:
        return False
    return term.node is not None and term.node.op not in ("number", "identity")


def _describe_misfit(fault: ShapeError) -> str:
    where = " times ".join(spelling(factor)[0] for factor in fault.factors)
    if not where or len(where) > 60:
        return f"The shapes do not fit: {fault}."
    return f"The shapes do not fit: {fault}, in {where}. Check the order, and the transposes."


def _describe_unreadable(step: Step, fault: Unreadable, document: Document) -> None:
    tokens = step.term.side.tokens
    if fault.token:
        step.row, step.column = fault.token.row, max(fault.token.column, 0)
    else:
        step.row = tokens[-1].row if tokens else step.row
        step.column = len(document.rows[step.row].rstrip())
    step.line = document.line_of(step.row)
    step.unfinished = not fault.token or [token.kind for token in tokens] == ["dots"]
    step.message = f"At column {step.column + 1}, {fault}."
