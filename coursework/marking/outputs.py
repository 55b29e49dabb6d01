"""Read marks.csv back, and write the files that follow from the store."""

import hashlib
import shutil
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from coursework import CourseworkError
from coursework.sheet import printable, read_text
from coursework.store import Store

from . import gradebook, returned, summary
from .marks import Marks
from .marks_csv import MarksSheet
from .sheet_edits import NAME
from .totals import Standing, class_of, standings

_NO_LONGER_WRITTEN = ("grades.csv", "feedback", "written.md", "skipped.txt", "mark.ipynb")


def read_marks(marks: Marks, class_: list[Standing], copy: Store | None = None) -> MarksSheet:
    """Record what was changed in the marks.csv of ``copy``, or else of the store's own."""
    path = (copy or marks.store).path / NAME
    sheet = MarksSheet(read_text(path) if path.exists() else None, str(path), marks, class_)
    sheet.read_back(copy)
    return sheet


def write_all(store: Store) -> str:
    """Bring every file up to date, and return the summary."""
    with FileLock(store.path / "results" / "marks.lock"):
        writer, outline, roster, marks = _Writer(store), store.outline, store.roster, Marks(store)
        class_ = standings(class_of(store), outline, marks)
        sheet = _renew_marks(writer, marks, class_)
        copies = summary.copies_in(store, class_)

        said = [*summary.hardest(outline, class_), ""]
        said += summary.progress(class_, copies, roster is not None)
        said += _loose_ends(store, sheet, marks, class_)
        if roster:
            text, remarks = gradebook.filled(roster, class_)
            writer.write("gradebook.csv", text)
            said += remarks
        writer.write("students.csv", summary.table(outline, class_, copies, roster is not None))
        returned.write_zip(writer.draft("return.zip"), store, class_)
        writer.finish("return.zip")
        text = "".join(printable(line) + "\n" for line in said)
        writer.write("summary.txt", text)
    if writer.earlier.exists():
        text += f"The files that you had changed are kept in {writer.earlier}\n"
    if writer.locked:
        names = ", ".join(writer.locked)
        raise CourseworkError(f"{text}\nNOT UP TO DATE: {names}. Close it, and do this again.")
    return text


class _Writer:
    """Replaces a file all at once. One that is not as we left it is first copied to ``earlier``."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.earlier = store.path / "earlier" / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")
        self.locked: list[str] = []

    def draft(self, name: str) -> Path:
        return self.store.path / "results" / f"{name}.part"

    def write(self, name: str, text: str) -> None:
        self.draft(name).write_bytes(text.encode(errors="replace"))
        self.finish(name)

    def finish(self, name: str) -> None:
        path, new = self.store.path / name, _digest(self.draft(name))
        old = _digest(path)
        try:
            if old not in (None, new, self.store.setting(f"wrote {name}")):
                self.earlier.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, self.earlier / name)
            if old != new:
                self.draft(name).replace(path)
            self.store.set(f"wrote {name}", new)
        except PermissionError:  # On Windows, a spreadsheet holds its file.
            self.locked.append(name)
        self.draft(name).unlink(missing_ok=True)


def _renew_marks(writer: _Writer, marks: Marks, class_: list[Standing]) -> MarksSheet:
    while True:  # until nobody has saved the file between our reading and our writing
        before = _digest(marks.store.path / NAME)
        sheet = read_marks(marks, class_)
        text = sheet.text()
        if _digest(marks.store.path / NAME) == before:
            writer.write(NAME, text)
            return sheet


def _loose_ends(store: Store, sheet: MarksSheet, marks: Marks, class_: list[Standing]) -> list[str]:
    said = []
    if sheet.unclaimed:
        rows = "; ".join(map(str, sheet.unclaimed))
        said.append(f"Marks for no known student and question are kept, not counted: rows {rows}.")
    if sheet.restored:
        rows = "; ".join(f"{student}, {question}" for student, question in sheet.restored[:10])
        more = " and more" if len(sheet.restored) > 10 else ""
        said.append(f"Marks whose rows were missing from {NAME} still count: {rows}{more}.")
        said.append("  To take a mark away, empty its points.")
    ids = {standing.student.id for standing in class_}
    gone = {s for s, q in marks.marked() if s not in ids and marks.get(s, q).points is not None}
    if gone:
        said.append(f"Marks for ids that are not in the class are kept: {'; '.join(sorted(gone))}.")
    if stray := [file.path for file in store.submissions() if not file.student]:
        said.append(f"Skipped, as nobody's notebook or document: {'; '.join(stray)}.")
    if old := [name for name in _NO_LONGER_WRITTEN if (store.path / name).exists()]:
        said.append(f"From an earlier release, and no longer kept up to date: {', '.join(old)}.")
    return said


def _digest(path: Path) -> str | None:
    if not path.exists():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
