"""Turn the reader's input into clean arrays, or say what is wrong with it."""

import numbers
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


def as_matrix(values: ArrayLike, name: str, shape: str) -> Matrix:
    """A non-empty 2-D array of finite floats. ``name`` and ``shape`` go into the messages."""
    if hasattr(values, "columns"):
        check_columns(values, name)
    try:
        if hasattr(values, "toarray"):
            raise TypeError("it is sparse, so call its toarray()")
        if np.ma.is_masked(values):
            raise TypeError("it has masked (missing) entries")
        array = np.asarray(values)
        if array.dtype.kind in "cMm":
            raise TypeError(f"it holds {array.dtype} values")
        array = array.astype(float, copy=False)
    except (TypeError, ValueError) as cause:
        raise ValueError(f"{name} must be a {shape} table of real numbers: {cause}") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty: its shape is {array.shape}, and should be {shape}.")
    if array.ndim != 2:
        hint = f" For a single column, use {name}.reshape(-1, 1)." if array.ndim == 1 else ""
        hint = " For class labels, use model.one_hot(labels)." * (name == "T") + hint
        raise ValueError(f"{name} must be 2-D, {shape}, but its shape is {array.shape}.{hint}")
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        kind = "NaN (a missing value)" if np.isnan(array[row, column]) else "infinity"
        raise ValueError(f"{name} contains {kind} at row {row}, column {column}.")
    return array


def check_columns(table: Any, name: str = "X") -> None:
    """Raise, naming the column, if a DataFrame holds anything but finite numbers."""
    for position, label in enumerate(table.columns):
        column = table.iloc[:, position] if hasattr(table, "iloc") else table[label]
        where = f"Column {label!r} of {name}"
        values = np.asarray(column)
        if values.dtype.kind in "Mm":
            raise ValueError(f"{where} holds dates or times. Turn them into numbers first.")
        if gaps := int(_missing(values).sum()):
            raise ValueError(
                f"{where} has {gaps} missing value(s) (NaN). "
                "Drop those rows with dropna(), or fill them with fillna()."
            )
        if values.dtype.kind not in "biuf":
            _check_text(values.tolist(), getattr(column, "index", range(len(values))), where)
        if np.isinf(values.astype(float)).any():
            raise ValueError(f"{where} contains infinity.")


def as_features(X: ArrayLike) -> Matrix:
    """The features as an (N, D) array."""
    return as_matrix(X, "X", "(N, D)")


def as_data(X: ArrayLike, T: ArrayLike) -> tuple[Matrix, Matrix]:
    """The features (N, D) and the targets (N, K), with one row of each for every point."""
    X, T = as_features(X), as_matrix(T, "T", "(N, K)")
    if len(X) != len(T):
        raise ValueError(f"X has {len(X)} rows but T has {len(T)}: the lengths must match.")
    return X, T


def as_class_data(X: ArrayLike, T: ArrayLike, empty: bool = False) -> tuple[Matrix, Matrix]:
    """``as_data`` for targets that share each point among classes, none ``empty`` by default."""
    X, T = as_data(X, T)
    if (T < 0).any() or not np.allclose(T.sum(axis=1), 1, rtol=0, atol=1e-6):
        raise ValueError("Each row of T must be 1-of-K, or probabilities that sum to one.")
    if not empty and not T.any(axis=0).all():
        column = T.any(axis=0).argmin()
        raise ValueError(f"Column {column} of T is all zeros: that class has no points to fit.")
    return X, T / T.sum(axis=1, keepdims=True)


def check_zero_or_one(T: Matrix) -> None:
    """Raise unless every target is 0 or 1."""
    if (others := T[(T != 0) & (T != 1)]).size:
        raise ValueError(f"Each entry of T must be 0 or 1, as from one_hot; found {others[0]}.")


def precision(X: Any) -> Matrix:
    """The relative rounding of ``X`` as it was given: one number, or (D,) for a DataFrame."""
    kinds = X.dtypes if hasattr(X, "iloc") and X.ndim == 2 else [getattr(X, "dtype", None)]
    # By name, so that pandas' own Float32 counts too.
    names = [str(kind).lower() for kind in kinds]
    return np.array(
        [2.0 ** -(23 if "float32" in n else 10 if "float16" in n else 52) for n in names]
    )


def hidden_precision(X: Matrix) -> Matrix:
    """(D,): float32's rounding for columns of ``X`` (N, D) that once had that type, else 0.

    After ``astype`` or ``tolist`` they still fill just its 24 bits. Exact numbers such as 2000.5
    may do so too, but have no fine fraction. Rounding can hide a dependence only between two.
    """
    sample = X[:: 1 + len(X) // 64]
    digits = np.frexp(sample)[0]
    fits = (digits * 2**24 % 1 == 0).all(axis=0)
    fills = ((digits * 2**20 % 1 != 0) & (sample % 2**-8 != 0)).any(axis=0)
    was_single = fits & fills
    return np.where(was_single & (was_single.sum() > 1), 2.0**-23, 0.0)


def as_weights(W: ArrayLike, X: Matrix, T: Matrix | None = None) -> Matrix:
    """The weights as a (D+1, K) array that suits ``X`` (N, D) and, if given, ``T`` (N, K)."""
    W = as_matrix(W, "W", "(D+1, K)")
    wanted = (X.shape[1] + 1, (W if T is None else T).shape[1])
    if W.shape != wanted:
        raise ValueError(
            f"W has shape {W.shape}, but these data need (D+1, K) = {wanted}. "
            "Row 0 of W holds the biases, and X has no column of ones."
        )
    return W


def as_labels(labels: ArrayLike) -> NDArray[Any]:
    """Labels of any type as an (N,) array, none of them missing."""
    # Going through objects stops numpy from turning a NaN among words into the word "nan".
    given = np.asarray(labels, dtype=object if isinstance(labels, list | tuple) else None)
    column = getattr(labels, "name", None)
    name = "labels" if column is None else f"labels (column {column!r})"
    if given.ndim != 1 or given.size == 0:
        raise ValueError(f"The {name} must be a non-empty (N,) list, not of shape {given.shape}.")
    if gaps := int(_missing(given).sum()):
        raise ValueError(f"The {name} have {gaps} missing value(s) (NaN). Drop those rows.")
    return np.asarray(labels)


def as_ridge(ridge: object) -> float:
    """The ridge penalty as a float."""
    if not isinstance(ridge, numbers.Real) or not 0 <= float(ridge) < np.inf:
        raise ValueError(f"ridge must be a finite number, not negative; got {ridge!r}.")
    return float(ridge)


def _missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    if values.dtype.kind != "O":
        return np.asarray(values != values)
    # pandas' NA compares to NA, which is neither True nor False.
    return np.array([v is None or (v == v) not in {True} for v in values], dtype=bool)


def _check_text(cells: list[Any], rows: Any, where: str) -> None:
    """One stray cell makes read_csv keep a whole column as text, so look for that cell."""
    if all(isinstance(cell, numbers.Real | Decimal | np.bool_) for cell in cells):
        return
    for row, cell in zip(rows, cells, strict=True):
        try:
            float(cell)
        except (TypeError, ValueError):
            raise ValueError(
                f"{where} holds text or other non-numbers, such as {cell!r} in row {row!r}. For a "
                f"gap, give read_csv na_values=[{cell!r}]; for a row of units, skiprows=[1]; for "
                "decimal commas, decimal=','. Encode categories with pandas.get_dummies()."
            ) from None
    raise ValueError(f"{where} holds numbers as text. Convert it with pandas.to_numeric().")
