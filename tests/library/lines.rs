//! Rules and passes, solved a row at a time, against the rule as it is written.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;

use grundy::{Error, Method, Quantity, Solver, Target};
use proptest::prelude::*;

use crate::recognition::spelt;
use crate::{axes, cells, game, position, seeded, values};

pub const CHOMP: &str = "rule(x,y,z: (k,min(y,k),min(z,k)) for k in 1..x-1; (x,k,min(z,k)) for k in 0..y-1; (x,y,k) for k in 0..z-1)";
const FIBONACCI_NIM: &str = "rule(n,m: (n-k, min(2*k, n-k)) for k in 1..min(n,m))";

#[rustfmt::skip]
fn of_one_heap() -> impl Strategy<Value = String> {
    spelt(&[
        &["n-k", "n-k", "n-2*k", "n-k*k", "max(n-k-20, n/2-k)", "(n-k)/2", "n/(k+1) - 1", "abs(n-2*k) - 1", "n - 2**k", "n % (k+1) - 1", "n - k - k/3"],
        &["for k in"],
        &["1..n/2", "1..isqrt(n)", "n/3+1..2*n/3", "1..n/2:2", "1..n%37", "1..n", "1..9", "{1, n/2+1}", "1..bitlen(n)*4", "5..n:1+n%3", "1..100/n"],
        &["", "", "", "if n % 2", "if k % 3 != 1", "if n % k == 0", "if isprime(k)", "if k != 11", "if 2*k < n or k == 40", "if n > 50 => k > 9", "if n & k", "if not n - k < 12"],
    ])
}

#[rustfmt::skip]
fn of_two_heaps() -> impl Strategy<Value = String> {
    let lowering = spelt(&[
        &["(x-k, y)", "(x, y-k)", "(x-k, y-k)", "(x-k, y+k)", "(x-k, min(y, (x-k)/2))", "(x-k, 2*k)", "(x-k, min(2*k, x-k))", "(x-2*k, y-3*k)", "(x-k*y, y)",
          "(x, y-2*k)", "(min(x-k, y), max(x-k, y))", "(x-k, y if k < y else k)", "(x-1, k)", "(y-k, x)", "(x-k, x-k)", "(x-1, min(y*k/30, 35))"],
        &["for k in"],
        &["1..x", "1..y", "1..min(x,y)", "1..x+y", "1..max(x,y)/2", "y/2+1..y", "1..12", "1..x:2", "x/3+1..x-3", "{1,3}"],
        &["", "", "", "if y > 0", "if x-k != y", "if x > y", "if (x+y) % 2", "if k % 2 == 0", "if gcd(k, y) == 1", "if k <= y <= 3*k"],
    ]);
    let nested = spelt(&[
        &["(x-k, y-k-d)", "(x-k, y-d*k)", "(x-d-2, y-k)"],
        &["for d in -1..1 for k in 1..x", "for k in 1..y/2 for d in -1..1", "for k in 1..x/2 for d in {0, 2}", "for d in 0..y/4 for k in 1..x-d"],
        &["", "if k+d > 0", "if x != 20"],
    ]);
    prop_oneof![4 => lowering, 1 => nested]
}

#[rustfmt::skip]
fn of_three_heaps() -> impl Strategy<Value = String> {
    spelt(&[&[
        "(k, y, z) for k in 0..x-1", "(x, k, z) for k in 0..y-1", "(x, y, k) for k in 0..z-1", "(k, min(y,k), min(z,k)) for k in 0..x-1",
        "(x, k, min(z,k)) for k in 0..y-1", "(x, y, 0) if z > 0 and x > y", "(x-k, y-k, z-k) for k in 1..x", "(x, y-k, z+k) for k in 1..y",
        "(x-k, z, y) for k in 1..x", "(x, y-j, z-k) for j in 1..y for k in 0..j",
    ]])
}

