"""Tell the reader what went wrong, and on which of their own lines."""

import linecache
import traceback
from typing import Any

_LONGEST = 2_000
_CURLY = set("‘’“”")


def filename(index: int) -> str:
    """What a cell is called in a traceback."""
    return f"<cell {index}>"


def describe(error: BaseException, index: int, absent: dict[str, str]) -> str:
    """The error, after the reader's lines that led to it.

    Args:
        error: what was raised.
        index: the cell that was running.
        absent: for each name that only a notebook could set, the package that it needs.
    """
    report = traceback.TracebackException.from_exception(error)
    places: list[tuple[str, Any]] = [(frame.filename, frame.lineno) for frame in report.stack]
    words = list(report.format_exception_only())
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
        words = words[-1:]  # The others repeat its place.
    cells = {filename(i): i for i in range(index + 1)}
    own = [(cells[name], line) for name, line in dict.fromkeys(places) if name in cells and line]
    lines = [
        f"Line {line}{'' if cell == index else ' of an earlier cell'}: "
        f"{linecache.getline(filename(cell), line).strip()[:200]}\n"
        for cell, line in own[-3:]
    ]
    return "".join([*lines, *words])[:_LONGEST] + _advice(error, absent)


def _advice(error: BaseException, absent: dict[str, str]) -> str:
    if isinstance(error, NameError) and error.name in absent:
        return (
            f"{error.name} is set by a cell that needs {absent[error.name]}, which the page does "
            "not have. Give it a value here, or download the notebook."
        )
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return "The page cannot stop to ask for input(). Write the value in the code instead."
    if not isinstance(error, SyntaxError):
        return ""
    if "invalid character" in error.msg and _CURLY.intersection(error.msg):
        return (
            "That is a curly quote, as phones and word processors make. "
            "Python needs straight ones: ' or \"."
        )
    if error.msg.startswith(("invalid character", "invalid non-printable")):
        return "That character probably came with pasted text. Delete it, and type it again."
    if (error.text or "").lstrip().startswith(("%", "!")):
        return "A line that starts with % or ! works only in a notebook."
    return ""
