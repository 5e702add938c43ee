//! The ways through a rule that suit one kind of move, each against the definition on random rules of that kind.

use std::cell::Cell;

use grundy::{Error, ErrorKind, Method, Quantity, Selection, Solver};
use proptest::prelude::*;

use crate::lines::CHOMP;
use crate::recognition::{spelt, tied_loops};
use crate::{axes, cells, game, position, seeded};

fn rule(
    heaps: &'static str,
    moves: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    prop::collection::vec(moves, 1..4)
        .prop_map(move |moves| format!("rule({heaps}: {})", moves.join("; ")))
}

fn table(
    solver: &Solver,
    text: &str,
    ranges: &str,
    quantity: Quantity,
) -> Result<Vec<u64>, ErrorKind> {
    let table = solver.table(&game(text), &axes(ranges), quantity);
    table.map(|table| cells(&table)).map_err(|error: Error| error.kind())
}

/// The quantity at each position, as a list has it.
fn listed(solver: &Solver, text: &str, ranges: &str, quantity: &str) -> Result<String, ErrorKind> {
    let weighed = format!("({quantity}) * (1 + 7*x + 11*y*y)");
    let summary = solver.summary(&game(text), &axes(ranges), weighed.parse().unwrap());
    summary.map(|summary| format!("{summary:?}")).map_err(|error| error.kind())
}

#[rustfmt::skip]
fn guarded_games() -> impl Strategy<Value = (String, String)> {
    let of_two = spelt(&[
        &["(x-k, y) for k in 1..x", "(x, y-k) for k in 1..y", "(x-k, y-k) for k in 1..x", "(x-k, y-k-1) for k in 2..x", "(x, y-3*k) for k in 1..y",
          "(x-k, y+1) for k in 2..x", "(x+1, y-k) for k in 2..y", "(x-2*k, y+k) for k in 1..x", "(x+1, y-3)", "(x-1, y-2)", "(x, y-1)", "(x, y-65)",
          "(x-1, y+1)", "(x-j, y-k) for j in 1..x for k in 2..y"],
        &["", "", "", "if x > 3", "if x >= y", "if 2*y < x + 70", "if x != y", "if x + y > 9 and y < 66"],
    ]);
    let of_three = spelt(&[
        &["(k, y, z) for k in 0..x-1", "(x, k, z) for k in 0..y-1", "(x, y, k) for k in 0..z-1", "(x, y-k, z-k) for k in 1..y", "(x-1, y+1, z)", "(0, y, z) if x == 1"],
        &["", "", "if y + z > 0", "if z > y"],
    ]);
    let passing = |(rule, ranges): (String, String)| (format!("pass({rule})"), format!("{ranges} 0..1"));
    let of_two = (rule("x, y", of_two), spelt(&[&["0..20 0..70", "3..66 60..64", "0..9 0..130", "0..17 0..270", "12..16 100..200"]])).boxed();
    prop_oneof![
        4 => of_two.clone(),
        2 => (rule("x, y", tied_loops()), spelt(&[&["0..12 0..14", "0..5 0..66"]])),
        1 => of_two.prop_map(passing),
        2 => (rule("x, y, z", of_three), spelt(&[&["0..2 0..9 0..66", "1..4 2..12 3..9", "0..11 0..12 0..14"]])),
    ]
}

