"""Cut a row of tokens into mathematics, words, punctuation and asides."""

import re
from typing import NamedTuple

from . import words
from .tokens import CLOSING, OPENING, Token

SIZE = r"\( \w+ (?:[-+] \w+ )?\)|[A-Za-z0-9]+(?: \+ \d+)?"
SHAPE = re.compile(rf"({SIZE}) (?:x|×|\*|by|- by -) ({SIZE})")
_PUNCTUATION = (",", ":", "stop", "arrow")
_ENDS = ("name", "number", "sub", "mark", "'", "‖", *CLOSING)
_BEGINS = ("name", "number", "function", "frac", "∑", "∂", "∇", "‖", *OPENING)


class Piece(NamedTuple):
    """``kind`` is "math", "word", "aside", "label", or that of a punctuation mark."""

    kind: str
    tokens: list[Token]

    @property
    def word(self) -> str:
        return self.tokens[0].text.lower() if self.kind == "word" else ""

    @property
    def has_relation(self) -> bool:
        return self.kind == "math" and any(token.kind == "relation" for token in self.tokens)

    @property
    def is_name(self) -> bool:
        """Such as x, xₙ, W*, E(W) or the 1 that stands for a column of ones."""
        kinds = "".join(token.kind[:2] for token in self.tokens)
        pattern = r"(na|nu)(su|ma|\^\{?(\*|ma|\(na\))\}?)*(\((na|su|ma|,)+\))?"
        is_number = kinds[:2] == "nu" and self.tokens[0].text != "1"
        return self.kind == "math" and bool(re.fullmatch(pattern, kinds)) and not is_number


def spelt(tokens: list[Token]) -> str:
    """With a space between each two, for a pattern to match."""
    return " ".join(x.text.lower() if x.kind == "word" else x.text for x in tokens)


def pieces(tokens: list[Token]) -> list[Piece]:
    tokens = _with_articles(tokens)
    found: list[Piece] = []
    at = _numbering(tokens)
    if at:
        found.append(Piece("label", tokens[:at]))
    depth = 0
    while at < len(tokens):
        token, end = tokens[at], at + 1
        in_math = bool(found) and found[-1].kind == "math"
        if depth <= 0 and token.kind in ("(", "[") and (aside := _aside(tokens, at)):
            found.append(aside)
            end = at + len(aside.tokens)
        elif token.kind in ("comment", "label"):
            found.append(Piece("label", [token]))
        elif depth <= 0 and _is_dash(tokens[at : at + 2]):
            found.append(Piece(",", [token]))
        elif token.kind == "stop" and end == len(tokens):
            found.append(Piece("stop", [token]))
        elif depth <= 0 and token.kind in ("word", *_PUNCTUATION):
            found.append(Piece(token.kind, [token]))
        elif in_math and depth <= 0 and _stands_apart(found[-1], tokens[at:]):
            found += [Piece(",", [token._replace(kind=",", text="")]), Piece("math", [token])]
        elif in_math:
            found[-1].tokens.append(token)
        else:
            found.append(Piece("math", [token]))
        if found[-1].kind == "math":
            depth += (token.kind in OPENING) - (token.kind in CLOSING)
        at = end
    return found


def _is_dash(pair: list[Token]) -> bool:
    """As in "= X'R - by symmetry"."""
    leads = (*words.THEREFORE, *words.BECAUSE, "which", "this")
    return pair[0].kind == "-" and pair[-1].kind == "word" and pair[-1].text in leads


def _stands_apart(before: Piece, rest: list[Token]) -> bool:
    """Whether a wide space parts two equations, which would else be read as a product."""
    touching = rest[0].gap >= 3 and before.tokens[-1].kind in _ENDS and rest[0].kind in _BEGINS
    return touching and before.has_relation and any(x.kind in ("relation", "word") for x in rest)


def _with_articles(tokens: list[Token]) -> list[Token]:
    """The a of "is a scalar" and the I of "I get" are words."""
    result = list(tokens)
    for k, (token, after) in enumerate(zip(tokens, tokens[1:], strict=False)):
        before = tokens[k - 1] if k else token._replace(kind="stop")
        if token.kind != "name" or token.text not in ("a", "I") or not after.gap:
            continue
        joins = (
            *words.IS,
            *words.BECAUSE,
            *words.WHERE,
            *words.THEREFORE,
            "and",
            "in",
            "to",
            "the",
        )
        describes = after.kind == "word" and after.text.lower() not in (*joins, "for", "or", "if")
        if token.text == "I":
            is_word = describes and before.kind in ("word", "stop", ",") and after.gap == 1
        elif before.kind == "word" and before.text.lower() in words.IS:
            is_word = describes or after.kind in ("name", "number", "(")
        else:
            lone = k < 2 or tokens[k - 2].kind in ("word", ",")
            is_word = describes and (before.kind == "word" or (before.kind == "name" and lone))
        if is_word:
            result[k] = token._replace(kind="word")
    return result


def _numbering(tokens: list[Token]) -> int:
    """How many tokens make the "1.", "(a)", "Step 2:" or bullet that starts a row."""
    text = spelt(tokens[:4]) + " "
    if found := re.match(r"step \d+ (?:[:.)] )?|\d+ [.):] |\( (?:\d+|[a-e]|i(?: i)?) \) ", text):
        length = len(found[0].split())
        if len(tokens) == length or (tokens[length].gap and tokens[length].kind not in ("+", "/")):
            is_value = tokens[0].kind == "(" and len(tokens) > length
            return 0 if is_value and tokens[length].kind in ("relation", "-", "*") else length
    if len(tokens) > 2 and tokens[0].kind in ("-", "*", "·") and tokens[1].gap:
        is_prose = tokens[1].kind == "word" or tokens[2].text in words.IS
        return int(is_prose or tokens[0].kind == "·")
    return 0


def _aside(tokens: list[Token], start: int) -> Piece | None:
    """A reason, a shape or an equation's number in brackets, if they open one here."""
    depth = 0
    for end in range(start, len(tokens)):
        depth += (tokens[end].kind in OPENING) - (tokens[end].kind in CLOSING)
        if not depth:
            break
    inside, after = tokens[start + 1 : end], tokens[end + 1 : end + 2]
    closed = ("word", "relation", "comment", "label", *_PUNCTUATION)
    if after and after[0].kind not in closed and not (start == 0 or after[0].gap > 1):
        return None
    before = tokens[start - 1] if start else None
    if before and before.kind not in ("word", *_PUNCTUATION, *_ENDS, "|", "†", "top"):
        return None
    if before and not tokens[start].gap and before.kind not in ("word", *_PUNCTUATION):
        return None
    if any(x.kind in ("word", "relation", "arrow") for x in tokens[start + 1 : end + 1]):
        return Piece("aside", tokens[start : end + 1])
    text = spelt(inside)
    if SHAPE.fullmatch(text) and " * " not in text and before and not depth:
        return Piece("aside", tokens[start : end + 1])
    is_number = re.fullmatch(r"(?:[A-Z] \. )?[\d.]+(?: [a-c])?|\*|\^|†", text)
    if not is_number or not before:
        return None
    is_apart = tokens[start].gap > 1 or before.kind == "word"
    is_value = text.startswith("0") or before.text == "σ"
    if is_apart or not (after or is_value):
        return Piece("label", tokens[start : end + 1])
    return None
