//! One band of values on its way down the stream.
//!
//! Each value has a lane. A cell must be offered the values in order, so each lane is one cell behind the one
//! before, and a cell moves from lane to lane. Every lane finds a cell's options at the same distances in its own
//! past, so one step does all lanes with the same few vector instructions.

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;
use num_traits::{AsPrimitive, PrimInt};

/// Those of a band. With so few, the cells that are in it stay in registers.
const VECTORS: usize = 4;
const CACHE_LINE: usize = 64;

pub trait Count: SimdIntElement + PrimInt + AsPrimitive<u64> + Send + Sync {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
}

impl Count for u16 {
    type Vector<S: Simd> = S::u16s;
}

impl Count for u32 {
    type Vector<S: Simd> = S::u32s;
}

/// The values of a band. A cell also comes out of it so many cells later than it went in.
pub fn values<C: Count, S: Simd>(_: S) -> usize {
    VECTORS * C::Vector::<S>::LEN
}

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

    /// Gives its misses and its streak, which starts again. It is no padding.
    #[inline]
    pub fn end_round(&mut self) -> (u64, u64) {
        (self.claim.as_() - 1, std::mem::replace(&mut self.streak, C::zero()).as_())
    }
}

/// A cone, with each vector as a distance in the stream.
#[derive(Clone)]
pub struct Offsets {
    pub apexes: Vec<usize>,
    pub generators: Vec<usize>,
}

impl Offsets {
    pub fn ring_length(&self) -> usize {
        self.apexes.iter().chain(&self.generators).copied().fold(1, usize::max)
    }

    /// How often a step goes through its ring.
    pub fn terms(&self) -> usize {
        if self.is_line() { 1 } else { 1 + self.apexes.len() + self.generators.len() }
    }

    /// Whether it takes any multiple of one vector.
    fn is_line(&self) -> bool {
        self.apexes.len() == 1 && self.apexes == self.generators
    }
}

/// What a cone keeps of the last cells: the highest claim with which each value was taken, by the cell itself or
/// by one that generators lead to.
struct Ring<'a, C> {
    offsets: &'a Offsets,
    claims: Vec<C>,
    /// They begin here, at the start of a cache line.
    start: usize,
    /// Where those of the present cell stand, which are still those of the oldest.
    now: usize,
}

impl<C: Count> Ring<'_, C> {
    /// Raises `highest` to what the cells at these distances have.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, distances: &[usize], highest: &mut Lanes<C, S>) {
        for &distance in distances {
            let back = distance * values::<C, S>(simd);
            let around =
                if back > self.now - self.start { self.claims.len() - self.start } else { 0 };
            raise::<C, S>(highest, &load(simd, &self.claims[self.now + around - back..]));
        }
    }

    /// Ends the present cell's turn.
    #[inline(always)]
    fn keep<S: Simd>(&mut self, simd: S, highest: &Lanes<C, S>) {
        let next = self.now + values::<C, S>(simd);
        store::<C, S>(highest, &mut self.claims[self.now..next]);
        self.now = if next == self.claims.len() { self.start } else { next };
    }
}

/// The first value has the last place.
type Lanes<C, S> = [<C as Count>::Vector<S>; VECTORS];

pub struct Band<'a, C> {
    /// Of the cells that are in it.
    claims: Vec<C>,
    streaks: Vec<C>,
    /// That of the line from each cell to the one before, if the game has it. It is held in registers too.
    row: Option<Vec<C>>,
    /// Each other line reads only the place of its ring that it then writes.
    lines: Vec<Ring<'a, C>>,
    others: Vec<Ring<'a, C>>,
}

impl<'a, C: Count> Band<'a, C> {
    pub fn new(cones: &'a [Offsets], values: usize) -> Self {
        let none = vec![C::zero(); values];
        let mut band = Self {
            claims: none.clone(),
            streaks: none.clone(),
            row: None,
            lines: Vec::new(),
            others: Vec::new(),
        };
        for offsets in cones {
            if offsets.is_line() && offsets.apexes == [1] {
                band.row = Some(none.clone());
                continue;
            }
            let length = offsets.ring_length() * values;
            let mut claims = vec![C::zero(); length + CACHE_LINE];
            let start = claims.as_ptr().align_offset(CACHE_LINE);
            claims.truncate(start + length);
            let rings = if offsets.is_line() { &mut band.lines } else { &mut band.others };
            rings.push(Ring { offsets, claims, start, now: start });
        }
        band
    }

