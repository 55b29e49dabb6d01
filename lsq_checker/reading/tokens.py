"""Cut text into tokens. Plain typing, numpy, Unicode and LaTeX all come out alike."""

import re
from typing import NamedTuple
from unicodedata import normalize

from . import words
from .signs import SIGNS

HAT, BAR = "\u0302", "\u0304"


class Token(NamedTuple):
    """``kind`` is "name", "number", "word", "function", "relation" and so on, or else the sign."""

    kind: str
    text: str
    row: int
    column: int
    gap: int = 0  # The spaces before it.
    bold: bool = False


OPENING, CLOSING = ("(", "[", "{", "⟨"), (")", "]", "}", "⟩")
OPERATORS = ("+", "-", "*", "·", "⊙", "/", "^", "relation")


_MARKS = {"hat": HAT, "bar": BAR, "tilde": "~", "star": "*"}
_ACCENTS = _MARKS | {"widehat": HAT, "overline": BAR, "widetilde": "~"}
_COMBINING = {"\u0302": HAT, "\u0303": "~", "\u0304": BAR, "\u0305": BAR, "ˆ": HAT, "¯": BAR}
_FUNCTIONS = {"Tr": "tr", "TR": "tr", "trace": "tr", "Trace": "tr", "log": "ln", "Diag": "diag"}
_FUNCTIONS |= {x: x for x in ("tr", "det", "exp", "ln", "sqrt", "diag", "tanh", "inv", "pinv")}
# These are plain words too, so they need their brackets.
_BRACKETED = "norm abs transpose sigmoid logit softmax eye ones inverse rank vec max min var cov"
_FUNCTIONS |= {name: name for name in _BRACKETED.split()}
_NEED_BRACKETS = {*_BRACKETED.split(), "trace", "Trace"}
_BOLD = {"mathbf", "boldsymbol", "bm", "bf", "pmb", "vec", "mathbbm", "mathds", "symbf", "bold"}
_FONTS = {"mathrm", "mathsf", "mathit", "mathcal", "mathscr", "mathtt", "operatorname", "rm", "sf"}
_FONTS |= {"boxed", "underline", "mathop", "mathbb", "cal", "it", "overbrace", "underbrace"}
_PROSE = {"text", "textrm", "textit", "textbf", "textsf", "mbox", "intertext", "emph", "tag"}
_LOOK_ALIKES = str.maketrans("µ∆ϕϵϑ", "μΔφεθ")
_MARKDOWN_BOLD = re.compile(r"(?<!\S)\*\*([A-Za-z]{2}[^*=]*)\*\*(?![\w(])")

_NOTHING = (
    r"\\(?:left|right|middle)(?![A-Za-z])\.?|\\[bB]igg?[lrm]?(?![A-Za-z])|\$|\\[\[\]()!]|`+"
    r"|\\(?:displaystyle|textstyle|nonumber|notag|limits|nolimits|noindent)(?![A-Za-z])"
    r"|\\(?:label|color|hspace|vspace|phantom)\*?\{[^{}]*\}|\\begin\{(?:alignat\*?|array)\}\{\w*\}"
    r"|\\(?:begin|end)\{(?:align|equation|eqnarray|gather|split|multline|flalign|array|math)\w*\*?\}"
    r"|\b(?:np|numpy)\.(?:linalg\.)?|(?<=[a-z]\}\\operatorname)\*|[\u200b\u2061\u2062\ufeff]"
)
_PIECES = {
    "comment": r"(?:#|%|//|<-+(?=\s)|\s--+\s|—).*",
    "nothing": _NOTHING,
    "stacked": r"\\(?:overset|stackrel)\{(?:[^{}]|\{[^{}]*\})*\}\s*(?:\{=\}|=)",
    "break": r"\\\\\*?\[\d[\w.]*\]",
    "wide": r"&\s*&|\\q?quad(?![A-Za-z])",
    "space": r"\s|\\[,;: ]|&",
    "phrase": r"(?i:i\.e\.?|e\.g\.?|w\.r\.t\.?|s\.t\.|eqn?\.|q\.e\.d\.?|\\(?:eq)?ref\{[^{}]*\})",
    "command": r"\\[A-Za-z]+\*?",
    "number": r"[0-9]+\.[0-9]+|[0-9]+|(?<![\w)])\.[0-9]+",
    "letters": r"[A-Za-z]+",
    "raised": r"⁻?[⁰¹²³⁴-⁹]+|⁻?[ᵀᵗ]|⁺|⁽.⁾|⁻?[ᵃᵇᶜᵈᵏᵐⁿⁱʲᵘᵛʷˣʸᶻ]+",
    "lowered": r"[₀-₉ₐ-ₜᵢ-ᵥⱼ]+",
    "sign": "|".join(
        re.escape(sign) for sign in sorted(SIGNS, key=len, reverse=True) if sign[0] != "\\"
    )
    + r"|\\[\\{}|]",
    "other": ".",
}
_PIECE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PIECES.items()))
_LETTER_NAMES = "|".join(sorted((name for name in words.GREEK if len(name) > 2), key=len)[::-1])
_IN_A_RUN = re.compile(rf"{_LETTER_NAMES}|(?:mu|pi)(?![a-z])|hat|bar|tilde|star|exp|det|inv|ln|.")
_MATH_RUN = re.compile(
    rf"d?(?:[a-z]?(?:{_LETTER_NAMES})|[A-Za-z](?=hat|bar|til|star)|mu|pi)(?:hat|bar|tilde|star)?"
    r"|(?:lambda|alpha|sigma|Phi|Sigma)[a-z]"
)


