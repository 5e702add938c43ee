//! The thresholds of games of cones, against the definition and the search.

use grundy::{Axis, Method, Quantity, Solver, Vectors};
use grundy_plain::definition::{Definition, Rules, state};
use proptest::prelude::*;

use crate::{axes, axes_of, cells, game, position, positions, seeded};

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_threshold_is_the_first_saturated_heap(
        rules in Rules::arbitrary().prop_filter("cones", |rules| rules.has_fixed_moves() && rules.heaps() <= 3),
        ends in prop::collection::vec(1..6u64, 3),
    ) {
        let ranges: Vec<_> = ends[..rules.heaps()].iter().map(|&end| end / 3..end).collect();
        let mut beside_nim = Definition::new(rules.beside_nim(), false);
        let threshold = |sizes: &Vec<u64>| {
            let is_saturated = |a: &u64| {
                let known = beside_nim.of(&state(&[&[*a], &sizes[..]].concat()));
                known.value == known.depth
            };
            (0..).find(is_saturated).unwrap()
        };
        let expected: Vec<_> = positions(&ranges).iter().map(threshold).collect();
        for level in Vectors::available() {
            let solver = Solver::new().method(Method::Sweep).vectors(level);
            let table = solver.table(&game(&rules.to_string()), &axes_of(&ranges), Quantity::Threshold);
            prop_assert_eq!(&cells(&table.unwrap()), &expected);
        }
    }
}

/// These take several jobs, bands and rounds. A last part with no move makes the game one that only a search can do.
#[test]
fn larger_boxes_agree_with_the_search() {
    let cases = [
        ("wythoff", "0..130 0..210"),
        ("sub(1,3,4)", "0..1500"),
        ("vectors((1,0)*, (0,2)*, (3,1)*, (5,7))", "0..150 0..140"),
        ("allbut(2,5) | vectors((2,1)*, (0,3))", "0..19 0..30 5..25"),
        ("exact(3,2)", "0..25 0..20 0..22"),
        // Games of lines alone, whose rows are longer than a band, with and without the line along the row.
        ("vectors((1,0)*, (0,1)*)", "0..150 0..150"),
        ("vectors((1,0)*, (0,17)*, (1,3)*)", "0..150 0..149"),
        ("vectors((1,0)*, (0,1)*, (1,1)*, (2,1)*)", "0..150 0..145"),
        ("vectors((1,0)*, (0,16)*, (1,1)*, (1,2)*, (2,1)*)", "0..140 0..140"),
    ];
    for (text, ranges) in cases {
        let ranges = axes(ranges);
        let searched = game(&format!("({text}) + rule(n: n/2 if n)"));
        let with_last = [&ranges[..], &[Axis::from(0)]].concat();
        let expected =
            cells(&Solver::new().table(&searched, &with_last, Quantity::Threshold).unwrap());
        for threads in [1, 3] {
            let solver = Solver::new().method(Method::Sweep).threads(threads.try_into().unwrap());
            let swept = cells(&solver.table(&game(text), &ranges, Quantity::Threshold).unwrap());
            assert!(swept == expected, "{text}");
        }
    }
}

/// Both games are a path of 44 moves. The first has more tokens than 16 bits can count.
#[test]
fn a_long_heap_takes_wider_counts() {
    let threshold = |method, text, heaps| {
        let solver = Solver::new().method(method);
        solver.evaluate(&game(text), &position(heaps), Quantity::Threshold).unwrap().value
    };
    assert_eq!(
        threshold(Method::Sweep, "sub(1500)", "66007"),
        threshold(Method::Definition, "sub(1)", "44")
    );
}
