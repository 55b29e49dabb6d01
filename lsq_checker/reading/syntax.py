"""An expression as it was written, before its names have meanings or shapes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .tokens import Token


class Syntax(NamedTuple):
    """``op`` says what it is, and ``text`` which one: the name, the number or the function.

    A product's ``text`` has a character for each join: "*", numpy's "∗", "·", "⊙" or a space.
    """

    op: str
    args: tuple["Syntax", ...] = ()
    text: str = ""
    below: str = ""  # The subscript.
    place: tuple[int, int] = (0, 0)  # The row and column.
    bold: bool = False


class Unreadable(Exception):
    """Reading stopped at ``token``, or at the end of the text if that is None."""

    def __init__(self, message: str, token: Token | None) -> None:
        super().__init__(message)
        self.token = token


class Choices:
    """Where the text can be taken in several ways: those on offer, and any that was chosen.

    Nothing that is chosen means the first option.
    """

    def __init__(self, chosen: dict[str, str]) -> None:
        self.chosen = chosen
        self.offered: dict[str, tuple[str, ...]] = {}
        self.recent: dict[str, None] = {}  # In the order in which they were last met.

    def pick(self, key: str, *options: str) -> str:
        self.recent.pop(key, None)
        self.offered[key], self.recent[key] = options, None
        return self.chosen[key] if self.chosen.get(key) in options else options[0]


def parts(syntax: Syntax) -> Iterator[Syntax]:
    yield syntax
    for arg in syntax.args:
        yield from parts(arg)


def ungrouped(syntax: Syntax) -> Syntax:
    while syntax.op == "group":
        syntax = syntax.args[0]
    return syntax


def summed_letters(below: str) -> list[str]:
    """The indices of a sum with this subscript."""
    if "=" in below:
        listed = re.findall(r"(?:^|,)([a-z'](?:,?[a-z'])*)=", below)
        return re.findall("[a-z]'?", "".join(listed))
    return re.findall("[a-z]'?", re.split("[≠∈<≤:]", below)[0])
