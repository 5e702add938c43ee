//! A rule on a list, by a memoised walk on the lists themselves. What it has solved serves every later position of the rule, of any length.

mod memo;
mod walk;

use std::cell::RefCell;
use std::sync::Arc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::{ListRule, NumberedLists};
use grundy_planner::{
    Context, Engine, Inquiry, Leaf, Means, Need, Offer, Offers, Session, Sink, Solution,
    Tabulation, Task, deliver_each, offers_of, region_at, solved,
};
use num_bigint::BigUint;

use self::walk::Walk;

const NAME: &str = "lists";

/// This engine as a strategy.
pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let is_suited = context.shortcuts
        && (task.is_served_by(&Quantity::Value) || task.quantity.recurrence().is_some());
    let Some(lists) = task.leaf.shape.ruleset_as::<NumberedLists>().filter(|_| is_suited) else {
        return Vec::new();
    };
    if !is_for_positions(task) {
        return offers_of(session, task, |_, _| Some(InBox));
    }
    vec![Offer::at_once(NAME, move |_| {
        let quantity = if task.quantity.recurrence().is_some() {
            task.quantity.clone()
        } else {
            Quantity::Value
        };
        solved(Known {
            rule: lists.rule.clone(),
            walk: Walk::new(context, &quantity).into(),
            quantity,
        })
    })]
}

fn is_for_positions(task: &Task) -> bool {
    task.is_position_for(Means::Engine) || matches!(task.need, Need::Options(_))
}

/// It solves each position when that is asked about.
struct Known {
    rule: Arc<ListRule>,
    quantity: Quantity,
    walk: RefCell<Walk>,
}

impl Solution for Known {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        let lists = task.leaf.shape.ruleset_as::<NumberedLists>();
        is_for_positions(task)
            && task.is_served_by(&self.quantity)
            && lists.is_some_and(|lists| lists.rule == self.rule)
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        if inquiry.is_dry_run() {
            return Err(inquiry.pass_over(0.0));
        }
        inquiry.method = NAME;
        let lists: &NumberedLists = leaf.shape.ruleset_as().expect("the task is of lists");
        let list = lists.list_at(&region_at(&leaf.sizes)?.origin())?;
        let number = self.walk.borrow_mut().solve(&inquiry.session.context, &self.rule, &list)?;
        inquiry.step(NAME, || {
            format!(
                "a search of the lists that play can reach gives the {} {number}",
                self.quantity
            )
        });
        Ok(number.into())
    }
}

struct InBox;

impl Engine for InBox {
    fn name(&self, _: &Context) -> &'static str {
        NAME
    }

    /// Nothing tells how many lists play can reach.
    fn cost(&self, _: &Context, _: &Tabulation) -> Cost {
        Cost::default()
    }

    fn has_sure_cost(&self, _: &Tabulation) -> bool {
        false
    }

    fn run(&self, context: &Context, task: &Tabulation, sink: &dyn Sink) -> Result<()> {
        let lists: &NumberedLists = task.shape.ruleset_as().expect("the task is of lists");
        let greatest = if task.quantity == Quantity::Outcome { 1 } else { u32::MAX };
        let mut walk = Walk::new(context, &task.quantity);
        deliver_each(context, &task.region, sink, |position| {
            Ok(walk.solve(context, &lists.rule, &lists.list_at(position)?)?.min(greatest).into())
        })
    }
}
