"""Make the reader's integer sums and products come out as they do on a desktop.

numpy's default integer has 32 bits in WebAssembly, and arrays of them overflow in silence. That is
fixed when numpy is compiled, and its C code makes such arrays in too many places to intercept. So
the reader's code is rewritten: its arithmetic is done in 64 bits, and a result goes back to 32 if
it fits. A result that must go into an existing array, and does not fit, is an error.

Arithmetic inside other libraries' functions is out of reach.
"""

import ast
import builtins
import copy
import math
import operator
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

_NUMPY = (np.ndarray, np.generic)
_PLAIN = {int, float}  # Tried first, to keep a loop over plain numbers quick.
_SELF = "_lsq_integers"  # What the rewritten code calls this module.
_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.MatMult: "matmul",
    ast.Pow: "pow",
    ast.LShift: "lshift",
}
# numpy's functions and methods whose results can outgrow their arguments.
_GROWING = {
    *("sum", "nansum", "cumsum", "cumulative_sum", "prod", "nanprod", "cumprod", "cumulative_prod"),
    *("add", "subtract", "multiply", "square", "power", "left_shift", "lcm", "diff", "trace"),
    *("dot", "vdot", "vecdot", "matmul", "inner", "outer", "kron", "cross", "tensordot", "einsum"),
    *("matrix_power", "multi_dot", "vander", "convolve", "correlate", "polyval"),
    *("reduce", "accumulate"),
}
# Those that convert to a dtype. On a desktop, the dtype `int` has 64 bits.
_CONVERTING = {"astype", "array", "asarray", "arange", "full", "fromiter", "linspace"}
_TOO_BIG = (
    "The result does not fit in this array, since numpy's whole numbers have 32 bits in the page. "
    "Make the array with dtype=np.int64 or dtype=float."
)

#: Set when a result has had to stay in 64 bits.
outgrown = False


def guarded(tree: ast.Module) -> ast.Module:
    """``tree``, changed in place, to be compiled instead of the reader's own."""
    setattr(builtins, _SELF, sys.modules[__name__])
    return ast.fix_missing_locations(_Rewriter().visit(tree))  # type: ignore[no-any-return]


class _Rewriter(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if name := _OPERATORS.get(type(node.op)):
            return _call("operate", node, ast.Constant(name), node.left, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        name = _OPERATORS.get(type(node.op))
        # The target will be evaluated twice, which a call might notice.
        if not name or any(isinstance(part, ast.Call) for part in ast.walk(node.target)):
            self.generic_visit(node)
            return node
        old = copy.deepcopy(node.target)
        old.ctx = ast.Load()
        new = _call("update", node, ast.Constant(name), self.visit(old), self.visit(node.value))
        return ast.copy_location(ast.Assign([self.visit(node.target)], new), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _call("container", node, node.value)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        node.func = _call("function", node, node.func)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        return node  # A pattern may not hold a call.


def _call(name: str, place: ast.AST, *arguments: ast.expr) -> ast.expr:
    helper = ast.Attribute(ast.Name(_SELF, ast.Load()), name, ast.Load())
    return ast.copy_location(ast.Call(helper, list(arguments), []), place)


def operate(name: str, left: Any, right: Any) -> Any:
    """Stands for ``left * right`` and the like."""
    action = getattr(operator, name)
    if type(left) in _PLAIN and type(right) in _PLAIN:
        return action(left, right)
    if _has(np.int32, left) or _has(np.int32, right):
        return _in_64_bits(action, left, right)
    return action(left, right)


def update(name: str, left: Any, right: Any) -> Any:
    """Stands for ``left *= right`` and the like."""
    if type(left) in _PLAIN or isinstance(left, np.integer):
        return operate(name, left, right)
    action = getattr(operator, f"i{name}")
    if isinstance(left, np.ndarray) and _has(np.int32, left):
        container(left)[...] = action(_wide(left), right)
        return left
    return action(left, right)


def container(value: Any) -> Any:
    """Stands for ``value`` in ``value[index] = ...``."""
    return _Narrow(value) if _has(np.int32, value) else value


class _Narrow:
    def __init__(self, array: Any) -> None:
        self._array = array

    def __getitem__(self, index: Any) -> Any:
        return _wide(self._array[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if (_has(np.int64, value) or _has(np.float64, value)) and not _fits(value):
            raise OverflowError(_TOO_BIG)
        self._array[index] = value


def function(called: Any) -> Any:
    """Stands for whatever the reader calls."""
    name = getattr(called, "__name__", None)
    if not isinstance(name, str):
        return called
    if name in _CONVERTING:
        owner = getattr(called, "__self__", None)
        if called is getattr(np, name, None) or isinstance(owner, _NUMPY):
            return called if _has(np.int32, owner) else partial(_convert, called)
    if name not in _GROWING:
        return called
    if called is sum or called is math.prod:
        return partial(_fold, called)
    owner = getattr(called, "__self__", None)
    if isinstance(owner, np.ufunc) and owner.__name__ in _GROWING:
        return partial(_numpy, called)
    if _has(np.int32, owner):
        return partial(_numpy, getattr(type(owner), name), owner)
    if any(called is getattr(module, name, None) for module in (np, np.linalg)):
        return partial(_numpy, called)
    return called


def _fold(action: Callable[..., Any], items: Any, *more: Any, **options: Any) -> Any:
    return action(map(_wide, items), *more, **options)


def _convert(action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    given = [*arguments, *options.values()]
    # An array that needs no converting must come back itself, and not a copy.
    if not any(map(_means_int, given)) or any(_has(np.int32, each) for each in arguments):
        return action(*arguments, **options)
    wide = [np.int64 if _means_int(each) else each for each in arguments]
    named = {name: np.int64 if _means_int(each) else each for name, each in options.items()}
    result = action(*wide, **named)
    return _narrowed(result) if np.dtype(int) == np.int32 and _has(np.int64, result) else result


def _means_int(value: Any) -> bool:
    return value is int or (isinstance(value, str) and value == "int")


def _numpy(action: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    if _means_int(options.get("dtype")):
        return action(*arguments, **{**options, "dtype": np.int64})
    if "dtype" in options or "out" in options:
        return action(*arguments, **options)
    # numpy would make 32-bit arrays of these itself. A later tuple or number may be an axis.
    operands = [
        _as_array(each) if place == 0 or isinstance(each, list | range) else each
        for place, each in enumerate(arguments)
    ]
    return _in_64_bits(partial(action, **options), *operands)


def _as_array(value: Any) -> Any:
    if not isinstance(value, int | list | tuple | range):
        return value
    try:
        array = np.asarray(value)
    except ValueError:  # Such as matrices of different shapes, for multi_dot.
        return [_wide(each) for each in value]  # type: ignore[union-attr]
    return array if _has(np.int32, array) else value


def _in_64_bits(action: Callable[..., Any], *operands: Any) -> Any:
    result = action(*map(_wide, operands))
    narrow = any(_has(np.int32, each) for each in operands)
    if not narrow or not _has(np.int64, result) or any(_has(np.int64, each) for each in operands):
        return result
    return _narrowed(result)


def _narrowed(result: Any) -> Any:
    global outgrown
    if _fits(result):
        return result.astype(np.int32)
    outgrown = True
    return result


def _has(kind: type, value: Any) -> bool:
    return isinstance(value, _NUMPY) and value.dtype == kind


def _wide(value: Any) -> Any:
    return value.astype(np.int64) if _has(np.int32, value) else value


def _fits(value: Any) -> bool:
    return not np.any((value < -(2**31)) | (value >= 2**31))
