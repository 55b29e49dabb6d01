"""What the assignment's checks are made of. Marking uses its own copy of this file."""

import copy
import dis
import functools
import inspect
import sys
import tracemalloc
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

_LIBRARIES = ("lsq_helpers", "sklearn")
_DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def load() -> SimpleNamespace:
    """A fresh copy of the assignment's data."""
    with np.load(Path(__file__).with_name("data.npz")) as arrays:
        return SimpleNamespace(**{name: arrays[name][()] for name in arrays})


def written(*functions: Callable[..., Any]) -> bool:
    """Whether each function has more in it than ``...``. If one has not, say so."""
    for function in functions:
        if {step.opname for step in dis.get_instructions(function)} <= _DOES_NOTHING:
            print(f"Write {function.__name__}, then run this cell again.")
            return False
    return True


def call(function: Any, *arguments: Any) -> Any:
    """Call a student's function on copies of the arguments, and see that it does its own work.

    It fails if code from lsq_helpers or scikit-learn runs during the call, under any alias,
    unless it is in one of the modules that the assignment lists in ``given.allowed``.
    """
    return _call(function, copy.deepcopy(arguments))


def _call(function: Any, arguments: Sequence[Any]) -> Any:
    assert callable(function), "The function is missing. Run its cell, and do not reuse its name."
    name = getattr(function, "__name__", "Your function")
    allowed = _allowed_modules()
    borrowed: list[str] = []
    entry: FrameType | None = None

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal entry
        if event == "return" and frame is entry:
            entry = None
        elif event == "call" and entry is None:
            module = str(frame.f_globals.get("__name__"))
            if module.partition(".")[0] in _LIBRARIES:
                entry = frame  # What a library function calls in turn is its own affair.
                # Importing a module is not using it.
                if module not in allowed and frame.f_code.co_name != "<module>":
                    borrowed.append(f"{module}.{frame.f_code.co_name}")

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*arguments)
    except (Exception, SystemExit) as error:
        singular = isinstance(error, np.linalg.LinAlgError)
        hint = " Does the matrix that you invert have an inverse here?" if singular else ""
        raise AssertionError(f"{name} raised {type(error).__name__}: {error}.{hint}") from error
    finally:
        sys.setprofile(previous)
        if borrowed:
            raise AssertionError(f"{name} calls {borrowed[0]}, but here the task is to write it.")
    assert result is not None and result is not ..., f"{name} returns nothing yet."
    return result


def call_in_little_memory(function: Any, X: Any, *arguments: Any) -> Any:
    """Like ``call``, but it also fails if an N by N matrix is made; N is ``len(X)``."""
    tracemalloc.start()
    try:
        result = call(function, X, *arguments)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 4 * len(X) ** 2, "You form an N by N matrix, though only its diagonal matters."
    return result


def call_without_changes(function: Any, *arguments: Any) -> Any:
    """Like ``call``, but it also fails if the function changes an argument."""
    copies = copy.deepcopy(arguments)
    result = _call(function, copies)
    names = [*inspect.signature(function).parameters, *["an argument"] * len(arguments)]
    for name, before, after in zip(names, arguments, copies, strict=False):
        assert callable(before) or np.array_equal(before, after), (
            f"Your function changes {name}, which belongs to its caller. Work on a copy."
        )
    return result


def summary(grader: Any, names: dict[str, Any], points: Mapping[str, int]) -> None:
    """A line for each question's checks, and their total. ``names`` are the notebook's."""
    passed = checked = complete = 0
    for question, worth in points.items():
        results = [one.passed for one in grader.check(question, names).test_case_results]
        advice = "" if all(results) else "  <- see the hints under that question"
        title = f"Question {question[1:]} ({worth} points):"
        print(f"{title:25}{sum(results)} of {len(results)} checks pass{advice}")
        passed, checked = passed + sum(results), checked + len(results)
        complete += worth * all(results)
    print(f"\nTotal: {passed} of {checked} checks pass.")
    print(f"Questions worth {complete} of {sum(points.values())} automatic points pass them all.")
    print("Marking uses other inputs, so this is a guide and not your score.")


def parts(result: Any, number: int) -> Sequence[Any]:
    """The values of a function that should return ``number`` of them."""
    assert isinstance(result, tuple | list) and len(result) == number, f"Return {number} values."
    return result


def numbers(got: Any) -> Any:
    """An answer as an array of floats."""
    assert got is not None and got is not ..., "There is no answer yet."
    try:
        return np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        raise AssertionError(f"Numbers are wanted, not this {type(got).__name__}.") from None


def same(got: Any, wanted: Any, slips: Mapping[str, Any] | None = None) -> None:
    """Compare numbers. ``slips`` maps a hint to the wrong result that calls for it."""
    if fault := _fault(numbers(got), numbers(wanted), slips or {}):
        shown = [np.round(numbers(value), 4) + 0.0 for value in (got, wanted)]
        raise AssertionError(f"{fault}\nYours:\n{shown[0]}\nWanted:\n{shown[1]}")


def same_in_secret(got: Any, wanted: Any, slips: Mapping[str, Any] | None = None) -> None:
    """Like ``same``, but the message does not give the answer away."""
    fault = _fault(numbers(got), numbers(wanted), slips or {})
    assert not fault, fault


@functools.cache
def _allowed_modules() -> list[str]:
    return list(getattr(load(), "allowed", []))


def _fault(got: Any, wanted: Any, slips: Mapping[str, Any]) -> str:
    def matches(other: Any) -> bool:
        return got.shape == np.shape(other) and np.allclose(got, other, rtol=1e-6, atol=1e-7)

    if matches(wanted):
        return ""
    common = {
        "Your result is the transpose of the right one.": wanted.T,
        "Your result has the wrong sign.": -wanted,
        "Your result is twice the right one.": 2 * wanted,
        "Your result is half the right one.": wanted / 2,
    }
    for hint, slip in [*slips.items(), *common.items()]:
        if matches(slip):
            return hint
    if got.shape != wanted.shape:
        return f"Your result has shape {got.shape}, but it should have shape {wanted.shape}."
    if np.isnan(got).any():
        return "Your result holds NaN. Look for a division of zero by zero."
    return "The values are not right."
