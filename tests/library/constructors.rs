//! Games and axes that are built without text, and the lists and surveys that the program shares with the library.

use std::num::NonZeroU64;

use grundy::{Axis, Choice, Error, ErrorKind, Format, Game, Quantity, Selection, Solver, Style};

use crate::{axes, cells, game, position};

#[test]
fn each_is_the_game_that_is_typed() {
    let cases = [
        (Game::subtraction([4, 1]), "sub(4,1)"),
        (Game::all_but([2]), "allbut(2)"),
        (Game::octal(&[4, 0, 7]), "octal(4.07)"),
        (Game::vectors(&[vec![2, -1]], &[vec![0, 1]]), "vectors((2,-1), (0,1)*)"),
        (Game::moore(4, 2), "moore(4,2)"),
        (Game::exact(4, 2), "exact(4,2)"),
        (Game::simplicial([vec![0, 1], vec![2]]), "simplicial({1,2},{3})"),
        (Game::hypergraph([[0, 1], [1, 2]]), "hypergraph({1,2},{2,3})"),
    ];
    for (built, text) in cases {
        assert_eq!(built.unwrap(), game(text));
    }
}

#[test]
fn a_mistake_is_named() {
    let cases = [
        (Game::subtraction([0]), "at least 1"),
        (Game::subtraction([]), "expected a number"),
        // Spelt out, the 12 would pass for two digits.
        (Game::octal(&[0, 16]), "0 to 15"),
        (Game::octal(&[1, 2]), "0, 4, 8, c or nothing"),
        (Game::octal(&[]), "before its dot"),
        (Game::vectors(&[vec![1, 0]], &[vec![-1, 0]]), "for ever"),
        (Game::moore(2, 3), "from 1 to n"),
        (Game::hypergraph([[usize::MAX]]), "at most 1000"),
    ];
    for (built, cause) in cases {
        let message = built.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let cycle = Game::graph("loop", [("a", ["b"]), ("b", ["a"])]).unwrap();
    let refusal = grundy::Solver::new().value(&cycle, &cycle.position("a").unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("a → b → a"), "{refusal}");
    for name in ["", "2n", "a b", " a", "n=3"] {
        assert_eq!(Axis::from(0..3).named(name).unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn a_graph_from_its_successors() {
    let graph =
        Game::graph("g", [("top", vec!["mid", "end"]), ("mid", vec!["end"]), ("alone", vec![])])
            .unwrap();
    let table = Solver::new().table(&graph, &[Axis::vertices()], Quantity::Value).unwrap();
    assert_eq!(cells(&table), [2, 1, 0, 0]);
}

#[test]
fn steps_multiply() {
    let by = |step| NonZeroU64::new(step).unwrap();
    assert_eq!(Axis::from(1..=20).step_by(by(2)).step_by(by(3)), axes("1..20:6")[0]);
    assert_eq!(Axis::from(7).step_by(by(2)), Axis::from(7));
}

#[test]
fn lists_and_counts_are_written() {
    let solver = Solver::new();
    let lost = Selection::new(&game("wythoff"), &axes("0..5 0..5"))
        .meeting("outcome == P".parse().unwrap());
    let mut file = Vec::new();
    let listed = solver.write_list(&lost, None, Some(3), Format::Csv, &mut file).unwrap();
    assert_eq!((listed.count, &file[..]), (3, &b"a,b\n0,0\n1,2\n2,1\n"[..]));

    file.clear();
    let style = Style::from(Format::Terms).cumulative(true);
    let counted = solver.write_count(&lost, Some("a".parse().unwrap()), style, &mut file).unwrap();
    assert_eq!((counted.count, &file[..]), (5, &b"1, 2, 3, 4, 4, 5\n"[..]));
    assert!(solver.write_list(&lost, None, None, Format::Npy, &mut file).is_err());
}

#[test]
fn the_best_move_wins_or_holds_out() {
    let best = |heaps| Solver::new().best_move(&Game::nim(), &position(heaps)).unwrap();
    assert_eq!(best("2 5"), Some(Choice::Winning(position("2 2"))));
    assert_eq!(best("3 3"), Some(Choice::Longest(position("2 3"))));
    assert_eq!(best("0 0"), None);
}

#[test]
fn a_survey_delivers_in_order_and_stops_at_a_failure() {
    let solver = Solver::new().threads(3.try_into().unwrap());
    let family = solver.family("sub(1..k)", &["k=1..40"]).unwrap();
    let mut values = Vec::new();
    let ask =
        |solver: &Solver, member: &grundy::Member| solver.value(&member.game, &position("100"));
    let ended = solver.survey(&family, ask, |_, value| {
        values.push(value?);
        if values.len() == 30 { "no game".parse::<Game>().map(drop) } else { Ok::<_, Error>(()) }
    });
    assert!(ended.is_err());
    assert_eq!(values, (2..32u32).map(|modulus| (100 % modulus).into()).collect::<Vec<_>>());
}

#[test]
fn no_error_names_a_flag_of_the_program() {
    let solver = Solver::new().memory(10_000_000);
    let value =
        |solver: &Solver, text, heaps| solver.value(&game(text), &position(heaps)).map(drop);
    let open = Selection::new(&Game::nim(), &axes("0.."));
    let square = Selection::new(&Game::nim(), &axes("0..3 0..3"));
    let errors = [
        value(&solver, "aux", "5000 10^6 3*10^6"),
        value(&Solver::new().memory(1 << 60), "sub(squares)", "10^13"),
        value(&solver.clone().period_limit(100.try_into().unwrap()), "octal(.007)", "10^15"),
        value(&solver, "wythoff", "10^30 10^31"),
        solver.list(&open, None, None, |_, _| {}).map(drop),
        solver.write_list(&square, None, None, Format::Bfile, Vec::new()).map(drop),
        solver.family("sub(k)", &["k=1.."]).map(drop),
        "sub(k)".parse::<Game>().map(drop),
    ];
    for error in errors {
        let message = error.unwrap_err().to_string();
        assert!(!message.contains("--"), "{message}");
    }
}
