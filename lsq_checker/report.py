"""What a check found, as plain data, and as text and Markdown made from that data."""

import re
from typing import Any

from . import tree
from .lines import WRONG, Step, as_typed, term_latex
from .reading.document import Document
from .reading.reader import Reading
from .reading.statements import Equation
from .reading.typeset import Typesetter, name_latex
from .sizes import SCALAR, describe
from .spelling import spelling
from .tasks.task import Progress, Task

Data = dict[str, Any]
_WORST_FIRST = (*WRONG, "unreadable", "undecided", "unfinished", "pending", "given", "proved")
_LABELS = {"false": "✗ False.", "undecided": "?", "shapes": "✗", "unreadable": "✗ Unreadable."}
_MARKS = {"proved": ("✓", r"\;\;\checkmark"), "given": ("(given)", r"\quad\text{(given)}")}


def refusal(stage: str, message: str) -> Data:
    lists: Data = {key: [] for key in ("lines", "shapes", "premises", "invertible", "notes")}
    found = {"stage": stage, "verdict": "unreadable", "message": message, "first_wrong": None}
    return (
        {"version": 1, "unfinished": False, "solved": False, "latex": "", "task": None}
        | lists
        | found
    )


def report(document: Document, steps: list[Step], premises: list[Step]) -> Data:
    rows = [k for k in range(document.offset, len(document.rows)) if document.rows[k].strip()]
    lines = [_line(document, row, [x for x in steps if x.row == row]) for row in rows]
    return {
        "version": 1,
        "lines": lines,
        "shapes": _shapes(document),
        "premises": _premises(document, premises),
        "invertible": _invertible(document, steps),
        "notes": list(document.reader.meaning.notes),
        "latex": _whole(lines),
    }


def _typed_here(document: Document, row: int) -> list[tuple[Reading, list[Any]]]:
    """The readings with sides that begin in this row, from left to right."""
    found = []
    for reading in document.readings:
        terms = [x for x in reading.terms if x.side.tokens and x.side.tokens[0].row == row]
        if terms and "reason" not in reading.statement.cues:
            found.append((reading, terms))
    return sorted(found, key=lambda pair: pair[1][0].side.tokens[0].column)


def _declaration(document: Document, reading: Reading) -> str:
    """The shapes that a line such as "let A, B: D x D" gives."""
    meaning, shown = document.reader.meaning, []
    for term in reading.terms:
        if term.side.syntax and term.side.syntax.op == "name":
            declared = meaning.declared.get(meaning.usage.key(term.side.syntax))
            if not declared:
                return ""
            shape = declared.shape and tuple(map(meaning.guesses.typed, declared.shape))
            is_scalar = shape == SCALAR or (not shape and declared.form == "scalar")
            shown.append(Typesetter({term.side.syntax.place: is_scalar})(term.side.syntax))
    if not shown:
        return ""
    size = describe(shape).replace("×", r" \times ") if shape and not is_scalar else ""  # type: ignore[arg-type]
    words = [text.rpartition(" is ")[2] for _, text in reading.facts.kinds] or [
        "scalar"
    ] * is_scalar
    said = rf"\text{{ {' '.join(dict.fromkeys(words))}}}" if words else ""
    return f"{', '.join(shown)} : {size}{said}" if size or said else ""


def _line(document: Document, row: int, steps: list[Step]) -> Data:
    here, shown, kinds = _typed_here(document, row), [], []
    for reading, terms in here:
        if isinstance(reading.statement, Equation):
            latex = " ".join(term_latex(document, term) for term in terms)
            shown.append(latex if all(term.side.syntax for term in terms) else "")
            is_lone = len(reading.terms) == 1 and not reading.statement.continues
            kinds.append(
                "definition"
                if reading.role == "definition"
                else "expression"
                if is_lone
                else "claim"
            )
        else:
            is_colon = reading.statement.after.startswith(":")
            stated = [x.latex for x in steps if x.reading is reading and x.relation]
            shown += stated or [_declaration(document, reading)] * is_colon
            kinds.append("declaration")
    verdicts = {step: "unfinished" if step.unfinished else step.verdict for step in steps}
    worst = min(steps, key=lambda step: _WORST_FIRST.index(verdicts[step]), default=None)
    verdict = verdicts[worst] if worst else ""
    if verdict == "given" and any(step.verdict == "proved" for step in steps):
        verdict = "proved"
    in_sides = any(x.row == row for y in document.readings for z in y.terms for x in z.side.tokens)
    kind = kinds[-1] if kinds else "continuation" if in_sides else "remark"
    if verdict in ("unreadable", "unfinished") and not any(shown):
        kind = "unread"
    elif verdict == "given":
        kind = "premise"
    elif verdict and kind in ("declaration", "expression") and worst and worst.relation:
        kind = "claim"
    remark = as_typed(document.remarks.get(row, [])).strip(" ,;.:")
    messages = [x.message for x in steps if verdicts[x] == verdict or x is worst]
    return {
        "line": document.line_of(row),
        "row": row - document.offset,
        "text": document.rows[row],
        "kind": kind,
        "latex": r", \quad ".join(filter(None, shown)) if kind != "unread" else "",
        "remark": remark if re.search(r"\w|⇒", remark) else "",
        "verdict": verdict,
        "message": "" if verdict == "unfinished" else next(filter(None, messages), ""),
        "column": worst.column if worst else None,
        "counterexample": _counterexample(worst) if worst else None,
    }


