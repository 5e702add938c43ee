//! Moves against the oracle's options.

use grundy::{Game, Method, Position, Solver, Target};
use proptest::prelude::*;

use crate::oracle::{Oracle, Tree};
use crate::seeded;

fn listed(
    solver: &Solver,
    game: &Game,
    position: &Position,
    target: Target,
    most: usize,
) -> Vec<Position> {
    solver.moves(game, position, target).unwrap().take(most).map(Result::unwrap).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn moves_are_the_options_of_their_value_in_order((tree, bounds) in Tree::arbitrary()) {
        let oracle = Oracle::new(&tree, &bounds);
        let sizes: Vec<_> = bounds.iter().map(|bound| bound - 1).collect();
        let options = oracle.options(&tree, &sizes);
        let values = (0..sizes.iter().sum::<u64>() + 2).map(Some);
        for value in values.chain([None]) {
            let meets = |option: &&Vec<u64>| value.is_none_or(|value| oracle.value(option) == value);
            let expected: Vec<Position> = options.iter().filter(meets).map(|option| option.iter().copied().collect()).collect();
            for method in [Method::Automatic, Method::Definition] {
                let target = value.map_or(Target::Any, |value| Target::Value(value.into()));
                let found = listed(&Solver::new().method(method), &tree.game(), &sizes.iter().copied().collect(), target, usize::MAX);
                prop_assert_eq!(&found, &expected, "to {:?} by {}", value, method);
            }
        }
    }
}

#[test]
fn vast_lists_start_at_once() {
    let cases = [
        ("aux", "10^18 10^18 10^18", Target::Any, ["0 0 10^18", "0 1 10^18"]),
        ("nim | nim", "10^15 10^15", Target::Value(10u64.pow(15).into()), ["0 10^15", "1 10^15-1"]),
    ];
    for (game, position, target, first) in cases {
        let found =
            listed(&Solver::new(), &game.parse().unwrap(), &position.parse().unwrap(), target, 2);
        assert_eq!(found, first.map(|option| option.parse().unwrap()));
    }
}
