//! However a question is asked, and whichever quick way that opens, the answer is the definition's.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use grundy::{BigInt, ErrorKind, Method, Position, Quantity, Selection, Solver, Target};
use grundy_plain::definition::{Definition, Rules, state};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{axes, axes_of, cells, game, position, positions, seeded};

fn plain(misere: bool) -> Solver {
    Solver::new().misere(misere).shortcuts(false).method(Method::Definition)
}

fn at(sizes: &[u64]) -> Position {
    sizes.iter().copied().collect()
}

/// Each position of some axes, with its quantity.
fn listed(
    solver: &Solver,
    text: &str,
    ranges: &str,
    quantity: &Quantity,
) -> Vec<(Position, Option<BigInt>)> {
    let mut rows = Vec::new();
    let selection = Selection::new(&game(text), &axes(ranges));
    solver
        .list(&selection, Some(quantity.clone()), None, |position, cell| {
            rows.push((position, cell))
        })
        .unwrap();
    rows
}

#[test]
fn lengths_on_cones_are_those_of_a_search() {
    let cases = [
        ("sub(2,5,7)", "0..3000"),
        ("sub(squares)", "900..1500"),
        ("wythoff", "3..60 0..41"),
        ("aux", "0..9 2..14 0..11"),
        ("exact(3,2)", "0..12 0..9 1..11"),
        ("slow(4,2)", "0..6 0..5 0..7 0..5"),
        ("vectors((1,0)*, (0,2)*, (2,1), (3,5)*)", "0..30 0..50"),
        ("sub(2,3) | wythoff", "0..14 0..9 0..9"),
        ("sub(3,4) & wythoff", "0..20 0..8 0..9"),
        ("wythoff + sub(2,9)", "0..7 0..8 0..21"),
    ];
    for ((text, ranges), misere) in cases.into_iter().cartesian_product([false, true]) {
        for quantity in [Quantity::Depth, Quantity::Remoteness] {
            let table = |solver: Solver| {
                cells(&solver.table(&game(text), &axes(ranges), quantity.clone()).unwrap())
            };
            let expected = table(plain(misere));
            for method in [Method::Automatic, Method::Reach] {
                assert_eq!(
                    table(Solver::new().misere(misere).method(method)),
                    expected,
                    "{text} {quantity} {misere}"
                );
            }
        }
    }
}

#[test]
fn sorted_axes_give_the_values_of_the_cube() {
    let three_heap_wythoff = "vectors((1,0,0)*, (0,1,0)*, (0,0,1)*, (1,1,1)*)";
    let cases = [
        ("slow(5,4)", 5, 7),
        ("slow(6,2)", 6, 4),
        ("slow(4,3)", 4, 12),
        (three_heap_wythoff, 3, 30),
        ("vectors((1,0,0)*, (0,1,0)*, (0,0,1)*, (1,1,0)*, (1,0,1)*, (0,1,1)*)", 3, 26),
        ("vectors((1,1,0)*, (1,0,1)*, (0,1,1)*, (2,0,0), (0,2,0), (0,0,2))", 3, 26),
        // These two are not symmetric.
        ("vectors((1,0,0)*, (0,1,0)*, (0,0,1)*, (1,1,0)*)", 3, 20),
        ("vectors((1,2,0), (0,1,2), (2,0,1))", 3, 20),
    ];
    for ((text, heaps, last), misere) in cases.into_iter().cartesian_product([false, true]) {
        let firsts = ["0", "a", "b", "c", "d", "e"];
        let ranges = firsts[..heaps].iter().map(|first| format!("{first}..{last}")).join(" ");
        let cube = plain(misere)
            .table(&game(text), &axes_of(&vec![0..last + 1; heaps]), Quantity::Value)
            .unwrap();
        for quantity in [Quantity::Value, Quantity::Outcome] {
            let row = |sizes: Vec<u64>| {
                let value = cube.get(&sizes).unwrap();
                (
                    at(&sizes),
                    Some(if quantity == Quantity::Value { value } else { value.min(1.into()) }),
                )
            };
            let expected = (0..=last).combinations_with_replacement(heaps).map(row).collect_vec();
            assert!(
                listed(&Solver::new().misere(misere), text, &ranges, &quantity) == expected,
                "{text} {quantity} {misere}"
            );
        }
    }
}

