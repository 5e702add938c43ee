//! Rules that are recognised as another kind of game, and their near misses, against the rule as it is written.

use std::collections::BTreeSet;

use grundy::{Game, Method, Position, Quantity, Solver, Target};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{axes, cells, game, position, seeded};

/// One choice from each list, joined.
pub fn spelt(lists: &[&[&'static str]]) -> impl Strategy<Value = String> + use<> {
    let choices: Vec<_> = lists.iter().map(|list| select(list.to_vec())).collect();
    choices.prop_map(|words| words.join(" "))
}

fn lowering_one_heap() -> impl Strategy<Value = String> {
    let guards = [
        "",
        "",
        "",
        "",
        "if k > 2",
        "if k != 3",
        "if n >= k",
        "if n > k",
        "if k < 4 or k > 6",
        "if k % 3",
        "if 2 <= k <= n",
        "if n > 4",
        "if k - 2",
        "if k == 2 and n",
    ];
    let ends = [
        "1..n",
        "2..n",
        "1..3",
        "{1,4}",
        "1..min(n,4)",
        "1..n:2",
        "2..n/2",
        "1..n-1",
        "1..max(n,3)",
        "3..400",
        "1..(n+1)/2",
        "{2,n}",
    ];
    prop_oneof![
        1 => spelt(&[
            &["n-k*k", "n-k**3", "n-k*(k+1)/2", "n-2**k", "n-3**k", "n-k*(k+2)/2"],
            &["for k in"],
            &["1..n", "1..isqrt(n)", "0..bitlen(n)", "1..bitlen(n)", "2..n", "0..n", "1..isqrt(n)+1", "1..n:2"],
            &["", "", "if k*k <= n", "if k*k < n", "if k > 1", "if 2**k <= n", "if n > 3"],
        ]),
        1 => spelt(&[
            &["n-k for k in 1..n", "n-k for k in 2..n", "n-k for k in 0..n", "k for k in 0..n-1", "n-k for k in 1..20", "n-k-1 for k in 1..n", "n-k for k in 1..n:2"],
            &["if isprime(k)", "if n-k in primes", "if k in squares", "if k in fibonacci and k <= n", "if k in powers(3)", "if k not in cubes", "if k in triangular and k < n"],
        ]),
        3 => spelt(&[&["n-k", "n-k", "n-2*k", "n-k-1", "n-k*k"], &["for k in"], &ends, &guards]),
        1 => spelt(&[&["k for k in"], &["0..n-1", "0..n-3", "1..n-1", "n-3..n-1", "0..n-1:2", "n/2..n-1"], &guards]),
    ]
}

fn splitting_one_heap() -> impl Strategy<Value = String> {
    let pieces =
        ["[k, n-k-1]", "[n-2-k, k]", "[k, n-k]", "[k+1, n-k-4]", "[k, n-k-1]", "[2*k, n-2*k-1]"];
    let ends = ["0..n", "1..n-1", "0..n/2", "1..n-2", "1..(n-1)/2", "0..n-3", "2..n", "0..5"];
    let guards = ["", "", "", "", "if 2*k < n", "if 2*k != n", "if n > 1", "if n > 5", "if k > 0"];
    prop_oneof![
        spelt(&[&pieces, &["for k in"], &ends, &guards]),
        spelt(&[
            &["n-1", "n-2", "[n-3]", "[1, n-2]"],
            &["", "", "if n > 2", "if n > 1", "if n == 2", "if n != 3"]
        ]),
        spelt(&[&["[] if"], &["n == 1", "0 < n < 3", "n", "n < 2", "n == 2 or n == 4"]]),
    ]
}

/// Two loops whose variables a condition or an end ties together.
#[rustfmt::skip]
pub fn tied_loops() -> impl Strategy<Value = String> {
    spelt(&[
        &["(x-i,y-j) for i in 1..x for j in"],
        &["0..y", "1..y", "max(0,i-2)..min(y,i+1)", "max(i-1,2)..i+2", "i..2*i", "min(i,2)..y", "0..y:2"],
        &["if abs(i-j) < 3", "if abs(2*i-3*j) <= 2", "if abs(i-j) == 2", "if j == 0 or i == j", "if not (i != 2*j and j > 1)", "if 1 >= max(i-j, j-i-2)", "if i == j/2",
          "if not 0 < j < 4", "if 3 - abs(i-j) > 1", "if abs(i-j) > 1", "if min(i,j) <= 2", "if not j - i", "if (i+1)/3 < 2", "if not (j >= i or j <= i-3)", "if x-i < y-j", ""],
    ])
}

fn of_two_heaps() -> impl Strategy<Value = String> {
    let guards =
        ["", "", "", "if i > 1", "if i <= y", "if i < x", "if i != 2", "if x > y", "if y >= 0"];
    prop_oneof![
        spelt(&[
            &[
                "(x-i,y)",
                "(x,y-i)",
                "(x-i,y-i)",
                "(x-i,y-2*i)",
                "(x-i,y-i-1)",
                "(x-i,y+i)",
                "(x-1,y-i)",
                "(y,x-i)"
            ],
            &["for i in"],
            &["1..x", "1..y", "1..min(x,y)", "1..x+y", "1..2", "0..x", "1..y/2"],
            &guards
        ]),
        spelt(&[
            &["(x-i,y-j) for i in"],
            &["0..x", "1..x", "0..1"],
            &["for j in"],
            &["0..y", "1..y", "i..y", "i-1..i+1", "0..i"],
            &["if i+j > 0 and j >= 0", "if i > 0 and j > 0", "if i+j > 2 and j >= 0", "if i + j"]
        ]),
        tied_loops(),
        spelt(&[
            &["(i,j) for i in"],
            &["0..x", "0..x-1", "1..x"],
            &["for j in"],
            &["0..y", "0..y-1", "{y}"],
            &["if i+j < x+y", "if i < x"]
        ]),
    ]
}

/// The text of a rule, and the axes to try it on.
fn rules() -> impl Strategy<Value = (String, &'static str)> {
    fn rule(
        heaps: &'static str,
        ranges: &'static str,
        moves: impl Strategy<Value = String>,
    ) -> impl Strategy<Value = (String, &'static str)> {
        prop::collection::vec(moves, 1..4)
            .prop_map(move |moves| (format!("rule({heaps}: {})", moves.join("; ")), ranges))
    }
    prop_oneof![
        rule("n", "0..40", lowering_one_heap()),
        rule("n", "0..14", splitting_one_heap()),
        rule("x, y", "0..9 0..11", of_two_heaps()),
    ]
}

fn is_recognised(game: &Game, from: &Position) -> bool {
    let answer = Solver::new().explain(true).evaluate(game, from, Quantity::Value);
    answer.is_ok_and(|answer| {
        answer
            .steps
            .iter()
            .any(|step| step.name == "rule" && !step.text.contains("no game that is built in"))
    })
}

#[test]
fn recognition_changes_no_answer() {
    let recognised = std::cell::Cell::new([0, 0]);
    proptest!(seeded(2500), |((text, ranges) in rules(), misere: bool)| {
        let game = game(&text);
        let corner: Vec<_> = ranges.split(' ').map(|range| &range["0..".len()..]).collect();
        let corner = position(&corner.join(" "));
        let mut counts = recognised.get();
        let is_recognised = is_recognised(&game, &corner);
        counts[usize::from(is_recognised)] += 1;
        recognised.set(counts);
        if !is_recognised {
            return Ok(());
        }
        let solver = Solver::new().misere(misere);
        let plain = solver.clone().method(Method::Definition).memory(50_000_000);
        for quantity in [Quantity::Value, Quantity::Depth, Quantity::Remoteness] {
            let table = |solver: &Solver| cells(&solver.table(&game, &axes(ranges), quantity.clone()).unwrap());
            prop_assert_eq!(table(&solver), table(&plain), "{}", quantity);
        }
        for target in 0..3u8 {
            let moves = |solver: &Solver| -> BTreeSet<_> {
                let moves = solver.moves(&game, &corner, Target::Value(target.into())).unwrap();
                moves.map(|option| option.unwrap().to_string()).collect()
            };
            prop_assert_eq!(moves(&solver), moves(&plain));
        }
    });
    assert!(recognised.get().iter().all(|&count| count > 400), "{recognised:?}");
}

#[test]
fn a_rule_reaches_as_far_as_the_game_that_it_spells() {
    let cases = [
        ("rule(n: n-1; n-3; n-4)", "sub(1,3,4)", "10^30"),
        ("rule(n: n-k for k in 1..min(n, 1000) if k != 7)", "sub(1..6, 8..1000)", "10^30"),
        ("rule(n: n-k*k for k in 1..isqrt(n); n-2)", "sub(squares, 2)", "300000"),
        ("rule(n: k for k in 0..n if isprime(n-k))", "sub(primes)", "100000"),
        ("rule(n: k for k in 0..n-1)", "nim", "10^30"),
        ("rule(n: [k, n-t-k] for t in 1..2 for k in 0..n-t)", "kayles", "10^30"),
        ("rule(n: [] if n == 1; n-2; [k, n-3-k] for k in 0..(n-3)/2)", "dawson", "10^30"),
        ("rule(n: [k, n-k] for k in 1..n-1 if 2*k < n)", "grundy", "30000"),
        (
            "rule(x, y: (k, y) for k in 0..x-1; (x, y-k) for k in 1..y; (x-k, y-k) for k in 1..min(x, y))",
            "wythoff",
            "5 10^30",
        ),
        (
            "rule(x, y: (x-i, y-j) for i in 0..x for j in 0..y if i+j > 0 and (min(i, j) == 0 or abs(i-j) < 1))",
            "wythoff",
            "5 10^30",
        ),
        (
            "rule(a, b, c: (i, b, c) for i in 0..a-1; (i, j, c) for i in 0..a for j in 0..b-1; (i, b, k) for i in 0..a for k in 0..c-1)",
            "aux",
            "1 24 10^30",
        ),
    ];
    for (rule, named, heaps) in cases {
        let value = |text| Solver::new().value(&game(text), &position(heaps)).unwrap();
        assert_eq!(value(rule), value(named), "{rule}");
    }
}
