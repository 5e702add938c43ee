"""Definitions, columns, listed axes, passes and pieces."""

import io
import pickle

import grundy
import numpy as np
import pytest

wythoff = grundy.game("wythoff")


def corners(x, y):
    return [[(a, y), (x, b), (a, b)] for a in range(x) for b in range(y)]


@pytest.mark.parametrize(
    "let",
    [
        ["A(n) = (n + isqrt(5*n*n))/2", "d = b - a"],
        {"A(n)": "(n + isqrt(5*n*n))/2", "d": "b - a"},
    ],
)
def test_definitions_serve_claims(let):
    assert wythoff.check(range(60), "a..99", claim="outcome == P <=> a == A(d)", let=let).holds


def test_a_definition_of_p_leaves_the_default_condition_alone():
    assert wythoff.list(range(3), range(3), of="P", let="P = a + 10") == [
        ((0, 0), 10),
        ((1, 2), 11),
        ((2, 1), 12),
    ]


def test_several_columns():
    assert grundy.aux.value(1, 5, 6, of="a, value") == (1, 11)
    assert wythoff.list(1, range(9), of="b - a, value") == [((1, 2), (1, 0))]
    table = grundy.nim.table(range(4), 1, of="value, depth")
    assert table.tolist() == [[1, 1], [0, 2], [3, 3], [2, 4]]


@pytest.mark.parametrize("sizes", [[3], [2, 4, 6], [8, 1, 1, 30], np.array([5, 3]), (0, 7, 9)])
def test_an_axis_may_list_its_sizes(sizes):
    whole = wythoff.table(range(31), range(5))
    assert np.array_equal(wythoff.table(sizes, range(5)), whole[list(sizes)])
    assert wythoff.summary(sizes, range(5)).sum == whole[list(sizes)].sum()


def test_listed_sizes_may_lie_far_apart():
    assert grundy.nim.table([1, 10**30, 2], 1).tolist() == [0, 10**30 + 1, 3]


def test_a_function_of_several_heaps_splits():
    game = grundy.rule(corners)
    assert game.value(4, 4) == 6
    moves = game.moves(1, 2, to="any")
    assert sorted(moves) == [(((0, 1), (0, 2), (1, 1)),), (((0, 2), (1, 0)),)]
    assert sorted(game.value(option) for option in moves) == [0, 1]
    assert game.value([(2, 3), (4, 4)]) == 1 ^ 6
    with pytest.raises(ValueError, match="a piece has 1 heap"):
        grundy.rule(lambda x, y: [[(0,)]]).value(1, 1)


def test_parameters_name_the_heaps():
    assert grundy.rule(corners).list(range(3), range(3), where="x == y and value == 3") == [(2, 2)]
    assert pickle.loads(pickle.dumps(grundy.rule(corners))).value(2, 5, of="y") == 5
    # A letter keeps its heap.
    assert grundy.rule(lambda b, a: []).value(1, 2, of="a") == 1


def test_passes():
    game = (grundy.nim + grundy.nim + grundy.nim).with_passes()
    assert game == grundy.game("pass(nim + nim + nim)") == pickle.loads(pickle.dumps(game))
    assert (game.value(1, 2, 3, 1, of="outcome"), game.value(2, 3, 5, 1)) == (1, 0)
    assert grundy.rule(corners).with_passes() != grundy.rule(lambda x, y: [], name="corners").with_passes()


def test_families_and_periods_as_files():
    members = grundy.family("sub(j,k)", "j=1..2", "k=j+1..3")
    assert [(numbers["k"], str(game)) for numbers, game in members] == [
        (2, "sub(1,2)"),
        (3, "sub(1,3)"),
        (3, "sub(2,3)"),
    ]
    file = io.BytesIO()
    assert grundy.aux.write_periods(file, 1, range(3, 6), ..., format="bfile") == 3
    assert file.getvalue() == b"3 1\n4 8\n5 1\n"


def test_values_of_many_positions():
    positions = [(a, b) for a in range(0, 60, 7) for b in range(0, 90, 5)]
    assert wythoff.values(positions) == [wythoff.value(*position) for position in positions]
    assert wythoff.values(iter([(1, 2), (2, 2)]), of="outcome") == [0, 1]
    assert wythoff.values([]) == []
