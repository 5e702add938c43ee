//! Every operation on automata, held against brute force in each numeration.

use std::sync::Arc;

use fastrand::Rng;
use grundy::{BigInt, BigUint};
use grundy_automata::{Formula, Linear, Logic, Node, Numeration, Pattern, Set, Track};
use grundy_base::budget::Budget;
use itertools::Itertools;

use crate::positions;

const SIDE: u64 = 12;

fn in_each_numeration(test: impl Fn(&Logic, &mut Rng)) {
    let bases = (2..=10).map(|base| vec![base]);
    let others: [&[u8]; 11] = [
        &[1, 1],
        &[2, 1],
        &[1, 1, 1],
        &[3, 1],
        &[2, 2],
        &[4, 1],
        &[3, 2],
        &[3, 3],
        &[5, 1],
        &[1, 1, 1, 1],
        &[2, 1, 1],
    ];
    for recurrence in bases.chain(others.map(<[u8]>::to_vec)).chain([vec![6, 1]]) {
        let budget = Budget::new(None);
        test(
            &Logic::new(&Numeration::new(&recurrence).unwrap(), &budget),
            &mut Rng::with_seed(1802),
        );
    }
}

fn big(numbers: &[u64]) -> Vec<BigUint> {
    numbers.iter().map(|&number| number.into()).collect()
}

/// The output where the track i has the i-th of these numbers.
fn output(set: &Set, numbers: &[u64]) -> u32 {
    set.output_at(&set.tracks().iter().map(|&track| numbers[track as usize].into()).collect_vec())
        .unwrap()
}

/// A formula, and the same as a function.
type Known = (Formula, Box<dyn Fn(&[u64]) -> bool>);

fn comparison(rng: &mut Rng, tracks: &[Track], greatest_constant: i64) -> Known {
    let terms = tracks.iter().map(|&track| (track, rng.i64(-2..=2))).collect_vec();
    let constant = rng.i64(-greatest_constant..=greatest_constant);
    let add = |sum: Linear, &(track, times): &(Track, i64)| {
        &sum + &(&Linear::track(track) * &BigInt::from(times))
    };
    let linear = terms.iter().fold(Linear::number(constant), add);
    let value = move |at: &[u64]| {
        constant
            + terms.iter().map(|&(track, times)| times * at[track as usize] as i64).sum::<i64>()
    };
    match rng.u8(..3) {
        0 => (Formula::equal(&linear, &Linear::default()), Box::new(move |at| value(at) == 0)),
        _ => (Formula::at_most(&linear, &Linear::default()), Box::new(move |at| value(at) <= 0)),
    }
}

fn condition(rng: &mut Rng, tracks: &[Track], depth: u32) -> Known {
    if depth == 0 {
        let read = tracks.iter().copied().filter(|_| rng.u8(..3) > 0).take(2).collect_vec();
        return comparison(rng, &read, 9);
    }
    let [(x, of_x), (y, of_y)] = [(); 2].map(|()| condition(rng, tracks, depth - 1));
    match rng.u8(..3) {
        0 => (Formula::all([x, y]), Box::new(move |at| of_x(at) && of_y(at))),
        1 => (Formula::any([x, y]), Box::new(move |at| of_x(at) || of_y(at))),
        _ => (!Formula::all([x, y]), Box::new(move |at| !(of_x(at) && of_y(at)))),
    }
}

#[test]
fn the_words_are_the_greedy_ones_in_their_order() {
    let places =
        |recurrence| Numeration::new(recurrence).unwrap().small_places().take(5).collect_vec();
    assert_eq!(
        [places(&[1, 1]), places(&[2, 1]), places(&[1, 1, 1])],
        [[1, 2, 3, 5, 8], [1, 3, 7, 17, 41], [1, 2, 4, 7, 13]]
    );
    assert!(
        [&[][..], &[1], &[11], &[1, 2], &[2, 0], &[10, 1], &[1; 5]]
            .iter()
            .all(|bad| Numeration::new(bad).is_none())
    );
    in_each_numeration(|logic, _| {
        let numeration = logic.numeration();
        let length = if numeration.radix() < 4 { 7 } else { 3 };
        let words = (0..length).map(|_| 0..numeration.radix()).multi_cartesian_product();
        let greedy = words.filter(|word| {
            word.iter().try_fold(0, |state, &digit| numeration.after(state, digit)).is_some()
        });
        let greedy = greedy.collect_vec();
        assert_eq!(Some(greedy.len() as u64), numeration.small_places().nth(length));
        let numbers = big(&Vec::from_iter(0..greedy.len() as u64));
        assert_eq!(numeration.words(&numbers.iter().collect_vec(), 0).unwrap(), greedy);
        assert_eq!(greedy.iter().map(|word| numeration.number(word)).collect_vec(), numbers);
    });
}

#[test]
fn comparisons_hold_where_they_should() {
    in_each_numeration(|logic, rng| {
        for (tracks, greatest_constant, side) in
            [(1, 300, 320), (2, 9, 30), (2, 100, 60), (3, 9, 9)].repeat(2)
        {
            let (formula, holds) = comparison(rng, &Vec::from_iter(0..tracks), greatest_constant);
            let set = logic.decide(&formula).unwrap();
            let far = (0..50).map(|_| (0..tracks).map(|_| (1 << 40) + rng.u64(..9)).collect_vec());
            for at in positions(&vec![0..side; tracks as usize]).into_iter().chain(far) {
                assert_eq!(output(&set, &at) == 1, holds(&at), "{at:?} in {}", logic.numeration());
            }
        }
    });
}

