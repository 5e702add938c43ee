//! Quantifiers, series, definitions and columns.

use grundy::{Axis, BigInt, Definitions, ErrorKind, Game, Quantity, Selection, Solver};
use proptest::prelude::*;

use crate::recognition::spelt;
use crate::{axes, game, position, seeded, values};

/// The cells of a formula along one Nim heap.
fn along(formula: &str, range: &str) -> Vec<Option<i64>> {
    let table = Solver::new().table(&Game::nim(), &axes(range), formula.parse().unwrap()).unwrap();
    (0..table.shape()[0])
        .map(|index| table.get(&[index]).map(|cell| cell.try_into().unwrap()))
        .collect()
}

#[test]
fn each_quantifier_folds_as_its_name_says() {
    let items =
        |a: i64| (1..=a).step_by(2).filter(move |k| k % 5 != 0).map(move |k| (k * a) % 7 - 1);
    let mex = |a| (0..).find(|&gap| items(a).all(|item| item != gap));
    type Fold<'a> = &'a dyn Fn(i64) -> Option<i64>;
    let folds: [(&str, Fold); 7] = [
        ("all", &|a| Some(items(a).all(|item| item != 0).into())),
        ("any", &|a| Some(items(a).any(|item| item != 0).into())),
        ("sum", &|a| Some(items(a).sum())),
        ("count", &|a| Some(items(a).filter(|&item| item != 0).count() as i64)),
        ("min", &|a| items(a).min()),
        ("max", &|a| items(a).max()),
        ("mex", &mex),
    ];
    for (name, fold) in folds {
        let formula = format!("{name}((k * a) % 7 - 1 for k in 1..a:2 if k % 5)");
        assert_eq!(along(&formula, "0..40"), (0..=40).map(fold).collect::<Vec<_>>(), "{name}");
    }
    assert_eq!(along("count(k for k in 0..a)", "2..2"), [Some(3)]);
    assert_eq!(along("mex(k for k in 0..a)", "5000..5000"), [Some(5001)]);
    assert_eq!(along("sum(2^62 for k in 1..a) / 2^62", "5..5"), [Some(5)]);
}

#[test]
fn tables_agree_with_single_positions() {
    #[rustfmt::skip]
    let formulas = spelt(&[
        &["all(", "any(", "sum(", "count(", "min(", "max(", "mex(", "a < 3 or all("],
        &["value(k, b)", "value(a - k, b) == 1", "k * b - a", "outcome(a, k + 1)", "6 / (k - 3)", "max(value(j, k) for j in 1..a)", "any(a == k for a in {b, 2})", "2^(9*k)"],
        &["for k in 0..a", "for k in a..b:2", "for k in {1, b}", "for j in 0..2 for k in j..value", "if b > 1 for k in -1..b", "for k in 0..a:b"],
        &[")", ")", "if k != 3)", "if value(k, k) > 1)"],
    ]);
    let wythoff = game("wythoff");
    proptest!(seeded(200), |(formula in formulas)| {
        let solver = Solver::new();
        let quantity: Quantity = formula.parse().unwrap();
        let alone = |cell: &Vec<u64>| match solver.evaluate(&wythoff, &cell.iter().copied().collect(), quantity.clone()) {
            Err(error) if error.to_string().contains("negative heap") => Ok(None),
            answer => answer.map(|answer| Some(answer.value)).map_err(|error| error.kind()),
        };
        let all = crate::positions(&[0..7, 0..8]);
        let singly: Result<Vec<_>, _> = all.iter().map(alone).collect();
        let table = solver.table(&wythoff, &axes("0..6 0..7"), quantity.clone()).map_err(|error| error.kind());
        let together = table.map(|table| all.iter().map(|index| table.get(index)).collect::<Vec<_>>());
        // A table of nothing but skips is refused.
        let singly = singly.and_then(|cells| if cells.iter().all(Option::is_none) { Err(ErrorKind::BadInput) } else { Ok(cells) });
        prop_assert_eq!(together, singly);
    });
}

