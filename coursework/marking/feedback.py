"""Plain words on a notebook's automatic marks. They give no answer and quote no hidden check."""

import textwrap

from coursework.grading.result import Result
from coursework.handout.outline import Outline
from coursework.sheet import printable, spelled


def automatic(outline: Outline, result: Result) -> str:
    lines = [f"Automatic points: {spelled(result.score)} of {outline.maximum}", *trouble(result)]
    for question in outline.automatic:
        points = f"{spelled(result.points(question.name))} of {question.points}"
        lines += ["", f"Question {question.name[1:]}, {question.title}: {points}"]
        lines += failures(result, question.name)
    return "\n".join(lines) + "\n"


def trouble(result: Result) -> list[str]:
    """Lines on what went wrong outside the checks."""
    lines = []
    if result.status != "ok":
        status = result.status.capitalize()
        said = result.reason if result.reason.startswith(status) else f"{status}. {result.reason}"
        lines += ["", _wrap(said, "")]
    for note in result.notes:
        lines += ["", _wrap(note, "")]
    if result.errors:
        lines += ["", "Cells that raised an error:", *(_wrap(e, "  ") for e in result.errors[:20])]
    return lines


def failures(result: Result, question: str, *, hidden: bool = True) -> list[str]:
    """Lines on each check of this question that failed. Only hidden checks carry points."""
    lines = [] if question in result.checks else ["  Not reached."]
    for check in result.checks.get(question, []):
        if not check["passed"] and (hidden or not check["points"]):
            cost = f"Lost {spelled(check['points'])}" if check["points"] else "Visible check"
            lines.append(_wrap(f"{cost}: {check['about']}", "  "))
            lines.append(_wrap(check["message"].removeprefix("AssertionError: "), "      "))
    return lines


def _wrap(text: str, indent: str) -> str:
    return "\n".join(
        textwrap.fill(printable(line), 100, initial_indent=indent, subsequent_indent=indent)
        for line in text.expandtabs(4).splitlines()
    )
