//! The one part that is serial: each cell of a line also sees the values before it in the line.
//!
//! No value passes the width of a set, so there is always a zero to find.

use super::{Asked, WORD_BITS, WORD_BYTES};

/// Sets of up to this many words are kept in registers along a line.
const FEW_WORDS: usize = 4;

/// What a cone takes from the line's heap alone.
pub struct Serial {
    pub generator: Option<usize>,
    pub apexes: Vec<usize>,
    /// Whether any other line needs the cone's sets.
    pub is_read_later: bool,
}

pub struct Line {
    pub cells: usize,
    pub words: usize,
    /// For each cell, the values reached in other lines.
    pub seen: Vec<u64>,
    /// For each cell, the values of it and of the cells before it, if a cone needs them.
    along: Vec<u64>,
    /// The values of the cells that have been solved.
    so_far: Vec<u64>,
    sight: Sight,
    asked: Asked,
}

/// Which earlier cells of its line are options of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sight {
    None,
    All,
    Some,
}

impl Line {
    pub fn new<'s>(
        cells: usize,
        words: usize,
        asked: Asked,
        serials: impl Iterator<Item = &'s Serial> + Clone,
    ) -> Self {
        let any = |test: fn(&Serial) -> bool| serials.clone().any(test);
        let sight = if any(|serial| serial.generator.is_some_and(|cells| cells > 1)) {
            Sight::Some
        } else if any(|serial| serial.generator.is_some() && serial.apexes.contains(&1)) {
            Sight::All
        } else if any(|serial| !serial.apexes.is_empty()) {
            Sight::Some
        } else {
            Sight::None
        };
        let needs_along =
            words <= FEW_WORDS || any(|serial| serial.generator.is_some() && serial.is_read_later);
        let along = vec![0; if needs_along { cells * words } else { 0 }];
        Self {
            cells,
            words,
            seen: vec![0; cells * words],
            along,
            so_far: vec![0; words],
            sight,
            asked,
        }
    }

    /// It has three lists of sets, none longer than the line.
    pub fn most_bytes(cells: usize, words: usize) -> usize {
        3 * cells * words * WORD_BYTES
    }

    /// Whether [`solve`](Self::solve) will do.
    pub fn is_simple(&self) -> bool {
        self.sight != Sight::Some
    }

    /// Makes the mex of these first cells 1, as it is in misère play where there is no move.
    pub fn give_option_zero(&mut self, cells: usize) {
        self.seen.iter_mut().step_by(self.words).take(cells).for_each(|word| *word |= 1);
    }

    /// Solves a line in which a cell sees all the cells before it, or none. Each gets the first zero of its set in
    /// `bits`. Those are the lines of nearly every game, and they need no cone's sets until they are done.
    #[inline(always)]
    pub fn solve(&mut self, bits: &mut [u32]) {
        // A mask, so that the two kinds of line share one loop without a branch.
        let sees = if self.sight == Sight::All { u64::MAX } else { 0 };
        match self.words {
            _ if self.asked == Asked::Outcomes => {
                let mut has_zero = 0;
                for ((seen, along), bit) in self.seen.iter().zip(&mut self.along).zip(bits) {
                    *bit = ((seen | has_zero & sees) & 1) as u32;
                    has_zero |= !seen & 1;
                    *along = has_zero;
                }
            }
            1 => self.solve_in_registers::<1>(sees, bits),
            2 => self.solve_in_registers::<2>(sees, bits),
            3 => self.solve_in_registers::<3>(sees, bits),
            4 => self.solve_in_registers::<4>(sees, bits),
            _ if self.cells == 1 => bits[0] = first_zero(&self.seen, &self.seen),
            words => {
                self.so_far.fill(0);
                let mut along = self.along.chunks_exact_mut(words);
                for (seen, bit) in self.seen.chunks_exact(words).zip(bits) {
                    *bit = first_zero(seen, if sees == 0 { seen } else { &self.so_far });
                    // Copying first spares a wide load the wait for a narrow store.
                    if let Some(along) = along.next() {
                        along.copy_from_slice(&self.so_far);
                        insert(along, *bit);
                    }
                    insert(&mut self.so_far, *bit);
                }
            }
        }
    }

    /// Without a branch: adding 1 to a set carries as far as its first zero.
    #[inline(always)]
    fn solve_in_registers<const WORDS: usize>(&mut self, sees: u64, bits: &mut [u32]) {
        let mut so_far = [0u64; WORDS];
        let sets = self.seen.as_chunks::<WORDS>().0.iter().zip(self.along.as_chunks_mut().0);
        for ((seen, along), bit) in sets.zip(bits) {
            let mut carry = true;
            *bit = 0;
            for (seen, so_far) in seen.iter().zip(&mut so_far) {
                let set = seen | *so_far & sees;
                *bit += u32::from(carry) * set.trailing_ones();
                let raised;
                (raised, carry) = set.overflowing_add(carry.into());
                *so_far |= raised & !set;
            }
            *along = so_far;
        }
    }

    /// Adds the line's serial values to a cone's sets, after [`solve`](Self::solve).
    #[inline(always)]
    pub fn record(&self, serial: &Serial, bits: &[u32], sets: &mut [u64]) {
        match serial.generator {
            Some(_) => unite(sets, &self.along),
            None => {
                sets.chunks_exact_mut(self.words).zip(bits).for_each(|(set, &bit)| insert(set, bit))
            }
        }
    }

    /// Solves any line, a cell at a time, and adds its values to each cone's sets.
    #[inline(always)]
    pub fn solve_with(&mut self, cones: &mut [(&Serial, &mut [u64])], bits: &mut [u32]) {
        let words = self.words;
        for (cell, (seen, bit)) in self.seen.chunks_exact_mut(words).zip(bits).enumerate() {
            for (serial, sets) in &*cones {
                for earlier in serial.apexes.iter().map_while(|&cells| cell.checked_sub(cells)) {
                    unite(seen, &sets[earlier * words..]);
                }
            }
            *bit = if self.asked == Asked::Outcomes {
                seen[0] as u32 & 1
            } else {
                first_zero(seen, seen)
            };
            for (serial, sets) in &mut *cones {
                let (before, rest) = sets.split_at_mut(cell * words);
                if let Some(earlier) = serial.generator.and_then(|cells| cell.checked_sub(cells)) {
                    unite(&mut rest[..words], &before[earlier * words..]);
                }
                insert(rest, *bit);
            }
        }
    }
}

#[inline(always)]
pub fn unite(sets: &mut [u64], others: &[u64]) {
    sets.iter_mut().zip(others).for_each(|(word, other)| *word |= other);
}

#[inline(always)]
fn insert(set: &mut [u64], bit: u32) {
    set[(bit / WORD_BITS) as usize] |= 1 << (bit % WORD_BITS);
}

/// The first zero of the union of two sets. Full words are passed over a block at a time, in vectors.
#[inline(always)]
fn first_zero(set: &[u64], other: &[u64]) -> u32 {
    const BLOCK: usize = 16;
    let blocks = set.as_chunks::<BLOCK>().0.iter().zip(other.as_chunks::<BLOCK>().0);
    let is_full = |(x, y): &(&[u64; BLOCK], &[u64; BLOCK])| {
        (0..BLOCK).fold(u64::MAX, |all, i| all & (x[i] | y[i])) == u64::MAX
    };
    let mut word = BLOCK * blocks.take_while(is_full).count();
    while set[word] | other[word] == u64::MAX {
        word += 1;
    }
    WORD_BITS * word as u32 + (set[word] | other[word]).trailing_ones()
}