def restored(text: str) -> str:
    """Undo what Python does to LaTeX in a string with no r before its quotes."""
    text = re.sub(r"\t(?=op|ilde|ext|imes|heta|frac|au\b|ag\{|herefore)", r"\\t", text)
    text = re.sub(r"\r(?=ight|ho\b|m\b|Vert|vert|angle)", r"\\r", text)
    text = re.sub(r"\n(?=abla|onumber|otag|eq\b)", r"\\n", text)
    return text.translate({7: r"\a", 8: r"\b", 11: r"\v", 12: r"\f"})


def scan(rows: list[str]) -> list[list[Token]]:
    """The tokens of each row."""
    heads = (re.match(r"\W*(?:[Ll]et\s+)?([A-Za-z]{3,})(\([^()]*\))?\s*&?:?=", row) for row in rows)
    named = {head[1] for head in heads if head and _may_be_a_name(head[1])}
    scanner = _Scanner(named | words.LONG_NAMES)
    return [scanner.row(text, number) for number, text in enumerate(rows)]


def _may_be_a_name(run: str) -> bool:
    if (run in _FUNCTIONS and run != "var") or _MATH_RUN.fullmatch(run) or not run[1:].islower():
        return False
    if run.lower() in words.NOUNS:
        return True
    return len(run) > 3 and run.lower() not in {*words.KNOWN, "grad", "hess"}


