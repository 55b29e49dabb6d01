"""Join the automatic and the written marks: students.csv, gradebook.csv, return.zip, a summary."""

import io
import zipfile
from collections import Counter
from dataclasses import dataclass, replace

from coursework.grading.runner import Result
from coursework.handout.outline import Outline
from coursework.intake.roster import Person, Roster
from coursework.intake.students import telling
from coursework.record import ROSTER, Folder, Record, Student
from coursework.sheet import Sheet, inert, number, spelled

from . import marks, reports
from .marks import Mark


@dataclass
class _Line:
    """All that is known of one student. None is not zero: it is a mark that does not exist yet."""

    student: Student
    person: Person | None
    marks: dict[str, Mark]
    note: str = ""

    @property
    def late(self) -> bool:
        return self.student.late or bool(self.person and self.person.late)

    @property
    def automatic(self) -> int | None:
        return self.student.result.score if self.student.result.ran else None

    @property
    def written(self) -> float | None:
        given = [mark.points for mark in self.marks.values() if mark.points is not None]
        return sum(given) if len(given) == len(self.marks) else None

    @property
    def total(self) -> float | None:
        doubted = any(mark.check for mark in self.marks.values())
        if self.automatic is None or self.written is None or doubted:
            return None
        return self.automatic + self.written


def publish(folder: Folder, record: Record) -> str:
    """Write the files that follow from the record and marks.csv, and return the summary."""
    outline, roster = record.outline, _roster(folder, record)
    lines = _lines(record, roster)
    students = [line.student for line in lines]
    with marks.editing(folder, outline, [student.id for student in students]) as sheet:
        sheet.follow(students, outline)
    for line in lines:
        line.marks = {q.name: sheet.get(line.student.id, q.name) for q in outline.written}

    said = [*_hardest(outline, lines), "", *_progress(lines)]
    if sheet.unclaimed:
        rows = _few([str(row) for row in sheet.unclaimed])
        said.append(f"Marks for no known student and question are kept, not counted: rows {rows}.")
    if roster:
        said += _fill(roster, outline, lines)
        folder.write("gradebook.csv", roster.sheet.text())
    folder.write("students.csv", _table(outline, lines))
    folder.write("return.zip", _feedback(outline, lines))
    summary = "".join(reports.printable(line) + "\n" for line in said)
    folder.write("summary.txt", summary)
    return summary


def everyone(folder: Folder, record: Record) -> list[Student]:
    """The class under the roster's names, with those who sent nothing."""
    return [line.student for line in _lines(record, _roster(folder, record))]


def _roster(folder: Folder, record: Record) -> Roster | None:
    path = folder.path / ROSTER
    return Roster(path, record.outline.stamp.name, record.column) if path.exists() else None


def _lines(record: Record, roster: Roster | None) -> list[_Line]:
    lines = [_Line(student, None, {}) for student in record.students]
    if roster is None:
        return lines
    for line in lines:
        name = telling(line.student.id.rpartition("/")[2], record.outline.stamp.name)
        line.person = (
            roster.by_id(line.student.id) if line.student.on_site else roster.by_name(name)
        )
    claims = Counter(line.person.id for line in lines if line.person)
    for line in lines:
        if line.person is None:
            line.note = "Not on the roster."
        elif claims[line.person.id] > 1:
            line.note, line.person = f"More than one row could be {line.person.name}.", None
        else:
            line.student = replace(line.student, name=line.person.name or line.student.name)
    nothing = Result("no submission", "Nothing was handed in.")
    absent = [person for person in roster.people.values() if not claims[person.id]]
    return lines + [_Line(Student(p.id, p.name, nothing), p, {}) for p in absent]


def _fill(roster: Roster, outline: Outline, lines: list[_Line]) -> list[str]:
    filled, replaced, kept, scales = 0, [], [], set[float]()
    for line in lines:
        if line.person is None or line.total is None:
            continue
        before = roster.sheet.get(line.person.row, roster.column)
        if any(map(str.isalpha, before)):  # such as Canvas's EX, for excused
            kept.append(f"{line.student.name} ({before})")
            continue
        out_of = roster.out_of(line.person) or outline.total
        mark = round(line.total * out_of / outline.total, 2)
        replaced += [line.student.name] * (number(before) not in (None, mark))
        roster.sheet.set(line.person.row, roster.column, roster.sheet.spelled(mark))
        filled, scales = filled + 1, scales | {out_of} - {outline.total}
    said = [f"gradebook.csv: {filled} of {len(roster.people)} filled in, under {roster.column!r}."]
    said += [f"  Scaled from {outline.total} points to the site's {spelled(s)}." for s in scales]
    unmatched = [line.student.id for line in lines if line.person is None]
    lists = {"Replacing another mark": replaced, "Left alone": kept, "Not matched": unmatched}
    return said + [f"  {what}: {_few(names)}." for what, names in lists.items() if names]


