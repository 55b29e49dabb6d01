"""Check an identity, or a typed derivation line by line, and show what was checked."""

from lsq_checker import Checked, Derivation, Step, check_equal, check_steps

__all__ = ["Checked", "Derivation", "Step", "check_equal", "check_steps"]
