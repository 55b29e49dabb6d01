"""From files to the class: one entry for each student or group, with the notebook that counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coursework.grading.result import NOT_GRADED, Result

from .answers import NO_ANSWER
from .owners import Owner, owners
from .roster import Person, Roster
from .sites import Sender
from .submissions import Submission, digest

NO_SUBMISSION, GROUP_UNKNOWN = "no submission", "group unknown"


@dataclass
class Student:
    """One student, or one group, whose work is marked once.

    Attributes:
        result: of the notebook that counts, or else why there is none.
        sent: all their files, the latest first.
        submission: the notebook that counts.
        rivals: other notebooks that, for all their dates say, could be the final one.
        people: who on the roster gets the mark.
        possible: whose work it might be, if nobody does.
    """

    id: str
    name: str
    result: Result
    sent: list[Submission] = field(default_factory=list)
    submission: Submission | None = None
    rivals: list[Submission] = field(default_factory=list)
    sender: Sender | None = None
    group: str = ""
    people: list[Person] = field(default_factory=list)
    possible: list[Person] = field(default_factory=list)

    @property
    def late(self) -> bool:
        return bool(self.sender and self.sender.late) or any(p.late for p in self.people)

    @property
    def others(self) -> list[Submission]:
        return [file for file in self.sent if file is not self.submission]

    @property
    def documents(self) -> list[Submission]:
        return [file for file in self.sent if file.document]

    def answer(self, question: str) -> str:
        """The written answer's fingerprint. Where it is blank, a document may hold it."""
        found = self.submission.answers.get(question, NO_ANSWER) if self.submission else NO_ANSWER
        if found == NO_ANSWER and self.documents:
            return "p" + digest(sorted(file.path for file in self.documents))[:8]
        return found


def current(files: list[Submission]) -> list[Submission]:
    """Each path's latest notebook, and an earlier one if the latest is refused."""
    versions = defaultdict(list)
    for file in sorted(files, key=lambda file: -file.time):
        if file.is_notebook:
            versions[file.path].append(file)
    found = []
    for _, (latest, *earlier) in sorted(versions.items()):
        found.append(latest)
        if latest.is_refused:
            found += [file for file in earlier if not file.is_refused][:1]
    return found


def gather(files: list[Submission], roster: Roster | None, assignment: str) -> list[Student]:
    """All who sent something, and then those on the roster who did not."""
    owner_of = owners(files, roster, assignment)
    sent: dict[str, list[Submission]] = defaultdict(list)
    for file in files:
        if file.student:
            sent[file.student].append(file)
    students = [_student(id, own, owner_of) for id, own in sorted(sent.items())]
    if roster is None:
        return students

    _settle_claims(students)
    credited = {person.id for student in students for person in student.people}
    in_doubt = {person.id for student in students for person in student.possible}
    hidden_members = any(s.group and s.people and not s.people[0].group for s in students)
    for person in roster.people.values():
        if person.id in credited or person.id in sent:
            continue
        if hidden_members and not person.group:
            result = Result(GROUP_UNKNOWN, "No file has their id, but a group's may be theirs.")
        elif person.id in in_doubt:
            result = Result(NO_SUBMISSION, "No file is surely theirs: see summary.txt.")
        else:
            result = Result(NO_SUBMISSION, "Nothing was handed in.")
        students.append(Student(person.id, person.name, result, people=[person]))
    return students


def _settle_claims(students: list[Student]) -> None:
    """Somebody with two entries, such as their own and their group's, is credited with neither.

    That is, unless the instructor has said that one of them is theirs.
    """
    claims = Counter(person.id for student in students for person in student.people)
    for student in students:
        if student.group:
            student.people = [person for person in student.people if claims[person.id] == 1]
        elif any(claims[p.id] > 1 for p in student.people) and not any(
            f.assigned for f in student.sent
        ):
            student.possible, student.people = student.people, []


def _student(id: str, sent: list[Submission], owner_of: dict[str, Owner]) -> Student:
    def arrival(file: Submission) -> tuple[int, bool, float]:
        sender = owner_of[file.path].sender
        return (sender.upload, sender.late, file.time) if sender else (0, False, file.time)

    def claim(file: Submission) -> tuple[object, ...]:
        """The latest counts, of those that can be run and have any work in them."""
        result = file.result
        answered = sum(answer != NO_ANSWER for answer in file.answers.values())
        usable = not file.is_refused, bool(file.answers), file.chosen, _has_work(file)
        fullness = (result is None, result.score if result else 0, answered)
        return *usable, arrival(file), *fullness, len(file.path), file.path

    sent = sorted(sent, key=lambda file: (arrival(file), file.path), reverse=True)
    notebooks = current(sent)
    counts = max(notebooks, key=claim, default=None)
    owner = owner_of[(counts or sent[0]).path]
    student = Student(id, id, Result("no notebook", "No notebook was handed in."), sent, counts)
    student.sender = owner.sender
    student.people, student.possible = owner.people, owner.possible
    # Files that were one student's until a roster came, or whose owner only another file names.
    named = {p.id: p for file in sent for p in owner_of[file.path].people}
    student.group = next(filter(None, (owner_of[file.path].group for file in sent)), "")
    if not student.group and len(named) > 1:
        student.people, student.possible = [], list(named.values())
    elif not owner.people:
        student.people = list(named.values())

    if owner.sender:
        student.name = owner.sender.name or id
    if len(student.people) == 1 or student.group:
        student.name = student.group or student.people[0].name or student.name
    if counts:
        student.result = counts.result or Result(NOT_GRADED, "Run grade again to carry on.")
        student.rivals = [
            file
            for file in notebooks
            if file.digest != counts.digest and arrival(file) == arrival(counts)
            if not counts.chosen and not file.is_refused and _has_work(file)
        ]
    return student


def _has_work(file: Submission) -> bool:
    if file.result is None or not file.result.ran or file.result.score > 0:
        return True
    return any(answer != NO_ANSWER for answer in file.answers.values())
