"""return.zip: each student's own notebook, with the marks, rubric and comments in place.

Canvas attaches a reply under the name of the file that it answers, so the reply must be that kind
of file. Nothing here gives a model answer.
"""

import io
import json
import re
import textwrap
import warnings
import zipfile
from pathlib import Path, PurePosixPath
from typing import Any

from coursework.handout.outline import Question
from coursework.intake import answers
from coursework.intake.download import NOTEBOOK
from coursework.intake.sites import CANVAS, MOODLE
from coursework.intake.students import Student
from coursework.intake.submissions import digest
from coursework.sheet import printable, spelled
from coursework.store import Store

from . import feedback
from .marks import ADJUSTMENT
from .totals import Standing

# Canvas looks for numbers between underscores, so it passes over a file that is named like this.
BY_HAND = "send-by-hand-"


def write_zip(path: Path, store: Store, class_: list[Standing]) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for standing in class_:
            if standing.student.sent:
                name = reply_name(standing.student)
                _add(archive, name, _reply(name, store, standing))


def reply_name(student: Student) -> str:
    sender, ending = student.sender, ".ipynb" if student.submission else ".txt"
    start = re.sub(r"[\W_]+", "-", student.id).encode()[:100].decode(errors="ignore").strip("-")
    own = f"{start or 'submission'}-{digest(student.id)[:8]}{ending}"
    if sender and sender.site == MOODLE:
        name = f"{sender.name}_{sender.id}_assignsubmission_file_feedback{ending}"
    elif sender and sender.site == CANVAS:
        possible = NOTEBOOK.search(sender.part) or sender.part.lower().endswith((".zip", ".pdf"))
        name = sender.part if possible else BY_HAND + own
    else:
        name = own
    return printable(name).replace("\\", "_")


