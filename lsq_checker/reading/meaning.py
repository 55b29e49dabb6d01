"""Turn an expression as written into a tree with shapes. Each kind of syntax has its method."""

import re
from abc import abstractmethod
from collections.abc import Callable

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR, Size, describe
from lsq_checker.tree import Node, ShapeError, number
from lsq_checker.work import Undecided

from .grammar import ERRORS
from .guesses import Guesses
from .scopes import Definition, Scopes
from .syntax import Syntax, parts, summed_letters, ungrouped
from .usage import Key, Usage

_WEIGHTS = ("W", "W~", "w", "w~", "β", "θ", "x")  # What a gradient is most likely by.


def likely_variable(node: Node) -> Node | None:
    unknowns = tree.unknowns(node)
    by_name = {unknown.value.name: unknown for unknown in unknowns}
    found = [by_name[name] for name in _WEIGHTS if name in by_name]
    return found[0] if found else next(iter(unknowns), None) if len(unknowns) == 1 else None


def sigmoid(a: Node) -> Node:
    return tree.inverse(tree.add(number(1), tree.call("exp", tree.negative(a))))


def _is_column(node: Node) -> bool:
    return node.shape[1] is ONE and node.shape != SCALAR


def _does_arithmetic(node: Node) -> bool:
    return any(part.op not in ("transpose", "symbol") for part in tree.walk(node))


def with_ones(node: Node, other: Node) -> Node:
    """Beside a vector, a plain 1 is a vector of ones, and so is each 1 of 1 - 1."""
    if node.shape != SCALAR or other.shape == SCALAR or ONE not in other.shape:
        return node
    if node.op == "add" and not node.symbols:
        terms = [with_ones(term, other) for term in node.args]
        return tree.add(*terms) if all(term.shape != SCALAR for term in terms) else node
    return number(node.value, other.shape) if node in (number(1), number(-1)) else node