#[test]
fn moves_that_lower_several_heaps_freely_are_solved_on_sorted_positions() {
    let cases =
        [("moore(6,2)", 6, 5), ("exact(6,2)", 6, 5), ("exact(7,3)", 7, 3), ("moore(5,2)", 5, 13)];
    for ((text, heaps, last), misere) in cases.into_iter().cartesian_product([false, true]) {
        let firsts = ["0", "a", "b", "c", "d", "e", "f"];
        let ranges = firsts[..heaps].iter().map(|first| format!("{first}..{last}")).join(" ");
        let by_reach = Solver::new().misere(misere).method(Method::Reach);
        for quantity in [Quantity::Value, Quantity::Outcome] {
            let is_sorted = Arc::new(AtomicBool::new(false));
            let heard = is_sorted.clone();
            let solver = Solver::new().misere(misere).monitor(move |progress| {
                heard.fetch_or(progress.stage == "solving sorted positions", Ordering::Relaxed);
                ControlFlow::Continue(())
            });
            assert!(
                listed(&solver, text, &ranges, &quantity)
                    == listed(&by_reach, text, &ranges, &quantity),
                "{text} {quantity} {misere}"
            );
            assert!(
                quantity == Quantity::Outcome || is_sorted.load(Ordering::Relaxed),
                "{text} {misere}"
            );
        }
    }
}

#[test]
fn sorted_positions_need_no_room_for_their_cube() {
    let selection =
        Selection::new(&game("slow(6,5)"), &axes("0..20 a..20 b..20 c..20 d..20 e..20"));
    let mut count = 0;
    let zeros = selection.meeting("value == 0 and f <= 4".parse().unwrap());
    Solver::new().memory(30_000_000).list(&zeros, None, None, |_, _| count += 1).unwrap();
    let small =
        listed(&plain(false), "slow(6,5)", "0..4 a..4 b..4 c..4 d..4 e..4", &Quantity::Value);
    assert_eq!(count, small.iter().filter(|(_, value)| *value == Some(0.into())).count());
}

#[test]
fn ragged_axes_skip_no_position() {
    let ranges = "0..13 a..13:2 b+1..2*a+9 0..c-a d..14";
    let mut expected = Vec::new();
    for sizes in positions(&[0..14, 0..14, 0..36, 0..36, 0..15]) {
        let [a, b, c, d, e] = sizes[..] else { unreachable!() };
        if b >= a && (b - a) % 2 == 0 && (b + 1..=2 * a + 9).contains(&c) && d <= c - a && e >= d {
            expected.push((at(&sizes), Some((a ^ b ^ c ^ d ^ e).into())));
        }
    }
    assert!(listed(&Solver::new(), "nim", ranges, &Quantity::Value) == expected);
}

#[test]
fn sparse_axes_agree_with_the_whole_box() {
    let cases = [
        ("aux", "a=0..12 a a"),
        ("nim", "n=0..12 2*n 3*n"),
        ("nim & nim", "n=0..30 2*n+1"),
        ("nim | nim", "n=0..30 3*n"),
        ("nim then sub(2,3)", "0..30:3 0..30:4"),
        ("sub(3,5) + nim", "n=0..30 2*n"),
        ("sub(2,5,7)", "0..5000:97"),
    ];
    for ((text, ranges), misere) in cases.into_iter().cartesian_product([false, true]) {
        for quantity in [Quantity::Value, Quantity::Outcome, Quantity::Depth] {
            let found = listed(&Solver::new().misere(misere), text, ranges, &quantity);
            assert_eq!(
                found,
                listed(&Solver::new().misere(misere).shortcuts(false), text, ranges, &quantity),
                "{text} {quantity} {misere}"
            );
        }
    }
}

#[test]
fn a_long_diagonal_is_that_of_its_cube() {
    let solver = Solver::new();
    let cube = solver.table(&game("aux"), &axes("0..700 0..700 0..700"), Quantity::Value).unwrap();
    let expected = (0..=700).map(|a| (at(&[a; 3]), cube.get(&[a; 3]))).collect_vec();
    assert!(listed(&solver, "aux", "a=0..700 a a", &Quantity::Value) == expected);
}

