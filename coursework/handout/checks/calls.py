"""Call a student's function, and see that it keeps to the assignment's rules."""

import copy
import dis
import inspect
import tracemalloc
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from sys import getprofile, setprofile
from tracemalloc import get_traced_memory
from types import FrameType
from typing import Any

import numpy as np

_LIBRARIES = ("lsq_helpers", "lsq_exercises", "sklearn")
_DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


@dataclass
class Seen:
    """What happened in one call.

    Attributes:
        error: what the function raised, if anything.
        borrowed: the first library function that it used and should not have.
        changed: the names of the arguments that it changed.
        peak: the most bytes that it held, if they were counted.
    """

    result: Any = None
    error: BaseException | None = None
    borrowed: str = ""
    changed: list[str] = field(default_factory=list)
    peak: int = 0


class Caller:
    """The ways in which a check calls a function.

    Args:
        observe: makes the call, given the function, its arguments and whether to count bytes.
            In a notebook it is made on the spot. In grading it is made in another process.
    """

    def __init__(self, observe: Callable[[Any, Sequence[Any], bool], Seen]) -> None:
        self._observe = observe

    def call(self, function: Any, *arguments: Any) -> Any:
        """Call a student's function on copies of the arguments, and see that it does its own work.

        It fails if code from lsq_helpers or scikit-learn runs during the call, under any alias,
        unless it is in one of the modules that the assignment lists in ``given.allowed``.
        """
        return self._sound_call(function, arguments, weigh=False).result

    def call_in_little_memory(self, function: Any, X: Any, *arguments: Any) -> Any:
        """Like ``call``, but it also fails if an N by N matrix is made; N is ``len(X)``."""
        seen = self._sound_call(function, (X, *arguments), weigh=True)
        fault = "You form an N by N matrix, though only its diagonal matters."
        assert seen.peak < 4 * len(X) ** 2, fault
        return seen.result

    def call_without_changes(self, function: Any, *arguments: Any) -> Any:
        """Like ``call``, but it also fails if the function changes an argument."""
        seen = self._sound_call(function, arguments, weigh=False)
        assert not seen.changed, (
            f"Your function changes {seen.changed[0]}, which belongs to its caller. Work on a copy."
        )
        return seen.result

    def _sound_call(self, function: Any, arguments: Sequence[Any], weigh: bool) -> Seen:
        missing = "The function is missing. Run its cell, and do not reuse its name."
        assert callable(function), missing
        name = getattr(function, "__name__", "Your function")
        seen = self._observe(function, arguments, weigh)
        assert not seen.borrowed, f"{name} calls {seen.borrowed}, but here the task is to write it."
        if seen.error is not None:
            fault = f"{name} raised {type(seen.error).__name__}: {seen.error}."
            if isinstance(seen.error, np.linalg.LinAlgError):
                fault += " Does the matrix that you invert have an inverse here?"
            raise AssertionError(fault) from seen.error
        assert seen.result is not None and seen.result is not ..., f"{name} returns nothing yet."
        return seen


def observe(function: Any, arguments: Sequence[Any], weigh: bool, allowed: Collection[str]) -> Seen:
    """Call ``function`` here, on copies. ``allowed`` names the library modules that it may use."""
    seen, copies = Seen(), copy.deepcopy(arguments)
    entry: FrameType | None = None

    def watch(frame: FrameType, event: str, _: object) -> None:
        nonlocal entry
        if event == "return" and frame is entry:
            entry = None
        elif event == "call" and entry is None:
            module = str(frame.f_globals.get("__name__"))
            if module.startswith(_LIBRARIES):
                entry = frame  # What a library function calls in turn is its own affair.
                # Importing a module is not using it.
                if module not in allowed and frame.f_code.co_name != "<module>":
                    seen.borrowed = seen.borrowed or f"{module}.{frame.f_code.co_name}"

    previous = getprofile()
    if weigh:
        tracemalloc.start()
    setprofile(watch)
    try:
        seen.result = function(*copies)
    except (Exception, SystemExit) as error:
        seen.error = error
    finally:
        setprofile(previous)
        if weigh:
            seen.peak = get_traced_memory()[1]
            tracemalloc.stop()
    for place, (before, after) in enumerate(zip(arguments, copies, strict=True)):
        if isinstance(before, list | np.ndarray) and not np.array_equal(before, after):
            seen.changed.append(_parameter(function, place))
    return seen


def is_blank(function: Any) -> bool:
    """Whether a function has no more in it than ``...``."""
    if not inspect.isfunction(function):
        return False
    return {step.opname for step in dis.get_instructions(function)} <= _DOES_NOTHING


def written(*functions: Callable[..., Any]) -> bool:
    """Whether each function has more in it than ``...``. If one has not, say so."""
    for function in functions:
        if is_blank(function):
            print(f"Write {function.__name__}, then run this cell again.")
            return False
    return True


def _parameter(function: Any, place: int) -> str:
    names = list(inspect.signature(function).parameters)
    return names[place] if place < len(names) else "an argument"
