//! The genus, against the definition and published figures.

use grundy::{BigUint, Position, Solver};
use grundy_plain::definition::{Definition, NIM, Rules, state};
use proptest::prelude::*;

use crate::{game, position, seeded, shared};

/// So many exponents are compared. Those past the end of the list must alternate.
const EXPONENTS: usize = 7;

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn the_exponents_are_misere_values_beside_heaps_of_two(
        rules in prop_oneof![Rules::arbitrary().prop_filter("few heaps", |rules| rules.heaps() <= 3), Rules::octal()],
        seeds in prop::collection::vec(0..100u64, 3),
    ) {
        let end = [14, 6, 4][rules.heaps() - 1];
        let sizes: Vec<_> = seeds[..rules.heaps()].iter().map(|seed| seed % end).collect();
        let genus = Solver::new().genus(&game(&rules.to_string()), &sizes.iter().copied().collect()).unwrap();
        prop_assert_eq!(&genus.value, &Definition::new(rules.clone(), false).of(&state(&sizes)).value.into());

        let mut beside = Definition::new(Rules::Compound("+", rules.into(), NIM.into()), true);
        let mut exponents = genus.exponents.clone();
        prop_assert!(exponents.len() == 2 || exponents[exponents.len() - 3] != exponents[exponents.len() - 1]);
        while exponents.len() < EXPONENTS {
            exponents.push(exponents[exponents.len() - 2].clone());
        }
        for (twos, exponent) in exponents.into_iter().enumerate() {
            let value = beside.of(&[state(&sizes), vec![vec![2; twos]]].concat()).value;
            prop_assert_eq!(exponent, BigUint::from(value));
        }
    }
}

#[test]
fn the_published_genera_come_out() {
    let Some(lines) = shared::lines("misere_genus.txt") else { return };
    assert!(!lines.is_empty());
    for line in lines {
        let (name, expected) = line.split_once(' ').unwrap();
        let heaps: Vec<Position> =
            (0..expected.split(' ').count() as u64).map(|heap| [heap].into()).collect();
        let genera = Solver::new().genera(&game(name), &heaps).unwrap();
        assert_eq!(genera.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "), expected);
    }
}

#[test]
fn nim_has_a_closed_form_and_long_exponents_have_commas() {
    let genus = |solver: Solver, typed: &str| {
        solver.genus(&game("nim"), &position(typed)).unwrap().to_string()
    };
    for typed in ["0", "1", "1 1", "1 1 1", "2 2", "3 2", "9", "7 8 1"] {
        assert_eq!(genus(Solver::new(), typed), genus(Solver::new().shortcuts(false), typed));
    }
    assert_eq!(genus(Solver::new(), "9"), "9^9,11");
    assert_eq!(genus(Solver::new(), "2^70 2^70+1"), "1^13");
}

#[test]
fn positions_that_lie_far_apart_are_solved_one_by_one() {
    let steps = game("vectors((1,0), (0,1), (2,2))");
    let positions = ["10^5 1", "1 10^5", "3 3"].map(position);
    let solver = Solver::new().memory(100_000_000);
    let alone = positions.each_ref().map(|at| solver.genus(&steps, at).unwrap());
    assert_eq!(solver.genera(&steps, &positions).unwrap(), alone);
}
