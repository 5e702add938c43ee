//! The guess at a larger quotient, for a heap that no old element suits.
//!
//! Each round finds the least position that the candidate gets wrong. It is made finer until that position is the least of
//! its element, and so decides that element's outcome. Every lesser position stays right, and so the failures rise. If they
//! come to an end, the candidate is the quotient. If the quotient is infinite, they never do.

use grundy_base::error::Result;

use super::candidate::{Candidate, Counter};
use super::effort::Effort;
use super::failure::{Position, least_failure};
use super::monoid::{Element, IDENTITY, Monoid};
use super::moves::Moves;

/// The table and the class of each heap, with one heap more than these classes. It has yet to be verified.
pub fn enlarged(
    effort: &Effort,
    moves: &Moves,
    monoid: &Monoid,
    classes: &[Element],
) -> Result<(Monoid, Vec<Element>)> {
    let new_heap = classes.len();
    let old = Candidate::of(effort, monoid, &[classes, &[IDENTITY]].concat())?;
    let mut candidate = old.counting(effort, counter_past(0), |heap| heap == new_heap)?;
    loop {
        candidate = candidate.reduced(effort, moves)?;
        let Some(failure) = least_failure(effort, moves, &candidate)? else {
            return candidate.written_out(effort);
        };
        while let Some(finer) = parting(effort, moves, &candidate, &failure)? {
            candidate = finer;
        }
    }
}

/// A candidate that tells a position from the least of its element. None if it is that.
fn parting<'a>(
    effort: &Effort<'a>,
    moves: &Moves,
    candidate: &Candidate<'a>,
    position: &Position,
) -> Result<Option<Candidate<'a>>> {
    let least: Position = candidate.least.position(candidate.product(0, position)).collect();
    let shared = position.iter().zip(&least).take_while(|(x, y)| x == y).count();
    let Some(&differing) = position.get(shared) else { return Ok(None) };
    let in_least = least.iter().filter(|&&heap| heap == differing).count();
    // Later heaps of the same class tend to stay alike. Counted apart, each would need a round of its own.
    let is_counted = |heap: usize| {
        let is_twin =
            candidate.class(heap) == candidate.class(differing) && !position.contains(&heap);
        heap == differing || heap > differing && is_twin && moves.has_any(heap)
    };
    candidate.counting(effort, counter_past(in_least), is_counted).map(Some)
}

/// One that tells this count from every greater one. Nearly every element of a quotient has the period 1 or 2, so only
/// a tail that keeps growing is taken for the sign of another. What a counter has to spare is merged again.
fn counter_past(count: usize) -> Counter {
    let period = match count {
        ..12 => 2,
        12..48 => 12,
        _ => 60,
    };
    Counter { tail: count + 2, period }
}
