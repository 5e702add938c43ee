"""Python's numbers, lists and ranges, in the form that the native module takes."""

from __future__ import annotations

import itertools
import operator
import sys
from collections.abc import Hashable, Iterable, Sequence
from types import EllipsisType
from typing import Any, Protocol, SupportsIndex, TypeAlias, runtime_checkable

from . import _native


@runtime_checkable
class Network(Protocol):
    """A graph of NetworkX, which need not be imported to tell."""

    @property
    def nodes(self) -> Any: ...

    @property
    def edges(self) -> Any: ...

    def is_directed(self) -> bool: ...


Heap: TypeAlias = Hashable | Network | Sequence[SupportsIndex] | Sequence[Sequence[SupportsIndex]]
"""A size, a board, the pieces of a split heap, a sum of positions, or a vertex, by name or as a node."""

Axis: TypeAlias = Heap | range | slice | EllipsisType
_NativeHeap: TypeAlias = int | str | dict[str, Any] | list[int] | list[list[Any]]
_NativeAxis: TypeAlias = _NativeHeap | tuple[int, int | None, int]


def _is_array(given: object) -> bool:
    """As of NumPy or pandas, which need not be imported to tell."""
    return getattr(given, "ndim", 0) > 0


def _size(given: Any) -> int:
    try:
        return operator.index(given)
    except TypeError:
        message = f"a heap is a whole number, a list of them or a vertex's name, not {given!r}"
        raise ValueError(message) from None


def _is_sequence(given: object) -> bool:
    return isinstance(given, list | tuple) or _is_array(given)


def names_of(network: Network) -> dict[Any, str]:
    """A vertex is known by its text."""
    names = {vertex: str(vertex) for vertex in network.nodes}
    if len(set(names.values())) < len(names):
        raise ValueError("two vertices of the graph have the same text, by which they are known")
    return names


def _board(network: Network) -> dict[str, Any]:
    if network.is_directed():
        raise ValueError("the edges of a board have no direction; give `graph.to_undirected()`")
    places = {vertex: place for place, vertex in enumerate(network.nodes)}
    edges = [(places[edge[0]], places[edge[1]]) for edge in network.edges]
    if len({frozenset(edge) for edge in edges}) < len(edges):
        raise ValueError("a board has at most one edge between two vertices")
    return {"vertices": list(names_of(network).values()), "edges": edges}


def _heap(given: Any) -> _NativeHeap:
    if isinstance(given, str):
        return given
    if isinstance(given, bytes):
        return given.decode()
    # Most heaps are numbers, and a test against a protocol is slow.
    if hasattr(given, "nodes") and isinstance(given, Network):
        return _board(given)
    if not _is_sequence(given):
        return _size(given)
    if all(_is_sequence(piece) for piece in given):
        return [[_heap(heap) for heap in piece] for piece in given]
    return [_size(piece) for piece in given]


def _is_whole_position(given: Any) -> bool:
    """A list of numbers alone is left to the game: to one of a single heap, it is that heap's pieces."""
    if isinstance(given, list):
        return any(isinstance(heap, str | list | tuple) for heap in given)
    if _is_array(given) and given.ndim > 1:
        raise ValueError(f"a position is an array of one dimension, not of {given.ndim}")
    return isinstance(given, tuple) or _is_array(given)


def _with_vertices(game: _native.Game, given: Iterable[Any]) -> Iterable[Any]:
    """With its name in place of each node of a graph, which may be a tuple or anything else."""
    if not game.has_graph():
        return given
    return [str(each) if game.has_vertex(heap, str(each)) else each for heap, each in enumerate(given)]


def heaps(game: _native.Game, position: tuple[Any, ...]) -> list[_NativeHeap]:
    """One tuple is a whole position, as `moves` gives them, unless it is a node. So is one array."""
    if len(position) == 1 and _is_whole_position(position[0]):
        is_node = game.has_graph() and game.has_vertex(None, str(position[0]))
        position = position if is_node else position[0]
    return [_heap(heap) for heap in _with_vertices(game, position)]


def _listed(given: Any) -> _NativeAxis:
    """Sizes that rise evenly are a range, which the engines take whole."""
    if _is_array(given) and given.ndim > 1:
        raise ValueError(f"an axis is an array of one dimension, not of {given.ndim}")
    sizes = [_size(size) for size in given]
    if not sizes or min(sizes) < 0:
        raise ValueError(f"an axis needs at least one size, and none that is negative, but one is {given!r}")
    step = sizes[1] - sizes[0] if len(sizes) > 1 else 1
    if step > 0 and all(later - earlier == step for earlier, later in itertools.pairwise(sizes)):
        return (sizes[0], sizes[-1], step)
    return "{" + ",".join(map(str, sizes)) + "}"


def _axis(given: Axis) -> _NativeAxis:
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
    return _listed(given) if _is_sequence(given) else _heap(given)


def axes(game: _native.Game | None, given: Iterable[Axis]) -> list[_NativeAxis]:
    """Without a game, they are for several."""
    return [_axis(axis) for axis in (given if game is None else _with_vertices(game, given))]


def count(name: str, number: int | None) -> int:
    """None is as many as there are."""
    if number is not None and operator.index(number) < 0:
        raise ValueError(f"{name} cannot be negative")
    return sys.maxsize - 1 if number is None else min(operator.index(number), sys.maxsize - 1)


def drawn(of: str, x: str | None, y: str | None, first: int | None) -> str | tuple[str, str, int | None]:
    """What a plot shows: a quantity, or the dots of a list."""
    if x is None and y is None and first is None:
        return of
    if x is None or y is None or of != "value":
        raise ValueError("the dots of a list need both `x` and `y`, and no `of`")
    return x, y, None if first is None else count("first", first)
