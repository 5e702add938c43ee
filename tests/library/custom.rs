//! Games written in Rust.

use std::collections::HashSet;
use std::error::Error as _;
use std::num::ParseIntError;

use grundy::{ErrorKind, Failure, Game, Options, Quantity, Rules, Solver, Target};

use crate::{axes, cells, game, position};

struct Function(fn(&[u64], &mut Options) -> Result<(), Failure>);

impl Rules for Function {
    fn options(&self, position: &[u64], options: &mut Options) -> Result<(), Failure> {
        self.0(position, options)
    }
}

#[test]
fn it_gets_every_question_and_composes() {
    let kayles = Function(|at, options| {
        for left in [1, 2].into_iter().filter_map(|taken| at[0].checked_sub(taken)) {
            (0..=left).try_for_each(|x| options.push(&[x, left - x]))?;
        }
        Ok(())
    });
    let custom = Game::custom("skittles", 1, kayles);
    let pairs = [
        (custom.clone(), "kayles", "0..12 0..9"),
        (Game::nim() | custom.clone(), "nim | kayles", "0..3 0..9"),
        (
            custom.clone().then(Game::nim() & custom.clone()),
            "kayles then (nim & kayles)",
            "0..6 0..3 0..5",
        ),
    ];
    let solver = Solver::new();
    for (custom, named, ranges) in pairs {
        for quantity in
            [Quantity::Value, Quantity::Remoteness, Quantity::Deficit, Quantity::Threshold]
        {
            let table =
                |game: &Game| cells(&solver.table(game, &axes(ranges), quantity.clone()).unwrap());
            assert_eq!(table(&custom), table(&game(named)), "{quantity} of {custom}");
        }
    }
    let moves = |game: &Game| -> HashSet<_> {
        solver
            .moves(game, &position("7 [2,4]"), Target::WINNING)
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    assert!(moves(&custom) == moves(&game("kayles")) && !moves(&custom).is_empty());
    let row = solver.periods(&custom, &axes("0.."), Quantity::Value).unwrap().remove(0);
    assert_eq!((row.found.unwrap().period, row.proved), (12u8.into(), false));
}

#[test]
fn its_faults_come_through() {
    let value = |heaps, rules| {
        Solver::new().value(&Game::custom("own", heaps, rules), &position("1 2")).unwrap_err()
    };
    let error = value(2, Function(|_, options| Ok(options.push(&["x".parse()?])?)));
    assert!(error.kind() == ErrorKind::Rules && error.source().unwrap().is::<ParseIntError>());
    assert!(error.to_string().starts_with("the rules fail at (1, 2)"), "{error}");

    // Each of these drops the error that it is given.
    let careless = [
        (Function(|_, options| options.push(&[0]).or(Ok(()))), "has 1 heap, but the game has 2"),
        (Function(|_, options| options.push(&[0, u64::MAX]).or(Ok(()))), "2^62"),
        (Function(|at, options| options.push(at).or(Ok(()))), "cycle (1, 2) → (1, 2)"),
    ];
    for (rules, cause) in careless {
        assert!(value(2, rules).to_string().contains(cause), "{cause}");
    }
    assert_eq!(value(0, Function(|_, _| Ok(()))).kind(), ErrorKind::BadInput);
}
