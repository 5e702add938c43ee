"""Misère quotients and the genus."""

import functools
import itertools
import pickle

import grundy
import pytest

KAYLES = grundy.game("kayles")


def kayles_options(heap):
    return [[left, heap - taken - left] for taken in (1, 2) for left in range(heap - taken + 1)]


@functools.cache
def is_lost(heaps):
    options = [
        tuple(sorted(piece for piece in (*heaps[:place], *pieces, *heaps[place + 1 :]) if piece))
        for place, heap in enumerate(heaps)
        for pieces in kayles_options(heap)
    ]
    return bool(options) and not any(map(is_lost, options))


def test_a_quotient_gives_the_outcomes_of_the_definition():
    quotient = KAYLES.quotient()
    assert (quotient.order, quotient.p_order, quotient.preperiod, quotient.period) == (40, 9, 71, 12)
    for heaps in itertools.combinations_with_replacement(range(1, 8), 3):
        assert (quotient.element(*heaps) in quotient.p_portion) == is_lost(heaps)
    assert quotient.element(10**40) == quotient.heaps[76]
    assert KAYLES.value(10**40, 25, 12, of="outcome", misere=True) == 1


def test_a_quotient_multiplies_and_pickles():
    quotient = pickle.loads(pickle.dumps(KAYLES.quotient()))
    assert quotient == KAYLES.quotient() and quotient.multiply("c", "d", "a") == "ab^2"
    assert quotient.table.shape == (40, 40) and (quotient.table == quotient.table.T).all()
    assert str(quotient).startswith("order 40") and r"\langle" in quotient.latex
    with pytest.raises(ValueError, match="not the name of an element"):
        quotient.multiply("z")


def test_a_function_has_a_partial_quotient():
    quotient = grundy.rule(kayles_options).quotient(limit=30)
    assert quotient.growth == KAYLES.quotient().growth and not quotient.proved
    with pytest.raises(ValueError, match="up to 30"):
        quotient.element(31)


def test_a_limit_warns_and_ctrl_c_carries_the_quotient_so_far():
    dawson = grundy.game("octal(.07)")
    with pytest.warns(UserWarning, match="memory limit"):
        assert dawson.quotient(memory="1MB").searched < 34

    def interrupt(stage, share):
        if "heap 34" in stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as held:
        dawson.quotient(progress=interrupt)
    assert held.value.quotient.order == 638


def test_the_genus():
    genus = KAYLES.value(5, of="genus")
    assert (genus.value, genus.exponents, str(genus)) == (4, (1, 4, 6), "4^146")
    assert [str(each) for each in grundy.nim.values([0, 9], of="genus")] == ["0^120", "9^9,11"]
    assert KAYLES.list(range(5, 6), where="1", of="genus") == [((5,), genus)]
    assert KAYLES.list("genus=5..5", where="1", of="genus") == [((5,), 5)]
    assert KAYLES.value(5, of="genus", let="genus = a") == 5
