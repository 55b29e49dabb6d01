"""What a hand-out's own cells call: the student's number, their data, and the visible checks."""

import functools
import inspect
import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, SimpleNamespace
from typing import Any

from .calls import Caller, Seen, observe
from .cases import Check, digits, fresh, unpack, variant_of

# `assign` adds these to the package that it hands out.
CONTENTS, DATA = "contents.json", "data.npz"
_NO_NUMBER = "Enter your student number near the top, and run the cells from there on."

_variant: int | None = None


@dataclass(repr=False)
class Report:
    """``results`` has what each visible check is about, whether it passed, and why not."""

    results: list[tuple[str, bool, str]]

    @property
    def passed(self) -> bool:
        return all(passed for _, passed, _ in self.results)

    def __repr__(self) -> str:
        lines = []
        for about, passed, message in self.results:
            lines.append(f"{'✓' if passed else '✗'} {about}")
            lines += [f"    {line}" for line in message.splitlines()]
        return "\n".join(lines) or "This question has no visible checks."


@dataclass(repr=False)
class _Markdown:
    text: str

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/markdown": self.text, "text/plain": self.text}


def student_number(number: object) -> None:
    """Choose the variant that goes with this number."""
    global _variant
    if not digits(number):
        _variant = None
        raise ValueError("Enter your student number. It picks the numbers that you work with.")
    _variant = variant_of(number, len(_contents()["variants"]))
    print(f"These are the numbers for student {number}. After a change, run the cells below again.")


def load() -> SimpleNamespace:
    """A fresh copy of the student's data."""
    return fresh(_data(_chosen()))


def statement(question: str) -> object:
    """The part of a derivation question that differs from student to student."""
    return _Markdown(_contents()["variants"][_chosen()][question]["statement"])


def premises(question: str) -> str:
    """What a derivation may take as given, in the checker's notation."""
    return str(_contents()["variants"][_chosen()][question]["given"])


def check(question: str, names: dict[str, Any]) -> Report:
    """Run one question's visible checks. ``names`` are the notebook's."""
    results = []
    for one in _checks():
        if one.question == question:
            message = _failure(one, names)
            if message and (culprit := _culprit(one, names)):
                # A hint about this function's result would blame the wrong code.
                message = f"This uses {culprit}, which fails its own check. Mend that first."
            results.append((one.about, not message, message))
    return Report(results)


def summary(names: dict[str, Any]) -> None:
    """A line for each question that has visible checks. ``names`` are the notebook's."""
    for question in dict.fromkeys(one.question for one in _checks()):
        passes = [passed for _, passed, _ in check(question, names).results]
        advice = "" if all(passes) else "  <- see the hints under that question"
        print(f"Question {question[1:]}: {sum(passes)} of {len(passes)} checks pass{advice}")
    print("\nMarking uses other inputs, so this is a guide and not your score.")


def _observe(function: Any, arguments: Sequence[Any], weigh: bool) -> Seen:
    return observe(function, arguments, weigh, list(_data(_chosen()).get("allowed", [])))


_caller = Caller(_observe)
call = _caller.call
call_in_little_memory = _caller.call_in_little_memory
call_without_changes = _caller.call_without_changes


def _failure(one: Check, names: dict[str, Any]) -> str:
    if _variant is None:
        return _NO_NUMBER
    known = {"checks": sys.modules[__name__.rpartition(".")[0]], "given": load()}
    return one.failure([names.get(name) for name in one.answers], known)


def _culprit(failed: Check, names: dict[str, Any]) -> str:
    """The first earlier function that this check's answers use, and that fails a check itself."""
    if _variant is None:
        return ""
    used = set(failed.answers)
    waiting = list(used)
    while waiting:
        function = names.get(waiting.pop())
        if inspect.isfunction(function):
            new = _names_in(function.__code__) - used
            used |= new
            waiting += new
    for earlier in _checks()[: _checks().index(failed)]:
        if set(earlier.answers) <= used - set(failed.answers) and _failure(earlier, names):
            return " and ".join(earlier.answers)
    return ""


def _names_in(code: CodeType) -> set[str]:
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= _names_in(constant)
    return names


def _chosen() -> int:
    if _variant is None:
        raise ValueError(_NO_NUMBER)
    return _variant


@functools.cache
def _contents() -> Any:
    return json.loads(Path(__file__).with_name(CONTENTS).read_bytes())


@functools.cache
def _checks() -> list[Check]:
    return [Check(**fields) for fields in _contents()["checks"]]


@functools.cache
def _data(variant: int) -> dict[str, Any]:
    return unpack(Path(__file__).with_name(DATA).read_bytes(), variant)
