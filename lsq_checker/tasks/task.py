"""An exercise as it is set, and how far a derivation has got with it."""

import re
from typing import NamedTuple

from lsq_checker.reading.tokens import restored


class Task(NamedTuple):
    given: list[str]
    start: str
    goal: str
    milestones: list[list[str]]  # Each with its alternatives.
    exact: bool

    @classmethod
    def of(
        cls, given: str = "", start: str = "", goal: str = "", milestones: str = "", form: str = ""
    ) -> "Task":
        if not all(isinstance(x, str) for x in (given, start, goal, milestones, form)):
            raise TypeError("check_steps takes text in quotes.")
        is_relation = re.search(r"[=<>≥≤]|\\[gl]e", goal)
        if (start and not goal) or (goal and not start and not is_relation):
            raise TypeError("check_steps takes a start only together with a goal, and the reverse.")
        if form not in ("", "exact") or ((milestones or form) and not goal):
            raise TypeError(
                'Milestones and form="exact" go with a goal, and there is no other form.'
            )
        start, goal = (" ".join(restored(x).split()) for x in (start, goal))
        listed = [x.strip() for x in re.split("[;\n]", restored(milestones)) if x.strip()]
        alternatives = [milestone.split(" or ") for milestone in listed]
        return cls(restored(given).splitlines(), start, goal, alternatives, form == "exact")

    @property
    def quotes(self) -> list[str]:
        """The start, the goal, and every form of every milestone."""
        forms = [text for milestone in self.milestones for text in milestone]
        return [self.start, self.goal, *forms] if self.goal else []


class Progress(NamedTuple):
    """``advice`` says what is missing, and is empty if the exercise is done."""

    advice: str
    reached: list[int | None]  # For each milestone, the line that reaches it.
    answer: bool = False
    jump: bool = False
