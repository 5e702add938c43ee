//! The ranks of the latest common heaps, laid out so that one load does a split for 32 heaps and 8 values.
//!
//! An *octet* is eight neighbouring ranks. It has a byte for each heap, in which a heap of one of those ranks sets its bit.
//! Pair each of 32 neighbouring heaps with one fixed lesser part. Their greater parts are neighbours too, so the ranks that
//! these splits have in one octet are 32 bytes of another. The lesser part's rank says which: its high bits are xored into the
//! number of the octet, and its three low bits into the place of the bit.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u64x4};
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::Result;

/// The heaps in one vector.
pub const GROUP: usize = 32;
pub const RANKS_PER_OCTET: usize = 8;
/// This many heaps, at least, are entered before the octets slide back.
const LEAST_SLACK: usize = 1 << 12;
/// Octets that lay a multiple of a large power of two apart would share the sets of the cache.
const STAGGER: usize = 17 * 64;

/// A lesser part, as a heap that splits sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    /// How far before that heap the greater part lies: this part's size, and the tokens that the move takes.
    pub distance: usize,
    pub value: u32,
    pub rank: usize,
}

/// Where to read what some parts give in one octet, by the three low bits of their ranks.
pub struct Loads([Vec<u32>; RANKS_PER_OCTET]);

impl Loads {
    pub fn len(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }
}

pub struct Octets<'a> {
    /// One octet after the other. A heap that is rare or not yet solved has no bit.
    bytes: Vec<u8>,
    count: usize,
    length: usize,
    /// The greatest distance that can be read.
    reach: usize,
    /// The place of the next heap in each octet.
    next: usize,
    _charge: Charge<'a>,
}

impl<'a> Octets<'a> {
    /// The first `reach` calls of [`push`](Self::push) must enter the heaps before the next one.
    pub fn new(budget: &'a Budget, count: usize, reach: usize) -> Result<Self> {
        let length = (reach + reach.max(LEAST_SLACK)).next_multiple_of(LEAST_SLACK) + STAGGER;
        let mut charge = budget.charge();
        charge.set(count * length)?;
        Ok(Self { bytes: vec![0; count * length], count, length, reach, next: 0, _charge: charge })
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count
    }

    /// Enters the next heap: its rank, if it is common.
    #[inline(always)]
    pub fn push(&mut self, rank: Option<usize>) {
        if let Some(rank) = rank {
            self.bytes[rank / RANKS_PER_OCTET * self.length + self.next] =
                1 << (rank % RANKS_PER_OCTET);
        }
        self.next += 1;
    }

    /// Forgets the last `heaps`.
    pub fn pop(&mut self, heaps: usize) {
        self.next -= heaps;
        self.bytes.chunks_mut(self.length).for_each(|octet| octet[self.next..][..heaps].fill(0));
    }

    pub fn make_room(&mut self, heaps: usize) {
        if self.next + heaps > self.length {
            for octet in self.bytes.chunks_mut(self.length) {
                octet.copy_within(self.next - self.reach..self.next, 0);
                octet[self.reach..].fill(0);
            }
            self.next = self.reach;
        }
    }

    pub fn loads(&self, octet: usize, parts: &[Part]) -> Loads {
        let mut loads = Loads(Default::default());
        for part in parts {
            let source = octet ^ (part.rank / RANKS_PER_OCTET);
            if source < self.count {
                let offset = source * self.length + self.reach - part.distance;
                loads.0[part.rank % RANKS_PER_OCTET].push(offset as u32);
            }
        }
        loads
    }

    /// Adds to `sets` the ranks that the loads give for `GROUPS` groups of heaps, which start `back` before the next one.
    ///
    /// To xor the place of every bit with 1, 2 or 4 is to swap neighbouring bits, pairs or halves of each byte. That costs more
    /// than a load, so it is done to the union, and only seven times: the loads are taken by their low bits in the order of a
    /// Gray code that ends at 0, and the union is swapped on the way from each to the next.
    #[inline(always)]
    pub fn unite<S: Simd, const GROUPS: usize>(
        &self,
        simd: S,
        loads: &Loads,
        back: usize,
        sets: &mut [u8],
    ) {
        const GRAY_CODE: [usize; RANKS_PER_OCTET] = [1, 3, 2, 6, 7, 5, 4, 0];
        let bytes = &self.bytes[self.next - back - self.reach..];
        let mut unions = [u64x4::splat(simd, 0); GROUPS];
        for (turn, &low_bits) in GRAY_CODE.iter().enumerate() {
            for &offset in &loads.0[low_bits] {
                let groups = bytes[offset as usize..][..GROUP * GROUPS].chunks_exact(GROUP);
                for (union, group) in unions.iter_mut().zip(groups) {
                    *union |= u8x32::from_slice(simd, group).bitcast::<u64x4<S>>();
                }
            }
            let Some(next_bits) = GRAY_CODE.get(turn + 1) else { break };
            let width = (low_bits ^ next_bits) as u32;
            // The lower half of every run of twice `width` bits.
            let lower = u64x4::splat(simd, u64::MAX / ((1 << width) + 1));
            for union in &mut unions {
                *union = (*union & lower) << width | *union >> width & lower;
            }
        }
        for (union, set) in unions.into_iter().zip(sets.chunks_exact_mut(GROUP)) {
            (union.bitcast::<u8x32<S>>() | u8x32::from_slice(simd, set)).store_slice(set);
        }
    }
}
