"""One check, and the data that it runs on, as both a hand-out and the grader store them."""

import copy
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np

_LONGEST_MESSAGE = 600


@dataclass
class Check:
    """A function from a master's cell of checks.

    Attributes:
        about: what it tries, in words that a student may read.
        points: 0 for a visible check.
        answers: the student's functions and variables that it takes.
        source: one function definition.
    """

    question: str
    about: str
    points: int
    answers: list[str]
    source: str

    def failure(self, answers: Sequence[Any], names: Mapping[str, Any]) -> str:
        """Why the check fails, or "" if it passes. ``names`` are those that its code may use."""
        defined: dict[str, Any] = {}
        exec(self.source, {"np": np, **names}, defined)
        (function,) = defined.values()
        try:
            function(*answers)
        except AssertionError as error:
            return (str(error) or "The check fails.")[:_LONGEST_MESSAGE]
        except Exception as error:
            return f"{type(error).__name__}: {error}"[:_LONGEST_MESSAGE]
        return ""


def digits(number: object) -> str:
    """What counts in a student number, so that "V008-12" and 812 are the same. "" if nothing."""
    found = "".join(character for character in str(number) if character in "0123456789")
    return found.lstrip("0") or found[:1]


def variant_of(number: object, variants: int) -> int:
    """With a prime count of variants, numbers that differ in one digit never share a variant."""
    remainder = 0
    for digit in digits(number):  # int() refuses a very long number.
        remainder = (10 * remainder + int(digit)) % variants
    return remainder


def pack(data: Sequence[Mapping[str, Any]]) -> bytes:
    """Each variant's arrays, as one .npz file."""
    arrays = {
        f"{variant}/{name}": array
        for variant, own in enumerate(data)
        for name, array in own.items()
    }
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **arrays)
    return file.getvalue()


def unpack(packed: bytes, variant: int) -> dict[str, Any]:
    """One variant's arrays."""
    prefix = f"{variant}/"
    with np.load(io.BytesIO(packed)) as arrays:
        own = [key for key in arrays if key.startswith(prefix)]
        return {key.removeprefix(prefix): usual(arrays[key])[()] for key in own}


def fresh(data: Mapping[str, Any]) -> SimpleNamespace:
    """A copy of the arrays, as ``given``."""
    return SimpleNamespace(**copy.deepcopy(dict(data)))


def usual(array: Any) -> Any:
    """Whole numbers in numpy's default type, since in a browser np.repeat refuses 64 bits."""
    if array.dtype == np.int64 and np.array_equal(array, array.astype(int)):
        return array.astype(int)
    return array
