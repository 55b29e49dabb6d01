"""Hand out, grade and mark the assignments."""

from dataclasses import dataclass

# Each seed gives its own data, and so its own answers. `assign --seed N` overrides this one.
DEFAULT_SEED = 1


class CourseworkError(Exception):
    """Something that the instructor can put right. The command shows it without a traceback."""


@dataclass(frozen=True)
class Limits:
    """For one submission. The clock starts at its first cell."""

    seconds: float = 120
    megabytes: float = 2000
