"""From one notebook to its result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from coursework import Limits
from coursework.handout.archive import Handout
from coursework.handout.outline import DERIVATION
from coursework.intake.submissions import Cell

from . import derivations, process, variants
from .checking import Checker, Run
from .launchers import Contained, Launcher, Ordinary
from .process import Stopped
from .remote import Python
from .result import NEEDS_64_BITS, NEEDS_PACKAGE, NOT_GRADED, Result
from .worker import INTEGERS

_DEFINITION = re.compile(r"\bdef +(\w+) *\(")


@dataclass(frozen=True)
class Grader:
    """Grades notebooks by one hand-out. Setting ``stop`` abandons those that are running."""

    handout: Handout
    launcher: Launcher
    limits: Limits
    stop: Event

    def grade(self, cells: Sequence[Cell], numbers: Sequence[str] = ()) -> Result:
        """``numbers`` are the student's on the roster. It may raise CannotStart."""
        variant, flags = variants.choose(_code(cells), numbers, len(self.handout.variants))
        try:
            with process.started(self.launcher, self.limits, self.stop) as worker:
                run = self.run(worker, cells, variant)
            result = self.result(run, cells, variant)
        except Stopped as stopped:
            return Result(stopped.status, stopped.reason)
        result.flags = flags + result.flags
        return result

    def run(self, worker: process.Process, cells: Sequence[Cell], variant: int) -> Run:
        """Run a notebook. Only for the master's own notebooks may one worker serve twice."""
        run = Checker(self._begin(worker, variant), self.handout, variant).run(_code(cells))
        if run.stopped and run.stopped.status == NOT_GRADED:
            raise run.stopped
        return run

    def result(self, run: Run, cells: Sequence[Cell], variant: int) -> Result:
        """The marks for a run, with those for the derivations."""
        result = Result("ok", errors=run.errors)
        if lacked := self._lacked(run):
            result.status = NEEDS_64_BITS if lacked == [INTEGERS] else NEEDS_PACKAGE
            result.reason = (
                f"It lost points after it needed {' and '.join(lacked)}, "
                "which the Python that marks it does not have."
            )
        elif run.stopped:
            result.status = run.stopped.status
            kept = "Only the questions checked before then have points."
            result.reason = f"{run.stopped.reason}, in {run.place}. {kept}"
        else:
            result.notes += self._charge_once(run, _code(cells), variant)
            if run.errors:
                result.reason = f"{len(run.errors)} of the cells raised an error; the others ran."
        # The code may well be right, so the instructor hears of these as well as the student.
        misplaced = _left_in_text(run, cells, self.handout.prose) + _out_of_order(run, cells)
        result.notes += misplaced
        result.flags += misplaced
        for _, outcome in sorted(run.outcomes.items()):
            check, message = outcome.check, outcome.message
            entry = {"about": check.about, "points": check.points, "passed": not message}
            result.checks.setdefault(check.question, []).append(entry | {"message": message})
        derivations.mark(result, cells, self.handout, variant)
        result.model_answers |= self.handout.variants[variant].answers
        if len(self.handout.variants) > 1:
            result.variant = variant
        return result

    def _begin(self, worker: process.Process, variant: int, replaced: Sequence[str] = ()) -> Python:
        python = Python(worker, self.handout.arrays(variant), replaced)
        worker.allow(self.limits.seconds)
        return python

    def _lacked(self, run: Run) -> list[str]:
        """What this Python is without, where that may be why a check failed."""
        if not isinstance(self.launcher, Contained):
            return []
        lacked = set()
        for outcome in run.lost:
            lacked |= outcome.lacked
            if not outcome.calls_only:
                lacked |= run.lacked
        return sorted(lacked)

    def _charge_once(self, run: Run, code: Sequence[str], variant: int) -> list[str]:
        """Give back what a slip in one function has cost elsewhere. Returns notes that say so.

        The notebook is run again, with the solution's functions standing in for those that failed.
        They run in a process of their own, and no check of a function is helped by its stand-in.
        """
        text = "\n".join(code)
        failed = dict.fromkeys(name for outcome in run.lost for name in outcome.functions)
        used = [name for name in failed if len(re.findall(rf"\b{name}\b", text)) > 1]
        if not (used and self.handout.solution):
            return []
        first = min(place for place, one in run.outcomes.items() if used[0] in one.functions)
        again = [
            place
            for place, one in run.outcomes.items()
            if place > first and one.message and used[0] not in one.functions
        ]
        if not any(self.handout.checks[place].points for place in again):
            return []
        with (
            process.started(Ordinary(), self.limits, self.stop) as trusted,
            process.started(self.launcher, self.limits, self.stop) as worker,
        ):
            solution = self._begin(trusted, variant)
            solution.run(f"import checks\ngiven = checks.load()\n{self.handout.solution}")
            right = {name: function for name in used if (function := solution.get(name))}
            python = self._begin(worker, variant, list(right))
            second = Checker(python, self.handout, variant, right, again).run(code)
        if second.stopped and second.stopped.status == NOT_GRADED:
            raise second.stopped
        regained = [one.check for one in second.outcomes.values() if not one.message]
        run.outcomes |= second.outcomes
        questions = dict.fromkeys(check.question[1:] for check in regained if check.points)
        if not questions:
            return []
        slips = [name for name in used if any(name in one.functions for one in run.lost)]
        return [
            f"A slip is charged once. So a right {' and a right '.join(slips)} stood in for yours "
            f"when the rest of your work was marked. That gave points in question "
            f"{', '.join(questions)}."
        ]


def _code(cells: Sequence[Cell]) -> list[str]:
    """A derivation is checked from its text, and so is not run."""
    return [DERIVATION.sub("None", cell.source) for cell in cells if cell.kind == "code"]


def _left_in_text(run: Run, cells: Sequence[Cell], prose: Sequence[str]) -> list[str]:
    """A note for each function that lost points, and is defined in a cell that is never run."""
    texts = [cell.source for cell in cells if cell.kind != "code" and cell.source not in prose]
    defined = set(_DEFINITION.findall("\n".join(texts)))
    notes = {}
    for outcome in run.outcomes.values():
        for name in defined.intersection(outcome.check.answers):
            if outcome.message and name not in outcome.functions:
                notes[name] = f"{name} is defined in a text cell, which is never run."
                outcome.message = notes[name]
    return list(notes.values())


def _out_of_order(run: Run, cells: Sequence[Cell]) -> list[str]:
    """A note for each function that a cell needed too early, if that may have cost points."""
    if all(outcome.calls_only for outcome in run.lost):
        return []
    missing = re.findall(r"NameError: name '(\w+)' is not defined", "\n".join(run.errors))
    defined = set(_DEFINITION.findall("\n".join(_code(cells))))
    return [
        f"{name} is used above the cell that defines it, and marking runs the cells from the top."
        for name in dict.fromkeys(missing)
        if name in defined
    ]
