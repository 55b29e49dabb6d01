"""How Canvas and Moodle name the files in a bulk download, and the feedback that goes back."""

import re
from dataclasses import dataclass

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_|$)")
_CANVAS_FILE = r"_(?:(?P<upload>\d{1,20})_(?=.)|(?:text|link)\.html$)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})" + _CANVAS_FILE)
_CANVAS = re.compile(r"(?P<name>[\w-]+?)(?P<late>_LATE)?_(?P<id>\d+)" + _CANVAS_FILE)
# Otter names its zips like 1-derive_2027_03_14T..., which is not user 2027's file number 3.
_DATE = re.compile(r"20\d\d_\d\d?")


@dataclass(frozen=True)
class Sender:
    """Who sent a file, by its name.

    Attributes:
        reply: the name under which the site takes this student's feedback.
        upload: Canvas numbers its files in the order of their arrival.
    """

    id: str
    name: str
    reply: str
    late: bool = False
    upload: int = 0


def sender(path: str) -> Sender | None:
    """The student that a path names, in either site's way."""
    parts = re.split(r"[/\\]", path)
    for part in parts:
        if found := _MOODLE.match(part):
            name, number = found["name"], found["id"]
            return Sender(number, name, f"{name}_{number}_assignsubmission_file_feedback.txt")
    for part in parts:
        found = _ANONYMOUS.match(part) or _CANVAS.match(part)
        if found and not _DATE.fullmatch(f"{found['id']}_{found['upload']}"):
            reply = found[0].removesuffix(".html").removesuffix("_") + "_feedback.txt"
            late, upload = bool(found["late"]), int(found["upload"] or 0)
            return Sender(found["id"], found["name"], reply, late, upload)
    return None
