//! Whole tables as lists of cells.

use std::ops::Range;

use grundy::{Axis, Game, Quantity, Solver, Table};

pub fn axes_of(ranges: &[Range<u64>]) -> Vec<Axis> {
    ranges.iter().cloned().map(Axis::from).collect()
}

pub fn cells(table: &Table) -> Vec<u64> {
    let window: Vec<_> = table.shape().iter().map(|&length| 0..length).collect();
    let mut cells = vec![0; table.shape().iter().product::<u64>() as usize];
    table.read(&window, &mut cells).unwrap();
    cells
}

/// Every position of a box, last heap fastest.
pub fn positions(ranges: &[Range<u64>]) -> Vec<Vec<u64>> {
    ranges.iter().fold(vec![vec![]], |so_far, range| {
        so_far
            .iter()
            .flat_map(|start| range.clone().map(move |size| [&start[..], &[size]].concat()))
            .collect()
    })
}

/// Both the table and its summary.
pub fn assert_table(
    solver: &Solver,
    game: &Game,
    ranges: &[Range<u64>],
    quantity: &Quantity,
    expected: &[u64],
) {
    let question = format!("{quantity} of {game} on {ranges:?} by {solver:?}");
    let table = solver.table(game, &axes_of(ranges), quantity.clone()).unwrap();
    assert!(cells(&table) == expected, "{question}");
    let summary = solver.summary(game, &axes_of(ranges), quantity.clone()).unwrap();
    let figures =
        [summary.cells.into(), summary.sum, summary.min, summary.max, summary.zeros.into()];
    let min = expected.iter().min().unwrap();
    let max = expected.iter().max().unwrap();
    let zeros = expected.iter().filter(|&&cell| cell == 0).count() as u64;
    assert_eq!(
        figures,
        [expected.len() as u64, expected.iter().sum(), *min, *max, zeros].map(grundy::BigInt::from),
        "{question}"
    );
}
