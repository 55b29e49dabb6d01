"""The marks that people give, kept as a list of changes that is only ever added to.

Each change names the changes that it replaces, which are those that its maker had seen. What has
not been replaced stands. If two different values stand, they were made in ignorance of each other:
a clash, which holds up the total until somebody replaces both. That one rule serves two open
pages, a spreadsheet that was saved late, and an assistant's copy of the folder.
"""

import dataclasses
import json
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from coursework.handout.outline import Question
from coursework.intake.submissions import digest
from coursework.sheet import spelled
from coursework.store import Store

ADJUSTMENT = "adjustment"  # It is marked like a question, but may be below zero.
# A score is None, or has the rubric's items that are ticked, any points beyond them, and the
# fingerprint of the answer that it was given for: {"ticks": ["item1"], "extra": 0.5, "answer": ...}
SCORE, COMMENT, CHECK = "score", "comment", "check"
RUBRIC = ""  # In place of a student: its fields are the items, each {"text": ..., "points": ...}.
_ITEM = re.compile(r"^[-*] +(-?\d+(?:\.\d+)?): +(.+(?:\n +.+)*)", re.M)


@dataclass(frozen=True)
class Change:
    student: str
    question: str
    field: str
    value: Any
    who: str
    replaces: list[str]
    uid: str = dataclasses.field(default_factory=lambda: secrets.token_hex(8))
    at: str = dataclasses.field(
        default_factory=lambda: datetime.now().astimezone().isoformat("T", "seconds")
    )


@dataclass(frozen=True)
class Item:
    """One line of a rubric."""

    id: str
    text: str
    points: float


@dataclass
class Mark:
    """One student's mark for one question.

    Attributes:
        points: None until it is marked, which is not zero.
        answer: the fingerprint of the answer that was marked.
        check: a marker's own note that it is not settled.
        clashes: in words.
    """

    points: float | None = None
    ticks: list[str] = dataclasses.field(default_factory=list)
    answer: str = ""
    comment: str = ""
    check: str = ""
    clashes: list[str] = dataclasses.field(default_factory=list)


