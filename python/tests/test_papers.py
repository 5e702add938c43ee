"""What papers state: any number of heaps, two games, periods of a family, best moves and canonical forms."""

import pickle

import grundy
import pytest

WELTER = "rule(h...: sorted(h[:i] + [k] + h[i+1:]) for i in 0..len(h)-1 for k in 0..h[i]-1 if k not in h)"
LCTR = "rule(h...: h[1:] if len(h); [x-1 for x in h if x > 1] if len(h))"


def test_a_rule_on_a_list_takes_any_number_of_heaps_and_pickles():
    welter = pickle.loads(pickle.dumps(grundy.game(WELTER)))
    assert welter.value(1, 2, 3, 5, 8, 13) == 15
    assert welter.values([(5,), (1, 2), (1, 2, 3, 5, 8, 13)]) == [5, 2, 15]
    assert sorted(grundy.game(LCTR).moves(3, 1, to="any")) == [(1,), (2,)]
    with pytest.raises(grundy.TooLarge):
        welter.value(20, 30, 40, 50, 60, memory="1MB")


def test_sorted_heaps_and_partitions_are_axes():
    assert grundy.nim.list("sorted(3, 1..3)") == [(1, 2, 3)]
    assert grundy.nim.list("partitions(4)") == [(2, 2), (1, 1, 1, 1)]
    assert grundy.game(LCTR).count("partitions(n=3..6)", by="n") == {3: 1, 4: 3, 5: 3, 6: 4}
    assert grundy.nim.check("partitions(n=1..9)", claim="value == xor(h for h in heaps)").checked == 96


def test_a_list_of_positions_is_their_sum():
    wythoff = grundy.game("wythoff")
    assert wythoff.value([(1, 2), (3, 4)]) == 2
    winning = wythoff.moves([(1, 2), (3, 4)])
    assert len(winning) == 3 and wythoff.values(winning) == [0, 0, 0]


@pytest.mark.parametrize("other", ["sub(1,2)", grundy.subtraction([1, 2])])
def test_a_claim_about_two_games_is_proved(other):
    check = grundy.game("sub(1,2,4)").check(..., claim="value == H.value(a)", game={"H": other})
    assert check.proved and grundy.verify_certificate(check.certificate)
    assert grundy.nim.check(range(9), claim="value == H.value", game={"H": other}).counterexample == (3,)


def test_the_other_game_may_be_a_function():
    half = grundy.rule(lambda n: range(n - n // 2, n))
    assert grundy.nim.table(range(1, 6), of="H.value", game={"H": half}).tolist() == [0, 1, 0, 2, 1]
    with pytest.raises(ValueError, match="`game`"):
        grundy.nim.value(1, of="H.value")


def test_a_claim_about_periods_names_the_first_game_that_breaks_it():
    assert (
        grundy.check_periods(grundy.family("sub(1..k)", "k=1..9"), ..., claim="period == k + 1").checked == 9
    )
    check = grundy.check_periods(grundy.family("sub(2,k)", "k=3..9"), ..., claim="period == k + 2")
    numbers, row = check.counterexample
    assert not check and (check.failed, numbers, row.period) == (1, {"k": 6}, 4)
    assert grundy.check_periods(grundy.game("kayles"), ..., claim="proved and preperiod == 71")
    assert pickle.loads(pickle.dumps(check)) == check


def test_the_best_moves_stall_in_a_lost_position():
    assert grundy.nim.moves(1, 2, 3, to="best") == [(0, 2, 3), (1, 2, 2)]


def test_a_canonical_form_is_text():
    assert grundy.nim.value(2, 2, of="form", misere=True) == "(3 2)"
    assert grundy.game("kayles").values([(4,), (6,)], of="form", misere=True) == ["1", "3"]
    assert grundy.nim.list(1, range(2), where="1", of="form", misere=True) == [((1, 0), "1"), ((1, 1), "0")]
