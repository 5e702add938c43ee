//! Rules of several heaps that split, and the periods that the test of Guy and Smith proves of rules.

use std::cell::Cell;
use std::collections::BTreeSet;

use grundy::{Failure, Game, Method, Options, Position, Quantity, Rules, Solver, Target};
use proptest::prelude::*;

use crate::recognition::spelt;
use crate::{axes, cells, game, position, seeded, values};

const STAR_KAYLES: &str = "rule(j, l: (r, l) for r in 0..j-1; [(r, 0), (0, l-1)] for r in 0..j; [(j, i), (0, l-t-i)] for t in 1..2 for i in 0..l-t)";
const TURNING_CORNERS: &str = "rule(x,y: [(a,y),(x,b),(a,b)] for a in 0..x-1 for b in 0..y-1)";

/// By its recursion on Fermat powers of two, for factors below 2^`bits`.
fn nim_product(x: u64, y: u64, bits: u32) -> u64 {
    if bits == 1 {
        return x & y;
    }
    let half = bits / 2;
    let low = (1 << half) - 1;
    let highs = nim_product(x >> half, y >> half, half);
    let lows = nim_product(x & low, y & low, half);
    let sums = nim_product(x >> half ^ x & low, y >> half ^ y & low, half);
    (sums ^ lows) << half ^ lows ^ nim_product(highs, 1 << (half - 1), half)
}

fn options(solver: &Solver, game: &Game, from: &Position, target: Target) -> BTreeSet<String> {
    solver.moves(game, from, target).unwrap().map(|option| option.unwrap().to_string()).collect()
}

#[test]
fn turning_corners_has_the_nim_product() {
    let products: Vec<_> = (0..40 * 70).map(|cell| nim_product(cell / 70, cell % 70, 8)).collect();
    assert_eq!(values(&Solver::new(), TURNING_CORNERS, "0..39 0..69"), products);
}

#[test]
fn star_kayles_has_period_twelve() {
    let rows =
        Solver::new().periods(&game(STAR_KAYLES), &axes("0..5 0.."), Quantity::Value).unwrap();
    for (row, preperiod) in rows.into_iter().zip([71u32, 70, 152, 141, 142, 286]) {
        let found = row.found.unwrap();
        assert_eq!(
            (found.preperiod, found.period, row.proved),
            (preperiod.into(), 12u8.into(), true)
        );
    }
    let value = |heaps| Solver::new().value(&game(STAR_KAYLES), &position(heaps)).unwrap();
    assert_eq!(value("5 12*10^30+7"), value("5 607"));
}

#[test]
fn pieces_are_positions_in_every_compound_and_convention() {
    for (text, ranges) in [
        (STAR_KAYLES.to_string(), "0..2 0..7"),
        (format!("nim | {STAR_KAYLES}"), "0..2 0..2 0..5"),
        (format!("pass({STAR_KAYLES})"), "0..2 0..5 0..1"),
        (format!("{TURNING_CORNERS} & sub(1,2)"), "0..2 0..2 0..4"),
    ] {
        for quantity in [Quantity::Value, Quantity::Depth, Quantity::Remoteness] {
            let table = |method| {
                cells(
                    &Solver::new()
                        .method(method)
                        .table(&game(&text), &axes(ranges), quantity.clone())
                        .unwrap(),
                )
            };
            assert_eq!(table(Method::Automatic), table(Method::Definition), "{quantity} of {text}");
        }
    }
    // Without pendant edges it is Kayles.
    for solver in [Solver::new(), Solver::new().misere(true)] {
        let beside = values(&solver, &format!("nim | {STAR_KAYLES}"), "0..2 0 0..12");
        assert_eq!(beside, values(&solver, "nim | kayles", "0..2 0..12"));
    }
}

#[test]
fn every_move_reads_back_and_is_legal() {
    let solver = Solver::new();
    for (text, heaps) in [
        (STAR_KAYLES.to_string(), "[(2,3),(0,4),(0,4)]"),
        (format!("nim + {TURNING_CORNERS} + nim"), "1 2 3 1"),
    ] {
        let game = game(&text);
        let from = game.position(heaps).unwrap();
        let all: Vec<_> =
            solver.moves(&game, &from, Target::Any).unwrap().map(Result::unwrap).collect();
        let mut reached = BTreeSet::new();
        for option in &all {
            assert_eq!(&game.position(&option.to_string()).unwrap(), option);
            assert_eq!(solver.objection(&game, &from, option).unwrap(), None, "{option}");
            assert!(solver.objection(&game, option, &from).unwrap().is_some(), "{option}");
            let value = solver.value(&game, option).unwrap();
            assert!(
                options(&solver, &game, &from, Target::Value(value.clone()))
                    .contains(&option.to_string())
            );
            reached.insert(value);
        }
        let mex = (0u32..).find(|&value| !reached.contains(&value.into())).unwrap();
        assert_eq!(solver.value(&game, &from).unwrap(), mex.into());
    }
    let corners = options(&solver, &game(TURNING_CORNERS), &position("1 2"), Target::Any);
    assert_eq!(corners, ["[(0,1),(0,2),(1,1)]", "[(0,2),(1,0)]"].map(String::from).into());
    let misfit = solver.value(&game(STAR_KAYLES), &position("[(1,2),(1,2,3)]")).unwrap_err();
    assert_eq!(misfit.to_string(), "a piece has 3 heaps, but its rule has 2");
}

