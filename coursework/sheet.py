"""A CSV file that people also open in a spreadsheet. What we do not change goes back as it came."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from . import CourseworkError

_BOM = "\ufeff"  # It makes Excel read accents rightly.
_FORMULA = r"\s*[=+\-@]"

Rows = list[list[str]]


@dataclass
class Sheet:
    """``rows[top]`` is the header. Columns are named without regard to case."""

    rows: Rows
    top: int = 0
    delimiter: str = ","
    start: str = _BOM
    newline: str = "\r\n"

    @staticmethod
    def parse(text: str, place: str, header_at: Callable[[Rows], int | None]) -> "Sheet | None":
        """The first reading in which ``header_at`` finds a header. ``place`` is for messages."""
        start = _BOM if text.startswith(_BOM) else ""
        newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
        for delimiter in ",;\t":
            rows, fault = [], ""
            lines = io.StringIO(text.removeprefix(_BOM), newline="")
            try:
                for row in csv.reader(lines, delimiter=delimiter, strict=True):
                    rows.append(row)
            except csv.Error as error:
                fault = f"{place}, row {len(rows) + 1}: {error}. Look for a stray quote."
            top = header_at(rows)
            if top is not None:
                if fault:
                    raise CourseworkError(fault)
                return Sheet(rows, top, delimiter, start, newline)
        return None

    @property
    def header(self) -> list[str]:
        return self.rows[self.top]

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that has anything in it, with its number as a spreadsheet shows it."""
        for number, row in enumerate(self.rows[self.top + 1 :], start=self.top + 2):
            if "".join(row).strip():
                yield number, row

    def has(self, column: str) -> bool:
        return _key(column) in map(_key, self.header)

    def get(self, row: list[str], column: str) -> str:
        cells = zip(self.header, row, strict=False)
        return next((cell.strip() for name, cell in cells if _key(name) == _key(column)), "")

    def set(self, row: list[str], column: str, value: str) -> None:
        if not self.has(column):
            self.header.append(column)
        row += [""] * (len(self.header) - len(row))
        row[[_key(name) for name in self.header].index(_key(column))] = value

    def spelled(self, value: float | None) -> str:
        """Where semicolons part the cells, a comma is the decimal mark."""
        return spelled(value).replace(".", "," if self.delimiter == ";" else ".")

    def text(self) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerows(self.rows)
        return self.start + text.getvalue()


def read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8")
    except UnicodeDecodeError:
        raise CourseworkError(f'{path} is not in UTF-8. Save it as "CSV UTF-8".') from None


def having(*columns: str) -> Callable[[Rows], int | None]:
    """Finds the first row that has all these columns."""
    wanted = set(map(_key, columns))
    return lambda rows: next((n for n, r in enumerate(rows) if wanted <= set(map(_key, r))), None)


def number(text: str) -> float | None:
    """A number of points, with either decimal mark; None for anything else."""
    plain = re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d\d?)?", text.strip(), re.I)
    return float(plain[0].replace(",", ".")) if plain else None


def spelled(value: float | None) -> str:
    return "" if value is None else f"{round(value, 4):.10g}"


def printable(text: str) -> str:
    """One line, in which nothing can steer a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return "'" + text if re.match(_FORMULA, text) else text


def as_typed(text: str) -> str:
    """Undo ``inert``."""
    return re.sub(rf"^'(?={_FORMULA})", "", text)


def same_id(text: str) -> str:
    """An id as it would be after a spreadsheet, for which 007, 7 and 7.0 are one number."""
    text = as_typed(text.strip())
    whole = re.fullmatch(r"0*(\d+)([.,]0+)?", text)
    return whole[1] if whole else text


def _key(name: str) -> str:
    return name.strip().casefold()
