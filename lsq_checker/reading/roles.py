"""Tell a definition from a claim, by what has been said of its name so far."""

from . import words
from .derivatives import Derivatives
from .grammar import ERRORS
from .statements import Equation, Statement
from .syntax import Syntax, parts, ungrouped
from .tokens import HAT
from .usage import Key

_KNOWN = {Key(letter) for letter in ("X", "W", "T", "X~", "W~")}


def head_name(syntax: Syntax | None) -> Syntax | None:
    """The E of E or of E(W), which could be defined."""
    if syntax and syntax.op == "call" and not syntax.text:
        return syntax.args[0] if all(arg.op == "name" for arg in syntax.args) else None
    return syntax if syntax and syntax.op == "name" else None


def is_zero(syntax: Syntax | None) -> bool:
    return bool(syntax and syntax.op == "number" and syntax.text == "0")


def differentiates(syntax: Syntax | None) -> bool:
    return bool(syntax) and any(
        x.op in ("derivative", "argmin") for x in parts(syntax or Syntax(""))
    )


class History:
    def __init__(self, meaning: Derivatives, statements: list[Statement]) -> None:
        self.meaning = meaning
        self.equations = [x for x in statements if isinstance(x, Equation)]
        self.seen: set[Key] = set()
        self.constrained: set[Key] = set()  # Names in an equation that is probably no identity.
        self.varied: set[str] = set()  # The unknowns that derivatives were by.

    def names(self, syntax: Syntax | None) -> set[Key]:
        """Those in it and in the definitions that it uses. An xₙ counts as its X too."""
        usage, found = self.meaning.usage, set[Key]()
        waiting = [syntax] if syntax else []
        while waiting:
            for part in parts(waiting.pop()):
                if part.op == "implied" and self.meaning.objective:
                    part = self.meaning.objective
                if part.op == "name" and (key := usage.key(part)).whole not in found:
                    found |= {key.whole, key.capital} if key.indices else {key}
                    uses = (
                        x
                        for k, x in self.meaning.definitions.items()
                        if k.whole in (key.whole, key.capital)
                    )
                    waiting += [definition.body for definition in uses]
        return found

    def new_names(self, syntax: Syntax | None) -> set[Key]:
        """Those that neither the text so far nor the book has introduced."""
        meaning, found = self.meaning, set()
        for part in parts(syntax) if syntax else ():
            key = meaning.usage.key(part) if part.op == "name" else Key("I")
            forms = {key, key.whole, key.capital} if key.indices else {key}
            is_sign = key.letter in ("I", "e", "σ", "π") or (key.letter, key.indices) == ("δ", 2)
            is_sign &= key.letter != "e" or "e" not in meaning.leaves
            is_mean = f"{key} is taken" in "".join(meaning.notes)
            if (
                not (forms & {*self.seen, *_KNOWN, *meaning.declared} or is_sign or is_mean)
                and not meaning.size_called(key)
                and not (len(key.letter) == 1 and key.letter in "ijk")
            ):
                found.add(key.whole)
        return found

    def note(self, equation: Equation, is_definition: bool) -> None:
        sides = [side.syntax for side in equation.sides]
        names = [self.names(side) for side in sides]
        if not is_definition:
            is_pair = (
                len(sides) == 2 and not equation.continues and not any(map(differentiates, sides))
            )
            if "assume" in equation.cues or (is_pair and names[0] != names[1]):
                self.constrained.update(*names)
        if is_zero(sides[-1]) or is_zero(sides[0]):
            self.constrained.update(*names, *(self.names(x.syntax) for x in equation.root.sides))
        self.seen.update(*names)

    def defines(self, equation: Equation) -> bool:
        if "reason" in equation.cues:
            return False
        first, second = equation.sides[:2]
        name = head_name(first.syntax)
        if (
            not name
            or second.sign not in ("=", ":=")
            or (second.syntax and second.syntax.op == "argmin")
        ):
            return False
        meaning, cues = self.meaning, equation.cues
        key = meaning.usage.key(name)
        is_special = key.letter == "I" or (key.letter, key.indices) == ("δ", 2)
        if "let" in cues or second.sign == ":=":
            return key not in (Key("N"), Key("D"), Key("K"))
        if is_special or (key not in meaning.definitions and meaning.size_called(key)):
            return False
        forms = {key.whole, key.capital} if key.indices else {key}
        if key.letter in ERRORS:
            forms = {key} if key.indices or key in meaning.definitions else set()
        uses = self.names(second.syntax)
        fresh = self.new_names(second.syntax) - self.names(first.syntax)
        if key in meaning.definitions:
            # With a name that the old one lacks, it is a new definition: "now add a penalty".
            has_penalty = Key("λ") in uses - self.seen
            is_announced = bool(fresh - {Key("const")}) and bool(cues & {"words", "announced"})
            return (has_penalty or is_announced) and "so" not in cues
        is_diagonal = bool(second.syntax and second.syntax.text == "diag")  # As in R = diag(rₙ).
        if key.whole in uses and key.letter not in ERRORS and not is_diagonal:
            return False
        if forms & {*_KNOWN, *meaning.declared} and self._is_idle(equation, key):
            return False
        if "set" in cues and not self.is_alias(key):
            return True
        if "assume" in cues:
            return not forms & {*self.seen, *_KNOWN, *meaning.declared}
        if self._is_spoken_for(key, forms) and not is_diagonal:
            is_unknown = str(key.whole) in self.varied or (
                key.letter[0] in "Wwβθ" and forms & self.constrained
            )
            return (
                bool(fresh) and "so" not in cues and not (is_unknown and forms & self.constrained)
            )
        return not self.is_alias(key) or bool(fresh) or self.base(key) in uses

    def _is_idle(self, equation: Equation, key: Key) -> bool:
        """Whether no later line would use it as a definition, so that it must be a claim."""
        later = self.equations[self.equations.index(equation) + 1 :]
        if len(equation.sides) > 2 or equation.cues & {"task", "where", "assume", "set", "words"}:
            return False
        if any(x.continues is equation for x in later):
            return False
        names = (self.names(side.syntax) for x in later for side in x.sides)
        return not any(key.whole in found or key.capital in found for found in names)

    def _is_spoken_for(self, key: Key, forms: set[Key]) -> bool:
        """Whether an earlier line already settles what this name is, or solves for it."""
        meaning = self.meaning
        if key == Key("σ") and key in self.seen:
            return True
        if key.letter not in ERRORS:
            small = Key(key.letter.lower(), key.label)
            for other in meaning.definitions:
                same = other.whole in forms or (other.indices and other.whole == small)
                if same and (
                    other.indices or key.is_capital or other.whole == key.whole or key.indices == 2
                ):
                    return True
        return bool(forms & self.constrained or {str(form) for form in forms} & self.varied)

    def base(self, key: Key) -> Key:
        label = key.label if key.label.isdigit() else ""
        return Key(key.letter.partition("^")[0].replace(HAT, "").replace("*", ""), label)

    def is_alias(self, key: Key) -> bool:
        """Whether it is a new name, such as W*, for the unknown that is being solved for."""
        base = self.base(key)
        decorated = key.whole != base and key.label in ("", base.label, "ridge", "R", *words.LABELS)
        solved_for = str(base) in self.varied or (
            base in self.constrained and base.letter[0] in "Wwβθ"
        )
        stepping = key.label in ("new", "old") or "^" in key.letter and "ridge" not in key.letter
        is_new = key.whole not in self.seen and not self.meaning.is_defined(key)
        return decorated and solved_for and is_new and not stepping and not key.indices

    def is_update(self, equation: Equation) -> bool:
        """Such as w = w - η∇E, which changes nothing for the lines below."""
        name, value = (side.syntax for side in equation.sides[:2])
        if not name or not value or name.op != "name" or self.meaning.definition_of(name):
            return False
        first = ungrouped(value.args[0]) if value.op == "add" else value
        if value.op != "add" or (first.op, first.text, first.below) != (
            "name",
            name.text,
            name.below,
        ):
            return False
        rate = self.names(value) & {Key("η"), Key("α")}
        return bool(rate) or differentiates(value) or equation.sides[1].sign == ":="
