"""One reading of a text, on its way through the three stages."""

from typing import NamedTuple

from . import report
from .lines import WRONG, Step, steps_of
from .reading.document import read
from .reading.statements import Equation
from .rendering import as_latex
from .scope import scope
from .tasks.task import Progress, Task
from .work import EFFORT, Budget

# Where text can be read in two ways, a line is not refuted if the other way would mend it.
_QUESTIONS = {
    "reach of /": "it matters how far a / reaches here. Put brackets round the divisor",
    "reach of ln": "it matters how far ln reaches here. Put brackets round its argument",
    "reach of d/d": "it matters how far the derivative reaches here. Put brackets round all of it",
    "d/d of a sum": "a derivative reaches only to the next + or -. Put brackets round all of it",
    "prime": "a prime is taken for a transpose. For a derivative, write d/dx",
    "after a let": "it is not clear whether this carries on from the let, or from above it",
}
_CONVENTIONS = ("jacobian", "leading minus")  # For these, whichever way fits is taken.
_YOUR_TURN = "Your turn: write a step to be checked, with an = in it."


class _Conclusion(NamedTuple):
    verdict: str | None
    message: str = ""
    first_wrong: int | None = None
    solved: bool = False


class Check:
    """``chosen`` settles the places where the text can be read in more than one way."""

    def __init__(self, rows: list[str], task: Task, chosen: dict[str, str]) -> None:
        self.rows, self.task, self.chosen = rows, task, chosen
        self.document = document = read(task.given, task.quotes, rows, chosen)
        self.all = [step for reading in document.readings for step in steps_of(document, reading)]
        self.quoted = [steps_of(document, quote) if quote else [] for quote in document.quotes]
        self.all += self._strays()
        self.steps = sorted((step for step in self.all if step.line), key=lambda step: step.line)
        self.premises = [step for step in self.all if step.verdict == "given"]
        self.progress = Progress("Not yet followed.", [None] * len(task.milestones))

    def _strays(self) -> list[Step]:
        """An expression that no sign ties to any other may be a step with its = left out."""
        typed = [x for x in self.document.readings if "task" not in x.statement.cues]
        equations = {x.statement: x for x in typed if isinstance(x.statement, Equation)}
        continued = {equation.continues for equation in equations}
        found = []
        for k, (equation, reading) in enumerate(equations.items()):
            (term, *others), is_last = reading.terms, k == len(equations) - 1
            if others or term.side.sign or term.fault or equation in continued:
                continue
            is_a_result = bool(equation.cues & {"so", "answer"})
            if is_a_result or ("words" not in equation.cues and (k or is_last)):
                line, why = self.document.line_of(equation.row), "No = ties this to another line."
                found.append(Step("unreadable", why, line, "", "", equation.row, reading, term))
                found[-1].unfinished = is_last and not is_a_result
        return found

    def tested(self) -> "Check":
        """This check after the numbers, or that of a reading which fits the text better."""
        self._test()
        for key in (*_CONVENTIONS, *_QUESTIONS):
            wrong = next((step for step in self.steps if step.verdict in WRONG), None)
            if not wrong or key not in self.document.offered or key in self.chosen:
                continue
            other = Check(self.rows, self.task, self.chosen | {key: self.document.offered[key][1]})
            other._test()
            so_far = [step for step in other.steps if step.line <= wrong.line]
            if any(step.verdict not in ("pending", "given") for step in so_far):
                continue
            if key in _CONVENTIONS:
                return other
            wrong_either_way = {step.line for step in other.steps if step.verdict in WRONG}
            for step in self.steps:
                if step.verdict in WRONG and step.line not in wrong_either_way:
                    step.verdict, step.message = "undecided", f"Undecided: {_QUESTIONS[key]}."
                    step.counterexample, step.slip = None, ""
        return self

    def _test(self) -> None:
        from .argument import Argument

        start = next((x for x in self.quoted[0] if x.relation), None) if self.quoted else None
        EFFORT.refill()
        argument = Argument(self.document, self.all, start)
        argument.follow()
        stated = [step for step in self.all if step.verdict == "given" and not step.relation]
        self.premises = argument.given + stated

    def prove(self) -> None:
        from .verdict import proof

        budget = Budget()
        for step in (x for x in self.all if x.verdict == "pending"):
            for attempt in step.attempts:
                step.verdict, step.message, _ = proof(attempt.claim, budget)
                if step.verdict == "proved":
                    step.message = " ".join(f"{attempt.note} {step.message}".split())
                    step.rests_on, step.inverses = attempt.rests_on, attempt.claim.inverses
                    break
        if self.task.goal and not self._faults_of_the_task():
            from .tasks.progress import progress

            EFFORT.refill()
            self.progress = progress(self.task, self.document, self.steps)

    def _faults_of_the_task(self) -> list[Step]:
        own = [step for steps in (self.all, *self.quoted) for step in steps if not step.line]
        return [step for step in own if step.verdict not in ("given", "pending", "proved")]

    def report(self, stage: str) -> report.Data:
        data = report.findings(self.document, self.steps, self.premises)
        data |= self._conclusion(stage)._asdict()
        data |= {"stage": stage, "latex": as_latex(data["lines"]), "task": None}
        data["unfinished"] = data["message"] == _YOUR_TURN
        if self.task.goal:
            data["task"] = report.exercise(self.task, self.document, self.steps, self.progress)
        return data

    def _conclusion(self, stage: str) -> _Conclusion:
        if faults := self._faults_of_the_task():
            why = f"The given, start or goal is at fault. {faults[0].message}"
            return _Conclusion(faults[0].verdict, why)
        steps = [step for step in self.steps if not step.unfinished]
        verdicts = {step.verdict for step in steps}
        if stage == "read" and verdicts & {"pending", "shapes", "given"}:
            return _Conclusion(None)
        if wrong := next((x for x in steps if x.verdict in (*WRONG, "unreadable")), None):
            return _Conclusion(
                wrong.verdict, f"Line {wrong.line} is the first to mend.", wrong.line
            )
        if "pending" in verdicts:
            return _Conclusion(None)
        if len(steps) < len(self.steps) or not verdicts & {"proved", "undecided"}:
            return _Conclusion("unreadable", _YOUR_TURN)
        if undecided := next((step for step in steps if step.verdict == "undecided"), None):
            return _Conclusion("undecided", f"Line {undecided.line} is undecided.")
        if self.task.goal and self.progress.advice:
            return _Conclusion("proved", self.progress.advice)
        proved = [step for step in steps if step.verdict == "proved"]
        covered = scope(*(side for step in proved if step.relation for side in step.relation.sides))
        if any(step.rests_on for step in proved):
            covered = f"under the premises, {covered}"
        if any("Needs" in step.message for step in proved):
            covered += ", given what its lines need"
        praise = "Derived: you reached the goal." if self.task.goal else "Every step is proved."
        return _Conclusion("proved", f"✓ {praise} That holds {covered}.", solved=True)
