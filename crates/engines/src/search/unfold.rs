//! Lists the followers of a position.

use std::collections::HashMap;

use grundy_base::budget::Charge;
use grundy_base::error::{Error, ErrorKind, Result};
use grundy_base::order::distinct;
use grundy_games::game::Shape;
use grundy_games::game::rulesets::Followers;
use grundy_planner::{Context, Region};

use super::folds::Fold;
use super::walk::Walk;

/// With more positions or moves than these, no table that has the followers along one side could be computed.
const MOST_POSITIONS: u64 = 1 << 18;
const MOST_MOVES: usize = 1 << 25;
const BYTES_PER_FOLLOWER: usize = 80;

/// Positions with the same options play alike in any compound, and so share a number.
struct Numbering<'a> {
    numbers: HashMap<Vec<u32>, u32>,
    positions: u64,
    moves: usize,
    charge: Charge<'a>,
}

impl Fold for Numbering<'_> {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        self.positions += 1;
        self.moves += options.len();
        if self.positions > MOST_POSITIONS || self.moves > MOST_MOVES {
            return Err(Error::too_large("a position has too many followers to list"));
        }
        let options = distinct(options);
        self.charge.add(BYTES_PER_FOLLOWER + options.capacity() * size_of::<u32>())?;
        let next = self.numbers.len() as u32;
        Ok(*self.numbers.entry(options).or_insert(next))
    }
}

/// None if there are too many.
pub fn followers(context: &Context, shape: &Shape, position: &[u64]) -> Result<Option<Followers>> {
    if position.iter().any(|&size| size > MOST_POSITIONS) {
        return Ok(None);
    }
    let charge = context.budget.charge();
    let numbering = Numbering { numbers: HashMap::new(), positions: 0, moves: 0, charge };
    let mut walk = Walk::new(context, shape, &Region::at(position), numbering)?;
    match walk.solve(position) {
        Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(None),
        solved => solved?,
    };
    let mut options = vec![Vec::new(); walk.fold.numbers.len()];
    walk.fold.numbers.drain().for_each(|(of_one, number)| options[number as usize] = of_one);
    Ok(Some(Followers { options }))
}
