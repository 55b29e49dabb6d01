"""Families of exam-style problems, for the practice page and for coursework.

A family is one function from a seeded ``random.Random`` to a ``Problem``. The practice page is
public, so half of each family's problems are kept off it, and coursework draws only from those.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from . import deriving, fitting, scoring, slips
from .problem import Derivation, Part, Problem

__all__ = ["FAMILIES", "Derivation", "Family", "Part", "Problem", "for_coursework", "for_practice"]


class Family(NamedTuple):
    """A kind of problem. Its title also names its row in the table of chapters/practice.md."""

    title: str
    make: Callable[[Random], Problem]


FAMILIES = {
    "targets": Family("Targets and inputs", scoring.targets),
    "trace": Family("Residuals and the trace", scoring.trace),
    "gradient": Family("The gradient at a guess", scoring.gradient),
    "normal-equations": Family("The normal equations", fitting.normal_equations),
    "far-point": Family("One far point", fitting.far_point),
    "masking": Family("Which class is masked?", fitting.masking),
    "derive-gradient": Family("Derive a gradient", deriving.gradient),
    "derive-minimiser": Family("Derive a minimiser", deriving.minimiser),
    "find-the-slip": Family("Find the slip", slips.find_the_slip),
}


def for_coursework(name: str, seed: int | str) -> Problem:
    """A problem that is not on the practice page. A seed gives both derivations the same error."""
    return next(problem for problem in _draws(name, f"coursework {seed}") if not problem.public)


def for_practice(name: str, count: int) -> list[Problem]:
    """The first ``count`` different problems that may be published."""
    found: dict[str, Problem] = {}
    for tries, problem in enumerate(_draws(name, "practice")):
        if len(found) == count:
            break
        if tries > 50 * count:
            raise ValueError(f"The family {name!r} has only {len(found)} problems to publish.")
        if problem.public:
            found.setdefault(problem.id, problem)
    return list(found.values())


def _draws(name: str, seed: str) -> Iterator[Problem]:
    if name not in FAMILIES:
        raise ValueError(f"No family is called {name!r}. There are: {', '.join(FAMILIES)}.")
    random = Random(seed)
    while True:
        yield FAMILIES[name].make(random)
