//! A toy strategy. A row of pins in Kayles is won by a move in its middle, and then by mirroring.

use std::sync::LazyLock;

use grundy::{BigUint, Error, Game, Quantity, Solver};
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Octal;
use grundy_planner::{
    Inquiry, Leaf, Means, Offer, Offers, Session, Solution, Strategy, Task, solved,
};
use grundy_solver::STRATEGIES;

use crate::{game, position};

struct Mirroring;

impl Solution for Mirroring {
    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint, Error> {
        inquiry.step("mirroring", || "the first player leaves two equal rows".into());
        Ok(leaf.sizes[0].clone().min(BigUint::ONE))
    }
}

/// It holds for every code that can take both one pin and two from anywhere in a row.
fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let takes_any_pins = |shape: &Shape| {
        shape
            .ruleset_as::<Octal>()
            .is_some_and(|octal| !octal.unequal && octal.digits.starts_with(&[0, 7, 7]))
    };
    let applies = task.is_position_for(Means::Theory)
        && *task.quantity == Quantity::Outcome
        && session.context.has_normal_theory()
        && takes_any_pins(&task.leaf.shape);
    Vec::from_iter(applies.then(|| Offer::at_once("mirroring", |_| solved(Mirroring))))
}

static WITH_THE_TOY: LazyLock<Vec<Strategy>> =
    LazyLock::new(|| [&[offers as Strategy], STRATEGIES].concat());

#[test]
fn it_answers_where_it_applies_and_leaves_the_rest_to_the_others() {
    let solver = Solver::new().with_strategies(&WITH_THE_TOY).explain(true);
    let outcome = |game: &Game, heaps| {
        let answer = solver.evaluate(game, &position(heaps), Quantity::Outcome).unwrap();
        (answer.value, answer.steps.iter().any(|step| step.name == "mirroring"))
    };
    assert_eq!(outcome(&game("octal(.77616)"), "10^100"), (1.into(), true));
    assert_eq!(outcome(&game("kayles then nim"), "0 0").0, 0.into());
    assert_eq!(outcome(&game("dawson"), "4"), (0.into(), false));
}
