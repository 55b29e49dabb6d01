"""Notice work that is the public master's, or another student's. It is only a reason to look.

Code is compared function by function, without names, comments, layout or printing. A one-liner
counts for nothing, nor does a way of writing a function that much of the class shares. Prose is
compared by runs of words, without its formulas and the question's own words.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from coursework.handout.outline import MASTERS, Outline

from . import answers
from .submissions import Submission

MASTER = "the master"
_SOLUTION_MARK = re.compile(r"#\s*(BEGIN |END )?SOLUTION\b")
_UNTAGGED_CELL = re.compile(r"^```\{code-cell\}[^\n]*\n(?!:tags:)(.*?)^```", re.M | re.S)
_MATHS = re.compile(r"\$\$.*?\$\$|\$[^$]*\$|\\\[.*?\\\]|\\\(.*?\\\)|`[^`]*`", re.S)
_RUN = 5  # words
_FEWEST_RUNS = 15
_LONGEST_ONE_LINER = 60  # nodes; the masters' have up to 43
_FEWEST_NODES = 150  # about two functions of four lines
_ALIKE = 0.7


@dataclass
class _Part:
    """The code, or one written answer. Each piece has a weight."""

    title: str
    pieces: dict[int, int]

    @property
    def weight(self) -> int:
        return sum(self.pieces.values())


def find(notebooks: Iterable[Submission], outline: Outline) -> dict[str, tuple[str, str]]:
    """For a student's id: the master or an earlier student, and what is the same.

    ``notebooks`` are opened, and there is one for each student.
    """
    solved, given = _master_code(outline.stamp.name)
    models = {q.name: q.answer for q in outline.written}
    work = {MASTER: _parts(solved, given, models, outline)}
    found: dict[str, tuple[str, str]] = {}
    for one in notebooks:
        written = {q: answer.text for q, answer in answers.written(one.cells, outline).items()}
        work[one.student] = _parts(one.code, given, written, outline)
        if any(_SOLUTION_MARK.search(source) for source in one.code):
            found[one.student] = MASTER, "It has the master's # SOLUTION comments."

    same: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for place, model in enumerate(work[MASTER]):
        parts = {student: own[place] for student, own in work.items()}
        least = _FEWEST_NODES if place == 0 else _FEWEST_RUNS
        for student, other in _alike(parts, least).items():
            same[student][other].append(model.title)
    for student, others in same.items():
        said = [f"The same {' and '.join(titles)} as {o}." for o, titles in others.items()]
        found.setdefault(student, (next(iter(others)), " ".join(said)))
    return found


def _alike(parts: dict[str, _Part], least: int) -> dict[str, str]:
    """For each part that is mostly an earlier one, whose that is. The master's comes first."""
    holders = Counter(piece for part in parts.values() for piece in part.pieces)
    common = max(5, len(parts) // 10)
    earlier: dict[int, list[str]] = defaultdict(list)
    whole: dict[frozenset[int], str] = {}
    found = {}
    for student, part in parts.items():
        if part.weight < least:
            continue
        shared: Counter[str] = Counter()
        for piece, weight in part.pieces.items():
            if piece in parts[MASTER].pieces and student != MASTER:
                shared[MASTER] += weight
            if holders[piece] <= common and student != MASTER:
                shared.update(dict.fromkeys(earlier[piece], weight))
                earlier[piece].append(student)
        twin = whole.setdefault(frozenset(part.pieces), student)
        close = [
            other
            for other, weight in shared.most_common()
            if weight >= max(least, _ALIKE * min(part.weight, parts[other].weight))
        ]
        if MASTER in close:
            found[student] = MASTER
        elif close or twin != student:
            found[student] = twin if twin != student else close[0]
    return found


def _parts(
    code: list[str], given: set[str], written: dict[str, str], outline: Outline
) -> list[_Part]:
    functions = {f.name: f for source in code for f in _functions(source) if f.name not in given}
    parts = [_Part("code", dict(filter(None, map(_form, functions.values()))))]
    for question in outline.written:
        text = written[question.name].partition("**Rubric.**")[0]
        own = _runs(text) - _runs(question.prompt)
        parts.append(_Part(f"answer {question.name[1:]}", dict.fromkeys(own, 1)))
    return parts


def _master_code(name: str) -> tuple[list[str], set[str]]:
    """The master's code cells, and the names of the functions that it hands out whole."""
    code = _UNTAGGED_CELL.findall((MASTERS / f"{name}.md").read_text(encoding="utf-8"))
    given = set()
    for source in code:
        lines = source.split("\n")
        for function in _functions(source):
            above = "\n".join(lines[: function.lineno])
            in_block = above.count("# BEGIN SOLUTION") > above.count("# END SOLUTION")
            own = "\n".join(lines[function.lineno - 1 : function.end_lineno])
            if not in_block and not _SOLUTION_MARK.search(own):
                given.add(function.name)
    return code, given


def _functions(source: str) -> list[ast.FunctionDef]:
    if "def " not in source:
        return []
    try:
        tree = ast.parse(re.sub(r"(?m)^[%!].*", "", source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return [step for step in tree.body if isinstance(step, ast.FunctionDef)]


def _form(function: ast.FunctionDef) -> tuple[int, int] | None:
    """What stands for the function's shape, and its size; None for a one-liner."""
    idle = ast.Expr | ast.Import | ast.ImportFrom | ast.Pass
    steps = [step for step in function.body if not isinstance(step, idle)]
    names: dict[str, int] = {}
    shape: list[object] = []
    waiting: list[ast.AST] = list(reversed(steps))
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name):
            shape.append(names.setdefault(node.id, len(names)))
        elif isinstance(node, ast.Constant) and not isinstance(node.value, str):
            shape.append(("number", node.value))
        else:
            shape.append(node.attr if isinstance(node, ast.Attribute) else type(node).__name__)
        waiting += reversed([n for n in ast.iter_child_nodes(node) if not isinstance(n, idle)])
    if len(steps) <= 1 and len(shape) <= _LONGEST_ONE_LINER:
        return None
    return hash(tuple(shape)), len(shape)


def _runs(text: str) -> set[int]:
    words = re.findall(r"[^\W\d_]{2,}", _MATHS.sub(" ", text[:20_000]).casefold())
    return {hash(tuple(words[start : start + _RUN])) for start in range(len(words) - _RUN + 1)}
