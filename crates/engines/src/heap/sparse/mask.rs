//! Which values are common, and their ranks.
//!
//! A mask picks some bits of a value, and a heap is *common* if an odd number of them is set. Two common heaps then xor to
//! a rare value, and so do two rare ones. Some games count the last bit of the heap's size as well. That serves only if all
//! the amounts that may split a heap have one parity, since then the size tells the parity of every total.
//!
//! The *rank* of a value is the value without the lowest bit of the mask. That bit follows from the higher ones and from the
//! class, so the ranks number each class in rising order, and the rank of an xor is the xor of the ranks. With the mask
//! 0b110, the common values 2, 3, 4, 5, 10 and the rare values 0, 1, 6, 7, 8 both have the ranks 0, 1, 2, 3, 4.

use std::io;

use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_games::game::rulesets::Octal;

#[derive(Clone, Copy)]
pub struct Mask {
    /// Never 0.
    bits: u32,
    /// 1 if the last bit of the size counts, and else 0.
    size_bit: usize,
    /// An amount that may split a heap.
    taken: usize,
    /// A power of two above every value so far. The mask has no bit from here on.
    ceiling: u32,
}

impl Mask {
    /// The mask that leaves the fewest of these heaps rare, in a game that splits.
    ///
    /// The Walsh–Hadamard transform of the counts of the values gives, for all masks at once, by how many the heaps with an
    /// even number of its bits outnumber the others.
    pub fn fitting(octal: &Octal, values: &[u16]) -> Self {
        let taken = octal.splitting().next().expect("the game splits");
        let greatest = values.iter().copied().fold(1, u16::max);
        let ceiling = (usize::from(greatest) + 1).next_power_of_two();
        let mut surpluses = vec![0i64; 2 * ceiling];
        for (size, &value) in values.iter().enumerate().skip(1) {
            surpluses[2 * usize::from(value) + (size + taken) % 2] += 1;
        }
        for half in (0..=ceiling.ilog2()).map(|bit| 1 << bit) {
            for pair in surpluses.chunks_mut(2 * half) {
                let (without, with) = pair.split_at_mut(half);
                without.iter_mut().zip(with).for_each(|(x, y)| (*x, *y) = (*x + *y, *x - *y));
            }
        }
        let may_count_size = octal.splitting().all(|other| other % 2 == taken % 2);
        let masks = (2..2 * ceiling).filter(|mask| may_count_size || mask % 2 == 0);
        let best = masks.min_by_key(|&mask| surpluses[mask]).expect("the ceiling is at least 2");
        Self { bits: best as u32 / 2, size_bit: best % 2, taken, ceiling: ceiling as u32 }
    }

    pub fn save(&self, frontier: &mut Writer) {
        frontier.list(&[self.bits, self.size_bit as u32, self.ceiling]);
    }

    pub fn load(&mut self, frontier: &mut Reader) -> io::Result<()> {
        let [bits @ (1..), size_bit @ (0 | 1), ceiling] = frontier.list()?[..] else {
            return Err(malformed());
        };
        *self = Self { bits, size_bit: size_bit as usize, ceiling, ..*self };
        Ok(())
    }

    #[inline(always)]
    pub fn ceiling(&self) -> u32 {
        self.ceiling
    }

    /// For the first heap whose value is the ceiling. No heap before it has that bit, so the mask is still free to take the
    /// bit or to leave it, and does what makes this heap common.
    pub fn raise_ceiling(&mut self, size: usize) {
        if !self.is_common(size, self.ceiling) {
            self.bits |= self.ceiling;
        }
        self.ceiling *= 2;
    }

    #[inline(always)]
    pub fn is_common(&self, size: usize, value: u32) -> bool {
        ((value & self.bits).count_ones() as usize + ((size + self.taken) & self.size_bit)) % 2 == 1
    }

    #[inline(always)]
    fn lowest_bit(&self) -> u32 {
        1 << self.bits.trailing_zeros()
    }

    #[inline(always)]
    pub fn rank(&self, value: u32) -> usize {
        let below = self.lowest_bit() - 1;
        (value & below | value >> 1 & !below) as usize
    }

    /// The value of this rank that is common for a heap of this size.
    #[inline(always)]
    pub fn common_value(&self, size: usize, rank: usize) -> u32 {
        let below = self.lowest_bit() - 1;
        let rank = rank as u32;
        let without_bit = rank & below | (rank & !below) << 1;
        without_bit | (self.lowest_bit() * u32::from(!self.is_common(size, without_bit)))
    }

    #[inline(always)]
    pub fn rare_value(&self, size: usize, rank: usize) -> u32 {
        self.common_value(size, rank) ^ self.lowest_bit()
    }

    /// How many rare values lie below a common one. All the other values below it are common, and its rank counts those.
    #[inline(always)]
    pub fn rare_below(&self, common: u32) -> usize {
        common as usize - self.rank(common)
    }
}
