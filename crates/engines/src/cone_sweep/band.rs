//! One band of values on its way down the stream.
//!
//! Each value has a lane. A cell must be offered the values in order, so each lane is a few cells behind the one
//! before, and a cell moves from lane to lane. Every lane finds a cell's options at the same distances in its own
//! past, so one step does all lanes with the same few vector instructions.

use num_traits::{AsPrimitive, PrimInt, WrappingAdd};

/// The lanes of a band.
pub const VALUES: usize = 64;
/// How many cells a lane is behind the one before. With fewer, a step would wait for the last one's stores.
const LAG: usize = 4;
/// How many cells later than it went in a cell comes out of a band.
pub const DELAY: usize = LAG * (VALUES - 1);

pub trait Count: PrimInt + WrappingAdd + AsPrimitive<u64> + Send + Sync {}

impl Count for u16 {}

impl Count for u32 {}

type Lanes<C> = [C; VALUES];

#[derive(Clone, Copy)]
pub struct Cell<C> {
    /// One more than the values that it has missed. Padding has 0, and so never takes one.
    claim: C,
    /// The values that it has taken in this round since its last miss.
    streak: C,
}

impl<C: Count> Cell<C> {
    pub fn padding() -> Self {
        Self { claim: C::zero(), streak: C::zero() }
    }

    pub fn fresh() -> Self {
        Self { claim: C::one(), streak: C::zero() }
    }

    /// Gives its misses and its streak, which starts again. None for padding.
    #[inline]
    pub fn end_round(&mut self) -> Option<(u64, u64)> {
        let streak = std::mem::replace(&mut self.streak, C::zero());
        Some((self.claim.as_().checked_sub(1)?, streak.as_()))
    }
}

/// A cone, with each vector as a distance in the stream.
pub struct Offsets {
    pub apexes: Vec<usize>,
    pub generators: Vec<usize>,
}

impl Offsets {
    pub fn ring_length(&self) -> usize {
        self.apexes.iter().chain(&self.generators).copied().fold(1, usize::max)
    }
}

/// What a cone keeps of the last cells: the highest claim with which each value was taken, by the cell itself or
/// by one that generators lead to.
struct Ring<'a, C> {
    offsets: &'a Offsets,
    claims: Vec<Aligned<C>>,
    /// The place of the present cell, which is still that of the oldest.
    now: usize,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Aligned<C>(Lanes<C>);

impl<C: Count> Ring<'_, C> {
    /// Raises `highest` to what the cells at these distances have.
    #[inline(always)]
    fn gather(&self, distances: &[usize], highest: &mut Lanes<C>) {
        for &distance in distances {
            let around = if distance > self.now { self.claims.len() } else { 0 };
            let claims = &self.claims[self.now + around - distance].0;
            for lane in 0..VALUES {
                highest[lane] = highest[lane].max(claims[lane]);
            }
        }
    }
}

/// Every [`LAG`]-th cell, of those that are in the band and those that wait. The lanes are a window on it, in
/// which the first value has the last place.
struct Queue<C> {
    claims: Vec<C>,
    streaks: Vec<C>,
}

pub struct Band<'a, C> {
    rings: Vec<Ring<'a, C>>,
    queues: [Queue<C>; LAG],
}

impl<'a, C: Count> Band<'a, C> {
    pub fn new(cones: &'a [Offsets]) -> Self {
        let none = Aligned([C::zero(); VALUES]);
        let ring = |offsets: &'a Offsets| Ring {
            offsets,
            claims: vec![none; offsets.ring_length()],
            now: 0,
        };
        let padding = || vec![C::zero(); VALUES - 1];
        let queue = |_| Queue { claims: padding(), streaks: padding() };
        Self { rings: cones.iter().map(ring).collect(), queues: std::array::from_fn(queue) }
    }

    /// Takes these cells in, and puts as many in their place that have come through.
    #[inline(always)]
    pub fn pass(&mut self, cells: &mut [Cell<C>]) {
        let (groups, []) = cells.as_chunks_mut::<LAG>() else {
            panic!("a job has whole groups of cells")
        };
        for (place, queue) in self.queues.iter_mut().enumerate() {
            queue.claims.extend(groups.iter().map(|group| group[place].claim));
            queue.streaks.extend(groups.iter().map(|group| group[place].streak));
        }
        for first in 0..groups.len() {
            for Queue { claims, streaks } in &mut self.queues {
                step(&mut self.rings, window(claims, first), window(streaks, first));
            }
        }
        for (place, queue) in self.queues.iter_mut().enumerate() {
            let done = queue.claims.drain(..groups.len()).zip(queue.streaks.drain(..groups.len()));
            for (group, (claim, streak)) in groups.iter_mut().zip(done) {
                group[place] = Cell { claim, streak };
            }
        }
    }
}

#[inline(always)]
fn window<C>(counts: &mut [C], first: usize) -> &mut Lanes<C> {
    counts[first..].first_chunk_mut().expect("a queue has a cell for each lane")
}

/// Offers each lane's value to its cell.
#[inline(always)]
fn step<C: Count>(rings: &mut [Ring<C>], claims: &mut Lanes<C>, streaks: &mut Lanes<C>) {
    let zero = C::zero();
    let mut to_beat = [zero; VALUES];
    for ring in &*rings {
        ring.gather(&ring.offsets.apexes, &mut to_beat);
    }
    let before = *claims;
    let mut made = before;
    let mut after = before;
    let mut longer = *streaks;
    for lane in 0..VALUES {
        let takes = mask::<C>(before[lane] > to_beat[lane]);
        made[lane] = before[lane] & takes;
        after[lane] = before[lane].wrapping_add(&(before[lane].min(C::one()) & !takes));
        longer[lane] = longer[lane].wrapping_add(&C::one()) & takes;
    }
    *claims = after;
    *streaks = longer;
    for ring in rings {
        let mut highest = made;
        ring.gather(&ring.offsets.generators, &mut highest);
        // Padding must not hand on what the row before it has taken.
        for lane in 0..VALUES {
            highest[lane] = highest[lane] & mask(before[lane] != zero);
        }
        ring.claims[ring.now].0 = highest;
        ring.now = if ring.now + 1 == ring.claims.len() { 0 } else { ring.now + 1 };
    }
}

/// All ones or none. With this in place of a branch, the compiler does the lanes as vectors.
#[inline(always)]
fn mask<C: Count>(is_set: bool) -> C {
    if is_set { C::max_value() } else { C::zero() }
}
