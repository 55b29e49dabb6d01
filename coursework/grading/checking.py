"""Run a notebook's cells in a worker, and its checks out here, where the student cannot reach."""

import functools
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any

import numpy as np

from coursework.handout.archive import Handout, load_reference
from coursework.handout.checks import compare
from coursework.handout.checks.calls import Caller
from coursework.handout.checks.cases import Check, fresh

from .process import Stopped
from .remote import Function, Python

_CHECKS_ONE = re.compile(r"""\b(?:checks|grader)\.check\(\s*["'](q\d+)["']""")
_CHECKS_ALL = re.compile(r"\bchecks\.summary\(|\bgrader\.check(?:_all\(|\(question\))")


@dataclass
class Outcome:
    """How one check went.

    Attributes:
        message: why it failed, or "".
        functions: those of its answers that are functions, and more than ``...``.
        lacked: what the code needed during the check, and did not find.
        calls_only: whether it failed on nothing but what those functions returned or raised.
    """

    check: Check
    message: str
    functions: list[str]
    lacked: set[str]
    calls_only: bool


@dataclass
class Run:
    """What came of running a notebook once.

    Attributes:
        outcomes: of each check that was reached, by its place in the hand-out.
        lacked: what the cells needed, and did not find.
        stopped: why it did not reach the end, if so, and ``place`` says where.
    """

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    lacked: set[str] = field(default_factory=set)
    stopped: Stopped | None = None
    place: str = "the first cell"

    @property
    def lost(self) -> list[Outcome]:
        """The hidden checks that failed."""
        return [one for one in self.outcomes.values() if one.message and one.check.points]


class Checker:
    """Marks one run of a notebook on one variant.

    A function counts as it stands at the end. Any other answer also counts if it was right when
    its question was first checked: the written questions ask for experiments, and those naturally
    use the same names again. The grader picks these two moments, so a loop cannot try every value.

    Args:
        replacements: right functions that stand in for the student's, in the order of the
            questions. A function's own checks may use only those before it.
        only: the places of the checks to run, if not all.
    """

    def __init__(
        self,
        python: Python,
        handout: Handout,
        variant: int,
        replacements: Mapping[str, Callable[..., Any]] | None = None,
        only: Sequence[int] | None = None,
    ) -> None:
        self._python, self._replacements = python, dict(replacements or {})
        places = range(len(handout.checks)) if only is None else only
        self._checks = {place: handout.checks[place] for place in places}
        self._data = handout.arrays(variant)
        self._reference = _reference(handout.reference, handout.variants[variant].seed, variant)
        caller = Caller(python.observe)
        self._tools = SimpleNamespace(
            **{name: getattr(compare, name) for name in ("numbers", "parts", "same")},
            same_in_secret=compare.same_in_secret,
            call=caller.call,
            call_in_little_memory=caller.call_in_little_memory,
            call_without_changes=caller.call_without_changes,
            load=functools.partial(fresh, self._data),
        )
        self._run = Run()
        self._first: dict[int, Outcome] = {}

    def run(self, cells: Sequence[str]) -> Run:
        """Checks are also run where the notebook has them, so a stop loses only the rest."""
        questions = list(dict.fromkeys(check.question for check in self._checks.values()))
        unasked, summed_up = list(questions), False
        try:
            for number, source in enumerate(cells, start=1):
                self._run_cell(source)
                due = [question for question in unasked if question in _CHECKS_ONE.findall(source)]
                if _CHECKS_ALL.search(source) and not summed_up and number < len(cells):
                    due, summed_up = questions, True
                for question in due:
                    self._check(question)
                unasked = [question for question in unasked if question not in due]
            self._run.place = "the final checks"
            for question in questions:
                self._check(question)
        except Stopped as stopped:
            self._run.stopped = stopped
        return self._run

    def _run_cell(self, source: str) -> None:
        first_line = source.strip().partition("\n")[0][:70]
        self._run.place = f"the cell that starts `{first_line}`"
        self._python.callable_back = self._replacements
        self._python.lacked.clear()
        if error := self._python.run(source):
            self._run.errors.append(f"In {self._run.place}: {error[:300]}")
        self._run.lacked |= self._python.lacked

    def _check(self, question: str) -> None:
        own = {place: c for place, c in self._checks.items() if c.question == question}
        names = dict.fromkeys(name for check in own.values() for name in check.answers)
        self._python.lacked.clear()
        answers = {name: self._python.get(name) for name in names}
        self._run.lacked |= self._python.lacked
        outcomes = {}
        for place, check in own.items():
            values = [answers[name] for name in check.answers]
            first = self._first.get(place)
            if first and not first.message and not all(map(callable, values)):
                outcomes[place] = first
            else:
                outcomes[place] = self._outcome(check, values)
        self._first = outcomes | self._first
        self._run.outcomes |= outcomes

    def _outcome(self, check: Check, values: list[Any]) -> Outcome:
        self._python.callable_back = {}
        for name, function in self._replacements.items():
            if name in check.answers:
                break
            self._python.callable_back[name] = function
        self._python.lacked.clear()
        names = {"checks": self._tools, "given": fresh(self._data)}
        if check.points:  # A visible check must also run in the hand-out, which has no reference.
            names["reference"] = self._reference
        with np.errstate(all="ignore"):
            message = check.failure(values, names)
        functions = [v.__name__ for v in values if isinstance(v, Function) and not v.blank]
        calls_only = all(map(callable, values)) and "NameError" not in message
        return Outcome(check, message, functions, set(self._python.lacked), calls_only)


@functools.lru_cache(maxsize=64)
def _reference(source: str, seed: int, variant: int) -> SimpleNamespace:
    """Students with the same variant share one, and so whatever it has worked out and kept."""
    return SimpleNamespace(**load_reference(source, seed, variant))
