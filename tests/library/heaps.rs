//! Games of one heap, and their periods.

use std::ops::RangeInclusive;

use grundy::{BigUint, ErrorKind, Method, Periodicity, Quantity, Selection, Solver, Target};
use grundy_plain::definition::Rules;
use grundy_plain::heaps::{
    least_period, lost_in_subtract_a_square, misere_all_but, plain_code, plain_grundy,
    plain_subtraction,
};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::engines::MACHINES;
use crate::periods::numbers;
use crate::{axes, cells, game, number, position, seeded, values};

pub fn period(solver: &Solver, text: &str, ranges: &str, quantity: Quantity) -> Periodicity {
    solver.periods(&game(text), &axes(ranges), quantity).unwrap().remove(0)
}

/// Holds the proved periods of the last, open heap against terms that go far past their proof.
pub fn assert_proofs_hold(text: &str, fixed: &str, terms: impl Fn(usize) -> Vec<u64>) -> bool {
    let solver = Solver::new().period_limit(1500.try_into().unwrap());
    let row = period(&solver, text, &format!("{fixed} 0.."), Quantity::Value);
    if row.proved {
        let terms = terms(4 * row.searched as usize + 100);
        assert_eq!(numbers(&row), least_period(&terms), "{text} {fixed}");
        let outcomes: Vec<_> = terms.iter().map(|value| *value.min(&1)).collect();
        let outcome = period(&solver, text, &format!("{fixed} 0.."), Quantity::Outcome);
        assert_eq!(
            (numbers(&outcome), outcome.proved),
            (least_period(&outcomes), true),
            "{text} {fixed}"
        );
        let (_, length, saltus) = numbers(&row).unwrap();
        let far = position(&format!("{fixed} {length}*10^25+{}", terms.len() - 1));
        let expected = number(&format!("{saltus}*10^25+{}", terms[terms.len() - 1]));
        assert_eq!(Solver::new().value(&game(text), &far).unwrap(), expected, "{text} {fixed}");
    }
    row.proved
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn random_codes(rules in Rules::octal(), count in 4000..7000usize, machine in any::<Index>()) {
        let Rules::Octal(digits) = &rules else { unreachable!() };
        let expected = plain_code(digits, count);
        // With no period to lean on, every value comes from the engine.
        let unproved = machine.get(&MACHINES).clone().period_limit(1.try_into().unwrap());
        for solver in [&unproved, machine.get(&MACHINES)] {
            assert!(values(solver, &rules.to_string(), &format!("0..{}", count - 1)) == expected);
        }
        assert_proofs_hold(&rules.to_string(), "", |count| plain_code(digits, count));
    }

    #[test]
    fn random_sets(
        ranges in prop::collection::vec((1..3000usize, prop_oneof![4 => Just(0usize), 1 => 0..4usize, 1 => 0..200usize]), 1..80),
        shrink in 0..7usize,
        all_but in prop::bool::weighted(0.2),
        machine in any::<Index>(),
    ) {
        let ranges: Vec<RangeInclusive<usize>> = ranges.iter().map(|&(first, more)| 1 + (first >> shrink)..=1 + (first >> shrink) + (more >> shrink)).collect();
        let set: Vec<_> = ranges.iter().map(|range| format!("{}..{}", range.start(), range.end())).collect();
        let text = format!("{}({})", if all_but { "allbut" } else { "sub" }, set.join(","));
        let expected = plain_subtraction(9000, &|amount| ranges.iter().any(|range| range.contains(&amount)) != all_but);
        prop_assert!(values(machine.get(&MACHINES), &text, "0..8999") == expected);
        prop_assert!(values(machine.get(&MACHINES), &text, "8990..8999") == expected[8990..]);
    }

    #[test]
    fn all_but_a_few_amounts(set in prop::collection::btree_set(1..14u64, 1..5), beside in 0..9u64, size in 4200..4400u64, value in 0..1000u32) {
        let text = Rules::Sub(set.clone(), true).to_string();
        let terms = |count| plain_subtraction(count, &|amount| !set.contains(&(amount as u64)));
        prop_assert!(assert_proofs_hold(&text, "", terms));
        let in_misere = misere_all_but(&set, size as usize + 1);
        prop_assert_eq!(Solver::new().misere(true).value(&game(&text), &[size].into()).unwrap(), in_misere[size as usize].into());
        let moves = Solver::new().moves(&game(&text), &[size].into(), Target::Value(value.into())).unwrap();
        let options = (0..size).zip(terms(size as usize)).filter(|&(left, other)| other == u64::from(value) && !set.contains(&(size - left)));
        prop_assert!(moves.map(Result::unwrap).eq(options.map(|(left, _)| grundy::Position::from([left]))));

        let sum = format!("nim + {text}");
        let xored = values(&Solver::new(), &sum, &format!("{beside} 0..40000"));
        let outcomes: Vec<_> = xored.iter().map(|value| *value.min(&1)).collect();
        for (quantity, terms) in [(Quantity::Value, xored), (Quantity::Outcome, outcomes)] {
            let row = period(&Solver::new(), &sum, &format!("{beside} 0.."), quantity);
            prop_assert_eq!((numbers(&row), row.proved), (least_period(&terms), true));
        }
    }

    #[test]
    fn finite_sets_alone_and_beside_nim_heaps(set in prop::collection::btree_set(1..12u64, 1..5), a in 0..5u64, b in 0..4u64) {
        let sub = Rules::Sub(set, false);
        let plain = Solver::new().shortcuts(false);
        for (text, fixed) in [
            (format!("{sub}"), String::new()),
            (format!("nim + {sub}"), format!("{a}")),
            (format!("nim | {sub}"), format!("{a}")),
            (format!("(nim + nim) | {sub}"), format!("{a} {b}")),
            (format!("nim | (nim + {sub})"), format!("{a} {b}")),
            (format!("kayles + (nim | {sub})"), format!("{a} {b}")),
        ].into_iter().step_by(1 + a as usize % 2) {
            let is_proved = assert_proofs_hold(&text, &fixed, |count| values(&plain, &text, &format!("{fixed} 0..{}", count - 1)));
            prop_assert!(is_proved || !fixed.is_empty());
        }
    }
}

