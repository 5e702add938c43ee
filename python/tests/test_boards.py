"""Boards, NetworkX's graphs, and draws."""

import functools
import pickle
import random

import grundy
import networkx
import pytest

NODE_KAYLES = grundy.game("nodekayles")


def graph6(graph):
    return networkx.to_graph6_bytes(graph, header=False).decode().strip()


@pytest.mark.parametrize("count", [1, 2, 5, 12, 62, 63, 64, 130])
def test_graph6_is_read_and_written_as_networkx_does(count):
    graph = networkx.gnp_random_graph(count, 0.3, seed=count)
    for given in graph, graph6(graph), networkx.to_graph6_bytes(graph).decode().strip():
        options = NODE_KAYLES.moves(given, to="any")
        assert [board.move for (board,) in options] == [str(vertex) for vertex in graph]
        for vertex, (board,) in zip(graph, options, strict=True):
            left = graph.copy()
            left.remove_nodes_from([vertex, *graph[vertex]])
            assert board == graph6(left)


def test_a_graph_of_networkx_is_a_board():
    grid = networkx.grid_2d_graph(3, 6)
    assert NODE_KAYLES.value(grid) == grundy.game("nodekayles(grid)").value(3, 6) == 3
    [(board,)] = NODE_KAYLES.moves(networkx.path_graph("abc"))
    assert pickle.loads(pickle.dumps(board)).move == "b"
    for bad in networkx.DiGraph([(0, 1)]), networkx.Graph([(0, 0)]), networkx.MultiGraph([(0, 1), (1, 0)]):
        with pytest.raises(ValueError, match="board"):
            NODE_KAYLES.value(bad)


def clobber_options(row):
    for place in range(len(row) - 1):
        if row[place : place + 2] in ("XO", "OX"):
            yield row[:place] + "." + row[place] + row[place + 2 :]
            yield row[:place] + row[place + 1] + "." + row[place + 2 :]


@functools.cache
def plain_value(row):
    seen = set(map(plain_value, clobber_options(row)))
    return min(set(range(len(seen) + 1)) - seen)


def test_a_board_of_your_own_has_the_values_of_the_definition():
    clobber = grundy.board(clobber_options, parts=lambda row: row.split("."))
    seeded = random.Random(1)
    rows = ["".join(seeded.choices("XXXXOOOO.", k=13)) for _ in range(40)]
    assert clobber.values(rows) == [plain_value(row) for row in rows]
    assert clobber.values(rows, of="outcome") == [min(plain_value(row), 1) for row in rows]
    assert set(clobber.moves(rows[0], to=1)) == {
        row for row in clobber_options(rows[0]) if plain_value(row) == 1
    }


def test_what_a_board_raises_comes_through():
    class Touchy(int):
        __hash__ = int.__hash__

        def __eq__(self, other):
            raise KeyError("compared")

    with pytest.raises(KeyError, match="compared"):
        grundy.board(lambda number: [Touchy(less) for less in range(number)]).value(5)
    with pytest.raises(TypeError, match="unhashable"):
        grundy.board(lambda number: [[number]]).value(5)
    with pytest.raises(ValueError, match="come again"):
        grundy.board(lambda number: [1 - number]).value(0)


def test_draws():
    loop = pickle.loads(pickle.dumps(grundy.graph(networkx.DiGraph([(1, 2), (2, 1), (2, 3), (3, 4)]))))
    with pytest.raises(ValueError, match="`draws` allows that"):
        loop.value("1")
    assert loop.value("1", of="outcome", draws=True) == 2
    infinite = [grundy.Infinite(frozenset()), grundy.Infinite(frozenset({1}))]
    assert loop.table("..", draws=True).tolist() == loop.values("1234", draws=True) == [*infinite, 1, 0]
    assert loop.list("..", where="outcome == D", of="value", draws=True)[1] == (("2",), infinite[1])
    assert str(infinite[1]) == "inf{1}" and loop.moves("2", draws=True) == [("1",)]

    only_up = grundy.rule(lambda n: [n + 1] if n else [])
    with pytest.raises(grundy.TooLarge, match="undecided"):
        only_up.value(1, draws=True, horizon=50)
    assert only_up.table(range(2), of="outcome", draws=True, horizon=50).tolist() == [0, None]
    with pytest.warns(UserWarning, match="left out 1"):
        assert only_up.count(range(2), draws=True, horizon=50, decided_only=True) == 1
