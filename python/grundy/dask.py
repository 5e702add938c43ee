"""The thresholds of Auxiliary Nim as a Dask array. It needs the extra `dask`."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

try:
    import dask.array
    from dask.delayed import delayed
except ImportError as error:
    raise ImportError("grundy.dask needs Dask: pip install 'grundy[dask]'") from error

from . import _native

__all__ = ["thresholds"]


def _tile(
    side: int, tile: int, place: tuple[int, int], dtype: str, left: bytes, top: bytes
) -> tuple[NDArray[Any], bytes, bytes]:
    cells, right, bottom = _native.patch(side, tile, place, left, top)
    return cells.astype(dtype, copy=False).reshape(min(tile, side - place[0] * tile), -1), right, bottom


def thresholds(n: int, tile: int | None = None) -> dask.array.Array:
    """A(b, c) for b and c below `n`, in square chunks of side `tile`, rounded up to a multiple of 32.

    Each task sweeps one chunk on or above the diagonal, from the edges to its left and above it.
    """
    if n < 1 or (tile is not None and tile < 1):
        raise ValueError("the sides of the square and of a tile must be at least 1")
    tile, swept_rows = _native.patches(n, tile or min(-(-n // 8), 1024))
    sides = [min(tile, n - first) for first in range(0, n, tile)]
    dtype = "int16" if n <= 2**15 else "int32"
    chunks: dict[tuple[int, int], dask.array.Array] = {}
    tops: list[Any] = [b""] * len(sides)
    for row in range(len(sides)):
        left: Any = b""
        for column in range(row, len(sides)):
            edges = (left, tops[column]) if row < swept_rows else (b"", b"")
            key = ("grundy-sweep", n, tile, row, column)
            task = delayed(_tile, pure=True, nout=3)(n, tile, (row, column), dtype, *edges, dask_key_name=key)
            cells, left, tops[column] = task
            chunk = dask.array.from_delayed(cells, (sides[row], sides[column]), dtype)
            chunks[column, row], chunks[row, column] = chunk.T, chunk
    whole: dask.array.Array = dask.array.block(
        [[chunks[row, column] for column in range(len(sides))] for row in range(len(sides))]
    )
    return whole
