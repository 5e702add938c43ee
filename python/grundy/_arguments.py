"""Python's own numbers, ranges and options, in the form that the native module takes."""

from __future__ import annotations

import contextlib
import operator
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from types import EllipsisType
from typing import Any, SupportsIndex, TypeAlias, TypedDict

from . import _native

Heap: TypeAlias = SupportsIndex | str | Sequence[SupportsIndex]
Axis: TypeAlias = Heap | range | slice | EllipsisType


class Options(TypedDict, total=False):
    """What every question takes, by keyword. They mean what the program's options do."""

    misere: bool
    force: bool
    method: str
    threads: int | None
    memory: int | None
    limit: int | None
    checkpoint: str | PathLike[str] | None
    progress: bool | Callable[[str, float | None], object]


def _heap(given: object) -> int | str | list[int]:
    if isinstance(given, str):
        return given
    if isinstance(given, list | tuple):
        return [operator.index(piece) for piece in given]
    if not isinstance(given, SupportsIndex):
        raise ValueError(f"a heap is a whole number, a list of them or a vertex's name, not {given!r}")
    return operator.index(given)


def heaps(position: tuple[Any, ...]) -> list[int | str | list[int]]:
    """One tuple is a whole position, as `moves` and `list` give them."""
    if len(position) == 1 and isinstance(position[0], tuple):
        position = position[0]
    return [_heap(heap) for heap in position]


def _axis(given: Axis) -> int | str | list[int] | tuple[int, int | None, int]:
    if given is ...:
        return (0, None, 1)
    if isinstance(given, range | slice):
        first, step = (
            operator.index(given.start or 0),
            1 if given.step is None else operator.index(given.step),
        )
        if step < 1 or (given.stop is not None and given.stop <= first):
            raise ValueError(f"a range must rise and not be empty, but one is {given!r}")
        return (first, None if given.stop is None else operator.index(given.stop) - 1, step)
    if isinstance(given, list | tuple):
        # A list of sizes looks too much like several heaps to try.
        raise ValueError(
            f"an axis is a number, a range, `...` or text, not {given!r}; a split heap is '[2,4]'"
        )
    return _heap(given)


def axes(given: Iterable[Axis]) -> list[int | str | list[int] | tuple[int, int | None, int]]:
    return [_axis(axis) for axis in given]


def count(name: str, number: int | None) -> int:
    """None is as many as there are."""
    if number is not None and operator.index(number) < 0:
        raise ValueError(f"{name} cannot be negative")
    return sys.maxsize - 1 if number is None else min(operator.index(number), sys.maxsize - 1)


class _ProgressLine:
    """One line on standard error, once work has run for a moment."""

    def __init__(self) -> None:
        self._next = time.monotonic() + 0.5
        self._width = 0

    def __call__(self, stage: str, fraction: float | None) -> None:
        if time.monotonic() >= self._next:
            self._next = time.monotonic() + 0.2
            self._show(stage if fraction is None else f"{stage} {fraction:.0%}")

    def _show(self, text: str) -> None:
        print(f"\r{text:{self._width}}", end="" if text else "\r", file=sys.stderr, flush=True)
        self._width = len(text)

    def clear(self) -> None:
        if self._width:
            self._show("")


@contextlib.contextmanager
def solver(options: Options) -> Iterator[_native.Solver]:
    line, progress = _ProgressLine(), options.get("progress")
    settings: dict[str, Any] = {**options, "progress": line if progress is True else progress or None}
    try:
        yield _native.Solver(**settings)
    finally:
        line.clear()