#[test]
fn a_count_of_zeros_is_the_length_of_their_list() {
    let cases = [
        ("aux", "0..9 1..12 0..7"),
        ("wythoff", "2..40 0..50"),
        ("kayles + sub(2,3)", "0..9 0..20"),
        ("sub(2,5)", "3..500"),
    ];
    for ((text, ranges), misere) in cases.into_iter().cartesian_product([false, true]) {
        for condition in ["value == 0", "outcome == P", "depth == 0", "value == 1"] {
            let zeros =
                Selection::new(&game(text), &axes(ranges)).meeting(condition.parse().unwrap());
            let mut count = 0;
            Solver::new()
                .misere(misere)
                .shortcuts(false)
                .list(&zeros, None, None, |_, _| count += 1)
                .unwrap();
            assert_eq!(
                Solver::new().misere(misere).count(&zeros, None).unwrap().count,
                count,
                "{text} {condition}"
            );
        }
    }
}

#[test]
fn a_long_table_repeats_its_proved_period() {
    for (text, misere) in
        ["sub(2,5,7)", "sub(2,4,7)", "sub(4,9,12)"].into_iter().cartesian_product([false, true])
    {
        let table = |solver: Solver| {
            cells(&solver.table(&game(text), &axes("5..2^20+77"), Quantity::Value).unwrap())
        };
        let solver = Solver::new().misere(misere);
        assert!(table(solver.clone()) == table(solver.method(Method::Definition)), "{text}");
    }
}

#[test]
fn a_summary_of_depths_is_that_of_their_table() {
    for (text, ranges) in ["sub(1)", "sub(2,5)", "sub(7,8)"]
        .into_iter()
        .cartesian_product(["0..0", "0..99", "3..5", "13..700"])
    {
        let summary =
            |solver: Solver| solver.summary(&game(text), &axes(ranges), Quantity::Depth).unwrap();
        assert_eq!(summary(Solver::new()), summary(plain(false)), "{text} {ranges}");
    }
}

#[test]
fn tables_of_gaps_agree_with_single_positions() {
    let cases = [
        ("wythoff", [0..14, 0..17]),
        ("kayles + nim", [0..9, 0..6]),
        ("nim | sub(2,3)", [2..9, 0..15]),
    ];
    for ((text, ranges), misere) in cases.into_iter().cartesian_product([false, true]) {
        for formula in ["gap(1)", "gap(3)", "gap(a + 40)", "reaches(0)", "reaches(b)"] {
            let quantity: Quantity = formula.parse().unwrap();
            let table = Solver::new().misere(misere).table(
                &game(text),
                &axes_of(&ranges),
                quantity.clone(),
            );
            let alone = |sizes: &Vec<u64>| {
                u64::try_from(
                    plain(misere)
                        .evaluate(&game(text), &at(sizes), quantity.clone())
                        .unwrap()
                        .value,
                )
                .unwrap()
            };
            assert_eq!(
                cells(&table.unwrap()),
                positions(&ranges).iter().map(alone).collect_vec(),
                "{text} {formula} {misere}"
            );
        }
    }
}

#[test]
fn a_batch_of_many_positions_agrees_with_their_table() {
    let cases = [
        ("aux", vec![0..60; 3]),
        ("wythoff", vec![0..150; 2]),
        ("octal(.007)", vec![0..3000; 1]),
        ("nim | kayles", vec![0..4, 0..25]),
        ("wythoff + octal(.6) + moore(4,2)", vec![0..40, 0..40, 0..900, 0..3, 0..4, 0..5, 0..6]),
    ];
    for ((text, ranges), looks_ahead) in cases.into_iter().cartesian_product([false, true]) {
        let game = game(text);
        let table = Solver::new().table(&game, &axes_of(&ranges), Quantity::Value).unwrap();
        let mut random = fastrand::Rng::with_seed(1802);
        let draw = |_| ranges.iter().map(|range| random.u64(range.clone())).collect_vec();
        let drawn = (0..1500).map(draw).collect_vec();
        let answered = Solver::new().batch(|batch| {
            if looks_ahead {
                // It may be told of positions that never come, and not of others that do.
                let mut expected = drawn[100..].iter().map(|sizes| at(sizes)).collect_vec();
                expected.push(position("10^30 1 1 1 1"));
                batch.expect(&game, &expected, &[Quantity::Value, Quantity::Depth])?;
            }
            drawn.iter().try_for_each(|sizes| {
                let answer = batch.evaluate(&game, &at(sizes), Quantity::Value)?;
                assert_eq!(Some(answer.value), table.get(sizes), "{text} {sizes:?}");
                Ok::<_, grundy::Error>(())
            })
        });
        answered.unwrap();
    }
}