#[test]
fn rows_of_bits_agree_with_the_definition() {
    let by_bits = Cell::new(0);
    proptest!(seeded(200), |((text, ranges) in guarded_games(), misere: bool, threads in 1..5usize)| {
        let solver = Solver::new().threads(threads.try_into().unwrap()).misere(misere).memory(50_000_000);
        let plain = table(&solver.clone().method(Method::Definition), &text, &ranges, Quantity::Outcome);
        prop_assert_eq!(&table(&solver, &text, &ranges, Quantity::Outcome), &plain);
        let (Ok(plain), forcing) = (plain, solver.method(Method::Reach)) else { return Ok(()) };
        if let Ok(forced) = table(&forcing, &text, &ranges, Quantity::Outcome) {
            prop_assert_eq!(&forced, &plain);
            let lost = forcing.summary(&game(&text), &axes(&ranges), Quantity::Outcome).unwrap().zeros;
            prop_assert_eq!(lost, plain.iter().filter(|&&outcome| outcome == 0).count() as u64);
            let corner: Vec<_> = ranges.split(' ').map(|range| range.rsplit('.').next().unwrap()).collect();
            let answer = forcing.evaluate(&game(&text), &position(&corner.join(" ")), Quantity::Outcome);
            by_bits.set(by_bits.get() + u32::from(answer.unwrap().method == "bit-rows"));
        }
    });
    assert!(by_bits.get() > 80, "{by_bits:?}");
}

/// From 4096 cells on, a row of bits is stored with some words to spare.
#[test]
fn long_rows_of_bits_agree_with_the_definition() {
    let games = [
        "rule(x, y: (x-k, y-k) for k in 1..x; (x, y-1); (x, y-65); (x-2, y-700))",
        "rule(x, y: (x-k, y) for k in 1..x; (x-1, y+1); (x, y-1) if y < 5000)",
    ];
    for (text, misere) in itertools::iproduct!(games, [false, true]) {
        let solver = Solver::new().misere(misere);
        let outcomes = |solver: Solver| table(&solver, text, "0..15 0..8999", Quantity::Outcome);
        let plain = outcomes(solver.clone().method(Method::Definition)).unwrap();
        let forcing = solver.method(Method::Reach);
        for threads in [1, 2] {
            assert!(
                outcomes(forcing.clone().threads(threads.try_into().unwrap())).unwrap() == plain,
                "{text}"
            );
        }
        let answer = forcing.evaluate(&game(text), &position("15 8999"), Quantity::Outcome);
        assert_eq!(answer.unwrap().method, "bit-rows");
    }
}

/// With so many planes, the cut between the threads goes across the rows. The guards keep other engines away.
#[test]
fn strips_of_whole_rows_agree_with_the_definition() {
    let moves = spelt(&[
        &[
            "(x, k, z) for k in 0..y-1",
            "(x, y-k, z-k) for k in 1..y",
            "(x-k, y-2*k, z) for k in 1..x",
            "(x-1, y-3, z)",
            "(x, y-j, z-k) for j in 2..y for k in 0..1",
        ],
        &["", "if y + z > 4", "if z > y"],
    ]);
    let by_bits = Cell::new(0);
    proptest!(seeded(20), |(moves in prop::collection::vec(moves, 1..3), misere: bool, threads in 2..5usize)| {
        let text = format!("rule(x, y, z: (x, y, k) for k in 0..z-1 if x > 1; {})", moves.join("; "));
        let solver = Solver::new().threads(threads.try_into().unwrap()).misere(misere);
        let [plain, forcing] = [Method::Definition, Method::Reach].map(|method| solver.clone().method(method));
        let outcomes = |solver| table(solver, &text, "0..15 0..16 0..100", Quantity::Outcome).unwrap();
        prop_assert!(outcomes(&forcing) == outcomes(&plain));
        let answer = forcing.evaluate(&game(&text), &position("15 16 100"), Quantity::Outcome);
        by_bits.set(by_bits.get() + u32::from(answer.unwrap().method == "bit-rows"));
    });
    assert!(by_bits.get() > 10, "{by_bits:?}");
}

#[test]
fn yama_nim_is_lost_where_the_heaps_differ_by_at_most_one() {
    let yama = game("rule(x,y: (x-k,y+1) for k in 2..x; (x+1,y-k) for k in 2..y)");
    let square = Selection::new(&yama, &axes("0..2000 0..2000"));
    let claim = "outcome == P <=> abs(x - y) <= 1".parse().unwrap();
    assert!(Solver::new().method(Method::Reach).check(&square, &claim).unwrap().holds());
}

