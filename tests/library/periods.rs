//! Periods against long tables.

use grundy::{Game, Method, Periodicity, Quantity, Solver, Vectors};
use grundy_plain::heaps::least_period;

use crate::{axes, cells};

/// The preperiod, period and saltus.
pub fn numbers(row: &Periodicity) -> Option<(usize, usize, i64)> {
    let found = row.found.clone()?;
    Some((
        found.preperiod.try_into().unwrap(),
        found.period.try_into().unwrap(),
        found.saltus.try_into().unwrap(),
    ))
}

#[test]
fn the_rows_that_were_found_elsewhere() {
    let rows = Solver::new().periods(&Game::aux(), &axes("1 0..511 0.."), Quantity::Value).unwrap();
    let known =
        [(5, 15, 1), (6, 15, 8), (10, 110, 16), (24, 410, 96), (34, 1982, 64), (130, 40190, 256)];
    for (b, preperiod, period) in known {
        assert_eq!(numbers(&rows[b]), Some((preperiod, period, period as i64)));
    }
    assert!(rows.iter().all(|row| row.proved));
    let odd_ones = (0..512).filter(|&b| !numbers(&rows[b]).unwrap().1.is_power_of_two());
    assert_eq!(odd_ones.collect::<Vec<_>>(), [24]);
    // This proves small-odd-heap, which is tight at each power of two plus one.
    for b in (1..512usize).step_by(2) {
        let start = (2usize << (2 * b.ilog2())).saturating_sub((4 << b.ilog2()) + 1);
        let (preperiod, period, saltus) = numbers(&rows[b]).unwrap();
        assert!((period, saltus) == (1, 1) && preperiod <= start);
        assert!(preperiod == start || !(b - 1).is_power_of_two());
    }
}

/// The open range stands last in each, or is moved there by the game's spelling.
#[test]
fn a_proved_period_is_the_least_and_holds_far_past_its_proof() {
    let cases = [
        ("aux", "0..9 0..40", 0, 12_000),
        ("aux", "1 24", 400, 3000),
        ("aux", "1 24", 1000, 3000),
        ("aux", "1..2 0..6 0..9", 0, 3000),
        ("nim", "0..20 3", 9, 600),
        ("(nim + nim) | nim", "0..20 0..40", 2, 200),
        ("((nim + nim) | (nim + nim)) | nim", "0..3 2 0..3 1", 0, 60),
        ("nim | (nim + (nim | nim))", "1..2 0..12 0..5", 0, 2000),
    ];
    for (game, fixed, first, length) in cases {
        let game: Game = game.parse().unwrap();
        let plain = Solver::new().method(Method::Reach).shortcuts(false);
        let closed = axes(&format!("{fixed} {first}..{}", first + length - 1));
        for quantity in [Quantity::Value, Quantity::Outcome] {
            let terms = cells(&plain.table(&game, &closed, quantity.clone()).unwrap());
            let shifted = |(preperiod, period, saltus)| (preperiod + first, period, saltus);
            let expected: Vec<_> =
                terms.chunks(length).map(|row| least_period(row).map(shifted)).collect();
            for level in Vectors::available() {
                let open = axes(&format!("{fixed} {first}.."));
                let rows =
                    Solver::new().vectors(level).periods(&game, &open, quantity.clone()).unwrap();
                assert!(rows.iter().all(|row| row.proved), "{game} {fixed}");
                assert_eq!(
                    rows.iter().map(numbers).collect::<Vec<_>>(),
                    expected,
                    "{quantity} of {game} {fixed}"
                );
            }
        }
    }
}

#[test]
fn either_nim_heap_may_be_open() {
    let rows = Solver::new().periods(&Game::aux(), &axes("1 0.. 24"), Quantity::Value).unwrap();
    assert_eq!((numbers(&rows[0]), rows[0].proved), (Some((410, 96, 96)), true));
}

#[test]
fn without_a_proof_a_period_is_only_observed() {
    let cases = [
        (Method::Automatic, "1 24 0..", Quantity::Deficit, 1000u64, Some((410, 96, 0))),
        (Method::Automatic, "1 24 0..", Quantity::Deficit, 800, None),
        (Method::Automatic, "1 6 0..", Quantity::Value, 60, Some((15, 8, 8))),
        (Method::Automatic, "1 6 0..", Quantity::Value, 38, None),
        (Method::Definition, "1 20.. 6", Quantity::Value, 200, Some((20, 8, 8))),
    ];
    for (method, ranges, quantity, limit, expected) in cases {
        let rows = Solver::new().method(method).period_limit(limit.try_into().unwrap()).periods(
            &Game::aux(),
            &axes(ranges),
            quantity,
        );
        let row = &rows.unwrap()[0];
        assert_eq!((numbers(row), row.proved, row.searched), (expected, false, limit), "{ranges}");
    }
}

#[test]
fn a_survey_needs_far_less_memory_than_its_rows() {
    let rows = Solver::new().memory(1_500_000).periods(
        &Game::aux(),
        &axes("1 0..130 0.."),
        Quantity::Value,
    );
    assert!(rows.unwrap()[130].searched > 40_190);
}
