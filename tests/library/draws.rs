//! Play that may not end, against plain retrograde analysis of a position beside a Nim heap.

use std::collections::{BTreeSet, HashMap};

use grundy::{
    Axis, Choice, ErrorKind, Game, Heap, Position, Quantity, Selection, Solver, Target, Value,
};
use proptest::prelude::*;

use crate::{axes, game, position, seeded};

const P: u8 = 0;
const N: u8 = 1;
const D: u8 = 2;
const NIM_HEAPS: usize = 9;

type Successors = Vec<Vec<usize>>;

/// Marks positions until nothing changes.
fn retrograde(successors: &Successors, is_misere: bool) -> Vec<u8> {
    let mut outcomes = vec![D; successors.len()];
    loop {
        let outcome = |options: &Vec<usize>| match &options[..] {
            [] => u8::from(is_misere),
            _ if options.iter().any(|&option| outcomes[option] == P) => N,
            _ if options.iter().all(|&option| outcomes[option] == N) => P,
            _ => D,
        };
        let next: Vec<_> = successors.iter().map(outcome).collect();
        if next == outcomes {
            return outcomes;
        }
        outcomes = next;
    }
}

/// The position (x, y) has the number x·|right| + y.
fn compound(left: &Successors, sign: &str, right: &Successors) -> Successors {
    let options = |x: usize, y: usize| {
        let in_left = left[x].iter().map(|&to| to * right.len() + y);
        let in_right = right[y].iter().map(|&to| x * right.len() + to);
        let in_both = left[x]
            .iter()
            .flat_map(|&to| right[y].iter().map(move |&other| to * right.len() + other));
        match sign {
            "+" => in_left.chain(in_right).collect(),
            "|" => in_left.chain(in_right).chain(in_both).collect(),
            "&" => in_both.collect(),
            _ if left[x].is_empty() => in_right.collect(),
            _ => in_left.collect(),
        }
    };
    (0..left.len() * right.len())
        .map(|number| options(number / right.len(), number % right.len()))
        .collect()
}

fn nim() -> Successors {
    (0..NIM_HEAPS).map(|heap| (0..heap).collect()).collect()
}

fn graph_of(successors: &Successors) -> Game {
    let named = successors.iter().enumerate().map(|(vertex, options)| {
        (vertex.to_string(), options.iter().map(usize::to_string).collect::<Vec<_>>())
    });
    Game::graph("loopy", named).unwrap()
}

fn vertex(number: usize) -> Heap {
    Heap::Vertex(number.to_string())
}

fn number_of(heap: &Heap) -> usize {
    heap.to_string().parse().unwrap()
}

