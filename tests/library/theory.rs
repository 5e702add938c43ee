//! The chained solver against tables that rest on no theorem.

use std::ops::Range;
use std::sync::LazyLock;

use grundy::{Axis, BigUint, ErrorKind, Game, Method, Position, Quantity, Solver, Table, Theorem};
use proptest::prelude::*;

use crate::{axes, axes_of, cells, number, position, positions, seeded};

/// The sweep with its own shortcuts off.
fn plain(ranges: &[Range<u64>]) -> Vec<u64> {
    let solver = Solver::new().method(Method::Sweep).shortcuts(false);
    cells(&solver.table(&Game::aux(), &axes_of(ranges), Quantity::Value).unwrap())
}

fn evaluate(game: &Game, sizes: &[u64], quantity: Quantity) -> u64 {
    let position: Position = sizes.iter().copied().collect();
    Solver::new().evaluate(game, &position, quantity).unwrap().value.try_into().unwrap()
}

#[test]
fn every_position_of_a_small_box() {
    for ranges in [&[0..18, 0..36, 0..70][..], &[0..5, 0..9, 0..9, 0..9]] {
        for (sizes, value) in positions(ranges).iter().zip(plain(ranges)) {
            assert_eq!(evaluate(&Game::aux(), sizes, Quantity::Value), value, "at {sizes:?}");
        }
    }
}

const HEIGHT: u64 = 12;

/// Boxes of Nim heaps, each with its plain values beside every auxiliary heap below the height.
static PLAIN_BOXES: LazyLock<Vec<(Vec<u64>, Table)>> = LazyLock::new(|| {
    let solver = Solver::new().method(Method::Sweep).shortcuts(false);
    let with_values = |ends: Vec<u64>| {
        let axes: Vec<_> = [HEIGHT].iter().chain(&ends).map(|&end| Axis::from(0..end)).collect();
        (ends, solver.table(&Game::aux(), &axes, Quantity::Value).unwrap())
    };
    [vec![2048, 2048], vec![32, 9000], vec![6, 6, 6000]].map(with_values).into()
});

/// The plain values at these Nim heaps, whose order does not matter to the definition.
fn plain_column(heaps: &[u64]) -> Vec<u64> {
    let mut rising = heaps.to_vec();
    rising.sort_unstable();
    let holds = |ends: &[u64]| {
        ends.len() == heaps.len() && rising.iter().zip(ends).all(|(size, end)| size < end)
    };
    let (_, table) = PLAIN_BOXES.iter().find(|(ends, _)| holds(ends)).unwrap();
    let value = |a| table.get(&[&[a], &rising[..]].concat()).unwrap().try_into().unwrap();
    (0..HEIGHT).map(value).collect()
}

/// Nim heaps that share top bits, that are far apart, or neither.
fn nim_heaps() -> impl Strategy<Value = Vec<u64>> {
    prop_oneof![
        (0..64u64, 0..32u64, 0..32u64, 3..6u32)
            .prop_map(|(m, k, l, bit)| vec![(m << bit) + k % (1 << bit), (m << bit) + l]),
        (0..32u64, 4000..9000u64).prop_map(|(b, c)| vec![b, c]),
        (0..6u64, 4000..6000u64, 0..6u64).prop_map(|(b, c, d)| vec![b, c, d]),
        prop::collection::vec(0..400u64, 2),
    ]
    .prop_shuffle()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn values_and_thresholds_of_larger_positions(heaps in nim_heaps()) {
        let column = plain_column(&heaps);
        for (a, &value) in (0..).zip(&column) {
            prop_assert_eq!(evaluate(&Game::aux(), &[&[a], &heaps[..]].concat(), Quantity::Value), value);
        }
        let unsaturated = column.iter().zip(heaps.iter().sum::<u64>()..).filter(|(value, depth)| *value != depth);
        prop_assert_eq!(evaluate(&Game::nim(), &heaps, Quantity::Threshold).min(HEIGHT), unsaturated.count() as u64);
    }
}

#[test]
fn a_far_window_matches_its_copy_near_the_origin() {
    // The shift keeps the bits that matter: the shared top bit, or c mod every period of these rows.
    let cases = [
        ("0..3 2^80..2^80+15 2^80..2^80+15", [0..4, 256..272, 256..272], "0"),
        ("0..3 2^50+37..2^50+50 2^50+20..2^50+70", [0..4, 549..563, 532..583], "0"),
        ("0..4 0..30 96*10^30..96*10^30+99", [0..5, 0..31, 1920..2020], "96*10^30-1920"),
    ];
    for (far, near, rise) in cases {
        let table = Solver::new().table(&Game::aux(), &axes(far), Quantity::Value).unwrap();
        let indices = positions(&table.shape().iter().map(|&length| 0..length).collect::<Vec<_>>());
        let mut sum = BigUint::ZERO;
        for (index, value) in indices.iter().zip(plain(&near)) {
            assert_eq!(table.get(index), Some((number(rise) + value).into()), "{far} at {index:?}");
            sum += number(rise) + value;
        }
        let summary = Solver::new().summary(&Game::aux(), &axes(far), Quantity::Value).unwrap();
        assert_eq!(summary.sum, sum.into());
    }
}

