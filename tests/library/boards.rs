//! Games on boards and graphs, against the plain mex and published figures.

use std::collections::{BTreeSet, HashMap};

use grundy::{
    Board, Diagram, ErrorKind, Failure, Heap, Method, Position, Quantity, Solver, Target, probes,
};
use grundy_plain::graphs::{Edges, NodeKayles, Plain, mex_by_parts};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{game, seeded, shared, values};

fn graph(count: usize, edges: &Edges) -> Position {
    [Heap::Board(
        Diagram::graph((0..count).map(|vertex| vertex.to_string()), edges.iter().copied()).unwrap(),
    )]
    .into_iter()
    .collect()
}

fn edges_among(count: usize, pairs: &[(usize, usize)]) -> Edges {
    pairs
        .iter()
        .map(|(x, y)| (x % count, y % count))
        .filter(|(x, y)| x != y)
        .map(|(x, y)| (x.min(y), x.max(y)))
        .collect()
}

fn on_threads(threads: usize) -> Solver {
    Solver::new().threads(threads.try_into().unwrap())
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_random_graph_has_the_value_and_the_moves_of_the_definition(
        text in select(vec!["nodekayles", "arckayles", "graphnim"]),
        count in 1..13usize,
        pairs in prop::collection::vec((0..99usize, 0..99usize), 0..26),
        target in 0..4u64,
        is_misere in prop::bool::weighted(0.2),
    ) {
        let edges = edges_among(count, &pairs[..pairs.len().min(if text == "graphnim" { 9 } else { 26 })]);
        let mut plain = Plain::new(text, is_misere);
        let solver = Solver::new().misere(is_misere);
        let at = graph(count, &edges);
        let value = plain.of_graph(count, &edges);
        prop_assert_eq!(solver.value(&game(text), &at).unwrap(), value.into());
        prop_assert_eq!(solver.evaluate(&game(text), &at, Quantity::Outcome).unwrap().value, value.min(1).into());
        // The text of a graph reads back as one with the same value.
        prop_assert_eq!(solver.value(&game(text), &game(text).position(&at.to_string()).unwrap()).unwrap(), value.into());

        let mut options = plain.options((1 << count) - 1, &edges);
        options.retain(|(vertices, edges)| plain.value(*vertices, edges) == target);
        if text == "graphnim" {
            options.sort();
            options.dedup();
        }
        prop_assert_eq!(solver.moves(&game(text), &at, Target::Value(target.into())).unwrap().count(), options.len());
    }

    /// Each lattice, and Cram with its own shortcuts, in pictures of one word and of two.
    #[test]
    fn a_random_picture_has_the_value_of_its_graph(
        (text, joins) in select(vec![
            ("cram", (|down, across| down + across == 1) as fn(usize, usize) -> bool),
            ("nodekayles(grid)", |down, across| down + across == 1),
            ("arckayles(kings)", |down, across| down.max(across) == 1),
            ("nodekayles(queens)", |down, across| down * across == 0 || down == across),
            ("nodekayles(knights)", |down, across| down * across == 2),
        ]),
        (rows, columns) in select(vec![(4, 4), (3, 6), (5, 3), (1, 17), (8, 8), (9, 9), (7, 10), (16, 8), (13, 12)]),
        corner in 0..2usize,
        seeds in prop::collection::vec((0..5usize, 0..18usize), 0..22),
    ) {
        let place = |(row, column): &(usize, usize)| {
            let [row, column] = [row % rows, column % columns.min(if rows > 1 { 6 } else { 17 })];
            if corner == 0 { (row, column) } else { (rows - 1 - row, columns - 1 - column) }
        };
        let free: Vec<_> = seeds.iter().map(place).collect::<BTreeSet<_>>().into_iter().take(15).collect();
        let row = |row| (0..columns).map(|column| if free.contains(&(row, column)) { '.' } else { '#' }).collect::<String>();
        let picture = (0..rows).map(row).collect::<Vec<_>>().join("/");
        let pairs = (0..free.len()).flat_map(|y| (0..y).map(move |x| (x, y)));
        let edges = pairs.filter(|&(x, y)| joins(free[x].0.abs_diff(free[y].0), free[x].1.abs_diff(free[y].1))).collect();
        let expected = Plain::new(if text.starts_with("node") { "nodekayles" } else { "arckayles" }, false).of_graph(free.len(), &edges);
        prop_assert_eq!(Solver::new().value(&game(text), &game(text).position(&picture).unwrap()).unwrap(), expected.into(), "{}", picture);
    }
}

