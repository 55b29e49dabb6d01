"""What a check found, as plain data. ``rendering`` makes text and Markdown of it."""

import re
from typing import Any

from . import tree
from .lines import WRONG, Step, as_typed, term_latex
from .reading.document import Document
from .reading.readings import Reading, Term
from .reading.statements import Equation
from .reading.typeset import SIGNS, Typesetter
from .sizes import ONE, SCALAR, describe
from .spelling import spelling, unknown_latex
from .tasks.task import Progress, Task

Data = dict[str, Any]
_WORST_FIRST = (*WRONG, "unreadable", "undecided", "unfinished", "pending", "proved", "given")


def refusal(stage: str, message: str) -> Data:
    empty: Data = {key: [] for key in ("lines", "shapes", "premises", "invertible", "notes")}
    empty |= {
        "version": 1,
        "latex": "",
        "conclusion": "",
        "task": None,
        "first_wrong": None,
        "unfinished": False,
    }
    return empty | {"stage": stage, "verdict": "unreadable", "message": message, "solved": False}


def findings(document: Document, steps: list[Step], premises: list[Step]) -> Data:
    rows = [k for k in range(document.offset, len(document.rows)) if document.rows[k].strip()]
    return {
        "version": 1,
        "lines": [_line(document, row, [x for x in steps if x.row == row]) for row in rows],
        "shapes": _shapes(document),
        "premises": _premises(document, premises),
        "invertible": _invertible(document, steps),
        "conclusion": _conclusion(document, steps),
        "notes": list(document.reader.meaning.notes),
    }


def _begun_in(document: Document, row: int) -> list[tuple[Reading, list[Term]]]:
    """The readings with sides that begin in this row, from left to right."""
    found = []
    for reading in document.readings:
        terms = [x for x in reading.terms if x.side.tokens and x.side.tokens[0].row == row]
        if terms and "reason" not in reading.statement.cues:
            found.append((reading, terms))
    return sorted(found, key=lambda pair: pair[1][0].side.tokens[0].column)


def _declaration(document: Document, reading: Reading) -> str:
    """The LaTeX of a line such as "let A, B: D x D"."""
    meaning, names, size = document.reader.meaning, [], ""
    for syntax in (term.side.syntax for term in reading.terms):
        declared = (
            syntax and syntax.op == "name" and meaning.declared.get(meaning.usage.key(syntax))
        )
        if not syntax or not declared:
            return ""
        size = r"\text{scalar}" if declared.form == "scalar" else ""
        if declared.shape:
            rows, columns = map(meaning.guesses.typed, declared.shape)
            size = describe((rows, columns)).replace("×", r" \times ")
            size = size.replace("a scalar", r"\text{scalar}")
        names.append(Typesetter({syntax.place: "scalar" in size})(syntax))
    kinds = dict.fromkeys(text.rpartition(" is ")[2] for _, text in reading.facts.kinds)
    said = size + "".join(rf"\text{{ {kind}}}" for kind in kinds)
    return f"{', '.join(names)} : {said}" if said else ""


def _shown(document: Document, reading: Reading, terms: list[Term]) -> tuple[str, str]:
    """The kind of a statement, and the LaTeX of these sides of it."""
    statement = reading.statement
    if not isinstance(statement, Equation):
        stated = r", \quad ".join(latex for _, latex in reading.facts.relations)
        is_formal = statement.after.startswith(":")
        return "declaration", _declaration(document, reading) if is_formal else stated
    latex = " ".join(term_latex(document, term) for term in terms)
    if not all(term.side.syntax for term in terms):
        return "unread", ""
    if len(reading.terms) == 1 and not statement.continues:
        return "expression", latex
    return "definition" if reading.role == "definition" else "claim", latex


def _line(document: Document, row: int, steps: list[Step]) -> Data:
    begun = _begun_in(document, row)
    shown = [_shown(document, reading, terms) for reading, terms in begun]
    verdicts = {step: "unfinished" if step.unfinished else step.verdict for step in steps}
    worst = min(steps, key=lambda step: _WORST_FIRST.index(verdicts[step]), default=None)
    verdict = verdicts[worst] if worst else ""
    latex = r", \quad ".join(latex for _, latex in shown if latex)
    sides = (term.side for reading in document.readings for term in reading.terms)
    if verdict in ("unreadable", "unfinished") and worst and worst.column is not None:
        kind, latex = "unread", ""
    elif worst and (worst.relation or verdict == "given"):
        kind = "premise" if verdict == "given" else "claim"
    elif shown:
        kind = shown[-1][0]
    else:
        runs_on = any(token.row == row for side in sides for token in side.tokens)
        kind = "continuation" if runs_on else "remark"
    remark = as_typed(document.remarks.get(row, [])).strip(" ,;.:")
    messages = [step.message for step in steps if verdicts[step] == verdict and step.message]
    if verdict == "proved" and "given" in verdicts.values():
        given = next(step for step in steps if step.verdict == "given")
        what = f"“{given.text}”" if given.term.side.sign else "fact in words"
        messages = [" ".join([f"The {what} is a premise, and is not checked.", *messages])]
    elif worst and verdict == "false" and len(steps) > 1 and len(worst.text) < 40:
        messages = [f"At “{worst.text}”: {messages[0]}"]
    return {
        "line": document.line_of(row),
        "row": row - document.offset,
        "text": document.rows[row],
        "kind": kind,
        "latex": latex,
        "remark": remark if re.search(r"\w|⇒", remark) else "",
        "is_sentence": bool(remark and begun) and all(x.role == "facts" for x, _ in begun),
        "verdict": verdict,
        "message": messages[0] if messages and verdict != "unfinished" else "",
        "slip": worst.slip if worst else "",
        "column": worst.column if worst else None,
        "counterexample": _counterexample(worst) if worst else None,
    }


