"""One file that was handed in: what it holds, and whether it belongs to this hand-out."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from coursework.grading.result import Result
from coursework.handout.outline import HEADING, Outline, Stamp

_LONGEST_TEXT = 5 * 10**6
_MOST_BRACKETS = 2 * 10**6  # Each may become a list, 30 times its size in the file.
_ANSWER_TAGS = ("otter_answer_cell", "lsq_answer")
# Colab keeps a pasted picture in the text itself, where Jupyter keeps an attachment.
_PASTED = re.compile(r"data:image/[\w+.-]+;base64,[\w+/=]+")


@dataclass
class Cell:
    """``for_answer`` is true of the cells that the hand-out provided for written answers.

    Attributes:
        pictures: a data address for each attachment's name.
        outputs: as the student saved them, unchecked.
    """

    kind: str
    source: str
    for_answer: bool = False
    pictures: dict[str, str] = field(default_factory=dict)
    outputs: Any = None


@dataclass
class Submission:
    """One version of one file that was handed in.

    Attributes:
        path: within the download.
        time: when it was last changed.
        digest: the name of our copy, if it is a notebook or a document.
        fault: why it cannot be read, if it should have held a notebook.
        source: the download.
        student: the id under which its marks are filed.
        document: whether it is a PDF or the like, for a marker to open.
        accepted: whether to grade it whatever its stamp says.
        chosen: whether the instructor said that this one counts.
        assigned: whether the instructor said whose it is.
        carried: whether it comes from a folder that kept its result but not its code.
        answers: each written answer's fingerprint, if it is this assignment.
        result: None until it has been run or refused.
        graded_by: stands for all that the result depends on.
        cells, metadata, stamp: the notebook's, once it is opened.
    """

    path: str
    time: float = 0
    digest: str = ""
    fault: str = ""
    source: str = ""
    student: str = ""
    document: bool = False
    accepted: bool = False
    chosen: bool = False
    assigned: bool = False
    carried: bool = False
    answers: dict[str, str] = field(default_factory=dict)
    result: Result | None = None
    graded_by: str = ""
    cells: list[Cell] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    stamp: Stamp | None = None

    @property
    def is_notebook(self) -> bool:
        """Whether it is one, or should have held one."""
        return bool(self.digest or self.fault) and not self.document

    @property
    def is_refused(self) -> bool:
        return self.result is not None and self.result.refused

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.kind == "code"]

    def belongs_to(self, outline: Outline) -> bool:
        """Whether it is this assignment: by its stamp, or failing that by its questions' titles."""
        if self.stamp:
            return self.stamp.name == outline.stamp.name
        titles = {found[2] for cell in self.cells if (found := HEADING.match(cell.source))}
        return 2 * sum(q.title in titles for q in outline.questions) > len(outline.questions)

    def refusal(self, outline: Outline) -> Result | None:
        """Why this hand-out's checks should not be run on it, if there is a reason."""
        theirs, ours = self.stamp, outline.stamp
        if self.fault:
            return Result("unreadable", self.fault)
        if theirs is None:
            unknown = Result("wrong assignment", "This notebook does not come from any hand-out.")
            return None if self.belongs_to(outline) else unknown
        if theirs.name != ours.name:
            return Result("wrong assignment", f"This is {theirs.name}, not {ours.name}.")
        if theirs.version != ours.version:
            advice = "If that is right, grade it with another --out."
            return Result("wrong version", f"This is {theirs}. {advice}")
        if theirs.seed != ours.seed:
            advice = f"If that is right, grade it with --seed {theirs.seed} and another --out."
            return Result("wrong seed", f"Its seed is {theirs.seed}, not {ours.seed}. {advice}")
        if theirs.edition and ours.edition and theirs.edition != ours.edition:
            fault = "It was handed out before or after a change to the data or the questions."
            return Result("wrong version", f"{fault} Grade it with another --out.")
        return None


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()


def read_notebook(name: str, data: bytes) -> Submission:
    """Only the cells' text has to be sound, so odd metadata or outputs do no harm."""
    if not data.strip():
        return Submission(name, fault="The file is empty.")
    if data.count(b"[") + data.count(b"{") > _MOST_BRACKETS:
        return Submission(name, fault="It has millions of brackets. Clear its outputs.")
    try:
        notebook = json.loads(data)
        cells = [_cell(cell) for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        return Submission(name, fault="The file is cut short, or is not a Jupyter notebook.")
    if sum(len(cell.source) for cell in cells) > _LONGEST_TEXT:
        return Submission(name, fault=f"It has over {_LONGEST_TEXT // 10**6} MB of text and code.")
    # Some editors drop metadata, so the first code cell repeats the stamp.
    stamps = [cell.source[:200] for cell in cells if cell.source.startswith("# Assignment ")]
    metadata = notebook["metadata"] if isinstance(notebook.get("metadata"), dict) else {}
    stamp = Stamp.find(f"{notebook.get('metadata')} {stamps}")
    return Submission(name, cells=cells, metadata=metadata, stamp=stamp)


def pictures_in(bundle: Any) -> list[str]:
    """The data address of each picture in a notebook's table of media types."""
    kinds = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
    found = bundle.items() if isinstance(bundle, dict) else ()
    return [f"data:{kind};base64,{joined(data)}" for kind, data in found if kind in kinds]


def joined(text: Any) -> str:
    """Notebooks store text either whole or as a list of lines."""
    return "".join(map(str, text)) if isinstance(text, list) else str(text)


def _cell(raw: Any) -> Cell:
    cell = Cell(raw["cell_type"], "".join(raw["source"]), outputs=raw.get("outputs"))
    cell.for_answer = any(tag in str(raw.get("metadata")) for tag in _ANSWER_TAGS)
    if isinstance(attachments := raw.get("attachments"), dict):
        cell.pictures = {name: a for name, one in attachments.items() for a in pictures_in(one)}

    def attach(found: re.Match[str]) -> str:
        name = f"pasted-{len(cell.pictures) + 1}"
        cell.pictures[name] = found[0]
        return f"attachment:{name}"

    if cell.kind != "code":
        cell.source = _PASTED.sub(attach, cell.source)
    return cell