/// The definition plays a rule with the same sieves, so it gets one that hides them.
#[test]
#[rustfmt::skip]
fn a_sieve_keeps_the_turns_that_meet_its_condition() {
    let moves = spelt(&[
        &["(x-k, y)", "(x-k, y)", "(x-2*k, y)", "(x-k, y-k)", "(x-k, y/2)", "((x-1)/k, y)"],
        &["for k in"],
        &["1..x", "2..x-1", "3..x:2", "2..x:6", "1..2*x", "1..3000", "x/2..x", "1..y"],
        &["if", "if", "if k < x and", "if 100/x > 1 and"],
        &["x % @ == 0", "0 == (x+y) % @", "not (x-9) % @", "(60/y) % @ == 0", "gcd(x, @) == 1", "gcd(@, 6*y) == 1", "gcd(x*x+1, @) == 1",
          "@ in squares", "@ in fibonacci", "@ in triangular", "@ in cubes"],
        &["", "", "and k != 3", "if x > 0 if k % 4"],
    ]);
    proptest!(seeded(200), |(text in rule("x, y", moves), ranges in spelt(&[&["0..130 0..2", "100..300 3", "0..30 1..24"]]))| {
        let by = |method, turn| table(&Solver::new().method(method), &text.replace('@', turn), &ranges, Quantity::Value);
        let plain = by(Method::Definition, "(k+0)");
        prop_assert_eq!(&by(Method::Definition, "k"), &plain);
        prop_assert_eq!(&by(Method::Automatic, "k"), &plain);
        prop_assert!(by(Method::Reach, "k").ok().is_none_or(|forced| Ok(forced) == plain));
    });
}

/// The definition cuts loops short too, so it gets a variable whose trend is hidden. Some of these fall and then rise, or have a late fault.
#[test]
#[rustfmt::skip]
fn a_loop_is_cut_short_only_where_no_move_is_left() {
    let moves = spelt(&[
        &["(x-@*@, y)", "(x, y-@*@)", "(x-1, y-2**@)", "(x-@*(@+1)/2, y+@%2)", "(x-1, y-@*(3*@-1)/2)", "(x-1-(@-20)*(@-20), y)", "(x-1, min(y, y-@*y-@**3))", "(x-1, y-(1<<@))",
          "(x-1, min(y, y-@*@+20*@))", "(x-1, min(y, y+@*@-20*@))", "(x-1, min(y, y-(@-1)**@))", "(x-1-isqrt(@)*y, y)", "(x-1, y-max(@*@, 400-@*@))", "(x-1, y-min(@*@, 30))", "(x-1, min(y, y-@*@/(-2)-200))",
          "(x-@*@-1, 9/(@-25)+9)", "(x-1, min(y, y-@))", "(x-1, -(@*@-y))"],
        &["for k in"],
        &["1..40", "1..x+y", "0..y", "-9..30", "2..60:3", "y/4..y+20", "x-20..x+20"],
        &["", "", "", "if @ % 3", "if @*@ <= y", "if 2 < @*@ < x+y", "if @*@ > y", "if @*@ + y > 20*@", "if y >= @*@*@ and @ != 2", "if @*@ < y or @ == 30", "if 50/(@-22)"],
    ]);
    proptest!(seeded(150), |(text in rule("x, y", moves), ranges in spelt(&[&["0..6 0..70", "0..60 0..5", "0..20 0..24"]]))| {
        let by = |method, turn| table(&Solver::new().method(method).memory(50_000_000), &text.replace('@', turn), &ranges, Quantity::Value);
        let plain = by(Method::Definition, "(k xor 0)");
        prop_assert_eq!(&by(Method::Definition, "k"), &plain);
        prop_assert!(by(Method::Reach, "k").ok().is_none_or(|forced| Ok(forced) == plain));
    });
}

