"""marks.csv: the marks as a spreadsheet, which may be edited and is then read back.

A spreadsheet saves every cell, however old. So each row's ``format`` names the version of the row,
and the store remembers what that version said. Only a cell that differs from it was really
changed, and it replaces only what its editor could see.
"""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field

from coursework import CourseworkError
from coursework.intake.answers import NO_ANSWER
from coursework.intake.submissions import digest
from coursework.sheet import Sheet, as_typed, having, inert, number, printable, same_id
from coursework.store import Store

from . import sheet_edits
from .marks import ADJUSTMENT, CHECK, COMMENT, SCORE, Marks
from .sheet_edits import NAME, Field
from .totals import Standing

# It stands in every row, since a spreadsheet keeps no comment line and may sort the rows.
_FORMAT, _RELEASED = "v2-", "v1"
_COLUMNS = ["id", "name", "question", "max", "points", "comment", "check", "answer", "format"]


@dataclass
class _Cells:
    """What a row says. ``seen`` has, for each field, the changes that it was written from."""

    points: float | None = None
    comment: str = ""
    check: str = ""
    answer: str = ""
    seen: dict[str, list[str]] = field(default_factory=dict)


class MarksSheet:
    """Rows, columns and an order that are not ours are left alone.

    Attributes:
        unclaimed: the numbers of the rows that have a mark for no known student and question.
        restored: the students and questions whose marked rows ``text`` had to put back.
    """

    def __init__(self, text: str | None, place: str, marks: Marks, class_: list[Standing]) -> None:
        sheet: Sheet | None = Sheet([list(_COLUMNS)])
        if text is not None:
            sheet = Sheet.parse(text, place, having("id", "question", "points"))
        if sheet is None:
            raise CourseworkError(f"{place} needs a header row with id, question and points.")
        self.sheet, self.place, self.marks = sheet, place, marks
        self.standings = {standing.student.id: standing for standing in class_}
        self.outline = marks.store.outline
        self.unclaimed: list[int] = []
        self.restored: list[tuple[str, str]] = []
        self._is_new = text is None
        self._rows: dict[tuple[str, str], list[list[str]]] = defaultdict(list)
        self._maxima = {question.name: question.points for question in self.outline.questions}
        self._sort_out_rows()

    def read_back(self, copy: Store | None = None) -> None:
        """Record what was changed in the file, which is the store's own or that of a ``copy``."""
        with self.marks.store.transaction():
            self.marks.refresh()
            cells = [
                cell
                for (student, question), rows in self._rows.items()
                for row in rows
                for cell in self._compared(row, self.standings[student], question)
            ]
            sheet_edits.record(self.marks, cells, copy)

    def adopt(self) -> None:
        """Take a file from the last release as it stands, and as the version called v1."""
        self.read_back()
        for (student, question), (row, *_) in self._rows.items():
            cells = self._cells(row)
            cells.answer = self._unversioned(cells, self.standings[student], question).answer
            cells.seen = self._seen(student, question)
            self._remember(_RELEASED, student, question, cells)

    def text(self) -> str:
        """The file, brought up to date."""
        written = [q.name for q in self.outline.written]
        wanted = [(student, question) for question in written for student in self.standings]
        for student, standing in self.standings.items():
            wanted += [(student, question) for question in standing.student.result.referred]
        known = [*self._maxima, ADJUSTMENT]
        wanted += [(s, q) for s, q in self.marks.marked() if s in self.standings and q in known]
        with self.marks.store.transaction():
            once = set(self.marks.store.sql("SELECT DISTINCT student, question FROM sheet_rows"))
            for student, question in dict.fromkeys([*self._rows, *wanted]):
                if not self._rows[student, question]:
                    is_marked = self.marks.get(student, question).points is not None
                    if is_marked and (student, question) in once and not self._is_new:
                        self.restored.append((student, question))
                    self._rows[student, question].append([])
                    self.sheet.rows.append(self._rows[student, question][0])
                for row in self._rows[student, question]:
                    self._fill(row, self.standings[student], question)
        return self.sheet.text()

    def _sort_out_rows(self) -> None:
        spellings = defaultdict(list)
        for student in self.standings:
            spellings[same_id(student)].append(student)
        # The roster's id will do for a file's name, and a member's for a group's.
        filed_under = {
            same_id(person.id): student
            for student, standing in self.standings.items()
            for person in standing.student.people
        }
        faults, gone = [], set()
        for place, row in self.sheet.records():
            typed = as_typed(self.sheet.get(row, "id"))
            alike = spellings[same_id(typed)]
            student = alike[0] if len(alike) == 1 else typed
            question = self.sheet.get(row, "question").lower()
            if question != ADJUSTMENT:
                question = "q" + question.removeprefix("q")
            if student not in self.standings:
                if self._says_nothing_new(row, typed, question):
                    gone.add(id(row))  # We wrote it, under an id that has since changed.
                    continue
                student = filed_under.get(same_id(typed), typed)
                if student != typed and self.sheet.has("format"):
                    self.sheet.set(row, "format", "")  # It is no version of that student's row.
                if student != typed and question == ADJUSTMENT and self._is_shared(student):
                    ask = f"it would adjust the whole group. If you mean that, write {student!r}."
                    faults.append(printable(f"  row {place} ({typed}, {question}): {ask}"))
                    continue
            if student not in self.standings or question not in [*self._maxima, ADJUSTMENT]:
                if self._is_edited(row, typed, question):
                    self.unclaimed.append(place)
            elif fault := self._fault(row, student, question):
                faults.append(printable(f"  row {place} ({typed}, {question}): {fault}"))
            else:
                self._rows[student, question].append(row)
        self.sheet.rows = [row for row in self.sheet.rows if id(row) not in gone]
        if faults:
            raise CourseworkError(
                "\n".join([f"Mend {self.place}, which is left as it is:", *faults])
            )

    def _is_shared(self, student: str) -> bool:
        return len(self.standings[student].student.people) > 1

    def _fault(self, row: list[str], student: str, question: str) -> str:
        version = self.sheet.get(row, "format")
        if version not in ("", _RELEASED) and not version.startswith(_FORMAT):
            return f"its format is {version!r}. Is this project up to date?"
        if "".join(row[len(self.sheet.header) :]).strip():
            return "it has more cells than the header. Put quotes round a cell with a comma in it."
        most = self._maxima.get(question, self.outline.total)
        least = -most if question == ADJUSTMENT else 0
        typed, cells = as_typed(self.sheet.get(row, "points")), self._cells(row)
        if typed and (cells.points is None or not least <= cells.points <= most):
            return f"{typed!r} is not a number from {least} to {most}."
        if self._is_edited(row, student, question):
            for earlier in self._rows.get((student, question), []):
                other = self._cells(earlier)
                differs = (other.points, other.comment) != (cells.points, cells.comment)
                if differs and self._is_edited(earlier, student, question):
                    return "an earlier row gives this answer another mark or comment. Delete one."
        return ""

    def _is_edited(self, row: list[str], student: str, question: str) -> bool:
        cells, before = self._cells(row), self._before(row, student, question) or _Cells()
        return (cells.points, cells.comment) != (before.points, before.comment)

    def _says_nothing_new(self, row: list[str], student: str, question: str) -> bool:
        """Whether we wrote the row, and have already recorded any edit of it."""
        cells, before = self._cells(row), self._before(row, student, question)
        if before is None:
            return False
        edits = [change for change in self.marks.history(student, question) if change.who == NAME]
        scores = [c.value["extra"] for c in edits if c.field == SCORE and c.value]
        comments = [c.value for c in edits if c.field == COMMENT]
        return cells.points in [before.points, *scores] and cells.comment in [
            before.comment,
            *comments,
        ]

    def _cells(self, row: list[str]) -> _Cells:
        points, comment, check, answer = (
            _as_shown(as_typed(self.sheet.get(row, column)))
            for column in ("points", "comment", "check", "answer")
        )
        return _Cells(number(points), comment, check, answer)

    def _before(self, row: list[str], student: str, question: str) -> _Cells | None:
        """What the row said when we wrote it."""
        found = self.marks.store.sql(
            "SELECT shown FROM sheet_rows WHERE version = ? AND student = ? AND question = ?",
            *(self.sheet.get(row, "format"), student, question),
        )
        return _Cells(**json.loads(found[0][0])) if found else None

    def _compared(self, row: list[str], standing: Standing, question: str) -> list[Field]:
        student, cells = standing.student.id, self._cells(row)
        version, before = self.sheet.get(row, "format"), self._before(row, student, question)
        if before is None:
            version, before = "", self._unversioned(cells, standing, question)
        # A column that is not there was not emptied.
        if not self.sheet.has("comment"):
            cells.comment = before.comment
        if not self.sheet.has("check"):
            cells.check = before.check
        confirmed = bool(before.check) and not cells.check

        score = self._score(cells, before, student, question)
        fields = [
            (SCORE, cells.points, score, confirmed or cells.points != before.points),
            (COMMENT, cells.comment, cells.comment, confirmed or cells.comment != before.comment),
            (CHECK, cells.check, cells.check, cells.check != before.check),
        ]
        return [
            Field(version, student, question, name, said, value, edited, before.seen.get(name, []))
            for name, said, value, edited in fields
        ]

    def _score(self, cells: _Cells, before: _Cells, student: str, question: str) -> object:
        if cells.points is None:
            return None
        for change in self.marks.history(student, question):
            # A mark that is only confirmed keeps its ticks.
            kept = (
                change.field == SCORE and change.value and change.uid in before.seen.get(SCORE, [])
            )
            if kept and self.marks.points(question, change.value) == cells.points:
                return change.value | {"answer": before.answer}
        return {"ticks": [], "extra": cells.points, "answer": before.answer}

    def _unversioned(self, cells: _Cells, standing: Standing, question: str) -> _Cells:
        """Stands for the past of a row that somebody made, or brought from another folder.

        Its blanks say nothing, and it may replace what the sheet gave, but not a marker's work.
        """
        student, mark = standing.student.id, standing.mark(question)
        # The last release wrote "none" for an answer that lay in a PDF.
        now = standing.fingerprint(question)
        in_document = cells.answer == NO_ANSWER and now.startswith("p")
        before = _Cells(answer=now if in_document or not cells.answer else cells.answer)
        if cells.points == mark.points:
            before.points = mark.points
        if cells.comment == _as_shown(mark.comment):
            before.comment = cells.comment
        if cells.check == "; ".join(standing.doubts(question)):
            before.check = cells.check
        for name in SCORE, COMMENT, CHECK:
            changes = self.marks.standing(student, question, name)
            if ours := [c.uid for c in changes if c.who == NAME or not c.value]:
                before.seen[name] = ours
        return before

    def _seen(self, student: str, question: str) -> dict[str, list[str]]:
        standing = {n: self.marks.standing(student, question, n) for n in (SCORE, COMMENT, CHECK)}
        return {name: [c.uid for c in changes] for name, changes in standing.items() if changes}

    def _fill(self, row: list[str], standing: Standing, question: str) -> None:
        student, mark = standing.student, standing.mark(question)
        check = _as_shown("; ".join(standing.doubts(question)))
        cells = _Cells(mark.points, _as_shown(mark.comment), check, standing.fingerprint(question))
        cells.seen = self._seen(student.id, question)
        version = _FORMAT + digest((student.id, question, cells))[:10]
        self._remember(version, student.id, question, cells)
        texts = {"id": student.id, "name": printable(student.name), "question": question}
        texts |= {"max": str(self._maxima.get(question, "")), "comment": cells.comment}
        texts |= {"check": cells.check, "answer": cells.answer, "format": version}
        for column, text in texts.items():
            self.sheet.set(row, column, inert(text))
        self.sheet.set(row, "points", self.sheet.spelled(cells.points))

    def _remember(self, version: str, student: str, question: str, cells: _Cells) -> None:
        self.marks.store.sql(
            "INSERT OR IGNORE INTO sheet_rows VALUES (?, ?, ?, ?)",
            *(version, student, question, json.dumps(asdict(cells))),
        )


def _as_shown(text: str) -> str:
    """Text as it comes back from a spreadsheet, which may change its line endings."""
    return "\n".join(text.strip().splitlines())
