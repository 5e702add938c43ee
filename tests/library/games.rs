//! Random nested games: every method, quantity and command against the definition.

use std::collections::BTreeSet;

use grundy::{BigUint, ErrorKind, Heap, Method, Position, Quantity, Solver, Target};
use grundy_plain::definition::{Definition, Rules, State, state};
use grundy_plain::tables::assert_table;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::engines::{MACHINES, ranges_below};
use crate::{axes, axes_of, cells, game, positions, seeded, values};

pub fn written(state: &State) -> Position {
    let heap = |pieces: &Vec<u64>| match pieces[..] {
        [] => Heap::Size(BigUint::ZERO),
        [size] => Heap::Size(size.into()),
        _ => Heap::Split(pieces.iter().copied().map(BigUint::from).collect()),
    };
    state.iter().map(heap).collect()
}

/// A game, and a box small enough for the definition.
fn game_and_box() -> impl Strategy<Value = (Rules, Vec<std::ops::Range<u64>>)> {
    Rules::arbitrary().prop_flat_map(|rules| {
        let bounds = vec![[0, 13, 7, 5, 4, 3][rules.heaps()]; rules.heaps()];
        (Just(rules), ranges_below(&bounds))
    })
}

/// Whether a method may not refuse a game. It may take more, as where a game comes apart into simpler ones.
fn must_take(method: Method, rules: &Rules, quantity: &Quantity, misere: bool) -> bool {
    let is_auxiliary = matches!(rules, Rules::Taking("aux", ..)) && !misere;
    match (method, quantity) {
        (Method::Automatic | Method::Definition, _)
        | (_, Quantity::Depth | Quantity::Remoteness) => true,
        (Method::Sweep, _) if is_auxiliary => true,
        (_, Quantity::Threshold) => false,
        _ => rules.heaps() == 1 || method == Method::Reach && rules.has_fixed_moves(),
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn every_quantity_by_every_method((rules, ranges) in game_and_box(), misere in prop::bool::weighted(0.3), machine in any::<Index>()) {
        let game = game(&rules.to_string());
        let positions = positions(&ranges);
        let mut beside_nim = Definition::new(rules.beside_nim(), false);
        let mut definition = Definition::new(rules, misere);
        use Quantity::*;
        for quantity in [Value, Outcome, Remoteness, Depth, Deficit, Threshold].into_iter().take(if misere { 4 } else { 6 }) {
            let expected = positions.iter().map(|position| {
                let known = definition.of(&state(position));
                let is_saturated = |a: &u64| beside_nim.of(&state(&[&[*a], &position[..]].concat())).value == a + known.depth;
                match quantity {
                    Value => known.value,
                    Outcome => known.value.min(1),
                    Remoteness => known.remoteness,
                    Depth => known.depth,
                    Deficit => known.depth - known.value,
                    _ => (0..u64::MAX).find(is_saturated).unwrap(),
                }
            });
            let expected: Vec<_> = expected.collect();
            let ways = [(Method::Automatic, true), (Method::Automatic, false), (Method::Definition, true), (Method::Reach, true), (Method::Sweep, true)];
            for (method, shortcuts) in ways {
                let solver = machine.get(&MACHINES).clone().method(method).shortcuts(shortcuts).misere(misere);
                if let Err(error) = solver.table(&game, &axes_of(&ranges), quantity.clone()) {
                    prop_assert!(!must_take(method, &definition.rules, &quantity, misere), "{quantity} of {game}: {error}");
                    prop_assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains("cannot compute"));
                    continue;
                }
                assert_table(&solver, &game, &ranges, &quantity, &expected);
                for (position, expected) in positions.iter().zip(&expected).rev().step_by(positions.len().div_ceil(3)) {
                    let answer = solver.clone().explain(true).evaluate(&game, &written(&state(position)), quantity.clone());
                    prop_assert_eq!(answer.unwrap().value, (*expected).into(), "{} of {} at {:?} by {:?}", quantity, game, position, solver);
                }
            }
        }
    }

    /// A few moves are played first, so that some heaps have split.
    #[test]
    fn moves_gaps_and_values_in_the_course_of_play(
        (rules, ranges) in game_and_box(),
        played in prop::collection::vec(any::<Index>(), 0..3),
        misere in prop::bool::weighted(0.3),
    ) {
        let game = game(&rules.to_string());
        let mut at = state(&ranges.iter().map(|range| range.end).collect::<Vec<_>>());
        for choice in played {
            let options = Vec::from_iter(rules.options(&at));
            at = if options.is_empty() { at } else { choice.get(&options).clone() };
        }
        let position = written(&at);
        let mut definition = Definition::new(rules.clone(), misere);
        let options: Vec<_> = rules.options(&at).iter().map(|option| (written(option), definition.of(option).value)).collect();
        let reached: BTreeSet<_> = options.iter().map(|(_, value)| *value).collect();
        for method in [Method::Automatic, Method::Definition] {
            let solver = Solver::new().method(method).misere(misere).explain(true);
            prop_assert_eq!(solver.value(&game, &position).unwrap(), definition.of(&at).value.into());
            for value in [None, Some(0), Some(1), Some(2), reached.last().copied()] {
                let moves = solver.moves(&game, &position, value.map_or(Target::Any, |value| Target::Value(value.into())));
                let mut found: Vec<_> = moves.unwrap().map(|option| option.unwrap().to_string()).collect();
                let meeting = options.iter().filter(|option| value.is_none_or(|value| option.1 == value));
                let mut expected: Vec<_> = meeting.map(|option| option.0.to_string()).collect();
                found.sort();
                expected.sort();
                prop_assert_eq!(found, expected, "{} at {} to {:?} by {}", game, position, value, method);
            }
            let gaps: Vec<_> = solver.gaps(&game, &position).unwrap().take(12).map(Result::unwrap).collect();
            let expected = (0u64..).filter(|value| !reached.contains(value)).take(12).map(BigUint::from);
            prop_assert_eq!(gaps, expected.collect::<Vec<_>>(), "{} at {} by {}", game, position, method);
        }
    }
}

