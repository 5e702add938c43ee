//! Any number of heaps: rules on a list, and the axes `sorted` and `partitions`.

use std::collections::HashMap;

use grundy::{Axis, ErrorKind, Heap, Method, Position, Quantity, Selection, Solver, Target};
use itertools::Itertools;
use proptest::prelude::*;

use crate::{axes, game, position, seeded};

type List = Vec<u64>;
type Options = fn(&[u64]) -> Vec<List>;

const WELTER: &str = "rule(h...: sorted(h[:i] + [k] + h[i+1:]) for i in 0..len(h)-1 for k in 0..h[i]-1 if k not in h)";
const SILVER_DOLLAR: &str = "rule(h...: h[:i] + [k] + h[i+1:] for i in 0..len(h)-1 for k in (h[i-1]+1 if i else 0)..h[i]-1)";
const TURTLES: &str = "rule(h...: [x for x in 1..max(y for y in h) if (x in h) != (x in {t, k})] for t in h for k in 0..t-1)";
const LCTR: &str = "rule(h...: h[1:] if len(h); [x-1 for x in h if x > 1] if len(h))";

fn with(list: &[u64], place: usize, item: u64) -> List {
    [&list[..place], &[item], &list[place + 1..]].concat()
}

/// Each rule, with the same moves in Rust.
const GAMES: [(&str, Options); 7] = [
    (WELTER, |coins| {
        let moves = (0..coins.len()).flat_map(|coin| (0..coins[coin]).map(move |to| (coin, to)));
        let free = moves.filter(|(_, to)| !coins.contains(to));
        free.map(|(coin, to)| with(coins, coin, to).into_iter().sorted().collect()).collect()
    }),
    (SILVER_DOLLAR, |coins| {
        let lowest = |coin: usize| coins[..coin].last().map_or(0, |before| before + 1);
        let moves = |coin| (lowest(coin)..coins[coin]).map(move |to| with(coins, coin, to));
        (0..coins.len()).flat_map(moves).collect()
    }),
    (TURTLES, |heads| {
        let turned = |pair: [u64; 2]| {
            (1..20).filter(|coin| heads.contains(coin) != pair.contains(coin)).collect()
        };
        heads
            .iter()
            .flat_map(|&head| (0..head).map(move |other| [head, other]))
            .map(turned)
            .collect()
    }),
    (LCTR, |rows| match rows {
        [] => Vec::new(),
        [_, lower @ ..] => {
            vec![lower.to_vec(), rows.iter().filter(|&&row| row > 1).map(|row| row - 1).collect()]
        }
    }),
    // A heap that comes out negative is no move, and the list may grow.
    ("rule(h...: reversed(h[:-1]) + [h[-1]-3, 0] if len(h); h[2:] if len(h) > 1)", |heaps| {
        let grown = heaps.split_last().filter(|(last, _)| **last >= 3);
        let grown =
            grown.map(|(last, rest)| rest.iter().rev().copied().chain([last - 3, 0]).collect());
        grown.into_iter().chain(heaps.get(2..).map(<[u64]>::to_vec)).collect()
    }),
    ("rule(h...: [x-k for x in h] for k in 1..4:3)", |heaps| {
        let lowered = |by| heaps.iter().map(|heap| heap.checked_sub(by)).collect();
        [1, 4].into_iter().filter_map(lowered).collect()
    }),
    (
        "rule(h...: [x for x in h[1:] if x <= 3] + [k+x for x in h if x == 5] for k in -2..-1 if len(h))",
        |heaps| {
            let small = heaps.iter().skip(1).copied().filter(|&heap| heap <= 3);
            let fives = heaps.iter().filter(|&&heap| heap == 5);
            let option = |by| small.clone().chain(fives.clone().map(|heap| heap - by)).collect();
            if heaps.is_empty() { Vec::new() } else { vec![option(1), option(2)] }
        },
    ),
];

/// The value, the depth and the remoteness.
fn by_definition(
    options: Options,
    misere: bool,
    list: &[u64],
    known: &mut HashMap<List, [u64; 3]>,
) -> [u64; 3] {
    if let Some(&found) = known.get(list) {
        return found;
    }
    let after = options(list)
        .iter()
        .map(|option| by_definition(options, misere, option, known))
        .collect_vec();
    let mex = (0..).find(|&value| after.iter().all(|option| option[0] != value)).unwrap();
    let depth = after.iter().map(|option| option[1] + 1).max().unwrap_or(0);
    let lengths = after.iter().map(|option| option[2]);
    let quickest_win = lengths.clone().filter(|length| length % 2 == u64::from(misere)).min();
    let remoteness = quickest_win.or(lengths.max()).map_or(0, |length| length + 1);
    let found = [if misere && after.is_empty() { 1 } else { mex }, depth, remoteness];
    known.insert(list.to_vec(), found);
    found
}

fn spelt(list: &[u64]) -> String {
    if list.is_empty() { "[]".into() } else { list.iter().join(" ") }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_rule_on_a_list_is_its_definition(
        number in 0..GAMES.len(),
        list in prop::collection::vec(0..9u64, 1..5),
        misere: bool,
        is_plain: bool,
    ) {
        let (text, options) = GAMES[number];
        let solver = Solver::new().misere(misere);
        let solver = if is_plain { solver.shortcuts(false).method(Method::Definition) } else { solver };
        let mut known = HashMap::new();
        let at: Position = list.iter().copied().collect();
        let expected = by_definition(options, misere, &list, &mut known);
        for (quantity, expected) in [Quantity::Value, Quantity::Depth, Quantity::Remoteness].into_iter().zip(expected) {
            prop_assert_eq!(solver.evaluate(&game(text), &at, quantity).unwrap().value, expected.into());
        }
        let moves = solver.moves(&game(text), &at, Target::Value(0u8.into())).unwrap();
        let found = moves.map(|option| option.unwrap().to_string()).sorted().collect_vec();
        let winning = options(&list).into_iter().filter(|option| known[option][0] == 0);
        prop_assert_eq!(found, winning.map(|option| spelt(&option)).sorted().dedup().collect_vec());
    }
}

