"""Open a grading folder, first taking over whatever an earlier release left in it.

The first release kept results, grades.csv and written.md, but no notebooks. The second added the
notebooks, class.json and marks.csv. None of their files is changed or deleted here.
"""

import hashlib
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from coursework.grading.result import NOT_GRADED, Result
from coursework.handout.outline import HEADING, Outline, Question, Stamp
from coursework.intake import answers, arrivals
from coursework.intake.download import DOCUMENT
from coursework.intake.roster import Roster
from coursework.intake.students import NO_SUBMISSION, Student
from coursework.intake.submissions import Submission, digest
from coursework.marking import refiling
from coursework.marking.marks import Marks
from coursework.marking.marks_csv import MarksSheet
from coursework.marking.sheet_edits import NAME
from coursework.marking.totals import class_of, standings

from . import CourseworkError
from .sheet import Sheet, as_typed, having, printable, read_text
from .store import Store

_PIECE = re.compile(r"^(## Question [^\n]*)$|^(`{3,})text\n([^\n]*)\n\n(.*?)\n\2$", re.M | re.S)
_ASKED = re.compile(
    r"^(## Question .*?)\n\n(\*\*Model answer.*?)\n\n### The students'", re.M | re.S
)


def open_folder(path: Path) -> Store:
    store = Store(path)
    second, first = store.path / "results" / "class.json", store.path / "results" / "assignment.txt"
    if store.is_graded or not (second.exists() or (first.exists() and _grades(store).exists())):
        return store
    with store.transaction():  # All of it or none, and once.
        if not store.is_graded:
            try:
                if second.exists():
                    _take_second(store, json.loads(second.read_bytes()))
                else:
                    _take_first(store, first)
            except (ValueError, KeyError, TypeError) as error:
                advice = "Grade every download into a new folder, and copy marks.csv there."
                raise CourseworkError(f"{path} is damaged ({error!r}). {advice}") from None
    return store


def _take_second(store: Store, record: dict[str, Any]) -> None:
    outline, kept = Outline.of(record["outline"]), store.path / "results" / "roster.csv"
    name = outline.stamp.name
    roster = Roster(read_text(kept), str(kept), name, record["column"]) if kept.exists() else None
    counting = {
        (s["file"].removesuffix(" (earlier version)"), s["digest"]): s for s in record["students"]
    }
    files = []
    for old in record["files"]:
        file = Submission(**old | {"carried": bool(old["carried"])})
        file.student, file.document = printable(file.student), _is_document(file)
        student = counting.get((file.path, file.digest))
        saved = _saved(store, _short_name(student["file"] if student else file.path))
        result = old["carried"] or (student["result"] if student else saved.get("result"))
        if result and result["status"] != NOT_GRADED:
            file.result, file.graded_by = Result(**result), saved.get("key", "")
        files.append(file)
    _keep(store, outline, files)
    _take_marks(store, [person.id for person in roster.people.values()] if roster else [])

    # That release gave a group's work to a student, and took V00811111 for a version's number.
    before = {file.path: file.student for file in files}
    for file in files:
        if re.search(r"v\d{3}", file.path, re.I) and all(file.path != path for path, _ in counting):
            file.student = ""
    arrivals.identify(files, roster, name)
    store.save_submissions(files)
    store.save_class(outline, roster)
    refiling.follow(Marks(store), before, files)
    twins = [student for student in record["students"] if student["same_as"]]
    store.set(
        "copies", {s["id"]: [s["same_as"], f"The same code as {s['same_as']}."] for s in twins}
    )


def _take_first(store: Store, stamped: Path) -> None:
    """Each row of grades.csv, with its result and a notebook of its answers from written.md."""
    stamp = Stamp.find(read_text(stamped))
    sheet = Sheet.parse(read_text(_grades(store)), str(_grades(store)), having("file", "status"))
    if stamp is None or sheet is None:
        raise ValueError("its stamp or the header of grades.csv is missing")
    page = _text(store.path / "written.md")
    written, files = _answers(page), []
    titles: dict[str, tuple[str, int]] = {}
    for _, row in sheet.records():
        path, status = as_typed(sheet.get(row, "file")), sheet.get(row, "status")
        if not (path and status):
            continue
        result, short = Result(status, sheet.get(row, "reason")), sheet.get(row, "feedback")
        if result.ran:
            lost = {"status": NOT_GRADED, "reason": "Its result is lost. Grade its download again."}
            result = Result(**_saved(store, PurePosixPath(short).stem).get("result", lost))
            said = re.findall(
                r"(?m)^Question (\d+), (.+): \d+ of (\d+)$", _text(store.path / short)
            )
            titles |= {f"q{number}": (title, int(points)) for number, title, points in said}
        cells = [{"cell_type": "markdown", "source": text} for text in written.get(path, [])]
        data = json.dumps({"cells": cells, "metadata": str(stamp) if cells else ""}).encode()
        file = Submission(path, digest=hashlib.sha256(data).hexdigest()[:32], carried=True)
        file.result = result
        store.copy_of(file).write_bytes(data)
        files.append(file)
    for file in map(Submission, _text(store.path / "skipped.txt").splitlines()):
        file.document = _is_document(file)
        files.append(file)

    questions = [Question(name, title, points, "") for name, (title, points) in titles.items()]
    for prompt, answer in _ASKED.findall(_PIECE.sub(lambda piece: piece[1] or "", page)):
        if found := HEADING.match(prompt):
            questions.append(Question(f"q{found[1]}", found[2], int(found[4]), prompt, answer))
    questions.sort(key=lambda question: int(question.name[1:]))
    arrivals.identify(files, None, stamp.name)
    _keep(store, Outline(stamp, questions), files)


def _keep(store: Store, outline: Outline, files: list[Submission]) -> None:
    store.save_class(outline, None)
    store.save_submissions(files)
    for file in files:
        if file.is_notebook:
            opened = store.opened(file)
            file.answers = answers.fingerprints(opened, outline)
            if not file.accepted and not file.carried:
                file.result = opened.refusal(outline) or file.result
            store.save_answers(file)
            store.save_result(file)


def _take_marks(store: Store, ids: list[str]) -> None:
    """Under the ids that the folder had. Those who sent nothing may have marks too."""
    path = store.path / NAME
    if path.exists():
        marks, students = Marks(store), class_of(store)
        absent = set(ids) - {student.id for student in students}
        students += [Student(id, id, Result(NO_SUBMISSION)) for id in absent]
        class_ = standings(students, store.outline, marks)
        MarksSheet(read_text(path), str(path), marks, class_).adopt()


def _is_document(file: Submission) -> bool:
    return not file.is_notebook and bool(DOCUMENT.search(file.path))


def _grades(store: Store) -> Path:
    return store.path / "grades.csv"


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""


def _saved(store: Store, short: str) -> dict[str, Any]:
    try:
        return dict(json.loads(_text(store.path / "results" / f"{short}.json")))
    except ValueError:
        return {}


def _short_name(file: str) -> str:
    """What both releases called a notebook's result."""
    words = re.sub(r"\W+", "-", re.sub(r"\.(ipynb|zip)$", "", file))
    start = words.encode()[:100].decode(errors="ignore").strip("-")
    return f"{start or 'submission'}-{digest(file)[:8]}"


def _answers(page: str) -> dict[str, list[str]]:
    """For each file in written.md, a question's heading and then the answer, in turn."""
    heading = ""
    found: dict[str, list[str]] = {}
    for piece in _PIECE.finditer(page):
        heading = piece[1] or heading
        if piece[3]:
            found.setdefault(piece[3], []).extend([heading, piece[4].replace("(no answer)", "")])
    return found
