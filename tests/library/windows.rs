//! Octal games in a window, which the tests make far narrower than it is by default.

use grundy::probes::{values_in_window, with_window};
use grundy::{Format, Position, Quantity, Selection, Solver};
use grundy_plain::definition::Rules;
use grundy_plain::heaps::{plain_code, plain_grundy};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::engines::MACHINES;
use crate::heaps::period;
use crate::periods::numbers;
use crate::{axes, game, position, seeded, values};

fn narrow(width: u64) -> Solver {
    with_window(Solver::new(), width)
}

/// The values after the first few, from a window that starts no wider than those. It also gives the width in the end.
fn from_window(solver: &Solver, text: &str, expected: &[u64], given: usize) -> (Vec<u64>, u64) {
    let given: Vec<_> = expected[..given].iter().map(|&value| value as u32).collect();
    let (found, width) =
        values_in_window(solver, &game(text), &given, expected.len() as u64).unwrap();
    (found.into_iter().map(u64::from).collect(), width)
}

proptest! {
    #![proptest_config(seeded(120))]

    /// Most of these have rare heaps far past the first window, and some never stop having them.
    #[test]
    fn a_window_that_is_too_narrow_is_widened(
        mut digits in prop::collection::vec(0..8u64, 2..6),
        splitting in any::<Index>(),
        given in 8..200usize,
        count in prop_oneof![5 => 1000..2500usize, 1 => 13_000..14_000usize],
        machine in any::<Index>(),
    ) {
        digits[0] = 0;
        *splitting.get_mut(&mut digits) |= 4;
        let mut expected = plain_code(&digits, count);
        // Where the values are greater, nearly every heap is a new rare one, and each of those costs a block.
        expected.truncate(expected.iter().position(|&value| value > 110).unwrap_or(count).max(2 * given));
        let (found, _) = from_window(machine.get(&MACHINES), &Rules::Octal(digits).to_string(), &expected, given);
        prop_assert!(found == expected);
    }
}

#[test]
fn a_window_stays_narrow_where_it_can_and_goes_back_where_it_must() {
    let grundy = plain_grundy(20_000);
    assert!(from_window(&Solver::new(), "grundy", &grundy, 10).0 == grundy);
    // The last rare heap of .161 is 23784, long after a window of 2000 has dropped values.
    for (digits, count, widths) in
        [([0, 1, 6, 1], 30_000, 23_784..50_000), ([0, 7, 7, 0], 30_000, 2000..2010)]
    {
        let expected = plain_code(&digits, count);
        let (found, width) =
            from_window(&Solver::new(), &Rules::Octal(digits.into()).to_string(), &expected, 2000);
        assert!(found == expected && widths.contains(&width), "{digits:?} {width}");
    }
}

#[test]
fn a_repeated_window_proves_what_the_test_of_guy_and_smith_does() {
    let limit = 2_000_000.try_into().unwrap();
    let cases =
        [("octal(.16)", ""), ("octal(.56)", ""), ("octal(.356)", ""), ("nim + octal(.356)", "6")];
    for (text, fixed) in cases {
        for quantity in [Quantity::Value, Quantity::Outcome] {
            let row = |solver: Solver| {
                period(&solver.period_limit(limit), text, &format!("{fixed} 0.."), quantity.clone())
            };
            let [kept, windowed] = [Solver::new(), narrow(1 << 13)].map(row);
            assert!(
                kept.reason.contains("Guy and Smith") && windowed.reason.contains("come again")
            );
            assert_eq!((numbers(&windowed), windowed.proved), (numbers(&kept), true), "{text}");
        }
        let far = position(&format!("{fixed} 10^30"));
        assert_eq!(
            narrow(1 << 13).value(&game(text), &far).unwrap(),
            Solver::new().value(&game(text), &far).unwrap()
        );
        let range = format!("{fixed} 10^9..10^9+200000");
        assert!(values(&narrow(1 << 13), text, &range) == values(&Solver::new(), text, &range));
    }
}

#[test]
fn a_window_that_has_not_come_again_proves_nothing() {
    let solver = narrow(1 << 13).period_limit(326_000.try_into().unwrap());
    let row = period(&solver, "octal(.56)", "0..", Quantity::Value);
    assert_eq!((row.found, row.proved, row.searched), (None, false, 326_000));
    let all_kept = Solver::new().period_limit(326_000.try_into().unwrap());
    let [windowed, kept] =
        [solver, all_kept].map(|solver| period(&solver, "octal(.56)", "0..", Quantity::Outcome));
    assert!(windowed == kept && kept.found.is_some() && !kept.proved);
}