def _reply(name: str, store: Store, standing: Standing) -> bytes:
    has_notebook, kind = standing.student.submission is not None, PurePosixPath(name.lower()).suffix
    if kind == ".pdf":
        return _pdf(_text(standing))
    data = _notebook(store, standing) if has_notebook else _text(standing).encode(errors="replace")
    if kind != ".zip":
        return data
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        _add(archive, "feedback.ipynb" if has_notebook else "feedback.txt", data)
    return packed.getvalue()


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    # With no date, so that the same feedback makes the same file.
    archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def _notebook(store: Store, standing: Standing) -> bytes:
    """Their cells as they sent them, with ours at the top and at the end of each question."""
    student, outline = standing.student, standing.outline
    notebook: dict[str, Any] = {"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ends: dict[str, int] = {}
    if student.submission and not (opened := store.opened(student.submission)).fault:
        notebook |= json.loads(store.copy_of(opened).read_bytes())
        ends = {place: n for n, (place, _) in enumerate(answers.sections(opened.cells, outline))}
    if not isinstance(notebook["metadata"], dict):
        notebook["metadata"] = {}
    theirs = [{"metadata": {}} | cell for cell in notebook["cells"]]

    def cell(name: str, text: str) -> dict[str, Any]:
        # As a quotation it stands apart, and is never taken for a question's heading.
        source = "\n".join(f"> {line}".rstrip() for line in text.split("\n"))
        made = {"cell_type": "markdown", "metadata": {"tags": ["marks"]}, "source": source}
        if any("id" in other for other in theirs):
            made["id"] = f"marks-{name}-{digest((len(theirs), text))[:8]}"
        return made

    after = {q.name: cell(q.name, text) for q in outline.questions if (text := _on(q, standing))}
    cells = [cell("top", _overview(standing)), *(c for q, c in after.items() if q not in ends)]
    by_place = {ends[name]: made for name, made in after.items() if name in ends}
    for place, own in enumerate(theirs):
        cells.append(own)
        if place in by_place:
            cells.append(by_place[place])
    return json.dumps(notebook | {"cells": cells}).encode()


def _text(standing: Standing) -> str:
    parts = [_overview(standing), *(_on(q, standing) for q in standing.outline.questions)]
    text = "\n\n".join(filter(None, parts)) + "\n"
    return re.sub(r"(?m)^```+(text)?\n|^#+ |\*\*", "", text)


def _overview(standing: Standing) -> str:
    student, outline = standing.student, standing.outline
    total = "not settled yet"
    if standing.total is not None:
        total = f"{spelled(standing.total)} of {outline.total}"
    sums = []
    if standing.automatic is not None:
        sums.append(f"- Automatic points: {spelled(standing.automatic)} of {outline.maximum}")
    if standing.written is not None and standing.total is not None and outline.written:
        by_hand = outline.total - outline.maximum
        sums.append(f"- Written points: {spelled(standing.written)} of {by_hand}")
    adjustment = standing.mark(ADJUSTMENT)
    if adjustment.points and not standing.doubts(ADJUSTMENT):
        sums.append(f"- Adjustment: {adjustment.points:+g}. {adjustment.comment}")
    facts = [f"For: {student.name}", f"Assignment: {outline.stamp.name}"]
    if student.submission:
        facts.append(f"File: {student.submission.path}{' (late)' if student.late else ''}")
    facts += [f"Also received: {other.path}" for other in student.others[:10]]
    facts = [*map(printable, facts), *feedback.trouble(student.result)]
    parts = [f"### Total: {total}", "\n".join(sums), _verbatim(facts)]
    return "\n\n".join(filter(None, parts))


def _on(question: Question, standing: Standing) -> str:
    """All that the student is told about one question."""
    name, result = question.name, standing.student.result
    title = f"Marks for question {name[1:]}, {question.title}"
    mark, points = standing.mark(name), standing.points(name)
    if points is None or standing.doubts(name):
        is_due = result.ran or standing.is_to_read(name)
        return f"**{title}: not marked yet**" if is_due else ""
    parts = [f"**{title}: {spelled(points)} of {question.points}**"]
    comment = mark.comment.strip()
    if question.answer:
        parts += _rubric(name, standing)
    elif result.ran:
        if mark.points is not None and name not in result.referred:
            gave = f"The checks gave {spelled(result.points(name))}"
            parts += [f"{gave}. A marker changed that, for this reason:", comment]
            comment = ""
        if name not in result.referred:
            parts.append(_verbatim(feedback.failures(result, name)))
        elif points < question.points:
            findings = result.referred[name].rpartition("\n\n")[2]
            parts += ["A person marked this. The checker found:", _verbatim(findings.splitlines())]
    return "\n\n".join(filter(None, [*parts, comment]))


def _rubric(question: str, standing: Standing) -> list[str]:
    mark, items = standing.mark(question), standing.given.rubric(question)
    if not mark.ticks and mark.points:  # The points were typed, so no item was given or withheld.
        lines = [
            f"- {item.text} (up to {spelled(item.points)})" for item in items if item.points > 0
        ]
        return ["What earns points:", "\n".join(lines)] if lines else []
    lines = []
    for item in items:
        if item.id in mark.ticks:
            lines.append(f"- ✓ {item.points:+g}: {item.text}")
        elif item.points > 0:
            lines.append(f"- ✗ 0 of {spelled(item.points)}: {item.text}")
    extra = (mark.points or 0) - sum(item.points for item in items if item.id in mark.ticks)
    if round(extra, 4):
        lines.append(f"- {extra:+g}: the marker's judgement of the whole")
    return ["\n".join(lines)]


def _verbatim(lines: list[str]) -> str:
    """No text can close a fence that is longer than its own backticks."""
    text = textwrap.dedent("\n".join(lines)).strip("\n")
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}" if text else ""


def _pdf(text: str) -> bytes:
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 88) or [""]]
    packed = io.BytesIO()
    with PdfPages(packed, metadata={"CreationDate": None}) as pages, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        for start in range(0, len(lines), 52):
            page = Figure(figsize=(8.27, 11.69))
            words = "\n".join(lines[start : start + 52])
            page.text(0.09, 0.94, words, va="top", linespacing=1.4, parse_math=False)
            pages.savefig(page)
    return packed.getvalue()
