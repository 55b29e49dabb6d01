"""Find each written answer in a notebook, even one whose cells were moved or deleted."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from coursework.handout.outline import PLACEHOLDER, Outline, Question

from .submissions import Cell, Submission, digest

NO_ANSWER = "none"
END = "end"
_CLOSING = re.compile(r"## Handing in\s*((Choose \*Kernel|Look over what).*?(\n\n|\Z))?", re.S)
_NUMBERED = re.compile(r"(#*)[\s*_]*(?:answer to )?(?:question|q) ?(\d{1,3})\b", re.I)
_SUMMARY = ("for question in [", "import checks\n\nchecks.summary(", "checks.summary(")
_MOVED = "This was not all under the question's heading. Check that it belongs here."
_HEADLESS = "The question's heading is missing, so this is the text of the section before."

_ABOVE = "This includes what stands just above the question's heading. Check that it belongs here."

# Cells that follow one another, with the name of the question above them.
_Run = tuple[str, list[Cell]]


@dataclass
class Answer:
    """``note`` tells the marker if the answer was not found in its place."""

    cells: list[Cell] = field(default_factory=list)
    note: str = ""

    @property
    def text(self) -> str:
        return "\n\n".join(cell.source for cell in self.cells)

    @property
    def fingerprint(self) -> str:
        """It starts with a letter, so that no spreadsheet takes it for a number."""
        pictures = [digest(picture) for cell in self.cells for picture in cell.pictures.values()]
        return "x" + digest(("".join(self.text.split()), pictures))[:8] if self.cells else NO_ANSWER

    def add(self, cells: list[Cell]) -> None:
        self.cells += [cell for cell in cells if cell.source or cell.pictures]


def written(cells: list[Cell], outline: Outline) -> dict[str, Answer]:
    """What the student wrote for each written question."""
    answers = {question.name: Answer() for question in outline.written}
    runs = _runs(cells, outline)
    lacking = list(answers)  # the questions whose own answer cell has not turned up
    strays: list[_Run] = []
    for place, run in runs:
        provided = run[0].for_answer
        if place in (lacking if provided else answers):
            answers[place].add(run)
            lacking = [name for name in lacking if not (provided and name == place)]
        elif provided:
            strays.append((place, run))
        elif place == END:  # Code down there mends an automatic answer.
            strays.append((place, [cell for cell in run if cell.kind != "code"]))

    for place, run in strays:
        empty = [name for name, answer in answers.items() if not answer.cells]
        if run and run[0].for_answer and (homes := [name for name in empty if name in lacking]):
            lacking.remove(homes[0])
            homes = homes[:1]
        else:  # It was split from the cell above; or it is loose, and might answer any of these.
            homes = [place] if place in answers else empty or [*answers][-1:]
        for name in homes:
            before = len(answers[name].cells)
            answers[name].add(run)
            if name != place and len(answers[name].cells) > before:
                answers[name].note = _MOVED

    # With neither its heading nor its tag, an answer can only lie in the section before.
    above: list[Cell] = []
    for name in (question.name for question in outline.questions):
        if own := [cell for place, run in runs if place == name for cell in run]:
            above = [cell for cell in own if cell.kind != "code"]
        elif name in lacking and not answers[name].cells:
            answers[name].add(above)
            answers[name].note = _HEADLESS

    # A new cell is easily made on the wrong side of a heading.
    for (previous, run), (place, _) in pairwise(runs):
        answer = answers.get(place)
        if (
            answer is not None
            and previous != place
            and (previous not in answers or not answer.cells)
        ):
            loose = [cell for cell in _closing_prose(run) if cell not in answer.cells]
            if loose:
                answer.cells[:0] = loose
                answer.note = _ABOVE
    return answers


def fingerprints(opened: Submission, outline: Outline) -> dict[str, str]:
    """Of each written answer, if the notebook is this assignment."""
    if opened.fault or not (opened.accepted or opened.belongs_to(outline)):
        return {}
    return {name: answer.fingerprint for name, answer in written(opened.cells, outline).items()}


def sections(cells: list[Cell], outline: Outline) -> list[tuple[str, Cell]]:
    """Each cell with the name of the question above it, and without the hand-out's headings."""
    place, placed = "", []
    for cell in cells:
        source = cell.source.strip()
        if closing := _CLOSING.match(source):
            place, source = END, source[closing.end() :]
        elif source.startswith(_SUMMARY):
            place, source = END, ""
        elif cell.kind != "code" and (question := _headed(source, place, outline)):
            # Some editors let a student type in this cell, between the lines of the question.
            asked = {line.strip() for line in question.prompt.splitlines()} - {""}
            lines = source.replace(question.prompt, "").splitlines()
            place, source = question.name, "\n".join(x for x in lines if x.strip() not in asked)
        placed.append((place, replace(cell, source=source.replace(PLACEHOLDER, "").strip())))
    return placed


def _headed(source: str, place: str, outline: Outline) -> Question | None:
    """An answer may well begin "Question 7 shows", so more than a number is asked for."""
    found = _NUMBERED.match(source)
    for question in outline.questions:
        if found and question.name == f"q{found[2]}":
            titled = found[1] and question.title in source.partition("\n")[0]
            return question if titled or (question.answer and (found[1] or place == END)) else None
    return None


def _closing_prose(run: list[Cell]) -> list[Cell]:
    """The words at the end of a run, after its heading, its provided cell and all real code."""
    found: list[Cell] = []
    for cell in reversed(run[1:]):
        lines = [line.strip() for line in cell.source.splitlines() if line.strip()]
        remarks = cell.source.startswith('"""') or all(line.startswith("#") for line in lines)
        if cell.kind == "code" and not remarks:
            break
        if cell.source or cell.pictures:
            found.insert(0, cell)
    return found


def _runs(cells: list[Cell], outline: Outline) -> list[_Run]:
    """The cells, cut at each heading and before each cell that was provided for an answer."""
    runs: list[_Run] = []
    for place, cell in sections(cells, outline):
        if not runs or place != runs[-1][0] or cell.for_answer:
            runs.append((place, []))
        runs[-1][1].append(cell)
    return runs
