//! A ranking that every move lowers, which shows that play ends.
//!
//! The sum of the heaps is tried first. Each move that the verifier finds against a ranking joins a list, and the next ranking is one
//! with small weights that all the moves of that list lower.

use grundy_automata::Logic;
use grundy_base::error::Result;
use grundy_verifier::{LinearGame, Ranking};
use itertools::Itertools;
use num_traits::ToPrimitive;

const MOST_TRIES: usize = 40;
/// Weights are taken from this many, those with the least sums.
const MOST_WEIGHTS: usize = 1 << 14;

pub fn ranking_of(logic: &Logic, game: &LinearGame) -> Result<Option<Ranking>> {
    let mut ranking = vec![vec![1; game.heaps()]];
    let mut moves: Vec<Vec<i128>> = Vec::new();
    for _ in 0..MOST_TRIES {
        let Some(added) = game.breach_of(logic, &ranking)? else { return Ok(Some(ranking)) };
        let added = added.iter().map(|amount| amount.to_i64().map(i128::from)).collect();
        let Some(added) = added else { break };
        moves.push(added);
        let Some(next) = lowered_by(game.heaps(), &moves) else { break };
        ranking = next;
    }
    Ok(None)
}

/// Each row is raised by no move that the earlier rows leave, and lowered by as many as can be.
fn lowered_by(heaps: usize, moves: &[Vec<i128>]) -> Option<Ranking> {
    let gain = |weights: &[u32], added: &[i128]| -> i128 {
        weights.iter().zip(added).map(|(&weight, amount)| i128::from(weight) * amount).sum()
    };
    let totals = 1..=MOST_WEIGHTS as u32;
    let all_weights =
        totals.flat_map(|total| with_sum(heaps, total)).take(MOST_WEIGHTS).collect_vec();
    let mut left = moves.iter().collect_vec();
    let mut ranking = Vec::new();
    while !left.is_empty() {
        let unchanged =
            |weights: &&Vec<u32>| left.iter().filter(|added| gain(weights, added) == 0).count();
        let fitting =
            all_weights.iter().filter(|weights| left.iter().all(|added| gain(weights, added) <= 0));
        let best = fitting.min_by_key(unchanged).filter(|best| unchanged(best) < left.len())?;
        left.retain(|added| gain(best, added) == 0);
        ranking.push(best.clone());
    }
    Some(ranking)
}

/// Those that weigh the first heaps most come first.
fn with_sum(heaps: usize, total: u32) -> Box<dyn Iterator<Item = Vec<u32>>> {
    if heaps == 1 {
        return Box::new([vec![total]].into_iter());
    }
    Box::new((0..=total).flat_map(move |rest| {
        with_sum(heaps - 1, rest).map(move |later| [vec![total - rest], later].concat())
    }))
}