#[test]
fn single_heaps_in_any_order() {
    let expected = values(&Solver::new(), "octal(.1777)", "0..200000");
    let sizes =
        [90_000, 200_000, 3, 150_000, 149_999, 120_000, 100_000, 80_000, 60_000, 40_000, 199_999];
    let positions = sizes.map(|size: u64| Position::from([size]));
    let game = game("octal(.1777)");
    let solver = narrow(1 << 13);
    for are_expected in [false, true] {
        let found = solver.batch(|batch| {
            if are_expected {
                batch.expect(&game, &positions, &[Quantity::Value])?;
            }
            let answers =
                positions.iter().map(|position| batch.evaluate(&game, position, Quantity::Value));
            answers.map(|answer| Ok(answer?.value)).collect::<Result<Vec<_>, grundy::Error>>()
        });
        assert_eq!(found.unwrap(), sizes.map(|size| expected[size as usize].into()));
    }
}

/// All that a solver says about a long range, as text.
fn answers(solver: &Solver, text: &str, range: &str) -> Vec<String> {
    let game = game(text);
    let axes = axes(range);
    let all = Selection::new(&game, &axes);
    let mut answers = Vec::new();
    for quantity in [Quantity::Value, Quantity::Outcome] {
        answers.push(format!("{:?}", solver.summary(&game, &axes, quantity.clone()).unwrap()));
        for format in
            [Format::Text, Format::Csv, Format::Json, Format::Npy, Format::Bfile, Format::Terms]
        {
            let mut file = Vec::new();
            solver.write_table(&game, &axes, quantity.clone(), format, &mut file).unwrap();
            answers.push(file.escape_ascii().to_string());
        }
    }
    for claim in
        ["value(a+12) != value", "all(value(a-k) + value < 50 for k in 1..3)", "outcome or a < 9"]
    {
        answers.push(format!("{:?}", solver.check(&all, &claim.parse().unwrap()).unwrap()));
    }
    let some = all.meeting("value(a-700) + 9 < value".parse().unwrap());
    answers.push(format!("{:?}", solver.count(&some, Some(Quantity::Value)).unwrap()));
    let mut list = Vec::new();
    let columns = Some("value, value(a+5000)".parse().unwrap());
    let listed = solver.write_list(&some, columns, None, Format::Csv, &mut list).unwrap();
    answers.push(format!("{listed:?} {}", list.escape_ascii()));
    answers
}

#[test]
fn a_range_that_passes_by_gives_what_its_table_does() {
    let cases = [
        ("octal(.1777)", "0..60000"),
        ("octal(.1777)", "5001..90000:7"),
        ("sub(squares)", "17..30000"),
    ];
    for (text, range) in cases {
        assert!(
            answers(&narrow(1 << 13), text, range) == answers(&Solver::new(), text, range),
            "{text} {range}"
        );
    }
}

#[test]
fn memory_does_not_grow_with_the_heaps() {
    const HEAPS: u64 = 8_000_000;
    let solver = narrow(1 << 14).threads(1.try_into().unwrap()).memory(HEAPS / 2);
    let game = game("octal(.1777)");
    let axes = axes(&format!("1..{HEAPS}"));
    let all = Selection::new(&game, &axes);
    let summary = solver.summary(&game, &axes, Quantity::Value).unwrap();
    assert_eq!(summary, Solver::new().summary(&game, &axes, Quantity::Value).unwrap());
    assert!(solver.check(&all, &"value(a+2) != value".parse().unwrap()).unwrap().holds());
    solver.write_table(&game, &axes, Quantity::Value, Format::Npy, std::io::sink()).unwrap();
    let greatest = all.meeting(format!("value == {}", summary.max).parse().unwrap());
    let mut last = None;
    solver.list(&greatest, None, None, |position, _| last = Some(position)).unwrap();
    assert_eq!(solver.value(&game, &last.unwrap()).unwrap(), summary.max.try_into().unwrap());
    assert!(solver.table(&game, &axes, Quantity::Value).is_err());
}
