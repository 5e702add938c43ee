//! A toy game. A move takes at most half of a heap, and at least one token.

use std::sync::Arc;

use grundy::{Game, Quantity, Selection, Solver, Target};
use grundy_base::budget::Budget;
use grundy_games::game::rulesets::{Player, Ruleset};

use crate::{axes, cells, game, position};

#[derive(Debug, PartialEq, Eq, Hash)]
struct Halving;

impl Ruleset for Halving {
    fn heaps(&self) -> usize {
        1
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|heaps, visitor| {
            (heaps[0].div_ceil(2)..heaps[0]).try_for_each(|left| visitor.option(&[left]))
        })
    }
}

#[test]
fn every_question_is_answered_as_for_the_same_rule() {
    let toy = Game::named("halving", Arc::new(Halving));
    let rule = game("rule(n: n-k for k in 1..n/2)");
    for solver in [Solver::new(), Solver::new().misere(true)] {
        let answers = |one: &Game| {
            let compound = (one.clone() + Game::nim()) | one.clone();
            let ranges = axes("0..9 0..3 0..9");
            let tables = [Quantity::Value, Quantity::Remoteness, Quantity::Depth]
                .map(|quantity| cells(&solver.table(&compound, &ranges, quantity).unwrap()));
            let moves = solver.moves(&compound, &position("9 2 7"), Target::Value(3u8.into()));
            let moves: Vec<_> = moves.unwrap().map(Result::unwrap).collect();
            let losing =
                Selection::new(one, &axes("0..999")).meeting("outcome == P".parse().unwrap());
            (tables, moves, solver.count(&losing, None).unwrap().count)
        };
        assert_eq!(answers(&toy), answers(&rule));
    }
    // An even heap has half its size as its value.
    assert_eq!(Solver::new().value(&toy, &position("600")).unwrap(), 300u16.into());
}