#[test]
fn a_piece_that_comes_back_is_a_cycle() {
    let endless = game("nim | rule(x, y: [(x, y), (0, 0), (1, 0)] if y > 0; (0, y) if x > 0)");
    let error = Solver::new().value(&endless, &position("1 1 1")).unwrap_err();
    assert!(error.to_string().contains("cycle"), "{error}");
}

#[test]
fn a_game_in_rust_splits_and_names_its_heaps() {
    struct Corners([&'static str; 2]);

    impl Rules for Corners {
        fn options(&self, at: &[u64], options: &mut Options) -> Result<(), Failure> {
            for corner in crate::positions(&[0..at[0], 0..at[1]]) {
                options.push_split(&[&[corner[0], at[1]], &[at[0], corner[1]], &corner])?;
            }
            Ok(())
        }

        fn heap_names(&self) -> Vec<String> {
            self.0.map(String::from).into()
        }
    }

    let of = |names, formula: &str| {
        let game = Game::custom("corners", 2, Corners(names));
        Solver::new().evaluate(&game, &position("4 6"), formula.parse().unwrap()).unwrap().value
    };
    assert_eq!(of(["x", "y"], "value(x, x) + y"), 12.into());
    // A letter keeps its heap, whatever a function calls its own.
    assert_eq!(of(["b", "a"], "a"), 4.into());
}

#[rustfmt::skip]
fn rule_with_kinds() -> impl Strategy<Value = String> {
    let the_move = spelt(&[
        &["(j, l-1)", "(j, l-3)", "(j-1, l)", "(1-j, l-2)", "[(j, l-2), (j-1, l-1)]", "[(0, 3), (j, l-4)]", "(0, 1)", "[]", "(j-1, l+1)",
          "[(j, i), (0, l-1-i)] for i in 0..l-1", "[(j, i), (j, l-2-i)] for i in 0..l", "[(0, i), (j, l-i)] for i in 1..l-1", "(j-1, i) for i in 0..l",
          "[(j, i), (0, l-4-i)] for i in 5..l-9", "(r, l-r) for r in 1..j", "[(j, i), (j, l-2-i)] for i in 0..l:2", "(j, l-i) for i in 1..min(l, 6)"],
        &["if l > 1", "if l > 1", "if l > 1", "if l > 30", "if l > 1 and j == 1", "if 1 < l < 9", "if l > 1 and l != 300", "if l > 1 and l % 5"],
    ]);
    prop::collection::vec(the_move, 1..4).prop_map(|moves| format!("rule(j, l: {})", moves.join("; ")))
}

#[test]
fn proved_periods_of_rules_hold_far_past_their_proofs() {
    const TERMS: usize = 2500;
    let proved = Cell::new(0);
    proptest!(seeded(150), |(text in rule_with_kinds())| {
        let solver = Solver::new().period_limit(1024.try_into().unwrap()).memory(20_000_000);
        let Ok(rows) = solver.periods(&game(&text), &axes("0..2 0.."), Quantity::Value) else { return Ok(()) };
        let table = values(&Solver::new(), &text, &format!("0..2 0..{}", TERMS - 1));
        for (row, values) in rows.iter().zip(table.chunks(TERMS)).filter(|(row, _)| row.proved) {
            let found = row.found.as_ref().unwrap();
            let [from, period]: [usize; 2] = [&found.preperiod, &found.period].map(|number| number.try_into().unwrap());
            let saltus = u64::try_from(&found.saltus).unwrap();
            prop_assert!((from..TERMS - period).all(|n| values[n + period] == values[n] + saltus));
            prop_assert!(from == 0 || values[from - 1 + period] != values[from - 1] + saltus);
            proved.set(proved.get() + 1);
        }
    });
    assert!(proved.get() > 100, "{proved:?}");
}
