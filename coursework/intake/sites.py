"""How Canvas and Moodle name the files in a bulk download, and the feedback that goes back."""

import re
from collections.abc import Container
from dataclasses import dataclass

CANVAS, MOODLE = "Canvas", "Moodle"
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_|$)")
_CANVAS_FILE = r"_(?:(?P<upload>\d{1,20})_(?=.)|(?:text|link)\.html$)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})" + _CANVAS_FILE)
_AFTER_NAME = re.compile(r"(?P<late>_LATE|(?<!_LATE))_(?P<id>\d+)" + _CANVAS_FILE)
# Canvas keeps a name's vowel signs, which Python does not count as letters.
_NAME = re.compile(r"(?:[\w-]|[^\x00-\x7f])+")
# Otter names its zips like 1-derive_2027_03_14T..., which is not user 2027's file number 3.
_DATE = re.compile(r"20\d\d_\d\d?")


@dataclass(frozen=True)
class Sender:
    """Who sent a file, by its name.

    Attributes:
        id, name: a student's. For a group, Moodle gives the group's id and name, and Canvas the
            group's name and one member's id.
        part: the part of the path that the site named.
        upload: Canvas numbers its files in the order of their arrival.
    """

    site: str
    id: str
    name: str
    part: str
    late: bool = False
    upload: int = 0


def sender(path: str, enrolled: Container[str] = ()) -> Sender | None:
    """The sender that a path names, in either site's way. ``enrolled`` has the roster's ids."""
    parts = re.split(r"[/\\]", path)
    for part in parts:
        if found := _MOODLE.match(part):
            return Sender(MOODLE, found["id"], found["name"], part)
    for part in parts:
        # A name may end in a number, as in team_1_101_5001_work, and a file's may start with one.
        if readings := _canvas_readings(part):
            return max(readings, key=lambda one: (one.id in enrolled, has_real_numbers(one)))
    return None


def has_real_numbers(one: Sender) -> bool:
    """Whether its numbers look like a site's, and not like those of a week or a team."""
    return len(one.id) >= 3 and not 0 < one.upload < 100


def _canvas_readings(part: str) -> list[Sender]:
    if found := _ANONYMOUS.match(part):
        matches = [("anon", found)]
    else:
        matches = []
        for end in range(1, len(part)):
            if (found := _AFTER_NAME.match(part, end)) and _NAME.fullmatch(part[:end]):
                matches.append((part[:end], found))
    return [
        Sender(CANVAS, found["id"], name, part, bool(found["late"]), int(found["upload"] or 0))
        for name, found in matches
        if not _DATE.fullmatch(f"{found['id']}_{found['upload']}")
    ]
