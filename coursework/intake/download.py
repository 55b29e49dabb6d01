"""List what a download holds, through folders and zips, within limits. It is never changed."""

import hashlib
import io
import os
import re
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from coursework import CourseworkError

from . import sites
from .submissions import Submission

MB = 10**6
MOST_FILES = 50_000
MOST_SUBMISSIONS = 10_000
MOST_BYTES = 20_000 * MB
LARGEST = 200 * 2**20
_DEEPEST = 3
# Some browsers add an ending of their own to a notebook.
NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.I)
DOCUMENT = re.compile(r"\.(pdf|docx?|odt|pages|html?|py|tex|png|jpe?g|heic|rar|7z|tar\.gz)$", re.I)
# What this release or an earlier one writes into a grading folder, and how one is known.
_WRITTEN = {"students.csv", "marks.csv", "gradebook.csv", "return.zip", "summary.txt", "results"}
_WRITTEN |= {"earlier", "grades.csv", "mark.ipynb", "written.md", "skipped.txt", "feedback"}
_GRADED = ("results/marks.sqlite", "results/assignment.txt")
# A student who zips the whole folder sends these back too.
_HANDED_OUT = re.compile(
    r"(^|/)(checks\.py|q\d+\.py|data\.npz|README\.md|requirements\.txt|\.OTTER_LOG)$|\.whl$"
)


def find(source: Path, out: Path, store: Path) -> list[Submission]:
    """Every file in ``source``, a folder, zip or notebook.

    Notebooks and documents are copied into ``store``. What lies in ``out`` is passed over.
    """
    reader = _Reader(store)
    if source.is_dir():
        found = reader.folder(source, out)
    elif _is_zip(source.name) and not sites.sender(source.name):
        reader.count(source.name, [(source.name, 0)])
        with source.open("rb") as stream:
            found = reader.members(source.name, stream, [_Room.of(source.stat().st_size)])
        if found and found[0].path == source.name:
            raise CourseworkError(f"{source}: {found[0].fault}")
        for file in found:  # The same names as if it had been unpacked.
            file.path = file.path.removeprefix(f"{source.name}/")
    else:
        found = reader.on_disk(source, source.name)
    for file in found:
        file.source = str(source)
    return sorted(found, key=lambda file: file.path)


@dataclass
class _Room:
    """What one zip may still unpack to. Real notebooks shrink to about a fifth, not a fiftieth."""

    left: int

    @staticmethod
    def of(packed: int) -> "_Room":
        return _Room(20 * MB + 50 * packed)