#[test]
fn a_loop_that_is_cut_short_may_be_of_any_length() {
    let by_default = |text| table(&Solver::new(), text, "0..300", Quantity::Value);
    let expected = by_default("rule(n: n-k for k in {1, 4, 16, 64, 256}; n/3 if n)");
    assert_eq!(by_default("rule(n: n-4**k for k in 0..10^18; n/3 if n)"), expected);
    // The condition keeps the move from a power that is too large to work out.
    let guarded =
        "rule(n: n-4**k for k in 0..4; n-4**k for k in 10^15..10^15+20 if k < 5; n/3 if n)";
    assert_eq!(by_default(guarded), expected);
}

/// The rows are long enough for small values to go by words, and some values are too large for that. Play may leave the ragged axes or not.
#[test]
#[rustfmt::skip]
fn long_rows_and_ragged_axes_agree_with_the_definition() {
    let moves = spelt(&[&[
        "(x-k, min(2*k, x-k)) for k in 1..min(x,y)", "(x-k, min(3*k, x-k)) for k in 1..min(x,2*y)", "(x-k, k) for k in 1..y", "(x-k*y, y) if y > 0 for k in 1..(x-1)/y",
        "(x, y-k*x) if x > 0 for k in 1..(y-1)/x", "(x-k*y, y) for k in 1..x if y > 0", "(x-1, y)", "(x-k, y-1) for k in 1..3", "(x-1, k) for k in 0..y",
        "(x-1, y+1) if y == 77", "(k, min(y, k)) for k in 0..x-1", "(x, y % x) if 0 < x <= y", "(x-1, y-k) for k in 0..y if x > 90",
    ]]);
    let ranges = spelt(&[&["0..70 0..100", "0..100 0..x", "0..100 x", "0..40 x..100", "2..50 2*x-1"]]);
    proptest!(seeded(120), |(text in rule("x, y", moves), ranges in ranges, misere: bool, quantity in spelt(&[&["value", "value", "outcome"]]))| {
        let by = |method| listed(&Solver::new().misere(misere).method(method), &text, &ranges, &quantity);
        let plain = by(Method::Definition);
        prop_assert_eq!(&by(Method::Automatic), &plain);
        prop_assert_eq!(&by(Method::Reach), &plain);
    });
    let by = |method| listed(&Solver::new().method(method), CHOMP, "1..24 0..x 0..y", "value + value(x, y, y/2)");
    assert_eq!(by(Method::Reach), by(Method::Definition));
}

#[test]
#[rustfmt::skip]
fn sorted_positions_serve_every_quantity() {
    let moves = spelt(&[&[
        "(x-1, y, z); (x, y-1, z); (x, y, z-1)", "(x-k, y-k, z-k) for k in 1..x+y+z", "(x-2, y, z) if y+z > 1; (x, y-2, z) if x+z > 1; (x, y, z-2) if x+y > 1",
        "(k, y, z) for k in 0..x-1; (x, k, z) for k in 0..y-1; (x, y, k) for k in 0..z-1", "(x-1, y-1, z); (x, y-1, z-1); (x-1, y, z-1)", "(x-3, y, z)",
    ]]);
    proptest!(seeded(60), |(text in rule("x, y, z", moves), misere: bool, quantity in spelt(&[&["value", "outcome", "remoteness", "depth"]]))| {
        let by = |method| listed(&Solver::new().misere(misere).method(method), &text, "0..13 x..13 y..13", &quantity);
        prop_assert_eq!(by(Method::Automatic), by(Method::Definition));
    });
    // The box around these would take 74 GB.
    let sorted = axes("0..10 a..10 b..10 c..10 d..10 e..10 f..10 g..10 h..10 i..10");
    let lost = Selection::new(&game("slow(10,9)"), &sorted).meeting("remoteness % 2 == 0".parse().unwrap());
    assert_eq!(Solver::new().memory(100_000_000).count(&lost, None).unwrap().count, 89433);
}