#[test]
fn the_outcome_of_a_large_position_is_that_of_its_value() {
    for (text, misere) in ["vectors((1,0)*, (0,2)*, (2,1))", "sub(squares) | nim"]
        .into_iter()
        .cartesian_product([false, true])
    {
        let solver = Solver::new().misere(misere);
        let zeros = solver.table(&game(text), &axes("600..603 512..530"), Quantity::Value).unwrap();
        for index in positions(&[0..4, 0..6]) {
            let outcome = solver.evaluate(
                &game(text),
                &at(&[600 + index[0], 512 + index[1]]),
                Quantity::Outcome,
            );
            assert_eq!(
                outcome.unwrap().value,
                zeros.get(&index).unwrap().min(1.into()),
                "{text} {index:?}"
            );
        }
    }
}

#[test]
fn winning_moves_of_moores_nim_are_its_options_of_value_0() {
    for (text, start) in [
        ("moore(3,2)", "90 77 101"),
        ("moore(4,2)", "50 41 63 38"),
        ("moore(4,3)", "17 21 13 19"),
        ("moore(5,3)", "13 9 11 14 12"),
    ] {
        let moves = |solver: Solver| {
            solver
                .moves(&game(text), &position(start), Target::WINNING)
                .unwrap()
                .map(Result::unwrap)
                .collect_vec()
        };
        let found = moves(Solver::new());
        assert!(!found.is_empty());
        assert_eq!(found, moves(Solver::new().method(Method::Reach)), "{text}");
    }
}

#[test]
fn far_positions_with_closed_forms_are_answered() {
    let cases = [
        ("exact(3,2)", "10^18 10^18 0", 10u64.pow(18)),
        ("nim & nim", "10^6 10^7", 10u64.pow(6)),
        ("nim then nim", "1 10^9", 0),
        ("nim then nim", "10^9+1 10^9", 10u64.pow(9) + 1),
    ];
    for (text, heaps, value) in cases {
        assert_eq!(
            Solver::new().evaluate(&game(text), &position(heaps), Quantity::Value).unwrap().value,
            value.into()
        );
    }
}

#[test]
fn as_many_positions_as_partitions_are_refused_with_an_estimate() {
    for (text, heaps, misere) in [("kayles", "1000", true), ("nim | kayles", "1 1000", false)] {
        let error = Solver::new()
            .misere(misere)
            .evaluate(&game(text), &position(heaps), Quantity::Value)
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!(error.estimate().is_some(), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_batch_answers_any_games_in_turn(
        games in prop::collection::vec(Rules::arbitrary(), 1..3),
        heaps in prop::collection::vec(prop::collection::vec(0..3u64, 8), 12),
        quantity in select(vec![Quantity::Value, Quantity::Depth, Quantity::Remoteness]),
        misere: bool,
    ) {
        let mut definitions = games.iter().map(|rules| Definition::new(rules.clone(), misere)).collect_vec();
        let answered = Solver::new().misere(misere).batch(|batch| {
            for (turn, sizes) in heaps.iter().enumerate() {
                let definition = &mut definitions[turn % games.len()];
                let sizes = &sizes[..definition.rules.heaps()];
                let known = definition.of(&state(sizes));
                let expected = match quantity {
                    Quantity::Value => known.value,
                    Quantity::Depth => known.depth,
                    _ => known.remoteness,
                };
                let answer = batch.evaluate(&game(&definition.rules.to_string()), &at(sizes), quantity.clone())?;
                assert_eq!(answer.value, expected.into());
            }
            Ok::<_, grundy::Error>(())
        });
        answered.unwrap();
    }
}
