"""Give E(W + Δ) and σ'(a) their meaning, and tell them from products such as a(b + c)."""

from collections.abc import Callable

from lsq_checker import tree
from lsq_checker.sizes import SCALAR, Symbol
from lsq_checker.tree import Node
from lsq_checker.work import Undecided

from .grammar import ERRORS
from .meaning import Meaning, likely_variable, sigmoid
from .scopes import Definition
from .syntax import Syntax, ungrouped
from .usage import Key


class Undefined(Undecided):
    """A function is used, or differentiated, and nothing says what it is."""

    def __init__(self, name: Syntax) -> None:
        shown = name.text or "the function"
        super().__init__(f"nothing says what {shown} is, so write {shown} = ... above")
        self.name = ungrouped(name).text


class Calls(Meaning):
    def parameters_of(self, definition: Definition) -> tuple[Syntax, ...]:
        """After E = ..., a call such as E(W*) sets the weights."""
        if definition.parameters or definition.key.letter not in ERRORS:
            return definition.parameters
        variable = likely_variable(
            self.expand(definition, list(map(self.index, definition.letters)))
        )
        return (Syntax("name", text=variable.value.name, place=(-1, 0)),) if variable else ()

    def as_product(self, call: Syntax) -> Syntax | None:
        name, *args = call.args
        definition = self.definition_of(name)
        if len(args) > 1 or (definition and definition.parameters) or self.is_sigmoid(name):
            return None
        if definition:
            whole = self.name(name)
            named = {symbol.name for symbol in whole.symbols}
            is_inside = args[0].op == "name" and args[0].text in named and whole.shape == SCALAR
            if is_inside or (whole.shape == SCALAR and name.text in ERRORS):
                return None
            if (
                args[0].op == "name"
                and args[0].text in named
                and not self.usage.key(name).is_capital
            ):
                return None
        elif (
            self.usage.key(name) not in self.declared
            and name.text[0] in "φypghEJLfFℓ"
            and (args[0].op == "name" or name.text in "EJf")
        ):
            return None
        for _ in call.text:
            name = Syntax("transpose", (name,), "T")
        return Syntax("product", (name, Syntax("group", (args[0],))), " ")

    def arguments_of(self, call: Syntax, definition: Definition) -> dict[Key, Node]:
        parameters, args = self.parameters_of(definition), call.args[1:]
        keys = [self.usage.key(parameter) for parameter in parameters]
        if not definition.parameters and all(arg.op == "name" for arg in args):
            inside = {symbol.name for symbol in self.name(call.args[0]).symbols}
            if all(
                str(self.usage.key(arg).whole) in inside or arg.text.upper() in inside
                for arg in args
            ):
                return {}
        if len(args) != len(parameters):
            if all(arg.op == "name" and "*" not in arg.text for arg in args):
                return {}
            raise Undecided(f"{definition.key} is defined with {len(parameters)} arguments")
        found = {}
        for key, parameter, arg in zip(keys, parameters, args, strict=True):
            if key.indices and (arg.text, arg.below) != (parameter.text, parameter.below):
                raise Undecided(f"define {definition.key} with an argument that has no index")
            if not key.indices:
                found[key] = self.node(arg)
            tilde = Key(key.letter + "~", key.label)
            if arg.op == "name" and not key.indices and tilde in self.usage.keys:
                found[tilde] = self.node(arg._replace(text=arg.text + "~"))
        return found

    def _call(self, syntax: Syntax) -> Node:
        if product := self.as_product(syntax):
            return self.node(product)
        name, *args = syntax.args
        definition = self.definition_of(name)
        self.scalars[name.place] = True
        if not definition and self.is_sigmoid(name):
            return self.by_entries(
                lambda a: self._primed(sigmoid, a, syntax.text), self.node(args[0])
            )
        if not definition:
            return self._undefined_call(syntax)
        places = [self.index(letter) for letter in self.usage.split(name)[1]]
        arguments = self.arguments_of(syntax, definition)
        if len(arguments) != 1 and syntax.text:
            raise Undecided("a prime needs a function of one argument")
        if len(arguments) != 1:
            return self.expand(definition, places, arguments)
        ((key, value),) = arguments.items()
        model = self.look_up(key, [], [])

        def at(x: Node) -> Node:
            return self._primed(lambda a: self.expand(definition, places, {key: a}), x, syntax.text)

        if name.text in "σgs" and model.shape == SCALAR:
            return self.by_entries(at, value)
        if name.text not in "σgs":
            tree.alike(model, value, f"{name.text} takes {{}}, and is given {{}}")
        node = at(value)
        self.scalars[name.place] = node.shape == SCALAR
        return node

    def _primed(self, function: Callable[[Node], Node], at: Node, primes: str) -> Node:
        if not primes:
            return function(at)
        moved = self.movable(at)
        with self.inside():
            node = function(moved)
        for _ in primes:
            node = tree.derivative(node, moved)
        return node

    def movable(self, value: Node) -> Node:
        """The value under a name of its own, so that a derivative can be taken there."""
        return tree.named(Symbol(f"@{self.depth}.{value.depth}"), value)

    def _undefined_call(self, syntax: Syntax) -> Node:
        """φ(xₙ) is row n of Φ, and y(xₙ) is yₙ."""
        name, first = syntax.args[:2]
        if name.text[0] in "φy" and first.op == "name" and not syntax.text:
            letters = self.usage.split(first)[1]
            if letters or name.text[0] == "φ" or self.is_defined(self.usage.key(name)):
                return self.name(name._replace(below="".join(letters) + name.below))
        raise Undefined(name)
