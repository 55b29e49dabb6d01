"""An assignment's data and visible checks. A hand-out carries this package as ``checks``.

It needs only numpy. What a master's checks may use is listed in docs/teaching.md.
"""

from .calls import written
from .chart import chart
from .compare import numbers, parts, same, same_in_secret
from .notebook import (
    call,
    call_in_little_memory,
    call_without_changes,
    check,
    load,
    premises,
    statement,
    student_number,
    summary,
)

__all__ = [
    "call",
    "call_in_little_memory",
    "call_without_changes",
    "chart",
    "check",
    "load",
    "numbers",
    "parts",
    "premises",
    "same",
    "same_in_secret",
    "statement",
    "student_number",
    "summary",
    "written",
]
