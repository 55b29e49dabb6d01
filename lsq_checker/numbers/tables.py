"""Matrices as lists of rows of whole numbers and fractions."""

from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction
from operator import mul
from typing import Any

from lsq_checker.work import EFFORT

Table = list[list[Any]]
_DIGITS = Context(prec=150)


def table(rows: int, columns: int, entry: Callable[[int, int], Any]) -> Table:
    return [[entry(i, j) for j in range(columns)] for i in range(rows)]


def identity(rows: int, columns: int) -> Table:
    return table(rows, columns, lambda i, j: int(i == j))


def flat(a: Table) -> list[Any]:
    return [x for row in a for x in row]


def bits(x: Any) -> int:
    return int(abs(x.numerator) | x.denominator).bit_length()


def _cost(x: Any) -> int:
    """Of ten operations on numbers like this one."""
    return 1 + bits(x) // 100 if isinstance(x, int) else 30 + bits(x) // 8


def exact(x: Any) -> Any:
    """A whole number as an int, which is many times faster than a fraction."""
    return x.numerator if x.denominator == 1 else x


def divide(x: Any, y: Any) -> Any:
    return exact(Fraction(x, y))


def add(*tables: Table) -> Table:
    rows = zip(*tables, strict=True)
    return [[sum(rest, first) for first, *rest in zip(*row, strict=True)] for row in rows]


def scale(c: Any, a: Table) -> Table:
    return [[c * x if x else 0 for x in row] for row in a]


def transpose(a: Table) -> Table:
    return [list(column) for column in zip(*a, strict=True)]


def multiply(a: Table, b: Table) -> Table:
    if len(a) == len(a[0]) == 1:
        return scale(a[0][0], b)
    EFFORT.spend(len(a) * len(b) * len(b[0]) * max(_cost(a[0][0]), _cost(b[0][0])) // 10)
    columns = list(zip(*b, strict=True))
    return [[sum(map(mul, row, column)) for column in columns] for row in a]


def echelon(a: Table, tiny: Any = 0) -> tuple[Table, list[int], Any]:
    """Gauss-Jordan elimination: the reduced rows, their pivots' columns and the pivots' product."""
    rows, product = [row[:] for row in a], 1
    pivots: list[int] = []
    for j in range(len(a[0])):
        top = len(pivots)
        found = next((i for i in range(top, len(a)) if abs(rows[i][j]) > tiny), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][j]
        product *= pivot if found == top else -pivot
        rows[top] = [divide(x, pivot) if x else 0 for x in rows[top]]
        for i, row in enumerate(rows):
            if i != top and (c := row[j]):
                rows[i] = [x - c * y if y else x for x, y in zip(row, rows[top], strict=True)]
        pivots.append(j)
        EFFORT.spend(len(a) * len(a[0]) * _cost(pivot) // 10)
    return rows, pivots, product


def determinant(a: Table) -> Any:
    _, pivots, product = echelon(a)
    return exact(product) if len(pivots) == len(a) else 0


def inverse(a: Table, tiny: Any = 0) -> Table:
    n = len(a)
    if n == 1 and abs(a[0][0]) > tiny:
        return [[divide(1, a[0][0])]]
    rows, pivots, _ = echelon([x + y for x, y in zip(a, identity(n, n), strict=True)], tiny)
    if pivots != list(range(n)):
        raise ArithmeticError("no inverse")
    return [[exact(x) for x in row[n:]] for row in rows]


def pseudo_inverse(a: Table) -> Table:
    """Cᵀ(BᵀACᵀ)⁻¹Bᵀ, where A = BC with independent columns in B and independent rows in C."""
    rows, pivots, _ = echelon(a)
    if not pivots:
        return transpose(a)
    b, c = [[row[j] for row in a] for j in pivots], transpose(rows[: len(pivots)])
    return multiply(multiply(c, inverse(multiply(multiply(b, a), c))), b)


def orthonormal(a: Table) -> Table:
    """The first columns of I, reflected along each column of ``a``."""
    n = len(a)
    if n < len(a[0]):
        raise ArithmeticError("too many columns to be orthonormal")
    q = identity(n, len(a[0]))
    for v in transpose(a):
        outer = multiply(transpose([v]), multiply([v], q))
        q = add(q, scale(divide(-2, sum(map(mul, v, v))), outer))
    return q


def function(name: str, args: list[Any]) -> tuple[Any, bool]:
    """The value, and whether it had to be rounded to 150 digits."""
    x = args[0]
    match name:
        case "delta":
            return int(x == args[1]), False
        case "abs":
            return abs(x), False
        case "power" if args[1].denominator == 1 and abs(args[1]) < 500:
            return exact(Fraction(x) ** int(args[1])), False
        case "sqrt" | "power" if x == 0 and args[-1] >= 0:
            return 0, False
        case "power" if x > 0:
            return function("exp", [args[1] * function("log", [x])[0]])
        case "exp" if abs(x) < 70:
            return Fraction(_DIGITS.exp(_decimal(x))), True
        case "log" if x > 0:
            return Fraction(_DIGITS.ln(_decimal(x))), True
        case "sqrt" if x > 0:
            return Fraction(_DIGITS.sqrt(_decimal(x))), True
    raise ArithmeticError("no real value here")


def _decimal(x: Any) -> Decimal:
    return _DIGITS.divide(Decimal(x.numerator), Decimal(x.denominator))
