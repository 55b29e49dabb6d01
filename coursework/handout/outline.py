"""What identifies a hand-out, and what questions it asks."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MASTERS = Path(__file__).parents[1] / "masters"
HEADING = re.compile(r"## Question (\d+): (.+) \((written, )?(\d+) points?\)")
PLACEHOLDER = "_Type your answer here, replacing this text._"

# The text in a derivation's cell, and the question. Editors reflow the call and change its quotes.
DERIVATION = re.compile(
    r"""check_steps\(\s*[rR]?(?P<quotes>"{3}|'{3})(?P<text>(?:(?!(?P=quotes)).)*+)(?P=quotes)"""
    r"""\s*,\s*given\s*=\s*checks\.premises\(\s*["'](?P<question>q\d+)["']\s*\)[\s,]*\)""",
    re.S,
)


def derivation_cell(question: str, text: str) -> str:
    """Notebooks in students' hands, and the assignment page, depend on this form."""
    return f'check_steps(r"""\n{text}\n""", given=checks.premises("{question}"))'


def names() -> list[str]:
    """The assignments that have a master."""
    return sorted(path.stem for path in MASTERS.glob("*.md"))


@dataclass(frozen=True)
class Stamp:
    """Written into each notebook. Notebooks in students' hands depend on its wording.

    ``edition`` is a digest of the data and the tasks. It tells two hand-outs apart if a master
    was changed and kept its version. Hand-outs made with otter have none.
    """

    name: str
    version: int
    seed: int
    edition: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}, seed {self.seed}"

    @staticmethod
    def find(text: str) -> "Stamp | None":
        found = re.search(r"([\w-]{1,80}), version (\d{1,6}), seed (\d{1,10})\b", text)
        if not found:
            return None
        edition = re.search(r"\(edition ([0-9a-f]{8})\)", text)
        return Stamp(found[1], int(found[2]), int(found[3]), edition[1] if edition else "")


@dataclass
class Question:
    """``answer`` is the model answer and rubric of a written question, and empty otherwise."""

    name: str
    title: str
    points: int
    prompt: str
    answer: str = ""
    derivation: bool = False


@dataclass
class Outline:
    """The questions, as every variant has them. A model answer here is that of variant 0."""

    stamp: Stamp
    questions: list[Question]

    @property
    def automatic(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.answer]

    @property
    def maximum(self) -> int:
        """The automatic points."""
        return sum(question.points for question in self.automatic)

    @property
    def total(self) -> int:
        return sum(question.points for question in self.questions)

    @staticmethod
    def of(data: dict[str, Any]) -> "Outline":
        return Outline(Stamp(**data["stamp"]), [Question(**q) for q in data["questions"]])
