//! A toy quantity: the length of the shortest play.

use grundy::{Quantity, Solver};
use grundy_games::expression::Recurrence;

use crate::{axes, cells, game, position};

static SHORTEST: Recurrence = Recurrence {
    name: "shortest",
    of_options: |options, _| options.iter().min().map_or(0, |&moves| u64::from(moves) + 1),
    is_within_depth: false,
    of_sum: Some(|x, y| u64::from(x) + u64::from(y)),
};

#[test]
fn it_has_tables_summaries_and_single_positions_in_any_game() {
    let (solver, shortest) = (Solver::new(), Quantity::Other(&SHORTEST));
    let table =
        |text, ranges| cells(&solver.table(&game(text), &axes(ranges), shortest.clone()).unwrap());
    assert_eq!(table("sub(1,3)", "0..7"), [0, 1, 2, 1, 2, 3, 2, 3]);
    assert_eq!(table("kayles", "0..7"), [0, 1, 1, 2, 2, 3, 3, 4]);
    assert_eq!(table("wythoff", "0..2 0..2"), [0, 1, 1, 1, 1, 2, 1, 2, 1]);
    // The first heap can be emptied together with either of the others.
    let answer = solver.evaluate(&game("aux"), &position("3 4 5"), shortest.clone()).unwrap();
    assert_eq!(answer.value, 2.into());
    let summary = solver.summary(&game("nim"), &axes("0..3 0..3"), shortest).unwrap();
    assert_eq!(summary.sum, 24.into());
}
