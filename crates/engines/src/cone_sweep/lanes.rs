//! The cells in the lanes of a band, and the offer of a value to each.

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;
use num_traits::{AsPrimitive, PrimInt};

/// Those of a band. With so few, the cells that are in it stay in registers.
pub const VECTORS: usize = 4;

pub trait Count: SimdIntElement + PrimInt + AsPrimitive<u64> + Send + Sync {
    type Vector<S: Simd>: SimdInt<
            S,
            Element = Self,
            ByteVector = S::u8s,
            Mask: SimdMask<S, Ints: SimdBase<S, ByteVector = S::u8s>>,
        >;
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

    #[inline(always)]
    pub fn is_padding(&self) -> bool {
        self.claim.is_zero()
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

/// The first value has the last place of the last vector. The next has that of the vector before, and so on in turn. So when the
/// cells move on, only one vector is shifted, and the others just change their names.
pub type Lanes<C, S> = [<C as Count>::Vector<S>; VECTORS];

/// The cells that are in a band, between its jobs.
pub struct Inside<C> {
    claims: Vec<C>,
    streaks: Vec<C>,
    /// What the line along the row keeps, which needs no ring. It stays 0 if the game lacks that line.
    row: Vec<C>,
    has_row: bool,
}

impl<C: Count> Inside<C> {
    /// All are padding.
    pub fn new(values: usize, has_row: bool) -> Self {
        let none = vec![C::zero(); values];
        Self { claims: none.clone(), streaks: none.clone(), row: none, has_row }
    }

    #[inline(always)]
    pub fn hold<S: Simd>(&self, simd: S) -> Held<C, S> {
        let none = C::Vector::<S>::splat(simd, C::zero());
        Held {
            claims: load(simd, &self.claims),
            streaks: load(simd, &self.streaks),
            row: load(simd, &self.row),
            in_row: if self.has_row { !none } else { none },
        }
    }

    #[inline(always)]
    pub fn put_back<S: Simd>(&mut self, held: &Held<C, S>) {
        store::<C, S>(&held.claims, &mut self.claims);
        store::<C, S>(&held.streaks, &mut self.streaks);
        store::<C, S>(&held.row, &mut self.row);
    }
}

/// The same during a job, when they stay in registers.
pub struct Held<C: Count, S: Simd> {
    claims: Lanes<C, S>,
    streaks: Lanes<C, S>,
    row: Lanes<C, S>,
    /// All ones if the game has the line along the row, and else none.
    in_row: C::Vector<S>,
}

impl<C: Count, S: Simd> Held<C, S> {
    /// Takes a cell in, and puts the one that leaves in its place.
    #[inline(always)]
    pub fn admit(&mut self, cell: &mut Cell<C>) {
        cell.claim = pass_on::<C, S>(&mut self.claims, cell.claim);
        cell.streak = pass_on::<C, S>(&mut self.streaks, cell.streak);
    }

    /// All ones, but none for padding.
    #[inline(always)]
    pub fn live(&self, vector: usize) -> C::Vector<S> {
        !ones_where::<C, S>(self.claims[vector].simd_eq(C::zero()))
    }

    /// Offers the values of one vector to their cells. Gives the claims of those that take them, and 0 for the others.
    #[inline(always)]
    pub fn offer(
        &mut self,
        vector: usize,
        to_beat: C::Vector<S>,
        live: C::Vector<S>,
    ) -> C::Vector<S> {
        let claim = self.claims[vector];
        let one = C::Vector::<S>::splat(claim.token(), C::one());
        let misses = ones_where::<C, S>(claim.simd_le(to_beat.max(self.row[vector])));
        let made = claim & !misses;
        // All ones is -1.
        self.claims[vector] = claim - (misses & live);
        self.streaks[vector] = (self.streaks[vector] + one) & !misses;
        self.row[vector] = self.row[vector].max(made) & self.in_row & live;
        made
    }
}

#[inline(always)]
fn ones_where<C: Count, S: Simd>(mask: <C::Vector<S> as SimdBase<S>>::Mask) -> C::Vector<S> {
    mask.to_vector().bitcast()
}

/// Moves each cell's count on by a lane, and gives the one that leaves.
#[inline(always)]
fn pass_on<C: Count, S: Simd>(counts: &mut Lanes<C, S>, entering: C) -> C {
    let first = counts[0];
    for vector in 0..VECTORS - 1 {
        counts[vector] = counts[vector + 1];
    }
    counts[VECTORS - 1] = first.slide::<1>(C::Vector::<S>::splat(first.token(), entering));
    first[0]
}

#[inline(always)]
pub fn load<C: Count, S: Simd>(simd: S, counts: &[C]) -> Lanes<C, S> {
    let length = C::Vector::<S>::LEN;
    let counts = &counts[..VECTORS * length];
    let mut lanes = [C::Vector::<S>::splat(simd, C::zero()); VECTORS];
    for vector in 0..VECTORS {
        lanes[vector] = C::Vector::<S>::from_slice(simd, &counts[vector * length..][..length]);
    }
    lanes
}

#[inline(always)]
pub fn store<C: Count, S: Simd>(lanes: &Lanes<C, S>, counts: &mut [C]) {
    let length = C::Vector::<S>::LEN;
    for vector in 0..VECTORS {
        lanes[vector].store_slice(&mut counts[vector * length..][..length]);
    }
}

#[inline(always)]
pub fn raise<C: Count, S: Simd>(highest: &mut Lanes<C, S>, claims: &Lanes<C, S>) {
    for vector in 0..VECTORS {
        highest[vector] = highest[vector].max(claims[vector]);
    }
}

/// Each lane of the ceiling has all ones or none.
#[inline(always)]
pub fn under<C: Count, S: Simd>(mut claims: Lanes<C, S>, ceiling: &Lanes<C, S>) -> Lanes<C, S> {
    for vector in 0..VECTORS {
        claims[vector] &= ceiling[vector];
    }
    claims
}
