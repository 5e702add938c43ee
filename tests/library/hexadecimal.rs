//! Codes whose moves may leave three heaps. `games.rs` has them in every compound and command.

use grundy::{Game, Method, Quantity, Solver, Target};
use proptest::prelude::*;

use crate::definition::Rules;
use crate::heaps::{assert_proofs_hold, period};
use crate::periods::numbers;
use crate::{game, seeded, values};

/// By the definition, with the xor for a split.
fn plain(rules: &Rules, count: usize) -> Vec<u64> {
    let mut values: Vec<u64> = Vec::new();
    for size in 0..count {
        let mut seen = vec![false; 4 * size + 2];
        for pieces in rules.leaves(size as u64) {
            let live = pieces.iter().filter(|&&piece| piece > 0);
            seen[live.fold(0, |xor, &piece| xor ^ values[piece as usize]) as usize] = true;
        }
        values.push(seen.iter().position(|seen| !seen).unwrap() as u64);
    }
    values
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn random_codes(rules in Rules::hexadecimal(), size in 50..90u64, value in 0..12u8) {
        let text = rules.to_string();
        prop_assert!(values(&Solver::new(), &text, "0..299") == plain(&rules, 300));
        let moves = |method| {
            let moves = Solver::new().method(method).moves(&game(&text), &[size].into(), Target::Value(value.into()));
            moves.unwrap().map(Result::unwrap).collect::<Vec<_>>()
        };
        let expected = plain(&rules, 90);
        let has_value = |pieces: &&Vec<u64>| pieces.iter().fold(0, |xor, &piece| xor ^ expected[piece as usize]) == u64::from(value);
        prop_assert_eq!(moves(Method::Automatic).len(), rules.leaves(size).iter().filter(has_value).count());
    }
}

#[test]
fn periods_without_a_saltus_are_proved() {
    let mut proved = 0;
    for digits in (0..256)
        .map(|code| vec![0, code / 16, code % 16])
        .filter(|digits| digits[1] | digits[2] >= 8)
    {
        let rules = Rules::Octal(digits);
        let soon = Solver::new().period_limit(70.try_into().unwrap());
        if period(&soon, &rules.to_string(), "0..", Quantity::Value).proved {
            assert!(assert_proofs_hold(&rules.to_string(), "", |count| plain(&rules, count)));
            proved += 1;
        }
    }
    assert!(proved > 5);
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