/// Boxes with wide sets, long vectors, a sliding window, and many strips for the threads.
#[test]
fn reach_sets_agree_with_the_search_on_large_boxes() {
    let cases = [
        ("moore(4,2)", "3..17 0..9 5..16 0..8"),
        ("exact(3,2)", "0..33 0..20 7..35"),
        ("slow(4,2)", "0..20 0..33 0..20 0..17"),
        ("hypergraph({1,2},{2,3},{3,4},{1})", "0..16 0..17 0..18 0..9"),
        ("circular(5,2)", "0..8 0..9 0..8 0..7 0..8"),
        ("wythoff", "0..150 0..290"),
        ("wythoff", "0..1500 2..9"),
        ("wythoff | sub(2,5)", "0..40 0..50 0..30"),
        ("sub(1,3,9) & (nim | allbut(2))", "0..60 0..31 0..32"),
        ("vectors((1,0,0)*, (0,2,1)*, (3,0,2), (0,0,2)*, (1,1,1)*, (0,5,0))", "0..70 0..65 0..80"),
        ("vectors((1,0)*, (0,1)*, (2,1)*, (1,3))", "0..3200 0..6"),
        ("nim | sub(1,3,4)", "0..5 0..5000"),
    ];
    for (text, ranges) in cases {
        for misere in [false, true] {
            // A rule that has no move leaves the game as it is, but only the search can do it.
            let searched = format!("({text}) then rule(z: z/2 if z)");
            let expected = values(&Solver::new().misere(misere), &searched, &format!("{ranges} 0"));
            for machine in MACHINES.iter() {
                let solver = machine.clone().method(Method::Reach).misere(misere);
                let found =
                    cells(&solver.table(&game(text), &axes(ranges), Quantity::Value).unwrap());
                assert!(found == expected, "{text} on {ranges} by {solver:?}, misère {misere}");
            }
        }
    }
    // With sets this wide, a line is one cell.
    let rule = "rule(x, y: (x, k) for k in 0..y-1; (x-1, y) if isqrt(x); (x-1, y-1); (x-3, y-2))";
    let expected = values(&Solver::new(), rule, "0..130 0..3300");
    for machine in MACHINES.iter() {
        let solver = machine.clone().method(Method::Reach);
        assert!(
            values(&solver, "vectors((0,1)*, (1,0), (1,1), (3,2))", "0..130 0..3300") == expected
        );
    }
}

#[test]
fn the_planner_goes_by_structure() {
    let cases = [
        ("simplicial({1,2},{1,3})", "40 300 800", "sweep"),
        ("simplicial({3,2},{1,3},{2})", "300 800 40", "sweep"),
        ("hypergraph({1},{2},{3},{1,2},{1,3})", "40 300 800", "sweep"),
        ("nim | nim | (nim + nim)", "20 20 300 800", "sweep"),
        ("allbut(10^9) | vectors((1,0)*, (0,1)*)", "5 6 7", "reach"),
        ("moore(1,1) | vectors((1,0)*, (0,1)*)", "40 300 800", "sweep"),
        ("vectors((1,1)*, (0,1)*, (1,0)*)", "3 10^30", "period"),
        ("circular(3,2)", "10^30 10^31 10^32", "theory"),
        ("octal(.303)", "10^30", "period"),
    ];
    for (text, heaps, method) in cases {
        let answer = Solver::new().evaluate(&game(text), &crate::position(heaps), Quantity::Value);
        assert_eq!(answer.unwrap().method, method, "{text}");
    }
}

#[test]
fn the_figures_that_were_found_elsewhere() {
    for (text, heaps, side, figures) in [
        ("moore(4,2)", 4, 40, (190_915_834, 3625)),
        ("circular(6,2)", 6, 16, (677_881_604, 52_024)),
    ] {
        let summary = Solver::new()
            .summary(&game(text), &axes_of(&vec![0..side; heaps]), Quantity::Value)
            .unwrap();
        assert_eq!((summary.sum, summary.zeros), (figures.0.into(), figures.1));
    }
    let beside_kayles = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 8, 7, 10, 5, 3, 8, 11, 10, 7, 6, 10];
    assert_eq!(values(&Solver::new(), "nim | kayles", "1 0..20"), beside_kayles);
    assert_eq!(values(&Solver::new(), "sub(1) | nim", "0..2 1"), [1, 2, 3]);
}

#[test]
fn a_table_may_fix_a_split_heap() {
    let expected = values(&Solver::new(), "nim | (kayles + kayles + kayles)", "0..5 2 4 4");
    assert_eq!(values(&Solver::new(), "nim | kayles", "0..5 [4,2,4]"), expected);
    let error =
        Solver::new().table(&game("wythoff"), &axes("0..5 [2,4]"), Quantity::Value).unwrap_err();
    assert_eq!(error.to_string(), "heap 2 must be a number, but is `[2,4]`");
}
