"""A course site's gradebook file, or a plain class list: who is on it, and which column is ours.

The sites head their columns in the teacher's language, so most are found by place and content.
"""

import re
from dataclasses import dataclass
from itertools import takewhile

from coursework import CourseworkError
from coursework.sheet import Rows, Sheet, having, number, same_id

from . import class_list
from .sites import CANVAS, MOODLE

NO_SITE = ""
_ASSIGNMENT = re.compile(r"\(\d+\)\s*$")  # Canvas heads an assignment's column "Title (id)".
_PARTICIPANT = re.compile(r"[^\d,;\t]+\d+")
_NUMBERS = ("SIS User ID", "ID number")
_GROUP = re.compile(r"(group|gruppe|groupe|grupo|gruppo|groep|grupa|grupp)([ _]name)?", re.I)
_STATUS = re.compile(r"status|statut|estado|stato", re.I)
_LATE = re.compile(r"\b(late|spät|retard|tarde|ritardo|laat)\b", re.I)
_DRAFT = re.compile(r"draft|entwurf|brouillon|borrador|bozza|rascunho|concept", re.I)


@dataclass
class Person:
    """One row of the roster.

    Attributes:
        numbers: whatever else names them: student number, login, e-mail, and last the site's id.
        late: Moodle's own account of it, such as "2 hours 5 mins late".
        draft: whether Moodle has their files, but they never pressed Submit.
    """

    id: str
    name: str
    numbers: list[str]
    group: str
    late: str
    draft: bool
    row: list[str]