/// Most edges lead down, so that many values are finite.
fn graphs() -> impl Strategy<Value = Successors> {
    prop::collection::vec(
        prop::collection::btree_set((0..99usize, prop::bool::weighted(0.2)), 0..4),
        1..8,
    )
    .prop_map(|rows| {
        let count = rows.len();
        let target = |vertex: usize, &(seed, is_free): &(usize, bool)| {
            if is_free { Some(seed % count) } else { seed.checked_rem(vertex) }
        };
        let options = |(vertex, row): (usize, &BTreeSet<_>)| {
            row.iter()
                .filter_map(|edge| target(vertex, edge))
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        rows.iter().enumerate().map(options).collect()
    })
}

fn outcome(solver: &Solver, game: &Game, at: &Position) -> u8 {
    solver.evaluate(game, at, Quantity::Outcome).unwrap().value.try_into().unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    /// Beside a Nim heap of m, a position is P just if its value is m. If that is infinite, it is N just if m is among its numbers.
    #[test]
    fn smiths_values_give_the_outcomes_beside_a_nim_heap(
        left in graphs(),
        right in graphs(),
        sign in prop::sample::select(vec!["+", "+", "|", "&", "then"]),
    ) {
        let x = graph_of(&left);
        let y = graph_of(&right);
        let game = match sign { "+" => x + y, "|" => x | y, "&" => x & y, _ => x.then(y) };
        let whole = compound(&left, sign, &right);
        let nim: Successors = (0..20).map(|heap| (0..heap).collect()).collect();
        let expected = retrograde(&compound(&whole, "+", &nim), false);
        let in_misere = retrograde(&whole, true);
        let solver = Solver::new().draws(true);
        for number in 0..whole.len() {
            let at: Position = [vertex(number / right.len()), vertex(number % right.len())].into_iter().collect();
            let answer = solver.evaluate_with_draws(&game, &at, Quantity::Value).unwrap();
            for heap in 0..nim.len() {
                let found = match &answer.value {
                    Value::Infinite(options) => if options.contains(&heap.into()) { N } else { D },
                    Value::Finite(value) => u8::from(*value != heap.into()),
                };
                prop_assert_eq!(found, expected[number * nim.len() + heap], "{} beside {}", at, heap);
            }
            prop_assert_eq!(outcome(&solver, &game, &at), expected[number * nim.len()]);
            prop_assert_eq!(outcome(&solver.clone().misere(true), &game, &at), in_misere[number]);
        }
    }

    /// Whatever the opponent does, and whichever of the moves is chosen, no position comes again.
    #[test]
    fn winning_moves_never_go_round_and_others_hold_the_draw(successors in graphs()) {
        let game = graph_of(&successors) + Game::nim();
        let mut allowed = compound(&successors, "+", &nim());
        let expected = retrograde(&allowed, false);
        let solver = Solver::new().draws(true);
        for number in 0..allowed.len() {
            let at: Position = [vertex(number / NIM_HEAPS), Heap::Size((number % NIM_HEAPS).into())].into_iter().collect();
            let numbered = |option: Position| number_of(&option.heaps()[0]) * NIM_HEAPS + number_of(&option.heaps()[1]);
            let moves: BTreeSet<_> = solver.moves(&game, &at, Target::WINNING).unwrap().map(|option| numbered(option.unwrap())).collect();
            let keeping = |wanted| allowed[number].iter().copied().filter(|&option| expected[option] == wanted).collect::<BTreeSet<_>>();
            match (expected[number], solver.best_move(&game, &at).unwrap()) {
                (P, None | Some(Choice::Longest(_))) => prop_assert!(moves.is_empty()),
                (N, Some(Choice::Winning(_))) => prop_assert!(!moves.is_empty() && moves.is_subset(&keeping(P))),
                (D, Some(Choice::Drawing(_))) => prop_assert_eq!(&moves, &keeping(D)),
                other => prop_assert!(false, "{:?}", other),
            }
            if expected[number] != P {
                allowed[number] = if expected[number] == N { moves.into_iter().collect() } else { Vec::new() };
            }
        }
        prop_assert!(Solver::new().evaluate(&graph_of(&allowed), &[vertex(0)].into_iter().collect(), Quantity::Depth).is_ok());
    }
}

const EPSTEIN: &str = "rule(n: n - isqrt(n)**2 if n > 0; n + isqrt(n)**2 if n > 0)";

/// Whatever a near horizon decides, a far one must confirm.
#[test]
fn a_horizon_leaves_a_position_undecided_and_never_wrong() {
    for (text, quantity) in [
        (EPSTEIN, Quantity::Outcome),
        (EPSTEIN, Quantity::Value),
        ("rule(n: n/2 if n % 2 == 0 and n > 0; 3*n + 1 if n % 4 == 1; n - 3)", Quantity::Value),
    ] {
        let cells = |horizon| {
            let table = Solver::new()
                .draws(true)
                .horizon(horizon)
                .table(&game(text), &axes("0..150"), quantity.clone())
                .unwrap();
            (0..151).map(|heap| table.get_with_draws(&[heap])).collect::<Vec<_>>()
        };
        let near = cells(150);
        let far = cells(100_000);
        assert!(near.iter().flatten().count() < far.iter().flatten().count());
        assert!(near.iter().zip(&far).all(|(near, far)| near.is_none() || near == far));
    }
    let solver = Solver::new().draws(true);
    let only_up = game("rule(n: n+1)");
    let error = solver
        .clone()
        .horizon(99)
        .evaluate(&only_up, &position("5"), Quantity::Outcome)
        .unwrap_err();
    assert!(
        error.kind() == ErrorKind::TooLarge && error.to_string().starts_with("undecided"),
        "{error}"
    );
    let all = Selection::new(&only_up, &axes("0..9")).meeting("outcome == D".parse().unwrap());
    let near = solver.horizon(99);
    let refusal = near.count(&all, None).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::TooLarge);
    assert!(refusal.to_string().contains("at least 0 and at most 10"), "{refusal}");
    let count = near.decided_only(true).count(&all, None).unwrap();
    assert_eq!((count.count, count.undecided), (0, 10));
}

/// OEIS A005240.
#[test]
fn epsteins_game_has_its_published_p_positions() {
    let mut found = Vec::new();
    let lost =
        Selection::new(&game(EPSTEIN), &axes("0..80")).meeting("outcome == P".parse().unwrap());
    Solver::new()
        .draws(true)
        .horizon(1 << 16)
        .decided_only(true)
        .list(&lost, None, None, |at, _| found.push(at.to_string()))
        .unwrap();
    assert_eq!(found, ["0", "5", "20", "29", "45", "80"]);
}

