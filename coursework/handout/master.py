"""Read a master, written as docs/teaching.md says, and refuse one with a slip in it."""

import ast
import re
import sys
from dataclasses import dataclass, field
from typing import Any

from coursework import CourseworkError

from . import solutions
from .checks.cases import Check
from .outline import HEADING, MASTERS, Question

VARIANTS = 17  # A prime: see variant_of.
_DOCSTRING = re.compile(r"(?:Visible|Hidden, ([1-9]\d*) points?): ([^\n]+)")
# A cell with one of these tags ends its question.
_CLOSING_TAGS = ("checks", "answer", "derivation")


@dataclass
class Part:
    """One cell of a master.

    Attributes:
        kind: "text", "given", "code" if it has solutions, or the tag that ends a question.
        question: the name of the one that it is under, or "".
    """

    kind: str
    source: str
    question: str


@dataclass
class Master:
    """``reference`` is the code of all the cells with that tag, which are not among ``parts``."""

    name: str
    version: int
    variants: int
    questions: list[Question] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    reference: str = ""


def read(name: str) -> Master:
    """The master called ``name``."""
    # jsonschema spends two seconds on this optional parser of IRIs, which nothing here needs.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import jupytext  # Here, since most runs of `grade` read no master.

    notebook = jupytext.reads((MASTERS / f"{name}.md").read_text(encoding="utf-8"), "md:myst")
    version, variants = (
        notebook.metadata.get("version"),
        notebook.metadata.get("variants", VARIANTS),
    )
    if not all(isinstance(number, int) and number > 0 for number in (version, variants)):
        raise CourseworkError(f"In {name}.md, version and variants must be whole numbers above 0.")
    master = Master(name, version, variants)
    for cell in notebook.cells:
        _add(master, cell)
    if "def data(" not in master.reference:
        raise CourseworkError(f"{name}.md needs a cell tagged reference that defines data().")
    for question in master.questions:
        _refuse_malformed(master, question)
    _refuse_leaks(master)
    return master


def _add(master: Master, cell: Any) -> None:
    tags = cell.metadata.get("tags", [])
    if "reference" in tags:
        master.reference += f"{cell.source}\n\n"
        return
    if heading := _heading(master.name, cell):
        master.questions.append(
            Question(f"q{heading[1]}", heading[2], int(heading[4]), cell.source)
        )
    kind = next((tag for tag in _CLOSING_TAGS if tag in tags), "")
    if kind and not master.questions:
        raise CourseworkError(f"{master.name}.md has a cell tagged {kind} before any question.")
    if kind == "checks":
        master.checks += _checks(cell.source, master.questions[-1])
    elif kind == "answer":
        master.questions[-1].answer = cell.source
    elif kind == "derivation":
        master.questions[-1].derivation = True
    elif cell.cell_type == "code":
        kind = "code" if "SOLUTION" in cell.source else "given"
    else:
        kind = "text"
    question = master.questions[-1].name if master.questions else ""
    master.parts.append(Part(kind, cell.source, question))


def _heading(name: str, cell: Any) -> re.Match[str] | None:
    """The question that this cell opens. Whatever else looks like a heading is refused."""
    if cell.cell_type != "markdown":
        return None
    heading = HEADING.fullmatch(cell.source.partition("\n")[0].rstrip())
    for line in re.finditer(r"^#+ *Question\b.*", cell.source, flags=re.M | re.I):
        if line.start():
            raise CourseworkError(f"In {name}.md, start a new cell (+++) before {line[0]!r}.")
        if not heading or int(heading[4]) == 0:
            raise CourseworkError(
                f"In {name}.md, the heading {line[0]!r} should read like '## Question 3: Title "
                "(2 points)' or '... (written, 2 points)', with a whole number above 0."
            )
    return heading


def _checks(source: str, question: Question) -> list[Check]:
    checks = []
    for node in ast.parse(source).body:
        if not isinstance(node, ast.FunctionDef) or not (
            found := _DOCSTRING.fullmatch(ast.get_docstring(node) or "")
        ):
            raise CourseworkError(
                f"Line {node.lineno} of the checks of {question.name} should start a function "
                "whose docstring is one line, 'Visible: ...' or 'Hidden, 3 points: ...'."
            )
        answers = [argument.arg for argument in node.args.args]
        checks.append(
            Check(question.name, found[2], int(found[1] or 0), answers, ast.unparse(node))
        )
    total = sum(check.points for check in checks)
    if total != question.points:
        raise CourseworkError(
            f"The heading of {question.name} says {question.points} points, "
            f"but its hidden checks add up to {total}."
        )
    return checks


def _refuse_malformed(master: Master, question: Question) -> None:
    place, number = f"In {master.name}.md", question.name[1:]
    own = [part for part in master.parts if part.question == question.name]
    closings = [part for part in own if part.kind in _CLOSING_TAGS]
    namesakes = [other for other in master.questions if other.name == question.name]
    if len(closings) != 1 or len(namesakes) > 1:
        raise CourseworkError(
            f"{place}, question {number} needs a number of its own, and one cell tagged checks, "
            "answer or derivation before the next question's heading."
        )
    if bool(question.answer) != ("(written, " in question.prompt.partition("\n")[0]):
        raise CourseworkError(
            f"{place}, the heading of question {number} should say 'written' "
            "if, and only if, it has a cell tagged answer."
        )


def _refuse_leaks(master: Master) -> None:
    """Refuse a master that hands out an answer, even one that cannot run until others are done."""
    refusal = f"Do not hand out {master.name}"
    blanked, given = set[str](), set[str]()
    for part in master.parts:
        if part.kind not in ("given", "code"):
            continue
        try:
            blank = solutions.definitions(solutions.blanked(part.source))
        except ValueError:
            fault = f"Question {part.question[1:]} has a solution marker without its partner"
            raise CourseworkError(f"{refusal}. {fault}.") from None
        solved = solutions.definitions(part.source)
        blanked |= {name for name in solved if solved[name] != blank.get(name)}
        given |= set(blank)
    for check in master.checks:
        if check.points and check.answers and set(check.answers) <= given - blanked:
            raise CourseworkError(
                f"{refusal}: untouched, it holds the answer to question {check.question[1:]}. "
                f"There is no solution marker in {', '.join(sorted(check.answers))}."
            )