class Meaning(Scopes):
    def __init__(self, usage: Usage, guesses: Guesses) -> None:
        super().__init__(usage, guesses)
        self.visits = 0
        self.scalars: dict[tuple[int, int], bool] = {}  # For each name's place, for typesetting.

    def node(self, syntax: Syntax) -> Node:
        if self.visits > 100_000:
            raise Undecided("written out in full, it is too large or too deeply nested")
        node: Node = getattr(self, f"_{syntax.op}")(syntax)
        self.visits += 1
        if syntax.op in ("name", "number"):
            self.scalars[syntax.place] = node.shape == SCALAR
        return node

    def _number(self, syntax: Syntax) -> Node:
        return number(syntax.text)

    def _ones(self, syntax: Syntax) -> Node:
        self.scalars[syntax.place] = False
        if syntax.below:
            return number(1, (self.guesses.typed(syntax.below.partition("x")[0]), ONE))
        return number(1, (self.guesses.open(f"ones at {syntax.place}", "N"), ONE))

    def _name(self, syntax: Syntax) -> Node:
        if syntax.text == "σ" and self.is_sigmoid(syntax) and "σ" in self.usage.called:
            return self.node(self.usage.called["σ"][0]._replace(text=""))
        return self.name(syntax)

    def _first_unit(self, syntax: Syntax) -> Node:
        return tree.unit(number(0), self.guesses.open(f"unit {syntax.place}"))

    def _mean(self, syntax: Syntax) -> Node:
        return self.mean(syntax.text)

    def _group(self, syntax: Syntax) -> Node:
        return self.node(syntax.args[0])

    def _minus(self, syntax: Syntax) -> Node:
        return tree.negative(self.node(syntax.args[0]))

    def _add(self, syntax: Syntax) -> Node:
        terms = [self.node(arg) for arg in syntax.args]
        if vector := next((term for term in terms if _is_column(term)), None):
            terms = [with_ones(term, vector) for term in terms]
        return tree.add(*terms)

    def _product(self, syntax: Syntax) -> Node:
        factors: list[Node] = []
        joins = f" {syntax.text}"
        for k, arg in enumerate(syntax.args):
            before = joins[k]
            is_one = arg.op == "number" and arg.text == "1"
            factor = self._ones(arg) if is_one and self._means_ones(syntax, k) else self.node(arg)
            if before != " " and self._is_paired(factors, factor, before):
                earlier = tree.times(*factors)
                if before == "·":
                    factors = [tree.times(tree.transpose(earlier), factor)]
                else:
                    factors = [self.by_entries(tree.times, earlier, factor)]
            elif before == "∗" and SCALAR not in (factor.shape, tree.times(*factors).shape):
                raise Undecided("in numpy, * multiplies entry by entry. Write ⊙ for that, or @")
            else:
                factors.append(factor)
        return tree.times(*factors)

    def _means_ones(self, product: Syntax, k: int) -> bool:
        """The 1 of X'1 or of 1b' is a column. That of 1 * X or 1(a + b) is likelier a number."""
        if k:
            is_likely = product.text[k - 1] == " " or Key("1") in self.declared
        else:
            is_likely = product.text[0] == " " and product.args[1].op in (
                "name",
                "ones",
                "transpose",
            )
            is_likely &= not (product.args[1].args and product.args[1].args[0].op == "group")
        options = ("ones", "number") if is_likely else ("number", "ones")
        if not is_likely and " " not in product.text[max(k - 1, 0) : k + 1]:
            return False
        return self.guesses.pick(f"1 at {product.args[k].place}", *options) == "ones"

    def _is_paired(self, factors: list[Node], factor: Node, join: str) -> bool:
        """Whether this is a dot product, or one entry by entry."""
        if join == "⊙":
            return SCALAR not in (factor.shape, tree.times(*factors).shape)
        return _is_column(factor) and _is_column(factors[-1]) and _is_column(tree.times(*factors))

    def by_entries(self, operation: Callable[..., Node], *wholes: Node) -> Node:
        model = next((whole for whole in wholes if whole.shape != SCALAR), None)
        if not model:
            return operation(*wholes)
        row, column = (
            None if size is ONE else self.fresh(letter)
            for size, letter in zip(model.shape, "rc", strict=True)
        )
        entries = []
        for whole in wholes:
            if whole.shape != SCALAR:
                tree.alike(model, whole, "{} and {} cannot be paired entry by entry")
            entries.append(whole if whole.shape == SCALAR else tree.entry(whole, row, column))
        node = operation(*entries)
        if column:
            node = tree.transpose(tree.stacked(node, column, model.shape[1]))
        return tree.stacked(node, row, model.shape[0]) if row else node

    def _fraction(self, syntax: Syntax) -> Node:
        above, below = map(self.node, syntax.args)
        if below.shape == SCALAR:
            return tree.times(above, tree.inverse(below))
        if _is_column(below) and any(x.value == "exp" for x in tree.walk(below)):
            return self.by_entries(lambda a, b: tree.times(a, tree.inverse(b)), above, below)
        raise ShapeError(f"you can divide only by a scalar, not by {describe(below.shape)}")

    def _postfix(self, syntax: Syntax, apply: Callable[[Syntax], Node]) -> Node:
        """In a(x)ᵀ, where a is no function, the ᵀ belongs to the bracket alone."""
        base = syntax.args[0]
        if base.op == "call" and (product := self.as_product(base)):
            last = syntax._replace(args=(product.args[1], *syntax.args[1:]))
            return self.node(product._replace(args=(product.args[0], last)))
        return apply(base)

    def _transpose(self, syntax: Syntax) -> Node:
        def apply(base: Syntax) -> Node:
            node = self.node(base)
            if node.shape == SCALAR and syntax.text == "t" and "t" in self.usage.letters:
                return tree.power(node, self.name(Syntax("name", text="t")))
            if node.shape == SCALAR and syntax.text == "'" and self._is_primed_function(base, node):
                return tree.derivative(node, tree.unknowns(node)[0])
            return tree.transpose(node)

        return self._postfix(syntax, apply)

    def _is_primed_function(self, base: Syntax, node: Node) -> bool:
        """As in y' or (ln x)', where there is one scalar that it could be differentiated by."""
        names = (part.text for part in parts(base) if part.op == "name")
        if any(name.isupper() and name not in ERRORS for name in names):
            return False
        unknowns = tree.unknowns(node)
        if len(unknowns) != 1 or unknowns[0].shape != SCALAR or not _does_arithmetic(node):
            return False
        if tree.has("named", node) or tree.has("call", node):
            return True
        return self.guesses.pick("prime", "transpose", "derivative") == "derivative"

    def _dagger(self, syntax: Syntax) -> Node:
        return self._postfix(syntax, lambda base: tree.pseudo_inverse(self.node(base)))

    def _power(self, syntax: Syntax) -> Node:
        def apply(base: Syntax) -> Node:
            exponent = self.node(syntax.args[1])
            is_e = (
                base.op == "name" and self.usage.key(base) == Key("e") and not self._is_taken("e")
            )
            if is_e and exponent is not number(2):
                return self._of_entries("exp", exponent)
            node = self.node(base)
            is_root = node.value == "sqrt" and base.op in ("norm", "bars", "function")
            if exponent is number(2) and is_root:
                return node.args[0]  # Less the root, which has no slope at 0.
            if exponent is tree.times(number(1), tree.inverse(number(2))):
                return tree.call("sqrt", node)
            if exponent is number(2) and _is_column(node) and tree.has("times", node):
                self.notes["The square of a vector is taken as the sum of its squares."] = None
                return tree.gram(node)
            return tree.power(node, exponent)

        return self._postfix(syntax, apply)

    def _is_taken(self, letter: str) -> bool:
        return any(
            Key(letter) in names for names in (self.declared, self.definitions, self.arguments)
        )

    def _entry(self, syntax: Syntax) -> Node:
        typed = re.findall("[a-z:]'?|[0-9]+", syntax.below)
        if not re.fullmatch("[a-z0-9:,']+", syntax.below):
            raise Undecided(f"the subscript {syntax.below} on a bracket has no meaning here")
        if not syntax.below.endswith(",") and any(x.isdigit() for x in typed):
            raise Undecided("it is not clear whether a numbered entry counts from 0 or from 1")
        whole = self.node(syntax.args[0])
        return self.entry(whole, [None if x == ":" else self.index(x) for x in typed])

    def _norm(self, syntax: Syntax) -> Node:
        inside = self.node(syntax.args[0])
        if syntax.below not in ("", "2", "F", "f", "Fro", "fro"):
            raise Undecided(
                "the checker knows only the norm that is the root of the sum of squares"
            )
        if syntax.below == "2" and ONE not in inside.shape:
            if inside.op in tree.UNKNOWNS and inside.value.name[0] not in "WR":
                raise Undecided("‖·‖₂ of a matrix has two meanings. For the sum of squares use _F")
            self.notes["‖·‖₂ of a matrix is taken as the root of the sum of its squares."] = None
        return tree.call("sqrt", tree.squared_norm(inside))

    def _bars(self, syntax: Syntax) -> Node:
        inside = self.node(syntax.args[0])
        if inside.shape == SCALAR:
            return tree.call("abs", inside)
        is_a_miss = ONE in inside.shape or syntax.args[0].op in ("group", "add")  # As in |XW - T|.
        if inside.shape[0] is inside.shape[1] or not is_a_miss:
            return tree.of_square("determinant", inside)
        return tree.call("sqrt", tree.squared_norm(inside))

    def _inner(self, syntax: Syntax) -> Node:
        a, b = map(self.node, syntax.args)
        tree.alike(a, b, "{} and {} have no inner product")
        product = tree.times(tree.transpose(a), b)
        return product if product.shape == SCALAR else tree.of_square("trace", product)

    def _of_entries(self, function: str, inside: Node) -> Node:
        if inside.shape != SCALAR and inside.shape[0] is inside.shape[1]:
            raise Undecided(f"{function} of a square matrix has two meanings")
        return self.by_entries(lambda x: tree.call(function, x), inside)

    def _function(self, syntax: Syntax) -> Node:
        name, argument = syntax.text, syntax.args[0]
        if name == "diag":
            return self._diag(argument)
        x = self.node(argument)
        match name:
            case "tr" | "det":
                return tree.of_square("trace" if name == "tr" else "determinant", x)
            case "inv" | "inverse":
                return tree.power(x, number(-1))
            case "pinv":
                return tree.pseudo_inverse(x)
            case "transpose":
                return tree.transpose(x)
            case "norm":
                return tree.call("sqrt", tree.squared_norm(x))
            case "exp" | "ln" | "sqrt" | "abs":
                return self._of_entries("log" if name == "ln" else name, x)
            case "sigmoid":
                return self.by_entries(sigmoid, x)
            case "tanh":
                twice = self.by_entries(sigmoid, tree.times(number(2), x))
                return tree.minus(tree.times(number(2), twice), number(1, x.shape))
            case "logit":
                return tree.call("log", tree.times(x, tree.inverse(tree.minus(number(1), x))))
            case "softmax" if _is_column(x):
                powers = self._of_entries("exp", x)
                total = tree.times(tree.transpose(number(1, x.shape)), powers)
                return tree.times(tree.inverse(total), powers)
        raise Undecided(f"the checker has no rules for {name} here")

    def _diag(self, argument: Syntax) -> Node:
        """Of a column, of entries with a free index as in diag(yₙ(1 - yₙ)), or of a matrix."""
        if argument.op == "call":
            argument = self.as_product(argument) or argument
        if argument.op == "product" and all(x.op in ("name", "group") for x in argument.args):
            argument = argument._replace(text=argument.text.replace(" ", "*"))
        letters = self._free_letters(argument)
        if len(letters) == 1:
            place = self.fresh(letters[0])
            with self.inside({letters[0]: place}):
                body = self.node(argument)
            x = tree.stacked(body, place, self.range_of(place, body))
        else:
            x = self.node(argument)
        if ONE not in x.shape:
            place = self.fresh("i")
            tree.of_square("diagonal", x)
            return tree.stacked(tree.entry(x, place, place), place, x.shape[0])
        if x.shape == SCALAR:
            raise ShapeError("diag needs a vector or a matrix, and this is a scalar")
        x = x if _is_column(x) else tree.transpose(x)
        return Node("diag", x, shape=(x.shape[0], x.shape[0]))

    def _free_letters(self, syntax: Syntax) -> list[str]:
        found = [
            x for part in parts(syntax) if part.op == "name" for x in self.usage.split(part)[1]
        ]
        bound = [
            x for part in parts(syntax) if part.op == "sum" for x in summed_letters(part.below)
        ]
        return [x for x in dict.fromkeys(found) if x not in bound and x not in self.indices]

    def _sum(self, syntax: Syntax) -> Node:
        below, body = syntax.below, syntax.args[0]
        letters = summed_letters(below) or self._free_letters(body)
        if not below and len(letters) > 1 and body.op == "sum":
            letters = letters[:1]
        if re.search("[∈<≤:]", below) or (not below and len(letters) > 1):
            raise Undecided("the checker sums only over the whole range of a named index")
        if not letters:
            whole = self.node(body)
            if whole.shape == SCALAR and ungrouped(body).op == "power" and whole.op == "times":
                return whole  # As in numpy's sum(r**2).
            if whole.shape == SCALAR:
                raise Undecided("say which index the sum is over, as in sum_n")
            rows, columns = (number(1, (size, ONE)) for size in whole.shape)
            return tree.times(tree.transpose(rows), whole, columns)
        places = {letter: self.fresh(letter) for letter in letters}
        other = self.index(below.partition("≠")[2]) if "≠" in below else None
        with self.inside(places):
            node = self.node(body)
        if syntax.text == "∏":
            node = tree.call("log", node)
        limits = self._limits(syntax)
        for letter, place in reversed(places.items()):
            if "=0" in below and any(x.op == "name" and x.text == letter for x in parts(body)):
                raise Undecided("the checker counts a sum's index from 1")
            size = self.range_of(place, node, *limits)
            if other:
                same = tree.entry(tree.identity(size), place, other)
                node = tree.times(tree.minus(number(1), same), node)
            node = tree.total(node, place, size)
        return tree.call("exp", node) if syntax.text == "∏" else node

    def _limits(self, syntax: Syntax) -> list[Size]:
        first, _, last = syntax.below.partition("=")[2].replace("...", "..").partition("..")
        if len(syntax.args) > 1:
            signs = {"add": "", "minus": "-", "group": ""}
            last = "".join(signs.get(x.op, "+" + x.text) for x in parts(syntax.args[1]))
            last = last.replace("-+", "-").lstrip("+")
        if first.strip(",") not in ("", "0", "1") or not re.fullmatch(
            r"(\w([-+]\d)?|\d+)?", last.strip(",")
        ):
            raise Undecided("the checker sums only over the whole range of an index")
        if not last or last in self.indices:
            if last:
                raise Undecided("the checker sums only over the whole range of an index")
            return []
        size = self.guesses.typed(last.strip(","))
        # A sum to N - 1 must not make N - 1 the guess at the number of points.
        is_off = last in ("N", "N+1") if first == "0" else bool(re.match(r"\w-|N\+", last))
        stated = (x for declared in self.declared.values() for x in declared.shape or ())
        count = self.guesses.settled(size.plus(1)) if first == "0" else size
        if is_off and count not in map(self.guesses.typed, stated):
            raise Undecided("the checker sums only over the whole range of an index")
        return [count]

    def is_sigmoid(self, name: Syntax) -> bool:
        key = self.usage.key(name)
        declared = self.declared.get(key)
        is_free = key not in self.definitions and key not in self.arguments
        return key == Key("σ") and is_free and not (declared and (declared.form or declared.facts))

    def definition_of(self, name: Syntax) -> Definition | None:
        return self.definitions.get(self.usage.key(name))

    @abstractmethod
    def as_product(self, call: Syntax) -> Syntax | None:
        """The product that a name and a bracket make, if the name is no function."""

    def _argmin(self, syntax: Syntax) -> Node:
        raise Undecided("for an argmin, set the gradient to zero")