fn partitions(total: usize, greatest: usize) -> Vec<Vec<usize>> {
    let starting_with = |first: usize| {
        partitions(total - first, first).into_iter().map(move |rest| [rest, vec![first]].concat())
    };
    if total == 0 {
        vec![Vec::new()]
    } else {
        (1..=greatest.min(total)).flat_map(starting_with).collect()
    }
}

/// Split a heap into equal heaps, or unite two unequal ones.
#[test]
fn fair_shares_and_varied_pairs_has_45_draws() {
    let all = partitions(11, 11);
    let numbers: HashMap<_, _> = all.iter().cloned().zip(0..).collect();
    let options = |heaps: &Vec<usize>| {
        let mut options = Vec::new();
        let mut replace = |taken: &[usize], added: Vec<usize>| {
            let mut left: Vec<_> = (0..heaps.len())
                .filter(|place| !taken.contains(place))
                .map(|place| heaps[place])
                .chain(added)
                .collect();
            left.sort_unstable();
            options.push(numbers[&left]);
        };
        for (place, &heap) in heaps.iter().enumerate() {
            (2..=heap)
                .filter(|shares| heap % shares == 0)
                .for_each(|shares| replace(&[place], vec![heap / shares; shares]));
            (0..place)
                .filter(|&other| heaps[other] != heap)
                .for_each(|other| replace(&[place, other], vec![heap + heaps[other]]));
        }
        options
    };
    let game = graph_of(&all.iter().map(options).collect());
    let count = Solver::new()
        .draws(true)
        .count(&Selection::new(&game, &[Axis::vertices()]), Some(Quantity::Outcome))
        .unwrap();
    assert_eq!(count.by.into_values().collect::<Vec<_>>(), [1, 10, 45]);
}

#[test]
fn without_draws_a_cycle_is_an_error_that_names_them() {
    for (text, at) in
        [("vectors((1,-1), (-1,1), (0,2))", "3 4"), ("rule(n: n-1; 4 if n == 2)", "9")]
    {
        let game = game(text);
        let error = Solver::new().value(&game, &position(at)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput
                && error.to_string().contains("`draws` allows that"),
            "{error}"
        );
        let solver = Solver::new().draws(true);
        assert!(solver.evaluate_with_draws(&game, &position(at), Quantity::Value).is_ok());
        assert!(
            solver
                .evaluate(&game, &position(at), Quantity::Depth)
                .unwrap_err()
                .to_string()
                .contains("only a value")
        );
        assert!(
            solver.gaps(&game, &position(at)).and_then(|mut gaps| gaps.get(&1u8.into())).is_err()
        );
    }
}

#[test]
fn no_integer_stands_for_an_infinite_value() {
    let game = graph_of(&vec![vec![1], vec![0, 2], vec![3], vec![]]);
    let solver = Solver::new().draws(true);
    let expected = [
        Value::Infinite(Vec::new()),
        Value::Infinite(vec![1.into()]),
        Value::Finite(1.into()),
        Value::Finite(0.into()),
    ];
    let all = Selection::new(&game, &[Axis::vertices()]);
    for text in ["value", "(value)", "+value"] {
        let quantity: Quantity = text.parse().unwrap();
        let table = solver.table(&game, &[Axis::vertices()], quantity.clone()).unwrap();
        let mut listed = Vec::new();
        let columns = std::slice::from_ref(&quantity);
        solver.list_with_draws(&all, columns, None, |_, cells| listed.extend(cells)).unwrap();
        assert_eq!(listed, expected);
        for (number, value) in expected.iter().enumerate() {
            assert_eq!(table.get_with_draws(&[number as u64]).as_ref(), Some(value));
            assert_eq!(table.get(&[number as u64]), value.clone().finite());
            let at = [vertex(number)].into_iter().collect();
            let answer = solver.evaluate(&game, &at, quantity.clone());
            assert_eq!(answer.ok().map(|answer| answer.value), value.clone().finite());
        }
        assert!(table.read(std::slice::from_ref(&(0..4)), &mut [0i64; 4]).is_err());
        assert!(solver.list(&all, Some(quantity.clone()), None, |_, _| {}).is_err());
        let summary = solver.summary(&game, &[Axis::vertices()], quantity).unwrap();
        assert_eq!((summary.cells, summary.infinite, summary.min), (2, 2, 0.into()));
    }
}
