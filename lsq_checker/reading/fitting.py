"""When shapes clash: tie the two sizes if they were guessed, or note which guesses to doubt."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from lsq_checker.sizes import ONE
from lsq_checker.tree import ShapeError
from lsq_checker.work import Undecided

from .meaning import Meaning
from .readings import Term

Result = TypeVar("Result")


class Misfit(NamedTuple):
    """A shape error: how far reading got, and the guesses that might be to blame."""

    progress: int
    suspects: list[str]


class Tied(Exception):
    """Two sizes have just been tied, so the statement must be read again."""


class Fitting:
    def __init__(self, meaning: Meaning) -> None:
        self.meaning, self.guesses = meaning, meaning.guesses
        self.misfit: Misfit | None = None  # The first of this statement.
        self.met_before: set[str] = set()  # The choices that earlier statements have used.
        self.met: set[str] = set()  # The choices that earlier sides have used.

    def attempt(
        self, term: Term, work: Callable[..., Result], *args: Any, across: bool = False
    ) -> Result | None:
        """A failure is the term's fault. One ``across`` a sign may well be the reader's slip."""
        try:
            return work(*args)
        except ShapeError as error:
            # To make a square matrix 1×1 would excuse tr(AᵀA) = AᵀA.
            shrinks = (
                len(error.clashes) == 2 and len({*error.clashes}) == 1 and ONE in error.clashes[0]
            )
            if not shrinks and self.guesses.tie(error.clashes):
                raise Tied from None
            suspects = [
                key for key in reversed(self.guesses.recent) if self._may_change(key, across)
            ]
            self.misfit = self.misfit or Misfit(self.meaning.visits, suspects)
            term.fault = error
        except Undecided as reason:
            term.fault = reason
        except RecursionError:
            term.fault = Undecided("written out in full, it is too large or too deeply nested")
        return None

    def _may_change(self, key: str, across: bool) -> bool:
        """An unusual reading must show in the name's first use, or it would excuse real slips."""
        if key.startswith(("first use", "size")):
            return key not in self.met and not across
        return key != "book X" or key not in self.met_before