def _unknown_latex(name: str, is_scalar: bool) -> str:
    letter, _, below = name.partition("_")
    return name_latex(letter, below.strip("{}"), not is_scalar)


def _counterexample(step: Step) -> Data | None:
    if not (found := step.counterexample):
        return None
    shapes = {name: node.shape for name, node in step.reading.leaves.items()}
    values = [
        {
            "name": name.replace("·", ""),
            "latex": _unknown_latex(name, shapes.get(name, SCALAR) == SCALAR),
            "rows": rows,
        }
        for name, rows in found.values.items()
    ]
    return {
        "values": values,
        "left": found.left,
        "right": found.right,
        "text": str(found).replace("·", ""),
    }


def _shapes(document: Document) -> list[Data]:
    meaning, found = document.reader.meaning, []
    nodes = [x.node for reading in document.readings for x in reading.terms if x.node]
    for name, node in {x.value.name: x for x in tree.unknowns(*nodes)}.items():
        is_scalar = node.shape == SCALAR
        shape = "scalar" if is_scalar else describe(node.shape)
        typed, said = name.replace("·", ""), shape.replace("×", " x ")
        if "·" in name:  # The reader has written only its parts, as in tₙ.
            typed = f"{name[0].lower()}_n"
            said = "scalar" if str(node.shape[1]) == "1" else f"{node.shape[1]} x 1"
        found.append(
            {
                "name": name.replace("·", ""),
                "latex": _unknown_latex(name, is_scalar),
                "shape": shape,
                "guessed": name in meaning.guessed,
                "declaration": f"let {typed}: {said}",
            }
        )
    return sorted(found, key=lambda entry: entry["name"])


def _premises(document: Document, premises: list[Step]) -> list[Data]:
    found = []
    for reading in document.readings:
        line = document.line_of(reading.statement.row)
        found += [
            {"line": line, "latex": latex, "text": text} for latex, text in reading.facts.kinds
        ]
    for step in premises:
        if isinstance(step.reading.statement, Equation):
            before = step.term.before or step.reading.terms[0].side
            typeset = Typesetter(document.reader.meaning.scalars)
            left = typeset(before.syntax) if before.syntax else ""
            latex, text = (
                f"{left} {term_latex(document, step.term)}",
                f"{as_typed(before.tokens)} {step.text}",
            )
            if step.verdict != "given":  # A derivative that a later line sets to zero.
                latex, text = (
                    term_latex(document, step.term).lstrip("= ") + " = 0",
                    f"{as_typed(step.term.side.tokens)} = 0",
                )
        else:
            assert step.relation
            latex, text = (
                step.latex,
                f" {step.relation.sign} ".join(spelling(x)[0] for x in step.relation.sides),
            )
        found.append({"line": step.line, "latex": latex, "text": text})
    return sorted(found, key=lambda entry: entry["line"])


def _invertible(document: Document, steps: list[Step]) -> list[Data]:
    nodes = [x.node for reading in document.readings for x in reading.terms if x.node]
    nodes += [x for reading in document.readings for x in reading.facts.inverses]
    for step in (x for x in steps if x.verdict == "proved"):
        nodes += [
            x
            for attempt in step.attempts
            if attempt.note and attempt.note in step.message
            for x in attempt.claim.inverses
        ]
    inverses = [x.args[0] for x in tree.walk(*nodes) if x.op == "inverse" and x.shape != SCALAR]
    return [{"latex": latex, "text": text} for text, latex in dict(map(spelling, inverses)).items()]


def _whole(lines: list[Data]) -> str:
    """An aligned block that reads back in. Words keep only the characters that are safe in it."""
    rows = []
    for line in lines:
        latex = (
            re.sub(r"(?<![\w}'])=(?![^{]*\})|^=", "&=", line["latex"], count=1)
            if "=" in line["latex"]
            else line["latex"]
        )
        if line["kind"] == "premise" and "assum" in line["remark"].lower():
            latex = rf"\text{{assume }} {latex}"
        elif line["kind"] in ("declaration", "premise", "remark") and not line["latex"]:
            latex = "&" + _prose(line["remark"])
        elif line["remark"].lower() == "let":
            latex = rf"\text{{let }} {latex}"
        elif line["remark"].strip("⇒ "):
            latex += " && " + _prose(line["remark"])
        if latex.strip("&"):
            rows.append(latex)
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}" if rows else ""