proptest! {
    #![proptest_config(seeded(2))]

    /// These have thousands of positions, so other threads join in, and the table's share of 200 kB holds only a part of them.
    #[test]
    fn neither_threads_nor_forgetting_change_a_value(pairs in prop::collection::vec((0..99usize, 0..99usize), 70)) {
        let count = 30;
        let edges = edges_among(count, &pairs);
        let neighbourhood = |vertex: usize| edges.iter().filter(|(x, y)| [x, y].contains(&&vertex)).fold(1 << vertex, |set, (x, y)| set | 1 << x | 1 << y);
        let own = NodeKayles((0..count).map(neighbourhood).collect());
        let mut known = HashMap::new();
        let expected = mex_by_parts(&own, (1 << count) - 1, &mut known);
        prop_assert!(known.len() > 2000);
        let arcs = edges_among(20, &pairs[..44]);
        let of_arcs = Plain::new("arckayles", false).of_graph(20, &arcs);
        for solver in (1..5).map(on_threads).chain([1, 3].map(|threads| on_threads(threads).memory(200_000))) {
            prop_assert_eq!(solver.value(&game("nodekayles"), &graph(count, &edges)).unwrap(), expected.into());
            prop_assert_eq!(solver.on_board(&own, |search| search.value(&((1 << count) - 1))).unwrap(), expected);
            prop_assert_eq!(solver.value(&game("arckayles"), &graph(20, &arcs)).unwrap(), of_arcs.into());
        }
    }
}

#[test]
fn a_table_that_is_far_too_small_only_takes_longer() {
    for threads in [1, 2] {
        assert_eq!(values(&on_threads(threads).memory(400_000), "cram", "5 6"), [2]);
    }
}

#[test]
fn every_family_agrees_with_the_definition() {
    let definition = Solver::new().method(Method::Definition);
    for (text, ranges) in [
        ("cram", "0..3 0..4"),
        ("chomp", "0..5 0..5"),
        ("chomp", "2 62..63"),
        ("nodekayles(cycle)", "0..12"),
        ("arckayles(cycle)", "0..10"),
        ("graphnim(cycle)", "0..7"),
        ("graphnim(complete)", "0..5"),
        ("graphnim(grid)", "2 1..3"),
        ("graphnim(bipartite)", "0..2 0..4"),
        ("arckayles(bipartite)", "0..3 0..4"),
        ("nodekayles(hypercube)", "0..4"),
        ("nodekayles(petersen)", "5..9 1..4"),
        ("arckayles(petersen)", "3..6 1..2"),
        ("nodekayles(kings)", "1..4 1..5"),
    ] {
        assert_eq!(
            values(&Solver::new(), text, ranges),
            values(&definition, text, ranges),
            "{text}"
        );
    }
}

#[test]
fn a_path_plays_as_an_octal_game() {
    let solver = Solver::new();
    for (on_paths, vertices, octal) in [
        ("nodekayles(path)", "0..140", "dawson"),
        ("arckayles(path)", "0..140", "octal(.07)"),
        ("graphnim(path)", "1..141", "kayles"),
    ] {
        assert_eq!(values(&solver, on_paths, vertices), values(&solver, octal, "0..140"));
    }
    let treblecross = game("treblecross");
    let value =
        |typed: &str| solver.value(&treblecross, &treblecross.position(typed).unwrap()).unwrap();
    let rows = values(&solver, "treblecross(row)", "0..2000");
    assert_eq!(rows, values(&solver, "octal(.007)", "2..2002"));
    assert_eq!(rows, values(&solver, "treblecross(heap)", "2..2002"));
    for (length, &of_row) in rows.iter().enumerate().take(40).skip(1) {
        assert_eq!(value(&".".repeat(length)), of_row.into());
    }
    assert_eq!(value("......X........./.........X......"), 0u8.into());
    assert_eq!(value("......X........."), (rows[4] ^ rows[7]).into());
}

#[test]
fn chomp_on_three_rows_is_the_rule_for_it() {
    let rule = "rule(x,y,z: (k,min(y,k),min(z,k)) for k in 1..x-1; (x,k,min(z,k)) for k in 0..y-1; (x,y,k) for k in 0..z-1)";
    assert_eq!(
        values(&Solver::new(), "chomp", "3 1..70:23"),
        values(&Solver::new(), rule, "1..70:23 x x")
    );
}

#[test]
fn a_board_in_a_compound_is_played_by_the_definition() {
    let solver = Solver::new();
    assert_eq!(
        values(&solver, "nim | nodekayles(path)", "0..3 0..9"),
        values(&solver, "nim | dawson", "0..3 0..9")
    );
    let misere = solver.misere(true);
    assert_eq!(
        values(&misere, "cram", "1 0..7 0..6 1"),
        values(&misere, "octal(.07)", "0..7 0..6")
    );
}

