//! Figures that were computed by other programs.

use std::path::Path;

use grundy::{Game, Quantity, Solver, Vectors};

use crate::{axes, cells};

#[test]
fn sums_of_large_tables() {
    let figures: [(_, _, _, u64); 9] = [
        ("aux", "0..255 0..255 0..255", Quantity::Value, 6_278_085_114),
        ("aux", "0..511 0..511 0..511", Quantity::Value, 100_734_184_993),
        ("aux", "0..1023 0..1023 0..1023", Quantity::Value, 1_614_081_604_512),
        ("(nim + nim) | nim", "0..1023 0..1023 0..1023", Quantity::Value, 1_614_081_604_512),
        ("aux", "0..1 0..4095 0..4095", Quantity::Value, 79_925_536_834),
        ("aux", "0..47 0..47 0..47 0..47", Quantity::Value, 477_849_487),
        ("nim", "0..255 0..255", Quantity::Threshold, 961_538),
        ("nim", "0..1023 0..1023", Quantity::Threshold, 57_852_950),
        ("nim", "0..4095 0..4095", Quantity::Threshold, 3_615_053_702),
    ];
    for (game, ranges, quantity, sum) in figures {
        for level in Vectors::available() {
            let summary = Solver::new().vectors(level).summary(
                &game.parse().unwrap(),
                &axes(ranges),
                quantity.clone(),
            );
            assert_eq!(
                summary.unwrap().sum,
                sum.into(),
                "{quantity} of {game} on {ranges} with {level:?}"
            );
        }
    }
}

#[test]
fn the_column_of_five_and_six() {
    let solver = Solver::new();
    assert_eq!(
        cells(&solver.table(&Game::aux(), &axes("0..4 5 6"), Quantity::Value).unwrap()),
        [3, 11, 13, 14, 15]
    );
    assert_eq!(cells(&solver.table(&Game::nim(), &axes("5 6"), Quantity::Threshold).unwrap()), [2]);
}

#[test]
fn nim_sums_match_oeis_a003987() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data/oeis/A003987.txt");
    let Ok(text) = std::fs::read_to_string(path) else {
        // Written past the harness, which hides what a passing test prints.
        return std::io::Write::write_all(
            &mut std::io::stderr(),
            b"skipped: ../shared is absent\n",
        )
        .unwrap();
    };
    let terms: Vec<u64> =
        text.lines().last().unwrap().split(',').map(|term| term.parse().unwrap()).collect();
    let table = Solver::new().table(&Game::nim(), &axes("0..20 0..20"), Quantity::Value).unwrap();
    let antidiagonals = (0..=20).flat_map(|sum| (0..=sum).map(move |x| [x, sum - x]));
    assert!(terms.len() > 90);
    for (index, term) in antidiagonals.zip(terms) {
        assert_eq!(table.get(&index), Some(term.into()));
    }
}
