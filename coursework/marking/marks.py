"""marks.csv: the one home of the written marks, whether typed in `mark` or in a spreadsheet."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from filelock import FileLock

from coursework import CourseworkError
from coursework.handout.outline import Outline, Question
from coursework.intake.answers import NO_ANSWER
from coursework.record import Folder, Student
from coursework.sheet import Sheet, as_typed, inert, number, same_id

from .reports import printable

NAME = "marks.csv"
# It stands in every row, since a spreadsheet keeps no comment line and may sort the rows.
FORMAT = "v1"
CHANGED = "answer changed since it was marked"
_COLUMNS = ["id", "name", "question", "max", "points", "comment", "check", "answer", "format"]


@dataclass(frozen=True)
class Mark:
    """``points`` is None until it is marked. While ``check`` says anything, it is in doubt."""

    points: float | None = None
    comment: str = ""
    check: str = ""


class Marks:
    """The file as it is now. Rows, columns and an order that are not ours are left alone."""

    def __init__(self, folder: Folder, outline: Outline, ids: list[str]) -> None:
        path = folder.path / NAME
        needed = ["id", "question", "points"]
        self.sheet = Sheet.read(path, needed) if path.exists() else Sheet([list(_COLUMNS)])
        self.rows: dict[tuple[str, str], list[str]] = {}
        self.unclaimed: list[int] = []
        spellings = defaultdict(list)
        for name in ids:
            spellings[same_id(printable(name))].append(name)
        questions = {question.name: question for question in outline.written}
        faults = []
        for place, row in self.sheet.records():
            typed = as_typed(self.sheet.get(row, "id"))
            alike = spellings[same_id(typed)]
            student = typed if typed in alike else alike[0] if len(alike) == 1 else None
            name = "q" + self.sheet.get(row, "question").lower().removeprefix("q")
            if student is None or name not in questions:
                self.unclaimed += [place] * bool(self.sheet.get(row, "points"))
            elif fault := self._claim(row, student, questions[name]):
                faults.append(printable(f"  row {place} ({typed}, {name}): {fault}"))
        if faults:
            raise CourseworkError("\n".join([f"Mend {path}, which is left as it is:", *faults]))

    def get(self, student: str, question: str) -> Mark:
        return self._mark(self.rows.get((student, question), []))

    def put(self, student: Student, question: Question, **cells: str) -> None:
        """Set these cells of the student's row, which is added if it is missing."""
        if (student.id, question.name) not in self.rows:
            self.rows[student.id, question.name] = []
            self.sheet.rows.append(self.rows[student.id, question.name])
            labels = {"id": printable(student.id), "name": printable(student.name)}
            cells = labels | {"question": question.name, "max": str(question.points)} | cells
        for column, value in (cells | {"format": FORMAT}).items():
            self.sheet.set(self.rows[student.id, question.name], column, inert(value))

    def follow(self, students: list[Student], outline: Outline) -> None:
        """Give everyone a row, and flag each mark that was given for another answer."""
        for question in outline.written:
            for student in students:
                now = student.answers.get(question.name, NO_ANSWER)
                row = self.rows.get((student.id, question.name), [])
                marked_for = self.sheet.get(row, "answer") or now
                if self._mark(row).points is not None and marked_for != now:
                    self.put(student, question, check=CHANGED)
                self.put(student, question, answer=now)

    def _mark(self, row: list[str]) -> Mark:
        points, comment, check = (self.sheet.get(row, c) for c in ("points", "comment", "check"))
        return Mark(number(points), as_typed(comment), check)

    def _claim(self, row: list[str], student: str, question: Question) -> str:
        """Take the row for this student's, or say what is wrong with it."""
        if (version := self.sheet.get(row, "format")) not in ("", FORMAT):
            return f"its format is {version!r}, not {FORMAT!r}. Is this project up to date?"
        if "".join(row[len(self.sheet.header) :]).strip():
            return "it has more cells than the header. Put quotes round a cell with a comma in it."
        if fault := complaint(self.sheet.get(row, "points"), question):
            return fault
        ours, other = self._mark(row), self.get(student, question.name)
        if ours != other and Mark() not in (ours, other):
            return "an earlier row gives this answer another mark or comment. Delete one of them."
        if other == Mark():
            self.rows[student, question.name] = row
        return ""


def complaint(points: str, question: Question) -> str:
    """What is wrong with the text as a mark, if anything. It may be blank."""
    value = number(points)
    if points.strip() and (value is None or value > question.points):
        return f"{points!r} is not a number from 0 to {question.points}."
    return ""


@contextlib.contextmanager
def editing(folder: Folder, outline: Outline, ids: list[str]) -> Iterator[Marks]:
    """Read the file afresh, and save it if the block changes it. Other markers wait their turn."""
    with FileLock(folder.path / "results" / "marks.lock"):
        marks = Marks(folder, outline, ids)
        before = marks.sheet.text()
        yield marks
        if marks.sheet.text() != before or not (folder.path / NAME).exists():
            folder.write(NAME, marks.sheet.text())
