"""LaTeX for an expression as it was understood. It holds known tokens only, so text stays inert."""

import re

from . import words
from .syntax import Syntax, ungrouped
from .tokens import BAR, HAT

SIGNS = {"≥": r"\ge", "≤": r"\le", "≠": r"\ne", "≈": r"\approx", ">": r"\gt", "<": r"\lt"}
_ACCENTS = {HAT: r"\hat", BAR: r"\bar", "~": r"\widetilde"}
_JOINS = {"·": r" \cdot ", "⊙": r" \odot "}
_LATIN = dict(
    zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)
)  # LaTeX has no commands for them.


def _letters(text: str) -> str:
    def letter(x: str) -> str:
        if x in _LATIN or x.isascii():
            return _LATIN.get(x, x) if x.isalnum() or x in _LATIN or x in ",'=+-*:.()" else ""
        if x in words.GREEK_NAMES:
            return f"\\{words.GREEK_NAMES[x]} "
        return {"ℓ": r"\ell ", "≠": r"\ne ", "∈": r"\in ", "≤": r"\le "}.get(x, "")

    return "".join(map(letter, text)).strip()


def name_latex(text: str, below: str = "", bold: bool = False) -> str:
    """``text`` has the accents, and perhaps a label such as ^(new)."""
    text, _, label = text.partition("^")
    base = text.rstrip(f"{HAT}{BAR}~*·")
    latex = _letters(base)
    if len(base) > 1 and base.isascii():
        latex = rf"\mathrm{{{latex}}}"
    elif bold:
        latex = rf"\mathbf{{{latex}}}" if base.isascii() else rf"\boldsymbol{{{latex}}}"
    for mark in text[len(base) :]:
        latex = f"{_ACCENTS[mark]}{{{latex}}}" if mark in _ACCENTS else latex
    if below:
        is_word = re.fullmatch("[A-Za-z]{3,}|[A-Z]{2}", below)
        latex += rf"_{{\mathrm{{{below}}}}}" if is_word else f"_{{{_letters(below)}}}"
    if label:
        return f"{latex}^{{{_letters(label)}}}"
    return latex + r"^{\star}" if "*" in text else latex


