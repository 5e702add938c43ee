//! The search for witnesses: options that have the rare values below the proposals of a block.

use fearless_simd::Simd;
use itertools::Itertools;

use super::layout::Layout;
use super::mask::Mask;
use super::octets::{Part, RANKS_PER_OCTET};
use super::window::Window;
use super::{BLOCK, GROUPS, tuning};

/// A rare value below a heap's proposal, for which the window has no witness. The least is that of the first such heap.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub size: usize,
    pub value: u32,
}

/// The proposals of the heaps from `start` on, which stand last in the window and in the octets.
pub struct Proposals<'p> {
    window: &'p Window<'p>,
    mask: &'p Mask,
    layout: &'p Layout<'p>,
    start: usize,
    /// For each heap, the first octet in which it does not need all ranks, and the ranks that it does not need there.
    last_octets: [u16; BLOCK],
    unneeded: [u8; BLOCK],
}

impl<'p> Proposals<'p> {
    #[inline(always)]
    pub fn new(window: &'p Window, mask: &'p Mask, layout: &'p Layout, start: usize) -> Self {
        let mut last_octets = [0; BLOCK];
        let mut unneeded = [u8::MAX; BLOCK];
        for (place, &proposal) in window.values(start..window.len()).iter().enumerate() {
            let needed = mask.rare_below(proposal.into());
            last_octets[place] = (needed / RANKS_PER_OCTET) as u16;
            unneeded[place] = u8::MAX << (needed % RANKS_PER_OCTET);
        }
        Self { window, mask, layout, start, last_octets, unneeded }
    }

    /// How many octets have a rank that may be needed.
    pub fn octets(&self) -> u16 {
        1 + self.last_octets.into_iter().fold(0, u16::max)
    }

    /// The likely witnesses are tried for all heaps at once, and then each rank that a heap still lacks is sought by a scan.
    #[inline(always)]
    pub fn first_gap_in<S: Simd>(&self, simd: S, octet: u16) -> Option<Gap> {
        let mut settled = [0; BLOCK];
        for ((ranks, &last), unneeded) in
            settled.iter_mut().zip(&self.last_octets).zip(&self.unneeded)
        {
            let all_if = |condition: bool| u8::from(condition).wrapping_neg();
            *ranks = unneeded & all_if(octet >= last) | all_if(octet > last);
        }
        let octet = usize::from(octet);
        for loads in self.layout.witnesses.get(octet).into_iter().flatten() {
            let words = settled.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word));
            if words.map(u64::count_zeros).sum::<u32>() <= tuning::FEW_MISSING {
                break;
            }
            let proposed = self.window.len() - self.start;
            self.layout.octets.unite::<S, GROUPS>(simd, loads, proposed, &mut settled);
        }
        for (first, heaps) in (self.start..).step_by(size_of::<u64>()).zip(settled.as_chunks().0) {
            let mut missing = !u64::from_le_bytes(*heaps);
            while missing != 0 {
                let bit = missing.trailing_zeros() as usize;
                let size = first + bit / RANKS_PER_OCTET;
                let rank = octet * RANKS_PER_OCTET + bit % RANKS_PER_OCTET;
                let value = self.mask.rare_value(size, rank);
                if !self.window.has_option(size, value) {
                    return Some(Gap { size, value });
                }
                missing &= missing - 1;
            }
        }
        None
    }
}

/// Common parts in the order in which they are to be tried for one octet. `counts` says how many of the latest heaps have
/// each rank.
///
/// A lesser part witnesses a rank at those heaps whose greater part has the xor of the two, and the counts say how many those
/// are. So the share of the heaps that still lack each rank can be foretold, and the next few parts are always those that
/// promise to lower it most. The parts of one rank tend to fail at the same heaps, so a rank promises less each time.
pub fn likely_witnesses(octet: usize, by_rank: &[Vec<Part>], counts: &[usize]) -> Vec<Part> {
    let sample = counts.iter().sum::<usize>() as f32;
    let chances_of = |lesser: usize| -> [f32; RANKS_PER_OCTET] {
        std::array::from_fn(|low_bits| {
            let greater = (octet * RANKS_PER_OCTET + low_bits) ^ lesser;
            counts.get(greater).map_or(0.0, |&count| count as f32 / sample)
        })
    };
    let unused = by_rank.iter().enumerate().filter(|(_, parts)| !parts.is_empty());
    let mut unused = unused.map(|(rank, parts)| (chances_of(rank), &parts[..])).collect_vec();
    let mut lacking = [1.0f32; RANKS_PER_OCTET];
    let mut chosen = Vec::new();
    while chosen.len() < tuning::MOST_WITNESSES {
        let gain = |chances: &[f32]| chances.iter().zip(lacking).map(|(x, y)| x * y).sum::<f32>();
        let gains = unused.iter().map(|(chances, _)| gain(chances));
        let Some(best) = gains.position_max_by(f32::total_cmp) else { break };
        let (chances, parts) = &mut unused[best];
        let taken;
        (taken, *parts) = parts.split_at(parts.len().min(tuning::PARTS_AT_ONCE));
        chosen.extend(taken);
        for (share, chance) in lacking.iter_mut().zip(chances) {
            *share *= (1.0 - *chance).powi(taken.len() as i32);
            *chance *= tuning::DISCOUNT;
        }
        if parts.is_empty() {
            unused.swap_remove(best);
        }
    }
    chosen
}
