//! The rest of a compound around the heap that splits.

use grundy_base::budget::Budget;
use grundy_games::game::{Listing, Shape};
use grundy_planner::{PerHeap, Region};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// With more, a search does better, since it stops at saturation.
const MOST_POSITIONS: u64 = 64;

/// The positions that the other heaps can go to from one of theirs.
#[derive(Default)]
pub struct Moves {
    /// While the heap stays, although it could move.
    pub alone: Vec<usize>,
    /// While the heap makes any move.
    pub together: Vec<usize>,
    /// When the heap has no move.
    pub at_end: Vec<usize>,
}

pub struct Surroundings {
    /// The stride of the heap itself is 0.
    strides: PerHeap,
    /// For each position of the other heaps. They only lead to lower numbers, or else to the same.
    pub moves: Vec<Moves>,
}

impl Surroundings {
    /// For the other heaps below their `ends`. None if there are too many positions, or if the heap never moves on
    /// its own, since play then ends long before it has made most of its partitions.
    ///
    /// A compound asks of a part only whether it has a move, so a Nim heap of 1 or 0 can stand in for it. In the `shape`,
    /// only the first heap of the pool has moves.
    pub fn new(budget: &Budget, shape: &Shape, pool: &[usize], ends: &[u64]) -> Option<Self> {
        let heap = pool[0];
        let mut others = Region::from_sides(ends);
        pool.iter().for_each(|&heap| others.0[heap] = 0..1);
        let others = Region::checked(others.0).filter(|others| others.cells() <= MOST_POSITIONS)?;
        let mut strides = others.strides();
        pool.iter().for_each(|&heap| strides[heap] = 0);
        let shape = shape.with_leaves(&mut |leaf| {
            if leaf.heaps() == [heap] { Shape::Nim(vec![heap]) } else { leaf.clone() }
        });
        let mut surroundings = Self { strides, moves: Vec::new() };
        for number in 0..others.cells() {
            let mut position = others.position_at(number);
            let mut moves = Moves::default();
            for option in options(budget, &shape, &position)? {
                moves.at_end.push(surroundings.number_of(&option));
            }
            position[heap] = 1;
            for option in options(budget, &shape, &position)? {
                let list = if option[heap] == 0 { &mut moves.together } else { &mut moves.alone };
                list.push(surroundings.number_of(&option));
            }
            surroundings.moves.push(moves);
        }
        let moves_alone = |(number, moves): (usize, &Moves)| moves.together.contains(&number);
        surroundings.moves.iter().enumerate().any(moves_alone).then_some(surroundings)
    }

    /// Of the other heaps of a position.
    pub fn number_of(&self, position: &[u64]) -> usize {
        position.iter().zip(&self.strides).map(|(size, stride)| size * stride).sum::<u64>() as usize
    }

    /// No play has more moves that change the other heaps.
    pub fn greatest_depth(&self) -> usize {
        self.moves.len() - 1
    }
}

/// None if the job is being stopped.
fn options(budget: &Budget, shape: &Shape, position: &[u64]) -> Option<Vec<PerHeap>> {
    let sizes: Vec<BigUint> = position.iter().map(|&size| size.into()).collect();
    let changes = Listing::every_move(budget, shape, &sizes).ok()?.changes();
    let option = |change: Vec<(usize, Vec<BigUint>)>| {
        let mut option = PerHeap::from_slice(position);
        for (heap, pieces) in change {
            option[heap] =
                pieces.into_iter().sum::<BigUint>().to_u64().expect("a heap is only lowered");
        }
        option
    };
    Some(changes.map(option).collect())
}
