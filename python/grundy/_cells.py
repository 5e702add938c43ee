"""The cells that the native module gives, as Python's own values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _native
from ._misere import Genus
from ._results import Infinite

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray


def is_narrowest(dtype: object) -> bool:
    return isinstance(dtype, str) and dtype == "narrowest"


def widths(dtype: np.dtype[Any] | None) -> tuple[int, int]:
    """The fewest bytes for a cell as the native module writes it, and those of a copy in this type.

    It writes signed integers of 16 bits or more itself, so those need no copy.
    """
    narrowest = 2
    if dtype is None:
        return narrowest, 0
    if dtype.kind == "i" and dtype.itemsize >= narrowest:
        return dtype.itemsize, 0
    return narrowest, dtype.itemsize


def converted(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """NumPy itself would wrap or round a cell that does not fit, and say nothing."""
    import numpy as np

    misfit = ValueError(f"the table has a cell that does not fit {np.dtype(dtype)}")
    try:
        with np.errstate(all="ignore"):
            result = array.astype(dtype, copy=False)
            if result.dtype.kind in "iuO" and np.can_cast(array.dtype, result.dtype):
                return result
            is_exact = np.array_equal(result, array) and np.array_equal(result.astype(array.dtype), array)
    except (OverflowError, TypeError):
        raise misfit from None
    if not is_exact:
        raise misfit
    return result


def cell(columns: Sequence[int | Infinite]) -> Any:
    return columns[0] if len(columns) == 1 else tuple(columns)


def symbols(native: _native.Solver, symbol: str, game: _native.Game, positions: list[Any]) -> list[Any]:
    """The genus or the form of each position."""
    if symbol == "form":
        return native.forms(game, positions)
    return [Genus(value, tuple(exponents)) for value, exponents in native.genera(game, positions)]
