"""What a cell of marks.csv means when the same version of its row is read more than once.

A sheet that stays open is saved again and again, and so may somebody else's copy of it be. So the
store remembers what each edited cell last said. If a cell then says something else, and that cannot
be taken as a correction or a clash, the mark stays and the total waits until somebody has looked.
"""

from dataclasses import dataclass
from typing import Any

from coursework.intake.submissions import digest
from coursework.sheet import spelled
from coursework.store import Store

from .marks import CHECK, COMMENT, SCORE, Change, Marks

NAME = "marks.csv"
_EDITS = "sheet edits"
# For a cell's key: what it last said, the uid of the change that this made ("" if it made none),
# and how many changes there then were.
_Memory = dict[str, list[Any]]


@dataclass
class Field:
    """One cell that a person may edit: what it ``said``, and the ``value`` that this stands for.

    Attributes:
        version: of its row; "" for a row that somebody added.
        is_edited: whether it differs from what we wrote.
        seen: the changes that we wrote it from.
    """

    version: str
    student: str
    question: str
    name: str
    said: float | str | None
    value: object
    is_edited: bool
    seen: list[str]

    @property
    def key(self) -> str:
        return f"{self.version} {self.question} {self.name} {self.student}"

    def change(self, replaces: list[str]) -> Change:
        """The same edit of the same version is the same change, however often it is read."""
        uid = digest((self.student, self.question, self.name, self.value, replaces))[:16]
        return Change(self.student, self.question, self.name, self.value, NAME, replaces, uid)


def record(marks: Marks, cells: list[Field], copy: Store | None) -> None:
    """Keep the edits among a sheet's cells. The sheet in each ``copy`` has a past of its own."""
    setting = f"{_EDITS} in {copy.path}" if copy else _EDITS
    earlier: _Memory = marks.store.setting(setting) or {}
    if copy:
        earlier = (copy.setting(_EDITS) or {}) | earlier
    is_resaved = _is_resaved(cells, earlier)
    changes, memory = [], dict(earlier)
    for cell in cells:
        last = earlier.get(cell.key)
        is_repeat = last is not None and cell.said == last[0]
        if (is_repeat and cell.version) or not (last or cell.is_edited):
            continue
        change = None
        if last and last[1] and cell.version and is_resaved:
            change = cell.change([last[1]])
        elif cell.is_edited:
            change = cell.change(cell.seen)
        known = {old.uid for old in marks.history(cell.student, cell.question)}
        if change and change.uid not in known:
            changes.append(change)
        elif last and not is_repeat and _differs(cell, marks):
            changes.append(_query(cell, last))
        if change or not is_repeat:
            memory[cell.key] = [cell.said, change.uid if change else "", marks.count]
    marks.record(changes)
    if memory != earlier:
        marks.store.set(setting, memory)


def _is_resaved(cells: list[Field], earlier: _Memory) -> bool:
    """If it still has most of the last file's edits, it is that sheet, saved again.

    Then a difference is a correction. Otherwise it may be a second person's.
    """
    kept = lost = 0
    for cell in cells:
        said, uid, *_ = earlier.get(cell.key, (None, ""))
        if not uid or not cell.version:
            continue
        if cell.said != said:
            lost += 1
        elif cell.is_edited:  # An edit that was undone looks the same in every copy.
            kept += 1
    return kept > 0 and kept >= lost


def _differs(cell: Field, marks: Marks) -> bool:
    mark = marks.get(cell.student, cell.question)
    now = {SCORE: mark.points, COMMENT: mark.comment.strip(), CHECK: mark.check}
    return cell.said != now[cell.name]


def _query(cell: Field, last: list[Any]) -> Change:
    """An undo in an open sheet looks just like a copy that never had the edit."""
    column = "points" if cell.name == SCORE else cell.name
    went = f"{column} went from {_in_words(last[0])} back to {_in_words(cell.said)} in {NAME}"
    text = f"{went} (not taken, as that may be an old copy)"
    uid = digest((cell.key, last, cell.said))[:16]
    return Change(cell.student, cell.question, CHECK, text, NAME, [], uid)


def _in_words(said: float | str | None) -> str:
    if said is None or said == "":
        return "blank"
    return f"“{' '.join(said.split())}”" if isinstance(said, str) else spelled(said)