def _counterexample(step: Step) -> Data | None:
    if not (found := step.counterexample):
        return None
    values = []
    for name, rows in found.values.items():
        leaf = step.reading.leaves.get(name)
        latex = unknown_latex(name, is_scalar=not leaf or leaf.shape == SCALAR)
        values.append({"name": name.replace("·", ""), "latex": latex, "rows": rows})
    text = str(found).replace("·", "")
    return {"values": values, "left": found.left, "right": found.right, "text": text}


def _conclusion(document: Document, steps: list[Step]) -> str:
    """The LaTeX of the last chain, from its first side straight to its last."""
    statement = steps[-1].reading.statement if steps else None
    if not isinstance(statement, Equation):
        return steps[-1].latex if steps else ""
    chain = [x for x in steps if getattr(x.reading.statement, "root", None) is statement.root]
    sign = next((x.term.side.sign for x in chain if x.term.side.sign != "="), "=")
    typeset = Typesetter(document.reader.meaning.scalars)
    first, last = statement.root.sides[0].syntax, statement.sides[-1].syntax
    return f"{typeset(first)} {SIGNS.get(sign, sign)} {typeset(last)}" if first and last else ""


def _nodes(document: Document) -> list[tree.Node]:
    return [term.node for reading in document.readings for term in reading.terms if term.node]


def _shapes(document: Document) -> list[Data]:
    found = []
    for name, node in {x.value.name: x for x in tree.unknowns(*_nodes(document))}.items():
        shape = "scalar" if node.shape == SCALAR else describe(node.shape)
        declaration = f"let {name}: {shape.replace('×', ' x ')}"
        if "·" in name:  # The reader has written only its parts, as in tₙ.
            part = "scalar" if node.shape[1] is ONE else f"{node.shape[1]} x 1"
            declaration = f"let {name[0].lower()}_n: {part}"
        found.append(
            {
                "name": name.replace("·", ""),
                "latex": unknown_latex(name, node.shape == SCALAR),
                "shape": shape,
                "guessed": name in document.reader.meaning.guessed,
                "declaration": declaration,
            }
        )
    return sorted(found, key=lambda entry: entry["name"])


def _premise(document: Document, step: Step) -> tuple[str, str]:
    """As LaTeX, and as text."""
    if step.relation and not isinstance(step.reading.statement, Equation):
        left, right, sign = step.relation
        return step.latex, f"{spelling(left)[0]} {sign} {spelling(right)[0]}"
    typeset = Typesetter(document.reader.meaning.scalars)
    side, before = step.term.side, step.term.before or step.reading.terms[0].side
    if step.verdict != "given" and side.syntax:  # A derivative that a later line sets to zero.
        side = before if step.verdict == "false" and before.syntax else side
        assert side.syntax
        return f"{typeset(side.syntax)} = 0", f"{as_typed(side.tokens)} = 0"
    first = typeset(before.syntax) if before.syntax else ""
    return f"{first} {term_latex(document, step.term)}", f"{as_typed(before.tokens)} {step.text}"


def _premises(document: Document, premises: list[Step]) -> list[Data]:
    found = [(step.line, *_premise(document, step)) for step in premises]
    for reading in document.readings:
        found += [(document.line_of(reading.statement.row), *kind) for kind in reading.facts.kinds]
    return [{"line": line, "latex": latex, "text": text} for line, latex, text in sorted(found)]


def _invertible(document: Document, steps: list[Step]) -> list[Data]:
    nodes = _nodes(document) + [x for reading in document.readings for x in reading.facts.inverses]
    nodes += [inverse for step in steps for inverse in step.inverses]
    matrices = [x.args[0] for x in tree.walk(*nodes) if x.op == "inverse" and x.shape != SCALAR]
    return [{"latex": latex, "text": text} for text, latex in dict(map(spelling, matrices)).items()]


def exercise(task: Task, document: Document, steps: list[Step], progress: Progress) -> Data:
    def latex(reading: Reading | None) -> str:
        return " ".join(term_latex(document, term) for term in reading.terms) if reading else ""

    given = []
    for reading in (x for x in document.readings if "task" in x.statement.cues):
        if isinstance(reading.statement, Equation):
            given.append(latex(reading))
        else:
            given += [_declaration(document, reading), *(x for _, x in reading.facts.relations)]
    milestones, place = [], 2  # After the start and the goal.
    for forms, line in zip(task.milestones, progress.reached, strict=True):
        shown = {"text": forms[0], "latex": latex(document.quotes[place])}
        milestones.append(shown | {"reached": line is not None, "line": line})
        place += len(forms)
    reached = [line for line in progress.reached if line]
    unsettled = [x for x in steps if x.verdict in ("undecided", "unreadable") and not x.unfinished]
    return {
        "given_latex": list(filter(None, given)),
        "start_latex": latex(document.quotes[0]),
        "goal_latex": latex(document.quotes[1]),
        "milestones": milestones,
        "answer": progress.answer,
        "jump": progress.jump,
        "progress": len(reached) / max(len(milestones), 1) if progress.advice else 1.0,
        "slips": sorted({step.line for step in steps if step.verdict in WRONG}),
        "review": sorted({step.line for step in unsettled}),
    }
