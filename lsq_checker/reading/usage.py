"""What the whole text shows of how its names are used, before any is given a shape."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from .grammar import ERRORS
from .syntax import Syntax, parts, summed_letters, ungrouped

LIKELY, CERTAIN = 1, 2
_VECTORS = "xywuvzβθμ"


class Key(NamedTuple):
    """A name without its indices: w_{k0} is the letter w with the label 0 and one index."""

    letter: str  # With its accents.
    label: str = ""
    indices: int = 0

    @property
    def whole(self) -> "Key":
        return self._replace(indices=0)

    @property
    def capital(self) -> "Key":
        """The matrix of which it is a row, a column or an entry."""
        return Key(self.letter[0].upper() + self.letter[1:], self.label)

    @property
    def is_capital(self) -> bool:
        return self.letter[0].isupper() and self.letter[1:2] != "w"

    def __str__(self) -> str:
        label = self.label if len(self.label) < 2 else f"{{{self.label}}}"
        return f"{self.letter}_{label}" if label else self.letter


class Usage:
    def __init__(self, expressions: Iterable[Syntax], sizes: Iterable[str]) -> None:
        everything = [part for syntax in expressions for part in parts(syntax)]
        sums = [part for part in everything if part.op == "sum"]
        self.summed = {x[0] for part in sums for x in summed_letters(part.below)}
        self.index_letters = {*"ijklmn", *self.summed}
        self.keys = {self.key(part) for part in everything if part.op == "name"}
        self.letters = {key.letter for key in self.keys}
        self.sizes = {letter for size in sizes for letter in re.findall("[A-Za-z]", size)}
        self.functions = {part.text for part in everything if part.op == "function"}
        self.vectors: dict[Key, int] = {}  # How sure it is that a name is no scalar.
        self.variables: set[Key] = set()  # What derivatives are by.
        self.divisors: set[Key] = set()
        self.called: dict[str, list[Syntax]] = {}
        self.defined: set[Key] = set()  # Those that stand alone before an equals sign.
        self.diagonals: set[str] = set()  # The letters in a diag(...).
        self.moving: list[Key] = []  # The names that have a differential, such as dW.
        self.layout = ""  # "row" or "column", if the text says which of X a point is.
        self.has_gram = False  # Whether X'X appears.
        for part in everything:
            self._note(part)

    def key(self, name: Syntax) -> Key:
        label, indices = self.split(name)
        return Key(name.text, label, len(indices))

    def split(self, name: Syntax) -> tuple[str, list[str]]:
        """A subscript's label, and its indices."""
        below = name.below
        if name.text == "I" and len(below.replace(",", "")) == 1:
            return below, []
        found = re.fullmatch(r"([a-z]'?),?(?:([a-z]'?)|([0-9]))?", below)
        if not found or (below in ("ls", "ml") and not set(below) <= self.summed):
            return below.replace(",", ""), []
        letters = [letter for letter in found.group(1, 2) if letter]
        is_pair = len(letters) == 2 and (letters[0] != letters[1] or below[0] in "dcpq")
        if is_pair or all(letter[0] in self.index_letters for letter in letters):
            return found[3] or "", letters
        return below, []

    def _note(self, part: Syntax) -> None:
        first = part.args[0] if part.args else part
        match part.op:
            case "name" if part.bold:
                self._is_vector(part, CERTAIN)
            case "name" | "ones" if part.text in ("I", "1") and len(part.below) != 2:
                self.sizes |= set(re.findall("[A-Za-z]", part.below))
            case "transpose" | "norm" | "inner" | "dagger" | "entry":
                for arg in part.args:
                    self._is_vector(arg, CERTAIN)
            case "function" if part.text == "diag" and first.op == "name":
                self.diagonals.add(first.text)
                if not first.below:
                    self._is_vector(first, CERTAIN)
            case "function" if part.text in ("tr", "det", "norm", "softmax", "inv", "pinv"):
                self._is_vector(first, LIKELY if part.text in ("tr", "inv") else CERTAIN)
            case "product":
                for a, b, join in zip(part.args, part.args[1:], part.text, strict=False):
                    self._note_neighbours(a, b, join)
            case "fraction":
                self.divisors |= {self.key(x) for x in parts(part.args[1]) if x.op == "name"}
            case "derivative":
                names = (x for by in part.args[1:] for x in parts(by) if x.op == "name")
                self.variables |= {self.key(name) for name in names}
            case "differential" if first.op == "name" and first.text not in ERRORS:
                self.moving.append(self.key(first))
            case "call":
                self.called.setdefault(first.text, []).append(part)
            case "sum":
                limits = "".join(x.text for limit in part.args[1:] for x in parts(limit))
                self.sizes |= set(re.findall("[A-Za-z]", limits + part.below.partition("..")[2]))

    def _note_neighbours(self, a: Syntax, b: Syntax, join: str) -> None:
        base = a
        while base.op in ("power", "dagger"):
            base = base.args[0]
        is_matrix = (
            base.op == "name" and base.text[0].isupper() and base.text not in ("N", "K", "D")
        )
        is_matrix = is_matrix and not self.key(base).indices and base.text[0] != "N"
        if a.op == "transpose" or is_matrix or join == "⊙":
            is_usual = b.op == "name" and b.text[0] in _VECTORS and not b.below[-1:].isdigit()
            self._is_vector(b, CERTAIN if is_usual and join != "⊙" else LIKELY, first=True)
        if a.op == "transpose" and a.args[0].text == b.text == "X":
            self.has_gram = True
        if join == "·" and a.op == b.op == "name" and a.text in ("w", "θ", "β") and b.text == "x":
            self._is_vector(a, LIKELY)
            self._is_vector(b, LIKELY)

    def _is_vector(self, syntax: Syntax, sureness: int, first: bool = False) -> None:
        syntax = ungrouped(syntax)
        if syntax.op == "name":
            key = self.key(syntax)
            if sureness == CERTAIN or key.letter not in "λαηγσ":
                self.vectors[key] = max(self.vectors.get(key, 0), sureness)
        elif syntax.op == "minus":
            self._is_vector(syntax.args[0], sureness)
        elif syntax.op == "add":
            terms = [x.args[0] if x.op == "minus" else x for x in syntax.args]
            if any(term.op == "product" and term.args[0].op == "transpose" for term in terms):
                return  # Such as (w'x - t), which may well be a scalar.
            lone = all(term.op == "name" for term in terms)
            for term in terms:
                if term.op != "name" or not term.below.isdigit() or lone:
                    self._is_vector(term, sureness if lone else LIKELY)
        elif syntax.op == "product" and not first and syntax.args[-2].op != "ones":
            self._is_vector(syntax.args[-1], LIKELY)
