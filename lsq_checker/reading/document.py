"""From text to readings: tokens, then statements in the grammar, then names and shapes."""

import re
from dataclasses import dataclass

from .grammar import parse
from .habits import settled, with_numpy_stars
from .pieces import spelt
from .reader import Reader
from .readings import Reading
from .sentences import description, layout
from .shapes import Inference
from .statements import Equation, Sentence, Side, Statement, statements
from .syntax import Choices, Syntax, Unreadable
from .tokens import Token, scan
from .usage import Key, Usage


@dataclass
class Document:
    """The rows of a task come first, so those of the reader's text are numbered from ``offset``."""

    rows: list[str]
    offset: int
    readings: list[Reading]  # Those of the given and of the text.
    quotes: list[Reading | None]  # Those of a task's start, goal and milestones.
    remarks: dict[int, list[Token]]
    reader: Reader
    offered: dict[str, tuple[str, ...]]
    unsized: set[str]

    def line_of(self, row: int) -> int:
        """Lines count from the reader's first that is not blank. A task's own are 0."""
        typed = (k for k in range(self.offset, len(self.rows)) if self.rows[k].strip())
        return max(row - next(typed, self.offset) + 1, 0)


def read(given: list[str], quotes: list[str], text: list[str], chosen: dict[str, str]) -> Document:
    """Each quote is one row. The first is the start, which a text that begins with = carries on."""
    rows, offset = [*given, *quotes, *text], len(given) + len(quotes)
    tokens, choices = settled(scan(rows)), Choices(chosen)
    if re.search(r"@|\b(?:np|numpy)\.", re.sub("#.*", "", "\n".join(text))):
        tokens[offset:] = [with_numpy_stars(row, rows) for row in tokens[offset:]]
    task, _ = statements(tokens[: len(given)], choices)
    quoted = [
        next(iter(statements([row], choices)[0]), None) for row in tokens[len(given) : offset]
    ]
    for statement in task:
        statement.cues |= {"task", "assume"}
    for statement in filter(None, quoted):
        statement.cues = {"task", "quoted"}
    start = quoted[0] if quoted and isinstance(quoted[0], Equation) else None
    typed, remarks = statements(tokens[offset:], choices, start)
    everything = [*task, *filter(None, quoted), *typed]
    usage = _parsed(everything, choices)
    usage.layout = layout([spelt(row) for row in tokens])
    inference = Inference(everything, usage, chosen)
    reader, readings = inference.run()
    of = {reading.statement: reading for reading in readings}
    return Document(
        rows,
        offset,
        [of[statement] for statement in (*task, *typed)],
        [of[statement] if statement else None for statement in quoted],
        remarks,
        reader,
        choices.offered | reader.guesses.offered,
        inference.unsized,
    )


def _parsed(everything: list[Statement], choices: Choices) -> Usage:
    equations = [x for x in everything if isinstance(x, Equation)]
    heads = [x.sides[0].tokens for x in equations if len(x.sides) > 1 and not x.continues]
    functions = {"σ", *(head[0].text for head in heads if _is_function_head(head))}
    sizes: list[str] = []
    for statement in everything:
        free: list[str] = []
        if isinstance(statement, Equation):
            first = statement.root.sides[0].tokens
            if all(token.kind != "∑" for token in first):
                free = [x for token in first if token.kind == "sub" for x in token.text]
        else:
            sizes += description(statement.before, statement.after).shape or ()
        for side in statement.sides:
            _parse(side, functions, choices, free)
        if isinstance(statement, Sentence) and statement.after.startswith(":"):
            _refuse_unknown_words(statement)
    usage = Usage((x.syntax for s in everything for x in s.sides if x.syntax), sizes)
    usage.defined = {Key(head[0].text) for head in heads if len(head) == 1}
    return usage


def _is_function_head(tokens: list[Token]) -> bool:
    kinds = spelt(
        [token._replace(text=token.kind) for token in tokens if token.kind not in ("sub", "mark")]
    )
    return bool(re.fullmatch(r"name \( name( (,|\||stop) name)* \)", kinds))


def _parse(side: Side, functions: set[str], choices: Choices, free: list[str]) -> None:
    try:
        syntax = parse(side.tokens, functions, choices, free)
        if _depth(syntax) > 80:
            raise RecursionError
        side.syntax = syntax
    except Unreadable as problem:
        side.problem = side.problem or problem
    except RecursionError:
        side.problem = Unreadable("this is too deeply nested", side.tokens[0])


def _depth(syntax: Syntax) -> int:
    level, depth = [syntax], 0
    while level:
        level, depth = [arg for part in level for arg in part.args], depth + 1
    return depth


def _refuse_unknown_words(sentence: Sentence) -> None:
    said = description(sentence.before, sentence.after)
    if not (said.shape or said.form or said.traits):
        side = sentence.sides[0]
        token = side.tokens[0]._replace(column=sentence.column) if sentence.after != ":" else None
        why = "expected a shape such as N x N, or a word such as scalar or symmetric"
        side.problem, side.syntax = Unreadable(why, token), None
