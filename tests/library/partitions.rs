//! Games whose pieces cannot be solved one by one, against the definition.

use grundy::{Quantity, Solver};
use grundy_plain::definition::{Definition, NIM, Rules, state};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{axes, axes_of, cells, game, positions, seeded, values};

/// Each can split a heap in every way.
fn splitting() -> impl Strategy<Value = Rules> {
    let octal = (prop::collection::vec(0..8u64, 3), 0..3usize).prop_map(|(digits, place)| {
        let mut digits = [vec![0], digits].concat();
        digits[place] |= 4;
        Rules::Octal(digits)
    });
    let in_three = Rules::Heap("rule(n: [k, n-k-3, 1] for k in 0..n-3; n-1)", |n| {
        let splits = (0..n.saturating_sub(2)).map(|k| vec![k, n - k - 3, 1]);
        splits.chain(n.checked_sub(1).map(|left| vec![left])).collect()
    });
    prop_oneof![5 => octal, 1 => Just(in_three)]
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn one_heap_splits_beside_any_game(
        splitting in splitting(),
        other in Rules::arbitrary().prop_filter("few heaps", |rules| rules.has_fixed_moves() && rules.heaps() <= 2),
        sign in select(vec!["|", "|", "+", "then"]),
        is_first: bool,
        misere: bool,
    ) {
        let mut parts = [(splitting, std::iter::once(0..17).collect()), (other.clone(), (0..other.heaps()).map(|_| 0..3).collect::<Vec<_>>())];
        parts.rotate_left(is_first.into());
        let [(left, of_left), (right, of_right)] = parts;
        let rules = Rules::Compound(sign, left.into(), right.into());
        let ranges = [of_left, of_right].concat();
        let solver = Solver::new().misere(misere);
        let table = solver.table(&game(&rules.to_string()), &axes_of(&ranges), Quantity::Value).unwrap();
        let mut definition = Definition::new(rules, misere);
        let expected: Vec<_> = positions(&ranges).iter().map(|sizes| definition.of(&state(sizes)).value).collect();
        prop_assert_eq!(cells(&table), expected);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// The value goes to the partitions where a heap splits freely, and the remoteness always to a search.
    #[test]
    fn the_heaps_of_one_game_are_pooled(
        splitting in prop_oneof![splitting(), Rules::octal()],
        other in prop_oneof![Just(NIM), Rules::subtraction(), Rules::octal()],
        sign in select(vec!["+", "|", "&", "then"]),
        misere: bool,
    ) {
        let sum = |left: Rules, right: &Rules| Rules::Compound("+", left.into(), right.clone().into());
        let pool = sum(sum(splitting.clone(), &splitting), &splitting);
        let rules = Rules::Compound(sign, pool.into(), other.into());
        let ranges = [3..7, 0..9, 2..4, 0..3];
        let solver = Solver::new().misere(misere);
        let game = game(&rules.to_string());
        let mut definition = Definition::new(rules, misere);
        let known: Vec<_> = positions(&ranges).iter().map(|sizes| definition.of(&state(sizes))).collect();
        let table = |quantity| cells(&solver.table(&game, &axes_of(&ranges), quantity).unwrap());
        prop_assert_eq!(table(Quantity::Value), known.iter().map(|known| known.value).collect::<Vec<_>>());
        prop_assert_eq!(table(Quantity::Remoteness), known.iter().map(|known| known.remoteness).collect::<Vec<_>>());
    }
}

#[test]
fn several_heaps_take_no_more_memory_than_one() {
    let solver = Solver::new().misere(true).memory(1_000_000);
    assert_eq!(values(&solver, "kayles", "25 12 9"), [8]);
    assert_eq!(values(&solver, "kayles", "48"), [6]);
}

/// These have enough partitions to be cut into runs.
#[test]
fn longer_heaps_agree_with_the_search() {
    for (text, ranges, misere) in [
        ("nim | grundy", "0..2 0..38", false),
        ("dawson", "0..50", true),
        ("kayles | sub(2)", "0..33 3", true),
    ] {
        let solver = Solver::new().misere(misere);
        let expected = values(&solver.clone().shortcuts(false), text, ranges);
        for threads in [1, 3] {
            assert_eq!(
                values(&solver.clone().threads(threads.try_into().unwrap()), text, ranges),
                expected,
                "{text}"
            );
        }
    }
}

#[test]
fn a_position_takes_a_byte() {
    let solver = Solver::new().memory(4_000_000);
    let summary = solver.summary(&game("nim | kayles"), &axes("1 0..60"), Quantity::Value).unwrap();
    assert_eq!(summary.sum, 573.into());
}
