//! The genus of a position G, from those of its options.
//!
//! Exponent k is the misère value of G beside k Nim heaps of 2. A move in G gives exponent k of an option. A move that takes a
//! whole Nim heap gives exponent k − 1 of G itself, and one that leaves a token gives that xor 1. So once the options' exponents
//! alternate, each of G's follows from the one before and from whether k is even, and the first to come again ends the list.

use grundy_base::error::Result;
use grundy_base::order::distinct;
use grundy_games::game::{Convention, Shape};
use grundy_planner::{Context, PerHeap, Region};

use super::folds::{Fold, entry};
use super::memo::Numbering;
use super::walk::Walk;

/// The value and then the exponents, of which the last two alternate for ever, at each of some positions of a region.
pub fn genera(
    context: &Context,
    shape: &Shape,
    region: &Region,
    positions: &[PerHeap],
) -> Result<Vec<Vec<u64>>> {
    let fold = Genera { numbering: Numbering::new(context) };
    let mut walk = Walk::new(context, shape, region, fold)?;
    let genus = |position: &PerHeap| {
        let entry = walk.solve(position)?;
        Ok(walk.fold.numbering.list(entry as usize).to_vec())
    };
    positions.iter().map(genus).collect()
}

/// An entry is the number of a genus.
struct Genera<'a> {
    numbering: Numbering<'a>,
}

impl Fold for Genera<'_> {
    fn entry(&mut self, options: &[u32]) -> Result<u32> {
        let options: Vec<_> = distinct(options)
            .into_iter()
            .map(|option| self.numbering.list(option as usize))
            .collect();
        let at = |place: usize| options.iter().map(move |genus| term(genus, place));
        let first_exponent = if options.is_empty() {
            Convention::Misere.terminal_value().into()
        } else {
            mex(at(1))
        };
        let mut genus = vec![mex(at(0)), first_exponent];
        let longest = options.iter().map(|genus| genus.len()).fold(0, usize::max);
        while genus.len() < longest || !ends_with_repeat(&genus) {
            let before = genus[genus.len() - 1];
            genus.push(mex(at(genus.len()).chain([before, before ^ 1])));
        }
        while ends_with_repeat(&genus) {
            genus.pop();
        }
        entry(self.numbering.find_or_insert(&genus)? as u64)
    }
}

fn term(genus: &[u64], place: usize) -> u64 {
    let repeated = genus.len() - 2;
    genus[if place < repeated { place } else { repeated + (place - repeated) % 2 }]
}

/// Whether the last exponent is that of two places before.
fn ends_with_repeat(genus: &[u64]) -> bool {
    matches!(genus, [_value, .., earlier, _, last] if earlier == last)
}

fn mex(values: impl Iterator<Item = u64> + Clone) -> u64 {
    let mut is_seen =
        smallvec::SmallVec::<[bool; 256]>::from_elem(false, values.clone().count() + 1);
    let last = is_seen.len() - 1;
    values.filter(|&value| value < last as u64).for_each(|value| is_seen[value as usize] = true);
    is_seen.iter().take_while(|&&is_seen| is_seen).count() as u64
}
