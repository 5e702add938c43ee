//! The moves of a game that splits, from each size of a piece.

use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::order::Ordered;
use grundy_games::game::rulesets::{Custom, Ruleset, Visitor};
use itertools::Itertools;
use smallvec::SmallVec;

/// Far fewer have too many partitions to keep.
const MOST_SIZES: u64 = 256;
const MOST_ROOM: usize = 512;
/// Each size from this on must split freely, and the two greatest in any case.
const LARGE: usize = 32;
const MOST_MOVES: usize = 1 << 12;

/// The pieces that a move leaves, the greatest first. Those that have no move are left out.
pub type Left = SmallVec<[u8; 4]>;

/// A piece has a *weight*, which is its size plus a fixed number. No move adds weight, so play stays within the sets
/// of pieces that are no heavier than the heaps that it starts from. In Kayles a split costs a token, so the number is 1.
pub struct Pieces {
    /// For each size.
    pub moves: Vec<Vec<Left>>,
    /// For each size. None if it has no move.
    pub weights: Vec<Option<usize>>,
    /// For each size, the length of the longest play.
    pub depths: Vec<usize>,
    /// The most that a set weighs.
    pub room: usize,
}

impl Pieces {
    /// For heaps below these `ends`. None unless play reaches a good share of their partitions.
    ///
    /// It is also None if a move cannot be listed. Play may never come to that size, which a search finds out.
    pub fn new(budget: &Budget, ruleset: &dyn Ruleset, ends: &[u64]) -> Option<Self> {
        let end = *ends.iter().max()?;
        // The user's own function must not be asked about a size that play does not reach.
        if end > MOST_SIZES || ruleset.of_family::<Custom>().is_some() {
            return None;
        }
        let mut player = ruleset.player(budget);
        let mut moves = Vec::new();
        let mut depths = Vec::new();
        for size in 0..end {
            let mut collector = Collector { depths: &depths, moves: Vec::new() };
            player(&[size], &mut collector).ok()?;
            let of_size: Vec<_> = collector.moves.into_iter().ordered().dedup().collect();
            let depth = |left: &Left| {
                1 + left.iter().map(|&piece| depths[usize::from(piece)]).sum::<usize>()
            };
            depths.push(
                Some(of_size.iter().map(depth).fold(0, usize::max))
                    .filter(|&depth| depth <= u8::MAX.into())?,
            );
            moves.push(of_size);
        }
        let first_large = LARGE.min(moves.len().saturating_sub(2));
        if !moves
            .iter()
            .enumerate()
            .skip(first_large)
            .all(|(size, moves)| splits_freely(size, moves))
        {
            return None;
        }
        let extra = extra_weight(&moves)?;
        let weight = |size: usize| size.checked_add_signed(extra).filter(|&weight| weight > 0);
        let weights = (0..moves.len())
            .map(|size| if depths[size] > 0 { weight(size).map(Some) } else { Some(None) });
        let weights: Vec<_> = weights.collect::<Option<_>>()?;
        let heaviest =
            |&end: &u64| weights[..end as usize].iter().flatten().copied().fold(0, usize::max);
        let room = ends.iter().map(heaviest).sum();
        (room <= MOST_ROOM).then_some(Self { weights, moves, depths, room })
    }

    /// Of any set of pieces within the room.
    pub fn greatest_depth(&self) -> usize {
        let mut deepest = vec![0];
        for room in 1..=self.room {
            let with_piece = |(weight, depth): (&Option<usize>, &usize)| {
                Some(depth + deepest[room.checked_sub((*weight)?)?])
            };
            deepest.push(
                self.weights.iter().zip(&self.depths).filter_map(with_piece).fold(0, usize::max),
            );
        }
        deepest[self.room]
    }

    /// The moves of a piece grow with its size, and about two thirds of the tokens are in pieces of distinct sizes.
    pub fn typical_options(&self) -> f64 {
        self.moves.last().map_or(0.0, |moves| moves.len() as f64 * 2.0 / 3.0)
    }
}

/// Whether two thirds of the smaller sizes can be split off.
fn splits_freely(size: usize, moves: &[Left]) -> bool {
    let split_off = moves.iter().filter(|left| left.len() > 1).flatten();
    3 * split_off.unique().count() >= 2 * size
}

/// The most that can be added to every size so that no move adds weight.
fn extra_weight(moves: &[Vec<Left>]) -> Option<isize> {
    let of_move = |size: usize, left: &Left| {
        let taken = size as isize - left.iter().map(|&piece| isize::from(piece)).sum::<isize>();
        (left.len() > 1).then(|| taken.div_euclid(left.len() as isize - 1))
    };
    let all = moves
        .iter()
        .enumerate()
        .flat_map(|(size, moves)| moves.iter().map(move |left| (size, left)));
    all.filter_map(|(size, left)| of_move(size, left)).min()
}

struct Collector<'a> {
    /// Of each smaller size.
    depths: &'a [usize],
    moves: Vec<Left>,
}

impl Visitor for Collector<'_> {
    fn option(&mut self, piece: &[u64]) -> Result<()> {
        self.split(piece)
    }

    fn split(&mut self, pieces: &[u64]) -> Result<()> {
        let are_smaller = pieces.iter().all(|&piece| piece < self.depths.len() as u64);
        if !are_smaller || self.moves.len() == MOST_MOVES {
            return Err(Error::too_large("the pieces of this game cannot be numbered"));
        }
        let live = pieces.iter().filter(|&&piece| self.depths[piece as usize] > 0);
        self.moves.push(live.map(|&piece| piece as u8).ordered().rev().collect());
        Ok(())
    }
}