/// No heap of these games is only lowered, so their rows are skewed.
#[test]
fn strips_of_skewed_rows_agree_with_the_definition() {
    #[rustfmt::skip]
    let moves = spelt(&[
        &["(x, y-k) for k in 1..y", "(x-k, y) for k in 1..2", "(x-3, y+2)", "(x-k, y+1) for k in 2..x", "(x+1, y-k) for k in 2..y", "(x+k, y-2*k) for k in 1..y"],
        &["", "", "if x > 70", "if x >= y"],
    ]);
    let by_bits = Cell::new(0);
    proptest!(seeded(12), |(moves in prop::collection::vec(moves, 1..3), misere: bool, threads in 1..5usize)| {
        let text = format!("rule(x, y: (x-2, y+1); (x+1, y-3); {})", moves.join("; "));
        let solver = Solver::new().threads(threads.try_into().unwrap()).misere(misere);
        let [plain, forcing] = [Method::Definition, Method::Reach].map(|method| solver.clone().method(method));
        let outcomes = |solver| table(solver, &text, "0..90 2..110", Quantity::Outcome).unwrap();
        prop_assert!(outcomes(&forcing) == outcomes(&plain));
        let answer = forcing.evaluate(&game(&text), &position("90 110"), Quantity::Outcome);
        by_bits.set(by_bits.get() + u32::from(answer.unwrap().method == "bit-rows"));
    });
    assert!(by_bits.get() > 8, "{by_bits:?}");
}

/// The last two moves go far back from so few positions that no sample has one.
#[test]
fn a_count_by_lines_keeps_only_the_rows_that_moves_reach() {
    #[rustfmt::skip]
    let moves = spelt(&[&[
        "(x-1, y/2)", "(x-2, k) for k in 0..y/3", "(x, y-k) for k in 1..min(y, 1 + x % 5)", "(x-k, y) for k in 1..1 + y % 3", "(x-1, y+1) if y == 40",
        "(x-9, y) if x == 77", "(k, y) for k in 0..x-1 if x == 120 and y == 3",
    ]]);
    proptest!(seeded(60), |(moves in prop::collection::vec(moves, 1..4), misere: bool, ranges in spelt(&[&["0..130 0..140", "100..125 7..150"]]))| {
        let text = format!("rule(x, y: (x, y - 1 - x % 2); {})", moves.join("; "));
        let lost = |method| Solver::new().misere(misere).method(method).summary(&game(&text), &axes(&ranges), Quantity::Outcome).unwrap().zeros;
        prop_assert_eq!(lost(Method::Reach), lost(Method::Definition));
    });

    let game = game("rule(x, y: (x-1, k) for k in 0..y if x % 3 > 0; (x, y-k) for k in 1..y)");
    let square = axes("0..9999 0..9999");
    let solver = Solver::new().method(Method::Reach).threads(1.try_into().unwrap());
    let small = solver.clone().memory(4_000_000);
    let lost = small.summary(&game, &square, Quantity::Outcome).unwrap().zeros;
    // Only (x, 0) can be P, and it is unless a move leads to a P-position of the row before.
    assert_eq!(lost, (0..10_000).filter(|x| x % 3 != 1).count() as u64);
    assert!(small.table(&game, &square, Quantity::Outcome).is_err());
}

/// The heap along the rows is divided, so each class of its sizes is a strand.
#[test]
fn strands_agree_with_the_definition() {
    #[rustfmt::skip]
    let moves = spelt(&[
        &["(x, y-k) for k in 1..y/2", "(x-1, y/2)", "(x-1, y - y % 3)", "(x-k, y) for k in 1..x if y % 2", "(x-k, y-k) for k in 1..y/3", "(x-2, k) for k in y/4..y/2",
          "(x, y-1-y%4)", "(x-k, y/2) for k in 1..x", "(x-1, y + y % 2)", "(x-1, y-k) for k in 0..2", "(x-1, y-2*k) for k in 0..y/5", "(x-1, 60/(y%7))",
          "(x-1, min(5*(y/2), 90))"],
        &["", "", "", "if x > 3", "if y % 3 != 1"],
    ]);
    let ranges = spelt(&[&["0..20 0..90", "3..12 40..150", "0..30 x..70", "0..25 0..3*x"]]);
    let quantities = spelt(&[&["outcome", "value"]]);
    proptest!(seeded(200), |(text in rule("x, y", moves), ranges in ranges, misere: bool, threads in 1..5usize, quantity in quantities)| {
        let solver = Solver::new().misere(misere).threads(threads.try_into().unwrap());
        let by = |method| listed(&solver.clone().method(method), &text, &ranges, &quantity);
        prop_assert_eq!(by(Method::Reach), by(Method::Definition));
    });
}

