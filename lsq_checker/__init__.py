"""Check an identity, or a typed derivation line by line, and show what was checked.

``reading`` turns text into trees, ``numbers`` looks for a counterexample and ``algebra`` for a
proof. Each is loaded when first needed, and only the last needs sympy.
"""

from importlib import import_module

from .identities import Checked, check_equal
from .lines import Step
from .steps import Derivation, check_steps, stages

__all__ = ["Checked", "Derivation", "Step", "check_equal", "check_steps", "stages", "warm"]


def warm() -> None:
    """Load the two judges now, so that the first verdict does not wait for them."""
    for module in ".argument", ".algebra.prover":
        import_module(module, __name__)