#[test]
fn long_runs_of_games_with_no_known_period() {
    let grundy = plain_grundy(12_000);
    let long_code = [&[0, 1][..], &[0; 700], &[4, 0, 2]].concat();
    let codes = [&[0, 0, 0, 7][..], &[0, 1, 6, 1], &[0, 6], &[0, 0, 6], &[0, 5, 6], &long_code];
    let octals =
        codes.map(|digits| (Rules::Octal(digits.into()).to_string(), plain_code(digits, 12_000)));
    for (text, expected) in octals.into_iter().chain([("grundy".into(), grundy)]) {
        for machine in MACHINES.iter() {
            assert!(values(machine, &text, "0..11999") == expected, "{text}");
        }
    }
}

/// There are then many values, and several tiles of splits.
#[test]
fn a_game_with_no_rare_heaps_taken_further() {
    assert!(values(&Solver::new(), "octal(.76)", "0..29999") == plain_code(&[0, 7, 6], 30_000));
}

#[test]
fn named_sets() {
    let is_square = |n: usize| n.isqrt().pow(2) == n;
    let is_prime = |n: usize| n > 1 && (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
    let cases: [(&str, &dyn Fn(usize) -> bool); 10] = [
        ("sub(squares)", &is_square),
        ("sub(cubes)", &|n| (1..99).any(|k| k * k * k == n)),
        ("sub(primes)", &is_prime),
        ("sub(1,primes,squares)", &|n| is_prime(n) || is_square(n)),
        ("sub(fibonacci)", &|n| is_square(5 * n * n + 4) || is_square(5 * n * n - 4)),
        ("sub(triangular)", &|n| is_square(8 * n + 1)),
        ("sub(powers(3))", &|n| 3usize.pow(20).is_multiple_of(n)),
        ("sub(2..9000:7)", &|n| n <= 9000 && n % 7 == 2),
        // Here the values are too many for sets in vectors.
        ("sub(1..250,squares)", &|n| n <= 250 || is_square(n)),
        ("allbut(squares)", &|n| !is_square(n)),
    ];
    for (text, is_amount) in cases {
        let expected = plain_subtraction(12_000, is_amount);
        for machine in MACHINES.iter() {
            assert!(values(machine, text, "0..11999") == expected, "{text}");
        }
        let misere = |method| values(&Solver::new().misere(true).method(method), text, "0..1500");
        assert!(misere(Method::Automatic) == misere(Method::Definition), "{text}");
    }
}

/// Over more than one segment, with either set as the shifts.
#[test]
fn the_sieve_gives_the_outcomes_of_the_values() {
    let games = [
        ("sub(squares)", "100000..600000"),
        ("sub(cubes)", "0..600000"),
        ("sub(7..9,fibonacci)", "0..600000"),
        ("sub(1..50,squares)", "0..540000"),
        ("allbut(1,2,cubes)", "0..300000"),
        ("sub(primes)", "0..30001"),
    ];
    for (number, (text, range)) in games.into_iter().enumerate() {
        for misere in [false, true] {
            let solver = MACHINES[(2 * number + usize::from(misere)) % MACHINES.len()]
                .clone()
                .misere(misere);
            let expected: Vec<_> =
                values(&solver, text, range).iter().map(|value| *value.min(&1)).collect();
            let outcomes = solver.table(&game(text), &axes(range), Quantity::Outcome).unwrap();
            assert!(cells(&outcomes) == expected, "{text} {misere}");
        }
    }
    // The values alone would take 40 MB.
    let squares = Selection::new(&game("sub(squares)"), &axes("0..10^7"));
    let lost = squares.meeting("outcome == P".parse().unwrap());
    let count = Solver::new().memory(8_000_000).count(&lost, None).unwrap().count;
    assert_eq!(count, lost_in_subtract_a_square(10_000_000));
}

#[test]
fn values_pass_sixteen_bits() {
    assert_eq!(
        values(&Solver::new(), "sub(1..70000)", "139999..140003"),
        [69_998, 69_999, 70_000, 0, 1]
    );
    assert_eq!(values(&Solver::new(), "allbut(1)", "300000..300002"), [150_000, 150_000, 150_001]);
}

#[test]
fn wythoff_rows() {
    let rows = Solver::new().periods(&game("wythoff"), &axes("0..5 0.."), Quantity::Value).unwrap();
    let expected = [(0, 1), (0, 3), (0, 3), (8, 6), (9, 12), (27, 24)];
    let found: Vec<_> = rows.iter().map(|row| (numbers(row).unwrap(), row.proved)).collect();
    assert_eq!(
        found,
        expected.map(|(preperiod, period)| ((preperiod, period, period as i64), true))
    );
    for b in 0..9 {
        let terms = |count| {
            values(&Solver::new().shortcuts(false), "wythoff", &format!("{b} 0..{}", count - 1))
        };
        assert!(assert_proofs_hold("wythoff", &b.to_string(), terms));
    }
}

#[test]
fn only_a_proof_is_called_one() {
    let cases = [
        // It passes the test of Guy and Smith, and breaks at heap 24.
        ("officers", true, Quantity::Value, 22, Some((3, 0))),
        ("sub(1,2)", false, Quantity::Remoteness, 99, Some((3, 2))),
        ("octal(.3f)", false, Quantity::Value, 999, Some((6, 3))),
        ("sub(powers(2))", false, Quantity::Value, 999, Some((3, 0))),
        ("rule(n: n-1; n-2 if isqrt(n))", false, Quantity::Value, 99, Some((3, 0))),
        ("kayles", false, Quantity::Value, 167, Some((12, 0))),
        ("sub(1,100)", false, Quantity::Value, 100, Some((2, 0))),
        ("grundy", false, Quantity::Value, 5000, None),
    ];
    for (text, misere, quantity, limit, expected) in cases {
        let row = period(
            &Solver::new().misere(misere).period_limit(u64::try_into(limit).unwrap()),
            text,
            "0..",
            quantity,
        );
        let found = numbers(&row).map(|(_, period, saltus)| (period, saltus));
        assert_eq!((found, row.proved, row.searched), (expected, false, limit), "{text}");
    }
    for (text, least) in [("kayles", 168), ("sub(1,100)", 201)] {
        let proved = |limit: u64| {
            period(
                &Solver::new().period_limit(limit.try_into().unwrap()),
                text,
                "0..",
                Quantity::Value,
            )
            .proved
        };
        assert_eq!([proved(least - 1), proved(least)], [false, true], "{text}");
    }
    for text in ["sub(primes)", "allbut(squares)", "officers", "octal(.3f)"] {
        let error = Solver::new().value(&game(text), &position("10^30")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
}

#[test]
fn a_period_needs_less_memory_than_its_values() {
    let text = "sub(500,1001,1501)";
    let row = period(&Solver::new().memory(700_000), text, "0..", Quantity::Value);
    let (preperiod, length, _) = numbers(&row).unwrap();
    assert!(row.proved && preperiod + length > 700_000, "{row:?}");
    let terms = values(&Solver::new(), text, &format!("0..{}", 4 * (preperiod + length)));
    assert!(terms[preperiod..].iter().zip(&terms[preperiod + length..]).all(|(x, y)| x == y));
}

#[test]
fn moves_far_along_a_period() {
    for (text, sizes) in [("kayles", 400..412), ("dawson", 500..534), ("octal(4.12)", 90..97)] {
        for (size, value) in sizes.flat_map(|size| (0..9u8).map(move |value| (size, value))) {
            let moves = Solver::new()
                .moves(&game(text), &[size].into(), Target::Any)
                .unwrap()
                .map(Result::unwrap);
            let table =
                cells(&Solver::new().table(&game(text), &axes("0..600"), Quantity::Value).unwrap());
            let worth = |option: &grundy::Position| {
                let pieces = option.to_string();
                pieces
                    .trim_matches(['[', ']'])
                    .split(',')
                    .fold(0, |xor, piece| xor ^ table[piece.parse::<usize>().unwrap()])
            };
            let expected: Vec<_> =
                moves.filter(|option| worth(option) == u64::from(value)).collect();
            let found = Solver::new()
                .moves(&game(text), &[size].into(), Target::Value(value.into()))
                .unwrap();
            assert_eq!(
                found.map(Result::unwrap).collect::<Vec<_>>(),
                expected,
                "{text} {size} to {value}"
            );
        }
    }
    let moves = Solver::new().moves(&game("kayles"), &position("10^40"), Target::WINNING).unwrap();
    let values: Vec<_> = moves
        .take(300)
        .map(|option| Solver::new().value(&game("kayles"), &option.unwrap()).unwrap())
        .collect();
    assert_eq!(values, [BigUint::ZERO; 300]);
}
