"""Read typed algebra into a tree, with the LaTeX for what was understood. Nothing typed is run."""

import re
from functools import cache
from typing import Any, NamedTuple
from unicodedata import normalize

import lark
import sympy as sp

from lsq_checker import tree
from lsq_checker.tree import ANY, ONE, SCALAR, Node, ShapeError

from .from_sympy import read

_KNOWN = "X: N x D", "W: D x K", "T: N x K", "X~: N x D+1", "W~: D+1 x K", "λ: scalar"
_FUNCTIONS = {"exp": sp.exp, "ln": sp.log, "log": sp.log, "sqrt": sp.sqrt}
_EXPECTED = {  # The first of these that the parser would accept speaks for them all.
    "KIND": "a shape such as N x N, or a word such as scalar or symmetric",
    "COLON": "= or : after a name of one letter",
    "$END": "an operator, a factor or the end of the line",
    "RPAR": "an operator, a factor or )",
    "RSQB": "an operator, a factor or ]",
    "RBRACE": "an operator, a factor or }",
    "NUMBER": "a name, a number or an opening bracket",
    "LPAR": "an opening bracket",
    "SIZE": "a size",
}


class Unreadable(Exception):
    """Its args are what was expected, and the place in the text."""


class Piece(NamedTuple):
    node: Node
    latex: str
    inside: str = ""  # The LaTeX without its outer brackets, if it has them.

    @property
    def bare(self) -> str:
        return self.inside or self.latex


@cache
def _parser() -> lark.Lark:
    return lark.Lark.open("notation.lark", rel_to=__file__, start=["sum", "let"], parser="lalr")


def _size(typed: str) -> Any:
    parts = re.findall("[A-Za-z]|[0-9]+", typed)
    return sum(
        sp.Symbol(x, integer=True, positive=True) if x.isalpha() else ONE * int(x) for x in parts
    )


def _name(typed: str) -> str:
    """m1, m_1 and m_{1} are one name."""
    return re.sub(r"^(.~?)(?=[0-9])", r"\1_", re.sub(r"[\s{},]", "", typed))


def _index(typed: str) -> Node:
    index = int(typed) if typed.isdigit() else sp.Symbol(typed, integer=True)
    return read(sp.S(index), {})


