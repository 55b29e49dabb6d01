"""Whose each file is, by its path and the roster. Where there is doubt, nobody is credited."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from coursework.sheet import same_id

from . import sites
from .download import DOCUMENT, NOTEBOOK
from .names import Match, Names, telling, words, written
from .roster import NO_SITE, Person, Roster
from .sites import CANVAS, MOODLE, Sender
from .submissions import Submission

_MOST_ATTEMPTS = 5


@dataclass
class Owner:
    """Whose a file is.

    Attributes:
        label: the id to file it under, if it has none yet.
        people: who on the roster gets its mark.
        group: the name of the group that sent it.
        possible: whose it might be, if nobody gets the mark.
    """

    label: str
    people: list[Person] = field(default_factory=list)
    sender: Sender | None = None
    group: str = ""
    possible: list[Person] = field(default_factory=list)

    @property
    def key(self) -> tuple[str, ...]:
        """The same for all the files of one student or group."""
        if self.people:
            return ("people", *(person.id for person in self.people))
        if self.sender and self.sender.site == MOODLE:  # A group's id may equal a student's.
            return ("sender", self.sender.id, *words(self.sender.name))
        return ("label", self.label)


def owners(files: list[Submission], roster: Roster | None, assignment: str) -> dict[str, Owner]:
    """The owner of each path."""
    people = list(roster.people.values()) if roster else []
    names = Names(people, assignment)
    senders = _senders(files, roster, assignment)
    found = {path: _on_site(sender, roster, names) for path, sender in senders.items()}

    plain = {file.path: parts_of(file.path) for file in files if file.path not in senders}
    inside: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in {file.path for file in files if file.is_notebook and file.path in plain}:
        parts = plain[path]
        for depth in range(1, len(parts)):
            inside[parts[:depth]].append("".join(telling(p, assignment) for p in parts[depth:]))
    matches = {path: [names.find(part) for part in parts] for path, parts in plain.items()}
    # A login that is also another's surname is safe once that other has a file of their own.
    served = {person.id for owner in found.values() for person in owner.people}
    for path, parts in plain.items():
        served |= {p.id for p in _by_name("", parts, matches[path], set(), assignment).people}
    for path, parts in plain.items():
        label = _label(parts, inside, assignment)
        found[path] = _by_name(label, parts, matches[path], served, assignment)
        # Only by the file's own name, since a folder named after a group may be a tutor's.
        name = written(parts[-1], assignment)
        is_telling = len(name) > 2 and not name.isdigit()  # Not as in 1.ipynb or a.ipynb.
        if roster and is_telling and not any(match.person for match in matches[path]):
            found[path] = group_called(roster, name) or found[path]

    for file in (file for file in files if file.assigned):
        person = roster.by_id(file.student) if roster else None
        sender = senders.get(file.path)
        if sender and same_id(sender.id) != same_id(file.student):
            sender = None  # A reply under the file's name would reach somebody else.
        group = group_called(roster, file.student) if roster and not person else None
        found[file.path] = group or Owner(file.student, [person] if person else [], sender)
    return found


def parts_of(path: str) -> tuple[str, ...]:
    """The names of a path's folders and file, without their endings."""
    ending = rf"{NOTEBOOK.pattern}|{DOCUMENT.pattern}|\.zip$"
    return tuple(re.sub(ending, "", part, flags=re.I) or part for part in path.split("/"))


def _senders(files: list[Submission], roster: Roster | None, assignment: str) -> dict[str, Sender]:
    """Names like hw_1_2_ann, or ann_1_2_x beside bob_1_2_x, only look like Canvas's."""
    enrolled = roster.people if roster and roster.site == CANVAS else {}
    senders = {file.path: found for file in files if (found := sites.sender(file.path, enrolled))}
    names, uploads = defaultdict(set), defaultdict(set)
    for sender in senders.values():
        names[sender.id].add(sender.name)
        uploads[sender.id, sender.upload].add(sender.name)

    def is_real(sender: Sender) -> bool:
        if not sender.upload:
            return True
        if sender.id in enrolled:
            return len(uploads[sender.id, sender.upload]) == 1
        likely = telling(sender.name, assignment) or sites.has_real_numbers(sender)
        return len(names[sender.id]) == 1 and bool(likely)

    return {path: sender for path, sender in senders.items() if is_real(sender)}


def _on_site(sender: Sender, roster: Roster | None, names: Names) -> Owner:
    owner = Owner(sender.id, sender=sender)
    if roster is None:
        return owner
    person = roster.by_id(sender.id) if roster.site == sender.site else None
    if person and _goes_by(person, sender):
        owner.people = [person]
        return owner
    if group := group_called(roster, sender.name):
        group.sender = sender
        return group
    match = names.find(sender.name)
    if roster.site == NO_SITE:  # It has none of the site's ids, so only the name can tell.
        if match.person and not match.possible:
            owner.people = [match.person]
        else:
            owner.possible = list(filter(None, [match.person, *match.possible]))
        return owner
    if person and sender.site == CANVAS and not match.person:
        owner.people, owner.group = [person], sender.name  # The export does not say who else.
        return owner
    possible = {p.id: p for p in [match.person, person] if p}
    owner.possible = list(possible.values())
    return owner


def group_called(roster: Roster, group: str) -> Owner | None:
    """The one group in the roster's Group column that has this name."""
    letters = "".join(words(group))
    grouped = [person for person in roster.people.values() if person.group]
    spellings = {name for name in {p.group for p in grouped} if "".join(words(name)) == letters}
    if len(spellings) != 1:
        return None
    (name,) = spellings
    return Owner(name, [person for person in grouped if person.group == name], group=name)


def _goes_by(person: Person, sender: Sender) -> bool:
    """Whether the name in the download is this person's, and not a group's."""
    theirs, given = words(person.name), words(sender.name)
    if not theirs or not given:
        return True  # Blind marking.
    if sender.site == MOODLE:  # Older versions put the group's name before the student's.
        return set(theirs) <= set(given) or sorted("".join(theirs)) == sorted("".join(given))
    run_together = "".join(given)
    if sorted("".join(theirs)) == sorted(run_together):
        return True
    named_like_group = person.group and "".join(words(person.group)) == run_together
    return not named_like_group and any(len(w) >= 3 and w in run_together for w in theirs)


def _label(
    parts: tuple[str, ...], inside: dict[tuple[str, ...], list[str]], assignment: str
) -> str:
    """A folder or zip is one student's if it holds a few notebooks that are named alike."""
    for depth, part in enumerate(parts, start=1):
        names = inside[parts[:depth]]
        alike = len(set(names) - {""}) <= 1 and len(names) <= _MOST_ATTEMPTS
        if alike and telling(part, assignment):
            return "/".join(p for p in parts[:depth] if telling(p, assignment))
    return "/".join(parts)


def _by_name(
    label: str, parts: tuple[str, ...], matches: list[Match], served: set[str], assignment: str
) -> Owner:
    sure = {m.person.id: (part, m) for part, m in zip(parts, matches, strict=True) if m.person}
    if len(sure) == 1:
        ((part, match),) = sure.values()
        if match.person and all(rival.id in served for rival in match.possible):
            return Owner(written(part, assignment) or same_id(part), [match.person])
    possible = {p.id: p for match in matches for p in [match.person, *match.possible] if p}
    return Owner("/".join(parts) if sure else label, possible=list(possible.values()))
