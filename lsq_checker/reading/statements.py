"""Gather the pieces of the rows into equations and sentences, in the order in which they apply."""

import re
from dataclasses import dataclass, field

from . import words
from .pieces import SHAPE, Piece, pieces, spelt
from .sentences import describes, made_general, only_mentions, spoken, subject_meant
from .syntax import Choices, Syntax, Unreadable
from .tokens import CLOSING, OPENING, OPERATORS, Token

_NONE = Piece("stop", [])


@dataclass(eq=False)
class Side:
    """What stands between two relations. ``sign`` is the relation before it, if any."""

    sign: str
    row: int
    tokens: list[Token] = field(default_factory=list)
    syntax: Syntax | None = None
    problem: Unreadable | None = None


@dataclass(eq=False)
class Equation:
    """One side or more. If it starts with a relation, it ``continues`` an earlier equation.

    Its ``cues`` come from the words round it: "let", "assume", "so", "zero" (a derivative is set to
    it), "fact" (about the data), "reason" (in the margin), "recall", "answer", "for now"
    (after an if), "in general", "announced" (by words on the line above), "words" (any at all),
    "case" (under a heading such as "for j ≠ k"), "either" (beside an "or") and "any A" (A is no
    longer special).
    """

    sides: list[Side]
    cues: set[str]
    continues: "Equation | None" = None
    conditions: list[tuple[str, str, str]] = field(default_factory=list)  # Such as j ≠ k.

    @property
    def row(self) -> int:
        return self.sides[0].row

    @property
    def root(self) -> "Equation":
        return self.continues.root if self.continues else self


@dataclass(eq=False)
class Sentence:
    """Something said of some names, such as "A and B are symmetric"."""

    row: int
    sides: list[Side]  # The subjects.
    before: str
    after: str
    cues: set[str]
    column: int = 0


Statement = Equation | Sentence


def statements(
    rows: list[list[Token]], choices: Choices, start: Equation | None = None
) -> tuple[list[Statement], dict[int, list[Token]]]:
    """The statements, and for each row the tokens that are only remarks."""
    gatherer = _Gatherer(choices)
    gatherer.chain = start
    cut = [pieces(row) for row in rows]
    for k, row in enumerate(cut):
        later = (piece for other in cut[k + 1 :] for piece in other if piece.kind != "label")
        following = next(later, _NONE)
        gatherer.row(row, following.kind == "math" and following.tokens[0].kind == "relation")
    used = {(x.row, x.column) for x in gatherer.used}
    remarks = {row[0].row: [x for x in row if (x.row, x.column) not in used] for row in rows if row}
    return gatherer.found, remarks


def _balance(tokens: list[Token]) -> int:
    return sum((token.kind in OPENING) - (token.kind in CLOSING) for token in tokens)


def _dangles(tokens: list[Token]) -> bool:
    """Whether it ends in an operator. The + of A^+ is none."""
    is_raised = len(tokens) > 1 and tokens[-2].kind == "^"
    return tokens[-1].kind in OPERATORS and not is_raised


def _value_in_words(rest: list[Piece]) -> Piece | None:
    """The X'T / N of "W becomes X'T / N", if that ends the sentence."""
    verb, value, after = [*rest, _NONE, _NONE, _NONE][:3]
    if verb.word not in ("is", "becomes") or value.kind != "math" or after.word:
        return None
    is_formula = any(token.kind in (*OPERATORS, "'") for token in value.tokens)
    is_shape = SHAPE.fullmatch(spelt(value.tokens)) or value.has_relation
    return value if is_formula and not is_shape and not _dangles(value.tokens) else None


def _split(tokens: list[Token]) -> list[Side]:
    """At each relation, but for the = in a subscript such as that of f|_{W = V}."""
    sides = [Side("", tokens[0].row)]
    for token in tokens:
        so_far = sides[-1].tokens
        evaluating = any(x.kind == "at" for x in so_far) and _balance(so_far) > 0
        if token.kind == "relation" and not evaluating:
            sides.append(Side(token.text, token.row))
        else:
            so_far.append(token)
    return sides


