"""A hand-out as the grader needs it, and the zip that keeps it. docs/formats.md has the layout."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from .checks.cases import Check, unpack
from .outline import Outline

FORMAT = 2
CONTENTS, DATA = "handout.json", "data.npz"


@dataclass
class Task:
    """One variant's derivation. All but ``statement`` are in the checker's notation.

    Attributes:
        statement: Markdown that the student is shown.
        lines: the model answer.
    """

    start: str
    goal: str
    lines: str
    given: str = ""
    milestones: str = ""
    form: str = ""
    statement: str = ""


@dataclass
class Variant:
    """``answers`` has each written question's model answer, with this variant's numbers in it."""

    seed: int
    tasks: dict[str, Task] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)


@dataclass
class Handout:
    """Everything that decides a mark.

    Attributes:
        reference: the code of the module that hidden checks call ``reference``.
        data: every variant's arrays, as an .npz file.
        solution: the solution's imports and functions. Without them, a slip in one function is
            charged again in those that call it, as it was in hand-outs made with otter.
        prose: the text cells, by which the student's own are told from them.
    """

    outline: Outline
    checks: list[Check]
    reference: str
    variants: list[Variant]
    data: bytes
    solution: str = ""
    prose: list[str] = field(default_factory=list)

    def arrays(self, variant: int) -> dict[str, Any]:
        return unpack(self.data, variant)

    def edition(self) -> str:
        """A digest of what students are asked. Mending a check or a sentence does not change it."""
        asked: list[Any] = [(question.name, question.points) for question in self.outline.questions]
        for number, variant in enumerate(self.variants):
            asked += [(task.given, task.start) for task in variant.tasks.values()]
            for name, array in sorted(self.arrays(number).items()):
                if array.dtype.kind == "f":  # The last digits differ from machine to machine.
                    array = array.round(6) + 0.0
                asked.append((name, array.tolist()))
        return hashlib.sha256(repr(asked).encode()).hexdigest()[:8]

    @cached_property
    def digest(self) -> str:
        """It changes whenever a mark might."""
        return hashlib.sha256(self._contents().encode() + self.data).hexdigest()[:16]

    def to_zip(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            # An entry made from a ZipInfo has a fixed date, so the same hand-out is the same bytes.
            for name, content in [(CONTENTS, self._contents().encode()), (DATA, self.data)]:
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_LZMA)
        return file.getvalue()

    @staticmethod
    def of(contents: dict[str, Any], data: bytes) -> "Handout":
        """From the two files of its zip."""
        variants = [
            Variant(one["seed"], {q: Task(**t) for q, t in one["tasks"].items()}, one["answers"])
            for one in contents["variants"]
        ]
        return Handout(
            Outline.of(contents["outline"]),
            [Check(**check) for check in contents["checks"]],
            contents["reference"],
            variants,
            data,
            contents["solution"],
            contents["prose"],
        )

    def _contents(self) -> str:
        fields = asdict(self)
        del fields["data"]
        return json.dumps({"format": FORMAT} | fields, indent=1)


def load_reference(source: str, seed: int, variant: int) -> dict[str, Any]:
    """The names in one variant's module ``reference``."""
    names: dict[str, Any] = {"__name__": "reference", "SEED": seed, "VARIANT": variant}
    exec(compile(source, "reference", "exec"), names)
    return names
