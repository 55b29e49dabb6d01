"""A student's Python as the checks see it. Whatever it says is a claim, made of plain data."""

import itertools
import json
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from coursework.handout.checks.calls import Seen

from .process import CannotStart, Process, Stopped
from .result import NOT_GRADED
from .worker import plain

# How many numbers a variable may hold, and a result at least. A check that compares every pair of
# them must not exhaust the grader's own memory.
_VARIABLE_ROOM, _RESULT_ROOM = 200_000, 20_000


class Function:
    """A function in the worker. ``blank`` is true if it is still just ``...``."""

    def __init__(self, python: "Python", described: Any) -> None:
        if not isinstance(described, dict):
            raise TypeError(described)
        self._python, self.__name__ = python, "Your function"
        self.number, self.blank = str(described.get("number")), described.get("blank") is True

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """For code that calls it directly, such as a check of what it raises."""
        seen = self._python.observe(self, arguments, False, keywords)
        assert not seen.borrowed, f"It calls {seen.borrowed}, but here the task is to write it."
        if seen.error is not None:
            raise seen.error
        return seen.result


class Python:
    """One notebook, run in a worker.

    Args:
        data: what ``checks.load()`` gives the student.
        replaced: the student's functions that are to be replaced by ones in ``callable_back``.

    Attributes:
        callable_back: the grader's functions that the student's code may call just now, by name.
        lacked: what the code has needed and not found, until this is cleared.
    """

    def __init__(self, process: Process, data: Mapping[str, Any], replaced: Sequence[str]) -> None:
        self._process = process
        self.callable_back: dict[str, Callable[..., Any]] = {}
        self.lacked: set[str] = set()
        self._codec = plain.Codec(self._lend, lambda described: Function(self, described))
        self._numbers, self._room = itertools.count(), 0
        self._lent: dict[str, Callable[..., Any]] = {}
        try:
            reply = self._ask("begin", data=self._codec.encode(data), replaced=replaced)
        except Stopped as stopped:
            if stopped.status == NOT_GRADED:
                raise
            cause = process.last_words() if stopped.status == "crashed" else ""
            raise CannotStart(cause or f"{stopped.reason}.") from None
        if "error" in reply:
            raise CannotStart(str(reply["error"]))

    def run(self, source: str) -> str:
        """Run a cell. Returns its error in words, or ""."""
        error = self._error(self._ask("run", source=source))
        return f"{type(error).__name__}: {error}" if error else ""

    def get(self, name: str) -> Any:
        """A copy of a variable, or a Function. None if there is none that is plain data."""
        try:
            value = self._codec.decode(self._ask("get", name=name).get("value"), _VARIABLE_ROOM)
        except ValueError:
            return None
        if isinstance(value, Function):
            value.__name__ = name
        return value

    def observe(
        self, function: Any, arguments: Sequence[Any], weigh: bool, keywords: Any = None
    ) -> Seen:
        """What ``checks.call`` is built on. ``function`` may also be a check's own."""
        if not isinstance(function, Function):
            try:
                return Seen(function(*arguments))
            except Exception as error:
                return Seen(error=error)
        lent_before = dict(self._lent)
        sent = {"arguments": list(arguments), "keywords": keywords}
        sent = {key: self._codec.encode(value) for key, value in sent.items()}
        self._room = size = len(json.dumps(sent))
        reply = self._ask("call", number=function.number, weigh=weigh, **sent)
        self._lent = lent_before
        seen = Seen(error=self._error(reply), borrowed=str(reply.get("borrowed", ""))[:200])
        if "sklearn" in self._words(reply, "lacked"):  # Ordinary Python would not help.
            self.lacked.discard("sklearn")
            seen.borrowed = "sklearn"
        seen.changed = self._words(reply, "changed")
        seen.peak = reply["peak"] if isinstance(reply.get("peak"), int) else 0
        try:
            seen.result = self._codec.decode(reply.get("value"), _RESULT_ROOM + size)
        except ValueError as error:
            seen.error = error
        return seen

    def _ask(self, do: str, **details: object) -> dict[str, Any]:
        reply = self._process.exchange({"do": do, **details})
        while "back" in reply:
            start = time.monotonic()
            answer = self._call_back(str(reply["back"]), reply.get("value"))
            self._process.spend(time.monotonic() - start)
            reply = self._process.exchange(answer)
        self.lacked.update(self._words(reply, "lacked"))
        return reply

    def _lend(self, function: Callable[..., Any]) -> str:
        """A function that a check passes in stays here, and is called by its number."""
        name = str(next(self._numbers))
        self._lent[name] = function
        return name

    def _call_back(self, name: str, encoded: Any) -> dict[str, Any]:
        try:
            function = (self.callable_back | self._lent)[name]
            # Another worker has its own limits. A check's function runs here, so it is given
            # nothing much larger than what the check passed in.
            room = _VARIABLE_ROOM if isinstance(function, Function) else self._room
            arguments, keywords = self._codec.decode(encoded, room)
            return {"value": self._codec.encode(function(*arguments, **keywords))}
        except Exception as error:
            return {"error": plain.describe(error)}

    @staticmethod
    def _error(reply: dict[str, Any]) -> Exception | None:
        try:
            return plain.rebuild(reply["error"]) if "error" in reply else None
        except (TypeError, KeyError, ValueError):
            return Exception("It could not be read.")

    @staticmethod
    def _words(reply: dict[str, Any], key: str) -> list[str]:
        found = reply.get(key)
        return [str(word)[:80] for word in found[:20]] if isinstance(found, list) else []
