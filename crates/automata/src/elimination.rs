//! "There are numbers that meet all these conditions." The order of the work decides how large the automata grow, and nothing else.

use grundy_base::error::Result;
use grundy_base::order::PutInOrder;
use itertools::Itertools;
use num_traits::{One, Signed};

use crate::{Formula, Linear, Logic, Node, Set, Track};

impl Logic<'_> {
    /// Each hidden track is dropped as soon as the conditions that read it have been joined. The first to go is the one that
    /// leaves the fewest tracks in one automaton.
    pub(crate) fn eliminate(&self, hidden: &[Track], parts: &[Formula]) -> Result<Set> {
        let (comparisons, others): (Vec<_>, Vec<_>) =
            parts.iter().cloned().partition(|part| term_of(part).is_some());
        let mut sets = Vec::new();
        for part in others {
            let set = self.decide(&part)?;
            if set.is_empty() {
                return self.nothing();
            }
            sets.push(set);
        }
        let is_only_compared = |track: &&Track| sets.iter().all(|set| !set.tracks.contains(track));
        let comparisons = hidden.iter().filter(is_only_compared).fold(comparisons, solved_for);
        for comparison in comparisons.iter().filter(|part| part.as_constant() != Some(true)) {
            sets.push(self.decide(comparison)?);
        }
        loop {
            let size = |track: &&Track| {
                let readers = || sets.iter().filter(|set| set.tracks.contains(track));
                let tracks = readers().flat_map(|set| &set.tracks).unique().count();
                (
                    tracks,
                    readers().fold(1, |states: usize, set| states.saturating_mul(set.states())),
                )
            };
            let is_read = |track: &&Track| sets.iter().any(|set| set.tracks.contains(track));
            let Some(&track) = hidden.iter().filter(is_read).min_by_key(size) else {
                return self.joined(sets);
            };
            let readers = sets.extract_if(.., |set| set.tracks.contains(&track)).collect();
            sets.push(self.projected(&self.joined(readers)?, &[track])?);
        }
    }

    fn joined(&self, mut sets: Vec<Set>) -> Result<Set> {
        sets.order_by_key(|set| set.states());
        let Some((first, rest)) = sets.split_first() else { return self.greedy(&[]) };
        rest.iter().try_fold(first.clone(), |so_far, set| self.intersection(&so_far, set))
    }
}

fn term_of(formula: &Formula) -> Option<&Linear> {
    match &**formula {
        Node::Zero(term) | Node::AtMostZero(term) => Some(term),
        _ => None,
    }
}

/// If an equation gives the number on a track as a term in the others, that term takes its place, and must not be negative.
fn solved_for(comparisons: Vec<Formula>, &track: &Track) -> Vec<Formula> {
    let solution = |comparison: &Formula| {
        let Node::Zero(term) = &**comparison else { return None };
        let sign = term.coefficients.get(&track).filter(|times| times.abs().is_one())?;
        Some(&Linear::track(track) - &(term * sign))
    };
    let solutions = comparisons.iter().filter_map(solution);
    let Some(solution) = solutions.min_by_key(|term| term.coefficients.len()) else {
        return comparisons;
    };
    let zero = Linear::default();
    let replaced = |comparison: &Formula| match &**comparison {
        Node::Zero(term) => Formula::equal(&term.replaced(track, &solution), &zero),
        Node::AtMostZero(term) => Formula::at_most(&term.replaced(track, &solution), &zero),
        _ => comparison.clone(),
    };
    comparisons.iter().map(replaced).chain([Formula::at_most(&zero, &solution)]).collect()
}
