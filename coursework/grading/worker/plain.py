"""Values as JSON, which is all that passes between the grader and a student's Python.

``decode`` reads what a student's code may have written. So it builds only numbers, text, lists and
arrays of them, and no more entries than it is given room for.
"""

import base64
import builtins
import itertools
import math
import numbers
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from coursework.handout.checks.cases import usual

_DTYPE = re.compile(r"[<|][biufcU][1-9]\d{0,3}")
_MOST_ITEMS = 1_000_000  # An endless generator is cut here.


class Symbolic:
    """The numbers that a sympy expression came to."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def doit(self) -> Any:
        return self._value

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self._value, dtype=dtype)


class Codec:
    """Turns values into JSON and back.

    Args:
        name_function: gives the plain data by which the other side may call a function.
        find_function: gives something to call for such data from the other side.
    """

    def __init__(
        self, name_function: Callable[[Any], Any], find_function: Callable[[Any], Any]
    ) -> None:
        self._name_function, self._find_function = name_function, find_function
        self._room = 0

    def encode(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            return {"scalar": self.encode(np.asarray(value))}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if value is ...:
            return {"blank": True}
        if isinstance(value, list):
            return [self.encode(item) for item in value]
        if isinstance(value, Mapping):
            return {"dict": [[self.encode(k), self.encode(v)] for k, v in value.items()]}
        if _is_symbolic(value):
            return self._encode_symbolic(value)
        if isinstance(value, numbers.Real | Decimal):
            return float(value)
        if callable(value):
            return {"function": self._name_function(value)}
        if hasattr(value, "__array__") or isinstance(value, complex):
            return self._encode_array(np.asarray(value))
        if isinstance(value, Iterable):
            items = [self.encode(item) for item in itertools.islice(value, _MOST_ITEMS)]
            return {"set" if isinstance(value, set | frozenset) else "tuple": items}
        return {"other": type(value).__name__}

    def decode(self, data: Any, room: int) -> Any:
        """Raises ValueError for anything that ``encode`` would not write, or that is too large."""
        self._room = room
        try:
            return self._decode(data)
        except (TypeError, RecursionError) as error:
            raise ValueError("It is not plain data") from error

    def _encode_array(self, array: Any) -> Any:
        if not _DTYPE.fullmatch(array.dtype.str):
            return {"objects": self.encode(array.tolist())}
        if array.dtype == np.int_:  # As it would be on a desktop.
            array = array.astype(np.int64)
        content = base64.b64encode(array.tobytes()).decode()
        return {"array": content, "dtype": array.dtype.str, "shape": list(array.shape)}

    def _encode_symbolic(self, value: Any) -> Any:
        try:
            return {"symbolic": self.encode(np.asarray(value.doit(), dtype=float))}
        except (TypeError, ValueError):  # It still has symbols in it.
            return {"other": type(value).__name__}

    def _decode(self, data: Any) -> Any:
        self._spend(1)
        match data:
            case None | bool() | int() | float() | str():
                return data
            case list():
                return [self._decode(item) for item in data]
            case {"array": str(content), "dtype": str(dtype), "shape": list(shape)}:
                return self._decode_array(content, dtype, shape)
            case {"scalar": {"array": _} as array}:
                return self._decode(array)[()]
            case {"objects": items}:
                return np.array(self._decode(items), dtype=object)
            case {"tuple": list(items)}:
                return tuple(self._decode(items))
            case {"set": list(items)}:
                return set(self._decode(items))
            case {"dict": list(pairs)}:
                return dict(self._decode(pairs))
            case {"symbolic": {"array": _} as array}:
                return Symbolic(self._decode(array))
            case {"function": name}:
                return self._find_function(name)
            case {"blank": True}:
                return ...
            case {"other": str(name)}:  # A check will only say what kind of thing it was given.
                return type(name[:80], (), {})()
        raise TypeError(data)

    def _decode_array(self, content: str, dtype: str, shape: list[Any]) -> Any:
        if not _DTYPE.fullmatch(dtype) or len(shape) > 8 or {*map(type, shape)} - {int}:
            raise TypeError(dtype)
        # An array with no entries can still have a billion rows.
        self._spend(math.prod(max(abs(size), 1) for size in shape))
        return usual(np.frombuffer(base64.b64decode(content), dtype).reshape(shape).copy())

    def _spend(self, entries: int) -> None:
        self._room -= entries
        if self._room < 0:
            raise ValueError("It is far larger than the answer should be")


def describe(error: BaseException) -> dict[str, str]:
    """An exception as its name, its words, and the nearest kind that both sides know."""
    known = next(kind for kind in type(error).__mro__ if _kind(kind.__name__) is kind)
    return {"name": type(error).__name__, "kind": known.__name__, "words": str(error)[:300]}


def rebuild(described: Mapping[str, str]) -> Exception:
    """An exception that reads like the one described, and that the same ``except`` catches."""
    kind = _kind(described["kind"])
    if not kind or not issubclass(kind, Exception) or issubclass(kind, ExceptionGroup):
        kind = Exception
    words = str(described["words"])[:300]
    namesake: Any = type(described["name"][:80], (kind,), {"__str__": lambda _: words})
    error: Exception = namesake.__new__(namesake)
    return error


def _kind(name: str) -> type[BaseException] | None:
    kind = np.linalg.LinAlgError if name == "LinAlgError" else vars(builtins).get(name)
    return kind if isinstance(kind, type) and issubclass(kind, BaseException) else None


def _is_symbolic(value: Any) -> bool:
    return type(value).__module__.startswith("sympy.") and hasattr(value, "doit")
