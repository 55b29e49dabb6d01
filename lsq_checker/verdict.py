"""Judge one claim. A tick needs both the numbers to agree and the algebra to prove it."""

from typing import NamedTuple

from .claims import Claim
from .numbers.search import Counterexample, counterexample, point_at
from .numbers.slips import slip
from .tree import ShapeError
from .work import Budget, Undecided

_NO_PROOF = (
    "Undecided: the sides agreed at the exact numbers tried, which is not a proof, "
    "and the algebra found none. Try a smaller step."
)
_proofs: dict[Claim, list[str] | None] = {}  # Kept, as a reader edits one line at a time.


class Finding(NamedTuple):
    """The verdict is "pending" while the numbers agree and the prover has not been asked."""

    verdict: str
    message: str = ""
    counterexample: Counterexample | None = None


def refusal(reason: Exception) -> Finding:
    if isinstance(reason, ShapeError):
        return Finding("shapes", f"The shapes do not fit: {reason}.")
    return Finding(
        "undecided", f"Undecided: {reason}. No exact numbers could confirm or refute it."
    )


def test(claim: Claim) -> Finding:
    """What the numbers say. This does not load sympy."""
    try:
        found = counterexample(claim)
    except Undecided as reason:
        return refusal(reason)
    if found is None:
        return Finding("pending")
    if claim.relation.sign != "=":
        return Finding("false", "The inequality can fail.", found)
    return Finding("false", "The two sides differ.", found)


def proof(claim: Claim, budget: Budget) -> Finding:
    """What the algebra says of a claim that the numbers have passed."""
    from .algebra.prover import prove

    if claim in _proofs:
        divisors = _proofs[claim]
    else:
        had_enough, divisors = budget.is_ample(), prove(claim, budget)
        if len(_proofs) > 2000:
            _proofs.clear()
        if had_enough or divisors is not None:
            _proofs[claim] = divisors
    if divisors is None:
        return Finding("undecided", _NO_PROOF)
    return Finding("proved", " ".join(f"Needs {x} not to be zero." for x in divisors))


def forget() -> None:
    """Drop all that is kept between checks, so that a benchmark times the whole work."""
    _proofs.clear()
    for kept in counterexample, slip, point_at:
        kept.cache_clear()
