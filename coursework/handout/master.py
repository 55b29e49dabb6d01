"""Turn a master, written as docs/questions.md says, into the notebook that Otter Assign reads."""

import ast
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import jupytext
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_raw_cell
from otter.assign.solutions import replace_solutions

from coursework import CourseworkError

from .outline import HEADING, MASTERS, PLACEHOLDER, Outline, Question, Stamp

_DOCSTRING = re.compile(r"(?:Visible|Hidden, ([1-9]\d*) points?): ([^\"\\\n]+)")
_VISIBLE_NAMES = "import checks, numpy as np; given = checks.load()"
# marking.py is a second copy of checks.py, which a notebook that patches `checks` does not reach.
_HIDDEN_NAMES = "import marking as checks, numpy as np, reference; given = checks.load()"
_CLOSING = """\
## Handing in

Choose *Kernel → Restart Kernel and Run All Cells*, read the summary below, save, and hand in this
notebook file alone. Marking runs every cell again, for at most two minutes unless you are told
otherwise. Your functions are marked as they stand after the last cell. Any other answer keeps the
points that it has when its question is checked, even if you use its name again further down. If
Python stops or runs out of time, only the questions checked before then have points."""
_TOTALS = re.compile(r"\*\*Points\b[^*]*\*\*(\s+Questions?\s[^.]*\.)*")


@dataclass
class Master:
    """``cells`` are in Otter Assign's format, and ``reference`` is the text of reference.py."""

    outline: Outline
    cells: list[Any]
    reference: str


def read(name: str, seed: int) -> Master:
    """Read the master called ``name``, for the cohort that has this ``seed``."""
    text = (MASTERS / f"{name}.md").read_text(encoding="utf-8")
    notebook = jupytext.reads(text, "md:myst")
    stamp = Stamp(name, int(notebook.metadata["version"]), seed)
    master = Master(Outline(stamp, []), [], f"SEED = {seed}\n")
    questions, closed = master.outline.questions, []

    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if heading := _heading(name, cell):
            questions.append(Question(f"q{heading[1]}", heading[2], int(heading[4]), cell.source))
            cell.metadata.update(editable=False, deletable=False)
        if "reference" in tags:
            master.reference += f"\n{cell.source}\n"
        elif not questions and {"checks", "answer"} & set(tags):
            raise CourseworkError(f"{name}.md has checks or an answer before its first question.")
        elif "checks" in tags:
            master.cells += _question(questions[-1], TESTS=_checks(cell.source, questions[-1]))
            closed.append(questions[-1].name)
        elif "answer" in tags:
            questions[-1].answer = cell.source
            del cell.metadata["tags"]
            prompt = new_markdown_cell(PLACEHOLDER)
            master.cells += _question(questions[-1], PROMPT=[prompt], SOLUTION=[cell])
            closed.append(questions[-1].name)
        else:
            master.cells.append(cell)
    if "def data(" not in master.reference:
        raise CourseworkError(f"{name}.md needs a cell tagged reference that defines data().")
    for question in questions:
        if closed.count(question.name) != 1 or [q.name for q in questions].count(question.name) > 1:
            raise CourseworkError(
                f"In {name}.md, question {question.name[1:]} needs a number of its own, and one "
                "cell tagged checks or answer before the next question's heading."
            )
        if bool(question.answer) != ("(written, " in question.prompt.partition("\n")[0]):
            raise CourseworkError(
                f"In {name}.md, the heading of question {question.name[1:]} should say 'written' "
                "if, and only if, it has a cell tagged answer."
            )
    opening, stated = _TOTALS.subn(_totals(master.outline), master.cells[0].source, count=1)
    master.cells[0].source = opening if stated else f"{opening}\n\n{_totals(master.outline)}"

    # Unlike otter's own first cell, this one still works when the notebook has been renamed.
    opening = f"# Assignment {stamp}\nimport otter\n\ngrader = otter.Notebook()"
    locked = {"editable": False, "deletable": False}
    master.cells.insert(1, new_code_cell(opening, metadata=locked))
    master.cells.append(new_markdown_cell(_CLOSING, metadata=locked))
    points = json.dumps({question.name: question.points for question in master.outline.automatic})
    summary = f"import checks\n\nchecks.summary(grader, globals(), {points})"
    master.cells.append(new_code_cell(summary, metadata=locked))
    return master


