import grundy
import numpy as np
import pytest
from grundy import aux, nim


def test_a_lone_list_or_array_is_the_position():
    for position in ([1, 5, 6], np.array([1, 5, 6]), np.array([1, 5, 6], dtype=np.uint8)):
        assert aux.value(position) == (nim | (nim + nim)).value(position) == 11
        assert aux.moves(position) == aux.moves(1, 5, 6)
        assert aux.gaps(position) == aux.gaps(1, 5, 6)
    kayles = grundy.game("kayles")
    assert (kayles + nim).value([[2, 4], 1]) == (kayles + nim).value([2, 4], 1) == 2
    assert kayles.moves([1, 2], to="any")[0] == (2,)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda: aux.value(np.ones((2, 3), dtype=int)), "one dimension"),
        (lambda: aux.value(np.array([1.0, 5.5, 6.0])), "a whole number"),
        (lambda: aux.table(np.zeros((2, 2), int), 1, 2), "an axis is"),
        (lambda: aux.value(1, memory="plenty"), "such as 400MB"),
        (lambda: aux.value(1, memory=float("nan")), "memory must be at least 1"),
        (lambda: nim.table(range(200), dtype="int8"), "does not fit int8"),
        (lambda: nim.table(range(2), of="-a", dtype="uint16"), "does not fit uint16"),
        (lambda: nim.table(2**53 + 1, dtype=float), "does not fit float64"),
        (lambda: nim.table(2**70, dtype="int64"), "does not fit int64"),
    ],
)
def test_what_would_be_misread_is_refused(question, cause):
    with pytest.raises(ValueError, match=cause):
        question()


def test_a_table_has_the_type_that_is_asked_for():
    for dtype in (np.int64, "uint32", object, float):
        table = aux.table(1, range(256), range(256), dtype=dtype)
        assert table.dtype == dtype and (table * table).max() == 511**2
    assert aux.table(1, range(256), range(256), dtype="narrowest").dtype == np.int16


def test_a_limit_may_be_written_as_people_write_it():
    for memory in ("2GB", "2 GiB", 4e9, np.int64(10**9), 10**30, float("inf")):
        assert aux.value(1, 5, 6, memory=memory) == 11
    for memory in ("1MB", 1e6):
        with pytest.raises(grundy.TooLarge, match="limit is 1.0 MB"):
            nim.table(range(1000), range(1000), memory=memory)
    with pytest.raises(TypeError, match="unknown keyword `thread`; did you mean `threads`"):
        aux.value(1, thread=2)


def test_a_count_by_value_says_that_it_is_of_the_p_positions():
    wythoff = grundy.game("wythoff")
    with pytest.warns(UserWarning, match="only the P-positions"):
        assert wythoff.count(range(10), range(10), by="value") == {0: 7}
    assert sum(wythoff.count(range(10), range(10), by="value", where="1").values()) == 100


def test_a_graphs_file_is_read_as_by_the_program(tmp_path):
    path = tmp_path / "moves.txt"
    path.write_text("3 1\n2 3\n", encoding="utf-16")
    with pytest.raises(ValueError, match="could be counts"):
        grundy.game(f"graph({path})")
    counted = grundy.game(f"graph({path}, counted)")
    assert counted.table("..").tolist() == [0, 1, 0]
    assert (counted + nim).value(["2", 3]) == 2
    path.write_text("2: 1\n1: 0\n")
    with pytest.raises(ValueError, match="adjacency"):
        grundy.game(f"graph({path})")
