"""What the instructor is told: students.csv, with a row for each student, and summary.txt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from coursework.handout.outline import Outline
from coursework.intake.students import GROUP_UNKNOWN, NO_SUBMISSION, Student
from coursework.sheet import Sheet, inert, printable, spelled
from coursework.store import Store

from .marks import ADJUSTMENT
from .returned import BY_HAND, reply_name
from .totals import Standing

# For a student's id: whose work theirs is like, and how.
Copies = dict[str, list[str]]


def copies_in(store: Store, class_: Iterable[Standing]) -> Copies:
    """With a name beside each id that the sentences end in."""
    names = {one.student.id: one.student.name for one in class_}

    def named(found: re.Match[str]) -> str:
        id = found[1]
        return f" as {names[id]} ({id})." if names.get(id, id) not in (id, "") else found[0]

    kept = store.setting("copies") or {}
    pattern = re.compile(r" as (.+?)\.(?= The same |$)")
    return {id: [other, pattern.sub(named, said)] for id, (other, said) in kept.items()}


def table(outline: Outline, class_: list[Standing], copies: Copies, has_roster: bool) -> str:
    header = ["id", "name", "late", "automatic", "written", "total", "status", "note"]
    rows = [header + [q.name for q in outline.questions] + ["file", "other_files", "same_as"]]
    for standing in class_:
        student = standing.student
        said = notes(standing, copies)
        if has_roster and not student.people and not student.possible:
            said.append("Not on the roster.")
        cells = ["yes" if student.late else ""]
        cells += map(spelled, [standing.automatic, standing.written, standing.total])
        cells += [student.result.status, " ".join(said)]
        cells += [spelled(standing.points(question.name)) for question in outline.questions]
        cells.append(student.submission.path if student.submission else "")
        cells += ["; ".join(file.path for file in student.others), copies.get(student.id, [""])[0]]
        members = [(person.id, person.name) for person in student.people if student.group]
        for who in members or [(student.id, student.name)]:
            rows.append([inert(printable(cell)) for cell in [*who, *cells]])
    return Sheet(rows).text()


def notes(standing: Standing, copies: Copies) -> list[str]:
    """Sentences on all that is unusual about a student."""
    student, result = standing.student, standing.student.result
    said = [result.reason, result.advice, *result.flags]
    if student.group:
        members = "; ".join(person.name for person in student.people)
        said.append(f"Sent by the group {student.group} ({members}).")
    if student.possible:
        said.append(f"Not credited to anyone: it might be {_choices(student)}.")
    said += sorted({f"{person.late}." for person in student.people if person.late})
    if _is_draft(student):
        said.append("A draft, never submitted.")
    said += _unusable(student)
    if standing.unmarked:
        said.append(f"Unmarked: {', '.join(standing.unmarked)}.")
    said += [f"Check {name}: {'; '.join(why)}." for name, why in standing.all_doubts.items()]
    for question in standing.outline.automatic:
        if standing.mark(question.name).points is not None and result.ran:
            said.append(f"{question.name} was marked by hand.")
    if adjustment := standing.points(ADJUSTMENT):
        said.append(f"Adjusted by {adjustment:+g}.")
    return [sentence for sentence in [*said, *copies.get(student.id, [])[1:]] if sentence]


def hardest(outline: Outline, class_: list[Standing]) -> list[str]:
    results = [standing.student.result for standing in class_ if standing.student.result.ran]
    ranked = []
    for question in outline.questions:
        name = question.name
        points = [p for standing in class_ if (p := standing.points(name)) is not None]
        checks = [check for result in results for check in result.checks.get(name, [])]
        missed = Counter(c["about"] for c in checks if c["points"] and not c["passed"])
        line = f"Question {name[1:]}, {question.title}"
        if question.answer:
            line += f" ({len(points)} marked)"
        for about, count in missed.most_common(1):
            line += f" ({count} of {len(results)} lost points on: {about.rstrip('.')})"
        if points:
            ranked.append((sum(points) / len(points) / question.points, line))
    ranked.sort(key=lambda pair: pair[0])
    title = f"{outline.stamp}. Mean share of the points, hardest first:"
    return [title, *(f"{share:5.0%}  {line}" for share, line in ranked)]


def progress(class_: list[Standing], copies: Copies, has_roster: bool) -> list[str]:
    """Who still needs attention, and what to do about each."""
    sizes = [max(len(standing.student.people), 1) for standing in class_]
    done = sum(n for n, one in zip(sizes, class_, strict=True) if one.total is not None)
    lists: dict[str, list[str]] = defaultdict(list)  # of names, for one line
    details: dict[str, list[str]] = defaultdict(list)  # of a line each
    alike = Counter(standing.student.name for standing in class_)
    for standing in class_:
        student = standing.student
        name = student.name or student.id
        if student.name and alike[student.name] > 1:
            name += f" ({student.id})"
        for what in _lists(standing):
            lists[what].append(name)
        for what, detail in _details(standing, copies, has_roster):
            details[what].append(f"    {name}: {detail}")
    said = [f"{done} of {sum(sizes)} students have a total."]
    if waiting := lists.pop(_TO_MARK, None):
        more = f" and {len(waiting) - 4} more" if len(waiting) > 4 else ""
        said.append(f"  {_TO_MARK}: {'; '.join(waiting[:4])}{more}.")
    said += [f"  {what}: {'; '.join(names)}." for what, names in lists.items()]
    for what, lines in details.items():
        said += [f"  {what}:", *lines]
    return said


_TO_MARK = "Answers to mark"
_STATUSES = {
    NO_SUBMISSION: "No submission",
    GROUP_UNKNOWN: "Perhaps in a group (add a Group column to the roster, to say which)",
    "no notebook": "No notebook (for a total, give every question's points on the student's page)",
    "not graded": "Not graded yet (run grade again)",
}


def _lists(standing: Standing) -> list[str]:
    student = standing.student
    conditions = {
        _TO_MARK: bool(standing.unmarked),
        "Late": student.late,
        "A draft, never submitted": _is_draft(student),
        f"Canvas cannot return their kind of file (see {BY_HAND}* in return.zip)": (
            bool(student.sent) and reply_name(student).startswith(BY_HAND)
        ),
    }
    if student.result.status in _STATUSES:
        conditions[_STATUSES[student.result.status]] = standing.total is None
    return [what for what, holds in conditions.items() if holds]


def _details(standing: Standing, copies: Copies, has_roster: bool) -> list[tuple[str, str]]:
    student, result = standing.student, standing.student.result
    found = []
    if result.status != "ok" and result.status not in _STATUSES:
        title = result.status.capitalize()
        if result.status.startswith("wrong"):
            title += " (to grade it all the same, add --accept ID)"
        found.append((title, f"{result.reason} {result.advice}".strip()))
    for question, why in standing.all_doubts.items():
        found.append(("Marks to check, in mark or marks.csv", f"{question}, {'; '.join(why)}."))
    if student.possible:
        path = (student.submission or student.sent[0]).path
        ask = f"is {path} by {_choices(student)}?"
        found.append(("Whose is it? Nobody is credited until you add --whose FILE=ID", ask))
    elif has_roster and not student.people:
        path = (student.submission or student.sent[0]).path
        found.append(("Not on the roster (say whose with --whose FILE=ID)", path))
    if student.rivals and student.submission:
        others = ", ".join(file.path for file in student.rivals)
        ask = f"{student.submission.path} counts, as it earns most, and not {others}."
        found.append(("Which notebook counts? To choose another, add --accept FILE", ask))
    if student.group:
        members = "; ".join(person.name for person in student.people)
        found.append(("Sent by a group", f"the mark goes to {members}."))
    found += [("Another of their files could not be used", line) for line in _unusable(student)]
    found += [("Worth a look", line) for line in [*result.flags, *copies.get(student.id, [])[1:]]]
    return found


def _unusable(student: Student) -> list[str]:
    return [
        f"{file.path}: {file.result.reason if file.result else file.fault}"
        for file in student.others
        if file.is_refused or file.fault
    ]


def _choices(student: Student) -> str:
    people = [f"{person.name} ({person.id})" for person in student.possible[:6]]
    groups = sorted({f"the group {person.group}" for person in student.possible if person.group})
    return " or ".join(people + groups)


def _is_draft(student: Student) -> bool:
    return bool(student.sent) and any(person.draft for person in student.people)
