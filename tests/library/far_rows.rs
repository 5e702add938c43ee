//! Proved periods of any compound, and what rests on them, against tables that use no theorem.

use std::collections::BTreeSet;

use grundy::{Axis, BigUint, Game, Method, Position, Quantity, Solver, Target};
use grundy_plain::definition::{NIM, Rules};
use grundy_plain::heaps::least_period;
use proptest::prelude::*;
use proptest::sample::select;

use crate::periods::numbers;
use crate::{axes, cells, number, position, seeded};

fn solvers(misere: bool) -> [Solver; 2] {
    let solver = Solver::new().misere(misere).threads(1.try_into().unwrap());
    [solver.clone(), solver.shortcuts(false)]
}

fn term(solver: &Solver, game: &Game, sizes: &[BigUint], quantity: &Quantity) -> BigUint {
    let position: Position = sizes.iter().cloned().collect();
    solver.evaluate(game, &position, quantity.clone()).unwrap().value.try_into().unwrap()
}

fn quantity() -> impl Strategy<Value = Quantity> {
    select(vec![Quantity::Value, Quantity::Value, Quantity::Outcome])
}

fn finite_subtraction() -> impl Strategy<Value = Rules> {
    prop::collection::btree_set(1..8u64, 1..4).prop_map(|set| Rules::Sub(set, false))
}

fn vectors(repeats: impl Strategy<Value = bool>) -> impl Strategy<Value = Vec<([i64; 2], bool)>> {
    let vector = select(vec![[1, 0], [1, 1], [2, 0], [2, 1], [1, 2], [3, 3]]);
    prop::collection::vec((vector, repeats), 1..4)
}

/// Games whose last heap is open, and whose rows all have a proof.
fn provable() -> impl Strategy<Value = Rules> {
    let bounded = prop_oneof![
        finite_subtraction(),
        vectors(Just(false)).prop_map(Rules::Vectors),
        prop::collection::vec(0..4u64, 1..4)
            .prop_map(|digits| Rules::Octal([vec![0], digits, vec![1]].concat())),
    ];
    let free = prop_oneof![
        Just(NIM),
        vectors(any::<bool>())
            .prop_map(|more| Rules::Vectors([more, vec![([0, 1], true)]].concat())),
        Just(Rules::Sets(vec![0b011, 0b110], true)),
        Just(Rules::Sets(vec![0b011, 0b101, 0b100], false)),
    ];
    let fixed = || Rules::arbitrary().prop_filter("few heaps", |rules| rules.heaps() <= 3);
    let of_cones = fixed().prop_filter("cones", Rules::has_fixed_moves);
    let sign = select(vec!["+", "|", "|", "&", "then"]);
    prop_oneof![(fixed(), sign, bounded), (of_cones, select(vec!["+", "|", "|"]), free)]
        .prop_map(|(left, sign, right)| Rules::Compound(sign, left.into(), right.into()))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_row_keeps_its_proved_period(
        rules in provable(),
        sizes in prop::collection::vec(0..4u64, 6),
        misere: bool,
        quantity in quantity(),
    ) {
        let [solver, plain] = solvers(misere);
        let game: Game = rules.to_string().parse().unwrap();
        let fixed = &sizes[..rules.heaps() - 1];
        let with_last = |last: Axis| fixed.iter().map(|&size| Axis::from(size)).chain([last]).collect::<Vec<_>>();
        let row = solver.periods(&game, &with_last(Axis::from(0..)), quantity.clone()).unwrap().remove(0);
        prop_assert!(row.proved, "{}", row.reason);
        let (preperiod, period, saltus) = numbers(&row).unwrap();
        let length = 200 + 8 * (preperiod + period) as u64 + 3 * row.searched;
        let terms = cells(&plain.table(&game, &with_last(Axis::from(0..length)), quantity.clone()).unwrap());
        prop_assert_eq!(least_period(&terms), Some((preperiod, period, saltus)));

        let times = number("10^20");
        let mut far: Vec<BigUint> = fixed.iter().map(|&size| size.into()).collect();
        far.push(&times * period + length - 1u8);
        let expected = times * saltus as u64 + terms[length as usize - 1];
        prop_assert_eq!(term(&solver, &game, &far, &quantity), expected);
    }
}

/// The least vector and start, of those that hold on a square from a tenth of its side on.
fn least_vector(square: &[u64], side: usize) -> Option<([u64; 2], u64)> {
    let start = |p: usize, q: usize| {
        let mut start = 0;
        for a in (0..side - p).rev() {
            let fails = |&b: &usize| square[a * side + b] != square[(a + p) * side + b + q];
            start = start.max((0..side - q).rfind(fails).map_or(0, |b| a.min(b) + 1));
            if start > side / 10 {
                return None;
            }
        }
        Some(([p as u64, q as u64], start as u64))
    };
    (1..side / 4)
        .find_map(|sum| (0..=sum).filter_map(|p| start(p, sum - p)).min_by_key(|found| found.1))
}

