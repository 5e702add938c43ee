import pickle
from pathlib import Path

import grundy
import pytest

MARK = "rule(n: n-1; n/2 if n > 0)"


def test_a_solution_answers_at_any_size():
    solution = grundy.game("wythoff").solve()
    assert (solution.proved, solution.kind, solution.numeration, solution.states) == (
        True,
        "automaton",
        "Fibonacci",
        7,
    )
    assert [solution(10**100, 5), solution(3, 5), solution((5, 3))] == [1, 0, 0]
    assert "(proved)" in str(solution) and solution.text("walnut").startswith("msd_fib msd_fib")
    values = grundy.game(MARK).solve(of="value", misere=True)
    assert [values(n) for n in range(50)] == grundy.game(MARK).table(range(50), misere=True).tolist()
    with pytest.raises(ValueError, match="2 heaps"):
        solution(1, 2, 3)


def test_a_guess_gives_no_answer():
    guess = grundy.rule(lambda n: [n - 1]).solve(limit=256)
    assert not guess.proved and guess.formula == "n % 2 == 0" and guess.certificate is None
    with pytest.raises(grundy.TooLarge, match="only observed"):
        guess(5)


def test_certificates_stand_as_text_and_as_files(tmp_path):
    kayles = grundy.game("kayles")
    check = grundy.game("nim + nim").check(..., ..., claim="outcome == P <=> a == b")
    closed = grundy.nim.check(range(9), claim="value == a", prove=True)
    assert check.proved and closed.proved
    certificates = [
        check.certificate,
        closed.certificate,
        kayles.certify_periods(...),
        kayles.certify_quotient(),
    ]
    for certificate in [*certificates, grundy.game(MARK).solve().certificate]:
        (tmp_path / "proof.json").write_text(certificate)
        assert grundy.verify_certificate(certificate) and grundy.verify_certificate(tmp_path / "proof.json")
    ruling = grundy.verify_certificate(check.certificate.replace("a == b", "a <= b"))
    assert not ruling and ruling.flaw == "it fails at 0 1"
    assert grundy.game("grundy").certify_periods(..., limit=99) is None
    with pytest.raises(ValueError, match="no certificate"):
        grundy.verify_certificate("{}")


def test_far_counterexamples_and_counts_are_exact():
    check = grundy.nim.check(..., ..., claim="outcome == N or a < 10^21")
    assert not check and not check.proved and check.counterexample == (10**21, 10**21)
    assert grundy.nim.count(*[range(2**100)] * 3) == 2**200


def test_a_solution_pickles_and_one_of_version_1_loads():
    solution = grundy.game("wythoff").solve(misere=True, progress=lambda stage, share: None)
    stored = (Path(__file__).with_name("pickles") / "solution-1.pickle").read_bytes()
    for loaded in (pickle.loads(pickle.dumps(solution)), pickle.loads(stored)):
        assert loaded.proved and loaded.states == 13 and [loaded(0, 1), loaded(0, 0)] == [0, 1]
        assert grundy.verify_certificate(loaded.certificate)


def test_formulas_recurrences_and_far_sums():
    circle = grundy.game("circular(4,2)")
    solution = circle.solve()
    assert (solution.kind, solution.formula) == ("formula", "a == c and b == d")
    assert circle.check(..., ..., ..., ..., claim=f"outcome == P <=> {solution.formula}").proved
    assert r"\begin{theorem}" in solution.text("latex")
    third = grundy.game("rule(n: n-k for k in 1..n/3)").solve(of="value")
    assert (third.kind, third(10**9)) == ("recurrence", 222222222)
    side = 10**30
    lost = grundy.nim.summary(range(side), range(side), of="a + b", where="outcome == P")
    assert (lost.cells, lost.sum) == (side, side * (side - 1))
