"""What has been guessed so far: which names are scalars, and which sizes are equal."""

from lsq_checker.sizes import ONE, Size, Symbol, named_size, size_of

from .syntax import Choices

BOOK = tuple(map(named_size, "NDK"))


def is_open(size: Size) -> bool:
    return str(size).startswith("?")


class Guesses(Choices):
    """An open size stands for any size, until a product or a sum ties it to another.

    A size of the book's that the text never names is ``soft``: the reader's letter may replace it.
    """

    def __init__(self, chosen: dict[str, str], tied: dict[Size, Size], soft: set[Size]) -> None:
        super().__init__(chosen)
        self.tied, self.soft = tied, soft
        self.opened: dict[Size, str] = {}  # Each open size met, with a letter that would suit it.
        self.above_one: set[Size] = set()

    def settled(self, size: Size) -> Size:
        while size in self.tied:
            size = self.tied[size]
        return size

    def open(self, key: object, letter: str = "", may_be_one: bool = False) -> Size:
        size = named_size(f"?{key}")
        self.opened[size] = self.opened.get(size) or letter
        if not may_be_one:
            self.above_one.add(size)
        return self.settled(size)

    def typed(self, text: str) -> Size:
        """A size such as "( D + 1 )"."""
        terms: dict[tuple[Symbol, ...], int] = {}
        for part in text.replace(" ", "").strip("()").replace("-", "+-").split("+"):
            sign = -1 if part.startswith("-") else 1
            for product, c in self.settled(named_size(part.lstrip("-") or "0")).terms:
                terms[product] = terms.get(product, 0) + sign * c
        return self.settled(size_of(terms))

    def tie(self, clashes: tuple[tuple[Size, Size], ...]) -> bool:
        """Make the first pair that differs equal, if that is allowed."""
        for pair in clashes:
            a, b = map(self.settled, pair)
            if a is not b:
                return self._tie(a, b) or self._tie(b, a)
        return False

    def _tie(self, a: Size, b: Size) -> bool:
        if is_open(a):
            allowed = b is not ONE or all(self.settled(x) is not a for x in self.above_one)
        else:
            is_foreign = (
                not is_open(b) and b is not ONE and b not in BOOK and not a.symbols & b.symbols
            )
            taken = any(self.settled(x) is b for x in BOOK)
            allowed = a in self.soft and is_foreign and not taken
        if allowed:
            self.tied[a] = b
        return allowed
