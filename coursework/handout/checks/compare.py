"""Compare an answer with what is wanted, and name the likely slip."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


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
