"""What identifies a hand-out, and what questions it asks."""

import json
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coursework import CourseworkError

MASTERS = Path(__file__).parents[1] / "masters"
HEADING = re.compile(r"## Question (\d+): (.+) \((written, )?(\d+) points?\)")
PLACEHOLDER = "_Type your answer here, replacing this text._"


def names() -> list[str]:
    """The assignments that have a master."""
    return sorted(path.stem for path in MASTERS.glob("*.md"))


@dataclass(frozen=True)
class Stamp:
    """Written into each notebook. Notebooks in students' hands depend on its wording."""

    name: str
    version: int
    seed: int

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}, seed {self.seed}"

    @staticmethod
    def find(text: str) -> "Stamp | None":
        found = re.search(r"([\w-]{1,80}), version (\d{1,6}), seed (\d{1,10})\b", text)
        return Stamp(found[1], int(found[2]), int(found[3])) if found else None


@dataclass
class Question:
    """``answer`` is the model answer and rubric of a written question, and empty otherwise."""

    name: str
    title: str
    points: int
    prompt: str
    answer: str = ""


@dataclass
class Outline:
    """It travels in the autograder archive, so the archive is all that grading needs."""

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

    @staticmethod
    def read(archive: Path) -> "Outline":
        try:
            with zipfile.ZipFile(archive) as files:
                return Outline.of(json.loads(files.read("outline.json")))
        except (zipfile.BadZipFile, KeyError, ValueError):
            raise CourseworkError(f"{archive} is not an autograder.zip made by assign.") from None
