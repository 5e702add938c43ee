import functools
import itertools
import pickle
import subprocess
import sys
from pathlib import Path

import grundy
import numpy as np
import pytest
from grundy import aux, nim

half = grundy.rule(lambda n: range(n - n // 2, n))
COMMAND = Path(sys.executable).with_name("grundy")


@functools.cache
def beside_half(a, n):
    options = itertools.product(range(a + 1), range(n - n // 2, n + 1))
    seen = {beside_half(*option) for option in options if option != (a, n)}
    return min(set(range(len(seen) + 1)) - seen)


def test_values_and_moves_of_any_size():
    assert aux.value(1, 24, 10**18) == 10**18 + 25
    assert (nim | (nim + nim)).value(np.int8(1), 5, 6) == aux.value((1, 5, 6)) == 11
    assert nim.value(10**5000, 1) == 10**5000 + 1
    assert nim.value(1, 1, misere=True) == 1
    assert aux.moves(3, 5, 6) == [(0, 5, 5)]
    assert nim.gaps(5, 6, first=4) == [3, 8, 9, 10]
    assert aux.explain(1, 5, 6)[0].startswith("same-length")
    kayles = grundy.game("kayles")
    assert [kayles.value(option) for option in kayles.moves(10**40, first=3)] == [0, 0, 0]
    assert len(nim.moves(5000, to="any", first="all")) == 5000


def test_a_table_is_an_array_of_its_own():
    table = aux.table(range(256), range(256), range(256))
    assert (table.dtype, table.shape, table.sum()) == (np.int64, (256,) * 3, 6278085114)
    assert table.flags.writeable and table.flags.aligned and table.flags.c_contiguous
    assert np.array_equal(aux.table(1, range(3, 99, 5), range(7, 40)), table[1, 3:99:5, 7:40])
    b, c = np.ogrid[:256, :256]
    assert np.array_equal(aux.table(2, range(256), range(256), of="-deficit"), table[2] - 2 - b - c)
    assert aux.table(1, 5, 6).shape == () and nim.table(range(40000), dtype="narrowest").dtype == np.int32
    assert nim.table(range(2**70, 2**70 + 2), 1).tolist() == [2**70 + 1, 2**70]
    assert nim.table("n=0..1", "0..n").tolist() == [[0, None], [1, 0]]


def test_periods_lists_and_claims():
    period = aux.period(1, 24, ...)
    assert (period.preperiod, period.period, period.saltus, period.proved) == (410, 96, 96, True)
    assert [row.period for row in aux.periods(1, range(4, 7), slice(20, None))] == [8, 1, 8]
    assert grundy.game("grundy").period(..., limit=500).period is None
    assert grundy.game("sub(squares)").list(..., first=4) == [(0,), (2,), (5,), (7,)]
    assert nim.list(range(3), 1, where="value > 0", of="value") == [((0, 1), 1), ((2, 1), 3)]
    assert nim.count(range(4), range(4)) == 4 and nim.count(range(2), range(2), where="1", by="a+b")[1] == 2
    assert aux.summary(range(2), 5, 6).sum == 14
    assert aux.check(range(9), range(9), range(9), claim="value >= a + (b xor c)")
    check = aux.check(1, range(9), range(9), claim="value == 1 + b + c")
    assert not check and (check.counterexample, check.working) == ((1, 2, 2), {"value": 1, "1 + b + c": 5})


def test_a_function_is_a_game_like_any_other():
    expected = [[beside_half(a, n) for n in range(100)] for a in range(8)]
    assert (nim | half).table(range(8), range(100)).tolist() == expected
    splitting = grundy.rule(lambda n: ([k, n - k] for k in np.arange(1, (n + 1) // 2)))
    assert np.array_equal(splitting.table(range(99)), grundy.game("grundy").table(range(99)))
    steps = grundy.rule(lambda x, y: [(x - 1, y), (x, y - 2), (x - 10**30, y)]).then(half & nim)
    assert steps.value(3, 4, 9, 9) == grundy.game(
        "(sub(1) + sub(2)) then (rule(n: n-k for k in 1..n/2) & nim)"
    ).value(3, 4, 9, 9)


def test_an_exception_of_a_rule_comes_through_as_it_is():
    fault = KeyError("mine")

    def failing(n):
        yield n - 1
        if n == 3:
            raise fault

    with pytest.raises(KeyError) as caught:
        (nim | grundy.rule(failing)).table(range(3), range(0, 9, 2))
    assert caught.value is fault and "failing" in [entry.name for entry in caught.traceback]


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        (lambda: grundy.game("axu"), "did you mean `aux`"),
        (lambda: aux.value(1, -2, 3), "cannot be negative"),
        (lambda: aux.value(1.5), "a whole number"),
        (lambda: (nim + nim).value(1), "takes 2 heaps"),
        (lambda: aux.table(range(0)), "not be empty"),
        (lambda: aux.table(range(-1, 3)), "cannot be negative"),
        (lambda: aux.table(1, ...), "has no end"),
        (lambda: aux.table([], 1, 2), "an axis needs"),
        (lambda: aux.value(1, of="valeu"), "did you mean `value`"),
        (lambda: aux.value(1, threads=0), "at least 1"),
        (lambda: aux.period(1, range(2), ...), "`periods` gives"),
        (lambda: grundy.rule(lambda n: [n]).value(3), "cycle 3 → 3"),
        (lambda: grundy.rule(list), "one argument for each heap"),
    ],
)
def test_bad_input_has_the_programs_message(question, cause):
    with pytest.raises(ValueError, match=cause):
        question()


def test_too_large_carries_the_estimate():
    with pytest.raises(grundy.TooLarge, match="memory limit is 1.0 MB") as caught:
        nim.table(range(1000), range(1000), memory=10**6)
    assert pickle.loads(pickle.dumps(caught.value)).bytes == 8 * 10**6
    with pytest.raises(grundy.TooLarge) as caught:
        aux.summary(range(300), range(300), range(10**12))
    assert caught.value.seconds > 86400


def test_a_summary_of_a_narrow_box_needs_no_table():
    # The same sum follows from the period and saltus of each of the 39 rows.
    summary = aux.summary(range(3), range(13), range(10**15))
    assert (summary.sum, summary.max) == (19500000000000151499999999998586, 10**15 + 13)


def test_progress_is_heard_and_can_stop_the_work(tmp_path):
    heard = []

    def listen(stage, fraction):
        heard.append(stage)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        aux.summary(range(3), range(99), range(10**9), progress=listen, checkpoint=tmp_path)
    assert heard == ["sweeping"] and len(list(tmp_path.glob("*.frontier"))) == 1


def test_the_command_is_the_program():
    runs = [
        subprocess.run([COMMAND, "value", game, "1", "5", "6"], capture_output=True) for game in ("aux", "x")
    ]
    assert [(run.returncode, run.stdout) for run in runs] == [(0, b"11\n"), (2, b"")]