/// The text of a game, and the axes to try it on.
fn games() -> impl Strategy<Value = (String, String)> {
    fn rule(
        heaps: &'static str,
        ranges: &'static [&'static str],
        moves: impl Strategy<Value = String>,
    ) -> impl Strategy<Value = (String, String)> {
        let text = prop::collection::vec(moves, 1..4);
        (
            text.prop_map(move |moves| format!("rule({heaps}: {})", moves.join("; "))),
            spelt(&[ranges]),
        )
    }
    let within = |(rule, ranges): (String, String), kind| match kind {
        0 => (format!("pass({rule})"), format!("{ranges} 0..2")),
        1 => (format!("sub(2,3) then {rule}"), format!("0..3 {ranges}")),
        2 => (format!("{rule} then nim"), format!("{ranges} 0..2")),
        3 => (format!("pass({rule} + nim)"), format!("{ranges} 0..1 1")),
        _ => (rule, ranges),
    };
    let rules = prop_oneof![
        3 => rule("n", &["0..150", "1..300", "90..110"], of_one_heap()),
        4 => rule("x, y", &["0..24 0..27", "1..30 1..18", "20..26 15..20"], of_two_heaps()),
        1 => rule("x, y, z", &["0..11 0..10 0..12"], of_three_heaps()),
    ];
    (rules, 0..12).prop_map(move |(rule, kind)| within(rule, kind))
}

fn cases() -> u32 {
    std::env::var("GRUNDY_CASES").map_or(400, |cases| cases.parse().unwrap())
}

#[test]
fn rows_agree_with_the_definition() {
    let by_lines = Cell::new(0);
    proptest!(seeded(cases()), |((text, ranges) in games(), misere: bool, threads in 1..5usize)| {
        let game = game(&text);
        let solver = Solver::new().misere(misere).threads(NonZeroUsize::new(threads).unwrap()).memory(50_000_000);
        let table = |method, quantity| {
            let table = solver.clone().method(method).table(&game, &axes(&ranges), quantity);
            table.map(|table| cells(&table)).map_err(|error: Error| error.kind())
        };
        let plain = table(Method::Definition, Quantity::Value);
        prop_assert_eq!(&table(Method::Automatic, Quantity::Value), &plain);
        let outcomes = plain.clone().map(|values| values.iter().map(|&value| value.min(1)).collect());
        prop_assert_eq!(&table(Method::Automatic, Quantity::Outcome), &outcomes);

        // This method never starts with a search, but it refuses what lines cannot do.
        if let Ok(forced) = table(Method::Reach, Quantity::Value) {
            prop_assert_eq!(&Ok(forced), &plain);
            prop_assert_eq!(&table(Method::Reach, Quantity::Outcome), &outcomes);
            let corner: Vec<_> = ranges.split(' ').map(|range| range.rsplit('.').next().unwrap()).collect();
            let answer = solver.clone().method(Method::Reach).evaluate(&game, &position(&corner.join(" ")), Quantity::Value);
            by_lines.set(by_lines.get() + u32::from(answer.unwrap().method == "lines"));
        }
    });
    assert!(by_lines.get() > cases() / 3, "{by_lines:?}");
}

/// The rows are long enough for their columns and diagonals to be read from copies.
#[test]
fn options_far_apart_agree_with_the_definition() {
    let moves = spelt(&[
        &[
            "(n-k, min(2*k, n-k))",
            "(n-k, min(3*k, n-k))",
            "(n-k, n-k)",
            "(n-k, 5)",
            "(k-1, k-1)",
            "(n-k, k)",
            "(n-2*k, k+1)",
        ],
        &[
            "for k in 1..min(n,m)",
            "for k in 1..min(n,m,40)",
            "for k in {m} if 0 < m < n",
            "for k in m..m+2 if 0 < m < n-3",
        ],
    ]);
    proptest!(seeded(24), |(moves in prop::collection::vec(moves, 1..4), misere: bool, threads in 1..4usize)| {
        let game = game(&format!("rule(n,m: {})", moves.join("; ")));
        let solver = Solver::new().misere(misere).threads(NonZeroUsize::new(threads).unwrap());
        let [by_lines, plain] = [Method::Reach, Method::Definition].map(|method| {
            cells(&solver.clone().method(method).table(&game, &axes("0..150 0..270"), Quantity::Value).unwrap())
        });
        prop_assert!(by_lines == plain);
    });
}

#[test]
fn published_counts_come_out() {
    let lost = |text: &str, ranges: &str| {
        Solver::new().summary(&game(text), &axes(ranges), Quantity::Outcome).unwrap().zeros
    };
    assert_eq!(lost("pass(nim + nim + nim)", "0..200 0..200 0..200 1"), 34887);
    assert_eq!(lost(CHOMP, "1..100 0..x 0..y"), 1831);
}