#[test]
fn a_series_has_the_amounts_of_its_subtraction_game() {
    for series in ["squares", "cubes", "primes", "fibonacci", "triangular", "powers(3)"] {
        let left = Solver::new().moves(
            &game(&format!("sub({series})")),
            &position("300"),
            grundy::Target::Any,
        );
        let left: Vec<_> = left.unwrap().map(|option| option.unwrap().to_string()).collect();
        let is_amount = |a: i64| Some(left.contains(&(300 - a).to_string()).into());
        assert_eq!(
            along(&format!("a in {series}"), "0..300"),
            (0..=300).map(is_amount).collect::<Vec<_>>(),
            "{series}"
        );
    }
    let far = "10^40 in squares and 10^40+1 not in squares and 3^99 in powers(27) and valuation(-(6^500) * 9, 3) == 502";
    assert_eq!(
        along(&format!("{far} and a in {{1, 7}} and a not in 2..6"), "0..7"),
        [0, 1, 0, 0, 0, 0, 0, 1].map(Some)
    );
    assert_eq!(along("valuation(a, 2)", "1..8"), [0, 1, 0, 2, 0, 1, 0, 3].map(Some));
}

#[test]
fn the_new_words_are_not_reserved() {
    let rule = "rule(sum, count: (sum - all, count) for all in 1..sum/2 if any(mex == all for mex in 1..sum); (sum, primes) for primes in 0..count/2-1)";
    let plain = "rule(x, y: (x - k, y) for k in 1..x/2; (x, k) for k in 0..y/2-1)";
    assert_eq!(
        values(&Solver::new(), rule, "0..40 0..40"),
        values(&Solver::new(), plain, "0..40 0..40")
    );
}

#[test]
fn definitions_keep_their_own_names() {
    let definitions =
        ["B = a + 1", "below(n) = sum(k for k in 0..n)", "twice(a) = below(a) + below(B)"];
    let definitions = Definitions::new(&definitions).unwrap();
    let of = |text: &str| {
        Solver::new()
            .evaluate(&Game::nim(), &position("2 7"), definitions.quantity(text)?)
            .map(|answer| answer.value)
    };
    assert_eq!(of("B + b").unwrap(), 10.into());
    assert_eq!(of("twice(4)").unwrap(), 16.into());
    assert_eq!(of("sum(below(sum(k for j in 1..k)) for k in 1..2)").unwrap(), 11.into());
    for (text, cause) in [
        ("below(1, 2)", "takes 1 number"),
        ("below", "did you mean `below(…)`"),
        ("sum(3)", "takes a loop"),
        ("a in prime", "did you mean `primes`"),
    ] {
        let error = of(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    for (texts, cause) in [
        (&["f(n) = f(n)"][..], "unknown function"),
        (&["x = 1", "x = 2"], "twice"),
        (&["value = 1"], "is a quantity"),
        (&["x"], "expected `=`"),
    ] {
        let error = Definitions::new(texts).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    let doubling: Vec<_> =
        (1..60).map(|number| format!("x{number} = x{0} + x{0}", number - 1)).collect();
    assert_eq!(Definitions::new(&doubling).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_column_that_skips_leaves_its_position_out() {
    let all = Selection::new(&Game::nim(), &[Axis::from(0..), Axis::from(1)]);
    let columns = "a, value(a-2, b), gap(2)".parse::<Quantity>().unwrap().columns();
    let mut rows = Vec::new();
    let skipped =
        Solver::new().list_columns(&all, &columns, Some(2), |_, cells| rows.push(cells)).unwrap();
    assert_eq!(
        (skipped, rows),
        (2, [[2, 1, 4], [3, 0, 4]].map(|row| row.map(BigInt::from).to_vec()).to_vec())
    );
}