class _Reader:
    def __init__(self, store: Path) -> None:
        self.store = store
        self.files = self.submissions = self.bytes = 0

    def count(self, place: str, listing: list[tuple[str, int]]) -> None:
        """Refuse from the names and sizes alone, before any of these files is read."""
        self.files += len(listing)
        self.submissions += sum(_is_wanted(name) for name, _ in listing)
        self.bytes += sum(size for name, size in listing if _is_wanted(name))
        for used, limit, what in [
            (self.files, MOST_FILES, "files"),
            (self.submissions, MOST_SUBMISSIONS, "notebooks, zips and documents"),
            (self.bytes / MB, MOST_BYTES // MB, "MB of notebooks, zips and documents"),
        ]:
            if used > limit:
                raise CourseworkError(
                    f"At {place!r} the download passes the limit of {limit:,} {what}. "
                    "Take out what does not belong, or grade it in parts with the same --out."
                )

    def folder(self, folder: Path, out: Path) -> list[Submission]:
        found: list[Submission] = []
        listed: list[Path] = []

        def name(path: Path) -> str:
            return path.relative_to(folder).as_posix()

        def unlisted(error: OSError) -> None:
            fault = f"The folder cannot be opened: {error.strerror}."
            found.append(Submission(name(Path(error.filename)), fault=fault))

        for parent, folders, files in os.walk(folder, onerror=unlisted):
            here = Path(parent)
            folders[:] = [inner for inner in folders if not _is_litter(inner)]
            links = [inner for inner in folders if (here / inner).is_symlink()]
            paths = [here / file for file in [*files, *links] if not _is_litter(file)]
            paths = [path for path in paths if not _is_ours(path, out)]
            self.count(parent, [(p.name, p.stat().st_size if p.is_file() else 0) for p in paths])
            listed += paths
        return found + [file for path in listed for file in self.on_disk(path, name(path))]

    def on_disk(self, path: Path, name: str) -> list[Submission]:
        if not _is_wanted(name) or not path.is_file():
            return [Submission(name)]
        try:
            status = path.stat()
            if status.st_size > LARGEST and not _is_zip(name):
                return [_unread(name, 0, f"The file is over {LARGEST // 2**20} MB.")]
            with path.open("rb") as stream:
                return self.read(name, stream, status.st_size, status.st_mtime, [])
        except OSError as error:
            return [_unread(name, 0, f"It cannot be opened: {error.strerror}.")]

    def read(
        self, name: str, stream: IO[bytes], size: int, when: float, rooms: list[_Room]
    ) -> list[Submission]:
        if not _is_zip(name):
            data = stream.read()
            digest = hashlib.sha256(data).hexdigest()[:32]
            if not (self.store / digest).exists():
                (self.store / digest).write_bytes(data)
            return [Submission(name, when, digest, document=_is_document(name))]
        if len(rooms) == _DEEPEST:
            return [Submission(name, when, fault="The zip lies inside too many other zips.")]
        inside = self.members(name, stream, [*rooms, _Room.of(size)])
        inside = [file for file in inside if not _HANDED_OUT.search(file.path)]
        if all(sites.sender(file.path) == sites.sender(name) for file in inside):
            notebooks = [file for file in inside if file.is_notebook]
            if not notebooks and not any(file.document for file in inside):
                inside.append(Submission(name, when, fault="The zip holds no notebook."))
            elif len(notebooks) == 1:
                notebooks[0].path, notebooks[0].time = name, when
        return inside

    def members(self, name: str, stream: IO[bytes], rooms: list[_Room]) -> list[Submission]:
        """``rooms`` has this zip's own, after those of the zips around it."""
        try:
            archive = zipfile.ZipFile(stream)
        except Exception as error:
            return [Submission(name, fault=_damaged(error))]
        entries = {
            entry.filename: entry
            for entry in archive.infolist()
            if entry.filename[-1:] not in "/"
            and not any(map(_is_litter, PurePosixPath(entry.filename).parts))
        }
        self.count(
            name, [(inner, min(e.file_size, rooms[-1].left)) for inner, e in entries.items()]
        )
        # Smallest first, so that if room runs out it is the giants that go unread.
        ordered = sorted(entries.values(), key=lambda entry: entry.file_size)
        return [file for entry in ordered for file in self.member(name, archive, entry, rooms)]

    def member(
        self, outer: str, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, rooms: list[_Room]
    ) -> list[Submission]:
        name, size = f"{outer}/{entry.filename}", entry.file_size
        when = time.mktime((*entry.date_time, 0, 0, -1))
        if not _is_wanted(name):
            return [Submission(name, when)]
        if size > min(LARGEST, *(room.left for room in rooms)):
            fault = (
                f"It unpacks to {size / MB:,.1f} MB, which takes its zip past the limit on size."
            )
            return [_unread(name, when, fault)]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python cannot limit what the other methods unpack.
            return [_unread(name, when, "It is compressed in an unusual way. Unpack it first.")]
        for room in rooms:
            room.left -= size
        try:
            with archive.open(entry) as stream:
                data = stream.read(size + 1)
        except Exception as error:  # zipfile passes on whatever its decompressor raises.
            return [_unread(name, when, _damaged(error))]
        return self.read(name, io.BytesIO(data), size, when, rooms)


def _unread(name: str, when: float, fault: str) -> Submission:
    return Submission(name, when, fault=fault, document=_is_document(name))


def _is_ours(path: Path, out: Path) -> bool:
    """Whether ``grade`` wrote this file, into ``out`` or into another grading folder."""
    for folder in path.parents:
        if folder == out or any((folder / sign).exists() for sign in _GRADED):
            top, *below = path.relative_to(folder).parts
            # The instructor may well keep a download in a folder called results.
            theirs = below and NOTEBOOK.search(path.name) and path.name not in _WRITTEN
            return top in _WRITTEN and not theirs
    return False


def _damaged(error: Exception) -> str:
    return f"The zip is cut short, damaged or locked: {error}."


def _is_litter(name: str) -> bool:
    litter = ("__MACOSX", "__pycache__", ".ipynb_checkpoints", ".DS_Store", ".git")
    return name in litter or name in (".venv", "site-packages") or name.startswith("._")


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_document(name: str) -> bool:
    return bool(DOCUMENT.search(name)) and not _HANDED_OUT.search(name)


def _is_wanted(name: str) -> bool:
    return bool(NOTEBOOK.search(name)) or _is_zip(name) or _is_document(name)