@lark.v_args(inline=True)
class Reader(lark.visitors.Transformer_NonRecursive[lark.Token, Piece]):
    """Knows the names so far. Each rule of notation.lark has its method."""

    def __init__(self) -> None:
        self.known = {"I": Node("identity", shape=(ANY, ANY))}
        for declaration in _KNOWN:
            self.read(declaration, "let")

    def read(self, text: str, rule: str = "sum") -> Piece:
        try:
            return self.transform(_parser().parse(text, rule))
        except lark.exceptions.VisitError as error:
            raise error.orig_exc from None
        except (lark.UnexpectedToken, lark.UnexpectedCharacters) as error:
            wanted = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
            words = next((words for kind, words in _EXPECTED.items() if kind in wanted), "a name")
            ended = isinstance(error, lark.UnexpectedToken) and error.token.type == "$END"
            raise Unreadable(words, len(text) if ended else error.pos_in_stream) from None

    def definition(self, name: str, meaning: Piece) -> Piece:
        self.known[_name(name)] = meaning.node
        return Piece(meaning.node, rf"\text{{let }} {self.name(name).latex} = {meaning.latex}")

    def shape(self, rows: str, columns: str = "1") -> tuple[Any, Any]:
        return _size(rows), _size(columns)

    def declaration(self, names: Any, *said: Any) -> Piece:
        kind = next((str(x) for x in said if isinstance(x, str)), "matrix")
        shape = next((x for x in said if isinstance(x, tuple)), SCALAR)
        square, scalar = kind in ("symmetric", "diagonal"), kind in ("scalar", "positive")
        if (square and shape[0] != shape[1]) or (kind != "matrix" and scalar != (shape == SCALAR)):
            raise ShapeError(f"{shape[0]}×{shape[1]} is no shape for the word {kind}")
        for size in sp.Tuple(*shape).free_symbols:
            self.known.setdefault(size.name, Node("symbol", value=size))
            self.known[f"I_{size}"] = Node("identity", shape=(size, size))
        for name in map(_name, names.children):
            if kind == "ones":
                node = tree.number(1, shape)
            elif shape == SCALAR:
                node = Node("symbol", value=sp.Symbol(name, positive=kind == "positive" or None))
            else:
                node = Node(kind, shape=shape, value=sp.Symbol(name))
            self.known[name] = node
        shown = ", ".join(self.name(name).latex for name in names.children)
        words = tree.describe(node) + ("" if kind in ("matrix", "scalar") else f", {kind}")
        return Piece(node, rf"\text{{let }} {shown} \text{{ be {words}}}")

    def name(self, token: Any) -> Piece:
        name = _name(token)
        base, _, below = name.partition("_")
        if node := self.known.get(name):
            latex = base[0] if node.shape == SCALAR else rf"\mathbf{{{base[0]}}}"
            latex = rf"\widetilde{{{latex}}}" if "~" in base else latex
            return Piece(node, f"{latex}_{{{below}}}" if below else latex)
        whole = base.upper() if len(below) == 2 else base  # As in the book, r_{nk} is in R.
        if whole in self.known and re.fullmatch("[a-z]{1,2}", below):
            return self.entry(self.name(whole), below)
        hint = (
            f"a known name. Introduce {name} first, as in let {name}: D x D or let {name}: scalar"
        )
        raise Unreadable(hint, token.start_pos)

    def entry(self, matrix: Piece, token: str) -> Piece:
        typed, shape = re.findall("[a-z:]|[0-9]+", token), matrix.node.shape
        indices = [None if x == ":" else _index(x) for x in typed]
        if len(indices) == 1 and ONE in shape:
            indices.insert(shape.index(ONE), tree.number(0))
        if len(indices) != 2 or ANY in shape or shape == SCALAR:
            raise ShapeError(f"{tree.describe(matrix.node)} has no entry [{','.join(typed)}]")
        return Piece(tree.entry(matrix.node, *indices), f"[{matrix.bare}]_{{{','.join(typed)}}}")

    def number(self, token: str) -> Piece:
        plain = normalize("NFKC", token).replace("⁄", "/").replace("−", "-")
        return Piece(tree.number(plain), re.sub("(.)/(.)", r"\\tfrac\1\2", plain))

    def brackets(self, piece: Piece) -> Piece:
        return Piece(piece.node, rf"\left({piece.latex}\right)", piece.latex)

    def braces(self, piece: Piece) -> Piece:
        return self.brackets(piece) if re.search(r" |\\,|\\cdot", piece.latex) else piece

    def signed(self, sign: str, piece: Piece) -> Piece:
        node = piece.node
        if sign == "-" and node.op == "number":
            node = tree.number(-node.value, node.shape)
        elif sign == "-":
            node = tree.times(tree.number(-1), node)
        return Piece(node, f"{sign} {piece.latex}")

    def negative(self, sign: str, piece: Piece) -> Piece:
        return self.brackets(self.signed(sign, piece))

    def sum(self, first: Piece, *rest: Any) -> Piece:
        terms = [first, *map(self.signed, rest[::2], rest[1::2])]
        return Piece(tree.add(*(x.node for x in terms)), " ".join(x.latex for x in terms))

    def product(self, *items: Any) -> Piece:
        if len(items) == 1:
            return Piece(*items[0])
        if "/" in items:
            k = items.index("/")
            above = self.fraction(self.product(*items[:k]), items[k + 1])
            return self.product(above, *items[k + 2 :])
        latex = re.sub(r"\\,(?=\{*[0-9])", r"\\cdot{}", r"\,".join(x.latex for x in items))
        return Piece(tree.times(*(x.node for x in items)), latex)

    def fraction(self, above: Piece, below: Piece) -> Piece:
        if below.node.shape != SCALAR:
            raise ShapeError(f"you can divide only by a scalar, not by {tree.describe(below.node)}")
        node = tree.times(above.node, tree.of_square("inverse", below.node))
        return Piece(node, rf"\frac{{{above.bare}}}{{{below.bare}}}")

    def transpose(self, piece: Piece) -> Piece:
        return Piece(tree.transpose(piece.node), rf"{{{piece.latex}}}^{{\top}}")

    def inverse_transpose(self, piece: Piece) -> Piece:
        return self.transpose(self.brackets(self.power(piece, self.number("-1"))))

    def power(self, base: Piece, exponent: Piece) -> Piece:
        latex = f"{{{base.latex}}}^{{{exponent.bare}}}"
        if base.latex.startswith(r"\lVert") and exponent.latex == "2":
            return Piece(base.node.args[0], latex)  # Less the root, which has no slope at 0.
        return Piece(tree.power(base.node, exponent.node), latex)

    def norm(self, piece: Piece) -> Piece:
        square = tree.of_square("trace", tree.times(tree.transpose(piece.node), piece.node))
        return Piece(tree.call(sp.sqrt, square), rf"\lVert{{{piece.bare}}}\rVert{{}}")

    def function(self, name: str, piece: Piece) -> Piece:
        if name in ("norm", "inv"):
            base = (
                Piece(piece.node, piece.bare) if piece.node.op in ("matrix", "symmetric") else piece
            )
            return self.norm(piece) if name == "norm" else self.power(base, self.number("-1"))
        if name in _FUNCTIONS:
            node = tree.call(_FUNCTIONS[name], piece.node)
        else:
            node = tree.of_square("determinant" if name == "det" else "trace", piece.node)
        return Piece(node, rf"\operatorname{{{name}}}\left({piece.bare}\right)")

    def derivative(self, by: Piece, of: Piece) -> Piece:
        latex = rf"\frac{{\partial}}{{\partial {by.latex}}}\left[{of.bare}\right]"
        return Piece(tree.derivative(of.node, by.node), latex)

    def quotient(self, of: Piece, by: Piece) -> Piece:
        return self.derivative(by, of)

    def total(self, token: Any, body: Piece) -> Piece:
        """Each index runs over the size that it indexes, which a stated limit must match."""
        node, (below, _, above) = body.node, token.partition("_")[2].partition("^")
        for letter in reversed(letters := re.findall("[a-z]", below)):
            index = _index(letter)
            sizes = {x.shape[0] for x in tree.walk(node) if x.op == "unit" and index in x.args}
            if not (sizes := sizes | {_size(above)} - {0}):
                raise Unreadable(f"an entry with the index {letter}", token.end_pos)
            if len(sizes) > 1:
                raise ShapeError(
                    f"{letter} cannot run over {' and '.join(sorted(map(str, sizes)))}"
                )
            limits = tree.number(0), read(sizes.pop() - 1, {})
            node = Node("sum", node, *limits, shape=node.shape, value=index.value)
        return Piece(node, rf"\sum_{{{','.join(letters)}}} {body.latex}")
