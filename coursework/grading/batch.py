"""Run a class's notebooks: in parallel, resumably, and only those that are new."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from threading import Event

from coursework import Limits
from coursework.handout.archive import Handout
from coursework.intake.submissions import Submission, digest
from coursework.sheet import printable
from coursework.store import Store

from . import runtime, variants
from .choice import INHERITED
from .launchers import Launcher, Ordinary
from .process import CannotStart
from .result import NOT_GRADED, Result
from .scoring import Grader

_OURS = "2 "  # It starts the key of a result that this grader gave.


@dataclass
class Batch:
    """Grades notebooks of one folder.

    Attributes:
        numbers: for each student's id, the numbers that the roster has for them.
        uncontained: the paths of notebooks that the instructor has asked to run in ordinary Python.
    """

    store: Store
    handout: Handout
    limits: Limits
    numbers: Mapping[str, Sequence[str]]
    uncontained: Collection[str]
    _stop: Event = field(default_factory=Event)

    def run(self, notebooks: list[Submission], jobs: int) -> bool:
        """Give a result to each that has none that still holds. True if all now have one."""
        before = self._forget_outdated(notebooks)
        waiting = [one for one in notebooks if one.result is None]
        outline = self.handout.outline
        print(f"Grading {outline.stamp}: {len(waiting)} to do, {jobs} at a time.", flush=True)
        if not waiting:
            return True
        contained, pool = runtime.prepare(), ThreadPoolExecutor(jobs)
        try:
            work = {
                pool.submit(
                    self._grade, one, Ordinary() if one.path in self.uncontained else contained
                ): one
                for one in waiting
            }
            for number, done in enumerate(as_completed(work), start=1):
                result = done.result()
                score = f"{result.score:g}/{outline.maximum}" if result.ran else "no total"
                if result.referred:
                    score += f" until a person marks {' and '.join(result.referred)}"
                line = f"[{number}/{len(work)}] {work[done].path}: {score}, "
                print(printable(f"{line}{result.status}. {result.reason}".strip()), flush=True)
        except KeyboardInterrupt:
            print("\nInterrupted.", flush=True)
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
        _say_what_changed(before, waiting)
        return all(one.result for one in waiting)

    def _grade(self, one: Submission, launcher: Launcher) -> Result:
        grader = Grader(self.handout, launcher, self.limits, self._stop)
        try:
            result = grader.grade(self.store.opened(one).cells, self.numbers.get(one.student, ()))
        except CannotStart:
            raise
        except Exception as error:  # One notebook must not stop the class.
            return Result(NOT_GRADED, f"The grader failed on this notebook: {error!r}")
        if result.withheld:
            result.advice = (
                f"Read {one.path}. If you trust it with your files, give the same command with "
                f'--uncontained "{one.student}" to run it in ordinary Python.'
            )
        if isinstance(launcher, Ordinary):
            result.flags.append("It was run in ordinary Python, at your request.")
        if result.status != NOT_GRADED:
            one.result, one.graded_by = result, self._key(one, result)
            self.store.save_result(one)
        return result

    def _forget_outdated(self, notebooks: list[Submission]) -> dict[str, Result]:
        """Returns the results that no longer hold, by path."""
        outdated = [one for one in notebooks if one.result and not self._holds(one, one.result)]
        before = {one.path: one.result for one in outdated if one.result}
        with self.store.transaction():
            for one in outdated:
                one.result = None
                self.store.save_result(one)
        return before

    def _holds(self, one: Submission, result: Result) -> bool:
        if one.path in self.uncontained:
            return False
        if one.graded_by.startswith(_OURS):
            return one.graded_by == self._key(one, result)
        is_inherited = self.store.setting(INHERITED) == self.handout.digest
        return is_inherited and (result.status == "ok" or self.limits == Limits())

    def _key(self, one: Submission, result: Result) -> str:
        """All that a result depends on. New limits can change only one that they cut short."""
        code, numbers = self.store.opened(one).code, self.numbers.get(one.student, ())
        variant = variants.choose(code, numbers, len(self.handout.variants))
        limits = None if result.status == "ok" or result.withheld else self.limits
        return _OURS + digest((self.handout.digest, variant, limits))


def _say_what_changed(before: Mapping[str, Result], notebooks: list[Submission]) -> None:
    if not before:
        return
    lines = []
    for one in notebooks:
        old, new = before.get(one.path), one.result
        if old and new:
            moved = [
                f"question {name[1:]} from {old.points(name):g} to {new.points(name):g}"
                for name in old.checks | new.checks
                if old.points(name) != new.points(name)
            ]
            if old.status != new.status:
                moved.insert(0, f"from {old.status} to {new.status}")
            if moved:
                lines.append(printable(f"  {one.student}: {', '.join(moved)}."))
    print(f"Of {len(before)} graded again, {len(lines)} changed.", *lines, sep="\n")
