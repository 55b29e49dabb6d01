"""Join a student's automatic points and the marks that people gave. None is never zero."""

from dataclasses import dataclass

from coursework.handout.outline import Outline
from coursework.intake.students import Student, gather
from coursework.store import Store

from .marks import ADJUSTMENT, Mark, Marks

CHANGED = "answer changed since it was marked"
NO_REASON = "it needs a comment, to tell the student why"


def class_of(store: Store) -> list[Student]:
    with store.transaction():
        files, roster, outline = store.submissions(), store.roster, store.outline
    return gather(files, roster, outline.stamp.name)


@dataclass
class Standing:
    """Where one student stands."""

    student: Student
    outline: Outline
    given: Marks

    def __post_init__(self) -> None:
        self._written = {question.name for question in self.outline.written}

    def mark(self, question: str) -> Mark:
        return self.given.get(self.student.id, question)

    def fingerprint(self, question: str) -> str:
        """Stands for the work that a mark for this question would be given for."""
        if question == ADJUSTMENT:
            return ""
        if question in self._written or self.student.submission is None:
            return self.student.answer(question)
        return "n" + self.student.submission.digest[:8]

    def is_by_hand(self, question: str) -> bool:
        """Whether a person must give the points, since the grader gives none."""
        result = self.student.result
        return question in self._written or not result.ran or question in result.referred

    def needs_reason(self, question: str) -> bool:
        return question == ADJUSTMENT or not self.is_by_hand(question)

    def is_to_read(self, question: str) -> bool:
        """Whether the student has an answer that comes up when this question is marked."""
        student = self.student
        if question not in self._written:
            return question in student.result.referred
        return bool(student.documents or (student.submission and student.submission.answers))

    def is_waiting(self, question: str) -> bool:
        return self.points(question) is None or bool(self.doubts(question))

    def points(self, question: str) -> float | None:
        given = self.mark(question).points
        if given is None and question != ADJUSTMENT and not self.is_by_hand(question):
            return self.student.result.points(question)
        return given

    def doubts(self, question: str) -> list[str]:
        """Why this question's mark cannot be counted as it is."""
        mark = self.mark(question)
        found = [*mark.clashes, *filter(None, [mark.check])]
        if mark.points is None:
            return found
        if mark.answer != self.fingerprint(question) and CHANGED not in mark.check:
            found.append(CHANGED)
        is_idle = question == ADJUSTMENT and mark.points == 0
        if self.needs_reason(question) and not is_idle and not mark.comment.strip():
            found.append(NO_REASON)
        return found

    @property
    def all_doubts(self) -> dict[str, list[str]]:
        names = [*(question.name for question in self.outline.questions), ADJUSTMENT]
        return {name: found for name in names if (found := self.doubts(name))}

    @property
    def unmarked(self) -> list[str]:
        """The questions on which something of theirs is waiting to be read."""
        names = [question.name for question in self.outline.questions]
        return [name for name in names if self.is_to_read(name) and self.points(name) is None]

    @property
    def automatic(self) -> float | None:
        return _sum([self.points(question.name) for question in self.outline.automatic])

    @property
    def written(self) -> float | None:
        return _sum([self.points(question.name) for question in self.outline.written])

    @property
    def total(self) -> float | None:
        total = _sum([self.automatic, self.written, self.points(ADJUSTMENT) or 0])
        if total is None or self.all_doubts:
            return None
        return max(total, 0)


def standings(students: list[Student], outline: Outline, marks: Marks) -> list[Standing]:
    return [Standing(student, outline, marks) for student in students]


def _sum(parts: list[float | None]) -> float | None:
    known = [part for part in parts if part is not None]
    return round(sum(known), 4) if len(known) == len(parts) else None