class _Scanner:
    def __init__(self, long_names: frozenset[str] | set[str]) -> None:
        self.long_names = long_names
        self.braces: list[tuple[bool, str]] = []  # Whether each open one shows, and what it does.
        self.waiting: list[str] = []  # Fonts and accents for whatever comes next.
        self.tokens: list[Token] = []
        self.text, self.number, self.at, self.start, self.gap = "", 0, 0, 0, 0

    def row(self, text: str, number: int) -> list[Token]:
        text = _MARKDOWN_BOLD.sub(r"  \1  ", text.translate(_LOOK_ALIKES))
        self.text, self.number, self.at, self.gap = text, number, 0, 0
        self.tokens, self.waiting = [], []
        self.braces = [brace for brace in self.braces if brace[0]]
        while found := _PIECE.match(self.text, self.at):
            self.start, self.at = found.span()
            getattr(self, f"_{found.lastgroup}")(found[0])
        return self.tokens

    @property
    def rest(self) -> str:
        return self.text[self.at :]

    def _last(self, back: int = 1) -> str:
        return self.tokens[-back].kind if len(self.tokens) >= back else ""

    def _add(self, kind: str, text: str = "") -> None:
        styles = [*(style for _, style in self.braces), *self.waiting]
        if kind == "name" and "mathbb" in styles and text in "RE":
            kind, text = ("reals", "R") if text == "R" else ("unknown", "an expectation")
        bold = any(style in _BOLD or style == "mathbb" for style in styles)
        self.tokens.append(Token(kind, text or kind, self.number, self.start, self.gap, bold))
        self.gap, self.waiting = 0, []
        if kind == "name":
            for style in reversed(styles):
                if style in _ACCENTS:
                    self.tokens.append(Token("mark", _ACCENTS[style], self.number, self.start))

    def _comment(self, text: str) -> None:
        self._add("comment", text.lstrip("#%/<-— ") or " ")

    def _nothing(self, text: str) -> None:
        if text == "$" and any(style in _PROSE for _, style in self.braces):
            self.gap += 1

    def _stacked(self, text: str) -> None:
        self._add("relation", ":=" if "def" in text else "=")

    def _break(self, text: str) -> None:
        self._add("stop", ";")

    def _wide(self, text: str) -> None:
        self.gap += 4

    def _space(self, text: str) -> None:
        self.gap = max(self.gap, 1) if text[0] in "\\&" else self.gap + 1

    def _phrase(self, text: str) -> None:
        self._add("word", "above" if text[0] == "\\" else text.lower())

    def _number(self, text: str) -> None:
        in_fraction = self._last() == "frac" or (self._last(2) == "frac" and self._last() != "{")
        if in_fraction:  # As in \frac12.
            text, self.at = text[0], self.start + 1
        self._add("number", text)

    def _sign(self, text: str) -> None:
        if text == ".T" and re.match("[a-z]{2}", self.rest):
            self.at -= 1
            self._add("stop", ".")
        else:
            self._add(*SIGNS[text])

    def _raised(self, text: str) -> None:
        self._add("^")
        self._add("{")
        for x in re.findall("[0-9]+|.", normalize("NFKC", text)):
            self._add(*SIGNS.get(x, ("number" if x.isdigit() else "name", x)))
        self._add("}")

    def _lowered(self, text: str) -> None:
        self._add("sub", normalize("NFKC", text))

    def _command(self, text: str) -> None:
        name = text[1:].rstrip("*")
        if text.endswith("*") and name not in ("operatorname", "tag"):
            text, self.at = text[:-1], self.at - 1
        if text in SIGNS:
            self._add(*SIGNS[text])
        elif name in words.GREEK:
            self._add("name", words.GREEK[name])
        elif name in _PROSE and (alone := re.match(r"\s*\{\s*([A-Za-z]+)\s*\}", self.rest)):
            word = alone[1]
            is_math = word in (*_FUNCTIONS, *self.long_names, "const") or len(word) == 1
            self.waiting.append("mathrm" if is_math and name != "tag" else name)
        elif name == "textcolor":
            self.waiting.append("mathrm")
            self.at += self.rest.find("}") + 1  # Past the colour's name.
        elif name in (*_BOLD, *_FONTS, *_PROSE, *_ACCENTS):
            self.waiting.append(name)
        elif name in _FUNCTIONS:
            self._add("function", _FUNCTIONS[name])
        elif name == "begin" or name == "end":
            self._add("unknown", "a matrix or a list of cases that is written out")
        else:
            self._add("unknown", f"the command {text}")
        if self.rest.startswith(" ") and not self.rest.startswith("  "):
            self.at += 1  # That space only ends the command.

    def _other(self, text: str) -> None:
        if text == "{":
            self._open()
        elif text == "}":
            if not self.braces or self.braces.pop()[0]:
                self._add("}")
        elif text == "_":
            self._subscript()
        elif text in _COMBINING:
            self._add("mark", _COMBINING[text])
        elif text in '.!?"“”' and (self._last() == "word" or not self.rest[:1].strip(" $\\}")):
            if text == "." or self._last() == "word":
                self._add("stop", ".")
            else:
                self._add("unknown", f"the sign {text}")
        elif text.isalnum():
            self._letter(text)
        else:
            self._add("unknown", f"the sign {text}")

    def _letter(self, text: str) -> None:
        letter, *marks = list(normalize("NFKD", text) if text != "ℓ" else text)
        if ord(text) >= 0x1D400:
            self.waiting.append("mathbf" if ord(text) < 0x1D434 or letter == "1" else "mathit")
        if letter.isascii() and letter.isdigit() and not marks:
            self._add("number", letter)
        elif not (letter.isascii() or letter in words.GREEK_NAMES or letter == "ℓ"):
            self._add("unknown", f"the sign {text}")
        elif all(mark in _COMBINING for mark in marks):
            self._add("Σ" if letter in "ΣΠ" else "name", letter)
            for mark in marks:
                self._add("mark", _COMBINING[mark])
        else:
            self._add("unknown", f"the letter {text}")

    def _open(self) -> None:
        """The braces of a font or an accent group nothing, unless they are an argument too."""
        if not self.waiting:
            self._add("{")
            self.braces.append((True, ""))
            return
        *outer, style = self.waiting
        self.waiting = []
        if style == "tag":
            inside = self._braced()
            self.tokens.append(Token("label", inside, self.number, self.start, 2))
            return
        under = _bare(self._braced(skip=False)).partition("_")[0]
        if (
            style in _ACCENTS
            and len(re.findall("[A-Za-z]", under)) > 1
            and under not in words.GREEK
        ):
            self._add("unknown", "an accent over several letters")
        shows = self._last() in ("^", "frac") or (self._last(2) == "frac" and self._last() != "{")
        if shows:
            self._add("{")
        if style in _PROSE:
            self.gap += 2
        self.braces.append((shows, style))
        self.waiting = outer

    def _braced(self, skip: bool = True) -> str:
        """What is inside the brace just opened."""
        depth, end = 1, self.at
        while depth and end < len(self.text):
            depth += {"{": 1, "}": -1}.get(self.text[end], 0)
            end += 1
        inside = self.text[self.at : end if depth else end - 1]
        if skip:
            self.at = end
        return inside

    def _subscript(self) -> None:
        kinds = [token.kind for token in self.tokens[-5:]]
        after_nabla = kinds[-3:] == ["∇", "^", "number"] or kinds == ["∇", "^", "{", "number", "}"]
        if self._last() in ("∇", "∂", "argmin") or after_nabla:
            self._add("by")
            return
        if self._last() == "|" and re.match(r"\{[^=]*=|\(.*=", self.rest):
            self.tokens[-1] = self.tokens[-1]._replace(kind="at")
            return
        if opening := re.match(r"\s*(?:\\(?:math|text|bold|bm)[a-z]*\s*)?\{", self.rest):
            self.at += opening.end()
            below = _bare(self._braced())
            if self.text[self.at - 1] != "}":
                below = ""
        else:
            below = self._unbraced()
        if below in _MARKS:
            self._add("mark", _MARKS[below])
        elif re.fullmatch(r"[\w,'=≠∈+*.:<≤-]+", below):
            self._add("sub", below)
        else:
            self._add("_")

    def _unbraced(self) -> str:
        """As typed, t_nk has two indices, and x_nx_n two names."""
        if self._last() in ("∑", "Σ"):
            pattern = r"\([^()]*\)|[a-z](?:=\d|(?:,[a-z])+|')"
            if found := re.match(pattern, self.rest):
                self.at += found.end()
                return _bare(found[0].strip("()"))
        found = re.match(r"\s*(\\[A-Za-z]+|[0-9]+|[A-Za-z]+[0-9]?|\w|\*)", self.rest)
        if not found:
            return ""
        run = found[1]
        if self.rest[found.end() :].startswith("_") and len(run) > 1 and run.isalpha():
            run = run if run in _MARKS else run[:-1]
        whole = (
            run in words.LABELS
            or not run[0].isalpha()
            or re.fullmatch(r"[ijklmn][0-9]|[ijklmnpqdc]{2}|ab|[A-Za-z][a-z]{2,}|mu", run)
        )
        run = run if whole else run[0]
        self.at += found.start(1) + len(run)
        return _bare(run) if run[0] == "\\" else words.GREEK.get(run, run)

    def _letters(self, run: str) -> None:
        raised = self._last() == "^" and not self.gap
        if raised and run[0] == "T" and run != "Theta":
            self.at = self.start + 1
            self._add("name", "T")
        elif raised and run in ("top", "dagger", *_MARKS):
            self._add(*SIGNS.get(f"\\{run}", ("mark", _MARKS.get(run, ""))))
        elif not self._keyword(run):
            if self._is_word(run):
                self._word(run)
            else:
                self._product(run)

    def _keyword(self, run: str) -> bool:
        rest = re.sub(r"^\}|\\left|\\[bB]igg?l?|\\[,!]", "", self.rest)
        bracket = bool(re.match(r"\s?[(\[{]|\s?\\\{", rest))
        before = self.tokens[-1].text.lower() if self._last() == "word" else ""
        prose = bool(re.match(r"\s*(?:$|[,.:;)}]|-[a-z]{3})", rest)) or before in ("the", "a")
        if following := re.match(r"\s+([a-z]+)\b(?![(_])", rest):
            word = following[1]
            is_math = word in _FUNCTIONS or _MATH_RUN.fullmatch(word)
            prose |= not is_math and (len(word) > 3 or word in words.SHORT)
        if run in self.long_names or (run in ("const", "constant") and self._last() == "+"):
            self._add("name", "const" if run.startswith("const") else run)
        elif run[0] == "d" and run[1:] in self.long_names:
            self._add("name", "d")
            self._add("name", run[1:])
        elif run in _FUNCTIONS:
            glued = bracket and (not rest.startswith(" ") or not before)
            is_function = glued if run in _NEED_BRACKETS else bracket or not prose
            self._add(*(("function", _FUNCTIONS[run]) if is_function else ("word", run)))
        elif run.lower() in ("sum", "prod"):
            is_sum = rest[:1] in ("_", "(") or not (prose or before)
            self._add(*(("∑", "∑" if run.lower() == "sum" else "∏") if is_sum else ("word", run)))
        elif run.lower() in ("grad", "nabla", "del", "gradient", "hess", "hessian", "partial"):
            self._nabla(run, rest, prose)
        elif run == "argmin" or (run == "arg" and rest.lstrip().startswith("min")):
            self.at += 0 if run == "argmin" else self.rest.index("min") + 3
            self._add("argmin")
        elif run in _MARKS and (found := re.match(r"\((\w+)\)", self.rest)):
            self.at += found.end()
            self.waiting.append(run)
            self._add("name", words.GREEK.get(found[1], found[1][0]))
        elif run == "equals":
            self._add("relation", "=")
        else:
            return False
        return True

    def _nabla(self, run: str, rest: str, prose: bool) -> None:
        applied = bool(re.match(r"[_(^²]|\s*=", rest))
        if not applied and (prose or len(run) > 5) and run != "partial":
            self._add("word", run)
        elif run == "partial":
            self._add(*(("word", run) if prose else ("∂", "∂")))
        else:
            self._add("∇")
            if run.lower().startswith("hess"):
                self._add("^")
                self._add("number", "2")

    def _is_word(self, run: str) -> bool:
        in_prose = any(style in _PROSE for _, style in self.braces)
        if run in words.ACRONYMS:
            return True
        if len(run) == 1 or not run[1:].islower() or run in words.GREEK:
            return False
        if _MATH_RUN.fullmatch(run) and run.lower() not in words.KNOWN:
            return False
        if len(run) > 3 or (in_prose and len(run) == 3):
            return not (run == "what" and re.match(r"\s*[='^+]", self.rest))
        if run.lower() not in words.SHORT:
            is_spoken = re.fullmatch("[a-z][aeiou][a-z]", run) and self.rest.startswith(" ")
            return bool(is_spoken) and self._last() == "word"
        if in_prose or self._last() == "word" or len(run) == 3:
            return True
        # Such as "by" or "at", which may be products.
        after_operator = self._last() in (*OPERATORS, "∂") and len(self.tokens) > 1
        after_operator &= not (
            self._last() == "-" and self.gap and re.match(r" [A-Za-z]", self.rest)
        )
        after_operator |= self._last() == "number" and not self.gap
        return not after_operator and not re.match(r"[_^']|\s*[+*/)]|\s*=\s*[^>]|\s+-\s", self.rest)

    def _word(self, run: str) -> None:
        more = re.match(r"(?:-[a-z]{2,}|-of-K|['’](?:s|t|ll|re|ve)\b)*", self.rest)
        assert more
        self.at += more.end()
        if self.rest[:1] in ("(", "_") and run.lower() not in words.KNOWN:
            self._add("unknown", f"the function {run}")
        else:
            self._add("word", run + more[0])

    def _product(self, run: str) -> None:
        start = self.start
        for found in _IN_A_RUN.finditer(run):
            piece, self.start = found[0], start + found.start()
            if piece in _MARKS:
                self._add("mark", _MARKS[piece])
            elif piece in _FUNCTIONS:
                self._add("function", piece)
            else:
                self._add("name", words.GREEK.get(piece, piece))


def _bare(text: str) -> str:
    """A subscript with no fonts, braces or spaces."""

    def plain(command: re.Match[str]) -> str:
        spelt = {"ne": "≠", "neq": "≠", "in": "∈", "le": "≤", "leq": "≤", "prime": "'", "star": "*"}
        return (spelt | words.GREEK | {"max": "max", "min": "min"}).get(command[1], "")

    text = re.sub(r"\\([A-Za-z]+|.)", plain, text.replace("!=", "≠").replace(" to ", ".."))
    return re.sub(r"[\s{}]", "", text.replace(" in ", "∈"))
