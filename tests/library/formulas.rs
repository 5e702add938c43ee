//! Formulas, steps and following axes: tables, lists, counts and checks against plain loops.

use std::collections::BTreeMap;

use grundy::{BigInt, ErrorKind, Formula, Position, Quantity, Selection, Solver};
use grundy_plain::definition::{Definition, NIM, Rules, state};
use num_integer::Integer;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::engines::MACHINES;
use crate::{axes, game, position, positions, seeded};

#[derive(Clone, Debug)]
enum Term {
    Number(i64),
    Heap(usize),
    Own(&'static str),
    /// With one heap replaced by a term, held between −1 and 6.
    Elsewhere(&'static str, usize, Box<Term>),
    Infix(&'static str, Box<[Term; 2]>),
    Conditional(Box<[Term; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stop {
    Skip,
    Fault,
}

impl Term {
    fn arbitrary() -> impl Strategy<Value = Self> {
        let quantity = || {
            select(vec![
                "value",
                "value",
                "outcome",
                "depth",
                "deficit",
                "remoteness",
                "gap",
                "reaches",
            ])
        };
        let leaf = prop_oneof![
            3 => (0..5i64).prop_map(Self::Number),
            1 => select(vec![1 << 31, 1 << 62, i64::MAX]).prop_map(Self::Number),
            4 => (0..3usize).prop_map(Self::Heap),
            3 => quantity().prop_map(Self::Own),
        ];
        let signs = "+ - - * / % xor & | == != < <= > >= and or => <=>";
        leaf.prop_recursive(3, 10, 2, move |term| {
            prop_oneof![
                6 => (select(signs.split(' ').collect::<Vec<_>>()), [term.clone(), term.clone()]).prop_map(|(sign, both)| Self::Infix(sign, both.into())),
                2 => (quantity(), 0..3usize, term.clone()).prop_map(|(name, heap, size)| Self::Elsewhere(name, heap, size.into())),
                1 => [term.clone(), term.clone(), term].prop_map(|all| Self::Conditional(all.into())),
            ]
        })
    }

    fn text(&self) -> String {
        let number = |name: &str| {
            if ["gap", "reaches"].contains(&name) { vec!["3".to_string()] } else { vec![] }
        };
        match self {
            Self::Number(number) => number.to_string(),
            Self::Heap(heap) => ["a", "b", "c"][*heap].into(),
            Self::Own(name) => name.to_string() + if number(name).is_empty() { "" } else { "(3)" },
            Self::Elsewhere(name, heap, size) => {
                let mut heaps = ["a", "b", "c"].map(String::from);
                heaps[*heap] = format!("max(-1, min(6, {}))", size.text());
                format!("{name}({})", [number(name), heaps.into()].concat().join(", "))
            }
            Self::Infix(sign, both) => format!("({} {sign} {})", both[0].text(), both[1].text()),
            Self::Conditional(all) => {
                format!("({} if {} else {})", all[0].text(), all[1].text(), all[2].text())
            }
        }
    }

    fn at(&self, heaps: &[u64], definition: &mut Definition) -> Result<BigInt, Stop> {
        let is_true = |number: &BigInt| *number != BigInt::ZERO;
        Ok(match self {
            Self::Number(number) => (*number).into(),
            Self::Heap(heap) => heaps[*heap].into(),
            Self::Own(name) => {
                let known = definition.of(&state(heaps));
                let options = definition.rules.options(&state(heaps));
                let reached: Vec<_> =
                    options.iter().map(|option| definition.of(option).value).collect();
                match *name {
                    "value" => known.value,
                    "outcome" => known.value.min(1),
                    "depth" => known.depth,
                    "deficit" => known.depth - known.value,
                    "remoteness" => known.remoteness,
                    "gap" => (0..u64::MAX).filter(|value| !reached.contains(value)).nth(2).unwrap(),
                    _ => reached.contains(&3).into(),
                }
                .into()
            }
            Self::Elsewhere(name, heap, size) => {
                let mut other = heaps.to_vec();
                other[*heap] =
                    size.at(heaps, definition)?.min(6.into()).try_into().map_err(|_| Stop::Skip)?;
                Self::Own(name).at(&other, definition)?
            }
            Self::Conditional(all) => all
                [if is_true(&all[1].at(heaps, definition)?) { 0 } else { 2 }]
            .at(heaps, definition)?,
            Self::Infix(sign, both) => {
                let x = both[0].at(heaps, definition)?;
                match (*sign, is_true(&x)) {
                    ("and", false) | ("or", true) => return Ok(x),
                    ("=>", false) => return Ok(1.into()),
                    _ => {}
                }
                let y = both[1].at(heaps, definition)?;
                match *sign {
                    "+" => x + y,
                    "-" => x - y,
                    "*" => x * y,
                    "/" | "%" if !is_true(&y) => return Err(Stop::Fault),
                    "/" => x.div_floor(&y),
                    "%" => x.mod_floor(&y),
                    "xor" => x ^ y,
                    "&" => x & y,
                    "|" => x | y,
                    "and" | "or" => y,
                    "=>" => is_true(&y).into(),
                    "<=>" => (is_true(&x) == is_true(&y)).into(),
                    "!=" => (x != y).into(),
                    _ => sign.contains(['<', '=', '>'][(x.cmp(&y) as i32 + 1) as usize]).into(),
                }
            }
        })
    }
}

type Keeps = fn(u64, u64, u64) -> bool;

/// Axes, and which positions of the cube of side 8 they give.
const AXES: [(&str, Keeps); 8] = [
    ("0..3 0..4 0..6", |a, b, c| a < 4 && b < 5 && c < 7),
    ("1 2..5 0..7", |a, b, _| a == 1 && (2..6).contains(&b)),
    ("2..2 0 3..6", |a, b, c| a == 2 && b == 0 && (3..7).contains(&c)),
    ("0..4:2 1..7:3 0..2", |a, b, c| a % 2 == 0 && a < 5 && b % 3 == 1 && c < 3),
    ("0..5 a 2", |a, b, c| a < 6 && b == a && c == 2),
    ("0..3 0..a-1 b..a+b:2", |a, b, c| {
        a < 4 && b < a && (b..=a + b).contains(&c) && (c - b) % 2 == 0
    }),
    ("0..2 2*a..5 7-b", |a, b, c| a < 3 && (2 * a..6).contains(&b) && c == 7 - b),
    ("3 4 5", |a, b, c| [a, b, c] == [3, 4, 5]),
];

fn games() -> impl Strategy<Value = Rules> {
    let sum = Rules::Compound("+", NIM.into(), NIM.into());
    prop_oneof![
        Just(sum.beside_nim()),
        Rules::arbitrary().prop_filter("three heaps", |rules| rules.heaps() == 3)
    ]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn every_command_agrees_with_plain_loops(
        rules in games(),
        (ranges, keeps) in select(AXES.to_vec()),
        (what, condition) in (Term::arbitrary(), prop::option::of(Term::arbitrary())),
        machine in any::<Index>(),
    ) {
        let solver = machine.get(&MACHINES);
        let formula = what.text().parse::<Formula>().unwrap();
        let game = game(&rules.to_string());
        let mut definition = Definition::new(rules, false);
        let selection = condition.iter().fold(Selection::new(&game, &axes(ranges)), |so_far, term| so_far.meeting(term.text().parse().unwrap()));
        let mut met = Vec::new();
        let mut skipped = 0;
        for heaps in positions(&[0..8, 0..8, 0..8]).into_iter().filter(|heaps| keeps(heaps[0], heaps[1], heaps[2])) {
            let is_met = condition.as_ref().map_or(Ok(true), |term| Ok(term.at(&heaps, &mut definition)? != BigInt::ZERO));
            match is_met.and_then(|is_met| is_met.then(|| what.at(&heaps, &mut definition)).transpose()) {
                Ok(cell) => met.extend(cell.map(|cell| (heaps, cell))),
                Err(Stop::Skip) => skipped += 1,
                Err(Stop::Fault) => {
                    let error = solver.count(&selection, Some(formula.into())).unwrap_err();
                    prop_assert!(error.to_string().starts_with("division by zero, at position"), "{}", error);
                    return Ok(());
                }
            }
        }
        let written = |heaps: &Vec<u64>| Position::from_iter(heaps.iter().copied());
        for first in [None, Some(3)] {
            let mut listed = Vec::new();
            let passed = solver.list(&selection, Some(formula.clone().into()), first, |position, cell| listed.push((position, cell.unwrap()))).unwrap();
            let expected: Vec<_> = met.iter().take(first.unwrap_or(999) as usize).map(|(heaps, cell)| (written(heaps), cell.clone())).collect();
            prop_assert!(listed == expected && (first.is_some() || passed == skipped));
        }

        let count = solver.count(&selection, Some(formula.clone().into())).unwrap();
        let mut by = BTreeMap::new();
        met.iter().for_each(|(_, cell)| *by.entry(cell.clone()).or_insert(0) += 1);
        prop_assert_eq!((count.count, count.skipped, &count.by), (met.len() as u64, skipped, &by));

        let check = solver.check(&selection, &formula);
        if met.is_empty() {
            prop_assert_eq!(check.unwrap_err().kind(), ErrorKind::BadInput);
            return Ok(());
        }
        let check = check.unwrap();
        let failing = met.iter().filter(|(_, cell)| *cell == BigInt::ZERO).map(|(position, _)| position);
        let least = failing.clone().min_by_key(|heaps| heaps.iter().sum::<u64>()).map(written);
        prop_assert_eq!((check.checked, check.failed, check.skipped, &check.counterexample), (met.len() as u64, failing.count() as u64, skipped, &least));
        for (text, value) in check.working {
            prop_assert_eq!(solver.evaluate(&game, least.as_ref().unwrap(), text.parse().unwrap()).unwrap().value, value);
        }

        if condition.is_none() {
            let summary = solver.summary(&game, &axes(ranges), formula.clone().into()).unwrap();
            let cells = met.iter().map(|(_, cell)| cell.clone());
            let extremes = (by.keys().next(), by.keys().next_back());
            prop_assert_eq!((summary.sum, (Some(&summary.min), Some(&summary.max))), (cells.clone().sum(), extremes));
            let table = solver.table(&game, &axes(ranges), formula.into()).unwrap();
            let indices = positions(&table.shape().iter().map(|&length| 0..length).collect::<Vec<_>>());
            prop_assert!(indices.iter().filter_map(|index| table.get(index)).eq(cells));
        }
    }
}

fn selection(text: &str, ranges: &str) -> Selection {
    Selection::new(&game(text), &axes(ranges))
}

#[test]
fn the_results_of_the_paper_are_each_one_check() {
    let claims = [
        ("aux", "0..40 0..70 0..70", "value(a+1, b, c) > value"),
        ("aux", "0..99 0..99 0..99", "a + (b xor c) <= value <= a + b + c"),
        ("aux", "0..40 0..70 0..70", "value == a <=> b == c and b % 2^bitlen(a) == 0"),
        ("aux", "0..20 0..20 0..20", "value >= gap(a+1, 0, b, c)"),
        ("nim", "1..99 1..99", "threshold >= min(threshold(a-1, b), threshold(a, b-1))"),
        ("aux", "0..3 2^80..2^80+9 2^80..2^80+9", "value == value(a, b - 2^80, c - 2^80)"),
        ("moore(3,2)", "1 1..20 2..20", "b <= c => value == 1 + b + c"),
        ("nim | kayles", "0..3 [2,4]", "value(a+1, b) > value"),
        // The rule fails at every odd heap.
        (
            "rule(n: n - 2 if 1 / (n % 2 - 1))",
            "0..100:2",
            "value == n / 2 % 2 and outcome == N <=> n % 4",
        ),
    ];
    for (text, ranges, claim) in claims {
        assert!(
            Solver::new().check(&selection(text, ranges), &claim.parse().unwrap()).unwrap().holds(),
            "{claim}"
        );
    }
}

/// Engines hand their blocks over transposed, mirrored, saturated and from several threads.
#[test]
fn a_count_keeps_no_table_and_agrees_with_one() {
    let cases = [
        ("aux", "3..150 10..200 0..170"),
        ("(nim + nim) | nim | nim", "0..99 5..140 2 0..50"),
        ("wythoff", "0..1999 7..1500"),
        ("moore(4,2)", "0..30 0..40 9 0..50"),
    ];
    let condition: Formula =
        "(value + deficit * 3 + outcome + a * 7 + b * 5) % 11 == 0".parse().unwrap();
    for (text, ranges) in cases {
        let selection = selection(text, ranges).meeting(condition.clone());
        let mut listed = 0;
        Solver::new().list(&selection, None, None, |_, _| listed += 1).unwrap();
        for machine in MACHINES.iter() {
            assert_eq!(machine.count(&selection, None).unwrap().count, listed, "{text}");
        }
    }
    let small = Solver::new().memory(8_000_000);
    let square = selection("wythoff", "0..2999 0..2999");
    assert_eq!(
        small
            .table(&game("wythoff"), &axes("0..2999 0..2999"), Quantity::Value)
            .unwrap_err()
            .kind(),
        ErrorKind::TooLarge
    );
    // Each k up to 1145 gives a pair of P-positions in the square, and k = 0 one.
    assert_eq!(
        small.count(&square.meeting("value == 0".parse().unwrap()), None).unwrap().count,
        2 * 1145 + 1
    );
}

#[test]
fn periods_of_formulas_and_along_steps_are_only_observed() {
    let cases = [
        ("nim", "0.. 5", "value - a", "0", 8u8),
        ("sub(1,2)", "1..:2", "value", "1", 6),
        ("sub(1,2)", "0..", "value(a-4)", "4", 3),
        ("nim", "0.. a+1", "value % 4", "0", 2),
    ];
    for (text, ranges, what, preperiod, period) in cases {
        let solver = Solver::new().period_limit(200.try_into().unwrap());
        let row =
            solver.periods(&game(text), &axes(ranges), what.parse().unwrap()).unwrap().remove(0);
        let found = row.found.unwrap();
        assert_eq!(
            (Position::from_iter([found.preperiod]), found.period, row.proved),
            (position(preperiod), period.into(), false),
            "{what}"
        );
    }
}
