"""Answer the grader's requests, a line of JSON each way. See ``Python`` in ../remote.py."""

import io
import json
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coursework.handout.checks.calls import is_blank, observe

from . import plain
from .notebook import IN_PYODIDE, Notebook


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class _Worker:
    def __init__(self, receive: Callable[[], str], send: Callable[[str], object]) -> None:
        self._receive, self._send = receive, send
        self._codec = plain.Codec(self._lend, self._borrow)
        self._lent: dict[str, Any] = {}

    def serve(self) -> dict[str, Any]:
        """Answer requests, until there comes the reply to a call back, or the end."""
        actions: dict[str, Callable[..., dict[str, Any]]]
        actions = {"begin": self._begin, "run": self._run, "get": self._get, "call": self._call}
        while "do" in (request := json.loads(self._receive() or "{}")):
            try:
                reply = json.dumps(actions[request.pop("do")](**request) | self._lacked())
            except Exception as error:  # Such as a generator that fails as it is read.
                self._notebook.notice(error)
                reply = json.dumps({"error": plain.describe(error)} | self._lacked())
            self._send(reply)
        return dict(request)

    def _lend(self, function: Any) -> dict[str, Any]:
        """A function stays here, and the grader calls it by its number."""
        number = str(len(self._lent))
        self._lent[number] = function
        return {"number": number, "blank": is_blank(function)}

    def _lacked(self) -> dict[str, list[str]]:
        return {"lacked": self._notebook.lacked()}

    def _decode(self, data: Any) -> Any:
        return self._codec.decode(data, sys.maxsize)

    def _begin(self, data: Any, replaced: list[str]) -> dict[str, Any]:
        arrays = self._decode(data)
        self._lent.clear()
        self._allowed = list(arrays.get("allowed", []))
        replacements = {name: self._borrow(name) for name in replaced}
        self._notebook = Notebook(arrays, replacements)
        return {}

    def _run(self, source: str) -> dict[str, Any]:
        sys.stdin = io.StringIO()  # Afresh, since exit() closes it.
        error = self._notebook.run(source)
        return {"error": plain.describe(error)} if error else {}

    def _get(self, name: str) -> dict[str, Any]:
        return {"value": self._codec.encode(self._notebook.answer(name))}

    def _call(self, number: str, arguments: Any, keywords: Any, weigh: bool) -> dict[str, Any]:
        function = self._lent[number]
        with self._notebook.restored(function):
            if keywords := self._decode(keywords):
                function = partial(function, **keywords)
            arguments = [_for_student(argument) for argument in self._decode(arguments)]
            seen = observe(function, arguments, weigh, self._allowed)
        reply = {"borrowed": seen.borrowed, "changed": seen.changed, "peak": seen.peak}
        if seen.error is None:
            return reply | {"value": self._codec.encode(seen.result)}
        self._notebook.notice(seen.error)
        return reply | {"error": plain.describe(seen.error)}

    def _borrow(self, name: str) -> Callable[..., Any]:
        """One of the grader's functions, such as a fit that a check passes in."""

        def call_back(*arguments: Any, **keywords: Any) -> Any:
            encoded = self._codec.encode([arguments, keywords])
            self._send(json.dumps({"back": name, "value": encoded}))
            reply = self.serve()
            if "error" in reply:
                raise plain.rebuild(reply["error"])
            return self._decode(reply["value"])

        return call_back


def _for_student(argument: Any) -> Any:
    """A check that passes a sympy matrix means the student to get one."""
    if not isinstance(argument, plain.Symbolic):
        return argument
    import sympy

    def exact(entry: float) -> Any:
        return sympy.Integer(int(entry)) if entry.is_integer() else sympy.Float(entry)

    value = argument.doit()
    if value.ndim == 0:
        return exact(float(value))
    return sympy.ImmutableMatrix([[exact(entry) for entry in row] for row in value.tolist()])


def serve(receive: Callable[[], str], send: Callable[[str], object]) -> None:
    """``receive`` gives the next line, or "" at the end, and ``send`` writes one."""
    sys.stdout = sys.stderr = _Nowhere()
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    if IN_PYODIDE:  # Deno would refuse it, and Pyodide does not survive that.
        os.system = lambda command: 1
    _Worker(receive, send).serve()


def _serve_on_pipes() -> None:
    """In ordinary Python. The pipes move aside, to keep what a notebook prints out of them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)

    def send(line: str) -> None:
        replies.write(line.encode() + b"\n")
        replies.flush()

    serve(lambda: requests.readline().decode(), send)


if __name__ == "__main__":
    _serve_on_pipes()