/// The first two moves raise each other's heap, so no order of the heaps will do. Some of the others need weights, or raise every sum.
#[test]
#[rustfmt::skip]
fn tokens_that_pass_back_and_forth_agree_with_the_definition() {
    let forth = spelt(&[&["(x-k, y+1) for k in 2..x", "(x-2*k, y+k) for k in 1..x", "(x-k, y+k) for k in 1..x", "(x-3, y+1)", "(x-k, y+k/2) for k in 1..x", "(x-1, y+2)"]]);
    let back = spelt(&[&["(x+1, y-k) for k in 3..y", "(x+k, y-3*k) for k in 1..y", "(x+1, y-k*k) for k in 2..y", "(x+y/4, y/5) if y", "(x+1, y-k) for k in 3..y if y % k == 0"]]);
    let further = spelt(&[&["", "", "; (x-k, y) for k in 1..x", "; (x/2, y/3) if x+y", "; (x, y-k) for k in 1..y if x % 2", "; (x-1, y + 0/(y-49))", "; (x+30, y-1) if x == 5 and y == 17"]]);
    let ranges = spelt(&[&["0..30 0..34", "5..20 10..40", "0..25 x..30", "0..3 0..60"]]);
    let by_lines = Cell::new(0);
    proptest!(seeded(120), |(forth in forth, back in back, further in further, ranges in ranges, misere: bool, threads in 1..4usize, quantity in spelt(&[&["value", "value", "outcome"]]))| {
        let text = format!("rule(x, y: {forth}; {back}{further})");
        let solver = Solver::new().misere(misere).threads(threads.try_into().unwrap());
        let by = |method| listed(&solver.clone().method(method), &text, &ranges, &quantity);
        let plain = by(Method::Definition);
        prop_assert_eq!(&by(Method::Automatic), &plain);
        prop_assert!(by(Method::Reach).ok().is_none_or(|forced| Ok(forced) == plain));
        let answer = solver.method(Method::Reach).evaluate(&game(&text), &position("20 21"), Quantity::Value);
        by_lines.set(by_lines.get() + u32::from(answer.is_ok_and(|answer| answer.method == "lines")));
    });
    assert!(by_lines.get() > 60, "{by_lines:?}");
}

#[test]
fn other_games_that_raise_heaps_are_solved_by_lines() {
    let cases = [
        ("vectors((2,-1)*, (-1,2)*, (1,0)*)", "0..25 0..30"),
        ("vectors((2,-1,0)*, (0,2,-1), (-1,0,2)*)", "0..9 0..8 0..10"),
        ("pass(vectors((1,-2)*, (-1,3)))", "0..12 0..14 0..1"),
        (
            "rule(x, y: (x-k, y+1) for k in 2..x; (x+1, y-k) for k in 2..y; [(x-2, 1), (1, y-3)])",
            "0..7 0..8",
        ),
    ];
    for (text, ranges) in cases {
        let by =
            |method| table(&Solver::new().method(method), text, ranges, Quantity::Value).unwrap();
        assert_eq!(by(Method::Reach), by(Method::Definition), "{text}");
    }
    // The box below it is thin, but play fills a triangle.
    let (game, from) = (game("vectors((2,-1), (-1,2), (1,0))"), position("1500 3"));
    assert_eq!(Solver::new().evaluate(&game, &from, Quantity::Value).unwrap().method, "lines");
}
