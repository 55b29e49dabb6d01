"""The course site's own gradebook file: who is on it, and one column to fill."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from coursework import CourseworkError
from coursework.sheet import Sheet, number, same_id

_CANVAS, _MOODLE = ("Student", "ID"), ("Identifier", "Grade")
_ALIASES = ("SIS User ID", "SIS Login ID", "ID number", "Username", "Email address")


@dataclass
class Person:
    """``late`` is Moodle's own account of it, such as "2 hours 5 mins late"."""

    id: str
    name: str
    late: str
    row: list[str]


class Roster:
    """``column`` is this assignment's, or the words that pick it out."""

    def __init__(self, path: Path, assignment: str, column: str = "") -> None:
        self.sheet = sheet = Sheet.read(path, _CANVAS, _MOODLE)
        self.people: dict[str, Person] = {}
        self._aliases: dict[str, set[str]] = defaultdict(set)
        self._possible: list[str] = []
        canvas = not all(map(sheet.has, _MOODLE))
        for place, row in sheet.records():
            name = " ".join(sheet.get(row, "Student" if canvas else "Full name").split())
            identifier = sheet.get(row, "ID" if canvas else "Identifier")
            if name.casefold() == "points possible":
                self._possible = row
            elif identifier:
                self._enrol(f"{path}, row {place}", identifier, name, row)
        self.column = self._choose(path, assignment, column) if canvas else "Grade"
        for person in self.people.values():
            self.out_of(person)  # It refuses now, and not after the grading.

    def by_id(self, number: str) -> Person | None:
        return self.people.get(same_id(number))

    def by_name(self, text: str) -> Person | None:
        """The one person with this name, login or number, for files that no site has named."""
        found = self._aliases.get(_words(text), set())
        return self.people[min(found)] if len(found) == 1 else None

    def out_of(self, person: Person) -> float | None:
        """The site's own maximum for the assignment, if the file gives one."""
        for_all = self.sheet.get(self._possible, self.column)
        stated = for_all or self.sheet.get(person.row, "Maximum Grade")
        if stated and number(stated) is None:
            raise CourseworkError(f"The roster's maximum, {stated!r}, is not a number of points.")
        return number(stated) or None

    def _enrol(self, place: str, identifier: str, name: str, row: list[str]) -> None:
        found = re.fullmatch(r"(?:\D+\s)?(\d+)(?:[.,]0+)?", identifier)
        if not found or self.by_id(found[1]):
            fault = "appears twice" if found else "is not a student's number"
            raise CourseworkError(f"{place}: {identifier!r} {fault}. Export the file again.")
        status = self.sheet.get(row, "Status").split(" - ")
        late = next((part.strip() for part in status if re.search(r"\blate\b", part)), "")
        key = same_id(found[1])
        self.people[key] = Person(found[1], name, late, row)
        aliases = [self.sheet.get(row, alias).partition("@")[0] for alias in _ALIASES]
        for alias in filter(None, map(_words, [found[1], name, *aliases])):
            self._aliases[alias].add(key)

    def _choose(self, path: Path, assignment: str, asked: str) -> str:
        """Canvas heads an assignment's column "Title (id)". Never guess over someone's marks."""
        columns = [name for name in self.sheet.header if re.search(r"\(\d+\)\s*$", name)]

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
            raise CourseworkError(f"{path} has no assignment's column, headed 'Title (number)'.")
        listing = "".join(f"\n  {column!r}" for column in columns)
        raise CourseworkError(f"Say with --column which column of {path} to fill:{listing}")


def _words(text: str) -> str:
    """The same for "Ünal, Zoë" and "zoe_unal"."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(sorted(map(same_id, re.findall(r"[^\W_]+", bare.casefold()))))
