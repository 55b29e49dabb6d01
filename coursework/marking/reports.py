"""The text of grades.csv, of the feedback, and of written.md."""

import csv
import io
import re
import textwrap
from dataclasses import dataclass

from coursework.grading.runner import NOT_GRADED, Result
from coursework.handout.outline import Outline
from coursework.intake.answers import Answer
from coursework.intake.submissions import Submission, digest
from coursework.record import File
from coursework.sheet import inert


@dataclass
class Row:
    """One notebook.

    Attributes:
        answers: its written answers, if it is this assignment.
        twin: another student's row with the same code.
    """

    file: File
    submission: Submission
    answers: dict[str, Answer]
    result: Result
    twin: "Row | None" = None

    @property
    def name(self) -> str:
        return self.submission.file


def printable(text: str) -> str:
    """One line, in which nothing can steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def short_name(file: str) -> str:
    """A file name that is legal everywhere, and differs for different submissions."""
    words = re.sub(r"\W+", "-", re.sub(r"\.(ipynb|zip)$", "", file))
    start = words.encode()[:100].decode(errors="ignore").strip("-")
    return f"{start or 'submission'}-{digest(file)[:8]}"


def grades(outline: Outline, rows: list[Row]) -> str:
    """One row for each submission. ``score`` and ``max`` count the automatic points only."""
    questions = [question.name for question in outline.automatic]
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    table.writerow(
        ["assignment", "file", "score", "max", "status", "reason", *questions]
        + ["same_as", "feedback"]
    )
    for row in rows:
        result, pending = row.result, row.result.status == NOT_GRADED
        values = [
            str(outline.stamp),
            row.name,
            "" if pending else result.score,
            outline.maximum,
            result.status,
            result.reason,
            *("" if pending else result.points(name) for name in questions),
            row.twin.name if row.twin else "",
            "" if pending else f"feedback/{short_name(row.name)}.txt",
        ]
        table.writerow(inert(printable(v)) if isinstance(v, str) else v for v in values)
    # The byte-order mark makes Excel read accents rightly.
    return "\ufeff" + text.getvalue()


def automatic_feedback(outline: Outline, row: Row) -> str:
    top = [f"Assignment {outline.stamp}", f"File: {row.name}"]
    top.append(f"Automatic points: {row.result.score} of {outline.maximum}")
    states = {}
    for question in outline.written:
        answered = row.answers.get(question.name, Answer()).cells
        state = "marked by hand" if answered else "no answer found"
        states[question.name] = f"{state} ({question.points} points)", ""
    return feedback(outline, top, row.result, states)


def feedback(
    outline: Outline, top: list[str], result: Result, written: dict[str, tuple[str, str]]
) -> str:
    """Plain text for one student. It gives no model answer and quotes no hidden check.

    ``written`` has the score in words, and the marker's comment, for each written question.
    """
    lines = [*map(printable, top), *trouble(result)]
    for question in outline.questions:
        title = f"Question {question.name[1:]}, {question.title}"
        if question.answer:
            score, comment = written[question.name]
            if result.ran or comment:
                lines += ["", f"{title}: {score}", *filter(None, [_wrap(comment, "  ")])]
        elif result.checks:
            lines += ["", f"{title}: {result.points(question.name)} of {question.points}"]
            lines += failures(result, question.name)
    return "\n".join(lines) + "\n"


def trouble(result: Result) -> list[str]:
    """Lines on what went wrong outside the checks."""
    lines = []
    if result.status != "ok":
        lines += ["", _wrap(f"{result.status.capitalize()}. {result.reason}", "")]
    if result.errors:
        lines += ["", "Cells that raised an error:", *(_wrap(e, "  ") for e in result.errors[:20])]
    return lines


def failures(result: Result, question: str, *, hidden: bool = True) -> list[str]:
    """Lines on each check of this question that failed. Only hidden checks carry points."""
    lines = [] if question in result.checks else ["  Not reached."]
    for check in result.checks.get(question, []):
        if not check["passed"] and (hidden or not check["points"]):
            cost = f"Lost {check['points']}" if check["points"] else "Visible check"
            lines.append(_wrap(f"{cost}: {check['about']}", "  "))
            lines.append(_wrap(check["message"].removeprefix("AssertionError: "), "      "))
    return lines


def written(outline: Outline, rows: list[Row]) -> str:
    """Markdown: each written question, its model answer and rubric, then everyone's answer."""
    blocks = [f"# Written answers: {outline.stamp}"]
    for question in outline.written:
        blocks += [question.prompt, question.answer, "### The students' answers"]
        for row in (row for row in rows if row.answers):
            answer = row.answers[question.name]
            text = f"{printable(row.name)}\n\n{_wrap(answer.text or '(no answer)', '')}"
            text += f"\n\n({answer.note})" if answer.note else ""
            # No student's text can close a fence that is longer than its own backticks.
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            blocks.append(f"{fence}text\n{text}\n{fence}")
    return "\n\n".join(blocks) + "\n"


def _wrap(text: str, indent: str) -> str:
    return "\n".join(
        textwrap.fill(printable(line), 100, initial_indent=indent, subsequent_indent=indent)
        for line in text.expandtabs(4).splitlines()
    )
