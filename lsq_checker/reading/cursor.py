"""A place in a list of tokens, with ways to look ahead from it."""

from .syntax import Unreadable
from .tokens import CLOSING, OPENING, Token

END = Token("end", "", 0, 0, 1)


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens, self.at = tokens, 0

    def peek(self, ahead: int = 0) -> Token:
        place = self.at + ahead
        return self.tokens[place] if place < len(self.tokens) else END

    @property
    def next(self) -> Token:
        return self.peek()

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def accept(self, *kinds: str) -> bool:
        """Take the next tokens, if they are of these kinds in this order."""
        if all(self.peek(k).kind == kind for k, kind in enumerate(kinds)):
            self.at += len(kinds)
            return True
        return False

    def expected(self, what: str) -> Unreadable:
        token = self.next
        if token.kind == "unknown":
            return Unreadable(f"the checker does not read {token.text}", token)
        if token.kind == "dots":
            return Unreadable("the checker cannot fill in the dots: write a sum with Σ", token)
        ended = token is END or (token.kind == "_" and self.peek(1) is END)
        return Unreadable(f"expected {what}", None if ended else token)

    def closing(self, ahead: int = 0) -> int:
        """How far ahead is the partner of the bracket that is this far ahead."""
        depth = 0
        while (token := self.peek(ahead)) is not END:
            depth += (token.kind in OPENING) - (token.kind in CLOSING)
            if depth <= 0:
                break
            ahead += 1
        return ahead

    def inside(self, ahead: int = 0) -> list[Token]:
        return self.tokens[self.at + ahead + 1 : self.at + self.closing(ahead)]

    def raised_text(self) -> tuple[str, int]:
        """The exponent that is next as plain text, and its length in tokens."""
        if self.next.kind in ("{", "("):
            tokens, length = self.inside(), self.closing() + 1
        else:
            length = 2 if self.next.kind == "-" else 1
            tokens = self.tokens[self.at : self.at + length]
        return "".join(token.text for token in tokens if token.kind not in "{}"), length

    def is_transpose(self, ahead: int = 0) -> bool:
        if self.peek(ahead).kind != "^":
            return self.peek(ahead).kind in ("'", "top")
        braced = self.peek(ahead + 1).kind == "{"
        return self.peek(ahead + (2 if braced else 1)).text == "T"
