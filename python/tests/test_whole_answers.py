import grundy
import networkx
import numpy as np
import pytest
from grundy import aux, nim

EPSTEIN = grundy.game("rule(n: n - isqrt(n)**2 if n > 0; n + isqrt(n)**2 if n > 0)")


def test_a_table_is_wide_enough_to_compute_with():
    table = aux.table(1, range(256), range(256))
    assert table.dtype == np.int64 and (table * table).max() == 511**2
    assert nim.table(range(3), of="a, -value").dtype == np.int64
    for of, dtype in [("value", np.int16), ("value * 2^20", np.int32), ("value * 2^40", np.int64)]:
        narrow = nim.table(range(99), of=of, dtype="narrowest")
        assert narrow.dtype == dtype and np.array_equal(narrow, nim.table(range(99), of=of))


def test_moves_are_whole_or_too_large():
    assert len(nim.moves(5000, to="any")) == 5000
    with pytest.raises(grundy.TooLarge, match="`first`"):
        nim.moves(10**18, to="any")


@pytest.mark.parametrize("of", ["value", "(value)", "+value", "v"])
def test_an_infinite_value_is_no_integer(of):
    game = grundy.graph({"a": ["b"], "b": ["a", "c"], "c": ["d"]})
    options = {"of": of, "draws": True, "let": "v = value"}
    expected = [grundy.Infinite(frozenset()), grundy.Infinite(frozenset({1})), 1, 0]
    assert game.table("..", **options).tolist() == game.values("abcd", **options) == expected
    assert [value for _, value in game.list("..", where="1", **options)] == expected
    assert game.summary("..", **options).infinite == 2
    with pytest.raises(ValueError, match="does not fit"):
        game.table("..", dtype="int64", **options)


def test_undecided_positions_are_not_left_out_unasked():
    near = {"draws": True, "horizon": 100}
    for question in (EPSTEIN.list, EPSTEIN.count):
        with pytest.raises(grundy.TooLarge, match="at least 3 and at most 5"):
            question(range(21), **near)
    with pytest.raises(grundy.TooLarge, match="`decided_only`"):
        EPSTEIN.check(range(21), claim="outcome != 7", **near)
    with pytest.warns(UserWarning, match="left out 2"):
        assert EPSTEIN.list(range(21), decided_only=True, **near) == [(0,), (5,), (20,)]


def test_an_unproved_premise_is_named():
    with pytest.warns(UserWarning, match="rests on odd-heap") as caught:
        row = aux.period(..., 2**40 + 2**20 + 1, 2**90 + 2**40 + 1)
    assert (row.period, row.proved, caught[0].filename) == (1, False, __file__)


def test_networkx_gives_its_own_nodes_and_bytes():
    path = networkx.to_graph6_bytes(networkx.path_graph(4))
    for board in (path, path.decode(), networkx.to_graph6_bytes(networkx.path_graph(4), header=False)):
        assert grundy.game("nodekayles").value(board) == 0
    game = grundy.graph(networkx.DiGraph([((1, 0), (0, 0)), ((1, 1), (1, 0)), ((1, 1), (0, 0)), (1, 0)]))
    assert game.values([(1, 1), (1, 0), (0, 0)]) == [2, 1, 0]
    assert game.moves((1, 1)) == [("(0, 0)",)] and game.value(game.moves((1, 1))[0]) == 0
    assert (game + nim).value((1, 1), 3) == 1 and (game + nim).value((1, 3)) == 2
    assert (game + nim).table((1, 1), range(2)).tolist() == [2, 3]
