"""Scalars as ratios of polynomials, in which each trace, sum, exp or log is one unknown."""

from collections.abc import Callable
from typing import Any

import sympy as sp


class Ln(sp.Function):
    """ln|x|. It equals ln x where that exists, and splits over any product with no conditions."""

    is_real = True


class Mask:
    """Hides all but sums, products and whole powers behind new symbols, and shows it again."""

    def __init__(self) -> None:
        self.symbols: dict[Any, Any] = {}

    def hide(self, c: Any) -> Any:
        if c.is_Number or c.is_Symbol:
            return c
        if c.is_Add or c.is_Mul:
            return c.func(*map(self.hide, c.args))
        if c.is_Pow and c.exp.is_Integer:
            return self.hide(c.base) ** c.exp
        if isinstance(c, sp.exp):  # So that exp(2a - b) is a product of powers of exp a and exp b.
            parts = (term.as_coeff_Mul() for term in sp.Add.make_args(sp.expand_mul(c.args[0])))
            return sp.Mul(*(self._symbol(sp.exp(x / k.q)) ** k.p for k, x in parts))
        if c.is_Pow and c.exp.is_Rational and c.exp.p != 1:
            return self._symbol(c.base ** sp.Rational(1, c.exp.q)) ** c.exp.p
        return self._symbol(c)

    def _symbol(self, c: Any) -> Any:
        if c not in self.symbols:
            self.symbols[c] = sp.Dummy()
        return self.symbols[c]

    def show(self, c: Any) -> Any:
        return c.xreplace({symbol: hidden for hidden, symbol in self.symbols.items()})


def masked(operation: Callable[[Any], Any], c: Any) -> Any:
    mask = Mask()
    return mask.show(operation(mask.hide(c)))


def numerator(c: Any) -> Any:
    """Multiplied out, so it is 0 if the scalar is zero as a ratio of polynomials."""
    return c if c.is_Number else masked(lambda x: sp.expand(x.as_numer_denom()[0]), c)


def terms(c: Any) -> list[Any]:
    """Products that add up to it, over one denominator that is in its factors."""
    mask = Mask()
    hidden = mask.hide(c)
    if not any(x.exp.is_negative and x.base.is_Add for x in hidden.atoms(sp.Pow)):
        return [mask.show(term) for term in sp.Add.make_args(sp.expand(hidden))]
    above, below = sp.fraction(sp.cancel(hidden))
    below = sp.factor(below)
    return [mask.show(term / below) for term in sp.Add.make_args(sp.expand(above))]


def factors(c: Any) -> list[tuple[Any, Any]]:
    """Bases and exponents whose product it is. The first is a number."""
    mask = Mask()
    hidden = mask.hide(c)
    if hidden.is_Number:
        return [(hidden, sp.S.One)]
    (a, above), (b, below) = map(sp.factor_list, sp.fraction(sp.cancel(hidden)))
    powers = [*above, *((base, -n) for base, n in below)]
    return [(a / b, sp.S.One), *((mask.show(base), sp.S(n)) for base, n in powers)]


def without_logs(c: Any) -> Any:
    """Each logarithm as a sum of those of its factors, so that equal ones look alike."""

    def split(x: Any) -> Any:
        return sp.Add(*(n * of_factor(base) for base, n in factors(x)))

    def of_factor(x: Any) -> Any:
        if x.is_Rational:
            return sp.Add(*(n * Ln(p) for p, n in sp.factorrat(abs(x)).items()))
        if isinstance(x, sp.exp) or x is sp.E:
            return x.as_base_exp()[1]
        if x.is_Pow:
            return x.exp * split(x.base)
        return Ln(min(x, -x, key=sp.default_sort_key))

    return c.replace(sp.log, split)


def follows(c: Any, relations: list[Any]) -> bool:
    """Whether a polynomial is a combination of others, which do not contradict each other."""
    mask = Mask()
    target, *rest = (mask.hide(x) for x in (c, *relations))
    symbols, linked = set(target.free_symbols), []
    while found := [x for x in rest if x.free_symbols & symbols and x not in linked]:
        linked += found
        symbols.update(*(x.free_symbols for x in found))
    if not linked:
        return False
    basis = sp.groebner(linked, *sorted(symbols, key=str), order="grevlex", domain=sp.QQ)
    return bool(basis.exprs != [1] and basis.contains(target))
