//! A list of positions is their sum, in any game. And the best moves of any position.

use grundy::{Heap, Position, Quantity, Solver, Target};
use grundy_plain::definition::{Definition, Rules, state};
use itertools::Itertools;
use proptest::prelude::*;

use crate::games::written;
use crate::{game, seeded};

fn with_positions(count: usize) -> impl Strategy<Value = (Rules, Vec<Vec<u64>>)> {
    Rules::arbitrary().prop_filter("few heaps", |rules| rules.heaps() <= 3).prop_flat_map(
        move |rules| {
            let at = prop::collection::vec(0..[0, 8, 4, 3u64][rules.heaps()], rules.heaps());
            (Just(rules), prop::collection::vec(at, count))
        },
    )
}

fn sum(positions: &[Vec<u64>]) -> Position {
    [Heap::sum(positions.iter().map(|at| at.iter().copied().collect()).collect())]
        .into_iter()
        .collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_list_of_positions_plays_as_the_game_beside_itself((rules, pair) in with_positions(2), misere: bool) {
        let (played, solver) = (game(&rules.to_string()), Solver::new().misere(misere));
        let at = sum(&pair);
        let mut twice = Definition::new(Rules::Compound("+", rules.clone().into(), rules.into()), misere);
        let both = state(&pair.concat());
        let expected = twice.of(&both);
        for (quantity, expected) in [(Quantity::Value, expected.value), (Quantity::Remoteness, expected.remoteness)] {
            prop_assert_eq!(solver.evaluate(&played, &at, quantity).unwrap().value, expected.into(), "{}", at);
        }
        // Each move must be read back as it is written, and be legal.
        let mut values = Vec::new();
        for option in solver.moves(&played, &at, Target::Any).unwrap() {
            let option: Position = option.unwrap().to_string().parse().unwrap();
            prop_assert_eq!(solver.objection(&played, &at, &option).unwrap(), None, "{} to {}", at, option);
            values.push(u64::try_from(solver.value(&played, &option).unwrap()).unwrap());
        }
        let expected = twice.rules.options(&both).into_iter().map(|option| twice.of(&option).value);
        prop_assert_eq!(values.into_iter().sorted().dedup().collect_vec(), expected.sorted().dedup().collect_vec());
        prop_assert!(solver.objection(&played, &at, &at).unwrap().is_some());
    }

    #[test]
    fn the_best_moves_are_those_that_lower_the_remoteness_by_one((rules, at) in with_positions(1), misere: bool) {
        let (played, at) = (game(&rules.to_string()), state(&at[0]));
        let mut definition = Definition::new(rules, misere);
        let remoteness = definition.of(&at).remoteness;
        let options = definition.rules.options(&at).into_iter();
        let best = options.filter(|option| definition.of(option).remoteness + 1 == remoteness);
        let expected = best.map(|option| written(&option).to_string()).sorted().dedup().collect_vec();
        let moves = Solver::new().misere(misere).moves(&played, &written(&at), Target::Best).unwrap();
        prop_assert_eq!(moves.map(|option| option.unwrap().to_string()).sorted().collect_vec(), expected);
    }
}
