//! Gaps against the oracle's options.

use grundy::{BigUint, Game, Method, Solver};
use grundy_plain::oracle::{Oracle, Tree};
use proptest::prelude::*;

use crate::{number, position, seeded};

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn gaps_are_the_numbers_that_no_option_has((tree, bounds) in Tree::arbitrary()) {
        let oracle = Oracle::new(&tree, &bounds);
        let sizes: Vec<_> = bounds.iter().map(|bound| bound - 1).collect();
        let values: Vec<_> = oracle.options(&tree, &sizes).iter().map(|option| oracle.value(option)).collect();
        let expected: Vec<_> = (0..300).filter(|number| !values.contains(number)).map(BigUint::from).collect();
        for method in [Method::Automatic, Method::Definition] {
            let gaps = Solver::new().method(method).gaps(&tree.game(), &sizes.iter().copied().collect()).unwrap();
            prop_assert_eq!(&gaps.take(expected.len()).map(Result::unwrap).collect::<Vec<_>>(), &expected);
        }
    }
}

#[test]
fn blocks_of_values_join_up() {
    for (game, heaps) in [("aux", "2 260 300"), ("aux + nim", "1 140 150 70")] {
        let [quick, plain] = [true, false].map(|shortcuts| {
            let gaps =
                Solver::new().shortcuts(shortcuts).gaps(&game.parse().unwrap(), &position(heaps));
            gaps.unwrap().take(400).map(Result::unwrap).collect::<Vec<_>>()
        });
        assert_eq!(quick, plain);
    }
}

#[test]
fn far_gaps() {
    let cases = [
        (Game::nim(), "5 6", "10^30", "10^30+6"),
        (Game::nim(), "2^9999 2^9999", "2^9999", "2^9999-1"),
        (Game::nim(), "2^9999 2^9999", "2^9999+1", "2^10000"),
        (Game::aux(), "1 2^80+5 2^80+6", "3", "13"),
        (Game::aux(), "1 24 10^18", "10^30", "10^30+10^18+24"),
    ];
    for (game, heaps, j, gap) in cases {
        let mut gaps = Solver::new().gaps(&game, &position(heaps)).unwrap();
        assert!(gaps.get(&number(j)).unwrap() == number(gap), "{heaps}");
    }
}
