"""Check a typed derivation, line by line: read it, test it with numbers, then prove it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from . import report
from .lines import WRONG, Step, steps_of
from .reading.document import Document, read
from .reading.statements import Equation
from .reading.tokens import restored
from .scope import scope
from .tasks.task import Progress, Task

# Where text can be read in two ways, a line is not refuted if the other way would mend it.
_QUESTIONS = {
    "reach of /": "it matters how far a / reaches here. Put brackets round the divisor",
    "reach of ln": "it matters how far ln reaches here. Put brackets round its argument",
    "reach of d/d": "it matters how far the derivative reaches here. Put brackets round all of it",
    "after a let": "it is not clear whether this carries on from the let, or from above it",
}
_CONVENTIONS = ("jacobian", "leading minus")  # For these, whichever way fits is taken.


@dataclass(repr=False)
class Derivation:
    """What ``check_steps`` found. A notebook shows it line by line. It is true if ``solved``.

    Attributes:
        steps: one for each claim or premise, and for each place where the text is at fault.
        verdict: that of the first wrong line; failing that, "undecided" or "proved".
        message: the conclusion, in words.
        solved: whether every step is proved and, given a goal, they derive it.
    """

    steps: list[Step]
    verdict: str
    message: str
    solved: bool = False
    _report: dict[str, Any] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.solved

    def report(self) -> dict[str, Any]:
        """All that was found, as plain data."""
        return self._report

    def __repr__(self) -> str:
        return report.as_text(self._report)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/markdown": report.as_markdown(self._report), "text/plain": repr(self)}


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


def stages(
    text: str,
    *,
    given: str = "",
    start: str = "",
    goal: str = "",
    milestones: str = "",
    form: str = "",
) -> Iterator[dict[str, Any]]:
    """The reports after reading, testing and proving. Only the last loads sympy."""
    for result in _stages(text, Task.of(given, start, goal, milestones, form)):
        yield result.report()


def _stages(text: str, task: Task) -> Iterator[Derivation]:
    if not isinstance(text, str):
        raise TypeError("check_steps takes text in quotes.")
    if excess := _excess(text) or _excess("\n".join([*task.given, *task.quotes])):
        for stage in "read", "tested", "done":
            yield Derivation([], "unreadable", excess, False, report.refusal(stage, excess))
        return
    rows = [" ".join(row.splitlines()) for row in restored(text).split("\n")]
    check = _Check(rows, task, {})
    yield check.result("read")
    check.test()
    check = _fairest(check)
    yield check.result("tested")
    check.prove()
    yield check.result("done")


def _excess(text: str) -> str:
    if len(text) > 5000 or len(re.findall(r"=(?!>|[01]\})", text)) > 50:
        return "The text has more than 5,000 characters or 50 equals signs."
    if max(accumulate(((c in "([{") - (c in ")]}") for c in text), initial=0)) > 20:
        return "The text has more than 20 brackets open at once."
    return "A number has more than 100 digits." if re.search("[0-9]{101}", text) else ""


def _fairest(check: "_Check") -> "_Check":
    for key in (*_CONVENTIONS, *_QUESTIONS):
        wrong = next((step for step in check.steps if step.verdict in WRONG), None)
        if not wrong or key not in check.document.offered:
            continue
        other = _Check(check.rows, check.task, check.chosen | {key: check.document.offered[key][1]})
        other.test()
        if all(x.verdict in ("pending", "given") for x in other.steps if x.line <= wrong.line):
            if key in _CONVENTIONS:
                check = other
                continue
            for step in check.steps:
                same_line = [x.verdict for x in other.steps if x.line == step.line]
                if step.verdict in WRONG and not set(same_line) & set(WRONG):
                    step.verdict, step.counterexample = "undecided", None
                    step.message = f"Undecided: {_QUESTIONS[key]}."
    return check


class _Check:
    """One reading of a text, on its way through the stages."""

    def __init__(self, rows: list[str], task: Task, chosen: dict[str, str]) -> None:
        self.rows, self.task, self.chosen = rows, task, chosen
        self.document: Document = read(task.given, task.quotes, rows, chosen)
        document = self.document
        self.all = [x for reading in document.readings for x in steps_of(document, reading)]
        self.quoted = [steps_of(document, x) if x else [] for x in document.quotes]
        self._add_strays()
        self.progress: Progress | None = None
        self.premises: list[Step] = [step for step in self.all if step.verdict == "given"]

    @property
    def steps(self) -> list[Step]:
        return sorted((step for step in self.all if step.line), key=lambda step: step.line)

    def _add_strays(self) -> None:
        """An expression that no sign ties to any other may be a step with its = left out."""
        readings = [x for x in self.document.readings if isinstance(x.statement, Equation)]
        parents = {x.statement.continues for x in readings if isinstance(x.statement, Equation)}
        for k, reading in enumerate(readings):
            statement, term = reading.statement, reading.terms[0]
            is_lone = len(reading.terms) == 1 and not term.side.sign and statement not in parents
            if (
                is_lone
                and not statement.cues & {"words", "task"}
                and not term.fault
                and (k and "task" not in readings[k - 1].statement.cues or k == len(readings) - 1)
            ):
                line, why = (
                    self.document.line_of(statement.row),
                    "No = ties this to another line.",
                )
                step = Step("unreadable", why, line, "", "", statement.row, reading, term)
                step.unfinished = k == len(readings) - 1
                self.all.append(step)

    def test(self) -> None:
        from .argument import Argument

        start = next((x for x in self.quoted[0] if x.relation), None) if self.quoted else None
        argument = Argument(self.document, self.all, start)
        argument.follow()
        self.premises = argument.given
        self.premises += [x for x in self.all if x.verdict == "given" and not x.relation]

    def prove(self) -> None:
        from .verdict import proof
        from .work import Budget

        budget = Budget()
        for step in (x for x in self.all if x.verdict == "pending"):
            for attempt in step.attempts:
                step.verdict, step.message, _ = proof(attempt.claim, budget)
                if step.verdict == "proved":
                    step.message = f"{attempt.note} {step.message}".strip()
                    step.rests_on = attempt.rests_on
                    break
        if self.task.goal and not self._faults():
            from .tasks.progress import progress

            self.progress = progress(self.task, self.document, self.steps)

    def _faults(self) -> list[Step]:
        own = [step for step in self.all if not step.line]
        quoted = [step for steps in self.quoted for step in steps]
        return [x for x in own + quoted if x.verdict not in ("given", "pending", "proved")]

    def result(self, stage: str) -> Derivation:
        verdict, message, solved, culprit = self._conclusion(stage)
        data = report.report(self.document, self.steps, self.premises)
        data |= {"stage": stage, "verdict": verdict, "message": message, "solved": solved}
        data["first_wrong"] = culprit.line if culprit and culprit.verdict != "undecided" else None
        data["unfinished"] = message.startswith("Your turn")
        data["task"] = report.task(self.task, self.document, self.steps, self.progress)
        return Derivation(self.steps, verdict or "undecided", message, solved, data)

    def _conclusion(self, stage: str) -> tuple[str | None, str, bool, Step | None]:
        if faults := self._faults():
            why = f"The given, start or goal is at fault. {faults[0].message}"
            return faults[0].verdict, why, False, None
        steps = [step for step in self.steps if not step.unfinished]
        is_waiting = any(step.verdict == "pending" for step in steps)
        if wrong := [step for step in steps if step.verdict in (*WRONG, "unreadable")]:
            if stage == "read" and (is_waiting or wrong[0].verdict == "shapes"):
                return None, "", False, None
            return wrong[0].verdict, f"Line {wrong[0].line} is the first to mend.", False, wrong[0]
        if is_waiting or (
            stage != "done" and self.task.goal and any(x.verdict == "given" for x in steps)
        ):
            return None, "", False, None
        is_unfinished = len(steps) < len(self.steps)
        undecided = [step for step in steps if step.verdict == "undecided"]
        if undecided and not is_unfinished:
            return "undecided", f"Line {undecided[0].line} is undecided.", False, undecided[0]
        proved = [step for step in steps if step.verdict == "proved"]
        if is_unfinished or not proved:
            return "unreadable", "Your turn: write your steps, each with an =.", False, None
        if self.progress and self.progress.advice:
            return "proved", self.progress.advice, False, None
        sides = [side for step in proved if step.relation for side in step.relation.sides]
        praise = (
            "Derived: you got from the start to the goal."
            if self.task.goal
            else "Every step is proved."
        )
        under = " under the premises," if any(step.rests_on for step in proved) else ""
        return "proved", f"✓ {praise} That holds{under} {scope(*sides)}.", True, None
