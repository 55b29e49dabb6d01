"""What a problem is made of. Texts are Markdown with $...$ mathematics; hints are plain text."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np


@dataclass
class Part:
    """One thing to enter: a number, a row of numbers, a matrix or a choice.

    Attributes:
        label: what is asked for.
        answer: a number, an array (M,) or (M, K), or one of ``choices``.
        slips: maps a hint to the answer that its slip gives. Any that comes out right is dropped.
        choices: the options, if it is a choice.
        hint: for a wrong answer that no slip explains.
        columns: headings for an array's columns, in plain text.
        within: how far off an estimate may be.
    """

    label: str
    answer: Any
    slips: dict[str, Any] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    hint: str = ""
    columns: tuple[str, ...] = ()
    within: float = 0

    def __post_init__(self) -> None:
        if self.choices and self.answer not in self.choices:
            raise ValueError(f"{self.answer!r} is not among the choices for {self.label!r}.")
        self.slips = {
            hint: slip for hint, slip in self.slips.items() if not np.array_equal(slip, self.answer)
        }


@dataclass(frozen=True)
class Derivation:
    """A task for ``check_steps``, in its notation, with ``lines`` as the model answer."""

    given: str
    start: str
    goal: str
    milestones: tuple[str, ...]
    hint: str
    lines: str


@dataclass(frozen=True)
class Problem:
    """A question with its answers.

    Attributes:
        question: gives no answer away.
        parts: what is entered; none for a derivation.
        solution: worked with this problem's numbers.
        data: all that was drawn at random. The first entry is the points, or the error.
        derivation: what is derived, if anything.
    """

    question: str
    parts: tuple[Part, ...]
    solution: str
    data: dict[str, Any]
    derivation: Derivation | None = None

    @property
    def id(self) -> str:
        """What a reader's work is saved under. New wording leaves it as it is."""
        return _digest(*self.data.values())[:10]

    @property
    def public(self) -> bool:
        """Whether it may be on the site.

        Only the points or the error decide, so that no public problem of any family works through
        those of a private one.
        """
        subject = next(iter(self.data.values()))
        return int(_digest(subject), 16) % 2 == 0


def _digest(*values: Any) -> str:
    text = "|".join(" ".join(map(str, np.ravel(value))) for value in values)
    return hashlib.sha256(text.encode()).hexdigest()
