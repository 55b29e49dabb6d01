"""Bound the work by counting calls: a browser has no signals or threads, and sympy no limits."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")
_GENERATOR = 0x20  # inspect.CO_GENERATOR, without the cost of importing that module.


class Undecided(Exception):
    """The claim is beyond the checker. The message says why."""


class _Spent(BaseException):
    """Not an ``Exception``, which sympy might catch."""


class Effort:
    """The arithmetic that the numbers may still do, in units of about a microsecond.

    It is counted by hand, as most of it is done in C. One claim may take a third of it.
    """

    _ALL = 6_000_000

    def __init__(self) -> None:
        self.left, self.floor = self._ALL, 0

    def refill(self) -> None:
        self.left, self.floor = self._ALL, 0

    def begin_claim(self) -> None:
        self.floor = max(self.left - self._ALL // 3, 0)

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < self.floor:
            raise Undecided("it takes more work than the checker allows itself")


EFFORT = Effort()


class Budget:
    """The Python calls that one use of the checker may still make."""

    left = 3_000_000
    _STAGE = 1_200_000

    def is_ample(self) -> bool:
        return self.left >= self._STAGE

    def run(self, work: Callable[[], Result]) -> Result:
        """A debugger or a coverage tool sees nothing of ``work``, as its tracer is set aside."""
        floor, tracer = max(self.left - self._STAGE, 0), sys.gettrace()
        profiler, stopped = sys.getprofile(), False

        def count(frame: Any, *_: object) -> None:
            nonlocal stopped
            self.left -= 1
            if self.left < floor and not frame.f_code.co_flags & _GENERATOR:
                # Raising ends the tracing, and a weak reference's callback would swallow the error.
                stopped = True
                sys.setprofile(lambda *_: sys.settrace(count))
                raise _Spent

        try:
            sys.settrace(count)
            return work()
        except (_Spent, RecursionError):
            raise Undecided("it takes more work than the checker allows itself") from None
        finally:
            if stopped:
                sys.setprofile(profiler if callable(profiler) else None)
            sys.settrace(tracer)