def _table(outline: Outline, lines: list[_Line]) -> str:
    header = ["id", "name", "late", "automatic", "written", "total", "status", "note"]
    rows = [header + [q.name for q in outline.questions] + ["file", "other_files", "same_as"]]
    for line in lines:
        student, result = line.student, line.student.result
        unmarked = [name for name, mark in line.marks.items() if mark.points is None]
        notes = [result.reason, line.note]
        notes += [f"{line.person.late}."] if line.person and line.person.late else []
        notes += [f"Unmarked: {', '.join(unmarked)}."] * bool(unmarked and result.ran)
        notes += [f"Check {name}: {mark.check}." for name, mark in line.marks.items() if mark.check]
        points = {name: mark.points for name, mark in line.marks.items()}
        points |= {q.name: result.points(q.name) for q in outline.automatic if result.ran}
        row = [student.id, student.name, "yes" if line.late else ""]
        row += map(spelled, [line.automatic, line.written, line.total])
        row += [result.status, " ".join(filter(None, notes))]
        row += [spelled(points.get(question.name)) for question in outline.questions]
        row += [student.file, "; ".join(student.others), student.same_as]
        rows.append([inert(reports.printable(cell)) for cell in row])
    return Sheet(rows).text()


def _feedback(outline: Outline, lines: list[_Line]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for line in (line for line in lines if line.student.reply):
            student, written = line.student, {}
            for question in outline.written:
                mark = line.marks[question.name]
                settled = mark.points is not None and not mark.check
                score = f"{spelled(mark.points)} of {question.points}"
                written[question.name] = (
                    (score, mark.comment) if settled else ("not marked yet", "")
                )
            top = [f"Feedback for {student.name}", f"Assignment {outline.stamp}"]
            top += [f"File: {student.file}{' (late)' * line.late}"] * bool(student.file)
            top += [f"Also received: {other}" for other in student.others[:10]]
            if line.total is not None:
                top += ["", f"Total: {spelled(line.total)} of {outline.total}"]
                by_hand = outline.total - outline.maximum
                top += [f"Written points: {spelled(line.written)} of {by_hand}"]
            if line.automatic is not None:
                top += [f"Automatic points: {line.automatic} of {outline.maximum}"]
            text = reports.feedback(outline, top, student.result, written)
            # A fixed date, so that the same feedback makes the same file.
            entry = zipfile.ZipInfo(reports.printable(student.reply).replace("\\", "_"))
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _hardest(outline: Outline, lines: list[_Line]) -> list[str]:
    results = [line.student.result for line in lines if line.student.result.ran]
    ranked = []
    for question in outline.questions:
        name, title = question.name, f"Question {question.name[1:]}, {question.title}"
        if question.answer:
            points = [p for line in lines if (p := line.marks[name].points) is not None]
            detail = f"{len(points)} marked"
        else:
            points = [result.points(name) for result in results]
            checks = [check for result in results for check in result.checks.get(name, [])]
            missed = Counter(c["about"] for c in checks if c["points"] and not c["passed"])
            detail = "".join(f"{n} lost points on: {about}" for about, n in missed.most_common(1))
        if points:
            share = sum(points) / len(points) / question.points
            ranked.append(
                (share, f"{share:5.0%}  {title}" + f" ({detail.rstrip('.')})" * bool(detail))
            )
    ranked.sort(key=lambda pair: pair[0])
    return [f"{outline.stamp}. Mean share of the points, hardest first:", *(r for _, r in ranked)]


def _progress(lines: list[_Line]) -> list[str]:
    ran = [line for line in lines if line.student.result.ran]
    done = sum(line.total is not None for line in lines)
    said = [f"{done} of {len(lines)} students have a total."]
    groups = {
        "Written answers to mark": [line for line in ran if line.written is None],
        "Marks to check in marks.csv": [x for x in lines if any(m.check for m in x.marks.values())],
        "Late": [line for line in lines if line.late],
        "Same code as another student": [line for line in lines if line.student.same_as],
    }
    for line in (line for line in lines if line.student.result.status != "ok"):
        groups.setdefault(line.student.result.status.capitalize(), []).append(line)
    names = {
        what: [x.student.name or x.student.id for x in group] for what, group in groups.items()
    }
    return said + [f"  {what}: {_few(few)}." for what, few in names.items() if few]


def _few(names: list[str]) -> str:
    return "; ".join(names[:4]) + f" and {len(names) - 4} more" * (len(names) > 4)
