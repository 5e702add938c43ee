//! Codes whose moves may leave three heaps. `games.rs` has them in every compound and command.

use std::collections::BTreeMap;
use std::ops::Range;

use grundy::{Game, Quantity, Solver, Target};
use grundy_plain::definition::Rules;
use grundy_plain::heaps::plain_code;
use itertools::Itertools;
use num_bigint::BigUint;
use proptest::prelude::*;

use crate::heaps::{assert_proofs_hold, period};
use crate::periods::numbers;
use crate::{game, position, seeded, values};

fn plain_values(code: &Rules, count: usize) -> Vec<u64> {
    let Rules::Octal(digits) = code else { panic!("{code} is no code") };
    plain_code(digits, count)
}

fn assert_moves_and_gaps(rules: &Rules, size: u64, targets: Range<u64>) {
    let game = game(&rules.to_string());
    let values = plain_values(rules, size as usize);
    let mut by_value: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    for pieces in rules.leaves(size) {
        let value = pieces.iter().fold(0, |xor, &piece| xor ^ values[piece as usize]);
        let option = match pieces.iter().filter(|&&piece| piece > 0).collect_vec()[..] {
            [] | [_] => pieces.iter().sum::<u64>().to_string(),
            ref live => format!("[{}]", live.iter().join(",")),
        };
        by_value.entry(value).or_default().push(option);
    }
    for target in targets {
        let moves = Solver::new().moves(&game, &[size].into(), Target::Value(target.into()));
        let options = moves.unwrap().map(|option| option.unwrap().to_string()).sorted();
        let expected = by_value.get(&target).into_iter().flatten().cloned().sorted();
        assert!(options.eq(expected), "{rules} from {size} to {target}");
    }
    let gaps = Solver::new().gaps(&game, &[size].into()).unwrap().take(20).map(Result::unwrap);
    let expected = (0..).filter(|value| !by_value.contains_key(value)).take(20);
    assert!(gaps.eq(expected.map(BigUint::from)), "{rules} at {size}");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_codes(rules in Rules::hexadecimal(), size in 50..90u64, value in 0..12u64) {
        let text = rules.to_string();
        prop_assert!(values(&Solver::new(), &text, "0..299") == plain_values(&rules, 300));
        assert_moves_and_gaps(&rules, size, value..value + 1);
    }
}

/// The codes of two digits whose period is soon proved.
fn periodic_codes() -> Vec<Rules> {
    let soon = Solver::new().period_limit(70.try_into().unwrap());
    let codes = (0..256).map(|code| vec![0, code / 16, code % 16]);
    let periodic: Vec<_> = codes
        .filter(|digits| digits[1] | digits[2] >= 8)
        .map(Rules::Octal)
        .filter(|rules| period(&soon, &rules.to_string(), "0..", Quantity::Value).proved)
        .collect();
    assert!(periodic.len() > 5);
    periodic
}

#[test]
fn periods_without_a_saltus_are_proved() {
    for rules in periodic_codes() {
        assert!(assert_proofs_hold(&rules.to_string(), "", |count| plain_values(&rules, count)));
    }
}

#[test]
fn a_period_gives_every_move_to_a_value() {
    for rules in periodic_codes() {
        for size in [65, 66, 67, 131] {
            assert_moves_and_gaps(&rules, size, 0..4);
        }
    }
}

#[test]
fn a_far_heap_has_moves_and_gaps() {
    let solver = Solver::new();
    let far = position("10^30");
    for rules in periodic_codes() {
        let game = game(&rules.to_string());
        let value = solver.value(&game, &far).unwrap();
        let gaps: Vec<_> = solver.gaps(&game, &far).unwrap().take(9).map(Result::unwrap).collect();
        assert_eq!(gaps[0], value);
        for target in (0..8u8).map(BigUint::from) {
            let moves = solver.moves(&game, &far, Target::Value(target.clone())).unwrap();
            let options: Vec<_> = moves.take(12).map(Result::unwrap).collect();
            assert_eq!(options.is_empty(), gaps.contains(&target), "{rules}");
            for option in options {
                assert_eq!(solver.value(&game, &option).unwrap(), target);
                assert_eq!(solver.objection(&game, &far, &option).unwrap(), None);
            }
        }
    }
}

/// In .f6 a published pattern of period 43 breaks at heap 1929.
#[test]
fn a_saltus_is_only_observed() {
    let solver = Solver::new().period_limit(2600.try_into().unwrap());
    let cases = [
        ("octal(.28)", Some((1, 53, 16)), 303),
        ("octal(.3f)", Some((0, 6, 3)), 499),
        ("octal(.F6)", None, 560),
    ];
    for (text, expected, value) in cases {
        let row = period(&solver, text, "0..", Quantity::Value);
        assert_eq!((numbers(&row), row.proved), (expected, false), "{text}");
        assert_eq!(values(&solver, text, "1000"), [value]);
    }
    assert_eq!(values(&solver, "octal(.f6)", "1929"), [326]);
    assert_eq!(Game::octal(&[12, 3, 15]).unwrap(), game("octal(c.3f)"));
}
