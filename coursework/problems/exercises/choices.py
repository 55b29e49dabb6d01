"""Choices whose right option is computed."""

from ..problem import Part


def choice(label: str, answer: str, hints: dict[str, str]) -> Part:
    """``hints`` has every option, in order, and "" for the one that the exercise expects."""
    if hints[answer]:
        raise ValueError(
            f"{label} The answer comes out as {answer!r}, which has a hint against it."
        )
    slips = {hint: option for option, hint in hints.items() if hint}
    return Part(label, answer, slips, tuple(hints))


def yes_or_no(label: str, truth: object, *, yes: str = "", no: str = "") -> Part:
    """``yes`` or ``no`` is the hint for a reader who wrongly says so."""
    return choice(label, "yes" if truth else "no", {"yes": yes, "no": no})


def trend(change: float, up: str, down: str, neither: str) -> str:
    """The word for a change, rounding errors aside."""
    if abs(change) < 1e-9:
        return neither
    return up if change > 0 else down
