//! Moves against the oracle's options.

use grundy::{Game, Method, Position, Solver, Target};
use grundy_plain::oracle::{Oracle, Tree};
use proptest::prelude::*;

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

#[test]
fn the_referee_objects_to_just_the_positions_that_are_no_options() {
    let cases = [
        ("aux", "2 2 3"),
        ("kayles | (grundy + nim)", "5 [3,4] 1"),
        ("sub(squares) & allbut(2) & octal(4.17)", "6 4 5"),
        ("(sub(2) & nim) then dawson then nim", "4 1 6 1"),
        ("exact(3,2) + vectors((1,0)*, (0,2), (2,-1)*)", "1 2 2 3 1"),
        ("hypergraph({1,2},{3}) | circular(4,2)", "1 1 1 1 1 1 1"),
        ("rule(n: [] if n == 0; [0, n-2]; n-1) + rule(x, y: (x-1, y+1); (x, y-2))", "3 2 1"),
    ];
    let solver = Solver::new();
    for (text, start) in cases {
        let game: Game = text.parse().unwrap();
        let options = |from: &Position| -> std::collections::HashSet<_> {
            solver.moves(&game, from, Target::Any).unwrap().map(Result::unwrap).collect()
        };
        let mut all = std::collections::HashSet::from([start.parse().unwrap()]);
        for _ in 0..3 {
            all = all.iter().flat_map(&options).chain(all.iter().cloned()).collect();
        }
        for from in &all {
            let legal = options(from);
            for to in &all {
                assert_eq!(
                    solver.objection(&game, from, to).unwrap().is_none(),
                    legal.contains(to),
                    "{text}: {from} to {to}"
                );
            }
        }
    }
}