class _Gatherer:
    def __init__(self, choices: Choices) -> None:
        self.choices = choices
        self.found: list[Statement] = []
        self.used: list[Token] = []
        self.chain: Equation | None = None  # What a line that starts with = carries on.
        self.interrupted: Equation | None = None  # The chain before a let.
        self.may_run_on = False
        self.carried: set[str] = set()  # Cues from a row of words, for the next equation.
        self.conditions: list[tuple[str, str, str]] = []
        self.lead: list[Piece] = []  # The words and stray mathematics since the last statement.
        self.last: Statement | None = None  # The last statement of this sentence.
        self.main: Equation | None = None  # The last equation of this row.

    def row(self, row: list[Piece], next_continues: bool) -> None:
        self.may_run_on &= bool(row)
        self.main = None
        self._read(row, next_continues, aside=False)

    def _read(self, row: list[Piece], next_continues: bool, aside: bool) -> None:
        self.lead, self.last, at = [], None, 0
        while at < len(row):
            piece, rest = row[at], row[at + 1 :]
            at += 1
            if piece.kind == "aside":
                state = self.lead, self.last
                self._read(pieces(piece.tokens[1:-1]), False, aside=True)
                self.lead, self.last = state
            elif piece.kind in ("stop", "arrow"):
                self._end_sentence(aside)
                if piece.kind == "arrow":
                    self.carried.add("so")
                    self.may_run_on = False
            elif piece.kind == "math":
                is_last = all(x.kind in ("label", "aside", "stop", ",") for x in rest)
                at += self._math(piece, rest, next_continues and is_last, aside)
            elif piece.kind != "label":
                self.lead.append(piece)
        self._end_sentence(aside)

    def _end_sentence(self, aside: bool) -> None:
        said = spelt([token for piece in self.lead for token in piece.tokens])
        if self.lead and not (aside and self.main):
            cues, first = self._cues(aside), self.lead[0].tokens[0]
            subject = "" if only_mentions(said) else subject_meant(said)
            if subject:
                side = Side("", first.row, [first._replace(kind="name", text=subject, column=-1)])
                self._place(Sentence(first.row, [side], "", said, cues | {"unnamed"}))
            elif said.startswith(("assum", "suppos")) and not self.last and said[-1] != ":":
                self._place(Sentence(first.row, [], "", said, cues))
            if not self.last and not aside:
                kept = (
                    {"zero", "so", "assume", "gradient", "hessian"}
                    if said[-1:] == ":"
                    else {"zero"}
                )
                self.carried |= cues & kept | {"announced"}
                self.carried |= {cue for cue in cues if cue.startswith(("any ", "in general"))}
            elif self.last and self.last is self.main:
                self.last.cues |= {cue for cue in cues if cue.startswith("any ")}
        elif aside and self.main and "zero" in self._cues(aside):
            self.main.cues.add("zero")
        self.lead, self.last = [], None

    def _cues(self, aside: bool) -> set[str]:
        said = [piece.word for piece in self.lead if piece.word]
        cues = set(self.carried) if not aside and not self.main else set()
        inherited = (
            self.last.cues & {"let", "assume", "reason", "where", "if"} if self.last else set()
        )
        turn = max((k for k, word in enumerate(said) if word in words.THEREFORE), default=-1)
        if turn >= 0 or "so" in self.carried:
            cues.add("so")
        elif set(said) <= {"and", "also", "that", "the"}:
            cues |= inherited
        late = set(said[turn + 1 :])
        if said and said[-1] in ("have", "find"):
            late = set()
        if late & words.ASSUME or (turn < 0 and isinstance(self.last, Sentence) and "with" in late):
            cues.add("assume")
        if said and said[-1] in (*words.LET, "set", "setting"):
            cues.add("let" if said[-1] in words.LET else "set")
        if aside or (late & words.BECAUSE and self.main):
            cues.add("reason")
        elif late & words.BECAUSE or late & {"recall", "note", "identity", "rule"}:
            cues.add("recall")
        if late & words.WHERE and (self.main or said[0] == "where"):
            cues = cues - {"reason"} | {"where"}
        elif late & words.PROVIDED and self.main and not late & words.BECAUSE:
            cues = cues - {"reason"} | {"if", "assume"}
        # As in "At W = 0, ...".
        if said in (["at"], ["for"]) and self.lead[-1].word and not self.conditions:
            cues.add("assume")
        if "if" in said:
            cues.add("for now")
        lead = spelt([token for piece in self.lead for token in piece.tokens])
        if re.search(r"\b(?:in general|general case|generally|otherwise)\b", lead):
            cues.add("in general")
        cues |= {f"any {name}" for name in made_general(lead)}
        if set(said) & words.ANSWERS:
            cues.add("answer")
        tests = {"zero": words.TO_ZERO, "fact": words.OF_THE_DATA, "hessian": {"hessian"}}
        tests["gradient"] = {"gradient", "derivative", "grad"}
        cues |= {cue for cue, signs in tests.items() if set(said) & signs}
        if isinstance(self.last, Sentence) and (turn < 0 or self.last.cues & {"vague", "unnamed"}):
            cues.add("fact")
        return cues | {"words"} if said else cues

    def _place(self, statement: Statement) -> None:
        """A where applies to the whole chain that it follows, an if or a reason to one line."""
        anchor = self.main or self.chain
        if anchor and anchor.root in self.found and "where" in statement.cues:
            self.found.insert(self.found.index(anchor.root), statement)
        elif self.main in self.found and self.main and statement.cues & {"if", "reason"}:
            self.found.insert(self.found.index(self.main), statement)
        else:
            self.found.append(statement)
        self.last, self.lead = statement, []

    def _math(self, piece: Piece, rest: list[Piece], continued: bool, aside: bool) -> int:
        """Returns how many of the pieces after it were used too."""
        text = spelt(piece.tokens)
        said = [x.word for x in self.lead if x.word]
        if not aside and not self.lead and self._runs_on(piece, continued):
            self._check_after(piece, rest)
            return 0
        if found := re.fullmatch(r"([i-n]) (=|≠) ([i-n])", text):
            condition = (found[1], found[2], found[3])
            (self.main.conditions if self.main else self.conditions).append(condition)
            return 0
        if re.fullmatch(r"[i-n] = [01]( \.\.\..*)?|1 ≤ [i-n] ≤ \w", text):  # For n = 1, ..., N.
            return next((k for k, x in enumerate(rest) if x.kind not in (",", "math")), len(rest))
        if only_mentions(spelt([x for y in self.lead for x in y.tokens])) and not continued:
            self.lead.append(piece)
            return 0
        if piece.has_relation:
            self._equation(self._with_spoken_side(piece, rest), rest, aside)
            return 0
        if not aside and piece.is_name and (value := _value_in_words(rest)):
            equals = piece.tokens[-1]._replace(kind="relation", text="=", column=-1)
            self._equation(Piece("math", [*piece.tokens, equals, *value.tokens]), rest[2:], aside)
            return 2
        if taken := self._sentence(piece, rest, aside):
            return taken - 1
        is_bare = not said and not self.last and not (rest and rest[0].word)
        is_heading = piece.is_name and bool(rest) and rest[0].kind in (",", ":")
        if aside or (is_bare and is_heading):
            self.lead.append(piece)
        elif is_bare:
            self._equation(piece, rest, aside)
        elif not self._said_in_words(piece, rest, continued):
            self._refuse_if_cut_off(piece, bool(said))
            self.lead.append(piece)
        return 0

    def _refuse_if_cut_off(self, piece: Piece, after_words: bool) -> None:
        """Stray mathematics just after an equation may be the rest of it."""
        first = piece.tokens[0]
        is_hyphen = first.kind == "-" and len(piece.tokens) == 1
        may_belong = (first.kind in OPERATORS or not after_words) and not is_hyphen
        if self.main and self.last is self.main and may_belong:
            why = "this mathematics is cut off from the rest by words or a comma"
            self.main.sides[-1].problem = Unreadable(why, first)

    def _said_in_words(self, piece: Piece, rest: list[Piece], continued: bool) -> bool:
        """Such as "the gradient is ...", "which is ..." and "minimise ..."."""
        cues, said = self._cues(False), [x.word for x in self.lead if x.word]
        if "reason" in cues or (rest and rest[0].word) or SHAPE.fullmatch(spelt(piece.tokens)):
            return False
        if piece.is_name and not continued:
            return False
        before, first = self.lead[-1] if self.lead else _NONE, piece.tokens[0]
        is_stated = before.kind == ":" or before.word in ("is", "gives")
        equals = first._replace(kind="relation", text="=", column=-1)
        is_operator = first.kind in ("∇", "∂", "frac") or first.text == "d"
        if is_stated and not is_operator and "zero" not in cues and (left := spoken(self.lead)):
            piece = Piece("math", [*left, equals, *piece.tokens])
        elif said[-2:] in (["which", "is"], ["this", "is"]) and self.chain:
            piece = Piece("math", [equals, *piece.tokens])
        elif not is_stated and not before.word.startswith(("min", "max")):
            # It begins a chain only if the next line has no other to carry on.
            is_free = not self.chain or not self.chain.continues or set(said) & words.NEXT
            if not continued or not is_free or self.main or set(said) & words.BECAUSE:
                return False
        self._equation(piece, rest, False)
        return True

    def _with_spoken_side(self, piece: Piece, rest: list[Piece]) -> Piece:
        """In "the Hessian of E = ...", the left side is not E, unless this is what defines E."""
        length = next(k for k, token in enumerate(piece.tokens) if token.kind == "relation")
        side = Piece("math", piece.tokens[:length])
        if not length or not self.lead or self.lead[-1].word not in ("of", *words.BY):
            return piece
        heads = {x.sides[0].tokens[0].text for x in self.found if x.sides and x.sides[0].tokens}
        is_defined_here = side.is_name and side.tokens[0].text not in heads
        if self.lead[-1].word == "of" and (is_defined_here or (rest and rest[0].word)):
            return piece
        left = spoken([*self.lead, side])
        return Piece("math", [*left, *piece.tokens[length:]]) if left else piece

    def _runs_on(self, piece: Piece, continued: bool) -> bool:
        """Add it to the last side, if it is the rest of that side."""
        if not self.chain or not self.may_run_on or self.last or self.chain.sides[-1].problem:
            return False
        side, (first, *others) = self.chain.sides[-1], _split(piece.tokens)
        if not first.tokens:
            if not side.tokens and not side.problem and len(self.chain.sides) > 1:
                self.chain.sides.pop()  # The = was written twice.
            return False
        alone = len(self.chain.sides) == 1 and not self.chain.continues
        start = first.tokens[0]
        if not side.tokens:
            runs_on = True
        elif _balance(side.tokens) > 0:
            runs_on = _balance(side.tokens + first.tokens) == 0 or not others
        elif _dangles(side.tokens):
            runs_on = alone or not others
        elif start.kind == "-" and others:
            runs_on = alone or (bool(self.chain.continues) and start.column > side.tokens[0].column)
        elif start.kind == "-" and not alone and not self.chain.continues:
            runs_on = self.choices.pick("leading minus", "runs on", "starts anew") == "runs on"
        else:
            is_factor = start.kind == "(" and not others and not continued and not alone
            runs_on = is_factor or start.kind in ("+", "-", "*", "·", *CLOSING)
        if runs_on:
            if not side.tokens:
                side.row = start.row
            side.tokens += first.tokens
            self.chain.sides += others
            self.used += piece.tokens
            self.main = self.last = self.chain
        return runs_on

    def _equation(self, piece: Piece, rest: list[Piece], aside: bool) -> None:
        sides, cues = _split(piece.tokens), self._cues(aside)
        after_a_gap = bool(self.lead) and not self.lead[-1].tokens[0].text
        if self.main and self.main.continues and after_a_gap and "words" not in cues:
            cues.add("reason")  # It stands in the margin.
        equation = Equation(sides, cues)
        if not sides[0].tokens:
            if self.interrupted and self.choices.pick("after a let", "chain", "let") == "chain":
                self.chain = self.interrupted
            if aside:
                return
            if self.chain and self._completes(self.chain, sides[1:], piece, rest):
                return
            if self.chain:
                cues -= {"reason", "where", "if", "assume", "let", "set", "recall"}
                equation = Equation(sides[1:], cues, self.chain, [*self.chain.conditions])
            else:
                sides[0].problem = Unreadable("there is nothing before this sign", piece.tokens[0])
        before = self.lead[-1] if self.lead else _NONE
        if len(self.lead) == 1 and before.word and not words.is_english(before.word):
            why = f"“{before.tokens[0].text}” is no name that the checker knows"
            equation.sides[0].problem = Unreadable(why, before.tokens[0])
        if len(sides) == 2 and spelt(sides[1].tokens) == "0" and sides[1].sign in "≥>":
            while len(self.lead) > 1 and self.lead[-1].kind == "," and self.lead[-2].is_name:
                self.found.append(Equation(_split(self.lead[-2].tokens) + sides[1:], cues))
                del self.lead[-2:]
        if [x.word for x in self.lead if x.word] == ["or"]:
            self._pair_alternatives(equation)
        self._place(equation)
        if "reason" in cues:
            return
        self.used += piece.tokens
        self._check_after(piece, rest, equation)
        if cues & {"where", "if"}:
            return
        equation.conditions += self.conditions
        if self.conditions:
            equation.cues.add("case")
        self.main, self.carried, self.conditions = equation, set(), []
        is_open = self.chain and (self.chain.continues or len(self.chain.sides) == 1)
        self.interrupted = self.chain if is_open and "let" in cues else None
        if not (is_open and "assume" in cues):
            self.chain = equation
        self.may_run_on = self.chain is equation

    def _pair_alternatives(self, second: Equation) -> None:
        """The "or" of "a = b or a = -b" need not mean "that is", so neither half is asserted."""
        first = self.last
        if not isinstance(first, Equation):
            return
        for equation in first, second:
            equation.cues.add("either")
            if "assume" in first.cues:
                why = "only one case can be assumed at a time. For “that is”, write “i.e.”"
                equation.sides[-1].problem = Unreadable(why, self.lead[-1].tokens[0])

    def _completes(
        self, chain: Equation, sides: list[Side], piece: Piece, rest: list[Piece]
    ) -> bool:
        """A left side on a line of its own makes one equation with the line below it."""
        if len(chain.sides) > 1 or chain.continues or self.found[-1:] != [chain]:
            return False
        chain.sides += sides
        self.used += piece.tokens
        self.main = self.last = chain
        self.lead, self.may_run_on = [], True
        self._check_after(piece, rest)
        return True

    def _check_after(
        self, piece: Piece, rest: list[Piece], equation: Equation | None = None
    ) -> None:
        """Words straight after an equation must not be part of its mathematics."""
        equation = equation or self.chain
        if not equation or not rest or not rest[0].word:
            return
        token, side = rest[0].tokens[0], equation.sides[-1]
        if rest[0].word == "zero" and not side.tokens:
            side.tokens = [token._replace(kind="number", text="0")]
            return
        lone = all(x.kind != "word" for x in rest[1:2])
        suspect = rest[0].word in words.OPERATIONS or (lone and not words.is_english(rest[0].word))
        if _dangles(piece.tokens) or (suspect and token.gap < 2):
            why = f"“{token.text}” is no name or operation that the checker knows"
            side.problem = Unreadable(why, token)

    def _sentence(self, first: Piece, rest: list[Piece], aside: bool) -> int:
        """If a sentence about this starts here, how many pieces it takes."""
        subjects, at = [first], 0
        row = [*rest, _NONE, _NONE, _NONE]
        while first.is_name:
            step = 2 if row[at].kind == "," and row[at + 1].word == "and" else 1
            if not ((row[at].kind == "," or row[at].word == "and") and row[at + step].is_name):
                break
            subjects.append(row[at + step])
            at += step + 1
        before = spelt([token for piece in self.lead for token in piece.tokens])
        verb, end = row[at], self._predicate_end(row, at)
        after = spelt([token for piece in row[at:end] for token in piece.tokens])
        cues = self._cues(aside)
        if verb.kind == ":":
            is_size = re.fullmatch(r": \w( \+ \d)?", after)
            fits = first.is_name and (describes(after) or is_size or "let" in cues)
        elif verb.word in words.IS or after.startswith(("in R", "in (", "in [", "in {")):
            fits = not _dangles(first.tokens) and not SHAPE.fullmatch(spelt(first.tokens))
            fits &= not cues & {"gradient", "hessian"} or describes(after)
        else:
            fits = first.is_name and verb.kind in ("word", "aside") and describes(after)
            fits &= verb.word not in ("to", "of", "for", "by", "on", "from", "and", "in")
            if (
                first.is_name
                and not fits
                and describes(before)
                and not before.endswith(("of", "to"))
            ):
                fits, end, after = True, at, ""
            if len(subjects) > 1 and verb.word.startswith("commut"):
                fits = True
        if not fits:
            return 0
        if not describes(f"{before} {after}"):
            cues.add("vague")
        cues |= {f"any {name}" for name in made_general(f"{before} {spelt(first.tokens)} {after}")}
        sides = [Side("", piece.tokens[0].row, piece.tokens) for piece in subjects]
        column = (row[at + 1].tokens or first.tokens)[0].column
        self._place(Sentence(first.tokens[0].row, sides, before, after, cues, column))
        self.may_run_on &= bool(cues & {"reason", "where", "if"})
        if verb.kind == ":":
            self.used += [token for piece in (first, *row[:end]) for token in piece.tokens]
        return end + 1

    def _predicate_end(self, row: list[Piece], start: int) -> int:
        def is_subject(k: int) -> bool:
            is_size = row[k - 1].word in ("length", "size", "dimension", "to")
            return row[k].has_relation or (row[k].is_name and not is_size)

        enders = (*words.THEREFORE, "since", "because", "where", "such", "satisfying", "but", "let")
        for k in range(start + 1, len(row)):
            piece = row[k]
            if piece.kind in ("stop", "arrow", ":") or piece.has_relation or piece.word in enders:
                return k
            if piece.word in ("with", "if", "when") and row[k + 1].has_relation:
                return k
            if piece.kind == "aside" and any(x.kind == "relation" for x in piece.tokens):
                return k
            if piece.kind == "," or piece.word == "and":
                end = next(j for j in range(k + 1, len(row)) if row[j].kind in ("stop", ","))
                if any(is_subject(j) or row[j].word in ("is", "are") for j in range(k + 1, end)):
                    return k
        return start