#[test]
fn a_quadrant_keeps_its_proved_vector() {
    const SIDE: u64 = 320;
    let games = ["sub(2,5)", "sub(1,3,4)", "sub(2,3,7)", "octal(.123)"];
    let pairs = games.iter().flat_map(|left| games.map(|right| (left, right)));
    let compounds = pairs.flat_map(|(left, right)| {
        ["|", "+", "&", "then"].map(|sign| format!("{left} {sign} {right}"))
    });
    let mut proved = 0;
    for (number, text) in compounds.chain(["vectors((1,0),(0,2),(2,1))".into()]).enumerate() {
        let game: Game = text.parse().unwrap();
        let [solver, plain] = solvers(number % 3 == 0);
        let quantity = if number % 7 == 0 { Quantity::Outcome } else { Quantity::Value };
        let limited = solver.clone().period_limit(256.try_into().unwrap());
        let found = limited.period_vector(&game, &axes("0.. 0.."), quantity.clone()).unwrap();
        let (true, Some([p, q]), Some(from)) = (found.proved, found.vector, found.preperiod) else {
            continue;
        };
        proved += 1;
        let square = cells(
            &plain
                .table(&game, &[Axis::from(0..SIDE), Axis::from(0..SIDE)], quantity.clone())
                .unwrap(),
        );
        assert_eq!(least_vector(&square, SIDE as usize), Some(([p, q], from)), "{text}");
        for (a, b) in [(SIDE - 1, SIDE - 1), (SIDE - 2, 300), (311, SIDE - 5)] {
            let far = [(a, p), (b, q)].map(|(size, step)| crate::number("10^18") * step + size);
            assert_eq!(
                term(&solver, &game, &far, &quantity),
                square[(a * SIDE + b) as usize].into(),
                "{text}"
            );
        }
    }
    assert!(proved > 45, "{proved}");
}

#[test]
fn the_vectors_that_were_observed_elsewhere() {
    let solver = Solver::new();
    for (text, vector, from) in
        [("sub(1,2) | sub(1,3,4)", [3, 7], 7), ("sub(2,5) | sub(1,4)", [7, 5], 0)]
    {
        let game = text.parse().unwrap();
        for (solver, proved) in [(solver.clone(), true), (solver.clone().shortcuts(false), false)] {
            let solver = solver.period_limit(200.try_into().unwrap());
            let found = solver.period_vector(&game, &axes("0.. 0.."), Quantity::Value).unwrap();
            assert_eq!(
                (found.vector, found.preperiod, found.proved),
                (Some(vector), Some(from), proved)
            );
        }
    }
    let game = "sub(1,2) | sub(1,3,4)".parse().unwrap();
    assert_eq!(solver.value(&game, &position("5 10^18")).unwrap(), 7u8.into());
}

/// Each heap is just long enough to count as far, so that its options can still be looked at one by one.
#[test]
fn moves_and_gaps_far_along_a_row() {
    let cases = [
        ("sub(1,2) | sub(1,3,4)", "5 4203"),
        ("sub(1,2) | sub(1,3,4)", "300 4203"),
        ("kayles | sub(1,3)", "6 4201"),
        ("sub(2,3) & grundy", "4200 9"),
        ("kayles | vectors((1,2),(0,1))", "[2,3] 2 4207"),
        ("wythoff", "2 4200"),
        ("nim | wythoff", "1 4199 1"),
        ("(nim + nim) | (nim + nim)", "1 1 4200 1"),
        ("vectors((0,1)*,(1,2)*,(1,0))", "3 4200"),
    ];
    for (text, heaps) in cases {
        let game: Game = text.parse().unwrap();
        let from = position(heaps);
        for misere in [false, true] {
            let solver = Solver::new().misere(misere);
            // With a method named, no period is used.
            let plain = solver.clone().method(Method::Reach);
            let gaps = |solver: &Solver| {
                solver.gaps(&game, &from).unwrap().take(6).map(Result::unwrap).collect::<Vec<_>>()
            };
            let plain_gaps = gaps(&plain);
            assert_eq!(gaps(&solver), plain_gaps, "{text}");
            for target in [&plain_gaps[0] / 2u8, &plain_gaps[1] - 1u8] {
                let moves = |solver: &Solver| -> BTreeSet<_> {
                    let moves = solver.moves(&game, &from, Target::Value(target.clone())).unwrap();
                    moves.map(|option| option.unwrap().to_string()).collect()
                };
                assert_eq!(moves(&solver), moves(&plain), "{text} to {target}");
            }
        }
    }
}

#[test]
fn moves_and_gaps_at_any_size() {
    let solver = Solver::new();
    for (text, heaps) in [
        ("kayles | sub(1,2)", "7 10^30"),
        ("nim | wythoff", "2 3 10^30"),
        ("sub(1,2) | sub(2,7)", "10^30 10^31"),
        ("nim | (nim + nim) | (nim + nim)", "10^30 900 800 700 600"),
    ] {
        let game: Game = text.parse().unwrap();
        let from = position(heaps);
        let value = solver.value(&game, &from).unwrap();
        assert_eq!(solver.gaps(&game, &from).unwrap().next().unwrap().unwrap(), value);
        let target = value - 1u8;
        let moves = solver.moves(&game, &from, Target::Value(target.clone())).unwrap();
        let values: BTreeSet<_> =
            moves.map(|option| solver.value(&game, &option.unwrap()).unwrap()).collect();
        assert_eq!(values, [target].into(), "{text}");
    }
}
