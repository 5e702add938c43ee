//! The moves of a linear game from a position of any size.
//!
//! An automaton that reads a position and an option side by side is run on the position's digits. What is left of it spells the options.

use std::sync::Arc;

use grundy_automata::{Logic, Set, Track, Within};
use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::words::approximate;
use grundy_games::game::{Listing, Shape};
use grundy_verifier::LinearGame;
use itertools::Itertools;
use num_bigint::BigUint;

/// Each relation reads each heap and then what is left of it, and at the end perhaps the option's value.
pub fn moves_by(
    logic: &Logic,
    relations: &[Set],
    sizes: &[BigUint],
    value: Option<&BigUint>,
) -> Result<Listing> {
    let given =
        sizes.iter().flat_map(|size| [Some(size), None]).chain(value.map(Some)).collect_vec();
    let options =
        relations.iter().map(|relation| logic.completions(relation, &given).map(Arc::new));
    let options: Vec<Arc<Within>> = options.try_collect()?;
    let count = options.iter().map(|options| approximate(&options.count())).sum();
    let heaps = sizes.len();
    Ok(Listing::new(count, move || {
        let pairs = options.iter().map(|options| options.clone().members()).kmerge().dedup();
        pairs.map(move |numbers| {
            let changed = (0..heaps).filter(|heap| numbers[2 * heap] != numbers[2 * heap + 1]);
            changed.map(|heap| (heap, vec![numbers[2 * heap + 1].clone()])).collect()
        })
    }))
}

/// None unless the game is linear.
pub fn every_move(budget: &Budget, shape: &Shape, sizes: &[BigUint]) -> Result<Option<Listing>> {
    let Ok(game) = LinearGame::new(shape, sizes.len()) else { return Ok(None) };
    let logic = Logic::new(&game.requirement.numeration(), budget);
    moves_by(&logic, &game.relations(&logic)?, sizes, None).map(Some)
}

/// None unless the game is linear.
pub fn is_move(
    budget: &Budget,
    shape: &Shape,
    from: &[BigUint],
    to: &[BigUint],
) -> Result<Option<bool>> {
    let Ok(game) = LinearGame::new(shape, from.len()) else { return Ok(None) };
    let logic = Logic::new(&game.requirement.numeration(), budget);
    let pair = from.iter().interleave(to).cloned().collect_vec();
    let outputs = game
        .relations(&logic)?
        .iter()
        .map(|relation| relation.output_at(&pair))
        .collect::<Result<Vec<_>>>()?;
    Ok(Some(outputs.contains(&1)))
}

/// The number on a set's last track, for each member that has `sizes` on the others.
pub fn last_numbers(
    logic: &Logic,
    set: &Set,
    tracks: &[Track],
    sizes: &[BigUint],
) -> Result<Arc<Within>> {
    let given = sizes.iter().map(Some).chain([None]).collect_vec();
    logic.completions(&logic.also_on(set, tracks)?, &given).map(Arc::new)
}
