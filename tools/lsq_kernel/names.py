"""Which global names a piece of code sets, and which it needs to find already set."""

import ast
from collections.abc import Iterable, Set

_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
# numpy's functions that alter their first argument.
_IN_PLACE = {"copyto", "fill_diagonal", "place", "put", "putmask", "shuffle"}
_Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Names:
    """Reads ``statements`` in the order that Python would run them.

    Attributes:
        sets: the names that they assign.
        needs: the names that they read before they assign them.
        deferred: the names that their functions will look up whenever they are called.
        changes: the names whose objects they alter, by ``x[i] = ...`` or a bare ``x.method()``.
        generators: the names that they give to random generators, which every use alters.
    """

    def __init__(self, statements: Iterable[ast.AST]) -> None:
        self.sets: set[str] = set()
        self.needs: set[str] = set()
        self.deferred: set[str] = set()
        self.changes: set[str] = set()
        self.generators: set[str] = set()
        self._read_all(statements)

    def _read_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in nodes:
            if node:
                self._read(node)

    def _read(self, node: ast.AST) -> None:
        match node:
            case ast.Name(id=name, ctx=ast.Store()):
                self.sets.add(name)
            case ast.Name(id=name):
                self._need({name})
            case ast.alias():
                self.sets.add(node.asname or node.name.partition(".")[0])
            case ast.Assign(targets=targets, value=value):
                self._read_all([value, *targets])
                if getattr(getattr(value, "func", None), "attr", "") == "default_rng":
                    self.generators |= {root(target) for target in targets}
            case ast.AugAssign(target=target, value=value):
                self._need({root(target)})
                self._read_all([value, target])
            case ast.For():
                self._read_all([node.iter, node.target, *node.body, *node.orelse])
            case ast.If() | ast.Try():
                before = set(self.sets)
                self._read_all(ast.iter_child_nodes(node))
                self.needs |= self.sets - before  # A branch not taken leaves the old value.
            case ast.comprehension():
                self._read_all([node.iter, node.target, *node.ifs])
            case _ if isinstance(node, _Comprehension):
                results = [n for n in ast.iter_child_nodes(node) if n not in node.generators]
                self._need(Names([*node.generators, *results]).needs)
            case _ if isinstance(node, _Function):
                self._read_function(node)
            case ast.ClassDef():
                inner = Names(node.body)
                self._read_all([*node.decorator_list, *node.bases])
                self._need(inner.needs)
                self.deferred |= inner.deferred
                self.sets.add(node.name)
            case _:
                self.changes |= _changed_by(node)
                self._read_all(ast.iter_child_nodes(node))

    def _read_function(self, node: _Function) -> None:
        self._read(node.args)  # For the defaults and annotations.
        if isinstance(node, ast.Lambda):
            inner = Names([node.body])
        else:
            inner = Names(node.body)
            self._read_all([*node.decorator_list, node.returns])
            self.sets.add(node.name)
        shared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
        arguments = {n.arg for n in ast.walk(node.args) if isinstance(n, ast.arg)}
        free = inner.needs - arguments - (inner.sets - shared)
        self._need(free)
        self.deferred |= free
        self.sets |= shared

    def _need(self, names: Set[str]) -> None:
        self.needs |= names - self.sets


def root(node: ast.AST) -> str:
    """The name that an expression starts from: ``x`` in ``x.a[0].b()``. Empty if there is none."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _changed_by(node: ast.AST) -> set[str]:
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            return {root(node)}
        case ast.Expr(ast.Call(ast.Attribute(attr=method) as call, arguments)):
            return {root(call), *map(root, arguments[:1] if method in _IN_PLACE else [])}
    return set()
