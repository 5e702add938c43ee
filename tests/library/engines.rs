//! Every engine, vector level and thread count against the definition.

use std::ops::Range;
use std::sync::LazyLock;

use grundy::{ErrorKind, Game, Method, Position, Quantity, Solver, Vectors};
use grundy_plain::oracle::{Oracle, Tree};
use grundy_plain::tables::assert_table;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::{axes, axes_of, cells, positions, seeded};

const QUANTITIES: [Quantity; 5] =
    [Quantity::Value, Quantity::Outcome, Quantity::Depth, Quantity::Deficit, Quantity::Threshold];

/// A solver for each vector level and for one, two and five threads.
pub static MACHINES: LazyLock<Vec<Solver>> = LazyLock::new(|| {
    let with_threads = [1, 2, 5].map(|threads| Solver::new().threads(threads.try_into().unwrap()));
    with_threads
        .iter()
        .flat_map(|solver| {
            Vectors::available().into_iter().map(|level| solver.clone().vectors(level))
        })
        .collect()
});

/// Auxiliary Nim below these bounds: a cube that reaches every threshold, a thin box, a long one, and more heaps.
const BOUNDS: [&[u64]; 6] = [
    &[66, 66, 70],
    &[3, 135, 200],
    &[10, 9, 400],
    &[7, 5, 35, 67],
    &[3, 34, 35, 36],
    &[3, 2, 3, 33, 40],
];

pub static AUXILIARY: LazyLock<Vec<Oracle>> = LazyLock::new(|| {
    BOUNDS
        .iter()
        .map(|bounds| Oracle::new(&Tree::nim(bounds.len() - 1).beside_nim(), bounds))
        .collect()
});

/// A range within `0..bound` whose ends are often on or beside the edge of a vector or a tile.
fn range_below(bound: u64) -> impl Strategy<Value = Range<u64>> {
    let edges: Vec<u64> = (1..=bound).filter(|end| (end + 1) % 16 <= 2 || *end == bound).collect();
    let end = prop_oneof![select(edges), 1..=bound, Just(bound)];
    (end, any::<Option<Index>>())
        .prop_map(|(end, start)| start.map_or(0, |start| start.index(end as usize) as u64)..end)
}

pub fn ranges_below(bounds: &[u64]) -> impl Strategy<Value = Vec<Range<u64>>> + use<> {
    bounds.iter().map(|&bound| range_below(bound)).collect::<Vec<_>>()
}