#[test]
fn the_published_figures_come_out() {
    let Some(lines) = shared::lines("boards.txt") else { return };
    let mut count = 0;
    for line in lines {
        let [text, fixed, first, figures] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let most_cells = match text {
            "cram" => 30,
            "chomp" => 64,
            _ => 54,
        };
        for (other, figure) in (first.parse::<u64>().unwrap()..).zip(figures.split(',')) {
            if fixed.parse::<u64>().unwrap() * other <= most_cells {
                assert_eq!(
                    values(&Solver::new(), text, &format!("{fixed} {other}")),
                    [figure.parse::<u64>().unwrap()],
                    "{line}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 30);
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_the_same() {
    for (text, at) in [
        ("cram", [5, 5]),
        ("nodekayles(queens)", [9, 9]),
        ("graphnim(bipartite)", [3, 5]),
        ("chomp", [8, 8]),
    ] {
        let expected = Solver::new().value(&game(text), &at.into()).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let run = || {
            probes::stopping(folder.path(), 33)
                .threads(1.try_into().unwrap())
                .value(&game(text), &at.into())
        };
        let mut stops = 0;
        while run().is_err_and(|error| error.kind() == ErrorKind::Cancelled) {
            stops += 1;
            assert!(stops < 500);
        }
        assert!(stops > 0, "{text}");
        assert_eq!(run().unwrap(), expected);
    }
}

#[test]
fn a_bad_board_gets_an_error_that_points_at_the_place() {
    for (text, typed, message) in [
        (
            "cram",
            "..#/..",
            "row 2 is of length 2, but the first is of 3; fill a short one up with `#`\n  ..#/..\n        ^",
        ),
        ("cram", "../.o", "\n  ../.o\n      ^"),
        ("cram", "..//..", "row 2 has no cell"),
        ("chomp", "../#.", "r2c2 cannot be left\n  ../#.\n      ^"),
        ("chomp", "##/##", "corner"),
        ("treblecross", "..X.X", "at once"),
        ("nodekayles", "Chh", "takes 2 characters, but this has 3\n  Chh\n    ^"),
        ("nodekayles", "A`", "bits after"),
        ("nodekayles", "C!", "\n  C!\n   ^"),
        ("nodekayles", ":Fa@x^", "sparse6"),
        ("nodekayles", "~?", "ends before"),
        ("nodekayles", "5", "need a family"),
        ("nodekayles(petersen)", "5 5", "k from 1"),
        ("nim + cram", "3 4 5 6", "4 were given"),
    ] {
        let game = game(text);
        let error =
            game.position(typed).and_then(|at| Solver::new().value(&game, &at)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(message),
            "{typed}: {error}"
        );
    }
    for typed in ["20 20", "10^30 10^30", "4097 1"] {
        assert_eq!(
            Solver::new().value(&game("cram"), &crate::position(typed)).unwrap_err().kind(),
            ErrorKind::TooLarge
        );
    }
}

/// A move takes 1 or 2, but from 0 it leads to the number in it.
struct Counting(Option<u32>);

impl Board for Counting {
    type Position = u32;

    fn options(&self, &number: &u32, options: &mut Vec<u32>) -> Result<(), Failure> {
        options.extend(
            [1, 2]
                .into_iter()
                .filter_map(|taken| number.checked_sub(taken))
                .chain(self.0.filter(|_| number == 0)),
        );
        if number == u32::MAX { Err("no such number".into()) } else { Ok(()) }
    }
}

#[test]
fn a_game_of_your_own_may_be_long_but_must_end() {
    let value =
        |solver: Solver, board, number| solver.on_board(&board, |search| search.value(&number));
    assert_eq!(value(Solver::new(), Counting(None), 100_001).unwrap(), 2);
    assert_eq!(value(Solver::new().misere(true), Counting(None), 100).unwrap(), 0);
    assert_eq!(
        Solver::new().on_board(&Counting(None), |search| search.moves(&50, 0)).unwrap(),
        [48]
    );
    assert!(
        value(Solver::new(), Counting(Some(5)), 9)
            .unwrap_err()
            .to_string()
            .contains("can come again")
    );
    assert_eq!(
        value(Solver::new(), Counting(None), u32::MAX).unwrap_err().kind(),
        ErrorKind::Rules
    );
}

/// If a position came to mean anything else, these would give wrong values, or not be known as these jobs'.
/// With a checkpoint, Chomp is searched. The long boards do not fit the form of a staircase.
#[test]
fn chomp_has_the_same_values_by_rank_and_by_search() {
    let chomp = game("chomp");
    for board in ["1 1", "6 5", "7 8", "2 70", "66 2", "....../....##/....##/.#####"] {
        let at = chomp.position(board).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let searched = Solver::new().checkpoint(folder.path()).value(&chomp, &at).unwrap();
        assert_eq!(Solver::new().value(&chomp, &at).unwrap(), searched, "{board}");
    }
}

#[test]
fn a_stored_search_resumes() {
    for (name, text, at) in [
        ("subsets", "cram", [5, 6]),
        ("staircases", "chomp", [9, 9]),
        ("graphs", "graphnim(bipartite)", [3, 6]),
    ] {
        let fixture =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/checkpoints/1").join(name);
        let folder = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(fixture).unwrap().map(Result::unwrap) {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let value = |solver: Solver| solver.value(&game(text), &at.into()).unwrap();
        assert_eq!(value(Solver::new().checkpoint(folder.path())), value(Solver::new()), "{text}");
    }
}
