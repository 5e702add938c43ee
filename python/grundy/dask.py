"""The thresholds of Auxiliary Nim as a Dask array. It needs the extra `dask`."""

from __future__ import annotations

from operator import getitem
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

try:
    import dask.array
except ImportError as error:
    raise ImportError("grundy.dask needs Dask: pip install 'grundy[dask]'") from error

from . import _cells, _native

__all__ = ["thresholds"]


_Edges = tuple[NDArray[np.uint8], NDArray[np.uint8]]
_Swept = tuple[NDArray[Any], _Edges]
_NO_EDGES = (np.empty(0, np.uint8), np.empty(0, np.uint8))
_SEATS = 6


def _sweep(
    side: int, tile: int, place: tuple[int, int], dtype: np.dtype[Any], left: _Edges, top: _Edges, *_: object
) -> _Swept:
    cells, right, bottom = _native.Solver().patch(side, tile, place, left[0], top[1])
    return _fitted(cells.reshape(min(tile, side - place[0] * tile), -1), dtype), (right, bottom)


def _by_same_length(side: int, tile: int, place: tuple[int, int], dtype: np.dtype[Any]) -> _Swept:
    """Where both heaps have the top bit P, the threshold is 2P less the greater."""
    end = 1 << (side - 1).bit_length()
    rows, columns = (end - np.arange(number * tile, min(side, (number + 1) * tile)) for number in place)
    return np.minimum.outer(_fitted(rows, dtype), _fitted(columns, dtype)), _NO_EDGES


def _fitted(cells: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    is_sure = dtype.kind in "iu" and cells.max() <= np.iinfo(dtype).max
    return cells.astype(dtype, copy=False) if is_sure else _cells.converted(cells, dtype)


def _chunk(swept: _Swept, is_mirrored: bool) -> NDArray[Any]:
    return swept[0].T if is_mirrored else swept[0]


def thresholds(n: int, tile: int | None = None, dtype: DTypeLike = "int64") -> dask.array.Array:
    """A(b, c) for b and c below `n`, in square chunks of side `tile`, rounded up to a multiple of 32.

    Each task sweeps one chunk on or above the diagonal, from the edges to its left and above it.
    Where `n` is past 65536, `tile` is rounded up to a power of two. `dtype` is as for `Game.table`.
    """
    if n < 1 or (tile is not None and tile < 1):
        raise ValueError("the sides of the square and of a tile must be at least 1")
    tile, swept_rows = _native.patches(n, tile or min(-(-n // 4), 2048))
    sides = [min(tile, n - first) for first in range(0, n, tile)]
    narrowest = "int16" if n <= 2**15 else "int32"
    wanted = np.dtype(narrowest if _cells.is_narrowest(dtype) else dtype)
    name = f"thresholds-{n}-{tile}-{wanted}"
    # Dask runs a task only where one of its inputs is, so a wavefront would stay on its first worker.
    # These trifles are spread over the workers, and give each sweep a few more places to choose from.
    seats = [(f"seat-{name}", number) for number in range(2 * swept_rows + _SEATS)]
    graph: dict[Any, Any] = {seat: (int,) for seat in seats}
    tops: list[Any] = [_NO_EDGES] * len(sides)
    for row in range(len(sides)):
        left: Any = _NO_EDGES
        for column in range(row, len(sides)):
            if row < swept_rows:
                task = (f"sweep-{name}", row, column)
                inputs = [left, tops[column], *seats[2 * row :][:_SEATS]]
                graph[task] = (_sweep, n, tile, (row, column), wanted, *inputs)
                # The edges are a task of their own, so that the cells need not travel with them.
                left = tops[column] = (f"edges-{name}", row, column)
                graph[left] = (getitem, task, 1)
            else:
                task = (f"formula-{name}", row, column)
                graph[task] = (_by_same_length, n, tile, (row, column), wanted)
            graph[name, column, row] = (_chunk, task, True)
            graph[name, row, column] = (_chunk, task, False)
    return dask.array.Array(graph, name, (sides, sides), meta=np.empty((0, 0), wanted))
