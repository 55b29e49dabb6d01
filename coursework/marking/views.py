"""What the marking page shows of one student, as plain data. web/marking/types.d.ts has its shape.

Every value whose name ends in Html comes from ``inert_html``. The page treats the rest as text.
"""

from dataclasses import asdict
from typing import Any

from coursework.handout.outline import Question
from coursework.intake import answers
from coursework.intake.submissions import Cell
from coursework.sheet import printable
from coursework.store import Store

from . import feedback, inert_html
from .marks import ADJUSTMENT, CHECK, COMMENT, RUBRIC, SCORE, Change, Marks, model_answer
from .totals import Standing

View = dict[str, Any]


def row(standing: Standing, notes: list[str]) -> View:
    student = standing.student
    return {
        "id": student.id,
        "name": printable(student.name or student.id),
        "status": student.result.status,
        "late": student.late,
        "automatic": standing.automatic,
        "written": standing.written,
        "total": standing.total,
        "notes": notes,
    }


def files(standing: Standing) -> list[View]:
    student = standing.student
    return [
        {
            "path": printable(file.path),
            "digest": file.digest,
            "document": file.document,
            "counts": file is student.submission,
        }
        for file in student.sent
    ]


def entry(standing: Standing, name: str) -> View:
    """One mark, with all that is needed to change it."""
    student, marks = standing.student, standing.given
    question = next((q for q in standing.outline.questions if q.name == name), None)
    result = student.result
    checked = name in result.checks or (result.ran and question and not question.answer)
    return {
        "student": student.id,
        "question": name,
        "title": question.title if question else "Adjustment",
        "most": question.points if question else standing.outline.total,
        "least": 0 if question else -standing.outline.total,
        "isToRead": name != ADJUSTMENT and standing.is_to_read(name),
        "automatic": result.points(name) if checked else None,
        "failures": "\n".join(feedback.failures(result, name)) if checked else "",
        "needsReason": standing.needs_reason(name),
        "fingerprint": standing.fingerprint(name),
        "standing": {
            field: [_change(marks, change) for change in marks.standing(student.id, name, field)]
            for field in (SCORE, COMMENT, CHECK)
        },
        "clashes": [
            field
            for field in (SCORE, COMMENT)
            if marks.clash(marks.standing(student.id, name, field))
        ],
        "rubric": rubric(marks, name),
        "history": [_change(marks, change) for change in marks.history(student.id, name)],
    }


def rubric(marks: Marks, question: str) -> list[View]:
    items = []
    for item in marks.rubric(question):
        standing = marks.standing(RUBRIC, question, item.id)
        more = {"seen": [change.uid for change in standing], "clash": marks.clash(standing)}
        items.append(asdict(item) | more | {"textHtml": inert_html.markdown(item.text)})
    return items


def answer(store: Store, standing: Standing, question: Question) -> View:
    student, outline = standing.student, standing.outline
    cells = store.opened(student.submission).cells if student.submission else []
    placed = answers.sections(cells, outline)
    if question.answer:
        found = answers.written(cells, outline)[question.name]
    else:
        found = answers.Answer([cell for place, cell in placed if place == question.name])
    shown = []
    for other in outline.automatic:
        saved = "".join(inert_html.outputs(cell) for place, cell in placed if place == other.name)
        if saved and question.answer:
            shown.append(f"<h3>Question {other.name[1:]}</h3>{saved}")
    model = student.result.model_answers.get(question.name, question.answer)
    return {
        "answerHtml": _cells(found.cells),
        "typed": found.text,
        "warning": found.note if found.cells else "",
        "findings": student.result.referred.get(question.name, ""),
        "outputsHtml": "".join(shown),
        "promptHtml": inert_html.markdown(question.prompt.partition("\n")[2]),
        "modelHtml": inert_html.markdown(model_answer(model)),
    }


def notebook(store: Store, standing: Standing) -> View:
    one = standing.student.submission
    return {"notebookHtml": _cells(store.opened(one).cells) if one else ""}


def _cells(cells: list[Cell]) -> str:
    return "".join(f"<div>{html}</div>" for cell in cells if (html := inert_html.cell(cell)))


def _change(marks: Marks, change: Change) -> View:
    return asdict(change) | {"words": marks.in_words(change)}
