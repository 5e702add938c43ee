//! `block(G, k)`, held against its definition.

use std::collections::HashMap;

use grundy::{ErrorKind, Method, Quantity, Selection, Solver, Target};
use itertools::Itertools;

use crate::{axes, axes_of, cells, game, position, positions};

/// Only the list of options comes from the library, and that of the plain game.
fn value(plain: &str, forbidden: usize, at: &[u64], known: &mut HashMap<Vec<u64>, u64>) -> u64 {
    if !known.contains_key(at) {
        let values =
            options(plain, at).iter().map(|option| value(plain, forbidden, option, known)).counts();
        let value = (0..).find(|value| values.get(value).is_none_or(|&count| count <= forbidden));
        known.insert(at.to_vec(), value.unwrap());
    }
    known[at]
}

fn options(text: &str, at: &[u64]) -> Vec<Vec<u64>> {
    moves(&Solver::new(), text, at, Target::Any)
}

fn moves(solver: &Solver, text: &str, at: &[u64], target: Target) -> Vec<Vec<u64>> {
    let moves = solver.moves(&game(text), &position(&at.iter().join(" ")), target).unwrap();
    let sizes = |text: String| text.split(' ').map(|size| size.parse().unwrap()).collect_vec();
    moves.map(|option| sizes(option.unwrap().to_string())).sorted().collect()
}

#[test]
fn every_engine_gives_the_least_number_that_few_options_have() {
    let games = [
        ("wythoff", vec![3..14, 0..12]),
        ("nim", std::iter::once(0..1100).collect()),
        ("nim + nim + nim", vec![0..5, 2..5, 0..6]),
        ("vectors((1,0)*, (2,0)*, (1,2)*)", vec![0..9, 0..9]),
        ("aux", vec![0..3, 0..4, 0..5]),
        ("sub(1..4)", std::iter::once(0..30).collect()),
        ("rule(x, y: (x-k, y+1) for k in 1..x; (x, y-1); (x, y-1))", vec![0..6, 0..6]),
    ];
    for ((plain, ranges), forbidden) in games.into_iter().cartesian_product([1, 2]) {
        let text = format!("block({plain}, {forbidden})");
        let mut known = HashMap::new();
        let expected = match plain {
            "nim" => ranges[0].clone().map(|size| size / (forbidden as u64 + 1)).collect_vec(),
            _ => positions(&ranges)
                .iter()
                .map(|at| value(plain, forbidden, at, &mut known))
                .collect(),
        };
        for solver in [Solver::new(), Solver::new().method(Method::Definition)] {
            let table =
                |quantity| cells(&solver.table(&game(&text), &axes_of(&ranges), quantity).unwrap());
            assert_eq!(table(Quantity::Value), expected, "{text}");
            assert_eq!(
                table(Quantity::Outcome),
                expected.iter().map(|&value| value.min(1)).collect_vec()
            );
            for at in positions(&ranges).iter().step_by(7).filter(|_| plain != "nim") {
                let mut winning = options(plain, at);
                winning.retain(|option| value(plain, forbidden, option, &mut known) == 0);
                winning.truncate(if winning.len() > forbidden { usize::MAX } else { 0 });
                assert_eq!(moves(&solver, &text, at, Target::WINNING), winning, "{text} at {at:?}");
            }
        }
    }
}

#[test]
fn in_a_sum_each_part_has_its_own_number() {
    let (sum, ranges) = ("block(wythoff, 1) + block(nim, 2) + kayles", axes("0..4 0..4 0..7 0..4"));
    let [by_xor, by_definition] =
        [Method::Automatic, Method::Definition].map(|method| Solver::new().method(method));
    let table =
        |solver: &Solver| cells(&solver.table(&game(sum), &ranges, Quantity::Value).unwrap());
    assert_eq!(table(&by_xor), table(&by_definition));
    let sum = "block(wythoff, 1) + block(nim, 2)";
    for at in positions(&[2..5, 3..6, 0..9]) {
        assert_eq!(
            moves(&by_xor, sum, &at, Target::WINNING),
            moves(&by_definition, sum, &at, Target::WINNING)
        );
    }
}