#[test]
fn each_route_reaches_any_size_and_names_its_steps() {
    let cases = [
        ("aux", "1 24 10^18", "10^18+25", "bounds"),
        ("aux", "5 2^9999 2^9999", "5", "minimum"),
        ("aux", "2 2^9999+2^9000+1 2^9000", "2^9999+3", "power-of-two"),
        ("aux", "2^9998-1 2^9999+3 2^9999+2^9998", "2^10000+2^9999+1", "same-length"),
        ("aux", "2^9999 2^9999+5 2^9999+6", "3*2^9999+11", "threshold-same-length saturation"),
        ("aux", "1 2^9999+5 2^9999+6", "11", "shared-top-bit same-length shared-top-bit"),
        ("aux", "3 2^99+7 2^200+2^99+1", "2^200+2^100+11", "odd-heap† saturation"),
        ("aux", "1 5 20", "26", "small-odd-heap saturation"),
        ("aux", "1 2^40+1 2^50+1", "1126999418470403", "threshold-common saturation"),
        ("aux", "1 24 96*10^30+458", "96*10^30+467", "period period"),
        ("aux", "10^9 100 200 300", "10^9+600", "threshold-quarter-square saturation"),
        ("nim | nim | (nim + nim)", "1 1 2^99 2^99", "2", "merge minimum"),
        ("nim | (aux + nim)", "10^9 1 5 6 7", "10^9+19", "threshold-quarter-square saturation"),
        ("aux + nim", "5 2^99 2^99 2^70", "2^70+5", "minimum sum"),
    ];
    for (game, heaps, value, route) in cases {
        let solver = Solver::new().explain(true);
        let answer =
            solver.evaluate(&game.parse().unwrap(), &position(heaps), Quantity::Value).unwrap();
        let names = answer
            .steps
            .iter()
            .map(|step| [step.name, if step.recalled { "†" } else { "" }].concat());
        assert_eq!(names.collect::<Vec<_>>().join(" "), route, "{heaps}");
        assert!(answer.value == number(value).into(), "{heaps}");
    }
}

/// With no memory, everything that theory leaves open is refused.
#[test]
fn the_bounds_in_a_refusal_hold() {
    let ranges = [1..6, 0..48, 0..48];
    let mut refused = 0;
    for (sizes, value) in positions(&ranges).into_iter().zip(plain(&ranges)) {
        let Err(error) = Solver::new().memory(1).value(&Game::aux(), &sizes.into_iter().collect())
        else {
            continue;
        };
        let message = error.to_string();
        let after = |words| {
            message.split(words).nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
        };
        assert_eq!(error.kind(), ErrorKind::TooLarge);
        assert!((after("at least ")..=after("at most ")).contains(&value), "{message}");
        refused += 1;
    }
    assert!(refused > 500);
}

#[test]
fn a_threshold_need_not_be_known_if_the_heap_beside_passes_it() {
    let game = Game::aux();
    let answer =
        Solver::new().evaluate(&game, &position("2^71 2^70+600 2^90+12345"), Quantity::Threshold);
    assert_eq!(answer.unwrap().value, 0.into());
    let table = Solver::new().table(
        &game,
        &[Axis::from(0..4), number("2^80-2").into(), number("2^80-3").into()],
        Quantity::Threshold,
    );
    assert_eq!(cells(&table.unwrap()), [2, 1, 0, 0]);
}

#[test]
fn a_game_of_each_depth_attains_the_quarter_square() {
    for depth in 2..=12u64 {
        let half = depth / 2;
        let rule = format!("rule(n: n-1 if n>{half}; k for k in 0..n-1 if n<={half})");
        let game = rule.parse().unwrap();
        assert_eq!(evaluate(&game, &[depth], Quantity::Threshold), depth * depth / 4);
    }
}

#[test]
fn misere_values_are_those_of_the_definition() {
    let misere = Solver::new().misere(true);
    let boxes = [&[0..4, 0..40, 0..70][..], &[0..12, 0..33, 0..9], &[1..3, 0..3, 0..4, 1..5]];
    for ranges in boxes {
        let values = |solver: Solver| {
            cells(&solver.table(&Game::aux(), &axes_of(ranges), Quantity::Value).unwrap())
        };
        let by_definition = values(misere.clone().method(Method::Definition));
        assert_eq!(values(misere.clone().method(Method::Sweep)), by_definition);
        for (sizes, value) in positions(ranges).into_iter().zip(by_definition).step_by(7) {
            let position = sizes.into_iter().collect();
            assert_eq!(misere.value(&Game::aux(), &position).unwrap(), value.into());
        }
    }
}

#[test]
fn every_theorem_holds_and_is_put_to_the_test() {
    let verdicts = Solver::new().verify(40).unwrap();
    assert_eq!(verdicts.len(), Theorem::all().len());
    for verdict in verdicts {
        let name = verdict.theorem.name();
        assert_eq!(verdict.counterexample, None, "{name}");
        assert!(verdict.cases > 100 || name == "selective-period", "{name}");
    }
}

#[test]
fn a_wrong_statement_of_each_kind_is_caught() {
    let verdicts = grundy::probes::verify_falsehoods(16).unwrap();
    let found: Vec<_> =
        verdicts.into_iter().map(|verdict| verdict.counterexample.unwrap().to_string()).collect();
    assert_eq!(found, ["0 3 3", "1 1 1", "5 6", "1 2", "0 0 1", "1 1", "1 1", "1 0 1", "0 0"]);
}

#[test]
fn only_odd_heap_is_unproved_and_an_answer_names_it() {
    let unproved = Theorem::all().iter().filter(|theorem| !theorem.is_proved());
    assert_eq!(unproved.map(|theorem| theorem.name()).collect::<Vec<_>>(), ["odd-heap"]);
    let solver = Solver::new();
    for (heaps, premises) in [("1 513 2^90+513", &["odd-heap"][..]), ("1 257 2^90+257", &[])] {
        let answer = solver.evaluate(&Game::aux(), &position(heaps), Quantity::Value).unwrap();
        assert_eq!(answer.rests_on, premises);
        assert_eq!(solver.take_premises(), premises);
    }
}
