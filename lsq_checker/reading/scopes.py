"""Look a name up: as a function's argument, as a definition, or by Bishop's rules for indices.

With X, W and T, xₙ and tₙ are rows stood upright, wₖ is a column, and x_ni and t_nk are entries.
A definition is written out afresh at each use, so E(W + Δ) changes the W inside R = XW - T too.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR, Size, Symbol, describe
from lsq_checker.tree import Node, ShapeError
from lsq_checker.work import Undecided

from .guesses import Guesses
from .names import Declared, Names
from .syntax import Syntax
from .tokens import BAR
from .usage import Key, Usage


class Definition(NamedTuple):
    symbol: Symbol
    key: Key
    parameters: tuple[Syntax, ...]
    letters: tuple[str, ...]  # Its indices.
    body: Syntax
    previous: "Definition | None"  # What the name means inside the body.


class Scopes(Names, ABC):
    def __init__(self, usage: Usage, guesses: Guesses) -> None:
        super().__init__(usage, guesses)
        self.definitions: dict[Key, Definition] = {}
        self.arguments: dict[Key, Node] = {}
        self.indices: dict[str, Node] = {}
        self.depth = 0  # Keeps apart the indices of sums within sums.
        self.written: dict[object, Node] = {}
        self.notes: dict[str, None] = {}
        self.first_unit: Node | None = None  # What e₁ means, once X has a first column of ones.

    @abstractmethod
    def node(self, syntax: Syntax) -> Node: ...

    @contextmanager
    def inside(
        self, indices: dict[str, Node] | None = None, arguments: dict[Key, Node] | None = None
    ) -> Iterator[None]:
        outer = self.indices, self.arguments, self.depth
        self.indices = self.indices | (indices or {})
        self.arguments = self.arguments | (arguments or {})
        self.depth += 1
        try:
            yield
        finally:
            self.indices, self.arguments, self.depth = outer

    def fresh(self, letter: str) -> Node:
        return tree.index(f"{letter}#{self.depth}")

    def index(self, letter: str) -> Node:
        if letter.isdigit():
            return tree.number(letter)
        return self.indices.get(letter) or tree.index(letter)

    def usual_range(self, letter: str) -> Size:
        if letter[0] in "nk":
            return self.guesses.typed(letter[0].upper())
        return self.guesses.open(f"index {letter}", "N")

    def range_of(self, place: Node, body: Node, *limits: Size) -> Size:
        """An index runs over the size that it indexes, which a stated limit must match."""
        units = (x for x in tree.walk(body) if x.op == "unit" and x.args[0] is place)
        sizes = list(dict.fromkeys([*(unit.shape[0] for unit in units), *limits]))
        letter = place.value.name.partition("#")[0]
        if len(sizes) > 1:
            both = " and ".join(sorted(map(str, sizes[:2])))
            raise ShapeError(f"{letter} cannot run over {both}", (sizes[0], sizes[1]))
        return sizes[0] if sizes else self.usual_range(letter)

    def expand(
        self, definition: Definition, places: list[Node], arguments: dict[Key, Node] | None = None
    ) -> Node:
        with self.inside(dict(zip(definition.letters, places, strict=True)), arguments):
            key = (definition.symbol, self.depth, *self.indices.items(), *self.arguments.items())
            if key not in self.written:
                outer = self.definitions
                self.definitions = {k: x for k, x in outer.items() if k != definition.key}
                if definition.previous:
                    self.definitions[definition.key] = definition.previous
                try:
                    body = self.node(definition.body)
                finally:
                    self.definitions = outer
                self.written[key] = tree.named(definition.symbol, body, *places)
            return self.written[key]

    def name(self, syntax: Syntax) -> Node:
        key, (_, letters) = self.usage.key(syntax), self.usage.split(syntax)
        if key.letter == "I" and key.whole not in self.declared and key not in self.definitions:
            return self._identity(syntax, letters)
        if key.letter == "δ" and len(letters) == 2 and not self.is_defined(key):
            return self._identity(syntax, letters)
        if not letters and key.letter in self.indices and not key.label:
            return tree.add(self.indices[key.letter], tree.number(1))  # As Σ counts from 1.
        if len(letters) == 2 and key.letter[0] == "w" and not self.is_defined(key):
            # The book's w_ki is in row i and column k, and many write w_ik.
            backwards = letters[0] in "kc" and letters[1] not in "kc"
            options = ("ki", "ik") if backwards else ("ik", "ki")
            if self.guesses.pick(f"order of w_{syntax.below}", *options) == "ki":
                letters = letters[::-1]
        return self.look_up(key.whole, [self.index(letter) for letter in letters], letters)

    def _identity(self, syntax: Syntax, letters: list[str]) -> Node:
        if syntax.below and not letters:
            return tree.identity(self.guesses.typed(syntax.below))
        matrix = tree.identity(self.guesses.open(f"I at {syntax.place}"))
        return (
            self.pick_out(matrix, [self.index(letter) for letter in letters]) if letters else matrix
        )

    def is_defined(self, key: Key) -> bool:
        return any(other.whole == key.whole for other in self.definitions)

    def look_up(self, key: Key, places: list[Node], letters: list[str]) -> Node:
        count = len(places)
        if key in self.arguments:
            return self._part(self.arguments[key], key, places, letters)
        for indices in sorted(range(3), key=lambda n: (n != count, n)):
            definition = self.definitions.get(key._replace(indices=indices))
            if definition and indices <= count:
                whole = self.expand(definition, places[:indices])
                if whole.shape != SCALAR or indices == count:
                    return self._part(whole, key, places[indices:], letters[indices:])
            elif definition and (count or key.letter not in self.usage.called):
                return self._stack(definition, places)
        if key.is_capital and not count:
            small = Key(key.letter[0].lower() + key.letter[1:], key.label)
            families = (self.definitions.get(small._replace(indices=n)) for n in (2, 1))
            for definition in filter(None, families):
                matrix = self._stack(definition, [])
                if ONE not in matrix.shape and key not in self.declared:
                    return matrix
        return self._undefined(key, places, letters)

    def _stack(self, definition: Definition, places: list[Node]) -> Node:
        """The whole of which a definition such as yₙ = ... gives the parts."""
        missing = dict.fromkeys(definition.letters[len(places) :])
        fresh = {letter: self.fresh(letter) for letter in missing}
        node = self.expand(
            definition, places + [fresh[x] for x in definition.letters[len(places) :]]
        )
        for place in reversed(fresh.values()):
            if ONE not in node.shape:
                raise Undecided(f"{definition.key} has no meaning without its index")
            size = self.range_of(place, node)
            node = tree.stacked(node, place, size)
        is_diagonal = len(fresh) < len(definition.letters) - len(places)
        return Node("diag", node, shape=(node.shape[0],) * 2) if is_diagonal else node

    def _undefined(self, key: Key, places: list[Node], letters: list[str]) -> Node:
        family = key._replace(indices=len(places))
        if not places:
            if size := self.size_called(key):
                return tree.count(size)
            if key.letter[1:] == BAR and not key.label and self._has_points(key.letter[0]):
                self.notes[f"{key} is taken to be the mean of the {key.letter[0]}_n."] = None
                return self.mean(key.letter[0])
            if self.first_unit and key in (Key("e", "1"), Key("e", "0")):
                return self.first_unit
            return self.unknown(key)
        if key.is_capital:
            return self._of_capital(key, places, letters)
        if len(places) == 2:
            return self.pick_out(self._matrix(key), places)
        is_listed = key.letter in self.usage.diagonals
        if self.declared.get(key.capital, Declared()).kind == "diagonal" and not is_listed:
            return self.pick_out(self._matrix(key), places * 2)
        declared = self.declared.get(family, Declared())
        if (
            key.letter == "e"
            and key not in self.usage.keys
            and self.usage.vectors.get(family)
            and not self.is_defined(Key("E"))
            and letters[0] != "n"
        ):
            return tree.unit(places[0], self.usual_range(letters[0]))
        if not self.is_vector(family):
            owner = key if self._is_whole(key) else key._replace(letter=key.letter + "·")
            if declared.facts:
                self.declare(owner, facts=declared.facts)
            return self.pick_out(self.unknown(owner, "column"), places)
        part = self._part(self._matrix(key), key, places, letters)
        if declared.shape:
            shape = tuple(map(self.guesses.typed, declared.shape))
            part = tree.transpose(part) if shape[0] is ONE else part
            tree.alike(part, tree.number(1, shape), f"{key} with an index is {{}}, and not {{}}")
        elif declared.form == "row":
            return tree.transpose(part)
        return part

    def _is_whole(self, key: Key) -> bool:
        """Whether the name without its index is the column of these entries, and no scalar."""
        if key in self.definitions or key.letter in ("λ", "σ", *self.usage.sizes, *self.counts):
            return False
        declared = self.declared.get(key, Declared())
        if declared.form == "scalar":
            return False
        return key not in self.usage.keys or bool(declared.shape) or self.is_vector(key)

    def _has_points(self, letter: str) -> bool:
        keys = Key(letter, "", 1), Key(letter), Key(letter.upper())
        return any(key in self.usage.keys for key in keys)

    def mean(self, letter: str) -> Node:
        place, key = self.fresh("n"), Key(letter)
        with self.inside():
            if key.capital in self.usage.keys and key._replace(indices=1) not in self.usage.keys:
                is_entry = key in self.usage.keys and letter != "x"
                whole = self.look_up(key if is_entry else key.capital, [], [])
                point = self._part(whole, key, [place], ["n"])
            else:
                point = self.look_up(key, [place], ["n"])
        size = self.range_of(place, point)
        return tree.times(tree.inverse(tree.count(size)), tree.total(point, place, size))

    def _matrix(self, key: Key) -> Node:
        """The matrix that a small letter with indices is part of."""
        capital = key.capital
        if (capital in self.arguments or capital in self.definitions) and (
            whole := self.look_up(capital, [], [])
        ).shape != SCALAR:
            return whole
        if capital in self.definitions or capital.letter in ("N", "D", "K", "I", *self.usage.sizes):
            capital = capital._replace(letter=capital.letter + "·")
        for family in (key._replace(indices=n) for n in (1, 2)):
            facts = self.declared.get(family, Declared()).facts
            if facts and capital not in self.declared:
                self.declare(capital, facts=facts)
        return self.unknown(capital, "matrix")

    def _of_capital(self, key: Key, places: list[Node], letters: list[str]) -> Node:
        family = key._replace(indices=len(places))
        if len(places) == 2 or (key.letter[0] in "XWTYΦ" and family not in self.declared):
            return self._part(self.unknown(key, "matrix"), key, places, letters)
        is_number = key.letter in "NELJZ" or self.declared.get(family, Declared()).form == "scalar"
        if is_number:
            return self.pick_out(self.unknown(Key(key.letter + "·", key.label), "column"), places)
        if "#" in places[0].value.name:
            raise Undecided("the checker cannot sum over a family of matrices")
        member = Key(key.letter, places[0].value.name + key.label)
        if family in self.declared:
            self.declared[member] = self.declared[family]
        return self.unknown(member)

    def _part(self, whole: Node, key: Key, places: list[Node], letters: list[str]) -> Node:
        if len(places) != 1 or ONE in whole.shape:
            return self.pick_out(whole, places) if places else whole
        by_column = key.letter[0] in "wW" or (
            letters[0] != "n" and key.letter[0] not in "xtyφrzXTYΦ"
        )
        options = ["column", "row"] if by_column else ["row", "column"]
        is_free = key.capital in self.declared or key.letter[0] not in "xtwXTW"
        is_free |= self.usage.layout == "column"
        if cut := self._stated_cut(whole, key, letters[0]):
            options = [cut]
        elif key.is_capital and not by_column:
            options = ["flat", "row"]
        elif not is_free:
            transposed = self.guesses.chosen.get("first use of W") == "transposed"
            options = ["row"] if by_column and transposed else options[:1]
        cut = self.guesses.pick(f"cut of {key}", *options)
        if cut == "column":
            return tree.entry(whole, None, places[0])
        if cut == "row" and key.letter[0] in "xφ":
            cut = self.guesses.pick(f"first use of {key}_n", "row", "flat")
        row = tree.entry(whole, places[0], None)
        return row if cut == "flat" else tree.transpose(row)

    def _stated_cut(self, whole: Node, key: Key, letter: str) -> str:
        """Whether a point is a row or a column, where the words or the shape leave no choice."""
        if key.is_capital:
            return ""
        if key.letter[0] == "x" and self.usage.layout and letter in "ni":
            return self.usage.layout
        rows, columns = (size is self.guesses.typed("N") for size in whole.shape)
        if letter == "n" and key.letter[0] in "xtφ" and rows != columns:
            return "row" if rows else "column"
        return ""

    def pick_out(self, whole: Node, places: list[Node]) -> Node:
        return self.entry(whole, list(places))

    def entry(self, whole: Node, places: list[Node | None]) -> Node:
        """An index of None keeps every row, or every column."""
        if len(places) == 1 and ONE in whole.shape and whole.shape != SCALAR:
            places.insert(whole.shape.index(ONE), None)
        elif len(places) == 1 and whole.shape != SCALAR:
            message = f"{describe(whole.shape)} has no entry with one index"
            raise ShapeError(message, (whole.shape[1], ONE))
        if len(places) != 2 or whole.shape == SCALAR:
            raise ShapeError(f"{describe(whole.shape)} has no such entry")
        return tree.entry(whole, *places)
