"""Check a typed derivation, line by line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from lsq_checker.reading.notation import Reader, Unreadable
from lsq_checker.reading.spelling import respelt

from .progress import shortfall
from .tree import Node, ShapeError
from .verdict import judge, refusal, scope
from .work import Budget, Undecided

# A statement ends at a semicolon, or at a line's end unless an operator carries it over.
_STATEMENT = re.compile(r"[^\s;](?:[-+*=(]\s*\n(?!\s*let\b)|\n\s*(?=[-+*=)])|[^\n;])*")
_LABELS = {"false": "✗ False.", "undecided": "?", "shapes": "✗", "unreadable": "✗ Unreadable."}


@dataclass
class Step:
    """One side of an equation, or a let.

    Attributes:
        verdict: "proved", "false", "undecided", "shapes" or "unreadable".
        message: why, unless it is proved.
        line: its line, counting from the first that is not blank.
    """

    verdict: str = ""
    message: str = ""
    line: int = 1
    text: str = ""
    latex: str = ""
    lead: str = "="  # What it follows: "=", "let" or nothing.
    node: Node | None = None


@dataclass(repr=False)
class Derivation:
    """What ``check_steps`` found. A notebook shows it line by line. It is true if ``solved``.

    Attributes:
        verdict: that of the first wrong line; failing that, "undecided" or "proved".
        message: the conclusion, in words.
        solved: whether every step is proved and, given a start and a goal, they derive the goal.
    """

    lines: list[Step]
    verdict: str
    message: str
    solved: bool = False

    @property
    def steps(self) -> list[Step]:
        """One for each = outside a let, comparing that side with the one before."""
        return [x for x in self.lines if x.lead == "="]

    def __bool__(self) -> bool:
        return self.solved

    def __repr__(self) -> str:
        blocks = []
        for x in self.lines:
            blocks.append(f"{x.text}  ✓" if x.verdict == "proved" else x.text)
            if x.message:
                blocks.append(f"{_LABELS[x.verdict]} {x.message}")
        return "\n".join([*blocks, self.message])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        blocks = []
        for x in self.lines:
            tick = r"\;\;\checkmark" if x.verdict == "proved" else ""
            # Typed text appears only as an indented block, where Markdown means nothing.
            blocks.append(
                f"$$\n{x.latex}{tick}\n$$" if x.latex else re.sub("(?m)^", "    ", x.text)
            )
            if x.message:
                blocks.append(f"**{_LABELS[x.verdict]}** {x.message}")
        return {"text/markdown": "\n\n".join([*blocks, self.message]), "text/plain": repr(self)}


def check_steps(text: str, *, given: str = "", start: str = "", goal: str = "") -> Derivation:
    """Check each = in a derivation typed as on paper. Bad text gets a verdict, not an exception.

    Args:
        text: the derivation, in the notation of the page "Check your own algebra".
        given: lines of ``let`` to read first.
        start: for an exercise, what the first line must be.
        goal: and the last, which must be reached in more than one real step.
    """
    if not all(isinstance(x, str) for x in (text, given, start, goal)) or bool(start) != bool(goal):
        raise TypeError("check_steps takes text in quotes, and a start only together with a goal.")
    if excess := _excess(text) or _excess(given + start + goal):
        return Derivation([Step("unreadable", excess)], "unreadable", "Nothing was checked.")
    reader, budget = Reader(), Budget()
    task = list(_read(f"{given};{start};{goal}", reader, budget))
    if faults := [x for x in task if x.verdict]:
        return Derivation(faults, faults[0].verdict, "The given, start or goal is at fault.")
    lines = list(_read(start + text if text.lstrip().startswith("=") else text, reader, budget))
    unfinished = any(x.verdict == "blank" for x in lines)
    lines = [x for x in lines if x.verdict != "blank"]
    sides = [x for x in lines if x.lead != "let"]
    for before, side in zip([Step("unreadable"), *sides], sides, strict=False):
        if side.lead and side.node and before.node:
            side.verdict, side.message = judge(before.node, side.node, budget)
        elif side.lead and side.node:
            side.verdict, side.message = before.verdict, "The line before must be mended first."
    result = _conclude(lines, unfinished, [x.node for x in task[-2:] if goal and x.node])
    if goal and not result.solved:
        lines.append(
            Step(text=f"Goal: {goal}", latex=rf"\text{{Goal: }} {task[-1].latex}", lead="")
        )
    return result


def _excess(text: str) -> str:
    if len(text) > 5000 or text.count("=") > 50:
        return "The text has more than 5,000 characters or 50 equals signs."
    if max(accumulate(((c in "([{") - (c in ")]}") for c in text), initial=0)) > 20:
        return "The text has more than 20 brackets open at once."
    return "A number has more than 100 digits." if re.search("[0-9]{101}", text) else ""


def _read(text: str, reader: Reader, budget: Budget) -> Iterator[Step]:
    """Each let and each side, with a verdict if it cannot even be read."""
    text = "\n".join(text.replace("\frac", r"\frac").strip().splitlines())
    for statement in _STATEMENT.finditer(respelt(text)):
        for part in re.finditer(r"(^[Ll]et\b|^|=+)((?<=^.et)[^=]*=?[^=]*|[^=]*)", statement[0]):
            if not part[0]:
                continue
            lead = "=" if "=" in part[1] else part[1].lower()
            plain, begins = part[2].rstrip().rstrip(".,"), statement.start() + part.start(2)
            typed = " ".join([lead, *text[begins : begins + len(plain)].split()]).strip()
            step, place = Step(text=typed, lead=lead), begins + len(plain) - len(plain.lstrip())
            try:
                piece = budget.run(partial(reader.read, plain, "let" if lead == "let" else "sum"))
                step.node, step.latex = piece.node, f"{lead.removeprefix('let')} {piece.latex}"
            except Unreadable as error:
                place = begins + error.args[1]
                left, right = text[:place].rpartition("\n")[2], text[place:].partition("\n")[0]
                step.text = f"{left}{right}\n{' ' * len(left)}^"
                step.verdict = "blank" if part[2].strip() in ("...", "…") else "unreadable"
                step.message = f"At column {len(left) + 1}, expected {error.args[0]}."
            except (ShapeError, Undecided) as reason:
                step.verdict, step.message = refusal(reason)
            step.line = text.count("\n", 0, place) + 1
            yield step


def _conclude(lines: list[Step], unfinished: bool, ends: list[Node]) -> Derivation:
    sides = [x.node for x in lines if x.node and x.lead != "let"]
    if wrong := [x for x in lines if x.verdict not in ("", "proved")]:
        first = min(wrong, key=lambda x: x.verdict == "undecided")
        state = "undecided" if first.verdict == "undecided" else "the first to mend"
        return Derivation(lines, first.verdict, f"Line {first.line} is {state}.")
    if unfinished or not any(x.verdict for x in lines):
        return Derivation(lines, "unreadable", "Your turn: write your steps, each after an =.")
    if ends and [x.lead for x in lines].count("") > 1:
        return Derivation(lines, "proved", "All true. Now write it as one chain of equals signs.")
    if ends and (advice := shortfall(sides, *ends)):
        return Derivation(lines, "proved", advice)
    praise = "Derived: you got from the start to the goal." if ends else "Every step is proved."
    return Derivation(lines, "proved", f"✓ {praise} That holds {scope(*sides)}.", solved=True)
