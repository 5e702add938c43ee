import pickle
from pathlib import Path

import grundy
import pytest
from grundy import aux, nim

FIXTURES = Path(__file__).with_name("pickles")


def copied(thing):
    return pickle.loads(pickle.dumps(thing))


def test_games_and_results_pickle():
    half = grundy.rule(lambda n: range(n - n // 2, n))
    games = [aux, nim | half, grundy.game("kayles").then(half + nim)]
    for game, heaps in zip(games, [(1, 5, 6), (2, 9), (4, 7, 1)], strict=True):
        assert copied(game).value(*heaps) == game.value(*heaps)
    results = [aux, aux.period(1, 5, ...), nim.check(range(3), claim="a"), nim.summary(3), nim.plot(range(3))]
    assert copied(results) == results
    assert half != grundy.rule(lambda n: [])


def test_a_pickle_holds_what_the_files_held(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("moves.txt").write_text("c b a\nb a\nlone\n")
    Path("game.txt").write_text("graph(moves.txt, adjacency) + rule(n:  # halving\n n-k for k in 1..n/2)\n")
    game = grundy.game("@game.txt")
    saved = pickle.dumps(game | nim)

    Path("moves.txt").write_text("a b c\n")
    assert grundy.game("@game.txt") != game
    Path("game.txt").write_text("nim")
    Path("moves.txt").unlink()
    assert pickle.loads(saved) == copied(game) | nim == game | nim
    assert copied(game).table("..", 100).tolist() == [2 ^ 50, 1 ^ 50, 50, 50]
    assert copied(game).moves("c", 0, to="any") == game.moves("c", 0, to="any")


def test_a_damaged_graph_is_refused():
    for graphs in ([], [(["a"], b"\0\0\0\0\1\0\0\0")], [(["a", "b"], b"\0\0\0\0\1")]):
        with pytest.raises(ValueError, match="damaged"):
            grundy._game._unpickled_game("graph(g)", graphs)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_pickles_of_every_release_load(version, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if version == 1:
        # These hold only the names of the files.
        Path("moves.txt").write_text("c b\nc a\nb a\n")
        Path("game.txt").write_text("sub(1,3,4)")
    saved = pickle.loads((FIXTURES / f"{version}.pickle").read_bytes())
    assert saved["text"] == aux and saved["text"].value(1, 5, 6) == 11
    assert saved["compound"] == nim | (nim + nim)
    assert saved["function"].value(7) == 7
    assert saved["graph"].table("..").tolist() == [2, 1, 0]
    assert saved["file"].value(4) == 2
    assert saved["period"] == aux.period(1, 24, ...)
    assert saved["summary"] == aux.summary(range(2), 5, 6)
    assert saved["check"] == nim.check(range(3), claim="a")
    assert saved["plot"].data.startswith(b"<svg")
    assert (saved["error"].seconds, saved["error"].bytes) == (1.0, 2.0)


@pytest.mark.parametrize("call", [b"game\n(Vpass(treblecross)\n", b"_unpickled_game\n(Vpass(treblecross)\n]"])
def test_treblecross_in_an_early_pickle_is_the_game_that_it_was(call):
    early = pickle.loads(b"cgrundy._game\n" + call + b"tR.")
    heaps = grundy.game("pass(octal(.007))").table(range(20), range(2)).tolist()
    for game in (early, copied(early)):
        assert game.table(range(20), range(2)).tolist() == heaps
        assert game.value("......", 0) == 0
    with pytest.raises(ValueError, match=r"treblecross\(row\)"):
        copied(grundy.game("treblecross")).value(6)