class Roster:
    """``column`` is this assignment's, or the words that pick it out.

    Attributes:
        needed: the columns, other than ours, without which the site refuses the file.
        possible: Canvas's row of maximum points, if the file has one.
    """

    def __init__(self, text: str, place: str, assignment: str, column: str = "") -> None:
        sheet = Sheet.parse(text, place, _header_at)
        if sheet is None:
            raise CourseworkError(
                f"{place} needs a header row, as in Canvas's gradebook export (Student, ID, ...), "
                "Moodle's grading worksheet (Identifier, ..., Grade) or a class list (Name, or "
                "Last name and First name; and Student number, Login or Email)."
            )
        self.text, self.sheet, self.place = text, sheet, place
        self.people: dict[str, Person] = {}
        self.possible: list[str] = []
        self._maximum = ""
        if listed := _as_list(sheet.rows, sheet.top):
            self.site = NO_SITE
            self._read_list(listed, column or assignment)
        elif _is_canvas(sheet.header):
            self.site = CANVAS
            self._read_canvas(assignment, column)
        else:
            self.site = MOODLE
            self._read_moodle()
        for person in self.people.values():
            self.out_of(person)  # It refuses now, and not after the grading.

    def by_id(self, number: str) -> Person | None:
        return self.people.get(same_id(number))

    def out_of(self, person: Person) -> float | None:
        """The site's own maximum for the assignment, if the file gives one."""
        if self.site == CANVAS:
            stated = self.sheet.get(self.possible, self.column)
        else:
            stated = self.sheet.get(person.row, self._maximum) if self._maximum else ""
        points = number(stated)
        if stated and (points is None or points < 0):
            raise CourseworkError(f"The roster's maximum, {stated!r}, is not a number of points.")
        return points or None

    def _read_list(self, listed: class_list.Columns, column: str) -> None:
        self.needed = [*listed.names, *listed.numbers]
        same = [name for name in self.sheet.header if name.strip().casefold() == column.casefold()]
        self.column = same[0] if same else column
        if self.column in self.needed:
            raise CourseworkError(f"{column!r} says who a student is. Choose another --column.")
        for place, row in self.sheet.records():
            name = ", ".join(filter(None, (self.sheet.get(row, part) for part in listed.names)))
            numbers = [text for part in listed.numbers if (text := self.sheet.get(row, part))]
            if not numbers or self.by_id(numbers[0]):
                fault = f"{numbers[0]!r} appears twice" if numbers else "it has no student's id"
                raise CourseworkError(f"{self.place}, row {place}: {fault}.")
            self.people[same_id(numbers[0])] = Person(
                id=numbers[0],
                name=" ".join(name.split()),
                numbers=[*(text.partition("@")[0] for text in numbers), *numbers],
                group=self._under(_GROUP, row),
                late="",
                draft=False,
                row=row,
            )

    def _read_canvas(self, assignment: str, column: str) -> None:
        header = [name.strip() for name in self.sheet.header]
        keys = [name.casefold() for name in header]
        first = next((n for n, name in enumerate(header) if _ASSIGNMENT.search(name)), len(header))
        # The section comes last, unless the teacher has added columns of notes.
        end = keys.index("section") + 1 if "section" in keys else first
        about = [n for n in header if n and not _ASSIGNMENT.search(n) and not _GROUP.fullmatch(n)]
        self.needed = [n for n in about if n in header[:end] or n.casefold() in ("student", "id")]
        at = keys.index("id")
        names = ["Student"] if "student" in keys else [name for name in header[:at] if name]
        others = [name for name in about if re.search(r"\Wid\b|^id\W|^sis\b", name, re.I)]
        for place, row in self.sheet.records():
            name = ", ".join(filter(None, (self.sheet.get(row, part) for part in names)))
            if self.sheet.get(row, "ID"):
                self._enrol(place, row, "ID", name, others)
            elif name.casefold() == "points possible" or (name and not self.people):
                self.possible = row  # In any language, it comes before the students.
        self.column = self._choose(assignment, column)

    def _read_moodle(self) -> None:
        sheet = self.sheet
        header = [name.strip() for name in sheet.header if name.strip()]
        identifier = "Identifier" if sheet.has("Identifier") else header[0]
        rows = [(place, row) for place, row in sheet.records() if sheet.get(row, identifier)]
        self.column = "Grade" if sheet.has("Grade") else ""
        self._maximum = "Maximum grade" if sheet.has("Maximum grade") else ""
        scale = sheet.has("Scale")
        if not self.column:
            # The grade's column stands before one that is the same for all: a maximum or a scale.
            for before, name in zip(header[1:], header[2:], strict=False):
                first, *rest = {sheet.get(row, name) for _, row in rows} or {""}
                if not rest and (number(first) or ("\n" in first and not self.column)):
                    self.column, self._maximum, scale = before, name, "\n" in first
        if scale:
            raise CourseworkError(
                f"In {self.place} the assignment is graded on a scale, and Moodle would take only "
                "the scale's words. Set its grade type to Point, and download the worksheet again."
            )
        if not self.column:
            raise CourseworkError(f"{self.place} has no column for the grade and its maximum.")
        at = [name.casefold() for name in header].index(self.column.casefold())
        self.column = header[at]
        who = [name for name in header[1:at] if not _GROUP.fullmatch(name)]
        who = list(takewhile(lambda name: not _STATUS.fullmatch(name), who))
        # With blind marking there is no name.
        names = [name for name in header if name.casefold() == "full name"] or who[:1]
        others = [name for name in who if name not in names]
        # It asks when each grade was "last modified (grade)", to skip those changed since.
        dates = [name for name in header if name.endswith((")", "）"))]
        self.needed = [identifier, *names, *dates]
        for place, row in rows:
            name = " ".join(sheet.get(row, part) for part in names)
            self._enrol(place, row, identifier, name, others)

    def _enrol(self, place: int, row: list[str], column: str, name: str, others: list[str]) -> None:
        identifier = self.sheet.get(row, column)
        found = re.fullmatch(r"\D*(\d+)(?:[.,]0+)?", identifier)
        if not found or self.by_id(found[1]):
            fault = "appears twice" if found else "is not a student's number"
            raise CourseworkError(
                f"{self.place}, row {place}: {identifier!r} {fault}. Export the file again."
            )
        others = sorted(others, key=lambda other: other not in _NUMBERS)
        numbers = [self.sheet.get(row, other).partition("@")[0] for other in others]
        status = self._under(_STATUS, row)
        late = next((part.strip() for part in status.split(" - ") if _LATE.search(part)), "")
        self.people[same_id(found[1])] = Person(
            id=found[1],
            name=" ".join(name.split()),
            numbers=[*filter(None, numbers), found[1]],
            group=self._under(_GROUP, row),
            late=late,
            draft=bool(_DRAFT.match(status)),
            row=row,
        )

    def _under(self, heading: re.Pattern[str], row: list[str]) -> str:
        cells = zip(self.sheet.header, row, strict=False)
        return next((cell.strip() for name, cell in cells if heading.fullmatch(name.strip())), "")

    def _choose(self, assignment: str, asked: str) -> str:
        """Canvas's column for this assignment. Never guess over someone's marks."""
        columns = [name for name in self.sheet.header if _ASSIGNMENT.search(name)]

        def titled(words: str) -> list[str]:
            wanted = " ".join(re.findall(r"[^\W_]+", words.casefold()))
            plain = {c: " ".join(re.findall(r"[^\W_]+", c.casefold())) for c in columns}
            return [column for column in columns if f" {wanted} " in f" {plain[column]} "]

        if asked:
            found = [column for column in columns if column == asked] or titled(asked)
        elif not (found := titled(assignment)):
            likely = titled(assignment.lstrip("0123456789")) or columns
            marked = any(self.sheet.get(p.row, c) for p in self.people.values() for c in likely)
            found = [] if marked else likely
        if len(found) == 1:
            return found[0]
        if not columns:
            raise CourseworkError(
                f"{self.place} has no assignment's column, headed 'Title (number)'."
            )
        listing = "".join(f"\n  {column!r}" for column in columns)
        raise CourseworkError(f"Say with --column which column of {self.place} to fill:{listing}")


def _is_canvas(header: list[str]) -> bool:
    keys = [name.strip().casefold() for name in header if name.strip()]
    titled = any(_ASSIGNMENT.search(name) for name in header)
    return "id" in keys and ("student" in keys or (titled and keys[0] != "id"))


def _as_list(rows: Rows, top: int) -> class_list.Columns | None:
    if any(_ASSIGNMENT.search(name) for name in rows[top]):
        return None
    return class_list.columns(rows, top)


def _header_at(rows: Rows) -> int | None:
    for place, row in enumerate(rows):
        if _is_canvas(row) or _as_list(rows, place):
            return place
    if (place_of_names := having("Identifier", "Grade")(rows)) is not None:
        return place_of_names
    # In any language, Moodle's rows start with a word and a number, as "Teilnehmer/in7" does.
    full = [place for place, row in enumerate(rows) if len(row) >= 4 and row[0].strip()]
    above = [place for place in full if not _PARTICIPANT.fullmatch(rows[place][0].strip())]
    if above and above[-1] != full[-1]:
        return above[-1]
    return None
