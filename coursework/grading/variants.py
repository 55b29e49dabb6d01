"""Which variant a notebook was done on, and whether it is the student's own."""

import re
from collections.abc import Sequence

from coursework.handout.checks.cases import digits, variant_of

# The number's text, with or without quotes. A line that is commented out does not count.
_ENTERED = re.compile(r"""^[ \t]*checks\.student_number\(\s*["']?([^"'()\n]{0,80})""", re.M)


def choose(code: Sequence[str], numbers: Sequence[str], variants: int) -> tuple[int, list[str]]:
    """The variant to mark, and what the instructor should know of it.

    Args:
        numbers: those that the roster has for this student, the likeliest first.
    """
    if variants == 1:
        return 0, []
    known = [number for number in numbers if digits(number)]
    entered = [found for source in code for found in _ENTERED.findall(source) if digits(found)]
    if not entered:
        number = known[0] if known else "0"
        flag = f"It has no student number, so it is marked on the variant of {number}."
        return variant_of(number, variants), [flag]
    number = entered[-1].strip()
    variant = variant_of(number, variants)
    if not known or digits(number) in map(digits, known):
        return variant, []
    flag = f"Its student number is {number}, but the roster has {known[0]}."
    if variant != variant_of(known[0], variants):
        flag += " So it was done on somebody else's variant, and is marked on that."
    return variant, [flag]
