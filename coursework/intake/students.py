"""From files to students: whose each file is, and which one counts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

from coursework.grading.runner import Result
from coursework.marking.reports import Row, short_name
from coursework.record import File, Student

from . import sites
from .download import DOCUMENT, NOTEBOOK

# Words in a file's or a folder's name that say nothing of whose it is.
_COMMON = re.compile(
    r"\(\d+\)|(?<![^\W_])((draft|final|old|new|late|copy|v|version|attempt|assignment|homework|hw)"
    r"\d*|my|work|solution|student|class|submissions?|downloads?)(?![^\W_])",
    re.I,
)
_MOST_ATTEMPTS = 5


def telling(name: str, assignment: str) -> str:
    """The part of a file's name that could be a person's."""
    name = _COMMON.sub("", re.sub(re.escape(assignment), "", name, flags=re.I))
    return name.strip(" _-.")


def identify(files: list[File], assignment: str, enrolled: Callable[[str], object]) -> None:
    """Give a student's id to each file that has none, unless it is nobody's."""
    senders = _senders(files, assignment)
    plain = {file.path: _parts(file.path) for file in files if file.path not in senders}

    # A folder or zip is one student's if it holds a few notebooks that are named alike.
    inside: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in {file.path for file in files if file.is_submission and file.path in plain}:
        parts = plain[path]
        for depth in range(1, len(parts)):
            inside[parts[:depth]].append("".join(telling(p, assignment) for p in parts[depth:]))

    def owner(parts: tuple[str, ...]) -> str:
        for part in parts:
            if enrolled(telling(part, assignment)):
                return telling(part, assignment)
        for depth, part in enumerate(parts, start=1):
            names = inside[parts[:depth]]
            alike = len(set(names) - {""}) <= 1 and len(names) <= _MOST_ATTEMPTS
            if alike and telling(part, assignment):
                return "/".join(p for p in parts[:depth] if telling(p, assignment))
        return "/".join(parts)

    # A loose file of another sort, such as a list of marks, does not make a student.
    sent = [f for f in files if f.is_submission or f.path in senders or DOCUMENT.search(f.path)]
    for file in sent:
        sender = senders.get(file.path)
        file.student = file.student or (sender.id if sender else owner(plain[file.path]))
    ids = {file.student for file in sent}
    for file in files:
        if not file.student and (name := owner(plain[file.path])) in ids:
            file.student = name


def latest_first(files: list[File]) -> list[File]:
    def arrival(file: File) -> tuple[object, ...]:
        sender = sites.sender(file.path)
        upload, late = (sender.upload, sender.late) if sender else (0, False)
        return upload, late, file.time, len(file.path), file.path

    return sorted(files, key=arrival, reverse=True)


def gather(files: list[File], rows: list[Row]) -> list[Student]:
    """One for each id. The latest notebook that could be run counts."""
    graded = {(row.file.path, row.file.digest): row for row in rows}
    own: dict[str, list[File]] = defaultdict(list)
    for file in latest_first([file for file in files if file.student]):
        own[file.student].append(file)
    students = []
    for name, sent in sorted(own.items()):
        tried = [row for file in sent if (row := graded.get((file.path, file.digest)))]
        row = min(tried, key=lambda row: (row.result.refused, not row.answers), default=None)
        file = row.file if row else sent[0]
        student = Student(name, name, Result("no notebook", "No notebook was handed in."))
        student.reply = f"{short_name(name)}.txt"
        if (sender := sites.sender(file.path)) and sender.id == name:
            student.on_site = True
            student.name, student.reply, student.late = sender.name, sender.reply, sender.late
        if row:
            student.result, student.file, student.digest = row.result, row.name, file.digest
            student.answers = {q: answer.fingerprint for q, answer in row.answers.items()}
            student.same_as = row.twin.file.student if row.twin else ""
        student.others = [other.path for other in sent if not row or other is not file]
        students.append(student)
    return students


def _senders(files: list[File], assignment: str) -> dict[str, sites.Sender]:
    """Names like hw_1_2_ann, or ann_1_2_x beside bob_1_2_x, only look like Canvas's."""
    senders = {file.path: found for file in files if (found := sites.sender(file.path))}
    names = Counter(number for number, _ in {(s.id, s.name) for s in senders.values() if s.upload})
    return {
        path: sender
        for path, sender in senders.items()
        if not sender.upload or (names[sender.id] == 1 and telling(sender.name, assignment))
    }


def tell_apart(found: list[File], known: list[File], source: Path, assignment: str) -> None:
    """Put the download's name in front of a path that needs it to say whose the file is.

    Two students' late files may both be called 1-derive.ipynb, and must not pass for two
    versions of one.
    """
    home = source.parent if NOTEBOOK.search(source.name) else source
    taken = {file.path for file in known if file.source not in ("", str(source))}
    same = {(file.path, file.digest) for file in known}
    for file in found:
        nameless = not any(telling(part, assignment) for part in _parts(file.path))
        clash = file.path in taken and (file.path, file.digest) not in same
        unsigned = sites.sender(home.name) and not sites.sender(file.path)
        if unsigned or (nameless and clash):
            file.path = f"{home.name}/{file.path}"


def _parts(path: str) -> tuple[str, ...]:
    ending = rf"{NOTEBOOK.pattern}|{DOCUMENT.pattern}|\.zip$"
    return tuple(re.sub(ending, "", part, flags=re.I) or part for part in path.split("/"))
