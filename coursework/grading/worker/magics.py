"""Read a cell that may hold IPython's own syntax, such as ``%pip``, ``!ls`` or ``%%time``."""

import ast
import re

# These cell magics run Python. The others, such as %%bash, %%html and %%timeit, leave no names.
_RUNS_ITS_BODY = ("%%time", "%%capture", "%%prun")
_TIMED = re.compile(r"(\s*(?:[\w, ]+= *)?)%(?:time|prun) +(.*)")
_NOT_PYTHON = re.compile(r"(\s*)(?:(?:[\w, ]+= *)?[%!?]|(?:pip3?|conda|cd|ls) |[\w.]+\?+\s*$)")


def parse(source: str) -> ast.Module:
    """The Python in a cell. Only a line that Python refuses is changed, so strings are safe."""
    lines = source.strip("\r\n").split("\n")
    if lines[0].startswith("%%"):
        lines = ["", *lines[1:]] if lines[0].split()[0] in _RUNS_ITS_BODY else []
    elif lines[0].startswith((" ", "\t")):  # IPython takes the first line's indent off them all.
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        lines = [line.removeprefix(indent) for line in lines]
    while True:
        try:
            return ast.parse("\n".join(lines), "cell")
        except SyntaxError as error:
            row = min(error.lineno or 1, len(lines)) - 1
            if timed := _TIMED.fullmatch(lines[row]):
                lines[row] = timed[1] + timed[2]
            elif other := _NOT_PYTHON.match(lines[row]):
                while lines[row].endswith("\\") and lines[row + 1 :]:
                    lines[row] = lines.pop(row + 1)
                lines[row] = f"{other[1]}pass"
            else:
                raise