def refuse_leaks(name: str) -> None:
    """Refuse a master that hands out an answer, even one that cannot run until others are done."""
    cells = jupytext.read(MASTERS / f"{name}.md", fmt="md:myst").cells
    number, blanked, given = "", set[str](), set[str]()
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        if heading := _heading(name, cell):
            number = heading[1]
        if cell.cell_type != "code" or "reference" in tags:
            continue
        if "checks" not in tags:
            try:
                handed = "\n".join(replace_solutions(cell.source.split("\n"), "python"))
            except AssertionError:
                fault = f"Question {number} has a solution marker without its partner"
                raise CourseworkError(f"Do not hand out {name}. {fault}.") from None
            solved, blank = _definitions(cell.source), _definitions(handed)
            blanked |= {key for key in solved if solved[key] != blank.get(key)}
            given |= set(blank)
            continue
        for node in ast.parse(cell.source).body:
            if isinstance(node, ast.FunctionDef) and "Hidden" in (ast.get_docstring(node) or ""):
                answers = {argument.arg for argument in node.args.args}
                if answers and answers <= given - blanked:
                    raise CourseworkError(
                        f"Do not hand out {name}: untouched, it holds the answer to question "
                        f"{number}. There is no solution marker in {', '.join(sorted(answers))}."
                    )


def _definitions(source: str) -> dict[str, str]:
    """The code behind each function and variable of a cell."""
    try:
        steps = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, or a gap that only an answer fills.
        return {}
    found: dict[str, str] = defaultdict(str)
    for step in steps:
        names = [
            n.id for n in ast.walk(step) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
        ]
        for name in [step.name] if isinstance(step, ast.FunctionDef) else names:
            found[name] += ast.dump(step)
    return found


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


def _totals(outline: Outline) -> str:
    said = f"**Points: {outline.total}.**"
    ways = "by hidden checks, with partial credit", "by hand"
    for group, way in zip([outline.automatic, outline.written], ways, strict=True):
        numbers = [int(question.name[1:]) for question in group]
        points = sum(question.points for question in group)
        worth = f"({points} point{'s' * (points != 1)})"
        if len(numbers) == 1:
            said += f" Question {numbers[0]} {worth} is marked {way}."
        elif numbers:
            first, last = numbers[0], numbers[-1]
            in_a_row = len(numbers) > 2 and numbers == [*range(first, last + 1)]
            which = f"{first} to" if in_a_row else f"{', '.join(map(str, numbers[:-1]))} and"
            said += f" Questions {which} {last} {worth} are marked {way}."
    return said


def _question(question: Question, **blocks: list[Any]) -> list[Any]:
    config = yaml.safe_dump({"name": question.name, "points": question.points})
    cells = [new_raw_cell(f"# BEGIN QUESTION\n{config}")]
    for block, inside in blocks.items():
        cells += [new_raw_cell(f"# BEGIN {block}"), *inside, new_raw_cell(f"# END {block}")]
    return [*cells, new_raw_cell("# END QUESTION")]


def _checks(source: str, question: Question) -> list[Any]:
    """One otter test cell for each function in ``source``."""
    cells, total = [], 0
    for node in ast.parse(source).body:
        if not isinstance(node, ast.FunctionDef) or not (
            found := _DOCSTRING.fullmatch(ast.get_docstring(node) or "")
        ):
            raise CourseworkError(
                f"Line {node.lineno} of the checks of {question.name} should start a function "
                "whose docstring is one line, 'Visible: ...' or 'Hidden, 3 points: ...'."
            )
        points, hidden = int(found[1] or 0), found[1] is not None
        total += points
        node.body[:1] = ast.parse(_HIDDEN_NAMES if hidden else _VISIBLE_NAMES).body
        config = yaml.safe_dump({"points": points, "hidden": hidden, "failure_message": found[2]})
        head = f'""" # BEGIN TEST CONFIG\n{config}""" # END TEST CONFIG\n'
        cells.append(new_code_cell(head + ast.unparse(node)))
    if total != question.points:
        raise CourseworkError(
            f"The heading of {question.name} says {question.points} points, "
            f"but its hidden checks add up to {total}."
        )
    return cells
