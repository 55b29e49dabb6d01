"""What became of one submission. A grading folder stores it, so every field is plain data."""

from dataclasses import dataclass, field
from typing import Any

NOT_GRADED = "not graded"
NEEDS_PACKAGE, NEEDS_64_BITS = "needs a package", "32-bit integers"


@dataclass
class Result:
    """The automatic marks, and all that a student or a marker should be told about them.

    Attributes:
        status: "ok", or a word or two for what went wrong.
        reason: the same in a sentence.
        checks: for each question reached, its checks' about, points, passed and message.
        errors: a line for each cell that raised an exception.
        notes: for the student and the marker.
        flags: for the instructor alone. The total stands.
        advice: what the instructor can do about the status.
        referred: for each derivation that a person must mark: why, for the marker alone, and
            after a blank line the checker's findings.
        model_answers: for each question that has one, in this student's numbers.
        variant: the one that was marked, if the hand-out has several.
    """

    status: str
    reason: str = ""
    checks: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    advice: str = ""
    referred: dict[str, str] = field(default_factory=dict)
    model_answers: dict[str, str] = field(default_factory=dict)
    variant: int | None = None

    @property
    def ran(self) -> bool:
        """Whether the notebook was run, so that its score means something."""
        return self.status in ("ok", "timeout", "out of memory", "crashed")

    @property
    def withheld(self) -> bool:
        """Whether it lost points that ordinary Python might give, and so has no total."""
        return self.status in (NEEDS_PACKAGE, NEEDS_64_BITS)

    @property
    def refused(self) -> bool:
        return not (self.ran or self.withheld or self.status == NOT_GRADED)

    def points(self, question: str) -> float:
        checks = self.checks.get(question, [])
        earned: float = sum(check["points"] for check in checks if check["passed"])
        return earned

    @property
    def score(self) -> float:
        return sum(map(self.points, self.checks))