    /// Takes these cells in, and puts as many in their place that have come through.
    #[inline(always)]
    pub fn pass<S: Simd>(&mut self, simd: S, cells: &mut [Cell<C>]) {
        let zero = C::Vector::<S>::splat(simd, C::zero());
        let one = C::Vector::<S>::splat(simd, C::one());
        let mut claims = load(simd, &self.claims);
        let mut streaks = load(simd, &self.streaks);
        let (mut row, in_row) = match &self.row {
            Some(row) => (load(simd, row), !zero),
            None => ([zero; VECTORS], zero),
        };
        for cell in cells {
            cell.claim = pass_on::<C, S>(&mut claims, cell.claim);
            cell.streak = pass_on::<C, S>(&mut streaks, cell.streak);
            let mut to_beat = [zero; VECTORS];
            for ring in &self.lines {
                raise::<C, S>(&mut to_beat, &load(simd, &ring.claims[ring.now..]));
            }
            for ring in &self.others {
                ring.gather(simd, &ring.offsets.apexes, &mut to_beat);
            }

            let mut made = claims;
            // Padding must not hand on what the row before it has taken, so nothing is kept above this.
            let mut ceiling = claims;
            for vector in 0..VECTORS {
                let claim = claims[vector];
                let takes = claim.simd_gt(to_beat[vector].max(row[vector]));
                let live = claim.min(one);
                made[vector] = takes.select(claim, zero);
                ceiling[vector] = zero - live;
                claims[vector] = takes.select(claim, claim + live);
                streaks[vector] = takes.select(streaks[vector] + one, zero);
                row[vector] = row[vector].max(made[vector]) & ceiling[vector] & in_row;
            }

            for ring in &mut self.lines {
                let mut highest = load(simd, &ring.claims[ring.now..]);
                raise::<C, S>(&mut highest, &made);
                ring.keep(simd, &under::<C, S>(highest, &ceiling));
            }
            for ring in &mut self.others {
                let mut highest = made;
                ring.gather(simd, &ring.offsets.generators, &mut highest);
                ring.keep(simd, &under::<C, S>(highest, &ceiling));
            }
        }
        store::<C, S>(&claims, &mut self.claims);
        store::<C, S>(&streaks, &mut self.streaks);
        if let Some(kept) = &mut self.row {
            store::<C, S>(&row, kept);
        }
    }
}

/// Moves each cell's count on by a lane, and gives the one that leaves.
#[inline(always)]
fn pass_on<C: Count, S: Simd>(counts: &mut Lanes<C, S>, entering: C) -> C {
    let leaving = counts[0][0];
    for vector in 0..VECTORS - 1 {
        counts[vector] = counts[vector].slide::<1>(counts[vector + 1]);
    }
    let last = counts[VECTORS - 1];
    counts[VECTORS - 1] = last.slide::<1>(C::Vector::<S>::splat(last.token(), entering));
    leaving
}

#[inline(always)]
fn load<C: Count, S: Simd>(simd: S, counts: &[C]) -> Lanes<C, S> {
    let length = C::Vector::<S>::LEN;
    let counts = &counts[..VECTORS * length];
    let mut lanes = [C::Vector::<S>::splat(simd, C::zero()); VECTORS];
    for vector in 0..VECTORS {
        lanes[vector] = C::Vector::<S>::from_slice(simd, &counts[vector * length..][..length]);
    }
    lanes
}

#[inline(always)]
fn store<C: Count, S: Simd>(lanes: &Lanes<C, S>, counts: &mut [C]) {
    let length = C::Vector::<S>::LEN;
    for vector in 0..VECTORS {
        lanes[vector].store_slice(&mut counts[vector * length..][..length]);
    }
}

#[inline(always)]
fn raise<C: Count, S: Simd>(highest: &mut Lanes<C, S>, claims: &Lanes<C, S>) {
    for vector in 0..VECTORS {
        highest[vector] = highest[vector].max(claims[vector]);
    }
}

/// Each lane of the ceiling has all ones or none.
#[inline(always)]
fn under<C: Count, S: Simd>(mut claims: Lanes<C, S>, ceiling: &Lanes<C, S>) -> Lanes<C, S> {
    for vector in 0..VECTORS {
        claims[vector] &= ceiling[vector];
    }
    claims
}