#[test]
fn so_do_their_combinations_in_any_order_of_the_tracks() {
    in_each_numeration(|logic, rng| {
        for _ in 0..3 {
            let (formula, holds) = condition(rng, &[0, 1, 2], 2);
            let set = logic.also_on(&logic.decide(&formula).unwrap(), &[0, 1, 2]).unwrap();
            let tracks = [(); 3].map(|()| rng.u32(..3));
            let moved = logic.reading(&set, &tracks).unwrap();
            for at in positions(&vec![0..8; 3]) {
                assert_eq!(output(&set, &at) == 1, holds(&at));
                assert_eq!(
                    output(&moved, &at) == 1,
                    holds(&tracks.map(|track| at[track as usize]))
                );
            }
            // The least form does not depend on the way to it.
            assert!(logic.complement(&logic.complement(&set).unwrap()).unwrap() == set);
            assert!(logic.from_edges(3, set.outputs(), &set.edges()).unwrap() == Some(set));
        }
    });
}

#[test]
fn a_hidden_number_is_found_and_counted_however_long_it_is() {
    in_each_numeration(|logic, rng| {
        for _ in 0..3 {
            let (formula, holds) = condition(rng, &[0, 1], 1);
            let [visible, hidden] = [0, 1].map(Linear::track);
            let is_near = Formula::at_most(&hidden, &(&visible + &Linear::number(50)));
            let set = logic.decide(&Formula::all([formula.clone(), is_near.clone()])).unwrap();
            let cap = rng.u32(1..60);
            let counts = logic.counted(&logic.also_on(&set, &[0, 1]).unwrap(), &[1], cap).unwrap();
            let exists = logic.decide(&Formula::exists(vec![1], [formula, is_near])).unwrap();
            for number in 0..40 {
                let ways = (0..=number + 50).filter(|&other| holds(&[number, other])).collect_vec();
                assert_eq!(output(&counts, &[number]), cap.min(ways.len() as u32));
                assert_eq!(output(&exists, &[number]) == 1, !ways.is_empty());
                let whole = logic.also_on(&set, &[0, 1]).unwrap();
                let completions =
                    Arc::new(logic.completions(&whole, &[Some(&number.into()), None]).unwrap());
                assert_eq!(
                    completions.members().map(|mut pair| pair.remove(1)).collect_vec(),
                    big(&ways)
                );
            }
        }
    });
}

#[test]
fn an_equation_gives_a_hidden_number() {
    in_each_numeration(|logic, rng| {
        let [x, y, hidden] = [0, 1, 2].map(Linear::track);
        let (other, holds) = comparison(rng, &[0, 2], 9);
        let set = logic
            .decide(&Formula::exists(vec![2], [Formula::equal(&(&y + &hidden), &x), other]))
            .unwrap();
        for at in positions(&[0..20, 0..20]) {
            assert_eq!(
                output(&set, &at) == 1,
                at[0] >= at[1] && holds(&[at[0], at[1], at[0] - at[1]])
            );
        }
    });
}

#[test]
fn a_box_counts_and_lists_its_members() {
    in_each_numeration(|logic, rng| {
        for _ in 0..3 {
            let (formula, holds) = condition(rng, &[0, 1, 2], 1);
            let set = logic.also_on(&logic.decide(&formula).unwrap(), &[0, 1, 2]).unwrap();
            let ranges =
                [(); 3].map(|()| rng.u64(..SIDE)).map(|first| first..first + rng.u64(1..7));
            let corners = ranges.clone().map(|range| [range.start.into(), (range.end - 1).into()]);
            let expected =
                positions(&ranges).iter().filter(|at| holds(at)).map(|at| big(at)).collect_vec();
            let within = Arc::new(logic.within(&set, &corners).unwrap());
            assert_eq!(within.count(), expected.len().into());
            assert_eq!(within.members().collect_vec(), expected);

            let near = positions(&vec![0..2 * SIDE; 3]).into_iter().filter(|at| holds(at));
            let least = near.min_by_key(|at| at.iter().sum::<u64>());
            assert_eq!(logic.least_member(&set, &[0, 1, 2]).unwrap(), least.map(|at| big(&at)));
        }
    });
}

#[test]
fn a_place_is_a_one_and_some_zeros() {
    in_each_numeration(|logic, _| {
        for spacing in 1..4 {
            let set =
                logic.decide(&Node::Pattern(Pattern::Place(spacing), vec![0]).into()).unwrap();
            let places = logic
                .numeration()
                .small_places()
                .step_by(spacing)
                .take_while(|&place| place < 1100);
            assert_eq!(
                (0..1100).filter(|&number| output(&set, &[number]) == 1).collect_vec(),
                places.collect_vec()
            );
        }
    });
}

#[test]
fn an_automaton_that_counts_leading_zeros_is_no_set() {
    let budget = Budget::new(None);
    let logic = Logic::new(&Numeration::binary(), &budget);
    assert!(logic.from_edges(1, &[1, 0], &[(0, vec![0], 1), (1, vec![0], 0)]).unwrap().is_none());
    assert!(logic.from_edges(1, &[1, 1], &[(0, vec![0], 1), (1, vec![0], 0)]).unwrap().is_some());
}