#[test]
fn large_values_and_long_rows_agree_with_their_formulas() {
    // Levine: the value of 2n is n, and that of 2n + 1 is that of n.
    let by_lines = Solver::new().method(Method::Reach);
    let half = values(&by_lines, "rule(n: n-k for k in 1..n/2)", "0..150000");
    assert!((0..75000).all(|n| half[2 * n] == n as u64 && half[2 * n + 1] == half[n]));
    // Whinihan: the first player loses just where the heap is a Fibonacci number.
    let first_moves = values(&Solver::new(), FIBONACCI_NIM, "2..700 n-1");
    let lost: Vec<_> =
        (2..).zip(first_moves).filter(|&(_, value)| value == 0).map(|(n, _)| n).collect();
    assert_eq!(lost, [2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610]);
}

#[test]
fn moves_are_read_from_the_rows() {
    for (text, heaps) in
        [(FIBONACCI_NIM, "150 149"), (CHOMP, "25 20 13"), ("pass(nim + nim)", "40 50 1")]
    {
        for target in [0u8, 3] {
            let moves = |method| -> BTreeSet<_> {
                let moves = Solver::new().method(method).moves(
                    &game(text),
                    &position(heaps),
                    Target::Value(target.into()),
                );
                moves.unwrap().map(|option| option.unwrap().to_string()).collect()
            };
            assert_eq!(moves(Method::Automatic), moves(Method::Definition), "{text}");
        }
    }
    let winning =
        Solver::new().moves(&game(FIBONACCI_NIM), &position("2000 1999"), Target::WINNING);
    // 2000 = 1597 + 377 + 21 + 5, and a winning move takes the last terms of that.
    let left: Vec<_> =
        winning.unwrap().map(|option| option.unwrap().heaps()[0].to_string()).collect();
    assert_eq!(left, ["1597", "1974", "1995"]);
}

#[test]
fn a_box_is_widened_for_heaps_that_rise() {
    let staircase =
        "rule(x, y: (x-k, y+k) for k in 1..x; (x, y-k) for k in 1..y if y > 0 or x > 99)";
    let answer =
        Solver::new().evaluate(&game(staircase), &position("400 300"), Quantity::Value).unwrap();
    assert_eq!((answer.value, answer.method), (300.into(), "lines"));
}

/// The rows of such a table need not run along the last heap, and its box may start below the wanted one.
#[test]
fn any_window_is_read_from_a_table_that_is_kept_whole() {
    let cases = [
        (FIBONACCI_NIM, "3..90 2..70"),
        ("rule(m,n: (min(2*k, n-k), n-k) for k in 1..min(n,m))", "2..70 3..90"),
        ("wythoff + sub(2,5)", "1..70 0..9 2..12"),
        ("rule(x,y: (x-k,y+1) for k in 2..x; (x+1,y-k) for k in 2..y)", "0..40 5..80"),
    ];
    let mut random = fastrand::Rng::with_seed(24);
    for (text, ranges) in cases {
        for quantity in [Quantity::Value, Quantity::Outcome] {
            let [whole, plain] = [Method::Reach, Method::Definition].map(|method| {
                let solver = Solver::new().misere(true).method(method);
                solver.table(&game(text), &axes(ranges), quantity.clone()).unwrap()
            });
            for _ in 0..60 {
                let part = |&side: &u64| {
                    let first = random.u64(..side);
                    first..if random.bool() { first + 1 } else { random.u64(first + 1..=side) }
                };
                let window: Vec<_> = whole.shape().iter().map(part).collect();
                let count: u64 = window.iter().map(|range| range.end - range.start).product();
                let [found, expected] = [&whole, &plain].map(|table| {
                    let mut cells = vec![u32::MAX; count as usize];
                    table.read(&window, &mut cells).unwrap();
                    cells
                });
                assert_eq!(found, expected, "{text} {window:?}");
            }
            assert_eq!(whole.bound(), cells(&plain).into_iter().max(), "{text}");
        }
    }
}

#[test]
fn a_kept_table_of_outcomes_takes_a_bit_for_each() {
    // As bytes these would be 64 MB.
    let solver = Solver::new().method(Method::Reach).memory(32 << 20);
    for text in ["pass(nim + nim)", "rule(x,y,p: (x-k,y,p) for k in 1..x; (x,y/2,p) if y)"] {
        let table =
            solver.table(&game(text), &axes("0..7999 0..7999 0"), Quantity::Outcome).unwrap();
        let outcome = |index: [u64; 2]| table.get(&index).unwrap();
        let expected = |heaps| values(&Solver::new(), text, heaps)[0].min(1).into();
        assert_eq!([outcome([1, 1]), outcome([2, 70])], [expected("1 1 0"), expected("2 70 0")]);
    }
}
