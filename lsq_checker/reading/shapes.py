"""Guess the shapes of the names that were not declared.

Sizes start as general as can be, and are tied as products and sums demand. Where that is not
enough, the guesses nearest the clash are changed, a few at a time, until the statement fits and
every earlier one still does. If none does, the clash is the reader's.
"""

from heapq import heappop, heappush
from itertools import count

from lsq_checker import tree
from lsq_checker.sizes import Size, named_size
from lsq_checker.work import Undecided

from .fitting import Misfit
from .guesses import BOOK, Guesses, is_open
from .names import Names
from .reader import Reader
from .readings import Reading
from .statements import Statement
from .usage import Key, Usage

_OF_SQUARES = ("trace", "determinant")
_PASSES, _PER_CLASH = 60, 16


class Inference:
    def __init__(self, statements: list[Statement], usage: Usage, chosen: dict[str, str]) -> None:
        self.statements, self.usage, self.chosen = statements, usage, chosen
        self.accepted: set[int] = set()  # The statements whose shapes cannot be made to fit.
        self.passes = 0
        self.unsized: set[str] = set()  # Each I or 1 whose size nothing settled.

    def run(self) -> tuple[Reader, list[Reading]]:
        while True:
            reader, readings, misfit = self._pass(self.chosen)
            if not misfit:
                break
            if not self._mend(len(readings) - 1, misfit, reader.guesses):
                self.accepted.add(len(readings) - 1)
        guesses = reader.guesses
        if guesses.tied or guesses.opened:  # Earlier statements may hold sizes since tied.
            self._name_sizes(guesses, readings)
            reader = Reader(self.usage, Guesses(self.chosen, guesses.tied, set()), self.statements)
            readings = [reader.read(statement) for statement in self.statements]
        for k, reading in enumerate(readings):
            for term in reading.terms:
                if isinstance(term.fault, tree.ShapeError) and k not in self.accepted:
                    term.fault = Undecided("there are too many shapes to guess, so declare some")
        return reader, readings

    def _guesses(self, chosen: dict[str, str]) -> Guesses:
        named = self.usage.sizes | {key.letter for key in self.usage.keys if not key.label}
        soft = {size for size in BOOK if str(size) not in named}
        guesses = Guesses(chosen, {}, soft | {size.plus(1) for size in soft})
        for letter, usual in Names(self.usage, guesses).counts.items():
            if letter not in self.usage.sizes and Key(letter) not in self.usage.defined:
                guesses.tie(((named_size(usual), named_size(letter)),))
        return guesses

    def _pass(self, chosen: dict[str, str]) -> tuple[Reader, list[Reading], Misfit | None]:
        """Read as far as the first clash that has not been accepted."""
        self.passes += 1
        reader, readings = Reader(self.usage, self._guesses(chosen), self.statements), []
        for k, statement in enumerate(self.statements):
            tied = dict(reader.guesses.tied)
            readings.append(reader.read(statement))
            if reader.fitting.misfit and "reason" in statement.cues:
                reader.guesses.tied = tied
            elif reader.fitting.misfit and k not in self.accepted and self.passes < _PASSES:
                return reader, readings, reader.fitting.misfit
        return reader, readings, None

    def _mend(self, place: int, misfit: Misfit, guesses: Guesses) -> bool:
        """Best first: a change that gets further through the statement is built on."""
        waiting: list[tuple[int, int, int, dict[str, str]]] = []
        order, tried = count(), set()

        def offer(chosen: dict[str, str], misfit: Misfit, guesses: Guesses) -> None:
            for key in misfit.suspects:
                for option in guesses.offered[key]:
                    changed = chosen | {key: option}
                    is_new = option != chosen.get(key, guesses.offered[key][0])
                    if is_new and frozenset(changed.items()) not in tried:
                        tried.add(frozenset(changed.items()))
                        heappush(waiting, (-misfit.progress, len(changed), next(order), changed))

        offer(self.chosen, misfit, guesses)
        for _ in range(_PER_CLASH):
            if not waiting or self.passes >= _PASSES - 1:
                break
            chosen = heappop(waiting)[-1]
            reader, readings, clash = self._pass(chosen)
            if not clash or len(readings) - 1 > place:
                self.chosen = chosen
                return True
            if len(readings) - 1 == place:
                offer(chosen, clash, reader.guesses)
        return False

    def _name_sizes(self, guesses: Guesses, readings: list[Reading]) -> None:
        """Give each size that is still open a letter of its own."""
        members: dict[Size, list[Size]] = {}
        for size in guesses.opened:
            if is_open(guesses.settled(size)):
                members.setdefault(guesses.settled(size), []).append(size)
        loose = {x for x, group in members.items() if all(" at " in str(size) for size in group)}
        self.unsized = {str(size) for x in loose for size in members[x]}
        terms = [term for reading in readings for term in reading.terms]
        for relation in filter(None, (term.relation for term in terms)):
            # In tr(A⁻¹A) = tr(I), the I is as large as what stood in the trace before.
            traced = [x.args[0].shape[0] for x in tree.walk(relation.left) if x.op in _OF_SQUARES]
            known = [size for size in map(guesses.settled, traced) if size not in loose]
            for node in tree.walk(relation.right) if known else ():
                if node.op == "identity" and (size := guesses.settled(node.shape[0])) in loose:
                    guesses.tied[size] = known[-1]
        nodes = [term.node for term in terms if term.node]
        sizes = {guesses.settled(size) for node in tree.walk(*nodes) for size in node.shape}
        used = {symbol.name for size in sizes for symbol in size.symbols}
        points, features = (str(guesses.settled(size)) for size in BOOK[:2])
        names = {key.letter for key in self.usage.keys if not key.label and not key.indices}
        counted = [
            x
            for x in (features, "M", "K", points)
            if x in names and Key(x) not in self.usage.defined
        ]
        spare = [x for x in "DMKPQRSUVHGFCBA" if x not in self.usage.letters]
        counted = [x for x in counted if Key(x) not in self.usage.vectors]
        free = [x for x in dict.fromkeys([*counted, *spare]) if x not in used]
        hinted = sorted(members, key=lambda x: not any(guesses.opened[y] for y in members[x]))
        for size in (x for x in hinted if is_open(guesses.settled(x))):
            of_points = any(guesses.opened[x] for x in members[size])
            if of_points and (points not in used or size in loose):
                letter = points
            else:
                letter = free[0] if free else f"M{len(used)}"
            used.add(letter)
            free = [x for x in free if x != letter]
            guesses.tied[size] = named_size(letter)