def _prose(text: str) -> str:
    safe = re.sub(r"[^\w ,.:;()'=+×/-]|_", " ", text.replace("^T", "'")).strip()
    return rf"\text{{{safe}}}" if safe else ""


def task(
    task: Task, document: Document, steps: list[Step], progress: Progress | None
) -> Data | None:
    if not task.goal:
        return None

    def latex(reading: Reading | None) -> str:
        return " ".join(term_latex(document, term) for term in reading.terms) if reading else ""

    given = []
    for reading in (x for x in document.readings if "task" in x.statement.cues):
        if isinstance(reading.statement, Equation):
            given.append(latex(reading))
        else:
            given += [_declaration(document, reading), *(x for _, x in reading.facts.relations)]
    reached = progress.reached if progress else [None] * len(task.milestones)
    milestones, place = [], 2
    for forms, line in zip(task.milestones, reached, strict=True):
        shown = {"text": forms[0], "latex": latex(document.quotes[place])}
        milestones.append(shown | {"reached": line is not None, "line": line})
        place += len(forms)
    is_solved = bool(progress and not progress.advice)
    share = sum(line is not None for line in reached) / len(reached) if reached else 0.0
    return {
        "given_latex": list(filter(None, given)),
        "start_latex": latex(document.quotes[0]),
        "goal_latex": latex(document.quotes[1]),
        "milestones": milestones,
        "answer": bool(progress and progress.answer),
        "jump": bool(progress and progress.jump),
        "progress": 1.0 if is_solved else share,
        "slips": sorted({x.line for x in steps if x.verdict in WRONG}),
        "review": sorted(
            {x.line for x in steps if x.verdict in ("undecided", "unreadable") and not x.unfinished}
        ),
    }


def _explanation(line: Data) -> str:
    example = line["counterexample"]["text"] if line["counterexample"] else ""
    return f"{line['message']} {example}".strip()


def _source(line: Data) -> str:
    """The whole line as typed, with a ^ under the place where reading stopped."""
    text: str = line["text"].replace("\t", " ")
    indent = len(text) - len(text.lstrip())
    if line["verdict"] == "unreadable" and line["column"] is not None:
        return f"{text.strip()}\n{' ' * (line['column'] - indent)}^"
    return text.strip()


def _footnotes(data: Data) -> list[str]:
    guessed = [f"{x['name']} is {x['shape']}" for x in data["shapes"] if x["guessed"]]
    notes = [f"Guessed: {', '.join(guessed)}."] if guessed else []
    if data["invertible"] and data["premises"]:
        notes.append(f"Must be invertible: {', '.join(x['text'] for x in data['invertible'])}.")
    return [*notes, *data["notes"]]


def as_text(data: Data) -> str:
    blocks = []
    for line in data["lines"]:
        blocks.append(f"{_source(line)}  {_MARKS.get(line['verdict'], [''])[0]}".rstrip())
        if line["message"]:
            blocks.append(f"{_LABELS.get(line['verdict'], '')} {_explanation(line)}".strip())
    return "\n".join([*blocks, *_footnotes(data), data["message"]])


def _inert(text: str) -> str:
    """Text that means nothing to Markdown, to HTML or to MathJax."""
    return re.sub(r"[*_`<>\[\]\\&#|~$!]", lambda found: "\\" + found[0].replace("$", "S"), text)


def as_markdown(data: Data) -> str:
    blocks = []
    for line in data["lines"]:
        if line["latex"]:
            words = _prose(line["remark"]) if len(line["remark"]) < 12 else ""
            leads = bool(words) and line["text"].strip().lower().startswith(
                line["remark"].lower()[:2]
            )
            if line["remark"].strip("⇒ ") and not leads:
                blocks.append(f"*{_inert(line['remark'])}*")
            lead = words + r"\;" if leads else ""
            blocks.append(
                f"$$\n{lead}{line['latex']}{_MARKS.get(line['verdict'], ['', ''])[1]}\n$$"
            )
        elif line["kind"] == "unread":  # In an indented block, Markdown means nothing.
            blocks.append(re.sub("(?m)^", "    ", _source(line)))
        elif line["remark"]:
            blocks.append(f"*{_inert(line['remark'])}*")
        if line["message"]:
            label = f"**{_LABELS[line['verdict']]}** " if line["verdict"] in _LABELS else ""
            blocks.append(label + _inert(_explanation(line)))
    if data["task"] and not data["solved"]:
        blocks.append(f"$$\n\\text{{Goal: }} {data['task']['goal_latex']}\n$$")
    return "\n\n".join([*blocks, *map(_inert, _footnotes(data)), _inert(data["message"])])
