"""Before a hand-out is used: every variant can get full marks, and an untouched one gets none."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Event

from coursework import CourseworkError, Limits
from coursework.grading import process, runtime
from coursework.grading.result import Result
from coursework.grading.scoring import Grader
from coursework.intake.submissions import Cell, read_notebook
from coursework.marking import feedback

from . import notebooks
from .archive import Handout
from .master import Master
from .outline import DERIVATION, derivation_cell


def prove(master: Master, handout: Handout) -> None:
    """Raises CourseworkError, saying what fails. It grades just as ``grade`` will."""
    grader = Grader(handout, runtime.prepare(), Limits(), Event())
    solution, untouched = (
        read_notebook("", notebooks.notebook(master, handout, solved=solved).encode()).cells
        for solved in (True, False)
    )
    _refuse_free_points(master.name, grader.grade(untouched))
    count = len(handout.variants)
    jobs = min(process.default_jobs(Limits()), count)
    with ThreadPoolExecutor(jobs) as pool:
        try:
            shares = [range(first, count, jobs) for first in range(jobs)]
            for proof in [pool.submit(_solve, grader, solution, share) for share in shares]:
                proof.result()
        finally:
            grader.stop.set()


def _solve(grader: Grader, solution: Sequence[Cell], variants: Sequence[int]) -> None:
    """One worker serves them all, since starting it takes longer than a solution does."""
    outline = grader.handout.outline
    with process.started(grader.launcher, grader.limits, grader.stop) as worker:
        for variant in variants:
            cells = [_for_variant(cell, grader.handout, variant) for cell in solution]
            run = grader.run(worker, cells, variant)
            is_sound = not (run.stopped or any(one.message for one in run.outcomes.values()))
            result = grader.result(run, cells, variant)
            if is_sound and not result.errors and result.score == outline.maximum:
                continue
            lines = feedback.trouble(result)
            for question in outline.automatic:
                if failed := feedback.failures(result, question.name):
                    score = f"{result.points(question.name):g} of {question.points}"
                    lines += [f"Question {question.name[1:]}: {score}", *failed]
            lines += result.referred.values()
            fault = f"its own solution fails, on variant {variant}"
            raise CourseworkError("\n".join([f"Do not use {outline.stamp.name}: {fault}.", *lines]))


def _for_variant(cell: Cell, handout: Handout, variant: int) -> Cell:
    if cell.kind != "code" or not (found := DERIVATION.fullmatch(cell.source)):
        return cell
    task = handout.variants[variant].tasks[found["question"]]
    return replace(cell, source=derivation_cell(found["question"], task.lines))


def _refuse_free_points(name: str, result: Result) -> None:
    if result.score or result.status != "ok":
        earned = [f"{n:g} in question {q[1:]}" for q in result.checks if (n := result.points(q))]
        fault = f"earns points ({', '.join(earned)})" if earned else f"fails. {result.reason}"
        advice = "Look for a missing solution marker, or a hidden check that cannot fail."
        raise CourseworkError(f"Do not use {name}: untouched, it {fault}. {advice}")