class Typesetter:
    def __init__(self, scalars: dict[tuple[int, int], bool]) -> None:
        self.scalars = scalars

    def __call__(self, syntax: Syntax) -> str:
        args, text = syntax.args, syntax.text
        match syntax.op:
            case "name":
                bold = not self.scalars.get(syntax.place, not text[0].isupper())
                return name_latex(text, syntax.below, bold)
            case "number" if self.scalars.get(syntax.place, True):
                return re.sub("(.)/(.)", r"\\tfrac{\1}{\2}", text)
            case "number" | "ones":
                return name_latex("1", syntax.below, bold=True)
            case "first_unit":
                return r"(1, 0, \dots, 0)^{\top}"
            case "group" if text == "{" and args[0].op in ("name", "number", "transpose", "power"):
                return self(args[0])
            case "group":
                return rf"\left({self(args[0])}\right)"
            case "add":
                return self(args[0]) + "".join(map(self._term, args[1:]))
            case "minus":
                return f"- {self(args[0])}"
            case "product":
                return self._product(syntax)
            case "fraction":
                return rf"\frac{{{self._bare(args[0])}}}{{{self._bare(args[1])}}}"
            case "transpose":
                return self._raised(args[0], r"\top" if text != "t" else self._t(args[0]))
            case "dagger":
                return self._raised(args[0], r"\dagger")
            case "power":
                return self._raised(args[0], self._bare(args[1]))
            case "entry":
                below = _letters(syntax.below.rstrip(","))
                if re.search("[:0-9]", below):
                    return f"{self(args[0])}[{below}]"
                return rf"\left[{self._bare(args[0])}\right]_{{{below}}}"
            case "norm":
                below = f"_{{{_letters(syntax.below)}}}" if syntax.below else ""
                return rf"\lVert {self._bare(args[0])} \rVert{below}"
            case "bars":
                return rf"\lvert {self(args[0])} \rvert"
            case "inner":
                return rf"\langle {self(args[0])}, {self(args[1])} \rangle"
            case "function":
                return self._function(syntax)
            case "call":
                return rf"{self(args[0])}{text}\left({', '.join(map(self, args[1:]))}\right)"
            case "sum":
                return self._sum(syntax)
            case "derivative":
                return self._derivative(syntax)
            case "differential":
                return rf"\mathrm{{d}}{self(args[0])}"
            case "at":
                return rf"\left.{self(args[0])}\right|_{{{self(args[1])} = {self(args[2])}}}"
            case "argmin":
                below = f"_{{{self(args[1])}}}" if args[1].op != "implied" else ""
                return rf"\operatorname{{argmin}}{below} {self(args[0])}"
        return ""

    def _t(self, base: Syntax) -> str:
        return "t" if self.scalars.get(base.place) and base.op == "name" else r"\top"

    def _bare(self, syntax: Syntax) -> str:
        return self(ungrouped(syntax))

    def _term(self, term: Syntax) -> str:
        return f" {self(term)}" if term.op == "minus" else f" + {self(term)}"

    def _product(self, syntax: Syntax) -> str:
        latex = self(syntax.args[0])
        for before, join, arg in zip(syntax.args, syntax.text, syntax.args[1:], strict=False):
            factor = self(arg)
            if join in "*∗" and before.op == "name" and arg.op == "group":
                join = "times"  # Or it would look like a call.
            if join not in _JOINS and (factor.lstrip("{")[:1].isdigit() or join == "times"):
                latex += r" \ast " + factor if join == "times" else r" \times " + factor
            else:
                latex += _JOINS.get(join, r"\,") + factor
        return latex

    def _raised(self, base: Syntax, above: str) -> str:
        latex = self(base)
        if base.op in ("fraction", "derivative"):
            latex = rf"\left({latex}\right)"
        elif base.op in ("transpose", "dagger", "power") or (base.op == "name" and "^" in latex):
            latex = f"{{{latex}}}"
        return f"{latex}^{{{above}}}"

    def _function(self, syntax: Syntax) -> str:
        name, (argument,) = syntax.text, syntax.args
        if name == "sqrt":
            return rf"\sqrt{{{self(argument)}}}"
        if name == "norm":
            return rf"\lVert {self(argument)} \rVert"
        if name in ("inv", "inverse", "pinv", "transpose"):
            base = argument if argument.op == "name" else Syntax("group", (argument,))
            above = {"pinv": r"\dagger", "transpose": r"\top"}.get(name, "-1")
            return "{" + self._raised(base, above) + "}"
        return rf"\operatorname{{{name}}}\left({self(argument)}\right)"

    def _sum(self, syntax: Syntax) -> str:
        latex = r"\sum" if syntax.text == "∑" else r"\prod"
        if syntax.below:
            latex += f"_{{{_letters(syntax.below)}}}"
        if len(syntax.args) > 1:
            latex += f"^{{{self(syntax.args[1])}}}"
        return f"{latex} {self(syntax.args[0])}"

    def _derivative(self, syntax: Syntax) -> str:
        of, *variables = syntax.args
        order = f"^{{{len(variables)}}}" if len(variables) > 1 else ""
        short = of.op in ("name", "call", "implied")
        operand = self(of) if short else rf"\left[{self._bare(of)}\right]"
        if syntax.text == "∇":
            below = f"_{{{self(variables[0])}}}" if variables[0].op != "implied" else ""
            return rf"\nabla{below}{order} {operand}"
        by = r"\,".join(rf"\partial {self(variable)}" for variable in variables)
        if short:
            return rf"\frac{{\partial{order} {operand}}}{{{by}}}"
        return rf"\frac{{\partial{order}}}{{{by}}}{operand}"
