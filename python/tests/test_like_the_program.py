"""Play, surveys, files, the verifier and games without text give what the program gives."""

import io
import json
import pickle
import subprocess
import sys

import grundy
import numpy
import pytest


def printed(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "grundy", *arguments], capture_output=True, check=True
    ).stdout


@pytest.mark.parametrize(
    ("built", "text"),
    [
        (grundy.subtraction(range(1, 6, 2)), "sub(1,3,5)"),
        (grundy.all_but([2]), "allbut(2)"),
        (grundy.octal([0, 1, 3, 7]), "octal(0.137)"),
        (grundy.vectors([(2, -1)], repeated=[(0, 1)]), "vectors((2,-1), (0,1)*)"),
        (grundy.moore(4, 2), "moore(4,2)"),
        (grundy.exact(4, 2), "exact(4,2)"),
        (grundy.simplicial([{0, 1}, {1, 2}]), "simplicial({1,2},{2,3})"),
        (grundy.hypergraph([(0, 1), (2,)]), "hypergraph({1,2},{3})"),
    ],
)
def test_a_game_without_text_is_the_one_that_is_typed(built, text):
    assert built == grundy.game(text) == pickle.loads(pickle.dumps(built))


def test_a_graph_from_a_dictionary():
    game = grundy.graph({"top": ["mid", "end"], "mid": ["end"], "alone": []}, name='a "b" (c)')
    for copy in game, pickle.loads(pickle.dumps(game)):
        assert copy.table("..").tolist() == [2, 1, 0, 0]
    with pytest.raises(ValueError, match="cycle: a → b → a"):
        grundy.graph({"a": ["b"], "b": ["a"]}).value("a")
    with pytest.raises(TypeError, match="list of names"):
        grundy.graph({"a": "end"})


@pytest.mark.parametrize("amounts", [[0], [-1], [2**64], []])
def test_a_bad_amount_is_a_value_error(amounts):
    with pytest.raises(ValueError, match="at least 1|negative or too large|expected"):
        grundy.subtraction(amounts)


@pytest.mark.parametrize("format", ["text", "csv", "json", "latex", "bfile", "terms"])
def test_files_are_those_of_the_program(format):
    game, axes = grundy.game("wythoff"), ["0..9", "0..9"]
    table, listed, counted = io.BytesIO(), io.BytesIO(), io.BytesIO()
    game.write_table(table, *axes, format=format)
    assert game.write_list(listed, *axes, of="b - a", first=4, format=format) == 4
    assert game.write_count(counted, *axes, by="a", cumulative=True, format=format) == 7
    common = ["wythoff", *axes, "--format", format]
    assert table.getvalue() == printed("table", *common)
    assert listed.getvalue() == printed("list", *common, "--of", "b - a", "--first", "4")
    assert counted.getvalue() == printed("list", *common, "--count", "--by", "a", "--cumulative")


def test_what_a_file_raises_comes_through():
    with pytest.raises(TypeError, match="string argument expected"):
        grundy.nim.write_table(io.StringIO(), range(3))


def test_play():
    assert grundy.aux.best_move(3, 5, 6) == (0, 5, 5)
    assert grundy.nim.best_move(0, 0) is None
    assert grundy.aux.objection((3, 5, 6), (0, 5, 5)) is None
    assert "in one part" in grundy.aux.objection((3, 5, 6), (3, 4, 4))
    assert grundy.game("kayles").objection(7, [2, 4]) is None


def test_a_survey_gives_the_periods_of_each_game():
    games = [grundy.subtraction([2, k, k + 3]) for k in range(3, 12)]
    assert grundy.survey(games, ..., threads=3) == [game.periods(...) for game in games]


def test_the_verifier():
    expected = json.loads(printed("theorems", "--verify", "--side", "12", "--json"))["theorems"]
    found = [(verdict.theorem.name, verdict.cases, verdict.counterexample) for verdict in grundy.verify(12)]
    assert found == [(theorem["name"], theorem["cases"], None) for theorem in expected]


def test_an_error_names_no_flag_of_the_program():
    with pytest.raises(grundy.TooLarge, match=r"\(`memory` raises it\)"):
        grundy.aux.table(range(2000), range(2000), range(2000), memory="10MB")


@pytest.mark.parametrize(
    "axes, of, dtype",
    [
        ((1, 5, 6), "value", "int16"),
        ((1, 5, range(9)), "value - 20", "int16"),
        ((range(3), range(70), range(2, 900)), "value", "int16"),
        ((2**20, range(4), range(5)), "value", "int32"),
        ((range(2), 2**40, range(5)), "-value", "int64"),
    ],
)
def test_numpy_loads_the_file_of_a_table(axes, of, dtype):
    file = io.BytesIO()
    grundy.aux.write_table(file, *axes, of=of, format="npy")
    loaded = numpy.load(io.BytesIO(file.getvalue()))
    assert loaded.dtype == dtype and loaded.flags.c_contiguous
    assert loaded.tolist() == grundy.aux.table(*axes, of=of, dtype=object).tolist()
