"""Check a typed derivation, line by line: read it, test it with numbers, then prove it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from . import rendering
from .check import Check
from .identities import Checked
from .lines import Step
from .reading.tokens import restored
from .report import refusal
from .tasks.task import Task

_TYPESET = str.maketrans("~'*-", "\u0303ᵀ⋆−")


class Derivation:
    """What ``check_steps`` found. A notebook shows it line by line. It is true if ``solved``.

    Attributes:
        steps: one for each claim or premise, and for each place where the text is at fault.
        verdict: that of the first wrong line; failing that, "undecided" or "proved".
        message: the conclusion, in words.
        solved: whether every step is proved and, given a goal, they derive it.
    """

    def __init__(self, steps: list[Step], report: dict[str, Any]) -> None:
        self.steps, self._report = steps, report
        self.verdict: str = report["verdict"]
        self.message: str = report["message"]
        self.solved: bool = report["solved"]

    def __bool__(self) -> bool:
        return self.solved

    def checked(self, name: str = "") -> Checked:
        """Its conclusion, as ``check_equal`` shows an identity.

        Raises:
            AssertionError: it is not ``solved``.
        """
        if not self.solved:
            raise AssertionError(repr(self))
        premises = " and ".join(premise["text"] for premise in self._report["premises"])
        premises = premises.translate(_TYPESET)
        covered = self.message.partition("That holds ")[2].removesuffix(".")
        covered = covered.replace("under the premises", f"from {rendering.inert(premises)}")
        return Checked(name, self._report["conclusion"], covered)

    def report(self) -> dict[str, Any]:
        """All that was found, as plain data."""
        return self._report

    def __repr__(self) -> str:
        return rendering.as_text(self._report)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/markdown": rendering.as_markdown(self._report), "text/plain": repr(self)}


def check_steps(
    text: str,
    *,
    given: str = "",
    start: str = "",
    goal: str = "",
    milestones: str = "",
    form: str = "",
) -> Derivation:
    """Check a derivation typed as on paper. Bad text gets a verdict, not an exception.

    Args:
        text: the derivation, in the notation of the page "Check your own algebra".
        given: declarations, definitions and premises to read first.
        start: for an exercise, the first expression, or the equation to start from.
        goal: what must be reached, in more than one real step. An equation needs no start.
        milestones: lines that a derivation passes on its way, with " or " between alternatives.
        form: "exact" if only the goal as written will do.
    """
    *_, last = _stages(text, Task.of(given, start, goal, milestones, form))
    return last


def stages(text: str, **keywords: str) -> Iterator[dict[str, Any]]:
    """The reports of ``check_steps`` after reading, testing and proving, which loads sympy."""
    for result in _stages(text, Task.of(**keywords)):
        yield result.report()


def _stages(text: str, task: Task) -> Iterator[Derivation]:
    if not isinstance(text, str):
        raise TypeError("check_steps takes text in quotes.")
    if excess := _excess(text) or _excess("\n".join([*task.given, *task.quotes])):
        for stage in "read", "tested", "done":
            yield Derivation([], refusal(stage, excess))
        return
    rows = [" ".join(row.splitlines()) for row in restored(text).split("\n")]
    check = Check(rows, task, {})
    yield Derivation(check.steps, check.report("read"))
    check = check.tested()
    yield Derivation(check.steps, check.report("tested"))
    check.prove()
    yield Derivation(check.steps, check.report("done"))


def _excess(text: str) -> str:
    if len(text) > 5000 or len(re.findall(r"=(?!>|[01]\})", text)) > 50:
        return "The text has more than 5,000 characters or 50 equals signs."
    if max(accumulate(((c in "([{") - (c in ")]}") for c in text), initial=0)) > 20:
        return "The text has more than 20 brackets open at once."
    return "A number has more than 100 digits." if re.search("[0-9]{101}", text) else ""
