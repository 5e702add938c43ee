//! The options of a position, from one computation of all that play can reach from there.

use std::ops::RangeInclusive;
use std::rc::Rc;

use grundy_base::error::Result;
use grundy_games::expression::Quantity;
use grundy_games::game::Listing;
use grundy_games::game::rulesets::{HEAP_LIMIT, heap_too_large};
use grundy_planner::{
    Context, Leaf, Session, Solution, Tabulation, Task, Visit, for_each_move, option_after,
    region_at, solved,
};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A result for each move, in their order.
struct Below {
    moves: Listing,
    results: Vec<u32>,
}

/// The results that an engine has found, each by the pieces of each heap.
pub type Results<'r> = dyn FnMut(&[Vec<u64>]) -> Result<u32> + 'r;

/// What an engine must compute for a task on options: the position alone. None if the options are better asked about one by one.
pub fn tabulation(context: &Context, task: &Task) -> Option<Tabulation> {
    let Leaf { shape, sizes, .. } = task.leaf;
    if context.shortcuts && task.leaf.has_options_in_box() {
        return None;
    }
    let needs_values =
        *task.quantity == Quantity::Outcome && shape.has(|ruleset| ruleset.may_split());
    let quantity = if needs_values { Quantity::Value } else { task.quantity.clone() };
    Some(Tabulation { shape: shape.clone(), region: region_at(sizes).ok()?, quantity })
}

/// Reads the result of each move of the leaf.
pub fn solution(
    context: &Context,
    leaf: &Leaf,
    moves: Listing,
    result_of: &mut Results,
) -> Result<Option<Rc<dyn Solution>>> {
    let narrowed =
        |size: &BigUint| size.to_u64().filter(|&size| size < HEAP_LIMIT).ok_or_else(heap_too_large);
    let mut results = Vec::new();
    let mut charge = context.budget.charge();
    for_each_move(context, &moves, |change| {
        let option = option_after(change, &leaf.sizes);
        let heaps = option.iter().map(|pieces| pieces.iter().map(narrowed).collect());
        charge.push(&mut results, result_of(&heaps.collect::<Result<Vec<_>>>()?)?)
    })?;
    solved(Below { moves, results })
}

impl Solution for Below {
    fn is_worth_keeping(&self) -> bool {
        false
    }

    fn options(
        &self,
        session: &Session,
        task: &Task,
        within: Option<&RangeInclusive<BigUint>>,
        visit: &mut Visit,
    ) -> Result<()> {
        let mut results = self.results.iter().map(|&result| BigUint::from(result));
        for_each_move(&session.context, &self.moves, |change| {
            let result = results.next().expect("each move has its result");
            let is_wanted = within.is_none_or(|within| within.contains(&result));
            if is_wanted { visit(option_after(change, &task.leaf.sizes), result) } else { Ok(()) }
        })
    }
}
