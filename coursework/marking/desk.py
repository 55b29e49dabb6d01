"""The class as the marking page sees it: kept current, and handed out one answer at a time."""

import time
import zlib
from collections import Counter
from typing import Any

from coursework import CourseworkError
from coursework.intake.names import words
from coursework.store import Store

from . import outputs, summary, views
from .marks import Marks
from .sheet_edits import NAME
from .totals import Standing, class_of, standings
from .views import View

# An open page says every 20 s that it is still there, or once a minute if it is out of sight.
_HELD_SECONDS = 150
_LARGE = 200
_SETTLED_SECONDS = 1  # A spreadsheet may be half way through saving a newer file.


class Desk:
    """``share`` (k, n) limits the answers that are handed out to the kth of n parts."""

    def __init__(self, store: Store, share: tuple[int, int]) -> None:
        self.store, self.share = store, share
        self.trouble = ""
        self._revision, self._not_before = -1, 0.0
        self._sheet: tuple[int, int] | None = None
        self.refresh()

    def refresh(self) -> None:
        """Catch up with other commands, and with marks.csv."""
        # While a large class is being graded it changes all the time, and is slow to read.
        if self.store.revision != self._revision and time.monotonic() >= self._not_before:
            start = time.monotonic()
            self._revision, self.outline = self.store.revision, self.store.outline
            self.marks = Marks(self.store)
            class_ = standings(class_of(self.store), self.outline, self.marks)
            class_.sort(key=lambda one: (words(one.student.name), one.student.id))
            self.class_ = {standing.student.id: standing for standing in class_}
            if len(class_) > _LARGE:
                self._not_before = start + 10 * (time.monotonic() - start)
        self.marks.refresh()
        try:
            status = (self.store.path / NAME).stat()
        except FileNotFoundError:
            return
        is_settled = abs(time.time() - status.st_mtime) > _SETTLED_SECONDS
        if is_settled and self._sheet != (status.st_mtime_ns, status.st_size):
            self._sheet, self.trouble = (status.st_mtime_ns, status.st_size), ""
            try:
                outputs.read_marks(self.marks, list(self.class_.values()))
            except (CourseworkError, OSError) as error:
                self.trouble = str(error)

    def overview(self) -> View:
        questions = []
        for question in self.outline.questions:
            queue = self._queue(question.name)
            if queue or question.answer:
                done = sum(not standing.is_waiting(question.name) for standing in queue)
                counts = {"done": done, "of": len(queue)}
                questions.append({"name": question.name, "title": question.title} | counts)
        return {"title": self.outline.stamp.name, "questions": questions, "trouble": self.trouble}

    def rows(self, chosen: list[Standing]) -> list[View]:
        copies = summary.copies_in(self.store, self.class_.values())
        return [views.row(standing, summary.notes(standing, copies)) for standing in chosen]

    def suspicions(self, standing: Standing) -> list[str]:
        """What a marker should know before giving credit for this student's work."""
        copies = summary.copies_in(self.store, self.class_.values())
        return [*standing.student.result.flags, *copies.get(standing.student.id, [])[1:]]

    def hand_out(self, page: str, who: str, question: str, after: str) -> dict[str, Any]:
        """Give the page the next answer that needs a mark and that no other marker is on."""
        queue = self._queue(question)
        ids = [standing.student.id for standing in queue]
        start = ids.index(after) + 1 if after in ids else 0
        with self.store.transaction():
            self.marks.refresh()
            held = self._held(page, question)
            waiting = [
                s.student.id for s in queue[start:] + queue[:start] if s.is_waiting(question)
            ]
            free = [id for id in waiting if id not in held]
            # Last come those on the marker's own other pages, which may have crashed.
            own = [id for id in waiting if held.get(id) == who]
            student = next(iter(free + own), "")
            self.sit(page, who, student, question)
        return {"student": student, "others": sorted({held[id] for id in waiting if id in held})}

    def sit(self, page: str, who: str, student: str, question: str) -> str:
        """Note which answer a page is on, and return the name of anyone else who is on it."""
        until = time.time() + _HELD_SECONDS
        with self.store.transaction():
            self.store.sql("DELETE FROM desks WHERE until < ?", time.time())
            values = page, who, student, question, until
            self.store.sql("REPLACE INTO desks VALUES (?, ?, ?, ?, ?)", *values)
        return self._held(page, question).get(student, "")

    def neighbours(self, student: str, question: str) -> list[str]:
        """The students before and after, marked or not."""
        ids = [standing.student.id for standing in self._queue(question)] or [student]
        place = ids.index(student) if student in ids else 0
        return [ids[place - 1], ids[(place + 1) % len(ids)]]

    def comments(self, question: str) -> list[str]:
        """Each line that anybody's comment on this question has, the most used first."""
        said = (standing.mark(question).comment for standing in self.class_.values())
        lines = Counter(line.strip() for text in said for line in text.splitlines() if line.strip())
        return [line for line, _ in lines.most_common(300)]

    def _queue(self, question: str) -> list[Standing]:
        part, parts = self.share
        return [
            standing
            for id, standing in self.class_.items()
            if zlib.crc32(id.encode()) % parts == part - 1 and standing.is_to_read(question)
        ]

    def _held(self, page: str, question: str) -> dict[str, str]:
        rows = self.store.sql(
            "SELECT student, who FROM desks WHERE page != ? AND question = ? AND until > ?",
            *(page, question, time.time()),
        )
        return {student: who for student, who in rows if student}
