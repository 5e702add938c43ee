//! Counts, summaries and checks of a long range that repeats, which are worked out from one period.

use std::collections::BTreeMap;

use grundy::{BigInt, Quantity, Selection, Solver};

use crate::{axes, game, position, values, watched};

/// How often each value comes at the sizes `first + step·k` for k below `length`, counted class by class of k.
fn by_classes(text: &str, beside: &str, [first, step, length]: [u64; 3]) -> BTreeMap<BigInt, u64> {
    /// A multiple of each period below, which is also past each preperiod.
    const ROUND: u64 = 12 * 34 * 7 * 11;
    let early = values(&Solver::new(), text, &format!("0..{} {beside}", 2 * ROUND));
    let value = |size: u64| early[size.min(ROUND + size % ROUND) as usize];
    let mut counts = BTreeMap::new();
    for k in 0..2 * ROUND {
        let times = if k < ROUND { 1 } else { (length - k).div_ceil(ROUND) };
        *counts.entry(value(first + step * k).into()).or_insert(0) += times;
    }
    counts
}

#[test]
fn they_agree_with_a_count_class_by_class() {
    let games = [
        ("sub(1,3,4)", ""),
        ("kayles", ""),
        ("dawson + nim", "3"),
        ("rule(n: max(n-s,0) for s in {2,5,7} if n>0)", ""),
    ];
    let ranges = [[0, 1, 10u64.pow(18) + 1], [5, 6, 10u64.pow(12)], [10u64.pow(15), 35, 1 << 33]];
    for ((text, beside), range @ [first, step, length]) in itertools::iproduct!(games, ranges) {
        let (solver, taken) = watched();
        let expected = by_classes(text, beside, range);
        let axes = axes(&format!("{first}..{}:{step} {beside}", first + step * (length - 1)));
        let all = Selection::new(&game(text), &axes);
        assert_eq!(
            solver.count(&all, Some(Quantity::Value)).unwrap().by,
            expected,
            "{text} {range:?}"
        );

        let zeros = expected.get(&0.into()).copied().unwrap_or(0);
        let losing = all.clone().meeting("outcome == P".parse().unwrap());
        assert_eq!(solver.count(&losing, None).unwrap().count, zeros);

        let summary = solver.summary(&game(text), &axes, Quantity::Value).unwrap();
        let sum: BigInt = expected.iter().map(|(value, count)| value * count).sum();
        assert_eq!((summary.cells, summary.zeros, summary.sum), (length, zeros, sum));
        assert_eq!(Some(&summary.max), expected.keys().last());

        let check = solver.check(&all, &"value > 0".parse().unwrap()).unwrap();
        assert_eq!((check.checked, check.failed), (length, zeros));
        // The count of the P-positions may come from an automaton instead.
        assert!(taken.lock().unwrap().iter().filter(|name| **name == "one-period").count() >= 3);
    }
}

#[test]
fn the_first_counterexample_is_given() {
    let all = Selection::new(&game("kayles"), &axes("100..10^18"));
    let check = Solver::new().check(&all, &"value < 8".parse().unwrap()).unwrap();
    assert_eq!(check.counterexample, Some(position("105")));
}

#[test]
fn a_saltus_or_a_formula_in_the_heap_is_not_folded() {
    let (solver, taken) = watched();
    let last = 1u64 << 26;
    let summary = solver.summary(&game("allbut(1)"), &axes(&format!("0..{last}")), Quantity::Value);
    assert_eq!(summary.unwrap().max, (last / 2).into());
    let all = Selection::new(&game("sub(1)"), &axes(&format!("0..{last}")));
    let early = all.meeting("value == 1 and a < 10".parse().unwrap());
    assert_eq!(solver.count(&early, None).unwrap().count, 5);
    assert!(!taken.lock().unwrap().contains(&"one-period"));
}

#[test]
fn a_table_far_along_a_rule_goes_by_its_period() {
    let rule = "rule(n: max(n-s,0) for s in {2,5,7} if n>0)";
    let solver = Solver::new().memory(100_000_000);
    let far = values(&solver, rule, "22*10^15..22*10^15+43");
    assert_eq!(far, values(&solver, rule, "2200..2243"));
}
