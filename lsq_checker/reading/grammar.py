"""Parse the tokens of one side of an equation, by recursive descent.

sum     = term {("+" | "-") term}
term    = ["+" | "-"] factor {["*"] factor | "/" divisor}
factor  = Σ term | d/dW term | ∇ term | atom {"'" | "^" exponent | "†" | "[i,j]"}
atom    = name | name "(" sums ")" | number | function argument | bracket | fraction | norm
"""

import re
from collections.abc import Collection

from .cursor import END, Cursor
from .syntax import Choices, Syntax, Unreadable, summed_letters, ungrouped
from .tokens import CLOSING, OPENING, Token

ERRORS = ("E", "L", "J", "ℓ", "f", "F")  # The usual names of a function to be minimised.
_STARTS = ("name", "number", "function", "frac", "∑", "∂", "∇", "argmin", "‖", "|", *OPENING)
_OPERAND = "a name, a number or an opening bracket"
IMPLIED = Syntax("implied")  # What a bare ∇ is the gradient of.


def parse(
    tokens: list[Token], functions: Collection[str], choices: Choices, free: Collection[str] = ()
) -> Syntax:
    """``functions`` are the names that take arguments, ``free`` the indices that are not summed."""
    parser = _Parser(tokens, functions, choices, free)
    result = parser.sum()
    if parser.next is not END:
        raise parser.expected("an operator, a factor or the end of the line")
    return result


def _place(token: Token) -> tuple[int, int]:
    return token.row, token.column


def _product(factors: list[Syntax], joins: str = "") -> Syntax:
    if len(factors) == 1:
        return factors[0]
    return Syntax("product", tuple(factors), joins.ljust(len(factors) - 1))