/// Whether a method may not refuse a game of Nim heaps. It may take more, as where some heaps are empty.
fn must_take(method: Method, tree: &Tree, quantity: &Quantity, shortcuts: bool) -> bool {
    let is_auxiliary = matches!(tree, Tree::Select(left, right)
        if left.is_nim() && right.is_nim() && left.heaps().min(right.heaps()) == 1 && tree.heaps() > 2);
    match (method, quantity) {
        (Method::Reach, Quantity::Threshold) => !shortcuts,
        (Method::Sweep, Quantity::Depth) => true,
        (Method::Sweep, _) => is_auxiliary || tree.is_nim() && shortcuts,
        _ => true,
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_game_by_any_method(
        (tree, bounds, ranges) in Tree::arbitrary().prop_flat_map(|(tree, bounds)| (Just(tree), Just(bounds.clone()), ranges_below(&bounds))),
        machine in any::<Index>(),
    ) {
        let height = if bounds.len() == 1 { 1 } else { bounds.iter().sum() };
        let oracle = Oracle::new(&tree.beside_nim(), &[&[height], &bounds[..]].concat());
        let game = tree.game();
        let positions = positions(&ranges);
        for quantity in &QUANTITIES {
            let expected: Vec<_> = positions.iter().map(|position| oracle.beside_nim(quantity, position)).collect();
            for method in [Method::Automatic, Method::Definition, Method::Reach, Method::Sweep] {
                for shortcuts in [true, false] {
                    let solver = machine.get(&MACHINES).clone().method(method).shortcuts(shortcuts);
                    let last: Position = positions.last().unwrap().iter().copied().collect();
                    if let Err(error) = solver.table(&game, &axes_of(&ranges), quantity.clone()) {
                        let context = format!("{quantity} of {game} on {ranges:?} by {method}, shortcuts {shortcuts}");
                        prop_assert!(!must_take(method, &tree, quantity, shortcuts), "{context}: {error}");
                        prop_assert!(error.kind() == ErrorKind::BadInput && error.to_string().contains("cannot compute"));
                        continue;
                    }
                    assert_table(&solver, &game, &ranges, quantity, &expected);
                    let answer = solver.evaluate(&game, &last, quantity.clone()).unwrap();
                    prop_assert_eq!(answer.value, (*expected.last().unwrap()).into());
                }
            }
        }
    }

    #[test]
    fn auxiliary_nim_across_tiles(
        (which, ranges, order) in (0..BOUNDS.len()).prop_flat_map(|which| {
            let nim_heaps = Just((1..BOUNDS[which].len()).collect::<Vec<_>>()).prop_shuffle();
            (Just(which), ranges_below(BOUNDS[which]), nim_heaps)
        }),
        auxiliary_last in any::<bool>(),
        deficits in any::<bool>(),
    ) {
        let nim = Tree::nim(order.len());
        let (game, order) = match auxiliary_last {
            true => (nim.game() | Game::nim(), [order, vec![0]].concat()),
            false => (Game::aux(), [vec![0], order].concat()),
        };
        let shuffled: Vec<_> = order.iter().map(|&heap| ranges[heap].clone()).collect();
        let quantity = if deficits { Quantity::Deficit } else { Quantity::Value };
        let expected = AUXILIARY[which].shuffled(&quantity, &order, &shuffled);
        for machine in MACHINES.iter() {
            for (method, shortcuts) in [(Method::Sweep, true), (Method::Reach, true), (Method::Sweep, false)] {
                assert_table(&machine.clone().method(method).shortcuts(shortcuts), &game, &shuffled, &quantity, &expected);
            }
        }
    }

    #[test]
    fn thresholds_across_tiles(ranges in ranges_below(&BOUNDS[0][1..])) {
        let expected: Vec<_> = positions(&ranges).iter().map(|x| AUXILIARY[0].beside_nim(&Quantity::Threshold, x)).collect();
        for machine in MACHINES.iter() {
            assert_table(machine, &Game::nim(), &ranges, &Quantity::Threshold, &expected);
        }
    }
}

/// Boxes too large for the oracle, and large enough for every thread to get work. Reach sets with no
/// shortcut are the definition by running unions, and share nothing with the sweep.
#[test]
fn the_sweep_agrees_with_plain_reach_sets_on_large_boxes() {
    let plain = Solver::new().method(Method::Reach).shortcuts(false);
    for ranges in
        [&[0..140, 0..190, 0..270][..], &[1..3, 100..700, 0..530], &[0..50, 3..37, 0..70, 0..40]]
    {
        let expected =
            cells(&plain.table(&Game::aux(), &axes_of(ranges), Quantity::Value).unwrap());
        for machine in MACHINES.iter() {
            assert_table(
                &machine.clone().method(Method::Sweep),
                &Game::aux(),
                ranges,
                &Quantity::Value,
                &expected,
            );
        }
    }
}

#[test]
fn thresholds_count_the_unsaturated_layers() {
    for (height, ranges) in
        [(129, &[0..200, 0..230][..]), (129, &[130..256, 100..140]), (70, &[0..36, 0..34, 0..40])]
    {
        let layers = axes_of(&[std::slice::from_ref(&(0..height)), ranges].concat());
        let deficits = cells(
            &Solver::new()
                .shortcuts(false)
                .table(&Game::aux(), &layers, Quantity::Deficit)
                .unwrap(),
        );
        let layer = deficits.len() / height as usize;
        let threshold = |cell| {
            deficits[cell..].iter().step_by(layer).position(|&deficit| deficit == 0).unwrap() as u64
        };
        let expected: Vec<_> = (0..layer).map(threshold).collect();
        for machine in MACHINES.iter() {
            assert_table(machine, &Game::nim(), ranges, &Quantity::Threshold, &expected);
        }
    }
}

#[test]
fn values_pass_sixteen_bits() {
    // The row b = 24 repeats with period and saltus 96 from c = 410 on.
    let early = cells(
        &Solver::new()
            .method(Method::Definition)
            .table(&Game::aux(), &axes("1 24 410..505"), Quantity::Value)
            .unwrap(),
    );
    for shift in [96 * 337, 96 * 678, 96 * 1400] {
        let expected: Vec<_> = early.iter().map(|value| value + shift).collect();
        for method in [Method::Sweep, Method::Reach] {
            for machine in MACHINES.iter() {
                let ranges = [1..2, 24..25, 410 + shift..506 + shift];
                assert_table(
                    &machine.clone().method(method),
                    &Game::aux(),
                    &ranges,
                    &Quantity::Value,
                    &expected,
                );
            }
        }
    }
}

#[test]
fn a_tall_box_is_saturated_past_the_counters() {
    let expected: Vec<_> = (64_990..65_600).flat_map(|a| [a + 11, a + 12]).collect();
    assert_table(
        &Solver::new().method(Method::Sweep),
        &Game::aux(),
        &[64_990..65_600, 5..6, 6..8],
        &Quantity::Value,
        &expected,
    );
}

/// No box that the definition can reach has counters so high that a band is replayed. The plain sweep, which replays none, stands in for it.
#[test]
fn bands_that_come_again_end_as_the_kernel_leaves_them() {
    let aux = Game::nim() | (Game::nim() + Game::nim());
    let ranges = [150..152, 0..1050, 0..1601];
    let plain = Solver::new().method(Method::Sweep).shortcuts(false);
    let expected = cells(&plain.table(&aux, &axes_of(&ranges), Quantity::Value).unwrap());
    for solver in MACHINES.iter() {
        assert_table(solver, &aux, &ranges, &Quantity::Value, &expected);
    }
}

/// The machines of a cluster need not be alike.
#[test]
fn patches_pass_their_edges_between_any_vectors() {
    use grundy::binding::{Patches, patch};
    let side = 1100;
    let whole =
        Solver::new().table(&Game::nim(), &axes_of(&[0..side, 0..side]), Quantity::Threshold);
    let whole = cells(&whole.unwrap());
    let patches = Patches::new(side, 256).unwrap();
    let mut machines = MACHINES.iter().cycle();
    let mut tops = vec![Vec::new(); side.div_ceil(patches.side) as usize];
    for row in 0..patches.swept_rows {
        let mut left = Vec::new();
        for (column, top) in (0..).zip(&mut tops).skip(row as usize) {
            let swept =
                patch(machines.next().unwrap(), &patches, [row, column], [&left, top]).unwrap();
            let places = positions(&[patches.sizes(row), patches.sizes(column)]);
            let expected = places.iter().map(|at| whole[(at[0] * side + at[1]) as usize] as u16);
            assert!(expected.eq(swept.thresholds), "{row} {column}");
            (left, *top) = (swept.right, swept.bottom);
        }
    }
}
