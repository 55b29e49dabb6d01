"""Give a name that has no definition its unknown: declared, known from the book, or guessed."""

from dataclasses import dataclass, replace
from typing import Any

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR, Shape, Size, Symbol
from lsq_checker.tree import Node

from .guesses import Guesses
from .usage import CERTAIN, Key, Usage

X, W, T = Key("X"), Key("W"), Key("T")
_SCALARS = "NELJZ"  # Capitals that are more often numbers than matrices.


@dataclass(frozen=True)
class Declared:
    shape: tuple[str, str] | None = None
    form: str = ""  # "scalar", "column", "row" or "square".
    kind: str = "matrix"  # Or "symmetric", "diagonal", "orthonormal", "ones" or "identity".
    facts: frozenset[str] = frozenset()


class Names:
    def __init__(self, usage: Usage, guesses: Guesses) -> None:
        self.usage, self.guesses = usage, guesses
        self.declared: dict[Key, Declared] = {}
        self.leaves: dict[str, Node] = {}  # The latest unknown for each name.
        self.guessed: set[str] = set()

    def declare(self, key: Key, **changes: Any) -> None:
        self.declared[key] = replace(self.declared.get(key, Declared()), **changes)

    def size_called(self, key: Key) -> Size | None:
        """The size that a letter stands for where it is used as a number, as in 1/N."""
        declared = self.declared.get(key, Declared())
        if (
            key.indices
            or key.label
            or len(key.letter) > 1
            or declared.shape
            or declared.kind != "matrix"
        ):
            return None
        if self.usage.vectors.get(key) == CERTAIN or key in self.usage.variables:
            return None
        if key in self.usage.defined and key.letter not in ("N", *self.usage.sizes):
            return None
        if key.letter in ("N", "D", "K", *self.usage.sizes, *self.counts) and (
            key.letter == "N" or self.guesses.pick(f"size {key}", "size", "matrix") == "size"
        ):
            return self.guesses.typed(key.letter)
        return None

    @property
    def counts(self) -> dict[str, str]:
        """Small letters that stand for the book's N or D, as the n of 1/n does."""
        usage, found = self.usage, {}
        bare = {key.letter for key in usage.keys if not key.label and not key.indices}
        if "m" in bare and Key("m") in usage.divisors and Key("m") not in usage.vectors:
            found["m"] = "N"
        if "n" in bare and Key("n") not in usage.vectors:
            found["n"] = "N"
        if "tr" in usage.functions and "I" in usage.letters and "ln" not in usage.functions:
            found |= {x: "D" for x in "pd" if x in bare and Key(x) not in usage.vectors}
        return found

    def is_vector(self, key: Key) -> bool:
        """Of a small letter, with or without an index."""
        declared = self.declared.get(key, Declared())
        if declared.shape or declared.form:
            return declared.form != "scalar" and declared.shape != ("1", "1")
        plain = Key(key.letter[0], "", key.indices)
        sureness = self.usage.vectors.get(key, 0)
        if sureness == CERTAIN:
            return True
        if key.indices:
            has_whole = self.usage.vectors.get(key.whole) or key.whole in self.declared
            in_matrix = key.capital in self.usage.keys or key.capital in self.declared
            in_matrix &= not has_whole and not key.label and key.whole not in self.usage.keys
            likely = bool(sureness) or (in_matrix and key.letter not in self.usage.diagonals)
        else:
            like_base = not key.label.isdigit() and bool(self.usage.vectors.get(plain))
            likely = bool(sureness) or like_base or key._replace(indices=1) in self.usage.keys
            likely &= not (key.letter == "σ" or key.letter == "const")
        options = ("column", "scalar") if likely else ("scalar", "column")
        return self.guesses.pick(f"kind {key} {key.indices}", *options) == "column"

    def unknown(self, key: Key, form: str = "") -> Node:
        """``form`` is "column" or "matrix" where an index on the name shows which it is."""
        declared = self.declared.get(key, Declared())
        shape = self._shape(key, declared, form)
        if declared.kind == "ones":
            return tree.number(1, shape)
        if declared.kind == "identity":
            return tree.identity(shape[0])
        node = tree.unknown(Symbol(str(key), declared.facts), shape, declared.kind)
        self.leaves[str(key)] = node
        return node

    def renew(self, key: Key) -> None:
        """Bring an unknown that is already in use up to date with what has been declared of it."""
        declared, old = self.declared[key], self.leaves[str(key)]
        if declared.kind in tree.UNKNOWNS and (declared.kind == "matrix" or ONE not in old.shape):
            symbol = Symbol(str(key), declared.facts)
            self.leaves[str(key)] = tree.unknown(symbol, old.shape, declared.kind)

    def _shape(self, key: Key, declared: Declared, form: str) -> Shape:
        guesses = self.guesses
        if declared.shape:
            return guesses.typed(declared.shape[0]), guesses.typed(declared.shape[1])
        form = declared.form or form
        if form == "scalar" or (key == Key("λ") and not form and key not in self.usage.vectors):
            return SCALAR
        if form in ("", "matrix") and (shape := self._in_the_book(key)):
            return shape
        if not form and not key.is_capital and len(key.letter) < 4:
            form = "column" if self.is_vector(key) else "scalar"
        elif not form:
            form = self._form_of_capital(key)
        self.guessed.add(str(key))
        if form == "scalar":
            return SCALAR
        of_points = key.letter[0] in "XΦTYty1"
        rows = guesses.open(f"rows of {key}", "N" if of_points else "")
        if form == "matrix":
            return rows, guesses.open(f"columns of {key}", may_be_one=True)
        return {"column": (rows, ONE), "row": (ONE, rows)}.get(form, (rows, rows))

    def _form_of_capital(self, key: Key) -> str:
        if self.usage.vectors.get(key) == CERTAIN:
            return "matrix"
        is_long = len(key.letter) > 2 and key.letter.isalpha()
        if is_long or key.letter in _SCALARS and key not in self.usage.vectors:
            return self.guesses.pick(f"kind {key}", "scalar", "matrix")
        return self.guesses.pick(f"first use of {key}", "matrix", "scalar")

    def _in_the_book(self, key: Key) -> Shape | None:
        """X, W and T have the book's shapes, unless the text plainly means something else."""
        if key.label or key.letter not in ("X", "W", "T", "X~", "W~"):
            return None
        usage, guesses = self.usage, self.guesses
        if guesses.pick("first use of the book", "book", "free") == "free":
            return None  # As in ‖WX - Y‖², where the points are columns.
        n, d, k = map(guesses.typed, "NDK")
        tilde = key.letter[1:]
        x, w = (self.declared.get(Key(letter + tilde), Declared()).shape for letter in "XW")
        if x and guesses.typed(x[1]) is not n:
            n, d = guesses.typed(x[0]), guesses.typed(x[1])
        elif w and key.letter[0] == "X" and guesses.typed(w[0]) is not k:
            d = guesses.typed(w[0])
        elif tilde:
            d = guesses.settled(d.plus(1))
        letters = {letter[0] for letter in usage.letters}
        if key.letter[0] == "X":
            on_its_own = not letters & set("WTwtyβθ") and not usage.has_gram
            may_differ = key in usage.variables or (
                on_its_own and Key("x", "", 1) not in usage.keys
            )
            if may_differ and guesses.pick("book X", "book", "free") == "free":
                return None
            return (d, n) if usage.layout == "column" else (n, d)
        if key.letter[0] == "W":
            may_differ = "T" not in letters and (bool(letters & set("wβθ")) or "X" not in letters)
            options = ["book", "transposed", "column"]
            if may_differ:
                options.insert(1, "free")
            choice = guesses.pick("first use of W", *options)
            return {"book": (d, k), "transposed": (k, d), "column": (d, ONE)}.get(choice)
        return (n, k) if guesses.pick("first use of T", "book", "column") == "book" else (n, ONE)