class Marks:
    """The store's changes, as of the last ``refresh``."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._questions = {question.name: question for question in store.outline.questions}
        self._changes: dict[tuple[str, str], list[Change]] = defaultdict(list)
        self._replaced: set[str] = set()
        self._rubrics: dict[str, list[Item]] = {}
        self._marks: dict[tuple[str, str], Mark] = {}
        self.count = 0
        self.refresh()

    def refresh(self) -> None:
        for number, change in _stored(self.store, self.count):
            self._changes[change.student, change.question].append(change)
            self._replaced.update(change.replaces)
            self._marks.pop((change.student, change.question), None)
            self.count = number
            if change.student == RUBRIC:
                self._rubrics.pop(change.question, None)
                self._marks.clear()

    def record(self, changes: Iterable[Change]) -> None:
        """Keep the changes. One that is already here is passed over, so sending twice is safe."""
        with self.store.transaction():
            self.refresh()
            for change in changes:
                ticked = change.field == SCORE and change.value and change.value["ticks"]
                if ticked or change.student == RUBRIC:
                    # From now on the rubric is this folder's own, whatever the master comes to say.
                    for item in self.history(RUBRIC, change.question):
                        _insert(self.store, item)
                _insert(self.store, change)
        self.refresh()

    def history(self, student: str, question: str) -> list[Change]:
        """Oldest first."""
        changes = self._changes.get((student, question), [])
        if student == RUBRIC and not changes and question in self._questions:
            return _first_rubric(self._questions[question])
        return changes

    def standing(self, student: str, question: str, name: str) -> list[Change]:
        """The changes to a field that nothing has replaced. The last is the one that is shown."""
        changes = self.history(student, question)
        return [c for c in changes if c.field == name and c.uid not in self._replaced]

    def marked(self) -> list[tuple[str, str]]:
        """Each student and question that has a history."""
        return [key for key in self._changes if key[0] != RUBRIC]

    def rubric(self, question: str) -> list[Item]:
        if question not in self._rubrics:
            ids = dict.fromkeys(change.field for change in self.history(RUBRIC, question))
            values = {id: self.standing(RUBRIC, question, id)[-1].value for id in ids}
            self._rubrics[question] = [Item(id, **v) for id, v in values.items() if v]
        return self._rubrics[question]

    def get(self, student: str, question: str) -> Mark:
        if (student, question) not in self._marks:
            self._marks[student, question] = self._work_out(student, question)
        return self._marks[student, question]

    def _work_out(self, student: str, question: str) -> Mark:
        scores, comments, checks = (
            self.standing(student, question, name) for name in (SCORE, COMMENT, CHECK)
        )
        mark = Mark(comment=comments[-1].value if comments else "")
        mark.check = " ".join(filter(None, (change.value for change in checks)))
        if scores and (score := scores[-1].value):
            mark.points, mark.answer = self.points(question, score), score["answer"]
            mark.ticks = score["ticks"]
        items = [self.standing(RUBRIC, question, id) for id in mark.ticks]
        mark.clashes = [said for one in [scores, comments, *items] if (said := self.clash(one))]
        return mark

    def points(self, question: str, score: dict[str, Any]) -> float:
        ticked = [item.points for item in self.rubric(question) if item.id in score["ticks"]]
        total = round(float(sum(ticked) + score["extra"]), 4)
        if question not in self._questions:
            return total
        return min(max(total, 0), self._questions[question].points)

    def clash(self, standing: list[Change]) -> str:
        if len(standing) < 2 or len({self.in_words(change) for change in standing}) < 2:
            return ""
        return "clash between " + " and ".join(f"{self.in_words(c)} ({c.who})" for c in standing)

    def in_words(self, change: Change) -> str:
        if not change.value:
            return "no mark" if change.field == SCORE else "nothing"
        if change.field == SCORE:
            return spelled(self.points(change.question, change.value))
        if change.student == RUBRIC:
            return f"{spelled(change.value['points'])} for “{change.value['text']}”"
        return f"“{change.value}”"

    def refile(self, old: str, new: str, question: str) -> None:
        """Move a mark to another id. If that one has a mark too, they clash."""
        changes = []
        for name, blank in (SCORE, None), (COMMENT, ""), (CHECK, ""):
            standing = self.standing(old, question, name)
            for change in (change for change in standing if change.value):
                uid = digest((change.uid, new))[:16]
                changes.append(replace(change, student=new, replaces=[], uid=uid))
            if any(change.value for change in standing):
                seen = [change.uid for change in standing]
                who, uid = f"moved to {new}", digest((seen, new, "gone"))[:16]
                changes.append(Change(old, question, name, blank, who, seen, uid))
        self.record(changes)

    def merge(self, other: Store) -> None:
        """Take the changes that were made in a copy of the folder."""
        changes, rows = list(_stored(other, 0)), other.sql("SELECT * FROM sheet_rows")
        with self.store.transaction():
            for _, change in changes:
                _insert(self.store, change)
            for row in rows:
                self.store.sql("INSERT OR IGNORE INTO sheet_rows VALUES (?, ?, ?, ?)", *row)
        self.refresh()


def model_answer(text: str) -> str:
    """Without its rubric's items, which are shown apart."""
    model, word, rubric = text.partition("**Rubric.**")
    rest = _ITEM.sub("", rubric).strip()
    return f"{model}{word} {rest}" if rest else model


def _first_rubric(question: Question) -> list[Change]:
    """The master's. Every copy of a folder makes the same changes of it."""
    changes = []
    for number, found in enumerate(_ITEM.finditer(question.answer.partition("**Rubric.**")[2]), 1):
        value = {"text": " ".join(found[2].split()), "points": float(found[1])}
        uid = digest((question.name, number, value))[:16]
        changes.append(Change(RUBRIC, question.name, f"item{number}", value, "the master", [], uid))
    return changes


def _stored(store: Store, after: int) -> Iterator[tuple[int, Change]]:
    rows = store.sql("SELECT * FROM changes WHERE number > ? ORDER BY number", after)
    for number, uid, student, question, name, value, replaces, who, at in rows:
        value, replaces = json.loads(value), json.loads(replaces)
        yield number, Change(student, question, name, value, who, replaces, uid, at)


def _insert(store: Store, change: Change) -> None:
    store.sql(
        "INSERT OR IGNORE INTO changes VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(change.uid, change.student, change.question, change.field),
        *(json.dumps(change.value), json.dumps(change.replaces), change.who, change.at),
    )
