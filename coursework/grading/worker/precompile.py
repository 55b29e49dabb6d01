"""Run once, in Pyodide, whose bytecode no other Python can make: compile what notebooks import."""

import base64
import importlib
import json
import marshal
import sys
from collections.abc import Callable
from importlib.util import MAGIC_NUMBER

_USUAL = [
    *("coursework.grading.worker.serve", "numpy.random", "numpy.ma", "sympy.combinatorics"),
    *("sympy.tensor.tensor", "lsq_helpers.logistic", "lsq_helpers.proofs", "lsq_helpers.live"),
]
# A .pyc file's header, which says that it need not be compared with its source.
_HEADER = MAGIC_NUMBER + b"\1\0\0\0" + bytes(8)


def precompile(receive: Callable[[], str], send: Callable[[str], object]) -> None:
    """Reply with the bytecode of each module, by the name of its source within its zip."""
    receive()
    for name in _USUAL:
        importlib.import_module(name)
    compiled = {}
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.has_location and spec.origin.endswith(".py"):
            name = spec.origin.rpartition(".zip/")[2].rpartition("site-packages/")[2]
            code = compile(
                spec.loader.get_data(spec.origin), spec.origin, "exec", dont_inherit=True
            )
            compiled[name] = base64.b64encode(_HEADER + marshal.dumps(code)).decode()
    send(json.dumps(compiled))
