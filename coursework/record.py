"""What a grading folder remembers from run to run, and how it is written to."""

import json
import shutil
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from pathlib import Path

from coursework.grading.runner import Result
from coursework.handout.outline import Outline
from coursework.intake.submissions import Submission, read_notebook

from . import CourseworkError

FORMAT = 1
STAMP, CLASS, ROSTER = "results/assignment.txt", "results/class.json", "results/roster.csv"
NOTEBOOKS = "results/notebooks"
_TOP = {"grades.csv", "students.csv", "marks.csv", "gradebook.csv", "return.zip", "mark.ipynb"}
_TOP |= {"written.md", "skipped.txt", "summary.txt"}


@dataclass
class File:
    """One version of one file that was handed in.

    Attributes:
        path: within the download.
        time: when it was last changed.
        digest: the name of our copy, if it is a notebook.
        fault: why it could not be opened, if it should have held a notebook.
        source: the download.
        student: the id, which stays once given, since marks are filed under it.
        accepted: whether to grade it whatever its stamp says.
        carried: its result, if it comes from a folder that kept no copy of the code.
    """

    path: str
    time: float = 0
    digest: str = ""
    fault: str = ""
    source: str = ""
    student: str = ""
    accepted: bool = False
    carried: Result | None = None

    @property
    def is_submission(self) -> bool:
        return bool(self.digest or self.fault)


@dataclass
class Student:
    """One row of students.csv, but for the written marks.

    Attributes:
        on_site: whether the id is a course site's.
        reply: the name of the feedback in return.zip.
        file, digest, result: of the submission that counts.
        answers: each written answer's fingerprint, if the notebook is this assignment.
        same_as: the id of a student with the same code.
    """

    id: str
    name: str
    result: Result
    on_site: bool = False
    reply: str = ""
    late: bool = False
    file: str = ""
    digest: str = ""
    others: list[str] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)
    same_as: str = ""


@dataclass
class Record:
    """``column`` is the roster's column for this assignment."""

    outline: Outline
    files: list[File]
    students: list[Student]
    column: str = ""


class Folder:
    """The output folder. A file that would change is first copied into ``earlier``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.earlier = path / "earlier" / datetime.now().strftime("%Y-%m-%d-%H%M%S-%f")

    def write(self, name: str, content: str | bytes, *, keep: bool = True) -> None:
        path = self.path / name
        data = content.encode(errors="replace") if isinstance(content, str) else content
        if path.exists() and path.read_bytes() == data:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(path.name + ".part")
        unfinished.write_bytes(data)
        if keep and path.exists() and not (self.earlier / name).exists():
            (self.earlier / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, self.earlier / name)
        unfinished.replace(path)

    def notebook(self, name: str, digest: str) -> Submission:
        return read_notebook(name, (self.path / NOTEBOOKS / digest).read_bytes())

    def save(self, record: Record) -> None:
        self.write(CLASS, json.dumps({"format": FORMAT} | asdict(record)), keep=False)

    def load(self) -> Record | None:
        if not (self.path / CLASS).exists():
            return None
        try:
            data = json.loads((self.path / CLASS).read_bytes())
            if data["format"] != FORMAT:
                raise CourseworkError(f"{self.path} was graded by a newer version of this project.")
            files = [
                File(**file | {"carried": file["carried"] and Result(**file["carried"])})
                for file in data["files"]
            ]
            students = [Student(**s | {"result": Result(**s["result"])}) for s in data["students"]]
            return Record(Outline.of(data["outline"]), files, students, data["column"])
        except (ValueError, KeyError, TypeError):
            advice = "Delete it and grade every download again; marks.csv will be kept."
            raise CourseworkError(f"{self.path / CLASS} is damaged. {advice}") from None


def is_ours(path: Path, out: Path) -> bool:
    """Whether ``grade`` wrote this file, into ``out`` or into an earlier grading folder."""
    for folder in path.parents:
        if folder == out or (folder / STAMP).exists():
            inside = path.relative_to(folder).parts
            theirs = path.suffix in (".ipynb", ".zip") and path.name not in _TOP
            return inside[0] in _TOP | {"results", "feedback", "earlier"} and not theirs
    return False


def merged(known: list[File], found: list[File]) -> list[File]:
    """All the files, old and new. Nothing is forgotten but the old name of a renamed file."""
    paths, sources = {file.path for file in found}, {file.source for file in found}
    notebooks = {(file.digest, file.time) for file in found if file.digest}
    notebooks -= {(file.digest, file.time) for file in known if file.path in paths}
    files = {
        (file.path, file.digest): file
        for file in known
        if not (file.carried and file.path in paths)
        and not (file.source in sources and (file.digest, file.time) in notebooks)
    }
    history = defaultdict(list)
    for file in known:
        history[file.path].append(file)
    for file in found:
        versions = history[file.path]
        # Within one download, what is there now is the latest, whatever its date.
        past = [o.time + 1 for o in versions if o.source == file.source and o.digest != file.digest]
        before = files.get((file.path, file.digest), file)
        student = versions[0].student if versions else ""
        time = max([before.time, *past])
        files[file.path, file.digest] = replace(
            before, time=time, student=student, fault=file.fault
        )
    return sorted(files.values(), key=lambda file: (file.path, -file.time))
