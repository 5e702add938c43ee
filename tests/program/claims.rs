//! Claims about any number of heaps, about two games and about periods, and claims that are long.

use crate::shell;

/// Each command ends with this status, and has this text in what it prints.
fn assert_all(cases: &[(&str, i32, &str)]) {
    for (arguments, status, text) in cases {
        let outcome = shell(&format!("grundy {arguments} 2>&1"));
        assert!(
            outcome.status == Some(*status) && outcome.out.contains(text),
            "{arguments}: {outcome:?}"
        );
    }
}

#[test]
fn a_claim_may_be_about_all_the_heaps() {
    assert_all(&[
        (
            "check nim 'sorted(n, 0..5)' --for n=1..4 --claim 'value == xor(h for h in heaps)'",
            0,
            "n = 4: holds on 126 positions",
        ),
        (
            "check nim 'sorted(n, 0..5)' --for n=1..2 --claim 'value == sum(h for h in heaps)'",
            1,
            "n = 2: fails on 10 of 21 positions; the least is 1 1",
        ),
        (
            "check nim 'sorted(3, 0..)' --claim 'outcome == P => heaps[-1] <= heaps[0] + heaps[1]'",
            0,
            "(proved)",
        ),
        (
            "check nim 'partitions(n=1..9)' --claim 'sum(h for h in heaps) == n and value % 2 == n % 2'",
            0,
            "holds on 96 positions",
        ),
        (
            "check nim 'partitions(n=1..9)' --claim 'len(heaps) < 3 or value > 0'",
            1,
            "the least is 1 1 1 1",
        ),
        (
            "check nim 0..5 0..5 0..5 --claim 'value(heaps[1:] + [a]) == value'",
            0,
            "holds on 216 positions",
        ),
        (
            "check nim 0..3 0..3 --let 'f(x, y) = x - y' --claim 'f(heaps) == -f(heaps[1-i] for i in 0..1)'",
            0,
            "holds on 16",
        ),
        (
            "check nim 0..3 --let 'f(x, y) = x - y' --claim 'f(heaps) == 0'",
            2,
            "`f` takes 2 numbers, but has 1",
        ),
        ("table nim 'sorted(2, 0..1)'", 0, "a\\b-a"),
        ("value nim 1 2 --of heaps", 2, "`heaps` is a list"),
        ("value nim 1 2 --of 'heaps[2]'", 2, "heap"),
        ("list wythoff 'partitions(3)'", 2, "any number of heaps"),
        ("list nim 'partitions(3)' 1", 2, "last"),
        ("list nim 'partitions(900)' --count", 3, "too large"),
        ("list nim 'sorted(0, 0..3)'", 2, "above 0"),
    ]);
}

#[test]
fn a_claim_may_be_about_two_games() {
    let queen = "rule(x,y: (x-k,y) for k in 1..x; (x,y-k) for k in 1..y; (x-k,y-k) for k in 1..x; (x-1,y-2); (x-2,y-1))";
    assert_all(&[
        (
            "check 'sub(1,2,4)' 0..99 --game 'H = sub(1,2)' --claim 'value == H.value(a)'",
            0,
            "holds on 100",
        ),
        (
            "check 'sub(1,2,4)' 0.. --game 'H = sub(1,2)' --claim 'value == H.value(a + 3)'",
            0,
            "(proved)",
        ),
        (
            "check 'sub(1..3)' 0.. --game 'H = sub(1,2)' --claim 'outcome == H.outcome'",
            1,
            "the least is 3\n  outcome = N\n  H.outcome(a) = P",
        ),
        (
            "check 'sub(1..k)' 0.. --for k=2..4 --game 'H = sub(1..k, k+2)' --claim 'value == H.value'",
            0,
            "sub(1..4): holds for every",
        ),
        (
            "check dawson 0.. --game 'H = octal(.07)' --claim 'value == H.value(a + 1)'",
            0,
            "(proved)",
        ),
        (
            "check kayles 0.. --game 'H = sub(1)' --claim 'a < 10^30 or value != H.value'",
            1,
            "the least is 1000000000000000000000000000009",
        ),
        (
            "check 'nim + nim' 0.. 0.. --game 'H = sub(1)' --claim 'outcome == P => H.value(a) == H.value(b)'",
            0,
            "(proved)",
        ),
        (
            &format!("check '{queen}' 0.. 0.. --game 'W = wythoff' --claim 'outcome == W.outcome'"),
            1,
            "the least is 1 2",
        ),
        (
            "list nim 0..9 --game 'H = kayles' --where 'H.value == 4' --of 'H.value(a, 1)'",
            0,
            "5: 5\n9: 5\n",
        ),
        ("value nim 3 --game 'H = nim' --of 'H.value(a - 2)' --misere", 0, "0"),
        ("value nim 3 --of 'H.value'", 2, "no game is called `H`; --game names one"),
        ("value nim 3 --game 'H = wythoff' --of 'H.value'", 2, "takes 2 heaps"),
        ("value nim 3 --game 'H = nim' --game 'H = kayles' --of 'H.value'", 2, "two games"),
    ]);
}

#[test]
fn a_claim_may_be_about_periods() {
    assert_all(&[
        (
            "period 'sub(1..k)' 0.. --for k=1..9 --claim 'proved and period == k + 1 and preperiod == saltus == 0'",
            0,
            "holds on 9 rows",
        ),
        (
            "period 'sub(2,k)' 0.. --for k=3..9 --claim 'period == k + 2'",
            1,
            "fails on 1 of 7 rows; the first is sub(2,6): period 4",
        ),
        (
            "period aux 1 3..4 0.. --claim 'saltus == period and period <= 2*b' --json",
            0,
            r#""checked":2,"failed":0"#,
        ),
        (
            "period aux 1 3..4 0.. --of deficit --limit 500 --claim 'period >= 1'",
            0,
            "in 2 of them no period is proved",
        ),
        ("period grundy 0.. --limit 100 --claim 'period > 0'", 1, "skipped 1 row"),
        ("period grundy 0.. --limit 100 --claim 'not proved'", 0, "holds on 1 row"),
        ("period wythoff 0.. 0.. --claim 'period > 0'", 2, "one open range"),
    ]);
}

#[test]
fn a_definition_may_be_used_often_but_not_without_end() {
    let long = vec!["x"; 500].join(" + ");
    let uses = vec!["f(a)"; 100].join(" + ");
    let doubling: String = (1..40)
        .map(|level| format!(" --let 'f{level}(x) = f{0}(x) + f{0}(x)'", level - 1))
        .collect();
    let nested: String = (1..900)
        .map(|level| format!(" --let 'f{level}(x) = 1 + 2 * f{}(x) - x'", level - 1))
        .collect();
    assert_all(&[
        (&format!("value nim 3 --let 'f(x) = {long}' --of '{uses}'"), 0, "150000"),
        (&format!("value nim 3 --let 'f0(x) = x'{doubling} --of 'f39(a)'"), 3, "operands"),
        (&format!("value nim 3 --let 'f0(x) = x'{nested} --of 'f899(a)'"), 3, "deep"),
    ]);
}

#[test]
fn a_sum_of_positions_is_played() {
    let outcome = shell(
        "printf '[(1,2),(1,1)]\\n[(0,0),(0,1)]\\nquit\\n' | grundy play wythoff '[(1,2),(3,1)]'",
    );
    assert!(
        outcome.status == Some(0)
            && outcome.out.contains("I move to [")
            && outcome.out.contains("Illegal move"),
        "{outcome:?}"
    );
}