class _Parser(Cursor):
    def __init__(
        self,
        tokens: list[Token],
        functions: Collection[str],
        choices: Choices,
        free: Collection[str],
    ) -> None:
        super().__init__(tokens)
        self.functions, self.choices, self.free = functions, choices, free
        self.open: list[str] = []  # The brackets and bars that are open.

    def starts_factor(self) -> bool:
        kind = self.next.kind
        return kind in _STARTS and not (kind in "‖|" and self.open[-1:] == [kind])

    def sum(self) -> Syntax:
        terms = [self.term()]
        while self.next.kind in ("+", "-"):
            terms.append(self.term())
        return Syntax("add", tuple(terms)) if len(terms) > 1 else terms[0]

    def term(self, in_divisor: bool = False) -> Syntax:
        if self.accept("+"):
            return self.term()
        if self.accept("-"):
            return Syntax("minus", (self.term(),))
        factors, joins = [self.factor()], ""
        while not (in_divisor and self.next.kind in ("/", "*", "·")):
            if self.accept("/"):
                factors, joins = (
                    [Syntax("fraction", (_product(factors, joins), self.divisor()))],
                    "",
                )
            elif self.accept("at"):
                factors, joins = [self.evaluated(_product(factors, joins))], ""
            elif self.next.kind in ("*", "·", "⊙"):
                sign = self.take()
                joins += "∗" if sign.text == "∗" else sign.kind
                factors.append(self.signed_factor())
            elif self.starts_factor():
                joins += " "
                factors.append(self.factor())
            else:
                break
        return _product(factors, joins)

    def signed_factor(self) -> Syntax:
        if self.accept("-"):
            return Syntax("group", (Syntax("minus", (self.factor(),)),))
        return self.factor()

    def evaluated(self, body: Syntax) -> Syntax:
        """f |_{W = V}"""
        closing = CLOSING[OPENING.index(self.take().kind)]
        variable = self.name()
        if not self.accept("relation"):
            raise self.expected("=")
        value = self.sum()
        if not self.accept(closing):
            raise self.expected(closing)
        return Syntax("at", (body, variable, value))

    def divisor(self) -> Syntax:
        """One factor. But x't / x'x divides by x'x, and 1/2N by 2N."""
        if self.next.kind == "∑":
            return self.big_sum(in_divisor=True)
        factors = [self.signed_factor()]
        if factors[0].op == "transpose":
            while self.starts_factor() and (len(factors) < 2 or _is_capital(factors[-1])):
                factors.append(self.factor())
        elif self.next.kind == "name" and not self.next.gap:
            letter, options = self.next.text, ["apart", "together"]
            if letter in "Nnmσπ" and factors[0].op == "number":
                options.reverse()
            after = 2 if self.peek(1).kind in ("sub", "mark") else 1
            is_matrix = self.is_transpose(after) or (letter.isupper() and letter != "N")
            if not is_matrix and self.choices.pick("reach of /", *options) == "together":
                factors.append(self.factor())
        return _product(factors)

    def factor(self) -> Syntax:
        if self.next.kind == "∑":
            return self.big_sum()
        if self.accept("argmin"):
            variable = self.variable() if self.accept("by") else IMPLIED
            return Syntax("argmin", (self.sum(), variable))
        if self.next.kind == "∇":
            return self.gradient()
        return self.derivative() or self.postfixes(self.atom())

    def postfixes(self, base: Syntax) -> Syntax:
        while True:
            if self.accept("'") or self.accept("top"):
                base = Syntax("transpose", (base,), self.peek(-1).kind)
            elif self.accept("†"):
                base = Syntax("dagger", (base,))
            elif self.accept("^"):
                base = self.raised(base)
            elif self.next.kind == "sub" and base.op != "number":
                base = Syntax("entry", (base,), below=self.take().text)
            elif indices := self.square_indices():
                base = Syntax("entry", (base,), below=indices)
            else:
                return base

    def square_indices(self) -> str:
        """Take [n,k], [i] or [n,:]."""
        if self.next.kind != "[" or self.next.gap or self.peek(self.closing()).kind != "]":
            return ""
        text = "".join(token.text for token in self.inside())
        if not re.fullmatch(r"([a-z:]|[0-9]+)(,([a-z:]|[0-9]+))?", text):
            return ""
        self.at += self.closing() + 1
        return text + ","

    def raised(self, base: Syntax) -> Syntax:
        text, length = self.raised_text()
        is_e = base.op == "name" and (base.text, base.below) == ("e", "")
        if re.fullmatch(r"(-1?|\+|†)?[T']|[+†]", text) or (text == "t" and not is_e):
            self.at += length
            if text[0] in "+†":
                base = Syntax("dagger", (base,))
            elif text[0] == "-":
                base = Syntax("power", (base, Syntax("minus", (Syntax("number", text="1"),))))
            return Syntax("transpose", (base,), text[-1]) if text[-1] in "Tt'" else base
        return Syntax("power", (base, self.exponent(is_e)))

    def exponent(self, of_e: bool) -> Syntax:
        if self.accept("-"):
            return Syntax("minus", (self.exponent(of_e),))
        if self.next.kind in OPENING:
            return self.bracket()
        if self.next.kind == "number":
            number = self.number()
            if self.next.kind == "^" and self.peek(1).kind == "number":  # 2^3^2 is 2^9.
                self.at += 1
                return Syntax("power", (number, self.exponent(False)))
            if not of_e:
                return number
            factors = [number]
        elif of_e and self.peek(1).kind in ("'", "^"):
            factors = [self.factor()]
        else:
            factors = [self.name() if self.next.kind == "name" else self.atom()]
        while of_e and self.next.kind == "name" and not self.next.gap and self.next.text != "e":
            factors.append(self.factor())
        return _product(factors)

    def atom(self) -> Syntax:
        token = self.next
        if token.text == "E" and self.peek(1).kind == "[" and not self.peek(1).gap:
            inside = "".join(x.text for x in self.inside(1))
            if not re.fullmatch("[i-n0-9:](,[a-z0-9:])?", inside):
                raise Unreadable("the checker does not read an expectation", token)
        if token.kind == "name":
            return self.called(self.name())
        if token.kind == "number":
            return self.number()
        if token.kind == "function":
            return self.function()
        if token.kind in OPENING:
            return self.listed() or self.bracket()
        if self.accept("frac"):
            return Syntax("fraction", (self.argument(), self.argument()))
        if token.kind in ("‖", "|"):
            return self.bars()
        raise self.expected(_OPERAND)

    def listed(self) -> Syntax | None:
        """The columns (1, 0, ..., 0) and (1, ..., 1), with or without a transpose."""
        place, text = _place(self.next), "".join(token.text for token in self.inside())
        found = re.fullmatch(r"1,?(0,?)*\.\.\.,?0|(1,?)+\.\.\.,?1", text)
        if not found:
            return None
        self.at += self.closing() + 1
        if self.is_transpose() and self.take().kind == "^":
            self.at += self.raised_text()[1]
        return Syntax("first_unit" if text[-1] == "0" else "ones", text="1", place=place)

    def argument(self) -> Syntax:
        """What a LaTeX command takes: a group in braces, or one token."""
        if self.next.kind == "{":
            return ungrouped(self.bracket())
        if self.next.kind in ("name", "number"):
            token = self.take()
            return Syntax(token.kind, text=token.text, place=_place(token), bold=token.bold)
        raise self.expected("an opening brace")

    def number(self) -> Syntax:
        token = self.take()
        is_column = token.bold or self.next.kind == "sub" or self.is_transpose()
        if token.text == "11" and is_column:  # Two columns of ones, as in 11ᵀ.
            one = token._replace(text="1", column=token.column + 1)
            self.tokens = [*self.tokens[: self.at], one, *self.tokens[self.at :]]
            return Syntax("ones", text="1", place=_place(token))
        if token.text in ("0", "1") and is_column:
            below = self.take().text if self.next.kind == "sub" else ""
            if token.text == "1":
                return Syntax("ones", text="1", below=below, place=_place(token))
        return Syntax("number", text=token.text, place=_place(token))

    def name(self) -> Syntax:
        """With its accents, its subscript, and any label such as the (i) of x^(i)."""
        if self.next.kind != "name":
            raise self.expected("a name")
        token = self.take()
        marks, below, label = [], "", ""
        while True:
            if self.next.kind == "mark":
                marks.append(self.take().text)
            elif self.next.kind == "sub" and not below:
                below = self.take().text
                if below == "*":
                    marks, below = [*marks, "*"], ""
            elif self.accept("^"):
                text, length = self.raised_text()
                bracketed = "(" in (self.next.kind, self.peek(1).kind if length > 2 else "")
                text = text.strip("()")
                iterated = token.text in "wWθβ" and bracketed and re.match("[tkτ]|[0-9]$", text)
                if text in ("*", "~", "\u0302", "\u0304"):
                    marks.append(text)
                elif text == "*T":
                    self.tokens = [*self.tokens]
                    self.tokens[self.at + length - 1] = token._replace(kind="top")
                    marks, length = [*marks, "*"], length - 1
                elif iterated or text in ("new", "old", "ridge", "OLS", "LS", "ML", "MAP", "opt"):
                    label = f"^({text})"
                elif bracketed and text in ("i", "j", "n") and token.text in "xytzha":
                    below = text + below
                else:
                    self.at -= 1
                    break
                self.at += length
            else:
                break
        text = token.text + "".join(sorted(marks, key=lambda mark: mark == "*")) + label
        return Syntax("name", text=text, below=below, place=_place(token), bold=token.bold)

    def called(self, name: Syntax) -> Syntax:
        """E(W) and σ'(a) are calls, and a(b + c) is a product. The meaning has the last word."""
        primes = 0
        while self.peek(primes).kind == "'":
            primes += 1
        if self.peek(primes).kind != "(" or self.peek(primes).gap > (name.text in self.functions):
            return name
        inside = self.inside(primes)
        kinds = [token.kind for token in inside]
        pairs = zip(inside, [*kinds[1:], ""], strict=False)
        if any(token.text == name.text and after != "(" for token, after in pairs):
            return name  # As in σ(1 - σ).
        listed = " ".join(kind for kind in kinds if kind not in ("sub", "mark"))
        only_names = re.fullmatch(r"name( (,|\||stop) name)*", listed) and not primes
        if not (only_names or name.text in self.functions or name.text in ERRORS):
            return name
        self.at += primes + 1
        self.open.append("|")
        args = [self.sum()]
        while self.accept(",") or self.accept("|") or self.accept("stop"):
            args.append(self.sum())
        self.open.pop()
        if not self.accept(")"):
            raise self.expected("an operator, a factor or )")
        return Syntax("call", (name, *args), "'" * primes, place=name.place)

    def bracket(self) -> Syntax:
        opening = self.take().kind
        closing = CLOSING[OPENING.index(opening)]
        self.open.append(opening)
        args = [self.sum()]
        if opening == "⟨" and self.accept(","):
            args.append(self.sum())
        self.open.pop()
        if opening == "[" and self.next.kind in (",", "stop"):
            raise Unreadable("the checker does not read a matrix that is written out", self.next)
        if not self.accept(closing):
            raise self.expected(f"an operator, a factor or {closing}")
        return Syntax("inner" if len(args) == 2 else "group", tuple(args), opening)

    def bars(self) -> Syntax:
        bar = self.take().kind
        self.open.append(bar)
        inside = self.sum()
        self.open.pop()
        if not self.accept(bar):
            raise self.expected("an operator, a factor or " + bar.replace("‖", "||"))
        norm = Syntax("norm" if bar == "‖" else "bars", (inside,))
        if self.next.kind == "sub":
            return norm._replace(op="norm", below=self.take().text)
        if self.accept("^"):  # The subscript may come second, as in ‖A‖^2_F.
            power = self.raised(norm)
            if self.next.kind == "sub":
                norm = norm._replace(op="norm", below=self.take().text)
            return power._replace(args=(norm, *power.args[1:]))
        return norm

    def function(self) -> Syntax:
        token = self.take()
        name = token.text
        if name == "sqrt" and self.next.kind == "[":
            root = Syntax("fraction", (Syntax("number", text="1"), ungrouped(self.bracket())))
            return Syntax("power", (Syntax("group", (self.argument(),)), root))
        if name in ("eye", "ones"):
            size = "".join(x.text for x in self.inside() if x.kind not in "()").removesuffix(",1")
            self.at += self.closing() + 1
            kind, text = ("name", "I") if name == "eye" else ("ones", "1")
            return Syntax(kind, text=text, below=size, place=_place(token))
        inside = self.inside()
        if (
            name == "diag"
            and any(x.kind == "dots" for x in inside)
            and inside[0].kind == "name"
            and [x.kind for x in inside[1:3]] == ["sub", ","]
        ):
            self.at += self.closing() + 1
            entry = Syntax("name", text=inside[0].text, below="n", place=_place(inside[0]))
            return Syntax("function", (entry,), name, place=_place(token))
        below = self.take().text if self.next.kind == "sub" else ""
        if below and name != "softmax" and (name, below) != ("ln", "e"):
            raise Unreadable(f"the checker does not read {name} with a subscript", token)
        if self.next.kind in ("(", "[", "{"):
            before = self.at
            argument = ungrouped(self.bracket())
            # Nobody transposes a trace, so tr (A - B)'(A - B) goes on.
            goes_on = self.is_transpose() and any(x.kind == "(" for x in self.tokens[self.at :][:5])
            if name != "tr" or not goes_on or argument.op != "add":
                result = Syntax("function", (argument,), name, place=_place(token))
                return (
                    Syntax("entry", (result,), below=below)
                    if name == "softmax" and below
                    else result
                )
            self.at = before
        return Syntax("function", (self.bare_argument(name),), name, place=_place(token))

    def bare_argument(self, function: str) -> Syntax:
        factors = [self.factor()]
        while self.starts_factor() and self.next.kind in ("name", "(") and function != "sqrt":
            if self.next.gap and function != "tr":
                break
            factors.append(self.factor())
        if (
            function == "ln"
            and self.next.kind == "/"
            and not self.next.gap
            and self.choices.pick("reach of ln", "together", "apart") == "together"
        ):
            self.at += 1
            return Syntax("fraction", (_product(factors), self.divisor()))
        return _product(factors)

    def big_sum(self, in_divisor: bool = False) -> Syntax:
        """It reaches to the next + or -, or further if the terms there still have its index."""
        token, below, limits = self.take(), "", []
        while self.next.kind in ("sub", "^"):
            if self.take().kind == "sub":
                below = self.peek(-1).text
            else:
                limits = [self.argument()]
        if (
            not below
            and self.next.kind == "("
            and not self.next.gap
            and self.peek(self.closing() + 1).kind not in ("(", "name", "^", "'")
        ):
            body = self.bracket()
            return Syntax("sum", (body,), token.text, place=_place(token))
        terms = [self.term(in_divisor)]
        letters = set(summed_letters(below)) - set(self.free)
        while not in_divisor and self.next.kind in ("+", "-") and self.term_has(letters):
            terms.append(self.term())
        body = Syntax("group", (Syntax("add", tuple(terms)),)) if len(terms) > 1 else terms[0]
        return Syntax("sum", (body, *limits), token.text, below, _place(token))

    def term_has(self, letters: set[str]) -> bool:
        """Whether the term after this sign has one of the indices, before any Σ over it."""
        depth, ahead = 0, 1
        while (token := self.peek(ahead)) is not END and depth >= 0:
            if not depth and token.kind in ("+", "-") and self.peek(ahead - 1).kind != "^":
                break
            depth += (token.kind in OPENING) - (token.kind in CLOSING)
            before, after = self.peek(ahead - 1).kind, self.peek(ahead + 1).kind
            is_raised = (before, token.kind, after) == ("(", "name", ")")  # As in x^(i).
            is_index = is_raised or (token.kind == "sub" and len(token.text) <= 3)
            if token.kind == "sub" and before == "∑":
                letters = letters - set(summed_letters(token.text))
            elif is_index and letters & set(token.text):
                return True
            ahead += 1
        return False

    def is_d(self, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        is_letter = (token.kind, token.text) == ("name", "d")
        return token.kind == "∂" or (is_letter and self.peek(ahead + 1).kind not in ("sub", "'"))

    def order(self) -> int:
        """Take the ^2 of d^2 or ∇^2."""
        if self.accept("^"):
            text, length = self.raised_text()
            if text == "2":
                self.at += length
                return 2
            self.at -= 1
        return 1

    def derivative(self) -> Syntax | None:
        """d/dW f, dE/dW, their LaTeX, or the differential dW. None if it is none of them."""
        start = self.at
        if self.next.kind == "(" and self.is_d(1) and self.peek(2).kind == "/" and self.is_d(3):
            self.at += 3
            variables = self.variables(1)
            if self.accept(")"):
                return self.applied(variables)
            self.at = start
        if self.next.kind == "frac":
            return self.fraction_of_ds()
        if not self.is_d():
            return None
        token, order = self.take(), self.order()
        if token.kind == "∂" and self.accept("by"):
            return self.applied([self.variable()] * order)
        slash = self.slash_ahead()
        if slash == 0:
            self.at += 1
            return self.applied(self.variables(order))
        if slash:
            of = self.up_to(self.at + slash)
            self.at += slash + 1
            return Syntax("derivative", (of, *self.variables(order)))
        if token.kind == "∂":
            raise self.expected("a derivative such as ∂E/∂W")
        if order == 1 and self.next.kind in ("name", "(", "function") and not self.next.gap:
            operand = self.atom()
            return self.postfixes(Syntax("differential", (operand,), place=_place(token)))
        self.at = start
        return None

    def up_to(self, end: int) -> Syntax:
        return parse(self.tokens[self.at : end], self.functions, self.choices, self.free)

    def slash_ahead(self) -> int | None:
        """How far off the /d of this derivative is."""
        ahead = 0
        while (kind := self.peek(ahead).kind) not in ("end", "+", "*", *CLOSING):
            if kind == "/":
                below = ahead + (2 if self.peek(ahead + 1).kind in ("(", "{") else 1)
                return ahead if self.is_d(below) and self.peek(below + 1).kind in _STARTS else None
            if kind == "-" and self.peek(ahead - 1).kind != "^":
                break
            ahead = (self.closing(ahead) if kind in OPENING else ahead) + 1
        return None

    def fraction_of_ds(self) -> Syntax | None:
        above = 2 if self.peek(1).kind == "{" else 1
        below = self.closing(1) + 1
        if not (self.is_d(above) and self.peek(below).kind == "{" and self.is_d(below + 1)):
            return None
        end = self.at + below
        self.at += above + 1
        order = self.order()
        of = self.up_to(end - 1) if self.at < end - 1 else None
        self.at = end
        variables = self.variables(order)
        if of is None:
            return self.applied(variables)
        return self.postfixes(Syntax("derivative", (of, *variables)))

    def variables(self, order: int) -> list[Syntax]:
        """Those of dW, of ∂w ∂wᵀ or of dx^2."""
        closing = CLOSING[OPENING.index(self.take().kind)] if self.next.kind in OPENING else ""
        found: list[Syntax] = []
        while len(found) < order and self.is_d():
            self.at += 1
            variable = self.variable(postfix=True)
            if order == 2 and variable.op == "power":
                found += [variable.args[0]] * 2
            else:
                found.append(variable)
        if len(found) != order or (closing and not self.accept(closing)):
            raise self.expected("what the derivative is by")
        return found

    def variable(self, postfix: bool = False) -> Syntax:
        variable = ungrouped(self.bracket()) if self.next.kind in ("{", "(") else self.name()
        if indices := self.square_indices():
            variable = Syntax("entry", (variable,), below=indices)
        return self.postfixes(variable) if postfix else variable

    def applied(self, variables: list[Syntax]) -> Syntax:
        """A derivative takes in the rest of its term."""
        if self.next.kind in ("end", *CLOSING):
            return Syntax("derivative", (IMPLIED, *variables))
        if self.next.kind in OPENING and self.peek(self.closing() + 1).kind in (*_STARTS, "*", "·"):
            options = ["term", "bracket"]
            if any(token.kind == "+" for token in self.tokens) and self.is_product_rule():
                options.reverse()
            if self.choices.pick("reach of d/d", *options) == "bracket":
                return Syntax("derivative", (self.bracket(), *variables))
        terms = [self.term()]
        while (
            self.next.kind in ("+", "-") and self.choices.pick("d/d of a sum", "no", "yes") == "yes"
        ):
            terms.append(self.term())
        body = Syntax("group", (Syntax("add", tuple(terms)),)) if len(terms) > 1 else terms[0]
        return Syntax("derivative", (body, *variables))

    def is_product_rule(self) -> bool:
        """Whether another d/d has a factor before it, as in d/dx(u) v + u d/dx(v)."""
        kinds = [token.text for token in self.tokens]
        starts = (
            k
            for k in range(1, len(kinds))
            if kinds[k : k + 3] in (["d", "/", "d"], ["∂", "/", "∂"])
        )
        return any(self.tokens[k - 1].kind in ("name", "sub", ")", "*", "·") for k in starts)

    def gradient(self) -> Syntax:
        order, variable = 0, IMPLIED
        while self.accept("∇"):
            order += self.order()
            if self.accept("by"):
                variable = self.variable()
                order += self.order() - 1
        variables = [variable] * order
        token = self.next
        named = token.text in ERRORS or token.text in self.functions or len(token.text) > 2
        if token.kind == "name" and named:  # As in vᵀ∇²E v.
            of = self.called(self.name())
            return self.postfixes(Syntax("derivative", (of, *variables), "∇"))
        return self.applied(variables)._replace(text="∇")


def _is_capital(factor: Syntax) -> bool:
    while factor.op in ("transpose", "power"):
        factor = factor.args[0]
    return factor.op == "name" and factor.text[0].isupper()
