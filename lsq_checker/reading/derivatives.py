"""Give derivatives their meaning: of what, by what, where, and in which layout."""

from lsq_checker import tree
from lsq_checker.sizes import ONE, SCALAR, Symbol
from lsq_checker.tree import Node
from lsq_checker.work import Undecided

from .calls import Calls, Undefined
from .grammar import ERRORS, IMPLIED
from .guesses import Guesses
from .meaning import likely_variable
from .syntax import Syntax, parts, ungrouped
from .usage import Key, Usage

AS_A_ROW = "A gradient by a vector is taken as a row, as you write it."


class Derivatives(Calls):
    def __init__(self, usage: Usage, guesses: Guesses) -> None:
        super().__init__(usage, guesses)
        self.objective: Syntax | None = None  # What a bare ∇ is the gradient of.
        self.stated: dict[tuple[str, str], Syntax] = {}  # Gradients of functions never defined.

    def stated_key(self, syntax: Syntax) -> tuple[str, str]:
        of = ungrouped(syntax.args[0])
        name = of.args[0] if of.op == "call" else of
        return name.text + name.below, " ".join(x.text + x.below for x in syntax.args[1:])

    def _implied(self, syntax: Syntax) -> Node:
        if not self.objective:
            raise Undefined(Syntax("name", text="E"))
        return self.node(self.objective)

    def _derivative(self, syntax: Syntax) -> Node:
        try:
            return self._of_known(syntax)
        except Undefined:
            name, by = self.stated_key(syntax)
            for (other, other_by), body in self.stated.items():
                same_order = by.count(" ") == other_by.count(" ")
                if name == other and same_order and (by == other_by or not by or not other_by):
                    return self.node(body)
                if name == other and by.count(" ") == 1 and " " not in other_by:
                    return self._of_known(syntax._replace(args=(body, syntax.args[-1])))
            raise

    def _of_known(self, syntax: Syntax) -> Node:
        of, *variables = ungrouped(syntax.args[0]), *syntax.args[1:]
        if of.op == "name" and self.is_sigmoid(of) and "σ" not in self.usage.called:
            of = Syntax("call", (of, variables[0]))
        self._refuse_undefined(of, variables)
        if placed := self._at_a_point(of, variables):
            body, by = placed
            return self._laid_out(body, [by] * len(variables))
        if variables[0].op == "power":
            return self._by_a_square(of, variables[0])
        body = self.node(of)
        return self._laid_out(body, [self._variable(x, of, body) for x in variables])

    def _refuse_undefined(self, of: Syntax, variables: list[Syntax]) -> None:
        """The E of dE/dW must have been defined. The x of dx/dx need not."""
        if of.op != "name" or of.text in ("X", "W", "T") or self.is_sigmoid(of):
            return
        key = self.usage.key(of)
        forms = [key, key.capital]
        if key.is_capital and of.text not in ERRORS:
            forms.append(Key(of.text.lower()))  # Y may be made of the yₙ.
        letters = {x.text[0].lower() for by in variables for x in parts(by) if x.op == "name"}
        is_known = key.whole in self.declared or key.whole in self.arguments
        if not (is_known or of.text[0].lower() in letters or any(map(self.is_defined, forms))):
            raise Undefined(of)

    def _variable(self, variable: Syntax, of: Syntax, body: Node) -> Node:
        if variable is not IMPLIED:
            return self.node(variable)
        of = self.objective if of is IMPLIED and self.objective else of
        definition = self.definition_of(of.args[0] if of.op == "call" else of)
        if of.op == "call" and len(of.args) == 2 and of.args[1].op == "name":
            return self.node(of.args[1])
        if definition and len(definition.parameters) == 1:
            return self.node(definition.parameters[0])
        if found := likely_variable(body):
            return found
        raise Undecided("say what the gradient is by, as in ∇_w")

    def _at_a_point(self, of: Syntax, variables: list[Syntax]) -> tuple[Node, Node] | None:
        """∇E(W*) is the gradient of E, taken at W*."""
        if of.op != "call" or of.text or self.as_product(of):
            return None
        definition = self.definition_of(of.args[0])
        if not definition:
            return None
        arguments = self.arguments_of(of, definition)
        by = variables[0]
        key = next(iter(arguments), None) if by is IMPLIED else self.usage.key(by)
        if key is None or key not in arguments or (by.op != "name" and by is not IMPLIED):
            return None
        value, model = arguments[key], self.look_up(key, [], [])
        if value is model or (by is not IMPLIED and model.value in value.symbols):
            return None
        tree.alike(model, value, f"{of.args[0].text} takes {{}}, and is given {{}}")
        moved = self.movable(value)
        places = [self.index(letter) for letter in self.usage.split(of.args[0])[1]]
        return self.expand(definition, places, arguments | {key: moved}), moved

    def _at(self, syntax: Syntax) -> Node:
        body, variable, value = syntax.args
        moved = self.movable(
            tree.alike(self.node(variable), self.node(value), "{} is set to {}")[1]
        )
        with self.inside(arguments={self.usage.key(variable): moved}):
            return self.node(body)

    def _by_a_square(self, of: Syntax, variable: Syntax) -> Node:
        """Such as one by the variance σ²."""
        root, exponent = variable.args[0], self.node(variable.args[1])
        if root.op != "name" or exponent is not tree.number(2) or self.node(root).shape != SCALAR:
            raise Undecided("a derivative must be by a free scalar, a free matrix or part of one")
        square = self.movable(self.node(variable))
        with self.inside(arguments={self.usage.key(root): tree.call("sqrt", square)}):
            return tree.derivative(self.node(of), square)

    def _laid_out(self, body: Node, variables: list[Node]) -> Node:
        for unknown in tree.unknowns(body):
            if "varying" in unknown.value.facts and unknown is not tree.variable_of(variables[0]):
                raise Undefined(Syntax("name", text=unknown.value.name))
        if len(variables) == 2 and body.shape == SCALAR and variables[0].shape != SCALAR:
            first, second = (tree.transpose(x) if x.shape[0] is ONE else x for x in variables)
            return tree.derivative(tree.derivative(body, first), second)
        for by in variables:
            body = self._once(body, by)
        return body

    def _once(self, of: Node, by: Node) -> Node:
        if by.shape == SCALAR or ONE not in by.shape or ONE not in of.shape:
            return tree.derivative(of, by)
        if of.shape == SCALAR:
            if by.shape[1] is ONE and self.guesses.pick("layout", "column", "row") == "row":
                self.notes[AS_A_ROW] = None
                return tree.transpose(tree.derivative(of, by))
            return tree.derivative(of, by)
        columns = [tree.transpose(x) if x.shape[0] is ONE else x for x in (of, by)]
        jacobian = tree.derivative(*columns)
        if of.shape[0] is ONE:
            return tree.transpose(jacobian)
        if by.shape[0] is ONE or self.guesses.pick("jacobian", "rows", "columns") == "rows":
            return jacobian
        self.notes["A vector's derivative by a vector is taken with one column for each entry."] = (
            None
        )
        return tree.transpose(jacobian)

    def _differential(self, syntax: Syntax) -> Node:
        """dW is a new unknown, and df the rate at which f changes as W moves along dW."""
        (operand,) = syntax.args
        letter = Syntax("name", text="d", place=syntax.place)
        if self._is_taken("d") or Key("d") in self.usage.keys:
            return tree.times(self.node(letter), self.node(operand))
        if (
            operand.op == "name"
            and self.usage.key(operand) in self.usage.moving
            and not self.definition_of(operand)
        ):
            model = self.node(operand)
            if model.op not in tree.UNKNOWNS:
                raise Undecided("a differential must be of a free scalar, vector or matrix")
            return tree.unknown(Symbol(f"d{model.value.name}"), model.shape)
        self._refuse_undefined(ungrouped(operand), [])
        step = self.movable(tree.number(0))
        moves = {}
        for key in self.usage.moving:
            if key not in self.definitions and not key.indices:
                model = self.look_up(key, [], [])
                change = tree.unknown(Symbol(f"d{key}"), model.shape)
                moves[key] = tree.add(model, tree.times(step, change))
        if not moves:
            raise Undecided("nothing says which names vary in this differential")
        with self.inside(arguments=moves):
            return tree.derivative(self.node(operand), step)
