"""Games from numbers, sets and edges, with no text to write."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from . import _native
from ._arguments import Network, names_of
from ._games import Game, game


def _built(build: Callable[..., _native.Game], *arguments: object) -> Game:
    try:
        native = build(*arguments)
    except OverflowError:
        message = "a number here is negative or too large; `game` reads text with numbers of any size"
        raise ValueError(message) from None
    return Game(native, (game, native.text()))


def _lists(rows: Iterable[Iterable[int]]) -> list[list[int]]:
    return [list(row) for row in rows]


def subtraction(amounts: Iterable[int]) -> Game:
    """The game in which a move takes one of these amounts."""
    return _built(_native.Game.subtraction, list(amounts))


def all_but(amounts: Iterable[int]) -> Game:
    """The game in which a move takes any amount but these."""
    return _built(_native.Game.all_but, list(amounts))


def octal(digits: Iterable[int]) -> Game:
    """The game with these digits, up to 15, of which the first stands before the dot: [0, 7, 7] is Kayles."""
    return _built(_native.Game.octal, list(digits))


def vectors(once: Iterable[Iterable[int]] = (), repeated: Iterable[Iterable[int]] = ()) -> Game:
    """A move subtracts one of the vectors in `once`, or any positive multiple of one in `repeated`."""
    return _built(_native.Game.vectors, _lists(once), _lists(repeated))


def moore(heaps: int, most: int) -> Game:
    """Moore's Nim, in which a move lowers at least one of the heaps and at most `most`."""
    return _built(_native.Game.moore, heaps, most)


def exact(heaps: int, count: int) -> Game:
    """Exact Nim, in which a move lowers exactly `count` of the heaps."""
    return _built(_native.Game.exact, heaps, count)


def simplicial(sets: Iterable[Iterable[int]]) -> Game:
    """Nim in which a move lowers one or more heaps of one of these sets. The heaps count from 0."""
    return _built(_native.Game.simplicial, _lists(sets))


def hypergraph(sets: Iterable[Iterable[int]]) -> Game:
    """Nim in which a move lowers every heap of one of these sets. The heaps count from 0."""
    return _built(_native.Game.hypergraph, _lists(sets))


def _successors_in(network: Network) -> dict[str, list[str]]:
    if not network.is_directed():
        raise ValueError("an undirected graph has no direction of play; give a DiGraph")
    names = names_of(network)
    successors: dict[str, list[str]] = {name: [] for name in names.values()}
    for edge in network.edges:
        successors[names[edge[0]]].append(names[edge[1]])
    return successors


def graph(successors: Mapping[str, Iterable[str]] | Network, name: str = "graph") -> Game:
    """The game in which a move follows an edge, from each vertex's name to those of its successors.

    A directed graph of NetworkX will do too. A vertex is then known by its `str`, and a table of ".." has
    the vertices in the order of its `nodes`.
    """
    if isinstance(successors, Network):
        successors = _successors_in(successors)
    for vertex, targets in successors.items():
        if isinstance(targets, str):
            raise TypeError(f"the successors of {vertex!r} are a list of names, such as [{targets!r}]")
    edges = [(vertex, list(targets)) for vertex, targets in successors.items()]
    return _built(_native.Game.graph, name, edges)
