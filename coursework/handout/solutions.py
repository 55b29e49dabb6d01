"""Take the solutions out of a master's code cell."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence

_BEGIN = re.compile(r"(\s*)# BEGIN SOLUTION( NO PROMPT)?\s*")
_ONE_LINE = re.compile(r"# ?SOLUTION\s*$")
# What is kept of a line that is a solution: its indent, and the names that it assigns to.
_KEPT = re.compile(r"\s*(?:[\w.]+(?:\[[^=]*\])*(?:, *[\w.]+)* *=(?!=))?")
# What students get in a solution's place. The master holds it as a string.
_PROMPT = re.compile(r"\n.*# BEGIN PROMPT\n(?s:.*?)# END PROMPT")
_DROPPED = ("# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT")


def blanked(source: str) -> str:
    """The cell as a student gets it. Raises ValueError if a marker lacks its partner."""
    lines, inside = [], False
    for line in source.split("\n"):
        begins, ends = _BEGIN.fullmatch(line), line.rstrip().endswith("# END SOLUTION")
        if (begins and inside) or (ends and not inside):
            raise ValueError(line)
        if begins and not begins[2]:
            lines.append(f"{begins[1]}...")
        if begins or ends:
            inside = not ends
        elif inside or line.rstrip().endswith(_DROPPED):
            continue
        elif _ONE_LINE.search(line) and (kept := _KEPT.match(line)):
            lines.append(f"{kept[0]} ..." if kept[0].strip() else f"{kept[0]}...")
        else:
            lines.append(line)
    if inside:
        raise ValueError(source)
    return "\n".join(lines)


def solved(source: str) -> str:
    """The cell as the solution notebook has it."""
    return _PROMPT.sub("", source)


def definitions(source: str) -> dict[str, str]:
    """The code behind each function and variable of a cell."""
    found: dict[str, str] = defaultdict(str)
    for step in _statements(source):
        if isinstance(step, ast.FunctionDef):
            found[step.name] += ast.dump(step)
            continue
        for node in ast.walk(step):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found[node.id] += ast.dump(step)
    return found


def functions(sources: Sequence[str]) -> str:
    """The functions of these cells, with the imports that they use."""
    steps = [step for source in sources for step in _statements(source)]
    defined = [step for step in steps if isinstance(step, ast.FunctionDef)]
    used = {node.id for step in defined for node in ast.walk(step) if isinstance(node, ast.Name)}
    imports = [
        step
        for step in steps
        if isinstance(step, ast.Import | ast.ImportFrom)
        and any((alias.asname or alias.name.partition(".")[0]) in used for alias in step.names)
    ]
    return "\n\n".join(ast.unparse(step) for step in [*imports, *defined])


def _statements(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, or a gap that only an answer fills.
        return []
