"""Run a reader's function on an exercise's cases, and say what is wrong with it."""

import copy
import inspect
import sys
import traceback
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lsq_exercises.catalogue import EXERCISES, Cases, Exercise, Function


@dataclass(repr=False, unsafe_hash=True)
class Feedback:
    """The verdict on one attempt. It is true if the attempt is right.

    Attributes:
        right: whether every case passed.
        message: what to tell the reader.
    """

    right: bool
    message: str
    _shown: bool = field(default=False, compare=False)

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        self._shown = True
        return self.message


def check(name: str, function: Function) -> Feedback:
    """Try ``function`` as an answer to the exercise called ``name``.

    A wrong or unfinished answer gets a message and no exception, so "Run All" carries on. The
    message shows a case that fails, with a hint if one known slip explains every result.
    """
    if name not in EXERCISES:
        raise ValueError(f"No exercise is called {name!r}. There are: {', '.join(EXERCISES)}.")
    if not callable(function):
        raise TypeError("Pass the function itself, without calling it: check(name, function).")
    feedback = _judge(EXERCISES[name], function)
    _show_after_cell(feedback)
    return feedback


def _show_after_cell(feedback: Feedback) -> None:
    """A notebook shows only a cell's last value, and the reader may add lines after the check."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None:
        return

    def show(_: object) -> None:
        shell.events.unregister("post_run_cell", show)
        if not feedback._shown:
            print(feedback)

    shell.events.register("post_run_cell", show)


def _judge(exercise: Exercise, function: Function) -> Feedback:
    cases = exercise.cases()
    got, wanted = _results(function, cases), _results(exercise.answer, cases)
    if all(result is None or result is ... for result in got):
        return Feedback(False, "Your turn: the function returns nothing yet.")
    for n, case in enumerate(cases):
        if not _same(got[n], wanted[n]):
            names = inspect.signature(exercise.answer).parameters
            lines = [
                f"✗ Not yet. {_hint(exercise, cases, got, wanted)}".strip(),
                f"On case {n + 1} of {len(cases)}, with",
                *(_show(f"  {name} = ", value) for name, value in zip(names, case, strict=True)),
                _outcome(function, got[n], wanted[n]),
            ]
            return Feedback(False, "\n".join(lines))
    if objection := exercise.objection(function):
        return Feedback(False, f"✗ Not yet. {objection}")
    return Feedback(True, f"✓ Right on all {len(cases)} cases.")


def _results(function: Function, cases: Cases) -> list[Any]:
    """For each case, an array of floats; or else what the function returned or raised."""
    results = []
    for case in cases:
        try:
            with np.errstate(all="ignore"):  # A NaN is reported once, not at every case.
                result = function(*copy.deepcopy(case))
        except Exception as error:
            result = error
        if not isinstance(result, str | None):  # numpy would make numbers of these.
            with suppress(TypeError, ValueError):
                result = np.asarray(result, dtype=float)
        results.append(result)
    return results


def _same(got: Any, other: Any) -> bool:
    if not (isinstance(got, np.ndarray) and isinstance(other, np.ndarray)):
        return type(got) is type(other)
    size = np.abs(other[np.isfinite(other)]).max(initial=1)
    return got.shape == other.shape and np.allclose(got, other, 0, 1e-7 * size, equal_nan=True)


def _hint(exercise: Exercise, cases: Cases, got: list[Any], wanted: list[Any]) -> str:
    explanations = {hint: _results(slip, cases) for hint, slip in exercise.slips.items()} | {
        "Your result is the transpose of the right one.": [right.T for right in wanted],
        "Your result has the wrong sign.": [np.asarray(-right) for right in wanted],
        "Your result is doubled.": [np.asarray(2 * right) for right in wanted],
        "Your result is halved.": [np.asarray(right / 2) for right in wanted],
    }
    return next((hint for hint, each in explanations.items() if all(map(_same, got, each))), "")


def _outcome(function: Function, got: Any, wanted: Any) -> str:
    if isinstance(got, Exception):
        file = getattr(getattr(function, "__code__", None), "co_filename", None)
        own = [frame for frame in traceback.extract_tb(got.__traceback__) if frame.filename == file]
        place = f"\nat line {own[-1].lineno}: {own[-1].line}" if own else ""
        return f"your function raised {type(got).__name__}: {got}{place}"
    if not isinstance(got, np.ndarray):
        return f"your function returned {got!r:.200}, but a number or an array is wanted."
    lines = [_show("your result is   ", got), _show("but it should be ", wanted)]
    if got.shape != wanted.shape:
        lines.append(f"Yours has shape {got.shape}, not {wanted.shape}.")
    elif not np.isfinite(got).all():
        lines.append("NaN or infinity comes from an overflow or a division by zero.")
    return "\n".join(lines)


def _show(label: str, value: Any) -> str:
    """``value`` after ``label``, whatever numpy's print options, and with no rounding noise."""
    array = np.asarray(value)
    noise = 1e-14 * np.abs(array[np.isfinite(array)]).max(initial=0)
    digits: Any = {"all": lambda x: f"{x if abs(x) > noise or x != x else 0:.8g}"}
    return label + np.array2string(
        array, 78, None, None, ", ", label, formatter=digits, threshold=60
    )