#[test]
fn published_positions_have_their_values() {
    for (text, at, value) in [
        (WELTER, "1 2 3 5 8 13", 15u8),
        (SILVER_DOLLAR, "2 5 7 12 16", 0),
        (TURTLES, "2 5 7 8 10", 2),
    ] {
        assert_eq!(Solver::new().value(&game(text), &position(at)).unwrap(), value.into());
    }
}

#[test]
fn lists_too_long_or_too_large_to_pack_are_told_apart() {
    // A path of this rule drops one heap at a time, or two.
    let dropping = game("rule(h...: h[1:] if len(h); h[2:] if len(h) > 1 and h[0] % 2 == 1)");
    for (length, size) in
        [(1, 1 << 61), (2, 1 << 60), (3, 1 << 40), (60, 3), (61, 1), (120, 1), (121, 1), (300, 7)]
    {
        let list = (0..length).map(|place| size - u64::from(place % 5 == 1)).collect_vec();
        let options: Options = |heaps| {
            let both = heaps.get(2..).filter(|_| heaps[0] % 2 == 1);
            heaps.get(1..).into_iter().chain(both).map(<[u64]>::to_vec).collect()
        };
        let [value, ..] = by_definition(options, false, &list, &mut HashMap::new());
        let at = list.into_iter().collect();
        assert_eq!(
            Solver::new().value(&dropping, &at).unwrap(),
            value.into(),
            "{length} of {size}"
        );
    }
}

#[test]
fn a_rule_on_a_list_keeps_to_the_limits() {
    let refusal = |solver: Solver, text: &str, at: &str| {
        solver.value(&game(text), &position(at)).unwrap_err()
    };
    let spacious = refusal(Solver::new().memory(1 << 20), WELTER, "20 30 40 50 60");
    assert_eq!(spacious.kind(), ErrorKind::TooLarge);
    for (text, cause) in [
        ("rule(h...: h + [1])", "at most 1000 heaps"),
        ("rule(h...: reversed(h))", "for ever"),
        ("rule(h...: [x * 2^40 for x in h])", "2^62"),
        ("rule(h...: [h[2]])", "position [1, 2]"),
    ] {
        let message = refusal(Solver::new(), text, "1 2").to_string();
        assert!(message.contains(cause) && message.len() < 300, "{text}: {message}");
    }
}

fn listed(text: &str, axes: &[Axis]) -> Vec<String> {
    let mut found = Vec::new();
    let selection = Selection::new(&game(text), axes);
    Solver::new().list(&selection, None, None, |at, _| found.push(at.to_string())).unwrap();
    found
}

#[test]
fn sorted_heaps_are_each_multiset_once() {
    for (heaps, range, sizes) in
        [(1, "0..3", vec![0, 1, 2, 3]), (3, "2..5", vec![2, 3, 4, 5]), (4, "1..8:3", vec![1, 4, 7])]
    {
        let expected = sizes.into_iter().combinations_with_replacement(heaps).map(|at| spelt(&at));
        assert_eq!(
            listed("nim", &Axis::sorted(0, heaps, &axes(range)[0]).unwrap()),
            expected.collect_vec()
        );
    }
}

#[test]
fn partitions_are_each_met_once_and_are_counted_as_published() {
    let of = |numbers: &str| [Axis::partitions(axes(numbers).remove(0))];
    assert_eq!(listed("nim", &of("4")), ["4", "3 1", "2 2", "2 1 1", "1 1 1 1"]);
    assert_eq!(listed("kayles", &of("20")).into_iter().unique().count(), 627);
    let lost = |text: &str, numbers: &str| {
        let selection =
            Selection::new(&game(text), &of(numbers)).meeting("outcome == P".parse().unwrap());
        Solver::new()
            .count(&selection, Some("n".parse().unwrap()))
            .unwrap()
            .by
            .into_values()
            .collect_vec()
    };
    assert_eq!(lost(LCTR, "n=3..10"), [1, 3, 3, 4, 7, 11, 12, 17]);
    // OEIS A048833.
    assert_eq!(lost("nim", "n=2..16:2"), [1, 2, 4, 6, 10, 16, 31, 43]);
}

#[test]
fn the_heaps_of_a_partition_are_those_of_the_position() {
    let selection = Selection::new(&game("kayles"), &[Axis::partitions(axes("n=1..9").remove(0))]);
    let column = "value + 100 * len(heaps) + 10000 * heaps[-1]".parse().unwrap();
    let mut rows = 0;
    let compare = |at: Position, cell| {
        let Some(Heap::Size(last)) = at.heaps().last() else { panic!("{at}") };
        let value = Solver::new().value(&game("kayles"), &at).unwrap();
        assert_eq!(cell, Some((value + 100 * at.heaps().len() + last * 10000u32).into()), "{at}");
        rows += 1;
    };
    Solver::new().list(&selection, Some(column), None, compare).unwrap();
    assert_eq!(rows, 96);
}