#[test]
fn blocking_wythoff_has_its_known_figures() {
    for (forbidden, count, value) in [(1, 138, 11), (2, 199, 17), (3, 234, 14), (7, 466, 8)] {
        let game = game(&format!("block(wythoff, {forbidden})"));
        let lost =
            Selection::new(&game, &axes("0..99 0..99")).meeting("outcome == P".parse().unwrap());
        assert_eq!(Solver::new().count(&lost, None).unwrap().count, count);
        assert_eq!(Solver::new().value(&game, &position("20 30")).unwrap(), (value as u8).into());
    }
    assert_eq!(game("block(wythoff, 0)"), game("wythoff"));
}

#[test]
fn what_has_no_definition_is_refused() {
    let (solver, blocked, at) = (Solver::new(), game("block(wythoff, 1)"), position("3 5"));
    let refusals = [
        solver.clone().misere(true).value(&blocked, &at).map(drop),
        solver.evaluate(&blocked, &at, Quantity::Remoteness).map(drop),
        solver.evaluate(&blocked, &at, Quantity::Threshold).map(drop),
        solver.gaps(&blocked, &at).and_then(|mut gaps| gaps.next().unwrap()).map(drop),
        solver.best_move(&blocked, &at).map(drop),
        solver.value(&game("block(nim, 1) | nim"), &at).map(drop),
        solver.value(&game("pass(block(nim, 1))"), &at).map(drop),
        solver.quotient(&game("block(nim, 1)")).map(drop),
        solver.game("block(kayles, 1)").map(drop),
        solver.game("block(block(nim, 1), 1)").map(drop),
    ];
    for error in refusals.map(Result::unwrap_err) {
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains("`block`"),
            "{error}"
        );
    }
}

/// Rows of more than 512 cells are cut into strips.
#[test]
fn strips_agree_with_the_definition() {
    let mut rng = fastrand::Rng::with_seed(1802);
    let all = [[0, 1], [0, 3], [1, 0], [1, 1], [1, 2], [2, 5], [3, 1], [1, 600]];
    for case in 0..12 {
        let first = all[case % 2];
        let vectors = [vec![first], rng.choose_multiple(all[2..].iter().copied(), 2)].concat();
        let forbidden = rng.usize(1..4);
        let (rows, length) = (rng.usize(6..10), rng.usize(1030..1600));
        let mut values = vec![vec![0; length]; rows];
        for (x, y) in (0..rows).cartesian_product(0..length) {
            let mut counts = vec![0; length + 2 * rows];
            for &[down, back] in &vectors {
                let fits = |times: &usize| times * down <= x && times * back <= y;
                for times in (1..).take_while(fits) {
                    counts[values[x - times * down][y - times * back]] += 1;
                }
            }
            values[x][y] = counts.iter().position(|&count| count <= forbidden).unwrap();
        }
        let values = values[1..].iter().flat_map(|row| &row[5..]).map(|&value| value as u64);
        let outcomes = values.clone().map(|value| value.min(1)).collect_vec();
        let written = vectors.iter().map(|[down, back]| format!("({down},{back})*")).join(",");
        let game = game(&format!("block(vectors({written}), {forbidden})"));
        let axes = axes_of(&[1..rows as u64, 5..length as u64]);
        let threads = 1 + case % 3;
        let solver = Solver::new().method(Method::Reach).threads(threads.try_into().unwrap());
        let table = |quantity| cells(&solver.table(&game, &axes, quantity).unwrap());
        assert!(table(Quantity::Value) == values.collect_vec(), "{game}");
        assert!(table(Quantity::Outcome) == outcomes, "{game}");
        let lost = outcomes.iter().filter(|&&outcome| outcome == 0).count() as u64;
        assert_eq!(solver.summary(&game, &axes, Quantity::Outcome).unwrap().zeros, lost, "{game}");
    }
}
