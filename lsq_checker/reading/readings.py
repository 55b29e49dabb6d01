"""A statement once its names have meanings and shapes."""

from dataclasses import dataclass, field

from lsq_checker.claims import Relation
from lsq_checker.sizes import Symbol
from lsq_checker.tree import Node

from .statements import Side, Statement
from .usage import Key


@dataclass(eq=False)
class Term:
    """A side, understood. ``relation`` ties it to the side ``before``, if it makes a claim."""

    side: Side
    node: Node | None = None
    fault: Exception | None = None
    relation: Relation | None = None
    before: Side | None = None
    skips: bool = False  # The side just before could not be read, so ``before`` is an earlier one.
    is_transposed: bool = False  # Its shape is the transpose of the one that it should have.
    new: set[Key] = field(default_factory=set)  # The names that nothing has introduced.


@dataclass
class Facts:
    """What a sentence says. ``doubts`` are the unknowns that its words left unclear."""

    relations: list[tuple[Relation, str]] = field(default_factory=list)  # Each with its LaTeX.
    inverses: list[Node] = field(default_factory=list)
    kinds: list[tuple[str, str]] = field(default_factory=list)  # As LaTeX, and as text.
    doubts: set[Symbol] = field(default_factory=set)
    singular: bool = False  # It warns that some matrix may have no inverse.
    is_claim: bool = False


@dataclass(eq=False)
class Reading:
    """``role`` is "relation", "definition", "gradient" (as stated), "sign" or "facts"."""

    statement: Statement
    role: str
    terms: list[Term]
    facts: Facts = field(default_factory=Facts)
    leaves: dict[str, Node] = field(default_factory=dict)  # Each unknown as it is by now declared.
    alias: tuple[Node, Node] | None = None  # W and the W* that names its solution.
    setting: tuple[Node, Node] | None = None  # A scalar, and the number that it is set to.
    variable: Node | None = None  # What its derivative is by.
