"""The cells that the native module gives, as Python's own values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._misere import Genus
from ._results import Infinite

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


def converted(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """NumPy itself would wrap or round a cell that does not fit, and say nothing."""
    import numpy as np

    misfit = ValueError(f"the table has a cell that does not fit {np.dtype(dtype)}")
    try:
        with np.errstate(all="ignore"):
            result = array.astype(dtype, copy=False)
            if result.dtype.kind in "iO" and np.can_cast(array.dtype, result.dtype):
                return result
            is_exact = np.array_equal(result, array) and np.array_equal(result.astype(array.dtype), array)
    except (OverflowError, TypeError):
        raise misfit from None
    if not is_exact:
        raise misfit
    return result


def cell(columns: Sequence[int | list[int] | Infinite]) -> Any:
    cells = [Infinite(frozenset(each)) if isinstance(each, list) else each for each in columns]
    return cells[0] if len(cells) == 1 else tuple(cells)


def unpacked(number: Any, column: str) -> Any:
    """In a table or a list, an infinite value comes as a negative number, whose bits are its options'."""
    if number is None or column != "value" or number >= 0:
        return number
    return Infinite(frozenset(bit for bit in range((~number).bit_length()) if ~number >> bit & 1))


def genera(found: list[tuple[int, list[int]]]) -> list[Genus]:
    return [Genus(value, tuple(exponents)) for value, exponents in found]
