"""Add a download's files to those that a folder already has, and file each under a student."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from coursework import CourseworkError
from coursework.sheet import printable, same_id

from . import sites
from .download import NOTEBOOK
from .names import telling
from .owners import Owner, group_called, owners, parts_of
from .roster import Roster
from .submissions import Submission


def tell_apart(
    found: list[Submission], known: list[Submission], source: Path, assignment: str
) -> None:
    """Put the download's name in front of a path that needs it to say whose the file is.

    Two students' late files may both be called 1-derive.ipynb, and must not pass for two
    versions of one.
    """
    home = source if source.is_dir() or not NOTEBOOK.search(source.name) else source.parent
    taken = {file.path for file in known if file.source not in ("", str(source))}
    same = {(file.path, file.digest) for file in known}
    for file in found:
        nameless = not any(telling(part, assignment) for part in parts_of(file.path))
        clash = file.path in taken and (file.path, file.digest) not in same
        unsigned = sites.sender(home.name) and not sites.sender(file.path)
        if unsigned or (nameless and clash):
            file.path = f"{home.name}/{file.path}"


def merged(known: list[Submission], found: list[Submission]) -> list[Submission]:
    """All the files, old and new. Nothing is forgotten but the old name of a renamed file."""
    paths, sources = {file.path for file in found}, {file.source for file in found}
    _date_moodle_files_alike(found)
    moved = {(file.digest, file.time) for file in found if file.digest}
    moved -= {(file.digest, file.time) for file in known if file.path in paths}
    history = defaultdict(list)
    files = {}
    for file in known:
        history[file.path].append(file)
        # Earlier releases kept no copy of a document, and the first kept none of a notebook.
        is_stand_in = file.carried or (not file.digest and not file.fault)
        is_renamed = file.source in sources and (file.digest, file.time) in moved
        if not (is_stand_in and file.path in paths) and not is_renamed:
            files[file.path, file.digest] = file
    for file in found:
        versions = history[file.path]
        # Within one download, what is there now is the latest, whatever its date.
        past = [o.time + 1 for o in versions if o.source == file.source and o.digest != file.digest]
        before = files.get((file.path, file.digest), file)
        times = [before.time, *past, file.time if _is_moodle(file) else 0]
        now = replace(before, time=max(times), fault=file.fault)
        if versions:
            now.student, now.assigned = versions[0].student, versions[0].assigned
        files[file.path, file.digest] = now
    return sorted(files.values(), key=lambda file: (file.path, -file.time))


def assign(files: list[Submission], wishes: list[str], roster: Roster | None) -> None:
    """Follow each ``--whose FILE=ID``."""
    ids = {file.student for file in files} - {""}
    for wish in wishes:
        path, _, student = wish.rpartition("=")
        chosen = [file for file in files if path and path in (file.path, file.student)]
        person = roster.by_id(student) if roster else None
        group = group_called(roster, student) if roster and not person else None
        if group:
            student = group.label
        if not chosen or not (person or group or student in ids):
            advice = "Give a file and an id from students.csv, or a group's name, as FILE=ID."
            raise CourseworkError(f"--whose {wish!r} matches no file and student. {advice}")
        for file in chosen:
            file.student, file.assigned = person.id if person else student, True


def accept(files: list[Submission], wishes: list[str]) -> None:
    """Follow each ``--accept``. A file that is named is also the one that counts."""
    for wish in wishes:
        notebooks = [file for file in files if file.digest and file.is_notebook]
        named = [file for file in notebooks if file.path == wish]
        theirs = named or [file for file in notebooks if file.student == wish]
        if not theirs:
            advice = "Give an id or a file from students.csv."
            raise CourseworkError(f"--accept {wish!r} matches no notebook. {advice}")
        for file in theirs:
            file.accepted = True
        for file in files:
            if named and file.student == named[0].student:
                file.chosen = file is named[0]


def identify(files: list[Submission], roster: Roster | None, assignment: str) -> None:
    """Give a student's id to each file, unless it is nobody's.

    An id stays once given, unless it turns out to be a group's or somebody else's on the roster.
    """
    owner_of = owners(files, roster, assignment)
    ids: dict[tuple[str, ...], str] = {}
    for file in sorted(files, key=lambda file: file.assigned):
        owner = owner_of[file.path]
        if file.student and (file.assigned or _suits(file.student, owner, roster)):
            file.student = ids.setdefault(owner.key, file.student)
        else:
            file.student = ""
    taken, renewed = set(ids.values()), set()
    # A loose file of another sort, such as a list of marks, does not make a student.
    for file in sorted(files, key=lambda file: not (file.is_notebook or file.document)):
        owner = owner_of[file.path]
        if owner.key not in ids and (file.is_notebook or file.document or owner.sender):
            ids[owner.key] = _new_id(owner, file, taken, roster)
            taken.add(ids[owner.key])
        if not file.student:
            file.student = ids.get(owner.key, "")
            if file.is_notebook and file.result is None:
                renewed.add(file.student)
    for file in files:  # The instructor's choice among notebooks holds until another arrives.
        file.chosen = file.chosen and file.student not in renewed


def _suits(student: str, owner: Owner, roster: Roster | None) -> bool:
    """The id of somebody on the roster, or a group's name, is for their work alone."""
    if roster is None:
        return True
    if person := roster.by_id(student):
        return owner.people == [person]
    return owner.group == student or all(p.group != student for p in roster.people.values())


def _new_id(owner: Owner, file: Submission, taken: set[str], roster: Roster | None) -> str:
    choices = [owner.label]
    if owner.sender:
        choices.append(f"{owner.sender.name}_{owner.sender.id}")
    for choice in map(printable, choices):
        if choice not in taken and same_id(choice) not in taken and _suits(choice, owner, roster):
            return choice
    return printable(file.path)


def _is_moodle(file: Submission) -> bool:
    sender = sites.sender(file.path)
    return sender is not None and sender.site == sites.MOODLE


def _date_moodle_files_alike(found: list[Submission]) -> None:
    """Moodle gives each file the time at which it was packed, which says nothing of their order."""
    packed = [file for file in found if _is_moodle(file)]
    latest = max((file.time for file in packed), default=0)
    for file in packed:
        file.time = latest
