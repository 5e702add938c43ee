import signal
import subprocess
import sys
import textwrap

import grundy
import pytest
from grundy import aux, nim


@pytest.mark.parametrize(
    "call",
    [
        "grundy.aux.summary(range(3), range(99), range(10**11))",
        "grundy.game('rule(n: n-1 for k in 1..10^13 if k * k == 2)').value(5)",
        "grundy.nim.summary(range(10**5), range(10**5), of='3**(500000+a+b) % 7')",
    ],
)
def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c(call):
    script = f"""
        import grundy, os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
        {call}
    """
    run = subprocess.run([sys.executable, "-c", textwrap.dedent(script)], capture_output=True, timeout=120)
    assert run.returncode == -signal.SIGINT and b"KeyboardInterrupt" in run.stderr


def test_an_interrupted_call_resumes_while_its_traceback_is_held(tmp_path):
    def interrupt(stage, fraction):
        raise KeyboardInterrupt

    box = range(3), range(99), range(10**5)
    with pytest.raises(KeyboardInterrupt) as held:
        # With more threads, a job this short may end before its first report.
        aux.summary(*box, checkpoint=tmp_path, progress=interrupt, threads=1)
    assert list(tmp_path.glob("*.frontier")) and held.traceback
    assert aux.summary(*box, checkpoint=tmp_path) == aux.summary(*box)


@pytest.mark.filterwarnings("error")
def test_a_long_call_that_is_not_saved_warns_while_it_runs(tmp_path):
    with pytest.raises(UserWarning, match="no checkpoint can save this stage"):
        grundy.game("kayles").value(90, misere=True, checkpoint=tmp_path)


@pytest.mark.parametrize(
    "question",
    [
        lambda: nim.moves(10**12, to="any", first="all", memory="20MB"),
        lambda: nim.gaps(5, 6, first=10**12, memory="20MB"),
        lambda: nim.list(range(10**9), where="1", memory="20MB"),
        lambda: nim.table(range(30000), of="2^a", memory="20MB"),
        lambda: nim.table(range(2000), range(2000), dtype="int64", memory="20MB"),
        lambda: grundy.game("sub(1..2*10^6:2)", memory="20MB"),
    ],
)
def test_results_count_towards_the_memory_limit(question):
    with pytest.raises(grundy.TooLarge, match="20 MB"):
        question()


def test_a_vast_number_is_refused():
    with pytest.raises(grundy.TooLarge, match="a million bits"):
        nim.value(1 << 10**8)
    with pytest.raises(grundy.TooLarge, match="a million bits"):
        nim.table(range(1 << 10**8))


def test_offers_are_printed_or_handed_to_a_function(capsys):
    kayles = grundy.game("kayles")
    heard = []
    assert kayles.period(..., offers=heard.append).period == 12
    assert "guy-and-smith (cost unknown): taken" in heard[0]
    kayles.period(..., offers=True)
    assert capsys.readouterr().out == "".join(f"{decision}\n" for decision in heard)
    with pytest.raises(ZeroDivisionError):
        kayles.period(..., offers=lambda _: 1 / 0)
